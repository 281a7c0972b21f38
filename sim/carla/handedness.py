"""Converts between jaywalk's right-handed frame in radians and CARLA's left-handed one in degrees.

Of a position's coordinates, only y changes its sign.
"""

import math
from typing import Any

import carla
import numpy as np

from jaywalk.core.arrays import Floats

_MIRROR = np.diag([1.0, -1.0, 1.0, 1.0])


def vector(x: float, y: float, z: float = 0.0) -> Any:
    """Return the `carla.Vector3D` for a vector in jaywalk's frame."""
    return carla.Vector3D(float(x), -float(y), float(z))


def transform(x: float, y: float, z: float, heading: float, pitch: float = 0.0) -> Any:
    """Return the `carla.Transform` for a pose, in m and rad. A positive `pitch` looks down, unlike CARLA's."""
    return carla.Transform(
        carla.Location(vector(x, y, z)), carla.Rotation(-math.degrees(pitch), -math.degrees(heading), 0)
    )


def triple(carla_vector: Any) -> tuple[float, float, float]:
    """Return a CARLA vector or location as (x, y, z) in jaywalk's frame."""
    return carla_vector.x, -carla_vector.y, carla_vector.z


def heading_of(rotation: Any) -> float:
    """Return the heading of a `carla.Rotation`, in rad anticlockwise from x."""
    return -math.radians(rotation.yaw)


def matrix_of(carla_transform: Any) -> Floats:
    """Return the (4, 4) matrix from a body's frame to the world frame, both right-handed."""
    matrix: Floats = _MIRROR @ np.array(carla_transform.get_matrix()) @ _MIRROR
    return matrix
