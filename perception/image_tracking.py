"""What trackers that work in the image share: their input, and putting their identities on the ground."""

from typing import NamedTuple

import numpy as np

from jaywalk.core.arrays import Floats, Ints
from jaywalk.core.records import COASTING, Context, Detections, Setup, Tracks
from jaywalk.core.world.kinds import Category
from jaywalk.perception.ground_filters import GroundFilters

_APART = 10_000.0
"""Each camera's people, and its vehicles, get a place of their own in one wide image, so they never match; pixels."""


class Followed(NamedTuple):
    id: Ints
    row: Ints
    """(N,) of the box that each one matched, or `COASTING`."""
    box: Floats


class ImageTracker:
    """A subclass gives `follow`. Detections without an image box are left out; without a place, tracks stay at 0."""

    def reset(self, setup: Setup) -> None:
        self._dt, self._ground = setup.dt, GroundFilters(setup.dt)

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

        known, tracks = self._ground.step(ids, matched, found)
        return tracks.replace(
            detection=np.append(rows if found.key is None else found.key, COASTING)[matched[known]],
            image_box=(boxes - np.floor(boxes[:, :1] / _APART + 0.25) * _APART * (1, 0, 1, 0))[known],
        )
