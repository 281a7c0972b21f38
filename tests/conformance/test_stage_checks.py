import threading
from pathlib import Path
from typing import ClassVar

import numpy as np
import pytest

import jaywalk
from jaywalk import Control, Detections, StageError
from jaywalk.agents.aeb import EmergencyBrake
from jaywalk.api.stage_checks import stage_checks
from jaywalk.core.world.lane_keeping import follow_route
from jaywalk.prediction.constant_velocity import ConstantVelocity


@pytest.mark.parametrize(
    ("role", "file", "stack"),
    [
        pytest.param("detection", "grid_detector", "lidar", marks=pytest.mark.slow),
        pytest.param("localization", "centroid_locator", "lidar", marks=pytest.mark.slow),
        pytest.param("perception", "object_list_box", "lidar", marks=pytest.mark.slow),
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
    assert not any(check["note"] for check in result["checks"] if "the same" in check["name"])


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


class Jittery(ConstantVelocity):
    metres = 0.01

    def predict(self, tracks, context):
        position = np.random.default_rng().normal(tracks.position, self.metres)
        return super().predict(tracks.replace(position=position), context)


class Wild(Jittery):
    metres = 0.5


class DeclaredWild(Wild):
    repeats = False


class JitteryAndRemembering(Jittery, Remembering):
    repeats = False


@pytest.mark.parametrize(
    ("stage", "result", "words"),
    [
        (Jittery, "note", "a little noise"),
        pytest.param(DeclaredWild, "note", "declares `repeats = False`", marks=pytest.mark.slow),
        pytest.param(Wild, "failed", "by much", marks=pytest.mark.slow),
        (JitteryAndRemembering, "failed", "Clear all state in reset"),
    ],
)
def test_noise_is_told_from_state_that_survives_reset(stage, result, words):
    verdicts = {check.name: check.verdict for check in stage_checks({"prediction": stage}, "ideal")}
    assert verdicts["the same after reset"].result == result and words in verdicts.pop("the same after reset").found
    assert [name for name, verdict in verdicts.items() if verdict.result == "failed"] == []


class Driver(EmergencyBrake):
    def __init__(self, accel=1.0, brake=1.0, steer=1.0):
        super().__init__()
        self.factors = accel, brake, steer

    def act(self, tracks, forecasts, context):
        accel, brake, steer = self.factors
        wanted = super().act(tracks, forecasts, context).accel
        angle = follow_route(context.ego, context.setup.route, context.setup.vehicle)
        return Control(wanted * (accel if wanted > 0 else brake), steer * angle)


@pytest.mark.parametrize(
    ("factors", "words"),
    [
        ({}, []),
        ({"accel": -1, "brake": -1}, ["`accel` has the wrong sign"]),
        ({"brake": -1}, ["the brake has the wrong sign"]),
        ({"steer": -1}, ["`steer` has the wrong sign"]),
        ({"steer": 57.3}, ["`steer` is in degrees"]),
    ],
)
def test_an_agents_signs_and_units_are_checked(factors, words):
    checks = stage_checks({"agent": Driver(**factors)}, "ideal")
    assert [check.verdict.found.split(":")[0] for check in checks if check.verdict.result != "ok"] == words


class Counted(ConstantVelocity):
    events: ClassVar = []

    def __init__(self):
        self.events.append("built")

    def close(self):
        self.events.append("closed")


def test_one_instance_serves_all_probes_and_is_closed_before_its_copy_starts():
    jaywalk.check_stage("prediction", Counted, stack="ideal")
    assert Counted.events == ["built", "closed", "built", "closed"]


class Broken(ConstantVelocity):
    def predict(self, tracks, context):
        raise jaywalk.JaywalkError("the reply's stamp is old")


def test_an_error_is_shown_once():
    (check,) = stage_checks({"prediction": Broken}, "ideal")
    assert check.verdict.result == "failed" and "the reply's stamp is old" in check.verdict.found


OWN_STAGES = """
from jaywalk.perception.locator import BoxFitLocator
from jaywalk.prediction.constant_velocity import ConstantVelocity

class Mirrored(BoxFitLocator):
    def locate(self, detections, context):
        located = super().locate(detections, context)
        return located.replace(position=located.position * (100, -100))

class Honest(ConstantVelocity):
    pass
"""


@pytest.mark.slow
def test_a_stack_file_alone_checks_its_own_stages_and_blames_only_the_wrong_one(cli):
    Path("own.py").write_text(OWN_STAGES)
    Path("my.yaml").write_text("{extends: lidar, localization: 'own.py:Mirrored', prediction: 'own.py:Honest'}")
    code, result, _ = cli("doctor", "--stack", "my.yaml", "--json")
    (failed,) = [check for check in result["checks"] if not check["passed"]]
    assert code == 3 and failed["name"] == "localization: right in its positions"
    assert "y is mirrored in the world frame" in failed["found"] and "centimetres" in failed["found"]
    assert {check["name"].split(":")[0] for check in result["checks"]} == {"localization", "prediction"}


@pytest.mark.slow
@pytest.mark.parametrize(("wiring", "is_told"), [("A", True), ("B", False)])
def test_a_suppliers_box_passes_and_as_a_tracker_is_told_to_use_perception(cli, root, wiring, is_told):
    code, result, _ = cli("doctor", "--stack", root / f"tests/cases/explain/black-box/{wiring}.yaml", "--json")
    assert code == 0 and any("as `perception`" in check["found"] for check in result["checks"]) == is_told
