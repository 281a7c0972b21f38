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

    def at(self, share: float) -> Value:
        """The value that a draw from [0, 1) stands for."""
        if self.value is not None:
            return self.value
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


def check_declared(owner: str, declared: Collection[str], names: Iterable[str]) -> None:
    """Raise an `InputError` for the first of `names` that the scenario or suite called `owner` does not declare."""
    for name in names:
        if name not in declared:
            raise InputError(f"{owner} has no parameter '{name}'. {suggestion(name, declared)}")


def take_parameters(document: Document) -> dict[str, Parameter]:
    """Removes them from the document. If any differs in the test split, `split` is one too."""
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
