"""The command that repeats an episode. What no option can say is written to files."""

import inspect
import os
import shlex
from pathlib import Path
from typing import Any

import yaml

from jaywalk.loop.episodes import Trial
from jaywalk.scenarios import SCENARIOS
from jaywalk.scenarios.suites import Member
from jaywalk.sim.backends import DEFAULT_SIMULATOR
from jaywalk.stack import STACKS
from jaywalk.stack.components import SAVED_POLICY, Part
from jaywalk.stack.config import Stack
from jaywalk.stack.fault_specs import Fault


def _spec(part: Part) -> dict[str, Any]:
    """A class from a test module is named by its file, since no other program could import it."""
    source = getattr(part.source, "function", part.source) if not part.is_built_in else None
    named = source if inspect.isclass(source) or inspect.isfunction(source) else type(source)
    file = getattr(inspect.getmodule(named), "__file__", None) or ""
    if source is None or ".py" in part.name or "site-packages" in file or not file.endswith(".py"):
        return part.describe()
    return part.describe() | {"use": f"{file}:{named.__qualname__}"}


def _written(path: Path, content: dict[str, Any]) -> str:
    path.write_text(yaml.safe_dump(content, allow_unicode=True, sort_keys=False), encoding="utf-8")
    return str(path)


def _stack_words(stack: Stack, sim: str, folder: Path) -> list[str]:
    plain = {fault.kind: fault.value for fault in stack.faults}
    if stack.name in STACKS.names():
        bundled = Stack.load(stack.name).for_simulator(sim).with_faults(Fault.of(*dose) for dose in plain.items())
        if bundled.describe() == stack.describe():
            return [stack.name, *(word for kind, dose in plain.items() for word in ("--fault", f"{kind}={dose!r}"))]
    return [_written(folder / "stack.yaml", stack.describe() | {s: _spec(part) for s, part in stack.parts.items()})]


def _agent_word(agent: Part, folder: Path) -> str:
    spec = _spec(agent)
    if agent.name == SAVED_POLICY:
        return str(spec["policy"])
    if not agent.options or (agent.is_built_in and Part.choose("agent", agent.name).options == agent.options):
        return str(spec["use"])
    return _written(folder / "agent.yaml", spec)


def _scenario_words(member: Member, trial: Trial, folder: Path) -> list[str]:
    family = member.family
    is_bundled = family.name in SCENARIOS.names() and family.document.name == f"{family.name}.yaml"
    if not is_bundled and not os.path.isfile(family.document.name):
        trial.case.staging.scenario.save(folder / "scenario.yaml")
        return [str(folder / "scenario.yaml")]
    settings = getattr(family, "chosen", {}) | member.settings
    named = family.name if is_bundled else family.document.name
    return [named, *(word for name, value in settings.items() for word in ("--set", f"{name}={value}"))]


def driver_words(stack: Stack, agent: Part, sim: str, folder: Path) -> list[str]:
    words = ["--stack", *_stack_words(stack, sim, folder), "--agent", _agent_word(agent, folder)]
    return words + ["--sim", sim] * (sim != DEFAULT_SIMULATOR)


def repeating_command(member: Member, trial: Trial, sim: str, folder: Path) -> str:
    """An object that was passed as a stage or agent is named by its class, so its state is not repeated."""
    words = [*_scenario_words(member, trial, folder), "--seed", str(trial.case.seed)]
    return shlex.join(["jaywalk", "run", *words, *driver_words(trial.stack, trial.agent, sim, folder)])
