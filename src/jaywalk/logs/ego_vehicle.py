"""Chooses a vehicle that has the recorded ego's size, and can drive as that did."""

import math

import numpy as np

from jaywalk.core.errors import InputError
from jaywalk.core.world.rig import Vehicle
from jaywalk.scenarios.drives.encounters import EgoPath
from jaywalk.scenarios.drives.tables import TABLE_STEP_SECONDS

_BEND_METRES, _SPURT_SECONDS = 4.0, 2.0
"""Curvature and acceleration are taken over so much, since less would measure the poses' jitter."""
_RESERVE = 1.2
_MOST_STEER, _MOST_ACCEL = 1.2, 15.0


def _body(length: float, width: float) -> dict[str, float]:
    """Return the keys of a vehicle of this size, with the default one's proportions."""
    usual = Vehicle()
    if math.isclose(length, usual.length) and math.isclose(width, usual.width):
        return {}
    scale = length / usual.length
    return {
        "length": length,
        "width": width,
        "wheelbase": usual.wheelbase * scale,
        "rear_axle": usual.rear_axle * scale,
    }


def _steer_needed(vehicle: Vehicle, ego: EgoPath) -> float:
    """Return the steering angle that keeps the vehicle's centre on the tightest bend, rad."""
    turned = ego.frames(ego.arcs + _BEND_METRES)[:, 2] - ego.poses[:, 2]
    curvature = float(np.abs(turned).max()) / _BEND_METRES
    return math.atan2(vehicle.wheelbase * curvature, math.sqrt(max(1 - (vehicle.rear_axle * curvature) ** 2, 0.0)))


def _accel_needed(ego: EgoPath) -> float:
    speeds, steps = np.diff(ego.arcs) / TABLE_STEP_SECONDS, round(_SPURT_SECONDS / TABLE_STEP_SECONDS)
    return float((speeds[steps:] - speeds[:-steps]).max(initial=0.0)) / _SPURT_SECONDS


def vehicle_keys(length: float, width: float, ego: EgoPath) -> dict[str, float]:
    """Return the keys of `Vehicle` in which the recorded ego differs from the default one."""
    keys = _body(length, width)
    try:
        vehicle = Vehicle.model_validate(keys)
    except ValueError:
        problem = f"the ego is {length:g} m long and {width:g} m wide, which is no car. Check the units."
        raise InputError(problem) from None
    if (steer := min(_RESERVE * _steer_needed(vehicle, ego), _MOST_STEER)) > vehicle.max_steer:
        keys |= {"max_steer": steer, "max_steer_rate": vehicle.max_steer_rate * steer / vehicle.max_steer}
    if (accel := _accel_needed(ego)) > vehicle.max_accel:
        keys["max_accel"] = min(_RESERVE * accel, _MOST_ACCEL)
    return {key: round(value, 3) for key, value in keys.items()}
