"""Camera-LiDAR fusion: each image box takes the cluster that fills it, or else the points in its frustum.

Clusters that no box takes are reported too, so that the LiDAR covers for the camera in the dark and to the sides.
A box that the LiDAR sees straight through is dropped, and so is a second box on a vehicle's points.
"""

import math

import numpy as np

from jaywalk.core.arrays import Bools, Floats, Floats32, Ints
from jaywalk.core.assignment import greedy_pairs
from jaywalk.core.geometry.boxes import image_iou
from jaywalk.core.jit import kernel
from jaywalk.core.records import Context, Detections, point_sets
from jaywalk.core.world.kinds import CATEGORY_SIZE, Category
from jaywalk.perception.camera.monocular import ground_range
from jaywalk.perception.camera.yolo import YoloDetector
from jaywalk.perception.lidar.cluster_shapes import SCENERY
from jaywalk.perception.lidar.detector import find_objects

_CONFIDENT_SCORE = 0.5
"""Below this score, the size of the cluster tells a pedestrian from a rider better than the camera does."""
_ENOUGH_RETURNS, _TRUSTED_RANGE = 6, 35.0
_FREE, _CAR = -1, int(Category.CAR)


class FusionDetector(YoloDetector):
    """The `fusion` detector."""

    def detect(self, context: Context) -> Detections:
        """Return the camera's boxes with their LiDAR points, and then the clusters that no box took."""
        seen, objects, points = super().detect(context), find_objects(context), context.frame.points
        assert seen.image_box is not None and seen.camera is not None
        claims, no_lidar_support = np.full(len(objects.indices), _FREE), np.zeros(len(seen), bool)
        for index, camera in enumerate(context.setup.rig.cameras):
            rows = np.flatnonzero(seen.camera == index)
            boxes, category = seen.image_box[rows], seen.category[rows]
            _, near, spread, _ = ground_range(boxes, category, camera)
            pixels = _pixels(points, objects.indices, camera.projection, camera.position)
            outlines = _outlines(pixels, objects.starts, float(camera.width), float(camera.height))
            no_lidar_support[rows] = _claim(
                rows, boxes, category, near, spread, pixels, outlines, objects.starts, claims
            )

        order = np.flatnonzero(claims != _FREE)
        order = order[np.argsort(claims[order], kind="stable")]
        ends = np.searchsorted(claims[order], np.arange(len(seen) + 1))
        claimed, clusters = objects.indices[order], np.searchsorted(objects.starts, order, "right") - 1
        taken = np.bincount(clusters, minlength=len(objects.category))
        alone = np.flatnonzero((objects.category != SCENERY) & (taken < 0.25 * np.diff(objects.starts)))

        # Where both sensors found a road user, the score rises.
        rows = np.flatnonzero(ends[1:] > ends[:-1])
        rows = rows[objects.category[clusters[ends[rows]]] != SCENERY]
        shape, lidar_score = objects.category[clusters[ends[rows]]], objects.score[clusters[ends[rows]]]
        category, score = seen.category.copy(), seen.score.copy()
        uncertain = (score[rows] < _CONFIDENT_SCORE) & (np.maximum(category[rows], shape) < Category.CAR)
        category[rows[uncertain]] = shape[uncertain]
        score[rows] += (1 - score[rows]) * lidar_score
        return Detections(
            category=np.append(category, objects.category[alone]),
            score=np.append(score, objects.score[alone]),
            image_box=np.concatenate([seen.image_box, np.zeros((len(alone), 4))]),
            camera=np.append(seen.camera, np.zeros(len(alone), np.int64)),
            points=point_sets(
                [claimed[ends[i] : ends[i + 1]] for i in range(len(seen))]
                + [objects.members(i) for i in alone.tolist()]
            ),
        ).select(np.append(~no_lidar_support, np.ones(len(alone), bool)))


@kernel
def _pixels(points: Floats32, indices: Ints, projection: Floats, camera: Floats) -> Floats:
    """Return (Q, 3) the column, row and horizontal range of each obstacle point. Behind the camera, the range is 0."""
    pixels = np.zeros((len(indices), 3))
    for i, index in enumerate(indices):
        x, y, z = points[index, 0], points[index, 1], points[index, 2]
        depth = projection[2, 0] * x + projection[2, 1] * y + projection[2, 2] * z + projection[2, 3]
        if depth > 0.3:
            for axis in range(2):
                pixels[i, axis] = (
                    projection[axis, 0] * x + projection[axis, 1] * y + projection[axis, 2] * z + projection[axis, 3]
                ) / depth
            pixels[i, 2] = math.sqrt((x - camera[0]) ** 2 + (y - camera[1]) ** 2)
    return pixels


@kernel
def _outlines(pixels: Floats, starts: Ints, width: float, height: float) -> Floats:
    """Return (C, 5) the image box of each cluster's points, and their least range."""
    outlines = np.zeros((len(starts) - 1, 5))
    for cluster in range(len(outlines)):
        left, top, right, bottom, near = np.inf, np.inf, -np.inf, -np.inf, np.inf
        for i in range(starts[cluster], starts[cluster + 1]):
            u, v, distance = pixels[i, 0], pixels[i, 1], pixels[i, 2]
            if distance > 0.0 and 0.0 <= u <= width and 0.0 <= v <= height:
                left = min(left, u)
                top = min(top, v)
                right = max(right, u)
                bottom = max(bottom, v)
                near = min(near, distance)
        if near < np.inf:
            outlines[cluster] = (left - 1.0, top - 1.0, right + 1.0, bottom + 1.0, near)
    return outlines


@kernel
def _claim(
    rows: Ints,
    boxes: Floats,
    category: Ints,
    near: Floats,
    spread: Floats,
    pixels: Floats,
    outlines: Floats,
    starts: Ints,
    claims: Ints,
) -> Bools:
    """Write each box's row into `claims` for the obstacle points that it takes.

    Return which boxes the LiDAR refutes.
    """
    overlap = image_iou(boxes, outlines[:, :4].copy())
    cost = np.full(overlap.shape, np.inf)
    for box in range(len(boxes)):
        margin = 2.0 + 0.25 * (boxes[box, 2] - boxes[box, 0])
        for cluster in np.flatnonzero(overlap[box] > 0.04):
            fits = boxes[box, 0] - margin < outlines[cluster, 0] and outlines[cluster, 2] < boxes[box, 2] + margin
            hidden_length = CATEGORY_SIZE[category[box], 0] / 2
            off = max(near[box] - outlines[cluster, 4], outlines[cluster, 4] - near[box] - hidden_length) / (
                spread[box] + 0.3
            )
            if fits and off < 3.0:
                cost[box, cluster] = 1.0 - overlap[box, cluster] + 0.1 * max(off, 0.0)
    paired = greedy_pairs(cost)
    taken = np.zeros(len(pixels), np.bool_)
    for box, cluster in enumerate(paired):
        if cluster >= 0:
            claims[starts[cluster] : starts[cluster + 1]] = rows[box]
            taken[starts[cluster] : starts[cluster + 1]] = True
    no_lidar_support = np.zeros(len(boxes), np.bool_)
    for box in np.argsort(near):
        if paired[box] < 0:
            depth = CATEGORY_SIZE[category[box], 0]
            _claim_frustum(rows[box], boxes[box], near[box], spread[box], depth, pixels, taken, claims)
            no_lidar_support[box] = _seen_through(boxes[box], near[box] + 3 * spread[box] + depth, pixels)
            if category[box] >= _CAR and near[box] < _TRUSTED_RANGE and not (claims == rows[box]).any():
                no_lidar_support[box] |= _count_inside(boxes[box], pixels[taken]) >= _ENOUGH_RETURNS
    return no_lidar_support


@kernel
def _count_inside(box: Floats, pixels: Floats) -> int:
    u, v = pixels[:, 0], pixels[:, 1]
    return int(((box[0] <= u) & (u <= box[2]) & (box[1] <= v) & (v <= box[3]) & (pixels[:, 2] > 0.0)).sum())


@kernel
def _seen_through(box: Floats, furthest: float, pixels: Floats) -> bool:
    """Say whether a box holds several LiDAR returns, all from behind where its object would have to be."""
    behind = 0
    for i in range(len(pixels)):
        if box[0] <= pixels[i, 0] <= box[2] and box[1] <= pixels[i, 1] <= box[3] and pixels[i, 2] > 0.0:
            if pixels[i, 2] < furthest:
                return False
            behind += 1
    return behind >= _ENOUGH_RETURNS and furthest < _TRUSTED_RANGE


@kernel
def _claim_frustum(
    row: int, box: Floats, near: float, spread: float, depth: float, pixels: Floats, taken: Bools, claims: Ints
) -> None:
    """Claim the frustum's points in the likeliest slice of range, for an object that shares a neighbour's cluster."""
    in_frustum = np.empty(len(pixels), np.int64)
    count, reach = 0, 2.0 * spread + 0.4
    for i in range(len(pixels)):
        inside = box[0] <= pixels[i, 0] <= box[2] and box[1] <= pixels[i, 1] <= box[3]
        if inside and not taken[i] and max(near - reach, 0.0) < pixels[i, 2] < near + reach + depth:
            in_frustum[count] = i
            count += 1
    ranges = np.sort(pixels[in_frustum[:count], 2])
    best, best_weight = 0.0, 1.0
    for first in range(0, count, count // 32 + 1):
        in_slice = np.searchsorted(ranges, ranges[first] + depth) - first
        weight = in_slice * math.exp(-0.5 * ((ranges[first] - near) / (spread + 0.2)) ** 2)
        if weight > best_weight:
            best, best_weight = ranges[first], weight
    for i in in_frustum[:count]:
        if best > 0.0 and best <= pixels[i, 2] <= best + depth:
            claims[i], taken[i] = row, True
