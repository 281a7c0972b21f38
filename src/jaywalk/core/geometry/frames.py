"""Angles, rotations in the plane, and the transforms between the world frame and the ego frame."""

import math
from typing import TYPE_CHECKING

import numpy as np

from jaywalk.core.arrays import Complexes, Floats
from jaywalk.core.jit import anywhere, inline, kernel

if TYPE_CHECKING:
    from jaywalk.core.records import Ego


@anywhere
def rotate[Coordinate: (float, Floats)](
    x: Coordinate, y: Coordinate, cos: Coordinate | float, sin: Coordinate | float
) -> tuple[Coordinate, Coordinate]:
    """Turn (x, y) anticlockwise by the angle that has this cosine and sine: from a body's frame to the outer one."""
    return x * cos - y * sin, x * sin + y * cos


@anywhere
def unrotate[Coordinate: (float, Floats)](
    x: Coordinate, y: Coordinate, cos: Coordinate | float, sin: Coordinate | float
) -> tuple[Coordinate, Coordinate]:
    """Undo `rotate`: return the parts of (x, y) along a heading and to the left of it."""
    return x * cos + y * sin, y * cos - x * sin


@anywhere
def from_body[Coordinate: (float, Floats)](
    x: Coordinate, y: Coordinate, ahead: Coordinate, left: Coordinate, cos: Coordinate, sin: Coordinate
) -> tuple[Coordinate, Coordinate]:
    """Return the point that lies `ahead` and `left` of a body at (x, y), given its heading's cosine and sine."""
    return x + ahead * cos - left * sin, y + ahead * sin + left * cos


def rotation(angle: float) -> Floats:
    """Return the (2, 2) matrix that turns column vectors anticlockwise by an angle, rad."""
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[cos, -sin], [sin, cos]])


@kernel
def wrap(angle: float) -> float:
    """Return the same angle in [-pi, pi)."""
    return (angle + math.pi) % (2.0 * math.pi) - math.pi


def as_points(xy: Floats) -> Complexes:
    """View (..., 2) points as complex numbers x + iy."""
    return np.ascontiguousarray(xy, float).view(complex)[..., 0]


def as_vectors(points: Complexes) -> Floats:
    """Return (N,) complex numbers x + iy as (N, 2) vectors."""
    return np.column_stack([points.real, points.imag])


def to_world(points: Floats, ego: "Ego") -> Floats:
    """Transform (..., 2) points from the ego frame to the world frame, m."""
    return points @ rotation(ego.heading).T + (ego.x, ego.y)


def to_ego(points: Floats, ego: "Ego") -> Floats:
    """Transform (..., 2) points from the world frame to the ego frame, m."""
    return (points - (ego.x, ego.y)) @ rotation(ego.heading)


@inline
def bearing(x: float, y: float) -> float:
    """Return the angle of (x, y) in [0, 2 pi], within 1e-5 rad (Abramowitz and Stegun, 4.4.47).

    It is several times cheaper than `atan2`, which matters in loops over whole point clouds.
    """
    ratio = min(abs(x), abs(y)) / max(abs(x), abs(y), 1e-20)
    square = ratio * ratio
    angle = ratio * (0.999866 + square * (-0.3302995 + square * (0.180141 + square * (-0.085133 + square * 0.0208351))))
    angle = math.pi / 2 - angle if abs(y) > abs(x) else angle
    angle = math.pi - angle if x < 0 else angle
    return 2 * math.pi - angle if y < 0 else angle
