import numpy as np
import pytest

from jaywalk.prediction.histories import Histories
from jaywalk.prediction.resampling import resampling


def test_a_history_keeps_its_gaps_and_times_are_resampled_linearly():
    histories = Histories((0, 0.1, 0.2), 0.1, 1)
    for ids, states in (([7, 3], [1, 10]), ([3], [20]), ([9, 7, 3], [5, 3, 30])):
        found = histories.add(np.array(ids), np.array(states, complex)[:, None])
    assert np.nan_to_num(found[..., 0].real).tolist() == [[5, 0, 0], [3, 0, 1], [30, 20, 10]]
    assert np.array([2, 6]) @ resampling(np.array([1, 2]), np.array([0.5, 1.5, 3])) == pytest.approx([1, 4, 10])
