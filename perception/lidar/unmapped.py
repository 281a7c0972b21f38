"""Classifies LiDAR clusters where there is no map, so that walls and hedges may be anywhere."""

import math

import numpy as np

from jaywalk.core.arrays import Floats32, Ints
from jaywalk.core.jit import kernel
from jaywalk.core.world.kinds import Category
from jaywalk.perception.lidar.box_fitting import tightest_rectangle
from jaywalk.perception.lidar.cluster_shapes import SCENERY, TALLEST_PERSON, shape_of

_PEDESTRIAN, _CYCLIST, _CAR = int(Category.PEDESTRIAN), int(Category.CYCLIST), int(Category.CAR)
_FEWEST_POINTS, _TALLEST_VAN, _FAR = 15, 2.35, 28.0
_HEAD, _BETWEEN_HEADS = 0.5, 0.2
_DARK, _DARK_SHARE = 0.02, 0.1


@kernel
def split_people(points: Floats32, indices: Ints, starts: Ints, heights: Floats32) -> Ints:
    """Split clusters of people who stand side by side, between their heads. Sort `indices`, and return new `starts`."""
    cuts = list(starts)
    for row in range(len(starts) - 1):
        members = indices[starts[row] : starts[row + 1]]
        top = heights[members].max()
        if len(members) < 2 * _FEWEST_POINTS or not 1.4 < top < TALLEST_PERSON:
            continue
        length, width, angle = tightest_rectangle(points, members)
        if not 0.8 < length < 3.0 or width > 1.0:
            continue
        along = points[members, 0] * math.cos(angle) + points[members, 1] * math.sin(angle)
        heads = np.sort(along[heights[members] > top - 0.22])
        gaps = np.flatnonzero(np.diff(heads) > _BETWEEN_HEADS)
        firsts, lasts = heads[np.append(0, gaps + 1)], heads[np.append(gaps, len(heads) - 1)]
        if (lasts - firsts).max() < _HEAD and length < 0.9 * len(firsts):
            members[:] = members[np.argsort(along)]
            cuts.extend(starts[row] + np.searchsorted(np.sort(along), (heads[gaps] + heads[gaps + 1]) / 2))
    return np.sort(np.array(cuts))


@kernel
def has_dark_returns(points: Floats32) -> bool:
    """Say whether the sensor reports the faint returns that paint and glass give."""
    return bool((points[:, 3] < _DARK).sum() > _DARK_SHARE / 2 * len(points))


@kernel
def category_by_shape(points: Floats32, heights: Floats32, members: Ints, paint_is_dark: bool) -> int:
    """Return a cluster's `Category`, or `SCENERY`, from its shape and its intensities alone."""
    shape = shape_of(points, heights, members)
    # Far off, the few beams that meet a car's roof mostly glance away.
    lowest = 0.75 if math.hypot(shape.x, shape.y) > _FAR else 1.0
    if len(members) < _FEWEST_POINTS or not lowest < shape.top < _TALLEST_VAN or shape.bottom > 0.6 * shape.top:
        return SCENERY
    length, width, _ = tightest_rectangle(points, members)
    if length < 1.25:
        # Poles are slimmer, and bins have no head.
        upright = 1.0 < shape.top < TALLEST_PERSON - 0.15 and length > 0.33 and width > 0.15 and shape.bottom < 0.85
        return _PEDESTRIAN if upright and (shape.top > 1.45 or shape.crown < 0.7 * shape.breadth) else SCENERY
    if length < 2.1 and width < 0.75 and 1.55 < shape.top < TALLEST_PERSON and shape.crown < 0.5 * shape.breadth:
        return _CYCLIST
    # Leaves are bright to a LiDAR. A car's roof is narrower than its body, and a car is not flat like a wall.
    if paint_is_dark and (points[members, 3] < _DARK).sum() < _DARK_SHARE * len(members) * (1 + (shape.top > 1.7) * 3):
        return SCENERY
    fits = length < 5.6 and 0.25 < width < 2.3 and shape.crown < 0.95 * shape.breadth
    return _CAR if fits and shape.top < 1.5 + 0.45 * width else SCENERY
