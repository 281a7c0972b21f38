"""The parameters that every recorded drive has without declaring them, such as `12.delay` for the actor 12."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from jaywalk.core.config.documents import Document
from jaywalk.core.errors import InputError, suggestion
from jaywalk.scenarios import SCENARIOS
from jaywalk.scenarios.drives.spec import ActorChange, DriveSpec
from jaywalk.scenarios.parameters import Parameter, undeclared

if TYPE_CHECKING:
    import polars as pl

NEAR_MISSES = "near-misses"
"""The folder of a drive that has a scenario file for each near miss."""
ACTORS_FILE = "actors.csv"
"""The file of a drive that describes its actors, for users to find ids in."""
SHORT_ID = 8
"""An id may be shortened to this many characters, if no other begins with them."""

_FACTOR = Parameter(value=1.0, min=0.1, max=5, about="It is a factor on the recorded speed.")
_OF_DRIVE = {
    "start": Parameter(value=0.0, min=0, max=3600, about="It is a time in the recording, in s."),
    "seconds": Parameter(value=3600.0, min=0.1, max=3600, about="It is how much of the recording is played."),
    "ego_speed": _FACTOR,
}
_SHIFT = Parameter(value=0.0, min=-10_000, max=10_000, about="It is a distance in m.")
_OF_ACTOR = {
    "delay": Parameter(value=0.0, min=-3600, max=3600, about="It is a time in s."),
    "ahead": _SHIFT,
    "left": _SHIFT,
    "speed": _FACTOR,
}
_USUAL_ACTORS, _USUAL_DELAY_SECONDS, _USUAL_EGO_SPEEDS = 3, 2.0, (0.8, 1.3)


def name_of_drive(name: str, document: Document, target: object) -> str:
    """Name a file after its drive's folder, as every drive has the same file names. Other files keep their `name`."""
    if not (document.data.get("drive") and isinstance(target, str | Path)):
        return name
    file = Path(target).expanduser().resolve()
    if file.parent.name == NEAR_MISSES:
        return f"{file.parent.parent.name}-{file.stem}"
    if file.stem in ("suite", "clips"):
        return f"{file.parent.name}-{file.stem}"
    is_free = file.parent.name.lower() not in {each.partition("/")[0] for each in SCENARIOS.names()}
    return file.parent.name + "-drive" * (not is_free) if file.stem == "scenario" else name


def short_id(name: str, ids: Collection[str]) -> str:
    """Return the start of a long id if that is enough to name it, and else the id."""
    start = name[:SHORT_ID]
    return start if len(name) > 2 * SHORT_ID and sum(each.startswith(start) for each in ids) == 1 else name


@dataclass(frozen=True, eq=False)
class DriveParameters:
    """The keys of a `DriveSpec` and of its actors' changes, as parameters."""

    spec: DriveSpec
    """The drive as its file has it."""

    @property
    def _motion(self) -> "pl.DataFrame":
        from jaywalk.scenarios.drives.tables import MOTION_COLUMNS, read_table

        return read_table(Path(self.spec.objects), MOTION_COLUMNS)

    @cached_property
    def _ids(self) -> frozenset[str]:
        return frozenset(self._motion["id"].unique()) - {"ego"}

    def _actors_played(self, spec: DriveSpec) -> "pl.DataFrame":
        from jaywalk.scenarios.drives.encounters import describe_actors

        motion = self._motion
        played = motion.filter(motion["time"].is_between(spec.start - 1e-6, spec.start + (spec.seconds or 3600)))
        return describe_actors(played if "ego" in played["id"] else motion)

    def _matches(self, written: str) -> list[str]:
        if written in self._ids:
            return [written]
        return sorted(each for each in self._ids if each.startswith(written) and len(written) >= SHORT_ID)

    def parameter(self, name: str) -> Parameter | None:
        """Return the parameter of a name, or None if it has none."""
        actor, _, key = name.rpartition(".")
        return _OF_ACTOR[key] if key in _OF_ACTOR and len(self._matches(actor)) == 1 else _OF_DRIVE.get(name)

    def applied(self, spec: DriveSpec, values: Mapping[str, float]) -> DriveSpec:
        """Return a drive with these parameters' values in place of its own."""
        changes = dict(spec.changes)
        for name, value in values.items():
            if name not in _OF_DRIVE:
                written, _, key = name.rpartition(".")
                (actor,) = self._matches(written)
                changes[actor] = changes.get(actor, ActorChange()).model_copy(update={key: value})
        own = {name: value for name, value in values.items() if name in _OF_DRIVE}
        return DriveSpec.model_validate({**dict(spec), **own, "changes": changes})

    def usual_ranges(self, spec: DriveSpec) -> dict[str, tuple[float, float]]:
        """Return what a search varies unless it is told: the ego's speed, and when the nearest moving actors come."""
        ranges = {"ego_speed": _USUAL_EGO_SPEEDS}
        actors = self._actors_played(spec).filter("moves").head(_USUAL_ACTORS)
        for name, delay in zip(actors["id"], actors["delay_to_meet"].fill_null(0.0), strict=True):
            span = round(delay - _USUAL_DELAY_SECONDS, 1), round(delay + _USUAL_DELAY_SECONDS, 1)
            ranges[f"{short_id(name, self._ids)}.delay"] = span
        return ranges

    def error(self, owner: str, name: str, declared: Collection[str]) -> InputError:
        """Return the error for a name that is no parameter of the scenario or suite called `owner`."""
        written, dot, key = name.rpartition(".")
        keys = ", ".join(f"ID.{each}" for each in _OF_ACTOR)
        if not dot or name in self._ids:
            return InputError(f"{undeclared(owner, {*declared, *_OF_DRIVE}, name)} A recorded actor has {keys}.")
        if written == "ego":
            problem = "The ego's are ego_speed, which is a factor on its speed, and start."
        elif len(matches := self._matches(written)) == 1:
            problem = suggestion(name, [f"{written}.{each}" for each in _OF_ACTOR if key != each])
        elif matches:
            problem = f"Several ids begin like that, such as {matches[0]} and {matches[1]}."
        else:
            nearest = self._actors_played(self.spec).head(8).select("id", "kind").rows()
            listed = ", ".join(f"{short_id(each, self._ids)} ({kind})" for each, kind in nearest)
            problem = f"The drive has no actor '{written}'." + f" The nearest are {listed}." * bool(nearest)
            problem += f" {ACTORS_FILE} lists all." * Path(self.spec.objects).with_name(ACTORS_FILE).exists()
        return InputError(f"{owner} has no parameter '{name}'. {problem}")
