"""Boxes on the ground and in the image.

A ground box is five numbers: centre x and y, heading, length and width.
"""

import math

import numpy as np

from jaywalk.core.arrays import Floats
from jaywalk.core.geometry.frames import from_body, rotate, unrotate
from jaywalk.core.jit import inline, kernel, tight_kernel


@inline
def set_ellipse(covariance: Floats, heading: float, along: float, across: float) -> None:
    """Write into (2, 2) the covariance with these variances along and across a heading."""
    cos, sin = math.cos(heading), math.sin(heading)
    covariance[0, 0], covariance[1, 1] = along * cos**2 + across * sin**2, along * sin**2 + across * cos**2
    covariance[0, 1] = covariance[1, 0] = (along - across) * cos * sin


@tight_kernel
def growth_shift(
    dx: float, dy: float, heading: float, length: float, width: float, longer: float, wider: float
) -> tuple[float, float]:
    """Return how far the centre of a box at (dx, dy) from a sensor moves if it grows while its seen faces stay."""
    cos, sin = math.cos(heading), math.sin(heading)
    ahead, beside = unrotate(dx, dy, cos, sin)
    along = math.copysign(abs(ahead) > length / 2, ahead) * longer / 2
    across = math.copysign(abs(beside) > width / 2, beside) * wider / 2
    return rotate(along, across, cos, sin)


def corners(boxes: Floats) -> Floats:
    """Return the (..., 4, 2) corners of (..., 5) ground boxes, anticlockwise from the front left."""
    x, y, heading, length, width = (boxes[..., column, None] for column in range(5))
    along, across = length * np.array([0.5, -0.5, -0.5, 0.5]), width * np.array([0.5, 0.5, -0.5, -0.5])
    cos, sin = np.cos(heading), np.sin(heading)
    return np.stack(from_body(x, y, along, across, cos, sin), axis=-1)


@inline
def _seen_from(first: Floats, second: Floats) -> tuple[float, float]:
    """Return how far `second` lies beyond a side of `first`, and the distance from `first` to its nearest corner."""
    cos, sin = math.cos(first[2]), math.sin(first[2])
    x, y = unrotate(second[0] - first[0], second[1] - first[1], cos, sin)
    cos, sin = math.cos(second[2] - first[2]), math.sin(second[2] - first[2])
    long_x, long_y, wide_x, wide_y = cos * second[3] / 2, sin * second[3] / 2, -sin * second[4] / 2, cos * second[4] / 2
    beyond = max(abs(x) - abs(long_x) - abs(wide_x) - first[3] / 2, abs(y) - abs(long_y) - abs(wide_y) - first[4] / 2)
    nearest = np.inf
    for along in (-1.0, 1.0):
        for across in (-1.0, 1.0):
            out_x = max(abs(x + along * long_x + across * wide_x) - first[3] / 2, 0.0)
            out_y = max(abs(y + along * long_y + across * wide_y) - first[4] / 2, 0.0)
            nearest = min(nearest, out_x * out_x + out_y * out_y)
    return beyond, math.sqrt(nearest)


@tight_kernel
def box_gap(first: Floats, second: Floats) -> float:
    """Return the distance between two ground boxes, m. Where they overlap, it is minus the depth of the overlap."""
    beyond_first, corner_of_second = _seen_from(first, second)
    beyond_second, corner_of_first = _seen_from(second, first)
    separation = max(beyond_first, beyond_second)
    return separation if separation <= 0.0 else min(corner_of_second, corner_of_first)


@tight_kernel
def time_to_touch(first: Floats, second: Floats, vx: float, vy: float) -> float:
    """Return the time to collision of two ground boxes, s, or infinity. The second has relative velocity (vx, vy)."""
    enter, leave = 0.0, np.inf
    for angle in (first[2], first[2] + math.pi / 2, second[2], second[2] + math.pi / 2):
        cos, sin = math.cos(angle), math.sin(angle)
        reach = 0.0
        for box in (first, second):
            reach += (abs(math.cos(box[2] - angle)) * box[3] + abs(math.sin(box[2] - angle)) * box[4]) / 2
        offset, speed = (second[0] - first[0]) * cos + (second[1] - first[1]) * sin, vx * cos + vy * sin
        if abs(speed) > 1e-12:
            enter = max(enter, -offset / speed - reach / abs(speed))
            leave = min(leave, -offset / speed + reach / abs(speed))
        elif abs(offset) > reach:
            return np.inf
    return enter if enter <= leave else np.inf


@kernel
def image_iou(first: Floats, second: Floats) -> Floats:
    """Return the (N, M) intersection over union of (N, 4) and (M, 4) image boxes: left, top, right, bottom."""
    iou = np.zeros((len(first), len(second)))
    for i in range(len(first)):
        area = (first[i, 2] - first[i, 0]) * (first[i, 3] - first[i, 1])
        for j in range(len(second)):
            width = min(first[i, 2], second[j, 2]) - max(first[i, 0], second[j, 0])
            height = min(first[i, 3], second[j, 3]) - max(first[i, 1], second[j, 1])
            if width > 0.0 and height > 0.0:
                other = (second[j, 2] - second[j, 0]) * (second[j, 3] - second[j, 1])
                iou[i, j] = width * height / (area + other - width * height)
    return iou
