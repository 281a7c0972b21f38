"""Events: a condition, then an action. They make up an actor's script and a scenario's story."""

from collections.abc import Iterator
from typing import Literal, Self, get_args

from pydantic import Field, model_validator

from jaywalk.core.config.base import Config, Word
from jaywalk.scenarios.units import MAX_PLACES, Accel, Kph, Metres, Place, Places, Seconds

EGO = "ego"

Clock = Literal["time", "waited", "variable"]
Progress = Literal["waiting", "running", "done", "starts", "ends", "stops", "skips"]
Motion = Literal["speed", "accel", "travelled", "standing"]
Relation = Literal["speed_over", "distance", "headway", "ttc", "ahead", "seconds_ahead"]
Rule = Literal["<", "<=", "==", "!=", ">=", ">"]
Edge = Literal["none", "rising", "falling", "both", "once"]
Way = Literal["straight", "along", "across"]
Shape = Literal["linear", "cubic", "sine"]


class Check(Config):
    """Compares one quantity with a value. Units are m, s, m/s and m/s²."""

    of: Word[Literal[Clock, Progress, Motion, Relation]]
    rule: Rule = ">="
    value: float = 1.0
    name: str | None = None
    """The event or variable that is meant."""
    actors: tuple[str, ...] = Field((), max_length=100)
    """Whose quantity it is. By default the event's own actor's, or else the ego's."""
    every: bool = False
    """Whether it must hold for all of `actors`, not just for one."""
    to: str | None = None
    """The other actor, in a relation."""
    place: Place | None = None
    """In place of `to`."""
    way: Word[Way] = "straight"
    """Along and across are by the actor's heading."""
    by_path: bool = False
    """Along and across are by the actor's path instead."""
    between_boxes: bool = True
    """Otherwise distances are between the points that the actors' paths place."""
    edge: Word[Edge] = "none"
    """`rising` holds only as the comparison turns true; `once` from then on."""
    delay: Seconds = 0.0

    @model_validator(mode="after")
    def _check_subject(self) -> Self:
        if (self.name is None) == (self.of in ("variable", *get_args(Progress))):
            raise ValueError("name goes with a variable or an event's progress, and with nothing else")
        others = (self.to is not None) + (self.place is not None)
        if others != (self.of in get_args(Relation)):
            raise ValueError("a relation takes one of to and place, and other quantities take neither")
        return self


class Meeting(Config):
    """Start so as to be hit by an ego that never brakes."""

    impact: float = Field(50.0, ge=-500, le=500)
    """Where across the ego's width, in percent from the side that the actor comes from."""
    reference: float = Field(0.0, ge=-15, le=15)
    """The point of the actor that `impact` places, m ahead of its box's centre."""


class Condition(Config):
    """All the keys given must hold, or one of them with `any`. With no key it holds at once."""

    time: Seconds | None = None
    after: Seconds | None = None
    """Seconds since the script's previous event, or since the enclosing event began."""
    travelled: float | None = Field(None, ge=0)
    """Metres that the actor has moved."""
    ego_within: Metres | None = None
    """The ego's front is less than this many metres, along its route, short of the actor."""
    ego_seconds: Seconds | None = None
    """The ego would reach the actor in less than this time at its present speed."""
    meet: Meeting | None = None
    checks: tuple[Check, ...] = Field((), max_length=100)
    any: bool = False
    or_else: tuple["Condition", ...] = Field((), max_length=100)
    """Any of these will do instead."""

    def groups(self, actor: str) -> list[list[Check]]:
        """As checks alone: the condition holds when all the checks of some group do."""
        checks = list(self.checks)
        for of, value in (("time", self.time), ("waited", self.after), ("travelled", self.travelled)):
            if value is not None:
                checks.append(Check(of=of, value=value))
        for of, value in (("ahead", self.ego_within), ("seconds_ahead", self.ego_seconds)):
            if value is not None:
                checks.append(Check(of=of, rule="<=", value=value, actors=(EGO,), to=actor))
        own = [[check] for check in checks] if self.any and checks else [checks]
        return own + [group for other in self.or_else for group in other.groups(actor)]


class Pace(Config):
    """A speed taken from another actor's."""

    of: str
    factor: float = Field(1.0, ge=0, le=100)
    plus_kph: float = Field(0.0, ge=-250, le=250)
    keep: bool = False
    """Go on following that speed."""


class LaneChoice(Config):
    by: int = Field(0, ge=-20, le=20)
    """This many lanes to the left."""
    of: str | None = None
    """Of this actor's lane, as it faces. By default the actor's own."""


class Course(Config):
    """A new path. The actor is put on it at once."""

    path: Places = Field(min_length=2)
    start: float = Field(0.0, ge=0)
    """How far along it, m."""
    beside: str | None = None
    """Its x and y are ahead and to the left of this actor, as it stands then."""
    times: tuple[float, ...] = Field((), max_length=MAX_PLACES)
    """When to be at each place, counted from the event's start."""
    by_clock: bool = False
    """`times` count from the episode's start instead."""
    lasts: bool = True
    """Whether the event runs until the path's end. The actor goes straight on from there."""

    @model_validator(mode="after")
    def _check_times(self) -> Self:
        if self.times and (len(self.times) != len(self.path) or list(self.times) != sorted(self.times)):
            raise ValueError("times needs one time for each place, in order")
        return self


class Arrival(Config):
    """Get to a place on the path just as another actor gets to its own. The ego is taken not to brake."""

    at: Place
    other: str = EGO
    other_at: Place
    kph: Kph | None = None
    """The speed on arrival."""
    steady: float = Field(0.0, ge=0, le=10_000)
    """Hold that speed over the last so many metres."""


class Spacing(Config):
    """A distance to another actor, along the actor's own path. Without `accel` it is taken up at once."""

    to: str
    metres: float = Field(0.0, ge=0, le=10_000)
    seconds: Seconds = 0.0
    """More, at the other's speed."""
    side: Word[Literal["ahead", "behind", "either"]] = "either"
    between_boxes: bool = True
    accel: Accel | None = None
    decel: Accel | None = None
    max_kph: Kph = 250.0
    keep: bool = False


class Change(Config):
    """A variable becomes `times` its value, and `plus` more."""

    name: str
    times: float = 0.0
    plus: float = 0.0


class Action(Config):
    kph: Kph | None = None
    pace: Pace | None = None
    accel: Accel | None = None
    """How fast the speed changes at most, m/s². By default, what is usual for the actor's kind."""
    run_up: float | None = Field(None, gt=0, le=10_000)
    """The distance that the change of speed takes, m."""
    seconds: Seconds | None = None
    """The time that the change of speed takes; 0 is at once."""
    shape: Word[Shape] = "linear"
    hold_seconds: Seconds = 0.0
    hold_metres: float = Field(0.0, ge=0, le=10_000)
    """With `hold_seconds`, how long the event runs on after that."""
    arrive: Arrival | None = None
    spacing: Spacing | None = None
    shift: float | None = Field(None, ge=-100, le=100)
    """Move to this many metres left of the path, or of the middle of `lane`."""
    lane: LaneChoice | None = None
    shift_seconds: Seconds = 2.0
    shift_metres: float | None = Field(None, gt=0, le=10_000)
    shift_speed: float | None = Field(None, gt=0, le=100)
    shift_accel: Accel | None = None
    """In place of `shift_seconds`: the distance driven meanwhile, or the most sideways speed or acceleration."""
    shift_shape: Word[Shape] = "sine"
    turn_back: bool = False
    follow: Course | None = None
    behaviour: Word[Literal["scripted", "traffic"]] | None = None
    variable: Change | None = None

    @model_validator(mode="after")
    def _check_choices(self) -> Self:
        timed = self.follow if self.follow and self.follow.times else None
        for names, given in (
            ("accel, run_up and seconds", (self.accel, self.run_up, self.seconds)),
            ("kph, pace, arrive, spacing and follow.times", (self.kph, self.pace, self.arrive, self.spacing, timed)),
            ("shift_metres, shift_speed and shift_accel", (self.shift_metres, self.shift_speed, self.shift_accel)),
        ):
            if sum(value is not None for value in given) > 1:
                raise ValueError(f"give only one of {names}")
        if self.run_up is not None and self.kph is None and self.pace is None:
            raise ValueError("run_up needs a kph")
        return self

    @property
    def moves(self) -> bool:
        return self != Action(variable=self.variable)

    @property
    def followed(self) -> list[str | None]:
        """The actors whose real motion it depends on."""
        return [getattr(self.pace, "of", None), getattr(self.follow, "beside", None), getattr(self.spacing, "to", None)]


class Event(Config):
    name: str | None = None
    when: Condition = Condition()
    actor: str | None = None
    """Who acts. By default the enclosing event's actor, or the script's."""
    do: Action = Action()
    parts: tuple["Event", ...] = Field((), max_length=5000)
    """Events that wait side by side once this one has begun. It is done when they all are."""
    until: Condition | None = None
    """Stops it and its parts."""
    times: int = Field(1, ge=1, le=2**62)
    """How often it may run."""
    priority: Word[Literal["parallel", "override", "skip"]] = "parallel"
    """Whether it runs beside the other parts of its enclosing event, stops them, or waits for them."""

    def walk(self, actor: str) -> Iterator[tuple["Event", str]]:
        """It and all within it, each with its actor."""
        yield self, self.actor or actor
        for part in self.parts:
            yield from part.walk(self.actor or actor)

    def checks(self, actor: str) -> list[Check]:
        conditions = (condition for condition in (self.when, self.until) if condition)
        return [check for condition in conditions for group in condition.groups(actor) for check in group]
