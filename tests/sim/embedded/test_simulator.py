"""Which measurement each sensor delivers at a step, and what a reset keeps."""

import numpy as np
import pytest

from jaywalk.core.world.rig import Camera, Lidar, Rig, Sensor
from jaywalk.scenarios.logical import LogicalScenario
from jaywalk.sim.embedded.simulator import EmbeddedSimulator

CAMERA, LIDAR = Camera(width=96, height=48), Lidar(beams=8, columns=64)
SCENE = {"actors": {"a": {"kind": "car", "at": {"s": 12}, "kph": 30}}, "ego": {"kph": 18}}


def rig_with(camera, lidar):
    return Rig((Sensor("front", CAMERA, **camera), Sensor("lidar", LIDAR, **lidar)))


@pytest.mark.parametrize(
    ("timing", "captured"),
    [
        ({"delay": 0.1}, [0, 0, 0, 1, 2, 3, 4, 5]),
        ({"period": 0.15}, [0, 0, 0, 3, 3, 3, 6, 6]),
        ({"period": 0.1, "phase": 0.05, "delay": 0.05}, [0, 0, 1, 1, 3, 3, 5, 5]),
    ],
)
def test_each_sensor_delivers_by_its_own_period_phase_and_delay(simulate, timing, captured):
    prompt, late_camera, late_lidar = (
        simulate(0.35, 0.05, rig=rig_with(*timings), **SCENE) for timings in (({}, {}), (timing, {}), ({}, timing))
    )
    assert not np.array_equal(prompt[0].frame.image(), prompt[1].frame.image())
    for step, source in enumerate(captured):
        assert np.array_equal(late_camera[step].frame.image(), prompt[source].frame.image())
        assert np.array_equal(late_camera[step].truth.pixel_actor_ids(0), prompt[source].truth.pixel_actor_ids(0))
        assert np.array_equal(late_camera[step].frame.points, prompt[step].frame.points)
        assert np.array_equal(late_lidar[step].frame.points, prompt[source].frame.points)
        assert np.array_equal(late_lidar[step].truth.point_actor_ids(), prompt[source].truth.point_actor_ids())
        assert np.array_equal(late_lidar[step].frame.image(), prompt[step].frame.image())
        assert late_lidar[step].truth.ego == prompt[step].truth.ego


def test_a_reset_forgets_old_measurements_and_takes_a_new_step_length():
    simulator, instance = EmbeddedSimulator(), LogicalScenario.load(SCENE).case(0).instance
    rig = rig_with({}, {"delay": 0.1})

    def fifth_step(dt, accel):
        simulator.reset(instance, rig, dt)
        return [simulator.step(accel, 0.0) for _ in range(5)][-1]

    first, braked, again, shorter = fifth_step(0.1, 0), fifth_step(0.1, -8), fifth_step(0.1, 0), fifth_step(0.05, 0)
    assert np.array_equal(first.frame.points, again.frame.points)
    assert not np.array_equal(first.frame.points, braked.frame.points)
    assert (first.truth.time, shorter.truth.time) == (0.5, 0.25)
