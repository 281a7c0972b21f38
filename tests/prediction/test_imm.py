import numpy as np
import pytest
from filterpy.kalman import IMMEstimator, KalmanFilter

from jaywalk import Tracks
from jaywalk.prediction.imm import IMM, STEADY, STOPPING, imm_step, models

NOISE = np.array([[0.04, 0.01], [0.01, 0.09]])


@pytest.fixture
def context(start, context_of):
    return context_of(*start())


def test_imm_step_matches_filterpy():
    transitions, noises = models(0.1)
    switching = np.array([[0.9, 0.06, 0.04], [0.1, 0.85, 0.05], [0.1, 0.1, 0.8]])
    filters = [KalmanFilter(6, 2) for _ in transitions]
    for each, transition, noise in zip(filters, transitions, noises, strict=True):
        each.F, each.Q, each.R, each.H = transition, np.kron(noise, np.eye(2)), NOISE, np.eye(2, 6)
    reference = IMMEstimator(filters, np.array([0.5, 0.3, 0.2]), switching)
    means, covariances, weights = np.zeros((1, 3, 6)), np.tile(np.eye(6), (1, 3, 1, 1)), np.array([[0.5, 0.3, 0.2]])
    for position in np.cumsum(np.random.default_rng(0).normal(0.1, 0.1, (20, 2)), axis=0):
        reference.predict()
        reference.update(position)
        imm_step(means, covariances, weights, position[None], NOISE, transitions, noises, switching)
    assert weights[0] == pytest.approx(reference.mu)
    assert means[0] == pytest.approx(np.array([each.x.ravel() for each in filters]))


def walker(y, speed):
    return Tracks(
        np.array([4]), np.array([0]), np.array([[10.0, y]]), np.array([[0.0, speed]]), np.ones((1, 3)), np.zeros(1)
    )


@pytest.mark.parametrize(("slowing", "mode"), [(0.0, STEADY), (0.12, STOPPING)])
def test_imm_tells_walking_on_from_stopping(context, slowing, mode):
    predictor, y, speed = IMM(), 0.0, 2.0
    predictor.reset(context.setup)
    for step in range(30):
        speed *= 1 - slowing * (step >= 20)
        y += 0.1 * speed
        forecasts = predictor.predict(walker(y, speed), context)
    assert forecasts.weights[0].argmax() == mode
    assert len(predictor.predict(Tracks.empty(), context)) == 0
