"""The filters' motion model against FilterPy's."""

import numpy as np
import pytest
from filterpy.common import Q_continuous_white_noise
from filterpy.common.kinematic import kinematic_state_transition

from jaywalk.core.kalman import motion_model


@pytest.mark.parametrize("order", [1, 2])
@pytest.mark.parametrize("dt", [0.01, 0.05, 0.1, 1 / 3])
def test_the_motion_model_is_filterpys_to_the_last_bit(order, dt):
    transition, noise = motion_model(order, dt)
    padding = (0, 2 - order)
    assert (transition == np.kron(np.pad(kinematic_state_transition(order, dt), padding), np.eye(2))).all()
    assert (noise == np.pad(Q_continuous_white_noise(order + 1, dt), padding)).all()
