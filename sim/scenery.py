"""Places buildings, trees and street furniture along a road's pavements."""

import math
from functools import lru_cache

import numpy as np

from jaywalk.core.arrays import Bools, Floats, Ints
from jaywalk.core.geometry.boxes import box_gap
from jaywalk.core.geometry.frames import unrotate
from jaywalk.core.geometry.polyline import pose_at
from jaywalk.core.jit import kernel, tight_kernel
from jaywalk.core.randomness import stream, uniform, uniforms
from jaywalk.core.world.lane_strips import covers, lane_strips
from jaywalk.core.world.road import KERB_HEIGHT, Road
from jaywalk.scenarios.instance import ScenarioInstance
from jaywalk.scenarios.placed_actors import PlacedActor
from jaywalk.sim.actor_states import Prop, Props

BAY, FLOOR = 3.0, 3.2
"""Buildings come in whole bays and floors, m."""

PROP_SIZE = np.array(
    [
        (12.0, 12.0, 9.6),
        (4.2, 4.2, 7.0),
        (1.0, 0.45, 7.0),
        (0.6, 0.25, 2.8),
        (1.0, 0.4, 3.25),
        (0.5, 0.5, 1.0),
        (1.7, 0.5, 0.9),
        (0.15, 0.15, 0.9),
        (4.0, 0.9, 1.2),
        (0.9, 0.9, 1.9),
    ]
)
"""(props, 3) usual length, width and height, m."""

_KERBSIDE = np.array([Prop.TREE, Prop.TREE, Prop.TREE, Prop.SIGN, Prop.BIN, Prop.BOLLARD, Prop.BOLLARD])
_BACKSIDE = np.array([Prop.BENCH, Prop.HEDGE, Prop.HEDGE, Prop.KIOSK, Prop.BIN, Prop.TREE])
_LAMP_SPACING = 28.0
_KERB_REACH, _MOST_LANES = 5.0, 5
"""A signal's post may stand this far beyond a pavement's end, m, and this many lanes from its own."""


_BUILDING, _TREE, _LAMP = int(Prop.BUILDING), int(Prop.TREE), int(Prop.LAMP)
_ON_KERB = np.isin(np.arange(len(Prop)), (Prop.BIN, Prop.BOLLARD, Prop.SIGN))


@kernel
def _along_pavement(line: Floats, half_width: float, in_town: bool, key: int, lane: int) -> Floats:
    """Return candidate props along a pavement: lamps, then buildings, then furniture on both edges.

    The (N, 7) columns are x, y, heading, length, width, height and kind.
    """
    rows, count = np.empty((int(line[-1, 2]) + 4, 7)), 0
    for row in range(4 if in_town else 1):
        s = -21.0 if row == 0 else 0.0
        while True:
            pick = uniform(key, lane, 3 * count)
            size = uniform(key, lane, 3 * count + 1)
            gap = uniform(key, lane, 3 * count + 2)
            if row == 1:
                kind, length, width = _BUILDING, BAY * (3, 4, 6)[int(3 * pick)], 4 * BAY
                height, setback = FLOOR * int(2 + 4 * (3 * pick % 1)), 1.5 + 3.5 * size / 0.4 if size < 0.4 else 0.05
                s += length / 2 + (3 + 11 * gap / 0.25 if gap < 0.25 else 0.05)
                d = -half_width - setback - width / 2
            else:
                kinds = _KERBSIDE if row == 2 else _BACKSIDE
                kind = _LAMP if row == 0 else kinds[int(pick * len(kinds))]
                scale = 1.0 if row == 0 else 0.85 + 0.4 * size if kind == _TREE else 0.9 + 0.2 * size
                length = PROP_SIZE[kind, 0] * scale
                width = PROP_SIZE[kind, 1] * scale
                height = PROP_SIZE[kind, 2] * scale
                s += _LAMP_SPACING if row == 0 else 4 + gap * (18 if row == 2 else 12)
                d = (half_width - 0.35, 0.0, half_width - 0.4, -half_width - 0.55)[row]
            if s + length / 2 >= line[-1, 2]:
                break
            x, y, heading = pose_at(line, s, d)
            rows[count] = (x, y, heading, length, width, height, 1.0 * kind)
            count, s = count + 1, s + length / 2 * (row == 1)
    return rows[:count]


@lru_cache(maxsize=32)
def _signal_posts(road: Road) -> Floats:
    """Return one post for each of `Road.signals`, on the kerb's side of its stop line and off the driving lanes."""
    pavements, driving = [lane for lane in road.lanes if lane.kind == "pavement"], lane_strips(road, "driving")
    posts, side = np.empty((len(road.signals), 7)), 1 if road.left_hand_traffic else -1
    for index, signal in enumerate(road.signals):
        line = road.lanes[signal.lane].centre
        x, y, heading = line.pose(line.length, 0.1 * side)
        beside = (
            abs(d) - lane.width / 2
            for lane in pavements
            for s, d in [lane.centre.project(x, y)]
            if -_KERB_REACH < s < lane.centre.length + _KERB_REACH
            and (np.subtract(lane.centre.pose(s)[:2], (x, y)) @ (-math.sin(heading), math.cos(heading))) * side > 0
        )
        kerb = min((gap for gap in beside if gap < _MOST_LANES * road.lanes[signal.lane].width), default=2.0)
        # Lanes that have green at different times need a post each.
        others = posts[[row for row in range(index) if road.signals[row].green_from != signal.green_from], :2]
        while True:
            place = line.pose(line.length, side * (kerb + 0.5))[:2]
            if not covers(driving, *place) and (np.hypot(*(others - place).T) > 0.4).all():
                break
            kerb += 0.5
        posts[index] = (*place, heading, *PROP_SIZE[Prop.SIGNAL], Prop.SIGNAL)
    return posts


@kernel
def _strip_boxes(line: Floats, width: float) -> Floats:
    """Return (P - 1, 5) ground boxes that cover a strip along a polyline's table."""
    boxes = np.empty((len(line) - 1, 5))
    for i in range(len(boxes)):
        dx, dy = line[i + 1, 0] - line[i, 0], line[i + 1, 1] - line[i, 1]
        boxes[i] = (line[i, 0] + dx / 2, line[i, 1] + dy / 2, math.atan2(dy, dx), math.hypot(dx, dy), width)
    return boxes


@lru_cache(maxsize=32)
def _kept_free(road: Road) -> Floats:
    """Return (N, 5) ground boxes that cover the lanes, the middles of the pavements and the zebra crossings."""
    lanes = [
        _strip_boxes(lane.centre.table, lane.width * (0.35 if lane.kind == "pavement" else 1.0)) for lane in road.lanes
    ]
    zebras = np.reshape([(c.x, c.y, c.heading, c.length + 4, c.width + 1) for c in road.crossings], (-1, 5))
    return np.concatenate([*lanes, zebras])


@tight_kernel
def _touches(box: Floats, others: Floats, counted: Bools) -> bool:
    reach = (box[3] + box[4]) / 2
    for other in range(len(counted)):
        limit = reach + (others[other, 3] + others[other, 4]) / 2
        if counted[other] and abs(box[0] - others[other, 0]) < limit and abs(box[1] - others[other, 1]) < limit:
            cos, sin = math.cos(others[other, 2]), math.sin(others[other, 2])
            beside = abs(unrotate(box[0] - others[other, 0], box[1] - others[other, 1], cos, sin)[1])
            if beside < reach + others[other, 4] / 2 and box_gap(box, others[other]) <= 0.0:
                return True
    return False


@kernel
def _fitting(footprints: Floats, forbidden: Floats) -> Bools:
    """Return which props touch neither a forbidden box nor an earlier prop that is kept."""
    kept = np.zeros(len(footprints), np.bool_)
    everywhere = np.ones(len(forbidden), np.bool_)
    for prop in range(len(footprints)):
        box = footprints[prop]
        kept[prop] = not _touches(box, forbidden, everywhere) and not _touches(box, footprints, kept)
    return kept


def way_of(actor: PlacedActor) -> Floats:
    """Return (N, 5) ground boxes that cover an actor's position and its path, world frame."""
    end = min(actor.end, actor.path.length) if actor.moves else actor.start
    reach = actor.size[0] / 2 + abs(actor.centre[0])
    way = actor.path.between(actor.start - reach, max(end, actor.start) + reach)
    return _strip_boxes(way.table, actor.size[1] + 0.6)


def _numbers_of(points: Floats) -> Ints:
    """Return (N,) numbers for (N, 2) world points, by which a part of a road gets the same scenery as the whole."""
    return np.asarray(np.round(points * 100).astype(np.int64) @ np.array([2**30, 1]))


def place_props(instance: ScenarioInstance) -> Props:
    """Return an episode's props, signal posts first. No other prop stands on a lane or in an actor's path.

    On a recorded drive none stands where anybody ever was, and only lamps stand where the ego saw somebody beyond.
    """
    road, key, in_town = instance.road, stream(instance.seed, "scenery"), instance.scenario.road.scenery == "town"
    kerbs = {index: lane for index, lane in enumerate(road.lanes) if lane.kind == "pavement" and not lane.in_junction}
    if is_recorded := bool(instance.scenario.drive and kerbs):
        starts = np.array([lane.centre.points[0] for lane in kerbs.values()])
        kerbs = dict(zip(_numbers_of(starts).tolist(), kerbs.values(), strict=True))
    rows = [_along_pavement(lane.centre.table, lane.width / 2, in_town, key, index) for index, lane in kerbs.items()]
    props = np.concatenate([np.empty((0, 7)), *rows])
    props = props[np.argsort(props[:, 6] != _LAMP, kind="stable")]
    footprints = props[:, :5].copy()
    footprints[props[:, 6] == _TREE, 3:] = 0.5
    if is_recorded:
        from jaywalk.scenarios.drives.roads.scenery_room import has_room

        free = has_room(instance, footprints, props[:, 6] != _LAMP)
        props, footprints = props[free], footprints[free]
    ways = [way_of(actor) for actor in instance.actors if not (actor.keeps_to_lane or actor.recorded)]
    kept = np.flatnonzero(_fitting(footprints, np.concatenate([_kept_free(road), *ways])))
    numbers = _numbers_of(props[kept, :2]) if is_recorded else kept
    props = np.concatenate([_signal_posts(road), props[kept]])
    looks = uniforms(key + 1, np.concatenate([-1 - np.arange(len(road.signals)), numbers]), 0) * 2**31
    kind = props[:, 6].astype(np.int64)
    position = np.column_stack([props[:, :2], np.where(_ON_KERB[kind], KERB_HEIGHT, -0.03)])
    return Props(kind, position, props[:, 2].copy(), props[:, 3:6].copy(), looks.astype(np.int64))
