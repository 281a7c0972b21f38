"""What a stage or an agent must offer. Any class with these methods will do; it need not inherit."""

from typing import Protocol

from jaywalk.core.records import Context, Control, Detections, Forecasts, Setup, Tracks


class Stage(Protocol):
    """What every stage and agent has."""

    def reset(self, setup: Setup) -> None:
        """Forget the last episode."""


class Detector(Stage, Protocol):
    """Finds objects in a frame.

    Set `stateless = True` on one whose output depends on the current frame alone. Reruns then share its work.
    """

    def detect(self, context: Context) -> Detections:
        """Return the objects in `context.frame`, with image boxes, LiDAR point indices or positions."""


class Locator(Stage, Protocol):
    """Gives detections their place in the world."""

    def locate(self, detections: Detections, context: Context) -> Detections:
        """Return the detections with position, size and heading. Use `replace` and `select`, which keep their keys."""


class Tracker(Stage, Protocol):
    """Follows objects from frame to frame."""

    def track(self, detections: Detections, context: Context) -> Tracks:
        """Take in one frame's located detections, and return the present tracks."""


class Perceiver(Stage, Protocol):
    """One black box in place of detection, localization and tracking."""

    def perceive(self, context: Context) -> Tracks:
        """Take in `context.frame`, and return the present tracks."""


class Predictor(Stage, Protocol):
    """Forecasts where tracks will go."""

    def predict(self, tracks: Tracks, context: Context) -> Forecasts:
        """Return the forecasts, with a row for each track."""


class BatchedPredictor(Predictor, Protocol):
    """A predictor that declares `batched`. Where nothing waits for its answers, it forecasts many steps in one call."""

    def queue(self, tracks: Tracks, context: Context) -> int:
        """Take in one step's tracks. Returns the size of the queue: a row for each track, and one for each step."""

    def predict_queued(self) -> Forecasts:
        """Empty the queue, and return a forecast for each of its tracks, in order."""


class Agent(Stage, Protocol):
    """Drives the ego vehicle."""

    def act(self, tracks: Tracks, forecasts: Forecasts, context: Context) -> Control:
        """Return the command for this step."""
