"""Estimates the motion on the ground of an image tracker's identities, with a constant-acceleration filter for each."""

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
_KEEP_SECONDS, _ACCEL_HALF_LIFE, _OUTLIER = 5.0, 1.0, 6.0
_UNSEEN, _CATEGORY, _HEADING, _SIZE = range(4)


class GroundFilters:
    """One Kalman filter on the ground for each identity."""

    def __init__(self, dt: float) -> None:
        self._dt, self._model, self._ids = dt, kalman.motion_model(2, dt), np.empty(0, np.int64)
        self._states = [np.empty((0, *shape)) for shape in ((kalman.SIZE,), (kalman.SIZE, kalman.SIZE), (6,))]

    def step(self, ids: Ints, rows: Ints, found: Detections) -> tuple[Ints, Tracks]:
        """Advance by one step, given each identity's row of `found`, or `COASTING`.

        Return the indices of the identities that have a filter, and their tracks.
        """
        alive, matched = self._states[2][:, _UNSEEN] < _KEEP_SECONDS, rows != COASTING
        all_ids, old = np.union1d(self._ids[alive], ids[matched]), self._states
        self._states = means, covariances, attributes = [np.zeros((len(all_ids), *each.shape[1:])) for each in old]
        for new, each in zip(self._states, old, strict=True):
            new[np.searchsorted(all_ids, self._ids[alive])] = each[alive]
        self._ids, slots, seen = all_ids, np.searchsorted(all_ids, ids[matched]), rows[matched]
        _predict(means, covariances, attributes, *self._model, self._dt, _MOTION)
        attributes[slots, _UNSEEN], attributes[slots, _CATEGORY] = 0.0, found.category[seen]
        attributes[slots, _SIZE:] = CATEGORY_SIZE[found.category[seen]] if found.size is None else found.size[seen]
        if found.position is not None and found.covariance is not None and found.heading is not None:
            attributes[slots, _HEADING] = found.heading[seen]
            _correct(
                means,
                covariances,
                attributes,
                slots,
                *contiguous(found.position[seen], found.covariance[seen]),
                _MOTION,
            )  # type: ignore[call-arg]
        known = np.flatnonzero(np.isin(ids, all_ids))
        mean, covariance, attribute = (each[np.searchsorted(all_ids, ids[known])] for each in self._states)
        body = (
            attribute[:, _CATEGORY].astype(np.int64),
            mean[:, :2],
            mean[:, 2:4],
            attribute[:, _SIZE:],
            attribute[:, _HEADING],
        )
        return known, Tracks(ids[known], *body, covariance[:, :4, :4], accel=mean[:, 4:])


@kernel
def _predict(
    means: Floats, covariances: Floats, attributes: Floats, transition: Floats, noise: Floats, dt: float, motion: Floats
) -> None:
    densities = np.zeros((len(means), 2, 2))
    for slot in range(len(means)):
        if covariances[slot, 0, 0]:
            tuning = motion[int(attributes[slot, _CATEGORY])]
            set_ellipse(densities[slot], attributes[slot, _HEADING], tuning[2], tuning[3])
        attributes[slot, _UNSEEN] += dt
    fading = transition.copy()
    fading[4:] *= 0.5 ** (dt / _ACCEL_HALF_LIFE)
    kalman.predict(means, covariances, fading, noise, densities)


@kernel
def _correct(
    means: Floats,
    covariances: Floats,
    attributes: Floats,
    slots: Ints,
    positions: Floats,
    noises: Floats,
    motion: Floats,
) -> None:
    for row, slot in enumerate(slots):
        mean, covariance, tuning = means[slot], covariances[slot], motion[int(attributes[slot, _CATEGORY])]
        noise = tuning[4] * noises[row] + 1e-6 * np.eye(2)
        if not covariance[0, 0]:
            mean[:2], covariance[:2, :2], covariance[4, 4], covariance[5, 5] = positions[row], noise, 0.25, 0.25
            set_ellipse(covariance[2:4, 2:4], attributes[slot, _HEADING], tuning[0] ** 2, tuning[1] ** 2)
            continue
        # A box that takes in a neighbour, or loses its feet behind one, jumps by metres. That is no motion.
        dx, dy, both = positions[row, 0] - mean[0], positions[row, 1] - mean[1], covariance[:2, :2] + noise
        mahalanobis = (dx * dx * both[1, 1] - 2 * dx * dy * both[0, 1] + dy * dy * both[0, 0]) / (
            both[0, 0] * both[1, 1] - both[0, 1] ** 2
        )
        inflation = max(1 - math.sqrt(_OUTLIER / (mahalanobis + 1e-9)), 0.0)
        covariance[:2, :2] += inflation * np.array([[dx * dx, dx * dy], [dx * dy, dy * dy]])
        kalman.update(mean, covariance, positions[row, 0], positions[row, 1], noise[0, 0], noise[0, 1], noise[1, 1])
