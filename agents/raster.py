"""The bird's-eye-view observation. docs/gymnasium.md lists its channels."""

import math
from typing import Any

import numpy as np
from gymnasium import spaces

from jaywalk.core.arrays import Bytes, Floats, contiguous
from jaywalk.core.geometry.frames import unrotate
from jaywalk.core.geometry.polyline import pose_at
from jaywalk.core.jit import kernel, tight_kernel
from jaywalk.core.records import FORECAST_TIMES, Context, Forecasts, Tracks
from jaywalk.core.world.kinds import Category
from jaywalk.core.world.lane_strips import lane_strips
from jaywalk.core.world.rig import Rig
from jaywalk.core.world.road import CARRIAGEWAY

_ROWS, _COLUMNS, _EGO_ROW, _PIXEL = 96, 64, 84, 0.6


@tight_kernel
def _paint(
    image: Bytes, ego: Floats, x: float, y: float, heading: float, length: float, width: float, value: float
) -> None:
    """Raise the pixels of a world-frame box in one (H, W) channel to a value. No box is thinner than a pixel."""
    ahead, left = unrotate(x - ego[0], y - ego[1], math.cos(ego[2]), math.sin(ego[2]))
    cos, sin = math.cos(heading - ego[2]), math.sin(heading - ego[2])
    long, wide = max(length / _PIXEL / 2, 0.71), max(width / _PIXEL / 2, 0.71)
    row, column = _EGO_ROW - 0.5 - ahead / _PIXEL, _COLUMNS / 2 - 0.5 - left / _PIXEL
    high, broad = long * abs(cos) + wide * abs(sin), long * abs(sin) + wide * abs(cos)
    for i in range(max(math.ceil(row - high), 0), min(math.floor(row + high) + 1, _ROWS)):
        for j in range(max(math.ceil(column - broad), 0), min(math.floor(column + broad) + 1, _COLUMNS)):
            along, across = unrotate(row - i, column - j, cos, sin)
            if abs(along) <= long and abs(across) <= wide:
                image[i, j] = max(image[i, j], int(value))


@kernel
def _draw(
    ego: Floats, lanes: Floats, route: Floats, goal: float, boxes: Floats, paths: Floats, weights: Floats
) -> Bytes:
    image = np.zeros((5, _ROWS, _COLUMNS), np.uint8)
    for x, y, cos, sin, half_length, half_width, _ in lanes:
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
                x, y = paths[row, mode, column, 0], paths[row, mode, column, 1]
                _paint(image[3], ego, x, y, heading, length, width, fading)
    return image


class Raster:
    """The `raster` observation: a bird's-eye view in which the ego heads up."""

    def __init__(self, rig: Rig) -> None:
        self.space: spaces.Space[Any] = spaces.Box(0, 255, (5, _ROWS, _COLUMNS), np.uint8)

    def __call__(self, tracks: Tracks, forecasts: Forecasts, context: Context) -> Bytes:
        """Draw the (5, H, W) image."""
        route, shade = context.setup.route, np.where(tracks.category == Category.PEDESTRIAN, 255.0, 128.0)
        boxes = np.column_stack([tracks.position, tracks.heading, tracks.size[:, :2], shade])
        known = (lane_strips(context.setup.road, *CARRIAGEWAY), route.line.table, route.goal)
        image = _draw(np.array(context.ego), *known, boxes, *contiguous(forecasts.paths, forecasts.weights))
        image[4, : _ROWS // 2], image[4, _ROWS // 2 :] = (
            min(round(6 * v), 255) for v in (context.ego.speed, context.set_speed)
        )
        return image
