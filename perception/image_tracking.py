"""What trackers that work in the image share: their input, and putting their identities on the ground."""

from typing import NamedTuple

import numpy as np

from ..core import kalman
from ..core.arrays import Floats, Ints
from ..core.kinds import CATEGORY_SIZE, Category
from ..core.records import COASTING, Context, Detections, Setup, Tracks

_SPEED = np.array([1.8, 4.0, 8.0, 8.0, 7.0, 2.0])
_AGILITY = np.array([0.6, 1.5, 4.0, 4.0, 2.0, 0.6])
"""By category: the spread of a new track's speed, m/s, and the density of its acceleration, m²/s³."""
_FORGOTTEN = 5.0
_APART = 10_000.0
"""Each camera's people, and its vehicles, get a place of their own in one wide image, so they never match; pixels."""


class Followed(NamedTuple):
    id: Ints
    row: Ints
    """(N,) of the box that each one matched, or `COASTING`."""
    box: Floats


class _Ground:
    """One identity's constant-velocity filter."""

    def __init__(self, found: Detections, row: int) -> None:
        self.mean, self.covariance = np.zeros((1, kalman.SIZE)), np.zeros((1, kalman.SIZE, kalman.SIZE))
        self.covariance[0, range(4), range(4)] = 1e8, 1e8, *[_SPEED[found.category[row]] ** 2] * 2
        self.category, self.size, self.heading, self.unseen = 0, CATEGORY_SIZE[found.category[row]], 0.0, 0.0

    def absorb(self, found: Detections, row: int) -> None:
        self.category, self.unseen = found.category[row], 0.0
        if found.position is not None:
            assert found.covariance is not None and found.size is not None and found.heading is not None
            (xx, xy), (_, yy) = found.covariance[row]
            kalman.update(self.mean[0], self.covariance[0], found.position[row, 0], found.position[row, 1], xx, xy, yy)
            self.size, self.heading = found.size[row], found.heading[row]


class ImageTracker:
    """A subclass gives `follow`. Detections without an image box are left out; without a place, tracks stay at 0."""

    def reset(self, setup: Setup) -> None:
        self._dt, self._model = setup.dt, kalman.motion_model(1, setup.dt)
        self._ground: dict[int, _Ground] = {}

    def follow(self, boxes: Floats, found: Detections, context: Context) -> Followed:
        """For (N, 4) boxes, which are those of `found`, moved apart."""
        raise NotImplementedError

    def track(self, detections: Detections, context: Context) -> Tracks:
        if detections.image_box is None and len(detections):
            raise ValueError("it tracks image boxes, and this detector gives none")
        every = np.zeros((0, 4)) if detections.image_box is None else detections.image_box
        rows = np.flatnonzero((every[:, 2:] > every[:, :2]).all(axis=1))
        camera = np.zeros(len(detections), np.int64) if detections.camera is None else detections.camera
        found = detections.replace(image_box=every, camera=camera).select(rows)
        place = _APART * (2 * camera[rows] + (found.category >= Category.CAR))
        ids, matched, boxes = self.follow(every[rows] + place[:, None] * (1, 0, 1, 0), found, context)

        self._ground = {number: each for number, each in self._ground.items() if each.unseen < _FORGOTTEN}
        for each in self._ground.values():
            kalman.predict(each.mean, each.covariance, *self._model, _AGILITY[each.category] * np.eye(2)[None])
            each.unseen += self._dt
        for number, row in zip(ids.tolist(), matched.tolist(), strict=True):
            if row != COASTING:
                self._ground.setdefault(number, _Ground(found, row)).absorb(found, row)
        known = np.array([number in self._ground for number in ids.tolist()], bool)
        states = [self._ground[number] for number in ids[known].tolist()]
        means = np.reshape([each.mean for each in states], (-1, kalman.SIZE))
        return Tracks(
            ids[known],
            np.array([each.category for each in states], np.int64),
            means[:, :2],
            means[:, 2:4],
            np.reshape([each.size for each in states], (-1, 3)),
            np.array([each.heading for each in states], float),
            np.reshape([each.covariance[0, :4, :4] for each in states], (-1, 4, 4)),
            np.append(rows if found.key is None else found.key, COASTING)[matched[known]],
            image_box=(boxes - np.floor(boxes[:, :1] / _APART + 0.25) * _APART * (1, 0, 1, 0))[known],
        )
