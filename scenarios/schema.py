"""A scenario with all its parameters filled in. docs/scenarios.md describes the file format."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from ..core.config import Config, Word
from ..core.rig import Vehicle
from ..core.weather import Weather
from .roads import RoadSpec

MAX_ACTORS = 2000
MAX_ACTOR_SECONDS = 200_000

Kph = Annotated[float, Field(ge=0, le=250)]
Metres = Annotated[float, Field(ge=-10_000, le=10_000)]
Extent = Annotated[float, Field(ge=0.1, le=30)]
Seconds = Annotated[float, Field(ge=0, le=3600)]
Share = Annotated[float, Field(ge=0, le=1)]
Count = Annotated[int, Field(ge=0, le=MAX_ACTORS)]


class Place(Config):
    """Where the centre of an actor's box is, relative to the ego's route."""

    s: Metres
    """Along the route, from the ego's front bumper at time 0."""
    d: Metres = 0.0
    """To the left of the route."""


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
    """Seconds since the actor's previous event."""
    travelled: float | None = Field(None, ge=0)
    """Metres that the actor has moved."""
    ego_within: Metres | None = None
    """The ego's front is less than this many metres, along its route, short of the actor."""
    ego_seconds: Seconds | None = None
    """The ego would reach the actor in less than this time at its present speed."""
    meet: Meeting | None = None
    any: bool = False


class Action(Config):
    kph: Kph | None = None
    accel: float | None = Field(None, gt=0, le=100)
    """How fast the speed changes, m/s². Without this or `run_up`, it is what is usual for the actor's kind."""
    run_up: float | None = Field(None, gt=0, le=1000)
    """The distance in which to reach `kph` from rest, m."""
    shift: float | None = Field(None, ge=-50, le=50)
    """Move to this many metres left of the path."""
    shift_seconds: float = Field(2.0, ge=0.1, le=60)
    turn_back: bool = False

    @model_validator(mode="after")
    def _check_speed(self) -> Self:
        if self.run_up is not None and (self.accel is not None or not self.kph):
            raise ValueError("run_up needs a kph above 0, and replaces accel")
        return self


class Event(Config):
    when: Condition = Condition()
    do: Action


class Temperament(Config):
    """How a walker treats traffic. The seed settles each chance once for each walker."""

    gap: float = Field(4.0, ge=0, le=30)
    """It waits at the kerb while a vehicle would arrive within this many seconds."""
    ignore: Share = 0.0
    """Chance that it never looks."""
    hesitate: Share = 0.0
    """Chance that it stops for a moment after its first steps on the road."""
    turn_back: Share = 0.0
    """Chance that it turns back when a vehicle bears down on it."""
    run: Share = 0.5
    """Chance that it runs then, if it does not turn back."""


class Actor(Config):
    kind: Word[Literal["adult", "child", "cyclist", "motorcyclist", "car", "van", "bus"]]
    at: Place
    heading_deg: float = Field(0.0, ge=-360, le=360)
    """Relative to the route. Without a path, 0 and 180 keep beside the route and any other goes straight."""
    path: tuple[Place, ...] = Field((), max_length=5000)
    """Where it goes, in straight lines. It stops at the last place."""
    kph: Kph = 0.0
    size: tuple[Extent, Extent, Extent] | None = None
    """Length, width and height, m."""
    look: int | None = Field(None, ge=0, lt=2**31)
    """Fixes the appearance, which the seed picks otherwise."""
    behaviour: Word[Literal["scripted", "traffic", "walker"]] = "scripted"
    temperament: Temperament = Temperament()
    script: tuple[Event, ...] = Field((), max_length=1000)
    """Events fire in order, each once."""

    @model_validator(mode="after")
    def _check_meeting(self) -> Self:
        for index, event in enumerate(self.script):
            if event.when.meet is None:
                continue
            if index or self.kph or not event.do.kph or self.behaviour != "scripted":
                raise ValueError("'meet' must be the first event of a scripted actor that stands, and set its kph")
            if event.when != Condition(meet=event.when.meet):
                raise ValueError("'meet' fixes the time, so it takes no other condition")
        return self


class EgoSpec(Config):
    kph: Kph = 30.0
    """The speed to hold."""
    start_kph: Kph | None = None
    """The speed at time 0, if it is another."""
    start: float = Field(40.0, ge=0)
    """Where the front bumper starts, m along the road."""
    distance: float = Field(80.0, gt=0)
    """How far the goal is, m."""
    lane: int = Field(0, ge=0)
    """Counted from the kerb."""
    turn: Word[Literal["straight", "left", "right"]] = "straight"
    origin: tuple[float, float] | None = None
    destination: tuple[float, float] | None = None
    """With `origin`, map coordinates to drive between. They replace `start`, `distance`, `lane` and `turn`."""
    vehicle: Vehicle = Vehicle()

    @model_validator(mode="after")
    def _check_ends(self) -> Self:
        if (self.origin is None) != (self.destination is None):
            raise ValueError("give both origin and destination, or neither")
        return self


class Background(Config):
    """Actors that the seed scatters around the ego's route."""

    walkers: Count = 0
    """They keep to the pavements."""
    crossers: Count = 0
    """They cross the road, at a zebra crossing if one is near."""
    temperament: Temperament = Temperament()
    traffic: Count = 0
    """Cars, vans, buses and motorcyclists. Fewer appear if the lanes are full."""
    cyclists: Count = 0
    traffic_kph: Kph = 35.0
    in_ego_lane: bool = False
    """Whether traffic and cyclists may use the ego's own lane."""
    parked: Share = 0.0
    """Share of the parking spaces that are taken."""


class Scenario(Config):
    description: str = ""
    duration: float = Field(30.0, ge=0.1, le=3600)
    """The time limit, s."""
    road: RoadSpec = RoadSpec()
    weather: Weather = Weather()
    ego: EgoSpec = EgoSpec()
    actors: dict[str, Actor] = Field({}, max_length=MAX_ACTORS)
    background: Background = Background()

    @property
    def reacts_to_ego(self) -> bool:
        """Whether some actor's motion depends on the ego's, so that agents do not all get the same test."""
        conditions = [event.when for actor in self.actors.values() for event in actor.script]
        return (
            any(actor.behaviour != "scripted" for actor in self.actors.values())
            or any(when.ego_within is not None or when.ego_seconds is not None for when in conditions)
            or self.background.crossers + self.background.traffic + self.background.cyclists > 0
        )
