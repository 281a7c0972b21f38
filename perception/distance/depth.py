"""A depth network in the manner of Monodepth2 (Godard et al., 2019), and the distances that it gives boxes."""

import math
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from jaywalk.core.arrays import Bytes, Floats, Floats32, Ints
from jaywalk.core.models.images import SMALL_FOCAL, shrunk
from jaywalk.core.models.torch_models import block, inferring, load_model
from jaywalk.core.models.weights import ModelSettings, model_file
from jaywalk.core.records import Context
from jaywalk.core.world.rig import Camera
from jaywalk.perception.camera.monocular import RangeEstimate
from jaywalk.perception.locator import GroundPlaneLocator

NEAREST, FURTHEST = 1.5, 150.0
_WIDTHS = (4, 12, 24, 40, 64)
_CORE = np.array([0.25, 0.5, 0.75, 0.9])
"""The part of a box that is mostly its object, as shares of its size. Heads blur into the background."""
_NEAR_SHARE, _RELATIVE_ERROR = 0.3, 0.12


class DepthNetwork(nn.Module):
    """A U-Net. Beside the colours it is told how far below the image's middle each pixel lies."""

    def __init__(self) -> None:
        super().__init__()
        self.down = nn.ModuleList(
            nn.Sequential(*block(wide, wider, 2), *(block(wider, wider) if wide > _WIDTHS[0] else ()))
            for wide, wider in pairwise(_WIDTHS)
        )
        self.middle = nn.Sequential(*block(_WIDTHS[-1], _WIDTHS[-1], dilation=2))
        levels = list(pairwise(_WIDTHS[:0:-1]))
        self.narrow = nn.ModuleList(nn.Conv2d(wider, wide, 1) for wider, wide in levels)
        self.up = nn.ModuleList(nn.Sequential(*block(wide, wide)) for _, wide in levels)
        self.heads = nn.ModuleList(nn.Conv2d(wide, 1, 1) for _, wide in levels)

    def forward(self, images: Tensor) -> list[Tensor]:
        """Map (B, h, w, 3) RGB, 0 to 255, to (B, 1, ., .) depths along the axis, m, at 1/8, 1/4 and 1/2 size."""
        height = images.shape[1]
        below = (torch.arange(height, device=images.device) + 0.5 - height / 2).view(1, -1, 1, 1) * 6 / SMALL_FOCAL
        levels = [torch.cat([images / 64 - 2, below.expand(*images.shape[:3], 1)], dim=3).permute(0, 3, 1, 2)]
        for stage in self.down:
            levels.append(stage(levels[-1]))
        features, depths = levels[-1] + self.middle(levels[-1]), []
        logit = features.new_zeros(len(images), 1, 1, 1, dtype=torch.float32)
        for narrow, up, head, skip in zip(self.narrow, self.up, self.heads, levels[-2:0:-1], strict=True):
            features = up(nn.functional.interpolate(narrow(features), skip.shape[2:]) + skip)
            logit = nn.functional.interpolate(logit, skip.shape[2:], mode="bilinear") + 0.3 * head(features).float()
            depths.append(NEAREST * (logit.sigmoid() * math.log(FURTHEST / NEAREST)).exp())
        return depths


def depth_map(network: DepthNetwork, image: Bytes, camera: Camera) -> Floats32:
    """Return (h, w) depths along the optical axis, m, which cover the whole image at a lower resolution."""
    with inferring():
        return np.asarray(network(torch.from_numpy(shrunk(image, camera))[None].float())[-1][0, 0])


class DepthLocator(GroundPlaneLocator):
    """The `depth` locator."""

    Settings = ModelSettings

    def __init__(self, settings: ModelSettings | None = None) -> None:
        path = model_file((settings or ModelSettings()).model, Path(__file__).parents[1] / "weights" / "depth.pt")
        self.network, self.provenance = load_model(DepthNetwork, path, "depth")

    def estimate_ranges(self, boxes: Floats, category: Ints, camera: int, context: Context) -> RangeEstimate:
        """Return each box's range, from a low quantile of the depths in its core."""
        calibration, rays = (
            context.setup.rig.cameras[camera],
            super().estimate_ranges(boxes, category, camera, context).rays,
        )
        depths = depth_map(self.network, context.frame.image(camera), calibration)
        cores = np.tile(boxes[:, :2], 2) + _CORE * np.tile(boxes[:, 2:] - boxes[:, :2], 2)
        size = np.tile(depths.shape[::-1], 2)
        cells = np.clip(cores * size / np.tile((calibration.width, calibration.height), 2), 0, size - 1).astype(int)
        values = [np.sort(depths[top : bottom + 1, left : right + 1], axis=None) for left, top, right, bottom in cells]
        near, middle = np.transpose([each[[int(_NEAR_SHARE * len(each)), len(each) // 2]] for each in values])
        centres = (cores[:, :2] + cores[:, 2:] - (calibration.width, calibration.height)) / 2 / calibration.focal
        level = np.hypot(*(np.column_stack([centres, np.ones(len(boxes))]) @ calibration.axes)[:, :2].T)
        return RangeEstimate(rays, near * level, np.hypot(_RELATIVE_ERROR * near, middle - near) * level)
