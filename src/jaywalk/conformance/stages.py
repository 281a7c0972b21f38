"""The contract of a stage or an agent, as checks that its author can run."""

from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from typing import Any

import cloudpickle
import numpy as np

from jaywalk.conformance.simulators import CheckResult
from jaywalk.core.errors import JaywalkError
from jaywalk.experiments.executors.shipping import pack
from jaywalk.loop.closed_loop import Loop
from jaywalk.loop.pipeline import Pipeline
from jaywalk.scenarios.logical import LogicalScenario
from jaywalk.sim.embedded.simulator import EmbeddedSimulator
from jaywalk.stack.components import ComponentSpec
from jaywalk.stack.config import Stack
from jaywalk.stack.validation import CheckedStage

_STEPS = 25
_EMPTY = {"road": {"scenery": "open"}}
_CROWD = {"extends": "busy-street"}
_STANDSTILL = {"extends": "kerb-walkers", "ego": {"kph": 0}, "weather": {"light": "night"}}
Outputs = list[Any]


def _numbers(record: Any) -> list[bytes]:
    columns = record if isinstance(record, tuple) else vars(record).values()
    return [np.hstack([0, *np.ravel(each)]).astype(float).tobytes() for each in columns if each is not None]


class _Driver:
    """One instance of the stack and the agent, for any number of episodes."""

    def __init__(self, stack: Stack, agent: ComponentSpec) -> None:
        self.loop, self._agent = Loop(EmbeddedSimulator(), Pipeline(stack)), CheckedStage(agent)

    def drive(self, scenario: dict[str, Any], at_each: Callable[[Loop], None] = lambda _: None) -> Outputs:
        loop, outputs = self.loop, []
        loop.reset(LogicalScenario.load(scenario).case(0).instance)
        self._agent.reset(loop.setup)
        for _ in islice(iter(lambda: loop.outcome is None, False), _STEPS):
            stack_output = loop.stack_output
            control = self._agent.act(stack_output.tracks, stack_output.forecasts, loop.context)
            outputs.append(
                [
                    *map(
                        _numbers,
                        (
                            stack_output.found,
                            stack_output.located,
                            stack_output.tracks,
                            stack_output.forecasts,
                            control,
                        ),
                    )
                ]
            )
            at_each(loop)
            loop.step(control)
        return outputs


def _difference(first: Outputs, second: Outputs) -> str | None:
    step = next((step for step, (one, other) in enumerate(zip(first, second, strict=False)) if one != other), None)
    return None if step is None else f"its output differs from step {step} on"


def _depends_on_history(stack: Stack, agent: ComponentSpec, role: str) -> str | None:
    driver, sim_steps = _Driver(stack, agent), []
    driver.drive(_CROWD, lambda loop: sim_steps.append((loop.stack_output.found, loop.context)))
    stage = driver.loop.pipeline.stages[role]

    def answers(order: int) -> Outputs:
        return [
            _numbers(stage.detect(at) if role == "detection" else stage.locate(found, at))
            for found, at in sim_steps[::order]
        ][::order]

    return _difference(answers(1), answers(-1)) and "it answers differently when the frames come in another order"


def check_component(component: ComponentSpec, stack: Stack) -> list[CheckResult]:
    """The part takes its place in the stack, or drives with it."""
    role, agent = component.role, component if component.role == "agent" else ComponentSpec.choose("agent", "cruise")
    stack = stack if role == "agent" else replace(stack, components=stack.components | {role: component})

    def valid(scenario: dict[str, Any]) -> None:
        _Driver(stack, agent).drive(scenario)

    def forgets() -> str | None:
        first = (driver := _Driver(stack, agent)).drive(_CROWD)
        driver.drive(_STANDSTILL)
        difference = _difference(first, driver.drive(_CROWD))
        return difference and f"{difference}. Clear all state in reset, and draw random numbers from setup.seed"

    def travels() -> str | None:
        return _difference(
            _Driver(stack, agent).drive(_CROWD), _Driver(*cloudpickle.loads(pack((stack, agent)))).drive(_CROWD)
        )

    trials: dict[str, Callable[[], str | None]] = {
        "valid on an empty road": lambda: valid(_EMPTY),
        "valid in a crowd": lambda: valid(_CROWD),
        "valid at a standstill by night": lambda: valid(_STANDSTILL),
        "the same after reset": forgets,
        "the same as a worker's copy": travels,
    }
    if role in ("detection", "localization") and component.capabilities.stateless:
        trials["stateless, as it claims"] = lambda: _depends_on_history(stack, agent, role)
    checks = []
    for name, trial in trials.items():
        try:
            problem = trial()
        except JaywalkError as error:
            problem = str(error)
        checks.append(CheckResult(name, problem is None, problem or ""))
    return checks
