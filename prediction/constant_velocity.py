"""Every track carries on in a straight line."""

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.kinds import Category
from ..core.records import FORECAST_TIMES, Context, Forecasts, Setup, Tracks

_WANDER = np.array([0.12, 0.08, 0.05, 0.02, 0.02, 0.12])
"""(categories,) how fast the spread grows for an object at rest, m/s."""
_VEER = np.array([0.06, 0.03, 0.02, 0.012, 0.01, 0.06])
"""(categories,) and how much faster for each m/s of its speed."""
_VELOCITY_DOUBT, _MOST_DOUBT = 0.1, 0.12
"""A tracker that is tuned to follow sudden starts overstates its velocity's variance; take this share, up to a cap."""


def spread_of(tracks: Tracks) -> Floats:
    """(N, T) from the track's own uncertainty, and what its category may do; m."""
    position = velocity = np.full((len(tracks), 1), 0.01)
    if tracks.covariance is not None:
        position, velocity = (_variance(tracks.covariance[:, i : i + 2, i : i + 2], tracks.category) for i in (0, 2))
    growth = (_WANDER[tracks.category] + _VEER[tracks.category] * np.hypot(*tracks.velocity.T))[:, None]
    spread: Floats = np.sqrt(
        position + (np.minimum(_VELOCITY_DOUBT * velocity, _MOST_DOUBT) + growth**2) * FORECAST_TIMES**2
    )
    return spread


def _variance(covariance: Floats, category: Ints) -> Floats:
    """(N, 1) the mean over both axes. A vehicle's doubtful axis is its length, which seldom points across a lane."""
    xx, xy, yy = covariance[:, 0, 0], covariance[:, 0, 1], covariance[:, 1, 1]
    lengthwise = np.hypot((xx - yy) / 2, xy) * (category != Category.PEDESTRIAN)
    variance: Floats = np.maximum((xx + yy) / 2 - lengthwise, 0.0)
    return variance[:, None]


def straight_paths(tracks: Tracks) -> Floats:
    """(N, T, 2) m, world frame."""
    return tracks.position[:, None] + tracks.velocity[:, None] * FORECAST_TIMES[:, None]


class ConstantVelocity:
    def reset(self, setup: Setup) -> None:
        pass

    def predict(self, tracks: Tracks, context: Context) -> Forecasts:
        return Forecasts(straight_paths(tracks)[:, None], np.ones((len(tracks), 1)), spread_of(tracks)[:, None])
