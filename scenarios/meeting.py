"""Times an actor's start so that an ego that never brakes hits it at a given point."""

import math

import numpy as np

from jaywalk.core.config.documents import Location
from jaywalk.core.geometry.frames import unrotate
from jaywalk.core.world.lane_keeping import slip_at
from jaywalk.core.world.road import Route
from jaywalk.scenarios.conditions import Meeting
from jaywalk.scenarios.placed_actors import USUAL_ACCEL, PlacedActor
from jaywalk.scenarios.references import PlacementError
from jaywalk.scenarios.schema import Scenario

_STRIDE, _MAX_ITERATIONS = 0.5, 12


def _contact(
    actor: PlacedActor, meeting: Meeting, scenario: Scenario, route: Route, at: Location
) -> tuple[float, float]:
    """Return the arc lengths of the actor on its path and of the ego on its route, m, at the moment of contact."""
    path, line, vehicle = actor.path, route.line, scenario.ego.vehicle
    ahead = actor.centre[0] + meeting.reference
    side = math.copysign(1, line.project(*path.pose(actor.start + ahead)[:2])[1])
    wanted = side * vehicle.width * (0.5 - meeting.impact / 100)
    stations = np.arange(actor.start, path.length + _STRIDE, _STRIDE).tolist()
    s = next((s for s in stations if side * (line.project(*path.pose(s + ahead)[:2])[1] - wanted) < 0), actor.start)
    if s == actor.start:
        raise PlacementError(at, "its path never crosses that impact point. Give it a heading_deg or a path.")
    station = line.project(*path.pose(s)[:2])[0] - vehicle.length / 2
    # In a bend the bumper swings out beside the route, so correct both arc lengths in the ego's frame.
    for _ in range(_MAX_ITERATIONS):
        (ego_x, ego_y, heading), (x, y, facing) = line.pose(station), path.pose(s)
        heading -= slip_at(line.table, station, vehicle.rear_axle)
        along, across = unrotate(x - ego_x, y - ego_y, math.cos(heading), math.sin(heading))
        angle = facing - heading
        left = across + ahead * math.sin(angle)
        half_depth = (abs(math.cos(angle)) * actor.size[0] + abs(math.sin(angle)) * actor.size[1]) / 2
        gap = along + actor.centre[0] * math.cos(angle) - half_depth - vehicle.length / 2
        onward = min(max((wanted - left) / (math.sin(angle) or math.inf), -_STRIDE), _STRIDE)
        s, station = s + onward, station + gap + onward * math.cos(angle)
        if abs(onward) + abs(gap) < 1e-6:
            break
    return s, station


def start_time(actor: PlacedActor, meeting: Meeting, scenario: Scenario, route: Route, duration: float) -> float:
    """Return the time, s, at which the actor must start in order to be hit as `meeting` says."""
    at: Location = ["actors", actor.name, "script", 0, "when", "meet"]
    ego, action = scenario.ego, actor.script[0].do
    if ego.kph == 0 or ego.start_kph not in ((None,) if route.profile else (None, ego.kph)):
        raise PlacementError(at, "this needs an ego that starts at its steady speed, above 0.")
    met, station = _contact(actor, meeting, scenario, route, at)
    contact = route.profile.time_at(station) if route.profile else (station - route.start) / route.speed
    if route.profile and contact > route.profile.seconds:
        raise PlacementError(at, "the recorded ego does not get that far. Move the actor closer.")
    distance, speed = max(met - actor.start, 0), (action.kph or 0) / 3.6
    seconds = speed / (action.accel or USUAL_ACCEL[actor.kind]) if action.seconds is None else action.seconds
    run_up = action.run_up or speed * seconds / 2
    needed = 2 * math.sqrt(distance * run_up) / speed if distance < run_up else (distance + run_up) / speed
    if needed > contact:
        problem = (
            f"it needs {needed:.2f} s to get there, but the ego arrives after {contact:.2f} s. Move it further on."
        )
        raise PlacementError(at, problem)
    if contact - needed > duration:
        raise PlacementError(at, f"the ego gets there after {contact:.0f} s. Raise the scenario's duration.")
    return float(contact - needed)
