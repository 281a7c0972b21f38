"""Logical scenarios, which have parameters, and the concrete scenarios that a seed and settings make of them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from jaywalk.core.config.documents import Document, Location
from jaywalk.core.errors import InputError, suggestion
from jaywalk.core.randomness import generator
from jaywalk.scenarios import SCENARIOS
from jaywalk.scenarios.drives.parameters import DriveParameters, name_of_drive
from jaywalk.scenarios.expressions import Value, evaluate
from jaywalk.scenarios.instance import ScenarioInstance, instantiate, seed_in_split
from jaywalk.scenarios.parameters import ConstraintError, Parameter, take_parameters, undeclared
from jaywalk.scenarios.references import PlacementError
from jaywalk.scenarios.schema import FILE_KEYS, FORMAT, Scenario

DEFAULT_SCENARIO = "child-dart-out"
_PLAIN_TEXT = ("description", "notes")

Source = str | Path | Mapping[str, Any] | Scenario
"""A bundled name, a YAML or OpenSCENARIO file, a mapping that is written like a file, or a `Scenario`."""


def is_openscenario(target: Source) -> bool:
    """Return whether the target is the path of an OpenSCENARIO file."""
    return isinstance(target, str | Path) and Path(target).suffix.lower() == ".xosc"


def _sample(parameter: Parameter, seed: int, name: str) -> Value:
    return parameter.at(0.0 if parameter.value is not None else generator(seed, f"parameter {name}").random())


@dataclass(frozen=True)
class ConcreteScenario:
    """A logical scenario with a value for every parameter, placed on its road."""

    name: str
    """The name of the logical scenario."""
    seed: int
    """The seed that sampled the parameters that were not set."""
    parameters: dict[str, Value]
    """The value of every parameter."""
    instance: ScenarioInstance
    """The road, route and actors that a simulator starts from."""


@dataclass(frozen=True)
class LogicalScenario:
    """A scenario file: parameters, which a seed samples or the user sets, and a body that uses them."""

    name: str
    parameters: dict[str, Parameter]
    document: Document
    """The body, with its expressions not yet evaluated."""

    @staticmethod
    def load(target: Source) -> "LogicalScenario":
        """Load a single scenario. Raise an `InputError` if the target is a suite."""
        if is_openscenario(target):
            from jaywalk.scenarios.openscenario.loading import read_runs

            logical, runs = read_runs(Path(str(target)).expanduser())
            if len(runs) > 1:
                raise InputError(f"{target} is a suite of {len(runs)} runs. Run it with 'jaywalk study'.")
            return logical
        name, document = SCENARIOS.load(target.as_file() if isinstance(target, Scenario) else target)
        if "suite" in document.data:
            raise document.error(
                ["suite"], "this is a suite. Run it with 'jaywalk study', or name one of its scenarios."
            )
        if (version := document.data.pop("format", FORMAT)) != FORMAT:
            raise document.error(["format"], f"this jaywalk reads format {FORMAT}, not {version}. Upgrade jaywalk.")
        parameters = take_parameters(document)
        if not isinstance(document.data.get("derived") or {}, dict):
            raise document.error(["derived"], "should be a mapping of names to expressions.")
        for key in document.data.keys() - {*Scenario.model_fields, "derived"}:
            known = [*Scenario.model_fields, "parameters", "derived", "extends", "format"]
            raise document.error([key], f"unknown key. {suggestion(key, known)}")
        return LogicalScenario(name_of_drive(name, document, target), parameters, document)

    @cached_property
    def drive(self) -> DriveParameters | None:
        """The parameters that a recorded drive has without declaring them, or None if it has no drive."""
        spec = self.resolve(0, {})[0].drive if self.document.data.get("drive") else None
        return DriveParameters(spec) if spec else None

    def parameter(self, name: str) -> Parameter | None:
        """Return the parameter that a user sets by a name, or None if there is none."""
        return self.parameters.get(name) or (self.drive.parameter(name) if self.drive else None)

    def no_parameter(self, name: str, owner: str = "", declared: Collection[str] = ()) -> InputError:
        """Return the error for a name that is no parameter, here or in a suite `owner` that has `declared`."""
        owner, declared = owner or self.name, declared or self.parameters
        return self.drive.error(owner, name, declared) if self.drive else undeclared(owner, declared, name)

    @property
    def description(self) -> str:
        """The file's description, or an empty string."""
        return str(self.document.data.get("description", ""))

    def case(self, seed: int, settings: Mapping[str, Any] | None = None) -> ConcreteScenario:
        """Return the concrete scenario for a seed, with the parameters in `settings` set instead of sampled."""
        for name in settings or {}:
            if not self.parameter(name):
                raise self.no_parameter(name)
        scenario, values = self.resolve(seed, settings or {})
        try:
            return ConcreteScenario(self.name, seed, values, instantiate(scenario, seed))
        except PlacementError as error:
            raise self._refusal(error.location, str(error)) from None

    def _refusal(self, location: Location, problem: str) -> InputError:
        """Return the error for a key of the scenario that was last resolved, with the place where it is written."""
        own = len(self.document.data.get("story") or ())
        if location[0] == "story" and len(location) > 1 and int(location[1]) >= own:
            location = ["weather_changes", int(location[1]) - own, *location[2:]]
        return self.document.error(location, problem)

    @property
    def has_constraints(self) -> bool:
        """Whether some values of its parameters may break a constraint. Only imported files have constraints."""
        return False

    def broken_constraint(self, settings: Mapping[str, Any]) -> ConstraintError | None:
        """Return the error for a constraint that these values break, if any."""
        return None

    def values(self, seed: int, settings: Mapping[str, Any]) -> dict[str, Value]:
        """Return the value of every parameter: the one in `settings`, or else the one that the seed samples.

        A drive's undeclared parameters are listed only if they are set.
        """
        given = {}
        for name, value in settings.items():
            if not (parameter := self.parameter(name)):
                raise self.no_parameter(name)
            try:
                given[name] = parameter.accept(value)
            except ValueError as error:
                hint = "" if name in self.parameters else f" {parameter.about}"
                raise InputError(f"{self.name}: {name} {error}, not {value}.{hint}") from None
        split = str(given.get("split", self.parameters["split"].value if "split" in self.parameters else "train"))
        return {
            name: given[name]
            if name in given
            else _sample((split == "test" and each.test) or each, seed_in_split(seed, split), name)
            for name, each in self.parameters.items()
        } | given

    def resolve(self, seed: int, settings: Mapping[str, Any]) -> tuple[Scenario, dict[str, Value]]:
        """Return the scenario with its expressions evaluated, and the value of every parameter."""
        values = self.values(seed, settings)
        body, known = {key: value for key, value in self.document.data.items() if value is not None}, dict(values)
        for name, expression in body.pop("derived", {}).items():
            known[str(name)] = self._substitute(expression, known, ["derived", name])
        body = {
            key: value if key in _PLAIN_TEXT else self._substitute(value, known, [key]) for key, value in body.items()
        }
        for key, name in FILE_KEYS:
            if isinstance(part := body.get(key), dict) and isinstance(part.get(name), str):
                part[name] = str((self.document.folder([key, name]) / Path(part[name]).expanduser()).absolute())
        if isinstance(road := body.get("road"), dict) and road.get("file"):
            folders = [place.folder for path, place in self.document.places.items() if path[-1] == "x"]
            if folders and all(folder.is_relative_to(SCENARIOS.folder) for folder in folders):
                road.setdefault("coordinates", "layout")
        scenario = self.document.validate(Scenario, body)
        on_demand = {name: float(value) for name, value in values.items() if name not in self.parameters}
        if on_demand and self.drive and scenario.drive:
            scenario = scenario.model_copy(update={"drive": self.drive.applied(scenario.drive, on_demand)})
        return scenario, values

    def _substitute(self, node: Any, values: dict[str, Value], at: Location) -> Any:
        if isinstance(node, dict):
            return {str(key): self._substitute(child, values, [*at, key]) for key, child in node.items()}
        if isinstance(node, list | tuple):
            return [self._substitute(child, values, [*at, index]) for index, child in enumerate(node)]
        if isinstance(node, str) and node.startswith("$"):
            try:
                return evaluate(node[1:], values)
            except InputError as error:
                raise self.document.error(at, str(error)) from None
        return node
