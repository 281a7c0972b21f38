"""The base class for trackers that work in the image. It prepares their boxes, and puts their tracks on the ground."""

from typing import NamedTuple

import numpy as np

from jaywalk.core.arrays import Floats, Ints
from jaywalk.core.records import COASTING, Context, Detections, Setup, Tracks
from jaywalk.core.world.kinds import Category
from jaywalk.perception.ground_filters import GroundFilters

_GROUP_SPACING = 10_000.0
"""The people of each camera, and its vehicles, are shifted this far from other groups, so they never match; pixels."""


class Followed(NamedTuple):
    """What `ImageTracker.follow` returns: one row for each track that is to be reported in this frame."""

    id: Ints
    """(N,) each track's identity, an integer that stays the same from frame to frame."""
    row: Ints
    """(N,) the index of the box that each track matched in this frame, or `COASTING` if it matched none."""
    box: Floats
    """(N, 4) each track's left, top, right and bottom, in the same shifted pixels as the boxes given to `follow`."""


class ImageTracker:
    """The base class that makes a tracking stage of any tracker that gives identities to image boxes.

    A subclass implements `follow`. This class estimates each identity's position and velocity on the ground, with a
    Kalman filter on the located detections. Detections without an image box are left out. If detections have no
    position, the tracks stay at the origin.
    """

    def reset(self, setup: Setup) -> None:
        """Forget all tracks. A subclass that overrides this must call it too."""
        self._ground = GroundFilters(setup.dt)

    def follow(self, boxes: Floats, found: Detections, context: Context) -> Followed:
        """Give identities to this frame's boxes. It is called once for each step, also when there are no boxes.

        `boxes` is (N, 4) left, top, right and bottom in pixels, with one row for each row of `found`. The boxes of
        different cameras, and those of cars and larger vehicles, are shifted far apart horizontally, so that a single
        tracker never matches across them. `found.image_box` has the unshifted boxes, for cropping.
        """
        raise NotImplementedError

    def track(self, detections: Detections, context: Context) -> Tracks:
        """Call `follow`, and return its identities as tracks in the world frame."""
        if detections.image_box is None and len(detections):
            raise ValueError("it tracks image boxes, and this detector gives none")
        all_boxes = np.zeros((0, 4)) if detections.image_box is None else detections.image_box
        rows = np.flatnonzero((all_boxes[:, 2:] > all_boxes[:, :2]).all(axis=1))
        camera = np.zeros(len(detections), np.int64) if detections.camera is None else detections.camera
        found = detections.replace(image_box=all_boxes, camera=camera).select(rows)
        shift = _GROUP_SPACING * (2 * camera[rows] + (found.category >= Category.CAR))
        ids, matched, boxes = self.follow(all_boxes[rows] + shift[:, None] * (1, 0, 1, 0), found, context)

        known, tracks = self._ground.step(ids, matched, found)
        return tracks.replace(
            detection=np.append(rows if found.key is None else found.key, COASTING)[matched[known]],
            image_box=(boxes - np.floor(boxes[:, :1] / _GROUP_SPACING + 0.25) * _GROUP_SPACING * (1, 0, 1, 0))[known],
        )
