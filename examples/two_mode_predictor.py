"""A predictor of your own: jaywalk run ncap/cpna --use prediction=examples/two_mode_predictor.py"""

import numpy as np

from jaywalk import FORECAST_TIMES, Forecasts


class TwoModePredictor:
    """Forecast two modes for every track: it keeps its velocity, or it stops within a second."""

    def reset(self, setup):
        pass

    def predict(self, tracks, context):
        moving_for = np.array([FORECAST_TIMES, np.minimum(FORECAST_TIMES, 0.5)])
        return Forecasts(
            paths=tracks.position[:, None, None] + tracks.velocity[:, None, None] * moving_for[..., None],
            weights=np.tile([0.8, 0.2], (len(tracks), 1)),
            spread=np.tile(0.1 + 0.1 * FORECAST_TIMES, (len(tracks), 2, 1)),
        )
