"""Every bundled component does what its capabilities declare, and takes the step's length from its setup."""

import pickle
from dataclasses import astuple, replace

import numpy as np
import pytest

from jaywalk import FORECAST_TIMES, Control, Detections, Tracks
from jaywalk.agents import AGENTS
from jaywalk.core.records import Frame
from jaywalk.core.world.rig import Camera, Rig
from jaywalk.perception import DETECTORS, LOCATORS, TRACKERS
from jaywalk.prediction import PREDICTORS
from jaywalk.stack.components import ComponentSpec

STREET = {
    "adult": {"kind": "adult", "at": {"s": 12, "d": -1}, "kph": 5, "heading_deg": 90},
    "car": {"kind": "car", "at": {"s": 14, "d": 4}},
}
NEEDS_A_MODEL = {"hugging-face", "sb3"}
"""These have no model of their own. The tests of the camera detectors and of the policies make one for each."""
BUNDLED = [
    pytest.param(registry, name, id=name, marks=[pytest.mark.slow] * (name in ("fusion", "yolo", "bytetrack")))
    for registry in (DETECTORS, LOCATORS, TRACKERS, PREDICTORS, AGENTS)
    for name in registry.built_in
    if name not in NEEDS_A_MODEL
]


def build(role, name, setup):
    (stage := ComponentSpec.choose(role, name).build()).reset(setup)
    return stage


def inputs(role, truth, context):
    """Return the ground truth in the form that a role takes, without the context."""
    states = truth.actor_states
    category, count = np.array([0, 3]), len(states)
    boxes = Detections(category, np.full(count, 0.95), truth.visibility.image_box[:, 0].copy(), key=np.arange(count))
    position, size, heading = states.position[:, :2].copy(), states.size.copy(), states.heading.copy()
    covariance = np.tile(0.005 * np.eye(2), (count, 1, 1))
    located = boxes.replace(position=position, size=size, heading=heading, covariance=covariance)
    tracks = Tracks(np.arange(count), category, position, states.velocity[:, :2].copy(), size, heading)
    forecasts = build("prediction", "constant-velocity", context.setup).predict(tracks, context)
    by_role = {"localization": [boxes], "tracking": [located], "prediction": [tracks], "agent": [tracks, forecasts]}
    return by_role.get(role, [])


def with_only(sensors, context):
    """Return the context of a rig that lacks every other sensor."""

    def missing(*_):
        raise AssertionError("it read a sensor that it does not declare")

    rig, frame = context.setup.rig, context.frame
    kept = [each for each in rig.sensors if ("camera" if isinstance(each.calibration, Camera) else "lidar") in sensors]
    image = frame.image if "camera" in sensors else missing
    points = (lambda: frame.points) if "lidar" in sensors else missing
    return context._replace(frame=Frame(image, points), setup=replace(context.setup, rig=Rig(tuple(kept))))


@pytest.mark.parametrize(("registry", "name"), BUNDLED)
def test_a_component_does_what_it_declares(start, context_of, registry, name):
    declared, (simulator, first) = registry.built_in[name].capabilities, start(STREET)
    # `box-fit` works with either sensor, so it declares neither.
    calls, sensors = [], ("camera",) if name == "box-fit" else declared.reads
    for step in (first, *(simulator.step(0.0, 0.0) for _ in range(4))):
        context = with_only(sensors, context_of(simulator, step))
        calls.append((inputs(registry.role, step.truth, context), context))
    setup = calls[0][1].setup
    stage, before = build(registry.role, name, setup), pickle.dumps([given for given, _ in calls])

    def outputs(calls):
        stage.reset(setup)
        return [getattr(stage, registry.method)(*given, context) for given, context in calls]

    def values(outputs):
        plain = [each if isinstance(each, Control) else astuple(each) for each in outputs]
        return [[np.concatenate(c) if np.asarray(c).dtype == object and c is not None else c for c in p] for p in plain]

    original = outputs(calls)
    assert len(original[-1]) and declared.repeats
    np.testing.assert_equal(values(outputs(calls)), values(original))
    assert declared.trusted and pickle.dumps([given for given, _ in calls]) == before
    if declared.stateless:
        np.testing.assert_equal(values(outputs(calls[::-1])[::-1]), values(original))
    if registry is AGENTS:
        assert declared.steers == any(control.steer is not None for control in original)
    assert declared.has_weights == ("provenance" in dir(stage))
    assert declared.batched == ("predict_queued" in dir(stage))


@pytest.mark.parametrize("dt", [0.05, 0.2])
@pytest.mark.parametrize("name", ["pc3t", "deepsort", pytest.param("bytetrack", marks=pytest.mark.slow)])
def test_a_tracker_measures_the_same_speed_at_any_step(start, context_of, name, dt):
    context = with_only((), context_of(*start()))
    context = context._replace(setup=replace(context.setup, dt=dt))
    tracker = build("tracking", name, context.setup)
    for time in np.arange(0, 3, dt):
        found = Detections(
            np.zeros(1, np.int64),
            np.full(1, 0.9),
            np.array([[300.0, 100, 330, 170]]) + 10 * time * np.array([1, 0, 1, 0]),
            position=np.array([[10, 1.4 * time]]),
            size=np.array([[0.5, 0.5, 1.7]]),
            heading=np.zeros(1),
            covariance=0.005 * np.eye(2)[None],
            key=np.arange(1),
        )
        tracks = tracker.track(found, context._replace(time=time))
    assert tracks.velocity[0] == pytest.approx((0, 1.4), abs=0.05)


@pytest.mark.parametrize("dt", [0.05, 0.2])
@pytest.mark.parametrize("name", ["constant-velocity", "kinematic", "imm", "modeseq"])
def test_a_predictor_carries_a_steady_walker_on_at_any_step(start, context_of, name, dt):
    context = context_of(*start())
    context = context._replace(setup=replace(context.setup, dt=dt))
    predictor, velocity = build("prediction", name, context.setup), np.array([[1.4, 0.0]])
    for time in np.arange(0, 3, dt):
        position = np.add(context.ego[:2], (10, -4)) + velocity * time
        tracks = Tracks(np.arange(1), np.arange(1), position, velocity, np.array([[0.5, 0.5, 1.7]]), np.zeros(1))
        forecasts = predictor.predict(tracks, context._replace(time=time))
    likeliest = forecasts.paths[0, forecasts.weights[0].argmax()]
    assert likeliest[-1] == pytest.approx(position[0] + velocity[0] * FORECAST_TIMES[-1], abs=0.5)
