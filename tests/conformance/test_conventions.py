"""Each planted mistake of frame, unit or time is named, and no honest stage is accused."""

from functools import cache

import numpy as np
import pytest
from conformance.planted import MISTAKES, WEAKNESSES, applied, both, column, in_ego_frame

from jaywalk.conformance.conventions.judging import POSITIONS, check_conventions
from jaywalk.conformance.conventions.scene import probe_scene
from jaywalk.conformance.drives import Bench
from jaywalk.stack.config import Stack

SCENE = probe_scene()
ROLES = {"paths": "prediction", "image_box": "detection"}
QUICK = ("position: Unreal", "position: last output", "velocity: radar", "paths: 10 Hz", "image_box: YOLO")


@cache
def exact(role):
    """Return a function that drives a stage on exact input, and keeps the drives."""
    stack, drives = Stack.load("ideal", {"tracking": "pc3t"}), {}
    bench = Bench(stack, stack.components[role])
    return lambda probe: drives.get(probe.steps) or drives.setdefault(probe.steps, bench.drive(probe))


def verdicts(role, change):
    def drive_through(probe):
        drive = exact(role)(probe)
        return drive._replace(answers=applied(change, drive.answers, drive.contexts))

    return check_conventions(drive_through, SCENE)


def failures(role, change):
    return [found for result, found in verdicts(role, change).values() if result == "failed"]


@pytest.mark.parametrize("name", [n if n in QUICK else pytest.param(n, marks=pytest.mark.slow) for n in MISTAKES])
def test_a_planted_mistake_is_named(name):
    spoiled, change, words = MISTAKES[name]
    found = failures(ROLES.get(spoiled, "tracking"), change)
    assert found and all(each in found[0] for each in words)
    assert found[0].count("Also") == len(words) - 1


@pytest.mark.parametrize("name", WEAKNESSES)
def test_a_weak_stage_is_not_accused(name):
    assert failures("tracking", WEAKNESSES[name]) == []


def test_a_filter_that_lags_gets_a_note():
    result, found = verdicts("tracking", WEAKNESSES["smoothed"])[POSITIONS]
    assert result == "note" and "by about 0.2 s" in found


def test_the_camera_as_the_origin_is_named():
    from_camera = column("position", in_ego_frame(lambda points: points - (0.6, 0)))
    assert "their origin is the sensor 'front'" in failures("tracking", from_camera)[0]


def test_a_shift_is_found_inside_the_boxes_of_cars():
    cars_from_rear_axle = both(WEAKNESSES["cars only"], MISTAKES["position: rear axle"][1])
    assert "their origin is the rear axle" in failures("tracking", cars_from_rear_axle)[0]


@pytest.mark.parametrize("kept", [0, 1])
def test_a_stage_that_reports_too_little_is_told_just_that(kept):
    def few(answers, contexts):
        return answers[-1].select(np.argsort(answers[-1].id)[:kept])

    assert set(verdicts("tracking", few).values()) == {("note", "it reports too little to be judged")}


def test_no_velocity_is_a_note():
    found = verdicts("tracking", column("velocity", lambda velocity, ego: np.zeros_like(velocity)))
    assert found["right in its velocity"] == ("note", "it shows only 0% of the true speed")
