"""Harm against the dose of a fault, and the error budget: how much of it a stack can take."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from decimal import Decimal, InvalidOperation
from typing import Any, Self

import polars as pl

from jaywalk.core.errors import InputError
from jaywalk.experiments.studies.plan import Plan
from jaywalk.experiments.studies.statistics import Estimate, Rate, episodes_needed, upper_bound
from jaywalk.experiments.studies.summary import Study
from jaywalk.stack.fault_specs import Fault

MAX_DOSES = 200


def parse_doses(kind: str, doses: str | Sequence[float]) -> list[float]:
    """FROM:TO:STEP includes TO if a step lands on it. Decimals keep 0.1 + 0.2 from missing 0.3."""
    if not isinstance(doses, str):
        return sorted({Fault.of(kind, dose).value for dose in doses})
    try:
        first, last, step = (Decimal(number) for number in doses.split(":"))
        count = int(abs(last - first) / abs(step)) + 1
    except (ValueError, ArithmeticError, InvalidOperation):
        raise InputError(
            f"{kind}={doses}: write the doses as FROM:TO:STEP with a step above 0, such as 0:1:0.25."
        ) from None
    if count > MAX_DOSES:
        raise InputError(f"{kind}={doses} makes {count:,} doses, and the limit is {MAX_DOSES}. Take larger steps.")
    return sorted(float(first + index * step.copy_sign(last - first)) for index in range(count))


def severity(kind: str, dose: float) -> float:
    return round(abs(dose - (kind == "prediction.speed_scale")), 12)


@dataclass(frozen=True)
class Point:
    dose: float
    """Of the first fault."""
    doses: dict[str, float]
    collision_rate: Rate
    upper_bound: float
    """On the collision rate: one-sided, at the sweep's confidence. Failed and timed-out episodes count too."""
    harm: Estimate
    time_lost: Estimate
    needless_brake_rate: Rate
    unfinished_rate: Rate


@dataclass(frozen=True)
class Sweep:
    faults: list[str]
    points: list[Point]
    limit: float
    confidence: float
    budgets: dict[str, float | None]
    """For each fault, with the other at its mildest: the largest dose that, with every milder one, keeps the limit."""
    study: Study = field(repr=False)

    @classmethod
    def of(cls, plan: Plan, study: Study, limit: float, confidence: float) -> Self:
        points = [
            Point(
                next(iter(arm.doses.values())),
                arm.doses,
                found.collision_rate,
                upper_bound(
                    found.collision_rate.count + found.unfinished_rate.count + found.failed,
                    found.finished + found.failed,
                    confidence,
                ),
                found.harm,
                found.time_lost,
                found.needless_brake_rate,
                found.unfinished_rate,
            )
            for arm, found in zip(plan.arms, study.arms, strict=True)
        ]
        faults = list(plan.arms[0].doses)
        return cls(faults, points, limit, confidence, {kind: _budget(points, kind, limit) for kind in faults}, study)

    @property
    def budget(self) -> float | None:
        """Of the first fault. None if not even its mildest dose could be shown to keep the limit."""
        return self.budgets[self.faults[0]]

    @property
    def episodes(self) -> pl.DataFrame:
        return self.study.episodes

    def statements(self) -> list[str]:
        goal = f"the collision rate under {100 * self.limit:g}% with {100 * self.confidence:g}% confidence"
        episodes = self.study.planned // len(self.points)
        needed = episodes_needed(self.limit, self.confidence)
        if episodes < needed:
            return [f"No budget: it takes {needed} episodes a dose to show {goal}, not {episodes}. Raise --seeds."]
        return [
            f"No budget for {kind}: even its mildest dose does not keep {goal}; time-outs count too."
            if dose is None
            else f"Budget: {kind}={dose:g} is the strongest dose tried that keeps {goal}."
            for kind, dose in self.budgets.items()
        ]

    def as_json(self) -> dict[str, Any]:
        counts = {
            name: getattr(self.study, name) for name in ("name", "simulator", "planned", "finished", "failed", "digest")
        }
        own = {name: value for name, value in vars(self).items() if name != "study"}
        return (
            counts
            | own
            | {"points": [asdict(p) for p in self.points], "budget": self.budget, "out": str(self.study.out)}
        )


def _budget(points: list[Point], kind: str, limit: float) -> float | None:
    """Testing from the mildest dose and stopping at the first failure needs no correction for the number of tests."""

    def others(point: Point) -> float:
        return sum(severity(other, dose) for other, dose in point.doses.items() if other != kind)

    line = [point for point in points if others(point) == min(map(others, points))]
    broken = min(
        (severity(kind, point.doses[kind]) for point in line if point.upper_bound > limit), default=float("inf")
    )
    kept = [point.doses[kind] for point in line if severity(kind, point.doses[kind]) < broken]
    return max(kept, key=lambda dose: (severity(kind, dose), dose), default=None)
