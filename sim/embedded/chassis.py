"""The ego's physics: a kinematic bicycle with actuator delay, a jerk limit and tyre friction.

In reverse gear the heading is that of the travel, and the axle that does not steer lies ahead of the centre.
"""

import math

import numpy as np

from jaywalk.core.arrays import Floats
from jaywalk.core.geometry.polyline import project_between
from jaywalk.core.jit import tight_kernel
from jaywalk.core.records import DEFAULT_STEP_SECONDS, Ego
from jaywalk.core.world.lane_keeping import bend_at, slip_at
from jaywalk.core.world.rig import Vehicle
from jaywalk.core.world.road import Route

GRAVITY = 9.81
_LONGEST_SUBSTEP = 0.01
"""A step is divided into equal substeps that are at most this long, s."""
_CORNERING_SHARE = 0.8
"""The share of the grip that steering may take. Brakes and motor get what is left of the friction circle."""


class Chassis:
    """The ego's motion during one episode, in steps of `dt` seconds."""

    def __init__(
        self, vehicle: Vehicle, friction: float, route: Route, speed: float, dt: float = DEFAULT_STEP_SECONDS
    ) -> None:
        self._route, self._substeps = route.line.table, math.ceil(dt / _LONGEST_SUBSTEP - 1e-9)
        self._dt = dt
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
        if route.profile:
            # A recording may begin in the middle of a turn.
            steer = math.atan(vehicle.wheelbase * bend_at(self._route, route.start, 3.0))
            heading = self.ego.heading - slip_at(self._route, route.start, vehicle.rear_axle)
            self.ego = self.ego._replace(heading=heading, steer=min(max(steer, -vehicle.max_steer), vehicle.max_steer))
        self._state = np.array([*self.ego, 0.0])
        self._commands = np.zeros((round(vehicle.actuator_delay / (dt / self._substeps)) + self._substeps, 2))
        self._commands[:, 1] = self.ego.steer

    def set_friction(self, friction: float) -> None:
        """Change the tyres' friction coefficient from the next step on."""
        self._limits[-1] = friction * GRAVITY

    def step(self, accel: float, steer: float) -> Ego:
        """Hold a command, in m/s² and rad, for one step, and return the ego's new state."""
        advance_chassis(self._state, self._commands, accel, steer, self._limits, self._route, self._dt, self._substeps)
        self.ego = Ego(*self._state[:-1].tolist())
        return self.ego


@tight_kernel
def _clip(value: float, limit: float) -> float:
    return min(max(value, -limit), limit)


@tight_kernel
def advance_chassis(
    state: Floats, commands: Floats, accel: float, steer: float, limits: Floats, route: Floats, dt: float, substeps: int
) -> None:
    """Advance the ego by `dt`, in place.

    `state` is (8,): the fields of `Ego`, and the acceleration that the actuators apply. `commands` is the queue of
    delayed commands, with one row for each substep and the oldest first.
    """
    wheelbase, rear_axle, max_accel, max_decel, max_jerk, max_steer, max_steer_rate, grip = limits
    x, y, heading, speed, _, wheels, station, effort = state
    delayed, seconds, actual = len(commands) - substeps, dt / substeps, 0.0
    for row in range(delayed, len(commands)):
        commands[row, 0], commands[row, 1] = min(max(accel, -min(max_decel, grip)), max_accel), _clip(steer, max_steer)
    for substep in range(substeps):
        wheels += _clip(commands[substep, 1] - wheels, max_steer_rate * seconds)
        curvature = _clip(math.tan(wheels) / wheelbase, _CORNERING_SHARE * grip / max(speed * speed, 1e-9))
        change = _clip(commands[substep, 0] - effort, max_jerk * seconds)
        actual = _clip(effort + change / 2, math.sqrt(grip * grip - (curvature * speed * speed) ** 2))
        effort += change
        rolling = seconds if actual >= 0.0 else min(seconds, speed / -actual)
        distance = speed * rolling + actual * rolling * rolling / 2
        speed = speed + actual * rolling if rolling == seconds else 0.0
        slip = math.atan(rear_axle * curvature)
        turn = distance * curvature * math.cos(slip)
        x += distance * math.cos(heading + slip + turn / 2)
        y += distance * math.sin(heading + slip + turn / 2)
        heading += turn
    for row in range(delayed):
        commands[row, 0], commands[row, 1] = commands[row + substeps, 0], commands[row + substeps, 1]
    station = project_between(route, x, y, station - 5.0, station + max(15.0, 150.0 * dt))[0]
    for column, value in enumerate((x, y, heading, speed, actual if speed > 0.0 else 0.0, wheels, station, effort)):
        state[column] = value
