"""A stored study, whose episodes the safety gate pairs with those of a changed system."""

import json
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import polars as pl

from jaywalk.agents import AGENTS, DEFAULT_AGENT
from jaywalk.core.config.registry import ORACLE
from jaywalk.core.errors import InputError
from jaywalk.experiments.executors.shipping import installation
from jaywalk.experiments.executors.tasks import Row
from jaywalk.experiments.gate.scenario_changes import changed_maps, changed_scenarios
from jaywalk.experiments.studies.fingerprints import component_hash
from jaywalk.experiments.studies.journal import PLAN
from jaywalk.experiments.studies.plan import Plan
from jaywalk.experiments.studies.runner import load_study
from jaywalk.experiments.studies.sources import changed_files, read_sources
from jaywalk.results.changes import changed_settings, changed_versions
from jaywalk.results.manifests import read_manifest
from jaywalk.sim.backends import EMBEDDED
from jaywalk.stack import BOXED, STACKS
from jaywalk.stack.components import REGISTRIES, ComponentSpec, needs_consent, own_files, require_whole, starts_programs
from jaywalk.stack.config import Stack, stored_components
from jaywalk.stack.own_sensors import driven_by
from jaywalk.stack.system import Target
from jaywalk.stack.user_code.environment import installed_versions
from jaywalk.stack.user_code.source_files import shown


@dataclass(frozen=True)
class Baseline:
    """The stored episodes of one stack and one agent."""

    folder: Path
    episodes: pl.DataFrame
    """The rows of the chosen arms."""
    arms: list[dict[str, Any]]
    """The stored descriptions of those arms, which differ only in the values of scenario parameters."""
    described: dict[str, Any]
    """The content of the study's plan.json."""

    @classmethod
    def load(cls, folder: Path, stack: str | None, agent: str | None) -> Self:
        """Open a study folder. If it compares several stacks or agents, the names `stack` and `agent` choose."""
        study = load_study(folder)
        if study.failed:
            raise InputError(f"{study.failed} episodes of {folder} failed. Finish that study with its own command.")
        episodes = study.episodes
        for column, name in (("stack", stack), ("agent", agent)):
            # Versions up to 0.2.0 named every stack file by its stem.
            for stored in (name, Path(name).stem) if name and column == "stack" else (name,):
                if stored in episodes[column]:
                    episodes = episodes.filter(pl.col(column) == stored)
                    break
        try:
            described = json.loads((folder / PLAN).read_bytes())
            arms = [arm for arm in described["arms"] if arm["label"] in episodes["arm"]]
            for arm in arms:
                require_whole(arm["stack"])
            systems = {json.dumps([arm["stack"], arm["agent"]]) for arm in arms}
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise InputError(f"{folder / PLAN} is damaged: {error}") from None
        if len(systems) != 1 or episodes["simulator"].n_unique() > 1:
            labels = "; ".join(arm["label"] for arm in arms)
            advice = "Name one with --stack and --agent, or if they differ in more than that, run a study of one."
            raise InputError(f"{folder} compares several arms: {labels}. {advice}")
        return cls(folder, episodes, arms, described)

    @property
    def seeds(self) -> range:
        """The seeds that the study ran."""
        return range(min(self.episodes["seed"]), max(self.episodes["seed"]) + 1)

    @property
    def settings(self) -> dict[str, list[Any]]:
        """The values that the study gave to each scenario parameter."""
        return {name: list(dict.fromkeys(arm["set"][name] for arm in self.arms)) for name in self.arms[0]["set"]}

    @property
    def system(self) -> dict[str, Any]:
        """The stored description of the stack, with the agent's under `agent`."""
        return {**self.arms[0]["stack"], "agent": self.arms[0]["agent"]}

    def bundled_stack(self, swapped: Collection[str]) -> str:
        """Return the name of the baseline's stack, if that is bundled apart from the `swapped` stages.

        Raise `InputError` otherwise, because a baseline never loads code or files by itself.
        """
        replaced = {*swapped, *(BOXED if "perception" in swapped else ())}
        name = self.episodes["stack"][0]
        components = [each for role, each in stored_components(self.system).items() if role not in replaced]
        is_own = any(map(needs_consent, components))
        if name not in STACKS.names() or is_own or self._may_be_namesake(name, swapped):
            raise InputError(
                f"{self.folder} was made with a stack of your own. Say what to check, with --stack or --use."
            )
        return str(name)

    def _may_be_namesake(self, name: str, swapped: Collection[str]) -> bool:
        """Tell whether a baseline of 0.2.0 or before may be from a user's file, which then went by a bundled name."""
        if self._records_code:
            return False
        files = (folder / f"{name}{end}" for folder in (Path(), self.folder.parent) for end in (".yaml", ".yml"))
        bundled = Stack.load(name).for_world(embedded=self.episodes["simulator"][0] == EMBEDDED)
        differing = changed_settings(self.system, bundled, ComponentSpec.choose("agent", DEFAULT_AGENT))
        # Options of the study's command can have added faults and repairs, and swapped stages.
        repaired = [role for role, each in stored_components(self.system).items() if each["use"] == ORACLE]
        excused = {"agent", "faults", "repairs", *swapped, *repaired} | (
            set() if self.system["latency"] else {"latency"}
        )
        return any(file.is_file() for file in files) or not excused.issuperset(differing)

    @property
    def _records_code(self) -> bool:
        return "packages" in self.described

    def differences(self, stack: Stack, agent: ComponentSpec) -> list[str]:
        """Name the settings, the code and the packages in which a system differs from the baseline's.

        Call it after the system has run, since only then are all of its files known.
        """
        found = changed_settings(self.system, stack, agent)
        for role, component in (stack.components | {"agent": agent}).items():
            is_own = not component.capabilities.trusted or own_files(component.options)
            before = self.system.get(role)
            was_bundled = before is None or before["use"] in (ORACLE, *REGISTRIES[role].built_in)
            if is_own and not (was_bundled and role in found) and (change := self._code_change(component)):
                found.append(f"{role} code ({change})")
        if self._records_code:
            found += ["jaywalk's code"] * (self.described["installation"] != installation())
            before = self.described["packages"]
            changed = (name for name, now in installed_versions().items() if before.get(name, now) != now)
            found += [f"the version of {name}" for name in changed]
        return found

    def _code_change(self, component: ComponentSpec) -> str | None:
        """Say how a component's files or state differ from those of the baseline's in its role, if they do."""
        is_same = component_hash(component) in self.described.get("code", ())
        if component.origin and not self._records_code:
            return "the baseline does not list its files"
        stored = [
            file
            for each in read_sources(self.folder)
            if each["role"] == component.role and self.arms[0]["label"] in each["arms"]
            for file in each["files"]
        ]
        hashes = {file.sha256 for file in stored}
        changed = [shown(file.path) for file in component.files() if file.sha256 not in hashes]
        changed += changed_files(stored, component.origin) if component.origin else []
        return ", ".join(sorted(set(changed))) or (None if is_same else "its weights, its state or its package")

    def bundled_agent(self) -> dict[str, Any]:
        """Return the description of the baseline's agent. Raise `InputError` unless it is a bundled one."""
        agent: dict[str, Any] = self.system["agent"]
        if agent["use"] not in AGENTS.built_in or needs_consent(agent):
            raise InputError(f"{self.folder} was made with an agent of your own. Say what to check, with --agent.")
        return agent

    def system_to_rerun(
        self,
        current_stack: Stack,
        current_agent: ComponentSpec,
        named_stack: Target | None = None,
        named_agent: Any = None,
    ) -> tuple[Stack, ComponentSpec] | None:
        """Rebuild the system that made the baseline, or return None if that needs code or files that are not named.

        Each component is a bundled one, or one of the current system whose code and files are the baseline's, or comes
        from `named_stack` or `named_agent`. Only a rerun's digests prove that the result is the same system.
        """
        named = dict(Stack.load(named_stack).components) if named_stack else {}
        if named_agent is not None:
            named["agent"] = ComponentSpec.choose("agent", named_agent)
        components = {}
        try:
            present = current_stack.components | {"agent": current_agent}
            for role in (*stored_components(self.system), "agent"):
                if (component := self._rebuilt(role, present.get(role), named.get(role))) is None:
                    return None
                components[role] = component
            agent = components.pop("agent")
            stack = Stack.load(self.arms[0]["stack"], components)
        except InputError:
            return None
        return driven_by(replace(stack, name=self.episodes["stack"][0]), agent), agent

    def _rebuilt(self, role: str, current: ComponentSpec | None, named: ComponentSpec | None) -> ComponentSpec | None:
        """Return the baseline's component in a role, if it can be had from what the user named."""
        stored = self.system[role]
        files = own_files(stored)
        if stored["use"] in (ORACLE, *REGISTRIES[role].built_in) and not needs_consent(stored):
            return ComponentSpec.choose(role, stored)
        if named is not None and (not named.capabilities.trusted or own_files(named.options)):
            offered = named
        elif current and current.name == stored["use"] and not self._code_change(current):
            offered = current
        else:
            return None
        if starts_programs(stored) or starts_programs(offered.describe()):
            # Which interpreter or command runs is never the baseline's choice.
            return offered
        # The baseline's own files may be gone, or on another machine.
        paths = {key for key in own_files(offered.options) if Path(str(stored.get(key))).is_absolute()}
        if files.keys() | paths != own_files(offered.options).keys():
            return None
        options = {key: value for key, value in stored.items() if key != "use"}
        return replace(offered, options=options | own_files(offered.options))

    def paired_rows(self, plan: Plan) -> list[Row]:
        """Return the stored row for each episode of a plan. Raise `InputError` if their scenarios differ."""
        stored = self.episodes.filter(pl.col("seed").is_between(plan.seeds[0], plan.seeds[-1]))
        if plan.seeds[0] not in self.seeds or plan.seeds[-1] not in self.seeds:
            raise InputError(f"{self.folder} holds seeds {self.seeds[0]} to {self.seeds[-1]}. Keep within them.")
        if (world := stored["simulator"][0]) != plan.arms[0].world:
            raise InputError(f"{self.folder} was made on {world}, and can be compared only there. Give --sim.")
        present = plan.describe()
        if len(stored) != len(plan):
            raise self._refusal(present, f"it has {len(stored)} episodes for these seeds, and this check {len(plan)}")
        if present["maps"] != self.described.get("maps"):
            raise self._refusal(present, changed_maps(self.described, plan))
        # Version 0.1.0 stored no hash of each case, only the content of the scenario files.
        key = "case" if "case" in stored.columns else "parameters"
        if key == "parameters" and _bodies(present) != _bodies(self.described):
            raise self._refusal(present, "the scenario files differ")
        rows, paired = {(row["seed"], row[key]): row for row in stored.iter_rows(named=True)}, []
        for task in map(plan.task, range(len(plan))):
            own = task.heading | {"parameters": json.dumps(task.parameters, ensure_ascii=False)}
            if (own["seed"], own[key]) not in rows:
                raise self._refusal(present, f"{own['scenario']} differs for seed {own['seed']}")
            paired.append(rows[own["seed"], own[key]])
        return paired

    def _refusal(self, present: dict[str, Any], finding: str) -> InputError:
        """Return the error that asks for a new baseline, with all that is known to have changed."""
        clauses = [finding, *changed_scenarios(self.described | {"arms": self.arms}, present)]
        # Of the libraries, only NumPy has a part in sampling a scenario.
        clauses += changed_versions(read_manifest(self.folder, "study"), ("jaywalk", "numpy"))
        return InputError(
            f"{self.folder} was made from other scenarios: {'; '.join(clauses)}. Make a new one with 'jaywalk study'."
        )


def _bodies(described: dict[str, Any]) -> list[dict[str, Any]]:
    return [{key: value for key, value in each.items() if key != "parameters"} for each in described["scenarios"]]
