"""Positions, routes and trajectories, as points on the map."""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from jaywalk.core.arrays import Floats
from jaywalk.core.geometry.frames import wrap
from jaywalk.core.geometry.polyline import Polyline
from jaywalk.scenarios.openscenario.elements import Element
from jaywalk.scenarios.openscenario.survey import Leg, MapRoad, RoadPoint, Survey, points_of
from jaywalk.scenarios.units import MAX_PLACES

_LONGEST = 100_000.0


class Spot(NamedTuple):
    """The pose of an entity's reference point."""

    x: float
    y: float
    heading: float
    on: RoadPoint | None = None
    frame: str | None = None
    """The entity in whose frame it is given, if it is not the world's."""

    def moved(self, ahead: float, left: float, turn: float = 0.0) -> "Spot":
        cos, sin = math.cos(self.heading), math.sin(self.heading)
        x, y = self.x + ahead * cos - left * sin, self.y + ahead * sin + left * cos
        return Spot(x, y, self.heading + turn, None, self.frame)

    @property
    def straight_on(self) -> Floats:
        """(2, 2) points."""
        return np.array([self[:2], self.moved(40.0, 0.0)[:2]])


class Trajectory(NamedTuple):
    points: Floats
    """(P, 2)"""
    times: list[float]
    frame: str | None


class Positions:
    def __init__(
        self, survey: Survey, minor_version: int, mirrored: bool, start_of: Callable[[Element, str], Spot]
    ) -> None:
        """`mirrored` is CARLA's left-handed frame. `start_of` gives where an entity is at time 0."""
        self.survey, self._minor_version, self._left = survey, minor_version, -1.0 if mirrored else 1.0
        self._start_of = start_of

    def fixed(self, position: Element) -> Spot:
        """In the world's frame."""
        return self.anchored(self.spot(position), position)

    def anchored(self, spot: Spot, source: Element) -> Spot:
        return self._start_of(source, spot.frame).moved(*spot[:3]) if spot.frame else spot

    def spot(self, position: Element) -> Spot:
        """`position` holds one of the standard's position types."""
        at = position.one()
        if at.tag == "WorldPosition":
            return Spot(at.number("x"), self._left * at.number("y"), self._left * at.number("h", 0.0))
        base = self._unturned(at)
        if (orientation := at.find("Orientation")) is None:
            return base
        turn = self._left * orientation.number("h", 0.0)
        if (
            orientation.word("type", ("relative", "absolute"), "relative" if self._minor_version >= 3 else "absolute")
            == "absolute"
        ):
            return self.anchored(base, at)._replace(heading=turn)
        if at.tag.endswith("LanePosition") and self._minor_version >= 2 and base.on:
            # From 1.2 on, the standard counts from the road's s, whichever way the lane's traffic goes.
            base = _on_road(*base.on)
        return base._replace(heading=base.heading + turn)

    def _unturned(self, at: Element) -> Spot:
        match at.tag:
            case "RoadPosition":
                return _on_road(self._road(at), at.number("s"), at.number("t"))
            case "LanePosition":
                return _in_lane(at, self._road(at), at.number("s"), at.whole("laneId"), at.number("offset", 0.0))
            case "RelativeObjectPosition":
                return Spot(at.number("dx"), self._left * at.number("dy"), 0.0, None, at.text("entityRef"))
            case "RelativeWorldPosition":
                origin = self._start_of(at, at.text("entityRef"))
                return Spot(origin.x + at.number("dx"), origin.y + self._left * at.number("dy"), origin.heading)
            case "RelativeRoadPosition" | "RelativeLanePosition":
                return self._relative_on_road(at)
            case "RoutePosition":
                return self._on_route(at)
            case "TrajectoryPosition":
                points, _, frame = self.trajectory(at["TrajectoryRef"].one(), None)
                return Spot(*Polyline.through(points).pose(at.number("s"), at.number("t", 0.0)), None, frame)
        raise at.unsupported()

    def _road(self, at: Element) -> MapRoad:
        if (road := self.survey.roads.get(at.text("roadId").strip())) is None:
            raise at.error(f"the map has no road {at.text('roadId')}.")
        if not -1e-3 <= at.number("s") <= road.length + 1e-3:
            raise at.error(f"s is {at.number('s'):g}, and road {road.id} is {road.length:g} m long.")
        return road

    def leg_from(self, spot: Spot) -> tuple[Leg, float, float] | None:
        """The rest of the lane at a spot, the way it faces; how far left of its middle it is; and its angle to it."""
        on = spot.on or self.survey.locate(spot.x, spot.y, spot.heading)
        if on is None or (lane := on.road.lane_at(on.s, on.t)) is None:
            return None
        angle = abs(wrap(spot.heading - _on_road(*on).heading))
        leg = Leg.leaving(on.road, on.road.section_at(on.s), lane, angle < math.pi / 2, on.s)
        return leg, (on.t - on.road.middle(lane, on.s)) * (1 if leg.forwards else -1), min(angle, math.pi - angle)

    def _relative_on_road(self, at: Element) -> Spot:
        if (found := self.leg_from(self._start_of(at, at.text("entityRef")))) is None:
            raise at.error(f"{at.text('entityRef')} is not on a road.")
        own, left, _ = found
        metres = at.number("dsLane") * (1 if own.forwards else -1) if "dsLane" in at else at.number("ds")
        first = Leg.leaving(own.road, own.section, own.lane, metres >= 0, own.s_from)
        legs, metres = self.survey.straight_on(first, min(abs(metres), _LONGEST)), abs(metres)
        if "dsLane" in at and metres:
            legs, metres = self._by_lane_length(legs, metres)
        leg, s = _along(at, legs, metres)
        # On a road whose s runs the other way, left and right change places.
        flip = 1 if leg.forwards == first.forwards else -1
        if at.tag == "RelativeRoadPosition":
            beside = left * (1 if own.forwards else -1) + at.number("dt")
            return _on_road(leg.road, s, leg.road.middle(leg.lane, s) + flip * beside, flip > 0)
        # Lane 0 has no width, and does not count.
        rank = leg.lane - (leg.lane > 0) + flip * at.whole("dLane")
        return _in_lane(at, leg.road, s, rank + (rank >= 0), flip * at.number("offset", 0.0))

    def _by_lane_length(self, legs: list[Leg], metres: float) -> tuple[list[Leg], float]:
        """The legs, and the distance along their roads, that make up a distance along their lanes."""
        legs = self.survey.straight_on(legs[0], 2 * metres)
        x, y, _ = Polyline.through(points_of(legs, 0.0)).pose(metres)
        ends = np.cumsum([np.hypot(*np.diff(leg.points(0.0), axis=0).T).sum() for leg in legs])
        index = min(int(np.searchsorted(ends, metres)), len(legs) - 1)
        return legs, sum(leg.length for leg in legs[:index]) + abs(
            legs[index].road.project(x, y)[0] - legs[index].s_from
        )

    def waypoints(self, route: Element) -> list[Spot]:
        if route.flag("closed", False):
            raise route.unsupported("a closed route")
        return [self.fixed(waypoint["Position"]) for waypoint in route.children("Waypoint")]

    def legs_through(self, source: Element, first: Leg, waypoints: list[Spot]) -> list[Leg]:
        legs: list[Leg] = []
        for spot in waypoints:
            goal = spot.on or self.survey.locate(spot.x, spot.y, spot.heading)
            if goal is None or (way := self.survey.way_to(first, goal)) is None:
                raise source.error(f"no way leads along the lanes to the waypoint at ({spot.x:.1f}, {spot.y:.1f}).")
            legs += way
            first = rest_of(way[-1])
        return legs

    def route_legs(self, route: Element) -> list[Leg]:
        waypoints = self.waypoints(route)
        if len(waypoints) < 2 or (found := self.leg_from(waypoints[0])) is None:
            raise route.error("it needs two waypoints or more, on the road.")
        road, section, lane, *_ = leg = found[0]
        return self.legs_through(
            route, Leg.leaving(road, section, lane, road.runs_forwards(lane), leg.s_from), waypoints[1:]
        )

    def _on_route(self, at: Element) -> Spot:
        legs, within = self.route_legs(at["RouteRef"].one()), at["InRoutePosition"].one()
        if within.tag == "FromCurrentEntity":
            return self._start_of(within, within.text("entityRef"))
        leg, s = _along(within, legs, within.number("pathS"))
        # Sides are those of the route's first road, all the way.
        flip = 1 if leg.forwards == legs[0].forwards else -1
        if within.tag == "FromRoadCoordinates":
            return _on_road(leg.road, s, flip * within.number("t"), leg.forwards)
        spot = _in_lane(within, leg.road, s, flip * within.whole("laneId"), flip * within.number("laneOffset", 0.0))
        assert spot.on
        return _on_road(*spot.on, leg.forwards)

    def trajectory(self, trajectory: Element, actor: str | None) -> Trajectory:
        """One with no start of its own begins at the actor."""
        if trajectory.flag("closed", False):
            raise trajectory.unsupported("a closed trajectory")
        shape = trajectory["Shape"].one()
        readers = {"Polyline": self._polyline, "Nurbs": self._nurbs}
        if shape.tag in readers:
            found = readers[shape.tag](shape)
        elif shape.tag in ("Clothoid", "ClothoidSpline"):
            found = self._clothoids(shape, actor)
        else:
            raise shape.unsupported()
        if not 2 <= len(found.points) <= MAX_PLACES:
            raise shape.error(f"it makes {len(found.points):,} points, and needs 2 to {MAX_PLACES:,}.")
        if np.ptp(found.points, axis=0).max() < 1e-3:
            raise shape.error("it never leaves the place where it starts.")
        return found

    def _vertices(self, vertices: list[Element]) -> Trajectory:
        spots = [self.spot(vertex["Position"]) for vertex in vertices]
        if len({spot.frame for spot in spots}) > 1:
            spots = [self.anchored(spot, vertex) for spot, vertex in zip(spots, vertices, strict=True)]
        times = [vertex.number("time") for vertex in vertices] if all("time" in vertex for vertex in vertices) else []
        return Trajectory(np.reshape([spot[:2] for spot in spots], (-1, 2)), times, spots[0].frame if spots else None)

    def _polyline(self, shape: Element) -> Trajectory:
        """Extra points beside the corners of long segments keep each segment's heading its own."""
        points, times, frame = self._vertices(shape.children("Vertex"))
        rows = np.column_stack([points, times or np.zeros(len(points))])
        dense = [rows[:1]]
        for start, end in pairwise(rows):
            length = math.dist(start[:2], end[:2])
            shares = [0.3 / length, 1 - 0.3 / length, 1.0] if length > 3.0 else [1.0]
            dense.append(start + np.outer(shares, end - start))
        rows = np.concatenate(dense)
        return Trajectory(rows[:, :2], rows[:, 2].tolist() if times else [], frame)

    def _nurbs(self, shape: Element) -> Trajectory:
        from scipy.interpolate import BSpline

        controls, degree = shape.children("ControlPoint"), shape.whole("order") - 1
        points, times, frame = self._vertices(controls)
        knots = [knot.number("value") for knot in shape.children("Knot")]
        weights = np.array([[control.number("weight", 1.0)] for control in controls])
        if not 1 <= degree < len(controls) == len(knots) - degree - 1 or knots != sorted(knots) or weights.min() <= 0:
            raise shape.error("it needs positive weights, and as many rising knots as control points plus its order.")
        rows = weights * np.column_stack([points, times or np.zeros(len(points)), np.ones(len(points))])
        samples = min(50 * len(controls), MAX_PLACES)
        curve = BSpline(knots, rows, degree)(np.linspace(knots[degree], knots[-degree - 1], samples))
        curve = curve[:, :3] / curve[:, 3:]
        return Trajectory(curve[:, :2], np.maximum.accumulate(curve[:, 2]).tolist() if times else [], frame)

    def _clothoids(self, shape: Element, actor: str | None) -> Trajectory:
        single = shape.tag == "Clothoid"
        segments = [shape] if single else shape.children("ClothoidSplineSegment")
        spot, lines = Spot(0.0, 0.0, 0.0, None, actor), list[Polyline]()
        for segment in segments:
            if start := segment.find("Position" if single else "PositionStart"):
                spot = self.spot(start)
            elif not lines and actor is None:
                raise segment.unsupported("a place on a trajectory that has no PositionStart")
            length, first = segment.number("length"), segment.number("curvature" if single else "curvatureStart")
            if not 1e-3 <= length <= _LONGEST or len(lines) > 1000:
                raise segment.error(
                    f"a trajectory has up to 1,000 segments, each from 0.001 to {_LONGEST:,.0f} m long."
                )
            change = segment.number("curvaturePrime", segment.number("curvatureDot", 0.0)) * length
            last = segment.number("curvatureEnd", first + change)
            heading = spot.heading + segment.number("hOffset", 0.0)
            lines.append(Polyline.curving((spot.x, spot.y, heading), [(length, first, last)]))
            x, y = lines[-1].points[-1]
            spot = Spot(x, y, heading + length * (first + last) / 2, None, spot.frame)
        points = np.concatenate([np.empty((0, 2)), *(line.points for line in lines)])
        marks = [(segment, "startTime" if single else "timeStart") for segment in segments]
        marks.append((shape, "stopTime" if single else "timeEnd"))
        if not lines or not all(name in element for element, name in marks):
            return Trajectory(points, [], spot.frame)
        moments = pairwise(element.number(name) for element, name in marks)
        times = [np.interp(line.table[:, 2], (0, line.length), span) for line, span in zip(lines, moments, strict=True)]
        return Trajectory(points, np.concatenate(times).tolist(), spot.frame)


def rest_of(leg: Leg) -> Leg:
    return Leg.leaving(leg.road, leg.section, leg.lane, leg.forwards, leg.s_to)


def _on_road(road: MapRoad, s: float, t: float, forwards: bool = True) -> Spot:
    x, y, heading = road.poses(np.array([s]), t)[0].tolist()
    return Spot(x, y, heading + math.pi * (not forwards), RoadPoint(road, s, t))


def _in_lane(source: Element, road: MapRoad, s: float, lane: int, offset: float) -> Spot:
    if lane and lane not in road.lanes[road.section_at(s)]:
        raise source.error(f"road {road.id} has no lane {lane} at s = {s:g}.")
    return _on_road(road, s, road.middle(lane, s) + offset, not lane or road.runs_forwards(lane))


def _along(source: Element, legs: list[Leg], metres: float) -> tuple[Leg, float]:
    """The leg and the s that lie some way along the roads of some legs."""
    left = metres
    for leg in legs:
        if -1e-3 <= left <= leg.length + 1e-6:
            return leg, leg.s_after(left)
        left -= leg.length
    raise source.error(f"{metres:g} m is off the way, which is {metres - left:g} m long.")
