"""The bundled `lidar` stack as a black box, with a fault inside of which jaywalk is told nothing."""

import numpy as np
from bundled_box import BundledBox

from jaywalk import Context, Setup, Tracks

FAULTS = {
    "existence": {
        "range": [30, 22, 17, 14, 11, 9, 7, 5],
        "confirmation": [0.5, 1, 2, 3, 4, 5, 7],
        "flicker": [0.5, 0.7, 0.8, 0.9, 0.95, 1],
        "corridor": [2, 1.5, 1, 0.6, 0.3, 0],
    },
    "position": {
        "range_bias": [1, 2, 3, 4, 6, 9],
        "range_scale": [1.1, 1.2, 1.35, 1.5, 1.8],
        "sideways": [1, 1.5, 2, 3, 4],
    },
    "velocity": {
        "speed_scale": [0.5, 0.25, 0, -0.5, -1.5],
        "ego_motion": [0.1, 0.2, 0.35, 0.5, 1],
        "lag": [1, 2, 4, 8],
    },
}
"""For each kind of error, its forms, each with doses from weak to strong."""


class FaultyBox(BundledBox):
    """Each form of fault is a method, which takes the tracks and their (N, 2) offsets from the ego, m."""

    def __init__(self, form: str = "", dose: float = 0.0, jitter: float = 0.0) -> None:
        super().__init__("lidar", jitter)
        self._fault, self._dose = getattr(self, f"_{form}") if form else None, dose
        self._stages[:2] = map(_Remembering, self._stages[:2])

    def reset(self, setup: Setup) -> None:
        """Forget the last episode."""
        super().reset(setup)
        self._born, self._smoothed, self._draws = {}, {}, np.random.default_rng(setup.seed)

    def perceive(self, context: Context) -> Tracks:
        """Return the spoiled tracks."""
        tracks, self._context = super().perceive(context), context
        self._left = np.array([-np.sin(context.ego.heading), np.cos(context.ego.heading)])
        return self._fault(tracks, tracks.position - context.ego[:2]) if self._fault else tracks

    def _range(self, tracks, offsets):
        return tracks.select(np.hypot(*offsets.T) < self._dose)

    def _confirmation(self, tracks, offsets):
        now = self._context.time
        return tracks.select(np.array([now - self._born.setdefault(i, now) >= self._dose for i in tracks.id], bool))

    def _flicker(self, tracks, offsets):
        return tracks.select(np.full(len(tracks), self._draws.random() >= self._dose))

    def _corridor(self, tracks, offsets):
        return tracks.select(np.abs(offsets @ self._left) < self._dose)

    def _range_bias(self, tracks, offsets):
        return tracks.replace(position=tracks.position + self._dose * offsets / np.hypot(*offsets.T)[:, None])

    def _range_scale(self, tracks, offsets):
        return tracks.replace(position=tracks.position + (self._dose - 1) * offsets)

    def _sideways(self, tracks, offsets):
        return tracks.replace(position=tracks.position - self._dose * self._left)

    def _speed_scale(self, tracks, offsets):
        return tracks.replace(velocity=self._dose * tracks.velocity)

    def _ego_motion(self, tracks, offsets):
        ahead = np.array([self._left[1], -self._left[0]])
        return tracks.replace(velocity=tracks.velocity + self._dose * self._context.ego.speed * ahead)

    def _lag(self, tracks, offsets):
        gain = self._context.setup.dt / self._dose
        for track, velocity in zip(tracks.id, tracks.velocity, strict=True):
            self._smoothed[track] = (1 - gain) * self._smoothed.get(track, 0.0) + gain * velocity
        return tracks.replace(velocity=np.reshape([self._smoothed[track] for track in tracks.id], (-1, 2)))


class _Remembering:
    """A detector or locator that works once for each history of the ego, which saves most of the rendering.

    Neither has state, and an instance serves one episode, so no result changes.
    """

    def __init__(self, stage) -> None:
        self._stage, self._tree = stage, {}

    def reset(self, setup: Setup) -> None:
        self._stage.reset(setup)
        self._node = self._tree

    def _once(self, call, *arguments):
        if (ego := tuple(arguments[-1].ego)) not in self._node:
            self._node[ego] = call(*arguments), {}
        output, self._node = self._node[ego]
        return output

    def detect(self, context):
        return self._once(self._stage.detect, context)

    def locate(self, found, context):
        return self._once(self._stage.locate, found, context)
