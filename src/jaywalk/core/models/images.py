"""Camera images at the one scale that the dense networks know."""

import math

import cv2
import numpy as np

from jaywalk.core.arrays import Bytes
from jaywalk.core.world.rig import Camera

SMALL_FOCAL = 128 / math.tan(math.radians(35))
"""The focal length that the dense networks expect, pixels. The default camera's image becomes 256 x 128."""
_LEAST, _MOST = 16, 1024


def shrunk(image: Bytes, camera: Camera) -> Bytes:
    """Resize an (H, W, 3) image to the focal length `SMALL_FOCAL`, so that an object at one range has one size."""
    size = np.clip(np.rint(np.array(image.shape[1::-1]) * SMALL_FOCAL / camera.focal), _LEAST, _MOST).astype(int)
    return cv2.resize(image, tuple(size.tolist()), interpolation=cv2.INTER_AREA).astype(np.uint8, copy=False)
