"""Recorded actors give way to an ego that drives differently, but hide none of its faults."""

import numpy as np
import pytest
from drives.scripted_drives import braking, driven, ego, scenario_of, track

from jaywalk.agents.cruise import hold_speed

STEADY = ego([0, 14], [10, 10])
WAITS = ego([0, 4, 8, 12], [10, 0, 0, 8])
"""It stands with its centre at x = 20."""


def steadily(speed):
    return lambda context: hold_speed(context.ego.speed, speed, hardest_braking=9)


def hardest_braking(recording, actor):
    speeds = np.hypot(*recording.velocity[recording.valid[:, actor], actor].T)
    return -np.diff(speeds).min() / recording.dt


def queue(speed, spacing):
    return [track(f"car {n}", "car", [0, 14], [speed, speed], at=(-spacing * n, 0)) for n in (1, 2, 3)]


@pytest.mark.parametrize(("speed", "spacing"), [(10, 12), (10, 30), (30, 30)])
def test_followers_brake_in_a_chain_and_drive_on(tmp_path, speed, spacing):
    scenario = scenario_of(tmp_path, ego([0, 14], [speed, speed]), *queue(speed, spacing), duration=40)
    recording = driven(scenario, braking(since=1, until=8, decel=9))
    assert recording.outcome.ending == "goal"
    assert "car 1" in recording.gave_way
    present = recording.valid.all(axis=1)
    assert -np.diff(recording.paths[present, :, 0], axis=1).max() > 4.4 + 0.3
    assert max(hardest_braking(recording, actor) for actor in range(3)) < 8.01
    assert recording.velocity[present][-1, 0, 0] > 8


def test_a_follower_brakes_gently_for_an_ego_that_does(tmp_path):
    recording = driven(scenario_of(tmp_path, STEADY, *queue(10, 20)), braking(since=1, decel=2))
    assert recording.outcome.ending == "timeout"
    assert hardest_braking(recording, 0) < 3.3


def test_nobody_gives_way_to_the_recorded_driving_however_close(tmp_path):
    behind = track("walker", "adult", [0, 14], [1.5, 1.5], at=(40, -8.2), degrees=90)
    recording = driven(scenario_of(tmp_path, STEADY, behind, *queue(10, 5)))
    assert (recording.outcome.ending, recording.gave_way) == ("goal", {})


def test_followers_give_way_to_log_at_a_lower_speed(tmp_path):
    recording = driven(scenario_of(tmp_path, STEADY, *queue(10, 15), drive={"ego_speed": 0.5}))
    assert recording.outcome.ending == "goal"
    assert len(recording.gave_way) == 3


def test_traffic_in_other_lanes_passes_a_standing_ego(tmp_path):
    overtaking = track("overtaking", "car", [0, 14], [10, 10], at=(-20, 2.6))
    oncoming = track("oncoming", "car", [0, 14], [10, 10], at=(90, -2.6), degrees=180)
    assert driven(scenario_of(tmp_path, STEADY, overtaking, oncoming), braking(since=0, until=9)).gave_way == {}


@pytest.mark.parametrize("agent", ["planner", "blind"])
@pytest.mark.parametrize("pause", np.arange(0.5, 4, 0.5))
@pytest.mark.parametrize(("kind", "speed"), [("adult", 1.5), ("car", 8)])
def test_whoever_crossed_behind_the_recorded_ego_lets_a_late_one_pass(tmp_path, kind, speed, pause, agent):
    crossing = track("crossing", kind, [0, 14], [speed, speed], at=(60, -8.5 * speed), degrees=90)
    scenario = scenario_of(tmp_path, STEADY, crossing)
    recording = driven(scenario, braking(since=0, until=pause, then=agent if agent == "planner" else "cruise"))
    assert recording.outcome.ending == "goal"
    assert recording.gaps.min() > 0.25


def test_a_walker_waits_beside_an_ego_that_stands_on_the_crossing(tmp_path):
    walker = track("walker", "adult", [0, 14], [1.5, 1.5], at=(11, -9), degrees=90)
    recording = driven(scenario_of(tmp_path, STEADY, walker), braking(since=0.3, until=9, decel=8, then="planner"))
    assert recording.outcome.ending == "goal"
    assert recording.gave_way["walker"] > 3


def test_a_walker_who_went_first_does_not_dodge_an_ego_that_fails_to_wait(tmp_path):
    walker = track("walker", "adult", [0, 12], [1.5, 1.5], at=(26, -7.2), degrees=90)
    recording = driven(scenario_of(tmp_path, WAITS, walker), steadily(4.5))
    assert recording.outcome.contact.at_fault
    assert recording.delays[0] < 0.1


def test_a_lead_car_does_not_dodge(tmp_path):
    lead = track("lead", "car", [0, 4, 8, 12], [10, 0, 0, 8], at=(10, 0))
    recording = driven(scenario_of(tmp_path, WAITS, lead), steadily(10))
    assert recording.outcome.contact.at_fault
    assert recording.gave_way == {}


def test_a_changed_actor_never_gives_way_and_is_judged_by_fault(tmp_path):
    scenario = scenario_of(tmp_path, STEADY, *queue(10, 15), drive={"changes": {"car 1": {"delay": 0.1}}})
    recording = driven(scenario, braking(since=1, decel=3))
    assert (recording.outcome.contact.actor, recording.outcome.contact.at_fault) == (0, False)
    assert "car 1" not in recording.gave_way


@pytest.mark.parametrize("at", [-8.0, 0.0, 5.0, 9.0])
def test_nobody_appears_on_top_of_a_late_ego_or_too_close_to_avoid(tmp_path, at):
    """`at` is measured from where the ego is at 6 s."""
    newcomer = track("newcomer", "car", [6, 14], [9 if at < 0 else 2] * 2, at=(33.7 + at, 0))
    recording = driven(scenario_of(tmp_path, STEADY, newcomer), braking(since=0, until=1.5, then="planner"))
    assert recording.outcome.contact is None
    assert recording.valid.any()


def test_a_walker_who_appeared_close_ahead_of_the_recorded_ego_still_does(tmp_path):
    walker = track("walker", "adult", [5, 9], [1.5, 1.5], at=(57, -2), degrees=90)
    recording = driven(scenario_of(tmp_path, STEADY, walker, drive={"changes": {"walker": {}}}), steadily(9.8))
    assert recording.valid[:, 0].argmax() == 50
