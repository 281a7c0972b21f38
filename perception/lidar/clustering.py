"""Separates a LiDAR sweep into ground and clusters of obstacle points, on polar grids round the ego.

It assumes no order of the points and no beam layout, so it serves recorded clouds too.
"""

import math
from typing import NamedTuple

import numpy as np

from jaywalk.core.arrays import Floats32, Ints, Ints32
from jaywalk.core.geometry.frames import bearing
from jaywalk.core.jit import fast_kernel, kernel

RANGE = 70.0
CEILING = 2.7
"""Points higher above the ground than this, m, are left out, so that treetops and awnings join no clusters."""

_BEARINGS, _RING = 512, 0.25
_RINGS = int(RANGE / _RING)
_GROUND_SHIFT = 2
"""A ground cell covers 2 ** this cluster cells each way."""
_CLEARANCE = 0.24
_KERB, _STEEPEST = 0.15, 0.2
_LOWEST, _UNSEEN = np.float32(-1e6), np.float32(1e6)


class Clusters(NamedTuple):
    """The clusters of one sweep."""

    indices: Ints
    """(Q,) the obstacle points' indices in the sweep, cluster by cluster."""
    starts: Ints
    """(C + 1,) where each cluster begins in `indices`."""
    heights: Floats32
    """(P,) the height of every point of the sweep above the ground, m."""


def find_clusters(points: Floats32) -> Clusters:
    """Remove the ground from (P, 4) points in the ego frame, and cluster the rest."""
    cells = _cells(points)
    heights = _heights(points, cells)
    return Clusters(*_connect(cells, heights), heights)


def heights_above_ground(points: Floats32) -> Floats32:
    """Return (P,) each point's height above the estimated ground, m."""
    return _heights(points, _cells(points))


@fast_kernel
def _cells(points: Floats32) -> Ints32:
    """Return (P,) ring * _BEARINGS + bearing bin. A point out of range is in ring `_RINGS`."""
    cells = np.empty(len(points), np.int32)
    flat = points.ravel()
    for i in range(np.uint64(len(points))):
        x, y = flat[np.uint64(4) * i], flat[np.uint64(4) * i + np.uint64(1)]
        ring = np.int32(min(math.sqrt(x * x + y * y) / np.float32(_RING), np.float32(_RINGS)))
        cells[i] = ring * _BEARINGS + (np.int32(bearing(x, y) * (_BEARINGS / (2 * math.pi)) + 0.25) & (_BEARINGS - 1))
    return cells


@fast_kernel
def _heights(points: Floats32, cells: Ints32) -> Floats32:
    """Walk outwards along each sector, following the lowest points for as long as they continue the slope so far."""
    sectors, rings = _BEARINGS >> _GROUND_SHIFT, (_RINGS >> _GROUND_SHIFT) + 1
    low, high = np.full(rings * sectors, _UNSEEN), np.full(rings * sectors, _LOWEST)
    coarse = ((cells // _BEARINGS >> _GROUND_SHIFT) * sectors + ((cells & (_BEARINGS - 1)) >> _GROUND_SHIFT)).astype(
        np.uint32
    )
    for i in range(len(points)):
        low[coarse[i]], high[coarse[i]] = min(low[coarse[i]], points[i, 2]), max(high[coarse[i]], points[i, 2])
    width = _RING * (1 << _GROUND_SHIFT)
    for sector in range(sectors):
        level = slope = seen_at = base_level = base_at = 0.0
        for ring in range(rings):
            cell, distance = ring * sectors + sector, (ring + 0.5) * width
            unseen = distance - seen_at
            ground = level + slope * min(unseen, 8.0)
            flat = high[cell] - low[cell] < _CLEARANCE + _STEEPEST * width / 2
            # Only a flat cell may show that the slope has changed; a tall one may be an object without its foot.
            rise = _KERB + (min(0.08 * unseen, 0.5) if flat and high[cell] - low[cell] < 0.2 else 0.0)
            if ground - _KERB - _STEEPEST * unseen < low[cell] < ground + rise:
                ground = level = low[cell]
                seen_at = distance
                if distance - base_at >= 4.0:
                    slope = min(
                        max(0.3 * slope + 0.7 * (level - base_level) / (distance - base_at), -_STEEPEST), _STEEPEST
                    )
                    base_level, base_at = level, distance
            low[cell] = ground + max(abs(slope) - 0.04, 0.0) * width
    heights = np.empty(len(points), np.float32)
    for i in range(len(points)):
        heights[i] = points[i, 2] - low[coarse[i]]
    return heights


@kernel
def _connect(cells: Ints32, heights: Floats32) -> tuple[Ints, Ints]:
    """Flood-fill the occupied cells."""
    labels = np.zeros((_RINGS + 1) * _BEARINGS, np.int32)
    obstacles = np.flatnonzero((heights > _CLEARANCE) & (heights < CEILING) & (cells < _RINGS * _BEARINGS))
    for i in obstacles:
        labels[cells[i]] = -1
    pending, count = np.empty(len(obstacles), np.int32), 0
    for i in obstacles:
        if labels[cells[i]] > 0:
            continue
        count += 1
        labels[cells[i]], pending[0], waiting = count, cells[i], 1
        while waiting:
            waiting -= 1
            ring, bin_ = divmod(pending[waiting], _BEARINGS)
            # Close by, a bearing bin is much narrower than the gap between two legs.
            sideways = min(1 + 60 // (ring + 1), 8)
            for other_ring in range(max(ring - 1, 0), ring + 2):
                for turn in range(-sideways, sideways + 1):
                    other = other_ring * _BEARINGS + ((bin_ + turn) & (_BEARINGS - 1))
                    if labels[other] < 0:
                        labels[other], pending[waiting] = count, other
                        waiting += 1
    starts = np.zeros(count + 1, np.int64)
    for i in obstacles:
        starts[labels[cells[i]]] += 1
    starts = np.cumsum(starts)
    indices, filled = np.empty(len(obstacles), np.int64), starts[:-1].copy()
    for i in obstacles:
        cluster = labels[cells[i]] - 1
        indices[filled[cluster]] = i
        filled[cluster] += 1
    return indices, starts
