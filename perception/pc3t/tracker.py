"""The stage: each step it predicts, associates, updates, and reports."""

import math
from operator import attrgetter
from typing import Any

import numpy as np

from jaywalk.core import kalman
from jaywalk.core.arrays import Array, Floats, Ints, contiguous
from jaywalk.core.assignment import UNPAIRED
from jaywalk.core.geometry.boxes import set_ellipse
from jaywalk.core.jit import kernel
from jaywalk.core.records import COASTING, Context, Detections, Setup, Tracks
from jaywalk.perception.pc3t.association import associate
from jaywalk.perception.pc3t.fast_traffic import fast_starts
from jaywalk.perception.pc3t.state import CAR, HEAVY, SPEED_ALONG, TRACK, Measured, PC3TSettings
from jaywalk.perception.pc3t.updates import absorb, correct, start

# By category, along and across the heading: the density of jerk in m²/s⁵.
_JERK_ALONG = np.array([5.0, 4.0, 10.0, 8.0, 4.0, 5.0])
_JERK_ACROSS = np.array([5.0, 2.0, 1.5, 0.4, 0.2, 5.0])
_COASTING_ACCEL_HALF_LIFE = 0.15
_LEAST_CONFIDENCE = 0.3
_KNOWN_SPEED = 0.7
"""A track is confirmed only once the spread of its speed has fallen to this share of a new track's."""
_URGENT, _DOUBLING, _VEHICLE_EVIDENCE = 18.0, 25.0, 2.5

_TENTATIVE = 0.25
"""How long a track with two detections or fewer is kept, s."""

_MEASURED_COLUMNS = attrgetter(*Measured._fields[:-4])
_State = tuple[Array, Floats, Floats, Floats]
"""Tracks, their Kalman means and covariances, and their mean embeddings."""


class PC3T:
    Settings = PC3TSettings

    def __init__(self, settings: PC3TSettings | None = None) -> None:
        settings = settings or PC3TSettings()
        plain = {"sideways": 1.0, "wary": False, "least_quality": 0.0} if settings.paper else {}
        self._rules = settings.model_copy(update=plain).as_rules()

    def reset(self, setup: Setup) -> None:
        self._dt, self._born, self._model = setup.dt, 0, kalman.motion_model(2, setup.dt)
        shapes = ((0, kalman.SIZE), (0, kalman.SIZE, kalman.SIZE), (0, 0))
        self._tracks, (self._means, self._covariances, self._looks) = np.zeros(0, TRACK), map(np.zeros, shapes)

    def _embedding(self, detections: Detections) -> Floats:
        """Detections without one, such as a fault's ghosts, are like no track."""
        given = detections.embedding
        if given is None or not len(given):
            return np.zeros((len(detections), self._looks.shape[1]))
        if given.shape[1] != self._looks.shape[1]:
            self._looks = np.zeros((len(self._tracks), given.shape[1]))
        return np.ascontiguousarray(given / np.maximum(np.linalg.norm(given, axis=1, keepdims=True), 1e-9))

    def track(self, detections: Detections, context: Context) -> Tracks:
        (x, y, heading, *_), (transition, noise) = context.ego, self._model
        columns = contiguous(*_MEASURED_COLUMNS(detections))
        found = Measured._make((*columns, self._embedding(detections), x, y, heading))
        state = (self._tracks, self._means, self._covariances, self._looks)
        state, self._born = _step(*state, found, transition, noise, self._rules, self._dt, self._born)
        self._tracks, self._means, self._covariances, self._looks = state
        return Tracks(*_report(self._tracks, self._means, self._covariances, x, y, self._rules))


@kernel
def _predict(
    tracks: Array, means: Floats, covariances: Floats, transition: Floats, noise: Floats, rules: Any, dt: float
) -> None:
    densities, decay = np.empty((len(tracks), 2, 2)), 0.5 ** (dt / rules.confidence_half_life)
    for i in range(len(tracks)):
        along, across = _JERK_ALONG[tracks[i].category], _JERK_ACROSS[tracks[i].category]
        across += rules.sideways * (along - across)
        set_ellipse(densities[i], tracks[i].heading, rules.agility * along, rules.agility * across)
        if tracks[i].unseen > 0.0:
            means[i, 4:] *= 1.0 if rules.paper else 0.5 ** (dt / _COASTING_ACCEL_HALF_LIFE)
            tracks[i].confidence = max(tracks[i].confidence * decay, _LEAST_CONFIDENCE)
        tracks[i].unseen += dt
        tracks[i].detection = COASTING
    kalman.predict(means, covariances, transition, noise, densities)


@kernel
def _step(
    tracks: Array,
    means: Floats,
    covariances: Floats,
    looks: Floats,
    found: Measured,
    transition: Floats,
    noise: Floats,
    settings: Array,
    dt: float,
    born: int,
) -> tuple[_State, int]:
    rules = settings[0]
    _predict(tracks, means, covariances, transition, noise, rules, dt)
    paired = associate(tracks, means, looks, found, rules)
    for row, i in enumerate(paired):
        if i != UNPAIRED:
            correct(tracks[i], means[i], covariances[i], found, row, rules)
            absorb(tracks[i], means[i], looks[i], found, row, rules)

    kept_for = [rules.keep_seconds if tracks[i].hits > 2 or rules.paper else _TENTATIVE for i in range(len(tracks))]
    alive = [i for i in range(len(tracks)) if tracks[i].unseen <= kept_for[i] + 1e-9]
    fresh: Array = np.flatnonzero((paired == UNPAIRED) & (found.score >= rules.birth_score))
    fast, velocities = fast_starts(tracks, found, fresh[: len(fresh) * (not rules.paper)])
    fresh = np.append(fresh, fast)
    total = len(alive) + len(fresh)
    kept, kept_means = np.zeros(total, tracks.dtype), np.zeros((total, kalman.SIZE))
    kept_covariances, kept_looks = np.zeros((total, kalman.SIZE, kalman.SIZE)), np.zeros((total, looks.shape[1]))
    for slot, i in enumerate(alive):
        kept[slot], kept_means[slot], kept_covariances[slot] = tracks[i], means[i], covariances[i]
        kept_looks[slot] = looks[i]
    for slot, row in enumerate(fresh, len(alive)):
        kept[slot].id, kept[slot].confidence = born, 1.0
        born += 1
        absorb(kept[slot], kept_means[slot], kept_looks[slot], found, row, rules)
        start(kept_means[slot], kept_covariances[slot], found, row, rules)
    for slot, velocity in enumerate(velocities, total - len(fast)):
        kept[slot].born_fast, kept[slot].heading, kept_means[slot, 2:4] = True, found.ego_heading, velocity
    return (kept, kept_means, kept_covariances, kept_looks), born


@kernel
def _report(
    tracks: Array, means: Floats, covariances: Floats, x: float, y: float, settings: Array
) -> tuple[Ints, Ints, Floats, Floats, Floats, Floats, Floats, Ints, Floats]:
    """Confirms tracks, and gives the columns of `Tracks`. A track coasts about as long as it has been seen well."""
    rules = settings[0]
    shown = np.zeros(len(tracks), np.bool_)
    for i in range(len(tracks)):
        track, category = tracks[i], tracks[i].category
        coasting = (
            rules.report_seconds if rules.paper else min(rules.report_seconds, max(0.12 * (track.evidence - 2), 0))
        )
        known = (covariances[i, 2, 2] + covariances[i, 3, 3]) / 2 < (_KNOWN_SPEED * SPEED_ALONG[category]) ** 2
        # What is far off, or too large to have been hidden, leaves time to be sure.
        beyond = max(math.hypot(means[i, 0] - x, means[i, 1] - y) - _URGENT, 0.0)
        caution = max(1 + beyond / _DOUBLING, _VEHICLE_EVIDENCE * (CAR <= category <= HEAVY)) if rules.wary else 1.0
        track.confirmed |= track.hits > 1 and track.evidence >= rules.confirmation * caution and known
        track.confirmed |= track.quality >= rules.sure_score and (track.hits > 1 or not track.born_fast)
        shown[i] = track.confirmed and track.unseen <= coasting + 1e-9 and track.quality >= rules.least_quality
    rows: Array = np.flatnonzero(shown)
    labels, size, heading = np.empty((3, len(rows)), np.int64), np.empty((len(rows), 3)), np.empty(len(rows))
    for slot, i in enumerate(rows):
        labels[0, slot], labels[1, slot], labels[2, slot] = tracks[i].id, tracks[i].category, tracks[i].detection
        size[slot], heading[slot] = tracks[i].size, tracks[i].heading
    position, velocity, accel = means[rows, :2], means[rows, 2:4], means[rows, 4:]
    return labels[0], labels[1], position, velocity, size, heading, covariances[rows, :4, :4], labels[2], accel
