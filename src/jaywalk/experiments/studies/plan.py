"""What a study will run: members x seeds x arms, numbered so that any worker can find any episode."""

import hashlib
import inspect
import json
import logging
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.metadata import version
from itertools import product
from pathlib import Path
from typing import Any, Self
from uuid import uuid4

import cloudpickle

from jaywalk.core.errors import InputError, suggestion
from jaywalk.core.hashes import file_hash
from jaywalk.experiments.executors.shipping import installation
from jaywalk.experiments.executors.tasks import EpisodeTask, Row
from jaywalk.loop.episodes import EpisodeSpec
from jaywalk.loop.faults import FaultInjector
from jaywalk.metrics.safety import Harm, fatality_risk
from jaywalk.perception.camera.networks import weights_file
from jaywalk.results.runs import detection_source
from jaywalk.scenarios.logical import Source
from jaywalk.scenarios.schema import Scenario
from jaywalk.scenarios.suites import SuiteItem, gather, grid
from jaywalk.sim.backends import carla_address, open_simulator, world_of
from jaywalk.stack.components import ComponentSpec, own_files
from jaywalk.stack.config import Stack
from jaywalk.stack.fault_specs import Fault

MAX_EPISODES = 5_000_000
_USUAL_SEEDS = 20
_NO_EFFECT: dict[str, Any] = {"road": {"file"}, "notes": True, "description": True}


def several(choice: Any) -> Sequence[Any]:
    return choice if isinstance(choice, list | tuple) else [choice]


@dataclass(frozen=True)
class Arm:
    """One of the things compared. Every arm meets the same members and seeds."""

    label: str
    stack: Stack
    agent: ComponentSpec
    settings: dict[str, Any]
    doses: dict[str, float]
    world: str
    """Which simulator, as `world_of` names it."""


@dataclass(frozen=True)
class Plan:
    name: str
    items: list[SuiteItem]
    seeds: range
    arms: list[Arm]
    addresses: list[str]
    """Of the simulators. Several servers may serve one world."""
    measure: str | None
    """What to attribute, if anything."""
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
        """Without a count of `seeds`, it takes the suite's, or else 20."""
        arms, suite = _make_arms(stacks, agents, settings, doses or {}, addresses), gather(targets, settings)
        count = (suite.seeds or _USUAL_SEEDS) if seeds is None else seeds
        return cls(suite.name, suite.items, range(first_seed, first_seed + count), arms, [*addresses], measure, harm)

    def __len__(self) -> int:
        return len(self.items) * len(self.seeds) * len(self.arms)

    def locate(self, episode: int) -> tuple[int, int, Arm]:
        """The member's index, the seed and the arm."""
        rest, arm = divmod(episode, len(self.arms))
        seed, suite_item = divmod(rest, len(self.items))
        return suite_item, self.seeds[seed], self.arms[arm]

    def servers(self, world: str) -> list[str]:
        return [address for address in self.addresses if world_of(address) == world]

    def suite_item(self, episode: int) -> SuiteItem:
        index, _, arm = self.locate(episode)
        return self.items[index].given(arm.settings)

    def spec(self, episode: int) -> EpisodeSpec:
        suite_item, (_, seed, arm) = self.suite_item(episode), self.locate(episode)
        return EpisodeSpec(suite_item.logical.case(seed, suite_item.settings), arm.stack, arm.agent)

    def heading(self, episode: int) -> Row:
        suite_item, seed, arm = self.locate(episode)
        return {
            "episode": episode,
            "member": suite_item,
            "scenario": self.items[suite_item].logical.name,
            "seed": seed,
            "arm": arm.label,
            "stack": arm.stack.name,
            "agent": arm.agent.name,
            "simulator": arm.world,
            "detections": detection_source(arm.stack),
            **arm.doses,
        }

    def order(self, episode: int) -> EpisodeTask:
        suite_item, heading = self.suite_item(episode), self.heading(episode)
        scenario, parameters = suite_item.logical.resolve(heading["seed"], suite_item.settings)
        return EpisodeTask(heading | {"case": case_hash(scenario)}, episode % len(self.arms), scenario, parameters)

    def check(self) -> None:
        """Raise now what every episode of some member or arm would raise."""
        if not 0 < len(self) <= MAX_EPISODES:
            raise InputError(f"a study has 1 to {MAX_EPISODES:,} episodes, and this one would have {len(self):,}.")
        for address in self.addresses:
            open_simulator(address)
        known = {name for suite_item in self.items for name in suite_item.logical.parameters}
        for name in self.arms[0].settings.keys() - known:
            raise InputError(f"{self.name} has no parameter '{name}'. {suggestion(name, known)}")
        if len(self.seeds) > 1 and any(scenario.seed is not None for scenario in self.first_scenarios):
            logging.getLogger("jaywalk").warning("A scenario fixes its own seed, so more seeds only repeat it.")
        for note in dict.fromkeys(note for scenario in self.first_scenarios for note in scenario.notes):
            logging.getLogger("jaywalk").warning("%s", note)

    @cached_property
    def first_scenarios(self) -> list[Scenario]:
        """Of each member and arm, with the first seed."""
        scenarios = []
        for episode in range(len(self.items) * len(self.arms)):
            spec = self.spec(episode)
            FaultInjector(spec.stack.faults, spec.case.instance)
            scenarios.append(spec.case.instance.scenario)
        return scenarios

    def describe(self) -> dict[str, Any]:
        """All that decides the results, so that a study resumes only itself."""
        families = {id(suite_item.logical): suite_item.logical for suite_item in self.items}
        components = {
            id(component): component for arm in self.arms for component in (*arm.stack.components.values(), arm.agent)
        }
        described = {
            "name": self.name,
            "jaywalk": version("jaywalk"),
            "installation": installation(),
            "scenarios": [
                {"name": f.name, "parameters": {n: p.model_dump() for n, p in f.parameters.items()}, **f.document.data}
                for f in families.values()
            ],
            "maps": sorted(map(file_hash, {Path(s.road.file) for s in self.first_scenarios if s.road.file})),
            # An imported file's catalogs show only here.
            "cases": _hash("".join(map(case_hash, self.first_scenarios)).encode()),
            "members": [{"scenario": suite_item.logical.name, "set": suite_item.settings} for suite_item in self.items],
            "seeds": {"first": self.seeds.start, "count": len(self.seeds)},
            "arms": [
                {"label": arm.label, "stack": arm.stack.describe(), "agent": arm.agent.describe(), "set": arm.settings}
                for arm in self.arms
            ],
            "simulators": [arm.world for arm in self.arms],
            "measure": self.measure,
            "harm": _pickled(self.harm),
            "code": sorted({_fingerprint(component) for component in components.values()} - {""}),
        }
        plain: dict[str, Any] = json.loads(json.dumps(described, default=str))
        return plain


def _hash(content: bytes) -> str:
    return hashlib.blake2b(content, digest_size=8).hexdigest()


def case_hash(scenario: Scenario) -> str:
    """Of all that decides what happens. Defaults are left out, so that a new key in the format changes no hash."""
    return _hash(scenario.model_dump_json(exclude=_NO_EFFECT, exclude_defaults=True).encode())


def plan_hash(described: dict[str, Any]) -> str:
    return _hash(json.dumps(described, sort_keys=True).encode())


def _pickled(value: Any) -> str:
    """What cannot be compared counts as new each time."""
    try:
        return _hash(cloudpickle.dumps(value))
    except Exception:
        return uuid4().hex


def _fingerprint(component: ComponentSpec) -> str:
    """Of its weights, a user's source file with the modules loaded from beside it, and an object's state."""
    marks = [file_hash(path) for path in map(Path, own_files(component.options).values()) if path.is_file()]
    if component.capabilities.trusted and "weights" in component.options:
        marks = [file_hash(weights_file(component.options["weights"]))]
    if not component.capabilities.trusted:
        function = getattr(component.source, "function", None)
        cls = (
            component.source
            if inspect.isclass(component.source)
            else function
            if inspect.isfunction(function)
            else type(component.source)
        )
        if own := getattr(sys.modules.get(cls.__module__), "__file__", None):
            files = {
                Path(file)
                for module in list(sys.modules.values())
                if (file := getattr(module, "__dict__", {}).get("__file__"))
            }
            marks += sorted(file_hash(file) for file in files if file.parent == Path(own).parent and file.is_file())
        else:
            marks.append(_pickled(cls))
        if cls is not component.source:
            marks.append(_pickled(getattr(component.source, "__dict__", component.source)))
    return _hash("".join(marks).encode()) if marks else ""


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
    for stack, agent, chosen, dose, world in product(stacks, agents, grid(settings), grid(doses), worlds):
        words = [stack.name, agent.name, *(f"{name}={chosen[name]}" for name in varied)]
        words += [f"{kind}={value:g}" for kind, value in dose.items()] + [world] * (len(worlds) > 1)
        planted = stack.for_simulator(worlds[world]).with_faults(Fault.of(*each) for each in dose.items())
        arms.append(Arm(", ".join(words), planted, agent, chosen, dose, world))
    return [replace(arm, label=label) for arm, label in zip(arms, _distinct(arm.label for arm in arms), strict=True)]
