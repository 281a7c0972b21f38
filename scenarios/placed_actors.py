"""An actor placed in the world, ready for any simulator."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from jaywalk.core.arrays import Floats
from jaywalk.core.geometry.polyline import Polyline
from jaywalk.core.world.kinds import KIND_SIZE, Kind
from jaywalk.core.world.road import Signal
from jaywalk.scenarios.events import Event
from jaywalk.scenarios.schema import Temperament

USUAL_ACCEL = np.array([2.0, 3.5, 1.5, 3.0, 2.5, 2.0, 1.2, 1.0])
"""(kinds,) m/s²."""

_SIZE_SPREAD = KIND_SIZE * np.outer([0.09, 0.14, 0.04, 0.04, 0.06, 0.06, 0.03, 0.0], [1.0, 0.6, 1.0])
_CALM = Temperament()


@dataclass(frozen=True, eq=False)
class PlacedActor:
    name: str
    kind: Kind
    size: Floats
    """(3,) length, width and height, m."""
    path: Polyline
    start: float = 0.0
    """Arc length on the path at time 0, m."""
    end: float = math.inf
    """Arc length at which it stops, m."""
    speed: float = 0.0
    behaviour: Literal["scripted", "traffic", "walker"] = "scripted"
    temperament: Temperament = _CALM
    script: tuple[Event, ...] = ()
    """Every `meet` has become a time."""
    stop: tuple[float, Signal] | None = None
    """The stop line on its path: its arc length and its signal."""
    leeway: float = 0.6
    """How far a walker may step aside from its path, m."""
    look: int | None = None
    keeps_to_lane: bool = False
    """Whether its path is a lane's, which scenery leaves free anyway."""
    centre: tuple[float, float] = (0.0, 0.0)
    """Of its box, ahead and to the left of the point that follows the path, m."""
    directed: bool = False
    """Whether some event moves it."""

    @property
    def moves(self) -> bool:
        return self.speed > 0 or self.directed

    @property
    def first_pose(self) -> tuple[float, float, float]:
        """World x, y and heading of its box's centre at time 0."""
        x, y, heading = self.path.pose(self.start, self.centre[1])
        return x + self.centre[0] * math.cos(heading), y + self.centre[0] * math.sin(heading), heading


def draw_size(kind: Kind, rng: np.random.Generator) -> Floats:
    """(3,) a size near the usual one, m."""
    size: Floats = KIND_SIZE[int(kind)] + _SIZE_SPREAD[int(kind)] * (2 * rng.random() - 1)
    return size
