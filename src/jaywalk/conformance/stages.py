"""The contract of a stage or an agent, as checks that its author can run."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import cloudpickle
import numpy as np

from jaywalk.conformance.simulators import CheckResult
from jaywalk.core.errors import JaywalkError
from jaywalk.experiments.executors.shipping import pack
from jaywalk.loop.closed_loop import Loop
from jaywalk.loop.episodes import AgentDriver
from jaywalk.loop.pipeline import Pipeline
from jaywalk.scenarios.logical import LogicalScenario
from jaywalk.sim.embedded.simulator import EmbeddedSimulator
from jaywalk.stack.components import ComponentSpec
from jaywalk.stack.config import Stack

_STEPS = 25
_EMPTY = {"road": {"scenery": "open"}}
_CROWD = {"extends": "busy-street"}
_STANDSTILL = {"extends": "kerb-walkers", "ego": {"kph": 0}, "weather": {"light": "night"}}
Outputs = list[Any]


def _numbers(record: Any) -> list[bytes]:
    columns = record if isinstance(record, tuple) else vars(record).values()
    return [np.hstack([0, *np.ravel(each)]).astype(float).tobytes() for each in columns if each is not None]


class _Trial:
    """One instance of the stack and the agent, which drives any number of short episodes."""

    def __init__(self, stack: Stack, agent: ComponentSpec) -> None:
        self.loop, self._driver = Loop(EmbeddedSimulator(), Pipeline(stack)), AgentDriver(agent)

    def steps(self, scenario: dict[str, Any]) -> Iterator[Loop]:
        return islice(self.loop.drive(LogicalScenario.load(scenario).case(0).instance, self._driver), _STEPS + 1)

    def drive(self, scenario: dict[str, Any]) -> Outputs:
        """Return each step's output of every stage, and the command that the agent gave for it."""
        outputs: Outputs = []
        for loop in self.steps(scenario):
            if outputs:
                outputs[-1].append(_numbers(self._driver.command))
            output = loop.stack_output
            outputs.append([*map(_numbers, (output.detections, output.located, output.tracks, output.forecasts))])
        return outputs[:-1]


def _difference(first: Outputs, second: Outputs) -> str | None:
    step = next((step for step, (one, other) in enumerate(zip(first, second, strict=False)) if one != other), None)
    return None if step is None else f"its output differs from step {step} on"


def _depends_on_history(stack: Stack, agent: ComponentSpec, role: str) -> str | None:
    trial = _Trial(stack, agent)
    inputs = [(loop.stack_output.detections, loop.context) for loop in trial.steps(_CROWD)]
    stage = trial.loop.pipeline.components[role]

    def answers(order: int) -> Outputs:
        return [
            _numbers(stage.detect(at) if role == "detection" else stage.locate(found, at))
            for found, at in inputs[::order]
        ][::order]

    return _difference(answers(1), answers(-1)) and "it answers differently when the frames come in another order"


def check_component(component: ComponentSpec, stack: Stack) -> list[CheckResult]:
    """Run the checks on a stage in its place in the stack, or on an agent that drives with the stack."""
    role, agent = component.role, component if component.role == "agent" else ComponentSpec.choose("agent", "cruise")
    stack = stack if role == "agent" else replace(stack, components=stack.components | {role: component})

    def valid(scenario: dict[str, Any]) -> None:
        _Trial(stack, agent).drive(scenario)

    def forgets() -> str | None:
        first = (trial := _Trial(stack, agent)).drive(_CROWD)
        trial.drive(_STANDSTILL)
        difference = _difference(first, trial.drive(_CROWD))
        return difference and f"{difference}. Clear all state in reset, and draw random numbers from setup.seed"

    def travels() -> str | None:
        return _difference(
            _Trial(stack, agent).drive(_CROWD), _Trial(*cloudpickle.loads(pack((stack, agent)))).drive(_CROWD)
        )

    probes: dict[str, Callable[[], str | None]] = {
        "valid on an empty road": lambda: valid(_EMPTY),
        "valid in a crowd": lambda: valid(_CROWD),
        "valid at a standstill by night": lambda: valid(_STANDSTILL),
        "the same after reset": forgets,
        "the same as a worker's copy": travels,
    }
    if role in ("detection", "localization") and component.capabilities.stateless:
        probes["stateless, as it claims"] = lambda: _depends_on_history(stack, agent, role)
    checks = []
    for name, probe in probes.items():
        try:
            problem = probe()
        except JaywalkError as error:
            problem = str(error)
        checks.append(CheckResult(name, problem is None, problem or ""))
    return checks
