"""A road as a set of lane polylines, with its crossings and signals. World frame, flat ground."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

from jaywalk.core.geometry.polyline import Polyline

KERB_HEIGHT = 0.12
"""Pavements stand this far above the carriageway, m."""

LaneKind = Literal["driving", "parking", "shoulder", "pavement"]
CARRIAGEWAY = ("driving", "parking", "shoulder")
Marking = Literal["none", "dashed", "solid"]


@dataclass(frozen=True, eq=False)
class Lane:
    """A strip of constant width. Driving lanes point the way their traffic goes."""

    kind: LaneKind
    centre: Polyline
    width: float
    successors: tuple[int, ...] = ()
    """Indices into `Road.lanes`."""
    left_marking: Marking = "none"
    right_marking: Marking = "none"
    in_junction: bool = False
    """Lanes inside a junction overlap each other."""


@dataclass(frozen=True)
class Crossing:
    """A zebra crossing: a rectangle whose length lies along `heading`, the way people walk."""

    x: float
    y: float
    heading: float
    length: float
    width: float


class Light(IntEnum):
    GREEN = 0
    AMBER = 1
    RED = 2


AMBER_SECONDS = 3.0


@dataclass(frozen=True)
class Signal:
    """A fixed-time traffic light, with its stop line at the end of a driving lane."""

    lane: int
    green_from: float
    """A moment at which it turns green, s."""
    green_seconds: float
    cycle_seconds: float

    def light(self, time: float) -> Light:
        phase = (time - self.green_from) % self.cycle_seconds
        if phase < self.green_seconds:
            return Light.GREEN
        return Light.AMBER if phase < self.green_seconds + AMBER_SECONDS else Light.RED

    def is_red(self, time: float) -> bool:
        return self.light(time) == Light.RED


@dataclass(frozen=True, eq=False)
class Road:
    """Pavements point so that the carriageway is on their left, and what is built stands on their right."""

    lanes: tuple[Lane, ...]
    crossings: tuple[Crossing, ...] = ()
    signals: tuple[Signal, ...] = ()


@dataclass(frozen=True, eq=False)
class Route:
    """The line that the centre of the ego's box should follow."""

    line: Polyline
    start: float
    """Arc length of the ego's centre at time 0, m."""
    goal: float
    """Arc length at which the episode is won, m."""
    speed: float
    """The speed to hold where nothing is in the way, m/s."""
    stops: tuple[tuple[float, Signal], ...] = ()
    """Each stop line on the way: its arc length and its signal."""
