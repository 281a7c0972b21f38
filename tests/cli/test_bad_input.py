"""A mistake in an option, a file or a stage gets a short message and leaves no files."""

from pathlib import Path

import pytest

from jaywalk.core.caches import cache_folder
from jaywalk.perception.camera.networks import weights_file
from jaywalk.stack.components import ComponentSpec

IDEAL = ("--stack", "ideal", "--no-report")


STAGE = """
import numpy as np
from jaywalk import *

class Mine:
    def reset(self, setup):
        print("chatter")
    def detect(self, context):
        return {0}
    def track(self, detections, context):
        return {0}
    def predict(self, tracks, context):
        return {0}
    def act(self, tracks, forecasts, context):
        return {0}
"""


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["run", "child-dartout"], "Did you mean 'child-dart-out'"),
        (["run", "cpna"], "Did you mean 'ncap/cpna'"),
        (["run", "nowhere.yaml"], "nowhere.yaml: there is no such scenario file"),
        (["run", "~nobody-at-all/a.yaml"], "no such scenario file"),
        (["run", "--out", "x" * 300], "cannot write"),
        (["study", "starter", "--measure", "hrm"], "Did you mean 'harm'"),
        (["run", "starter"], "jaywalk study"),
        (["run", "--stack", "fuson"], "Did you mean 'fusion'"),
        (["run", "--agent", "planer"], "Did you mean 'planner'"),
        (["run", "--agent", "absent:Agent"], "cannot load absent"),
        (["run", "--use", "traking=pc3t"], "Did you mean 'tracking'"),
        (["run", "--use", "prediction=imn"], "Did you mean 'imm'"),
        (["run", "--stack", "lidar", "--use", "detection=yolo"], "needs a camera"),
        (["run", "--set", "ego_kmh=30"], "Did you mean 'ego_kph'"),
        (["run", "--set", "ego_kph=-30"], "ego_kph should be at least 5, not -30"),
        (["run", "--set", "ego_kph=nan"], "ego_kph should be"),
        (["run", "--set", "ego_kph=fast"], "should be a number"),
        (["run", "--set", "light=nite"], "Did you mean 'night'"),
        (["run", "--set", "ego_kph"], "NAME=VALUE"),
        (["run", "--fault", "detection.mis=0.1"], "Did you mean 'detection.miss'"),
        (["run", "--fault", "detection.miss=2"], "takes 0 to 1, not 2"),
        (["run", "--repair", "detecton"], "Did you mean 'detection'"),
        (["run", "--sim", "embeded"], "Did you mean 'embedded'"),
        (["explain", "."], "not a run folder"),
        (["study", "startr"], "Did you mean 'starter'"),
        (["study", "starter", "--set", "lihgt=day"], "Did you mean 'light'"),
        (["sweep", "starter", "--fault", "detection.miss=0:1:0"], "FROM:TO:STEP"),
        (["sweep", "starter", "--fault", "detection.miss=0:2:1"], "takes 0 to 1"),
        (["sweep", "starter", "--fault", "detection.miss=0:1:1e-9"], "limit is 200"),
        (["list", "agnets"], "Did you mean 'agents'"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_nothing(cli, arguments, words):
    code, out, said = cli(*arguments)
    assert (code, out, said.count("\n")) == (2, "", 1)
    assert words in said
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("detection: {use: yolo, weights: gone.pt}", "gone.pt: there is no such weights file"),
        ("detection: {use: yolo, weights: stack.yaml}", "cannot load these weights"),
        (
            "tracking: {use: pc3t, serch_radius: 2}",
            "line 2: tracking.serch_radius: unknown key. Did you mean 'search_radius'",
        ),
        ("detection: {use: lidar, foo: 1}", "line 2: detection: lidar does not take these options"),
        ("latency: -1", "line 2: latency: should be greater than or equal to 0"),
        ("faults: [{kind: detection.miss, value: 1, actor: chlid}]", "Did you mean 'child'"),
    ],
)
def test_bad_stack_files(cli, content, words):
    Path("stack.yaml").write_text(f"extends: fusion\n{content}\n")
    code, _, said = cli("run", "--stack", "stack.yaml")
    assert code == 2 and words in said
    assert not Path("runs").exists()


@pytest.mark.parametrize(
    ("option", "result", "words"),
    [
        ("--use=detection=", "1 / (context.time < 0.3) and Detections.empty()", "failed at 0.3 s: ZeroDivisionError"),
        ("--use=detection=", "Detections([0], [1.0], position=[[np.nan, 0]])", "NaN or infinity in 'position'"),
        (
            "--use=detection=",
            "Detections([0], [1.0], image_box=[[1, 2, 3]])",
            "'image_box' of shape (1, 3), not (1, 4)",
        ),
        ("--use=detection=", "Detections([9], [1.0], image_box=[[1, 2, 3, 4]])", "'category' outside 0 to 5"),
        ("--use=detection=", "Detections([0], [1.0], points=[[10**7]])", "point indices outside the sweep"),
        ("--use=tracking=", "None", "NoneType instead of Tracks"),
        ("--use=tracking=", "Tracks([0], [0], None, None, None, None)", "no 'position'"),
        (
            "--use=prediction=",
            "Forecasts(np.zeros((0, 1, 15, 2)), np.ones((0, 1)), np.ones((0, 1, 15)))",
            "0 forecasts for",
        ),
        ("--agent=", "Control(np.nan)", "NaN or infinity"),
        ("--agent=", "exit(0)", "SystemExit"),
    ],
)
def test_a_broken_stage_is_named_and_leaves_nothing(cli, option, result, words):
    Path("mine.py").write_text(STAGE.format(result))
    code, out, said = cli("run", *IDEAL, f"{option}mine.py:Mine", "--out", "results", "--json")
    assert (code, out) == (3, "")
    assert words in said and "mine.py:Mine" in said and "Traceback" not in said
    assert {path.name for path in Path().iterdir()} <= {"mine.py", "__pycache__"}


def test_a_file_that_exits_on_import_is_bad_input(cli):
    Path("mine.py").write_text("raise SystemExit(0)")
    assert cli("run", *IDEAL, "--agent", "mine.py")[0] == 2


def test_a_default_models_name_never_means_a_file_in_the_current_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    for file in (Path("yolo11n.pt"), cache_folder() / "yolo11n.pt"):
        file.touch()
    options = ComponentSpec.choose("detection", {"use": "yolo", "weights": "yolo11n.pt"}).options
    assert weights_file(options["weights"]) == cache_folder() / "yolo11n.pt"
