"""The ModeSeq network."""

from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from jaywalk.core.arrays import Complexes, Floats, Ints
from jaywalk.core.models.torch_models import inferring
from jaywalk.prediction.modeseq.batches import Batch, batch_of, groups_around
from jaywalk.prediction.modeseq.decoder import Decoder, Modes
from jaywalk.prediction.modeseq.design import Design, Span
from jaywalk.prediction.modeseq.encoder import Encoder
from jaywalk.prediction.modeseq.scenes import Views


class Futures(NamedTuple):
    """K modes for each of B groups of G agents, likeliest first."""

    paths: Complexes
    """(B, G, K, H) m, in each agent's own frame."""
    spread: Floats
    """(B, G, K, H, 2) standard deviations along that frame's axes, m."""
    weights: Floats
    """(B, K) calibrated probabilities, which sum to 1."""
    confidence: Floats
    """(B, K) as the network states it."""


class Network(nn.Module):
    """The encoder, the decoder, and the calibration of the modes' confidences."""

    calibration: Tensor

    def __init__(self, design: Design | dict[str, Any], span: Span | dict[str, Any]) -> None:
        super().__init__()
        self.design, self.span = Design.model_validate(design), Span.model_validate(span)
        self.encoder, self.decoder = Encoder(self.design, self.span), Decoder(self.design, self.span)
        self.register_buffer("calibration", torch.tensor([1.0, 0.0]))

    def forward(self, batch: Batch, modes: int | None = None) -> list[Modes]:
        """Return the decoder's output, with as many modes as the design has unless `modes` is given."""
        batch = Batch(*(tensor.to(self.calibration.device) for tensor in batch))
        decoded: list[Modes] = self.decoder(self.encoder(batch), batch, modes or self.design.modes)
        return decoded

    @torch.inference_mode()
    def futures(self, views: Views, groups: Ints, modes: int | None = None) -> Futures:
        """Forecast (B, G) groups of rows of the views."""
        paths, scales, logits = self(batch_of(views, groups, self.design), modes)[-1]
        weights = calibrated(logits, self.calibration).softmax(dim=1)
        path, scale, weight, confidence = (
            each.cpu().double().numpy() for each in (paths, scales, weights, logits.sigmoid())
        )
        rows = np.arange(len(groups))[:, None], np.argsort(-weight, axis=1, kind="stable")
        path, scale = (each.swapaxes(1, 2)[rows].swapaxes(1, 2) for each in (path, scale))
        return Futures(path @ (1, 1j), scale * 2**0.5, weight[rows] / weight.sum(axis=1)[:, None], confidence[rows])

    def futures_of_each(self, views: Views, rows: Ints, modes: int) -> Futures:
        """Forecast a group for each row, with that row first. A joint network adds the row's neighbours."""
        with inferring():
            return self.futures(views, groups_around(views, rows, self.design.joint), modes)

    def get_extra_state(self) -> dict[str, Any]:
        """Return the constructor's arguments, which are saved with the weights."""
        return {"design": self.design.model_dump(), "span": self.span.model_dump()}

    def set_extra_state(self, state: dict[str, Any]) -> None:
        """Do nothing, since `load_model` has passed the state to the constructor."""


def calibrated(logits: Tensor, calibration: Tensor) -> Tensor:
    """Return log weights up to a constant, by beta calibration: a log p - b log(1 - p)."""
    return calibration[0] * nn.functional.logsigmoid(logits) + calibration[1] * nn.functional.softplus(logits)
