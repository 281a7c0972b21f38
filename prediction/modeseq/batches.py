"""Gathers what the network needs to forecast some groups of agents."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from jaywalk.core.arrays import Array, Floats32, Ints
from jaywalk.prediction.modeseq.design import Design
from jaywalk.prediction.modeseq.scenes import Views

OWN_FEATURES, PAST_FEATURES, LANE_FEATURES, RELATION_FEATURES = 19, 9, 12, 6
NOBODY = -1


class Batch(NamedTuple):
    """R agents are encoded, and B groups of G are decoded. Every vector is in its own agent's frame."""

    own: Tensor
    past: Tensor
    """(R, T, 9)"""
    lanes: Tensor
    """(R, M, 12)"""
    neighbours: Tensor
    """(R, N) rows, or `NOBODY`."""
    relations: Tensor
    """(R, N, 6)"""
    targets: Tensor
    """(B, G) rows, or `NOBODY`."""
    pairs: Tensor
    """(B, G, G, 6) each target's relation to the others of its group."""
    guess: Tensor
    """(B, G, H, 2) m."""
    speed: Tensor
    """(B, G) m/s."""


def planar(vectors: Array) -> Floats32:
    """(..., 2) from x + iy."""
    return np.ascontiguousarray(vectors, np.complex64)[..., None].view(np.float32)


def _features(vectors: Array, *traits: Floats32) -> Floats32:
    """Long vectors are shortened, so that centimetres nearby and tens of metres far off both tell."""
    length = np.abs(vectors) + np.float32(1e-6)
    return np.concatenate([(vectors * (np.log1p(2 * length) / length)).view(np.float32), *traits], axis=-1)


def _relations(views: Views, rows: Ints, others: Ints) -> Array:
    """(..., 3) where the others are, which way their frames point, and how they move relative to the rows."""
    turn = views.axis[rows].conj()
    facing = views.axis[others] * turn
    closing = views.vectors[others, 0] * facing - views.vectors[rows, 0]
    return np.stack([(views.origin[others] - views.origin[rows]) * turn, facing, closing], axis=-1).astype(np.complex64)


def groups_round(views: Views, rows: Ints, size: int) -> Ints:
    """(B, size) each row and its nearest neighbours, or `NOBODY`."""
    steps = views.neighbours[rows, : size - 1]
    return np.column_stack([rows, np.where(steps, rows[:, None] + steps, NOBODY)])


def with_neighbours(views: Views, rows: Ints, hops: int) -> Ints:
    """Sorted. Each layer of the encoder carries news one hop."""
    for _ in range(hops):
        rows = np.union1d(rows, rows[:, None] + views.neighbours[rows])
    return rows


def neighbours_among(views: Views, rows: Ints) -> Ints:
    """(R, N) where in the sorted rows each one's neighbours stand, or `NOBODY`."""
    others = rows[:, None] + views.neighbours[rows]
    places = np.minimum(np.searchsorted(rows, others), len(rows) - 1)
    return np.where((rows[places] == others) & (others != rows[:, None]), places, NOBODY)


def batch_of(views: Views, groups: Ints, design: Design, scale: float = 1.0, mirror: bool = False) -> Batch:
    """For (B, G) rows of the views, or `NOBODY`. Training may scale and mirror the scenes."""

    def varied(vectors: Array) -> Array:
        return (vectors.conj() if mirror else vectors) * np.float32(scale)

    present = groups != NOBODY
    groups = np.where(present, groups, groups[:, :1])
    rows = with_neighbours(views, groups.ravel(), design.encoder_layers)
    arrays = (
        _features(varied(views.vectors[rows]), views.traits[rows]),
        _features(varied(views.past_vectors[rows]), views.past_traits[rows]),
        _features(varied(views.lane_vectors[rows]), views.lane_traits[rows]),
        neighbours_among(views, rows),
        _features(varied(_relations(views, rows[:, None], rows[:, None] + views.neighbours[rows]))),
        np.where(present, np.searchsorted(rows, groups), NOBODY),
        _features(varied(_relations(views, groups[:, :, None], groups[:, None]))),
        planar(varied(views.guess[groups])),
        np.abs(varied(views.vectors[groups, 0])),
    )
    return Batch(*map(torch.from_numpy, arrays))
