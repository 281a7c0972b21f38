"""The PC3T stage, which at each step predicts, associates, updates and reports."""

import math
from operator import attrgetter
from typing import Any

import numpy as np

from jaywalk.core import kalman
from jaywalk.core.arrays import Array, Bools, Floats, Ints, contiguous
from jaywalk.core.assignment import UNPAIRED
from jaywalk.core.geometry.boxes import set_ellipse
from jaywalk.core.jit import kernel
from jaywalk.core.records import COASTING, Context, Detections, Setup, Tracks
from jaywalk.perception.pc3t.association import associate
from jaywalk.perception.pc3t.fast_traffic import two_point_starts
from jaywalk.perception.pc3t.state import CAR, HEAVY, SPEED_ALONG, Measurements, PC3TSettings, TrackTable
from jaywalk.perception.pc3t.updates import correct, start, update_attributes

# By category, along and across the heading: the density of jerk in m²/s⁵.
_JERK_ALONG = np.array([5.0, 4.0, 10.0, 8.0, 4.0, 5.0])
_JERK_ACROSS = np.array([5.0, 2.0, 1.5, 0.4, 0.2, 5.0])
_COASTING_ACCEL_HALF_LIFE = 0.15
_LEAST_CONFIDENCE = 0.3
_KNOWN_SPEED = 0.7
"""A track is confirmed only once the spread of its speed has fallen to this share of a new track's."""
_URGENT_RANGE, _DOUBLING_RANGE, _VEHICLE_EVIDENCE = 18.0, 25.0, 2.5

_TENTATIVE_SECONDS = 0.25
"""How long a track with two detections or fewer is kept, s."""
_COASTING_STEPS = 1.2
"""For how many more steps a track is reported without a detection, for each unit of the sum of its scores."""
_TRACKS_PER_DETECTION = 2
"""An unmatched detection starts a track, and may start a second one as fast traffic."""

_MEASURED_COLUMNS = attrgetter(*Measurements._fields[:-4])


class PC3T:
    """The PC3T tracker. `capacity` is how many tracks it has room for at first; it makes more room as needed."""

    Settings = PC3TSettings

    def __init__(self, settings: PC3TSettings | None = None, *, capacity: int = 64) -> None:
        settings = settings or PC3TSettings()
        plain = {"sideways": 1.0, "wary": False, "least_quality": 0.0} if settings.paper else {}
        self._options, self._first_capacity = settings.model_copy(update=plain).as_record(), capacity

    def reset(self, setup: Setup) -> None:
        """Forget all tracks, and take the step's length from `setup`."""
        self._dt, self._model = setup.dt, kalman.motion_model(2, setup.dt)
        self._table, self._count, self._next_id = TrackTable.empty(self._first_capacity), 0, 0

    def _unit_embeddings(self, detections: Detections) -> Floats:
        """Return (N, E) unit vectors. Detections without any, such as a fault's false positives, get zeros."""
        given, table = detections.embedding, self._table
        if given is None or not len(given):
            return np.zeros((len(detections), table.embeddings.shape[1]))
        if given.shape[1] != table.embeddings.shape[1]:
            self._table = table._replace(embeddings=np.zeros((len(table.valid), given.shape[1])))
        return np.ascontiguousarray(given / np.maximum(np.linalg.norm(given, axis=1, keepdims=True), 1e-9))

    def track(self, detections: Detections, context: Context) -> Tracks:
        """Advance the tracks by one step, and return the confirmed ones, oldest first."""
        (x, y, heading, *_), (transition, noise) = context.ego, self._model
        columns = contiguous(*_MEASURED_COLUMNS(detections))
        found = Measurements._make((*columns, self._unit_embeddings(detections), x, y, heading))
        if (needed := self._count + _TRACKS_PER_DETECTION * len(detections)) > len(self._table.valid):
            self._table = self._table.enlarged(2 * needed)
        table = self._table
        self._count, self._next_id = _step(*table, found, transition, noise, self._options, self._dt, self._next_id)
        return Tracks(
            *_report(table.valid, table.tracks, table.means, table.covariances, x, y, self._options, self._dt)
        )


@kernel
def _predict(
    tracks: Array, means: Floats, covariances: Floats, transition: Floats, noise: Floats, options: Any, dt: float
) -> None:
    densities, decay = np.empty((len(tracks), 2, 2)), 0.5 ** (dt / options.confidence_half_life)
    for i in range(len(tracks)):
        along, across = _JERK_ALONG[tracks[i].category], _JERK_ACROSS[tracks[i].category]
        across += options.sideways * (along - across)
        set_ellipse(densities[i], tracks[i].heading, options.agility * along, options.agility * across)
        if tracks[i].unseen > 0.0:
            means[i, 4:] *= 1.0 if options.paper else 0.5 ** (dt / _COASTING_ACCEL_HALF_LIFE)
            tracks[i].confidence = max(tracks[i].confidence * decay, _LEAST_CONFIDENCE)
        tracks[i].unseen += dt
        tracks[i].detection = COASTING
    kalman.predict(means, covariances, transition, noise, densities)


@kernel
def _remove_expired(
    valid: Bools, tracks: Array, means: Floats, covariances: Floats, embeddings: Floats, options: Any
) -> int:
    """Drop the tracks that have gone unseen for too long, close the gaps in order, and return how many are left."""
    count = 0
    for i in range(len(valid)):
        kept_for = options.keep_seconds if tracks[i].hits > 2 or options.paper else _TENTATIVE_SECONDS
        if valid[i] and tracks[i].unseen <= kept_for + 1e-9:
            if count < i:
                tracks[count], means[count], covariances[count] = tracks[i], means[i], covariances[i]
                embeddings[count] = embeddings[i]
            count += 1
    valid[count:] = False
    return count


@kernel
def _step(
    valid: Bools,
    tracks: Array,
    means: Floats,
    covariances: Floats,
    embeddings: Floats,
    found: Measurements,
    transition: Floats,
    noise: Floats,
    settings: Array,
    dt: float,
    next_id: int,
) -> tuple[int, int]:
    """Step a `TrackTable` in place, and return the number of tracks and the next unused id.

    The table must have `_TRACKS_PER_DETECTION` free rows for each detection.
    """
    options, count = settings[0], int(valid.sum())
    _predict(tracks[:count], means[:count], covariances[:count], transition, noise, options, dt)
    paired = associate(tracks[:count], means, embeddings, found, options)
    for row, i in enumerate(paired):
        if i != UNPAIRED:
            correct(tracks[i], means[i], covariances[i], found, row, options)
            update_attributes(tracks[i], means[i], embeddings[i], found, row, options)

    fresh: Array = np.flatnonzero((paired == UNPAIRED) & (found.score >= options.birth_score))
    fast, velocities = two_point_starts(tracks[:count], found, fresh[: len(fresh) * (not options.paper)])
    count = _remove_expired(valid, tracks, means, covariances, embeddings, options)
    blank = np.zeros(1, tracks.dtype)
    fresh = np.append(fresh, fast)
    for row in fresh:
        valid[count], tracks[count], embeddings[count] = True, blank[0], 0.0
        tracks[count].id, tracks[count].confidence = next_id, 1.0
        update_attributes(tracks[count], means[count], embeddings[count], found, row, options)
        start(means[count], covariances[count], found, row, options)
        count, next_id = count + 1, next_id + 1
    for slot, velocity in enumerate(velocities, count - len(fast)):
        tracks[slot].born_fast, tracks[slot].heading, means[slot, 2:4] = True, found.ego_heading, velocity
    return count, next_id


@kernel
def _report(
    valid: Bools, tracks: Array, means: Floats, covariances: Floats, x: float, y: float, settings: Array, dt: float
) -> tuple[Ints, Ints, Floats, Floats, Floats, Floats, Floats, Ints, Floats]:
    """Confirm tracks, and return the columns of `Tracks`. A track coasts about as long as it has been seen well."""
    options = settings[0]
    reported = np.zeros(len(tracks), np.bool_)
    for i in range(len(tracks)):
        if not valid[i]:
            continue
        track, category = tracks[i], tracks[i].category
        earned = max(_COASTING_STEPS * dt * (track.evidence - 2), 0)
        coasting = options.report_seconds if options.paper else min(options.report_seconds, earned)
        known = (covariances[i, 2, 2] + covariances[i, 3, 3]) / 2 < (_KNOWN_SPEED * SPEED_ALONG[category]) ** 2
        # What is far off, or too large to have been hidden, leaves time to be sure.
        beyond = max(math.hypot(means[i, 0] - x, means[i, 1] - y) - _URGENT_RANGE, 0.0)
        caution = (
            max(1 + beyond / _DOUBLING_RANGE, _VEHICLE_EVIDENCE * (CAR <= category <= HEAVY)) if options.wary else 1.0
        )
        track.confirmed |= track.hits > 1 and track.evidence >= options.confirmation * caution and known
        track.confirmed |= track.quality >= options.sure_score and (track.hits > 1 or not track.born_fast)
        reported[i] = track.confirmed and track.unseen <= coasting + 1e-9 and track.quality >= options.least_quality
    rows: Array = np.flatnonzero(reported)
    labels, size, heading = np.empty((3, len(rows)), np.int64), np.empty((len(rows), 3)), np.empty(len(rows))
    for slot, i in enumerate(rows):
        labels[0, slot], labels[1, slot], labels[2, slot] = tracks[i].id, tracks[i].category, tracks[i].detection
        size[slot], heading[slot] = tracks[i].size, tracks[i].heading
    position, velocity, accel = means[rows, :2], means[rows, 2:4], means[rows, 4:]
    return labels[0], labels[1], position, velocity, size, heading, covariances[rows, :4, :4], labels[2], accel
