"""Computes each actor's visibility to each sensor, and its ground-truth image box, by casting rays at boxes."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np

from jaywalk.core.arrays import Bools, Floats, Ints
from jaywalk.core.geometry.frames import from_body, rotate, unrotate
from jaywalk.core.jit import inline, kernel, lean_kernel
from jaywalk.core.records import Ego
from jaywalk.core.world.kinds import Kind
from jaywalk.core.world.large_objects import LARGE
from jaywalk.core.world.rig import Rig
from jaywalk.sim.actor_states import ActorStates, Props
from jaywalk.sim.solids import (
    ACTOR_PART_TABLE,
    BOTTOM,
    COS,
    HALF_LENGTH,
    HALF_WIDTH,
    SIN,
    TOP,
    X,
    Y,
    body_solids,
    slab,
    solids_of,
)

MIN_SHARE = 0.25
"""A sensor must see this share of an actor's silhouette for the actor to be visible."""
MIN_PIXELS, MIN_RETURNS = 40.0, 3.0
"""A visible actor covers at least this many pixels, or gives at least this many LiDAR returns."""
AMPLE_MULTIPLE = 25.0
"""An actor with this many times the least pixels or returns is visible, however much of it is occluded."""
DETECTABLE_MULTIPLE = 0.3
"""An actor with this many times the least pixels or returns is detectable, which is all that the oracle asks."""
CAMERA_RANGE = 80.0

_LAST_ON_FOOT = int(Kind.CHILD)
# Columns of a sensor, after its position. It needs `_LEAST` steradians of an actor.
_RANGE, _LOWEST, _HIGHEST, _LEAST = range(3, 7)
_ACROSS, _UP, _ACROSS_LARGE = 4, 4, 128
_UNCOUNTED = np.empty((0, 0))
_BITS = np.array([mask.bit_count() for mask in range(1 << _UP)])
_OCTAGON = np.column_stack([np.cos(np.arange(8) * np.pi / 4), np.sin(np.arange(8) * np.pi / 4)])
_SQUARE = np.array([(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)])


@dataclass(eq=False)
class ActorVisibility:
    """What the rig can see of each actor. Light and weather are ignored, so their effect counts as detection error."""

    visible: Bools
    """(N,) whether any sensor sees enough of it."""
    detectable: Bools
    """(N,) whether it leaves a few pixels or a LiDAR return. Every visible actor does."""
    in_camera: Bools
    """(N, C) whether each camera sees enough of it."""
    camera_share: Floats
    """(N, C) the share of its silhouette that is in the image and not occluded."""
    share: Floats
    """(N,) the largest share that any sensor sees."""
    _draw_boxes: Callable[[], Floats]
    unoccluded: Callable[[], Bools]
    """Returns (N,) whether it would be detectable for sensors of unlimited range, view and resolution."""

    @cached_property
    def image_box(self) -> Floats:
        """(N, C, 4) left, top, right and bottom of the whole actor, occluded parts included, pixels.

        The box is clipped to the image, and is all zero for an actor outside it.
        """
        return self._draw_boxes()


@kernel
def _in_ego_frame(actors: Floats, scenery: Floats, x: float, y: float, heading: float) -> Floats:
    """Return the actors' solids and then the scenery's, in the ego frame."""
    cos, sin = math.cos(heading), math.sin(heading)
    solids, count = np.empty((len(actors) + len(scenery), 8)), 0
    for source in (actors, scenery):
        for i in range(len(source)):
            dx, dy, own_cos, own_sin = source[i, X] - x, source[i, Y] - y, source[i, COS], source[i, SIN]
            solids[count, X], solids[count, Y] = unrotate(dx, dy, cos, sin)
            solids[count, COS], solids[count, SIN] = unrotate(own_cos, own_sin, cos, sin)
            for column in range(HALF_LENGTH, 8):
                solids[count, column] = source[i, column]
            count += 1
    return solids


@inline
def _half_span(solids: Floats, i: int, ux: float, uy: float) -> tuple[float, float]:
    """Return the half diagonal of a solid that looks widest from the direction (ux, uy)."""
    cos, sin = solids[i, COS], solids[i, SIN]
    length = math.copysign(solids[i, HALF_LENGTH], ux * sin - uy * cos)
    width = math.copysign(solids[i, HALF_WIDTH], ux * cos + uy * sin)
    return rotate(length, width, cos, sin)


@lean_kernel
def _occluders(
    solids: Floats, actor: int, x: float, y: float, ux: float, uy: float, distance: float, nearby: Ints
) -> int:
    """List in `nearby` the solids that reach into the wedge from a sensor at (x, y) to an actor, and count them."""
    radius, count = 0.0, 0
    for part in range(2 * actor, 2 * actor + 2):
        span_x, span_y = _half_span(solids, part, ux, uy)
        beside = abs((solids[part, Y] - y) * ux - (solids[part, X] - x) * uy)
        radius = max(radius, beside + ux * span_y - uy * span_x)
    depth = solids[2 * actor, HALF_LENGTH] + solids[2 * actor + 1, HALF_LENGTH] + solids[2 * actor, HALF_WIDTH]
    for other in range(len(solids)):
        ox = solids[other, X] - x
        oy = solids[other, Y] - y
        length = solids[other, HALF_LENGTH]
        width = solids[other, HALF_WIDTH]
        cos = abs(solids[other, COS] * ux + solids[other, SIN] * uy)
        sin = abs(solids[other, SIN] * ux - solids[other, COS] * uy)
        along, deep = ox * ux + oy * uy, length * cos + width * sin
        between = (
            (abs(oy * ux - ox * uy) < radius + length * sin + width * cos)
            & (-deep < along)
            & (along < distance + depth + deep)
        )
        nearby[count] = other
        count += between & (other >> 1 != actor) & (length > 0.0)
    return count


@lean_kernel
def _hidden(
    solids: Floats,
    nearby: Ints,
    count: int,
    x: float,
    y: float,
    z: float,
    dx: float,
    dy: float,
    lowest: float,
    rise: float,
) -> int:
    """Return a bit for each occluded sample of one column, whose rays differ only in height, by `rise`."""
    hidden = 0
    for index in range(count):
        i = nearby[index]
        cos, sin, ox, oy = solids[i, COS], solids[i, SIN], x - solids[i, X], y - solids[i, Y]
        length, width = solids[i, HALF_LENGTH], solids[i, HALF_WIDTH]
        start, step = unrotate(ox, oy, cos, sin), unrotate(dx, dy, cos, sin)
        enter, leave = slab(start[0], step[0], -length, length, 0.0, 1.0)
        enter, leave = slab(start[1], step[1], -width, width, enter, leave)
        if enter < leave:
            for sample in range(_UP):
                first, last = z + enter * (lowest + sample * rise), z + leave * (lowest + sample * rise)
                hidden |= ((max(first, last) > solids[i, BOTTOM]) & (min(first, last) < solids[i, TOP])) << sample
            if hidden == (1 << _UP) - 1:
                break
    return hidden


@inline
def _is_framed(sensor: Floats, planes: Floats, dx: float, dy: float, dz: float, distance: float) -> bool:
    """Return whether a direction is in a sensor's field of view. `distance` is its level length."""
    inside = (sensor[_LOWEST] * distance <= dz) & (dz <= sensor[_HIGHEST] * distance)
    for plane in range(4):
        inside &= planes[plane, 0] * dx + planes[plane, 1] * dy + planes[plane, 2] * dz >= 0.0
    return bool(inside)


@lean_kernel
def _expose_large(solids: Floats, part: int, sensor: Floats, planes: Floats, nearby: Ints, exposure: Floats) -> None:
    """Do as `_expose` does for one solid of a large actor, with rays at even bearings that end on its surface."""
    x, y, z, cos, sin = sensor[0], sensor[1], sensor[2], solids[part, COS], solids[part, SIN]
    length, width, actor = solids[part, HALF_LENGTH], solids[part, HALF_WIDTH], part >> 1
    own_x, own_y = unrotate(x - solids[part, X], y - solids[part, Y], cos, sin)
    middle, right, left = math.atan2(-own_y, -own_x), 0.0, 0.0
    for corner in range(4):
        dx, dy = _SQUARE[corner, 0] * length - own_x, _SQUARE[corner, 1] * width - own_y
        angle = math.atan2(own_y * dx - own_x * dy, -own_x * dx - own_y * dy)
        right, left = min(right, angle), max(left, angle)
    count, spacing = 0, (left - right) / _ACROSS_LARGE
    for other in range(len(solids)):
        nearby[count] = other
        count += (other >> 1 != actor) & (solids[other, HALF_LENGTH] > 0.0)
    bottom, rise = solids[part, BOTTOM] - z, (solids[part, TOP] - solids[part, BOTTOM]) / _UP
    for column in range(_ACROSS_LARGE):
        angle = middle + right + (column + 0.5) * spacing
        distance, leave = slab(own_x, math.cos(angle), -length, length, 1e-3, 1e30)
        distance, _ = slab(own_y, math.sin(angle), -width, width, distance, leave)
        if distance > sensor[_RANGE]:
            continue
        dx, dy = rotate(distance * math.cos(angle), distance * math.sin(angle), cos, sin)
        hidden = _hidden(solids, nearby, count, x, y, z, dx, dy, bottom + rise / 2, rise)
        for sample in range(_UP):
            low, high = bottom + sample * rise, bottom + (sample + 1) * rise
            area = spacing * (high / math.hypot(high, distance) - low / math.hypot(low, distance))
            # Of a tall object, a sensor may see only a band between two samples.
            dz = min(max(low, 0.0), high) if rise > 1.0 else (low + high) / 2
            framed = area * _is_framed(sensor, planes, dx, dy, dz, distance)
            exposure[actor, 0] += area
            exposure[actor, 1] += framed
            exposure[actor, 2] += framed * (1 - (hidden >> sample & 1))


@lean_kernel
def _expose(solids: Floats, sensor: Floats, planes: Floats, nearby: Ints, exposure: Floats) -> None:
    """Add to (N, 3) `exposure` each actor's whole silhouette, its part in view, and its unoccluded part, in sr.

    The field of view is the space on the positive side of (4, 3) planes through the sensor, between its two slopes and
    within its range.
    """
    x, y, z = sensor[0], sensor[1], sensor[2]
    for actor in range(len(exposure)):
        if 2 * max(solids[2 * actor, HALF_LENGTH], solids[2 * actor, HALF_WIDTH]) > LARGE:
            for part in range(2 * actor, 2 * actor + 1 + (solids[2 * actor + 1, HALF_LENGTH] > 0.0)):
                _expose_large(solids, part, sensor, planes, nearby, exposure)
            continue
        ux, uy = solids[2 * actor, X] - x, solids[2 * actor, Y] - y
        distance = math.sqrt(ux * ux + uy * uy) + 1e-6
        ux, uy, count = ux / distance, uy / distance, -1
        for part in range(2 * actor, 2 * actor + 2 * (distance <= sensor[_RANGE])):
            span_x, span_y = _half_span(solids, part, ux, uy)
            height = solids[part, TOP] - solids[part, BOTTOM]
            area = 2 * (ux * span_y - uy * span_x) * height / (_ACROSS * _UP * distance**2)
            exposure[actor, 0] += area * _ACROSS * _UP
            for column in range(_ACROSS if area > 0.0 else 0):
                across = (2 * column + 1) / _ACROSS - 1
                dx, dy = solids[part, X] + across * span_x - x, solids[part, Y] + across * span_y - y
                # Each column is shifted up a little, so that every sample has a height of its own.
                lowest, framed = solids[part, BOTTOM] + (column + 0.5) / (_ACROSS * _UP) * height - z, 0
                for sample in range(_UP):
                    framed |= _is_framed(sensor, planes, dx, dy, lowest + sample * height / _UP, distance) << sample
                if not framed:
                    continue
                if count < 0:
                    count = _occluders(solids, actor, x, y, ux, uy, distance, nearby)
                seen = framed & ~_hidden(solids, nearby, count, x, y, z, dx, dy, lowest, height / _UP)
                exposure[actor, 1] += area * _BITS[framed]
                exposure[actor, 2] += area * _BITS[seen]


@lean_kernel
def _shows_a_limb(solids: Floats, actor: int, size: Floats, sensor: Floats, nearby: Ints) -> bool:
    """Return whether a side of a person's box is unoccluded. Arms and legs reach there, beyond the solid parts."""
    x, y, z, body = sensor[0], sensor[1], sensor[2], 2 * actor
    ux, uy = solids[body, X] - x, solids[body, Y] - y
    distance = math.sqrt(ux * ux + uy * uy) + 1e-6
    ux, uy, height = ux / distance, uy / distance, size[actor, 2]
    along, across = unrotate(ux, uy, solids[body, COS], solids[body, SIN])
    reach = max(size[actor, 0] * abs(across), size[actor, 1] * abs(along)) / 2
    count = _occluders(solids, actor, x, y, ux, uy, distance, nearby)
    for side in (-reach, reach):
        dx, dy, lowest = distance * ux - side * uy, distance * uy + side * ux, solids[body, BOTTOM] + 0.1 * height - z
        if _hidden(solids, nearby, count, x, y, z, dx, dy, lowest, 0.2 * height) != (1 << _UP) - 1:
            return True
    return False


@inline
def _grow_box(box: Floats, ends: Floats, width: float) -> None:
    """Widen an image box by the part of a segment that is in view. `ends` is (2, 3) homogeneous pixels."""
    enter, leave = 0.0, 1.0
    for u_weight, w_weight, least in ((0.0, 1.0, 0.1), (1.0, 0.0, 0.0), (-1.0, width, 0.0)):
        start = u_weight * ends[0, 0] + w_weight * ends[0, 2]
        enter, leave = slab(start, u_weight * ends[1, 0] + w_weight * ends[1, 2] - start, least, 1e30, enter, leave)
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
    """Return (N, 4) image boxes round a vehicle's solids, or round the upright ellipse that fits a walker's box."""
    boxes, ends = np.zeros((len(kind), 4)), np.empty((2, 3))
    for actor in np.flatnonzero(wanted):
        box, on_foot = boxes[actor], kind[actor] <= _LAST_ON_FOOT
        box[:2], box[2:] = np.inf, -np.inf
        outline = _OCTAGON if on_foot else _SQUARE
        for part in range(2 * actor, 2 * actor + (1 if on_foot or solids[2 * actor + 1, HALF_WIDTH] == 0 else 2)):
            x, y, cos, sin, half_length, half_width, bottom, top = solids[part]
            if on_foot:
                half_length, half_width, top = size[actor, 0] / 2, size[actor, 1] / 2, bottom + size[actor, 2]
            for z in (bottom, top):
                for corner in range(len(outline)):
                    for end in range(2):
                        along, across = outline[corner - end, 0] * half_length, outline[corner - end, 1] * half_width
                        px, py = from_body(x, y, along, across, cos, sin)
                        for axis in range(3):
                            row = projection[axis]
                            ends[end, axis] = row[0] * px + row[1] * py + row[2] * z + row[3]
                    _grow_box(box, ends, width)
        box[0], box[1], box[2], box[3] = max(box[0], 0.0), max(box[1], 0.0), min(box[2], width), min(box[3], height)
        if not (box[0] < box[2] and box[1] < box[3]):
            box[:] = 0.0
    return boxes


@kernel
def _look(
    kind: Ints,
    position: Floats,
    heading: Floats,
    size: Floats,
    valid: Bools,
    scenery: Floats,
    ego: tuple[float, float, float],
    sensors: Floats,
    planes: Floats,
    counted: Floats,
) -> tuple[Floats, Floats, Bools]:
    """Return the solids in the ego frame, (2, S + 1, N) unoccluded shares and silhouettes, and (S + 2, N) flags.

    The first S rows are the sensors'. The last row of the shares is the largest share. The last two rows of the flags
    say whether the actor is visible to any sensor, and whether it is detectable. `counted` is empty, or else holds
    (S, N) unoccluded steradians that replace the rays' result.
    """
    solids = _in_ego_frame(
        body_solids(kind, position, heading, size, valid, ACTOR_PART_TABLE), scenery, ego[0], ego[1], ego[2]
    )
    shares, flags = np.zeros((2, len(sensors) + 1, len(kind))), np.zeros((len(sensors) + 2, len(kind)), np.bool_)
    exposure, nearby = np.empty((len(kind), 3)), np.empty(len(solids) + 1, np.int64)
    for sensor in range(len(sensors)):
        exposure[:], least = 0.0, sensors[sensor, _LEAST]
        _expose(solids, sensors[sensor], planes[sensor], nearby, exposure)
        for actor in range(len(kind)):
            whole, framed = exposure[actor, 0], exposure[actor, 1]
            unhidden = counted[sensor, actor] if len(counted) and valid[actor] else exposure[actor, 2]
            needed = max(least, min(MIN_SHARE * whole, AMPLE_MULTIPLE * least))
            shares[0, sensor, actor], shares[1, sensor, actor] = min(unhidden / max(whole, 1e-30), 1.0), framed
            shares[0, -1, actor] = max(shares[0, -1, actor], shares[0, sensor, actor])
            flags[sensor, actor] = unhidden >= needed
            flags[-2, actor] |= unhidden >= needed
            flags[-1, actor] |= unhidden >= DETECTABLE_MULTIPLE * least
            # A limb is about a tenth of a person's silhouette, so a smaller one leaves nothing of it.
            if (
                not (flags[-1, actor] or len(counted))
                and kind[actor] <= _LAST_ON_FOOT
                and framed >= 10 * DETECTABLE_MULTIPLE * least
            ):
                flags[-1, actor] = _shows_a_limb(solids, actor, size, sensors[sensor], nearby)
    return solids, shares, flags


class Counted(NamedTuple):
    """What a backend's own labelled sensors saw of each actor. It replaces the rays' estimate of occlusion."""

    pixels: Floats
    """(C, N) the number of each camera's pixels that show each actor."""
    returns: Floats
    """(N,) the number of LiDAR returns from each actor."""
    projections: list[Floats]
    """Each camera's (3, 4) projection from the level ego frame, with the camera's actual pitch and roll."""


@lru_cache(maxsize=16)
def _fields_of_view(rig: Rig) -> tuple[Floats, Floats, list[Floats]]:
    """Return the (S, 7) sensors, cameras first, their (S, 4, 3) bounding planes, and the cameras' projections."""
    sensors, planes = [], np.zeros((len(rig.cameras) + bool(rig.lidar), 4, 3))
    for camera, bounds in zip(rig.cameras, planes, strict=False):
        u, v, w = camera.projection[:, :3]
        bounds[:] = u, camera.width * w - u, v, camera.height * w - v
        sensors.append((*camera.position, CAMERA_RANGE, -1e9, 1e9, MIN_PIXELS / camera.focal**2))
    if lidar := rig.lidar:
        angles = np.radians([lidar.lower_deg, lidar.upper_deg])
        least = MIN_RETURNS * 2 * math.pi / lidar.columns * np.ptp(angles) / (lidar.beams - 1)
        sensors.append((*lidar.position, lidar.range, *np.tan(angles), least))
    return np.array(sensors), planes, [camera.projection for camera in rig.cameras]


class VisibilityModel:
    """The definition of what a rig can see, which every simulator shares."""

    def __init__(self, rig: Rig, props: Props) -> None:
        self._rig, self._scenery = rig, solids_of(props)
        self._sensors, self._planes, self._projections = _fields_of_view(rig)

    def look(self, actor_states: ActorStates, ego: Ego, counted: Counted | None = None) -> ActorVisibility:
        """Return the visibility of each actor from the ego's pose. An invalid actor is neither seen nor an occluder."""
        cameras, steradians, projections = len(self._projections), _UNCOUNTED, self._projections
        if counted:
            multiples = np.vstack([counted.pixels / MIN_PIXELS, counted.returns / MIN_RETURNS])[: len(self._sensors)]
            steradians, projections = multiples * self._sensors[:, _LEAST, None], counted.projections
        placed = (actor_states.kind, actor_states.position, actor_states.heading, actor_states.size, actor_states.valid)
        solids, shares, flags = _look(*placed, self._scenery, ego[:3], self._sensors, self._planes, steradians)
        draw = partial(self._image_boxes, actor_states, solids, shares, projections)
        by_camera = flags[:cameras].T, shares[0, :cameras].T
        unoccluded = partial(self._unoccluded, placed, ego, flags[-1])
        return ActorVisibility(flags[-2], flags[-1], *by_camera, shares[0, -1], draw, unoccluded)

    def _unoccluded(self, placed: tuple[Ints, Floats, Floats, Floats, Bools], ego: Ego, detectable: Bools) -> Bools:
        sensors = self._sensors.copy()
        sensors[:, _RANGE:] = 1e9, -1e9, 1e9, 1e-12
        flags = _look(*placed, self._scenery, ego[:3], sensors, np.zeros_like(self._planes), _UNCOUNTED)[2]
        return np.asarray(flags[-1] | detectable)

    def _image_boxes(
        self, actor_states: ActorStates, solids: Floats, shares: Floats, projections: list[Floats]
    ) -> Floats:
        boxes = np.empty((len(actor_states), len(projections), 4))
        for index, (camera, projection) in enumerate(zip(self._rig.cameras, projections, strict=True)):
            framed, width, height = shares[1, index] > 0, 1.0 * camera.width, 1.0 * camera.height
            boxes[:, index] = _image_boxes(
                solids, actor_states.kind, actor_states.size, framed, projection, width, height
            )
        return boxes
