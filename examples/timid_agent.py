"""An agent of your own: jaywalk run ncap/cpna --agent examples/timid_agent.py"""

import numpy as np

from jaywalk import Control, to_ego


class TimidAgent:
    """Brake whenever any forecast enters the corridor that the car would cover in the next three seconds."""

    def reset(self, setup):
        self.speed = setup.route.speed

    def act(self, tracks, forecasts, context):
        ahead, left = to_ego(forecasts.paths, context.ego).reshape(-1, 2).T
        if np.any((ahead > 0) & (ahead < 8 + 3 * context.ego.speed) & (np.abs(left) < 1.4)):
            return Control(accel=-6.0)
        return Control(accel=min(self.speed - context.ego.speed, 2.0))
