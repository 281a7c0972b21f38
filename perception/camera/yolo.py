"""Camera detectors: the base class that runs a box network on every camera, and the Ultralytics detector."""

import numpy as np
from pydantic import Field

from jaywalk.core.arrays import Bools, Floats
from jaywalk.core.config.base import Config
from jaywalk.core.errors import InputError, unknown
from jaywalk.core.geometry.boxes import image_iou
from jaywalk.core.hashes import file_hash
from jaywalk.core.jit import kernel
from jaywalk.core.models.weights import BUNDLED
from jaywalk.core.records import Context, Detections, Setup
from jaywalk.core.world.kinds import CATEGORY_NAMES, Category
from jaywalk.perception.camera.networks import Engine, Network, load_network, weights_file

_ALIASES = {
    "person": Category.PEDESTRIAN,
    "people": Category.PEDESTRIAN,
    "bicycle": Category.CYCLIST,
    "motorcycle": Category.MOTORCYCLIST,
    "van": Category.CAR,
    "bus": Category.HEAVY,
    "truck": Category.HEAVY,
} | {category.name.lower(): category for category in Category}
_IGNORED = -1
_MOST_CANDIDATES = 2000


class BoxSettings(Config):
    """The options that all camera detectors share."""

    classes: dict[str, str] = Field({})
    """The category of each of the model's classes, where its name does not say so. Other classes are ignored."""
    min_score: float = Field(0.35, gt=0, le=1)
    """Raising it gives fewer false positives, and later first detections."""
    max_overlap: float = Field(0.55, gt=0, le=1)
    """If two boxes of one category have a larger IoU than this, the weaker is dropped."""


class YoloSettings(BoxSettings):
    """The options of the `yolo` and `fusion` detectors."""

    weights: str | None = None
    """`bundled`, a .pt file, or the name of one of Ultralytics' models. By default, what suits the simulator."""
    engine: Engine = "auto"
    threads: int = Field(1, ge=1, le=256)


class CameraDetector:
    """Runs a network on every camera, and maps its classes to categories. `label` names the model in errors."""

    def __init__(self, settings: BoxSettings, network: Network, label: str) -> None:
        self._settings, self._network, names = settings, network, network.names
        for name, category in settings.classes.items():
            if name not in names.values():
                raise unknown(f"class of {label}", name, names.values())
            if category not in CATEGORY_NAMES:
                raise unknown("category", category, CATEGORY_NAMES)
        mapped = [settings.classes.get(names[index], names[index]).lower() for index in range(len(names))]
        self._categories = np.array([_ALIASES.get(name, _IGNORED) for name in mapped])
        self._splits_riders = "bicycle" in mapped or "motorcycle" in mapped
        if (self._categories == _IGNORED).all():
            raise InputError(f"{label}: none of its classes is a road user. Map them with 'classes' in the stack file.")

    def reset(self, setup: Setup) -> None:
        """Do nothing, since it keeps no state."""

    def detect(self, context: Context) -> Detections:
        """Return every camera's image boxes, after non-maximum suppression."""
        found = [self._boxes(context, camera) for camera in range(len(context.setup.rig.cameras))]
        rows, camera = np.concatenate(found), np.repeat(np.arange(len(found)), [len(boxes) for boxes in found])
        return Detections(rows[:, 5].astype(np.int64), rows[:, 4].copy(), rows[:, :4].copy(), camera)

    def _boxes(self, context: Context, camera: int) -> Floats:
        """Return (N, 6) box, score and category for one camera."""
        image = context.frame.image(camera)
        rows = self._network.candidates(image, self._settings.min_score)
        rows[:, 5] = self._categories[rows[:, 5].astype(np.int64)]
        rows[:, :4] = np.clip(rows[:, :4], 0, image.shape[1::-1] * 2)
        rows = rows[(rows[:, 5] != _IGNORED) & (rows[:, 2] > rows[:, 0]) & (rows[:, 3] > rows[:, 1])]
        rows = rows[np.argsort(-rows[:, 4], kind="stable")[:_MOST_CANDIDATES]]
        rows = rows[_suppress_overlaps(rows, self._settings.max_overlap)]
        return merge_riders(rows) if self._splits_riders else rows


class YoloDetector(CameraDetector):
    """The `yolo` detector."""

    Settings = YoloSettings

    def __init__(self, settings: YoloSettings | None = None) -> None:
        settings = settings or YoloSettings()
        digest = file_hash(weights := weights_file(settings.weights or BUNDLED))
        super().__init__(settings, load_network(weights, digest, settings.engine, settings.threads), weights.name)
        self.provenance = {"weights_sha256": digest, "precision": self._network.precision}


@kernel
def _suppress_overlaps(rows: Floats, max_overlap: float) -> Bools:
    """Non-maximum suppression of rows sorted by score. Across categories, only near-identical boxes compete."""
    kept = np.ones(len(rows), np.bool_)
    boxes = rows[:, :4].copy()
    for row in range(len(rows)):
        if kept[row]:
            overlaps = image_iou(boxes[row : row + 1], boxes)[0]
            for other in range(row + 1, len(rows)):
                kept[other] &= overlaps[other] <= (max_overlap if rows[row, 5] == rows[other, 5] else 0.75)
    return kept


def merge_riders(rows: Floats) -> Floats:
    """Merge each rider with the bicycle or motorcycle that COCO boxes apart. Rows are box, score and category."""
    kept = np.ones(len(rows), bool)
    for cycle in np.flatnonzero(np.isin(rows[:, 5], (Category.CYCLIST, Category.MOTORCYCLIST))):
        left, top, right, bottom = rows[cycle, :4]
        middle = (rows[:, 0] + rows[:, 2]) / 2
        above = (rows[:, 1] < top) & (top < rows[:, 3]) & (rows[:, 3] < bottom + 0.1 * (bottom - top))
        riders = np.flatnonzero(kept & (rows[:, 5] == Category.PEDESTRIAN) & above & (left < middle) & (middle < right))
        if len(riders):
            pair = rows[[cycle, riders[0]]]
            rows[cycle, :2], rows[cycle, 2:5] = pair[:, :2].min(axis=0), pair[:, 2:5].max(axis=0)
            kept[riders[0]] = False
    return rows[kept]
