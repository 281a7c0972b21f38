"""The rule by which the error-propagation paper labelled its data: the nearest of the LiDAR points in a box."""

import numpy as np
from pydantic import Field

from jaywalk.core.arrays import Floats, Floats32, Ints
from jaywalk.core.config.base import Config
from jaywalk.core.records import Context
from jaywalk.core.world.rig import Camera
from jaywalk.perception.camera.monocular import RangeEstimate
from jaywalk.perception.locator import GroundPlaneLocator

_LEAST_SPREAD = 0.15


class LidarRuleSettings(Config):
    """The options of the `lidar-rule` locator."""

    more_than: int = Field(50, ge=0)
    """A box with no more points than this gets no distance, and is dropped."""
    share: float = Field(0.15, gt=0, le=1)
    """The share of a box's points, nearest first, whose ranges are averaged."""


def nearest_points(points: Floats32, boxes: Floats, camera: Camera, settings: LidarRuleSettings) -> Floats:
    """Return (N, 2) the mean and standard deviation of the horizontal range of each box's nearest points, m.

    Both are NaN for a box with too few points.
    """
    projected = points[:, :3] @ camera.projection[:, :3].T + camera.projection[:, 3]
    ahead = projected[:, 2] > 0.3
    (u, v), ranges = (
        projected[ahead, :2].T / projected[ahead, 2],
        np.hypot(*(points[ahead, :2] - camera.position[:2]).T),
    )
    found = np.full((len(boxes), 2), np.nan)
    for row, (left, top, right, bottom) in enumerate(boxes):
        inside = np.sort(ranges[(left <= u) & (u <= right) & (top <= v) & (v <= bottom)])
        if len(inside) > settings.more_than:
            nearest = inside[: max(round(settings.share * len(inside)), 1)]
            found[row] = nearest.mean(), nearest.std()
    return found


class LidarRuleLocator(GroundPlaneLocator):
    """The `lidar-rule` locator."""

    Settings = LidarRuleSettings

    def __init__(self, settings: LidarRuleSettings | None = None) -> None:
        self._settings = settings or LidarRuleSettings()

    def estimate_ranges(self, boxes: Floats, category: Ints, camera: int, context: Context) -> RangeEstimate:
        """Return each box's range, from the nearest LiDAR points in it."""
        by_ground = super().estimate_ranges(boxes, category, camera, context)
        near, scatter = nearest_points(context.frame.points, boxes, context.setup.rig.cameras[camera], self._settings).T
        # Points much nearer than the box's foot suggests are likely an occluder's.
        unexplained = np.maximum(np.abs(near - by_ground.range) - 2 * by_ground.spread, 0)
        return RangeEstimate(by_ground.rays, near, np.sqrt(_LEAST_SPREAD**2 + scatter**2 + unexplained**2))
