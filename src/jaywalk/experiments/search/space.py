"""What a search may vary, and the grid that tells one failure from another."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from jaywalk.core.errors import InputError, suggestion
from jaywalk.scenarios.expressions import Value
from jaywalk.scenarios.parameters import Parameter
from jaywalk.scenarios.schema import Scenario
from jaywalk.scenarios.suites import SuiteItem
from jaywalk.stack.fault_specs import Fault

BINS = 5
Point = dict[str, Value]


class Axis(NamedTuple):
    low: float = 0.0
    high: float = 0.0
    choices: tuple[Value, ...] = ()

    def cell(self, value: Value) -> int:
        if self.choices:
            return self.choices.index(value)
        return min(max(int(BINS * (float(value) - self.low) / (self.high - self.low)), 0), BINS - 1)

    def tidy(self, value: Value) -> Value:
        """Rounded to about a hundredth of the range, so that a saved file is easy to read."""
        if self.choices:
            return value
        digits = 2 - int(np.floor(np.log10(self.high - self.low)))
        return min(max(round(float(value), digits), self.low), self.high)

    def draw(self, draws: np.random.Generator) -> Value:
        if self.choices:
            return self.choices[draws.integers(len(self.choices))]
        return self.tidy(draws.uniform(self.low, self.high))


def _span(name: str, given: Any) -> tuple[float, float] | None:
    """From FROM:TO, or a tuple of two numbers. None for anything else."""
    if not (isinstance(given, tuple) or (isinstance(given, str) and ":" in given)):
        return None
    try:
        low, high = sorted(map(float, given.split(":")[:2] if isinstance(given, str) else given))
    except (TypeError, ValueError):
        low = high = 0.0
    if not 0 < high - low < np.inf:
        raise InputError(f"{name}={given}: write a range as FROM:TO, with two different numbers.")
    return low, high


def _axis_of(parameter: Parameter) -> Axis | None:
    if parameter.uniform and parameter.uniform[0] < parameter.uniform[1]:
        return Axis(*parameter.uniform)
    choices = tuple(dict.fromkeys(parameter.choice or ()))
    return Axis(choices=choices) if len(choices) > 1 else None


@dataclass(frozen=True)
class Space:
    suite_item: SuiteItem
    axes: dict[str, Axis]
    """Parameters that a seed would draw or that were given a range, and faults."""
    doses: dict[str, float]
    """Every fault; one that has an axis is here with its lowest dose."""

    @classmethod
    def of(cls, suite_item: SuiteItem, settings: Mapping[str, Any], faults: Mapping[str, Any]) -> Self:
        logical = suite_item.logical
        spans = {name: span for name, given in settings.items() if (span := _span(name, given))}
        suite_item = suite_item.given({name: given for name, given in settings.items() if name not in spans})
        is_test, axes = logical.values(0, suite_item.settings).get("split") == "test", {}
        for name, parameter in logical.parameters.items():
            if name in spans:
                for end in spans[name]:
                    logical.values(0, {name: end})
                axes[name] = Axis(*spans[name])
            elif name not in suite_item.settings and (axis := _axis_of((is_test and parameter.test) or parameter)):
                axes[name] = axis
        doses = {}
        for kind, given in faults.items():
            span = _span(kind, given)
            lowest, *_ = (Fault.of(kind, dose) for dose in span or [given])
            doses[lowest.kind] = lowest.value
            axes |= {lowest.kind: Axis(*span)} if span else {}
        if not axes:
            raise InputError(
                f"{logical.name} has nothing to vary. Give a range: --set NAME=FROM:TO or --fault KIND=FROM:TO."
            )
        return cls(suite_item, axes, doses)

    def cell(self, point: Point) -> tuple[int, ...]:
        return tuple(axis.cell(point[name]) for name, axis in self.axes.items())

    def scenario(self, point: Point, seed: int) -> tuple[Scenario, dict[str, Value]]:
        """With its seed and its faults in it, and the values of its parameters."""
        suite_item = self.suite_item.given(point)
        scenario, values = suite_item.logical.resolve(seed, suite_item.settings)
        doses = scenario.faults | {kind: float(point.get(kind, dose)) for kind, dose in self.doses.items()}
        return scenario.model_copy(update={"seed": seed, "faults": doses}), values


def spaces_of(items: list[SuiteItem], settings: Mapping[str, Any], faults: Mapping[str, Any]) -> list[Space]:
    known = {name for suite_item in items for name in suite_item.logical.parameters}
    for name in settings.keys() - known:
        raise InputError(f"there is no parameter '{name}' to set. {suggestion(name, known)}")
    return [Space.of(suite_item, settings, faults) for suite_item in items]
