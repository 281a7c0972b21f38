"""Scores of multimodal forecasts, for groups of agents that share their modes. One agent is a group of one."""

import math
from typing import NamedTuple

import numpy as np

from jaywalk.core.arrays import Bools, Complexes, Floats, Ints
from jaywalk.metrics.reductions import average_precision

_SECONDS, _SIDEWAYS = (0.0, 3.0, 5.0, 8.0), (0.0, 1.0, 1.8, 3.0)
"""How far to the side a hit may end, m, by the horizon: Waymo's figures. Along the way it is twice that."""
_SLOW, _FAST = 1.4, 11.0
"""Up to the first of these speeds, m/s, those limits are halved, and from the second on they hold in full."""


class Outcomes(NamedTuple):
    """Forecasts and true futures of B groups of G agents, with K modes of H points. A point is x + iy, m."""

    paths: Complexes
    """(B, G, K, H)"""
    confidence: Floats
    """(B, K)"""
    future: Complexes
    """(B, G, H) NaN for the empty places of a group. Its first is never empty."""
    place: Complexes
    """(B, G) where each agent is now."""
    velocity: Complexes
    """(B, G) m/s."""
    seconds: float
    """The horizon."""


def _last_velocity(outcomes: Outcomes) -> Complexes:
    step = outcomes.seconds / outcomes.future.shape[2]
    return np.asarray((outcomes.future[:, :, -1] - outcomes.future[:, :, -2]) / step)


def hits(outcomes: Outcomes) -> Bools:
    """(B, K) the modes in which every agent ends within a box round its true end, which grows with its speed."""
    limit = np.interp(outcomes.seconds, _SECONDS, _SIDEWAYS) * np.interp(
        abs(outcomes.velocity), (_SLOW, _FAST), (0.5, 1)
    )
    way = np.exp(-1j * np.angle(_last_velocity(outcomes) + 1e-3 * outcomes.velocity))
    off = (outcomes.paths[..., -1] - outcomes.future[:, :, None, -1]) * (way / limit)[:, :, None]
    return np.asarray(~((np.abs(off.real) > 2) | (np.abs(off.imag) > 1)).any(axis=1))


def manoeuvres(outcomes: Outcomes) -> Ints:
    """(B,) what each group's first agent does: stay, go straight, veer, turn or turn round, to the left or right."""
    first, last = outcomes.velocity[:, 0], _last_velocity(outcomes)[:, 0]
    moved = outcomes.future[:, 0, -1] - outcomes.place[:, 0]
    ahead = np.exp(-1j * np.angle(first + 1e-3 * moved))
    moved, turned = moved * ahead, np.abs(np.angle((last + 1e-3 * moved) * ahead)) > math.pi / 6
    stays = (np.maximum(abs(first), abs(last)) < 2) & (abs(moved) < 3)
    sideways = np.where(turned, 4 + 2 * (moved.real < 0), 2) + (moved.imag < 0)
    return np.select([stays, ~turned & (np.abs(moved.imag) < 2.5)], [0, 1], sideways)


def mean_precisions(hit: Bools, confidence: Floats, kinds: Ints) -> tuple[float, float]:
    """mAP over manoeuvres, in which a future's further hits are false, and soft mAP, in which they do not count."""
    first = hit & (np.arange(hit.shape[1]) == np.where(hit, confidence, -1).argmax(axis=1)[:, None])
    groups = [(kinds == kind)[:, None] for kind in np.unique(kinds)]
    strict, soft = (
        [average_precision(confidence[first & own], confidence[false & own], int(own.sum())) or 0.0 for own in groups]
        for false in (~first, ~hit)
    )
    return sum(strict) / len(groups), sum(soft) / len(groups)


def forecast_scores(outcomes: Outcomes) -> dict[str, float]:
    """Return the usual scores. A mode's distances are means over its group, and ADE and FDE each take their best."""
    gaps = np.nanmean(np.abs(outcomes.paths - outcomes.future[:, :, None]), axis=1)
    ade, fde, top = gaps.mean(axis=2), gaps[..., -1], (np.arange(len(gaps)), outcomes.confidence.argmax(axis=1))
    strict, soft = mean_precisions(hit := hits(outcomes), outcomes.confidence, manoeuvres(outcomes))
    return {
        "min_ade": float(ade.min(axis=1).mean()),
        "min_fde": float(fde.min(axis=1).mean()),
        "top1_ade": float(ade[top].mean()),
        "top1_fde": float(fde[top].mean()),
        "miss_rate": float(1 - hit.any(axis=1).mean()),
        "map": strict,
        "soft_map": soft,
    }
