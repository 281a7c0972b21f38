"""A bearing that is several times cheaper than `atan2`, for loops over whole point clouds."""

import math

from .jit import inline


@inline
def bearing(x: float, y: float) -> float:
    """The angle of (x, y) in [0, 2 pi], within 1e-5 rad (Abramowitz and Stegun, 4.4.47)."""
    ratio = min(abs(x), abs(y)) / max(abs(x), abs(y), 1e-20)
    square = ratio * ratio
    angle = ratio * (0.999866 + square * (-0.3302995 + square * (0.180141 + square * (-0.085133 + square * 0.0208351))))
    angle = math.pi / 2 - angle if abs(y) > abs(x) else angle
    angle = math.pi - angle if x < 0 else angle
    return 2 * math.pi - angle if y < 0 else angle
