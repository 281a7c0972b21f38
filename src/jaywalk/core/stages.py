"""What a stage or an agent must offer. Any class with these methods will do; it need not inherit."""

from typing import Protocol

from jaywalk.core.records import Context, Control, Detections, Forecasts, Setup, Tracks


class Stage(Protocol):
    def reset(self, setup: Setup) -> None:
        """Forget the last episode."""


class Detector(Stage, Protocol):
    """Set `stateless = True` on one whose output depends on the current frame alone: reruns then share its work."""

    def detect(self, context: Context) -> Detections: ...


class Locator(Stage, Protocol):
    def locate(self, detections: Detections, context: Context) -> Detections:
        """The detections with position, size and heading. Use `replace` and `select`, which keep their keys."""


class Tracker(Stage, Protocol):
    def track(self, detections: Detections, context: Context) -> Tracks: ...


class Predictor(Stage, Protocol):
    def predict(self, tracks: Tracks, context: Context) -> Forecasts: ...


class Agent(Stage, Protocol):
    def act(self, tracks: Tracks, forecasts: Forecasts, context: Context) -> Control: ...
