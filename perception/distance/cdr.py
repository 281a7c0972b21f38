"""Convolutional distance regression: each box's distance as a distribution over bins."""

from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn

from jaywalk.core.arrays import Bytes, Floats, Floats32, Ints
from jaywalk.core.models.torch_models import block, inferring, load_model
from jaywalk.core.models.weights import ModelSettings, model_file
from jaywalk.core.records import Context
from jaywalk.core.world.kinds import Category
from jaywalk.core.world.rig import Camera
from jaywalk.perception.camera.monocular import RangeEstimate, ground_range
from jaywalk.perception.locator import GroundPlaneLocator

BINS = np.linspace(-0.8, 1.0, 73)
"""The bins' centres: the log of the range to the centre over the ground plane's range, which suits any camera."""
SMOOTHING = 0.018
"""The standard deviation of the Gaussian label that stands for a true range in training, in the bins' unit."""
CROP, BOX_FEATURES = 32, 13 + len(Category)
_MARGIN = 0.3


class CdrNetwork(nn.Module):
    """The network that corrects a ground-plane range from the box's crop and geometry."""

    def __init__(self) -> None:
        super().__init__()
        # `look` (the crop's branch) and `cues` (the box features' branch) are keys in the weights files.
        self.look = nn.Sequential(
            *block(3, 16, 2), *block(16, 32, 2), *block(32, 32, 2), nn.Flatten(), nn.Linear(512, 96)
        )
        self.cues = nn.Sequential(nn.Linear(BOX_FEATURES, 96), nn.ReLU(), nn.Linear(96, 96))
        self.head = nn.Sequential(nn.ReLU(), nn.Linear(96, 96), nn.ReLU(), nn.Linear(96, 4 + len(BINS)))
        self.bins: Tensor
        self.register_buffer("bins", torch.tensor(BINS, dtype=torch.float32), persistent=False)

    def forward(self, crops: Tensor, features: Tensor) -> tuple[Tensor, Tensor]:
        """Return (N, bins) log probabilities, and (N, 2) the centre's leftward offset, m, with its log scale."""
        raw = self.head(self.look(crops.permute(0, 3, 1, 2) / 64 - 2) + self.cues(features))
        # A Laplace prior with a learned centre and width, plus free logits: bins alone learn their order slowly.
        prior = -((self.bins - 0.1 * raw[:, 2:3]) / (0.06 * raw[:, 3:4].clamp(-2, 3).exp())).abs()
        return (prior + raw[:, 4:]).log_softmax(dim=1), raw[:, :2] * 0.3


def crops_of(image: Bytes, boxes: Floats) -> Bytes:
    """Return (N, `CROP`, `CROP`, 3) crops of each box with its surroundings, sampled at subpixel positions."""
    sizes = (boxes[:, 2:] - boxes[:, :2]) * (1 + 2 * _MARGIN) + 4
    steps = (np.arange(CROP) + 0.5) / CROP - 0.5
    x, y = (
        (((boxes[:, :2] + boxes[:, 2:]) / 2 - 0.5)[..., None] + sizes[..., None] * steps)
        .astype(np.float32)
        .swapaxes(0, 1)
    )
    crops = np.empty((len(boxes), CROP, CROP, 3), np.uint8)
    for crop, columns, rows in zip(crops, x, y, strict=True):
        cv2.remap(image, np.tile(columns, (CROP, 1)), np.repeat(rows[:, None], CROP, axis=1), cv2.INTER_LINEAR, crop)
    return crops


def box_features(boxes: Floats, category: Ints, camera: Camera, by_ground: RangeEstimate) -> Floats32:
    """Return (N, `BOX_FEATURES`) features of the boxes and the camera's mounting. Mirroring negates the first two."""
    sizes, middle = np.maximum(boxes[:, 2:] - boxes[:, :2], 1.0), (boxes[:, 0] + boxes[:, 2] - camera.width) / 2
    metres = np.log(sizes * by_ground.range[:, None] / camera.focal / 1.6)
    dip = (boxes[:, 3] - camera.height / 2) / camera.focal + np.tan(np.radians(camera.pitch_deg))
    left, right = boxes[:, 0] < 2, boxes[:, 2] > camera.width - 2
    columns = (
        3 * middle / camera.focal,
        1.0 * left - right,
        left | right,
        boxes[:, 1] < 2,
        boxes[:, 3] > camera.height - 2,
        np.log(by_ground.range / 20),
        np.log(by_ground.spread / by_ground.range) + 2.5,
        np.log(sizes[:, 1] / 40),
        np.clip(8 * (dip * by_ground.range / camera.z / np.hypot(1, middle / camera.focal) - 1), -4, 4),
        metres[:, 0],
        4 * metres[:, 1],
        np.abs(3 * middle / camera.focal),
        np.full(len(boxes), camera.z - 1.5),
    )
    return np.column_stack([*columns, np.eye(len(Category))[category]]).astype(np.float32)


def _median(probabilities: Floats) -> Floats:
    """Return (N,) the median of each distribution, interpolated within its bin."""
    below, rows = np.cumsum(probabilities, axis=1), np.arange(len(probabilities))
    at = (below >= 0.5).argmax(axis=1)
    return np.asarray(BINS[at] + (BINS[1] - BINS[0]) * (0.5 - (below[rows, at] - 0.5) / probabilities[rows, at]))


class CdrLocator(GroundPlaneLocator):
    """The `cdr` locator."""

    Settings = ModelSettings

    def __init__(self, settings: ModelSettings | None = None) -> None:
        path = model_file((settings or ModelSettings()).model, Path(__file__).parents[1] / "weights" / "cdr.pt")
        self._network, self.provenance = load_model(CdrNetwork, path, "distance")

    def estimate_ranges(self, boxes: Floats, category: Ints, camera: int, context: Context) -> RangeEstimate:
        """Return the range to each object's centre, as the median of the network's distribution."""
        calibration = context.setup.rig.cameras[camera]
        by_ground, crops = ground_range(boxes, category, calibration), crops_of(context.frame.image(camera), boxes)
        with inferring():
            inputs = (
                torch.from_numpy(crops).float(),
                torch.from_numpy(box_features(boxes, category, calibration, by_ground)),
            )
            log_probabilities, lateral = (each.double().numpy() for each in self._network(*inputs))
        probabilities = np.exp(log_probabilities)
        middle = _median(probabilities)
        variance = np.maximum((probabilities * (BINS - middle[:, None]) ** 2).sum(axis=1) - SMOOTHING**2, 0.01**2)
        distance = by_ground.range * np.exp(middle)
        rays = by_ground.rays @ (1, 1j) * np.exp(1j * lateral[:, 0] / distance)
        sideways = 2**0.5 * np.exp(lateral[:, 1] / 0.3 - 2)
        return RangeEstimate(np.column_stack([rays.real, rays.imag]), distance, distance * np.sqrt(variance), sideways)
