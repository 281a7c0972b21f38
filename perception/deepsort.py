"""DeepSORT (Wojke et al., 2017). docs/tracking.md says where it departs from the paper."""

from collections import deque
from pathlib import Path
from typing import Any

import numpy as np
from filterpy.common import kinematic_kf
from pydantic import Field
from scipy.optimize import linear_sum_assignment

from ..core.arrays import Bools, Floats
from ..core.config import Config
from ..core.geometry import image_iou
from ..core.records import COASTING, Context, Detections, Setup
from ..core.weights import BUNDLED, file_hash, model_file
from .image_tracking import Followed, ImageTracker

_GATE = 13.28
"""The 99 % point of chi-squared with four degrees of freedom."""
_BOX_NOISE, _JITTER, _ACCEL = np.array([0.05, 0.05, 0.07, 0.07]), 0.2, np.array([1.5, 0.5, 0.4, 0.6])
"""In box heights: of a detection, and the growth over a second of the spreads of the state and of its rate."""
_FIRST_SPEED, _GALLERY, _FORBIDDEN = 1.5, 30, 1e5


class DeepSortSettings(Config):
    appearance: bool = True
    """Whether to use it where there are images, or where the detector gives embeddings."""
    model: str = BUNDLED
    """Or a file from `jaywalk train appearance`."""
    max_cosine: float = Field(0.3, gt=0, le=2)
    min_overlap: float = Field(0.3, gt=0, le=1)
    birth_score: float = Field(0.4, ge=0, le=1)
    """A weaker detection can only carry a track on."""
    hits: int = Field(2, ge=1)
    """Detections in a row that confirm a track."""
    sure_score: float = Field(0.9, ge=0)
    """One this strong does so alone."""
    report_seconds: float = Field(0.1, ge=0)
    keep_seconds: float = Field(1.5, ge=0)


def _measured(boxes: Floats) -> Floats:
    """Centre, width and height."""
    return np.concatenate([(boxes[..., :2] + boxes[..., 2:]) / 2, boxes[..., 2:] - boxes[..., :2]], axis=-1)


class _Track:
    def __init__(self, number: int, measured: Floats, dt: float) -> None:
        self.id, self.hits, self.misses, self.row, self._dt = number, 1, 0, COASTING, dt
        self.gallery: deque[Floats] = deque(maxlen=_GALLERY)
        self.filter = kinematic_kf(4, 1, dt, dim_z=4, order_by_dim=False)
        self.filter.H, self.filter.x[:4, 0] = np.eye(4, 8), measured
        self.filter.P = np.diag(np.r_[2 * _BOX_NOISE, _FIRST_SPEED * _ACCEL / _ACCEL[0]] * measured[3]) ** 2

    def predict(self) -> None:
        height = max(self.filter.x[3, 0], 1.0)
        self.filter.predict(Q=np.diag(np.r_[[_JITTER] * 4, _ACCEL] * height) ** 2 * self._dt)
        self.filter.R, self.misses, self.row = np.diag(_BOX_NOISE * height) ** 2, self.misses + 1, COASTING

    def surprise(self, measured: Floats) -> Floats:
        """(N,) squared Mahalanobis distances."""
        offsets = measured - self.filter.x[:4, 0]
        return np.asarray((offsets * np.linalg.solve(self.filter.P[:4, :4] + self.filter.R, offsets.T).T).sum(axis=1))

    @property
    def box(self) -> Floats:
        centre, size = self.filter.x[:2, 0], np.maximum(self.filter.x[2:4, 0], 1.0)
        return np.concatenate([centre - size / 2, centre + size / 2])


class DeepSort(ImageTracker):
    Settings = DeepSortSettings

    def __init__(self, settings: DeepSortSettings | None = None) -> None:
        self._settings = settings = settings or DeepSortSettings()
        self._model_file = model_file(settings.model, Path(__file__).parent / "weights" / "appearance.pt")
        self.provenance = {"weights_sha256": file_hash(self._model_file)}
        self._network: Any = None

    def reset(self, setup: Setup) -> None:
        super().reset(setup)
        self._tracks: list[_Track] = []
        self._born = 0

    def _looks(self, found: Detections, context: Context) -> Floats | None:
        """(N, E) unit vectors."""
        if not self._settings.appearance or not len(found):
            return None
        if found.embedding is not None:
            return found.embedding / np.maximum(np.linalg.norm(found.embedding, axis=1, keepdims=True), 1e-9)  # type: ignore[no-any-return]
        if not context.setup.rig.cameras:
            return None
        from ..core.torch_models import load_model
        from .appearance import DIMENSIONS, AppearanceNetwork, embed

        assert found.camera is not None and found.image_box is not None
        self._network = network = self._network or load_model(AppearanceNetwork, self._model_file, "appearance")[0]
        looks = np.empty((len(found), DIMENSIONS))
        for camera in np.unique(found.camera).tolist():
            rows = found.camera == camera
            looks[rows] = embed(network, context.frame.image(camera), found.image_box[rows])
        return looks

    @staticmethod
    def _assign(tracks: list[_Track], cost: Floats, free: Bools) -> None:
        """`cost` has a row for each track, and is infinite where a pair is forbidden. Marks the boxes that it takes."""
        cost = np.where(free & np.isfinite(cost), cost, _FORBIDDEN)
        for index, row in zip(*linear_sum_assignment(cost), strict=True):
            if cost[index, row] < _FORBIDDEN:
                tracks[index].row, free[row] = int(row), False

    def _by_overlap(self, tracks: list[_Track], boxes: Floats, free: Bools, least: float) -> None:
        overlap = image_iou(np.reshape([track.box for track in tracks], (-1, 4)), boxes)
        self._assign(tracks, np.where(overlap >= least, 1 - overlap, np.inf), free)

    def _cascade(self, boxes: Floats, looks: Floats, free: Bools) -> None:
        """The tracks that were seen most lately choose first, since a long-lost one's wide gate flatters it."""
        settled = [track for track in self._tracks if track.hits >= self._settings.hits and track.gallery]
        for misses in sorted({track.misses for track in settled}):
            level = [track for track in settled if track.misses == misses]
            unlike = np.array([1 - (np.array(track.gallery) @ looks.T).max(axis=0) for track in level])
            surprise = np.array([track.surprise(_measured(boxes)) for track in level])
            allowed = (unlike <= self._settings.max_cosine) & (surprise <= _GATE)
            self._assign(level, np.where(allowed, unlike + 0.2 * surprise / _GATE, np.inf), free)

    def follow(self, boxes: Floats, found: Detections, context: Context) -> Followed:
        settings, looks, strong = self._settings, self._looks(found, context), found.score >= self._settings.birth_score
        for track in self._tracks:
            track.predict()
        free = strong.copy()
        if looks is not None:
            self._cascade(boxes, looks, free)
        # With looks, overlap alone may not bring back a track that was lost.
        longest = np.inf if looks is None else 1 + settings.report_seconds / self._dt + 1e-9
        waiting = [track for track in self._tracks if track.row == COASTING and track.misses <= longest]
        self._by_overlap(waiting, boxes, free, settings.min_overlap)
        self._by_overlap(
            [track for track in waiting if track.row == COASTING and track.misses == 1], boxes, ~strong, 0.5
        )

        for track in self._tracks:
            if track.row != COASTING:
                track.filter.update(_measured(boxes[track.row]))
                track.hits, track.misses = track.hits + 1, 0
        longest = settings.keep_seconds / self._dt + 1e-9
        self._tracks = [each for each in self._tracks if each.misses <= longest * (each.hits >= settings.hits)]
        for row in np.flatnonzero(free).tolist():
            self._born += 1
            self._tracks.append(_Track(self._born, _measured(boxes[row]), self._dt))
            self._tracks[-1].row = row
            self._tracks[-1].hits = settings.hits if found.score[row] >= settings.sure_score else 1
        for track in self._tracks:
            if looks is not None and track.row != COASTING:
                track.gallery.append(looks[track.row])
        shown = [
            track
            for track in self._tracks
            if track.hits >= settings.hits and track.misses * self._dt <= settings.report_seconds + 1e-9
        ]
        ids, rows = (np.array([getattr(track, name) for track in shown], np.int64) for name in ("id", "row"))
        return Followed(ids, rows, np.reshape([track.box for track in shown], (-1, 4)))
