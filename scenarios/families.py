"""A scenario file is a family: parameters, which a seed samples or the user sets, and a body that uses them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from pydantic import Field, model_validator

from ..core.config import Config
from ..core.documents import Document, Location
from ..core.errors import InputError, suggestion
from ..core.library import Library
from ..core.randomness import generator
from .expressions import Value, evaluate
from .references import StagingError
from .schema import FORMAT, Scenario
from .staging import Staging, seed_in_split, stage

LIBRARY = Library("scenario", Path(__file__).parent / "library")
DEFAULT_SCENARIO = "child-dart-out"
SPLITS = ("train", "test")
_PLAIN_TEXT = ("description", "notes")

Source = str | Path | Mapping[str, Any] | Scenario
"""A bundled name, a YAML or OpenSCENARIO file, a mapping that is written like a file, or a `Scenario`."""


def is_openscenario(target: Source) -> bool:
    return isinstance(target, str | Path) and Path(target).suffix.lower() == ".xosc"


class Parameter(Config):
    """Exactly one of `value`, `uniform` and `choice`. A bare value in a file is short for `{value: ...}`."""

    value: bool | float | str | None = None
    uniform: tuple[float, float] | None = None
    choice: tuple[bool | float | str, ...] | None = Field(None, min_length=1)
    min: float | None = None
    """With `max`, what a value set by the user must keep to."""
    max: float | None = None
    one_of: tuple[str, ...] = ()
    """The words that a user may set."""
    about: str = ""
    test: "Parameter | None" = None
    """What is drawn instead in the test split."""

    @model_validator(mode="after")
    def _check_one(self) -> Self:
        if sum(given is not None for given in (self.value, self.uniform, self.choice)) != 1:
            raise ValueError("give exactly one of value, uniform and choice")
        if self.uniform and self.uniform[0] > self.uniform[1]:
            raise ValueError("uniform takes the lower bound first")
        return self

    def draw(self, seed: int, name: str) -> Value:
        if self.value is not None:
            return self.value
        share = generator(seed, f"parameter {name}").random()
        if self.choice:
            return self.choice[int(share * len(self.choice))]
        low, high = self.uniform or (0.0, 0.0)
        return low + share * (high - low)

    def accept(self, given: Any) -> Value:
        """Check a value from the user, which may still be the text of a command line."""
        example = self.choice[0] if self.choice else self.value
        if isinstance(example, str):
            word = str(given).lower() if example.islower() else str(given)
            if self.one_of and word not in self.one_of:
                raise ValueError(f"should be {' or '.join(self.one_of)}")
            return word
        if isinstance(example, bool):
            if str(given).lower() not in ("true", "false"):
                raise ValueError("should be true or false")
            return str(given).lower() == "true"
        try:
            number = float(given)
        except (TypeError, ValueError):
            raise ValueError("should be a number, such as 2.5") from None
        if self.min is not None and not number >= self.min:
            raise ValueError(f"should be at least {self.min:g}")
        if self.max is not None and not number <= self.max:
            raise ValueError(f"should be at most {self.max:g}")
        if not math.isfinite(number):
            raise ValueError("should be a finite number")
        return number

    def __str__(self) -> str:
        in_test = f" (test: {self.test})" if self.test else ""
        if self.uniform:
            return f"{self.uniform[0]:g} to {self.uniform[1]:g}{in_test}"
        return " | ".join(f"{v:g}" if isinstance(v, float) else str(v) for v in self.choice or [self.value]) + in_test


@dataclass(frozen=True)
class Case:
    """One member of a family."""

    name: str
    seed: int
    parameters: dict[str, Value]
    staging: Staging


@dataclass(frozen=True)
class Family:
    name: str
    parameters: dict[str, Parameter]
    document: Document
    """The body, with its expressions still in it."""

    @staticmethod
    def load(target: Source) -> "Family":
        if is_openscenario(target):
            from .openscenario.family import read_runs

            family, runs = read_runs(Path(str(target)).expanduser())
            if len(runs) > 1:
                raise InputError(f"{target} is a suite of {len(runs)} runs. Run it with 'jaywalk study'.")
            return family
        name, document = LIBRARY.load(target.as_file() if isinstance(target, Scenario) else target)
        if "suite" in document.data:
            raise document.error(
                ["suite"], "this is a suite. Run it with 'jaywalk study', or name one of its scenarios."
            )
        if (version := document.data.pop("format", FORMAT)) != FORMAT:
            raise document.error(["format"], f"this jaywalk reads format {FORMAT}, not {version}. Upgrade jaywalk.")
        declared = document.data.pop("parameters", None) or {}
        if not isinstance(declared, dict):
            raise document.error(["parameters"], "should be a mapping of names to values.")
        parameters = {
            str(key): document.validate(
                Parameter, spec if isinstance(spec, dict) else {"value": spec}, ["parameters", key]
            )
            for key, spec in declared.items()
        }
        if any(parameter.test for parameter in parameters.values()):
            parameters = {"split": Parameter(value="train", one_of=SPLITS)} | parameters
            document.data["split"] = "$split"
        if not isinstance(document.data.get("derived") or {}, dict):
            raise document.error(["derived"], "should be a mapping of names to expressions.")
        for key in document.data.keys() - {*Scenario.model_fields, "derived"}:
            known = [*Scenario.model_fields, "parameters", "derived", "extends", "format"]
            raise document.error([key], f"unknown key. {suggestion(key, known)}")
        return Family(name, parameters, document)

    @property
    def description(self) -> str:
        return str(self.document.data.get("description", ""))

    def no_parameter(self, name: str) -> InputError:
        return InputError(f"{self.name} has no parameter '{name}'. {suggestion(name, self.parameters)}")

    def case(self, seed: int, settings: Mapping[str, Any] | None = None) -> Case:
        for name in (settings or {}).keys() - self.parameters.keys():
            raise self.no_parameter(name)
        scenario, values = self.resolve(seed, settings or {})
        try:
            return Case(self.name, seed, values, stage(scenario, seed))
        except StagingError as error:
            raise self.document.error(error.location, str(error)) from None

    def values(self, seed: int, settings: Mapping[str, Any]) -> dict[str, Value]:
        """Of every parameter: as set, or else drawn."""
        given = {}
        for name, value in settings.items():
            try:
                given[name] = self.parameters[name].accept(value)
            except ValueError as error:
                raise InputError(f"{self.name}: {name} {error}, not {value}.") from None
        split = str(given.get("split", self.parameters["split"].value if "split" in self.parameters else "train"))
        return {
            name: given[name]
            if name in given
            else ((split == "test" and each.test) or each).draw(seed_in_split(seed, split), name)
            for name, each in self.parameters.items()
        }

    def resolve(self, seed: int, settings: Mapping[str, Any]) -> tuple[Scenario, dict[str, Value]]:
        """The scenario, and the value of each parameter in it."""
        values = self.values(seed, settings)
        body, known = {key: value for key, value in self.document.data.items() if value is not None}, dict(values)
        for name, expression in body.pop("derived", {}).items():
            known[str(name)] = self._fill(expression, known, ["derived", name])
        body = {key: value if key in _PLAIN_TEXT else self._fill(value, known, [key]) for key, value in body.items()}
        if isinstance(road := body.get("road"), dict) and isinstance(road.get("file"), str):
            road["file"] = str((self.document.folder(["road", "file"]) / Path(road["file"]).expanduser()).absolute())
        return self.document.validate(Scenario, body), values

    def _fill(self, node: Any, values: dict[str, Value], at: Location) -> Any:
        if isinstance(node, dict):
            return {str(key): self._fill(child, values, [*at, key]) for key, child in node.items()}
        if isinstance(node, list | tuple):
            return [self._fill(child, values, [*at, index]) for index, child in enumerate(node)]
        if isinstance(node, str) and node.startswith("$"):
            try:
                return evaluate(node[1:], values)
            except InputError as error:
                raise self.document.error(at, str(error)) from None
        return node
