import threading

import numpy as np
import pytest

import jaywalk
from jaywalk import Control, Detections, StageError
from jaywalk.prediction.constant_velocity import ConstantVelocity


@pytest.mark.parametrize(
    ("role", "file", "stack"),
    [
        ("detection", "grid_detector", "lidar"),
        ("localization", "centroid_locator", "lidar"),
        ("tracking", "nearest_tracker", "surrogate"),
        ("prediction", "two_mode_predictor", "surrogate"),
        ("agent", "timid_agent", "surrogate"),
    ],
)
def test_the_examples_keep_the_contract(cli, root, role, file, stack):
    path = root / "examples" / f"{file}.py"
    option = f"--agent={path}" if role == "agent" else f"--use={role}={path}"
    code, result, _ = cli("doctor", option, "--stack", stack, "--json")
    assert code == 0 and len(result["checks"]) >= 5 and all(check["passed"] for check in result["checks"])


class Remembering(ConstantVelocity):
    calls = 0

    def predict(self, tracks, context):
        self.calls += 1
        return super().predict(tracks.replace(velocity=tracks.velocity + 1 / self.calls), context)


class NeedsCompany(ConstantVelocity):
    def predict(self, tracks, context):
        return super().predict(tracks.replace(velocity=tracks.velocity - tracks.velocity[0]), context)


class Counting:
    stateless = True

    def reset(self, setup):
        self.calls = 0

    def detect(self, context):
        self.calls += 1
        return Detections(np.array([0]), np.array([0.9]), position=np.array([[self.calls, 50.0]]))


class Locked:
    def __init__(self):
        self.lock = threading.Lock()

    def reset(self, setup):
        pass

    def act(self, *_):
        return Control(0.0)


@pytest.mark.parametrize(
    ("role", "stage", "breach"),
    [
        ("prediction", Remembering, "^Not the same after reset: its output differs from step"),
        ("prediction", NeedsCompany, "^Not valid on an empty road: .*IndexError"),
        ("detection", Counting, "^Not stateless, as it claims"),
        ("agent", Locked(), "^Not the same as a worker's copy: .*cannot be sent"),
    ],
)
def test_each_breach_is_named(role, stage, breach):
    with pytest.raises(StageError, match=breach):
        jaywalk.check_stage(role, stage, stack="ideal")
