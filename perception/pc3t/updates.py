"""Starts a track, and updates it with a detection."""

import math
from typing import Any

from jaywalk.core import kalman
from jaywalk.core.arrays import Floats
from jaywalk.core.geometry.boxes import set_ellipse
from jaywalk.core.geometry.frames import unrotate
from jaywalk.core.jit import tight_kernel
from jaywalk.perception.pc3t.state import (
    CAR,
    MOTORCYCLIST,
    PEDESTRIAN,
    SPEED_ACROSS,
    SPEED_ALONG,
    Measurements,
    centre_shift,
)

_FIRST_ACCEL, _QUALITY_GAIN = 1.0, 0.15
_LONG_GAP, _RESTART_JUMP = 0.25, 0.7
_GROWING, _ROLLING = 1.3, 2.0
_OUTLIER = 0.25
"""A detection that lies further than this beyond its own spread from a settled track's prediction, m, is a jump."""


@tight_kernel
def update_attributes(track: Any, mean: Floats, embedding: Floats, found: Measurements, row: int, options: Any) -> None:
    """Update a track's evidence, confidence, embedding, heading, size and category with a detection."""
    grown_x, grown_y = centre_shift(track, found, row, options) if track.hits else (0.0, 0.0)
    track.hits += 1
    track.evidence += found.score[row]
    track.detection, track.unseen = found.key[row], 0.0
    track.confidence += (1.0 - track.confidence) * found.score[row]
    gain = max(1.0 / track.hits, 0.3)
    track.quality += max(1.0 / track.hits, _QUALITY_GAIN) * (found.score[row] - track.quality)
    length = 1e-12
    for index in range(len(embedding)):
        embedding[index] += gain * (found.embedding[row, index] - embedding[index])
        length += embedding[index] ** 2
    for index in range(len(embedding)):
        embedding[index] /= math.sqrt(length)
    mean[0], mean[1] = mean[0] + gain * grown_x, mean[1] + gain * grown_y
    category, heading = found.category[row], found.heading[row]
    if track.born_fast:
        # From behind, a rider looks like a pedestrian, and no box tells its heading.
        category = MOTORCYCLIST if category == PEDESTRIAN else category
        heading = math.atan2(mean[3], mean[2]) if math.hypot(mean[2], mean[3]) > _ROLLING else track.heading
    track.heading += gain * ((heading - track.heading + math.pi / 2) % math.pi - math.pi / 2)
    for axis in range(3):
        track.size[axis] += gain * (found.size[row, axis] - track.size[axis])
    for axis in range(2):
        track.seen_at[axis] = found.position[row, axis]
    for other in range(len(track.votes)):
        track.votes[other] *= 0.9
    track.votes[category] += found.score[row] ** 2 + 1e-9
    if track.votes[category] > track.votes[track.category]:
        track.category = category


@tight_kernel
def correct(track: Any, mean: Floats, covariance: Floats, found: Measurements, row: int, options: Any) -> None:
    """Correct the Kalman state with a detection, allowing for jumps.

    A single jump mostly comes from wrong points in a box, and is trusted less. A second one means that the velocity is
    wrong; or, for a vehicle whose jump has not grown, only that the position was.
    """
    grown_x, grown_y = centre_shift(track, found, row, options)
    x, y = found.position[row, 0] - grown_x, found.position[row, 1] - grown_y
    dx, dy, noise = x - mean[0], y - mean[1], found.covariance[row]
    if options.paper:
        kalman.update(mean, covariance, x, y, noise[0, 0], noise[0, 1], noise[1, 1])
        return
    excess = max(math.hypot(dx, dy) - _OUTLIER - math.sqrt(noise[0, 0] + noise[1, 1]), 0.0) * (track.hits > 3)
    cos, sin = math.cos(track.heading), math.sin(track.heading)
    along, across = unrotate(dx, dy, cos, sin)
    beyond_box = max(abs(along) - 0.3 * track.size[0], abs(across) - 0.15 * track.size[1])
    if track.unseen > _LONG_GAP and beyond_box > _RESTART_JUMP:
        # It may well be the same object, but where it was says nothing of how it moves now.
        track.hits, track.evidence, track.confirmed, track.jump_x, track.jump_y = 0, 0.0, False, 0.0, 0.0
        start(mean, covariance, found, row, options)
        return
    last, inflation = track.jump_x**2 + track.jump_y**2, excess**2
    if last and excess > 0.0:
        grows = dx * track.jump_x + dy * track.jump_y > _GROWING * last
        rate, inflation = (grows or found.category[row] < CAR) / (2 * track.unseen), 0.0
        spread = (dx, dy, dx * rate, dy * rate)
        for i in range(4):
            for j in range(4):
                covariance[i, j] += spread[i] * spread[j]
    track.jump_x, track.jump_y = dx * (excess > 0.0), dy * (excess > 0.0)
    kalman.update(mean, covariance, x, y, noise[0, 0] + inflation, noise[0, 1], noise[1, 1] + inflation)


@tight_kernel
def start(mean: Floats, covariance: Floats, found: Measurements, row: int, options: Any) -> None:
    """Set the Kalman state to a detection's position, at rest, with its category's uncertainty of speed."""
    category = found.category[row]
    mean[:], covariance[:] = 0.0, 0.0
    for i in range(2):
        mean[i] = found.position[row, i]
        covariance[i, 0] = found.covariance[row, i, 0]
        covariance[i, 1] = found.covariance[row, i, 1]
    across = SPEED_ACROSS[category] + options.sideways * (SPEED_ALONG[category] - SPEED_ACROSS[category])
    set_ellipse(covariance[2:4, 2:4], found.heading[row], SPEED_ALONG[category] ** 2, across**2)
    covariance[4, 4] = covariance[5, 5] = _FIRST_ACCEL**2
