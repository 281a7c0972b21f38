from pathlib import Path

import numpy as np
import pytest

import jaywalk
from jaywalk.core.world.kinds import Kind
from jaywalk.loop.surrogate import model as at
from jaywalk.loop.surrogate.model import BUNDLED_MODEL, ErrorModel, cell_of, parse_model
from jaywalk.stack import STAGES

STANDING = {
    "duration": 60,
    "road": {"scenery": "open"},
    "ego": {"kph": 0},
    "actors": {f"adult {n}": {"kind": "adult", "at": {"s": 13, "d": 2 * n - 3}} for n in range(4)},
}
PLACE = 6 * at.FALSE_POSITIVE_CELLS[3] + 5
"""20 to 30 m ahead, and 7 to 12 m beside the route."""
CRASHING = {
    "detection": {"detection.miss": 1},
    "localization": {"localization.range_bias": 15},
    "tracking": {"tracking.drop": 1},
    "prediction": {"prediction.speed_scale": -3},
    "latency": {"latency.delay": 1.5},
}


def known_model(path):
    """Misses in bursts, a bias, white and slow noise, and ghosts in one cell."""
    bundled = parse_model(BUNDLED_MODEL.read_bytes(), "bundled")
    model = ErrorModel(*map(np.zeros_like, bundled))._replace(
        streaks=np.ones_like(bundled.streaks), limits=bundled.limits
    )
    detection, localization, ghosts, *_ = model
    detection[:, [at.UNSEEN, at.MISSED, at.FOUND, at.SCORE, at.CATEGORIES]] = 0.3, 0.3, 0.9, 0.7, 1
    localization[..., [at.BIAS, at.WHITE, at.SLOW + 1, at.MEMORY + 1, at.STATED, at.STATED + 1]] = (
        0.4,
        0.05,
        0.1,
        0.8,
        0.1,
        0.1,
    )
    ghosts[:, PLACE] = 0.1, 0.5, 0.2, 0, 0.6, 0.6, 0.6, 0.6
    Path(path).write_bytes(model.as_bytes())
    stage = f"{{use: modelled, model: {path}}}"
    Path("known.yaml").write_text(f"extends: surrogate\ndetection: {stage}\nlocalization: {stage}")
    return "known.yaml"


@pytest.mark.slow
def test_fitting_recovers_a_known_model(cli):
    jaywalk.load_scenario(STANDING).save("standing.yaml")
    arguments = ("standing.yaml", "--stack", known_model("known.npz"), "--seeds", 4, "--workers", 1, "--out", "fit")
    code, result, _ = cli("train", "error-model", *arguments, "--json")
    assert (code, result["episodes"]) == (0, 4) and sorted(p.name for p in Path("fit").iterdir()) == [
        "error-model.npz",
        "stack.yaml",
    ]
    fitted, cell = parse_model(Path(result["model"]).read_bytes(), ""), cell_of(Kind.ADULT, 1.0, 15.5, True, 0)
    chances = fitted.detection[cell, [at.MISSED, at.FOUND], None]
    odds = chances / (1 - chances) * fitted.streaks[Kind.ADULT, [at.MISSED, at.FOUND], :2]
    assert odds / (1 + odds) == pytest.approx(np.array([[0.3, 0.3], [0.9, 0.9]]), abs=0.04)
    assert fitted.detection[cell, at.SCORE] == pytest.approx(0.7)
    found = fitted.localization[cell, 0]
    assert found[[at.BIAS, at.BIAS + 1, at.WHITE, at.SLOW + 1]] == pytest.approx((0.4, 0, 0.05, 0.1), abs=0.02)
    assert found[at.MEMORY + 1] == pytest.approx(0.8, abs=0.06)
    assert fitted.ghosts[0, PLACE, [at.BIRTHS, at.SURVIVAL]] == pytest.approx((0.1, 0.6), rel=0.1)
    # A chain that stays found at 0.9 and is found again at 0.3 is found three quarters of the time.
    errors = jaywalk.run(STANDING, stack=result["stack"], agent="cruise").errors
    assert (errors.detection.recall, errors.localization.mae) == pytest.approx((0.75, 0.41), abs=0.05)
    assert cli("train", "error-model", *arguments)[0] == 2


@pytest.mark.slow
def test_its_errors_are_about_fusions_and_it_is_labelled():
    real, modelled = (
        jaywalk.study("kerb-wait", seeds=4, stack=stack, agent="aeb", workers=1, report=False).episodes
        for stack in ("fusion", "surrogate")
    )
    for column, tolerance in (("detection_recall", 0.05), ("localization_mae", 0.1), ("tracking_velocity_error", 0.1)):
        assert modelled[column].mean() == pytest.approx(real[column].mean(), abs=tolerance)
    assert set(modelled["detections"]) == {"modelled"}


def test_it_renders_nothing_and_loads_no_network(python):
    code = """
import sys, jaywalk
timing = jaywalk.run(stack="surrogate", agent="ppo").timing
print(timing.seconds_by_stage["sensors"], sorted({"torch", "ultralytics", "openvino", "carla"} & sys.modules.keys()))
"""
    assert python(code) == "0.0 []"


def test_all_repairs_make_it_ideal_and_the_noise_seed_changes_only_the_noise():
    assert jaywalk.run(stack="surrogate", repairs=STAGES).digest == jaywalk.run(stack="ideal").digest
    other = dict.fromkeys(("detection", "localization"), {"use": "modelled", "noise_seed": 1})  # noqa: RUF024
    one, again, two = (jaywalk.run(stack="surrogate", use=use, agent="cruise") for use in (None, None, other))
    assert one.digest == two.digest and one.errors == again.errors != two.errors


@pytest.mark.parametrize("stage", STAGES)
def test_explain_names_a_planted_fault(stage):
    found = jaywalk.explain(jaywalk.run("ncap/cpfa", stack="surrogate", agent="aeb", faults=CRASHING[stage]))
    assert found.cause == stage and found.window.min_gap > 0


@pytest.mark.parametrize("content", [b"", b"PK\x03\x04", BUNDLED_MODEL.read_bytes()[:5000]], ids=len)
def test_a_damaged_model_is_named(content):
    stack = known_model("known.npz")
    Path("known.npz").write_bytes(content)
    with pytest.raises(jaywalk.InputError, match=r"known\.npz is no error model"):
        jaywalk.run(stack=stack)


def test_a_study_is_not_resumed_with_another_model():
    options = {"seeds": 1, "stack": known_model("known.npz"), "workers": 1, "report": False, "out": "study"}
    jaywalk.study("ncap/cpna", **options)
    Path("known.npz").write_bytes(BUNDLED_MODEL.read_bytes())
    with pytest.raises(jaywalk.InputError, match="other settings or code"):
        jaywalk.study("ncap/cpna", **options)
