"""An OpenDRIVE road network in its own coordinates: road ids, lane ids, s along a road and t to the left of it.

All of a map's geometry is evaluated here. pyxodr samples the reference lines and the lane borders that are driven on.
Positions that are given by lane id use the lanes' width polynomials, which hold at any s.
"""

import math
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from shapely import LineString

from jaywalk.core.arrays import Floats
from jaywalk.core.geometry.frames import wrap
from jaywalk.core.geometry.polyline import Polyline

MAX_KILOMETRES = 500
MIN_ROAD_LENGTH = 0.01
"""Roads shorter than this, m, are artefacts of exporters and are not driven on."""
DRIVING = {"driving", "entry", "exit", "onramp", "offramp", "connectingramp", "bidirectional", "sliplane"}
"""The lane types that vehicles drive on, in lower case."""
_GEOMETRIES = {"line", "arc", "spiral", "poly3", "paramPoly3"}


def simplify_shape(shape: Any) -> None:
    """Turn a spiral of constant curvature into an arc, and an arc of zero curvature into a line, in place.

    pyxodr and CARLA divide by zero on both.
    """
    if shape.tag == "spiral" and abs(float(shape.attrib["curvStart"]) - float(shape.attrib["curvEnd"])) < 1e-7:
        shape.tag, shape.attrib["curvature"] = "arc", shape.attrib.pop("curvStart")
        del shape.attrib["curvEnd"]
    if shape.tag == "arc" and abs(float(shape.attrib["curvature"])) < 1e-8:
        shape.tag = "line"
        del shape.attrib["curvature"]


def simplify_line(points: Floats, tolerance: float) -> Floats:
    """Return a subset of (P, 2) points whose line stays within `tolerance`, m, of the original."""
    return np.array(LineString(points).simplify(tolerance).coords)


def _checked_length(road: Any) -> float:
    """Return a road's length, m. Raise `ValueError` for what pyxodr would hang on or silently skip."""
    geometries = road.findall("planView/geometry")
    if not geometries:
        raise ValueError("it has no geometry")
    if road.find("lanes/laneSection") is None:
        raise ValueError("it has no lanes")
    for geometry in geometries:
        shapes = [child for child in geometry if child.tag in _GEOMETRIES]
        if not shapes:
            raise ValueError(f"the geometry on line {geometry.sourceline} is none of {', '.join(sorted(_GEOMETRIES))}")
        if not 0 <= float(geometry.attrib["length"]) <= 1000 * MAX_KILOMETRES:
            raise ValueError(f"the geometry on line {geometry.sourceline} has a length of {geometry.get('length')}")
        simplify_shape(shapes[0])
    for element in (*geometries, *road.iterfind("lanes//width"), *road.iterfind("lanes/laneOffset")):
        for key, value in element.attrib.items():
            if not math.isfinite(float(value)):
                raise ValueError(f"{key} on line {element.sourceline} is {value}")
    length = sum(float(geometry.get("length")) for geometry in geometries)
    if not length:
        raise ValueError("it has no length")
    return length


def _cubic(records: list[Any], key: str, s: Floats) -> Floats:
    """Evaluate a piecewise cubic at (N,) s. Each record's piece starts at its attribute `key`."""
    if not records:
        return np.zeros_like(s)
    table = np.array([[float(record.get(name, 0)) for name in (key, "a", "b", "c", "d")] for record in records])
    start, a, b, c, d = table[np.maximum(np.searchsorted(table[:, 0], s + 1e-9) - 1, 0)].T
    value: Floats = a + (s - start) * (b + (s - start) * (c + (s - start) * d))
    return value


class SampledLane(NamedTuple):
    """A lane's two borders within one lane section, in the order of rising s."""

    id: int
    type: str
    """As the file spells it."""
    element: Any
    inner: Floats
    """(P, 2) m, world frame: the border nearer to the reference line."""
    outer: Floats
    """(P, 2) m, world frame."""


class MapRoad:
    """One `<road>` element. The constructor checks it, and raises `ValueError` or `KeyError` if it is malformed."""

    def __init__(self, element: Any) -> None:
        self.element, self.id, self._sections = element, element.get("id"), element.findall("lanes/laneSection")
        self.length = _checked_length(element)
        self.in_junction: bool = element.get("junction", "-1") != "-1"
        self.left_hand_traffic: bool = element.get("rule") == "LHT"

    @cached_property
    def bounds(self) -> list[float]:
        """The s at which each lane section starts, and then the road's length, m."""
        return [0.0, *(float(section.get("s", 0)) for section in self._sections[1:]), self.length]

    @cached_property
    def lanes(self) -> list[dict[int, Any]]:
        """Each section's `<lane>` elements by id, without the centre lane."""
        return [
            {int(lane.get("id")): lane for lane in section.iterfind("*/lane") if int(lane.get("id"))}
            for section in self._sections
        ]

    @cached_property
    def reference_line(self) -> Polyline:
        """The line on which t is 0. It is sampled, so its length differs slightly from the road's."""
        with np.errstate(all="ignore"):
            return Polyline.through(self._evaluate().reference_line)

    def _evaluate(self) -> Any:
        from pyxodr_omega_prime.road_objects.road import Road

        starts = [float(section.get("s", 0)) for section in self._sections]
        shortest = min(end - start for start, end in pairwise([*starts, self.length]))
        return Road(self.element, resolution=min(max(shortest / 6, self.length / 20_000), 0.25))

    def sample_lanes(self) -> Iterator[tuple[Any, list[SampledLane]]]:
        """Yield each side of each section: its centre `<lane>`, or None, and its lanes from the centre outwards."""
        evaluated = self._evaluate()
        for section in evaluated.lane_sections:
            for side in (section.left_lanes, section.right_lanes):
                lanes = [
                    SampledLane(
                        each.id, each.type or "none", each.lane_xml, each.lane_reference_line, each.boundary_line
                    )
                    for each in side
                ]
                yield section.lane_section_xml.find("center/lane"), lanes
        # Filling the cached property here saves a second evaluation.
        self.reference_line = Polyline.through(evaluated.reference_line)

    def poses(self, s: Floats, t: Floats | float) -> Floats:
        """Return (N, 3) world x and y, m, and the heading of the s axis, rad, at (N,) s and t."""
        return self.reference_line.poses(s * self.reference_line.length / self.length, t)

    def project(self, x: float, y: float) -> tuple[float, float]:
        """Return the s and t of a world point, m."""
        s, t = self.reference_line.project(x, y)
        return s * self.length / self.reference_line.length, t

    def might_contain(self, x: float, y: float) -> bool:
        """Return False for a world point that is certainly too far away to be on this road."""
        starts = (
            (float(g.get(key)) for key in ("x", "y", "length")) for g in self.element.iterfind("planView/geometry")
        )
        return self.length > MIN_ROAD_LENGTH and any(
            math.hypot(x - gx, y - gy) < length + 100 for gx, gy, length in starts
        )

    def section_at(self, s: float) -> int:
        """Return the index of the lane section that contains s."""
        return int(np.searchsorted(self.bounds[1:-1], s, "right"))

    def section_end(self, section: int, forwards: bool) -> float:
        """Return the s at which a lane section ends, going towards rising s or against it."""
        return self.bounds[section + forwards]

    def turning(self, s_from: float, s_to: float) -> float:
        """Return the absolute change of heading between two values of s, rad."""
        return float(np.ptp(self.poses(np.array([s_from, s_to]), 0.0)[:, 2]))

    def runs_forwards(self, lane: int) -> bool:
        """Return whether a lane's traffic goes towards rising s."""
        return (lane < 0) != self.left_hand_traffic

    def edges(self, section: int, lane: int, s: Floats) -> Floats:
        """Return the (2, N) t of a lane's inner and outer edge at (N,) s, m."""
        inner = outer = _cubic(self.element.findall("lanes/laneOffset"), "s", s)
        side = 1 if lane > 0 else -1
        for each in range(side, lane + side, side):
            widths = self.lanes[section][each].findall("width") if each in self.lanes[section] else []
            inner, outer = outer, outer + side * _cubic(widths, "sOffset", s - self.bounds[section])
        return np.array([inner, outer])

    def lane_centre(self, lane: int, s: float) -> float:
        """Return the t of a lane's centre at s, m."""
        return float(self.edges(self.section_at(s), lane, np.array([s])).mean())

    def lane_at(self, s: float, t: float) -> int | None:
        """Return the id of the lane that contains (s, t), or None."""
        section = self.section_at(s)
        spans = ((lane, self.edges(section, lane, np.array([s]))) for lane in sorted(self.lanes[section]))
        return next((lane for lane, span in spans if span.min() <= t <= span.max() and np.ptp(span)), None)

    def is_driving(self, section: int, lane: int) -> bool:
        """Return whether vehicles drive on a lane."""
        return self.lanes[section][lane].get("type", "").lower() in DRIVING


class RoadPoint(NamedTuple):
    """A point in a road's own coordinates, m."""

    road: MapRoad
    s: float
    t: float


class RoadNetwork:
    """The roads and `<junction>` elements of a map, each by its id."""

    def __init__(self, root: Any, roads: Iterable[MapRoad]) -> None:
        self.roads = {road.id: road for road in roads}
        self.junctions = {junction.get("id"): junction for junction in root.iterfind("junction")}
        self.has_street_lamps = root.find("road/objects/object[@type='streetLamp']") is not None

    def check_lane_ids(self) -> None:
        """Raise `TypeError` or `ValueError` unless every lane can be looked up by its section and its id."""
        for road in self.roads.values():
            _ = road.bounds, road.lanes

    def locate(self, x: float, y: float, heading: float) -> RoadPoint | None:
        """Return the road coordinates of a world pose, or None if it is on no lane.

        Where roads overlap, prefer a driving lane, then one that points along `heading`, then a straight one.
        """
        candidates: list[tuple[float, int, RoadPoint]] = []
        for road in (road for road in self.roads.values() if road.might_contain(x, y)):
            s, t = road.project(x, y)
            if -0.01 <= s <= road.length + 0.01 and (lane := road.lane_at(s, t)):
                section, forwards = road.section_at(s), road.runs_forwards(lane)
                heading_error = abs(wrap(road.poses(np.array([s]), t)[0, 2] + math.pi * (not forwards) - heading))
                turning = road.turning(s, road.section_end(section, forwards))
                cost = heading_error + 0.05 * turning + 4 * (not road.is_driving(section, lane))
                candidates.append((cost, len(candidates), RoadPoint(road, s, t)))
        return min(candidates)[2] if candidates else None
