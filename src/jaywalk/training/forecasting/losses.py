"""Early-Match-Take-All. A single agent is a group of one, so this is its multi-agent form too."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from jaywalk.prediction.modeseq.decoder import Modes
from jaywalk.training.forecasting.recipe import Recipe

_MARGIN, _FOCUS, _FINAL_SHARE = 0.1, 2.0, 0.33


class Wanted(NamedTuple):
    future: Tensor
    """(B, G, H, 2) m, in each agent's own frame."""
    known: Tensor
    """(B, G, H) which of those points count."""
    speed: Tensor
    """(B, G) m/s."""


@torch.no_grad()
def assign(paths: Tensor, wanted: Wanted, recipe: Recipe) -> tuple[Tensor, Tensor]:
    """(B,) the mode that learns from each example, and (B, K) which modes match it."""
    counted = wanted.known.float()
    counted[..., -1] *= 1 + _FINAL_SHARE * counted.shape[-1]
    gaps = (paths - wanted.future[:, :, None]).square().sum(dim=4).sqrt()
    leeway = 1 + ((wanted.speed - 1.4) / 4.8).clamp(0, 2)
    distance = torch.einsum("bgkh,bgh->bk", gaps, counted / leeway[..., None]) / counted.sum(dim=(1, 2))[:, None]
    matches, nearest = distance <= recipe.match, distance.argmin(dim=1)
    if recipe.assignment == "nearest":
        return nearest, matches
    return torch.where(matches.any(dim=1), matches.byte().argmax(dim=1), nearest), matches


def laplace_loss(modes: Modes, chosen: Tensor, wanted: Wanted, power: float) -> Tensor:
    pick = chosen.view(-1, 1, 1, 1, 1).expand_as(modes.paths[:, :, :1])
    path, scale = modes.paths.gather(2, pick)[:, :, 0], modes.scales.gather(2, pick)[:, :, 0]
    unlikeliness = ((2 * scale).log() + (path - wanted.future).abs() / scale) * scale.detach() ** power
    return (unlikeliness.sum(dim=3) * wanted.known).sum() / wanted.known.sum()


def focal_loss(logits: Tensor, positive: Tensor) -> Tensor:
    right = torch.where(positive, logits, -logits)
    return -((-right).sigmoid() ** _FOCUS * functional.logsigmoid(right)).mean()


def ranking_loss(logits: Tensor, positive: Tensor, matches: Tensor) -> Tensor:
    """The chosen mode's confidence should exceed, by a margin, that of each mode that does not match."""
    confidence, negative = logits.sigmoid(), ~(matches | positive)
    shortfall = (_MARGIN - (confidence * positive).sum(dim=1, keepdim=True) + confidence).relu()
    return ((shortfall * negative).sum(dim=1) / negative.sum(dim=1).clamp(min=1)).mean()


def total_loss(layers: list[Modes], wanted: Wanted, recipe: Recipe) -> Tensor:
    losses = []
    for modes in layers:
        chosen, matches = assign(modes.paths, wanted, recipe)
        positive = functional.one_hot(chosen, matches.shape[1]).bool()
        losses.append(
            laplace_loss(modes, chosen, wanted, recipe.scale_power)
            + recipe.confidence_weight * focal_loss(modes.logits, positive)
            + recipe.ranking_weight * ranking_loss(modes.logits, positive, matches)
        )
    return torch.stack(losses).mean()
