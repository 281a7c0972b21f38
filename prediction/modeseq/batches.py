"""The network's input for some groups of agents."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from jaywalk.core.arrays import Array, Floats32, Ints
from jaywalk.prediction.modeseq.design import Design
from jaywalk.prediction.modeseq.scenes import Views

OWN_FEATURES, PAST_FEATURES, LANE_FEATURES, RELATION_FEATURES = 19, 9, 12, 6
NO_AGENT = -1


class Batch(NamedTuple):
    """R agents are encoded, and B groups of G are decoded. Every vector is in its own agent's frame."""

    own: Tensor
    """(R, 19) features of the agent's present state."""
    past: Tensor
    """(R, T, 9) features of its history."""
    lanes: Tensor
    """(R, M, 12) features of its nearest lanes."""
    neighbours: Tensor
    """(R, N) rows, or `NO_AGENT`."""
    relations: Tensor
    """(R, N, 6) features of its relation to each neighbour."""
    targets: Tensor
    """(B, G) rows, or `NO_AGENT`."""
    pairs: Tensor
    """(B, G, G, 6) each target's relation to the others of its group."""
    guess: Tensor
    """(B, G, H, 2) the baseline forecast that the modes correct, m."""
    speed: Tensor
    """(B, G) m/s."""


def planar(vectors: Array) -> Floats32:
    """Convert x + iy to (..., 2)."""
    return np.ascontiguousarray(vectors, np.complex64)[..., None].view(np.float32)


def _features(vectors: Array, *traits: Floats32) -> Floats32:
    """Join vectors and scalar traits. Lengths are log-compressed, so that centimetres and tens of metres both count."""
    length = np.abs(vectors) + np.float32(1e-6)
    return np.concatenate([(vectors * (np.log1p(2 * length) / length)).view(np.float32), *traits], axis=-1)


def _relations(views: Views, rows: Ints, others: Ints) -> Array:
    """Return (..., 3) the others' positions, frame axes and velocities, relative to the rows."""
    turn = views.axis[rows].conj()
    facing = views.axis[others] * turn
    closing = views.vectors[others, 0] * facing - views.vectors[rows, 0]
    return np.stack([(views.origin[others] - views.origin[rows]) * turn, facing, closing], axis=-1).astype(np.complex64)


def groups_around(views: Views, rows: Ints, size: int) -> Ints:
    """Return (B, size) each row and its nearest neighbours, padded with `NO_AGENT`."""
    steps = views.neighbours[rows, : size - 1]
    return np.column_stack([rows, np.where(steps, rows[:, None] + steps, NO_AGENT)])


def with_neighbours(views: Views, rows: Ints, hops: int) -> Ints:
    """Return the rows and all agents within `hops` of them, sorted. Each encoder layer reaches one hop."""
    for _ in range(hops):
        rows = np.union1d(rows, rows[:, None] + views.neighbours[rows])
    return rows


def neighbours_among(views: Views, rows: Ints) -> Ints:
    """Return (R, N) the index of each neighbour within the sorted rows, or `NO_AGENT`."""
    others = rows[:, None] + views.neighbours[rows]
    indices = np.minimum(np.searchsorted(rows, others), len(rows) - 1)
    return np.where((rows[indices] == others) & (others != rows[:, None]), indices, NO_AGENT)


def batch_of(views: Views, groups: Ints, design: Design, scale: float = 1.0, mirror: bool = False) -> Batch:
    """Build the batch for (B, G) rows of the views, or `NO_AGENT`. Training may scale and mirror the scenes."""

    def augmented(vectors: Array) -> Array:
        return (vectors.conj() if mirror else vectors) * np.float32(scale)

    present = groups != NO_AGENT
    groups = np.where(present, groups, groups[:, :1])
    rows = with_neighbours(views, groups.ravel(), design.encoder_layers)
    arrays = (
        _features(augmented(views.vectors[rows]), views.traits[rows]),
        _features(augmented(views.past_vectors[rows]), views.past_traits[rows]),
        _features(augmented(views.lane_vectors[rows]), views.lane_traits[rows]),
        neighbours_among(views, rows),
        _features(augmented(_relations(views, rows[:, None], rows[:, None] + views.neighbours[rows]))),
        np.where(present, np.searchsorted(rows, groups), NO_AGENT),
        _features(augmented(_relations(views, groups[:, :, None], groups[:, None]))),
        planar(augmented(views.guess[groups])),
        np.abs(augmented(views.vectors[groups, 0])),
    )
    return Batch(*map(torch.from_numpy, arrays))
