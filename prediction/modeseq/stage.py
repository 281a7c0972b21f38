"""ModeSeq as the prediction stage."""

import math
from pathlib import Path

import numpy as np
from pydantic import Field

from jaywalk.core.arrays import Complexes, Floats
from jaywalk.core.concatenation import stack_rows
from jaywalk.core.geometry.polyline import pose_at, project_between
from jaywalk.core.jit import kernel
from jaywalk.core.models.torch_models import load_model
from jaywalk.core.models.weights import ModelSettings, model_file
from jaywalk.core.records import FORECAST_TIMES, Context, Forecasts, Setup, Tracks
from jaywalk.prediction.modeseq.design import MOST_MODES
from jaywalk.prediction.modeseq.lanes import map_of
from jaywalk.prediction.modeseq.network import Network
from jaywalk.prediction.modeseq.scene_builder import SceneBuilder
from jaywalk.prediction.modeseq.scenes import EGO, Agents, views_of
from jaywalk.prediction.resampling import resampling


class ModeSeqSettings(ModelSettings):
    """The options of the `modeseq` predictor."""

    modes: int | None = Field(None, ge=1, le=MOST_MODES)
    """How many modes to forecast. The default is as many as the network was trained with."""


class ModeSeq:
    """The `modeseq` predictor. It can forecast many steps in one call, with `queue` and `predict_queued`."""

    Settings = ModeSeqSettings

    def __init__(self, settings: ModeSeqSettings | None = None) -> None:
        settings = settings or ModeSeqSettings()
        path = model_file(settings.model, Path(__file__).parents[1] / "weights" / "modeseq.pt")
        self.network, self.provenance = load_model(Network, path, "predictor")
        self._modes = settings.modes or self.network.design.modes
        self._to_forecast_times = resampling(np.array(self.network.span.ahead), FORECAST_TIMES)

    def reset(self, setup: Setup) -> None:
        """Forget the tracks' histories and the queue, and read the map."""
        self._scene_builder, self._lanes = SceneBuilder(self.network.span, setup), map_of(setup.road)
        self._route = setup.route.line.table
        self._queue: list[tuple[Agents, float]] = []
        self._queued_rows = 0

    def predict(self, tracks: Tracks, context: Context) -> Forecasts:
        """Return the network's weighted modes for each track, likeliest first."""
        self.queue(tracks, context)
        return self.predict_queued()

    def queue(self, tracks: Tracks, context: Context) -> int:
        """Hold this step's tracks for `predict_queued`. Return how many rows wait, with the ego's for each step."""
        self._queue.append((self._scene_builder.add_step(tracks, context), context.ego.station))
        self._queued_rows += len(tracks) + 1
        return self._queued_rows

    def predict_queued(self) -> Forecasts:
        """Forecast the tracks of every queued step, and empty the queue. Many steps take little longer than one."""
        (scenes, stations), self._queue = zip(*self._queue, strict=True), []
        self._queued_rows = 0
        network, agents = self.network, stack_rows(scenes)
        if not len(rows := np.flatnonzero(agents.category != EGO)):
            spread = np.empty((0, self._modes, len(FORECAST_TIMES)))
            return Forecasts(np.empty((*spread.shape, 2)), np.empty((0, self._modes)), spread)
        views = views_of(agents, self._lanes, network.design, network.span)
        futures, origin, axis = network.futures_of_each(views, rows, self._modes), views.origin[rows], views.axis[rows]
        paths = origin[:, None, None] + axis[:, None, None] * (futures.paths[:, 0] @ self._to_forecast_times)
        shares = _across_route(origin, axis, self._route, np.repeat(stations, [len(each) - 1 for each in scenes]))
        spread = np.sqrt(futures.spread[:, 0] ** 2 @ shares[:, None, :, None])[..., 0] @ self._to_forecast_times
        return Forecasts(paths[..., None].view(float), futures.weights, np.abs(spread))


@kernel
def _across_route(positions: Complexes, axes: Complexes, route: Floats, stations: Floats) -> Floats:
    """Return (N, 2) the share of each axis' variance that lies across the route, which is the spread reported."""
    shares = np.empty((len(positions), 2))
    for row, position in enumerate(positions):
        s, _ = project_between(route, position.real, position.imag, stations[row] - 30.0, stations[row] + 100.0)
        along = math.cos(pose_at(route, s, 0.0)[2] - math.atan2(axes[row].imag, axes[row].real)) ** 2
        shares[row] = (1 - along, along)
    return shares
