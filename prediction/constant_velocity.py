"""The constant-velocity forecast, and the spread that the other kinematic predictors share."""

import math

import numpy as np

from jaywalk.core.arrays import Floats, Ints, contiguous
from jaywalk.core.jit import kernel, tight_kernel
from jaywalk.core.records import FORECAST_TIMES, Context, Forecasts, Setup, Tracks
from jaywalk.core.world.kinds import Category

_PEDESTRIAN = int(Category.PEDESTRIAN)
_SPREAD_RATE = np.array([0.12, 0.08, 0.05, 0.02, 0.02, 0.12])
"""(categories,) how fast the spread grows for an object at rest, m/s."""
_SPREAD_RATE_PER_SPEED = np.array([0.06, 0.03, 0.02, 0.012, 0.01, 0.06])
"""(categories,) how much faster it grows for each m/s of the object's speed."""
_VELOCITY_VARIANCE_SHARE, _MAX_VELOCITY_VARIANCE = 0.1, 0.12
"""A tracker that is tuned to follow sudden starts overstates its velocity's variance; take this share, up to a cap."""


def spread_of(tracks: Tracks) -> Floats:
    """Return (N, T) standard deviations of the position, m, from each track's covariance and its category."""
    covariance = np.tile(0.01 * np.eye(4), (len(tracks), 1, 1)) if tracks.covariance is None else tracks.covariance
    return _spread(*contiguous(covariance, tracks.velocity, tracks.category))


@tight_kernel
def _variance(covariance: Floats, row: int, at: int, category: int) -> float:
    """Return the mean variance of both axes for a pedestrian, and otherwise the smaller principal variance.

    A vehicle is most uncertain along its length, which seldom points across a lane.
    """
    xx, xy, yy = covariance[row, at, at], covariance[row, at, at + 1], covariance[row, at + 1, at + 1]
    return float(max((xx + yy) / 2 - math.sqrt((xx - yy) ** 2 / 4 + xy * xy) * (category != _PEDESTRIAN), 0.0))


@kernel
def _spread(covariance: Floats, velocity: Floats, category: Ints) -> Floats:
    spread = np.empty((len(category), len(FORECAST_TIMES)))
    for row, kind in enumerate(category):
        growth = _SPREAD_RATE[kind] + _SPREAD_RATE_PER_SPEED[kind] * math.sqrt(
            velocity[row, 0] ** 2 + velocity[row, 1] ** 2
        )
        first, rate = (
            _variance(covariance, row, 0, kind),
            _VELOCITY_VARIANCE_SHARE * _variance(covariance, row, 2, kind),
        )
        for column in range(len(FORECAST_TIMES)):
            spread[row, column] = math.sqrt(
                first + (min(rate, _MAX_VELOCITY_VARIANCE) + growth**2) * FORECAST_TIMES[column] ** 2
            )
    return spread


def straight_paths(tracks: Tracks) -> Floats:
    """Return (N, T, 2) positions at constant velocity, m, world frame."""
    return tracks.position[:, None] + tracks.velocity[:, None] * FORECAST_TIMES[:, None]


class ConstantVelocity:
    """The `constant-velocity` predictor: every track carries on in a straight line."""

    def reset(self, setup: Setup) -> None:
        """Do nothing, since it keeps no state."""

    def predict(self, tracks: Tracks, context: Context) -> Forecasts:
        """Return one mode for each track."""
        return Forecasts(straight_paths(tracks)[:, None], np.ones((len(tracks), 1)), spread_of(tracks)[:, None])
