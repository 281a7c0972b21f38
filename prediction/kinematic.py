"""Constant velocity, and what a road user's kinematics add: vehicles brake to a stop, roll forwards and take bends."""

import math

import numpy as np

from jaywalk.core.arrays import Floats, Ints, contiguous
from jaywalk.core.geometry.polyline import pose_at, project_between
from jaywalk.core.jit import kernel, tight_kernel
from jaywalk.core.records import FORECAST_TIMES, Context, Forecasts, Setup, Tracks
from jaywalk.core.world.kinds import Category
from jaywalk.core.world.lane_strips import lane_at, lane_strips
from jaywalk.prediction.constant_velocity import spread_of

_PEDESTRIAN, _CAR, _UNKNOWN = int(Category.PEDESTRIAN), int(Category.CAR), int(Category.UNKNOWN)
_NOISE_DECEL, _HARDEST_DECEL = 1.2, 9.0
"""Braking counts from the first of these on, and in full from twice that, m/s²."""
_ROLLING, _STEEPEST_DRIFT, _NOISE_DRIFT = 2.5, 0.35, 0.2
"""Below this speed, m/s, a car drifts sideways by at most this share of it. A drift below the last, m/s, is noise."""
_BESIDE_ROUTE, _ALIGNED, _GENTLE_BEND = 9.0, 0.9, 0.5
_NEAR_MIDDLE, _FAST_DRIFT, _LANE_WIDTH = 0.5, 2.0, 3.5
_SETTING_OFF, _SETTING_OFF_SECONDS = 0.6, 0.35


class Kinematic:
    def reset(self, setup: Setup) -> None:
        self._route, self._lanes = setup.route.line.table, lane_strips(setup.road, "driving")

    def predict(self, tracks: Tracks, context: Context) -> Forecasts:
        accel = np.zeros_like(tracks.velocity) if tracks.accel is None else tracks.accel
        position, velocity, accel, heading, category = contiguous(
            tracks.position, tracks.velocity, accel, tracks.heading, tracks.category
        )
        paths = _paths(position, velocity, accel, heading, category, self._route, self._lanes, context.ego.station)
        return Forecasts(paths, np.ones((len(tracks), 1)), spread_of(tracks)[:, None])


@tight_kernel
def _walk(path: Floats, x: float, y: float, vx: float, vy: float, ax: float, ay: float) -> None:
    """One who is setting off will be a little faster yet."""
    speed = math.hypot(vx, vy) + 1e-9
    gain = 1.0 + _SETTING_OFF_SECONDS * max((ax * vx + ay * vy) / speed - _SETTING_OFF, 0.0) / max(speed, 1.0)
    for column, time in enumerate(FORECAST_TIMES):
        path[column, 0], path[column, 1] = x + gain * vx * time, y + gain * vy * time


@tight_kernel
def _room_to_drift(lanes: Floats, x: float, y: float, road: float, along: float, across: float) -> float:
    """A drift ends in the middle of a lane, m. One that is fast near the middle has just arrived there."""
    to_middle = lane_at(lanes, x, y, road)[0] * math.copysign(1.0, across)
    if to_middle > 0.0:
        return to_middle
    if to_middle > -_NEAR_MIDDLE and (along < 0.0 or abs(across) > _FAST_DRIFT):
        return 0.0
    return _LANE_WIDTH if math.isnan(to_middle) else _LANE_WIDTH + to_middle


@kernel
def _paths(
    position: Floats,
    velocity: Floats,
    accel: Floats,
    heading: Floats,
    category: Ints,
    route: Floats,
    lanes: Floats,
    station: float,
) -> Floats:
    paths = np.empty((len(position), 1, len(FORECAST_TIMES), 2))
    for row in range(len(position)):
        x, y, vx, vy = position[row, 0], position[row, 1], velocity[row, 0], velocity[row, 1]
        if category[row] in (_PEDESTRIAN, _UNKNOWN):
            _walk(paths[row, 0], x, y, vx, vy, accel[row, 0], accel[row, 1])
            continue
        speed, axis = math.hypot(vx, vy), heading[row] if category[row] >= _CAR else math.atan2(vy, vx)
        s, d = project_between(route, x, y, station - 30.0, station + 150.0) if speed > _ROLLING else (0.0, np.inf)
        road = pose_at(route, s, 0.0)[2]
        forwards = vx * math.cos(road) + vy * math.sin(road)
        bend = pose_at(route, s + forwards * FORECAST_TIMES[-1], 0.0)[2] - road
        on_route = (
            abs(d) < _BESIDE_ROUTE and abs(forwards) > max(_ALIGNED * speed, _ROLLING) and abs(bend) < _GENTLE_BEND
        )
        axis = road if on_route else math.atan2(vy, vx) if speed > _ROLLING else axis
        cos, sin = math.cos(axis), math.sin(axis)
        along, across = vx * cos + vy * sin, vy * cos - vx * sin
        across = math.copysign(min(max(2 * (abs(across) - _NOISE_DRIFT), 0.0), abs(across)), across)
        if speed <= _ROLLING:
            across = math.copysign(min(abs(across), _STEEPEST_DRIFT * abs(along)), across)
        most_drift = _room_to_drift(lanes, x, y, road, along, across) if across and on_route else np.inf
        decel = -math.copysign(1.0, along) * (accel[row, 0] * cos + accel[row, 1] * sin)
        decel = min(max(2 * (decel - _NOISE_DECEL), 0.0), max(decel, 0.0), _HARDEST_DECEL)
        for column, time in enumerate(FORECAST_TIMES):
            rolling = min(time, abs(along) / decel) if decel else time
            # The seconds at its present velocity that would take it as far.
            worth = rolling - decel * rolling**2 / (2 * abs(along) + 1e-9)
            if on_route:
                drift = math.copysign(min(abs(across) * worth, most_drift), across)
                paths[row, 0, column, 0], paths[row, 0, column, 1], _ = pose_at(route, s + along * worth, d + drift)
            else:
                paths[row, 0, column, 0] = x + (along * cos - across * sin) * worth
                paths[row, 0, column, 1] = y + (along * sin + across * cos) * worth
    return paths
