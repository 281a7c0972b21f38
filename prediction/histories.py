"""The recent states of tracks."""

import numpy as np

from jaywalk.core.arrays import Complexes, Ints
from jaywalk.core.geometry.frames import as_points
from jaywalk.core.records import Tracks


def motion_of(tracks: Tracks) -> Complexes:
    """Return (N, 2) position and velocity, as x + iy in the world frame."""
    return np.column_stack([as_points(tracks.position), as_points(tracks.velocity)])


class Histories:
    """Each track's states at the times `ago`, s before now. A track that drops out and comes back has a gap."""

    def __init__(self, ago: tuple[float, ...], dt: float, columns: int) -> None:
        self._steps = np.rint(np.array(ago) / dt).astype(np.int64)
        self._ids, self._table = np.empty(0, np.int64), np.empty((0, self._steps.max() + 1, columns), complex)

    def add(self, ids: Ints, states: Complexes) -> Complexes:
        """Record this step's (N, C) states, and return the (N, T, C) states at the times `ago`; NaN where unknown."""
        remembered = np.isfinite(self._table[:, :, 0]).any(axis=1)
        all_ids = np.union1d(self._ids[remembered], ids)
        table, rows = np.full((len(all_ids), *self._table.shape[1:]), np.nan, complex), np.searchsorted(all_ids, ids)
        table[np.searchsorted(all_ids, self._ids[remembered]), 1:] = self._table[remembered, :-1]
        table[rows, 0] = states
        self._ids, self._table = all_ids, table
        return np.asarray(table[rows[:, None], self._steps])
