"""A road as a set of lane polylines, with its crossings and signals. World frame, flat ground."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any, Literal

from jaywalk.core.geometry.polyline import Polyline
from jaywalk.core.jit import anywhere
from jaywalk.core.world.speed_profile import SpeedProfile

KERB_HEIGHT = 0.12
"""Pavements stand this far above the carriageway, m."""

HEADROOM = 2.5
"""Roads whose heights differ by more than this, m, are on different levels."""

LaneKind = Literal["driving", "parking", "shoulder", "pavement"]
CARRIAGEWAY = ("driving", "parking", "shoulder")
Marking = Literal["none", "dashed", "solid"]


@dataclass(frozen=True, eq=False)
class Lane:
    """A strip of nearly constant width. Driving lanes point the way their traffic goes."""

    kind: LaneKind
    centre: Polyline
    width: float
    successors: tuple[int, ...] = ()
    """Indices into `Road.lanes`."""
    left_marking: Marking = "none"
    right_marking: Marking = "none"
    in_junction: bool = False
    """Lanes inside a junction overlap each other."""
    widening: float = 0.0
    """How much wider it is at its end than at its start, m. A lane that opens or closes is a chain of such strips."""
    heights: tuple[float, ...] = (0.0,)
    """The map's elevation at even steps from its start to its end, m. It only tells levels apart."""


@dataclass(frozen=True)
class Crossing:
    """A zebra crossing: a rectangle whose length lies along `heading`, the way people walk."""

    x: float
    y: float
    heading: float
    length: float
    width: float


class Light(IntEnum):
    """The colour that a traffic light shows."""

    GREEN = 0
    AMBER = 1
    RED = 2


AMBER_SECONDS, ALL_RED_SECONDS = 3.0, 2.0


@anywhere
def seconds_past_green(signal: Any, time: float) -> float:
    """Return how long ago a signal's green ended, which is negative while it is green.

    `signal` is a `Signal`, or in a kernel a record with the same timing fields.
    """
    late: float = (time - signal.green_from) % signal.cycle_seconds - signal.green_seconds
    return late


@dataclass(frozen=True)
class Signal:
    """A fixed-time traffic light, with its stop line at the end of a driving lane."""

    lane: int
    green_from: float
    """A time at which it turns green, s."""
    green_seconds: float
    cycle_seconds: float
    name: str = ""
    """Its id on an OpenDRIVE map."""

    def light(self, time: float) -> Light:
        """Return the colour that it shows at a time, s."""
        late = seconds_past_green(self, time)
        return Light.GREEN if late < 0 else Light.AMBER if late < AMBER_SECONDS else Light.RED

    def is_red(self, time: float) -> bool:
        """Tell whether it is red at a time, s."""
        return self.light(time) == Light.RED


@dataclass(frozen=True, eq=False)
class Road:
    """The map: lanes, zebra crossings and traffic lights.

    A pavement points so that the carriageway is on its left, and buildings stand on its right.
    """

    lanes: tuple[Lane, ...]
    crossings: tuple[Crossing, ...] = ()
    signals: tuple[Signal, ...] = ()
    left_hand_traffic: bool = False


@dataclass(frozen=True, eq=False)
class Route:
    """The line that the centre of the ego's box should follow."""

    line: Polyline
    start: float
    """Arc length of the ego's centre at time 0, m."""
    goal: float
    """Arc length at which the ego has arrived, m."""
    speed: float
    """The speed to hold where nothing is in the way, m/s. With a `profile`, it is the recording's usual speed."""
    stops: tuple[tuple[float, Signal], ...] = ()
    """Each stop line on the way: its arc length and its signal."""
    profile: SpeedProfile | None = None
    """On a recorded drive, how the recorded ego drove this route."""

    def set_speed(self, time: float, station: float) -> float:
        """Return the speed to hold at a time and an arc length, m/s. It is `speed` unless there is a `profile`."""
        return self.profile.set_speed(time, station) if self.profile else self.speed

    def has_arrived(self, time: float, station: float) -> bool:
        """Tell whether an ego at this arc length has reached the goal. A recording must be over as well."""
        return self.profile.has_arrived(time, station) if self.profile else station >= self.goal
