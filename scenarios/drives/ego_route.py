"""Makes the ego's route and speed profile from its recorded poses."""

import math

import numpy as np

from jaywalk.core.arrays import Floats
from jaywalk.core.geometry.polyline import Polyline
from jaywalk.core.world.road import Route
from jaywalk.core.world.speed_profile import SpeedProfile

_SPACING = 0.5
"""The least distance between the route's points, m. Closer ones would turn a creeping car's jitter into bends."""
_LEAD_IN, _LEAD_OUT = 10.0, 40.0
"""The route's line goes straight on for this far before and after the recorded path, m."""
_LEAST_DISTANCE = 0.5
"""The goal lies at least this far ahead, m, so that a share of the route is defined for an ego that stands."""


def _forward_line(poses: Floats) -> tuple[Polyline, Floats]:
    """Return the line through (T, 3) poses without what was driven backwards, and (T,) each pose's arc length."""
    x, y, first = poses[0].tolist()
    points, stations, driven = [(x - _LEAD_IN * math.cos(first), y - _LEAD_IN * math.sin(first)), (x, y)], [], _LEAD_IN
    heading = first
    for next_x, next_y, heading in poses.tolist():
        ahead = (next_x - x) * math.cos(heading) + (next_y - y) * math.sin(heading)
        if ahead >= _SPACING:
            driven, x, y, ahead = driven + math.hypot(next_x - x, next_y - y), next_x, next_y, 0.0
            points.append((x, y))
        stations.append(driven + ahead)
    points += [(x + metres * math.cos(heading), y + metres * math.sin(heading)) for metres in (2.0, _LEAD_OUT)]
    return Polyline.through(points), np.array(stations)


def recorded_route(times: Floats, poses: Floats, seconds: float) -> tuple[Route, float]:
    """Return the route for the time from 0 to `seconds`, and the farthest that the ego backed up in it, m.

    `poses` is (T, 3) x, y and heading of the ego's box, world frame, at (T,) `times`, which may reach further. A car in
    the loop never changes direction, so the profile waits where the recorded ego backed up, until that has returned.
    """
    line, reached = _forward_line(poses)
    stations = np.maximum.accumulate(reached)
    speeds = np.gradient(stations, times)
    played = np.r_[0.0, times[(times > 1e-6) & (times < seconds - 1e-6)], seconds]
    profile = SpeedProfile(played, np.interp(played, times, stations), np.interp(played, times, speeds))
    start, distance = float(profile.stations[0]), float(np.ptp(profile.stations))
    # The mean over distance, which no wait lowers.
    usual = float(np.diff(profile.stations) @ profile.speeds[1:]) / max(distance, 1e-9)
    route = Route(line, start, start + max(distance, _LEAST_DISTANCE), usual, profile=profile)
    return route, float((stations - reached)[times <= seconds].max())
