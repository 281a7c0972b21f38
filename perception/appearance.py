"""The appearance network, which gives each image box an embedding that is similar for two views of one road user."""

import cv2
import numpy as np
import torch
from torch import nn

from jaywalk.core.arrays import Bytes, Floats
from jaywalk.core.models.torch_models import block, inferring

CROP_HEIGHT, CROP_WIDTH, DIMENSIONS = 40, 16, 64


class AppearanceNetwork(nn.Module):
    """A small CNN. It keeps the height at which a feature lies, but pools across the width, since people turn."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(*block(3, 16, 1), *block(16, 32, 2), *block(32, 32, 1), *block(32, 64, 2))
        self.head = nn.Sequential(nn.Linear(64 * CROP_HEIGHT // 4, DIMENSIONS, bias=False), nn.BatchNorm1d(DIMENSIONS))

    def forward(self, crops: torch.Tensor) -> torch.Tensor:
        """Map (N, H, W, 3) RGB, 0 to 255, to (N, `DIMENSIONS`) unit vectors."""
        stripes = self.body(crops.permute(0, 3, 1, 2) / 64 - 2).mean(dim=3)
        return nn.functional.normalize(self.head(stripes.flatten(1)))


def cut_crops(image: Bytes, boxes: Floats) -> Bytes:
    """Return (N, H, W, 3) crops of (N, 4) boxes in pixels. A box outside the image gets the nearest pixels."""
    last, crops = np.array(image.shape[1::-1]) - 1, np.empty((len(boxes), CROP_HEIGHT, CROP_WIDTH, 3), np.uint8)
    for crop, (left, top, right, bottom) in zip(crops, np.clip(boxes, 0, np.tile(last, 2)).astype(int), strict=True):
        window = image[top : max(bottom, top) + 1, left : max(right, left) + 1]
        crop[:] = cv2.resize(window, (CROP_WIDTH, CROP_HEIGHT), interpolation=cv2.INTER_AREA)
    return crops


def embed(network: AppearanceNetwork, image: Bytes, boxes: Floats) -> Floats:
    """Return the (N, `DIMENSIONS`) embeddings of (N, 4) boxes in an RGB image."""
    with inferring():
        return np.asarray(network(torch.from_numpy(cut_crops(image, boxes)).float()), float)
