"""Runs a change against its baseline until the answer is clear."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from jaywalk.core.errors import StageError
from jaywalk.core.randomness import generator
from jaywalk.experiments.executors.local import ExecutorConfig
from jaywalk.experiments.executors.tasks import Row
from jaywalk.experiments.gate.baseline import Baseline
from jaywalk.experiments.gate.evidence import Criterion, Evidence, Verdict, signs
from jaywalk.experiments.studies.plan import Plan
from jaywalk.experiments.studies.rows import Scoring
from jaywalk.experiments.studies.runner import progress_bar, run_episodes

EXIT_CODES = {"pass": 0, "fail": 1, "inconclusive": 4}
_OUTCOME = ("ending", "collided", "actor", "impact_speed", "min_gap", "needless_brakes", "time_lost")


@dataclass(frozen=True)
class Change:
    """An episode that got worse or better by some criteria."""

    episode: int
    scenario: str
    seed: int
    settings: dict[str, Any]
    worse: list[str]
    better: list[str]
    before: dict[str, Any]
    after: dict[str, Any]


@dataclass(frozen=True)
class Checked:
    name: str
    verdict: Verdict
    reasons: list[str]
    """The criteria by which it failed."""
    pairs: int
    planned: int
    identical: int
    """Pairs with the same digest."""
    criteria: list[Criterion]
    changed: list[Change]
    """New collisions first."""
    differences: list[str]
    """The settings of the stack and the agent that differ from the baseline's."""
    simulator: str
    detections: str
    baseline: Path
    out: Path | None = field(default=None, compare=False)

    def as_json(self) -> dict[str, Any]:
        criteria = [asdict(each) | {"p_value": each.p_value, "rise": asdict(each.rise)} for each in self.criteria]
        return asdict(self) | {"criteria": criteria, "baseline": str(self.baseline), "out": self.out and str(self.out)}


def _shuffled(plan: Plan) -> list[int]:
    """In rounds of one episode for each member and arm, so that an early answer speaks for them all."""
    size, draws = len(plan) // len(plan.seeds), generator(0, "gate")
    return [int(size * turn + each) for turn in range(len(plan.seeds)) for each in draws.permutation(size)]


def _in_order(rows: Iterable[Row], order: Sequence[int]) -> Iterator[Row]:
    """Crashes finish sooner, so the order of arrival would bias an early answer."""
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


def check_plan(
    plan: Plan, baseline: Baseline, tolerance: float, slack: float, executor_config: ExecutorConfig, progress: bool
) -> Checked:
    plan.check()
    executor_config.check(plan.addresses)
    partners, order, evidence = baseline.partners(plan), _shuffled(plan), Evidence(tolerance)
    changed, identical, verdict = [], 0, evidence.verdict(finished=False)
    with (
        progress_bar(progress, len(plan), title="Pairs") as advance,
        closing(run_episodes(plan, order, len(plan), Scoring(plan.harm, errors=False), executor_config)) as rows,
    ):
        for pairs, after in enumerate(_in_order(rows, order), 1):
            if after["error"]:
                raise StageError(f"{after['scenario']}, seed {after['seed']}: {after['error']}")
            changes = signs(before := partners[after["episode"]], after, slack)
            evidence.add(changes, same := before["digest"] == after["digest"])
            identical += same
            if any(changes.values()):
                changed.append(_change(plan, before, after, changes))
            advance()
            whole_rounds = pairs % (len(plan) // len(plan.seeds)) == 0
            if (verdict := evidence.verdict(finished=pairs == len(plan), may_pass=whole_rounds)) != "inconclusive":
                break
    arm = plan.arms[0]
    now = {**arm.stack.describe(), "agent": arm.agent.describe()}
    return Checked(
        name=plan.name,
        verdict=verdict,
        reasons=evidence.risen(finished=pairs == len(plan)),
        pairs=pairs,
        planned=len(plan),
        identical=identical,
        criteria=evidence.criteria,
        changed=sorted(changed, key=lambda each: ("collisions" not in each.worse, not each.worse, each.episode)),
        differences=[name for name, value in now.items() if value != baseline.driver.get(name)],
        simulator=arm.world,
        detections=plan.heading(0)["detections"],
        baseline=baseline.folder,
    )
