"""The ego's physics: a kinematic bicycle with actuator delay, a jerk limit and tyre friction."""

import math

import numpy as np

from jaywalk.core.arrays import Floats
from jaywalk.core.geometry.polyline import project_between
from jaywalk.core.jit import kernel
from jaywalk.core.records import DEFAULT_STEP_SECONDS, Ego
from jaywalk.core.world.rig import Vehicle
from jaywalk.core.world.road import Route

GRAVITY = 9.81
_SUBSTEPS = 10
_SUBSTEP = DEFAULT_STEP_SECONDS / _SUBSTEPS
_CORNERING_SHARE = 0.8
"""The share of the grip that steering may take. Brakes and motor get what is left of the friction circle."""


class Chassis:
    def __init__(self, vehicle: Vehicle, friction: float, route: Route, speed: float) -> None:
        self._route = route.line.table
        self._limits = np.array(
            [
                vehicle.wheelbase,
                vehicle.rear_axle,
                vehicle.max_accel,
                vehicle.max_decel,
                vehicle.max_jerk,
                vehicle.max_steer,
                vehicle.max_steer_rate,
                friction * GRAVITY,
            ]
        )
        self.ego = Ego(*route.line.pose(route.start), speed, 0.0, 0.0, route.start)
        self._state = np.array([*self.ego, 0.0])
        self._commands = np.zeros((round(vehicle.actuator_delay / _SUBSTEP) + _SUBSTEPS, 2))

    def step(self, accel: float, steer: float) -> Ego:
        _drive(self._state, self._commands, accel, steer, self._limits, self._route)
        self.ego = Ego(*self._state[:-1].tolist())
        return self.ego


@kernel
def _clip(value: float, limit: float) -> float:
    return min(max(value, -limit), limit)


@kernel
def _drive(state: Floats, commands: Floats, accel: float, steer: float, limits: Floats, route: Floats) -> None:
    """`state` is `Ego`'s fields and the actuators' effort. `commands` holds one row a substep, the oldest first."""
    wheelbase, rear_axle, max_accel, max_decel, max_jerk, max_steer, max_steer_rate, grip = limits
    x, y, heading, speed, _, wheels, station, effort = state
    commands[-_SUBSTEPS:, 0] = min(max(accel, -min(max_decel, grip)), max_accel)
    commands[-_SUBSTEPS:, 1] = _clip(steer, max_steer)
    actual = 0.0
    for substep in range(_SUBSTEPS):
        wheels += _clip(commands[substep, 1] - wheels, max_steer_rate * _SUBSTEP)
        curvature = _clip(math.tan(wheels) / wheelbase, _CORNERING_SHARE * grip / max(speed * speed, 1e-9))
        change = _clip(commands[substep, 0] - effort, max_jerk * _SUBSTEP)
        actual = _clip(effort + change / 2, math.sqrt(grip * grip - (curvature * speed * speed) ** 2))
        effort += change
        rolling = _SUBSTEP if actual >= 0.0 else min(_SUBSTEP, speed / -actual)
        distance = speed * rolling + actual * rolling * rolling / 2
        speed = speed + actual * rolling if rolling == _SUBSTEP else 0.0
        slip = math.atan(rear_axle * curvature)
        turn = distance * curvature * math.cos(slip)
        x += distance * math.cos(heading + slip + turn / 2)
        y += distance * math.sin(heading + slip + turn / 2)
        heading += turn
    commands[:-_SUBSTEPS] = commands[_SUBSTEPS:].copy()
    station = project_between(route, x, y, station - 5.0, station + 15.0)[0]
    state[:] = (x, y, heading, speed, actual if speed > 0.0 else 0.0, wheels, station, effort)
