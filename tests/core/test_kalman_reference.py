import numpy as np
import pytest
from filterpy.common import Q_continuous_white_noise, kinematic_kf

from jaywalk.core import kalman

NOISE = np.array([[0.04, 0.01], [0.01, 0.09]])


def test_kalman_step_matches_filterpy():
    reference = kinematic_kf(2, 2, 0.1, dim_z=2, order_by_dim=False)
    reference.H = np.eye(2, 6)
    reference.Q, reference.R = Q_continuous_white_noise(3, 0.1, 3.0, block_size=2, order_by_dim=False), NOISE
    mean, covariance = np.zeros((1, 6)), np.eye(6)[None].copy()
    for position in np.random.default_rng(0).normal(size=(25, 2)):
        reference.predict()
        reference.update(position)
        kalman.predict(mean, covariance, *kalman.motion_model(2, 0.1), 3.0 * np.eye(2)[None])
        assert kalman.update(mean[0], covariance[0], *position, *NOISE.ravel()[[0, 1, 3]]) == pytest.approx(
            reference.log_likelihood
        )
    assert mean[0] == pytest.approx(reference.x.ravel())
    assert covariance[0] == pytest.approx(reference.P)
