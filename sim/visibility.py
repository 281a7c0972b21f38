"""How much of each actor each sensor can see, and its true image box. Rays are cast at boxes; nothing is rendered."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..core.arrays import Bools, Floats, Ints, Rows
from ..core.jit import inline, kernel
from ..core.kinds import Kind
from ..core.records import Ego
from ..core.rig import Rig
from .bodies import ACTOR_PARTS, PROP_PARTS, Bodies, Props, part_table

MIN_SHARE = 0.25
MIN_PIXELS, MIN_RETURNS = 40.0, 3.0
PLAINLY = 25.0
"""An actor that offers this many times the least pixels or returns is visible, however much of it is hidden."""
CAMERA_RANGE = 80.0

_ACTOR_PARTS, _PROP_PARTS = part_table(ACTOR_PARTS), part_table(PROP_PARTS)
_LAST_ON_FOOT = int(Kind.CHILD)
# Columns of a solid: an upright box.
_X, _Y, _COS, _SIN, _HALF_LENGTH, _HALF_WIDTH, _BOTTOM, _TOP = range(8)
_ACROSS, _UP = 4, 4
_OCTAGON = np.column_stack([np.cos(np.arange(8) * np.pi / 4), np.sin(np.arange(8) * np.pi / 4)])
_SQUARE = np.array([(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)])


@dataclass(frozen=True, eq=False)
class Sight(Rows):
    """What the rig can see of each actor. Light and weather play no part, so their cost falls on detection."""

    visible: Bools
    """(N,) whether any sensor sees enough of it."""
    in_view: Bools
    """(N,) whether it would be visible if nothing stood in the way."""
    in_camera: Bools
    """(N, C) whether each camera sees enough of it."""
    camera_share: Floats
    """(N, C) the share of its silhouette that is in the image and not hidden."""
    lidar_share: Floats
    """(N,) the same for the LiDAR."""
    image_box: Floats
    """(N, C, 4) left, top, right and bottom of the whole actor, hidden parts too, cut to the image; else zeros."""

    @property
    def share(self) -> Floats:
        """(N,) the largest share that any sensor sees."""
        share: Floats = np.maximum(self.camera_share.max(axis=1, initial=0.0), self.lidar_share)
        return share


@kernel
def _solids(kind: Ints, position: Floats, heading: Floats, size: Floats, parts: Floats) -> Floats:
    """(2 N, 8) two solids for each body, world frame."""
    solids = np.empty((2 * len(kind), 8))
    for i in range(len(kind)):
        cos, sin = math.cos(heading[i]), math.sin(heading[i])
        for part in range(2):
            back, front, half_width, bottom, top = parts[kind[i], part]
            centre = size[i, 0] * (back + front) / 2
            solids[2 * i + part] = (
                position[i, 0] + cos * centre,
                position[i, 1] + sin * centre,
                cos,
                sin,
                size[i, 0] * (front - back) / 2,
                size[i, 1] * half_width,
                position[i, 2] + size[i, 2] * bottom,
                position[i, 2] + size[i, 2] * top,
            )
    return solids


def solids_of(props: Props) -> Floats:
    solids = _solids(props.kind, props.position, props.heading, props.size, _PROP_PARTS)
    return solids[solids[:, _HALF_LENGTH] > 0]


@inline
def _slab(start: float, step: float, low: float, high: float, enter: float, leave: float) -> tuple[float, float]:
    inverse = 1.0 / (step if step != 0.0 else 1e-30)
    first, second = (low - start) * inverse, (high - start) * inverse
    return max(enter, min(first, second)), min(leave, max(first, second))


@inline
def _blocks(solids: Floats, i: int, x: float, y: float, z: float, dx: float, dy: float, dz: float) -> bool:
    """Whether a solid meets the segment from (x, y, z) by (dx, dy, dz)."""
    cos, sin, x, y = solids[i, _COS], solids[i, _SIN], x - solids[i, _X], y - solids[i, _Y]
    length, width = solids[i, _HALF_LENGTH], solids[i, _HALF_WIDTH]
    enter, leave = _slab(z, dz, solids[i, _BOTTOM], solids[i, _TOP], 0.0, 1.0)
    enter, leave = _slab(x * cos + y * sin, dx * cos + dy * sin, -length, length, enter, leave)
    enter, leave = _slab(y * cos - x * sin, dy * cos - dx * sin, -width, width, enter, leave)
    return enter < leave


@kernel
def sunlit(points: Floats, sun: Floats, solids: Floats) -> Bools:
    """(N,) whether the sun, in a (3,) direction, shines on (N, 3) points."""
    lit = np.ones(len(points), np.bool_)
    for point in range(len(points)):
        x, y, z = points[point]
        for solid in range(len(solids)):
            if _blocks(solids, solid, x, y, z, 200 * sun[0], 200 * sun[1], 200 * sun[2]):
                lit[point] = False
                break
    return lit


@kernel
def _in_ego_frame(solids: Floats, x: float, y: float, heading: float) -> Floats:
    cos, sin = math.cos(heading), math.sin(heading)
    for i in range(len(solids)):
        for column, origin_x, origin_y in ((_X, x, y), (_COS, 0.0, 0.0)):
            dx, dy = solids[i, column] - origin_x, solids[i, column + 1] - origin_y
            solids[i, column], solids[i, column + 1] = dx * cos + dy * sin, dy * cos - dx * sin
    return solids


@inline
def _half_span(solids: Floats, i: int, ux: float, uy: float) -> tuple[float, float]:
    """The half diagonal of a solid that looks widest from the direction (ux, uy)."""
    cos, sin = solids[i, _COS], solids[i, _SIN]
    length = math.copysign(solids[i, _HALF_LENGTH], ux * sin - uy * cos)
    width = math.copysign(solids[i, _HALF_WIDTH], ux * cos + uy * sin)
    return length * cos - width * sin, length * sin + width * cos


@kernel
def _exposure(solids: Floats, actors: int, sensor: Floats, limit: float, bounds: Floats, slopes: Floats) -> Floats:
    """(N, 3) each actor's whole silhouette, the part in the field of view and the part also unhidden, in steradians.

    The field of view is the space on the positive side of the (B, 3) planes through the sensor, between two
    slopes and within range.
    """
    exposure = np.zeros((actors, 3))
    nearby = np.empty(len(solids), np.int64)
    x, y, z = sensor
    radii = solids[:, _HALF_LENGTH] + solids[:, _HALF_WIDTH]
    for actor in range(actors):
        ux, uy = solids[2 * actor, _X] - x, solids[2 * actor, _Y] - y
        distance = math.hypot(ux, uy) + 1e-6
        if distance > limit:
            continue
        ux, uy, count, radius = ux / distance, uy / distance, -1, max(radii[2 * actor], radii[2 * actor + 1])
        for part in range(2 * actor, 2 * actor + 2):
            span_x, span_y = _half_span(solids, part, ux, uy)
            height = solids[part, _TOP] - solids[part, _BOTTOM]
            area = 2 * (ux * span_y - uy * span_x) * height / (_ACROSS * _UP * distance**2)
            for sample in range(_ACROSS * _UP if area > 0.0 else 0):
                across = (2 * (sample % _ACROSS) + 1) / _ACROSS - 1
                dx, dy = solids[part, _X] + across * span_x - x, solids[part, _Y] + across * span_y - y
                # Each column is shifted up a little, so that every sample has a height of its own.
                dz = solids[part, _BOTTOM] + (sample + 0.5) / (_ACROSS * _UP) * height - z
                exposure[actor, 0] += area
                inside = slopes[0] * distance <= dz <= slopes[1] * distance
                for plane in range(len(bounds)):
                    inside &= bounds[plane, 0] * dx + bounds[plane, 1] * dy + bounds[plane, 2] * dz >= 0.0
                if not inside:
                    continue
                exposure[actor, 1] += area
                if count < 0:
                    count = 0
                    for other in range(len(solids)):
                        ox, oy = solids[other, _X] - x, solids[other, _Y] - y
                        reach = radii[other] + radius
                        between = abs(oy * ux - ox * uy) < reach and -reach < ox * ux + oy * uy < distance + reach
                        if between and other // 2 != actor and radii[other] > 0.0:
                            nearby[count] = other
                            count += 1
                for index in range(count):
                    if _blocks(solids, nearby[index], x, y, z, dx, dy, dz):
                        break
                else:
                    exposure[actor, 2] += area
    return exposure


@inline
def _grow_box(box: Floats, ends: Floats, width: float) -> None:
    """Widen an image box by the part of a segment that is in view. `ends` is (2, 3) homogeneous pixels."""
    enter, leave = 0.0, 1.0
    for u_weight, w_weight, least in ((0.0, 1.0, 0.1), (1.0, 0.0, 0.0), (-1.0, width, 0.0)):
        start = u_weight * ends[0, 0] + w_weight * ends[0, 2]
        enter, leave = _slab(start, u_weight * ends[1, 0] + w_weight * ends[1, 2] - start, least, 1e30, enter, leave)
    for share in (enter, leave):
        if enter <= leave:
            depth = ends[0, 2] + share * (ends[1, 2] - ends[0, 2])
            for axis in range(2):
                pixel = (ends[0, axis] + share * (ends[1, axis] - ends[0, axis])) / depth
                box[axis], box[axis + 2] = min(box[axis], pixel), max(box[axis + 2], pixel)


@kernel
def _image_boxes(
    solids: Floats, kind: Ints, size: Floats, wanted: Bools, projection: Floats, width: float, height: float
) -> Floats:
    """(N, 4) round a vehicle's solids, or round the upright ellipse that fits a walker's box and swinging limbs."""
    boxes, ends = np.zeros((len(kind), 4)), np.empty((2, 3))
    for actor in np.flatnonzero(wanted):
        box, on_foot = boxes[actor], kind[actor] <= _LAST_ON_FOOT
        box[:2], box[2:] = np.inf, -np.inf
        outline = _OCTAGON if on_foot else _SQUARE
        for part in range(2 * actor, 2 * actor + (1 if on_foot or solids[2 * actor + 1, _HALF_WIDTH] == 0 else 2)):
            x, y, cos, sin, half_length, half_width, bottom, top = solids[part]
            if on_foot:
                half_length, half_width, top = size[actor, 0] / 2, size[actor, 1] / 2, bottom + size[actor, 2]
            for z in (bottom, top):
                for corner in range(len(outline)):
                    for end in range(2):
                        along, across = outline[corner - end, 0] * half_length, outline[corner - end, 1] * half_width
                        px, py = x + along * cos - across * sin, y + along * sin + across * cos
                        for axis in range(3):
                            row = projection[axis]
                            ends[end, axis] = row[0] * px + row[1] * py + row[2] * z + row[3]
                    _grow_box(box, ends, width)
        box[0], box[1], box[2], box[3] = max(box[0], 0.0), max(box[1], 0.0), min(box[2], width), min(box[3], height)
        if not (box[0] < box[2] and box[1] < box[3]):
            box[:] = 0.0
    return boxes


@kernel
def _judge(exposure: Floats, least: float, visible: Bools, in_view: Bools) -> tuple[Floats, Bools]:
    """(N,) shares and verdicts for one sensor that needs `least` steradians. They are added to the rig's verdicts."""
    shares, seen = np.zeros(len(exposure)), np.zeros(len(exposure), np.bool_)
    for actor in range(len(exposure)):
        whole, framed, unhidden = exposure[actor]
        needed = max(least, min(MIN_SHARE * whole, PLAINLY * least))
        shares[actor], seen[actor] = min(unhidden / max(whole, 1e-30), 1.0), unhidden >= needed
        visible[actor] |= seen[actor]
        in_view[actor] |= max(framed, unhidden) >= needed
    return shares, seen


class Counted(NamedTuple):
    """What a backend's own labelled sensors saw of each actor. It replaces the rays' verdict on what is hidden."""

    pixels: Floats
    """(C, N)"""
    returns: Floats
    """(N,)"""
    projections: list[Floats]
    """Each camera's (3, 4), from the level ego frame, as the camera really points."""


class Visibility:
    """The one definition of what a rig can see."""

    def __init__(self, rig: Rig, props: Props) -> None:
        self._rig, self._scenery = rig, solids_of(props)
        self._cameras = []
        for camera in rig.cameras:
            u, v, w = camera.projection[:, :3]
            bounds = np.array([u, camera.width * w - u, v, camera.height * w - v])
            field = (camera.position, CAMERA_RANGE, bounds, np.array([-np.inf, np.inf]))
            self._cameras.append((field, MIN_PIXELS / camera.focal**2, camera.projection, camera.width, camera.height))
        if lidar := rig.lidar:
            angles = np.radians([lidar.lower_deg, lidar.upper_deg])
            self._lidar = (lidar.position, lidar.range, np.empty((0, 3)), np.tan(angles))
            self._least_for_lidar = MIN_RETURNS * 2 * math.pi / lidar.columns * np.ptp(angles) / (lidar.beams - 1)

    def look(self, bodies: Bodies, ego: Ego, counted: Counted | None = None) -> Sight:
        count, cameras = len(bodies), len(self._cameras)
        solids = _solids(bodies.kind, bodies.position, bodies.heading, bodies.size, _ACTOR_PARTS)
        solids = _in_ego_frame(np.concatenate([solids, self._scenery]), ego.x, ego.y, ego.heading)
        visible, in_view, lidar_share = np.zeros(count, bool), np.zeros(count, bool), np.zeros(count)
        in_camera, shares = np.empty((count, cameras), bool), np.empty((count, cameras))
        boxes = np.empty((count, cameras, 4))
        for index, (field, least, projection, width, height) in enumerate(self._cameras):
            exposure = _exposure(solids, count, *field)
            if counted:
                exposure[:, 2], projection = counted.pixels[index] * least / MIN_PIXELS, counted.projections[index]
            shares[:, index], in_camera[:, index] = _judge(exposure, least, visible, in_view)
            framed = exposure[:, 1] > 0
            boxes[:, index] = _image_boxes(
                solids, bodies.kind, bodies.size, framed, projection, 1.0 * width, 1.0 * height
            )
        if self._rig.lidar:
            exposure = _exposure(solids, count, *self._lidar)
            if counted:
                exposure[:, 2] = counted.returns * self._least_for_lidar / MIN_RETURNS
            lidar_share, _ = _judge(exposure, self._least_for_lidar, visible, in_view)
        return Sight(visible, in_view, in_camera, shares, lidar_share, boxes)
