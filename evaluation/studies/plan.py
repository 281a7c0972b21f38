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
from typing import Any
from uuid import uuid4

import cloudpickle

from ...core.errors import InputError, suggestion
from ...perception.networks import file_hash, weights_file
from ...scenarios.families import Source
from ...scenarios.schema import Scenario
from ...scenarios.suites import Member, Suite, grid, load_suite
from ...sim.backends import carla_address, open_simulator, world_of
from ..episodes import Trial
from ..fault_kinds import Fault
from ..faults import Faults
from ..metrics.safety import Harm
from ..parts import Part
from ..stack import Stack

MAX_EPISODES = 5_000_000
_WHERE_FROM: dict[str, Any] = {"road": {"file"}, "notes": True}


@dataclass(frozen=True)
class Arm:
    """One of the things compared. Every arm meets the same members and seeds."""

    label: str
    stack: Stack
    agent: Part
    settings: dict[str, Any]
    doses: dict[str, float]
    world: str
    """Which simulator, as `world_of` names it."""


@dataclass(frozen=True)
class Plan:
    name: str
    members: list[Member]
    seeds: range
    arms: list[Arm]
    addresses: list[str]
    """Of the simulators. Several servers may serve one world."""
    measure: str | None
    """What to attribute, if anything."""
    harm: Harm

    def __len__(self) -> int:
        return len(self.members) * len(self.seeds) * len(self.arms)

    def locate(self, episode: int) -> tuple[int, int, Arm]:
        """The member's index, the seed and the arm."""
        rest, arm = divmod(episode, len(self.arms))
        seed, member = divmod(rest, len(self.members))
        return member, self.seeds[seed], self.arms[arm]

    def servers(self, world: str) -> list[str]:
        return [address for address in self.addresses if world_of(address) == world]

    def trial(self, episode: int) -> Trial:
        index, seed, arm = self.locate(episode)
        member = self.members[index]
        own = {name: value for name, value in arm.settings.items() if name in member.family.parameters}
        return Trial(member.family.case(seed, member.settings | own), arm.stack, arm.agent)

    def check(self) -> None:
        """Raise now what every episode of some member or arm would raise."""
        if not 0 < len(self) <= MAX_EPISODES:
            raise InputError(f"a study has 1 to {MAX_EPISODES:,} episodes, and this one would have {len(self):,}.")
        for address in self.addresses:
            open_simulator(address)
        known = {name for member in self.members for name in member.family.parameters}
        for name in self.arms[0].settings.keys() - known:
            raise InputError(f"{self.name} has no parameter '{name}'. {suggestion(name, known)}")
        for note in dict.fromkeys(note for scenario in self.first_scenarios for note in scenario.notes):
            logging.getLogger("jaywalk").warning("%s", note)

    @cached_property
    def first_scenarios(self) -> list[Scenario]:
        """Of each member and arm, with the first seed."""
        scenarios = []
        for episode in range(len(self.members) * len(self.arms)):
            trial = self.trial(episode)
            Faults(trial.stack.faults, trial.case.staging)
            scenarios.append(trial.case.staging.scenario)
        return scenarios

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "first_scenarios"}

    def describe(self) -> dict[str, Any]:
        """All that decides the results, so that a study resumes only itself."""
        families = {id(member.family): member.family for member in self.members}
        parts = {id(part): part for arm in self.arms for part in (*arm.stack.parts.values(), arm.agent)}
        described = {
            "name": self.name,
            "jaywalk": version("jaywalk"),
            "scenarios": [
                {"name": f.name, "parameters": {n: p.model_dump() for n, p in f.parameters.items()}, **f.document.data}
                for f in families.values()
            ],
            "maps": sorted(map(file_hash, {Path(s.road.file) for s in self.first_scenarios if s.road.file})),
            # An imported file's catalogs show only here.
            "cases": _hash("".join(s.model_dump_json(exclude=_WHERE_FROM) for s in self.first_scenarios).encode()),
            "members": [{"scenario": member.family.name, "set": member.settings} for member in self.members],
            "seeds": {"first": self.seeds.start, "count": len(self.seeds)},
            "arms": [
                {"label": arm.label, "stack": arm.stack.describe(), "agent": arm.agent.describe(), "set": arm.settings}
                for arm in self.arms
            ],
            "simulators": [arm.world for arm in self.arms],
            "measure": self.measure,
            "harm": _pickled(self.harm),
            "code": sorted({_fingerprint(part) for part in parts.values()} - {""}),
        }
        plain: dict[str, Any] = json.loads(json.dumps(described, default=str))
        return plain


def _hash(content: bytes) -> str:
    return hashlib.blake2b(content, digest_size=8).hexdigest()


def plan_hash(described: dict[str, Any]) -> str:
    return _hash(json.dumps(described, sort_keys=True).encode())


def _pickled(value: Any) -> str:
    """What cannot be compared counts as new each time."""
    try:
        return _hash(cloudpickle.dumps(value))
    except Exception:
        return uuid4().hex


def _fingerprint(part: Part) -> str:
    """Of its weights, a user's source file with the modules loaded from beside it, and an object's state."""
    marks = [file_hash(weights_file(part.options["weights"]))] if part.is_built_in and "weights" in part.options else []
    if not part.is_built_in:
        cls = part.source if inspect.isclass(part.source) else type(part.source)
        if own := getattr(sys.modules.get(cls.__module__), "__file__", None):
            files = {
                Path(file)
                for module in list(sys.modules.values())
                if (file := getattr(module, "__dict__", {}).get("__file__"))
            }
            marks += sorted(file_hash(file) for file in files if file.parent == Path(own).parent and file.is_file())
        else:
            marks.append(_pickled(cls))
        if cls is not part.source:
            marks.append(_pickled(getattr(part.source, "__dict__", part.source)))
    return _hash("".join(marks).encode()) if marks else ""


def _distinct(names: Iterable[str]) -> list[str]:
    labels: list[str] = []
    seen: dict[str, int] = {}
    for name in names:
        seen[name] = seen.get(name, 0) + 1
        labels.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return labels


def make_arms(
    stacks: Sequence[Stack],
    agents: Sequence[Part],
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


def gather(targets: Sequence[Source], settings: Mapping[str, Any]) -> Suite:
    """Members that are the same once `settings` override theirs count once, or one episode would pass for several."""
    suites = [load_suite(target) for target in targets]
    members: dict[str, Member] = {}
    for member in (member for suite in suites for member in suite.members):
        own = {name: value for name, value in member.settings.items() if name not in settings}
        key = repr((member.family.name, member.family.parameters, member.family.document.data, sorted(own.items())))
        members.setdefault(key, Member(member.family, own))
    seeds = None if any(suite.seeds is None for suite in suites) else max(suite.seeds or 1 for suite in suites)
    return Suite("+".join(suite.name for suite in suites), list(members.values()), seeds)
