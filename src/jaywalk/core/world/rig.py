"""The ego vehicle's body and the calibration of its sensors.

The ego frame has its origin on the ground below the centre of the ego's box: x forward, y left, z up.
Forward is the way that the ego travels, so in reverse gear x points out of its rear.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from pydantic import Field, SerializerFunctionWrapHandler, model_serializer, model_validator

from jaywalk.core.arrays import Floats
from jaywalk.core.config.base import Config

MOST_PIXELS = 4096
"""The limit on each side of an image."""


class Vehicle(Config):
    """The ego's body and actuators."""

    length: float = Field(4.358, ge=1, le=20)
    width: float = Field(1.815, ge=0.5, le=3)
    wheelbase: float = Field(2.67, ge=0.5, le=12)
    rear_axle: float = Field(1.349, ge=0, le=10)
    """Distance of the rear axle behind the box's centre, m. In reverse gear, stages see it negated."""
    max_accel: float = Field(3.0, gt=0, le=15)
    max_decel: float = Field(9.0, gt=0, le=15)
    """What the brakes can do, m/s². The tyres may allow less."""
    max_jerk: float = Field(40.0, ge=1, le=1000)
    actuator_delay: float = Field(0.1, ge=0, le=2)
    """Time before a command reaches the brakes, motor and steering, s."""
    max_steer: float = Field(0.6, gt=0, le=1.2)
    max_steer_rate: float = Field(0.8, gt=0, le=10)

    @model_serializer(mode="wrap")
    def _as_built(self, serialize: SerializerFunctionWrapHandler) -> dict[str, Any]:
        keys: dict[str, Any] = serialize(self)
        return keys | {"rear_axle": abs(self.rear_axle)} if "rear_axle" in keys else keys

    def in_gear(self, reverse: bool) -> Self:
        """Return the vehicle as it lies in the ego frame, in forward or in reverse gear."""
        return self.model_copy(update={"rear_axle": math.copysign(self.rear_axle, -1 if reverse else 1)})


class Camera(Config):
    """A pinhole camera with square pixels and its principal point in the middle of the image."""

    name: str = "front"
    width: int = Field(640, ge=32, le=MOST_PIXELS)
    height: int = Field(320, ge=32, le=MOST_PIXELS)
    fov_deg: float = Field(70.0, ge=5, le=140)
    """Horizontal field of view."""
    x: float = Field(0.6, ge=-20, le=20)
    y: float = Field(0.0, ge=-20, le=20)
    z: float = Field(1.5, ge=0.2, le=50)
    yaw_deg: float = Field(0.0, ge=-360, le=360)
    """Positive looks left."""
    pitch_deg: float = Field(0.0, ge=-90, le=90)
    """Positive looks down."""

    def turned_round(self) -> Self:
        """Return the same camera, described in a frame that faces the other way."""
        yaw_deg = self.yaw_deg + (-180 if self.yaw_deg > 0 else 180)
        return self.model_copy(update={"x": -self.x, "y": -self.y, "yaw_deg": yaw_deg})

    @property
    def focal(self) -> float:
        """Focal length, pixels."""
        return self.width / (2 * math.tan(math.radians(self.fov_deg) / 2))

    @property
    def position(self) -> Floats:
        """(3,) m, ego frame."""
        return np.array([self.x, self.y, self.z])

    @property
    def axes(self) -> Floats:
        """(3, 3) rows: the image's right, down and forward directions in the ego frame."""
        yaw, pitch = math.radians(self.yaw_deg), math.radians(self.pitch_deg)
        cos_yaw, sin_yaw, cos_pitch, sin_pitch = math.cos(yaw), math.sin(yaw), math.cos(pitch), math.sin(pitch)
        return np.array(
            [
                [sin_yaw, -cos_yaw, 0.0],
                [-sin_pitch * cos_yaw, -sin_pitch * sin_yaw, -cos_pitch],
                [cos_pitch * cos_yaw, cos_pitch * sin_yaw, -sin_pitch],
            ]
        )

    @property
    def projection(self) -> Floats:
        """(3, 4) from ego-frame (x, y, z, 1) to (u w, v w, w): pixels from the top left corner, depth w in m."""
        intrinsics = np.array([[self.focal, 0, self.width / 2], [0, self.focal, self.height / 2], [0, 0, 1]])
        axes = self.axes
        projection: Floats = intrinsics @ np.column_stack([axes, -axes @ self.position])
        return projection


class Lidar(Config):
    """A level, spinning LiDAR with evenly spaced beams. Every frame is one whole sweep."""

    beams: int = Field(64, ge=2, le=1024)
    columns: int = Field(1024, ge=16, le=16384)
    upper_deg: float = Field(4.0, gt=0, le=45)
    lower_deg: float = Field(-24.0, ge=-60, lt=0)
    range: float = Field(80.0, ge=5, le=300)
    range_noise: float = Field(0.02, ge=0, le=1)
    """Standard deviation, m."""
    dropout: float = Field(0.02, ge=0, le=1)
    """Share of returns lost in clear weather."""
    x: float = Field(0.0, ge=-20, le=20)
    y: float = Field(0.0, ge=-20, le=20)
    z: float = Field(1.9, ge=0.2, le=50)

    def turned_round(self) -> Self:
        """Return the same LiDAR, described in a frame that faces the other way."""
        return self.model_copy(update={"x": -self.x, "y": -self.y})

    @property
    def position(self) -> Floats:
        """(3,) m, ego frame."""
        return np.array([self.x, self.y, self.z])


@dataclass(frozen=True)
class Sensor:
    """One sensor of a rig: its name, its calibration, and when it measures."""

    name: str
    calibration: Camera | Lidar
    period: float = 0.0
    """Time between two measurements, s. With 0 it measures at every step."""
    phase: float = 0.0
    """Time of one of its measurements, s."""
    delay: float = 0.0
    """Time from a measurement until the stack can read it, s."""

    def capture_step(self, step: int, dt: float) -> int:
        """Return the step at which the newest readable measurement was taken. Until there is one, that is step 0."""
        latest = step * dt - self.delay
        if self.period:
            latest = self.phase + self.period * math.floor((latest - self.phase) / self.period + 1e-9)
        return max(math.floor(latest / dt + 1e-9), 0)


@dataclass(frozen=True)
class Rig:
    """The sensors that a stack may read."""

    sensors: tuple[Sensor, ...]

    @classmethod
    def of(cls, **keys: Any) -> "Rig":
        """Build a rig from the keys that `rig` has in a stack file. Without any, it is the default rig."""
        return RigConfig(**keys).build()

    @cached_property
    def cameras(self) -> tuple[Camera, ...]:
        """The cameras' calibrations, in the order that `Frame.image` counts them."""
        return tuple(sensor.calibration for sensor in self.sensors if isinstance(sensor.calibration, Camera))

    @cached_property
    def lidar(self) -> Lidar | None:
        """The calibration of the LiDAR behind `Frame.points`, if the rig has one."""
        return next((sensor.calibration for sensor in self.sensors if isinstance(sensor.calibration, Lidar)), None)

    def in_gear(self, reverse: bool) -> "Rig":
        """Return a stack's rig as it lies in the ego frame. In reverse gear, a front camera looks along -x."""
        if not reverse:
            return self
        return Rig(tuple(replace(sensor, calibration=sensor.calibration.turned_round()) for sensor in self.sensors))

    def describe(self) -> dict[str, Any]:
        """Return the rig as a stack file has it, with every default written out."""
        return RigConfig(cameras=self.cameras, lidar=self.lidar).model_dump(mode="json")


class RigConfig(Config):
    """A rig as a stack file describes it."""

    cameras: tuple[Camera, ...] = Field((Camera(),), max_length=12)
    lidar: Lidar | None = Lidar()

    @model_validator(mode="after")
    def _check_sensors(self) -> Self:
        if not self.cameras and self.lidar is None:
            raise ValueError("a rig needs a camera or a LiDAR")
        if len({camera.name for camera in self.cameras}) < len(self.cameras):
            raise ValueError("two cameras have the same name")
        return self

    def build(self) -> Rig:
        """Return the rig's sensors: the cameras in their order, and then the LiDAR."""
        cameras = [Sensor(camera.name, camera) for camera in self.cameras]
        return Rig((*cameras, Sensor("lidar", self.lidar)) if self.lidar else tuple(cameras))
