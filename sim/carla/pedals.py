"""Turns a commanded acceleration into throttle and brake, for a car whose engine and drag are not known."""

import math
from collections import deque

from jaywalk.core.world.rig import Vehicle
from jaywalk.sim.carla.messages import TICK_SECONDS

FULL_LOCK = math.radians(70)
"""The angle of the front wheels at a `steer` of 1, rad."""
_FULL_THROTTLE, _FULL_BRAKE = 4.0, 8.0
"""What the pedals roughly give, m/s². Feedback makes up the difference."""
_GAIN, _INTEGRAL_GAIN = 3.0, 3.0
_MAX_SPEED_ERROR = 0.6
"""How far the wanted speed may run from the real one, m/s, which limits the wind-up when the car cannot follow."""


def _usual_drag(speed: float) -> float:
    return 0.25 + 0.002 * speed**2


def acceleration_of(throttle: float, brake: float, speed: float) -> float:
    """Return roughly the acceleration, m/s², that pedals from 0 to 1 give a CARLA car at a speed, m/s."""
    return _FULL_THROTTLE * throttle - _FULL_BRAKE * brake - _usual_drag(speed)


class Actuators:
    """The delay, jerk limit and steering rate of the scenario's vehicle. CARLA's cars have none of their own."""

    def __init__(self, vehicle: Vehicle) -> None:
        self._vehicle, self._effort = vehicle, 0.0
        self._pending = deque([(0.0, 0.0)] * round(vehicle.actuator_delay / TICK_SECONDS))
        self.wheels = 0.0
        """The angle of the front wheels, rad."""

    def follow(self, accel: float, steer: float) -> float:
        """Take one tick's command, in m/s² and rad. Turn the wheels, and return the tick's mean acceleration."""
        self._pending.append((accel, steer))
        accel, steer = self._pending.popleft()
        jerk, turn = self._vehicle.max_jerk * TICK_SECONDS, self._vehicle.max_steer_rate * TICK_SECONDS
        self.wheels += min(max(steer - self.wheels, -turn), turn)
        change = min(max(accel - self._effort, -jerk), jerk)
        self._effort += change
        return self._effort - change * abs(change) / jerk / 2


class Pedals:
    """A PI controller for the speed that the commands add up to. The integral term learns the drag."""

    def __init__(self, speed: float) -> None:
        self._wanted, self._drag = speed, _usual_drag(speed)

    def press(self, accel: float, speed: float, dt: float) -> tuple[float, float]:
        """Return throttle and brake, from 0 to 1, for the next `dt` seconds. `accel` is in m/s², and `speed` in m/s."""
        self._wanted = min(max(self._wanted, speed - _MAX_SPEED_ERROR), speed + _MAX_SPEED_ERROR)
        speed_error = self._wanted - speed
        self._wanted = max(self._wanted + accel * dt, 0.0)
        if self._wanted == 0.0:
            return 0.0, 1.0 if speed < 0.5 else min(max(-accel, 3.0) / _FULL_BRAKE, 1.0)
        if abs(accel) < 2.5:
            self._drag = min(max(self._drag + _INTEGRAL_GAIN * speed_error * dt, -2.0), 3.0)
        effort = accel + self._drag + _GAIN * speed_error
        return min(max(effort / _FULL_THROTTLE, 0.0), 1.0), min(max(-effort / _FULL_BRAKE, 0.0), 1.0)
