"""PC3T (Wu et al., 2021): a constant-acceleration filter whose prediction confidence widens the search after misses.

docs/stacks.md gives the forms of its costs, and where it departs from the paper.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from pydantic import Field

from ..core import kalman
from ..core.arrays import Array, Floats, Ints
from ..core.config import Config
from ..core.geometry import growth_shift, set_ellipse
from ..core.jit import kernel, tight_kernel
from ..core.kinds import Category
from ..core.matching import UNPAIRED, greedy_pairs
from ..core.records import COASTING, Context, Detections, Setup, Tracks

# By category, along and across the heading: the density of jerk in m²/s⁵, and the spread of a new track's speed in m/s.
_JERK_ALONG = np.array([5.0, 4.0, 10.0, 8.0, 4.0, 5.0])
_JERK_ACROSS = np.array([5.0, 2.0, 1.5, 0.4, 0.2, 5.0])
_SPEED_ALONG = np.array([1.8, 4.0, 8.0, 8.0, 7.0, 2.0])
_SPEED_ACROSS = np.array([1.8, 2.0, 1.5, 0.7, 0.5, 2.0])
_FIRST_ACCEL = 1.0
_PEDESTRIAN, _CAR, _HEAVY = int(Category.PEDESTRIAN), int(Category.CAR), int(Category.HEAVY)
_COASTING_ACCEL_HALF_LIFE = 0.15
_LEAST_CONFIDENCE = 0.3
_LONG_GAP, _RESTART_JUMP = 0.25, 0.7
_KNOWN_SPEED = 0.7
"""A track is confirmed only once the spread of its speed has fallen to this share of a new track's."""
_URGENT, _DOUBLING, _VEHICLE_EVIDENCE = 18.0, 25.0, 2.5
_GROWING = 1.3
_OUTLIER = 0.25
"""A detection that lies further than this beyond its own spread from a settled track's prediction, m, is a jump."""

_TRACK = np.dtype(
    [
        ("id", "i8"),
        ("detection", "i8"),
        ("hits", "i8"),
        ("jump_x", "f8"),
        ("jump_y", "f8"),
        ("category", "i8"),
        ("confirmed", "?"),
        ("evidence", "f8"),
        ("confidence", "f8"),
        ("unseen", "f8"),
        ("heading", "f8"),
        ("size", "f8", 3),
        ("seen_at", "f8", 2),
        ("votes", "f8", len(Category)),
    ]
)
_State = tuple[Array, Floats, Floats]
"""Tracks, and their Kalman means and covariances."""


class PC3TSettings(Config):
    search_radius: float = Field(0.7, gt=0)
    """How far a detection may lie from a fully confident prediction, beyond its own spread, m."""
    size_weight: float = Field(0.15, ge=0)
    heading_weight: float = Field(0.1, ge=0)
    speed_weight: float = Field(0.1, ge=0)
    direction_weight: float = Field(0.05, ge=0)
    category_weight: float = Field(0.2, ge=0)
    confidence_half_life: float = Field(0.6, gt=0)
    """Without detections, s. A shorter one finds lost objects further away, and swaps more identities."""
    confirmation: float = Field(0.9, ge=0)
    """The sum of scores, over two detections or more, at which a track is reported. More means later and surer."""
    report_seconds: float = Field(0.8, ge=0)
    """How long a track is still reported without a detection."""
    keep_seconds: float = Field(2.0, ge=0)
    """How long it can still be matched."""


class _Weights(NamedTuple):
    search_radius: float
    size_weight: float
    heading_weight: float
    speed_weight: float
    direction_weight: float
    category_weight: float


class _Measured(NamedTuple):
    category: Ints
    score: Floats
    position: Floats
    size: Floats
    heading: Floats
    covariance: Floats
    key: Ints
    ego_x: float
    ego_y: float


class PC3T:
    Settings = PC3TSettings

    def __init__(self, settings: PC3TSettings | None = None) -> None:
        self._settings = settings or PC3TSettings()
        self._weights = _Weights(*(float(getattr(self._settings, name)) for name in _Weights._fields))

    def reset(self, setup: Setup) -> None:
        self._dt, self._born = setup.dt, 0
        self._model = kalman.motion_model(2, setup.dt)
        self._state: _State = (np.zeros(0, _TRACK), np.zeros((0, kalman.SIZE)), np.zeros((0, kalman.SIZE, kalman.SIZE)))

    def track(self, detections: Detections, context: Context) -> Tracks:
        settings = self._settings
        columns = (np.ascontiguousarray(getattr(detections, name)) for name in _Measured._fields[:-2])
        measured = _Measured._make((*columns, context.ego.x, context.ego.y))
        decay: float = 0.5 ** (self._dt / settings.confidence_half_life)
        tracks, means, covariances = self._state
        transition, noise = self._model
        self._state, self._born = _step(
            tracks,
            means,
            covariances,
            measured,
            transition,
            noise,
            self._weights,
            decay,
            self._dt,
            settings.keep_seconds,
            self._born,
        )
        return Tracks(
            *_report(*self._state, context.ego.x, context.ego.y, settings.confirmation, settings.report_seconds)
        )


@tight_kernel
def _growth(track: Any, found: _Measured, row: int) -> tuple[float, float]:
    """How far the centre moves if a vehicle's box grows from the track's size to the detection's."""
    if found.category[row] == _PEDESTRIAN or abs(math.sin(found.heading[row] - track.heading)) > 0.5:
        return 0.0, 0.0
    dx, dy = found.position[row, 0] - found.ego_x, found.position[row, 1] - found.ego_y
    length, width = found.size[row, 0], found.size[row, 1]
    return growth_shift(dx, dy, found.heading[row], length, width, length - track.size[0], width - track.size[1])


@tight_kernel
def _cost(track: Any, mean: Floats, found: _Measured, row: int, weights: _Weights) -> float:
    """Geometry and motion costs. A cost above 1, after scaling by the confidence, is no match."""
    category = track.category
    # A sliver of a vehicle passes for a person, but its centre is not the vehicle's.
    if min(found.category[row], category) == _PEDESTRIAN and _CAR <= max(found.category[row], category) <= _HEAVY:
        return np.inf
    grown_x, grown_y = _growth(track, found, row)
    dx, dy = found.position[row, 0] - grown_x - mean[0], found.position[row, 1] - grown_y - mean[1]
    slack = (weights.search_radius + 0.1 * track.size[0]) ** 2
    xx, xy, yy = (
        6 * found.covariance[row, 0, 0] + slack,
        6 * found.covariance[row, 0, 1],
        6 * found.covariance[row, 1, 1] + slack,
    )
    if track.hits == 1:
        # Its speed is not known yet.
        reach = (2.5 * _SPEED_ALONG[category] * track.unseen) ** 2
        cos, sin = math.cos(track.heading), math.sin(track.heading)
        xx, xy, yy = xx + reach * cos * cos, xy + reach * cos * sin, yy + reach * sin * sin
    cost = math.sqrt((dx * dx * yy - 2 * dx * dy * xy + dy * dy * xx) / (xx * yy - xy * xy))
    if track.confidence * cost > 1.0:
        return np.inf
    for axis in range(3):
        cost += (
            weights.size_weight
            * abs(found.size[row, axis] - track.size[axis])
            / (found.size[row, axis] + track.size[axis] + 1e-9)
        )
    if track.size[0] > 1.5 * track.size[1]:
        cost += weights.heading_weight * abs(math.sin(found.heading[row] - track.heading))
    cost += weights.category_weight * (found.category[row] != category)
    if track.hits > 1:
        vx, vy = (
            (found.position[row, 0] - track.seen_at[0]) / track.unseen,
            (found.position[row, 1] - track.seen_at[1]) / track.unseen,
        )
        change, speeds = math.hypot(vx - mean[2], vy - mean[3]), math.hypot(vx, vy) * math.hypot(mean[2], mean[3])
        cost += weights.speed_weight * change / (change + _SPEED_ALONG[category])
        cost += weights.direction_weight * (speeds - vx * mean[2] - vy * mean[3]) / (2 * speeds + 1.0)
    return float(track.confidence * cost)


@tight_kernel
def _absorb(track: Any, mean: Floats, found: _Measured, row: int) -> None:
    grown_x, grown_y = _growth(track, found, row) if track.hits else (0.0, 0.0)
    track.hits += 1
    track.evidence += found.score[row]
    track.detection, track.unseen = found.key[row], 0.0
    track.confidence += (1.0 - track.confidence) * found.score[row]
    gain = max(1.0 / track.hits, 0.3)
    mean[0], mean[1] = mean[0] + gain * grown_x, mean[1] + gain * grown_y
    track.heading += gain * ((found.heading[row] - track.heading + math.pi / 2) % math.pi - math.pi / 2)
    for axis in range(3):
        track.size[axis] += gain * (found.size[row, axis] - track.size[axis])
    for axis in range(2):
        track.seen_at[axis] = found.position[row, axis]
    for category in range(len(track.votes)):
        track.votes[category] *= 0.9
    track.votes[found.category[row]] += found.score[row] ** 2 + 1e-9
    if track.votes[found.category[row]] > track.votes[track.category]:
        track.category = found.category[row]


@tight_kernel
def _correct(track: Any, mean: Floats, covariance: Floats, found: _Measured, row: int) -> None:
    """One jump is mostly the wrong points in a box, and is trusted less.

    A second means that the velocity is wrong; or, for a vehicle whose jump has not grown, only that the position was.
    """
    grown_x, grown_y = _growth(track, found, row)
    x, y = found.position[row, 0] - grown_x, found.position[row, 1] - grown_y
    dx, dy, noise = x - mean[0], y - mean[1], found.covariance[row]
    excess = max(math.hypot(dx, dy) - _OUTLIER - math.sqrt(noise[0, 0] + noise[1, 1]), 0.0) * (track.hits > 3)
    cos, sin = math.cos(track.heading), math.sin(track.heading)
    along, across = abs(dx * cos + dy * sin), abs(dy * cos - dx * sin)
    if track.unseen > _LONG_GAP and max(along - 0.3 * track.size[0], across - 0.15 * track.size[1]) > _RESTART_JUMP:
        # It may well be the same object, but where it was says nothing of how it moves now.
        track.hits, track.evidence, track.confirmed, track.jump_x, track.jump_y = 0, 0.0, False, 0.0, 0.0
        _start(mean, covariance, found, row)
        return
    last, doubt = track.jump_x**2 + track.jump_y**2, excess**2
    if last and excess > 0.0:
        grows = dx * track.jump_x + dy * track.jump_y > _GROWING * last
        rate, doubt = (grows or found.category[row] < _CAR) / (2 * track.unseen), 0.0
        spread = (dx, dy, dx * rate, dy * rate)
        for i in range(4):
            for j in range(4):
                covariance[i, j] += spread[i] * spread[j]
    track.jump_x, track.jump_y = dx * (excess > 0.0), dy * (excess > 0.0)
    kalman.update(mean, covariance, x, y, noise[0, 0] + doubt, noise[0, 1], noise[1, 1] + doubt)


@tight_kernel
def _start(mean: Floats, covariance: Floats, found: _Measured, row: int) -> None:
    category = found.category[row]
    mean[:], covariance[:] = 0.0, 0.0
    for i in range(2):
        mean[i], covariance[i, 0], covariance[i, 1] = (
            found.position[row, i],
            found.covariance[row, i, 0],
            found.covariance[row, i, 1],
        )
    set_ellipse(covariance[2:4, 2:4], found.heading[row], _SPEED_ALONG[category] ** 2, _SPEED_ACROSS[category] ** 2)
    covariance[4, 4] = covariance[5, 5] = _FIRST_ACCEL**2


@kernel
def _step(
    tracks: Array,
    means: Floats,
    covariances: Floats,
    found: _Measured,
    transition: Floats,
    noise: Floats,
    weights: _Weights,
    decay: float,
    dt: float,
    keep_seconds: float,
    born: int,
) -> tuple[_State, int]:
    count, densities = len(found.key), np.empty((len(tracks), 2, 2))
    for i in range(len(tracks)):
        category = tracks[i].category
        set_ellipse(densities[i], tracks[i].heading, _JERK_ALONG[category], _JERK_ACROSS[category])
        if tracks[i].unseen > 0.0:
            means[i, 4:] *= 0.5 ** (dt / _COASTING_ACCEL_HALF_LIFE)
            tracks[i].confidence = max(tracks[i].confidence * decay, _LEAST_CONFIDENCE)
        tracks[i].unseen += dt
        tracks[i].detection = COASTING
    kalman.predict(means, covariances, transition, noise, densities)

    cost = np.full((count, len(tracks)), np.inf)
    for row in range(count):
        blur = 2.5 * math.sqrt(found.covariance[row, 0, 0] + found.covariance[row, 1, 1]) + weights.search_radius
        for i in range(len(tracks)):
            track = tracks[i]
            unknown_speed = 2.5 * _SPEED_ALONG[track.category] * track.unseen * (track.hits == 1)
            regrown = abs(found.size[row, 0] - track.size[0]) + abs(found.size[row, 1] - track.size[1])
            reach = (blur + 0.1 * track.size[0] + unknown_speed) / track.confidence + regrown
            if abs(found.position[row, 0] - means[i, 0]) < reach and abs(found.position[row, 1] - means[i, 1]) < reach:
                scaled = _cost(tracks[i], means[i], found, row, weights)
                if scaled <= 1.0:
                    # Low confidence widens the search, but must not let a lost track take a followed object.
                    cost[row, i] = scaled + (1.0 - tracks[i].confidence) + 0.2 * (tracks[i].hits == 1)
    paired = greedy_pairs(cost)
    for row, i in enumerate(paired):
        if i != UNPAIRED:
            _correct(tracks[i], means[i], covariances[i], found, row)
            _absorb(tracks[i], means[i], found, row)

    alive = [i for i in range(len(tracks)) if tracks[i].unseen <= (keep_seconds if tracks[i].hits > 2 else 0.25) + 1e-9]
    fresh: Array = np.flatnonzero(paired == UNPAIRED)
    total = len(alive) + len(fresh)
    kept, kept_means = np.zeros(total, tracks.dtype), np.zeros((total, kalman.SIZE))
    kept_covariances = np.zeros((total, kalman.SIZE, kalman.SIZE))
    for slot, i in enumerate(alive):
        kept[slot], kept_means[slot], kept_covariances[slot] = tracks[i], means[i], covariances[i]
    for slot, row in enumerate(fresh, len(alive)):
        kept[slot].id, kept[slot].confidence = born, 1.0
        born += 1
        _absorb(kept[slot], kept_means[slot], found, row)
        _start(kept_means[slot], kept_covariances[slot], found, row)
    return (kept, kept_means, kept_covariances), born


@kernel
def _report(
    tracks: Array, means: Floats, covariances: Floats, x: float, y: float, confirmation: float, report_seconds: float
) -> tuple[Ints, Ints, Floats, Floats, Floats, Floats, Floats, Ints, Floats]:
    """Confirms tracks, and gives the columns of `Tracks`. A track coasts about as long as it has been seen well."""
    shown = np.zeros(len(tracks), np.bool_)
    for i in range(len(tracks)):
        fresh = tracks[i].unseen <= min(report_seconds, max(0.12 * (tracks[i].evidence - 2.0), 0.0)) + 1e-9
        doubt = (covariances[i, 2, 2] + covariances[i, 3, 3]) / 2
        category, beyond = tracks[i].category, max(math.hypot(means[i, 0] - x, means[i, 1] - y) - _URGENT, 0.0)
        known = doubt < (_KNOWN_SPEED * _SPEED_ALONG[category]) ** 2
        # What is far off, or too large to have been hidden, leaves time to be sure.
        needed = confirmation * max(1 + beyond / _DOUBLING, _VEHICLE_EVIDENCE * (_CAR <= category <= _HEAVY))
        tracks[i].confirmed |= tracks[i].hits > 1 and tracks[i].evidence >= needed and known
        shown[i] = tracks[i].confirmed and fresh
    rows: Array = np.flatnonzero(shown)
    labels, size, heading = np.empty((3, len(rows)), np.int64), np.empty((len(rows), 3)), np.empty(len(rows))
    for slot, i in enumerate(rows):
        labels[0, slot], labels[1, slot], labels[2, slot] = tracks[i].id, tracks[i].category, tracks[i].detection
        size[slot], heading[slot] = tracks[i].size, tracks[i].heading
    position, velocity, accel = means[rows, :2], means[rows, 2:4], means[rows, 4:]
    return labels[0], labels[1], position, velocity, size, heading, covariances[rows, :4, :4], labels[2], accel
