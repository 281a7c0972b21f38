"""Places an image box on the ground from one camera's geometry."""

from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.kinds import CATEGORY_SIZE, Category
from ..core.rig import Camera
from ..core.road import KERB_HEIGHT

_BOX_NOISE = 1.2
"""Of a box's edge, pixels."""
_HEIGHT_SPREAD = np.array([0.25, 0.08, 0.08, 0.2, 0.1, 0.5])
"""(categories,) how much true heights vary, as a share of the usual one."""


class Sighting(NamedTuple):
    rays: Floats
    """(N, 2) level unit directions from the camera, ego frame."""
    range: Floats
    """(N,) to the near side, m; NaN where there is none."""
    spread: Floats
    sideways: Floats | None = None
    """(N,) the spread across the ray, from a stage whose rays and ranges lead to the centre itself."""


def ground_range(boxes: Floats, category: Ints, camera: Camera) -> Sighting:
    """For (N, 4) boxes. It blends where a box's foot meets the ground with how tall it is, each by its precision."""
    foot = np.column_stack([(boxes[:, 0] + boxes[:, 2]) / 2 - camera.width / 2, boxes[:, 3] - camera.height / 2])
    rays = np.column_stack([foot / camera.focal, np.ones(len(boxes))]) @ camera.axes
    level = np.hypot(rays[:, 0], rays[:, 1])
    dip = np.maximum(-rays[:, 2] / level, 1e-3)
    on_foot = category == Category.PEDESTRIAN
    by_ground = (camera.z - on_foot * KERB_HEIGHT / 2) / dip
    ground_error = np.hypot(_BOX_NOISE / camera.focal / dip, (0.02 + on_foot * KERB_HEIGHT / 2) / camera.z)
    pixels = np.maximum(boxes[:, 3] - boxes[:, 1], 1.0)
    by_height = CATEGORY_SIZE[category, 2] * camera.focal / pixels * level
    height_error = np.hypot(1.4 * _BOX_NOISE / pixels, _HEIGHT_SPREAD[category])
    # A box that the image cuts off only says that the object is nearer than its edge suggests.
    cut = boxes[:, 3] > camera.height - 2
    by_ground, ground_error = np.where(cut, 0.75 * by_ground, by_ground), np.where(cut, 0.2, ground_error)
    weights = 1 / np.array([ground_error, height_error]) ** 2
    distance = np.exp((weights * np.log([by_ground, by_height])).sum(axis=0) / weights.sum(axis=0))
    return Sighting(rays[:, :2] / level[:, None], distance, distance / np.sqrt(weights.sum(axis=0)))
