"""Forecasts as seen from the route: where along it, and how far from the strip that the ego sweeps."""

import math
from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.jit import kernel
from ..core.polyline import pose_at, project_between
from ..core.records import FORECAST_TIMES, STEP_SECONDS, Context, Forecasts, Tracks

TIMES = np.arange(round(FORECAST_TIMES[-1] / STEP_SECONDS) + 1) * STEP_SECONDS
"""(S,) from now to the end of the forecasts, s."""
_KNOTS = np.r_[0.0, FORECAST_TIMES]


class Corridor(NamedTuple):
    """One row for each forecast mode that comes near the route ahead. Columns are `TIMES`; lengths are m."""

    track: Ints
    weight: Floats
    near: Floats
    """(M, S) from the ego's front now to the object's near end, along the route."""
    far: Floats
    """(M, S) how far the ego must drive for its rear to be past the object."""
    clearance: Floats
    """(M, S) between the object and the ego's side. Negative is in the way."""
    spread: Floats


def corridor(tracks: Tracks, forecasts: Forecasts, context: Context) -> Corridor:
    setup, ego = context.setup, context.ego
    reach = (max(ego.speed, setup.route.speed) + 2) * TIMES[-1] + 15
    position, size, heading, paths, weights, spread = map(
        np.ascontiguousarray,
        (tracks.position, tracks.size, tracks.heading, forecasts.paths, forecasts.weights, forecasts.spread),
    )
    own = (setup.route.line.table, ego.station, reach, setup.vehicle.length, setup.vehicle.width)
    return Corridor(*_corridor(position, size, heading, paths, weights, spread, *own))


@kernel
def _corridor(
    position: Floats,
    size: Floats,
    heading: Floats,
    paths: Floats,
    weights: Floats,
    spread: Floats,
    route: Floats,
    station: float,
    reach: float,
    ego_length: float,
    ego_width: float,
) -> tuple[Ints, Floats, Floats, Floats, Floats, Floats]:
    most = weights.size
    track, weight, table = np.empty(most, np.int64), np.empty(most), np.empty((4, most, len(TIMES)))
    s, d, sigma = np.empty(len(_KNOTS)), np.empty(len(_KNOTS)), np.empty(len(_KNOTS))
    count = 0
    for row in range(len(position)):
        s[0], d[0] = project_between(route, position[row, 0], position[row, 1], station - 10, station + reach)
        # Braking does nothing for what is already beside or behind the ego.
        if s[0] < station + ego_length / 4:
            continue
        angle = heading[row] - pose_at(route, s[0], 0.0)[2]
        cos, sin = abs(math.cos(angle)), abs(math.sin(angle))
        half_depth = (size[row, 0] * cos + size[row, 1] * sin + ego_length) / 2
        half_breadth = (size[row, 0] * sin + size[row, 1] * cos + ego_width) / 2
        for mode in range(weights.shape[1]):
            sigma[0], sigma[1:] = spread[row, mode, 0], spread[row, mode]
            for knot in range(1, len(_KNOTS)):
                x, y = paths[row, mode, knot - 1, 0], paths[row, mode, knot - 1, 1]
                s[knot], d[knot] = project_between(route, x, y, station - 10, station + reach)
            matters = False
            for column in range(len(TIMES)):
                knot = min(np.searchsorted(_KNOTS, TIMES[column], "right"), len(_KNOTS) - 1)
                share = (TIMES[column] - _KNOTS[knot - 1]) / (_KNOTS[knot] - _KNOTS[knot - 1])
                ahead = s[knot - 1] + share * (s[knot] - s[knot - 1]) - station
                clearance = abs(d[knot - 1] + share * (d[knot] - d[knot - 1])) - half_breadth
                blur = sigma[knot - 1] + share * (sigma[knot] - sigma[knot - 1])
                table[0, count, column], table[1, count, column] = ahead - half_depth, ahead + half_depth
                table[2, count, column], table[3, count, column] = clearance, blur
                matters |= clearance < 3 * blur + 0.5 and ahead < reach
            if matters and weights[row, mode] > 0.0:
                track[count], weight[count] = row, weights[row, mode]
                count += 1
    return track[:count], weight[:count], table[0, :count], table[1, :count], table[2, :count], table[3, :count]


@kernel
def drive(speed: float, first: float, seconds: float, then: float, top_speed: float) -> tuple[Floats, Floats]:
    """(S,) distances and speeds at `TIMES`, with one acceleration for some seconds and then another."""
    distances, speeds = np.zeros(len(TIMES)), np.full(len(TIMES), speed)
    for column in range(1, len(TIMES)):
        early = min(max((seconds - TIMES[column - 1]) / STEP_SECONDS, 0.0), 1.0)
        before = speeds[column - 1]
        speeds[column] = min(
            max(before + (early * first + (1 - early) * then) * STEP_SECONDS, 0.0), max(top_speed, before)
        )
        distances[column] = distances[column - 1] + (before + speeds[column]) / 2 * STEP_SECONDS
    return distances, speeds
