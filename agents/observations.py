"""What a learned policy sees: the stack's own tracks and forecasts as one flat vector, never the truth."""

import numpy as np
from gymnasium import spaces

from ..core.arrays import Floats32
from ..core.geometry import rotation, to_ego
from ..core.kinds import Category
from ..core.records import FORECAST_TIMES, Context, Forecasts, Tracks
from ..core.road import Light

_METRES, _SPEED = 50.0, 20.0
_ROUTE_AHEAD = np.array([0.0, 5.0, 15.0, 30.0])
_FORECAST_COLUMNS = np.searchsorted(FORECAST_TIMES, [0.99, 1.99, 2.99])
_EGO_VALUES, _TRACK_VALUES = 6 + 2 * len(_ROUTE_AHEAD), 8 + 2 * len(_FORECAST_COLUMNS)


class VectorObservation:
    """The ego, the route ahead, and the tracks that come nearest to that route. docs/python.md lists the values."""

    def __init__(self, tracks: int = 8) -> None:
        self._slots = tracks
        self.space = spaces.Box(-1.0, 1.0, (_EGO_VALUES + tracks * _TRACK_VALUES,), np.float32)

    def __call__(self, tracks: Tracks, forecasts: Forecasts, context: Context) -> Floats32:
        ego, route = context.ego, context.setup.route
        to_red = [s - ego.station for s, signal in route.stops if signal.light(context.time) != Light.GREEN]
        own = (
            ego.speed / _SPEED,
            route.speed / _SPEED,
            ego.accel / 10,
            ego.steer,
            (route.goal - ego.station) / _METRES,
            min((distance for distance in to_red if distance > 0), default=_METRES) / _METRES,
        )
        line = to_ego(route.line.poses(ego.station + _ROUTE_AHEAD)[:, :2], ego)

        likeliest = forecasts.paths[np.arange(len(tracks)), forecasts.weights.argmax(axis=1)]
        places = to_ego(np.concatenate([tracks.position[:, None], likeliest[:, _FORECAST_COLUMNS]], axis=1), ego)
        # A metre to the side matters as much as five ahead, and what is behind matters least.
        remoteness = (np.maximum(places[..., 0], -4 * places[..., 0]) + 5 * np.abs(places[..., 1])).min(axis=1)
        rows = np.argsort(remoteness, kind="stable")[: self._slots]
        slots = np.zeros((self._slots, _TRACK_VALUES))
        slots[: len(rows)] = np.column_stack(
            [
                np.ones(len(rows)),
                tracks.category[rows] == Category.PEDESTRIAN,
                tracks.size[rows, :2] / 12,
                tracks.velocity[rows] @ rotation(ego.heading) / _SPEED,
                places[rows].reshape(len(rows), 2 * places.shape[1]) / _METRES,
            ]
        )
        vector: Floats32 = np.clip(np.concatenate([own, line.ravel() / _METRES, slots.ravel()]), -1, 1).astype(
            np.float32
        )
        return vector
