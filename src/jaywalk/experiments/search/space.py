"""What a search may vary, and the grid whose cells tell one failure from another."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from jaywalk.core.errors import InputError
from jaywalk.scenarios.expressions import Value
from jaywalk.scenarios.parameters import Parameter
from jaywalk.scenarios.schema import Scenario
from jaywalk.scenarios.suites import Suite, SuiteItem, check_parameters
from jaywalk.stack.fault_specs import Fault

BINS = 5
SearchPoint = dict[str, Value]
"""A value for each axis of a search space."""


class Axis(NamedTuple):
    """One dimension of a search space: a range of numbers, or a set of choices."""

    low: float = 0.0
    high: float = 0.0
    choices: tuple[Value, ...] = ()

    def cell(self, value: Value) -> int:
        """Return the index of a choice, or of the fifth of the range that holds a value."""
        if self.choices:
            return self.choices.index(value)
        return min(max(int(BINS * (float(value) - self.low) / (self.high - self.low)), 0), BINS - 1)

    def rounded(self, value: Value) -> Value:
        """Round a value to about a hundredth of the range and keep it inside, so that a saved file is easy to read."""
        if self.choices:
            return value
        digits = 2 - int(np.floor(np.log10(self.high - self.low)))
        return min(max(round(float(value), digits), self.low), self.high)

    def draw(self, draws: np.random.Generator) -> Value:
        """Sample a value uniformly."""
        if self.choices:
            return self.choices[draws.integers(len(self.choices))]
        return self.rounded(draws.uniform(self.low, self.high))


def _parse_range(name: str, given: Any) -> tuple[float, float] | None:
    """Return the range that FROM:TO or a tuple of two numbers gives, or None for any other value."""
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
    if parameter.search:
        return Axis(*parameter.search)
    if parameter.uniform and parameter.uniform[0] < parameter.uniform[1]:
        return Axis(*parameter.uniform)
    choices = tuple(dict.fromkeys(parameter.choice or ()))
    return Axis(choices=choices) if len(choices) > 1 else None


@dataclass(frozen=True)
class Space:
    """The parameters and fault doses that a search varies in one suite item."""

    item: SuiteItem
    axes: dict[str, Axis]
    """The parameters that a seed would sample or that have a range, and the faults that were given one."""
    doses: dict[str, float]
    """The dose of every fault. For one that has an axis, it is the lowest."""

    @classmethod
    def of(cls, item: SuiteItem, settings: Mapping[str, Any], faults: Mapping[str, Any]) -> Self:
        """Make a suite item's space. In `settings` and `faults`, a value is fixed and a range becomes an axis."""
        logical = item.logical
        spans = {name: span for name, given in settings.items() if (span := _parse_range(name, given))}
        item = item.given({name: given for name, given in settings.items() if name not in spans})
        is_test, axes = logical.values(0, item.settings).get("split") == "test", {}
        for name in dict.fromkeys([*logical.parameters, *spans]):
            if not (parameter := logical.parameter(name)):
                continue
            if name in spans:
                for end in spans[name]:
                    logical.values(0, {name: end})
                axes[name] = Axis(*spans[name])
            elif name not in item.settings and (axis := _axis_of((is_test and parameter.test) or parameter)):
                axes[name] = axis
        doses = {}
        for kind, given in faults.items():
            span = _parse_range(kind, given)
            lowest, *_ = (Fault.of(kind, dose) for dose in span or [given])
            doses[lowest.kind] = lowest.value
            axes |= {lowest.kind: Axis(*span)} if span else {}
        if not axes and logical.drive and (drive := logical.resolve(0, item.settings)[0].drive):
            usual = logical.drive.usual_ranges(drive)
            axes = {name: Axis(*span) for name, span in usual.items() if name not in item.settings}
        if not axes:
            raise InputError(
                f"{logical.name} has nothing to vary. Give a range: --set NAME=FROM:TO or --fault KIND=FROM:TO."
            )
        return cls(item, axes, doses)

    def cell(self, point: SearchPoint) -> tuple[int, ...]:
        """Return the cell of the grid that holds a point."""
        return tuple(axis.cell(point[name]) for name, axis in self.axes.items())

    def scenario(self, point: SearchPoint, seed: int) -> tuple[Scenario, dict[str, Value]]:
        """Return the scenario at a point, with its seed and faults written into it, and its parameters' values."""
        item = self.item.given(point)
        scenario, values = item.logical.resolve(seed, item.settings)
        doses = scenario.faults | {kind: float(point.get(kind, dose)) for kind, dose in self.doses.items()}
        return scenario.model_copy(update={"seed": seed, "faults": doses}), values


def spaces_of(suite: Suite, settings: Mapping[str, Any], faults: Mapping[str, Any]) -> list[Space]:
    """Return the search space of each item of a suite."""
    check_parameters(suite.name, suite.items, settings)
    return [Space.of(item, settings, faults) for item in suite.items]
