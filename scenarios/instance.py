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
from jaywalk.scenarios.adaptation import along_route, for_left_hand_traffic, mirrored
from jaywalk.scenarios.background import scatter
from jaywalk.scenarios.conditions import Condition
from jaywalk.scenarios.drives.recorded_motion import RecordedMotion
from jaywalk.scenarios.drives.spec import DriveSpec
from jaywalk.scenarios.meeting import start_time
from jaywalk.scenarios.placed_actors import PlacedActor, draw_size
from jaywalk.scenarios.references import PlacementError, check_references
from jaywalk.scenarios.roads.layouts import build_road
from jaywalk.scenarios.roads.placement import NoRouteError, Placement, between, crop_around, match_on_map
from jaywalk.scenarios.roads.routes import lanes_from, line_along, stops_on, turn_of
from jaywalk.scenarios.roads.signal_timing import retimed
from jaywalk.scenarios.schema import MAX_ACTOR_SECONDS, Actor, EgoSpec, Scenario
from jaywalk.scenarios.units import MAX_ACTORS, Place

_OPEN_PATH_LENGTH = 40.0
"""The length that is stored of an endless straight path, m. Polylines extend beyond their ends."""


@dataclass(frozen=True, eq=False)
class ScenarioInstance:
    """A scenario placed in the world: all that a simulator needs to start an episode."""

    scenario: Scenario
    given_seed: int
    """The run's seed, before the scenario's own seed and its split are applied."""
    road: Road
    route: Route
    start_speed: float
    """The ego's speed at time 0, m/s."""
    actors: tuple[PlacedActor, ...]
    """The scenario's own actors in file order, then the background or a drive's, then any of a simulator's."""
    noise: int = 0
    """Another number gives the same scene with other noise in the sensors, the error model and the faults."""
    head_start: float = 0.0
    """How far past the route's start the ego begins, m. It shifts the ego's timing against all else."""
    recorded_ego: RecordedMotion | None = None
    """On a recorded drive, the ego as the recorded actors met it."""
    time_limit: float | None = None
    """The time limit that follows from a recorded drive, s."""

    @property
    def duration(self) -> float:
        """The time limit, s."""
        return self.time_limit or self.scenario.duration

    @property
    def noise_seed(self) -> int:
        """The seed of the streams that change what is perceived, and not what is there."""
        return stream(self.seed, f"noise {self.noise}") >> 1 if self.noise else self.seed

    @property
    def ego_route(self) -> Route:
        """The route, starting where the ego does."""
        return replace(self.route, start=self.route.start + self.head_start) if self.head_start else self.route

    @cached_property
    def seed(self) -> int:
        """The seed of all of the episode's random streams."""
        return seed_in_split(self.given_seed if self.scenario.seed is None else self.scenario.seed, self.scenario.split)

    @property
    def origin(self) -> float:
        """The arc length of the ego's front bumper at time 0, m."""
        return self.route.start + self.scenario.ego.vehicle.length / 2

    def locate(self, place: Place) -> tuple[float, float]:
        """Return the world x and y of a place, m."""
        if place.s is None:
            return place.x or 0.0, place.y or 0.0
        return self.route.line.pose(self.origin + place.s, place.d)[:2]

    def line_through(self, places: Sequence[Place]) -> tuple[Polyline, Floats]:
        """Return the line through some places, and the (P,) arc length of each place on it, m."""
        points = np.array([self.locate(place) for place in places])
        return Polyline.through(points), np.r_[0.0, np.cumsum(np.hypot(*np.diff(points, axis=0).T))]


def seed_in_split(seed: int, split: str) -> int:
    """Return the seed itself for the train split, and an unrelated one for the test split."""
    return stream(seed, "test split") >> 1 if split == "test" else seed


def _on_own_road(scenario: Scenario) -> Placement:
    road, ego = build_road(scenario.road), scenario.ego
    if not road.lanes:
        raise PlacementError(["road", "kind"], "open ground has no lane to follow. Give the ego a 'path'.")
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


def _map_of(scenario: Scenario) -> Road | None:
    if not scenario.road.file:
        return None
    from jaywalk.scenarios.roads.opendrive import read_opendrive

    return read_opendrive(Path(scenario.road.file))


def _place_route(scenario: Scenario, town: Road | None) -> Placement:
    ego = scenario.ego
    if ego.path:
        line = _ego_line(ego, None)
        return crop_around(town or build_road(scenario.road), line, (), ego.vehicle.length / 2, ego.distance)
    try:
        if ego.origin and ego.destination:
            return between(town or build_road(scenario.road), ego.origin, ego.destination)
        own = _on_own_road(mirrored(scenario) if town and town.left_hand_traffic else scenario)
        return match_on_map(own, ego.turn, town) if town else own
    except NoRouteError as error:
        raise PlacementError(["ego"], str(error)) from None


def _ego_line(ego: EgoSpec, pose: tuple[float, float, float] | None) -> Polyline:
    """Return the line of the ego's box centre as its rear axle follows its bends from `pose`, or else its path."""
    pieces = [(ego.straight + 1e-3, 0.0, 0.0)]
    for bend in ego.bends:
        first, last = (math.copysign(1 / radius, bend.degrees) for radius in bend.radius)
        pieces.append((2 * math.radians(bend.degrees) / (first + last), first, last))
    rear = Polyline.curving(pose, [*pieces, (ego.distance, 0.0, 0.0)]) if pose else Polyline.through(ego.path)
    return rear.leading(ego.vehicle.rear_axle)


def _route(ego: EgoSpec, placement: Placement) -> Route:
    start, speed = placement.start - ego.vehicle.length / 2, ego.kph / 3.6
    if ego.path:
        return Route(_ego_line(ego, None), 0.0, placement.distance, speed)
    line, stops = line_along(placement.road, placement.lanes)
    if ego.bends:
        stops = tuple((s - start, signal) for s, signal in stops)
        line, start = _ego_line(ego, line.pose(start - ego.vehicle.rear_axle)), 0.0
    return Route(line, start, start + placement.distance, speed, stops)


def _adapted(scenario: Scenario, town: Road) -> Scenario:
    if scenario.road.coordinates == "layout" and not scenario.ego.path:
        own = _route(scenario.ego, _on_own_road(scenario))
        scenario = along_route(scenario, own.line, own.start + scenario.ego.vehicle.length / 2)
    return for_left_hand_traffic(scenario) if town.left_hand_traffic else scenario


def _route_on_map(scenario: Scenario, placement: Placement) -> tuple[Road, Route]:
    """Return the map with its traffic lights timed for the scenario, and the ego's route with their stop lines."""
    road, route = placement.road, _route(scenario.ego, placement)
    if not road.signals:
        return road, route
    stops = stops_on(road, route.line) if scenario.ego.path else route.stops
    front = route.start + scenario.ego.vehicle.length / 2
    road = retimed(road, scenario.road, next((signal for s, signal in stops if s > front), None))
    timed = {signal.lane: signal for signal in road.signals}
    return road, replace(route, stops=tuple((s, timed[signal.lane]) for s, signal in stops if signal.lane in timed))


def _obeying_lights(actor: PlacedActor, road: Road) -> PlacedActor:
    """Return an actor with the stop line ahead of it, which it heeds while its behaviour is `traffic`."""
    ahead = (stop for stop in stops_on(road, actor.path) if stop[0] > actor.start)
    return replace(actor, stop=next(ahead, None))


def instantiate(scenario: Scenario, seed: int, town: Road | None = None) -> ScenarioInstance:
    """Place a scenario on its own road or map, or on a simulator's `town` if one is given.

    Raise a `PlacementError` if it does not fit or refers to something that does not exist.
    """
    if scenario.drive:
        return _on_drive(scenario, scenario.drive, seed)
    check_references(scenario)
    if town := town or _map_of(scenario):
        scenario = _adapted(scenario, town)
    ego, placement = scenario.ego, _place_route(scenario, town)
    road, route = _route_on_map(scenario, placement) if town else (placement.road, _route(ego, placement))
    start_speed = (ego.kph if ego.start_kph is None else ego.start_kph) / 3.6
    bare = ScenarioInstance(scenario, seed, road, route, start_speed, ())
    actors = _own_actors(bare)
    if town and road.signals:
        actors = [_obeying_lights(actor, road) for actor in actors]
    actors += scatter(scenario.background, bare.road, bare.route, placement.lanes, actors, bare.seed)
    if len(actors) > MAX_ACTORS:
        raise PlacementError(["background"], f"that makes {len(actors)} actors, and the limit is {MAX_ACTORS}.")
    if len(actors) * scenario.duration > MAX_ACTOR_SECONDS:
        limit = f"{MAX_ACTOR_SECONDS:,} actor-seconds"
        problem = f"{len(actors)} actors for {scenario.duration:g} s is past the limit of {limit}."
        raise PlacementError(["duration"], problem)
    return replace(bare, actors=tuple(actors))


def _on_drive(scenario: Scenario, spec: DriveSpec, seed: int) -> ScenarioInstance:
    from jaywalk.scenarios.drives.playback import place_drive

    drive, start_kph = place_drive(scenario, spec), scenario.ego.start_kph
    check_references(scenario, recorded={actor.name for actor in drive.actors})
    start_speed = drive.route.set_speed(0.0, drive.route.start) if start_kph is None else start_kph / 3.6
    bare = ScenarioInstance(drive.scenario, seed, drive.road, drive.route, start_speed, ())
    bare = replace(bare, recorded_ego=drive.recorded_ego, time_limit=drive.time_limit)
    return replace(bare, actors=(*_own_actors(bare), *drive.actors))


def _own_actors(instance: ScenarioInstance) -> list[PlacedActor]:
    scenario = instance.scenario
    directed = {actor for event, actor in scenario.events() if event.do.moves}
    for event, actor in scenario.events():
        if event.do.follow:
            _path_through(event.do.follow.path, instance, ["actors", actor])
    return [_place_actor(name, actor, instance, name in directed) for name, actor in scenario.actors.items()]


def _path_through(places: Sequence[Place], instance: ScenarioInstance, at: Location) -> Polyline:
    try:
        return instance.line_through(places)[0]
    except ValueError:
        raise PlacementError(at, "its path never leaves its starting point.") from None


def _actor_path(name: str, actor: Actor, instance: ScenarioInstance) -> tuple[Polyline, float, float]:
    """Return an actor's path, and the arc lengths at which it starts and stops, m."""
    if actor.path:
        path = _path_through([actor.at, *actor.path], instance, ["actors", name, "path"])
        return path, 0.0, path.length if actor.stops else math.inf
    (x, y), line, heading = instance.locate(actor.at), instance.route.line, math.radians(actor.heading_deg)
    if actor.at.s is not None:
        if actor.heading_deg % 180 == 0:
            path = line.offset(actor.at.d) if actor.heading_deg % 360 == 0 else line.offset(actor.at.d).reversed()
            return path, path.project(x, y)[0], math.inf
        heading += line.pose(instance.origin + actor.at.s)[2]
    ahead = (x + _OPEN_PATH_LENGTH * math.cos(heading), y + _OPEN_PATH_LENGTH * math.sin(heading))
    return Polyline.through([(x, y), ahead]), 0.0, math.inf


def _place_actor(name: str, actor: Actor, instance: ScenarioInstance, directed: bool) -> PlacedActor:
    kind = Kind[actor.kind.upper()]
    size = np.array(actor.size) if actor.size else draw_size(kind, generator(instance.seed, f"size {name}"))
    placed = PlacedActor(
        name,
        kind,
        size,
        *_actor_path(name, actor, instance),
        actor.kph / 3.6,
        actor.behaviour,
        actor.temperament,
        actor.script,
        look=actor.look,
        centre=actor.centre,
        directed=directed,
    )
    if actor.script and (meeting := actor.script[0].when.meet):
        when = Condition(time=start_time(placed, meeting, instance.scenario, instance.route, instance.duration))
        placed = replace(placed, script=(actor.script[0].model_copy(update={"when": when}), *actor.script[1:]))
    return placed
