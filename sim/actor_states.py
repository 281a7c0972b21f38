"""Actors and props as upright boxes, and the solid parts within each box that block a sensor's view."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from jaywalk.core.arrays import Bools, Floats, Ints, Rows
from jaywalk.core.jit import kernel
from jaywalk.core.world.kinds import Kind

ABSENT_DISTANCE = 1e6
"""An actor that is placed this far from the ego is not in the scene, m. It is also the least gap to such an actor."""


@dataclass(frozen=True, eq=False)
class ActorStates(Rows):
    """The state of all actors at one step. An actor's id is its row, for the whole episode."""

    kind: Ints
    """(N,) `Kind`."""
    position: Floats
    """(N, 3) centre of the box's bottom face, m, world frame."""
    heading: Floats
    """(N,) rad, anticlockwise from x."""
    size: Floats
    """(N, 3) length, width and height, m."""
    velocity: Floats
    """(N, 2) m/s, world frame."""
    accel: Floats
    """(N,) acceleration along the heading, m/s². It switches the brake lamps."""
    odometer: Floats
    """(N,) distance moved so far, m. It animates legs, pedals and wheels."""
    look: Ints
    """(N,) seed of the appearance: build, skin, hair, clothes, paint."""
    valid: Bools = None  # type: ignore[assignment]
    """(N,) whether the actor is in the scene. One that is not cannot be seen or hit. By default all are."""

    def __post_init__(self) -> None:
        if self.valid is None:
            object.__setattr__(self, "valid", np.ones(len(self.kind), np.bool_))

    @property
    def boxes(self) -> Floats:
        """(N, 5) ground boxes, world frame."""
        return _ground_boxes(self.position, self.heading, self.size)


@kernel
def _ground_boxes(position: Floats, heading: Floats, size: Floats) -> Floats:
    boxes = np.empty((len(heading), 5))
    for i in range(len(heading)):
        boxes[i] = (position[i, 0], position[i, 1], heading[i], size[i, 0], size[i, 1])
    return boxes


class Prop(IntEnum):
    """The kinds of static scenery."""

    BUILDING = 0
    TREE = 1
    LAMP = 2
    SIGN = 3
    SIGNAL = 4
    BIN = 5
    BENCH = 6
    BOLLARD = 7
    HEDGE = 8
    KIOSK = 9


@dataclass(frozen=True, eq=False)
class Props(Rows):
    """Static scenery, which is not a road user."""

    kind: Ints
    """(N,) `Prop`."""
    position: Floats
    """(N, 3) centre of the box's bottom face, m, world frame."""
    heading: Floats
    """(N,) rad, anticlockwise from x."""
    size: Floats
    """(N, 3) length, width and height, m."""
    look: Ints
    """(N,) seed of the appearance."""

    @classmethod
    def empty(cls) -> "Props":
        """Return a table without any props."""
        return cls(np.empty(0, np.int64), np.empty((0, 3)), np.empty(0), np.empty((0, 3)), np.empty(0, np.int64))


Cuboid = tuple[float, float, float, float, float]
"""Back, front, half width, bottom and top, as shares of a body's size. Back and front run from -0.5 to 0.5."""

_WHOLE: Cuboid = (-0.5, 0.5, 0.5, 0.0, 1.0)
_PERSON: list[Cuboid] = [(-0.22, 0.22, 0.4, 0.0, 0.85), (-0.16, 0.16, 0.16, 0.85, 1.0)]
_POLE: list[Cuboid] = [(-0.06, 0.06, 0.15, 0.0, 1.0)]

ACTOR_PARTS: dict[Kind, list[Cuboid]] = {
    Kind.ADULT: _PERSON,
    Kind.CHILD: _PERSON,
    Kind.CYCLIST: [(-0.2, 0.1, 0.35, 0.2, 1.0), (-0.5, 0.5, 0.05, 0.0, 0.4)],
    Kind.MOTORCYCLIST: [(-0.25, 0.1, 0.35, 0.4, 1.0), (-0.5, 0.5, 0.25, 0.0, 0.55)],
    Kind.CAR: [(-0.5, 0.5, 0.5, 0.0, 0.6), (-0.36, 0.14, 0.43, 0.6, 1.0)],
    Kind.VAN: [(-0.5, 0.5, 0.5, 0.0, 0.5), (-0.5, 0.28, 0.48, 0.5, 1.0)],
    Kind.BUS: [_WHOLE],
    Kind.OBSTACLE: [_WHOLE],
}
"""Visibility is computed on these parts, without rendering, so the meshes must keep close to them."""

PROP_PARTS: dict[Prop, list[Cuboid]] = {
    Prop.BUILDING: [_WHOLE],
    Prop.TREE: [(-0.04, 0.04, 0.04, 0.0, 0.45), (-0.35, 0.35, 0.35, 0.45, 0.95)],
    Prop.LAMP: _POLE,
    Prop.SIGN: _POLE,
    Prop.SIGNAL: _POLE,
    Prop.BIN: [_WHOLE],
    Prop.BENCH: [(-0.5, 0.5, 0.5, 0.4, 0.9)],
    Prop.BOLLARD: [_WHOLE],
    Prop.HEDGE: [_WHOLE],
    Prop.KIOSK: [_WHOLE],
}


def part_table(parts: dict[Kind, list[Cuboid]] | dict[Prop, list[Cuboid]]) -> Floats:
    """Return the parts as a (kinds, 2, 5) array for kernels. An unused second part is all zero."""
    table = np.zeros((len(parts), 2, 5))
    for kind, boxes in parts.items():
        table[kind, : len(boxes)] = boxes
    return table
