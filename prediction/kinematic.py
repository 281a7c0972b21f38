"""Constant velocity with a road user's kinematics added: vehicles brake to a stop, roll forwards and take bends."""

import math

import numpy as np

from jaywalk.core.arrays import Floats, Ints, contiguous
from jaywalk.core.geometry.frames import rotate, unrotate
from jaywalk.core.geometry.polyline import pose_at, project_between
from jaywalk.core.jit import kernel, tight_kernel
from jaywalk.core.records import FORECAST_TIMES, Context, Forecasts, Setup, Tracks
from jaywalk.core.world.kinds import Category
from jaywalk.core.world.lane_strips import lane_at, lane_strips
from jaywalk.prediction.constant_velocity import spread_of

_PEDESTRIAN, _CAR, _UNKNOWN = int(Category.PEDESTRIAN), int(Category.CAR), int(Category.UNKNOWN)
_NOISE_DECEL, _HARDEST_DECEL = 1.2, 9.0
"""Braking below the first is noise, and counts in full from twice that. The second is the cap, m/s²."""
_ROLLING, _STEEPEST_DRIFT, _NOISE_DRIFT = 2.5, 0.35, 0.2
"""Below the first speed, m/s, a car's sideways speed is at most the second's share of its forward speed.

A sideways speed below the third, m/s, is noise.
"""
_BESIDE_ROUTE, _ALIGNED, _GENTLE_BEND = 9.0, 0.9, 0.5
_NEAR_MIDDLE, _FAST_DRIFT, _LANE_WIDTH = 0.5, 2.0, 3.5
_SETTING_OFF, _SETTING_OFF_SECONDS = 0.6, 0.35


class Kinematic:
    """The `kinematic` predictor. It keeps nothing from one step to the next."""

    def reset(self, setup: Setup) -> None:
        """Take the route and the driving lanes from `setup`."""
        self._route, self._lanes = setup.route.line.table, lane_strips(setup.road, "driving")

    def predict(self, tracks: Tracks, context: Context) -> Forecasts:
        """Return one mode for each track."""
        accel = np.zeros_like(tracks.velocity) if tracks.accel is None else tracks.accel
        position, velocity, accel, heading, category = contiguous(
            tracks.position, tracks.velocity, accel, tracks.heading, tracks.category
        )
        paths = _paths(position, velocity, accel, heading, category, self._route, self._lanes, context.ego.station)
        return Forecasts(paths, np.ones((len(tracks), 1)), spread_of(tracks)[:, None])


@tight_kernel
def _walk(path: Floats, x: float, y: float, vx: float, vy: float, ax: float, ay: float) -> None:
    """Write a pedestrian's straight (T, 2) path. A pedestrian who is speeding up gets a slightly higher speed."""
    speed = math.hypot(vx, vy) + 1e-9
    gain = 1.0 + _SETTING_OFF_SECONDS * max((ax * vx + ay * vy) / speed - _SETTING_OFF, 0.0) / max(speed, 1.0)
    for column, time in enumerate(FORECAST_TIMES):
        path[column, 0], path[column, 1] = x + gain * vx * time, y + gain * vy * time


@tight_kernel
def _room_to_drift(lanes: Floats, x: float, y: float, road: float, along: float, across: float) -> float:
    """Return how far a vehicle may still move sideways, m, given that a lane change ends in a lane's middle.

    A vehicle that moves sideways fast near the middle is taken to have just arrived there.
    """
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
        forwards = unrotate(vx, vy, math.cos(road), math.sin(road))[0]
        bend = pose_at(route, s + forwards * FORECAST_TIMES[-1], 0.0)[2] - road
        on_route = (
            abs(d) < _BESIDE_ROUTE and abs(forwards) > max(_ALIGNED * speed, _ROLLING) and abs(bend) < _GENTLE_BEND
        )
        axis = road if on_route else math.atan2(vy, vx) if speed > _ROLLING else axis
        cos, sin = math.cos(axis), math.sin(axis)
        along, across = unrotate(vx, vy, cos, sin)
        across = math.copysign(min(max(2 * (abs(across) - _NOISE_DRIFT), 0.0), abs(across)), across)
        if speed <= _ROLLING:
            across = math.copysign(min(abs(across), _STEEPEST_DRIFT * abs(along)), across)
        most_drift = _room_to_drift(lanes, x, y, road, along, across) if across and on_route else np.inf
        decel = -math.copysign(1.0, along) * unrotate(accel[row, 0], accel[row, 1], cos, sin)[0]
        decel = min(max(2 * (decel - _NOISE_DECEL), 0.0), max(decel, 0.0), _HARDEST_DECEL)
        for column, time in enumerate(FORECAST_TIMES):
            rolling = min(time, abs(along) / decel) if decel else time
            # At its present velocity, it would get as far in this many seconds.
            travel_time = rolling - decel * rolling**2 / (2 * abs(along) + 1e-9)
            if on_route:
                drift = math.copysign(min(abs(across) * travel_time, most_drift), across)
                paths[row, 0, column, 0], paths[row, 0, column, 1], _ = pose_at(
                    route, s + along * travel_time, d + drift
                )
            else:
                vx, vy = rotate(along, across, cos, sin)
                paths[row, 0, column, 0], paths[row, 0, column, 1] = x + vx * travel_time, y + vy * travel_time
    return paths
