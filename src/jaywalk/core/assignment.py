"""Greedy assignment."""

import numpy as np

from jaywalk.core.arrays import Floats, Ints
from jaywalk.core.jit import kernel

UNPAIRED = -1


@kernel
def greedy_pairs(cost: Floats) -> Ints:
    """Pair the rows and columns of an (N, M) cost matrix, cheapest pair first. A non-finite cost forbids a pair.

    Returns (N,) each row's column, or `UNPAIRED`.
    """
    rows, columns = np.nonzero(np.isfinite(cost))
    allowed = np.empty(len(rows))
    for pair in range(len(rows)):
        allowed[pair] = cost[rows[pair], columns[pair]]
    return greedy_choice(rows.copy(), columns.copy(), allowed, cost.shape[0], cost.shape[1])


@kernel
def greedy_choice(rows: Ints, columns: Ints, costs: Floats, row_count: int, column_count: int) -> Ints:
    """Pair as `greedy_pairs` does, from a list of the allowed pairs and their costs."""
    paired, used = np.full(row_count, UNPAIRED), np.zeros(column_count, np.bool_)
    for pair in np.argsort(costs, kind="mergesort"):
        if paired[rows[pair]] == UNPAIRED and not used[columns[pair]]:
            paired[rows[pair]], used[columns[pair]] = columns[pair], True
    return paired
