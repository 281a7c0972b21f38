"""A recorded drive in the closed loop: its actors, the window that is played, and what it refuses."""

import copy

import gymnasium
import numpy as np
import pytest
from drives.scripted_drives import braking, driven, ego, instance_of, scenario_of, stack_with, track

import jaywalk
from jaywalk.core.errors import InputError
from jaywalk.scenarios.instance import instantiate
from jaywalk.scenarios.schema import Scenario
from jaywalk.sim.actor_tables import Capacity
from jaywalk.sim.embedded.simulator import EmbeddedSimulator

STEADY = ego([0, 10], [10, 10])


def parked(name, times, at, kind="car"):
    return track(name, kind, times, [0, 0], at=at)


def span(recording, name):
    """Return the first and the last time at which an actor is in the scene."""
    row = [actor.name for actor in recording.instance.actors].index(name)
    return tuple(recording.times[recording.valid[:, row]][[0, -1]])


def test_actors_follow_their_tables_and_come_and_go(tmp_path):
    walker = track("7", "adult", [1, 3], [1.5, 1.5], at=(40, 6), degrees=90)
    own = {"box": {"kind": "obstacle", "at": {"s": 20, "d": 8}}}
    recording = driven(scenario_of(tmp_path, STEADY, walker, actors=own))
    assert [actor.name for actor in recording.instance.actors] == ["box", "7"]
    there = recording.valid[:, 1]
    assert recording.times[there].tolist() == walker["time"].to_list()
    assert recording.boxes[there, 1, :2] == pytest.approx(walker.select("x", "y").to_numpy())
    assert recording.velocity[there, 1] == pytest.approx(np.tile((0, 1.5), (21, 1)))


@pytest.mark.parametrize("dt", [0.04, 0.25])
def test_a_window_plays_at_any_step_length_and_holds_only_its_own_actors(tmp_path, dt):
    others = parked("before", [0, 2], (5, 5)), parked("after", [7, 9], (95, 5))
    car = track("car", "car", [0, 10], [12, 12], at=(0, 3.5))
    scenario = scenario_of(tmp_path, STEADY, car, *others, drive={"start": 3.05, "seconds": 3})
    recording = driven(scenario, stack=stack_with(dt=dt))
    assert [actor.name for actor in recording.instance.actors] == ["car"]
    assert recording.outcome[:2] == ("goal", 3)
    assert recording.boxes[:, 0, 0] == pytest.approx(12 * (3.05 + recording.times))
    assert recording.ego[:, 0] == pytest.approx(10 * (3.05 + recording.times), abs=0.02)


def test_the_truth_gives_the_time_in_the_recording(tmp_path):
    walker = track("walker", "adult", [0, 10], [1, 1], at=(40, 6))
    changes = {"start": 2, "changes": {"walker": {"delay": 1.5}}}
    own = {"box": {"kind": "obstacle", "at": {"s": 20, "d": 8}}}
    simulator = EmbeddedSimulator()
    simulator.reset(instance_of(scenario_of(tmp_path, STEADY, walker, drive=changes, actors=own)), stack_with().rig)
    assert simulator.step(0, 0).truth.recording_times == pytest.approx([np.nan, 0.6], nan_ok=True)


def test_a_parked_car_outlasts_its_labels_unless_its_place_is_used(tmp_path):
    tracks = (
        parked("undisturbed", [3, 4], (50, -3)),
        parked("person", [3, 4], (50, 8), "adult"),
        parked("replaced", [3, 4], (70, 6)),
        track("next", "car", [6, 8], [5, 5], at=(62, 6)),
        parked("in the lane", [3, 4], (80, 0)),
    )
    recording = driven(scenario_of(tmp_path, STEADY, *tracks))
    assert span(recording, "undisturbed") == (0, 10)
    assert span(recording, "person") == (3, 4)
    assert span(recording, "replaced") == span(recording, "in the lane") == (0, 4)


def test_traffic_carries_on_for_a_moment_after_the_recording(tmp_path):
    lead = track("lead", "car", [0, 10], [10, 10], at=(20, 0))
    recording = driven(scenario_of(tmp_path, STEADY, lead), braking(since=1, until=7))
    assert recording.outcome.ending == "goal"
    assert span(recording, "lead") == (0, 13)
    assert recording.boxes[130, 0, 0] == pytest.approx(150)


def test_labels_that_overlap_the_recorded_ego_make_no_contact(tmp_path):
    grazed, load = parked("grazed", [0, 10], (50, -1.7)), track("load", "cyclist", [0, 10], [10, 10], at=(-1, 0))
    recording = driven(scenario_of(tmp_path, STEADY, grazed, load))
    assert recording.outcome.ending == "goal"
    assert recording.boxes[0, :, 1] == pytest.approx([-2.05])
    notes = " ".join(recording.instance.scenario.notes)
    assert "'grazed' grazes the recorded ego, and was moved by 0.35 m" in notes
    assert "'load' lies within the recorded ego, and was left out" in notes


def test_a_collision_in_the_recording_stays_one(tmp_path):
    recording = driven(scenario_of(tmp_path, STEADY, parked("hit", [0, 10], (104.1, 0))))
    assert recording.outcome.contact.at_fault
    assert "The recorded ego collides with 'hit' at 10.0 s." in recording.instance.scenario.notes


def test_meet_times_an_actor_by_the_recorded_speed(tmp_path):
    script = [{"when": {"meet": {"impact": 50}}, "do": {"kph": 5}}]
    walker = {"kind": "adult", "at": {"s": 50, "d": -4}, "heading_deg": 90, "script": script}
    scenario = scenario_of(tmp_path, ego([0, 4, 6, 14], [8, 0, 0, 12]), actors={"walker": walker})
    assert abs(driven(scenario).outcome.contact.left) < 0.05


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"ego": {"kph": 30}}, "drive.ego_speed"),
        ({"ego": {"distance": 50}}, "drive.seconds"),
        ({"road": {"lanes": 3}}, "gives the road"),
        ({"background": {"walkers": 3}}, "gives the traffic"),
        ({"drive": {"start": 10}}, "from 0 s to 10 s only"),
        ({"actors": {"van": {"kind": "van", "at": {"s": 9}}}}, "a recorded actor has that name"),
        ({"story": [{"actor": "van", "when": {"time": 1}, "do": {"kph": 9}}]}, "'van' is a recorded actor"),
    ],
)
def test_what_does_not_go_with_a_drive_is_refused(tmp_path, keys, message):
    with pytest.raises(InputError, match=message):
        instance_of(scenario_of(tmp_path, STEADY, parked("van", [0, 10], (50, -3)), **keys))


def test_a_drive_past_the_limits_is_played_in_parts(tmp_path):
    cars = [parked(str(second), [second, second + 1], (10 * second, 4)) for second in range(0, 1000, 5)]
    scenario = scenario_of(tmp_path, ego([0, 1000], [10, 10]), *cars)
    with pytest.raises(InputError, match=r"200 actors.*'drive.start' and 'drive.seconds'"):
        instance_of(scenario)
    assert len(instance_of({"drive": scenario["drive"] | {"start": 502, "seconds": 20}}).actors) == 4


@pytest.mark.parametrize(("keys", "limit"), [({}, 25), ({"duration": 30}, 30), ({"duration": 4}, 4)])
def test_the_time_limit_is_derived_unless_it_is_given_and_stays_so_when_stored(tmp_path, keys, limit):
    instance = instance_of(scenario_of(tmp_path, STEADY, **keys))
    stored = [instance.scenario.model_dump(mode="json", exclude_defaults=brief) for brief in (False, True)]
    again = [instantiate(Scenario.model_validate(content), 0) for content in stored]
    assert [each.duration for each in (instance, *again)] == pytest.approx([limit] * 3)
    assert again[0].scenario.notes == instance.scenario.notes


def test_spare_rows_a_second_reset_and_a_copy_change_nothing(tmp_path):
    scenario = scenario_of(tmp_path, STEADY, track("follower", "car", [0, 10], [10, 10], at=(-15, 0)))
    roomy, pause = EmbeddedSimulator(Capacity(8, 8)), braking(since=1, until=4)
    assert driven(scenario, pause).digest == driven(scenario, pause, simulator=roomy).digest

    def braked(simulator):
        return [simulator.step(-5, 0).truth.delays.tolist() for _ in range(20)]

    roomy.reset(roomy.instance, stack_with().rig)
    first, twin = braked(roomy), copy.deepcopy(roomy)
    assert braked(roomy) == braked(twin)
    roomy.reset(roomy.instance, stack_with().rig)
    assert braked(roomy) == first != [[0]] * 20


def test_the_env_charges_nothing_for_a_recorded_wait(tmp_path):
    env = gymnasium.make("jaywalk/Drive-v0", scenario=scenario_of(tmp_path, ego([0, 2], [0, 0])), stack="ideal")
    env.reset(seed=0)
    steps = [env.step(np.zeros(1, np.float32)) for _ in range(20)]
    assert [step[1] for step in steps] == pytest.approx([0] * 20)
    assert [step[2] for step in steps] == [False] * 19 + [True]


@pytest.mark.slow
def test_a_crash_is_saved_reported_and_explained(tmp_path):
    walker = track("walker", "adult", [0, 10], [1.5, 1.5], at=(42, -3), degrees=90)
    follower = track("follower", "car", [0, 10], [10, 10], at=(-15, 0))
    scenario = scenario_of(tmp_path, STEADY, walker, follower, drive={"changes": {"walker": {"delay": 2}}})
    faults, out = {"detection.miss": 1.0}, tmp_path / "run"
    run = jaywalk.run(scenario, stack="lidar", faults=faults, out=out)
    assert run.outcome.at_fault
    assert run.as_json()["actors_react_to_ego"]
    assert "rendered afresh" in (out / "report.html").read_text()
    assert jaywalk.explain(out, report=False).as_json()["cause"] == "detection"
    assert list(jaywalk.run(scenario, stack="ideal").as_json()["gave_way"]) == ["follower"]
