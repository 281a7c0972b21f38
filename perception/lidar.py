"""A LiDAR detector that needs no training: clusters are told apart by their size, and by whether they are on a road."""

import math
from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats, Floats32, Ints
from ..core.ground import lane_strips, nearest_strip
from ..core.jit import kernel
from ..core.kinds import Category
from ..core.records import Context, Detections, Setup, point_sets
from .box_fitting import fit_box, strips_near
from .clustering import CEILING, find_clusters

SCENERY = -1
_PEDESTRIAN, _CYCLIST, _MOTORCYCLIST, _CAR, _HEAVY = range(Category.UNKNOWN)
_FEWEST_POINTS = 3
_TALLEST_PERSON = 2.15


class Objects(NamedTuple):
    """All the clusters of a sweep, scenery too, with the fragments of each vehicle joined."""

    indices: Ints
    starts: Ints
    category: Ints
    """(C,) `Category` or `SCENERY`."""
    score: Floats

    def members(self, row: int) -> Ints:
        return self.indices[self.starts[row] : self.starts[row + 1]]


def find_objects(context: Context) -> Objects:
    lidar, points = context.setup.rig.lidar, context.frame.points
    assert lidar is not None
    clusters = find_clusters(points)
    lanes = strips_near(lane_strips(context.setup.road, "driving", "parking"), context.ego)
    spacing = 2 * math.pi / lidar.columns
    return Objects(*_classify(points, *clusters, lidar.position, spacing, lanes))


class LidarDetector:
    stateless = True
    reads = ("lidar",)

    def reset(self, setup: Setup) -> None:
        pass

    def detect(self, context: Context) -> Detections:
        objects = find_objects(context)
        rows = np.flatnonzero(objects.category != SCENERY)
        return Detections(objects.category[rows], objects.score[rows], points=point_sets([objects.members(r) for r in rows]))


@kernel
def _shape(points: Floats32, heights: Floats32, members: Ints) -> tuple[float, float, float, float, float, float]:
    """Centre x and y, the extents along and across the line of sight, and the lowest and highest point, m."""
    x = y = top = 0.0
    bottom = np.inf
    for member in members:
        x, y = x + points[member, 0] / len(members), y + points[member, 1] / len(members)
        bottom, top = min(bottom, heights[member]), max(top, heights[member])
    distance = math.hypot(x, y) + 1e-6
    near, far, right, left = np.inf, -np.inf, np.inf, -np.inf
    for member in members:
        along = (points[member, 0] * x + points[member, 1] * y) / distance
        across = (points[member, 1] * x - points[member, 0] * y) / distance
        near, far, right, left = min(near, along), max(far, along), min(right, across), max(left, across)
    return x, y, far - near, left - right, bottom, top


@kernel
def _category(depth: float, breadth: float, bottom: float, top: float, gap: float, off_road: float) -> int:
    """`gap` is the distance between neighbouring returns at the cluster's range; all in m."""
    extent = math.hypot(depth, breadth)
    if top < 0.75 or bottom > 1.6 or extent > 14.0:
        return SCENERY
    if extent < 1.1:
        upright = top < _TALLEST_PERSON and breadth + 1.5 * gap > 0.24
        return _PEDESTRIAN if upright and off_road < 6.0 else SCENERY
    if off_road > 0.3:
        # People side by side make one cluster.
        return _PEDESTRIAN if extent < 2.0 and 1.45 < top < _TALLEST_PERSON and off_road < 6.0 else SCENERY
    if top > CEILING - 0.3:
        return _HEAVY if extent > 2.0 else SCENERY
    return _CYCLIST if extent < 2.1 and 1.6 < top < 1.95 else _CAR


@kernel
def _classify(
    points: Floats32, indices: Ints, starts: Ints, heights: Floats32, sensor: Floats, spacing: float, lanes: Floats
) -> tuple[Ints, Ints, Ints, Floats]:
    count = len(starts) - 1
    sizes = starts[1:] - starts[:-1]
    category, centres, tops = np.full(count, SCENERY), np.empty((count, 2)), np.empty(count)
    for row in range(count):
        x, y, depth, breadth, bottom, tops[row] = _shape(points, heights, indices[starts[row] : starts[row + 1]])
        centres[row] = (x, y)
        if sizes[row] >= _FEWEST_POINTS:
            gap = spacing * math.hypot(x, y)
            category[row] = _category(depth, breadth, bottom, tops[row], gap, nearest_strip(lanes, x, y)[0])

    # A vehicle's roof and its side, seen at a grazing angle, break into slivers. Its box takes them back.
    parent, box = np.arange(count), np.empty(8)
    for row in np.argsort(-sizes, kind="mergesort"):
        if parent[row] == row and category[row] in (_CAR, _HEAVY):
            fit_box(points, indices[starts[row] : starts[row + 1]], category[row], sensor, lanes, box)
            cos, sin = math.cos(box[2]), math.sin(box[2])
            for other in range(count):
                dx, dy = centres[other, 0] - box[0], centres[other, 1] - box[1]
                inside = abs(dx * cos + dy * sin) < box[3] / 2 - 0.1 and abs(dy * cos - dx * sin) < box[4] / 2 + 0.12
                if inside and sizes[other] < sizes[row] and parent[other] == other:
                    parent[other] = row

    kept = np.flatnonzero(parent == np.arange(count))
    joined, new_starts, filled = np.empty_like(indices), np.zeros(len(kept) + 1, np.int64), 0
    order = np.argsort(parent, kind="mergesort")
    for row in order:
        joined[filled : filled + sizes[row]] = indices[starts[row] : starts[row + 1]]
        filled += sizes[row]
        new_starts[np.searchsorted(kept, parent[row]) + 1] = filled
    return joined, new_starts, category[kept], 0.35 + 0.45 * np.minimum(sizes[kept] / 20.0, 1.0)
