"""Lays the ego's route on a road: between two points, or where a map looks most like the scenario's own road."""

import math
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from jaywalk.core.arrays import Floats
from jaywalk.core.geometry.polyline import Polyline
from jaywalk.core.world.lane_strips import lane_strips, nearest_strip
from jaywalk.core.world.road import Road
from jaywalk.scenarios.roads.routes import lanes_from, line_along

_SPACING = 2.0
_MARGIN = 4.0
_WORST_HEADING = {False: 0.2, True: 0.8}
"""How far a place's heading may stray from the wanted one, rad: for a straight route, and for one that turns."""
_SURROUNDINGS = 160.0
_SNAP = 8.0


class NoPlace(Exception):
    pass


class Placement(NamedTuple):
    road: Road
    lanes: tuple[int, ...]
    start: float
    """Of the ego's front bumper along those lanes, m."""
    distance: float


@lru_cache(maxsize=8)
def _kerb_distances(road: Road) -> Floats:
    pavements = lane_strips(road, "pavement")
    middles = (lane.centre.pose(lane.centre.length / 2)[:2] for lane in road.lanes)
    return np.array([min(nearest_strip(pavements, x, y)[0], 10.0) for x, y in middles])


@lru_cache(maxsize=8192)
def _profile(road: Road, lanes: tuple[int, ...]) -> Floats:
    """(3, P) every 2 m along some lanes: the heading, whether in a junction, and the distance to the pavement."""
    line, _ = line_along(road, lanes)
    stations = np.arange(0, line.length, _SPACING)
    ends = np.cumsum([road.lanes[lane].centre.length for lane in lanes])
    which = np.array(lanes)[np.minimum(np.searchsorted(ends, stations), len(lanes) - 1)]
    return np.array(
        [line.poses(stations)[:, 2], [road.lanes[i].in_junction for i in which], _kerb_distances(road)[which]]
    )


def fit(own: Placement, turn: str, town: Road) -> Placement:
    """The place in a town whose bends, junctions and kerb are most like those along the scenario's own route."""
    first = round(max(own.start - _MARGIN, 0) / _SPACING)
    samples = 5 * math.ceil((own.distance + 2 * _MARGIN) / _SPACING / 5)
    lanes, start = _best_place(own.road, own.lanes, first, samples, turn, town)
    return _cropped(town, lanes, start + own.start - first * _SPACING, _SPACING * samples)._replace(
        distance=own.distance
    )


@lru_cache(maxsize=256)
def _best_place(
    own: Road, own_lanes: tuple[int, ...], first: int, samples: int, turn: str, town: Road
) -> tuple[tuple[int, ...], float]:
    wanted = _profile(own, own_lanes)[:, first : first + samples]
    wanted = np.pad(wanted, ((0, 0), (0, samples - wanted.shape[1])), "edge")
    turning = wanted[0] - wanted[0, 0]
    best: tuple[float, tuple[int, ...], float] = (math.inf, (), 0.0)
    for index, lane in enumerate(town.lanes):
        if lane.kind != "driving" or lane.in_junction:
            continue
        lanes = lanes_from(town, index, turn, lane.centre.length + _SPACING * (samples + 10))
        profile = _profile(town, lanes)
        if profile.shape[1] < samples:
            continue
        heading, junction, kerb = sliding_window_view(profile, samples, axis=1)[
            :, : math.ceil(lane.centre.length / _SPACING)
        ]
        stray = np.abs(heading - heading[:, :1] - turning).max(axis=1)
        cost = 5 * stray + np.abs(junction - wanted[1]).mean(axis=1) + 0.1 * np.abs(kerb - wanted[2]).mean(axis=1)
        cost[stray > _WORST_HEADING[bool(np.abs(turning).max() > 0.1)]] = np.inf
        best = min(best, (round(float(cost.min()), 4), lanes, _SPACING * int(cost.round(4).argmin())))
    if math.isinf(best[0]):
        shape = "straight" if np.abs(turning).max() <= 0.1 else f"turning by {math.degrees(turning[-1]):.0f} degrees"
        raise NoPlace(f"the map has no place with {_SPACING * samples:.0f} m of road {shape}.")
    return best[1], best[2]


def _nearby(road: Road, point: tuple[float, float], what: str) -> list[tuple[float, int, float]]:
    """The distance, index and arc length of each driving lane near a point, the nearest first."""
    found = []
    for index, lane in enumerate(road.lanes):
        if lane.kind == "driving":
            s, apart = lane.centre.nearest(*point)
            if apart < _SNAP + lane.width / 2:
                found.append((apart, index, s))
    if not found:
        raise NoPlace(f"the {what} ({point[0]:g}, {point[1]:g}) is not on a driving lane.")
    return sorted(found)


@lru_cache(maxsize=64)
def between(road: Road, origin: tuple[float, float], destination: tuple[float, float]) -> Placement:
    """The shortest way along the lanes, with no lane change. It may end in a lane beside the destination."""
    from scipy.sparse import dok_array
    from scipy.sparse.csgraph import dijkstra

    _, first, start = _nearby(road, origin, "origin")[0]
    # An extra node stands for the origin, so that a way may also come round to an earlier part of its lane.
    source = len(road.lanes)
    graph = dok_array((source + 1, source + 1))
    for index, lane in [*enumerate(road.lanes), (source, road.lanes[first])]:
        for following in lane.successors:
            graph[index, following] = lane.centre.length - start * (index == source) + 1e-9
    (reach,), (before,) = dijkstra(graph.tocsr(), indices=[source], return_predecessors=True)
    ways = [
        (s - start, source, apart) if last == first and s > start else (reach[last] + s, last, apart)
        for apart, last, s in _nearby(road, destination, "destination")
    ]
    distance, last, _ = min(ways, key=lambda way: way[0] + 50 * way[2])
    if math.isinf(distance):
        raise NoPlace("no way leads from the origin to the destination without a lane change or a U-turn.")
    lanes = [last]
    while lanes[0] != source:
        lanes.insert(0, int(before[lanes[0]]))
    lanes[0] = first
    return _cropped(road, (*lanes, *lanes_from(road, lanes[-1], "straight", 1.0)[1:]), start, float(distance))


@lru_cache(maxsize=64)
def _cropped(road: Road, lanes: tuple[int, ...], start: float, distance: float) -> Placement:
    return along(road, line_along(road, lanes)[0], lanes, start, distance)


def along(road: Road, line: Polyline, lanes: tuple[int, ...], start: float, distance: float) -> Placement:
    """Without the lanes that are too far from the route to be seen, so that a step costs the same on any map."""
    driven = line.poses(np.arange(start, start + distance + 20, 20))[:, :2]
    kept = [
        i
        for i, lane in enumerate(road.lanes)
        if i in lanes or any(lane.centre.nearest(*p)[1] < _SURROUNDINGS for p in driven)
    ]
    renumbered = {old: new for new, old in enumerate(kept)}
    near = Road(
        tuple(
            replace(road.lanes[i], successors=tuple(renumbered[j] for j in road.lanes[i].successors if j in renumbered))
            for i in kept
        ),
        tuple(c for c in road.crossings if np.hypot(*(driven - (c.x, c.y)).T).min() < _SURROUNDINGS),
        tuple(replace(signal, lane=renumbered[signal.lane]) for signal in road.signals if signal.lane in renumbered),
    )
    return Placement(near, tuple(renumbered[lane] for lane in lanes), start, distance)
