"""An interacting multiple model filter on each track's positions. Each model gives one mode of the forecast."""

import math

import numpy as np
from pydantic import Field

from jaywalk.core import kalman
from jaywalk.core.arrays import Floats
from jaywalk.core.config.base import Config
from jaywalk.core.jit import kernel
from jaywalk.core.records import FORECAST_TIMES, Context, Forecasts, Setup, Tracks
from jaywalk.prediction.constant_velocity import spread_of

STEADY, STOPPING, MANOEUVRING = MODES = range(3)
_DENSITIES = np.array([0.15, 0.15, 6.0])
_FIRST_WEIGHTS = np.array([0.7, 0.15, 0.15])
_STOPPING_SECONDS = 0.8
"""Time constant with which the stopping model loses its speed."""
_MANOEUVRE_SECONDS = 0.8
"""Time constant with which a forecast lets an acceleration fade."""


class IMMSettings(Config):
    """The options of the `imm` predictor."""

    position_noise: float = Field(0.05, gt=0)
    """The standard deviation of the tracks' positions, m. Less switches modes sooner, and more often by mistake."""
    mode_seconds: float = Field(2.5, gt=0.1)
    """How long a mode lasts on average."""


def models(dt: float) -> tuple[Floats, Floats]:
    """Return the modes' (3, 6, 6) transitions, and their (3, 3, 3) process noises for one axis."""
    steady, manoeuvring = kalman.motion_model(1, dt), kalman.motion_model(2, dt)
    stopping = steady[0].copy()
    stopping[[2, 3], [2, 3]] = math.exp(-dt / _STOPPING_SECONDS)
    noises = np.array([steady[1], steady[1], manoeuvring[1]]) * _DENSITIES[:, None, None]
    return np.array([steady[0], stopping, manoeuvring[0]]), noises


class IMM:
    """The `imm` predictor, whose three modes are to carry on, to stop, and to change speed or turn."""

    Settings = IMMSettings

    def __init__(self, settings: IMMSettings | None = None) -> None:
        self._settings = settings or IMMSettings()

    def reset(self, setup: Setup) -> None:
        """Forget all tracks, and build the motion models for the step's length."""
        leaving = 1 - math.exp(-setup.dt / self._settings.mode_seconds)
        self._switching = (1 - leaving) * np.eye(len(MODES)) + leaving * _FIRST_WEIGHTS
        self._models = models(setup.dt)
        self._rows: dict[int, int] = {}
        self._state = (np.empty((0, len(MODES), 6)), np.empty((0, len(MODES), 6, 6)), np.empty((0, len(MODES))))

    def predict(self, tracks: Tracks, context: Context) -> Forecasts:
        """Update each track's filter with its position, and return the three weighted modes."""
        ids, noise = tracks.id.tolist(), self._settings.position_noise**2 * np.eye(2)
        known = np.array([track in self._rows for track in ids], bool)
        means = np.repeat(np.column_stack([tracks.position, tracks.velocity, np.zeros((len(ids), 2))])[:, None], 3, 1)
        covariances = np.tile(np.diag([noise[0, 0]] * 2 + [0.5] * 4), (len(ids), len(MODES), 1, 1))
        weights = np.tile(_FIRST_WEIGHTS, (len(ids), 1))
        rows = [self._rows[track] for track in ids if track in self._rows]
        old = (self._state[0][rows], self._state[1][rows], self._state[2][rows])
        imm_step(*old, tracks.position[known], noise, *self._models, self._switching)
        means[known], covariances[known], weights[known] = old
        self._rows, self._state = {track: row for row, track in enumerate(ids)}, (means, covariances, weights)

        fading = _MANOEUVRE_SECONDS * (1 - np.exp(-FORECAST_TIMES / _MANOEUVRE_SECONDS))
        slowing = _STOPPING_SECONDS * (1 - np.exp(-FORECAST_TIMES / _STOPPING_SECONDS))
        by_velocity = np.array([FORECAST_TIMES, slowing, FORECAST_TIMES])[..., None]
        by_accel = (_MANOEUVRE_SECONDS * (FORECAST_TIMES - fading))[:, None]
        paths = tracks.position[:, None, None] + means[:, :, None, 2:4] * by_velocity + means[:, :, None, 4:] * by_accel
        return Forecasts(paths, weights.copy(), np.repeat(0.8 * spread_of(tracks)[:, None], len(MODES), axis=1))


@kernel
def imm_step(
    means: Floats,
    covariances: Floats,
    weights: Floats,
    positions: Floats,
    noise: Floats,
    transitions: Floats,
    process_noises: Floats,
    switching: Floats,
) -> None:
    """Mix, predict and update (N, M, 6) means, (N, M, 6, 6) covariances and (N, M) weights in place."""
    modes, unit = weights.shape[1], np.eye(2).reshape(1, 2, 2)
    log_weights = np.empty(modes)
    for row in range(len(means)):
        old_means, old_covariances = means[row].copy(), covariances[row].copy()
        means[row], covariances[row] = 0.0, 0.0
        for mode in range(modes):
            mean, covariance = means[row, mode], covariances[row, mode]
            arriving = switching[:, mode] * weights[row]
            prior = arriving.sum()
            for source in range(modes):
                for i in range(kalman.SIZE):
                    mean[i] += arriving[source] / prior * old_means[source, i]
            for source in range(modes):
                for i in range(kalman.SIZE):
                    for j in range(kalman.SIZE):
                        apart = (old_means[source, i] - mean[i]) * (old_means[source, j] - mean[j])
                        covariance[i, j] += arriving[source] / prior * (old_covariances[source, i, j] + apart)
            batch = slice(mode, mode + 1)
            kalman.predict(means[row, batch], covariances[row, batch], transitions[mode], process_noises[mode], unit)
            x, y = positions[row, 0], positions[row, 1]
            log_weights[mode] = math.log(prior) + kalman.update(
                mean, covariance, x, y, noise[0, 0], noise[0, 1], noise[1, 1]
            )
        weights[row] = np.exp(log_weights - log_weights.max())
        weights[row] /= weights[row].sum()
