"""Turns CARLA's raw sensor bytes into jaywalk's frames, and finds the actor behind each point and pixel."""

import math

import numpy as np
from numpy.typing import NDArray

from jaywalk.core.arrays import Bytes, Floats, Floats32, Ints, Ints32
from jaywalk.core.geometry.frames import unrotate
from jaywalk.core.jit import fast_kernel, inline, lean_kernel
from jaywalk.sim.simulator import NO_ACTOR

_PEDESTRIAN, _TRAIN, _BICYCLE = 12, 17, 19
_ATTENUATION = 0.004
"""The attenuation of CARLA's plain LiDAR, whose intensity depends on the distance alone, 1/m."""
INSTANCE_IDS = 1 << 16
"""The number of ids that an instance segmentation image can tell apart."""


@inline
def _is_road_user(tag: int) -> bool:
    return _PEDESTRIAN <= tag <= _BICYCLE and tag != _TRAIN


@fast_kernel
def read_scan(
    raw: Floats32,
    carla_ids: Ints,
    boxes: Floats,
    to_world: Floats,
    mount: Floats,
    range_noise: float,
    dropout: float,
    normals: Floats32,
    uniforms: Floats32,
) -> tuple[Floats32, Ints32]:
    """Turn (P, 6) semantic LiDAR points into (P, 4) points in the ego frame, and the actor that each lies on.

    `carla_ids` are those of the ego and then of each actor. Scenery has none, and is matched by its (N, 5) ground box
    in the world frame. Points on the ego are dropped. `normals` and `uniforms` are the draws for noise and dropout.
    """
    labels = raw.view(np.uint32)
    points, actor_ids = np.empty((len(raw), 4), np.float32), np.empty(len(raw), np.int32)
    count, last = np.uint64(0), 0
    for i in range(np.uint64(len(raw))):
        draw = i & np.uint64(0x1FFF)
        if labels[i, 4] == carla_ids[0] or uniforms[draw + (i >> np.uint64(13))] < dropout:
            continue
        x, y, z = raw[i, 0], -raw[i, 1], raw[i, 2]
        actor = NO_ACTOR
        if _is_road_user(labels[i, 5]):
            world_x = to_world[0, 0] * x + to_world[0, 1] * y + to_world[0, 2] * z + to_world[0, 3]
            world_y = to_world[1, 0] * x + to_world[1, 1] * y + to_world[1, 2] * z + to_world[1, 3]
            # Neighbouring points mostly lie on the same actor, so the search starts at the last one.
            for offset in range(len(boxes)):
                row = (last + offset) % len(boxes)
                if carla_ids[row + 1] == labels[i, 4] and (
                    carla_ids[row + 1] or _box_contains(boxes, row, world_x, world_y)
                ):
                    actor = last = row
                    break
        distance = math.sqrt(x * x + y * y + z * z) + 1e-6
        stretch = 1.0 + range_noise * normals[draw + (i >> np.uint64(13))] / distance
        points[count, 0], points[count, 1] = mount[0] + stretch * x, mount[1] + stretch * y
        points[count, 2], points[count, 3] = mount[2] + stretch * z, 1.0 / (1.0 + _ATTENUATION * distance)
        actor_ids[count] = actor
        count += np.uint64(1)
    return points[:count], actor_ids[:count]


@inline
def _box_contains(boxes: Floats, row: int, x: float, y: float) -> bool:
    dx, dy = x - boxes[row, 0], y - boxes[row, 1]
    if abs(dx) + abs(dy) > boxes[row, 3] + boxes[row, 4]:
        return False
    along, across = unrotate(dx, dy, math.cos(boxes[row, 2]), math.sin(boxes[row, 2]))
    return bool(abs(along) < boxes[row, 3] / 2 + 0.2 and abs(across) < boxes[row, 4] / 2 + 0.2)


@lean_kernel
def to_rgb(bgra: Bytes, rgb: Bytes) -> None:
    """Fill a flat RGB image from a flat BGRA one."""
    for pixel in range(np.uint64(len(rgb) // 3)):
        source, target = np.uint64(4) * pixel, np.uint64(3) * pixel
        rgb[target] = bgra[source + np.uint64(2)]
        rgb[target + np.uint64(1)] = bgra[source + np.uint64(1)]
        rgb[target + np.uint64(2)] = bgra[source]


@inline
def _instance(pixel: np.uint32) -> int:
    """Return the instance id in a little-endian BGRA pixel: green + 256 blue. Red is the semantic tag."""
    return int((pixel >> 8 & 255) | (pixel & 255) << 8)


@lean_kernel
def vote(
    instances: NDArray[np.uint32], points: Floats32, actor_ids: Ints32, projection: Floats, on_foot: Ints, votes: Ints32
) -> None:
    """Learn which actor each instance id stands for, from where that actor's LiDAR points fall in the (H, W) image.

    Before 0.9.16, on large maps and for scenery, an instance id is not the actor's. `votes` is (INSTANCE_IDS, 2), for a
    majority vote: the leading actor and its lead.
    """
    for i in range(len(points)):
        if actor_ids[i] == NO_ACTOR:
            continue
        x, y, z = points[i, 0], points[i, 1], points[i, 2]
        depth = projection[2, 0] * x + projection[2, 1] * y + projection[2, 2] * z + projection[2, 3]
        u = (projection[0, 0] * x + projection[0, 1] * y + projection[0, 2] * z + projection[0, 3]) / max(depth, 0.1)
        v = (projection[1, 0] * x + projection[1, 1] * y + projection[1, 2] * z + projection[1, 3]) / max(depth, 0.1)
        if depth > 0.1 and 0 <= u < instances.shape[1] and 0 <= v < instances.shape[0]:
            pixel = instances[int(v), int(u)]
            tag, instance = pixel >> 16 & 255, _instance(pixel)
            if _is_road_user(int(tag)) and (tag == _PEDESTRIAN) == (on_foot[actor_ids[i]] == 1):
                if votes[instance, 1] == 0:
                    votes[instance, 0] = actor_ids[i]
                votes[instance, 1] += 1 if votes[instance, 0] == actor_ids[i] else -1


@lean_kernel
def read_actor_ids(
    instances: NDArray[np.uint32], votes: Ints32, on_foot: Ints, actor_ids: Ints32, counts: Floats
) -> None:
    """Fill (H, W) `actor_ids`, which starts as `NO_ACTOR`, and add each actor's pixels to (N,) `counts`."""
    for row in range(np.uint64(instances.shape[0])):
        for column in range(np.uint64(instances.shape[1])):
            pixel = instances[row, column]
            tag = pixel >> 16 & 255
            if _is_road_user(int(tag)):
                actor = votes[_instance(pixel), 0]
                # Unreal Engine's ids and actor ids overlap, so the tag must agree too.
                if actor != NO_ACTOR and (tag == _PEDESTRIAN) == (on_foot[actor] == 1):
                    actor_ids[row, column] = actor
                    counts[actor] += 1
