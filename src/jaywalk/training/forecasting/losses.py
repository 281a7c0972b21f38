"""The Early-Match-Take-All losses. A single agent is a group of one, so they serve joint forecasts too."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from jaywalk.prediction.modeseq.decoder import Modes
from jaywalk.training.forecasting.recipe import Recipe

_MARGIN, _FOCUS, _FINAL_SHARE = 0.1, 2.0, 0.33


class Targets(NamedTuple):
    """The ground truth of a batch."""

    future: Tensor
    """(B, G, H, 2) m, in each agent's own frame."""
    known: Tensor
    """(B, G, H) which of those points count."""
    speed: Tensor
    """(B, G) m/s."""


@torch.no_grad()
def assign(paths: Tensor, targets: Targets, recipe: Recipe) -> tuple[Tensor, Tensor]:
    """Return (B,) the mode that learns from each example, and (B, K) which modes match it."""
    counted = targets.known.float()
    counted[..., -1] *= 1 + _FINAL_SHARE * counted.shape[-1]
    gaps = (paths - targets.future[:, :, None]).square().sum(dim=4).sqrt()
    leeway = 1 + ((targets.speed - 1.4) / 4.8).clamp(0, 2)
    distance = torch.einsum("bgkh,bgh->bk", gaps, counted / leeway[..., None]) / counted.sum(dim=(1, 2))[:, None]
    matches, nearest = distance <= recipe.match, distance.argmin(dim=1)
    if recipe.assignment == "nearest":
        return nearest, matches
    return torch.where(matches.any(dim=1), matches.byte().argmax(dim=1), nearest), matches


def laplace_loss(modes: Modes, chosen: Tensor, targets: Targets, power: float) -> Tensor:
    """Return the chosen modes' negative log-likelihood, with each point weighted by its scale to `power`."""
    pick = chosen.view(-1, 1, 1, 1, 1).expand_as(modes.paths[:, :, :1])
    path, scale = modes.paths.gather(2, pick)[:, :, 0], modes.scales.gather(2, pick)[:, :, 0]
    neg_log_likelihood = ((2 * scale).log() + (path - targets.future).abs() / scale) * scale.detach() ** power
    return (neg_log_likelihood.sum(dim=3) * targets.known).sum() / targets.known.sum()


def focal_loss(logits: Tensor, positive: Tensor) -> Tensor:
    """Return the binary focal loss of the modes' confidences."""
    right = torch.where(positive, logits, -logits)
    return -((-right).sigmoid() ** _FOCUS * functional.logsigmoid(right)).mean()


def ranking_loss(logits: Tensor, positive: Tensor, matches: Tensor) -> Tensor:
    """Penalise each mode that does not match, unless the chosen mode's confidence exceeds its own by a margin."""
    confidence, negative = logits.sigmoid(), ~(matches | positive)
    shortfall = (_MARGIN - (confidence * positive).sum(dim=1, keepdim=True) + confidence).relu()
    return ((shortfall * negative).sum(dim=1) / negative.sum(dim=1).clamp(min=1)).mean()


def total_loss(layers: list[Modes], targets: Targets, recipe: Recipe) -> Tensor:
    """Return the weighted sum of the three losses, averaged over the decoder's layers."""
    losses = []
    for modes in layers:
        chosen, matches = assign(modes.paths, targets, recipe)
        positive = functional.one_hot(chosen, matches.shape[1]).bool()
        losses.append(
            laplace_loss(modes, chosen, targets, recipe.scale_power)
            + recipe.confidence_weight * focal_loss(modes.logits, positive)
            + recipe.ranking_weight * ranking_loss(modes.logits, positive, matches)
        )
    return torch.stack(losses).mean()
