"""Multiverse as the prediction stage, for the people that the first camera shows. The rest get `kinematic`."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from pydantic import Field

from jaywalk.core.arrays import Bytes, Complexes, Floats
from jaywalk.core.geometry.frames import as_points
from jaywalk.core.models.torch_models import inferring, load_model
from jaywalk.core.models.weights import ModelSettings, model_file
from jaywalk.core.records import FORECAST_TIMES, Context, Forecasts, Setup, Tracks
from jaywalk.core.world.kinds import Category
from jaywalk.prediction.histories import Histories, motion_of
from jaywalk.prediction.kinematic import Kinematic
from jaywalk.prediction.multiverse.grid import AGO, CELLS, TIMES, Grids, Viewpoint, fill_history
from jaywalk.prediction.multiverse.network import MultiverseNetwork, scene_shares
from jaywalk.prediction.multiverse.segmentation import scene_classes
from jaywalk.prediction.resampling import resampling

_TO_FORECAST_TIMES = resampling(TIMES, FORECAST_TIMES)
_SPEED_MARGIN = 1.5
"""How much faster than now a person may plausibly go, m/s."""
_CORNERS = np.array([CELLS[0, 0] - (0.5 + 0.5j), CELLS[-1, -1] + (0.5 + 0.5j)])


class MultiverseSettings(ModelSettings):
    """The options of the `multiverse` predictor."""

    modes: int = Field(4, ge=1, le=64)
    """The width of the beam search."""


class ImageForecasts(NamedTuple):
    """Forecasts in the image, likeliest first."""

    paths: Complexes
    """(N, K, 12) positions of the feet, pixels."""
    weights: Floats
    heat: Floats


def _walkable(weights: Floats, ground: Complexes, now: Complexes) -> Floats:
    """Take nearly all weight from paths too fast to walk.

    They arise near the horizon, where a cell is tens of metres.
    """
    speeds = np.abs(ground - now[:, :1, None]) / FORECAST_TIMES
    too_fast = np.maximum(speeds[..., len(FORECAST_TIMES) // 2 :].max(axis=2) - np.abs(now[:, 1:]) - _SPEED_MARGIN, 0.0)
    kept = weights / (1 + (2 * too_fast) ** 4)
    return np.asarray(kept / kept.sum(axis=1, keepdims=True))


class Multiverse:
    """The `multiverse` predictor."""

    Settings = MultiverseSettings

    def __init__(self, settings: MultiverseSettings | None = None) -> None:
        settings = settings or MultiverseSettings()
        path = model_file(settings.model, Path(__file__).parents[1] / "weights" / "multiverse.pt")
        self.network, self.provenance = load_model(MultiverseNetwork, path, "multiverse")
        self._modes, self._kinematic = settings.modes, Kinematic()

    def reset(self, setup: Setup) -> None:
        """Forget the tracks' histories."""
        self._histories = Histories(AGO, setup.dt, 2)
        self._kinematic.reset(setup)

    def in_image(self, past: Complexes, grids: Grids, scenes: Bytes) -> ImageForecasts:
        """Forecast from (N, 8) positions of the feet in pixels, at 2.5 Hz and oldest first."""
        with inferring():
            cells = torch.view_as_real(torch.from_numpy(grids.to_cells(past))).float()
            beams = self.network.forecaster.search(cells, scene_shares(torch.from_numpy(scenes)), self._modes)
            paths, weights, heat = (each.double().numpy() for each in beams)
        return ImageForecasts(grids.to_pixels(as_points(paths)), weights / weights.sum(axis=1, keepdims=True), heat)

    def predict(self, tracks: Tracks, context: Context) -> Forecasts:
        """Return the beams and heat maps of the people in view, and a `kinematic` forecast for the rest."""
        view, plain = Viewpoint(context.setup.rig.cameras[0], context.ego), self._kinematic.predict(tracks, context)
        states = self._histories.add(tracks.id, motion_of(tracks))
        paths, spread = (each.repeat(self._modes, axis=1) for each in (plain.paths, plain.spread))
        weights = np.tile(np.eye(self._modes)[0], (len(tracks), 1))
        heat, heat_box = np.zeros((len(tracks), *CELLS.shape)), np.zeros((len(tracks), 4))
        rows = np.flatnonzero((tracks.category == Category.PEDESTRIAN) & view.shows(now := states[:, -1, 0]))
        if len(rows):
            grids, classes = (
                view.grids(now[rows]),
                scene_classes(self.network.segmenter, context.frame.image(), view.camera),
            )
            ahead = self.in_image(view.to_image(fill_history(states[rows])), grids, grids.scenes(classes, view.camera))
            ground = now[rows, None, None] + (view.to_ground(ahead.paths) - now[rows, None, None]) @ _TO_FORECAST_TIMES
            paths[rows], weights[rows], heat[rows] = (
                ground[..., None].view(float),
                _walkable(ahead.weights, ground, states[rows, -1]),
                ahead.heat,
            )
            heat_box[rows] = np.ascontiguousarray(grids.to_pixels(np.tile(_CORNERS, (len(rows), 1)))).view(float)
        return Forecasts(paths, weights, spread, heat, heat_box)
