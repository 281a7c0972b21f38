"""The parameters that a scenario file declares."""

import math
from collections.abc import Collection, Iterable
from typing import Any, Self

from pydantic import Field, model_validator

from jaywalk.core.config.base import Config
from jaywalk.core.config.documents import Document
from jaywalk.core.errors import InputError, suggestion
from jaywalk.scenarios.expressions import Value

SPLITS = ("train", "test")


class ConstraintError(InputError):
    """A value breaks a constraint of an imported file. A grid leaves out such a point."""


class Parameter(Config):
    """A parameter, with exactly one of `value`, `uniform` and `choice`. A bare value is short for `{value: ...}`."""

    value: bool | float | str | None = None
    """A fixed default."""
    uniform: tuple[float, float] | None = None
    """The lower and upper bound of a uniform distribution that the seed samples."""
    choice: tuple[bool | float | str, ...] | None = Field(None, min_length=1)
    """Values of which the seed picks one, each with the same probability."""
    min: float | None = None
    """The lowest value that a user may set."""
    max: float | None = None
    """The highest value that a user may set."""
    search: tuple[float, float] | None = None
    """The range in which `jaywalk search` varies a parameter that has a fixed `value` everywhere else."""
    one_of: tuple[str, ...] = ()
    """The words that a user may set."""
    about: str = ""
    """What the parameter means, for the file's readers."""
    test: "Parameter | None" = None
    """The distribution that replaces this one in the test split."""

    @model_validator(mode="after")
    def _check_one(self) -> Self:
        if sum(given is not None for given in (self.value, self.uniform, self.choice)) != 1:
            raise ValueError("give exactly one of value, uniform and choice")
        if self.uniform and self.uniform[0] > self.uniform[1]:
            raise ValueError("uniform takes the lower bound first")
        if self.search and not (isinstance(self.value, float) and self.search[0] < self.search[1]):
            raise ValueError("search takes a lower and a higher bound, and goes with a value that is a number")
        return self

    def at(self, quantile: float) -> Value:
        """Return the value at a quantile from [0, 1)."""
        if self.value is not None:
            return self.value
        if self.choice:
            return self.choice[int(quantile * len(self.choice))]
        low, high = self.uniform or (0.0, 0.0)
        return low + quantile * (high - low)

    def accept(self, given: Any) -> Value:
        """Convert a user's value, which may be command-line text, to this type. Raise `ValueError` if it is invalid."""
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


def undeclared(owner: str, declared: Collection[str], name: str) -> InputError:
    """Return the error for a parameter that the scenario or suite called `owner` does not declare."""
    return InputError(f"{owner} has no parameter '{name}'. {suggestion(name, declared)}")


def check_declared(owner: str, declared: Collection[str], names: Iterable[str]) -> None:
    """Raise an `InputError` for the first of `names` that the scenario or suite called `owner` does not declare."""
    for name in names:
        if name not in declared:
            raise undeclared(owner, declared, name)


def take_parameters(document: Document) -> dict[str, Parameter]:
    """Remove the parameters from a document and return them. Add `split` if any differs in the test split."""
    declared = document.data.pop("parameters", None) or {}
    if not isinstance(declared, dict):
        raise document.error(["parameters"], "should be a mapping of names to values.")
    parameters = {
        str(key): document.validate(Parameter, spec if isinstance(spec, dict) else {"value": spec}, ["parameters", key])
        for key, spec in declared.items()
    }
    if any(parameter.test for parameter in parameters.values()):
        parameters = {"split": Parameter(value="train", one_of=SPLITS)} | parameters
        document.data["split"] = "$split"
    return parameters
