"""A `perception` box: how it is configured, matched to the ground truth, spoiled by faults and repaired."""

from dataclasses import replace

import numpy as np
import pytest

import jaywalk
from jaywalk.loop.episodes import play
from jaywalk.loop.stages.repairs import Repair
from jaywalk.loop.track_errors import TrackErrors
from jaywalk.sim.embedded.simulator import EmbeddedSimulator
from jaywalk.stack.config import Stack

WALKING = 1.5
SCENE = {
    "duration": 2.5,
    "road": {"scenery": "open"},
    "ego": {"kph": 10},
    "actors": {"walker": {"kind": "adult", "at": {"s": 30, "d": -3}, "heading_deg": 90, "kph": 3.6 * WALKING}},
}


def scripted(*objects):
    """Return a box that reports each object(time, walker's position), which is None or (position, velocity)."""
    path = jaywalk.run(SCENE, stack="ideal", agent="cruise").episode.recording.boxes[:, 0, :2]

    class Box:
        def reset(self, setup):
            pass

        def perceive(self, context):
            states = enumerate(each(context.time, path[round(10 * context.time)]) for each in objects)
            rows = np.array([[id, *state[0], *state[1]] for id, state in states if state]).reshape(-1, 5)
            sizes, zeros = np.tile([0.5, 0.5, 1.7], (len(rows), 1)), np.zeros(len(rows))
            return jaywalk.Tracks(
                rows[:, 0], zeros + jaywalk.Category.PEDESTRIAN, rows[:, 1:3], rows[:, 3:], sizes, zeros
            )

    return Box


def drive(box, **more):
    return jaywalk.run(SCENE, stack="lidar", use={"perception": box}, agent="cruise", **more)


def flawed(time, true):
    """It is a second late, 1.5 m too far and at half of the speed."""
    return None if time < 0.95 else (true + (1.5, 0), (0, WALKING / 2))


def post(time, true):
    return (true[0] + 2, -1.0), (0, 0)


def test_its_metrics_are_those_of_tracks():
    run = drive(scripted(flawed))
    tracking = run.errors.tracking
    assert (tracking.coverage, tracking.position_error, tracking.velocity_error) == pytest.approx((16 / 26, 1.5, 0.75))
    assert run.errors.detection.recall is run.errors.localization.coverage is None
    assert run.tables["detections"].is_empty()


@pytest.mark.parametrize("offset", [(8, 0), (-9, 0), (0, 5), (4, 4)])
def test_a_large_position_error_is_no_miss(offset):
    tracking = drive(scripted(lambda time, true: (true + offset, (0, WALKING)), post)).errors.tracking
    assert (tracking.coverage, tracking.false_tracks) == (1, 1)
    assert tracking.position_error == pytest.approx(np.hypot(*offset))


def test_a_standing_false_track_does_not_pass_for_a_walker_who_is_missed():
    assert drive(scripted(post)).errors.tracking.coverage < 0.2


def test_a_lone_standing_track_beyond_the_gate_is_never_a_walker_s():
    assert drive(scripted(lambda time, true: ((true[0] - 4, -5.0), (0.3, 0)))).errors.tracking.coverage == 0


@pytest.mark.parametrize(
    ("repair", "left"),
    [("existence", (1, 1.5, 0.75)), ("position", (16 / 26, 0, 0.75)), ("velocity", (16 / 26, 1.5, 0))],
)
def test_a_repair_removes_one_kind_of_error_and_leaves_the_others(repair, left):
    run = drive(scripted(flawed))
    repair = Repair(frozenset([repair]), track_errors=TrackErrors.of(run.episode.recording))
    tracking = jaywalk.Run(play(run.episode.spec, EmbeddedSimulator(), repair=repair)).errors.tracking
    assert (tracking.coverage, tracking.position_error, tracking.velocity_error) == pytest.approx(left, abs=0.04)


def test_existence_drops_false_and_second_tracks():
    def exact(time, true):
        return true, (0, WALKING)

    box = scripted(exact, lambda time, true: (true + 0.3, (0, 0)), lambda time, true: ((60, 9), (0, 0)))
    before, after = (drive(box, repairs=repairs).errors.tracking for repairs in ([], ["existence"]))
    assert (before.false_tracks, before.duplicate_tracks, after.false_tracks, after.duplicate_tracks) == (1, 1, 0, 0)
    assert after.position_error == pytest.approx(0)


def test_a_repair_knows_no_velocity_from_one_sighting():
    tracks = drive(scripted(lambda *_: None), repairs=["existence", "velocity"]).tables["tracks"]
    assert tracks["vy"][:3].to_list() == pytest.approx([0, WALKING, WALKING])


def test_with_every_repair_it_is_ideal():
    case = {"seed": 3, "agent": "planner"}
    everything = ["perception", "prediction", "latency"]
    repaired = jaywalk.run("child-dart-out", use={"perception": scripted()}, repairs=everything, **case)
    assert repaired.digest == jaywalk.run("child-dart-out", stack="ideal", **case).digest


@pytest.mark.parametrize(
    ("fault", "metric", "value"),
    [
        ({"detection.miss": 1}, "coverage", 0),
        ({"tracking.confirmation_delay": 1}, "coverage", 16 / 26),
        ({"localization.range_bias": 4}, "position_error", 4),
        ({"tracking.velocity_bias": 2}, "velocity_error", 2),
        ({"detection.ghosts": 10}, "false_tracks", 26),
    ],
)
def test_faults_act_on_its_tracks(fault, metric, value):
    run = drive(scripted(lambda time, true: (true, (0, WALKING))), faults=fault)
    assert getattr(run.errors.tracking, metric) == pytest.approx(value)


def test_its_matching_agrees_with_that_by_lidar_points():
    staged = jaywalk.run("child-dart-out", seed=2, stack="lidar", agent="aeb").episode
    boxed = play(replace(staged.spec, stack=staged.spec.stack.as_box()), EmbeddedSimulator()).recording
    assert boxed.digest == staged.recording.digest
    assert (boxed.perception.track_actor == staged.recording.perception.track_actor).mean() > 0.95


@pytest.mark.parametrize(
    ("stack", "terms"),
    [
        ({"extends": "lidar", "perception": "oracle"}, "existence position velocity prediction latency"),
        ({"perception": "oracle"}, "existence position velocity latency"),
        ({"extends": "lidar", "prediction": None}, "detection localization tracking latency"),
        ({"extends": "lidar", "tracking": None, "prediction": None}, "detection localization latency"),
        ("sensors", "sensor_faults weather light latency"),
    ],
)
def test_the_terms_follow_what_a_stack_exposes_and_it_is_stored_whole(stack, terms):
    loaded = Stack.load(stack)
    assert loaded.terms == Stack.load(loaded.describe()).terms == tuple(terms.split())


@pytest.mark.parametrize(
    ("system", "message"),
    [
        ({"stack": {"extends": "lidar", "perception": "oracle", "tracking": "pc3t"}}, "takes the place of tracking"),
        ({"use": {"perception": "oracle", "detection": "yolo"}}, "takes the place of detection"),
        ({"stack": {"detection": "lidar", "localization": "box-fit", "tracking": "pc3t"}}, "prediction: is missing"),
        ({"stack": {"extends": "lidar", "tracking": None}}, "has prediction and no tracking"),
        ({"use": {"perception": "oracle"}, "repairs": ["tracking"]}, "has no tracking to repair"),
        ({"repairs": ["existence"]}, "has no existence to repair"),
        ({"stack": "sensors", "faults": {"tracking.drop": 0.5}}, "has no tracking stage"),
    ],
)
def test_what_does_not_fit_the_stack_is_refused(system, message):
    with pytest.raises(jaywalk.InputError, match=message):
        jaywalk.run("ncap/cpna", **system)
