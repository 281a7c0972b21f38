"""The stack's predictor when it is fed the ground truth. Only the error metrics read it."""

from jaywalk.core.concatenation import stack_forecasts
from jaywalk.core.records import Context, Forecasts, Setup, Tracks
from jaywalk.loop.oracles.prediction import PredictionOracle
from jaywalk.loop.oracles.tracking import true_tracks
from jaywalk.loop.stages.interface import Matched, Step
from jaywalk.scenarios.instance import ScenarioInstance
from jaywalk.stack.components import ComponentSpec
from jaywalk.stack.validation import CheckedStage

_BATCH_ROWS = 400
"""Nothing waits for these forecasts, so a batched predictor gets about this many tracks in one call."""


class TruthFedPredictor:
    """Forecasts the true tracks of one episode, to show how much of the forecast error the predictor itself makes.

    A user's class has only one instance, which is reset and fed once the episode is over. Any other predictor has a
    second instance, which is fed step by step.
    """

    def __init__(self, spec: ComponentSpec, setup: Setup, instance: ScenarioInstance) -> None:
        self._predictor = None if spec.is_oracle else CheckedStage(spec, separate=True)
        self._setup, self._waits = setup, self._predictor is not None and self._predictor.is_shared
        self._waiting: list[tuple[Tracks, Context]] = []
        self._done: list[Forecasts] = []
        self._queued, self._time = 0, 0.0
        if self._predictor is None:
            self._oracle = PredictionOracle()
            self._oracle.reset(setup, instance)
        elif not self._waits:
            self._predictor.reset(setup)

    def feed(self, step: Step) -> None:
        """Take in the visible actors of one step."""
        tracks, self._time = true_tracks(step.truth), step.truth.time
        if self._predictor is None:
            self._done.append(self._oracle(Matched(tracks, tracks.id), step).rows)
        elif self._waits:
            self._waiting.append((tracks, step.context._replace(frame=step.context.frame.unread())))
        elif self._predictor.spec.capabilities.batched:
            self._flush(_BATCH_ROWS)
            self._queued = self._predictor.queue(tracks, step.context)
        else:
            self._done.append(self._predictor.predict(tracks, step.context))

    def forecasts(self) -> Forecasts:
        """Return a forecast for each visible actor, step by step."""
        if self._predictor and self._waits:
            self._predictor.reset(self._setup)
            for tracks, context in self._waiting:
                self._done.append(self._predictor.predict(tracks, context._replace(frame=context.frame.unread())))
        self._flush(1)
        return stack_forecasts(self._done)

    def _flush(self, least_rows: int) -> None:
        if self._predictor and self._queued >= least_rows:
            self._done.append(self._predictor.predict_queued(self._time))
            self._queued = 0
