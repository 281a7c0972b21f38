"""Joins a stack to an agent. One with a `sensor_config` method decides the rig and the step, and needs no stage."""

import logging
from collections.abc import Iterable
from itertools import product
from typing import Any
from weakref import WeakKeyDictionary

from pydantic import Field

from jaywalk.core.config.base import Config
from jaywalk.core.config.documents import Document
from jaywalk.core.errors import InputError
from jaywalk.core.records import DEFAULT_STEP_SECONDS
from jaywalk.core.world.rig import RigConfig
from jaywalk.stack import STACKS
from jaywalk.stack.components import ComponentSpec
from jaywalk.stack.config import Stack
from jaywalk.stack.instances import Instances
from jaywalk.stack.validation import CheckedStage

SENSORS = "sensors"
"""The bundled stack that has no stages."""
_READING_TRACKS = ("planner", "aeb", "crawl", "ppo")

_log = logging.getLogger("jaywalk")


class _SensorConfig(Config):
    rig: RigConfig | None = None
    """With None, the stack's rig stays."""
    step: float = Field(DEFAULT_STEP_SECONDS, ge=0.01, le=1)


class _CheckedAgent(CheckedStage):
    def sensor_config(self) -> Any:
        return self._guard(self.instance.sensor_config, None)


_asked = WeakKeyDictionary[ComponentSpec, _SensorConfig]()


def has_own_sensors(agent: ComponentSpec) -> bool:
    """Tell whether an agent decides the rig and the step."""
    return callable(getattr(agent.source, "sensor_config", None))


def _config_of(agent: ComponentSpec) -> _SensorConfig:
    """Ask an agent only once, since starting it may load a network."""
    if agent not in _asked:
        with Instances():
            answer = _CheckedAgent(agent).sensor_config()
        _asked[agent] = Document(f"the sensor_config of {agent.label}", {}, {}).validate(_SensorConfig, answer)
    return _asked[agent]


def driven_by(stack: Stack, agent: ComponentSpec) -> Stack:
    """Return a stack as it runs with an agent, which for most agents is as it is.

    For one with its own sensors, only the faults are left of it, and the latency unless a bundled stack chose that.
    """
    if not has_own_sensors(agent):
        if agent.name in _READING_TRACKS and not (stack.is_box or "tracking" in stack.components):
            given = "each detection as a track at rest" if stack.has_stages else "none, and sees nothing"
            _log.warning("%s drives by tracks. %s has no tracker, so it gets %s.", agent.name, stack.name, given)
        return stack
    config, is_bundled = _config_of(agent), stack.name in STACKS.names()
    if named := [each.label for role, each in stack.components.items() if role not in stack.inherited]:
        _log.warning("With %s, which reads its own sensors, these do not run: %s.", agent.label, ", ".join(named))
    rig = config.rig.build() if config.rig else stack.rig
    name, latency = (SENSORS, 0.0) if is_bundled else (stack.name, stack.latency)
    joined = Stack(name, rig, {}, latency, stack.faults, dt=config.step)
    joined.check_model(joined.faults)
    return joined.repaired(stack.repairs.intersection(joined.terms))


def pairings(stacks: Iterable[Stack], agents: Iterable[ComponentSpec]) -> list[tuple[Stack, ComponentSpec]]:
    """Return each stack with each agent. Stacks that an agent's own sensors make alike count once."""
    pairs: list[tuple[Stack, ComponentSpec]] = []
    for given, agent in product(stacks, agents):
        stack = driven_by(given, agent)
        earlier = (each.describe() for each, other in pairs if other is agent)
        if stack is given or stack.describe() not in earlier:
            pairs.append((stack, agent))
    return pairs


def require_own_rig(stack: Stack, agent: ComponentSpec) -> None:
    """Raise `InputError` if a stack's rig has been changed from the one that its agent decided."""
    if has_own_sensors(agent) and driven_by(stack, agent).rig != stack.rig:
        raise InputError(f"{agent.label} decides its own rig, so no rig value can be set.")
