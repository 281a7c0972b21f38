"""Looks up on the map what some checks need, once at the start of each step."""

import math

import numpy as np

from jaywalk.scenarios.conditions import Check
from jaywalk.scenarios.roads.lane_positions import LanePosition, lane_beside, nearest_lane, on_road
from jaywalk.scenarios.spots import Spot
from jaywalk.sim.story.event_tables import BY_LANE
from jaywalk.sim.story.gaps import box_of, half_extent, offset_between
from jaywalk.sim.story.replanner import Replanner


def _road_heading(replanner: Replanner, row: int) -> float:
    """Return the heading of the s axis of the road that an actor is on or near, rad, or else NaN."""
    network, pose = replanner.engine.network, replanner.pose(row)
    position = network and (replanner.in_lane(row, pose) or nearest_lane(network, pose))
    return on_road(position.ahead.road, position.ahead.s_from, 0.0).heading if position else math.nan


def _lane_spans(check: Check, position: LanePosition) -> list[tuple[float, float]]:
    """Return the right and left edge of each lane of a clearance, m to the actor's left. If one is missing, none."""
    own, spans = position.ahead, []
    road, sign, count = own.road, 1 if own.forwards else -1, len(own.road.lanes[own.section])
    t = road.lane_centre(own.lane, own.s_from) + sign * position.left
    for low, high in check.clearance.lanes:
        for by in range(-count if low is None else max(low, -count), (count if high is None else min(high, count)) + 1):
            lane = lane_beside(own.lane, sign * by)
            if lane not in road.lanes[own.section] or not road.is_driving(own.section, lane):
                if by in (low, high):
                    return []
            elif check.clearance.oncoming or lane * own.lane > 0:
                edges = sign * (road.edges(own.section, lane, np.array([own.s_from])) - t)
                spans.append((float(edges.min()), float(edges.max())))
    return spans


def _is_clear(replanner: Replanner, check: Check, row: int) -> bool:
    rows, tables, area = replanner.rows, replanner.engine.actor_tables, check.clearance
    position = replanner.in_lane(row, replanner.pose(row))
    if position is None or not (spans := _lane_spans(check, position)):
        return False
    own = box_of(tables, rows, row, 0.0, False)
    for other in [replanner.deferred.rows[name] for name in area.among] or range(len(rows)):
        if other != row and rows[other]["valid"]:
            box = box_of(tables, rows, other, 0.0, check.between_boxes)
            ahead, left, _, axis = offset_between(tables, rows[row], own, box, BY_LANE)
            length, width = half_extent(box, axis), half_extent(box, axis + math.pi / 2)
            is_level = -area.behind - length <= ahead <= area.ahead + length
            if is_level and any(low - width < left < high + width for low, high in spans):
                return False
    return True


def read_checks(replanner: Replanner, time: float) -> None:
    """Update the readings of the checks that need the map, and the points that are relative to actors along roads."""
    tables, network = replanner.engine.event_tables, replanner.engine.network
    for index, check in replanner.deferred.checks:
        packed = tables.checks[index]
        if check.displaced:
            origin = replanner.pose(int(packed["subject"]))
            point = replanner.locate(Spot(**vars(check.displaced)), origin)
            packed["x"], packed["y"] = point.x - origin.x, point.y - origin.y
        for slot in range(packed["actors_from"], packed["actors_to"]):
            row = int(tables.actors[slot])
            if check.of == "off_road":
                is_off = network is not None and network.locate(*replanner.pose(row)[:3]) is None
                tables.readings[slot] = min(tables.readings[slot] if time else 0.0, time) if is_off else math.inf
            elif check.of == "clear":
                tables.readings[slot] = _is_clear(replanner, check, row)
            elif check.of in ("angle", "angle_to"):
                other = _road_heading(replanner, int(packed["subject"])) if check.to else 0.0
                tables.readings[slot] = _road_heading(replanner, row) - other
