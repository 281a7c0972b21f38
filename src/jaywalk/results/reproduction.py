"""Builds the command line that repeats an episode. What no option can express is written to files."""

import inspect
import os
import shlex
import sys
from pathlib import Path
from typing import Any

import yaml

from jaywalk.agents.policies import Policy
from jaywalk.core.config.registry import is_user_code
from jaywalk.loop.episodes import EpisodeSpec
from jaywalk.scenarios import SCENARIOS
from jaywalk.scenarios.suites import SuiteItem
from jaywalk.sim.backends import DEFAULT_SIMULATOR
from jaywalk.stack import STACKS
from jaywalk.stack.adapters.interpreter.remote_code import RemoteCode
from jaywalk.stack.components import SAVED_POLICY, ComponentSpec
from jaywalk.stack.config import Stack
from jaywalk.stack.fault_specs import Fault
from jaywalk.stack.user_code.environment import is_users, location
from jaywalk.stack.user_code.origins import NamedCode


def _as_path(file: str) -> str:
    """Write a file's name so that it reads neither as an option nor as a bundled name."""
    return f"./{file}" if file.startswith(("-", "~")) or not (Path(file).suffix or Path(file).is_absolute()) else file


def _describe(component: ComponentSpec) -> dict[str, Any]:
    """Describe a component by a name that leads to the same code from any folder and any file."""
    if component.capabilities.trusted or not is_user_code(component.name):
        return component.describe()
    if isinstance(component.origin, NamedCode | RemoteCode):
        address = component.origin.address
        place = address.file or Path((address.folders or address.fallbacks)[0], address.module)
        return component.describe() | {"use": f"{place}:{component.attribute}"}
    source = component.source.function if isinstance(component.source, Policy) else component.source
    module, _, attribute = component.name.rpartition(":")
    if inspect.isfunction(source):
        module, attribute = source.__module__, source.__qualname__
    # No other program can import a test module by its name.
    file = location(sys.modules.get(module))
    return component.describe() | ({"use": f"{file}:{attribute}"} if is_users(file) and file.endswith(".py") else {})


def _write_yaml(path: Path, content: dict[str, Any]) -> str:
    path.write_text(yaml.safe_dump(content, allow_unicode=True, sort_keys=False), encoding="utf-8")
    return _as_path(str(path))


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
        return [_as_path(str(folder / "scenario.yaml"))]
    # The document of an imported OpenSCENARIO file holds the values that its variation chose.
    settings = logical.document.data.get("set", {}) | item.settings
    named = logical.name if is_bundled else _as_path(logical.document.name)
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
