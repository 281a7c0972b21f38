"""A convolutional recurrent encoder and decoder over the grid: coarse heat maps, fine offsets and a beam search."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from jaywalk.prediction.multiverse.grid import AHEAD, CELLS, COLUMNS, ROWS, SEEN, UNSEEN
from jaywalk.prediction.multiverse.segmentation import Segmenter

_HIDDEN, _INPUTS, _DIVERSITY = 16, 6, 0.5
_CELL_COUNT = ROWS * COLUMNS


class Beams(NamedTuple):
    """The result of a beam search."""

    paths: Tensor
    """(B, K, 12, 2) in cells, likeliest first."""
    weights: Tensor
    heat: Tensor
    """(B, rows, columns) each cell's greatest probability at any one step."""


class _ConvGru(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.gates = nn.Conv2d(_HIDDEN + _INPUTS, 2 * _HIDDEN, 3, padding=1, bias=False)
        self.scene = nn.Conv2d(UNSEEN + 3, 2 * _HIDDEN, 3, padding=1)

    def forward(self, state: Tensor, inputs: Tensor, scene: Tensor) -> Tensor:
        """Advance the state. Maps are (B, rows, columns, channels), and `scene` is the output of `self.scene`."""
        gates = self.gates(torch.cat([state, inputs], dim=3).permute(0, 3, 1, 2)).permute(0, 2, 3, 1) + scene
        update, candidate = gates.sigmoid().chunk(2, dim=3)
        return torch.lerp(state, 2 * candidate - 1, update)


class Forecaster(nn.Module):
    """The network that forecasts a path over the grid, from a past path and the scene classes."""

    centres: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("centres", torch.view_as_real(torch.from_numpy(CELLS)).float(), persistent=False)
        self.encoder, self.decoder, self.head = _ConvGru(), _ConvGru(), nn.Linear(_HIDDEN, 4)
        self.extrapolation = nn.Parameter(torch.zeros(2, SEEN - 1, AHEAD))

    def line(self, past: Tensor) -> Tensor:
        """Return (B, 12, 2) a learned linear forecast, which is constant velocity before training."""
        steps, times = past.diff(dim=1), torch.arange(1, AHEAD + 1, device=past.device)[:, None]
        return (steps[:, -1:] + 0.2 * torch.einsum("bsa,ast->bta", steps, self.extrapolation)) * times

    def _maps(self, point: Tensor, mark: Tensor, motion: Tensor) -> Tensor:
        """Build the input maps from a (B, 2) point, a (B, rows, columns, 1) mark, and a (B, 2) motion."""
        offset = point[:, None, None] - self.centres
        gaussian = (-offset.square().sum(dim=3, keepdim=True)).exp()
        return torch.cat(
            [gaussian, offset.clamp(-2, 2) / 2, mark, (2 * motion).tanh()[:, None, None].expand_as(offset)], dim=3
        )

    def _encoded(self, past: Tensor, scene: Tensor) -> tuple[Tensor, Tensor]:
        """Return the state after (B, 8, 2) points, and the decoder's features of the one-hot scene classes."""
        planes = torch.cat([scene, self.centres.expand(len(past), -1, -1, -1) / 4], dim=3).permute(0, 3, 1, 2)
        state, read = past.new_zeros(len(past), ROWS, COLUMNS, _HIDDEN), self.encoder.scene(planes).permute(0, 2, 3, 1)
        for step in range(1, SEEN):
            maps = self._maps(past[:, step], state[..., :1] * 0, past[:, step] - past[:, step - 1])
            state = self.encoder(state, maps, read)
        return state, self.decoder.scene(planes).permute(0, 2, 3, 1)

    def _advance(self, state: Tensor, scene: Tensor, line: Tensor, cell: Tensor, step: int) -> tuple[Tensor, ...]:
        """Decode one step from (B,) the last cell.

        Return the state, (B, cells) log probabilities, and (B, cells, 2) the forecast point within each cell.
        """
        mark = nn.functional.one_hot(cell, _CELL_COUNT).view(-1, ROWS, COLUMNS, 1).to(state.dtype)
        state = self.decoder(state, self._maps(line[:, step], mark, line[:, step] / (step + 1)), scene)
        raw, centres = self.head(state).flatten(1, 2), self.centres.flatten(0, 1)
        offset, moved = line[:, None, step] - centres, (centres - centres[cell, None]).abs().sum(dim=2)
        logits = (
            6 * raw[..., 0]
            - 1.5 * moved
            - raw[..., 1].add(1).relu() * offset.detach().abs().sum(dim=2) * 4 / (step + 2)
        )
        offsets = offset.clamp(-0.4, 0.4) + raw[..., 2:] * raw.new_tensor((0.1, 0.03)) * (step + 1)
        return state, logits.log_softmax(dim=1), centres + offsets

    def forward(self, past: Tensor, scene: Tensor, cells: Tensor) -> tuple[Tensor, Tensor]:
        """Decode with teacher forcing along (B, 12) true cells.

        Return their log probabilities and (B, 12, 2) points.
        """
        (state, read), line, rows = self._encoded(past, scene), self.line(past), torch.arange(len(past))
        cell, probabilities, points = torch.full_like(cells[:, 0], _CELL_COUNT // 2), [], []
        for step in range(AHEAD):
            state, log_probabilities, within = self._advance(state, read, line, cell, step)
            probabilities.append(log_probabilities[rows, cell := cells[:, step]])
            points.append(within[rows, cell])
        return torch.stack(probabilities, dim=1), torch.stack(points, dim=1)

    def search(self, past: Tensor, scene: Tensor, width: int) -> Beams:
        """Run a diverse beam search, in which each further continuation of one beam is penalised more."""
        (state, read), line, count = self._encoded(past, scene), self.line(past), len(past)
        rows, cell = (
            torch.arange(count, device=past.device)[:, None],
            past.new_full((count, 1), _CELL_COUNT // 2).long(),
        )
        score, paths, heat = (
            past.new_zeros(count, 1),
            past.new_zeros(count, 1, 0, 2),
            past.new_zeros(count, _CELL_COUNT),
        )
        for step in range(AHEAD):
            beams = cell.shape[1]
            scenes, lines = read.repeat_interleave(beams, dim=0), line.repeat_interleave(beams, dim=0)
            state, log_probabilities, within = self._advance(state, scenes, lines, cell.flatten(), step)
            onward = score[..., None] + log_probabilities.view(count, beams, -1)
            heat = torch.maximum(heat, onward.flatten(1).softmax(dim=1).view_as(onward).sum(dim=1))
            best, cells = onward.topk(width, dim=2)
            kept = (best - _DIVERSITY * torch.arange(width, device=past.device)).flatten(1).topk(width, dim=1).indices
            parent, cell, score = kept // width, cells.flatten(1)[rows, kept], best.flatten(1)[rows, kept]
            points = within.view(count, beams, -1, 2)[rows, parent, cell]
            paths, state = (
                torch.cat([paths[rows, parent], points[:, :, None]], dim=2),
                state[(rows * beams + parent).flatten()],
            )
        score, order = score.sort(dim=1, descending=True, stable=True)
        return Beams(paths[rows, order], score.softmax(dim=1), heat.view(count, ROWS, COLUMNS))


class MultiverseNetwork(nn.Module):
    """The segmenter and the forecaster, which are saved in one file."""

    def __init__(self) -> None:
        super().__init__()
        self.segmenter, self.forecaster = Segmenter(), Forecaster()


def scene_shares(scenes: Tensor) -> Tensor:
    """Return the one-hot form of scene classes, with a last channel for `UNSEEN`."""
    return nn.functional.one_hot(scenes.long(), UNSEEN + 1).float()
