"""The system under test, as a command, a Python function or a pytest marker describes it."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import Any, Self

from jaywalk.agents import DEFAULT_AGENT
from jaywalk.core.errors import InputError
from jaywalk.stack import STACKS
from jaywalk.stack.components import ComponentSpec, with_own_objects
from jaywalk.stack.config import DEFAULT_STACK, Stack, check_stages
from jaywalk.stack.fault_specs import FAULT_KINDS, Fault
from jaywalk.stack.own_sensors import SENSORS, driven_by, has_own_sensors
from jaywalk.stack.user_code.source_files import listing

Target = str | Path | Mapping[str, Any]
"""A bundled name, a file, or a mapping that is written like a file."""
FaultChoice = Mapping[str, Any] | Iterable[Fault] | None
"""Doses by the kind of fault, or `Fault` objects."""

_log = logging.getLogger("jaywalk")


@dataclass(frozen=True, eq=False)
class System:
    """What the user asked to test. No file is read and no code is loaded until a `build_` method is called."""

    stacks: tuple[Target, ...]
    """The stacks that the user named. With none, the caller's default applies."""
    use: Mapping[str, Any]
    """By stage, the component that replaces each stack's own."""
    agents: tuple[Any, ...]
    """The agents that the user named. With none, the caller's default applies."""
    faults: tuple[Fault, ...]
    """The faults to inject into each stack."""
    repairs: frozenset[str]
    """The stages to replace by their oracles."""

    @classmethod
    def of(
        cls,
        stack: Any = None,
        use: Mapping[str, Any] | None = None,
        agent: Any = None,
        faults: FaultChoice = None,
        repairs: Iterable[str] = (),
    ) -> Self:
        """Describe a system by the keywords of `jaywalk.study`. `stack` and `agent` may each be a list, or None."""
        swaps = MappingProxyType(dict(use or {}))
        return cls(choices("stack", stack), swaps, choices("agent", agent), _as_faults(faults), check_stages(repairs))

    def single(self) -> Self:
        """Return this system. Raise `InputError` if it names several stacks or agents."""
        only("stack", self.stacks)
        only("agent", self.agents)
        return self

    def build_stacks(self) -> list[Stack]:
        """Load every stack, with the swapped stages, the faults and the repairs."""
        return [_load_stack(each, self.use, self.faults, self.repairs) for each in self._targets(DEFAULT_STACK)]

    def build_stack(self, default: Target = DEFAULT_STACK) -> Stack:
        """Load the only stack, for a caller that cannot compare several."""
        return _load_stack(only("stack", self._targets(default)), self.use, self.faults, self.repairs)

    def build_agents(self) -> list[ComponentSpec]:
        """Load every agent."""
        return list(self._loaded_agents)

    def build_agent(self) -> ComponentSpec:
        """Load the only agent, for a caller that cannot compare several."""
        only("agent", self.agents)
        return self._loaded_agents[0]

    def build(self, address: str, default: Target = DEFAULT_STACK) -> tuple[Stack, ComponentSpec]:
        """Load the only stack and the only agent, ready to run together on the simulator that `--sim` names."""
        stack, agent = self.build_stack(default), self.build_agent()
        return driven_by(stack, agent).for_simulator(address), agent

    @cached_property
    def _loaded_agents(self) -> tuple[ComponentSpec, ...]:
        return tuple(ComponentSpec.choose("agent", each) for each in self.agents or [DEFAULT_AGENT])

    def _targets(self, default: Target) -> tuple[Target, ...]:
        """Where every agent has its own sensors, `sensors` stands for a bundled stack, so that its repairs apply."""
        targets = self.stacks or (default,)
        if self.use or not self.agents or not all(map(has_own_sensors, self._loaded_agents)):
            return targets
        return tuple(SENSORS if each in STACKS.names() else each for each in targets)


def choices(keyword: str, given: Any) -> tuple[Any, ...]:
    """Return the values of a keyword that takes one value or a list of them. None stands for no value."""
    if not isinstance(given, list | tuple):
        return () if given is None else (given,)
    if not given:
        raise InputError(f"{keyword} is an empty list. Give at least one.")
    return tuple(given)


def only(keyword: str, values: tuple[Any, ...], default: Any = None) -> Any:
    """Return a keyword's single value, or the default if it has none. Raise `InputError` if it has several."""
    if len(values) > 1:
        raise InputError(f"give one {keyword}, not {len(values)}. Only a study compares several.")
    return values[0] if values else default


def _as_faults(faults: FaultChoice) -> tuple[Fault, ...]:
    return tuple(Fault.of(*dose) for dose in faults.items()) if isinstance(faults, Mapping) else tuple(faults or ())


def build_stack(target: Target, use: Mapping[str, Any] | None, faults: FaultChoice, repairs: Iterable[str]) -> Stack:
    """Load a stack for an environment, which gets its own copy of each object that was passed in."""
    stack = _load_stack(target, use, faults, repairs)
    return replace(stack, components=with_own_objects(stack.components))


def separated(stack: Stack, agent: ComponentSpec) -> tuple[Stack, ComponentSpec]:
    """Return a system with its own copy of each object that was passed in, for one episode of one arm."""
    components = with_own_objects(stack.components | {"agent": agent})
    agent = components.pop("agent")
    return replace(stack, components=components), agent


def files_that_ran(*systems: Stack | ComponentSpec | None) -> list[dict[str, str]]:
    """List the user's files that some stacks and agents have loaded, with their hashes."""
    groups = (each.components.values() if isinstance(each, Stack) else [each] for each in systems if each)
    return listing(file for components in groups for component in components for file in component.files())


def _load_stack(target: Target, use: Mapping[str, Any] | None, faults: FaultChoice, repairs: Iterable[str]) -> Stack:
    """Load a stack, swap its stages, inject the faults, and then replace the repaired stages by their oracles."""
    stack = Stack.load(target, use).with_faults(_as_faults(faults))
    stack = stack.repaired(stack.check_repairs(repairs))
    warn_of_idle_faults(stack, (fault.kind for fault in stack.faults))
    return stack


def warn_of_idle_faults(stack: Stack, kinds: Iterable[str]) -> None:
    """Log a warning for each kind of fault that acts on a sensor which none of the stack's stages reads."""
    reads = [component.capabilities.reads for component in stack.components.values()]
    for kind in kinds if stack.has_stages else ():
        if (sensor := FAULT_KINDS[kind].sensor) and all(each is not None and sensor not in each for each in reads):
            _log.warning("%s has no effect on the stages of %s: none of them reads a %s.", kind, stack.name, sensor)
