"""A stored study, as the other half of each pair."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import polars as pl

from jaywalk.agents import AGENTS
from jaywalk.core.config.registry import is_user_code
from jaywalk.core.errors import InputError
from jaywalk.experiments.executors.tasks import Row
from jaywalk.experiments.studies.journal import PLAN
from jaywalk.experiments.studies.plan import Plan
from jaywalk.experiments.studies.runner import load_study
from jaywalk.stack import PIPELINE, STACKS
from jaywalk.stack.components import own_files


@dataclass(frozen=True)
class Baseline:
    """The episodes of one stack and agent."""

    folder: Path
    episodes: pl.DataFrame
    arms: list[dict[str, Any]]
    described: dict[str, Any]

    @classmethod
    def load(cls, folder: Path, stack: str | None, agent: str | None) -> Self:
        """The names choose, if the study compared several."""
        study = load_study(folder)
        if study.failed:
            raise InputError(f"{study.failed} episodes of {folder} failed. Finish that study with its own command.")
        episodes = study.episodes
        for column, name in (("stack", stack), ("agent", agent)):
            if name in episodes[column]:
                episodes = episodes.filter(pl.col(column) == name)
        try:
            described = json.loads((folder / PLAN).read_bytes())
            arms = [arm for arm in described["arms"] if arm["label"] in episodes["arm"]]
            drivers = {json.dumps([arm["stack"], arm["agent"]]) for arm in arms}
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise InputError(f"{folder / PLAN} is damaged: {error}") from None
        if len(drivers) != 1 or episodes["simulator"].n_unique() > 1:
            labels = "; ".join(arm["label"] for arm in arms)
            raise InputError(f"{folder} compares several arms: {labels}. Name one with --stack and --agent.")
        return cls(folder, episodes, arms, described)

    @property
    def seeds(self) -> range:
        return range(min(self.episodes["seed"]), max(self.episodes["seed"]) + 1)

    @property
    def settings(self) -> dict[str, list[Any]]:
        return {name: list(dict.fromkeys(arm["set"][name] for arm in self.arms)) for name in self.arms[0]["set"]}

    @property
    def driver(self) -> dict[str, Any]:
        return {**self.arms[0]["stack"], "agent": self.arms[0]["agent"]}

    def bundled_stack(self, swapped: Iterable[str]) -> str:
        """Its stack's name, if that can stand for it. A baseline never loads code or files by itself."""
        name, components = self.episodes["stack"][0], [self.driver[stage] for stage in PIPELINE if stage not in swapped]
        if name not in STACKS.names() or any(
            is_user_code(component["use"]) or own_files(component) for component in components
        ):
            raise InputError(
                f"{self.folder} was made with a stack of your own. Say what to check, with --stack or --use."
            )
        return str(name)

    def bundled_agent(self) -> dict[str, Any]:
        agent: dict[str, Any] = self.driver["agent"]
        if agent["use"] not in AGENTS.built_in or own_files(agent):
            raise InputError(f"{self.folder} was made with an agent of your own. Say what to check, with --agent.")
        return agent

    def partners(self, plan: Plan) -> list[Row]:
        """The stored episode for each of a plan's, if they are of the same scenarios."""
        now, stored = plan.describe(), self.episodes.filter(pl.col("seed").is_between(plan.seeds[0], plan.seeds[-1]))
        if plan.seeds[0] not in self.seeds or plan.seeds[-1] not in self.seeds:
            raise InputError(f"{self.folder} holds seeds {self.seeds[0]} to {self.seeds[-1]}. Keep within them.")
        if (world := stored["simulator"][0]) != plan.arms[0].world:
            raise InputError(f"{self.folder} was made on {world}, and can be compared only there. Give --sim.")
        if len(stored) != len(plan) or now["maps"] != self.described.get("maps"):
            raise self._refusal(f"{self.described['name']}, with {len(stored)} episodes, or on other maps")
        # The first studies stored no hash of each case, only their scenario files' content.
        key = "case" if "case" in stored.columns else "parameters"
        if key == "parameters" and _bodies(now) != _bodies(self.described):
            raise self._refusal(self.described["name"])
        rows, partners = {(row["seed"], row[key]): row for row in stored.iter_rows(named=True)}, []
        for order in map(plan.order, range(len(plan))):
            own = order.heading | {"parameters": json.dumps(order.parameters, ensure_ascii=False)}
            if (own["seed"], own[key]) not in rows:
                raise self._refusal(f"it has no {own['scenario']} like this one for seed {own['seed']}")
            partners.append(rows[own["seed"], own[key]])
        return partners

    def _refusal(self, detail: str) -> InputError:
        return InputError(
            f"{self.folder} was made from other scenarios ({detail}). Make a new one with 'jaywalk study'."
        )


def _bodies(described: dict[str, Any]) -> list[dict[str, Any]]:
    return [{key: value for key, value in each.items() if key != "parameters"} for each in described["scenarios"]]
