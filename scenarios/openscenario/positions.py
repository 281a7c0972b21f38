"""Resolves OpenSCENARIO positions, routes and trajectories to points on the map."""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from jaywalk.core.arrays import Floats
from jaywalk.core.geometry.frames import from_body, wrap
from jaywalk.core.geometry.polyline import Polyline
from jaywalk.scenarios.openscenario.elements import Element
from jaywalk.scenarios.roads.lane_links import LaneSegment, points_along, shortest_route, straight_on
from jaywalk.scenarios.roads.network import MapRoad, RoadNetwork, RoadPoint
from jaywalk.scenarios.units import MAX_PLACES

_MAX_METRES = 100_000.0


class Pose(NamedTuple):
    """The position, m, and the heading, rad, of an entity's reference point."""

    x: float
    y: float
    heading: float
    road_point: RoadPoint | None = None
    """Its road coordinates, if the file gave it in those."""
    frame: str | None = None
    """The entity in whose frame it is given, if it is not the world's."""

    def moved(self, ahead: float, left: float, turn: float = 0.0) -> "Pose":
        """Return the pose that lies `ahead` and `left` of this one, m, and is turned by `turn`, rad."""
        cos, sin = math.cos(self.heading), math.sin(self.heading)
        x, y = from_body(self.x, self.y, ahead, left, cos, sin)
        return Pose(x, y, self.heading + turn, None, self.frame)

    @property
    def line_ahead(self) -> Floats:
        """The (2, 2) ends of a straight line along the heading, m."""
        return np.array([self[:2], self.moved(40.0, 0.0)[:2]])


class LanePosition(NamedTuple):
    """Where a pose is in its lane."""

    ahead: LaneSegment
    """The rest of the lane section, in the direction that the pose faces."""
    left: float
    """The distance to the left of the lane's centre, m."""
    angle: float
    """The acute angle between the pose and the lane, rad."""


class Trajectory(NamedTuple):
    """A trajectory's shape, sampled as a polyline."""

    points: Floats
    """(P, 2) m."""
    times: list[float]
    """The time at each point, s, or none at all."""
    frame: str | None
    """The entity in whose frame the points are, or None for the world frame."""


class Positions:
    """Reads the position elements of one file."""

    def __init__(
        self, network: RoadNetwork, minor_version: int, mirrored: bool, start_of: Callable[[Element, str], Pose]
    ) -> None:
        """Set `mirrored` for CARLA's left-handed frame. `start_of` returns an entity's pose at time 0."""
        self.network, self._minor_version, self._left = network, minor_version, -1.0 if mirrored else 1.0
        self._start_of = start_of

    def world_pose(self, position: Element) -> Pose:
        """Return the pose of a `<Position>` in the world frame."""
        return self.in_world(self.pose(position), position)

    def in_world(self, pose: Pose, source: Element) -> Pose:
        """Convert a pose to the world frame, assuming that the entity it is relative to is at its start."""
        return self._start_of(source, pose.frame).moved(*pose[:3]) if pose.frame else pose

    def pose(self, position: Element) -> Pose:
        """Return the pose of a `<Position>`, which may be in the frame of an entity."""
        at = position.one()
        if at.tag == "WorldPosition":
            return Pose(at.number("x"), self._left * at.number("y"), self._left * at.number("h", 0.0))
        base = self._without_orientation(at)
        if (orientation := at.find("Orientation")) is None:
            return base
        turn = self._left * orientation.number("h", 0.0)
        if (
            orientation.word("type", ("relative", "absolute"), "relative" if self._minor_version >= 3 else "absolute")
            == "absolute"
        ):
            return self.in_world(base, at)._replace(heading=turn)
        if at.tag.endswith("LanePosition") and self._minor_version >= 2 and base.road_point:
            # From 1.2 on, the standard counts from the road's s, regardless of the lane's direction.
            base = _on_road(*base.road_point)
        return base._replace(heading=base.heading + turn)

    def _without_orientation(self, at: Element) -> Pose:
        match at.tag:
            case "RoadPosition":
                return _on_road(self._road(at), at.number("s"), at.number("t"))
            case "LanePosition":
                return _in_lane(at, self._road(at), at.number("s"), at.whole("laneId"), at.number("offset", 0.0))
            case "RelativeObjectPosition":
                return Pose(at.number("dx"), self._left * at.number("dy"), 0.0, None, at.text("entityRef"))
            case "RelativeWorldPosition":
                origin = self._start_of(at, at.text("entityRef"))
                return Pose(origin.x + at.number("dx"), origin.y + self._left * at.number("dy"), origin.heading)
            case "RelativeRoadPosition" | "RelativeLanePosition":
                return self._relative_on_road(at)
            case "RoutePosition":
                return self._on_route(at)
            case "TrajectoryPosition":
                points, _, frame = self.trajectory(at["TrajectoryRef"].one(), None)
                return Pose(*Polyline.through(points).pose(at.number("s"), at.number("t", 0.0)), None, frame)
        raise at.unsupported()

    def _road(self, at: Element) -> MapRoad:
        if (road := self.network.roads.get(at.text("roadId").strip())) is None:
            raise at.error(f"the map has no road {at.text('roadId')}.")
        if not -1e-3 <= at.number("s") <= road.length + 1e-3:
            raise at.error(f"s is {at.number('s'):g}, and road {road.id} is {road.length:g} m long.")
        return road

    def lane_position(self, pose: Pose) -> LanePosition | None:
        """Return where a world pose is in its lane, or None if it is on no lane."""
        road_point = pose.road_point or self.network.locate(pose.x, pose.y, pose.heading)
        if road_point is None or (lane := road_point.road.lane_at(road_point.s, road_point.t)) is None:
            return None
        road, s, t = road_point
        angle = abs(wrap(pose.heading - _on_road(road, s, t).heading))
        segment = LaneSegment.to_section_end(road, road.section_at(s), lane, angle < math.pi / 2, s)
        left = (t - road.lane_centre(lane, s)) * (1 if segment.forwards else -1)
        return LanePosition(segment, left, min(angle, math.pi - angle))

    def _relative_on_road(self, at: Element) -> Pose:
        if (in_lane := self.lane_position(self._start_of(at, at.text("entityRef")))) is None:
            raise at.error(f"{at.text('entityRef')} is not on a road.")
        own, left, _ = in_lane
        metres = at.number("dsLane") * (1 if own.forwards else -1) if "dsLane" in at else at.number("ds")
        first = LaneSegment.to_section_end(own.road, own.section, own.lane, metres >= 0, own.s_from)
        segments, metres = straight_on(self.network, first, min(abs(metres), _MAX_METRES)), abs(metres)
        if "dsLane" in at and metres:
            segments, metres = self._by_lane_length(segments, metres)
        segment, s = _along(at, segments, metres)
        # On a road whose s runs the opposite way, left and right are swapped.
        flip = 1 if segment.forwards == first.forwards else -1
        if at.tag == "RelativeRoadPosition":
            beside = left * (1 if own.forwards else -1) + at.number("dt")
            return _on_road(segment.road, s, segment.road.lane_centre(segment.lane, s) + flip * beside, flip > 0)
        # Lane 0 has no width, and does not count.
        rank = segment.lane - (segment.lane > 0) + flip * at.whole("dLane")
        return _in_lane(at, segment.road, s, rank + (rank >= 0), flip * at.number("offset", 0.0))

    def _by_lane_length(self, segments: list[LaneSegment], metres: float) -> tuple[list[LaneSegment], float]:
        """Convert a distance along the lanes' centres into segments and a distance along their roads, m."""
        segments = straight_on(self.network, segments[0], 2 * metres)
        x, y, _ = Polyline.through(points_along(segments, 0.0)).pose(metres)
        ends = np.cumsum([np.hypot(*np.diff(segment.points(0.0), axis=0).T).sum() for segment in segments])
        index = min(int(np.searchsorted(ends, metres)), len(segments) - 1)
        return segments, sum(segment.length for segment in segments[:index]) + abs(
            segments[index].road.project(x, y)[0] - segments[index].s_from
        )

    def waypoints(self, route: Element) -> list[Pose]:
        """Return the world poses of a `<Route>`'s waypoints."""
        if route.flag("closed", False):
            raise route.unsupported("a closed route")
        return [self.world_pose(waypoint["Position"]) for waypoint in route.children("Waypoint")]

    def segments_through(self, source: Element, first: LaneSegment, waypoints: list[Pose]) -> list[LaneSegment]:
        """Return the shortest route from `first` through each waypoint. Errors point to `source`."""
        segments: list[LaneSegment] = []
        for pose in waypoints:
            goal = pose.road_point or self.network.locate(pose.x, pose.y, pose.heading)
            if goal is None or (part := shortest_route(self.network, first, goal)) is None:
                raise source.error(f"no route leads along the lanes to the waypoint at ({pose.x:.1f}, {pose.y:.1f}).")
            segments += part
            first = part[-1].remainder()
        return segments

    def route_segments(self, route: Element) -> list[LaneSegment]:
        """Return the lane segments of a `<Route>`, from its first waypoint to its last."""
        waypoints = self.waypoints(route)
        if len(waypoints) < 2 or (in_lane := self.lane_position(waypoints[0])) is None:
            raise route.error("it needs two waypoints or more, on the road.")
        road, section, lane, *_ = segment = in_lane.ahead
        return self.segments_through(
            route,
            LaneSegment.to_section_end(road, section, lane, road.runs_forwards(lane), segment.s_from),
            waypoints[1:],
        )

    def _on_route(self, at: Element) -> Pose:
        segments, within = self.route_segments(at["RouteRef"].one()), at["InRoutePosition"].one()
        if within.tag == "FromCurrentEntity":
            return self._start_of(within, within.text("entityRef"))
        segment, s = _along(within, segments, within.number("pathS"))
        # Left and right are those of the route's first road throughout.
        flip = 1 if segment.forwards == segments[0].forwards else -1
        if within.tag == "FromRoadCoordinates":
            return _on_road(segment.road, s, flip * within.number("t"), segment.forwards)
        pose = _in_lane(within, segment.road, s, flip * within.whole("laneId"), flip * within.number("laneOffset", 0.0))
        assert pose.road_point
        return _on_road(*pose.road_point, segment.forwards)

    def trajectory(self, trajectory: Element, actor: str | None) -> Trajectory:
        """Sample a `<Trajectory>`. One that has no start position begins at `actor`."""
        if trajectory.flag("closed", False):
            raise trajectory.unsupported("a closed trajectory")
        shape = trajectory["Shape"].one()
        readers = {"Polyline": self._polyline, "Nurbs": self._nurbs}
        if shape.tag in readers:
            sampled = readers[shape.tag](shape)
        elif shape.tag in ("Clothoid", "ClothoidSpline"):
            sampled = self._clothoids(shape, actor)
        else:
            raise shape.unsupported()
        if not 2 <= len(sampled.points) <= MAX_PLACES:
            raise shape.error(f"it makes {len(sampled.points):,} points, and needs 2 to {MAX_PLACES:,}.")
        if np.ptp(sampled.points, axis=0).max() < 1e-3:
            raise shape.error("it never leaves its starting point.")
        return sampled

    def _vertices(self, vertices: list[Element]) -> Trajectory:
        poses = [self.pose(vertex["Position"]) for vertex in vertices]
        if len({pose.frame for pose in poses}) > 1:
            poses = [self.in_world(pose, vertex) for pose, vertex in zip(poses, vertices, strict=True)]
        times = [vertex.number("time") for vertex in vertices] if all("time" in vertex for vertex in vertices) else []
        return Trajectory(np.reshape([pose[:2] for pose in poses], (-1, 2)), times, poses[0].frame if poses else None)

    def _polyline(self, shape: Element) -> Trajectory:
        """Add points near the corners of long segments, so that headings are not smoothed along them."""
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
        pose, lines = Pose(0.0, 0.0, 0.0, None, actor), list[Polyline]()
        for segment in segments:
            if start := segment.find("Position" if single else "PositionStart"):
                pose = self.pose(start)
            elif not lines and actor is None:
                raise segment.unsupported("a position on a trajectory that has no PositionStart")
            length, first = segment.number("length"), segment.number("curvature" if single else "curvatureStart")
            if not 1e-3 <= length <= _MAX_METRES or len(lines) > 1000:
                raise segment.error(
                    f"a trajectory has up to 1,000 segments, each from 0.001 to {_MAX_METRES:,.0f} m long."
                )
            change = segment.number("curvaturePrime", segment.number("curvatureDot", 0.0)) * length
            last = segment.number("curvatureEnd", first + change)
            heading = pose.heading + segment.number("hOffset", 0.0)
            lines.append(Polyline.curving((pose.x, pose.y, heading), [(length, first, last)]))
            x, y = lines[-1].points[-1]
            pose = Pose(x, y, heading + length * (first + last) / 2, None, pose.frame)
        points = np.concatenate([np.empty((0, 2)), *(line.points for line in lines)])
        marks = [(segment, "startTime" if single else "timeStart") for segment in segments]
        marks.append((shape, "stopTime" if single else "timeEnd"))
        if not lines or not all(name in element for element, name in marks):
            return Trajectory(points, [], pose.frame)
        spans = pairwise(element.number(name) for element, name in marks)
        times = [np.interp(line.table[:, 2], (0, line.length), span) for line, span in zip(lines, spans, strict=True)]
        return Trajectory(points, np.concatenate(times).tolist(), pose.frame)


def _on_road(road: MapRoad, s: float, t: float, forwards: bool = True) -> Pose:
    x, y, heading = road.poses(np.array([s]), t)[0].tolist()
    return Pose(x, y, heading + math.pi * (not forwards), RoadPoint(road, s, t))


def _in_lane(source: Element, road: MapRoad, s: float, lane: int, offset: float) -> Pose:
    if lane and lane not in road.lanes[road.section_at(s)]:
        raise source.error(f"road {road.id} has no lane {lane} at s = {s:g}.")
    return _on_road(road, s, road.lane_centre(lane, s) + offset, not lane or road.runs_forwards(lane))


def _along(source: Element, segments: list[LaneSegment], metres: float) -> tuple[LaneSegment, float]:
    """Return the segment and the s that lie a distance along the segments' roads, m."""
    left = metres
    for segment in segments:
        if -1e-3 <= left <= segment.length + 1e-6:
            return segment, segment.s_after(left)
        left -= segment.length
    raise source.error(f"{metres:g} m is past the end of the route, which is {metres - left:g} m long.")
