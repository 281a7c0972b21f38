"""The plain values of CARLA's client, for an environment that lacks it. The frame is left-handed, in m and degrees."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np


@dataclass
class VehicleControl:
    """A command for the pedals, from 0 to 1, and for the wheel, from -1 (left) to 1."""

    throttle: float = 0.0
    steer: float = 0.0
    brake: float = 0.0
    hand_brake: bool = False
    reverse: bool = False
    manual_gear_shift: bool = False
    gear: int = 0


class Vector3D:
    """A vector, made from its coordinates or from another vector."""

    def __init__(self, x: Any = 0.0, y: float = 0.0, z: float = 0.0) -> None:
        self.x, self.y, self.z = map(float, x if isinstance(x, Vector3D) else (x, y, z))

    def __iter__(self) -> Iterator[float]:
        return iter((self.x, self.y, self.z))

    def __repr__(self) -> str:
        return f"{type(self).__name__}(x={self.x:f}, y={self.y:f}, z={self.z:f})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Vector3D) and tuple(self) == tuple(other)

    def __add__(self, other: "Vector3D") -> "Vector3D":
        return type(self)(self.x + other.x, self.y + other.y, self.z + other.z)

    def __sub__(self, other: "Vector3D") -> "Vector3D":
        return self + other * -1

    def __mul__(self, factor: float) -> "Vector3D":
        return type(self)(*(factor * each for each in self))

    __rmul__ = __mul__

    def __truediv__(self, divisor: float) -> "Vector3D":
        return self * (1 / divisor)

    def dot(self, other: "Vector3D") -> float:
        """Return the scalar product."""
        return self.x * other.x + self.y * other.y + self.z * other.z

    def length(self) -> float:
        """Return its norm."""
        return math.hypot(*self)

    def distance(self, other: "Vector3D") -> float:
        """Return the distance to another point."""
        return math.dist(self, other)


class Location(Vector3D):
    """A point."""


@dataclass
class Rotation:
    """An orientation. Positive angles lift the nose, turn right, and lower the right side."""

    pitch: float = 0.0
    yaw: float = 0.0
    roll: float = 0.0

    def get_forward_vector(self) -> Vector3D:
        """Return its x axis."""
        return Vector3D(*_axes(self)[:, 0])

    def get_right_vector(self) -> Vector3D:
        """Return its y axis."""
        return Vector3D(*_axes(self)[:, 1])

    def get_up_vector(self) -> Vector3D:
        """Return its z axis."""
        return Vector3D(*_axes(self)[:, 2])


def _axes(rotation: Rotation) -> Any:
    """Return the (3, 3) matrix whose columns are an orientation's axes."""
    matrix = np.eye(3)
    for degrees, plane in ((rotation.yaw, [0, 1]), (rotation.pitch, [0, 2]), (rotation.roll, [2, 1])):
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        matrix[:, plane] = matrix[:, plane] @ [[cos, -sin], [sin, cos]]
    return matrix


@dataclass
class Transform:
    """A pose."""

    location: Vector3D = field(default_factory=Location)
    rotation: Rotation = field(default_factory=Rotation)

    def get_forward_vector(self) -> Vector3D:
        """Return its x axis."""
        return self.rotation.get_forward_vector()

    def get_right_vector(self) -> Vector3D:
        """Return its y axis."""
        return self.rotation.get_right_vector()

    def get_up_vector(self) -> Vector3D:
        """Return its z axis."""
        return self.rotation.get_up_vector()

    def get_matrix(self) -> Any:
        """Return the rows of the 4 x 4 matrix from its own frame to the outer one."""
        return [*np.column_stack([_axes(self.rotation), tuple(self.location)]).tolist(), [0.0, 0.0, 0.0, 1.0]]

    def get_inverse_matrix(self) -> Any:
        """Return the rows of the inverse of that matrix."""
        return np.linalg.inv(self.get_matrix()).tolist()

    def transform(self, in_point: Vector3D) -> Vector3D:
        """Move a point from its own frame to the outer one. Like CARLA's, it changes the point and also returns it."""
        in_point.x, in_point.y, in_point.z, _ = (np.array(self.get_matrix()) @ (*in_point, 1.0)).tolist()
        return Vector3D(in_point)
