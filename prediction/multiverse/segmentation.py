"""A small network in the manner of DeepLabv3 (Chen et al., 2017), which gives each part of an image a scene class."""

import numpy as np
import torch
from torch import Tensor, nn

from jaywalk.core.arrays import Bytes
from jaywalk.core.models.images import shrunk
from jaywalk.core.models.torch_models import block, inferring
from jaywalk.core.world.rig import Camera

SCENE_CLASSES = ("structure", "road", "marking", "pavement", "grass", "person", "vehicle", "sky")
STRIDE = 4


class Segmenter(nn.Module):
    """The semantic segmentation network."""

    def __init__(self) -> None:
        super().__init__()
        self.early = nn.Sequential(*block(3, 12, 2), *block(12, 24, 2))
        self.late = nn.Sequential(*block(24, 32, 2), *block(32, 32, dilation=2))
        self.pyramid = nn.ModuleList(nn.Sequential(*block(32, 16, dilation=rate)) for rate in (1, 3, 6))
        self.whole_image, self.joined = nn.Conv2d(32, 24, 1), nn.Conv2d(48, 24, 1)
        self.classes = nn.Sequential(nn.ReLU(), nn.Conv2d(24, len(SCENE_CLASSES), 3, padding=1))

    def forward(self, images: Tensor) -> Tensor:
        """Map (B, h, w, 3) RGB, 0 to 255, to (B, classes, h / 4, w / 4) logits."""
        early = self.early(images.permute(0, 3, 1, 2) / 64 - 2)
        late = self.late(early)
        context = self.joined(torch.cat([branch(late) for branch in self.pyramid], dim=1))
        context = context + self.whole_image(late.mean(dim=(2, 3), keepdim=True))
        logits: Tensor = self.classes(early + nn.functional.interpolate(context, early.shape[2:], mode="bilinear"))
        return logits


def scene_classes(segmenter: Segmenter, image: Bytes, camera: Camera) -> Bytes:
    """Return (h, w) indices into `SCENE_CLASSES`, which cover the whole image at a lower resolution."""
    with inferring():
        return np.asarray(segmenter(torch.from_numpy(shrunk(image, camera))[None].float())[0].argmax(dim=0), np.uint8)
