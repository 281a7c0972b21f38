"""Remembers the recent states of tracks."""

import numpy as np

from jaywalk.core.arrays import Complexes, Ints
from jaywalk.core.geometry.frames import as_points
from jaywalk.core.records import Tracks


def motion_of(tracks: Tracks) -> Complexes:
    """(N, 2) position and velocity, as x + iy in the world frame."""
    return np.column_stack([as_points(tracks.position), as_points(tracks.velocity)])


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
        return np.asarray(table[rows[:, None], self._steps])
