"""The ego on a recorded drive: the agent `log`, the set speed, and what counts as success."""

import numpy as np
import pytest
from drives.scripted_drives import braking, driven, ego, instance_of, scenario_of, stack_with, track

import jaywalk
from jaywalk.agents.cruise import hold_speed
from jaywalk.metrics.safety import assess_safety

EGOS = {
    "red light": ego([0, 2, 7, 12, 17, 19], [10, 10, 0, 0, 10, 10]),
    "standing": ego([0, 6], [0, 0], degrees=70),
    "ends standing": ego([0, 1, 5, 12], [8, 8, 0, 0]),
    "creeping": ego([0, 2, 4, 6, 10], [0, 0.4, 0, 0.3, 0.3], curvature=0.1),
    "tight turn": ego([0, 6], [4, 4], curvature=1 / 6),
    "hard stop": ego([0, 1, 3.5, 5], [15, 15, 0, 0]),
    "motorway": ego([0, 3, 6], [30, 33, 28], curvature=1 / 500, at=(4e5, 5e6)),
}
STOP_LINE = 45.0


@pytest.mark.parametrize("latency", [0.0, 0.1])
@pytest.mark.parametrize("name", EGOS)
def test_log_is_where_the_recorded_ego_was_at_every_step(tmp_path, name, latency):
    recording = driven(scenario_of(tmp_path, EGOS[name]), stack=stack_with(latency=latency))
    assert recording.outcome.ending == "goal"
    assert len(recording.ego) == len(EGOS[name])
    assert np.hypot(*(recording.ego[:, :2] - EGOS[name].select("x", "y").to_numpy()).T).max() < 0.25


@pytest.mark.parametrize("agent", ["log", "planner", "aeb", "cruise"])
@pytest.mark.parametrize("name", ["red light", "standing", "ends standing", "creeping"])
def test_an_agent_that_keeps_the_profile_is_charged_with_nothing(tmp_path, name, agent):
    safety = assess_safety(driven(scenario_of(tmp_path, EGOS[name]), agent))
    assert (safety.ending, safety.speeding, safety.dawdling, safety.needless_brakes) == ("goal", 0, 0, 0)
    assert abs(safety.time_lost) < 0.5


@pytest.mark.parametrize("agent", ["planner", "aeb", "cruise", "crawl"])
def test_bundled_agents_keep_a_recorded_wait(tmp_path, agent):
    recording = driven(scenario_of(tmp_path, EGOS["red light"]), agent)
    assert recording.ego[:120, 0].max() < STOP_LINE + 0.3


def test_a_recorded_hard_brake_is_not_needless(tmp_path):
    safety = assess_safety(driven(scenario_of(tmp_path, EGOS["hard stop"])))
    assert (safety.hard_brakes, safety.needless_brakes, safety.speeding) == (1, 0, 0)


def test_a_late_ego_does_not_repeat_a_stop_that_is_over(tmp_path):
    recording = driven(scenario_of(tmp_path, EGOS["red light"]), braking(since=0, until=14))
    at_the_line = np.abs(recording.ego[:, 0] - STOP_LINE) < 10
    assert recording.ego[at_the_line, 3].min() > 4
    safety = assess_safety(recording)
    assert safety.ending == "goal"
    assert safety.time_lost == pytest.approx(safety.time - 19, abs=0.2)


def test_an_ego_that_drives_through_a_recorded_wait_is_speeding(tmp_path):
    scenario = scenario_of(tmp_path, EGOS["red light"])
    safety = assess_safety(driven(scenario, lambda context: hold_speed(context.ego.speed, 10)))
    assert safety.speeding == pytest.approx(10)
    assert safety.time_lost == pytest.approx(-10, abs=0.2)


def test_the_routes_speed_is_the_usual_one_whatever_the_waits(tmp_path):
    assert instance_of(scenario_of(tmp_path, EGOS["red light"])).route.speed == pytest.approx(8.15, abs=0.05)


@pytest.mark.parametrize("name", ["red light", "ends standing"])
def test_an_agent_that_just_stops_does_not_succeed(tmp_path, name):
    beside = track("parked", "car", [0, 12], [0, 0], at=(12, -2.1))
    assert driven(scenario_of(tmp_path, EGOS[name], beside), braking(since=0)).outcome.ending == "timeout"


def test_an_ego_may_wait_further_back_in_a_queue(tmp_path):
    lead = track("lead", "car", [0, 12], [0, 0], at=(30, 0))
    recording = driven(scenario_of(tmp_path, EGOS["ends standing"], lead), braking(since=2, decel=8))
    assert recording.outcome.ending == "finished"


@pytest.mark.parametrize("kind", ["car", "adult", "obstacle"])
@pytest.mark.parametrize("agent", ["planner", "aeb"])
def test_an_agent_gets_past_what_the_recorded_ego_squeezed_past(tmp_path, agent, kind):
    standing = track("standing", kind, [0, 10], [0, 0], at=(30, -1.0 - (0.9 if kind == "car" else 0.25)))
    assert driven(scenario_of(tmp_path, ego([0, 10], [6, 6]), standing), agent).outcome.ending == "goal"


def test_the_planner_does_not_edge_into_what_stands_in_its_path(tmp_path):
    box = {"kind": "obstacle", "at": {"s": 30, "d": -1.3}}
    recording = driven(scenario_of(tmp_path, ego([0, 10], [6, 6]), actors={"box": box}), "planner")
    assert recording.outcome.ending == "finished"


def test_the_ego_waits_where_the_recorded_one_backed_up(tmp_path):
    recording = driven(scenario_of(tmp_path, ego([0, 2, 3, 4, 7, 9], [3, 0, -1, 0, 3, 3])))
    assert recording.outcome[:2] == ("goal", 9)
    assert recording.ego[25:50, 0] == pytest.approx(3, abs=0.15)
    assert (
        "The recorded ego backs up by 1.0 m. In the loop it waits there instead." in recording.instance.scenario.notes
    )


def test_log_holds_the_set_speed_without_a_drive():
    assert jaywalk.run({}, stack="ideal", agent="log").digest == jaywalk.run({}, stack="ideal", agent="cruise").digest
