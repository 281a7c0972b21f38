"""Gives detections their position in the world: from their LiDAR points if they have any, else from their image box."""

import math

import numpy as np

from jaywalk.core.arrays import Floats, Floats32, Ints, contiguous
from jaywalk.core.geometry.boxes import set_ellipse
from jaywalk.core.geometry.frames import to_world
from jaywalk.core.jit import kernel
from jaywalk.core.records import Context, Detections, Setup
from jaywalk.core.world.kinds import CATEGORY_SIZE
from jaywalk.core.world.lane_strips import lane_strips, nearest_strip
from jaywalk.core.world.road import CARRIAGEWAY
from jaywalk.perception.camera.monocular import RangeEstimate, ground_range
from jaywalk.perception.lidar.box_fitting import fit_box, strips_near

_REAL_TILT = math.radians(1)
"""The ground's likely slope on a drive without a map: that is a recorded one, with grades and a pitching car."""


class BoxFitLocator:
    """The `box-fit` locator. Detections that have a position keep it. Those with no points and no box are dropped."""

    _fits_points = True

    def reset(self, setup: Setup) -> None:
        """Do nothing, since it keeps no state."""

    def estimate_ranges(self, boxes: Floats, category: Ints, camera: int, context: Context) -> RangeEstimate:
        """Estimate the ranges of (N, 4) boxes in one of the rig's cameras, from the ground plane."""
        tilt = 0.0 if context.setup.road.lanes else _REAL_TILT
        return ground_range(boxes, category, context.setup.rig.cameras[camera], tilt)

    def locate(self, detections: Detections, context: Context) -> Detections:
        """Return the detections with position, size, heading and covariance in the world frame."""
        if detections.position is not None:
            return detections
        rig, ego = context.setup.rig, context.ego
        lanes = strips_near(lane_strips(context.setup.road, *CARRIAGEWAY), ego)
        # Rows are those of `fit_box`, and then the angle of the first standard deviation.
        boxes = np.zeros((len(detections), 9))
        indices, starts = detections.flat_points()
        placed = (starts[1:] > starts[:-1]) & self._fits_points
        if rig.lidar and placed.any():
            _fit_all(context.frame.points, indices, starts, detections.category, rig.lidar.position, lanes, boxes)
        if (image_box := detections.image_box) is not None:
            waiting = ~placed & (image_box[:, 3] > image_box[:, 1])
            for index, camera in enumerate(rig.cameras):
                rows = np.flatnonzero(waiting & ((0 if detections.camera is None else detections.camera) == index))
                # A network has nothing to do without boxes, while the kernels should be compiled by the first frame.
                estimate = type(self).estimate_ranges if len(rows) else BoxFitLocator.estimate_ranges
                category = detections.category[rows]
                rays, ranges, spread, sideways = estimate(self, image_box[rows], category, index, context)
                columns = contiguous(rays, ranges, spread, np.zeros(len(rows)) if sideways is None else sideways)
                _stand_on_ground(rows, category, *columns, camera.position, lanes, boxes)  # type: ignore[call-arg]
                placed[rows] = np.isfinite(ranges)
        return detections.replace(
            position=to_world(boxes[:, :2], ego),
            size=boxes[:, 3:6],
            heading=boxes[:, 2] + ego.heading,
            covariance=_covariances(boxes, ego.heading),
        ).select(placed)


class GroundPlaneLocator(BoxFitLocator):
    """The `ground-plane` locator, which uses image boxes alone. Other such locators override `estimate_ranges`."""

    _fits_points = False


@kernel
def _fit_all(
    points: Floats32, indices: Ints, starts: Ints, category: Ints, sensor: Floats, lanes: Floats, boxes: Floats
) -> None:
    for row in range(len(category)):
        if starts[row + 1] > starts[row]:
            fit_box(points, indices[starts[row] : starts[row + 1]], category[row], sensor, lanes, boxes[row, :8])
            boxes[row, 8] = boxes[row, 2]


@kernel
def _stand_on_ground(
    rows: Ints,
    category: Ints,
    rays: Floats,
    near: Floats,
    spread: Floats,
    lateral: Floats,
    camera: Floats,
    lanes: Floats,
    boxes: Floats,
) -> None:
    """Write boxes at the estimated ranges, with the lane's heading, since an image box gives none.

    Where `lateral` is not 0, the range is that of the centre, and otherwise that of the near side.
    """
    for i, row in enumerate(rows):
        length, width, height = CATEGORY_SIZE[category[i]]
        bearing = math.atan2(rays[i, 1], rays[i, 0])
        heading = nearest_strip(lanes, camera[0] + near[i] * rays[i, 0], camera[1] + near[i] * rays[i, 1])[1]
        heading = 0.0 if math.isnan(heading) else heading
        depth = length * abs(math.cos(heading - bearing)) + width * abs(math.sin(heading - bearing))
        distance = near[i] if lateral[i] else near[i] + depth / 2
        x, y = camera[0] + distance * rays[i, 0], camera[1] + distance * rays[i, 1]
        along, across = (
            spread[i] + 0.1 * length * (lateral[i] == 0),
            lateral[i] or 0.05 + 0.003 * distance + 0.06 * length,
        )
        boxes[row] = (x, y, heading, length, width, height, along, across, bearing)


@kernel
def _covariances(boxes: Floats, ego_heading: float) -> Floats:
    covariances = np.empty((len(boxes), 2, 2))
    for row in range(len(boxes)):
        set_ellipse(covariances[row], boxes[row, 8] + ego_heading, boxes[row, 6] ** 2, boxes[row, 7] ** 2)
    return covariances
