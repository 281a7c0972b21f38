"""Lanes as rectangular strips, for kernels that ask which kind of lane a point is on."""

import math
from functools import lru_cache

import numpy as np

from jaywalk.core.arrays import Floats
from jaywalk.core.geometry.frames import unrotate
from jaywalk.core.jit import tight_kernel
from jaywalk.core.world.road import KERB_HEIGHT, Road

GROUP_REACH = 6
"""The column of a strip's reach. Set it to infinity in a selection of strips, which breaks up the groups."""
_GROUP = 16


@lru_cache(maxsize=64)
def lane_strips(road: Road, *kinds: str) -> Floats:
    """Return (S, 7) centre, unit direction, half length and half width of each straight piece of some kinds of lane.

    Rows come in groups. The last column is how far a strip's group reaches from the centre of its first, m.
    """
    strips = [np.empty((0, 6))]
    for lane in road.lanes:
        if lane.kind in kinds:
            steps = np.diff(lane.centre.points, axis=0)
            lengths = np.hypot(*steps.T)[:, None]
            # The extra length closes the wedges on the outside of a bend.
            halves = np.column_stack([lengths / 2 + 0.03 * lane.width, np.full(len(steps), lane.width / 2)])
            strips.append(np.column_stack([lane.centre.points[:-1] + steps / 2, steps / lengths, halves]))
    rows = np.concatenate(strips)
    groups = np.arange(len(rows)) // _GROUP
    reach = np.hypot(*(rows[:, :2] - rows[groups * _GROUP, :2]).T) + rows[:, 4] + rows[:, 5]
    return np.column_stack([rows, np.maximum.reduceat(reach, np.arange(0, len(rows), _GROUP))[groups]])


def strip_boxes(strips: Floats) -> Floats:
    """Return strips as (S, 5) ground boxes."""
    return np.column_stack([strips[:, :2], np.arctan2(strips[:, 3], strips[:, 2]), 2 * strips[:, 4:6]])


@tight_kernel
def covers(strips: Floats, x: float, y: float) -> bool:
    """Tell whether a world point lies on any of the strips."""
    for first in range(0, len(strips), _GROUP):
        if (x - strips[first, 0]) ** 2 + (y - strips[first, 1]) ** 2 <= strips[first, GROUP_REACH] ** 2:
            for i in range(first, min(first + _GROUP, len(strips))):
                along, across = unrotate(x - strips[i, 0], y - strips[i, 1], strips[i, 2], strips[i, 3])
                if abs(along) <= strips[i, 4] and abs(across) <= strips[i, 5]:
                    return True
    return False


@tight_kernel
def ground_height(pavements: Floats, x: float, y: float) -> float:
    """Return the height of the ground at a world point, m, given the pavements' strips."""
    return KERB_HEIGHT if covers(pavements, x, y) else 0.0


@tight_kernel
def nearest_strip(strips: Floats, x: float, y: float) -> tuple[float, float]:
    """Return how far a point lies outside the nearest strip, m, and that strip's heading. Without strips: 0 and NaN."""
    least, heading = np.inf, np.nan
    for i in range(len(strips)):
        cos, sin = strips[i, 2], strips[i, 3]
        along, across = unrotate(x - strips[i, 0], y - strips[i, 1], cos, sin)
        outside = max(abs(along) - strips[i, 4], abs(across) - strips[i, 5])
        if outside < least:
            least, heading = outside, math.atan2(sin, cos)
    return (max(least, 0.0) if len(strips) else 0.0), heading


@tight_kernel
def lane_at(lanes: Floats, x: float, y: float, heading: float) -> tuple[float, float]:
    """Return how far left of a point the middle of its lane lies, and half that lane's width, m. Off the lanes: NaN."""
    middle, half_width = np.nan, np.nan
    for i in range(len(lanes)):
        cos, sin = lanes[i, 2], lanes[i, 3]
        along, beside = unrotate(x - lanes[i, 0], y - lanes[i, 1], cos, sin)
        aligned = cos * math.cos(heading) + sin * math.sin(heading)
        inside = abs(along) <= lanes[i, 4] and abs(beside) <= lanes[i, 5]
        if inside and abs(aligned) > 0.9 and not abs(middle) <= abs(beside):
            middle, half_width = -beside / aligned, lanes[i, 5]
    return middle, half_width
