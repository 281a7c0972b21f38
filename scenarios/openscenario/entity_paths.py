"""Works out where each entity starts, and the path that it follows until an action gives it another."""

import math
from typing import NamedTuple

import numpy as np

from jaywalk.core.arrays import Floats
from jaywalk.core.geometry.polyline import Polyline
from jaywalk.core.world.kinds import Kind
from jaywalk.scenarios.openscenario.elements import Element
from jaywalk.scenarios.openscenario.entities import Entities
from jaywalk.scenarios.openscenario.positions import Pose, Positions, Trajectory
from jaywalk.scenarios.roads.lane_links import points_along, straight_on
from jaywalk.scenarios.roads.network import RoadNetwork

_MAX_LANE_ANGLE = {True: 0.1, False: math.pi / 4}
"""An entity at a larger angle to its lane, rad, goes straight instead of along it. The key is whether it walks."""
_MAX_ROUTE_OFFSET = 15.0
"""An entity further than this from its route, m, first drives to the first waypoint."""
_MAX_JOIN_OFFSET = 2.0
"""A later trajectory must start within this distance of the entity's lane, m."""
_FAR_AWAY = 1e7


class EntityPath(NamedTuple):
    """The line that an entity's reference point follows."""

    points: Floats
    """(P, 2) m, world frame."""
    goal: float
    """The arc length at which the file's route or trajectory ends, or else the lanes do, m."""


def absent_pose(entities: Entities, name: str) -> Pose:
    """Return the distant pose at which an entity waits before it is added and after it is deleted."""
    return Pose(_FAR_AWAY, 100.0 * list(entities.all).index(name), 0.0)


def trajectory_of(action: Element) -> Element:
    """Return the `<Trajectory>` of a `<FollowTrajectoryAction>`."""
    child = action.one("Trajectory", "CatalogReference", "TrajectoryRef")
    return child.one() if child.tag == "TrajectoryRef" else child


class EntityPaths:
    """Collects the actions that place and route each entity, and turns them into start poses and paths."""

    def __init__(
        self, network: RoadNetwork, entities: Entities, minor_version: int, for_carla: bool, reach: float
    ) -> None:
        """`reach` is the length of lane that a path covers beyond the entity's route, m."""
        self.positions = Positions(network, minor_version, for_carla, self._assume_at_start)
        self._entities = entities
        self._reach = reach
        self.teleports: dict[str, Element] = {}
        self.trajectories: dict[str, Element] = {}
        self.routes: dict[str, Element] = {}
        self.added: set[str] = set()
        self.event: Element | None = None
        """The storyboard element that is being read."""
        self.assumed_stationary: list[tuple[str, Element, Element]] = []
        """Each entity whose start stood in for a later position, with the event and the element that needed it."""
        self._starts: dict[str, Pose | None] = {}

    def _assume_at_start(self, source: Element, name: str) -> Pose:
        self._entities.known(source, name)
        if self.event:
            self.assumed_stationary.append((name, self.event, source))
        return self.start(name)

    def start(self, name: str) -> Pose:
        """Return an entity's world pose at time 0."""
        source = self.teleports.get(name) or self.trajectories.get(name)
        if name not in self._starts:
            self._starts[name], event, self.event = None, self.event, None
            if name in self.trajectories:
                self._starts[name] = Pose(*Polyline.through(self._own_trajectory(name)).pose(0.0))
            elif source:
                self._starts[name] = self.positions.world_pose(source["Position"])
            elif name in self.added:
                self._starts[name] = absent_pose(self._entities, name)
            self.event = event
        if (pose := self._starts[name]) is None:
            problem = "is placed relative to itself" if source else "has no position. Give it a TeleportAction in Init"
            raise (source or self._entities.all[name].element).error(f"{name} {problem}.")
        return pose

    def _own_trajectory(self, name: str) -> Floats:
        action = self.trajectories[name]
        trajectory, teleport = self.positions.trajectory(trajectory_of(action), name), self.teleports.get(name)
        origin = self.positions.world_pose(teleport["Position"]) if teleport else None
        return self.on_map(trajectory, action, origin if trajectory.frame == name else None)

    def on_map(self, trajectory: Trajectory, action: Element, origin: Pose | None = None) -> Floats:
        """Return a trajectory's (P, 2) world points, m, from the action's `initialDistanceOffset` on."""
        points = trajectory.points
        if trajectory.frame:
            origin = origin or self._assume_at_start(action, trajectory.frame)
            points = np.array([origin.moved(*point)[:2] for point in points])
        line, skipped = Polyline.through(points), action.number("initialDistanceOffset", 0.0)
        if not 0 <= skipped < line.length - 1e-3:
            raise action.error(f"initialDistanceOffset is off the trajectory, which is {line.length:g} m long.")
        return line.between(skipped, line.length).points if skipped else points

    def first(self, name: str) -> EntityPath:
        """Return the path that an entity follows from time 0."""
        if name in self.trajectories:
            points = self._own_trajectory(name)
            return EntityPath(points, Polyline.through(points).length)
        return self.along_lanes(name, self.start(name), self.routes.get(name))

    def joining(self, name: str, action: Element) -> EntityPath:
        """Return a path along an entity's lane to the start of a later trajectory, and then along that."""
        trajectory, start = self.positions.trajectory(trajectory_of(action), name), self.start(name)
        points, lane = (
            self.on_map(trajectory, action, start if trajectory.frame == name else None),
            self.first(name).points,
        )
        along, offset = Polyline.through(lane).nearest(*points[0])
        if offset > _MAX_JOIN_OFFSET:
            raise action.unsupported(f"a trajectory that starts {offset:.1f} m off the path of {name}")
        if along > 2 * _MAX_JOIN_OFFSET:
            points = np.vstack(
                [Polyline.through(lane).between(0.0, max(along - 10 * offset, along / 2)).points, points]
            )
        return EntityPath(points, Polyline.through(points).length)

    def along_lanes(self, name: str, pose: Pose, routing: Element | None = None) -> EntityPath:
        """Return the path from a pose along its lane and route, at a constant offset from the lane's centre.

        An entity that is on no lane, or does not face along it, goes straight.
        """
        in_lane = None if pose.frame else self.positions.lane_position(pose)
        on_foot = self._entities.all[name].kind <= Kind.CHILD
        if in_lane is None or (in_lane.angle > _MAX_LANE_ANGLE[on_foot] and not routing):
            if routing:
                raise routing.error(f"{name} does not start on a lane.")
            return EntityPath(pose.line_ahead, math.inf)
        first, left, _ = in_lane
        segments = (
            self.positions.segments_through(routing, first, self._waypoints_ahead(routing, pose)) if routing else []
        )
        beyond = straight_on(self.positions.network, segments[-1].remainder() if segments else first, self._reach)
        if sum(segment.length for segment in segments + beyond) < 0.1:
            return EntityPath(pose.line_ahead, math.inf)
        points = points_along(segments + beyond, left)
        routed = sum(segment.length for segment in segments) > 0.1
        return EntityPath(points, Polyline.through(points_along(segments, left) if routed else points).length)

    def _waypoints_ahead(self, routing: Element, pose: Pose) -> list[Pose]:
        if routing.tag == "AcquirePositionAction":
            return [self.positions.world_pose(routing["Position"])]
        route = routing.one("Route", "CatalogReference")
        waypoints, segments = self.positions.waypoints(route), self.positions.route_segments(route)
        if sum(segment.length for segment in segments) < 0.1:
            raise route.error("it never leaves its starting point.")
        line = Polyline.through(points_along(segments, 0.0))
        passed, offset = line.nearest(pose.x, pose.y)
        if offset > _MAX_ROUTE_OFFSET:
            return waypoints
        return [each for each in waypoints[1:-1] if line.nearest(each.x, each.y)[0] > passed + 1.0] + waypoints[-1:]
