"""Writes a built-in road as OpenDRIVE, in the same coordinates, with scenariogeneration."""

import math
from typing import Any
from xml.etree import ElementTree

from scenariogeneration import xodr

from jaywalk.scenarios.roads.layouts import PARKING_WIDTH, RoadSpec, curve_of, junction_mouth
from jaywalk.scenarios.roads.network import simplify_shape


def _street(spec: RoadSpec, number: int, start: tuple[float, float, float], geometries: list[Any]) -> Any:
    plan = xodr.PlanView(*start)
    for geometry in geometries:
        plan.add_geometry(geometry)
    middle = xodr.Lane(a=0)
    if spec.markings:
        middle.add_roadmark(xodr.std_roadmark_broken())
    section = xodr.LaneSection(0, middle)
    for side, add in (("right", section.add_right_lane), ("left", section.add_left_lane)):
        for _ in range(spec.lanes):
            add(xodr.Lane(xodr.LaneType.driving, spec.lane_width))
        if spec.parking in (side, "both"):
            add(xodr.Lane(xodr.LaneType.parking, PARKING_WIDTH))
        add(xodr.Lane(xodr.LaneType.sidewalk, spec.pavement_width))
    lanes = xodr.Lanes()
    lanes.add_lanesection(section)
    return xodr.Road(number, plan, lanes)


def _add_junction(network: Any, spec: RoadSpec) -> None:
    middle, mouth = spec.length / 2, junction_mouth(spec)
    junction = xodr.CommonJunctionCreator(1, "junction")
    for arm in range(4):
        heading = arm * math.pi / 2
        cos, sin = math.cos(heading), math.sin(heading)
        street = _street(spec, arm, (middle - middle * cos, -middle * sin, heading), [xodr.Line(middle - mouth)])
        network.add_road(street)
        junction.add_incoming_road_cartesian_geometry(street, middle - mouth * cos, -mouth * sin, heading, "successor")
    for arm in range(4):
        for turn, lanes in ((1, [spec.lanes]), (2, range(1, spec.lanes + 1)), (3, [1])):
            for lane in lanes:
                junction.add_connection(arm, (arm + turn) % 4, -lane, lane)
    network.add_junction_creator(junction)


def to_opendrive(spec: RoadSpec) -> str:
    """Return the road's lanes and pavements as OpenDRIVE.

    Zebra crossings, signals and a junction's corner pavements are left out.
    """
    network = xodr.OpenDrive("jaywalk", revMinor="4")
    if spec.kind == "junction":
        _add_junction(network, spec)
    elif spec.kind == "curve":
        lead, angle = curve_of(spec)
        arc = xodr.Arc(1 / spec.radius, length=angle * abs(spec.radius))
        network.add_road(_street(spec, 0, (0, 0, 0), [xodr.Line(lead), arc, xodr.Line(lead)]))
    else:
        network.add_road(_street(spec, 0, (0, 0, 0), [xodr.Line(spec.length)]))
    network.adjust_roads_and_lanes()
    root = network.get_element()
    for shape in root.iterfind(".//geometry/*"):
        simplify_shape(shape)
    # The date would make the same road look like a new map each time.
    root.find("header").attrib.pop("date")
    return ElementTree.tostring(root, encoding="unicode")
