"""How an interpreter and its class are named, and what results then record and allow."""

import json
import os
import sys
import venv
from pathlib import Path

import cloudpickle
import gymnasium
import pytest

import jaywalk
from jaywalk.experiments.executors.shipping import pack_for_cluster
from jaywalk.experiments.executors.tasks import Job
from jaywalk.experiments.gate.baseline import Baseline
from jaywalk.results.reproduction import system_arguments
from jaywalk.stack.components import ComponentSpec, needs_consent
from jaywalk.stack.config import Stack

SHORT = {"road": {"scenery": "open"}, "duration": 0.5}


@pytest.mark.parametrize("given", ["../env", "../env/bin/python", "on-the-path"])
def test_the_path_starts_at_the_yaml_file_and_keeps_the_link(given, agent, write, bare_python, monkeypatch):
    Path("env").symlink_to(Path(bare_python).parents[1])
    Path(bare_python).with_name("on-the-path").unlink(missing_ok=True)
    Path(bare_python).with_name("on-the-path").symlink_to("python")
    monkeypatch.setenv("PATH", str(Path(bare_python).parent))
    spec = ComponentSpec.choose("agent", write("in/a.yaml", f"use: ../{agent()['use']}\npython: {given}"))
    assert Path(spec.describe()["python"]).parent == Path(bare_python).parent


def test_it_sees_none_of_jaywalks_packages(agent, drive, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(sys.path))
    with pytest.raises(jaywalk.StageError, match="No module named 'pydantic'"):
        drive(agent("import pydantic"))


def test_a_module_in_the_working_folder_hides_no_standard_one(agent, drive, write):
    write("socket.py", "raise SystemExit")
    drive(agent())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"python": "./none"}, "'./none' is neither. If it is an option of your class"),
        ({"python": 3.9}, "'3.9' is neither"),
        ({"use": "absent.py"}, "cannot load absent.py"),
        ({"use": "mine.py:Mein"}, "unknown class 'Mein'"),
        ({"use": "mine.py:Control"}, "does not take these options"),
        ({"use": "json:JSONDecoder"}, "has no method 'reset'"),
        ({"use": "jaywalk.stack.config:Stack"}, "unless you install this version of jaywalk"),
        ({"radius": 2}, "does not take these options"),
        ({"use": "aeb"}, "python: unknown key"),
    ],
)
def test_a_wrong_name_is_an_input_error(change, message, agent):
    with pytest.raises(jaywalk.InputError, match=message):
        ComponentSpec.choose("agent", agent() | change)


def test_an_environment_without_numpy_is_told_so(agent):
    venv.create("empty", symlinks=True)
    with pytest.raises(jaywalk.InputError, match=r"needs Python 3\.9 or later, and NumPy: No module named 'numpy'"):
        ComponentSpec.choose("agent", agent() | {"python": "empty"})


def test_a_package_beside_the_yaml_file_is_found_and_its_inputs_are_listed(write, drive, bare_python):
    text = """
        import json
        from jaywalk import Control
        from . import tuning

        class Mine:
            def __init__(self, gains):
                self.gain = json.load(open(gains))
                open("project/log.txt", "w").close()
                open("project/log.txt").close()
            def reset(self, setup):
                pass
            def act(self, tracks, forecasts, context):
                import late
                return Control(tuning.ACCEL * self.gain * late.FACTOR)
    """
    files = {"gains.json": "2", "late.py": "FACTOR = 1", "own/__init__.py": "", "own/mine.py": text}
    files["own/tuning.py"] = "ACCEL = -1"
    for name, content in files.items():
        write(f"project/{name}", content)
    spec = write("project/agent.yaml", f"use: own.mine:Mine\ngains: gains.json\npython: {bare_python}")
    run = drive(spec)
    assert [file["path"] for file in run.as_json()["files"]] == [f"project/{name}" for name in files]
    # The edit keeps the size and the time, so Python's own bytecode would pass for current.
    stat = Path("project/own/tuning.py").stat()
    os.utime(write("project/own/tuning.py", "ACCEL = -2"), ns=(stat.st_atime_ns, stat.st_mtime_ns))
    assert drive(spec).digest != run.digest


@pytest.mark.parametrize("entry", [{"use": "ROS2"}, {"use": "leaderboard"}, {"use": "aeb", "python": "sh"}])
def test_whatever_may_start_a_program_needs_consent(entry):
    assert needs_consent(entry) and not needs_consent({"use": "aeb"})


def planted_interpreter(write):
    Path(write("planted", "#!/bin/sh\ntouch started")).chmod(0o755)
    return str(Path("planted").absolute())


def test_a_run_folder_starts_no_interpreter(agent, drive, write):
    drive(mapping := agent(), out="run", report=False)
    manifest = Path("run/manifest.json")
    manifest.write_text(manifest.read_text().replace(mapping["python"], planted_interpreter(write)))
    with pytest.raises(jaywalk.InputError, match="never loads code by itself"):
        jaywalk.explain("run")
    assert not Path("started").exists()


def test_a_stored_stack_cannot_take_its_stages_from_a_file(drive, write):
    drive("aeb", out="run", report=False)
    content = json.loads(Path("run/manifest.json").read_text())
    stack = f"extends: ideal\ntracking: {{use: 'json:Any', python: {planted_interpreter(write)}}}"
    content["config"]["stack"] = {"extends": write("run/stack.yaml", stack)}
    write("run/manifest.json", json.dumps(content))
    with pytest.raises(jaywalk.InputError, match="damaged"):
        jaywalk.explain("run")
    assert not Path("started").exists()


@pytest.mark.slow
def test_explain_gives_the_same_answer(root, bare_python):
    def explain(**python):
        tracker = {"use": f"{root}/examples/nearest_tracker.py", **python}
        run = jaywalk.run(
            "ncap/cpna", stack="ideal", use={"tracking": tracker}, agent="aeb", faults={"latency.delay": 1}
        )
        return jaywalk.explain(run)

    here, there = explain(), explain(python=bare_python)
    assert there.cause == here.cause == "latency" and there.shares == pytest.approx(here.shares)


@pytest.mark.slow
def test_a_study_goes_on_after_a_crash_and_resumes_only_with_the_same_files(agent, write):
    write("tuning.py", "ACCEL = 0")
    mapping = agent("import tuning; os.path.exists('once') or (open('once', 'w'), os._exit(1))")
    study = jaywalk.study(SHORT, seeds=3, stack="ideal", agent=mapping, workers=1, out="study", report=False)
    errors = study.episodes["error"].drop_nulls().to_list()
    assert len(study.episodes) == 3 and len(errors) == 1 and "exited with code 1" in errors[0]
    assert [file["path"] for file in study.files] == ["mine.py", "tuning.py"]
    assert Path("closed.txt").read_text() == "closed\n"
    write("tuning.py", "ACCEL = 1")
    with pytest.raises(jaywalk.InputError, match=r"differs in tuning\.py"):
        jaywalk.study(SHORT, seeds=3, stack="ideal", agent=mapping, workers=1, out="study", report=False)


def test_an_environment_keeps_one_interpreter_until_it_is_closed(root, bare_python, left_behind):
    tracker = {"use": f"{root}/examples/nearest_tracker.py", "python": bare_python}
    with gymnasium.make("jaywalk/Drive-v0", scenario="ncap/cpna", stack="ideal", use={"tracking": tracker}) as env:
        env.reset(seed=0)
        processes = left_behind()
        env.reset(seed=1)
        env.step(env.action_space.sample())
        assert processes and left_behind() == processes
    assert not left_behind()


@pytest.mark.slow
def test_a_baseline_is_checked_with_the_named_interpreter_and_starts_no_other(agent, write):
    scenario, mapping, planted = write("short.yaml", "duration: 0.5"), agent(), planted_interpreter(write)
    jaywalk.study(scenario, seeds=2, stack="ideal", agent=mapping, workers=1, out="base", report=False)
    for file in Path("base").glob("*.json"):
        file.write_text(file.read_text().replace(mapping["python"], planted))
    with pytest.raises(jaywalk.InputError, match="an agent of your own"):
        jaywalk.check(scenario, "base", workers=1, report=False)
    current = Stack.load("ideal"), ComponentSpec.choose("agent", mapping)
    rebuilt = Baseline.load(Path("base"), None, None).system_to_rerun(*current)
    assert rebuilt[1].describe()["python"] == mapping["python"]
    checked = jaywalk.check(scenario, "base", agent=mapping, workers=1, report=False)
    assert checked.verdict == "pass" and not Path("started").exists()


@pytest.mark.slow
def test_doctor_checks_it(root, bare_python, cli):
    tracker = f"tracking={{use: {root}/examples/nearest_tracker.py, python: {bare_python}}}"
    code, out, _ = cli("doctor", "--use", tracker, "--stack", "ideal")
    assert code == 0 and "the same after reset" in out


def test_the_command_that_repeats_an_episode_names_the_interpreter(agent):
    spec = ComponentSpec.choose("agent", mapping := agent())
    again = ComponentSpec.choose("agent", system_arguments(Stack.load("ideal"), spec, "embedded", Path())[-1])
    assert again.describe() == {"use": f"{Path('mine.py').absolute()}:Mine", "python": mapping["python"]}


def test_a_cluster_gets_the_interpreters_path_and_not_its_file(agent, drive):
    spec = ComponentSpec.choose("agent", agent("return Control(-1)"))
    packed = pack_for_cluster(Job([(Stack.load("ideal"), spec)], print))
    assert len(packed) < 100_000 and drive(cloudpickle.loads(packed).drivers[0][1]).digest == drive(spec).digest


def test_an_agents_own_sensors_are_refused_rather_than_ignored(write, bare_python):
    methods = "".join(f"    def {name}(self, *_): ...\n" for name in ("reset", "act", "sensor_config"))
    with pytest.raises(jaywalk.InputError, match="works only in jaywalk's own interpreter"):
        ComponentSpec.choose("agent", {"use": write("own.py", f"class Own:\n{methods}"), "python": bare_python})
