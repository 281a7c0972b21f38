"""The Kalman filter step that all filters share. A state is (x, y, vx, vy, ax, ay), and the position is measured."""

import math
from functools import cache

import numpy as np

from jaywalk.core.arrays import Floats
from jaywalk.core.jit import kernel, tight_kernel

SIZE = 6


@cache
def motion_model(order: int, dt: float) -> tuple[Floats, Floats]:
    """Return the (6, 6) transition matrix, and one axis's (3, 3) process noise at unit density.

    Order 1 is constant velocity, and order 2 is constant acceleration.
    """
    # Written out, since `ImageTracker` also runs in a user's interpreter that has NumPy alone.
    transition, noise = np.zeros((3, 3)), np.zeros((3, 3))
    for i, j in np.ndindex(order + 1, order + 1):
        power = 2 * order + 1 - i - j
        noise[i, j] = dt**power / (power * math.factorial(order - i) * math.factorial(order - j))
        transition[i, j] = dt ** (j - i) / math.factorial(j - i) if j >= i else 0.0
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


@tight_kernel
def update(mean: Floats, covariance: Floats, x: float, y: float, xx: float, xy: float, yy: float) -> float:
    """Correct one state in place with a position and its covariance. Returns the log-likelihood."""
    xx, xy, yy = covariance[0, 0] + xx, covariance[0, 1] + xy, covariance[1, 1] + yy
    determinant = xx * yy - xy * xy
    dx, dy = x - mean[0], y - mean[1]
    # The rows of the position go last, since every other row's change is made from their old values.
    first, second, both = covariance[0, 0], covariance[1, 1], covariance[0, 1]
    for i in range(SIZE - 1, -1, -1):
        with_x, with_y = covariance[0, i], covariance[1, i]
        if i < 2:
            with_x, with_y = (both, second) if i else (first, both)
        gain_x, gain_y = (with_x * yy - with_y * xy) / determinant, (with_y * xx - with_x * xy) / determinant
        mean[i] += gain_x * dx + gain_y * dy
        for j in range(i + 1):
            old_x, old_y = (covariance[0, j], covariance[1, j]) if j > 1 else (both, second) if j else (first, both)
            covariance[i, j] -= gain_x * old_x + gain_y * old_y
        for j in range(i):
            covariance[j, i] = covariance[i, j]
    surprise: float = (dx * dx * yy - 2 * dx * dy * xy + dy * dy * xx) / determinant
    return -0.5 * (surprise + math.log(determinant)) - math.log(2 * math.pi)
