"""What a sweep varies: faults, rig values and scenario parameters, each with its doses from mild to severe."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import groupby
from typing import Any, Literal, Self

from pydantic import ValidationError

from jaywalk.core.config.documents import first_problem
from jaywalk.core.errors import InputError, unknown
from jaywalk.core.world.rig import Camera, Lidar, Rig, RigConfig
from jaywalk.scenarios.drives.spec import ActorChange
from jaywalk.scenarios.logical import LogicalScenario
from jaywalk.stack.config import Stack
from jaywalk.stack.fault_specs import FAULT_KINDS, Fault

MAX_DOSES = 200
RIG = "rig."
"""The prefix of a rig value's name, as in `rig.lidar.range`."""

Dose = float | str | bool
"""The value of a fault, of a rig's key or of a scenario's parameter. Only a parameter's may be other than a number."""


@dataclass(frozen=True)
class Axis:
    """One swept name with its doses."""

    name: str
    kind: Literal["fault", "rig", "parameter"]
    doses: tuple[Dose, ...]
    """In the order of the tables: a fault's ascending, and any other's as they were given."""
    levels: tuple[tuple[Dose, ...], ...]
    """The doses from mild to severe. A level holds two where a fault errs equally far either way."""

    @classmethod
    def of(cls, name: str, given: Any, scenarios: Sequence[LogicalScenario]) -> Self:
        """Read the doses of a name. A fault's kind says which are mild, and any other's start with the mildest."""
        if declaring := [scenario for scenario in scenarios if scenario.parameter(name)]:
            doses = [declaring[0].values(0, {name: dose})[name] for dose in _listed(name, given)]
            return cls._as_given(name, "parameter", doses)
        if name.startswith(RIG):
            return cls._as_given(name, "rig", [_number(name, dose) for dose in _listed(name, given)])
        if name.lower() not in FAULT_KINDS and name.rpartition(".")[2] in ActorChange.model_fields:
            for scenario in scenarios:
                if scenario.drive:
                    raise scenario.no_parameter(name)
        if "." not in name:
            raise unknown("fault or parameter", name, [*FAULT_KINDS, *(n for s in scenarios for n in s.parameters)])
        values = sorted({Fault.of(name, dose).value for dose in _listed(name, given)})
        severity = FAULT_KINDS[name.lower()].severity
        levels = tuple(tuple(level) for _, level in groupby(sorted(values, key=severity), severity))
        return cls(name.lower(), "fault", tuple(values), levels)

    @classmethod
    def _as_given(cls, name: str, kind: Literal["rig", "parameter"], doses: Iterable[Dose]) -> Self:
        distinct = tuple(dict.fromkeys(doses))
        return cls(name, kind, distinct, tuple((dose,) for dose in distinct))

    def level_of(self, budget: Dose | None) -> int:
        """Return the level of a budget. Without one, that is the mildest."""
        return next((level for level, doses in enumerate(self.levels) if budget in doses), 0)

    def up_to(self, level: int) -> list[Dose]:
        """Return the doses of a level and of all milder ones, the mildest first."""
        return [dose for doses in self.levels[: level + 1] for dose in doses]

    def ends(self, level: int) -> list[Dose]:
        """Return the most severe dose up to a level, and for a fault that errs both ways the one on the other side."""
        if self.kind != "fault":
            return list(self.levels[level])
        doses, harmless = [float(dose) for dose in self.up_to(level)], FAULT_KINDS[self.name].harmless
        return [min(doses), max(doses)] if min(doses) < harmless < max(doses) else [doses[-1]]


def is_swept(name: str, given: Any, scenarios: Sequence[LogicalScenario]) -> bool:
    """Tell a range or a list from one fixed value. Text with a colon is one value for a parameter that takes text."""
    if not isinstance(given, str):
        return isinstance(given, Iterable)
    takes_text = any(isinstance(each.parameters[name].at(0), str) for each in scenarios if name in each.parameters)
    return "," in given or (":" in given and not takes_text)


def show(dose: Dose) -> str:
    """Return a dose as a user would write it."""
    return f"{dose:.10g}" if isinstance(dose, float) else str(dose)


def describe(doses: Mapping[str, Dose]) -> str:
    """Return named doses as a user would write them."""
    return ", ".join(f"{name}={show(dose)}" for name, dose in doses.items())


def with_doses(stack: Stack, doses: Mapping[str, Any]) -> Stack:
    """Return a stack with faults injected and rig values set."""
    for name, dose in doses.items():
        if name.startswith(RIG):
            stack = replace(stack, rig=_with_value(stack.rig, name, _number(name, dose)))
        else:
            stack = stack.with_faults([Fault.of(name, dose)])
    return stack


def _listed(name: str, given: Any) -> list[Any]:
    """Return the doses of a list, of A,B,C or of FROM:TO:STEP, in their order."""
    if not isinstance(given, str):
        doses = list(given) if isinstance(given, Iterable) else [given]
    elif "," in given or ":" not in given:
        doses = [dose.strip() for dose in given.split(",")]
    else:
        return _steps(name, given)
    if not 0 < len(doses) <= MAX_DOSES:
        raise InputError(f"{name} has {len(doses):,} doses. Give 1 to {MAX_DOSES}.")
    return doses


def _steps(name: str, text: str) -> list[float]:
    """TO is included if a step lands on it. The steps are added as decimals, so 0.1 + 0.2 does land on 0.3."""
    try:
        first, last, step = (Decimal(number) for number in text.split(":"))
        count = int(abs(last - first) / abs(step)) + 1
        doses = [float(first + index * step.copy_sign(last - first)) for index in range(min(count, MAX_DOSES))]
    except (ValueError, ArithmeticError):
        raise InputError(
            f"{name}={text}: write the doses as FROM:TO:STEP with a step above 0, such as 0:1:0.25."
        ) from None
    if count > MAX_DOSES:
        raise InputError(f"{name}={text} makes {count:,} doses, and the limit is {MAX_DOSES}. Take larger steps.")
    return doses


def _number(name: str, dose: Any) -> float:
    try:
        return float(dose)
    except (TypeError, ValueError):
        raise InputError(f"{name} should be a number, not {dose}.") from None


def _with_value(rig: Rig, name: str, value: float) -> Rig:
    """Set `rig.lidar.KEY`, `rig.cameras.NAME.KEY` of one camera, or `rig.cameras.KEY` of all."""
    described = rig.describe()
    sensors = {"rig.lidar": [described["lidar"]]} if rig.lidar else {}
    sensors |= {"rig.cameras": described["cameras"]} if rig.cameras else {}
    sensors |= {f"rig.cameras.{camera['name']}": [camera] for camera in described["cameras"]}
    sensor, _, key = name.rpartition(".")
    if sensor not in sensors:
        raise InputError(f"{name}: the stack has no such sensor. Write {' or '.join(f'{s}.KEY' for s in sensors)}.")
    if key not in (keys := sorted((Lidar if sensor == "rig.lidar" else Camera).model_fields.keys() - {"name"})):
        raise unknown(f"key of {sensor}", key, keys)
    for each in sensors[sensor]:
        each[key] = int(value) if value.is_integer() else value
    try:
        return Rig.of(**described)
    except ValidationError as error:
        raise InputError(f"{name}={value:g}: {first_problem(error, RigConfig)[1]}") from None
