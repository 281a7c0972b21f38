"""The Python functions keep their keywords, and agree with the commands."""

import inspect
from pathlib import Path

import pytest

import jaywalk

SYSTEM = "stack use agent faults repairs"
KEYWORDS = {
    "run": f"scenario seed set {SYSTEM} sim harm out report",
    "explain": "run measure harm stack use agent sim out report",
    "study": f"target seeds seed set {SYSTEM} attribute measure harm sim workers ray out report csv progress",
    "sweep": f"target doses limit confidence seeds seed set {SYSTEM} harm sim workers ray out report csv progress",
    "check": f"target baseline tolerance slack seeds seed set {SYSTEM} sim workers ray out report progress",
    "search": f"target budget keep sampler seed set confirm {SYSTEM} sim workers ray out report progress",
    "replay": "log sequence detections scores poses rate stack use faults repairs out report",
    "export": "target format out seeds seed set stack agent sim progress",
    "track": "detections format calib poses labels use scores reshape rate images out",
}
BRIEF = {"duration": 0.3}


@pytest.mark.parametrize("name", KEYWORDS)
def test_no_released_keyword_is_lost(name):
    assert set(KEYWORDS[name].split()) <= set(inspect.signature(getattr(jaywalk, name)).parameters)


def test_a_command_and_its_function_run_the_same_episodes(cli):
    keywords = {"seed": 2, "set": {"ego_kph": 45}, "stack": "surrogate", "use": {"prediction": "imm"}, "agent": "aeb"}
    keywords |= {"faults": {"detection.miss": 0.5}, "repairs": ["latency"], "report": False}
    options = ["--seed", 2, "--set", "ego_kph=45", "--stack", "surrogate", "--use", "prediction=imm", "--agent", "aeb"]
    options += ["--fault", "detection.miss=0.5", "--repair", "latency", "--no-report", "--json"]
    digest = jaywalk.run("ncap/cpna", **keywords).digest
    assert cli("run", "ncap/cpna", *options)[1]["digest"] == digest
    study = jaywalk.study("ncap/cpna", seeds=1, workers=1, **keywords)
    assert study.episodes["digest"].to_list() == [digest]
    assert cli("study", "ncap/cpna", "--seeds", 1, "--workers", 1, *options)[1]["digest"] == study.digest


def test_the_sweep_command_tells_swept_faults_from_fixed_ones(cli):
    faults = ("--fault", "latency.delay=0:0.1:0.1", "--fault", "detection.miss=1")
    options = ("--stack", "ideal", "--agent", "aeb", "--seeds", 1, "--workers", 1, "--no-report", "--csv", "--json")
    code, result, _ = cli("sweep", "ncap/cpna", *faults, *options)
    assert (code, result["faults"]) == (0, ["latency.delay"]) and Path(result["out"], "episodes.csv").is_file()
    assert [point["collision_rate"]["count"] for point in result["points"]] == [1, 1]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: jaywalk.run(BRIEF, stack=["ideal", "lidar"]), "give one stack, not 2"),
        (lambda: jaywalk.run(BRIEF, stack="ideal", sim=["embedded"] * 2), "give one sim, not 2"),
        (lambda: jaywalk.sweep(BRIEF, {"latency.delay": [0]}, agent=["aeb", "cruise"]), "give one agent, not 2"),
        (lambda: jaywalk.study([]), "target is an empty list"),
        (lambda: jaywalk.study(BRIEF, stack=[]), "stack is an empty list"),
        (lambda: jaywalk.study(BRIEF, stack="ideal", workers=0), "at least 1"),
        (lambda: jaywalk.export(BRIEF, "yolo", None), "needs a folder"),
    ],
)
def test_a_wrong_number_of_values_is_refused_before_anything_is_written(call, message):
    with pytest.raises(jaywalk.InputError, match=message):
        call()
    assert list(Path().iterdir()) == []
