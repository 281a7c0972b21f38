"""The action spaces of a learned policy: a pedal and optionally a steering wheel, continuous or discrete."""

import math
from typing import Any, Self

import numpy as np
from gymnasium import spaces

from jaywalk.core.errors import InputError, unknown
from jaywalk.core.records import Control
from jaywalk.core.world.rig import Vehicle

PEDALS = (-1.0, -0.6, -0.3, -0.1, 0.0, 0.3, 0.8)
WHEELS = (-0.5, -0.1, 0.0, 0.1, 0.5)
KINDS = ("continuous", "discrete")


class Actions:
    """An action space. The pedal runs from -1 (full brake) to 1 (full power), and the wheel from right to left."""

    def __init__(self, kind: str = "continuous", steering: bool = False) -> None:
        if kind not in KINDS:
            raise unknown("kind of action", str(kind), KINDS)
        self._count, self._choices = 1 + steering, None
        self.space: spaces.Space[Any] = spaces.Box(-1.0, 1.0, (self._count,), np.float32)
        if kind == "discrete":
            self._choices = [[p, w] for p in PEDALS for w in WHEELS] if steering else [[p] for p in PEDALS]
            self.space = spaces.Discrete(len(self._choices))

    @classmethod
    def for_space(cls, space: spaces.Space[Any]) -> Self:
        """Return the actions that have this Gymnasium space, or raise `InputError`."""
        for actions in (cls(kind, steering) for kind in KINDS for steering in (False, True)):
            if actions.space == space:
                return actions
        raise InputError(f"the policy acts in {space}, which is none of jaywalk/Drive-v0's action spaces.")

    def control(self, action: Any, vehicle: Vehicle) -> Control:
        """Check an action, clip it to the space, and scale it to the vehicle's limits."""
        values = np.asarray(action, dtype=float).ravel().tolist()
        if self._choices:
            if len(values) != 1 or values[0] not in range(len(self._choices)):
                raise InputError(f"an action is a whole number from 0 to {len(self._choices) - 1}, not {action!r}.")
            values = self._choices[int(values[0])]
        elif len(values) != self._count or not math.isfinite(sum(values)):
            raise InputError(f"an action is an array of shape ({self._count},) with finite numbers, not {action!r}.")
        pedal, wheel = min(max(values[0], -1.0), 1.0), min(max(values[-1], -1.0), 1.0)
        accel = pedal * (vehicle.max_accel if pedal > 0 else vehicle.max_decel)
        return Control(accel, wheel * vehicle.max_steer if self._count == 2 else None)
