"""Places buildings, trees and street furniture along a road's pavements."""

import math

import numpy as np

from ..core.arrays import Bools, Floats
from ..core.geometry import box_gap
from ..core.jit import kernel
from ..core.randomness import generator
from ..core.road import KERB_HEIGHT, Lane, Road
from ..scenarios.roles import Role
from ..scenarios.staging import Staging
from .bodies import Prop, Props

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


def _row(lane: Lane, kind: Floats, s: Floats, d: Floats | float, size: Floats) -> Floats:
    """(N, 7) x, y, heading, length, width, height and kind, for those props that lie beside the lane."""
    return np.column_stack([lane.centre.poses(s, d), size, kind])[s + size[:, 0] / 2 < lane.centre.length]


def _lamps(lane: Lane) -> Floats:
    s = np.arange(7.0, lane.centre.length, _LAMP_SPACING)
    kind = np.full(len(s), Prop.LAMP)
    return _row(lane, kind, s, lane.width / 2 - 0.35, PROP_SIZE[kind])


def _town(lane: Lane, rng: np.random.Generator) -> list[Floats]:
    count, half = math.ceil(lane.centre.length / 6), lane.width / 2
    size = np.column_stack(
        [BAY * rng.choice([3, 4, 6], count), np.full(count, 4 * BAY), FLOOR * rng.integers(2, 6, count)]
    )
    s = np.cumsum(size[:, 0] + np.where(rng.random(count) < 0.25, rng.uniform(3, 14, count), 0.05)) - size[:, 0] / 2
    setback = np.where(rng.random(count) < 0.4, rng.uniform(1.5, 5, count), 0.05)
    rows = [_row(lane, np.full(count, Prop.BUILDING), s, -half - setback - size[:, 1] / 2, size)]
    for kinds, d, spacing in ((_KERBSIDE, half - 0.4, 22), (_BACKSIDE, -half - 0.55, 16)):
        kind = rng.choice(kinds, count)
        scale = np.where(kind == Prop.TREE, rng.uniform(0.85, 1.25, count), rng.uniform(0.9, 1.1, count))
        rows.append(_row(lane, kind, np.cumsum(rng.uniform(4, spacing, count)), d, PROP_SIZE[kind] * scale[:, None]))
    return rows


def _signal_posts(road: Road) -> Floats:
    """One post for each signal, in the order of `Road.signals`, on the pavement nearest to its stop line."""
    pavements = [lane for lane in road.lanes if lane.kind == "pavement"]
    posts = np.empty((len(road.signals), 7))
    for post, signal in zip(posts, road.signals, strict=True):
        line = road.lanes[signal.lane].centre
        x, y, heading = line.pose(line.length, -0.1)
        kerb = min((abs(lane.centre.project(x, y)[1]) - lane.width / 2 for lane in pavements), default=2.0)
        post[:] = (*line.pose(line.length, -kerb - 0.5)[:2], heading, *PROP_SIZE[Prop.SIGNAL], Prop.SIGNAL)
    return posts


def _strip_boxes(points: Floats, width: float) -> Floats:
    """(P - 1, 5) boxes that cover a strip along (P, 2) points."""
    steps = np.diff(points, axis=0)
    heading, length = np.arctan2(steps[:, 1], steps[:, 0]), np.hypot(*steps.T)
    return np.column_stack([points[:-1] + steps / 2, heading, length, np.full(len(steps), width)])


@kernel
def _touches(box: Floats, others: Floats, counted: Bools) -> bool:
    reach = (box[3] + box[4]) / 2
    for other in range(len(counted)):
        limit = reach + (others[other, 3] + others[other, 4]) / 2
        near = abs(box[0] - others[other, 0]) < limit and abs(box[1] - others[other, 1]) < limit
        if counted[other] and near and box_gap(box, others[other]) <= 0.0:
            return True
    return False


@kernel
def _fitting(footprints: Floats, forbidden: Floats) -> Bools:
    """Which props touch neither a forbidden box nor an earlier prop that stays."""
    kept = np.zeros(len(footprints), np.bool_)
    everywhere = np.ones(len(forbidden), np.bool_)
    for prop in range(len(footprints)):
        box = footprints[prop]
        kept[prop] = not _touches(box, forbidden, everywhere) and not _touches(box, footprints, kept)
    return kept


def way_of(role: Role) -> Floats:
    """(N, 5) boxes that cover where an actor stands and goes."""
    end, reach = min(role.end, role.path.length) if role.moves else role.start, role.size[0] / 2 + abs(role.centre[0])
    way = role.path.between(role.start - reach, max(end, role.start) + reach)
    return _strip_boxes(way.points, role.size[1] + 0.6)


def furnish(staging: Staging) -> Props:
    """The props of an episode. Signal posts come first. No other prop stands on a lane or in an actor's way."""
    road, rng = staging.road, generator(staging.seed, "scenery")
    pavements = [lane for lane in road.lanes if lane.kind == "pavement"]
    rows = [np.empty((0, 7))] + [_lamps(lane) for lane in pavements]
    if staging.scenario.road.scenery == "town":
        rows += [row for lane in pavements for row in _town(lane, rng)]
    props = np.concatenate(rows)
    footprints = props[:, :5].copy()
    footprints[props[:, 6] == Prop.TREE, 3:] = 0.5
    lanes = [
        _strip_boxes(lane.centre.points, lane.width * (0.35 if lane.kind == "pavement" else 1)) for lane in road.lanes
    ]
    zebras = np.reshape([(c.x, c.y, c.heading, c.length + 4, c.width + 1) for c in road.crossings], (-1, 5))
    ways = [way_of(role) for role in staging.roles if not role.keeps_to_lane]
    kept = _fitting(footprints, np.concatenate([*lanes, zebras, *ways]))
    looks = rng.integers(0, 2**31, len(props) + len(road.signals))[np.r_[np.ones(len(road.signals), bool), kept]]
    props = np.concatenate([_signal_posts(road), props[kept]])
    kind = props[:, 6].astype(np.int64)
    base = np.where(np.isin(kind, (Prop.BIN, Prop.BOLLARD, Prop.SIGN)), KERB_HEIGHT, -0.03)
    return Props(kind, np.column_stack([props[:, :2], base]), props[:, 2].copy(), props[:, 3:6].copy(), looks)
