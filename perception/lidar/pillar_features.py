"""Sorts a sweep's obstacle points into pillars, and describes each pillar's surroundings at three scales.

Only occupied pillars are described, each as seen along the line of sight. So the cost follows the points and not the
area, and the network need not learn each bearing anew.
"""

import math
from typing import NamedTuple

import numpy as np

from jaywalk.core.arrays import Bytes, Floats32, Ints, Ints32
from jaywalk.core.geometry.frames import unrotate
from jaywalk.core.jit import fast_kernel, lean_kernel
from jaywalk.perception.lidar.clustering import heights_above_ground

_PILLAR, _RANGE = 0.36, 62.0
_SIDE = 7
"""How many cells each of the three grids has along each axis."""
_FINE, _MIDDLE, _COARSE = 0.18, 0.54, 1.5
_FINE_REACH, _COARSE_REACH = 2, 15
"""How far the fine grid and the coarse grid reach, in pillars."""
_CELLS = 2 * (int(_RANGE / _PILLAR) + _COARSE_REACH + 2)
_LEVELS = np.array([0.24, 0.55, 0.9, 1.3, 1.65, 2.05, 2.7, 4.5], np.float32)
"""The edges of the slices, m above the ground. The top one only tells poles, trees and walls from road users."""
_SLICES = len(_LEVELS) - 1
_MIDDLE_SLICE, _COARSE_SLICE = np.array([0, 0, 1, 1, 2, 2, 3]), np.array([0, 0, 0, 1, 1, 1, 2])
_FIRST_MIDDLE, _FIRST_COARSE, _FIRST_OWN = _SIDE**2 * _SLICES, _SIDE**2 * (_SLICES + 4), _SIDE**2 * (_SLICES + 7)
FEATURES = _FIRST_OWN + 4
FEATURE_SCALE = np.float32(1 / 96)
_MOST_POINTS = 16
"""About how many of each pillar's points are sampled for the fine grid."""


class Pillars(NamedTuple):
    """The occupied pillars of one sweep."""

    positions: Floats32
    """(K, 2) the mean of each one's points, ego frame, m."""
    features: Bytes
    """(K, `FEATURES`) the network's input, before `FEATURE_SCALE`."""
    indices: Ints
    """(Q,) the points' indices in the sweep, pillar by pillar."""
    starts: Ints
    """(K + 1,) where each pillar begins in `indices`."""


def find_pillars(points: Floats32) -> Pillars:
    """Sort (P, 4) points in the ego frame into pillars, and compute their features."""
    heights = heights_above_ground(points)
    grid, pillar_of = np.full((_CELLS, _CELLS), -1, np.int32), np.full(len(points), -1, np.int32)
    count = _occupy(points, heights, _LEVELS[0], _LEVELS[-2], grid, pillar_of, 0)
    # Pillars with points in the top slice alone are only surroundings.
    total = _occupy(points, heights, _LEVELS[-2], _LEVELS[-1], grid, pillar_of, count)
    positions, slices, indices, starts = _gather(points, heights, pillar_of, total)
    features = _describe(points, heights, grid, count, positions, slices, indices, starts)
    return Pillars(positions[:count], features, indices[: starts[count]], starts[: count + 1])


def mirrored_order() -> Ints:
    """Return the permutation that turns features into those of the scene with left and right swapped."""
    grids = np.split(np.arange(_FIRST_OWN), (_FIRST_MIDDLE, _FIRST_COARSE))
    return np.concatenate([*(g.reshape(_SIDE, _SIDE, -1)[:, ::-1].ravel() for g in grids), range(_FIRST_OWN, FEATURES)])


@lean_kernel
def _slice_of(height: float) -> int:
    level = 0
    for edge in range(1, _SLICES):
        level += height >= _LEVELS[edge]
    return level


@lean_kernel
def _grid_index(coordinate: float) -> int:
    return int(coordinate / _PILLAR + _CELLS / 2)


@lean_kernel
def _occupy(
    points: Floats32, heights: Floats32, low: float, high: float, grid: Ints32, pillar_of: Ints32, count: int
) -> int:
    """Number the pillars of the points in a range of heights, from `count` on. Return the new count."""
    for i in range(len(points)):
        if low <= heights[i] < high and points[i, 0] ** 2 + points[i, 1] ** 2 < _RANGE**2:
            row, column = _grid_index(points[i, 0]), _grid_index(points[i, 1])
            if grid[row, column] < 0:
                grid[row, column] = count
                count += 1
            pillar_of[i] = grid[row, column]
    return count


@fast_kernel
def _gather(
    points: Floats32, heights: Floats32, pillar_of: Ints32, total: int
) -> tuple[Floats32, Floats32, Ints, Ints]:
    """Return each pillar's position, its count of points in each slice up to 3, and `Pillars.indices` and `starts`."""
    positions, slices = np.zeros((total, 2), np.float32), np.zeros((total, _SLICES), np.float32)
    members = np.flatnonzero(pillar_of >= 0)
    counts = np.bincount(pillar_of[members] + 1, minlength=total + 1)
    starts = np.cumsum(counts)
    indices, filled = np.empty_like(members), starts.copy()
    for i in members:
        pillar, level = pillar_of[i], _slice_of(heights[i])
        positions[pillar, 0] += points[i, 0] / counts[pillar + 1]
        positions[pillar, 1] += points[i, 1] / counts[pillar + 1]
        slices[pillar, level] = min(slices[pillar, level] + 1, 3)
        indices[filled[pillar]] = i
        filled[pillar] += 1
    return positions, slices, indices, starts


@lean_kernel
def _cell(along: float, across: float, size: float) -> int:
    """Return the index of a point's cell, or -1 outside the grid."""
    row, column = along / size + _SIDE / 2, across / size + _SIDE / 2
    return int(row) * _SIDE + int(column) if 0 <= row < _SIDE and 0 <= column < _SIDE else -1


@lean_kernel
def _add_pillar(sums: Floats32, along: float, across: float, slices: Floats32, other: int) -> None:
    coarse, middle = _cell(along, across, _COARSE), _cell(along, across, _MIDDLE)
    for level in range(_SLICES if coarse >= 0 else 0):
        sums[_FIRST_COARSE + 3 * coarse + _COARSE_SLICE[level]] += 0.15 * slices[other, level]
    for level in range(_SLICES if middle >= 0 else 0):
        sums[_FIRST_MIDDLE + 4 * middle + _MIDDLE_SLICE[level]] += 0.5 * slices[other, level]


@lean_kernel
def _add_points(sums: Floats32, x: float, y: float, points: Floats32, heights: Floats32, members: Ints) -> None:
    """Add a pillar's points to the fine grid. Near points are so dense that each counts for less."""
    distance, stride = math.hypot(x, y) + 1e-6, len(members) // _MOST_POINTS + 1
    for member in range(0, len(members), stride):
        dx, dy = points[members[member], 0] - x, points[members[member], 1] - y
        along, across = unrotate(dx, dy, x, y)
        cell = _cell(along / distance, across / distance, _FINE)
        if cell >= 0:
            sums[_SLICES * cell + _slice_of(heights[members[member]])] += stride * min(distance / 20, 1.0) ** 2


@fast_kernel
def _describe(
    points: Floats32,
    heights: Floats32,
    grid: Ints32,
    count: int,
    positions: Floats32,
    slices: Floats32,
    indices: Ints,
    starts: Ints,
) -> Bytes:
    features, sums = np.empty((count, FEATURES), np.uint8), np.empty(_FIRST_OWN, np.float32)
    for pillar in range(count):
        x, y, own = positions[pillar, 0], positions[pillar, 1], indices[starts[pillar] : starts[pillar + 1]]
        distance, row, column = math.hypot(x, y) + 1e-6, _grid_index(x), _grid_index(y)
        sums[:] = 0.0
        for i in range(row - _COARSE_REACH, row + _COARSE_REACH + 1):
            for j in range(column - _COARSE_REACH, column + _COARSE_REACH + 1):
                other = grid[i, j]
                if other >= 0:
                    dx, dy = positions[other, 0] - x, positions[other, 1] - y
                    along, across = unrotate(dx, dy, x, y)
                    _add_pillar(sums, along / distance, across / distance, slices, other)
                    if max(abs(i - row), abs(j - column)) <= _FINE_REACH:
                        _add_points(sums, x, y, points, heights, indices[starts[other] : starts[other + 1]])
        for index in range(_FIRST_OWN):
            features[pillar, index] = np.int32(min(np.float32(64) * np.sqrt(sums[index]), np.float32(255)))
        features[pillar, _FIRST_OWN] = 4 * distance
        features[pillar, _FIRST_OWN + 1] = 255 * math.exp(-distance / 10)
        features[pillar, _FIRST_OWN + 2] = 56 * heights[own].max()
        features[pillar, _FIRST_OWN + 3] = min(max(128 + 100 * (points[own[0], 2] - heights[own[0]]), 0.0), 255.0)
    return features
