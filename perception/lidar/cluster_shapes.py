"""The measurements of a LiDAR cluster by which it is classified."""

import math
from typing import NamedTuple

import numpy as np

from jaywalk.core.arrays import Floats32, Ints
from jaywalk.core.geometry.frames import unrotate
from jaywalk.core.jit import kernel

SCENERY = -1
TALLEST_PERSON = 2.15


class Shape(NamedTuple):
    """A cluster's centroid and extents, m. Depth lies along the line of sight, and breadth across it."""

    x: float
    y: float
    depth: float
    breadth: float
    crown: float
    """The breadth of its top 20 cm."""
    bottom: float
    top: float


@kernel
def shape_of(points: Floats32, heights: Floats32, members: Ints) -> Shape:
    """Measure the cluster whose points are `members`, given every point's height above the ground."""
    x = y = top = 0.0
    bottom = np.inf
    for member in members:
        x, y = x + points[member, 0] / len(members), y + points[member, 1] / len(members)
        bottom, top = min(bottom, heights[member]), max(top, heights[member])
    distance = math.hypot(x, y) + 1e-6
    near = right = crown_right = np.inf
    far = left = crown_left = -np.inf
    for member in members:
        along, across = unrotate(points[member, 0], points[member, 1], x, y)
        along, across = along / distance, across / distance
        near, far, right, left = min(near, along), max(far, along), min(right, across), max(left, across)
        if heights[member] > top - 0.2:
            crown_right, crown_left = min(crown_right, across), max(crown_left, across)
    return Shape(x, y, far - near, left - right, crown_left - crown_right, bottom, top)
