"""Greedy assignment."""

import numpy as np

from .arrays import Floats, Ints
from .jit import kernel

UNPAIRED = -1


@kernel
def greedy_pairs(cost: Floats) -> Ints:
    """(N,) the column that each row of an (N, M) matrix gets, cheapest pair first. A non-finite cost forbids a pair."""
    rows, columns = np.nonzero(np.isfinite(cost))
    allowed = np.empty(len(rows))
    for pair in range(len(rows)):
        allowed[pair] = cost[rows[pair], columns[pair]]
    paired, used = np.full(cost.shape[0], UNPAIRED), np.zeros(cost.shape[1], np.bool_)
    for pair in np.argsort(allowed, kind="mergesort"):
        if paired[rows[pair]] == UNPAIRED and not used[columns[pair]]:
            paired[rows[pair]], used[columns[pair]] = columns[pair], True
    return paired
