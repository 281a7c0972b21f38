"""Faults that corrupt a step's sensor data, for every stage and agent that reads it, or the detector's calibration."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from jaywalk.core.arrays import Bytes, Ints
from jaywalk.core.randomness import uniform, uniforms
from jaywalk.core.records import Frame
from jaywalk.core.world.rig import Camera, Rig
from jaywalk.loop.faults import FaultInjector, InjectedFault
from jaywalk.loop.stages.interface import Matched, Stage, Step
from jaywalk.sim.simulator import SimStep
from jaywalk.stack.fault_specs import Fault

_KINDS = (
    "detection.blur",
    "detection.glare",
    "detection.blackout",
    "detection.lidar_dropout",
    "detection.miscalibration",
)


def corrupted(sim_step: SimStep, faults: FaultInjector) -> tuple[SimStep, tuple[Fault, ...]]:
    """Return a step with the active faults applied to its frame, and those faults.

    The ground truth's labels of the LiDAR points are thinned along with the points.
    """
    frame, truth = sim_step
    blurs, glares, blackouts, dropouts, _ = active = [list(faults.active(kind, truth.time)) for kind in _KINDS]
    if not any(active):
        return sim_step, ()

    @cache
    def kept() -> Ints:
        points = np.arange(len(frame.points))
        for injected in dropouts:
            points = points[uniforms(injected.key, points, truth.step) >= injected.dose]
        return points

    def image(camera: int) -> Bytes:
        pixels = _with_glare(_blurred(frame.unread().image(camera), blurs), glares)
        is_black = any(uniform(injected.key, camera, truth.step) < injected.dose for injected in blackouts)
        return np.zeros_like(pixels) if is_black else pixels

    applied = tuple(injected.fault for each in active for injected in each)
    if not dropouts:
        return SimStep(Frame(image, lambda: frame.unread().points), truth), applied
    thinned = replace(truth, point_actor_ids=lambda: truth.point_actor_ids()[kept()])
    return SimStep(Frame(image, lambda: frame.points[kept()]), thinned), applied


def _blurred(image: Bytes, blurs: list[InjectedFault]) -> Bytes:
    for injected in blurs:
        if injected.dose:
            import cv2

            image = np.asarray(cv2.GaussianBlur(image, (0, 0), injected.dose), np.uint8)
    return image


def _with_glare(image: Bytes, glares: list[InjectedFault]) -> Bytes:
    for injected in glares:
        down, across = (np.exp(-((np.linspace(-1, 1, side) / 0.9) ** 4), dtype=np.float32) for side in image.shape[:2])
        veil = (injected.dose * np.outer(down, across))[..., None]
        image = (image + veil * (255 - image)).astype(np.uint8)
    return image


@dataclass
class Miscalibrated:
    """Gives a detector a rig whose cameras look elsewhere than the real ones."""

    detector: Stage

    def __call__(self, given: Matched, step: Step) -> Matched:
        """Return what the detector finds with the wrong calibration."""
        setup = step.context.setup
        for fault in step.sensor_faults:
            if fault.kind == "detection.miscalibration":
                setup = replace(setup, rig=_with_cameras_turned(setup.rig, fault.value))
        return self.detector(given, step._replace(context=step.context._replace(setup=setup)))


def _with_cameras_turned(rig: Rig, degrees: float) -> Rig:
    sensors = (
        replace(sensor, calibration=camera.model_copy(update={"yaw_deg": camera.yaw_deg + degrees}))
        if isinstance(camera := sensor.calibration, Camera)
        else sensor
        for sensor in rig.sensors
    )
    return Rig(tuple(sensors))
