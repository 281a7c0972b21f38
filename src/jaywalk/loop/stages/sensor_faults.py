"""Faults that corrupt the sensor data, or the calibration, that a detector is given."""

from dataclasses import dataclass, replace

import numpy as np

from jaywalk.core.arrays import Bytes, Ints
from jaywalk.core.randomness import uniform, uniforms
from jaywalk.core.records import Frame, point_sets
from jaywalk.core.world.rig import Camera, Rig
from jaywalk.loop.faults import FaultInjector
from jaywalk.loop.stages.interface import Matched, Stage, Step
from jaywalk.sim.simulator import GroundTruth


@dataclass
class SensorFaults:
    """Runs a detector on corrupted data. Its point indices then refer to the whole sweep again."""

    detector: Stage
    faults: FaultInjector

    def __call__(self, given: Matched, step: Step) -> Matched:
        """Return what the detector finds in the corrupted frame."""
        truth, (_, _, frame, setup), _ = step
        for injected in self.faults.active("detection.miscalibration", truth.time):
            setup = replace(setup, rig=_with_cameras_turned(setup.rig, injected.dose))
        kept = self._kept_points(frame, truth)
        corrupted = Frame(
            lambda camera: self._corrupt_image(frame.image(camera), camera, truth),
            lambda: frame.points if kept is None else frame.points[kept],
        )
        step = step._replace(context=step.context._replace(frame=corrupted, setup=setup))
        if kept is None:
            return self.detector(given, step)
        thinned = replace(truth, point_actor_ids=lambda: truth.point_actor_ids()[kept])
        found, actor_ids, _ = self.detector(given, step._replace(truth=thinned))
        if found.points is not None:
            found = found.replace(points=point_sets([kept[indices] for indices in found.points]))
        return Matched(found, actor_ids)

    def _kept_points(self, frame: Frame, truth: GroundTruth) -> Ints | None:
        """Return the indices of the points that are not dropped, or None if no dropout is active."""
        kept = None
        for injected in self.faults.active("detection.lidar_dropout", truth.time):
            kept = np.arange(len(frame.points)) if kept is None else kept
            kept = kept[uniforms(injected.key, kept, truth.step) >= injected.dose]
        return kept

    def _corrupt_image(self, image: Bytes, camera: int, truth: GroundTruth) -> Bytes:
        import cv2

        for injected in self.faults.active("detection.blur", truth.time):
            if injected.dose:
                image = np.asarray(cv2.GaussianBlur(image, (0, 0), injected.dose), np.uint8)
        for injected in self.faults.active("detection.glare", truth.time):
            down, across = (
                np.exp(-((np.linspace(-1, 1, side) / 0.9) ** 4), dtype=np.float32) for side in image.shape[:2]
            )
            veil = (injected.dose * np.outer(down, across))[..., None]
            image = (image + veil * (255 - image)).astype(np.uint8)
        for injected in self.faults.active("detection.blackout", truth.time):
            if uniform(injected.key, camera, truth.step) < injected.dose:
                image = np.zeros_like(image)
        return image


def _with_cameras_turned(rig: Rig, degrees: float) -> Rig:
    sensors = (
        replace(sensor, calibration=camera.model_copy(update={"yaw_deg": camera.yaw_deg + degrees}))
        if isinstance(camera := sensor.calibration, Camera)
        else sensor
        for sensor in rig.sensors
    )
    return Rig(tuple(sensors))
