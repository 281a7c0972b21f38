"""Reads an OpenDRIVE file into a flat `Road`. pyxodr evaluates the geometry; lanes are linked where their ends meet."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial import KDTree
from shapely import LineString

from jaywalk.core.arrays import Floats
from jaywalk.core.errors import InputError
from jaywalk.core.geometry.frames import rotation, wrap
from jaywalk.core.geometry.polyline import Polyline
from jaywalk.core.world.road import Crossing, Lane, LaneKind, Marking, Road
from jaywalk.scenarios.xml_files import parse_xml, read_limited

MAX_BYTES = 100_000_000
MAX_KILOMETRES = 500
DRIVING = {"driving", "entry", "exit", "onramp", "offramp", "connectingramp", "bidirectional", "sliplane"}
_PAVEMENT = {"sidewalk", "walking"}
_GEOMETRIES = {"line", "arc", "spiral", "poly3", "paramPoly3"}
_SHORTEST = 0.01
"""Exporters leave roads of no real length, m."""
_JOINT = 1.0
"""Lane ends closer than this, m, are joined."""
_PARKING_SHOULDER, _ADDED_PAVEMENT = 2.0, 3.0


def read_opendrive(path: Path) -> Road:
    return parse_opendrive(read_limited(path, MAX_BYTES), str(path))


@lru_cache(maxsize=4)
def parse_opendrive(content: bytes, name: str) -> Road:
    tree = parse_xml(content, name, "OpenDRIVE")
    lanes: list[Lane] = []
    crossings: list[Crossing] = []
    metres = 0.0
    for element in tree.findall("road"):
        try:
            metres += (length := _check(element))
            if metres > 1000 * MAX_KILOMETRES:
                raise ValueError(f"the map is longer than the limit of {MAX_KILOMETRES} km")
            if length < _SHORTEST:
                continue
            with np.errstate(all="ignore"):
                road = _evaluate(element)
                lanes += _lanes(road, in_junction=element.get("junction", "-1") != "-1")
                crossings += _crossings(element, Polyline.through(road.reference_line))
        except Exception as error:
            problem = f"it lacks {error}" if isinstance(error, KeyError) else str(error) or "it cannot be evaluated"
            raise InputError(f"{name}, line {element.sourceline}: road {element.get('id')}: {problem}.") from None
    if not any(lane.kind == "driving" for lane in lanes):
        raise InputError(f"{name}: it has no driving lane.")
    driving, others = ([lane for lane in lanes if (lane.kind == "driving") == wanted] for wanted in (True, False))
    linked = [replace(lane, successors=tuple(after)) for lane, after in zip(driving, _successors(driving), strict=True)]
    pavements = _chained([lane for lane in others if lane.kind == "pavement"])
    return Road((*linked, *pavements, *(lane for lane in others if lane.kind != "pavement")), tuple(crossings))


def simplify_shape(shape: Any) -> None:
    """A spiral of one curvature becomes an arc, and an arc of none a line. pyxodr and CARLA divide by zero there."""
    if shape.tag == "spiral" and abs(float(shape.attrib["curvStart"]) - float(shape.attrib["curvEnd"])) < 1e-7:
        shape.tag, shape.attrib["curvature"] = "arc", shape.attrib.pop("curvStart")
        del shape.attrib["curvEnd"]
    if shape.tag == "arc" and abs(float(shape.attrib["curvature"])) < 1e-8:
        shape.tag = "line"
        del shape.attrib["curvature"]


def _check(road: Any) -> float:
    """Refuse what the library would hang on or pass over in silence. Returns the road's length."""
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


def _evaluate(element: Any) -> Any:
    from pyxodr_omega_prime.road_objects.road import Road as Evaluated

    starts = [float(section.get("s", 0)) for section in element.findall("lanes/laneSection")]
    length = sum(float(geometry.get("length")) for geometry in element.findall("planView/geometry"))
    shortest = min(end - start for start, end in pairwise([*starts, length]))
    return Evaluated(element, resolution=min(max(shortest / 6, length / 20_000), 0.25))


def _kind(lane_type: str, width: float) -> LaneKind:
    if lane_type in DRIVING:
        return "driving"
    if lane_type in _PAVEMENT:
        return "pavement"
    return "parking" if lane_type in ("parking", "shoulder") and width >= _PARKING_SHOULDER else "shoulder"


def _marking(lane: Any) -> Marking:
    mark = None if lane is None else lane.find("roadMark")
    style = "none" if mark is None else mark.get("type", "none")
    return "solid" if "solid" in style else "dashed" if "broken" in style else "none"


def reference_line(road: Any) -> Polyline:
    _check(road)
    with np.errstate(all="ignore"):
        return Polyline.through(_evaluate(road).reference_line)


def simplified(points: Floats, tolerance: float) -> Floats:
    """(P, 2) fewer points that stray no further than the tolerance, m."""
    return np.array(LineString(points).simplify(tolerance).coords)


def _lanes(road: Any, in_junction: bool) -> Iterator[Lane]:
    keeps_left = road.road_xml.get("rule") == "LHT"
    for section in road.lane_sections:
        for side in (section.left_lanes, section.right_lanes):
            inner_xml, outermost = section.lane_section_xml.find("center/lane"), None
            for lane in side:
                lane_type, inner, outer = (lane.type or "none").lower(), lane.lane_reference_line, lane.boundary_line
                if len(inner) < 3 or (lane_type == "none" and lane.lane_xml.find("width") is None):
                    continue
                if inner.shape != outer.shape or not np.isfinite(outer).all():
                    raise ValueError(f"lane {lane.id} on line {lane.lane_xml.sourceline} cannot be evaluated")
                widths = np.hypot(*(outer - inner).T)
                width = float(np.percentile(widths, 75))
                markings, inner_xml = (_marking(inner_xml), _marking(lane.lane_xml)), lane.lane_xml
                if width < 0.1 or (lane_type == "none" and not outermost):
                    continue
                kind = _kind(lane_type, width)
                # Seen along a lane that has the road's middle on its left, as traffic that keeps right does.
                outward = Polyline.through(simplified(((inner + outer) / 2)[:: -1 if lane.id > 0 else 1], 0.01))
                if kind != "driving" or in_junction:
                    markings = ("none", "none")
                elif any(abs(other.id) == abs(lane.id) + 1 and other.type in DRIVING for other in side):
                    # The next lane draws the line between them.
                    markings = (markings[0], "none")
                if keeps_left and kind != "pavement":
                    yield Lane(kind, outward.reversed(), width, (), markings[1], markings[0], in_junction)
                else:
                    yield Lane(kind, outward, width, (), *markings, in_junction)
                if outermost is None or outermost[0] != "pavement":
                    outermost = (kind, outward, width)
            if outermost and outermost[0] != "pavement" and not in_junction:
                yield Lane("pavement", outermost[1].offset(-(outermost[2] + _ADDED_PAVEMENT) / 2), _ADDED_PAVEMENT)


def _crossings(road: Any, reference: Polyline) -> Iterator[Crossing]:
    for found in road.iterfind("objects/object[@type='crosswalk']"):
        x, y, heading = reference.pose(float(found.attrib["s"]), float(found.attrib["t"]))
        heading += float(found.get("hdg", 0))
        local = [(float(c.attrib["u"]), float(c.attrib["v"])) for c in found.iterfind(".//cornerLocal")]
        on_road = [
            reference.pose(float(c.attrib["s"]), float(c.attrib["t"]))[:2] for c in found.iterfind(".//cornerRoad")
        ]
        corners = np.array(local) if local else (np.reshape(on_road, (-1, 2)) - (x, y)) @ rotation(heading)
        size = np.array([float(found.get("length", 0)), float(found.get("width", 0))])
        if len(corners):
            size = np.ptp(corners, axis=0)
            x, y = rotation(heading) @ (corners.min(axis=0) + size / 2) + (x, y)
        if 0.5 < size.min() <= size.max() < 200:
            yield Crossing(x, y, heading + math.pi / 2 * (size[1] > size[0]), float(size.max()), float(size.min()))


def _successors(lanes: list[Lane], sharpest: float = 0.8) -> list[list[int]]:
    if not lanes:
        return []
    starts, ends = (np.array([lane.centre.table[index] for lane in lanes]) for index in (0, -1))
    near = KDTree(starts[:, :2]).query_ball_point(ends[:, :2], _JOINT)
    return [
        sorted(
            j
            for j in near[i]
            if j != i and abs(wrap(starts[j, 3] - ends[i, 3])) < sharpest and _leads_on(lanes[i], lanes[j])
        )
        for i in range(len(lanes))
    ]


def _leads_on(lane: Lane, following: Lane) -> bool:
    """A very short lane's start is also near the end of the lane after it."""
    return following.centre.project(*lane.centre.points[-1])[0] < following.centre.length


def _chained(pavements: list[Lane]) -> list[Lane]:
    """Pieces that continue each other become one, so that people can walk on and buildings have room."""
    after = [
        [j for j in js if abs(pavements[j].width - lane.width) < 0.5]
        for lane, js in zip(pavements, _successors(pavements), strict=True)
    ]
    followers, left = {j for js in after for j in js}, set(range(len(pavements)))
    chains = []
    for first in sorted(left, key=lambda index: index in followers):
        chain, piece = [], first if first in left else None
        while piece is not None:
            left.remove(piece)
            chain.append(pavements[piece].centre)
            piece = next((j for j in after[piece] if j in left), None)
        if chain:
            chains.append(Lane("pavement", Polyline.joining(chain), pavements[first].width))
    return chains
