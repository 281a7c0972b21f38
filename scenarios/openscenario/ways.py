"""Where each entity starts, and the way that it takes until an action gives it another."""

import math
from typing import NamedTuple

import numpy as np

from jaywalk.core.arrays import Floats
from jaywalk.core.geometry.polyline import Polyline
from jaywalk.core.world.kinds import Kind
from jaywalk.scenarios.openscenario.elements import Element
from jaywalk.scenarios.openscenario.entities import Entities
from jaywalk.scenarios.openscenario.positions import Positions, Spot, Trajectory, rest_of
from jaywalk.scenarios.openscenario.survey import Survey, points_of

_ASKEW = {True: 0.1, False: math.pi / 4}
"""One on foot, or a vehicle, that stands at a larger angle to its lane goes straight instead of along it, rad."""
_ON_ROUTE, _JOINS_WITHIN = 15.0, 2.0
_OFF_STAGE = 1e7


class Way(NamedTuple):
    points: Floats
    """(P, 2) world frame."""
    goal: float
    """How far along them the file's route or trajectory ends, or else the lanes, m."""


def off_stage(entities: Entities, name: str) -> Spot:
    """Where an entity waits that has not been added yet, or has been deleted."""
    return Spot(_OFF_STAGE, 100.0 * list(entities.all).index(name), 0.0)


def trajectory_of(action: Element) -> Element:
    found = action.one("Trajectory", "CatalogReference", "TrajectoryRef")
    return found.one() if found.tag == "TrajectoryRef" else found


class Ways:
    def __init__(self, survey: Survey, entities: Entities, minor_version: int, for_carla: bool, reach: float) -> None:
        """`reach` is how much of the lanes to lay out for each entity, m."""
        self.positions = Positions(survey, minor_version, for_carla, self._as_at_start)
        self._entities = entities
        self._reach = reach
        self.teleports: dict[str, Element] = {}
        self.trajectories: dict[str, Element] = {}
        self.routes: dict[str, Element] = {}
        self.added: set[str] = set()
        self.event: Element | None = None
        """The story's event that is being read."""
        self.taken_as_standing: list[tuple[str, Element, Element]] = []
        self._starts: dict[str, Spot | None] = {}

    def _as_at_start(self, source: Element, name: str) -> Spot:
        self._entities.known(source, name)
        if self.event:
            self.taken_as_standing.append((name, self.event, source))
        return self.start(name)

    def start(self, name: str) -> Spot:
        source = self.teleports.get(name) or self.trajectories.get(name)
        if name not in self._starts:
            self._starts[name], event, self.event = None, self.event, None
            if name in self.trajectories:
                self._starts[name] = Spot(*Polyline.through(self._own_trajectory(name)).pose(0.0))
            elif source:
                self._starts[name] = self.positions.fixed(source["Position"])
            elif name in self.added:
                self._starts[name] = off_stage(self._entities, name)
            self.event = event
        if (spot := self._starts[name]) is None:
            problem = "is placed relative to itself" if source else "has no position. Give it a TeleportAction in Init"
            raise (source or self._entities.all[name].element).error(f"{name} {problem}.")
        return spot

    def _own_trajectory(self, name: str) -> Floats:
        action = self.trajectories[name]
        found, teleport = self.positions.trajectory(trajectory_of(action), name), self.teleports.get(name)
        origin = self.positions.fixed(teleport["Position"]) if teleport else None
        return self.on_map(found, action, origin if found.frame == name else None)

    def on_map(self, trajectory: Trajectory, action: Element, origin: Spot | None = None) -> Floats:
        """(P, 2) from where the action takes it up."""
        points = trajectory.points
        if trajectory.frame:
            origin = origin or self._as_at_start(action, trajectory.frame)
            points = np.array([origin.moved(*point)[:2] for point in points])
        line, skipped = Polyline.through(points), action.number("initialDistanceOffset", 0.0)
        if not 0 <= skipped < line.length - 1e-3:
            raise action.error(f"initialDistanceOffset is off the trajectory, which is {line.length:g} m long.")
        return line.between(skipped, line.length).points if skipped else points

    def first(self, name: str) -> Way:
        if name in self.trajectories:
            points = self._own_trajectory(name)
            return Way(points, Polyline.through(points).length)
        return self.onward(name, self.start(name), self.routes.get(name))

    def joining(self, name: str, action: Element) -> Way:
        """Along its lane to the start of a trajectory that it takes up later, and then along that."""
        found, start = self.positions.trajectory(trajectory_of(action), name), self.start(name)
        points, lane = self.on_map(found, action, start if found.frame == name else None), self.first(name).points
        along, apart = Polyline.through(lane).nearest(*points[0])
        if apart > _JOINS_WITHIN:
            raise action.unsupported(f"a trajectory that starts {apart:.1f} m off the way of {name}")
        if along > 2 * _JOINS_WITHIN:
            points = np.vstack([Polyline.through(lane).between(0.0, max(along - 10 * apart, along / 2)).points, points])
        return Way(points, Polyline.through(points).length)

    def onward(self, name: str, spot: Spot, routing: Element | None = None) -> Way:
        """Along its lane and its route, at the same offset."""
        found = None if spot.frame else self.positions.leg_from(spot)
        on_foot = self._entities.all[name].kind <= Kind.CHILD
        if found is None or (found[2] > _ASKEW[on_foot] and not routing):
            if routing:
                raise routing.error(f"{name} does not start on a lane.")
            return Way(spot.straight_on, math.inf)
        first, left, _ = found
        legs = self.positions.legs_through(routing, first, self._waypoints_ahead(routing, spot)) if routing else []
        beyond = self.positions.survey.straight_on(rest_of(legs[-1]) if legs else first, self._reach)
        if sum(leg.length for leg in legs + beyond) < 0.1:
            return Way(spot.straight_on, math.inf)
        points = points_of(legs + beyond, left)
        routed = sum(leg.length for leg in legs) > 0.1
        return Way(points, Polyline.through(points_of(legs, left) if routed else points).length)

    def _waypoints_ahead(self, routing: Element, spot: Spot) -> list[Spot]:
        if routing.tag == "AcquirePositionAction":
            return [self.positions.fixed(routing["Position"])]
        route = routing.one("Route", "CatalogReference")
        waypoints, legs = self.positions.waypoints(route), self.positions.route_legs(route)
        if sum(leg.length for leg in legs) < 0.1:
            raise route.error("it never leaves the place where it starts.")
        line = Polyline.through(points_of(legs, 0.0))
        passed, apart = line.nearest(spot.x, spot.y)
        if apart > _ON_ROUTE:
            return waypoints
        return [each for each in waypoints[1:-1] if line.nearest(each.x, each.y)[0] > passed + 1.0] + waypoints[-1:]
