import json
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

import jaywalk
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


def test_run_keeps_the_json_contract_and_writes_a_whole_folder(cli):
    code, result, _ = cli("run", "ncap/cpna", "--agent", "cruise", "--seed", 4, "--json")
    assert (code, result["scenario"], result["seed"]) == (0, "ncap/cpna", 4)
    assert (result["simulator"], result["detections"]) == ("embedded", "inferred")
    assert result["outcome"].items() >= {"collided": True, "min_gap": 0}.items()
    assert result["timing"]["steps"] == 57 and result["errors"]["localization"]["mae"] < 1
    out = Path(result["out"])
    manifest = json.loads((out / "manifest.json").read_text())
    assert (manifest["format"], manifest["digest"]) == (1, result["digest"])
    assert len(manifest["models"]["detection"]["weights_sha256"]) == 64
    assert len(pl.read_parquet(out / "ego.parquet")) == 58 and (out / "report.html").exists()

    code, explained, _ = cli("explain", out, "--json", "--no-report")
    assert (code, explained["cause"], explained["causes"]) == (0, "agent", [])
    assert explained["residual"] == explained["harm"] == result["outcome"]["harm"]


def test_the_same_seed_gives_the_same_digest_in_a_new_process(root):
    command = [sys.executable, root / "run_scenario.py", "--seed", "5", "--no-report", "--json"]
    elsewhere = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert elsewhere["digest"] == jaywalk.run(seed=5).digest
    assert jaywalk.run(seed=5, stack="ideal").digest != jaywalk.run(seed=6, stack="ideal").digest


def test_list_names_only_things_that_run(cli):
    _, listed, _ = cli("list", "--json")
    assert {"scenarios", "suites", "stacks", "agents", "faults"} <= listed.keys()
    assert cli("list", "agents", "--json")[1] == {"agents": listed["agents"]}
    for scenario in listed["scenarios"]:
        assert cli("run", scenario["name"], *IDEAL)[0] == 0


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


def test_a_failure_while_writing_leaves_no_folder(cli, monkeypatch):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("jaywalk.api.episodes.run_page", full_disk)
    code, _, said = cli("run", "--stack", "ideal", "--out", "results")
    assert code == 2 and "No space left" in said
    assert list(Path().iterdir()) == []


def test_results_are_never_overwritten(cli):
    assert [cli("run", *IDEAL, "--json")[1]["out"] for _ in range(2)] == [
        "runs/child-dart-out-seed0",
        "runs/child-dart-out-seed0-2",
    ]
    before = Path("runs/child-dart-out-seed0/manifest.json").read_bytes()
    assert cli("run", *IDEAL, "--out", "runs/child-dart-out-seed0")[0] == 2
    assert Path("runs/child-dart-out-seed0/manifest.json").read_bytes() == before


def test_a_run_folder_loads_no_code_unless_it_is_named_again(cli):
    Path("mine.py").write_text(STAGE.format("Control(0.0)"))
    code, result, _ = cli("run", "ncap/cpna", *IDEAL, "--agent", "mine.py", "--json")
    Path("mine.py").write_text("open('loaded', 'w').close()\n" + STAGE.format("Control(0.0)"))
    code, _, said = cli("explain", result["out"])
    assert code == 2 and "--agent" in said and not Path("loaded").exists()
    assert cli("explain", result["out"], "--agent", "mine.py", "--json", "--no-report")[1]["cause"] == "agent"


def test_explain_refuses_another_agent_than_the_runs(cli):
    cli("run", "ncap/cpna", *IDEAL, "--agent", "cruise", "--out", "run")
    code, _, said = cli("explain", "run", "--agent", "aeb")
    assert code == 2 and "made with cruise as its agent" in said


def test_a_file_that_exits_on_import_is_bad_input(cli):
    Path("mine.py").write_text("raise SystemExit(0)")
    assert cli("run", *IDEAL, "--agent", "mine.py")[0] == 2


def test_a_default_models_name_never_means_a_file_in_the_current_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    for file in (Path("yolo11n.pt"), cache_folder() / "yolo11n.pt"):
        file.touch()
    options = ComponentSpec.choose("detection", {"use": "yolo", "weights": "yolo11n.pt"}).options
    assert weights_file(options["weights"]) == cache_folder() / "yolo11n.pt"


def test_list_and_help_compile_nothing(python):
    code = """
import contextlib, sys
from jaywalk.cli.main import main
for command in ("list", "--help"):
    with contextlib.suppress(SystemExit):
        main([command])
print(sorted({"numba", "scipy", "polars", "matplotlib"} & sys.modules.keys()))
"""
    assert python(code).endswith("\n[]")


def test_light_commands_load_no_heavy_library(python):
    code = """
import sys, jaywalk
jaywalk.run(stack="ideal").errors, jaywalk.run(stack="surrogate").errors
print(sorted({"torch", "ultralytics", "openvino", "carla"} & sys.modules.keys()))
"""
    assert python(code) == "[]"


def test_nothing_opens_a_connection_or_touches_the_users_settings(python, tmp_path, monkeypatch):
    monkeypatch.delenv("CI", raising=False)
    for name in ("OPENVINO_TELEMETRY_OPTOUT", "YOLO_OFFLINE", "YOLO_CONFIG_DIR", "XDG_CONFIG_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(cache_folder().parent))
    monkeypatch.setenv("HOME", str(tmp_path))
    code = """
import sys
attempts = []
def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        attempts.append(arguments[-1])
        raise OSError("no network in this test")
sys.addaudithook(refuse)
import jaywalk
for engine in ("openvino", "torch"):
    jaywalk.run({"duration": 0.2}, use={"detection": {"use": "fusion", "engine": engine}}, out=engine)
import contextlib, io, pathlib
from jaywalk.cli.main import main
pathlib.Path("brief.yaml").write_text("{extends: kerb-walkers, duration: 0.3}")
for command in '''
    list
    run brief.yaml --stack camera --use prediction=modeseq --out run
    explain run --no-report
    study brief.yaml --seeds 2 --workers 1 --no-report --out study
    sweep brief.yaml --seeds 1 --workers 1 --fault latency.delay=0:0.1:0.1 --no-report
    check brief.yaml --baseline study --workers 1 --no-report
    search brief.yaml --budget 2 --workers 1 --no-report
    convert brief.yaml plain.yaml
    export brief.yaml --format kitti --seeds 1 --out drive
    track drive/label_02 --format kitti
    replay drive --no-report
    doctor --agent crawl --stack ideal
    train depth --streets 1 --steps 1
'''.strip().splitlines():
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            main(command.split())
    except SystemExit as end:
        assert end.code in (0, 4), command
print(attempts)
"""
    assert python(code) == "[]"
    assert not (tmp_path / "intel").exists() and not (tmp_path / ".config/Ultralytics").exists()
