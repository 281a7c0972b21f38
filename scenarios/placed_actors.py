"""Actors that are placed in the world, in a form that any simulator can take."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from jaywalk.core.arrays import Floats
from jaywalk.core.geometry.polyline import Polyline
from jaywalk.core.world.kinds import KIND_SIZE, Kind
from jaywalk.core.world.road import Signal
from jaywalk.scenarios.drives.recorded_motion import RecordedMotion
from jaywalk.scenarios.events import Event
from jaywalk.scenarios.schema import Temperament

USUAL_ACCEL = np.array([2.0, 3.5, 1.5, 3.0, 2.5, 2.0, 1.2, 1.0])
"""(kinds,) the default acceleration of each kind of actor, m/s²."""

_SIZE_SPREAD = KIND_SIZE * np.outer([0.09, 0.14, 0.04, 0.04, 0.06, 0.06, 0.03, 0.0], [1.0, 0.6, 1.0])
_DEFAULT_TEMPERAMENT = Temperament()


@dataclass(frozen=True, eq=False)
class PlacedActor:
    """An actor with its size, path and script resolved in the world frame."""

    name: str
    kind: Kind
    size: Floats
    """(3,) length, width and height, m."""
    path: Polyline
    start: float = 0.0
    """The arc length on its path at time 0, m."""
    end: float = math.inf
    """The arc length at which it stops, m."""
    speed: float = 0.0
    """The speed at time 0, m/s."""
    behaviour: Literal["scripted", "traffic", "walker"] = "scripted"
    temperament: Temperament = _DEFAULT_TEMPERAMENT
    script: tuple[Event, ...] = ()
    """Its events, with any `meet` condition replaced by a time."""
    stop: tuple[float, Signal] | None = None
    """The stop line on its path, as an arc length, m, and a signal."""
    leeway: float = 0.6
    """How far a walker may step aside from its path, m."""
    look: int | None = None
    """A number that fixes its appearance, or None to let the seed pick."""
    keeps_to_lane: bool = False
    """Whether its path follows a lane, so that scenery needs no extra room for it."""
    centre: tuple[float, float] = (0.0, 0.0)
    """How far the centre of its box lies ahead and to the left of the point that follows the path, m."""
    directed: bool = False
    """Whether some event moves it, or its recording does."""
    recorded: RecordedMotion | None = None
    """The motion that it follows in place of its path, if it comes from a recorded drive."""

    @property
    def moves(self) -> bool:
        """Whether it has a speed at time 0, or some event moves it."""
        return self.speed > 0 or self.directed

    @property
    def first_pose(self) -> tuple[float, float, float]:
        """The world x and y, m, and the heading, rad, of its box's centre at time 0."""
        x, y, heading = self.path.pose(self.start, self.centre[1])
        return x + self.centre[0] * math.cos(heading), y + self.centre[0] * math.sin(heading), heading


def draw_size(kind: Kind, rng: np.random.Generator) -> Floats:
    """Sample a (3,) length, width and height, m, near the usual size of a kind."""
    size: Floats = KIND_SIZE[int(kind)] + _SIZE_SPREAD[int(kind)] * (2 * rng.random() - 1)
    return size
