"""The observations of a learned policy: tracks and forecasts, or raw sensor data, but never ground truth."""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
from gymnasium import spaces

from jaywalk.agents.raster import Raster
from jaywalk.agents.vectors import EGO_VALUES, Threats, Vector, ego_values
from jaywalk.core.errors import InputError, unknown
from jaywalk.core.records import Context, Forecasts, Tracks
from jaywalk.core.world.rig import Rig


class Observation(Protocol):
    """Turns one step's input into an element of its Gymnasium `space`."""

    space: spaces.Space[Any]

    def __call__(self, tracks: Tracks, forecasts: Forecasts, context: Context) -> Any:
        """Return this step's observation."""


class Sensors:
    """The `sensors` observation: each camera's image, the LiDAR's points, and the ego's values."""

    def __init__(self, rig: Rig) -> None:
        parts: dict[str, spaces.Space[Any]] = {"ego": spaces.Box(-1.0, 1.0, (EGO_VALUES,), np.float32)}
        parts |= {f"camera_{c.name}": spaces.Box(0, 255, (c.height, c.width, 3), np.uint8) for c in rig.cameras}
        if lidar := rig.lidar:
            self._reach = lidar.range + 80
            parts["lidar"] = spaces.Box(-self._reach, self._reach, (lidar.beams * lidar.columns, 4), np.float32)
        self._rig = rig
        self.space: spaces.Space[Any] = spaces.Dict(parts)

    def __call__(self, tracks: Tracks, forecasts: Forecasts, context: Context) -> dict[str, Any]:
        """Return copies of the sensor data, with the points padded with zeros to a fixed length."""
        values: dict[str, Any] = {"ego": ego_values(context, EGO_VALUES)}
        values |= {f"camera_{c.name}": context.frame.image(n).copy() for n, c in enumerate(self._rig.cameras)}
        if lidar := self._rig.lidar:
            points = values["lidar"] = np.zeros((lidar.beams * lidar.columns, 4), np.float32)
            points[: len(context.frame.points)] = context.frame.points[: len(points)]
        return values


OBSERVATIONS: dict[str, Callable[[Rig], Observation]] = {
    "vector": Vector,
    "threats": Threats,
    "raster": Raster,
    "sensors": Sensors,
}


def observation_named(name: str, rig: Rig) -> Observation:
    """Build the observation that has this name, or raise `InputError`."""
    if name not in OBSERVATIONS:
        raise unknown("observation", str(name), OBSERVATIONS)
    return OBSERVATIONS[name](rig)


def observation_for(space: spaces.Space[Any], rig: Rig) -> Observation:
    """Return the observation that a policy with this space was trained on.

    The order of axes is ignored, because Stable-Baselines3 moves an image's channels to the front.
    """

    def shapes(each: spaces.Space[Any]) -> Any:
        return {k: shapes(v) for k, v in each.items()} if isinstance(each, spaces.Dict) else sorted(each.shape or ())

    for kind in OBSERVATIONS.values():
        if shapes((observation := kind(rig)).space) == shapes(space):
            return observation
    raise InputError(f"the policy observes {space}, which is none of jaywalk/Drive-v0's observations with this rig.")
