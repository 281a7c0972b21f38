"""Places an image box on the ground from one camera's geometry."""

import math
from typing import NamedTuple

import numpy as np

from jaywalk.core.arrays import Floats, Ints
from jaywalk.core.jit import kernel
from jaywalk.core.world.kinds import CATEGORY_SIZE, Category
from jaywalk.core.world.rig import Camera
from jaywalk.core.world.road import KERB_HEIGHT

_PEDESTRIAN = int(Category.PEDESTRIAN)
_BOX_NOISE = 1.2
"""The standard deviation of a box's edge, pixels."""
_HEIGHT_SPREAD = np.array([0.25, 0.08, 0.08, 0.2, 0.1, 0.5])
"""(categories,) how much true heights vary, as a share of the typical height."""


class RangeEstimate(NamedTuple):
    """The direction and the range of the object in each image box."""

    rays: Floats
    """(N, 2) horizontal unit directions from the camera, ego frame."""
    range: Floats
    """(N,) the range to the near side, m; NaN where there is none."""
    spread: Floats
    """(N,) the standard deviation of the range, m."""
    sideways: Floats | None = None
    """(N,) the standard deviation across the ray, m. If it is given, rays and ranges lead to the centre itself."""


def ground_range(boxes: Floats, category: Ints, camera: Camera, tilt: float = 0.0) -> RangeEstimate:
    """Estimate the ranges of (N, 4) boxes from their bottom edges and their heights, weighted by precision.

    `tilt` is how far the ground may slope against the camera, rad.
    """
    lens = camera.focal, 1.0 * camera.width, 1.0 * camera.height, 1.0 * camera.z, tilt
    return RangeEstimate(
        *_ground_range(np.ascontiguousarray(boxes, float), np.ascontiguousarray(category), camera.axes, lens)
    )


@kernel
def _ground_range(
    boxes: Floats, category: Ints, axes: Floats, lens: tuple[float, ...]
) -> tuple[Floats, Floats, Floats]:
    (focal, width, height, z, tilt), count = lens, len(boxes)
    rays, ranges, spreads = np.empty((count, 2)), np.empty(count), np.empty(count)
    for row, (left, top, right, bottom) in enumerate(boxes):
        ray = (left + right - width) / 2 / focal * axes[0] + (bottom - height / 2) / focal * axes[1] + axes[2]
        level, kerb = math.hypot(ray[0], ray[1]), (category[row] == _PEDESTRIAN) * KERB_HEIGHT / 2
        dip, pixels = max(-ray[2] / level, 1e-3), max(bottom - top, 1.0)
        by_ground, ground_error = (
            (z - kerb) / dip,
            math.hypot(math.hypot(_BOX_NOISE / focal, tilt) / dip, (0.02 + kerb) / z),
        )
        if bottom > height - 2:
            # A box that the image cuts off only says that the object is nearer than its edge suggests.
            by_ground, ground_error = 0.75 * by_ground, 0.2
        by_height = CATEGORY_SIZE[category[row], 2] * focal / pixels * level
        height_error = math.hypot(1.4 * _BOX_NOISE / pixels, _HEIGHT_SPREAD[category[row]])
        precision = ground_error**-2 + height_error**-2
        ranges[row] = by_ground * (by_height / by_ground) ** (height_error**-2 / precision)
        rays[row], spreads[row] = ray[:2] / level, ranges[row] / math.sqrt(precision)
    return rays, ranges, spreads
