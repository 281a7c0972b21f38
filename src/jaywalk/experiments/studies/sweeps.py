"""Harm against the dose of a fault, and the error budget: the largest dose that a stack tolerates."""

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
    """Return the sorted doses of a kind of fault, from a list or from FROM:TO:STEP.

    TO is included if a step lands on it. The steps are added as decimals, so 0.1 + 0.2 does land on 0.3.
    """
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
    """Return how far a dose is from having no effect, which is at 1 for a scale and at 0 otherwise."""
    return round(abs(dose - (kind == "prediction.speed_scale")), 12)


@dataclass(frozen=True)
class Point:
    """The results of a sweep at one dose, or at one pair of doses."""

    dose: float
    """The dose of the first swept fault."""
    doses: dict[str, float]
    """The dose of each swept fault."""
    collision_rate: Rate
    """The proportion of finished episodes with a collision."""
    upper_bound: float
    """The one-sided upper bound on the collision rate, at the sweep's confidence.

    Episodes that failed, timed out or left the road count as collisions here.
    """
    harm: Estimate
    """The mean harm."""
    time_lost: Estimate
    """The mean time lost, s."""
    needless_brake_rate: Rate
    """The proportion of finished episodes with at least one needless hard brake."""
    unfinished_rate: Rate
    """The proportion of finished episodes that timed out or left the road."""


@dataclass(frozen=True)
class Sweep:
    """The results of a sweep: the outcome at each dose, and the error budget of each fault."""

    faults: list[str]
    """The kinds of the one or two swept faults."""
    points: list[Point]
    """The results at each dose, or at each pair of doses."""
    limit: float
    """The collision rate that a budget must stay under."""
    confidence: float
    """The confidence with which it must do so."""
    budgets: dict[str, float | None]
    """For each fault, the strongest dose that keeps the limit, as do all milder ones; None if there is none.

    The other fault is held at its mildest dose.
    """
    study: Study = field(repr=False)
    """The underlying study, which has an arm for each point."""

    @classmethod
    def of(cls, plan: Plan, study: Study, limit: float, confidence: float) -> Self:
        """Summarize a study that has an arm for each dose."""
        points = [
            Point(
                next(iter(arm.doses.values())),
                arm.doses,
                summary.collision_rate,
                upper_bound(
                    summary.collision_rate.count + summary.unfinished_rate.count + summary.failed,
                    summary.finished + summary.failed,
                    confidence,
                ),
                summary.harm,
                summary.time_lost,
                summary.needless_brake_rate,
                summary.unfinished_rate,
            )
            for arm, summary in zip(plan.arms, study.arms, strict=True)
        ]
        faults = list(plan.arms[0].doses)
        return cls(faults, points, limit, confidence, {kind: _budget(points, kind, limit) for kind in faults}, study)

    @property
    def budget(self) -> float | None:
        """The budget of the first fault, or None if not even its mildest dose was shown to keep the limit."""
        return self.budgets[self.faults[0]]

    @property
    def episodes(self) -> pl.DataFrame:
        """The table with a row for each planned episode, and a column for each swept fault."""
        return self.study.episodes

    def statements(self) -> list[str]:
        """Return sentences that state each fault's budget, or why it has none."""
        goal = f"the collision rate under {100 * self.limit:g}% with {100 * self.confidence:g}% confidence"
        episodes = self.study.planned // len(self.points)
        needed = episodes_needed(self.limit, self.confidence)
        if episodes < needed:
            return [
                f"No budget: it takes {needed} episodes for each dose to show {goal}, not {episodes}. Raise --seeds."
            ]
        return [
            f"No budget for {kind}: even its mildest dose does not keep {goal}; time-outs count too."
            if dose is None
            else f"Budget: {kind}={dose:g} is the strongest dose tried that keeps {goal}."
            for kind, dose in self.budgets.items()
        ]

    def as_json(self) -> dict[str, Any]:
        """Return what `jaywalk sweep --json` prints."""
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
    """Return a fault's budget by a fixed-sequence test.

    Testing from the mildest dose and stopping at the first failure needs no correction for multiple comparisons.
    """

    def others(point: Point) -> float:
        return sum(severity(other, dose) for other, dose in point.doses.items() if other != kind)

    line = [point for point in points if others(point) == min(map(others, points))]
    first_over_limit = min(
        (severity(kind, point.doses[kind]) for point in line if point.upper_bound > limit), default=float("inf")
    )
    kept = [point.doses[kind] for point in line if severity(kind, point.doses[kind]) < first_over_limit]
    return max(kept, key=lambda dose: (severity(kind, dose), dose), default=None)
