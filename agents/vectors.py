"""Observations that are flat vectors. docs/gymnasium.md lists their values."""

import math
from typing import Any

import numpy as np
from gymnasium import spaces

from jaywalk.agents.corridor import COLUMNS_PER_SECOND, TIMES, Corridor, corridor
from jaywalk.core.arrays import Floats, Floats32, Ints, contiguous
from jaywalk.core.geometry.frames import unrotate
from jaywalk.core.geometry.polyline import pose_at
from jaywalk.core.jit import kernel, tight_kernel
from jaywalk.core.records import FORECAST_TIMES, Context, Forecasts, Tracks
from jaywalk.core.world.kinds import Category
from jaywalk.core.world.rig import Rig
from jaywalk.core.world.road import Light

_METRES, _SPEED, _ACCEL, _CLEARANCE = 50.0, 20.0, 10.0, 3.0
_ROUTE_AHEAD = (0.0, 5.0, 15.0, 30.0)
EGO_VALUES = 6 + 2 * len(_ROUTE_AHEAD)
_TRACKS, _TRACK_VALUES, _THREATS, _THREAT_VALUES = 8, 14, 6, 12
THREAT_VECTOR = EGO_VALUES + _THREATS * _THREAT_VALUES
_WHOLE_SECONDS = np.searchsorted(FORECAST_TIMES, [0.99, 1.99, 2.99])
_PEDESTRIAN = int(Category.PEDESTRIAN)
_IN_PATH, _STAND_OFF = 0.3, 1.0


@kernel
def _ego_values(
    route: Floats, ego: tuple[float, ...], set_speed: float, goal: float, to_red: float, size: int
) -> Floats32:
    x, y, heading, speed, accel, steer, station = ego
    values = np.zeros(size, np.float32)
    values[:6] = (
        speed / _SPEED,
        set_speed / _SPEED,
        accel / _ACCEL,
        steer,
        (goal - station) / _METRES,
        to_red / _METRES,
    )
    cos, sin = math.cos(heading), math.sin(heading)
    for index, ahead in enumerate(_ROUTE_AHEAD):
        line_x, line_y, _ = pose_at(route, station + ahead, 0.0)
        forward, left = unrotate(line_x - x, line_y - y, cos, sin)
        values[6 + 2 * index], values[7 + 2 * index] = forward / _METRES, left / _METRES
    return np.clip(values, np.float32(-1), np.float32(1))


def ego_values(context: Context, size: int) -> Floats32:
    """Return a (size,) vector that begins with the `EGO_VALUES` values of the ego and its route. The rest is 0."""
    ego, route, to_red = context.ego, context.setup.route, _METRES
    for station, signal in route.stops:
        if station > ego.station and signal.light(context.time) != Light.GREEN:
            to_red = min(to_red, station - ego.station)
    return _ego_values(route.line.table, ego[:], context.set_speed, route.goal, to_red, size)


@kernel
def _fill_tracks(
    values: Floats32, ego: tuple[float, ...], category: Ints, size: Floats, velocity: Floats, positions: Floats
) -> None:
    """Write the nearest tracks into `values`. `positions` is (N, 4, 2), world frame: now, and in 1, 2 and 3 s."""
    cos, sin = math.cos(ego[2]), math.sin(ego[2])
    rows, remoteness = np.empty((len(positions), _TRACK_VALUES)), np.full(len(positions), np.inf)
    for row in range(len(positions)):
        vx, vy = velocity[row, 0] / _SPEED, velocity[row, 1] / _SPEED
        rows[row, :4] = 1.0, 1.0 * (category[row] == _PEDESTRIAN), size[row, 0] / 12, size[row, 1] / 12
        rows[row, 4:6] = unrotate(vx, vy, cos, sin)
        for column in range(positions.shape[1]):
            dx, dy = (positions[row, column, 0] - ego[0]) / _METRES, (positions[row, column, 1] - ego[1]) / _METRES
            ahead, left = unrotate(dx, dy, cos, sin)
            rows[row, 6 + 2 * column], rows[row, 7 + 2 * column] = ahead, left
            # A metre to the side matters as much as five ahead, and what is behind matters least.
            remoteness[row] = min(remoteness[row], max(ahead, -4 * ahead) + 5 * abs(left))
    for slot, row in enumerate(np.argsort(remoteness, kind="mergesort")[:_TRACKS]):
        for column in range(_TRACK_VALUES):
            values[EGO_VALUES + slot * _TRACK_VALUES + column] = min(max(rows[row, column], -1.0), 1.0)


@kernel
def _likeliest_positions(position: Floats, paths: Floats, weights: Floats) -> Floats:
    positions = np.empty((len(position), 1 + len(_WHOLE_SECONDS), 2))
    for row in range(len(position)):
        mode = weights[row].argmax()
        for axis in range(2):
            positions[row, 0, axis] = position[row, axis]
            for column in range(len(_WHOLE_SECONDS)):
                positions[row, 1 + column, axis] = paths[row, mode, _WHOLE_SECONDS[column], axis]
    return positions


class Vector:
    """The `vector` observation: the ego, the route ahead, and the tracks that come nearest, in the ego frame."""

    def __init__(self, rig: Rig) -> None:
        self.space: spaces.Space[Any] = spaces.Box(-1.0, 1.0, (EGO_VALUES + _TRACKS * _TRACK_VALUES,), np.float32)

    def __call__(self, tracks: Tracks, forecasts: Forecasts, context: Context) -> Floats32:
        """Return the vector, with every value clipped to [-1, 1]."""
        values = ego_values(context, EGO_VALUES + _TRACKS * _TRACK_VALUES)
        positions = _likeliest_positions(*contiguous(tracks.position, forecasts.paths, forecasts.weights))
        category, size, velocity = contiguous(tracks.category, tracks.size, tracks.velocity)
        _fill_tracks(values, context.ego[:], category, size, velocity, positions)
        return values


@tight_kernel
def _needed_decel(ahead: Corridor, mode: int, speed: float) -> float:
    """Return the least steady braking that stays short of an object while it is in the ego's path, m/s²."""
    needed = 0.0
    for column in range(1, len(TIMES)):
        time, room = TIMES[column], max(ahead.near[mode, column] - _STAND_OFF, 0.01)
        if ahead.clearance[mode, column] < _IN_PATH and (
            needed > 0.0 or speed * time < ahead.far[mode, column] + speed
        ):
            needed = max(
                needed, speed**2 / (2 * room) if speed * time > 2 * room else 2 * (speed * time - room) / time**2
            )
    return needed


@kernel
def _fill_threats(values: Floats32, ahead: Corridor, category: Ints, speed: float) -> None:
    values[1] = min(max((speed - _SPEED * values[1]) / 5, -1.0), 1.0)
    count = len(ahead.track)
    needed, rank = np.empty(count), np.empty(count)
    for mode in range(count):
        needed[mode] = _needed_decel(ahead, mode, speed)
        nearest = max(ahead.near[mode, 0], 0.0) + 10 * max(ahead.clearance[mode].min(), 0.0)
        rank[mode] = (nearest - 50 * needed[mode]) + 30 * (1 - ahead.weight[mode])
    for slot, mode in enumerate(np.argsort(rank, kind="mergesort")[: (len(values) - EGO_VALUES) // _THREAT_VALUES]):
        near, clearance = ahead.near[mode], ahead.clearance[mode]
        row = (
            ahead.weight[mode],
            1.0 * (category[ahead.track[mode]] == _PEDESTRIAN),
            near[0] / _METRES,
            ahead.offset[mode] / 10,
            (near[2] - near[0]) / TIMES[2] / _SPEED,
            (clearance[2] - clearance[0]) / TIMES[2] / _CLEARANCE,
            clearance[0] / _CLEARANCE,
            clearance[COLUMNS_PER_SECOND] / _CLEARANCE,
            clearance[2 * COLUMNS_PER_SECOND] / _CLEARANCE,
            clearance[3 * COLUMNS_PER_SECOND] / _CLEARANCE,
            ahead.spread[mode, COLUMNS_PER_SECOND],
            needed[mode] / _ACCEL,
        )
        for column in range(_THREAT_VALUES):
            values[EGO_VALUES + slot * _THREAT_VALUES + column] = min(max(row[column], -1.0), 1.0)


class Threats:
    """The `threats` observation: the ego, the route ahead, and the nearest forecasts, in route coordinates."""

    def __init__(self, rig: Rig) -> None:
        self.space: spaces.Space[Any] = spaces.Box(-1.0, 1.0, (THREAT_VECTOR,), np.float32)

    def __call__(self, tracks: Tracks, forecasts: Forecasts, context: Context) -> Floats32:
        """Return the vector, with every value clipped to [-1, 1]."""
        values = ego_values(context, THREAT_VECTOR)
        ahead = corridor(tracks, forecasts, context, 2.0)
        _fill_threats(values, ahead, np.ascontiguousarray(tracks.category), context.ego.speed)
        return values
