"""Ultralytics' ByteTrack (Zhang et al., 2022) as a stage: the example of plugging in someone else's tracker."""

from types import SimpleNamespace

import numpy as np
from pydantic import Field

from jaywalk.core.arrays import Floats
from jaywalk.core.config.base import Config
from jaywalk.core.models.offline import silence_ultralytics
from jaywalk.core.records import Context, Detections, Setup
from jaywalk.perception.image_tracking import Followed, ImageTracker


class ByteTrackSettings(Config):
    """The options of `bytetrack`.

    They are Ultralytics' own, except that `keep_seconds` replaces its buffer of frames.
    """

    track_high_thresh: float = Field(0.25, ge=0, le=1)
    track_low_thresh: float = Field(0.1, ge=0, le=1)
    new_track_thresh: float = Field(0.25, ge=0, le=1)
    match_thresh: float = Field(0.8, ge=0, le=1)
    fuse_score: bool = True
    keep_seconds: float = Field(1.0, ge=0)


class ByteTrack(ImageTracker):
    """The `bytetrack` tracker."""

    Settings = ByteTrackSettings

    def __init__(self, settings: ByteTrackSettings | None = None) -> None:
        silence_ultralytics()
        from ultralytics.engine.results import Boxes
        from ultralytics.trackers.byte_tracker import BYTETracker

        self._settings, self._boxes, self._make = settings or ByteTrackSettings(), Boxes, BYTETracker

    def reset(self, setup: Setup) -> None:
        """Start a new tracker, whose buffer is `keep_seconds` long at this step's length."""
        super().reset(setup)
        frames = round(self._settings.keep_seconds / setup.dt)
        self._tracker = self._make(SimpleNamespace(**self._settings.model_dump(), track_buffer=frames))

    def follow(self, boxes: Floats, found: Detections, context: Context) -> Followed:
        """Pass the boxes to Ultralytics' tracker, and return its active tracks."""
        given = self._boxes(np.column_stack([boxes, found.score, found.category]), (1, 1))
        # Its columns are the box, the id, the score, the class and the row that it matched.
        rows = self._tracker.update(given).reshape(-1, 8).astype(float)
        return Followed(rows[:, 4].astype(np.int64), rows[:, 7].astype(np.int64), rows[:, :4])
