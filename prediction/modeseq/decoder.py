"""The decoder, which makes modes as a sequence: one after another, or all at once behind a causal mask."""

import math
from typing import NamedTuple

import torch
from torch import Tensor, nn

from jaywalk.prediction.modeseq.attention import Attention, FeedForward, perceptron
from jaywalk.prediction.modeseq.batches import NO_AGENT, RELATION_FEATURES, Batch
from jaywalk.prediction.modeseq.design import MOST_MODES, Design, Span
from jaywalk.prediction.modeseq.encoder import Encoding

_LEAST_SCALE, _CODES = 0.01, 32


class Modes(NamedTuple):
    """One layer's modes in the order of decoding, each agent's in its own frame."""

    paths: Tensor
    """(B, G, K, H, 2) m."""
    scales: Tensor
    """(B, G, K, H, 2) the scale of a Laplace distribution along each axis, m."""
    logits: Tensor
    """(B, K) the logit of each scene mode's confidence."""


class _FutureInteraction(nn.Module):
    """Attention between the agents of a group, within each mode."""

    def __init__(self, design: Design) -> None:
        super().__init__()
        self.relation, self.norm = nn.Linear(RELATION_FEATURES, design.width), nn.LayerNorm(design.width)
        self.pair, self.attention = nn.Linear(design.width, 2 * design.width), Attention(design)

    def forward(self, modes: Tensor, batch: Batch) -> Tensor:
        groups, size = batch.targets.shape
        theirs = self.norm(modes).view(groups, 1, size, *modes.shape[1:]).transpose(2, 3)
        memory = self.pair((theirs + self.relation(batch.pairs)[:, :, None]).relu()).flatten(0, 2)
        present = (batch.targets != NO_AGENT).repeat_interleave(size * modes.shape[1], dim=0)
        read: Tensor = self.attention(modes.flatten(0, 1)[:, None], memory, present[:, None])
        return read.view(modes.shape)


class Layer(nn.Module):
    """One decoder layer, in which modes attend to earlier modes and then to the scene."""

    def __init__(self, design: Design) -> None:
        super().__init__()
        self.remember = nn.Sequential(nn.LayerNorm(design.width), nn.Linear(design.width, 2 * design.width))
        self.to_modes, self.to_scene, self.forward_block = Attention(design), Attention(design), FeedForward(design)
        self.interaction = _FutureInteraction(design) if design.joint > 1 else None
        self._decoding = design.decoding

    def _attend_to_scene(self, modes: Tensor, scene: Encoding, batch: Batch) -> Tensor:
        modes = self.to_scene(modes, scene.memory, scene.allowed)
        attended: Tensor = self.forward_block(self.interaction(modes, batch) if self.interaction else modes)
        return attended

    def forward(self, modes: Tensor, scene: Encoding, batch: Batch) -> Tensor:
        """Refine (B G, K, D) mode embeddings."""
        memory, count = self.remember(modes), modes.shape[1]
        if self._decoding != "recurrent":
            causal = torch.ones(count, count, dtype=torch.bool, device=modes.device).tril()
            allowed = causal if self._decoding == "parallel" else None
            return self._attend_to_scene(self.to_modes(modes, memory, allowed), scene, batch)
        decoded, earlier = list[Tensor](), list[Tensor]()
        for query, own in zip(modes.split(1, dim=1), memory.split(1, dim=1), strict=True):  # type: ignore[no-untyped-call]
            decoded.append(
                self._attend_to_scene(self.to_modes(query, torch.cat([*earlier, own], dim=1), None), scene, batch)
            )
            earlier.append(self.remember(decoded[-1]))
        return torch.cat(decoded, dim=1)


class Decoder(nn.Module):
    """The decoder layers, and the heads that give each mode its path and its confidence."""

    codes: Tensor
    times: Tensor

    def __init__(self, design: Design, span: Span) -> None:
        super().__init__()
        # Queries come from a positional code, so more modes can be decoded than were trained.
        rates = torch.linspace(0.15, math.pi - 0.15, _CODES // 2) * torch.arange(MOST_MODES)[:, None]
        self.register_buffer("codes", torch.cat([rates.cos(), rates.sin()], dim=1), persistent=False)
        self.register_buffer("times", torch.tensor(span.ahead)[:, None], persistent=False)
        self.queries = nn.Linear(_CODES, design.width)
        self.layers = nn.ModuleList(Layer(design) for _ in range(design.decoder_layers))
        self.norm = nn.LayerNorm(design.width)
        self.path_head = perceptron(design.width, 2 * design.width, 4 * len(span.ahead))
        self.score_head = perceptron(design.width, design.width // 2, 1)
        self._rearrange = design.rearrange

    def _logits(self, modes: Tensor, batch: Batch) -> Tensor:
        each = modes.unflatten(0, batch.targets.shape)  # type: ignore[no-untyped-call]
        if each.shape[1] > 1:
            each = each.masked_fill((batch.targets == NO_AGENT)[..., None, None], -math.inf).amax(dim=1, keepdim=True)
        logits: Tensor = self.score_head(each[:, 0])[..., 0].float()
        return logits

    def _paths(self, modes: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        raw = self.path_head(modes).float().view(*batch.targets.shape, modes.shape[1], 2, -1, 2)
        # The faster and the further ahead, the more a path can differ from the guess.
        room = (0.15 + 0.1 * batch.speed.clamp(max=4.0))[..., None, None, None] * (self.times + 0.2)
        offsets, scales = raw.unbind(dim=3)
        return batch.guess[:, :, None] + offsets * room, (scales - 1.0).clamp(max=4.0).exp() * room + _LEAST_SCALE

    def forward(self, scene: Encoding, batch: Batch, count: int) -> list[Modes]:
        """Decode `count` modes. Return every layer's in training, and otherwise only the last layer's."""
        modes, decoded = scene.agents + self.queries(self.codes[:count]), []
        for layer in self.layers:
            modes, is_last = layer(modes, scene, batch), layer is self.layers[-1]
            logits = self._logits(normed := self.norm(modes), batch)
            if self.training or is_last:
                decoded.append(Modes(*self._paths(normed, batch), logits))
            if self._rearrange and not is_last:
                order = logits.argsort(dim=1, descending=True, stable=True).repeat_interleave(batch.targets.shape[1], 0)
                modes = modes.gather(1, order[..., None].expand_as(modes))
        return decoded
