"""Whether the ego did its job: it kept its speed and its lane, or something held it up. See docs/metrics.md."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from jaywalk.core.arrays import Bools, Floats
from jaywalk.core.geometry.polyline import pose_at, project_between
from jaywalk.core.jit import kernel
from jaywalk.core.records import Ego, Setup
from jaywalk.core.world.lane_keeping import bend_at
from jaywalk.core.world.large_objects import LARGE, part_in_the_way
from jaywalk.core.world.road import Light
from jaywalk.sim.actor_states import ActorStates

_SLOW_SHARE, _BLOCKING_SHARE = 0.5, 0.8
"""Shares of the set speed. The ego is slow below the first, and an actor holds it up below the second."""
_STANDING_SPEED, _PULLING_AWAY = 1.0, 0.5
"""A car that only creeps is standing, m/s. One that gains speed at this rate is on its way, m/s²."""
_MARGIN = 0.5
"""An actor this close to the strip that the ego sweeps is in its way, m.

That is not so on a recorded drive, where the route is known to lead past whatever stands beside it.
"""
_WAIT_SECONDS = 3.0
"""The ego may wait for an actor from this long before it is in the way, until this long after, s."""
_IDLE_SECONDS = 5.0
"""An ego that has stood this long for no reason has not done its job, whatever holds it up later, s."""
_CORNERING = 1.0
"""A bend is a reason to go no faster if it gives this sideways acceleration, m/s²."""


class Snapshot(NamedTuple):
    """The true state of the ego and the actors at one step."""

    ego: Ego
    actors: ActorStates


def reach(set_speed: float | Floats, speed: float | Floats = 0.0) -> Floats:
    """Return how far ahead of the bumper the ego has driven up to a thing, m. One that rolls will yet come closer."""
    return np.asarray(4.0 + set_speed + _WAIT_SECONDS * speed)


@dataclass(frozen=True, eq=False)
class Progress:
    """An ego's drive, with what stood in its way at each step."""

    setup: Setup
    ego: Floats
    """(S, 7) the fields of `Ego`."""
    blocking_speed: Floats
    """(S,) the speed along the route of the slowest thing in the way, m/s. It is infinite if nothing was."""
    reach: Floats
    """(S,) how far ahead of the bumper that was looked for, m."""
    set_speed: Floats
    """(S,) m/s."""

    @classmethod
    def of(cls, setup: Setup, ego: Floats, boxes: Floats, velocity: Floats, valid: Bools, speed: Floats) -> Self:
        """Take the actors' (S, N, 5) boxes and (S, N, 2) velocities, and the (S,) speeds that set the reach."""
        route, vehicle = setup.route, setup.vehicle
        set_speed = np.array([route.set_speed(step * setup.dt, s) for step, s in enumerate(ego[:, 6].tolist())], float)
        ahead, margin = reach(set_speed, speed), 0.0 if route.profile else _MARGIN
        limits = ahead + vehicle.length / 2, vehicle.width, margin, _BLOCKING_SHARE * set_speed
        blocking = _blocking_speeds(route.line.table, ego, boxes, velocity, valid, *limits)
        for station, signal in route.stops:
            for step in np.flatnonzero((ego[:, 6] < station) & (station < ego[:, 6] + limits[0])):
                if signal.light(float(step * setup.dt)) != Light.GREEN:
                    blocking[step] = 0.0
        return cls(setup, ego, blocking, ahead, set_speed)

    @classmethod
    def at_end(cls, history: Sequence[Snapshot], setup: Setup) -> Self:
        """Judge by the ego's last speed, so that a car which has stopped must really have come close."""
        ego = np.array([each.ego for each in history], float)
        boxes, velocity, valid = (
            np.stack([getattr(each.actors, name) for each in history]) for name in ("boxes", "velocity", "valid")
        )
        return cls.of(setup, ego, boxes, velocity, valid, np.full(len(ego), ego[-1, 3]))

    @property
    def held_up(self) -> Bools:
        """(S,) whether an actor or a traffic light was in the way at each step, or just before it."""
        window = np.ones(round(_WAIT_SECONDS / self.setup.dt) + 1)
        return np.convolve(np.isfinite(self.blocking_speed), window)[: len(self.ego)] > 0

    @property
    def unhindered(self) -> Bools:
        """(S,) whether the ego had no reason to be slower than its set speed: no obstacle, bend or slow start."""
        speed = self.ego[:, 3]
        bends = _sharpest_bends(self.setup.route.line.table, self.ego[:, 6].copy(), self.reach)
        in_bend = (speed >= _STANDING_SPEED) & (bends * speed**2 > _CORNERING)
        return ~(self.held_up | in_bend | (self.ego[:, 4] >= _PULLING_AWAY))

    @property
    def has_stalled(self) -> bool:
        """Whether the ego is slow for no reason at the end, was so for half of the time, or stood idle for long."""
        speed = self.ego[:, 3]
        idle = self.unhindered & (speed < _SLOW_SHARE * self.set_speed)
        if self.setup.route.profile:
            idle &= self.set_speed >= _STANDING_SPEED
        stood = np.count_nonzero(idle & (speed < _STANDING_SPEED)) * self.setup.dt
        return bool(idle[-1] or idle.mean() > 0.5 or stood > _IDLE_SECONDS)

    @property
    def waits(self) -> bool:
        """Whether the ego ends up standing before something that it drove up to, or following it no faster."""
        speed, ahead = self.ego[-1, 3], self.blocking_speed[-1]
        keeps_behind = speed < _STANDING_SPEED + (max(ahead, 0.0) if np.isfinite(ahead) else 0.0)
        is_slower = speed < _BLOCKING_SHARE * self.set_speed[-1]
        return bool(self.held_up[-1] and keeps_behind and is_slower and not self.has_stalled)


@kernel
def place_on_route(
    route: Floats, whole: Floats, station: float, ahead: float, width: float
) -> tuple[float, float, float, float]:
    """Return a (5,) ground box's arc length and offset on the route ahead, and its extents along and across, m.

    Of a large box, that is the part that is most in the way of an ego of this width.
    """
    box, s_from, s_to = (whole[0], whole[1], whole[2], whole[3], whole[4]), station - 10, station + ahead
    if max(box[3], box[4]) > LARGE:
        box = part_in_the_way(route, box, station, s_to, width)
    s, d = project_between(route, box[0], box[1], s_from, s_to)
    angle = box[2] - pose_at(route, s, 0.0)[2]
    cos, sin = abs(math.cos(angle)), abs(math.sin(angle))
    return s, d, box[3] * cos + box[4] * sin, box[3] * sin + box[4] * cos


@kernel
def _blocking_speeds(
    route: Floats,
    ego: Floats,
    boxes: Floats,
    velocity: Floats,
    valid: Bools,
    ahead: Floats,
    width: float,
    margin: float,
    fast: Floats,
) -> Floats:
    """(S,) the speed of the slowest actor that is under `fast`, and in the strip ahead or about to enter it."""
    speeds = np.full(len(ego), np.inf)
    for step, actor in np.ndindex(valid.shape):
        box, vx, vy, station = boxes[step, actor], velocity[step, actor, 0], velocity[step, actor, 1], ego[step, 6]
        furthest = ahead[step] + max(box[3], box[4]) + _WAIT_SECONDS * math.hypot(vx, vy)
        if not valid[step, actor] or math.hypot(box[0] - ego[step, 0], box[1] - ego[step, 1]) > furthest:
            continue
        s, d, length, breadth = place_on_route(route, box, station, float(ahead[step]) + 20, width)
        heading = pose_at(route, s, 0.0)[2]
        along, across = vx * math.cos(heading) + vy * math.sin(heading), vy * math.cos(heading) - vx * math.sin(heading)
        outside = abs(d) - (breadth + width) / 2 - margin
        enters = outside < 0 or (across * d < 0 and outside < _WAIT_SECONDS * abs(across))
        if enters and along < fast[step] and station < s < station + ahead[step] + length / 2:
            speeds[step] = min(speeds[step], along)
    return speeds


@kernel
def _sharpest_bends(route: Floats, stations: Floats, ahead: Floats) -> Floats:
    """(S,) the largest curvature of the route just ahead of each arc length, 1/m."""
    bends = np.zeros(len(stations))
    for step in range(len(stations)):
        for s in np.arange(stations[step], stations[step] + ahead[step], 4.0):
            bends[step] = max(bends[step], abs(bend_at(route, s, 4.0)))
    return bends
