"""ModeSeq as the prediction stage."""

import math
from pathlib import Path

import numpy as np
from pydantic import Field

from ...core.arrays import Complexes, Floats
from ...core.jit import kernel
from ...core.polyline import pose_at, project_between
from ...core.records import FORECAST_TIMES, Context, Forecasts, Setup, Tracks
from ...core.torch_models import load_model
from ...core.weights import ModelSettings, model_file
from ..resampling import resampling
from .design import MOST_MODES
from .lanes import map_of
from .network import Network
from .scenes import views_of
from .watching import Watcher


class ModeSeqSettings(ModelSettings):
    modes: int | None = Field(None, ge=1, le=MOST_MODES)
    """By default as many as it was trained with."""


class ModeSeq:
    Settings = ModeSeqSettings

    def __init__(self, settings: ModeSeqSettings | None = None) -> None:
        settings = settings or ModeSeqSettings()
        path = model_file(settings.model, Path(__file__).parents[1] / "weights" / "modeseq.pt")
        self.network, self.provenance = load_model(Network, path, "predictor")
        self._modes = settings.modes or self.network.design.modes
        self._to_forecast_times = resampling(np.array(self.network.span.ahead), FORECAST_TIMES)

    def reset(self, setup: Setup) -> None:
        self._watcher, self._lanes = Watcher(self.network.span, setup), map_of(setup.road)

    def predict(self, tracks: Tracks, context: Context) -> Forecasts:
        network, count, agents = self.network, len(tracks), self._watcher.see(tracks, context)
        if not count:
            spread = np.empty((0, self._modes, len(FORECAST_TIMES)))
            return Forecasts(np.empty((*spread.shape, 2)), np.empty((0, self._modes)), spread)
        views = views_of(agents, self._lanes, network.design, network.span)
        futures, origin, axis = (
            network.each_one(views, np.arange(count), self._modes),
            views.origin[:-1],
            views.axis[:-1],
        )
        paths = origin[:, None, None] + axis[:, None, None] * (futures.paths[:, 0] @ self._to_forecast_times)
        shares = _across_route(origin, axis, context.setup.route.line.table, context.ego.station)
        spread = np.sqrt(futures.spread[:, 0] ** 2 @ shares[:, None, :, None])[..., 0] @ self._to_forecast_times
        return Forecasts(paths[..., None].view(float), futures.weights, np.abs(spread))


@kernel
def _across_route(places: Complexes, axes: Complexes, route: Floats, station: float) -> Floats:
    """(N, 2) the share of each axis' variance that lies across the route. A forecast has one spread: that one."""
    shares = np.empty((len(places), 2))
    for row, place in enumerate(places):
        s, _ = project_between(route, place.real, place.imag, station - 30.0, station + 100.0)
        along = math.cos(pose_at(route, s, 0.0)[2] - math.atan2(axes[row].imag, axes[row].real)) ** 2
        shares[row] = (1 - along, along)
    return shares
