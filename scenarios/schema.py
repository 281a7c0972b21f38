"""A scenario with all its parameters filled in. docs/scenarios.md describes the file format."""

from collections.abc import Callable, Iterator, Mapping
from functools import reduce
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

import yaml
from pydantic import Field, ValidationInfo, field_validator, model_validator

from jaywalk.core.config.base import Config, Word
from jaywalk.core.errors import InputError, writing
from jaywalk.core.world.rig import Vehicle
from jaywalk.core.world.weather import Weather
from jaywalk.scenarios.conditions import EGO, Condition, Motion, Relation
from jaywalk.scenarios.drives.spec import TABLES, DriveSpec
from jaywalk.scenarios.events import Event
from jaywalk.scenarios.roads.layouts import RoadSpec
from jaywalk.scenarios.units import MAX_ACTORS, MAX_PLACES, Coordinate, Count, Kph, Metres, Place, Places, Share
from jaywalk.scenarios.weather_changes import VARIABLES, WeatherChange, weather_after

FORMAT = 1
MAX_ACTOR_SECONDS = 200_000
FILE_KEYS = (("road", "file"), *(("drive", table) for table in TABLES))
"""The keys whose values are paths."""

Side = Annotated[float, Field(ge=0.1, le=2000)]


class Temperament(Config):
    """How a pedestrian reacts to traffic. Each probability is sampled once for each pedestrian, from the seed."""

    gap: float = Field(4.0, ge=0, le=30)
    """The pedestrian waits at the kerb while a vehicle would arrive within this time, s."""
    ignore: Share = 0.0
    """The probability that it ignores traffic altogether."""
    hesitate: Share = 0.0
    """The probability that it stops for a moment after its first steps on the road."""
    turn_back: Share = 0.0
    """The probability that it turns back when a vehicle is about to reach it."""
    run: Share = 0.5
    """The probability that it runs when a vehicle is about to reach it, if it does not turn back."""


class Actor(Config):
    """A road user or an obstacle, other than the ego."""

    kind: Word[Literal["adult", "child", "cyclist", "motorcyclist", "car", "van", "bus", "obstacle"]]
    """What it is. This sets its class, its default size and its default acceleration."""
    at: Place
    """Where it is at time 0."""
    heading_deg: float = Field(0.0, ge=-360, le=360)
    """Its heading if it has no `path`, in degrees anticlockwise.

    If `at` has `s`, this is relative to the route: 0 and 180 follow the route, and any other goes straight. Otherwise
    it is relative to the map's x axis.
    """
    path: Places = ()
    """The places that it goes through after `at`, in straight lines."""
    stops: bool = True
    """Whether it stops at the last place of its path. Otherwise it goes straight on."""
    centre: tuple[Metres, Metres] = (0.0, 0.0)
    """How far the centre of its box lies ahead and to the left of the point that `at` and `path` locate, m."""
    kph: Kph = 0.0
    """Its speed at time 0, km/h."""
    size: tuple[Side, Side, Side] | None = None
    """Its length, width and height, m. By default the seed samples a usual size for its kind."""
    look: int | None = Field(None, ge=0, lt=2**31)
    """A number that fixes its appearance. By default the seed picks one."""
    behaviour: Word[Literal["scripted", "traffic", "walker"]] = "scripted"
    """`scripted` never reacts; `traffic` keeps its distance and yields; `walker` avoids others and minds the kerb."""
    temperament: Temperament = Temperament()
    """How it reacts to traffic, if its behaviour is `walker`."""
    script: tuple[Event, ...] = Field((), max_length=1000)
    """Its events. They fire in order, each once."""
    z: Metres | None = None
    """Its elevation on the map at time 0, m. It tells which road it is on, where one lies above another."""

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
    """A clothoid, whose curvature changes linearly from one radius to the other."""

    degrees: float = Field(ge=-360, le=360)
    """The change of heading, in degrees. Positive turns left."""
    radius: tuple[float, float]
    """The radius at its start and at its end, m."""

    @model_validator(mode="after")
    def _check_size(self) -> Self:
        if not self.degrees or not 2 <= min(self.radius) <= 2000:
            raise ValueError("a bend needs an angle, and its smaller radius lies between 2 and 2000 m")
        return self


class EgoSpec(Config):
    """The vehicle under test and its route."""

    kph: Kph = 30.0
    """The speed that the agent is asked to hold, km/h."""
    start_kph: Kph | None = None
    """The speed at time 0, km/h. The default is `kph`."""
    start: float = Field(40.0, ge=0)
    """The distance along the road at which the front bumper starts, m."""
    distance: float = Field(80.0, gt=0)
    """The distance from the start to the goal, m."""
    lane: int = Field(0, ge=0)
    """The lane to start in. Lane 0 is next to the kerb."""
    turn: Word[Literal["straight", "left", "right"]] = "straight"
    """The direction to take at a junction."""
    origin: tuple[float, float] | None = None
    """The map x and y to start from, m. With `destination`, it replaces `start`, `distance`, `lane` and `turn`."""
    destination: tuple[float, float] | None = None
    """The map x and y to drive to from `origin`, m, by the shortest route without a lane change."""
    path: tuple[tuple[Coordinate, Coordinate], ...] = Field((), max_length=MAX_PLACES)
    """Map coordinates, m, for the rear axle to follow from the first on. They replace `start`, `lane` and `turn`."""
    straight: float = Field(0.0, ge=0, le=10_000)
    """The distance that the rear axle goes straight ahead before the first of `bends`, m."""
    bends: tuple[Bend, ...] = Field((), max_length=100)
    """Bends for the rear axle to follow after `straight`, regardless of the lanes. It then goes straight on."""
    z: Metres | None = None
    """Its elevation on the map at time 0, m. It tells which road it is on, where one lies above another."""
    reverse: bool = False
    """Whether it drives its route backwards, rear first. Speeds, distances and sides are then those of its travel."""
    vehicle: Vehicle = Field(Vehicle(), validate_default=True)
    """The body and the actuators."""

    @field_validator("vehicle")
    @classmethod
    def _in_gear(cls, vehicle: Vehicle, info: ValidationInfo) -> Vehicle:
        return vehicle.in_gear(info.data.get("reverse", False))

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
    """The number of pedestrians who stay on the pavements."""
    crossers: Count = 0
    """The number of pedestrians who cross the road, at a zebra crossing if one is near."""
    temperament: Temperament = Temperament()
    """How the crossers react to traffic."""
    traffic: Count = 0
    """The number of cars, vans, buses and motorcyclists. Fewer appear if the lanes are full."""
    cyclists: Count = 0
    """The number of cyclists in the driving lanes."""
    traffic_kph: Kph = 35.0
    """The typical speed of the traffic, km/h."""
    in_ego_lane: bool = False
    """Whether traffic and cyclists may use the ego's own lane."""
    parked: Share = 0.0
    """The share of the parking spaces that are taken."""


class Scenario(Config):
    """A scenario without parameters: the road, the weather, the ego, the other actors and what they do."""

    description: str = ""
    """What happens, in words, for listings and reports."""
    duration: float = Field(30.0, ge=0.1, le=3600)
    """The time limit, s."""
    road: RoadSpec = RoadSpec()
    """The road layout or map."""
    drive: DriveSpec | None = None
    """A recorded drive, which gives the road, the ego's route and speed, and further actors."""
    weather: Weather = Weather()
    """The light, rain, fog and grip at time 0."""
    weather_changes: tuple[WeatherChange, ...] = Field((), max_length=1000)
    """Changes to the weather during the episode."""
    ego: EgoSpec = EgoSpec()
    """The vehicle under test and its route."""
    actors: dict[str, Actor] = Field({}, max_length=MAX_ACTORS)
    """The other actors, by name. Their ids count from 0 in this order."""
    background: Background = Background()
    """Further actors that the seed scatters around the ego's route."""
    steel_plates: tuple[Annotated[float, Field(ge=0, le=10_000)], ...] = Field((), max_length=100)
    """How far ahead of the ego's bumper each steel trench plate begins, m. Sensors see one, and cars drive over it."""
    story: tuple[Event, ...] = Field((), max_length=5000)
    """Events for any actors. Unlike those of a script, they all wait for their conditions at the same time."""
    variables: dict[str, float] = Field({}, max_length=5000)
    """Named numbers that events change and check, with their initial values."""
    until: Condition | None = None
    """A condition that ends the episode: as `finished`, or as `stalled` if the ego is slow for no reason."""
    split: Word[Literal["train", "test"]] = "train"
    """The data split. With the same seed, `test` has other scenery, appearances and background than `train`."""
    seed: int | None = Field(None, ge=0, le=2**62)
    """A seed for the scenery, appearances, background and noise, which replaces the run's."""
    faults: dict[str, float] = Field({}, max_length=100)
    """Faults to inject, by kind and dose as in `--fault`. They do not affect stages that are oracles."""
    notes: tuple[str, ...] = ()
    """Remarks that are shown with the results. An imported file's notes say what was ignored."""
    _spared: tuple[str, ...] = ()

    @model_validator(mode="after")
    def _schedule_weather(self) -> Self:
        """Move the conditions of the weather changes into the story, so that they are checked like any event's."""
        if changes := self.weather_changes:
            events = (Event(when=each.when, parts=each.events(n)) for n, each in enumerate(changes, 1) if each.when)
            vars(self).update(
                story=(*self.story, *events),
                variables=dict.fromkeys(VARIABLES.values(), 0.0) | self.variables,
                weather_changes=tuple(each.model_copy(update={"when": None}) for each in changes),
            )
            made = {event.do for event, _ in self.events() if event.do.variable}
            for number, change in enumerate(changes, 1):
                if any(event.do not in made for event in change.events(number)):
                    raise ValueError(f"weather change {number} needs a 'when', such as {{time: 3}}")
        return self

    def events(self) -> Iterator[tuple[Event, str]]:
        """Yield every event, including nested ones, with the name of its actor."""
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
            self.drive is not None
            or any(actor.behaviour != "scripted" for actor in self.actors.values())
            or self.background.crossers + self.background.traffic + self.background.cyclists > 0
        )

    def weather_given(self, variable: Callable[[str], float]) -> Weather:
        """Return the weather that is in force, given a function that reads the story's variables."""
        if not self.weather_changes:
            return self.weather
        weather = weather_after(self.weather, self.weather_changes, variable)
        return reduce(Weather.without, self._spared, weather)

    def without(self, condition: str) -> Self:
        """Return a copy whose weather never has one of the `ADVERSE_CONDITIONS`, whatever its changes."""
        if not self.weather_changes:
            return self.model_copy(update={"weather": self.weather.without(condition)})
        copy = self.model_copy()
        copy._spared += (condition,)
        return copy

    @property
    def files(self) -> dict[str, Path]:
        """The map or the tables that it reads, by their last key in `FILE_KEYS`."""
        return {name: Path(file) for key, name in FILE_KEYS if (file := getattr(getattr(self, key), name, None))}

    def with_files(self, files: Mapping[str, str | Path]) -> Self:
        """Return a copy that reads its `files` from other paths."""
        copy = self
        for key, name in FILE_KEYS:
            if name in files:
                copy = copy.model_copy(update={key: getattr(copy, key).model_copy(update={name: str(files[name])})})
        return copy

    def as_file(self) -> dict[str, Any]:
        """Return the content of a scenario file that loads as this scenario."""
        return {"format": FORMAT, **self.model_dump(mode="json", exclude_defaults=True)}

    def save(self, path: str | Path) -> None:
        """Write the scenario as a new YAML file. Raise an `InputError` if the path exists."""
        if Path(path).exists():
            raise InputError(f"{path} already exists, and nothing is overwritten.")
        folder = Path(path).absolute().parent
        files = {name: file.expanduser().absolute() for name, file in self.files.items()}
        near = {name: f.relative_to(folder).as_posix() if f.is_relative_to(folder) else f for name, f in files.items()}
        content = self.with_files(near).as_file()
        with writing(path):
            text = yaml.safe_dump(content, allow_unicode=True, sort_keys=False, default_flow_style=None, width=120)
            try:
                Path(path).write_text(text, encoding="utf-8")
            except OSError:
                # A truncated file could load as a valid but different scenario.
                Path(path).unlink(missing_ok=True)
                raise
