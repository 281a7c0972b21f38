"""The command that repeats an episode. What no option can say is written to files."""

import inspect
import os
import shlex
from pathlib import Path
from typing import Any

import yaml

from jaywalk.loop.episodes import EpisodeSpec
from jaywalk.scenarios import SCENARIOS
from jaywalk.scenarios.suites import SuiteItem
from jaywalk.sim.backends import DEFAULT_SIMULATOR
from jaywalk.stack import STACKS
from jaywalk.stack.components import SAVED_POLICY, ComponentSpec
from jaywalk.stack.config import Stack
from jaywalk.stack.fault_specs import Fault


def _spec(component: ComponentSpec) -> dict[str, Any]:
    """A class from a test module is named by its file, since no other program could import it."""
    source = getattr(component.source, "function", component.source) if not component.capabilities.trusted else None
    named = source if inspect.isclass(source) or inspect.isfunction(source) else type(source)
    file = getattr(inspect.getmodule(named), "__file__", None) or ""
    if source is None or ".py" in component.name or "site-packages" in file or not file.endswith(".py"):
        return component.describe()
    return component.describe() | {"use": f"{file}:{named.__qualname__}"}


def _written(path: Path, content: dict[str, Any]) -> str:
    path.write_text(yaml.safe_dump(content, allow_unicode=True, sort_keys=False), encoding="utf-8")
    return str(path)


def _stack_words(stack: Stack, sim: str, folder: Path) -> list[str]:
    plain = {fault.kind: fault.value for fault in stack.faults}
    if stack.name in STACKS.names():
        bundled = Stack.load(stack.name).for_simulator(sim).with_faults(Fault.of(*dose) for dose in plain.items())
        if bundled.describe() == stack.describe():
            return [stack.name, *(word for kind, dose in plain.items() for word in ("--fault", f"{kind}={dose!r}"))]
    return [
        _written(
            folder / "stack.yaml", stack.describe() | {s: _spec(component) for s, component in stack.components.items()}
        )
    ]


def _agent_word(agent: ComponentSpec, folder: Path) -> str:
    described = _spec(agent)
    if agent.name == SAVED_POLICY:
        return str(described["policy"])
    if not agent.options or (
        agent.capabilities.trusted and ComponentSpec.choose("agent", agent.name).options == agent.options
    ):
        return str(described["use"])
    return _written(folder / "agent.yaml", described)


def _scenario_words(suite_item: SuiteItem, spec: EpisodeSpec, folder: Path) -> list[str]:
    logical = suite_item.logical
    is_bundled = logical.name in SCENARIOS.names() and logical.document.name == f"{logical.name}.yaml"
    if not is_bundled and not os.path.isfile(logical.document.name):
        spec.case.instance.scenario.save(folder / "scenario.yaml")
        return [str(folder / "scenario.yaml")]
    settings = getattr(logical, "chosen", {}) | suite_item.settings
    named = logical.name if is_bundled else logical.document.name
    return [named, *(word for name, value in settings.items() for word in ("--set", f"{name}={value}"))]


def driver_words(stack: Stack, agent: ComponentSpec, sim: str, folder: Path) -> list[str]:
    words = ["--stack", *_stack_words(stack, sim, folder), "--agent", _agent_word(agent, folder)]
    return words + ["--sim", sim] * (sim != DEFAULT_SIMULATOR)


def repeating_command(suite_item: SuiteItem, spec: EpisodeSpec, sim: str, folder: Path) -> str:
    """An object that was passed as a stage or agent is named by its class, so its state is not repeated."""
    words = [*_scenario_words(suite_item, spec, folder), "--seed", str(spec.case.seed)]
    return shlex.join(["jaywalk", "run", *words, *driver_words(spec.stack, spec.agent, sim, folder)])
