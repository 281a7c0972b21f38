"""A bundled stack's detection, localization and tracking as one black box: `--use perception=bundled_box.py`."""

import numpy as np

from jaywalk import Context, Setup, Tracks
from jaywalk.stack.config import Stack


class BundledBox:
    """Takes sensor data and gives an object list, as a supplier's box does."""

    def __init__(self, stack: str = "lidar", jitter: float = 0.0) -> None:
        """`jitter` is the standard deviation, m, of unseeded noise on each position, such as a GPU adds."""
        components = Stack.load(stack).components
        self._stages = [components[role].build() for role in ("detection", "localization", "tracking")]
        self._jitter, self._random = jitter, np.random.default_rng()

    def reset(self, setup: Setup) -> None:
        """Forget the last episode."""
        for stage in self._stages:
            stage.reset(setup)

    def perceive(self, context: Context) -> Tracks:
        """Return the tracks, with nothing of the detections behind them."""
        detector, locator, tracker = self._stages
        found = detector.detect(context)
        located = locator.locate(found.replace(key=np.arange(len(found))), context)
        tracks: Tracks = tracker.track(located, context)
        noise = self._random.normal(0.0, self._jitter, tracks.position.shape)
        return tracks.replace(position=tracks.position + noise, detection=None)
