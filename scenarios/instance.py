"""Places a scenario in the world: its road, the ego's route, and each actor's path and timing."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from jaywalk.core.arrays import Floats
from jaywalk.core.config.documents import Location
from jaywalk.core.geometry.polyline import Polyline
from jaywalk.core.randomness import generator, stream
from jaywalk.core.world.kinds import Kind
from jaywalk.core.world.road import Road, Route
from jaywalk.scenarios.background import scatter
from jaywalk.scenarios.events import Condition
from jaywalk.scenarios.meeting import start_time
from jaywalk.scenarios.placed_actors import PlacedActor, draw_size
from jaywalk.scenarios.references import PlacementError, check_references
from jaywalk.scenarios.roads.layouts import build_road
from jaywalk.scenarios.roads.placement import NoPlace, Placement, along, between, fit
from jaywalk.scenarios.roads.routes import lanes_from, line_along, turn_of
from jaywalk.scenarios.schema import MAX_ACTOR_SECONDS, Actor, EgoSpec, Scenario
from jaywalk.scenarios.units import MAX_ACTORS, Place

_OPEN_PATH = 40.0
"""How much of an endless straight path is laid out, m. It goes on beyond that."""


@dataclass(frozen=True, eq=False)
class ScenarioInstance:
    scenario: Scenario
    given_seed: int
    road: Road
    route: Route
    start_speed: float
    actors: tuple[PlacedActor, ...]
    """The scenario's own actors in the order of its file, then the background, then any that a simulator brings."""

    @cached_property
    def seed(self) -> int:
        """What all of the episode's draws come from."""
        return seed_in_split(self.given_seed if self.scenario.seed is None else self.scenario.seed, self.scenario.split)

    @property
    def origin(self) -> float:
        """The arc length of the ego's front bumper at time 0, m."""
        return self.route.start + self.scenario.ego.vehicle.length / 2

    def locate(self, place: Place) -> tuple[float, float]:
        """World x and y."""
        if place.s is None:
            return place.x or 0.0, place.y or 0.0
        return self.route.line.pose(self.origin + place.s, place.d)[:2]

    def line_through(self, places: Sequence[Place]) -> tuple[Polyline, Floats]:
        """The line, and the (P,) arc length of each place on it."""
        points = np.array([self.locate(place) for place in places])
        return Polyline.through(points), np.r_[0.0, np.cumsum(np.hypot(*np.diff(points, axis=0).T))]


def seed_in_split(seed: int, split: str) -> int:
    return stream(seed, "test split") >> 1 if split == "test" else seed


def _on_own_road(scenario: Scenario) -> Placement:
    road, ego = build_road(scenario.road), scenario.ego
    if ego.lane >= scenario.road.lanes:
        raise PlacementError(["ego", "lane"], f"the road's lanes are numbered 0 to {scenario.road.lanes - 1}.")
    lanes = lanes_from(road, ego.lane, ego.turn)
    if ego.turn != "straight" and not any(road.lanes[i].in_junction and turn_of(road, i) == ego.turn for i in lanes):
        raise PlacementError(["ego", "turn"], f"no {ego.turn} turn leaves this lane. Use a junction's outer lanes.")
    length = sum(road.lanes[lane].centre.length for lane in lanes)
    if ego.start + ego.distance > length:
        problem = f"the goal is {ego.start + ego.distance:g} m along a route of {length:.0f} m. Lengthen the road."
        raise PlacementError(["ego", "distance"], problem)
    return Placement(road, lanes, ego.start, ego.distance)


def _place(scenario: Scenario, town: Road | None) -> Placement:
    ego = scenario.ego
    if town is None and scenario.road.file:
        from jaywalk.scenarios.roads.opendrive import read_opendrive

        town = read_opendrive(Path(scenario.road.file))
    if ego.path:
        line = _course(ego, None)
        return along(town or build_road(scenario.road), line, (), ego.vehicle.length / 2, ego.distance)
    try:
        if ego.origin and ego.destination:
            return between(town or build_road(scenario.road), ego.origin, ego.destination)
        return fit(_on_own_road(scenario), ego.turn, town) if town else _on_own_road(scenario)
    except NoPlace as error:
        raise PlacementError(["ego"], str(error)) from None


def _course(ego: EgoSpec, pose: tuple[float, float, float] | None) -> Polyline:
    """The line of the box's centre, when the rear axle keeps to the ego's own path, or to its bends from a pose."""
    pieces = [(ego.straight + 1e-3, 0.0, 0.0)]
    for bend in ego.bends:
        first, last = (math.copysign(1 / radius, bend.degrees) for radius in bend.radius)
        pieces.append((2 * math.radians(bend.degrees) / (first + last), first, last))
    rear = Polyline.curving(pose, [*pieces, (ego.distance, 0.0, 0.0)]) if pose else Polyline.through(ego.path)
    return rear.leading(ego.vehicle.rear_axle)


def _route(ego: EgoSpec, placement: Placement) -> Route:
    start, speed = placement.start - ego.vehicle.length / 2, ego.kph / 3.6
    if ego.path:
        return Route(_course(ego, None), 0.0, placement.distance, speed)
    line, stops = line_along(placement.road, placement.lanes)
    if ego.bends:
        stops = tuple((s - start, signal) for s, signal in stops)
        line, start = _course(ego, line.pose(start - ego.vehicle.rear_axle)), 0.0
    return Route(line, start, start + placement.distance, speed, stops)


def instantiate(scenario: Scenario, seed: int, town: Road | None = None) -> ScenarioInstance:
    """On the scenario's own road or map, or else in a simulator's `town`."""
    check_references(scenario)
    ego, placement = scenario.ego, _place(scenario, town)
    start_speed = (ego.kph if ego.start_kph is None else ego.start_kph) / 3.6
    empty = ScenarioInstance(scenario, seed, placement.road, _route(ego, placement), start_speed, ())
    directed = {actor for event, actor in scenario.events() if event.do.moves}
    for event, actor in scenario.events():
        if event.do.follow:
            _path_through(event.do.follow.path, empty, ["actors", actor])
    roles = [_role(name, actor, empty, name in directed) for name, actor in scenario.actors.items()]
    roles += scatter(scenario.background, empty.road, empty.route, placement.lanes, roles, empty.seed)
    if len(roles) > MAX_ACTORS:
        raise PlacementError(["background"], f"that makes {len(roles)} actors, and the limit is {MAX_ACTORS}.")
    if len(roles) * scenario.duration > MAX_ACTOR_SECONDS:
        problem = (
            f"{len(roles)} actors for {scenario.duration:g} s is past the limit of {MAX_ACTOR_SECONDS:,} actor-seconds."
        )
        raise PlacementError(["duration"], problem)
    return replace(empty, actors=tuple(roles))


def _path_through(places: Sequence[Place], instance: ScenarioInstance, at: Location) -> Polyline:
    try:
        return instance.line_through(places)[0]
    except ValueError:
        raise PlacementError(at, "its path never leaves the place where it starts.") from None


def _path(name: str, actor: Actor, instance: ScenarioInstance) -> tuple[Polyline, float, float]:
    """The path, and the arc lengths at which the actor starts and stops."""
    if actor.path:
        path = _path_through([actor.at, *actor.path], instance, ["actors", name, "path"])
        return path, 0.0, path.length if actor.stops else math.inf
    (x, y), line, heading = instance.locate(actor.at), instance.route.line, math.radians(actor.heading_deg)
    if actor.at.s is not None:
        if actor.heading_deg % 180 == 0:
            path = line.offset(actor.at.d) if actor.heading_deg % 360 == 0 else line.offset(actor.at.d).reversed()
            return path, path.project(x, y)[0], math.inf
        heading += line.pose(instance.origin + actor.at.s)[2]
    ahead = (x + _OPEN_PATH * math.cos(heading), y + _OPEN_PATH * math.sin(heading))
    return Polyline.through([(x, y), ahead]), 0.0, math.inf


def _role(name: str, actor: Actor, instance: ScenarioInstance, directed: bool) -> PlacedActor:
    kind = Kind[actor.kind.upper()]
    size = np.array(actor.size) if actor.size else draw_size(kind, generator(instance.seed, f"size {name}"))
    role = PlacedActor(
        name,
        kind,
        size,
        *_path(name, actor, instance),
        actor.kph / 3.6,
        actor.behaviour,
        actor.temperament,
        actor.script,
        look=actor.look,
        centre=actor.centre,
        directed=directed,
    )
    if actor.script and (meeting := actor.script[0].when.meet):
        when = Condition(time=start_time(role, meeting, instance.scenario, instance.route))
        role = replace(role, script=(actor.script[0].model_copy(update={"when": when}), *actor.script[1:]))
    return role
