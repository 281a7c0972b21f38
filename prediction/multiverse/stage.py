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
from jaywalk.prediction.multiverse.grid import AGO, CELLS, TIMES, Grids, Viewpoint, completed
from jaywalk.prediction.multiverse.network import MultiverseNetwork, scene_shares
from jaywalk.prediction.multiverse.segmentation import scene_classes
from jaywalk.prediction.resampling import resampling

_TO_FORECAST_TIMES = resampling(TIMES, FORECAST_TIMES)
_SPURT = 1.5
"""How much faster than now a person may plausibly go, m/s."""
_CORNERS = np.array([CELLS[0, 0] - (0.5 + 0.5j), CELLS[-1, -1] + (0.5 + 0.5j)])


class MultiverseSettings(ModelSettings):
    modes: int = Field(4, ge=1, le=64)
    """The width of the beam search."""


class ImageForecasts(NamedTuple):
    paths: Complexes
    """(N, K, 12) of the feet, pixels."""
    weights: Floats
    heat: Floats


def _walkable(weights: Floats, ground: Complexes, now: Complexes) -> Floats:
    """Near the horizon one cell is tens of metres. A path that nobody could walk keeps next to no weight."""
    speeds = np.abs(ground - now[:, :1, None]) / FORECAST_TIMES
    too_fast = np.maximum(speeds[..., len(FORECAST_TIMES) // 2 :].max(axis=2) - np.abs(now[:, 1:]) - _SPURT, 0.0)
    kept = weights / (1 + (2 * too_fast) ** 4)
    return np.asarray(kept / kept.sum(axis=1, keepdims=True))


class Multiverse:
    Settings = MultiverseSettings

    def __init__(self, settings: MultiverseSettings | None = None) -> None:
        settings = settings or MultiverseSettings()
        path = model_file(settings.model, Path(__file__).parents[1] / "weights" / "multiverse.pt")
        self.network, self.provenance = load_model(MultiverseNetwork, path, "multiverse")
        self._modes, self._kinematic = settings.modes, Kinematic()

    def reset(self, setup: Setup) -> None:
        self._histories = Histories(AGO, setup.dt, 2)
        self._kinematic.reset(setup)

    def in_image(self, past: Complexes, grids: Grids, scenes: Bytes) -> ImageForecasts:
        """From (N, 8) pixels at 2.5 Hz, oldest first."""
        with inferring():
            cells = torch.view_as_real(torch.from_numpy(grids.to_cells(past))).float()
            beams = self.network.forecaster.search(cells, scene_shares(torch.from_numpy(scenes)), self._modes)
            paths, weights, heat = (each.double().numpy() for each in beams)
        return ImageForecasts(grids.to_pixels(as_points(paths)), weights / weights.sum(axis=1, keepdims=True), heat)

    def predict(self, tracks: Tracks, context: Context) -> Forecasts:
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
            ahead = self.in_image(view.to_image(completed(states[rows])), grids, grids.scenes(classes, view.camera))
            ground = now[rows, None, None] + (view.to_ground(ahead.paths) - now[rows, None, None]) @ _TO_FORECAST_TIMES
            paths[rows], weights[rows], heat[rows] = (
                ground[..., None].view(float),
                _walkable(ahead.weights, ground, states[rows, -1]),
                ahead.heat,
            )
            heat_box[rows] = np.ascontiguousarray(grids.to_pixels(np.tile(_CORNERS, (len(rows), 1)))).view(float)
        return Forecasts(paths, weights, spread, heat, heat_box)
