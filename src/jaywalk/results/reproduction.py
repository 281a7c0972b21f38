"""Builds the command line that repeats an episode. What no option can express is written to files."""

import inspect
import os
import shlex
from pathlib import Path
from typing import Any

import yaml

from jaywalk.agents.policies import Policy
from jaywalk.loop.episodes import EpisodeSpec
from jaywalk.scenarios import SCENARIOS
from jaywalk.scenarios.suites import SuiteItem
from jaywalk.sim.backends import DEFAULT_SIMULATOR
from jaywalk.stack import STACKS
from jaywalk.stack.components import SAVED_POLICY, ComponentSpec
from jaywalk.stack.config import Stack
from jaywalk.stack.fault_specs import Fault


def _describe(component: ComponentSpec) -> dict[str, Any]:
    """Describe a component. A class in a test module is named by its file, since no other program can import it."""
    if component.capabilities.trusted:
        return component.describe()
    source = component.source.function if isinstance(component.source, Policy) else component.source
    named = source if inspect.isclass(source) or inspect.isfunction(source) else type(source)
    file = getattr(inspect.getmodule(named), "__file__", None) or ""
    if ".py" in component.name or "site-packages" in file or not file.endswith(".py"):
        return component.describe()
    return component.describe() | {"use": f"{file}:{named.__qualname__}"}


def _write_yaml(path: Path, content: dict[str, Any]) -> str:
    path.write_text(yaml.safe_dump(content, allow_unicode=True, sort_keys=False), encoding="utf-8")
    return str(path)


def _stack_arguments(stack: Stack, sim: str, folder: Path) -> list[str]:
    doses = {fault.kind: fault.value for fault in stack.faults}
    if stack.name in STACKS.names():
        bundled = Stack.load(stack.name).for_simulator(sim).with_faults(Fault.of(*dose) for dose in doses.items())
        if bundled.describe() == stack.describe():
            return [
                stack.name,
                *(argument for kind, dose in doses.items() for argument in ("--fault", f"{kind}={dose!r}")),
            ]
    stages = {stage: _describe(component) for stage, component in stack.components.items()}
    return [_write_yaml(folder / "stack.yaml", stack.describe() | stages)]


def _agent_argument(agent: ComponentSpec, folder: Path) -> str:
    described = _describe(agent)
    if agent.name == SAVED_POLICY:
        return str(described["policy"])
    if not agent.options or (
        agent.capabilities.trusted and ComponentSpec.choose("agent", agent.name).options == agent.options
    ):
        return str(described["use"])
    return _write_yaml(folder / "agent.yaml", described)


def _scenario_arguments(item: SuiteItem, spec: EpisodeSpec, folder: Path) -> list[str]:
    logical = item.logical
    is_bundled = logical.name in SCENARIOS.names() and logical.document.name == f"{logical.name}.yaml"
    if not is_bundled and not os.path.isfile(logical.document.name):
        spec.case.instance.scenario.save(folder / "scenario.yaml")
        return [str(folder / "scenario.yaml")]
    # The document of an imported OpenSCENARIO file holds the values that its variation chose.
    settings = logical.document.data.get("set", {}) | item.settings
    named = logical.name if is_bundled else logical.document.name
    return [named, *(argument for name, value in settings.items() for argument in ("--set", f"{name}={value}"))]


def system_arguments(stack: Stack, agent: ComponentSpec, sim: str, folder: Path) -> list[str]:
    """Return the arguments of `jaywalk run` that select a stack, an agent and a simulator.

    A stack or an agent that has no name of its own is written to a file in `folder`.
    """
    arguments = ["--stack", *_stack_arguments(stack, sim, folder), "--agent", _agent_argument(agent, folder)]
    return arguments + ["--sim", sim] * (sim != DEFAULT_SIMULATOR)


def repeating_command(item: SuiteItem, spec: EpisodeSpec, sim: str, folder: Path) -> str:
    """Return the `jaywalk run` command that repeats an episode, and write the files that it needs to `folder`.

    An object that was passed as a stage or agent is named by its class, so its state is not repeated.
    """
    arguments = [*_scenario_arguments(item, spec, folder), "--seed", str(spec.case.seed)]
    return shlex.join(["jaywalk", "run", *arguments, *system_arguments(spec.stack, spec.agent, sim, folder)])
