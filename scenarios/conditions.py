"""The conditions that start and stop events, and end an episode."""

from typing import Literal, Self, get_args

from pydantic import Field, model_validator

from jaywalk.core.config.base import Config, Word
from jaywalk.scenarios.spots import Displacement
from jaywalk.scenarios.units import Metres, Place, Seconds

EGO = "ego"

Clock = Literal["time", "waited", "variable"]
Progress = Literal["waiting", "running", "done", "starts", "ends", "stops", "skips"]
Motion = Literal["speed", "accel", "travelled", "standing", "at_road_end", "off_road", "clear", "angle"]
Relation = Literal["angle_to", "speed_over", "distance", "headway", "ttc", "ahead", "seconds_ahead"]
Rule = Literal["<", "<=", "==", "!=", ">=", ">"]
Edge = Literal["none", "rising", "falling", "both", "once"]
Way = Literal["straight", "along", "across"]
Axes = Literal["actor", "path", "lane", "road"]


class Clearance(Config):
    """A stretch of the lanes round an actor, on an OpenDRIVE map."""

    lanes: tuple[tuple[int | None, int | None], ...] = Field(((None, None),), max_length=100)
    """Ranges of lanes, counted to the left from the actor's own. An end that is null is the edge of the road."""
    behind: float = Field(0.0, ge=0)
    """How far the stretch reaches behind the actor, m."""
    ahead: float = Field(0.0, ge=0)
    """How far it reaches ahead, m."""
    oncoming: bool = False
    """Whether lanes of the opposite direction count."""
    among: tuple[str, ...] = Field((), max_length=100)
    """The actors that could be in the way. The default is all others."""


class Check(Config):
    """A comparison of one quantity with a value. Units are m, s, m/s and m/s²."""

    of: Word[Literal[Clock, Progress, Motion, Relation]]
    """The quantity.

    Clocks and variables: `time`, `waited` and `variable`. An event's state, which is 1 while it holds: `waiting`,
    `running` and `done`, or the transitions `starts`, `ends`, `stops` and `skips`. An actor's motion: `speed`, `accel`,
    `travelled`; for how long it has been `standing`, `at_road_end` or `off_road`; `clear`, which is 1 while
    `clearance` exists and is free; and `angle`, the degrees by which its heading misses `degrees`. Its relation to
    `to` or `place`: `angle_to`, `speed_over`, `distance`, `headway`, `ttc` (time to collision), `ahead` and
    `seconds_ahead`. No comparison holds for the headway to what is behind, or for the `ttc` with what is not closing.
    """
    rule: Rule = ">="
    """The comparison, with the quantity on its left and `value` on its right."""
    value: float = 1.0
    """The number to compare the quantity with."""
    name: str | None = None
    """The name of the event or variable to check."""
    actors: tuple[str, ...] = Field((), max_length=100)
    """The actors whose quantity is checked. The default is the event's own actor, or else the ego."""
    every: bool = False
    """Whether the comparison must hold for all of `actors`. Otherwise one is enough."""
    to: str | None = None
    """The other actor in a relation."""
    place: Place | None = None
    """A fixed place to use in a relation, instead of `to`."""
    way: Word[Way] = "straight"
    """How a distance is measured: in a straight line, along the actor's heading, or across it."""
    by_path: bool = False
    """Whether `along` and `across` follow the actor's path instead of its heading."""
    axes: Word[Literal["lane", "road"]] | None = None
    """On an OpenDRIVE map, measure distances and angles along the actor's lane or the road's reference line."""
    displaced: Displacement | None = None
    """A step from the actor `to`, which gives a moving point to use in its place."""
    degrees: float = 0.0
    """The heading that `angle` is measured from, or the heading less that of `to` for `angle_to`, in degrees."""
    clearance: Clearance = Clearance()
    """The stretch that `clear` looks at."""
    between_boxes: bool = True
    """Whether distances are between bounding boxes. Otherwise they are between the points that follow the paths."""
    edge: Word[Edge] = "none"
    """When the check holds.

    With `none`, it holds while the comparison is true. With `rising`, `falling` or `both`, it holds only as the
    comparison turns true, false or either. With `once`, it holds from the first time that it is true.
    """
    delay: Seconds = 0.0
    """The time by which the check's result is delayed, s."""

    @model_validator(mode="after")
    def _check_subject(self) -> Self:
        if (self.name is None) == (self.of in ("variable", *get_args(Progress))):
            raise ValueError("a check on a variable or an event needs a name, and no other check takes one")
        others = (self.to is not None) + (self.place is not None)
        if others != (self.of in get_args(Relation)):
            raise ValueError("a relation takes one of to and place, and other quantities take neither")
        if self.to is None and (self.displaced or self.of == "angle_to"):
            raise ValueError("displaced and angle_to need an actor as 'to'")
        return self


class Meeting(Config):
    """Times an actor's start so that an ego that never brakes hits it."""

    impact: float = Field(50.0, ge=-500, le=500)
    """The impact point, in percent of the ego's width from the side that the actor comes from."""
    reference: float = Field(0.0, ge=-15, le=15)
    """The point of the actor that is at the impact point, m ahead of its box's centre."""


class Condition(Config):
    """A trigger. All the keys given must hold, or one of them with `any`. With no key, it holds at once."""

    time: Seconds | None = None
    """Holds from this time on, s."""
    after: Seconds | None = None
    """Holds this long after the script's previous event, or after the enclosing event began, s."""
    travelled: float | None = Field(None, ge=0)
    """Holds once the actor has moved this far, m."""
    ego_within: Metres | None = None
    """Holds while the ego's front is at most this far short of the actor, m along the ego's route."""
    ego_seconds: Seconds | None = None
    """Holds while the ego would reach the actor within this time at its present speed, s."""
    meet: Meeting | None = None
    """Holds at the time that makes an ego that never brakes hit the actor. Only a script's first event may use it."""
    checks: tuple[Check, ...] = Field((), max_length=100)
    """Further comparisons that must hold."""
    any: bool = False
    """Whether one of the keys or checks is enough. Otherwise all must hold."""
    or_else: tuple["Condition", ...] = Field((), max_length=100)
    """Alternative conditions, any one of which is enough."""

    def groups(self, actor: str) -> list[list[Check]]:
        """Return the condition as groups of checks. It holds when all the checks of some group do."""
        checks = list(self.checks)
        for of, value in (("time", self.time), ("waited", self.after), ("travelled", self.travelled)):
            if value is not None:
                checks.append(Check(of=of, value=value))
        for of, value in (("ahead", self.ego_within), ("seconds_ahead", self.ego_seconds)):
            if value is not None:
                checks.append(Check(of=of, rule="<=", value=value, actors=(EGO,), to=actor))
        own = [[check] for check in checks] if self.any and checks else [checks]
        return own + [group for other in self.or_else for group in other.groups(actor)]
