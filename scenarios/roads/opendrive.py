"""Reads an OpenDRIVE file, and flattens its road network into the `Road` that simulators drive on.

The flat road has one width for each lane, and links lanes wherever their ends meet.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial import KDTree

from jaywalk.core.errors import InputError
from jaywalk.core.geometry.frames import rotation, wrap
from jaywalk.core.geometry.polyline import Polyline
from jaywalk.core.world.road import Crossing, Lane, LaneKind, Marking, Road
from jaywalk.scenarios.roads.network import (
    DRIVING,
    MAX_KILOMETRES,
    MIN_ROAD_LENGTH,
    MapRoad,
    RoadNetwork,
    SampledLane,
    simplify_line,
)
from jaywalk.scenarios.xml_files import parse_xml, read_limited

MAX_BYTES = 100_000_000
_PAVEMENT = {"sidewalk", "walking"}
_MAX_JOINT_GAP = 1.0
"""Lane ends closer than this, m, are linked."""
_MIN_PARKING_WIDTH, _ADDED_PAVEMENT_WIDTH = 2.0, 3.0


class OpenDriveMap(NamedTuple):
    """The two views of one parsed file."""

    network: RoadNetwork
    road: Road


def read_map(path: Path) -> OpenDriveMap:
    """Read an OpenDRIVE file. The last few maps are cached by their content."""
    return _parse_map(read_limited(path, MAX_BYTES), str(path))


def read_opendrive(path: Path) -> Road:
    """Return the flat road of an OpenDRIVE file."""
    return read_map(path).road


def parse_opendrive(content: bytes, name: str) -> Road:
    """Return the flat road of an OpenDRIVE document. Error messages call it `name`."""
    return _parse_map(content, name).road


@lru_cache(maxsize=4)
def _parse_map(content: bytes, name: str) -> OpenDriveMap:
    root = parse_xml(content, name, "OpenDRIVE")
    roads: list[MapRoad] = []
    lanes: list[Lane] = []
    crossings: list[Crossing] = []
    metres = 0.0
    for element in root.findall("road"):
        try:
            roads.append(road := MapRoad(element))
            metres += road.length
            if metres > 1000 * MAX_KILOMETRES:
                raise ValueError(f"the map is longer than the limit of {MAX_KILOMETRES} km")
            if road.length < MIN_ROAD_LENGTH:
                continue
            with np.errstate(all="ignore"):
                for centre_lane, side in road.sample_lanes():
                    lanes += _flat_lanes(road, centre_lane, side)
                crossings += _crossings(element, road.reference_line)
        except Exception as error:
            problem = f"it lacks {error}" if isinstance(error, KeyError) else str(error) or "it cannot be evaluated"
            raise InputError(f"{name}, line {element.sourceline}: road {element.get('id')}: {problem}.") from None
    if not any(lane.kind == "driving" for lane in lanes):
        raise InputError(f"{name}: it has no driving lane.")
    return OpenDriveMap(RoadNetwork(root, roads), Road(_linked(lanes), tuple(crossings)))


def _linked(lanes: list[Lane]) -> tuple[Lane, ...]:
    """Return the driving lanes with their successors, then the pavements joined up, then the other lanes."""
    driving, others = ([lane for lane in lanes if (lane.kind == "driving") == wanted] for wanted in (True, False))
    linked = [replace(lane, successors=tuple(after)) for lane, after in zip(driving, _successors(driving), strict=True)]
    pavements = _joined([lane for lane in others if lane.kind == "pavement"])
    return (*linked, *pavements, *(lane for lane in others if lane.kind != "pavement"))


def _kind(lane_type: str, width: float) -> LaneKind:
    if lane_type in DRIVING:
        return "driving"
    if lane_type in _PAVEMENT:
        return "pavement"
    return "parking" if lane_type in ("parking", "shoulder") and width >= _MIN_PARKING_WIDTH else "shoulder"


def _marking(lane: Any) -> Marking:
    mark = None if lane is None else lane.find("roadMark")
    style = "none" if mark is None else mark.get("type", "none")
    return "solid" if "solid" in style else "dashed" if "broken" in style else "none"


def _flat_lanes(road: MapRoad, centre_lane: Any, side: list[SampledLane]) -> Iterator[Lane]:
    """Yield the lanes of one side of a section, and an added pavement if it is outside a junction and has none."""
    inner_element, outermost = centre_lane, None
    for lane in side:
        lane_type, inner, outer = lane.type.lower(), lane.inner, lane.outer
        if len(inner) < 3 or (lane_type == "none" and lane.element.find("width") is None):
            continue
        if inner.shape != outer.shape or not np.isfinite(outer).all():
            raise ValueError(f"lane {lane.id} on line {lane.element.sourceline} cannot be evaluated")
        width = float(np.percentile(np.hypot(*(outer - inner).T), 75))
        markings, inner_element = (_marking(inner_element), _marking(lane.element)), lane.element
        if width < 0.1 or (lane_type == "none" and not outermost):
            continue
        kind = _kind(lane_type, width)
        # This line has the middle of the road on its left, as in right-hand traffic.
        centre = Polyline.through(simplify_line(((inner + outer) / 2)[:: -1 if lane.id > 0 else 1], 0.01))
        if kind != "driving" or road.in_junction:
            markings = ("none", "none")
        elif any(abs(other.id) == abs(lane.id) + 1 and other.type in DRIVING for other in side):
            # The next lane draws the line between them.
            markings = (markings[0], "none")
        if road.left_hand_traffic and kind != "pavement":
            yield Lane(kind, centre.reversed(), width, (), markings[1], markings[0], road.in_junction)
        else:
            yield Lane(kind, centre, width, (), *markings, road.in_junction)
        if outermost is None or outermost[0] != "pavement":
            outermost = (kind, centre, width)
    if outermost and outermost[0] != "pavement" and not road.in_junction:
        centre = outermost[1].offset(-(outermost[2] + _ADDED_PAVEMENT_WIDTH) / 2)
        yield Lane("pavement", centre, _ADDED_PAVEMENT_WIDTH)


def _crossings(road: Any, reference: Polyline) -> Iterator[Crossing]:
    """Yield the zebra crossings of a `<road>`, each as the rectangle that bounds its outline."""
    for crosswalk in road.iterfind("objects/object[@type='crosswalk']"):
        x, y, heading = reference.pose(float(crosswalk.attrib["s"]), float(crosswalk.attrib["t"]))
        heading += float(crosswalk.get("hdg", 0))
        local = [(float(c.attrib["u"]), float(c.attrib["v"])) for c in crosswalk.iterfind(".//cornerLocal")]
        on_road = [
            reference.pose(float(c.attrib["s"]), float(c.attrib["t"]))[:2] for c in crosswalk.iterfind(".//cornerRoad")
        ]
        corners = np.array(local) if local else (np.reshape(on_road, (-1, 2)) - (x, y)) @ rotation(heading)
        size = np.array([float(crosswalk.get("length", 0)), float(crosswalk.get("width", 0))])
        if len(corners):
            size = np.ptp(corners, axis=0)
            x, y = rotation(heading) @ (corners.min(axis=0) + size / 2) + (x, y)
        if 0.5 < size.min() <= size.max() < 200:
            yield Crossing(x, y, heading + math.pi / 2 * (size[1] > size[0]), float(size.max()), float(size.min()))


def _successors(lanes: list[Lane], max_angle: float = 0.8) -> list[list[int]]:
    """Return, for each lane, the indices of those that start where it ends and within `max_angle`, rad."""
    if not lanes:
        return []
    starts, ends = (np.array([lane.centre.table[index] for lane in lanes]) for index in (0, -1))
    near = KDTree(starts[:, :2]).query_ball_point(ends[:, :2], _MAX_JOINT_GAP)
    return [
        sorted(
            j
            for j in near[i]
            if j != i and abs(wrap(starts[j, 3] - ends[i, 3])) < max_angle and _extends_past(lanes[i], lanes[j])
        )
        for i in range(len(lanes))
    ]


def _extends_past(lane: Lane, following: Lane) -> bool:
    """Return whether `following` ends beyond `lane`. A very short lane's start is also near its successor's end."""
    return following.centre.project(*lane.centre.points[-1])[0] < following.centre.length


def _joined(pavements: list[Lane]) -> list[Lane]:
    """Join pavements that continue each other, so that pedestrians can walk on and buildings have room."""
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
