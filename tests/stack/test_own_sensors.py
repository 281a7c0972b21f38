"""An agent that decides the rig and the step, at every place where a stack meets an agent."""

import json
from pathlib import Path

import pytest
import yaml
from leaderboard_agents import (
    EXAMPLE,
    LIDAR,
    OPEN,
    SPEED,
    in_bare_python,  # noqa: F401
    notes,
    write_agent,
)

import jaywalk
from jaywalk import Control
from jaywalk.core.errors import InputError
from jaywalk.stack.system import System

RIG = {"cameras": [], "lidar": {"beams": 8, "columns": 64}}
AHEAD = {"road": {"scenery": "open"}, "duration": 2.5, "actors": {"walker": {"kind": "adult", "at": {"s": 10}}}}


class OwnSensors:
    def sensor_config(self):
        return {"rig": RIG, "step": 0.05}

    def reset(self, setup):
        assert (setup.dt, setup.rig.lidar.beams, setup.rig.cameras) == (0.05, 8, ())

    def act(self, tracks, forecasts, context):
        return Control(-6.0 if context.time > 0.39 else 0.0)


def joined(**keywords):
    return System.of(agent=OwnSensors, **keywords).build("embedded")[0]


def test_by_default_nothing_is_left_of_the_stack(caplog):
    stack = joined(stack="fusion")
    assert (stack.name, stack.components, stack.latency, stack.dt) == ("sensors", {}, 0, 0.05)
    assert stack.rig.lidar.beams == 8 and not caplog.messages


def test_the_users_latency_faults_and_repairs_stay(caplog):
    stack = joined(stack={"extends": "lidar", "tracking": "oracle", "latency": 0.3}, faults={"detection.blur": 2})
    assert (stack.components, stack.latency, [fault.kind for fault in stack.faults]) == ({}, 0.3, ["detection.blur"])
    assert caplog.messages[-1].endswith("these do not run: the tracking stage oracle.")
    assert joined(repairs=["weather"]).repairs == {"weather"}


def test_a_fault_of_a_stage_is_refused():
    with pytest.raises(InputError, match="no detection stage"):
        joined(faults={"detection.miss": 0.5})


def test_a_bad_answer_is_refused():
    class Hasty(OwnSensors):
        def sensor_config(self):
            return {"step": 0}

    with pytest.raises(InputError, match=r"sensor_config of the agent .*step"):
        jaywalk.run(OPEN, agent=Hasty)


def test_an_agent_that_needs_tracks_is_warned_of_a_stack_without_them(caplog):
    System.of("sensors", agent="aeb").build("embedded")
    System.of("sensors", agent="cruise").build("embedded")
    assert caplog.messages == ["aeb drives by tracks. sensors has no tracker, so it gets none, and sees nothing."]


def test_the_figures_do_not_depend_on_the_step():
    class Slower(OwnSensors):
        def sensor_config(self):
            return {"rig": RIG}

        def reset(self, setup):
            assert setup.dt == 0.1

    stack = {"extends": "sensors", "latency": 0.2}
    fine, coarse = (jaywalk.run(AHEAD, stack=stack, agent=agent).outcome for agent in (OwnSensors, Slower))
    assert fine.collided and fine.hard_brakes == coarse.hard_brakes == 1
    for name in ("time", "impact_speed", "harm", "peak_decel", "brake_ttc"):
        assert getattr(fine, name) == pytest.approx(getattr(coarse, name), rel=0.01)


@pytest.mark.slow
def test_a_study_gives_each_agent_its_own_stack():
    study = jaywalk.study(OPEN, seeds=1, stack=["ideal", "lidar"], agent=["aeb", OwnSensors], workers=1, report=False)
    assert study.failed == 0 and study.episodes["stack"].to_list() == ["ideal", "sensors", "lidar"]


def test_a_rig_value_cannot_be_swept():
    with pytest.raises(InputError, match="decides its own rig"):
        jaywalk.sweep(OPEN, {"rig.lidar.range": [50, 20]}, agent=OwnSensors, seeds=1)


@pytest.mark.slow
def test_each_route_gets_a_new_leaderboard_agent_in_the_same_process():
    step = "self.steps = getattr(self, 'steps', 0) + 1\nnote(self.steps, timestamp, os.getpid())"
    assert jaywalk.study(OPEN, seeds=2, agent=write_agent(step=step), workers=1, report=False).failed == 0
    assert [note[:2] for note in notes()] == [[1, 0.05], [2, 0.1]] * 2 and len({note[2] for note in notes()}) == 1


def test_a_run_folder_does_not_start_its_leaderboard_agent():
    jaywalk.run(OPEN, agent=write_agent(rest="def setup(self, config):\n    note()"), out="run", report=False)
    Path("notes.txt").unlink()
    with pytest.raises(InputError, match="name it again with --agent"):
        jaywalk.explain("run")
    assert not Path("notes.txt").exists()


@pytest.mark.slow
def test_a_leaderboard_agents_crash_is_explained_from_its_folder(cli):
    Path("ahead.yaml").write_text(yaml.safe_dump(AHEAD | {"actors": {"walker": {"kind": "adult", "at": {"s": 16}}}}))
    assert (
        cli(
            "run",
            "ahead.yaml",
            "--agent",
            EXAMPLE,
            "--fault",
            "detection.lidar_dropout=1",
            "--out",
            "run",
            "--no-report",
        )[0]
        == 0
    )
    code, found, _ = cli("explain", "run", "--agent", EXAMPLE, "--json", "--no-report")
    assert (code, found["cause"]) == (0, "sensor_faults")
    assert "leaderboard_agent.py" in json.dumps(json.loads(Path("run/manifest.json").read_text())["files"])


@pytest.mark.slow
def test_the_gate_finds_a_leaderboard_agent_that_no_longer_brakes():
    scenario, keywords = AHEAD | {"duration": 2}, {"workers": 1, "report": False}
    agent = write_agent([SPEED], "control.brake = 1.0")
    Path("old.py").write_text(Path("mine.py").read_text())
    jaywalk.study(scenario, seeds=2, agent=agent, out="baseline", **keywords)
    assert jaywalk.check(scenario, "baseline", agent=agent, **keywords).is_exact
    worse = write_agent([SPEED, LIDAR | {"z": 2.5}], "control.throttle = 0.2")
    checked = jaywalk.check(scenario, "baseline", agent=worse, baseline_agent=agent | {"agent": "old.py"}, **keywords)
    assert checked.verdict == "fail"


@pytest.mark.slow
def test_a_sweep_a_search_and_the_doctor_take_its_rig():
    keywords = {"agent": OwnSensors, "workers": 1, "report": False}
    sweep = jaywalk.sweep(AHEAD, {"latency.delay": [0, 0.5]}, seeds=1, **keywords)
    assert sweep.points[0].harm.value < sweep.points[1].harm.value
    found = jaywalk.search("kerb-wait", budget=2, keep=0, agent=OwnSensors, workers=1)
    assert (found.stack, found.confirmed_on, found.failed) == ("sensors", None, 0)
    jaywalk.check_stage("agent", OwnSensors)


@pytest.mark.jaywalk(OPEN, agent=OwnSensors, seeds=1)
def test_the_marker_takes_its_rig(episode):
    assert episode.timing.steps == 2
