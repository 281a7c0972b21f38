"""Converts between KITTI's camera frame and the world frame.

`poses` are (N, 3): the ego's x, y and heading for each row.
"""

import numpy as np

from jaywalk.core.arrays import Bools, Floats
from jaywalk.core.geometry.frames import unrotate
from jaywalk.core.records import Detections
from jaywalk.core.world.kinds import CATEGORY_OF_KIND, Kind
from jaywalk.sim.logs.kitti_files import PEDESTRIAN, Objects

KIND_OF_TYPE = np.array(
    [Kind.OBSTACLE, Kind.ADULT, Kind.CAR, Kind.CYCLIST, Kind.VAN, Kind.BUS, Kind.ADULT, Kind.BUS, Kind.OBSTACLE]
)
_CORNERS = np.array([(x, y, z) for x in (-0.5, 0.5) for y in (0.0, -1.0) for z in (-0.5, 0.5)])
_NEAREST = 0.1


def visible_shares(objects: Objects) -> Floats:
    """Return the (N,) visible share that is assumed for each object's level of occlusion."""
    return np.take([1.0, 0.7, 0.35, 0.35], objects.occluded.astype(int), mode="clip")


def in_world(objects: Objects, poses: Floats) -> tuple[Floats, Floats]:
    """Return the objects' (N, 2) centres in m and (N,) headings in rad, world frame."""
    places = (objects.place[:, 2] - 1j * objects.place[:, 0]) * np.exp(1j * poses[:, 2])
    return poses[:, :2] + np.column_stack([places.real, places.imag]), poses[:, 2] - objects.rotation - np.pi / 2


def in_camera(position: Floats, heading: Floats, drop: Floats, poses: Floats) -> tuple[Floats, Floats]:
    """Return `Objects.place` and `Objects.rotation` of world poses. `drop` is each box's depth below the camera, m."""
    places = (position - poses[:, :2]) @ (1, 1j) * np.exp(-1j * poses[:, 2])
    rotation = (poses[:, 2] - heading + np.pi / 2) % (2 * np.pi) - np.pi
    return np.column_stack([-places.imag, drop, places.real]), rotation


def pixels_of(places: Floats, projection: Floats) -> Floats:
    """Project (..., 3) camera-frame points to (..., 2) pixels. A point behind the camera lands far to its side."""
    seen = np.concatenate([places[..., :2], np.maximum(places[..., 2:], _NEAREST)], axis=-1)
    scaled = seen @ projection[:, :3].T + projection[:, 3]
    return np.asarray(scaled[..., :2] / scaled[..., 2:])


def projected(objects: Objects, projection: Floats) -> Floats:
    """Return the (N, 4) image box round each 3D box, in pixels, not clipped to the image."""
    x, y, z = (_CORNERS * objects.size[:, None, [2, 0, 1]]).transpose(2, 0, 1)
    x, z = unrotate(x, z, np.cos(objects.rotation)[:, None], np.sin(objects.rotation)[:, None])
    pixels = pixels_of(objects.place[:, None] + np.stack([x, y, z], -1), projection)
    return np.concatenate([pixels.min(axis=1), pixels.max(axis=1)], axis=1)


def as_detections(objects: Objects, poses: Floats) -> Detections:
    """Return objects as world-frame detections. Their `score` must be a probability."""
    position, heading = in_world(objects, poses)
    covariance = position_covariance(position - poses[:, :2], objects.score, objects.type == PEDESTRIAN)
    category, size = CATEGORY_OF_KIND[KIND_OF_TYPE[objects.type]], objects.size[:, ::-1].copy()
    return Detections(category, objects.score, objects.image_box, None, None, position, size, heading, covariance)


def position_covariance(offsets: Floats, scores: Floats, is_pedestrian: Bools) -> Floats:
    """Return the (N, 2, 2) covariances, m², that are assumed for recorded detections at (N, 2) offsets from the ego.

    A lower score gives a larger one, above all along the line of sight.
    """
    scale = np.where(is_pedestrian, 0.5, 1.0) * (1 + 2 * (1 - scores))
    direction = offsets / np.maximum(np.hypot(*offsets.T), 1e-9)[:, None]
    shape = 0.09**2 * np.eye(2) + 0.1**2 * direction[:, :, None] * direction[:, None]
    return np.asarray(scale[:, None, None] ** 2 * shape)
