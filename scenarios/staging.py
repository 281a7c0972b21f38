"""Places a scenario in the world: its road, the ego's route, and each actor's path and timing."""

import math
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ..core.documents import Location
from ..core.kinds import Kind
from ..core.polyline import Polyline
from ..core.randomness import generator
from ..core.road import Road, Route
from .background import scatter
from .placement import NoPlace, Placement, between, fit
from .roads import build_road
from .roles import USUAL_ACCEL, Role, draw_size
from .routes import lanes_from, line_along, turn_of
from .schema import MAX_ACTOR_SECONDS, MAX_ACTORS, Action, Actor, Condition, Event, Meeting, Scenario

_OPEN_PATH = 40.0
"""How much of an endless straight path is laid out, m. It goes on beyond that."""


class StagingError(Exception):
    def __init__(self, location: Location, problem: str) -> None:
        super().__init__(problem)
        self.location = location


@dataclass(frozen=True, eq=False)
class Staging:
    scenario: Scenario
    seed: int
    road: Road
    route: Route
    start_speed: float
    roles: tuple[Role, ...]
    """The scenario's own actors in the order of its file, then the background, then any that a simulator brings."""


def rate_of(action: Action, kind: Kind) -> float:
    """How fast an action changes the speed, m/s²."""
    if action.run_up and action.kph:
        return (action.kph / 3.6) ** 2 / (2 * action.run_up)
    return action.accel or float(USUAL_ACCEL[kind])


def _on_own_road(scenario: Scenario) -> Placement:
    road, ego = build_road(scenario.road), scenario.ego
    if ego.lane >= scenario.road.lanes:
        raise StagingError(["ego", "lane"], f"the road's lanes are numbered 0 to {scenario.road.lanes - 1}.")
    lanes = lanes_from(road, ego.lane, ego.turn)
    if ego.turn != "straight" and not any(road.lanes[i].in_junction and turn_of(road, i) == ego.turn for i in lanes):
        raise StagingError(["ego", "turn"], f"no {ego.turn} turn leaves this lane. Use a junction's outer lanes.")
    length = sum(road.lanes[lane].centre.length for lane in lanes)
    if ego.start + ego.distance > length:
        problem = f"the goal is {ego.start + ego.distance:g} m along a route of {length:.0f} m. Lengthen the road."
        raise StagingError(["ego", "distance"], problem)
    return Placement(road, lanes, ego.start, ego.distance)


def _place(scenario: Scenario, town: Road | None) -> Placement:
    ego = scenario.ego
    if town is None and scenario.road.file:
        from .opendrive import read_opendrive

        town = read_opendrive(Path(scenario.road.file))
    try:
        if ego.origin and ego.destination:
            return between(town or build_road(scenario.road), ego.origin, ego.destination)
        return fit(_on_own_road(scenario), ego.turn, town) if town else _on_own_road(scenario)
    except NoPlace as error:
        raise StagingError(["ego"], str(error)) from None


def stage(scenario: Scenario, seed: int, town: Road | None = None) -> Staging:
    """On the scenario's own road or map, or else in a simulator's `town`."""
    ego = scenario.ego
    road, lanes, front, distance = _place(scenario, town)
    line, stops = line_along(road, lanes)
    start = front - ego.vehicle.length / 2
    route = Route(line, start, start + distance, ego.kph / 3.6, stops)
    roles = [_role(name, actor, scenario, route, seed) for name, actor in scenario.actors.items()]
    roles += scatter(scenario.background, road, route, lanes, roles, seed)
    if len(roles) > MAX_ACTORS:
        raise StagingError(["background"], f"that makes {len(roles)} actors, and the limit is {MAX_ACTORS}.")
    if len(roles) * scenario.duration > MAX_ACTOR_SECONDS:
        problem = (
            f"{len(roles)} actors for {scenario.duration:g} s is past the limit of {MAX_ACTOR_SECONDS:,} actor-seconds."
        )
        raise StagingError(["duration"], problem)
    start_speed = route.speed if ego.start_kph is None else ego.start_kph / 3.6
    return Staging(scenario, seed, road, route, start_speed, tuple(roles))


def _path(name: str, actor: Actor, line: Polyline, origin: float) -> tuple[Polyline, float, float]:
    """The path, and the arc lengths at which the actor starts and stops."""
    x, y, heading = line.pose(origin + actor.at.s, actor.at.d)
    if actor.path:
        points = line.poses([origin + place.s for place in actor.path], [place.d for place in actor.path])
        try:
            path = Polyline.through(np.vstack([(x, y), points[:, :2]]))
        except ValueError:
            raise StagingError(["actors", name, "path"], "it never leaves the place where it starts.") from None
        return path, 0.0, path.length
    if actor.heading_deg % 180 == 0:
        path = line.offset(actor.at.d) if actor.heading_deg % 360 == 0 else line.offset(actor.at.d).reversed()
        return path, path.project(x, y)[0], math.inf
    heading += math.radians(actor.heading_deg)
    ahead = (x + _OPEN_PATH * math.cos(heading), y + _OPEN_PATH * math.sin(heading))
    return Polyline.through([(x, y), ahead]), 0.0, math.inf


def _role(name: str, actor: Actor, scenario: Scenario, route: Route, seed: int) -> Role:
    kind = Kind[actor.kind.upper()]
    size = np.array(actor.size) if actor.size else draw_size(kind, generator(seed, f"size {name}"))
    path, start, end = _path(name, actor, route.line, route.start + scenario.ego.vehicle.length / 2)
    role = Role(name, kind, size, path, start, end, actor.kph / 3.6, actor.behaviour, actor.temperament, actor.script)
    if actor.script and (meeting := actor.script[0].when.meet):
        timed = Event(when=Condition(time=_start_time(role, meeting, scenario, route)), do=actor.script[0].do)
        role = replace(role, script=(timed, *actor.script[1:]))
    return replace(role, look=actor.look)


def _start_time(role: Role, meeting: Meeting, scenario: Scenario, route: Route) -> float:
    """When the actor must set off to be at the impact point as the unbraked ego's front touches its box."""
    location: Location = ["actors", role.name, "script", 0, "when", "meet"]
    ego, path, line = scenario.ego, role.path, route.line
    if ego.kph == 0 or ego.start_kph not in (None, ego.kph):
        raise StagingError(location, "this needs an ego that starts at its steady speed, above 0.")

    def offset(s: float) -> float:
        return line.project(*path.pose(s + meeting.reference)[:2])[1]

    side = math.copysign(1, offset(role.start))
    wanted = side * ego.vehicle.width * (0.5 - meeting.impact / 100)
    stations = np.arange(role.start, path.length + 0.5, 0.5)
    arrived = next((index for index, s in enumerate(stations) if side * (offset(s) - wanted) < 0), 0)
    if not arrived:
        raise StagingError(location, "its path never crosses that impact point. Give it a heading_deg or a path.")
    before, after = offset(stations[arrived - 1]), offset(stations[arrived])
    met = stations[arrived - 1] + 0.5 * (before - wanted) / (before - after)

    x, y, heading = path.pose(met)
    station = line.project(x, y)[0]
    angle = heading - line.pose(station)[2]
    half_depth = (abs(math.cos(angle)) * role.size[0] + abs(math.sin(angle)) * role.size[1]) / 2
    contact = (station - half_depth - route.start - ego.vehicle.length / 2) / route.speed

    action = role.script[0].do
    speed, rate, distance = (action.kph or 0) / 3.6, rate_of(action, role.kind), met - role.start
    run_up = speed**2 / (2 * rate)
    needed = math.sqrt(2 * distance / rate) if distance < run_up else (distance + run_up) / speed
    if needed > contact:
        problem = (
            f"it needs {needed:.2f} s to get there, but the ego arrives after {contact:.2f} s. Move it further on."
        )
        raise StagingError(location, problem)
    if contact - needed > scenario.duration:
        raise StagingError(location, f"the ego gets there after {contact:.0f} s. Raise the scenario's duration.")
    return float(contact - needed)
