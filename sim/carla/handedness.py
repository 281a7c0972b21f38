"""Between jaywalk's right-handed frame in radians and CARLA's left-handed one in degrees. Only y changes its sign."""

import math
from typing import Any

import carla
import numpy as np

from jaywalk.core.arrays import Floats

_MIRROR = np.diag([1.0, -1.0, 1.0, 1.0])


def vector(x: float, y: float, z: float = 0.0) -> Any:
    return carla.Vector3D(float(x), -float(y), float(z))


def transform(x: float, y: float, z: float, heading: float, dip: float = 0.0) -> Any:
    """`dip` looks down, whereas CARLA's pitch lifts the nose."""
    return carla.Transform(
        carla.Location(vector(x, y, z)), carla.Rotation(-math.degrees(dip), -math.degrees(heading), 0)
    )


def triple(carla_vector: Any) -> tuple[float, float, float]:
    return carla_vector.x, -carla_vector.y, carla_vector.z


def heading_of(rotation: Any) -> float:
    return -math.radians(rotation.yaw)


def matrix_of(carla_transform: Any) -> Floats:
    """(4, 4) from a body's frame to the world."""
    matrix: Floats = _MIRROR @ np.array(carla_transform.get_matrix()) @ _MIRROR
    return matrix
