"""Turns areas into the strips that a `Road` is made of. All lengths are in m, in the world frame."""

import math
from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np
import shapely
from numpy.typing import ArrayLike

from jaywalk.core.arrays import Array, Bools, Floats
from jaywalk.core.geometry.boxes import corners

TOLERANCE = 0.1
"""A simplified line strays from the original by at most this."""
LONGEST_LANE = 112.0
"""Lines are cut at this length, so that a part of the drive needs only a part of the road."""
_SMALLEST_AREA, _SPARE_AREA = 0.3, 30.0


def joined(areas: ArrayLike) -> shapely.Geometry:
    """Return the union of some areas."""
    # Without a grid, GEOS can lose a whole polygon where edges nearly coincide.
    return shapely.union_all(areas, grid_size=2**-10)


def grown(area: shapely.Geometry, margin: float) -> shapely.Geometry:
    """Return an area with a margin round it, or with one taken off if that is negative."""
    return shapely.simplify(shapely.buffer(area, margin, quad_segs=5), 0.02)


def along(points: Floats, reach: float) -> shapely.Geometry:
    """Return the area within about `reach` of a line through (P, 2) points, prepared for quick tests."""
    area = shapely.buffer(shapely.simplify(shapely.linestrings([points[0], *points]), 1.0), reach)
    shapely.prepare(area)
    return area


def closed(area: shapely.Geometry, gap: float) -> shapely.Geometry:
    """Return an area with its gaps and holes filled, where they are narrower than `gap`."""
    return grown(grown(area, gap / 2), -gap / 2)


def hulls_of(points: Floats) -> Array:
    """Return (N,) the convex hull of each row of (N, P, 2) points."""
    return np.asarray(shapely.convex_hull(shapely.linestrings(points)))


def simplified(points: Floats) -> Floats:
    """Return (Q, 2) the vertices that a line through (P, 2) points needs."""
    return np.asarray(shapely.get_coordinates(shapely.simplify(shapely.linestrings(points), TOLERANCE)))


def edges(area: shapely.Geometry) -> Iterator[Floats]:
    """Yield the outline of an area and of its holes as (P, 2) lines that have the area on their left."""
    for ring in shapely.get_rings(shapely.get_parts(shapely.orient_polygons(area))):
        points = simplified(shapely.get_coordinates(ring))
        s = np.r_[0.0, np.cumsum(np.hypot(*np.diff(points, axis=0).T))]
        if s[-1] > 4 * TOLERANCE:
            for start, end in pairwise(np.linspace(0, s[-1], math.ceil(s[-1] / LONGEST_LANE) + 1)):
                stations = np.r_[start, s[(s > start + TOLERANCE) & (s < end - TOLERANCE)], end]
                yield np.column_stack([np.interp(stations, s, each) for each in points.T])


def bounding_boxes(areas: Array) -> Floats:
    """Return (N, 5) the smallest ground box round each of (N,) polygons. Its length is its longer side."""
    outlines = shapely.get_coordinates(shapely.oriented_envelope(areas)).reshape(-1, 5, 2)
    first, second = outlines[:, 1] - outlines[:, 0], outlines[:, 2] - outlines[:, 1]
    sides = np.column_stack([np.hypot(*first.T), np.hypot(*second.T)])
    longer = np.where(sides[:, :1] >= sides[:, 1:], first, second)
    return np.column_stack([outlines[:, :4].mean(axis=1), np.arctan2(*longer.T[::-1]), sides.max(1), sides.min(1)])


def centre_lines(boxes: Floats) -> Floats:
    """Return (N, 2, 2) the middles of the rear and the front of (N, 5) ground boxes."""
    outlines = corners(boxes)
    return (outlines[:, [1, 0]] + outlines[:, [2, 3]]) / 2


def covering_boxes(area: shapely.Geometry, allowed: Callable[[Array], Bools]) -> Floats:
    """Return (N, 5) a few ground boxes that cover an area. `allowed` says of (N,) polygons which may be used.

    It must allow every box of a metre or less that touches the area.
    """
    found, pieces = [np.empty((0, 5))], shapely.get_parts(area)
    while len(pieces := pieces[shapely.area(pieces) > _SMALLEST_AREA]):
        boxes = bounding_boxes(pieces)
        # `lane_strips` lengthens a strip by 3 % of its width at each end.
        fits = allowed(shapely.polygons(corners(boxes + np.outer(0.06 * boxes[:, 4], [0, 0, 0, 1, 0]))))
        fits &= boxes[:, 3] * boxes[:, 4] < 2 * shapely.area(pieces) + _SPARE_AREA
        fits &= boxes[:, 3] < LONGEST_LANE
        found.append(boxes[fits])
        halves = np.repeat(boxes[~fits], 2, axis=0)
        halves[:, :2] = centre_lines(boxes[~fits]).reshape(-1, 2)
        halves[:, 4] += 1.0
        pieces = shapely.get_parts(shapely.intersection(np.repeat(pieces[~fits], 2), shapely.polygons(corners(halves))))
    return np.concatenate(found)
