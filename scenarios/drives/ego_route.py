"""Makes the ego's route and speed profile from its recorded poses."""

import math

import numpy as np

from jaywalk.core.arrays import Floats
from jaywalk.core.geometry.polyline import Polyline
from jaywalk.core.world.road import Route
from jaywalk.core.world.speed_profile import SpeedProfile

_SPACING = 0.5
"""The least distance between the route's points, m. Closer ones would turn a creeping car's jitter into bends."""
_BEND_METRES, _STRAIGHT_METRES = 4.0, 30.0
"""At both ends of the recorded path, the route's line keeps its curvature this far, and then goes straight on."""
_LEAST_DISTANCE = 0.5
"""The goal lies at least this far ahead, m, so that a share of the route is defined for an ego that stands."""


def _continuation(points: Floats, heading: float) -> Floats:
    """Return points that carry on from the last of (P, 2). `heading` is used if they are too few to tell a course."""
    last = points[-round(_BEND_METRES / _SPACING) :]
    curvature = 0.0
    if len(last) > 2:
        first_half, second_half = np.diff(last[[0, len(last) // 2, -1]] @ (1, 1j))
        curvature = 2 * np.angle(second_half / first_half) / (abs(first_half) + abs(second_half))
        heading = np.angle(second_half) + curvature * abs(second_half) / 2
    pieces = [(_BEND_METRES, curvature, curvature), (_STRAIGHT_METRES, 0.0, 0.0)]
    return Polyline.curving((points[-1, 0], points[-1, 1], heading), pieces).points[1:]


def _forward_line(poses: Floats) -> tuple[Polyline, Floats]:
    """Return the line through (T, 3) poses without what was driven backwards, and (T,) each pose's arc length."""
    (x, y), driven = poses[0, :2].tolist(), 0.0
    points, stations = [(x, y)], []
    for next_x, next_y, heading in poses.tolist():
        ahead = (next_x - x) * math.cos(heading) + (next_y - y) * math.sin(heading)
        if ahead >= _SPACING:
            driven, x, y, ahead = driven + math.hypot(next_x - x, next_y - y), next_x, next_y, 0.0
            points.append((x, y))
        stations.append(driven + ahead)
    path = np.array(points)
    before, after = _continuation(path[::-1], poses[0, 2] + math.pi)[::-1], _continuation(path, poses[-1, 2])
    return Polyline.through(np.concatenate([before, path, after])), np.add(stations, _BEND_METRES + _STRAIGHT_METRES)


def recorded_route(times: Floats, poses: Floats, seconds: float) -> tuple[Route, float]:
    """Return the route for the time from 0 to `seconds`, and the farthest that the ego backed up in it, m.

    `poses` is (T, 3) x, y and heading of the ego's box, world frame, at (T,) `times`, which may reach further. A car in
    the loop never changes direction, so the profile waits where the recorded ego backed up, until that has returned.
    """
    line, reached = _forward_line(poses)
    stations = np.maximum.accumulate(reached)
    speeds = np.gradient(stations, times)
    played: Floats = np.r_[0.0, times[(times > 1e-6) & (times < seconds - 1e-6)], seconds]
    profile = SpeedProfile(played, np.interp(played, times, stations), np.interp(played, times, speeds))
    start, distance = float(profile.stations[0]), float(np.ptp(profile.stations))
    # The mean over distance, which no wait lowers.
    usual = float(np.diff(profile.stations) @ profile.speeds[1:]) / max(distance, 1e-9)
    route = Route(line, start, start + max(distance, _LEAST_DISTANCE), usual, profile=profile)
    return route, float((stations - reached)[times <= seconds].max())
