"""What a learned policy sees: the stack's tracks and forecasts, or the raw sensors; never the truth.

docs/gymnasium.md lists the values.
"""

import math
from typing import Any, Protocol

import numpy as np
from gymnasium import spaces

from ..core.arrays import Bytes, Floats, Floats32, Ints
from ..core.errors import InputError, unknown
from ..core.ground import lane_strips
from ..core.jit import kernel, tight_kernel
from ..core.kinds import Category
from ..core.polyline import pose_at
from ..core.records import FORECAST_TIMES, STEP_SECONDS, Context, Forecasts, Tracks
from ..core.rig import Rig
from ..core.road import CARRIAGEWAY, Light
from .corridor import TIMES, Corridor, corridor

_METRES, _SPEED, _ACCEL, _CLEARANCE = 50.0, 20.0, 10.0, 3.0
_ROUTE_AHEAD = (0.0, 5.0, 15.0, 30.0)
_EGO_VALUES, _TRACK_VALUES, _SLOTS = 6 + 2 * len(_ROUTE_AHEAD), 12, 6
_SECOND, _PEDESTRIAN = round(1 / STEP_SECONDS), int(Category.PEDESTRIAN)
_IN_THE_WAY, _STAND_OFF = 0.3, 1.0
_ROWS, _COLUMNS, _EGO_ROW, _PIXEL = 96, 64, 84, 0.6


class Observation(Protocol):
    space: spaces.Space[Any]

    def __call__(self, tracks: Tracks, forecasts: Forecasts, context: Context) -> Any: ...


@kernel
def _ego_values(
    route: Floats, ego: tuple[float, ...], set_speed: float, goal: float, to_red: float, size: int
) -> Floats32:
    x, y, heading, speed, accel, steer, station = ego
    values = np.zeros(size, np.float32)
    values[:6] = (
        speed / _SPEED,
        (speed - set_speed) / 5,
        accel / _ACCEL,
        steer,
        (goal - station) / _METRES,
        to_red / _METRES,
    )
    cos, sin = math.cos(heading), math.sin(heading)
    for index, ahead in enumerate(_ROUTE_AHEAD):
        line_x, line_y, _ = pose_at(route, station + ahead, 0.0)
        values[6 + 2 * index] = ((line_x - x) * cos + (line_y - y) * sin) / _METRES
        values[7 + 2 * index] = ((line_y - y) * cos - (line_x - x) * sin) / (ahead + _CLEARANCE)
    return np.clip(values, np.float32(-1), np.float32(1))


def _own(context: Context, size: int) -> Floats32:
    """The ego's values, and zeros up to a size."""
    ego, route, to_red = context.ego, context.setup.route, _METRES
    for station, signal in route.stops:
        if station > ego.station and signal.light(context.time) != Light.GREEN:
            to_red = min(to_red, station - ego.station)
    return _ego_values(route.line.table, ego[:], route.speed, route.goal, to_red, size)


@tight_kernel
def _needed_decel(ahead: Corridor, mode: int, speed: float) -> float:
    """The least steady braking that keeps short of an object whenever it is in the way and not yet passed, m/s²."""
    needed = 0.0
    for column in range(1, len(TIMES)):
        time, room = TIMES[column], max(ahead.near[mode, column] - _STAND_OFF, 0.01)
        if ahead.clearance[mode, column] < _IN_THE_WAY and (
            needed > 0.0 or speed * time < ahead.far[mode, column] + speed
        ):
            needed = max(
                needed, speed**2 / (2 * room) if speed * time > 2 * room else 2 * (speed * time - room) / time**2
            )
    return needed


@kernel
def _fill_tracks(values: Floats32, ahead: Corridor, category: Ints, speed: float) -> None:
    count = len(ahead.track)
    needed, rank = np.empty(count), np.empty(count)
    for mode in range(count):
        needed[mode] = _needed_decel(ahead, mode, speed)
        nearest = max(ahead.near[mode, 0], 0.0) + 10 * max(ahead.clearance[mode].min(), 0.0)
        rank[mode] = (nearest - 50 * needed[mode]) + 30 * (1 - ahead.weight[mode])
    for slot, mode in enumerate(np.argsort(rank, kind="mergesort")[: (len(values) - _EGO_VALUES) // _TRACK_VALUES]):
        near, clearance = ahead.near[mode], ahead.clearance[mode]
        row = (
            ahead.weight[mode],
            1.0 * (category[ahead.track[mode]] == _PEDESTRIAN),
            near[0] / _METRES,
            ahead.offset[mode] / 10,
            (near[2] - near[0]) / TIMES[2] / _SPEED,
            (clearance[2] - clearance[0]) / TIMES[2] / _CLEARANCE,
            clearance[0] / _CLEARANCE,
            clearance[_SECOND] / _CLEARANCE,
            clearance[2 * _SECOND] / _CLEARANCE,
            clearance[3 * _SECOND] / _CLEARANCE,
            ahead.spread[mode, _SECOND],
            needed[mode] / _ACCEL,
        )
        for column in range(_TRACK_VALUES):
            values[_EGO_VALUES + slot * _TRACK_VALUES + column] = min(max(row[column], -1.0), 1.0)


class Vector:
    """The ego, the route ahead, and the forecasts that come nearest to that route, as seen from it."""

    def __init__(self, rig: Rig) -> None:
        self.space: spaces.Space[Any] = spaces.Box(-1.0, 1.0, (_EGO_VALUES + _SLOTS * _TRACK_VALUES,), np.float32)

    def __call__(self, tracks: Tracks, forecasts: Forecasts, context: Context) -> Floats32:
        values, ahead = _own(context, _EGO_VALUES + _SLOTS * _TRACK_VALUES), corridor(tracks, forecasts, context, 2.0)
        _fill_tracks(values, ahead, np.ascontiguousarray(tracks.category), context.ego.speed)
        return values


@tight_kernel
def _paint(
    image: Bytes, ego: Floats, x: float, y: float, heading: float, length: float, width: float, value: float
) -> None:
    """Raises the pixels of a world box in one (H, W) channel to a value. No box is thinner than a pixel."""
    cos, sin = math.cos(ego[2]), math.sin(ego[2])
    ahead, left = ((x - ego[0]) * cos + (y - ego[1]) * sin) / _PIXEL, ((y - ego[1]) * cos - (x - ego[0]) * sin) / _PIXEL
    cos, sin = math.cos(heading - ego[2]), math.sin(heading - ego[2])
    long, wide = max(length / _PIXEL / 2, 0.71), max(width / _PIXEL / 2, 0.71)
    row, column = _EGO_ROW - 0.5 - ahead, _COLUMNS / 2 - 0.5 - left
    high, broad = long * abs(cos) + wide * abs(sin), long * abs(sin) + wide * abs(cos)
    for i in range(max(math.ceil(row - high), 0), min(math.floor(row + high) + 1, _ROWS)):
        for j in range(max(math.ceil(column - broad), 0), min(math.floor(column + broad) + 1, _COLUMNS)):
            if abs((row - i) * cos + (column - j) * sin) <= long and abs((column - j) * cos - (row - i) * sin) <= wide:
                image[i, j] = max(image[i, j], int(value))


@kernel
def _draw(
    ego: Floats, lanes: Floats, route: Floats, goal: float, boxes: Floats, paths: Floats, weights: Floats
) -> Bytes:
    image = np.zeros((5, _ROWS, _COLUMNS), np.uint8)
    for x, y, cos, sin, half_length, half_width in lanes:
        _paint(image[0], ego, x, y, math.atan2(sin, cos), 2 * half_length, 2 * half_width, 255.0)
    for s in np.arange(ego[6], min(ego[6] + _ROWS * _PIXEL, goal), 1.0):
        x, y, heading = pose_at(route, s + 0.5, 0.0)
        _paint(image[1], ego, x, y, heading, 1.3, 1.8, 255.0)
    for row in range(len(boxes)):
        x, y, heading, length, width, shade = boxes[row]
        _paint(image[2], ego, x, y, heading, length, width, shade)
        for mode in range(weights.shape[1]):
            for column in range(len(FORECAST_TIMES)):
                fading = 255 * weights[row, mode] * (1 - column / (len(FORECAST_TIMES) + 1))
                _paint(
                    image[3],
                    ego,
                    paths[row, mode, column, 0],
                    paths[row, mode, column, 1],
                    heading,
                    length,
                    width,
                    fading,
                )
    return image


class Raster:
    """A top view with the ego heading up."""

    def __init__(self, rig: Rig) -> None:
        self.space: spaces.Space[Any] = spaces.Box(0, 255, (5, _ROWS, _COLUMNS), np.uint8)

    def __call__(self, tracks: Tracks, forecasts: Forecasts, context: Context) -> Bytes:
        route, shade = context.setup.route, np.where(tracks.category == _PEDESTRIAN, 255.0, 128.0)
        boxes = np.column_stack([tracks.position, tracks.heading, tracks.size[:, :2], shade])
        known = (lane_strips(context.setup.road, *CARRIAGEWAY), route.line.table, route.goal)
        image = _draw(
            np.array(context.ego), *known, boxes, *map(np.ascontiguousarray, (forecasts.paths, forecasts.weights))
        )
        image[4, : _ROWS // 2], image[4, _ROWS // 2 :] = (
            min(round(6 * v), 255) for v in (context.ego.speed, route.speed)
        )
        return image


class Sensors:
    """Each camera's image and the LiDAR's points, beside the ego's own values."""

    def __init__(self, rig: Rig) -> None:
        parts: dict[str, spaces.Space[Any]] = {"ego": spaces.Box(-1.0, 1.0, (_EGO_VALUES,), np.float32)}
        parts |= {f"camera_{c.name}": spaces.Box(0, 255, (c.height, c.width, 3), np.uint8) for c in rig.cameras}
        if lidar := rig.lidar:
            self._reach = lidar.range + 80
            parts["lidar"] = spaces.Box(-self._reach, self._reach, (lidar.beams * lidar.columns, 4), np.float32)
        self._rig = rig
        self.space: spaces.Space[Any] = spaces.Dict(parts)

    def __call__(self, tracks: Tracks, forecasts: Forecasts, context: Context) -> dict[str, Any]:
        seen: dict[str, Any] = {"ego": _own(context, _EGO_VALUES)}
        seen |= {f"camera_{c.name}": context.frame.image(n).copy() for n, c in enumerate(self._rig.cameras)}
        if lidar := self._rig.lidar:
            points = seen["lidar"] = np.zeros((lidar.beams * lidar.columns, 4), np.float32)
            points[: len(context.frame.points)] = context.frame.points[: len(points)]
        return seen


OBSERVATIONS = {"vector": Vector, "raster": Raster, "sensors": Sensors}


def observation_named(name: str, rig: Rig) -> Observation:
    if name not in OBSERVATIONS:
        raise unknown("observation", str(name), OBSERVATIONS)
    return OBSERVATIONS[name](rig)


def observation_for(space: spaces.Space[Any], rig: Rig) -> Observation:
    """The one that a policy was trained on. Stable-Baselines3 moves an image's channels to the front."""

    def shapes(each: spaces.Space[Any]) -> Any:
        return {k: shapes(v) for k, v in each.items()} if isinstance(each, spaces.Dict) else sorted(each.shape or ())

    for kind in OBSERVATIONS.values():
        if shapes((observation := kind(rig)).space) == shapes(space):
            return observation
    raise InputError(f"the policy observes {space}, which is none of jaywalk/Drive-v0's observations with this rig.")
