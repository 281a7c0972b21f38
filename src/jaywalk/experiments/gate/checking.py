"""Runs a changed system against its baseline until the verdict is clear."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from jaywalk.core.errors import StageError
from jaywalk.core.randomness import generator
from jaywalk.experiments.execution import Execution
from jaywalk.experiments.executors.tasks import Row
from jaywalk.experiments.gate.baseline import Baseline
from jaywalk.experiments.gate.evidence import Criterion, Evidence, Verdict, signs
from jaywalk.experiments.studies.plan import Plan
from jaywalk.experiments.studies.rows import Scoring
from jaywalk.experiments.studies.runner import progress_bar, run_episodes
from jaywalk.results.changes import changed_settings

EXIT_CODES = {"pass": 0, "fail": 1, "inconclusive": 4}
_OUTCOME = ("ending", "collided", "actor", "impact_speed", "min_gap", "needless_brakes", "time_lost")


@dataclass(frozen=True)
class Change:
    """An episode that got worse or better by at least one criterion."""

    episode: int
    """The episode's number in the check's plan."""
    scenario: str
    """The name of its scenario."""
    seed: int
    """Its seed."""
    settings: dict[str, Any]
    """The values that the suite or the user gave to the scenario's parameters."""
    worse: list[str]
    """The criteria by which it got worse."""
    better: list[str]
    """The criteria by which it got better."""
    before: dict[str, Any]
    """Its outcome in the baseline: the ending, the impact speed, the smallest gap, the time lost and so on."""
    after: dict[str, Any]
    """Its outcome in this check, with the same keys."""


@dataclass(frozen=True)
class Checked:
    """The result of the safety gate: its verdict, the tests behind it, and the episodes that changed."""

    name: str
    """The names of the scenarios and suites, joined by `+`."""
    verdict: Verdict
    """`pass`, `fail` or `inconclusive`."""
    reasons: list[str]
    """The criteria by which it failed."""
    pairs: int
    """The number of episodes that were compared with the baseline's before the verdict was clear."""
    planned: int
    """The number of pairs that there would be without an early stop."""
    identical: int
    """The number of pairs whose two episodes have the same digest."""
    criteria: list[Criterion]
    """The counts and tests of each criterion, with collisions first."""
    changed: list[Change]
    """The episodes that got worse or better: new collisions first, and then the others that got worse."""
    differences: list[str]
    """The settings of the stack and the agent that differ from the baseline's."""
    simulator: str
    """The simulator that ran the episodes."""
    detections: str
    """Where the detections came from: `inferred`, `modelled`, `recorded` or `oracle`."""
    baseline: Path
    """The baseline's folder."""
    out: Path | None = field(default=None, compare=False)
    """The folder with these results, or None if nothing was written."""

    def as_json(self) -> dict[str, Any]:
        """Return what `jaywalk check --json` prints."""
        criteria = [asdict(each) | {"p_value": each.p_value, "rise": asdict(each.rise)} for each in self.criteria]
        return asdict(self) | {"criteria": criteria, "baseline": str(self.baseline), "out": self.out and str(self.out)}


def _shuffled(plan: Plan) -> list[int]:
    """Order the episodes in rounds of one for each suite item and arm, so that an early verdict covers them all."""
    size, draws = len(plan) // len(plan.seeds), generator(0, "gate")
    return [int(size * turn + each) for turn in range(len(plan.seeds)) for each in draws.permutation(size)]


def _in_order(rows: Iterable[Row], order: Sequence[int]) -> Iterator[Row]:
    """Yield the rows in their planned order. Crashes finish sooner, so the order of arrival would bias a verdict."""
    waiting, turn = {}, 0
    for row in rows:
        waiting[row["episode"]] = row
        while turn < len(order) and order[turn] in waiting:
            yield waiting.pop(order[turn])
            turn += 1


def _change(plan: Plan, before: Row, after: Row, changes: dict[str, int]) -> Change:
    worse, better = ([name for name, sign in changes.items() if sign == wanted] for wanted in (1, -1))
    outcomes = ({key: row[key] for key in _OUTCOME} for row in (before, after))
    episode = after["episode"]
    return Change(
        episode, after["scenario"], after["seed"], plan.suite_item(episode).settings, worse, better, *outcomes
    )


def check_plan(plan: Plan, baseline: Baseline, tolerance: float, slack: float, execution: Execution) -> Checked:
    """Run a plan's episodes and compare each with the baseline's, until the verdict is clear or none is left."""
    plan.check()
    executor_config = execution.executor_config
    executor_config.check(plan.addresses)
    stored, order, evidence = baseline.paired_rows(plan), _shuffled(plan), Evidence(tolerance)
    changed, identical, verdict = [], 0, evidence.verdict(finished=False)
    with (
        progress_bar(execution.progress, len(plan), title="Pairs") as advance,
        closing(run_episodes(plan, order, len(plan), Scoring(plan.harm, errors=False), executor_config)) as rows,
    ):
        for pairs, after in enumerate(_in_order(rows, order), 1):
            if after["error"]:
                raise StageError(f"{after['scenario']}, seed {after['seed']}: {after['error']}")
            changes = signs(before := stored[after["episode"]], after, slack)
            evidence.add(changes, same := before["digest"] == after["digest"])
            identical += same
            if any(changes.values()):
                changed.append(_change(plan, before, after, changes))
            advance()
            whole_rounds = pairs % (len(plan) // len(plan.seeds)) == 0
            if (verdict := evidence.verdict(finished=pairs == len(plan), may_pass=whole_rounds)) != "inconclusive":
                break
    arm = plan.arms[0]
    return Checked(
        name=plan.name,
        verdict=verdict,
        reasons=evidence.risen(finished=pairs == len(plan)),
        pairs=pairs,
        planned=len(plan),
        identical=identical,
        criteria=evidence.criteria,
        changed=sorted(changed, key=lambda each: ("collisions" not in each.worse, not each.worse, each.episode)),
        differences=changed_settings(baseline.system, arm.stack, arm.agent),
        simulator=arm.world,
        detections=plan.heading(0)["detections"],
        baseline=baseline.folder,
    )
