"""A second instance of the stack's predictor, which is fed true states. Only the error metrics read it."""

from jaywalk.core.concatenation import stack_forecasts
from jaywalk.core.records import Context, Forecasts, Setup
from jaywalk.loop import oracles
from jaywalk.sim.simulator import GroundTruth
from jaywalk.stack.components import ComponentSpec
from jaywalk.stack.validation import CheckedStage

_BATCH_ROWS = 400
"""Nothing waits for the twin, so a network that can forecast many moments in one call gets about this many tracks."""


class TruthFedPredictor:
    def __init__(self, predictor: ComponentSpec, setup: Setup) -> None:
        self._predictor = None if predictor.is_oracle else CheckedStage(predictor, twin=True)
        self._done: list[Forecasts] = []
        self._batched, self._waiting = None, 0
        if self._predictor:
            self._predictor.reset(setup)
            if predictor.capabilities.batched:
                self._batched = self._predictor.stage

    def note(self, truth: GroundTruth, context: Context) -> None:
        tracks = oracles.true_tracks(truth)
        if self._batched:
            self._catch_up(_BATCH_ROWS)
            self._waiting = self._batched.queue(tracks, context)
        elif self._predictor:
            self._done.append(self._predictor.predict(tracks, context))
        else:
            self._done.append(oracles.predict(tracks, tracks.id, truth))

    def forecasts(self) -> Forecasts:
        """For each visible actor, moment by moment."""
        self._catch_up(1)
        return stack_forecasts(self._done)

    def _catch_up(self, least_rows: int) -> None:
        if self._batched and self._waiting >= least_rows:
            self._done.append(self._batched.predict_queued())
            self._waiting = 0
