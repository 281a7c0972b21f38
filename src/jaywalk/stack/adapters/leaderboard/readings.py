"""Turns a step's frame and ego state into the data that the Leaderboard's sensors would deliver."""

import math
from collections import deque
from typing import Any

import numpy as np

from jaywalk.core.arrays import Bytes, Floats, Floats32
from jaywalk.core.geometry.frames import rotation, to_world
from jaywalk.core.randomness import generator
from jaywalk.core.records import Context, Ego
from jaywalk.sim.embedded.chassis import GRAVITY
from jaywalk.stack.adapters.leaderboard.sensors import CAMERA, GNSS, IMU, LIDAR, STEP_SECONDS, Mount, SensorSuite

_EARTH_RADIUS = 6378137.0
_ATTENUATION = 0.004
"""CARLA's LiDAR intensity depends on the distance alone, by this much for each metre."""
_GNSS_NOISE = np.full(3, 5e-6)
_IMU_NOISE = np.array([0.001, 0.001, 0.015, 0.001, 0.001, 0.001, 0.0])
"""The Leaderboard's standard deviations, in the units of each reading."""


def latitude_longitude(points: Floats) -> Floats:
    """Return (..., 2) degrees for (..., 2) world points: Mercator with x east and y north, and the origin at 0°, 0°.

    Many agents assume that origin, which the towns of the Leaderboard 1.0 have.
    """
    east, north = np.moveaxis(points / _EARTH_RADIUS, -1, 0)
    return np.degrees(np.stack([np.arctan(np.sinh(north)), east], axis=-1))


def bgra(image: Bytes) -> Bytes:
    """Return an (H, W, 3) RGB image as (H, W, 4) BGRA."""
    import cv2

    return np.asarray(cv2.cvtColor(image, cv2.COLOR_RGB2BGRA), np.uint8)


def half_sweep(points: Floats32, mount: Mount, step: int) -> Floats32:
    """Return (P, 4) the part of `Frame.points` that a 10 Hz LiDAR passes in a step, in its own left-handed frame.

    It starts along its x axis and turns to the right, so even steps have y >= 0.
    """
    offsets = points[:, :3] * np.array([1, -1, 1], np.float32) - np.array([mount.x, mount.y, mount.z], np.float32)
    offsets[:, :2] = offsets[:, :2] @ rotation(math.radians(mount.yaw)).astype(np.float32)
    offsets = offsets[(offsets[:, 1] >= 0) == (step % 2 == 0)]
    return np.column_stack([offsets, np.exp(-_ATTENUATION * np.linalg.norm(offsets, axis=1))])


class Readings:
    """The sensors of one episode. `seed` is that of the GNSS and IMU noise, or None for no noise."""

    def __init__(self, suite: SensorSuite, seed: int | None) -> None:
        self._requests, self._noise = suite.requests, None if seed is None else generator(seed, "leaderboard")
        self._past = deque[Ego](maxlen=3)

    def read(self, context: Context) -> dict[str, Any]:
        """Return each sensor's data by its id. Call it once at every step."""
        ego, step = context.ego, round(context.time / STEP_SECONDS)
        self._past.extend([ego] if self._past else [_coasted(ego, steps * STEP_SECONDS) for steps in (-2, -1, 0)])
        data: dict[str, Any] = {}
        cameras = 0
        for name, kind, mount in self._requests:
            if kind == CAMERA:
                data[name], cameras = bgra(context.frame.image(cameras)), cameras + 1
            elif kind == LIDAR:
                data[name] = half_sweep(context.frame.points, mount, step)
            elif kind == GNSS:
                data[name] = self._noisy(np.r_[latitude_longitude(_place(mount, ego)), mount.z], _GNSS_NOISE)
            elif kind == IMU:
                data[name] = self._noisy(self._imu(mount), _IMU_NOISE)
            else:
                data[name] = {"speed": float(ego.speed)}
        return data

    def ego_motion(self) -> dict[str, list[float]]:
        """Return the ego's pose and motion at the last `read`, in CARLA's world frame, as Bench2Drive logs them."""
        ego, (east, north) = self._past[-1], self._acceleration(Mount()).tolist()
        cos, sin = math.cos(ego.heading), math.sin(ego.heading)
        return {
            "location": [ego.x, -ego.y, 0.0],
            "rotation": [0.0, 0.0, math.degrees(math.atan2(-sin, cos))],
            "forward_vector": [cos, -sin, 0.0],
            "right_vector": [sin, cos, 0.0],
            "acceleration": [east, -north, 0.0],
            "angular_velocity": [0.0, 0.0, math.degrees(self._rightward_rate())],
        }

    def _noisy(self, values: Floats, spread: Floats) -> Floats:
        return self._noise.normal(values, spread) if self._noise else values

    def _acceleration(self, mount: Mount) -> Floats:
        """Return (2,) m/s², world frame. As in CARLA, it is the second difference of the sensor's position."""
        oldest, middle, newest = (_place(mount, ego) for ego in self._past)
        return (oldest - 2 * middle + newest) / STEP_SECONDS**2

    def _rightward_rate(self) -> float:
        return math.remainder(self._past[-2].heading - self._past[-1].heading, math.tau) / STEP_SECONDS

    def _imu(self, mount: Mount) -> Floats:
        """Return the accelerometer and the gyroscope in the sensor's left-handed frame, and the compass."""
        heading = self._past[-1].heading - math.radians(mount.yaw)
        ahead, left = self._acceleration(mount) @ rotation(heading)
        return np.array([ahead, -left, GRAVITY, 0.0, 0.0, self._rightward_rate(), (math.pi / 2 - heading) % math.tau])


def _place(mount: Mount, ego: Ego) -> Floats:
    return to_world(np.array([mount.x, -mount.y]), ego)


def _coasted(ego: Ego, seconds: float) -> Ego:
    x, y = to_world(np.array([ego.speed * seconds, 0.0]), ego).tolist()
    return ego._replace(x=x, y=y)
