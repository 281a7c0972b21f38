import pytest

from jaywalk.core.errors import InputError
from jaywalk.stack.config import Stack


def test_simulated_weights_are_no_default_elsewhere_but_stay_where_they_are_named():
    def names(stack, **use):
        parts = Stack.load(stack, use).for_simulator("carla://localhost:2000").components
        return parts["localization"].name, parts["tracking"].options["appearance"], parts["prediction"].name

    assert names("camera") == names({"extends": "camera", "latency": 0}) == ("ground-plane", False, "kinematic")
    assert names({"extends": "camera", "tracking": "deepsort"}, localization="cdr", prediction="modeseq") == (
        "cdr",
        True,
        "modeseq",
    )
    with pytest.raises(InputError, match="lidar-rule needs a lidar"):
        Stack.load("camera", {"localization": "lidar-rule"})
