"""One Kalman step for every filter, over a batch of states (x, y, vx, vy, ax, ay). The position is measured."""

import math
from functools import cache

import numpy as np

from .arrays import Floats
from .jit import kernel

SIZE = 6


@cache
def motion_model(order: int, dt: float) -> tuple[Floats, Floats]:
    """The (6, 6) transition, and one axis's (3, 3) process noise at unit density.

    Order 1 holds the velocity, and order 2 the acceleration.
    """
    from filterpy.common import Q_continuous_white_noise
    from filterpy.common.kinematic import kinematic_state_transition

    transition, noise = np.zeros((3, 3)), np.zeros((3, 3))
    transition[: order + 1, : order + 1] = kinematic_state_transition(order, dt)
    noise[: order + 1, : order + 1] = Q_continuous_white_noise(order + 1, dt)
    return np.kron(transition, np.eye(2)).astype(float), noise


@kernel
def predict(means: Floats, covariances: Floats, transition: Floats, noise: Floats, densities: Floats) -> None:
    """Step (N, 6) means and (N, 6, 6) covariances in place. The noise has (N, 2, 2) densities over x and y."""
    moved, half = np.empty(SIZE), np.empty((SIZE, SIZE))
    for row in range(len(means)):
        moved[:], half[:] = 0.0, 0.0
        for i in range(SIZE):
            for k in range(SIZE):
                if transition[i, k] != 0.0:
                    moved[i] += transition[i, k] * means[row, k]
                    for j in range(SIZE):
                        half[i, j] += transition[i, k] * covariances[row, k, j]
        for i in range(SIZE):
            means[row, i] = moved[i]
            for j in range(i + 1):
                total = densities[row, i % 2, j % 2] * noise[i // 2, j // 2]
                for k in range(SIZE):
                    total += half[i, k] * transition[j, k]
                covariances[row, i, j] = covariances[row, j, i] = total


@kernel
def update(mean: Floats, covariance: Floats, position: Floats, noise: Floats) -> float:
    """Correct one state in place with a (2,) position of (2, 2) covariance. Returns the log-likelihood."""
    xx, xy, yy = covariance[0, 0] + noise[0, 0], covariance[0, 1] + noise[0, 1], covariance[1, 1] + noise[1, 1]
    determinant = xx * yy - xy * xy
    dx, dy = position[0] - mean[0], position[1] - mean[1]
    with_position = covariance[:2].copy()
    for i in range(SIZE):
        gain_x = (with_position[0, i] * yy - with_position[1, i] * xy) / determinant
        gain_y = (with_position[1, i] * xx - with_position[0, i] * xy) / determinant
        mean[i] += gain_x * dx + gain_y * dy
        for j in range(i + 1):
            covariance[i, j] -= gain_x * with_position[0, j] + gain_y * with_position[1, j]
            covariance[j, i] = covariance[i, j]
    surprise: float = (dx * dx * yy - 2 * dx * dy * xy + dy * dy * xx) / determinant
    return -0.5 * (surprise + math.log(determinant)) - math.log(2 * math.pi)
