import numpy as np
import pytest

from jaywalk.metrics.forecasts import Outcomes, forecast_scores, hits, manoeuvres, mean_precisions
from jaywalk.training.forecasting.scoring import calibration_error


def test_map_counts_a_second_hit_as_false_and_soft_map_does_not():
    hit, confidence = np.array([[True, True], [False, True]]), np.array([[0.9, 0.8], [0.7, 0.6]])
    assert mean_precisions(hit, confidence, np.array([1, 1])) == pytest.approx(((1 + 2 / 4) / 2, (1 + 2 / 3) / 2))
    assert mean_precisions(hit, confidence, np.array([0, 1])) == pytest.approx((0.75, 0.75))
    assert calibration_error(np.tile([0.75, 0.25], (4, 1)), np.array([0, 0, 0, 1])) == 0
    assert calibration_error(np.tile([0.75, 0.25], (4, 1)), np.array([0, 0, 1, 1])) == 0.25


def test_hits_manoeuvres_and_joint_scores_of_known_futures():
    future = np.array([[[11, 22, 33], [0, 0, 0]], [[10, 15 - 5j, 15 - 15j], [np.nan] * 3]], complex)
    offsets = np.array([[[1.9, 1.1j, 0], [0, 0, 2]], [[0.9, 1.9j, 1.1], [0, 0, 0]]])
    velocity = np.array([[11, 0], [11, 0]], complex)
    outcomes = Outcomes(
        future[:, :, None] + offsets[..., None], np.tile([3, 2, 1], (2, 1)), future, 0 * velocity, velocity, 3
    )
    assert hits(outcomes).tolist() == [[True, False, False], [True, True, False]]
    assert manoeuvres(outcomes).tolist() == [1, 5]
    found = forecast_scores(outcomes)
    assert (found["min_fde"], found["top1_ade"]) == pytest.approx(((0.55 + 0.9) / 2, (0.95 + 0.9) / 2))
