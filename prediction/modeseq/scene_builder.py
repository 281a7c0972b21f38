"""Turns a tracker's output, step by step, into the agents that the network reads."""

import numpy as np

from jaywalk.core.arrays import Ints
from jaywalk.core.geometry.frames import as_points
from jaywalk.core.records import COASTING, FORECAST_TIMES, Context, Setup, Tracks
from jaywalk.core.world.kinds import Category
from jaywalk.prediction.histories import Histories, motion_of
from jaywalk.prediction.kinematic import Kinematic
from jaywalk.prediction.modeseq.design import Span
from jaywalk.prediction.modeseq.scenes import EGO, Agents
from jaywalk.prediction.resampling import resampling

_EGO_ID = np.iinfo(np.int64).min
_DEFAULT_UNCERTAINTY = (0.05, 0.1)


class SceneBuilder:
    """Builds each step's scene for the network, and keeps the history of every track for that."""

    def __init__(self, span: Span, setup: Setup) -> None:
        self._span, self._histories, self._kinematic = span, Histories(span.ago, setup.dt, 3), Kinematic()
        self._to_ahead = resampling(FORECAST_TIMES, np.array(span.ahead))
        self._kinematic.reset(setup)

    def add_step(self, tracks: Tracks, context: Context) -> Agents:
        """Record one step, and return its agents: a row for each track, and then one for the ego."""
        ego, vehicle, count = context.ego, context.setup.vehicle, len(tracks)
        facing, states = np.exp(1j * ego.heading), np.ones((count + 1, 3), complex)
        states[:count, :2] = motion_of(tracks)
        states[count, :2] = complex(ego.x, ego.y), ego.speed * facing
        if tracks.detection is not None:
            states[:count, 2] = tracks.detection != COASTING
        guess = np.asarray(states[:, :1] + states[:, 1:2] * self._span.ahead, complex)
        if self._span.kinematic:
            paths = as_points(self._kinematic.predict(tracks, context).paths[:, 0])
            guess[:count] = states[:count, :1] + (paths - states[:count, :1]) @ self._to_ahead
        uncertainty = np.tile(_DEFAULT_UNCERTAINTY, (count + 1, 1))
        if tracks.covariance is not None:
            uncertainty[:count] = np.sqrt(np.abs(tracks.covariance.diagonal(0, 1, 2)).reshape(-1, 2, 2).sum(axis=2) / 2)
        past = self._histories.add(np.append(tracks.id, _EGO_ID), states)
        return Agents(
            scene=np.full(count + 1, round(context.time / context.setup.dt)),
            category=np.append(_known_category(tracks.category), EGO),
            position=past[:, :, 0],
            velocity=past[:, :, 1],
            measured=past[:, :, 2] == 1,
            heading=np.append(tracks.heading, ego.heading),
            size=np.concatenate([np.abs(tracks.size[:, :2]), [(vehicle.length, vehicle.width)]]),
            accel=np.append(np.zeros(count) if tracks.accel is None else as_points(tracks.accel), ego.accel * facing),
            uncertainty=uncertainty,
            guess=guess,
        )


def _known_category(category: Ints) -> Ints:
    """Treat an unknown object as a pedestrian, which is the cautious choice."""
    return np.where(category == Category.UNKNOWN, Category.PEDESTRIAN, category)
