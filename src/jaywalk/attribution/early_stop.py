"""Tells when no contact is possible any more, so that a rerun need not drive on to the goal.

Every actor keeps to its path, and an agent that does not steer keeps to the route and never reverses. Once no remaining
path comes near the remaining route, nothing can be hit, whatever the stack goes on to see.
"""

import math

import numpy as np

from jaywalk.core.arrays import Floats
from jaywalk.core.geometry.polyline import pose_at, project_between
from jaywalk.core.jit import kernel
from jaywalk.core.world.lane_keeping import bend_at
from jaywalk.scenarios.instance import ScenarioInstance
from jaywalk.scenarios.placed_actors import PlacedActor
from jaywalk.sim.simulator import GroundTruth

_LANE_KEEPING = 0.35
"""More than the ego's side ever strays from the route's, m, on bends that take less than `_GENTLE` at its speed."""
_GENTLE, _TIGHTEST = 2.5, 1 / 50
_SPACING = 0.25


class EarlyStop:
    """Knows where along the route each actor of an episode could still be hit."""

    def __init__(self, instance: ScenarioInstance) -> None:
        self._route, vehicle = instance.route, instance.scenario.ego.vehicle
        line, speed = instance.route.line.table, max(instance.route.speed, instance.start_speed)
        bend = max(
            abs(bend_at(line, s, 4.0)) for s in np.arange(instance.route.start - 5, instance.route.goal + 15, 2.0)
        )
        self._applies = bend < _TIGHTEST and bend * speed**2 < _GENTLE and (vehicle.actuator_delay <= 0.2 or not bend)
        self._applies &= not instance.scenario.story and all(map(_is_plain, instance.actors))
        # Recorded actors come and go, and a drive's ego can still fail to arrive when nothing can be hit any more.
        self._applies &= not instance.scenario.drive
        self._half_length = vehicle.length / 2 + _LANE_KEEPING
        strip = (instance.route.start - self._half_length, instance.route.goal + self._half_length + 0.2 * speed)
        self._threats = []
        for actor, placed in enumerate(instance.actors if self._applies else ()):
            end, reach = _extent(placed, instance.duration)
            last, furthest = _conflicts(placed.path.table, placed.start, end, *reach, line, *strip, vehicle.width / 2)
            if last > -math.inf:
                returns = placed.temperament.turn_back or any(event.do.turn_back for event in placed.script)
                self._threats.append((actor, placed, math.inf if returns else last, furthest))

    def __call__(self, truth: GroundTruth) -> bool:
        """Tell whether the rest of the episode is sure to be free of contact."""
        # The odometer says how far along its path an actor is, unless it can turn back.
        rear = truth.ego.station - self._half_length
        return self._applies and all(
            furthest < rear or placed.start + truth.actor_states.odometer[actor] > last
            for actor, placed, last, furthest in self._threats
        )


def _is_plain(placed: PlacedActor) -> bool:
    """Tell whether an actor's script gives its speeds and shifts as numbers, and leaves it on its path."""
    plain = (event.do.is_plain and not (event.parts or event.actor) for event in placed.script)
    return placed.centre == (0, 0) and all(plain)


def _extent(placed: PlacedActor, duration: float) -> tuple[float, tuple[float, float]]:
    """Return the furthest arc length that an actor can reach, and how far its box can lie from its path, m."""
    fastest = max([placed.speed, *((event.do.kph or 0) / 3.6 for event in placed.script)])
    shift = max((abs(event.do.shift or 0) for event in placed.script), default=0.0)
    half_length, half_width = placed.size[:2] / 2
    if placed.behaviour == "walker" and fastest:
        fastest, shift = max(fastest, 4.0), placed.leeway
    corners = np.abs(np.diff(placed.path.table[:, 3])).max() > 0.1
    if shift or (fastest and (corners or any(event.do.turn_back for event in placed.script))):
        # It may face any way.
        half_length = half_width = math.hypot(half_length, half_width)
    return min(placed.end + 0.1, placed.start + fastest * (duration + 0.1)), (half_length, half_width + shift)


@kernel
def _conflicts(
    path: Floats,
    start: float,
    end: float,
    half_length: float,
    half_width: float,
    route: Floats,
    strip_from: float,
    strip_to: float,
    ego_half_width: float,
) -> tuple[float, float]:
    """Return the last arc lengths, on the path and on the route, at which the actor may touch the ego's strip."""
    last = furthest = -np.inf
    for s in np.arange(start, end + _SPACING, _SPACING):
        x, y, heading = pose_at(path, s, 0.0)
        station, offset = project_between(route, x, y, strip_from - 20, strip_to + 20)
        angle = heading - pose_at(route, station, 0.0)[2]
        cos, sin, length = abs(math.cos(angle)), abs(math.sin(angle)), half_length + _SPACING
        along, across = length * cos + half_width * sin, length * sin + half_width * cos
        if abs(offset) < across + ego_half_width + _LANE_KEEPING and strip_from - along < station < strip_to + along:
            last, furthest = s + _SPACING, max(furthest, station + 1.2 * along)
    return last, furthest
