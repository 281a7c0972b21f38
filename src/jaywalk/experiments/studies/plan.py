"""What a study runs: suite items x seeds x arms, numbered so that any worker can find any episode."""

import json
import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.metadata import version
from itertools import product
from pathlib import Path
from typing import Any, Self

from jaywalk.core.errors import InputError
from jaywalk.core.hashes import file_hash
from jaywalk.experiments.executors.shipping import installation
from jaywalk.experiments.executors.tasks import EpisodeTask, Row
from jaywalk.experiments.studies.fingerprints import component_hash, pickle_hash, short_hash
from jaywalk.loop.episodes import EpisodeSpec
from jaywalk.loop.faults import FaultInjector
from jaywalk.metrics.safety import Harm, fatality_risk
from jaywalk.results.runs import detection_source
from jaywalk.scenarios.drives.spec import TABLES
from jaywalk.scenarios.drives.versions import table_hash
from jaywalk.scenarios.logical import Source
from jaywalk.scenarios.schema import Scenario
from jaywalk.scenarios.suites import SuiteItem, check_parameters, gather, grid
from jaywalk.sim.backends import carla_address, open_simulator, world_of
from jaywalk.stack.components import ComponentSpec
from jaywalk.stack.config import Stack
from jaywalk.stack.fault_specs import Fault
from jaywalk.stack.own_sensors import pairings
from jaywalk.stack.system import separated
from jaywalk.stack.user_code.environment import installed_versions
from jaywalk.stack.user_code.origins import ImportedCode, Origin
from jaywalk.stack.user_code.source_files import listing

MAX_EPISODES = 5_000_000
_DEFAULT_SEEDS = 20
_NO_EFFECT: dict[str, Any] = {"road": {"file"}, "drive": {*TABLES}, "notes": True, "description": True}


@dataclass(frozen=True)
class Arm:
    """One of the configurations that a study compares. Every arm runs the same suite items and seeds."""

    label: str
    """Its name in tables, which is unique within the plan."""
    stack: Stack
    """The stack, with the swept faults injected."""
    agent: ComponentSpec
    settings: dict[str, Any]
    """The values that it gives to scenario parameters."""
    doses: dict[str, float]
    """The dose of each swept fault."""
    world: str
    """Which simulator, as `world_of` names it."""


@dataclass(frozen=True)
class Plan:
    """The episodes of a study, numbered from 0. The arm varies fastest, then the suite item, and then the seed."""

    name: str
    items: list[SuiteItem]
    seeds: range
    arms: list[Arm]
    addresses: list[str]
    """The simulators' addresses. Several servers may serve one world."""
    measure: str | None
    """The measure to attribute to the stages, or None for no attribution."""
    harm: Harm

    @classmethod
    def of(
        cls,
        targets: Sequence[Source],
        settings: Mapping[str, Any],
        first_seed: int,
        seeds: int | None,
        stacks: Sequence[Stack],
        agents: Sequence[ComponentSpec],
        addresses: Sequence[str],
        *,
        doses: Mapping[str, Sequence[float]] | None = None,
        measure: str | None = None,
        harm: Harm = fatality_risk,
    ) -> Self:
        """Plan an arm for each combination of stack, agent, listed setting, dose and kind of simulator.

        Without a number of `seeds`, the plan takes the suite's, or else 20.
        """
        arms, suite = _make_arms(stacks, agents, settings, doses or {}, addresses), gather(targets, settings)
        arms = [arm for arm in arms if arm.settings not in suite.excluded]
        count = (suite.seeds or _DEFAULT_SEEDS) if seeds is None else seeds
        return cls(suite.name, suite.items, range(first_seed, first_seed + count), arms, [*addresses], measure, harm)

    def __len__(self) -> int:
        return len(self.items) * len(self.seeds) * len(self.arms)

    def locate(self, episode: int) -> tuple[int, int, Arm]:
        """Return the index of an episode's suite item, its seed and its arm."""
        rest, arm = divmod(episode, len(self.arms))
        seed, item = divmod(rest, len(self.items))
        return item, self.seeds[seed], self.arms[arm]

    def servers(self, world: str) -> list[str]:
        """Return the addresses of the simulators that serve a world."""
        return [address for address in self.addresses if world_of(address) == world]

    def suite_item(self, episode: int) -> SuiteItem:
        """Return an episode's suite item, with its arm's settings applied."""
        index, _, arm = self.locate(episode)
        return self.items[index].given(arm.settings)

    def spec(self, episode: int) -> EpisodeSpec:
        """Return an episode's scenario, stack and agent, ready to run in this process."""
        item, (_, seed, arm) = self.suite_item(episode), self.locate(episode)
        return EpisodeSpec(item.logical.case(seed, item.settings), *separated(arm.stack, arm.agent))

    def heading(self, episode: int) -> Row:
        """Return the columns of an episode's row that are known before it runs."""
        item, seed, arm = self.locate(episode)
        return {
            "episode": episode,
            "member": item,
            "scenario": self.items[item].logical.name,
            "seed": seed,
            "arm": arm.label,
            "stack": arm.stack.name,
            "agent": arm.agent.name,
            "simulator": arm.world,
            "detections": detection_source(arm.stack),
            **arm.doses,
        }

    def task(self, episode: int) -> EpisodeTask:
        """Return an episode as a task for a worker."""
        item, heading = self.suite_item(episode), self.heading(episode)
        scenario, parameters = item.logical.resolve(heading["seed"], item.settings)
        return EpisodeTask(heading | {"case": case_hash(scenario)}, episode % len(self.arms), scenario, parameters)

    def check(self) -> None:
        """Raise at once any error that every episode of some suite item or arm would raise."""
        if not 0 < len(self) <= MAX_EPISODES:
            raise InputError(f"a study has 1 to {MAX_EPISODES:,} episodes, and this one would have {len(self):,}.")
        for address in self.addresses:
            open_simulator(address)
        for origin in self.origins:
            origin.require_current()
        check_parameters(self.name, self.items, self.arms[0].settings)
        if len(self.seeds) > 1 and any(scenario.seed is not None for scenario in self.first_scenarios):
            logging.getLogger("jaywalk").warning("A scenario fixes its own seed, so more seeds only repeat it.")
        for note in dict.fromkeys(note for scenario in self.first_scenarios for note in scenario.notes):
            logging.getLogger("jaywalk").warning("%s", note)

    @cached_property
    def first_scenarios(self) -> list[Scenario]:
        """The scenario of each suite item and arm, with the first seed."""
        scenarios = []
        for episode in range(len(self.items) * len(self.arms)):
            item, (_, seed, arm) = self.suite_item(episode), self.locate(episode)
            instance = item.logical.case(seed, item.settings).instance
            arm.stack.check_scenario(instance.scenario)
            FaultInjector(arm.stack.faults, instance)
            scenarios.append(instance.scenario)
        return scenarios

    @cached_property
    def origins(self) -> dict[Origin, tuple[str, list[str]]]:
        """For each piece of the user's code, its role and the labels of the arms that have it."""
        found: dict[Origin, tuple[str, list[str]]] = {}
        for arm in self.arms:
            for component in (*arm.stack.components.values(), arm.agent):
                if component.origin:
                    found.setdefault(component.origin, (component.role, []))[1].append(arm.label)
        return found if self.harm is fatality_risk else found | {ImportedCode.of(self.harm): ("harm", [])}

    def files(self) -> list[dict[str, str]]:
        """List the user's files that have run so far, here or in a worker, with their hashes."""
        return listing(file for origin in self.origins for file in origin.files())

    @property
    def scenario_files(self) -> set[Path]:
        """The maps and the drives' tables that its scenarios read."""
        return {file for scenario in self.first_scenarios for file in scenario.files.values()}

    def describe(self) -> dict[str, Any]:
        """Return all that decides the results, as JSON. Only a plan with the same description resumes a folder."""
        logicals = {id(item.logical): item.logical for item in self.items}
        components = {
            id(component): component for arm in self.arms for component in (*arm.stack.components.values(), arm.agent)
        }
        described = {
            "name": self.name,
            "jaywalk": version("jaywalk"),
            "installation": installation(),
            "packages": installed_versions(),
            "scenarios": [
                {"name": f.name, "parameters": {n: p.model_dump() for n, p in f.parameters.items()}, **f.document.data}
                for f in logicals.values()
            ],
            "maps": sorted(map(file_hash, self.scenario_files)),
            # An imported file's catalogs show only here.
            "cases": short_hash("".join(map(case_hash, self.first_scenarios)).encode()),
            "members": [{"scenario": item.logical.name, "set": item.settings} for item in self.items],
            "seeds": {"first": self.seeds.start, "count": len(self.seeds)},
            "arms": [
                {"label": arm.label, "stack": arm.stack.describe(), "agent": arm.agent.describe(), "set": arm.settings}
                for arm in self.arms
            ],
            "simulators": [arm.world for arm in self.arms],
            "measure": self.measure,
            "harm": pickle_hash(self.harm),
            "code": sorted({component_hash(component) for component in components.values()} - {""}),
        }
        plain: dict[str, Any] = json.loads(json.dumps(described, default=str))
        return plain


def case_hash(scenario: Scenario) -> str:
    """Hash all that decides what happens in a scenario. Defaults are left out, so a new key changes no hash."""
    # All that sets one drive apart from another is in its tables.
    tables = "".join(table_hash(file) for name, file in scenario.files.items() if name in TABLES)
    return short_hash((scenario.model_dump_json(exclude=_NO_EFFECT, exclude_defaults=True) + tables).encode())


def plan_hash(described: dict[str, Any]) -> str:
    """Hash a description that is plain JSON, such as the one from `Plan.describe`."""
    return short_hash(json.dumps(described, sort_keys=True).encode())


def _distinct(names: Iterable[str]) -> list[str]:
    labels: list[str] = []
    seen: dict[str, int] = {}
    for name in names:
        seen[name] = seen.get(name, 0) + 1
        labels.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return labels


def _make_arms(
    stacks: Sequence[Stack],
    agents: Sequence[ComponentSpec],
    settings: Mapping[str, Any],
    doses: Mapping[str, Sequence[float]],
    addresses: Sequence[str],
) -> list[Arm]:
    servers = [server.server for address in addresses if (server := carla_address(address))]
    if len(set(servers)) < len(servers):
        raise InputError("a CARLA server is named twice, and only one client may tick it.")
    worlds = {world_of(address): address for address in addresses}
    varied = [name for name, values in settings.items() if isinstance(values, list | tuple) and len(values) > 1]
    arms = []
    for (stack, agent), chosen, dose, world in product(pairings(stacks, agents), grid(settings), grid(doses), worlds):
        words = [stack.name, agent.name, *(f"{name}={chosen[name]}" for name in varied)]
        words += [f"{kind}={value:g}" for kind, value in dose.items()] + [world] * (len(worlds) > 1)
        faulty = stack.for_simulator(worlds[world]).with_faults(Fault.of(*each) for each in dose.items())
        arms.append(Arm(", ".join(words), faulty, agent, chosen, dose, world))
    return [replace(arm, label=label) for arm, label in zip(arms, _distinct(arm.label for arm in arms), strict=True)]
