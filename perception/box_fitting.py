"""Fits a ground box to the LiDAR points of one object, and completes the side that the sensor cannot see."""

import math

import numpy as np

from ..core.arrays import Floats, Floats32, Ints
from ..core.ground import nearest_strip
from ..core.jit import kernel
from ..core.kinds import CATEGORY_SIZE, Category
from ..core.records import Ego

_MOST_POINTS = 96
_ANGLES = 30
_FEWEST_FOR_ANGLE = 60
"""Fewer points are mostly rows across a bonnet and a windscreen, which suggest a wrong angle."""
_PEDESTRIAN, _UNKNOWN = int(Category.PEDESTRIAN), int(Category.UNKNOWN)


def strips_near(strips: Floats, ego: Ego, reach: float = 80.0) -> Floats:
    """The lane strips within reach, in the ego frame."""
    return _strips_near(strips, ego.x, ego.y, ego.heading, reach)


@kernel
def _strips_near(strips: Floats, x: float, y: float, heading: float, reach: float) -> Floats:
    near = strips[np.hypot(strips[:, 0] - x, strips[:, 1] - y) - strips[:, 4] < reach]
    cos, sin = math.cos(heading), math.sin(heading)
    for strip in near:
        dx, dy, ux, uy = strip[0] - x, strip[1] - y, strip[2], strip[3]
        strip[:4] = (dx * cos + dy * sin, dy * cos - dx * sin, ux * cos + uy * sin, uy * cos - ux * sin)
    return near


@kernel
def _extents(points: Floats32, members: Ints, stride: int, angle: float) -> tuple[float, float, float, float]:
    cos, sin = math.cos(angle), math.sin(angle)
    back, front, right, left = np.inf, -np.inf, np.inf, -np.inf
    for member in range(0, len(members), stride):
        x, y = points[members[member], 0], points[members[member], 1]
        along, across = x * cos + y * sin, y * cos - x * sin
        back, front, right, left = min(back, along), max(front, along), min(right, across), max(left, across)
    return back, front, right, left


@kernel
def _hugging(points: Floats32, members: Ints, stride: int, angle: float) -> float:
    """How closely the points hug the edges of their bounding rectangle at an angle (Zhang et al., 2017)."""
    back, front, right, left = _extents(points, members, stride, angle)
    cos, sin, total = math.cos(angle), math.sin(angle), 0.0
    for member in range(0, len(members), stride):
        x, y = points[members[member], 0], points[members[member], 1]
        along, across = x * cos + y * sin, y * cos - x * sin
        total += 1.0 / max(min(along - back, front - along, across - right, left - across), 0.08)
    return total


@kernel
def best_angle(points: Floats32, members: Ints, lane_heading: float) -> float:
    """The angle of the rectangle's sides, within 45 degrees of the lane's. The lane's own wins a close contest."""
    stride = len(members) // _MOST_POINTS + 1
    best, best_score = lane_heading, 1.3 * _hugging(points, members, stride, lane_heading)
    for step in range(_ANGLES if len(members) >= _FEWEST_FOR_ANGLE else 0):
        angle = lane_heading + (step / _ANGLES - 0.5) * math.pi / 2
        score = _hugging(points, members, stride, angle)
        if score > best_score:
            best, best_score = angle, score
    return best


@kernel
def _complete(low: float, high: float, usual: float, sensor: float) -> tuple[float, float, float]:
    """Centre, size and standard deviation along one axis: what is missing lies away from the sensor."""
    seen = high - low
    size = seen if seen > 0.9 * usual else usual
    if low <= sensor <= high:
        return (low + high) / 2, size, 0.1 + 0.3 * (size - seen)
    return (low + size / 2 if sensor < low else high - size / 2), size, 0.12 + 0.15 * (size - seen)


@kernel
def fit_box(points: Floats32, members: Ints, category: int, sensor: Floats, lanes: Floats, box: Floats) -> None:
    """Write (8,) x, y, heading, length, width, height and the standard deviations along and across; ego frame, m."""
    x = y = top = 0.0
    for member in members:
        x, y, top = (
            x + points[member, 0] / len(members),
            y + points[member, 1] / len(members),
            max(top, points[member, 2]),
        )
    length, width, height = CATEGORY_SIZE[category]
    if category in (_PEDESTRIAN, _UNKNOWN):
        # Returns come from the near side of the body.
        sight = math.atan2(y - sensor[1], x - sensor[0])
        spread = 0.06 + 0.15 / math.sqrt(len(members))
        box[:] = (
            x + 0.09 * math.cos(sight),
            y + 0.09 * math.sin(sight),
            sight,
            width,
            width,
            max(top, 1.0),
            spread,
            spread,
        )
        return
    lane_heading = nearest_strip(lanes, x, y)[1]
    angle = best_angle(points, members, 0.0 if math.isnan(lane_heading) else lane_heading)
    back, front, right, left = _extents(points, members, 1, angle)
    if left - right > max(front - back, 1.25 * width + 0.3):
        angle += math.pi / 2
        back, front, right, left = right, left, -front, -back
    cos, sin = math.cos(angle), math.sin(angle)
    along, length, along_spread = _complete(back, front, length, sensor[0] * cos + sensor[1] * sin)
    across, width, across_spread = _complete(right, left, width, sensor[1] * cos - sensor[0] * sin)
    x, y = along * cos - across * sin, along * sin + across * cos
    box[:] = (x, y, angle, length, width, max(top, 0.8 * height), along_spread, across_spread)
