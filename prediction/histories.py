"""Remembers the recent states of tracks, and carries forecasts from one set of times to another."""

import numpy as np

from ..core.arrays import Array, Complexes, Floats, Ints


class Histories:
    """A track that is left out for a while and comes back keeps what it had, with a gap."""

    def __init__(self, ago: tuple[float, ...], dt: float, columns: int) -> None:
        self._steps = np.rint(np.array(ago) / dt).astype(np.int64)
        self._ids, self._table = np.empty(0, np.int64), np.empty((0, self._steps.max() + 1, columns), complex)

    def add(self, ids: Ints, states: Complexes) -> Complexes:
        """Takes this step's (N, C) states, and gives (N, T, C) those of `ago` seconds before; NaN where unknown."""
        remembered = np.isfinite(self._table[:, :, 0]).any(axis=1)
        everyone = np.union1d(self._ids[remembered], ids)
        table, rows = np.full((len(everyone), *self._table.shape[1:]), np.nan, complex), np.searchsorted(everyone, ids)
        table[np.searchsorted(everyone, self._ids[remembered]), 1:] = self._table[remembered, :-1]
        table[rows, 0] = states
        self._ids, self._table = everyone, table
        return table[rows[:, None], self._steps]


def resampling(times: Array, wanted: Array) -> Floats:
    """(T, W) takes values that are 0 at time 0 from some times to others, and goes straight on past the last."""
    knots = np.r_[0.0, times]
    after = np.clip(np.searchsorted(knots, wanted), 1, len(times))
    share, matrix = (wanted - knots[after - 1]) / np.diff(knots)[after - 1], np.zeros((len(knots), len(wanted)))
    matrix[after - 1, np.arange(len(wanted))], matrix[after, np.arange(len(wanted))] = 1 - share, share
    return matrix[1:]
