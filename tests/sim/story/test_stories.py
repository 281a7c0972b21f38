"""Checks, events and actions, against motions that can be worked out by hand."""

import math

import numpy as np
import pytest
from hypothesis import given, strategies as st

import jaywalk

GO = {"kph": 36, "seconds": 0}
ROAD = {"scenery": "open", "lanes": 3, "length": 900}


def car(s, d=3.5, **more):
    return {"kind": "car", "size": [4, 2, 1.5], "at": {"s": s, "d": d}} | more


def play(actors, story=(), agent="cruise", seconds=8, **body):
    """Each actor's (steps, 4) s, d, heading and speed, beside an ego at 10 m/s."""
    scenario = {
        "duration": seconds,
        "road": ROAD,
        "ego": {"kph": 36, "distance": 400},
        "actors": actors,
        "story": story,
    }
    recording = jaywalk.run(scenario | body, stack="ideal", agent=agent).episode.recording
    boxes = recording.boxes[:, :, :3] - (40, recording.ego[0, 1], 0)
    return dict(zip(actors, np.dstack([boxes, np.hypot(*recording.velocity.T).T]).swapaxes(0, 1), strict=True))


def fired_at(when, others=None, story=(), **body):
    """When a standing probe set off at 10 m/s."""
    probe = play({"probe": car(300, 7), **(others or {})}, [*story, {"actor": "probe", "when": when, "do": GO}], **body)
    return None if probe["probe"][-1, 3] == 0 else 8 - (probe["probe"][-1, 0] - 300) / 10


SLOW = {"slow": car(50, kph=18)}
BY_EGO = {"actors": ["ego"], "to": "slow", "rule": "<="}


@pytest.mark.parametrize(
    ("check", "time"),
    [
        ({"of": "time", "value": 1.234}, 1.234),
        ({"of": "time", "value": 1.234, "delay": 2.5}, 3.734),
        ({"of": "time", "value": 1.234, "edge": "rising", "delay": 0.03}, 1.264),
        ({"of": "time", "rule": "<", "value": 2.05, "edge": "falling"}, 2.05),
        ({"of": "time", "rule": "<", "value": 2.05, "edge": "rising"}, None),
        ({"of": "travelled", "actors": ["ego", "slow"], "value": 12.3}, 1.23),
        ({"of": "travelled", "actors": ["ego", "slow"], "value": 12.3, "every": True}, 2.46),
        ({"of": "distance", "way": "along", "value": 30.2, **BY_EGO}, (48 - 30.2) / 5),
        ({"of": "distance", "way": "along", "between_boxes": False, "value": 30.2, **BY_EGO}, (53.528 - 30.2) / 5),
        ({"of": "distance", "value": math.hypot(20, 3.5 - 1 - 1.815 / 2), **BY_EGO}, (48 - 20) / 5),
        ({"of": "distance", "way": "across", "value": 1.5, **BY_EGO}, None),
        ({"of": "headway", "way": "along", "by_path": True, "value": 2.1, **BY_EGO}, (48 - 21) / 5),
        ({"of": "ttc", "way": "along", "value": 4.25, **BY_EGO}, 48 / 5 - 4.25),
        ({"of": "speed_over", "actors": ["ego"], "to": "slow", "value": 4.9}, 0),
        ({"of": "standing", "value": 1.55}, 1.55),
        ({"of": "standing", "actors": ["slow"], "value": 0}, None),
        # The rear axle is within 0.2 m for less than a step.
        (
            {
                "of": "distance",
                "actors": ["ego"],
                "place": {"s": 20},
                "rule": "<",
                "value": 0.2,
                "between_boxes": False,
            },
            2.3328,
        ),
    ],
)
def test_a_check_fires_at_its_exact_time(check, time):
    assert fired_at({"checks": [check]}, SLOW) == (None if time is None else pytest.approx(time, abs=1e-3))


@given(st.floats(0.01, 3), st.floats(0, 4), st.sampled_from(["none", "rising", "once"]))
def test_any_delay_is_exact(time, delay, edge):
    check = {"of": "time", "value": time, "delay": delay, "edge": edge}
    assert fired_at({"checks": [check]}) == pytest.approx(time + delay, abs=1e-5)


def test_an_edge_passes_unless_it_is_kept():
    def with_edge(edge):
        return fired_at({"time": 3, "checks": [{"of": "time", "value": 1, "edge": edge}]})

    assert (with_edge("rising"), with_edge("once")) == (None, pytest.approx(3))
    assert fired_at({"time": 5, "or_else": [{"time": 2.5}]}) == pytest.approx(2.5)


@pytest.mark.parametrize(("progress", "time"), [("starts", 1.03), ("running", 1.03), ("ends", 3.53), ("done", 3.53)])
def test_an_event_can_wait_for_another(progress, time):
    braking = {"name": "braking", "actor": "slow", "when": {"time": 1.03}, "do": {"kph": 0, "accel": 2}}
    assert fired_at({"checks": [{"of": progress, "name": "braking"}]}, SLOW, [braking]) == pytest.approx(time)


def test_events_repeat_and_count_in_variables():
    tick = {"when": {"after": 0.9}, "times": 9, "do": {"variable": {"name": "n", "times": 1, "plus": 1}}}
    third = {"checks": [{"of": "variable", "name": "n", "rule": "==", "value": 3}]}
    # An event waits again from the step after its end.
    assert fired_at(third, story=[tick], variables={"n": 0}) == pytest.approx(2.9, abs=1e-5)


@pytest.mark.parametrize(("priority", "speed", "offset"), [("parallel", 9, 7), ("override", 6, 7), ("skip", 9, 3.5)])
def test_priorities(priority, speed, offset):
    first, second = {"do": {"kph": 36, "accel": 1}}, {"when": {"time": 1}, "do": {"shift": 3.5}, "priority": priority}
    track = play(SLOW, [{"actor": "slow", "parts": [first, second]}])["slow"]
    assert track[40, [3, 1]] == pytest.approx((speed, offset))
    assert track[-1, 1] == pytest.approx(7)


def test_until_stops_an_event_and_an_episode():
    event = {"actor": "slow", "until": {"time": 2.25}, "parts": [{"do": {"kph": 72, "accel": 2}}]}
    assert play(SLOW, [event])["slow"][-1, 3] == pytest.approx(9.5)
    outcome = jaywalk.run({"until": {"travelled": 20.2}, "ego": {"kph": 36}}, stack="ideal").outcome
    assert (outcome.ending, outcome.time, outcome.completion) == ("finished", 2.1, 1)


@pytest.mark.parametrize(
    ("do", "seconds", "quarter"),
    [
        ({"seconds": 4}, 4, 0.25),
        ({"run_up": 40}, 4, 0.25),
        ({"seconds": 4, "shape": "cubic"}, 4, 5 / 32),
        ({"accel": 10 * math.pi / 8, "shape": "sine"}, 4, (1 - math.sqrt(0.5)) / 2),
    ],
)
def test_speed_shapes(do, seconds, quarter):
    track = play({"a": car(50, kph=18, script=[{"do": {"kph": 54, **do}}])})["a"]
    assert track[[10, 10 * seconds, 70], 3] == pytest.approx([5 + 10 * quarter, 15, 15])
    assert track[40, 0] == pytest.approx(90, abs=0.01)


def test_pace_follows_another():
    lead = car(80, kph=36, script=[{"when": {"time": 2}, "do": {"kph": 18, "accel": 5}}])
    once, kept = (
        {"do": {"pace": {"of": "lead", "plus_kph": 3.6, "keep": keep}, "seconds": 0}} for keep in (False, True)
    )
    tracks = play({"lead": lead, "once": car(10, 7, script=[once]), "kept": car(30, script=[kept])})
    assert (tracks["once"][-1, 3], tracks["kept"][0, 3], tracks["kept"][-1, 3]) == pytest.approx((11, 11, 6))


@pytest.mark.parametrize(
    ("lane", "offset"), [({"by": 1}, 7), ({"by": -1}, 0), ({"of": "ego"}, 0), ({"of": "ego", "by": 2}, 7)]
)
def test_lane_changes_end_in_the_middle_of_the_lane(lane, offset):
    track = play({"a": car(40, 3.1, kph=36, script=[{"do": {"lane": lane, "shift_metres": 30}}])})["a"]
    assert track[[15, 30], 1] == pytest.approx([(3.1 + offset) / 2, offset])


@pytest.mark.parametrize(
    ("first_kph", "way", "final_kph"), [(0, 8, 9), (18, 12, 9), (9, 40, 9), (18, 20, None), (0, 2, 9)]
)
@pytest.mark.parametrize("agent", ["cruise", "crawl"])
def test_arrival_keeps_to_the_unbraked_ego(first_kph, way, final_kph, agent):
    arrive = {"at": {"s": 100 + way, "d": 3.5}, "other_at": {"s": 60 - 3.528}, "kph": final_kph, "steady": 3}
    track = play({"a": car(100, kph=first_kph, script=[{"do": {"arrive": arrive}}])}, agent=agent)["a"]
    assert track[60, 0] == pytest.approx(100 + way, abs=0.02)
    if final_kph:
        assert track[53:70, 3] == pytest.approx(2.5)


def test_spacing_is_taken_up_at_once_or_within_limits():
    def keeping(**more):
        return car(60, kph=36, script=[{"do": {"spacing": {"to": "ego", "seconds": 4.5, "side": "ahead", **more}}}])

    assert play({"a": keeping()})["a"][0, 0] == pytest.approx(47)
    track = play({"a": keeping(accel=2, decel=3, keep=True)}, seconds=15)["a"]
    assert track[-1, 0] - 150 == pytest.approx(47, abs=0.1)
    assert -3.001 < 10 * np.diff(track[:, 3]).min() < 10 * np.diff(track[:, 3]).max() < 2.001


def test_a_timetable_is_kept_with_its_pauses():
    course = {"path": [{"s": s, "d": 3.5} for s in (50, 60, 60, 90)], "times": [0, 2, 3, 5]}
    track = play({"a": car(50, script=[{"when": {"time": 1}, "do": {"follow": course}}])})["a"]
    assert track[[10, 20, 35, 50, 60], 0] == pytest.approx([50, 55, 60, 75, 90])


def test_a_jump_across_the_ego_is_no_contact():
    course = {"path": [{"x": 20, "y": 0}, {"x": 30, "y": 0}], "beside": "ego"}
    track = play({"a": car(-20, 0, kph=36, script=[{"when": {"time": 2}, "do": {"follow": course}}])})["a"]
    assert len(track) == 81
    assert track[30, :2] == pytest.approx([30 - 3.528 + 20, 0])


def test_the_oracle_does_not_foresee_an_arrival():
    arrive = {"at": {"s": 60, "d": 0}, "other_at": {"s": 56}, "kph": 5, "steady": 3}
    walker = {"kind": "adult", "at": {"s": 60, "d": -4}, "heading_deg": 90, "script": [{"do": {"arrive": arrive}}]}
    run = jaywalk.run({"road": ROAD, "ego": {"kph": 36}, "actors": {"a": walker}}, stack="ideal", agent="cruise")
    forecasts = run.tables["forecasts"]
    assert np.ptp(forecasts.filter(forecasts["step"] == 20)["y"][0].to_numpy()) == 0
    assert not run.as_json()["actors_react_to_ego"]


@pytest.mark.parametrize(
    ("story", "words"),
    [
        ([{"actor": "slaw", "do": GO}], "story.0.actor: there is no actor 'slaw'. Did you mean 'slow'"),
        ([{"do": GO}], "the agent drives the ego"),
        (
            [{"parts": [{"when": {"checks": [{"of": "done", "name": "x"}]}}]}],
            "story.0.parts.0.when: there is no event 'x'",
        ),
        ([{"do": {"variable": {"name": "x"}}}], "there is no variable 'x'"),
        ([{"name": "x"}, {"name": "x"}], "two events are called 'x'"),
        ([{"when": {"checks": [{"of": "distance"}]}}], "takes one of to and place"),
        ([{"actor": "slow", "when": {"meet": {}}, "do": GO}], "first event of an actor's script"),
        ([{"actor": "slow", "do": {"kph": 5, "accel": 1, "seconds": 1}}], "only one of accel, run_up and seconds"),
    ],
)
def test_mistakes_are_named(story, words):
    with pytest.raises(jaywalk.InputError, match=words):
        play(SLOW, story)
