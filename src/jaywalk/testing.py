"""What the pytest plugin's marker and fixtures stand for. docs/gate.md shows their use."""

from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any
from uuid import uuid4

from jaywalk.agents import DEFAULT_AGENT
from jaywalk.api.episodes import explain
from jaywalk.attribution.narrative import what_happened
from jaywalk.core.errors import InputError, JaywalkError
from jaywalk.experiments.studies.plan import Plan, several
from jaywalk.loop.closed_loop import SUCCESSES
from jaywalk.loop.episodes import play
from jaywalk.metrics.safety import Harm, fatality_risk
from jaywalk.results.folders import safe_name
from jaywalk.results.reproduction import repeating_command
from jaywalk.results.runs import Run
from jaywalk.scenarios.logical import Source
from jaywalk.sim.backends import DEFAULT_SIMULATOR, open_simulator
from jaywalk.stack.components import ComponentSpec
from jaywalk.stack.config import DEFAULT_STACK
from jaywalk.stack.system import FaultChoice, Target, build_stack

if TYPE_CHECKING:
    import polars as pl


class Marked:
    """The arguments of `@pytest.mark.jaywalk`, which are those of `jaywalk.study`."""

    def __init__(
        self,
        target: Source | list[Source],
        *,
        seeds: int | None = None,
        seed: int = 0,
        set: Mapping[str, Any] | None = None,
        stack: Target = DEFAULT_STACK,
        use: Mapping[str, Any] | None = None,
        agent: Any = DEFAULT_AGENT,
        faults: FaultChoice = None,
        repairs: Iterable[str] = (),
        harm: Harm = fatality_risk,
        sim: str = DEFAULT_SIMULATOR,
    ) -> None:
        drivers = [build_stack(stack, use, faults, repairs)], [ComponentSpec.choose("agent", agent)]
        self.plan, self.sim = Plan.of(several(target), set or {}, seed, seeds, *drivers, [sim], harm=harm), sim
        self.plan.check()

    def names(self) -> list[str]:
        items = ((self.plan.suite_item(number), self.plan.locate(number)[1]) for number in range(len(self.plan)))
        return [
            "-".join(
                [
                    suite_item.logical.name,
                    *(f"{name}={value}" for name, value in suite_item.settings.items()),
                    f"seed{seed}",
                ]
            )
            for suite_item, seed in items
        ]

    def play(self, number: int) -> "Episode":
        with closing(open_simulator(self.sim)) as simulator:
            return Episode(play(self.plan.spec(number), simulator), self.plan.harm, marked=self, number=number)

    def play_all(self, workers: int | None) -> "Episodes":
        import polars as pl

        from jaywalk.experiments.executors.local import ExecutorConfig
        from jaywalk.experiments.studies.rows import Scoring
        from jaywalk.experiments.studies.runner import run_episodes

        count, score = len(self.plan), Scoring(self.plan.harm, errors=False)
        rows = list(run_episodes(self.plan, range(count), count, score, ExecutorConfig(workers)))
        for row in rows:
            if row["error"]:
                raise JaywalkError(f"{row['scenario']}, seed {row['seed']}: {row['error']}")
        return Episodes(pl.DataFrame(rows, infer_schema_length=None).sort("episode"), self)


@dataclass(repr=False, kw_only=True)
class Episode(Run):
    """A `Run`, with assertions. Any other assertion about it that fails is explained too."""

    marked: Marked
    number: int
    _measure: str = "harm"

    def _require(self, holds: bool, measure: str, problem: str) -> None:
        __tracebackhide__ = True
        if not holds:
            self._measure = measure
            raise AssertionError(problem)

    def assert_no_contact(self) -> None:
        __tracebackhide__ = True
        self._require(not self.outcome.collided, "harm", what_happened(self.episode.recording))

    def assert_arrives(self) -> None:
        """Standing still touches nobody, so this goes with the others."""
        __tracebackhide__ = True
        self._require(self.outcome.ending in SUCCESSES, "harm", what_happened(self.episode.recording))

    def assert_gap(self, at_least: float) -> None:
        """To every actor at all times, m."""
        __tracebackhide__ = True
        self.assert_no_contact()
        gap = self.outcome.min_gap
        self._require(gap is None or gap >= at_least, "gap", f"The least gap was {gap or 0:.2f} m, under {at_least:g}.")

    def assert_no_needless_brake(self) -> None:
        __tracebackhide__ = True
        count = self.outcome.needless_brakes
        self._require(not count, "needless_brakes", f"Hard brakes that nothing called for: {count}.")

    def diagnose(self, parent: Path, name: str) -> dict[str, str]:
        """The cause, the story, the report's path, and the command that repeats the episode."""
        folder, found = parent / f"{safe_name(name)}-{uuid4().hex[:6]}", {}
        try:
            why = explain(self, measure=self._measure, out=folder)
            largest = max(why.shares, key=why.shares.__getitem__) if max(why.shares.values()) > 0 else "none"
            found = {"Cause": why.cause or largest, "Story": " ".join(why.story), "Report": str(folder / "report.html")}
            suite_item = self.marked.plan.suite_item(self.number)
            return found | {"Repeat": repeating_command(suite_item, self.episode.spec, self.marked.sim, folder)}
        except JaywalkError as error:
            return found | {"Not explained": str(error)}


@dataclass(repr=False)
class Episodes:
    table: "pl.DataFrame"
    """A row for each episode, with the outcome's columns of a study."""
    marked: Marked

    def assert_collision_rate(self, below: float, confidence: float = 0.95) -> None:
        """By the exact one-sided bound. An episode that times out or leaves the road counts as a collision does."""
        __tracebackhide__ = True
        from jaywalk.experiments.studies.statistics import check_limit, episodes_needed, upper_bound

        check_limit(below, confidence)
        total, hits = len(self.table), int(self.table["collided"].sum())
        if total < (needed := episodes_needed(below, confidence)):
            raise InputError(f"it takes {needed} episodes to show a rate below {below:g}, not {total}. Raise seeds.")
        bad = total - int(self.table["ending"].is_in(SUCCESSES).sum())
        if (bound := upper_bound(bad, total, confidence)) > below:
            raise AssertionError(
                f"Of {total} episodes, {hits} collided and {bad - hits} did not arrive. With {100 * confidence:g}% "
                f"confidence that allows a rate of {bound:.1%}, which is not below {100 * below:g}%."
            )

    def diagnose(self, parent: Path, name: str) -> dict[str, str]:
        """Of the worst episode."""
        worst = self.table.sort("harm", "needless_brakes", "time_lost", descending=True, maintain_order=True)
        number = worst["episode"][0]
        return {"Worst": self.marked.names()[number]} | self.marked.play(number).diagnose(parent, name)
