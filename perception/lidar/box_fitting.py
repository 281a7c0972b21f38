"""Fits a ground box to the LiDAR points of one object, and completes the side that the sensor cannot see."""

import math

import numpy as np

from jaywalk.core.arrays import Floats, Floats32, Ints
from jaywalk.core.geometry.frames import rotate, unrotate
from jaywalk.core.jit import kernel
from jaywalk.core.records import Ego
from jaywalk.core.world.kinds import CATEGORY_SIZE, Category
from jaywalk.core.world.lane_strips import GROUP_REACH, nearest_strip

_MOST_POINTS = 96
_ANGLES = 30
_FEWEST_FOR_ANGLE = 60
"""Fewer points are mostly rows across a bonnet and a windscreen, which suggest a wrong angle."""
_WHOLE_FACE, _TRIMMED_SPREAD, _ANGLE_SPREAD = 0.7, 0.2, 0.03
_LARGEST = np.array([(1.0, 1.0), (2.2, 0.9), (2.6, 1.1), (5.8, 2.2), (18.0, 2.75), (1.0, 1.0)])
"""(categories, 2) length and width, m."""
_PEDESTRIAN, _UNKNOWN = int(Category.PEDESTRIAN), int(Category.UNKNOWN)


def strips_near(strips: Floats, ego: Ego, reach: float = 80.0) -> Floats:
    """Return the lane strips within `reach`, m, in the ego frame."""
    return _strips_near(strips, ego.x, ego.y, ego.heading, reach)


@kernel
def _strips_near(strips: Floats, x: float, y: float, heading: float, reach: float) -> Floats:
    near = strips[np.hypot(strips[:, 0] - x, strips[:, 1] - y) - strips[:, 4] < reach]
    cos, sin = math.cos(heading), math.sin(heading)
    for strip in near:
        strip[0], strip[1] = unrotate(strip[0] - x, strip[1] - y, cos, sin)
        strip[2], strip[3] = unrotate(strip[2], strip[3], cos, sin)
        strip[GROUP_REACH] = np.inf
    return near


@kernel
def _extents(points: Floats32, members: Ints, stride: int, angle: float) -> tuple[float, float, float, float]:
    cos, sin = math.cos(angle), math.sin(angle)
    back, front, right, left = np.inf, -np.inf, np.inf, -np.inf
    for member in range(0, len(members), stride):
        x, y = points[members[member], 0], points[members[member], 1]
        along, across = unrotate(x, y, cos, sin)
        back, front, right, left = min(back, along), max(front, along), min(right, across), max(left, across)
    return back, front, right, left


@kernel
def tightest_rectangle(points: Floats32, members: Ints) -> tuple[float, float, float]:
    """Return the length and width, m, and the direction of the length, of the least-area rectangle round the points."""
    best = (np.inf, np.inf, 0.0)
    for angle in np.arange(0.0, math.pi / 2, math.pi / _ANGLES):
        back, front, right, left = _extents(points, members, len(members) // _MOST_POINTS + 1, angle)
        along, across = front - back, left - right
        if along * across < best[0] * best[1]:
            best = (along, across, angle) if along > across else (across, along, angle + math.pi / 2)
    return best


@kernel
def _closeness(points: Floats32, members: Ints, stride: int, angle: float) -> float:
    """Score how close the points lie to the edges of their bounding rectangle at an angle (Zhang et al., 2017)."""
    back, front, right, left = _extents(points, members, stride, angle)
    cos, sin, total = math.cos(angle), math.sin(angle), 0.0
    for member in range(0, len(members), stride):
        x, y = points[members[member], 0], points[members[member], 1]
        along, across = unrotate(x, y, cos, sin)
        total += 1.0 / max(min(along - back, front - along, across - right, left - across), 0.08)
    return total


@kernel
def best_angle(points: Floats32, members: Ints, lane_heading: float) -> float:
    """Return the angle of the rectangle's sides, within 45 degrees of the lane's. A near tie goes to the lane's."""
    stride = len(members) // _MOST_POINTS + 1
    best, best_score = lane_heading, 1.3 * _closeness(points, members, stride, lane_heading)
    for step in range(_ANGLES if len(members) >= _FEWEST_FOR_ANGLE else 0):
        angle = lane_heading + (step / _ANGLES - 0.5) * math.pi / 2
        score = _closeness(points, members, stride, angle)
        if score > best_score:
            best, best_score = angle, score
    return best


@kernel
def _trimmed(points: Floats32, members: Ints, angle: float, low: float, high: float, most: float) -> Ints:
    """If the points span more than `most` along an axis, as with a neighbour in the cluster, keep the fuller end."""
    if high - low <= most:
        return members
    along = points[members, 0] * math.cos(angle) + points[members, 1] * math.sin(angle)
    first, last = along <= low + most, along >= high - most
    kept: Ints = members[first if first.sum() >= last.sum() else last]
    return kept


@kernel
def _complete(low: float, high: float, typical: float, sensor: float, facing: float) -> tuple[float, float, float]:
    """Return centre, size and standard deviation along one axis, with the unseen part put away from the sensor.

    `facing` is the share of the face across that axis that was seen. The standard deviation is that face's.
    """
    seen = high - low
    size = seen if seen > 0.9 * typical else typical
    if low <= sensor <= high:
        return (low + high) / 2, size, 0.1 + 0.3 * (size - seen)
    spread = 0.08 + 0.002 * abs(low - sensor) if facing > _WHOLE_FACE else 0.12 + 0.15 * (size - seen)
    return (low + size / 2 if sensor < low else high - size / 2), size, spread


@kernel
def fit_box(points: Floats32, members: Ints, category: int, sensor: Floats, lanes: Floats, box: Floats) -> None:
    """Write (8,) x, y, heading, length, width, height and the standard deviations along and across; ego frame, m."""
    x = y = top = 0.0
    for member in members:
        x = x + points[member, 0] / len(members)
        y = y + points[member, 1] / len(members)
        top = max(top, points[member, 2])
    length, width, height = CATEGORY_SIZE[category]
    if category in (_PEDESTRIAN, _UNKNOWN):
        # Returns come from the near side of the body.
        bearing = math.atan2(y - sensor[1], x - sensor[0])
        spread = 0.06 + 0.15 / math.sqrt(len(members))
        box[:] = (
            x + 0.09 * math.cos(bearing),
            y + 0.09 * math.sin(bearing),
            bearing,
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
    if min(front - back, left - right) > _LARGEST[category, 1] and not math.isnan(lane_heading):
        # A neighbour's points have turned the rectangle.
        angle = lane_heading
        back, front, right, left = _extents(points, members, 1, angle)
    if left - right > max(front - back, 1.25 * width + 0.3):
        angle += math.pi / 2
        back, front, right, left = right, left, -front, -back
    own = _trimmed(points, members, angle + math.pi / 2, right, left, _LARGEST[category, 1])
    own = _trimmed(points, own, angle, back, front, _LARGEST[category, 0])
    extra = _TRIMMED_SPREAD * (len(own) < len(members))
    if extra:
        back, front, right, left = _extents(points, own, 1, angle)
    cos, sin = math.cos(angle), math.sin(angle)
    end_seen, side_seen = (left - right) / width, (front - back) / length
    sensor_along, sensor_across = unrotate(sensor[0], sensor[1], cos, sin)
    along, length, along_spread = _complete(back, front, length, sensor_along, end_seen)
    across, width, across_spread = _complete(right, left, width, sensor_across, side_seen)
    skew = _ANGLE_SPREAD * (length - front + back) / 2
    x, y = rotate(along, across, cos, sin)
    box[:] = (x, y, angle, length, width, max(top, 0.8 * height), along_spread + extra, across_spread + extra + skew)
