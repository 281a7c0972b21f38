"""A scenario with all its parameters filled in. docs/scenarios.md describes the file format."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, Self, get_args

import yaml
from pydantic import Field, model_validator

from jaywalk.core.config.base import Config, Word
from jaywalk.core.errors import InputError, writing
from jaywalk.core.world.rig import Vehicle
from jaywalk.core.world.weather import Weather
from jaywalk.scenarios.events import EGO, Condition, Event, Motion, Relation
from jaywalk.scenarios.roads.layouts import RoadSpec
from jaywalk.scenarios.units import MAX_ACTORS, MAX_PLACES, Coordinate, Count, Extent, Kph, Metres, Place, Places, Share

FORMAT = 1
MAX_ACTOR_SECONDS = 200_000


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
    kind: Word[Literal["adult", "child", "cyclist", "motorcyclist", "car", "van", "bus", "obstacle"]]
    at: Place
    heading_deg: float = Field(0.0, ge=-360, le=360)
    """Relative to the route, where 0 and 180 keep beside it and any other goes straight; or to the map's x."""
    path: Places = ()
    """Where it goes, in straight lines."""
    stops: bool = True
    """Whether it stops at the path's last place, or goes straight on."""
    centre: tuple[Metres, Metres] = (0.0, 0.0)
    """How far the centre of its box lies ahead and to the left of the point that `at` and `path` place."""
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
            if index or self.kph or not event.do.kph or event.do.shape != "linear" or self.behaviour != "scripted":
                raise ValueError(
                    "'meet' must be the first event of a scripted actor that stands, and set its kph linearly"
                )
            if event.when != Condition(meet=event.when.meet):
                raise ValueError("'meet' fixes the time, so it takes no other condition")
        return self


class Bend(Config):
    """A clothoid: its curvature changes evenly from one radius to the other. Positive degrees turn left."""

    degrees: float = Field(ge=-360, le=360)
    radius: tuple[float, float]
    """At its start and at its end, m."""

    @model_validator(mode="after")
    def _check_size(self) -> Self:
        if not self.degrees or not 2 <= min(self.radius) <= 2000:
            raise ValueError("a bend needs an angle, and its smaller radius lies between 2 and 2000 m")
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
    path: tuple[tuple[Coordinate, Coordinate], ...] = Field((), max_length=MAX_PLACES)
    """Map coordinates for the rear axle to follow from the first on. They replace `start`, `lane` and `turn`."""
    straight: float = Field(0.0, ge=0, le=10_000)
    bends: tuple[Bend, ...] = Field((), max_length=100)
    """The rear axle goes `straight` metres ahead, then through these, and then straight on, whatever the lanes do."""
    vehicle: Vehicle = Vehicle()

    @model_validator(mode="after")
    def _check_ends(self) -> Self:
        if (self.origin is None) != (self.destination is None):
            raise ValueError("give both origin and destination, or neither")
        if bool(self.origin) + bool(self.path) + bool(self.bends) > 1 or len(set(self.path)) == 1:
            raise ValueError("give only one of origin, bends and a path of two places or more")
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
    story: tuple[Event, ...] = Field((), max_length=5000)
    """Events that wait side by side, for any actors."""
    variables: dict[str, float] = Field({}, max_length=5000)
    """Numbers that events change and check, with their first values."""
    until: Condition | None = None
    """Ends the episode."""
    split: Word[Literal["train", "test"]] = "train"
    """With the same seed, `test` draws other scenery, looks and background than `train`."""
    seed: int | None = Field(None, ge=0, le=2**62)
    """Fixes the scenery, the looks, the background and the noise, whatever seed a run has."""
    faults: dict[str, float] = Field({}, max_length=100)
    """Doses, as `--fault` gives them, for those of the stack's stages that are no oracles."""
    notes: tuple[str, ...] = ()
    """Shown with the results. An imported file's say what was ignored."""

    def events(self) -> Iterator[tuple[Event, str]]:
        """All of them, each with its actor."""
        for name, script in (*((name, actor.script) for name, actor in self.actors.items()), (EGO, self.story)):
            for event in script:
                yield from event.walk(name)

    @property
    def reacts_to_ego(self) -> bool:
        """Whether some actor's motion depends on the ego's, so that agents do not all get the same test."""
        for event, actor in self.events():
            moves = [part.do for part, _ in event.walk(actor) if part.do.moves]
            watched = [
                name
                for check in event.checks(actor)
                if check.of in get_args(Literal[Motion, Relation])
                for name in (*(check.actors or [actor]), check.to)
            ]
            if (moves and EGO in watched) or event.do.behaviour == "traffic" or EGO in event.do.followed:
                return True
        return (
            any(actor.behaviour != "scripted" for actor in self.actors.values())
            or self.background.crossers + self.background.traffic + self.background.cyclists > 0
        )

    def as_file(self) -> dict[str, Any]:
        """The content of a file that gives this scenario."""
        return {"format": FORMAT, **self.model_dump(mode="json", exclude_defaults=True)}

    def save(self, path: str | Path) -> None:
        """Write it as a new YAML file."""
        if Path(path).exists():
            raise InputError(f"{path} already exists, and nothing is overwritten.")
        content = self.as_file()
        if self.road.file:
            road, folder = Path(self.road.file).expanduser().absolute(), Path(path).absolute().parent
            content["road"]["file"] = road.relative_to(folder).as_posix() if road.is_relative_to(folder) else str(road)
        with writing(path):
            text = yaml.safe_dump(content, allow_unicode=True, sort_keys=False, default_flow_style=None, width=120)
            try:
                Path(path).write_text(text, encoding="utf-8")
            except OSError:
                # The first part of a scenario would be a valid, and different, scenario.
                Path(path).unlink(missing_ok=True)
                raise
