"""Scripts, traffic and walkers."""

import numpy as np
import pytest

import jaywalk
from jaywalk.core.geometry.boxes import box_gap
from jaywalk.core.world.road import Light


def watch(simulator, seconds):
    return [simulator.step(0.0, 0.0).truth for _ in range(round(10 * seconds))]


def column(truths, name, actor=0):
    return np.array([getattr(truth.actor_states, name)[actor] for truth in truths])


def test_script_fires_in_order_and_between_steps(start):
    script = [
        {"when": {"time": 0.25}, "do": {"kph": 7.2, "accel": 4}},
        {"when": {"after": 2.0}, "do": {"turn_back": True}},
    ]
    simulator, first = start({"a": {"kind": "adult", "at": {"s": 20, "d": -6}, "heading_deg": 90, "script": script}})
    moved = column(watch(simulator, 3), "position")[:, 1] - first.truth.actor_states.position[0, 1]
    assert moved[19] == pytest.approx(0.5 + 2 * 1.25)
    assert moved[29] == pytest.approx(3.5 - 0.5 - 2 * 0.25)


def test_a_trigger_waits_for_the_ego_and_a_path_ends(start):
    script = [{"when": {"ego_seconds": 2}, "do": {"kph": 6}}]
    actor = {"kind": "adult", "at": {"s": 50, "d": -8}, "path": [{"s": 50, "d": -4}], "script": script}
    truths = watch(start({"a": actor}, ego={"kph": 36})[0], 8)
    speeds = column(truths, "velocity")[:, 1]
    assert truths[np.argmax(speeds > 0)].time == pytest.approx(3.1, abs=0.11)
    assert speeds[-1] == 0
    assert truths[-1].actor_states.position[0, 1] == pytest.approx(-1.75 - 4, abs=0.02)


def test_a_lane_change_ends_where_it_should(start):
    script = [{"do": {"shift": -3.5, "shift_seconds": 2}}]
    truths = watch(start({"a": {"kind": "car", "at": {"s": 20, "d": 3.5}, "kph": 30, "script": script}})[0], 3)
    assert column(truths, "position")[[9, 29], 1] == pytest.approx([0, -1.75])


@pytest.mark.parametrize("obstacle", [{"kind": "van", "at": {"s": 70}}, {"kind": "adult", "at": {"s": 70}}])
def test_traffic_stops_behind_what_is_in_its_lane(start, obstacle):
    car = {"kind": "car", "at": {"s": 10}, "kph": 50, "behaviour": "traffic"}
    actor_states = watch(start({"car": car, "obstacle": obstacle})[0], 25)[-1].actor_states
    assert actor_states.velocity[0, 0] < 0.05
    assert 1 < box_gap(*actor_states.boxes) < 3


def test_traffic_keeps_to_signals_and_never_collides(start):
    simulator, first = start(road={"kind": "junction"}, ego={"kph": 0, "start": 70}, background={"traffic": 14})
    truths, actors = [first.truth, *watch(simulator, 45)], simulator.world.instance.actors
    crossings = 0
    for actor, placed in enumerate(actors):
        fronts = (
            np.array([placed.path.project(*place[:2])[0] for place in column(truths, "position", actor)])
            + placed.size[0] / 2
        )
        if placed.stop and fronts[0] < placed.stop[0] - 12 and fronts[-1] > placed.stop[0]:
            crossings += 1
            assert placed.stop[1].light(truths[np.argmax(fronts > placed.stop[0])].time) != Light.RED
    assert crossings >= 4
    boxes = [truth.actor_states.boxes for truth in truths[::5]]
    assert min(box_gap(each[i], each[j]) for each in boxes for i in range(len(actors)) for j in range(i)) > 0


def test_walkers_step_round_each_other(start):
    one = {"kind": "adult", "at": {"s": 10, "d": -3}, "kph": 5, "behaviour": "walker"}
    truths = watch(start({"one": one, "other": one | {"at": {"s": 22, "d": -3}, "heading_deg": 180}})[0], 9)
    apart = column(truths, "position", 0) - column(truths, "position", 1)
    assert apart[-1, 0] > 5
    assert np.linalg.norm(apart, axis=1).min() > 0.55


def cross_before_the_ego(start, ego_distance, **temperament):
    walker = {"kind": "adult", "at": {"s": ego_distance, "d": -4}, "path": [{"s": ego_distance, "d": 7}], "kph": 5}
    simulator, _ = start({"a": walker | {"behaviour": "walker", "temperament": temperament}}, ego={"kph": 36})
    truths = watch(simulator, 12)
    return column(truths, "position")[:, 1] + 1.75, column(truths, "velocity")[:, 1], any(t.contact for t in truths)


def test_a_walker_waits_for_a_gap_unless_it_ignores_the_car(start):
    across, _, hit = cross_before_the_ego(start, 29)
    assert not hit and across[:29].max() < -1.75 and across[-1] > 5
    assert cross_before_the_ego(start, 29, ignore=1)[2]


def test_a_walker_may_run_turn_back_or_hesitate(start):
    assert cross_before_the_ego(start, 45, gap=0, run=1)[1].max() > 3
    assert cross_before_the_ego(start, 40, gap=0, turn_back=1)[0][-1] < -3
    across, speeds, _ = cross_before_the_ego(start, 150, hesitate=1)
    assert ((speeds < 0.05) & (across > -1.75) & (across < 0)).any()


def test_busy_street_keeps_thirty_actors_in_range():
    recording = jaywalk.run("busy-street", stack="ideal").episode.recording
    assert (np.linalg.norm(recording.boxes[..., :2] - recording.ego[:, None, :2], axis=2) < 80).sum(axis=1).min() >= 30
