"""Events, each a condition and an action. They make up an actor's script and a scenario's story."""

from collections.abc import Iterator
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from jaywalk.core.config.base import Config, Word
from jaywalk.scenarios.conditions import (
    EGO,
    Axes,
    Check,
    Condition,
)
from jaywalk.scenarios.spots import Spot, Trajectory
from jaywalk.scenarios.units import MAX_PLACES, Accel, Kph, Metres, Place, Places, Seconds

ENVIRONMENT = "environment"
"""The variable that holds the number of the latest change of environment, or 0 before the first."""
MAX_TRAILERS = 8
"""How many trailers may follow one another."""

Shape = Literal["linear", "cubic", "sine"]
SignedKph = Annotated[float, Field(ge=-250, le=250)]


class Pace(Config):
    """A target speed that is relative to another actor's speed."""

    of: str
    """The name of the other actor."""
    factor: float = Field(1.0, ge=0, le=100)
    """The factor that its speed is multiplied by."""
    plus_kph: float = Field(0.0, ge=-250, le=250)
    """The speed that is added after that, km/h."""
    keep: bool = False
    """Whether to go on following the other actor's speed. Otherwise it is read once."""
    reverses: bool = False
    """Whether a result below 0 makes the actor drive backwards. Otherwise it stops."""


class LaneChoice(Config):
    """A target lane, relative to the lane that an actor is in."""

    by: int = Field(0, ge=-20, le=20)
    """The number of lanes to the left, as that actor faces. Negative is to the right."""
    of: str | None = None
    """The actor from whose lane to count. The default is the one that changes lane."""
    id: int | None = None
    """The id of a lane on the OpenDRIVE road that the actor is on by then. It replaces `by` and `of`."""


class Offset(Config):
    """A lateral target on an OpenDRIVE map: from the centre of the actor's lane or of `lane`, or from an actor."""

    metres: float = Field(0.0, ge=-100, le=100)
    """The distance towards the road's rising t, m."""
    of: str | None = None
    """The actor from whose lateral position to count."""
    keep: bool = False
    """Whether the event goes on running, and follows that actor, until it is stopped."""


class Course(Config):
    """A new path, onto which the actor jumps at once."""

    path: Places = Field(min_length=2)
    """The places to go through, in straight lines."""
    start: float = Field(0.0, ge=0)
    """The distance along the path at which the actor starts, m."""
    beside: str | None = None
    """An actor whose pose at the event's start is the path's frame: x is ahead of it, and y to its left."""
    times: tuple[float, ...] = Field((), max_length=MAX_PLACES)
    """The time at which to be at each place, s from the event's start."""
    by_clock: bool = False
    """Whether `times` count from the episode's start instead."""
    lasts: bool = True
    """Whether the event runs until the end of the path. The actor goes straight on from there, unless `driving`."""
    headings_deg: tuple[float, ...] = Field((), max_length=MAX_PLACES)
    """The heading at each place, in degrees. By default the actor faces along the path."""

    @model_validator(mode="after")
    def _check_times(self) -> Self:
        if self.times and (len(self.times) != len(self.path) or list(self.times) != sorted(self.times)):
            raise ValueError("times needs one time for each place, in order")
        if len(self.headings_deg) not in (0, len(self.path)):
            raise ValueError("headings_deg needs one heading for each place")
        return self


class Arrival(Config):
    """Sets an actor's speed so that it reaches a place just as another actor reaches its own.

    If the other actor is the ego, it is assumed not to brake.
    """

    at: Place | Spot
    """The place on the actor's path to arrive at."""
    other: str = EGO
    """The name of the actor to synchronize with."""
    other_at: Place | Spot
    """The place that the other actor is at by then."""
    kph: SignedKph | None = None
    """The speed on arrival, km/h."""
    steady: float = Field(0.0, ge=0, le=10_000)
    """The last part of the approach, over which that speed is held, m."""
    steady_seconds: Seconds = 0.0
    """A time for which it is held in addition, s."""
    factor: float = Field(0.0, ge=0, le=100)
    """A factor on the other actor's speed, which is added to `kph`."""


class Spacing(Config):
    """A longitudinal gap to another actor. Without `accel` or `decel`, the actor jumps there."""

    to: str
    """The name of the other actor."""
    metres: float = Field(0.0, ge=0, le=10_000)
    """The fixed part of the gap, m."""
    seconds: Seconds = 0.0
    """A time gap, s, which is multiplied by the other actor's speed and added to `metres`."""
    side: Word[Literal["ahead", "behind", "either"]] = "either"
    """Whether to be ahead of the other actor, behind it, or on whichever side the actor is."""
    between_boxes: bool = True
    """Whether the gap is between bounding boxes. Otherwise it is between the points that follow the paths."""
    accel: Accel | None = None
    """The highest acceleration, m/s². The default is `decel`."""
    decel: Accel | None = None
    """The highest deceleration, m/s². The default is `accel`."""
    max_kph: Kph = 250.0
    """The highest speed, km/h."""
    keep: bool = False
    """Whether to go on keeping the gap once it is reached."""
    axes: Word[Axes] = "path"
    """What the gap is measured along: the actor's heading, its path, its lane, or the road's reference line."""
    jerk: tuple[Annotated[float, Field(gt=0)] | None, Annotated[float, Field(gt=0)] | None] = (None, None)
    """How fast the acceleration may rise and fall, m/s³."""


class Abreast(Config):
    """A lateral gap to another actor. Without `speed` or `accel`, the actor jumps there."""

    to: str
    """The name of the other actor."""
    metres: float = Field(0.0, ge=0, le=100)
    """The gap, m."""
    side: Word[Literal["left", "right", "either"]] = "either"
    """Whether to be on the other actor's left, on its right, or on whichever side the actor is."""
    between_boxes: bool = True
    """Whether the gap is between bounding boxes. Otherwise it is between the points that follow the paths."""
    axes: Word[Axes] = "path"
    """What the gap is measured across: the actor's heading, its path, its lane, or the road's reference line."""
    speed: float | None = Field(None, gt=0)
    """The highest lateral speed, m/s."""
    accel: Accel | None = None
    """The highest lateral acceleration, m/s²."""
    keep: bool = False
    """Whether to go on keeping the gap once it is reached."""


class Driving(Config):
    """Has an actor drive as OpenSCENARIO's entities do.

    Past the ends of its path, it keeps to the lanes of an OpenDRIVE map, and it halts where the road ends.
    """

    max_kph: float | None = Field(None, gt=0)
    """The highest speed, km/h."""
    accel: float | None = Field(None, gt=0)
    """The highest acceleration, m/s². It limits neither a change that is immediate nor a timetable."""
    decel: float | None = Field(None, gt=0)
    """The highest deceleration, m/s²."""
    goal: Place | None = None
    """Where its path is a route to, which it still goes to after a lane change."""


class Coupling(Config):
    """Makes an actor the trailer of another."""

    to: str | None = None
    """The actor that tows it. Without one, it is uncoupled and stands."""
    hitch: Metres = 0.0
    """How far the hitch is ahead of the point of the towing actor that follows its path, m."""
    coupler: float = Field(1.0, gt=0, le=100)
    """How far the coupler is ahead of the trailer's axle, m."""


class Change(Config):
    """A change to a variable, which becomes `times` * its value + `plus`."""

    name: str
    """The name of the variable."""
    times: float = 0.0
    """The factor on the old value. With 0, the variable is set to `plus`."""
    plus: float = 0.0
    """The number to add."""


class Action(Config):
    """What an event does: change an actor's speed, lateral offset, path or behaviour, or change a variable."""

    kph: SignedKph | None = None
    """The target speed, km/h. Below 0, the actor drives backwards."""
    pace: Pace | None = None
    """A target speed that is relative to another actor's."""
    accel: Accel | None = None
    """The peak rate of the speed change, m/s². The default is the usual one for the actor's kind."""
    run_up: float | None = Field(None, gt=0, le=10_000)
    """The distance that the speed change takes, m."""
    seconds: Seconds | None = None
    """The time that the speed change takes, s. With 0 it is immediate."""
    shape: Word[Shape] = "linear"
    """The profile of the speed change over time."""
    hold_seconds: Seconds = 0.0
    """How long the event goes on running after the speed change, s."""
    hold_metres: float = Field(0.0, ge=0, le=10_000)
    """How far the event goes on running after the speed change, m."""
    arrive: Arrival | None = None
    """Reach a place just as another actor reaches its own."""
    spacing: Spacing | None = None
    """Take up or keep a gap to another actor."""
    shift: float | None = Field(None, ge=-100, le=100)
    """The target lateral offset, m to the left of the path, or of the centre of `lane`."""
    lane: LaneChoice | None = None
    """The lane to change to."""
    shift_seconds: Seconds = 2.0
    """The time that the lateral move takes, s."""
    shift_metres: float | None = Field(None, gt=0, le=10_000)
    """The distance driven during the lateral move, m. It replaces `shift_seconds`."""
    shift_speed: float | None = Field(None, gt=0, le=100)
    """The peak lateral speed, m/s. It replaces `shift_seconds`."""
    shift_accel: Accel | None = None
    """The peak lateral acceleration, m/s². It replaces `shift_seconds`."""
    shift_shape: Word[Shape] = "sine"
    """The profile of the lateral move over time."""
    turn_back: bool = False
    """Whether to stop, turn round and go back along the path."""
    follow: Course | None = None
    """A new path to follow."""
    behaviour: Word[Literal["scripted", "traffic"]] | None = None
    """The behaviour to switch to."""
    variable: Change | None = None
    """A change to one of the scenario's variables."""
    exact: bool = False
    """Whether the speed change ignores the acceleration limits of `driving`."""
    offset: Offset | None = None
    """A lateral target in the coordinates of the road, which replaces `shift`."""
    abreast: Abreast | None = None
    """Take up or keep a lateral gap to another actor."""
    trajectory: Trajectory | None = None
    """A new path to follow, which is worked out when the event starts."""
    teleport: Spot | None = None
    """A pose to jump to. The actor follows the lane from there, or goes straight if it faces across it."""
    route: tuple[Spot, ...] = Field((), max_length=1000)
    """Waypoints to drive through along the lanes of an OpenDRIVE map, or a single goal."""
    face_deg: float | None = None
    """A heading that the actor takes at once, and keeps until it moves, in degrees."""
    driving: Driving | None = None
    """Keep to the lanes, and to limits, from now on."""
    couple: Coupling | None = None
    """Become a trailer, or cease to be one."""
    nominal: bool = False
    """Whether this is an action of the ego that only takes its time. An unseen copy of the ego carries it out."""

    @model_validator(mode="after")
    def _check_choices(self) -> Self:
        timed = self.follow if self.follow and self.follow.times else None
        for names, given in (
            ("accel, run_up and seconds", (self.accel, self.run_up, self.seconds)),
            ("kph, pace, arrive, spacing and follow.times", (self.kph, self.pace, self.arrive, self.spacing, timed)),
            ("shift_metres, shift_speed and shift_accel", (self.shift_metres, self.shift_speed, self.shift_accel)),
            ("shift, offset and abreast", (self.shift, self.offset, self.abreast)),
            (
                "follow, trajectory, teleport and route",
                (self.follow, self.trajectory, self.teleport, self.route or None),
            ),
        ):
            if sum(value is not None for value in given) > 1:
                raise ValueError(f"give only one of {names}")
        if self.run_up is not None and self.kph is None and self.pace is None:
            raise ValueError("run_up needs a kph")
        return self

    @property
    def moves(self) -> bool:
        """Whether it affects an actor, and not only a variable."""
        return not self.nominal and self != Action(variable=self.variable)

    @property
    def followed(self) -> list[str | None]:
        """The actors whose motion it depends on, apart from `lane.of` and `arrive.other`. Some may be None."""
        arrival = (self.arrive.at, self.arrive.other_at) if self.arrive else ()
        vertices = self.trajectory.vertices if self.trajectory else ()
        towards = (self.spacing, self.abreast, self.couple, self.teleport, *self.route, *vertices, *arrival)
        names = [getattr(self.pace, "of", None), getattr(self.offset, "of", None), getattr(self.follow, "beside", None)]
        names += [getattr(each, "to", None) for each in towards]
        return [name for name in dict.fromkeys(names) if not (self.nominal and name == EGO)]

    @property
    def is_plain(self) -> bool:
        """Whether it gives its speed and its shift as numbers, and leaves the actor to go forwards on its path."""
        open_ended = (self.pace, self.arrive, self.spacing, self.lane, self.follow, self.offset, self.abreast)
        elsewhere = (self.trajectory, self.teleport, self.route, self.driving, self.couple, self.face_deg is not None)
        return not any((*open_ended, *elsewhere)) and (self.kph or 0.0) >= 0.0


class Event(Config):
    """An action that starts when a condition holds. It may contain further events."""

    name: str | None = None
    """A unique name, by which checks refer to this event."""
    when: Condition = Condition()
    """The condition that starts it. By default it starts at once."""
    actor: str | None = None
    """The actor that it applies to. The default is the enclosing event's actor, or the script's."""
    do: Action = Action()
    """The action."""
    parts: tuple["Event", ...] = Field((), max_length=5000)
    """Nested events, which all start waiting when this one begins. It is done when they all are."""
    until: Condition | None = None
    """A condition that stops it and its parts."""
    times: int = Field(1, ge=1, le=2**62)
    """The number of times that it may run."""
    priority: Word[Literal["parallel", "override", "skip"]] = "parallel"
    """Whether it runs alongside the other parts of its enclosing event, stops them, or waits for them to end."""

    def walk(self, actor: str) -> Iterator[tuple["Event", str]]:
        """Yield this event and all nested ones, each with the name of its actor. `actor` is the default."""
        yield self, self.actor or actor
        for part in self.parts:
            yield from part.walk(self.actor or actor)

    def checks(self, actor: str) -> list[Check]:
        """Return all the checks of its `when` and `until` conditions."""
        conditions = (condition for condition in (self.when, self.until) if condition)
        return [check for condition in conditions for group in condition.groups(actor) for check in group]
