"""Follows on the ground the identities that an image tracker gives. One Kalman filter each, with acceleration."""

import math

import numpy as np

from jaywalk.core import kalman
from jaywalk.core.arrays import Floats, Ints, contiguous
from jaywalk.core.geometry.boxes import set_ellipse
from jaywalk.core.jit import kernel
from jaywalk.core.records import COASTING, Detections, Tracks
from jaywalk.core.world.kinds import CATEGORY_SIZE

_MOTION = np.array(
    [
        (1.2, 1.8, 0.6, 4.0, 1.0),
        (4.0, 4.0, 0.8, 4.0, 1.5),
        (8.0, 1.5, 4.0, 1.0, 3.0),
        (7.0, 0.7, 4.0, 0.4, 3.0),
        (7.0, 0.5, 2.0, 0.2, 3.0),
        (1.5, 1.5, 1.5, 1.5, 3.0),
    ]
)
"""By category: a new track's spread of speed along and across its heading, m/s; the density of jerk likewise, m²/s⁵;
and by how much a detection's variance is raised, since one object's errors in successive frames are alike."""
_FORGOTTEN, _ACCEL_HALF_LIFE, _OUTLIER = 5.0, 1.0, 6.0
_UNSEEN, _CATEGORY, _HEADING, _SIZE = range(4)


class GroundFilters:
    def __init__(self, dt: float) -> None:
        self._dt, self._model, self._ids = dt, kalman.motion_model(2, dt), np.empty(0, np.int64)
        self._states = [np.empty((0, *shape)) for shape in ((kalman.SIZE,), (kalman.SIZE, kalman.SIZE), (6,))]

    def step(self, ids: Ints, rows: Ints, found: Detections) -> tuple[Ints, Tracks]:
        """For identities and their rows of `found`, or `COASTING`: which of them have a track, and those tracks."""
        alive, matched = self._states[2][:, _UNSEEN] < _FORGOTTEN, rows != COASTING
        everyone, old = np.union1d(self._ids[alive], ids[matched]), self._states
        self._states = means, covariances, facts = [np.zeros((len(everyone), *each.shape[1:])) for each in old]
        for new, each in zip(self._states, old, strict=True):
            new[np.searchsorted(everyone, self._ids[alive])] = each[alive]
        self._ids, slots, seen = everyone, np.searchsorted(everyone, ids[matched]), rows[matched]
        _predict(means, covariances, facts, *self._model, self._dt, _MOTION)
        facts[slots, _UNSEEN], facts[slots, _CATEGORY] = 0.0, found.category[seen]
        facts[slots, _SIZE:] = CATEGORY_SIZE[found.category[seen]] if found.size is None else found.size[seen]
        if found.position is not None and found.covariance is not None and found.heading is not None:
            facts[slots, _HEADING] = found.heading[seen]
            _correct(
                means, covariances, facts, slots, *contiguous(found.position[seen], found.covariance[seen]), _MOTION
            )  # type: ignore[call-arg]
        known = np.flatnonzero(np.isin(ids, everyone))
        mean, covariance, fact = (each[np.searchsorted(everyone, ids[known])] for each in self._states)
        body = fact[:, _CATEGORY].astype(np.int64), mean[:, :2], mean[:, 2:4], fact[:, _SIZE:], fact[:, _HEADING]
        return known, Tracks(ids[known], *body, covariance[:, :4, :4], accel=mean[:, 4:])


@kernel
def _predict(
    means: Floats, covariances: Floats, facts: Floats, transition: Floats, noise: Floats, dt: float, motion: Floats
) -> None:
    densities = np.zeros((len(means), 2, 2))
    for slot in range(len(means)):
        if covariances[slot, 0, 0]:
            own = motion[int(facts[slot, _CATEGORY])]
            set_ellipse(densities[slot], facts[slot, _HEADING], own[2], own[3])
        facts[slot, _UNSEEN] += dt
    fading = transition.copy()
    fading[4:] *= 0.5 ** (dt / _ACCEL_HALF_LIFE)
    kalman.predict(means, covariances, fading, noise, densities)


@kernel
def _correct(
    means: Floats, covariances: Floats, facts: Floats, slots: Ints, places: Floats, noises: Floats, motion: Floats
) -> None:
    for row, slot in enumerate(slots):
        mean, covariance, own = means[slot], covariances[slot], motion[int(facts[slot, _CATEGORY])]
        noise = own[4] * noises[row] + 1e-6 * np.eye(2)
        if not covariance[0, 0]:
            mean[:2], covariance[:2, :2], covariance[4, 4], covariance[5, 5] = places[row], noise, 0.25, 0.25
            set_ellipse(covariance[2:4, 2:4], facts[slot, _HEADING], own[0] ** 2, own[1] ** 2)
            continue
        # A box that takes in a neighbour, or loses its feet behind one, jumps by metres. That is no motion.
        dx, dy, both = places[row, 0] - mean[0], places[row, 1] - mean[1], covariance[:2, :2] + noise
        surprise = (dx * dx * both[1, 1] - 2 * dx * dy * both[0, 1] + dy * dy * both[0, 0]) / (
            both[0, 0] * both[1, 1] - both[0, 1] ** 2
        )
        doubt = max(1 - math.sqrt(_OUTLIER / (surprise + 1e-9)), 0.0)
        covariance[:2, :2] += doubt * np.array([[dx * dx, dx * dy], [dx * dy, dy * dy]])
        kalman.update(mean, covariance, places[row, 0], places[row, 1], noise[0, 0], noise[0, 1], noise[1, 1])
