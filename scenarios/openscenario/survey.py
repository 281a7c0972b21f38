"""OpenDRIVE's own coordinates, which scenario files use: road ids, s and t, lane ids, and the links between lanes."""

import heapq
import math
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from jaywalk.core.arrays import Floats
from jaywalk.core.geometry.frames import wrap
from jaywalk.core.geometry.polyline import Polyline
from jaywalk.scenarios.roads.opendrive import DRIVING, reference_line, simplified
from jaywalk.scenarios.xml_files import parse_xml

_LANE_CHANGE = 40.0
"""The length of a lane change that a route needs, m, and what it counts for in the search."""


def _cubic(records: list[Any], key: str, s: Floats) -> Floats:
    """The value of OpenDRIVE's piecewise cubics, each of which starts at its `key`."""
    if not records:
        return np.zeros_like(s)
    table = np.array([[float(record.get(name, 0)) for name in (key, "a", "b", "c", "d")] for record in records])
    start, a, b, c, d = table[np.maximum(np.searchsorted(table[:, 0], s + 1e-9) - 1, 0)].T
    value: Floats = a + (s - start) * (b + (s - start) * (c + (s - start) * d))
    return value


class MapRoad:
    def __init__(self, element: Any) -> None:
        self.element, self.id, self._sections = element, element.get("id"), element.findall("lanes/laneSection")
        self.length = sum(float(geometry.get("length")) for geometry in element.iterfind("planView/geometry"))
        self.bounds = [0.0, *(float(section.get("s", 0)) for section in self._sections[1:]), self.length]
        self.lanes = [
            {int(lane.get("id")): lane for lane in section.iterfind("*/lane") if int(lane.get("id"))}
            for section in self._sections
        ]
        """Of each section, by id."""

    @cached_property
    def _line(self) -> Polyline:
        return reference_line(self.element)

    def poses(self, s: Floats, t: Floats | float) -> Floats:
        """(N, 3) world x, y and the heading of s."""
        return self._line.poses(s * self._line.length / self.length, t)

    def project(self, x: float, y: float) -> tuple[float, float]:
        s, t = self._line.project(x, y)
        return s * self.length / self._line.length, t

    def might_hold(self, x: float, y: float) -> bool:
        starts = (
            (float(g.get(key)) for key in ("x", "y", "length")) for g in self.element.iterfind("planView/geometry")
        )
        return self.length > 0.01 and any(math.hypot(x - gx, y - gy) < length + 100 for gx, gy, length in starts)

    def section_at(self, s: float) -> int:
        return int(np.searchsorted(self.bounds[1:-1], s, "right"))

    def runs_forwards(self, lane: int) -> bool:
        return (lane < 0) != bool(self.element.get("rule") == "LHT")

    def edges(self, section: int, lane: int, s: Floats) -> Floats:
        """(2, N) t of a lane's inner and outer edge."""
        inner = outer = _cubic(self.element.findall("lanes/laneOffset"), "s", s)
        side = 1 if lane > 0 else -1
        for each in range(side, lane + side, side):
            widths = self.lanes[section][each].findall("width") if each in self.lanes[section] else []
            inner, outer = outer, outer + side * _cubic(widths, "sOffset", s - self.bounds[section])
        return np.array([inner, outer])

    def middle(self, lane: int, s: float) -> float:
        return float(self.edges(self.section_at(s), lane, np.array([s])).mean())

    def lane_at(self, s: float, t: float) -> int | None:
        section = self.section_at(s)
        spans = ((lane, self.edges(section, lane, np.array([s]))) for lane in sorted(self.lanes[section]))
        return next((lane for lane, span in spans if span.min() <= t <= span.max() and np.ptp(span)), None)

    def is_driving(self, section: int, lane: int) -> bool:
        return self.lanes[section][lane].get("type", "").lower() in DRIVING


class RoadPoint(NamedTuple):
    road: MapRoad
    s: float
    t: float


class Leg(NamedTuple):
    """Part of one lane section. It starts in the lane `entry`, and ends in `lane`."""

    road: MapRoad
    section: int
    entry: int
    lane: int
    forwards: bool
    s_from: float
    s_to: float

    @classmethod
    def leaving(cls, road: MapRoad, section: int, lane: int, forwards: bool, s: float | None = None) -> "Leg":
        """To the section's end, from s or from its other end."""
        first, last = road.bounds[section : section + 2][:: 1 if forwards else -1]
        return cls(road, section, lane, lane, forwards, first if s is None else s, last)

    @property
    def length(self) -> float:
        return abs(self.s_to - self.s_from)

    def s_after(self, metres: float) -> float:
        return self.s_from + (metres if self.forwards else -metres)

    def points(self, left: float) -> Floats:
        """(P, 2) world points, so far left of the lane's middle."""
        s = np.linspace(self.s_from, self.s_to, math.ceil(self.length / 0.5) + 2)
        entry, lane = (self.road.edges(self.section, each, s).mean(axis=0) for each in (self.entry, self.lane))
        changed = np.minimum(np.abs(s - self.s_from) / min(self.length + 1e-9, _LANE_CHANGE), 1.0)
        t = entry + (lane - entry) * (1 - np.cos(np.pi * changed)) / 2
        return self.road.poses(s, t + (left if self.forwards else -left))[:, :2]

    @property
    def turning(self) -> float:
        return float(np.ptp(self.road.poses(np.array([self.s_from, self.s_to]), 0.0)[:, 2]))


class Survey:
    def __init__(self, root: Any) -> None:
        self.roads = {road.get("id"): MapRoad(road) for road in root.iterfind("road")}
        self._junctions = {junction.get("id"): junction for junction in root.iterfind("junction")}
        self.has_street_lamps = root.find("road/objects/object[@type='streetLamp']") is not None

    def locate(self, x: float, y: float, heading: float) -> RoadPoint | None:
        """The road under a point. Where several overlap, the straightest whose lane points most its way."""
        found: list[tuple[float, int, RoadPoint]] = []
        for road in (road for road in self.roads.values() if road.might_hold(x, y)):
            s, t = road.project(x, y)
            if -0.01 <= s <= road.length + 0.01 and (lane := road.lane_at(s, t)):
                leg = Leg.leaving(road, road.section_at(s), lane, road.runs_forwards(lane), s)
                astray = abs(wrap(road.poses(np.array([s]), t)[0, 2] + math.pi * (not leg.forwards) - heading))
                cost = astray + 0.05 * leg.turning + 4 * (not road.is_driving(leg.section, lane))
                found.append((cost, len(found), RoadPoint(road, s, t)))
        return min(found)[2] if found else None

    def _onward(self, leg: Leg) -> Iterator[Leg]:
        end = "successor" if leg.forwards else "predecessor"
        linked = [int(link.get("id")) for link in leg.road.lanes[leg.section][leg.lane].iterfind(f"link/{end}")]
        section, link = leg.section + (1 if leg.forwards else -1), leg.road.element.find(f"link/{end}")
        ways: list[tuple[str, str | None, int]] = []
        if 0 <= section < len(leg.road.lanes):
            lanes = (lane for lane in linked or [leg.lane] if lane in leg.road.lanes[section])
            yield from (Leg.leaving(leg.road, section, lane, leg.forwards) for lane in lanes)
        elif link is not None and link.get("elementType") == "road":
            same_side = leg.lane * (1 if leg.forwards == (link.get("contactPoint") != "end") else -1)
            ways = [(link.get("elementId"), link.get("contactPoint"), lane) for lane in linked or [same_side]]
        elif link is not None and link.get("elementId") in self._junctions:
            ways = [
                (way.get("connectingRoad", way.get("linkedRoad")), way.get("contactPoint"), int(lanes.get("to")))
                for way in self._junctions[link.get("elementId")].iterfind("connection")
                for lanes in way.iterfind("laneLink")
                if way.get("incomingRoad") == leg.road.id and int(lanes.get("from")) == leg.lane
            ]
        for name, contact, lane in ways:
            road, forwards = self.roads.get(name), contact != "end"
            if road and lane in road.lanes[section := 0 if forwards else len(road.lanes) - 1]:
                yield Leg.leaving(road, section, lane, forwards)

    def straight_on(self, first: Leg, metres: float) -> list[Leg]:
        """The legs that cover some distance, with the least turning at each fork; fewer if the lanes end."""
        legs = [first]
        while (metres := metres - legs[-1].length - 1e-3) > 0 and (onward := list(self._onward(legs[-1]))):
            legs.append(min(onward, key=lambda leg: leg.turning) if len(onward) > 1 else onward[0])
        return legs

    def way_to(self, first: Leg, goal: RoadPoint) -> list[Leg] | None:
        """The shortest, which ends at the goal's s, and in its lane if that can be reached."""
        order, wanted = count(), goal.road.lane_at(goal.s, goal.t)
        queue: list[tuple[float, int, bool, list[Leg]]] = [(0.0, next(order), False, [first])]
        passed = set()
        while queue:
            cost, _, arrived, (*before, entered) = heapq.heappop(queue)
            if arrived:
                return [*before, entered]
            if entered in passed:
                continue
            passed.add(entered)
            road, section = entered.road, entered.section
            beside = [
                lane for lane in road.lanes[section] if lane * entered.lane > 0 and road.is_driving(section, lane)
            ]
            for lane in dict.fromkeys([entered.lane, *beside]):
                leg, total = entered._replace(lane=lane), cost + _LANE_CHANGE * abs(lane - entered.lane)
                if road is goal.road and min(leg.s_from, leg.s_to) - 1e-6 <= goal.s <= max(leg.s_from, leg.s_to) + 1e-6:
                    total_there = total + abs(goal.s - leg.s_from) + 1e4 * (wanted not in (None, lane))
                    heapq.heappush(queue, (total_there, next(order), True, [*before, leg._replace(s_to=goal.s)]))
                for onward in self._onward(leg):
                    heapq.heappush(queue, (total + leg.length, next(order), False, [*before, leg, onward]))
        return None


def points_of(legs: list[Leg], left: float) -> Floats:
    """(P, 2) few world points along some legs."""
    real = [leg for leg in legs if leg.length > 0.01] or legs[:1]
    return simplified(np.concatenate([leg.points(left)[index > 0 :] for index, leg in enumerate(real)]), 0.002)


@lru_cache(maxsize=4)
def survey_of(content: bytes, name: str) -> Survey:
    """Of a map that `parse_opendrive` has accepted."""
    return Survey(parse_xml(content, name, "OpenDRIVE"))
