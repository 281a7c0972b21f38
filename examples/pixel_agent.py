"""An end-to-end agent: from the camera's pixels to the brake, with no tracks. Run it with `--stack sensors`."""

import numpy as np

from jaywalk import Control


class PixelAgent:
    """Brakes for upright edges on the road ahead, such as legs. Markings and shadows slant, or lie flat."""

    steers = False

    def __init__(self, contrast=16.0):
        self.contrast = contrast

    def reset(self, setup):
        self.speed, self.projection = setup.route.speed, setup.rig.cameras[0].projection
        self.bumper, self.brake_until = setup.vehicle.length / 2, 0.0

    def act(self, tracks, forecasts, context):
        colours, speed = context.frame.image(0).transpose(2, 0, 1).astype(np.int16, order="C"), context.ego.speed
        edges = np.abs(colours[..., 2:] - colours[..., :-2]).max(axis=0)
        reach = self.bumper + 5 + 0.5 * speed + speed**2 / 14
        # The faster it goes, the further aside a walker can be and still get in its way.
        aside = 1.1 + 0.06 * speed
        if any(self.upright(edges, ahead, aside) > self.contrast for ahead in np.arange(self.bumper + 3, reach)):
            self.brake_until = context.time + 1.0
        return Control(-9.0 if context.time < self.brake_until else min(self.speed - speed, 2.0))

    def upright(self, edges, ahead, aside):
        """Return the strongest edge that runs up from the road, so many metres ahead, in grey levels."""
        corners = self.projection @ [[ahead] * 2, [aside, -aside], [0.7, 0.1], [1, 1]]
        (left, right), (top, bottom) = np.clip(corners[:2] / corners[2], 0, None).astype(int)
        patch = edges[top:bottom, left:right]
        return np.sort(patch, axis=0)[len(patch) // 4].max() if patch.size else 0.0
