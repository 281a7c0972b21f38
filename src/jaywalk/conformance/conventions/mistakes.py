"""The mistakes that can be made on the way from a point in the ego frame to a position in the world frame."""

from collections.abc import Callable, Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from jaywalk.core.arrays import Complexes
from jaywalk.core.records import Setup

FEET = 1 / 0.3048
UNITS = {1.0: "metres", 100.0: "centimetres", 1000.0: "millimetres", FEET: "feet"}
"""The names of units of length, by how many of them make a metre."""
_OLDEST = 10
_TO_WORLD = "Call jaywalk.to_world(points, context.ego) once, on points in the ego frame"

# Each mistake's words, with the function that undoes it.
_AXES: dict[str, Callable[[Complexes], Complexes]] = {
    "": lambda z: z,
    "y is mirrored in the {} frame, as in CARLA's left-handed axes. Negate it, since y points left of x": np.conj,
    "x and y are swapped in the {} frame. Swap them back": lambda z: 1j * z.conj(),
    "x is mirrored in the {} frame. Negate it": lambda z: -z.conj(),
    "x and y are both negated in the {} frame. Negate both": np.negative,
}
_SENSOR_AXES: dict[str, Callable[[Complexes], Complexes]] = {
    "they have a camera's axes, right and then forward. Take x = forward and y = -right": lambda z: -1j * z,
    "their axes are left and then backward. Take x = -backward and y = left": lambda z: 1j * z,
}
# From a reported position, the ego's position and its unit heading, back to the ego frame.
_TRANSFORMS: dict[str, Callable[[Complexes, Complexes, Complexes], Complexes]] = {
    "": lambda z, at, turn: (z - at) / turn,
    f"they are in the ego frame, not the world frame. {_TO_WORLD}": lambda z, at, turn: z,
    "they are transformed to the world frame twice. Leave what is in the world frame already as it is": (
        lambda z, at, turn: ((z - at) / turn - at) / turn
    ),
    f"they are rotated by the ego's heading, but not shifted by its position. {_TO_WORLD}": (
        lambda z, at, turn: z / turn
    ),
    f"they are shifted by the ego's position, but not rotated by its heading. {_TO_WORLD}": lambda z, at, turn: z - at,
    f"they are rotated the wrong way, by minus the ego's heading. {_TO_WORLD}": lambda z, at, turn: (z - at) * turn,
    f"they are shifted by the ego's position before they are rotated. {_TO_WORLD}": lambda z, at, turn: z / turn - at,
    f"points in the ego frame are taken for the world's, and transformed to the ego frame. {_TO_WORLD}": (
        lambda z, at, turn: z * turn + at
    ),
    f"they are rotated by the ego's heading as if that were in degrees. It is in radians. {_TO_WORLD}": (
        lambda z, at, turn: (z - at) / np.exp(1j * np.radians(np.angle(turn)))
    ),
}


class Convention(NamedTuple):
    """One choice of frame, axes and unit. The defaults are the right ones."""

    transform: str = ""
    axes: str = ""
    unit: float = 1.0
    axes_in_world: bool = False
    """Whether the axes are changed after the transform to the world frame, and not before it."""
    unit_in_world: bool = False

    @property
    def mistakes(self) -> list[str]:
        """A sentence and its mend for each thing that is wrong."""
        unit = f"they are in {UNITS[self.unit]}. Give metres" if self.unit != 1 else ""
        axes = self.axes.format("world" if self.axes_in_world else "ego")
        return [words for words in (self.transform, axes, unit) if words]

    def undo(self, reported: Complexes, ego: Complexes, ego_heading: Complexes) -> Complexes:
        """Return the (M,) points in the ego frame, m, that lead to the reported positions under this convention."""
        axes = (_AXES | _SENSOR_AXES)[self.axes]
        points = (axes(reported) if self.axes_in_world else reported) / (self.unit if self.unit_in_world else 1)
        points = _TRANSFORMS[self.transform](points, ego, ego_heading)
        return (points if self.axes_in_world else axes(points)) / (1 if self.unit_in_world else self.unit)


def conventions() -> Iterator[Convention]:
    """Yield the right convention, and then every wrong one."""
    for transform, axes, unit in product(_TRANSFORMS, _AXES | _SENSOR_AXES, UNITS):
        yield Convention(transform, axes, unit)
        if not transform and axes and axes in _AXES:
            yield Convention("", axes, unit, axes_in_world=True, unit_in_world=True)
        if not transform and unit != 1:
            yield Convention("", axes, unit, unit_in_world=True)


class Shift(NamedTuple):
    """A wrong origin or a wrong time. Either moves objects by only a little."""

    mistake: str = ""
    origin: complex = 0j
    """The point that positions were measured from, m, ego frame."""
    frame_age: int = 0
    """The age of the sensor data, in steps."""
    pose_age: int = 0
    """The age of the ego pose that was used to transform it, in steps."""
    is_guess: bool = False
    """Whether its origin is no known point of the vehicle."""

    @property
    def is_delay(self) -> bool:
        """Whether the whole output is old."""
        return self.frame_age == self.pose_age > 0


def shifts(setup: Setup) -> Iterator[Shift]:
    """Yield the small offsets that count as no mistake, and then every wrong origin and time."""
    yield from (Shift(origin=ahead) for ahead in (0.0, -0.25, 0.25))
    origins = {"the rear axle": complex(-setup.vehicle.rear_axle), "the front bumper": setup.vehicle.length / 2 + 0j}
    for sensor in setup.rig.sensors:
        origins[f"the sensor '{sensor.name}'"] = complex(sensor.calibration.x, sensor.calibration.y)
    centre = "The ego frame, `frame.points` and `context.ego` have their origin at the centre of the ego's box"
    for name, origin in origins.items():
        if abs(origin) >= 0.5:
            where = f"({origin.real:g}, {origin.imag:g}) m"
            yield Shift(f"their origin is {name}. {centre}, so add {where} in the ego frame", origin)
            yield Shift(f"the offset of {name}, {where}, is added once too often. {centre}", -origin)
    for ahead in (sign * half / 2 for half in range(2, 11) for sign in (1, -1)):
        words = f"they lie about {abs(ahead):g} m too far {'back' if ahead > 0 else 'ahead'}. {centre}"
        yield Shift(words, ahead, is_guess=True)
    for age in range(1, _OLDEST + 1):
        old = f"{age} step{'s' * (age > 1)} ({age * setup.dt:.2g} s) old"
        yield Shift(f"they are stale: the output is {old}. Answer each step from that step's input", 0j, age, age)
        yield Shift(
            f"they are stale: the sensor data is {old}, and the ego pose is not. Use this step's frame", 0j, age
        )
        yield Shift(f"they are stale: the ego pose is {old}. Transform with this step's `context.ego`", 0j, 0, age)
