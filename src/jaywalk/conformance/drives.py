"""Short drives that follow a script, so that a component meets the same world whatever it answers."""

from collections.abc import Callable
from itertools import islice
from typing import Any, NamedTuple

from jaywalk.core.records import Context, Control, Setup
from jaywalk.loop.closed_loop import Loop
from jaywalk.loop.episodes import AgentDriver
from jaywalk.loop.pipeline import Pipeline, StackOutput
from jaywalk.scenarios.logical import LogicalScenario
from jaywalk.sim.actor_states import Props
from jaywalk.sim.embedded.simulator import EmbeddedSimulator
from jaywalk.sim.simulator import GroundTruth
from jaywalk.stack.components import ComponentSpec
from jaywalk.stack.config import Stack

_OUTPUTS = {
    "detection": "detections",
    "localization": "located",
    "tracking": "tracks",
    "perception": "tracks",
    "prediction": "forecasts",
}


class Probe(NamedTuple):
    """A scenario, and how the ego drives in it."""

    scenario: dict[str, Any]
    steps: int = 25
    script: Callable[[float], Control] = lambda _: Control(0.0)
    """Returns the command at a time, s."""


class Drive(NamedTuple):
    """What happened at each step of a probe."""

    role: str
    answers: list[Any]
    """The output of the component that is checked."""
    outputs: list[StackOutput]
    contexts: list[Context]
    truths: list[GroundTruth]
    props: Props


class Bench:
    """A running stack, and an agent if that is checked. The agent is asked at every step, and the script drives."""

    def __init__(self, stack: Stack, component: ComponentSpec) -> None:
        self.role, self.pipeline = component.role, Pipeline(stack)
        self._agent = AgentDriver(component) if component.role == "agent" else None

    def drive(self, probe: Probe) -> Drive:
        """Drive a probe from a reset."""
        loop, self._script = Loop(EmbeddedSimulator(), self.pipeline), probe.script
        self._steps: list[tuple[Any, StackOutput, Context, GroundTruth]] = []
        list(islice(loop.drive(LogicalScenario.load(probe.scenario).case(0).instance, self), probe.steps + 1))
        answers, outputs, contexts, truths = map(list, zip(*self._steps, strict=True))
        return Drive(self.role, answers, outputs, contexts, truths, loop.simulator.props)

    def reset(self, setup: Setup) -> None:
        """Reset the agent."""
        if self._agent:
            self._agent.reset(setup)

    def act(self, loop: Loop) -> Control:
        """Keep the component's answer for this step, and return the script's command."""
        answer = self._agent.act(loop) if self._agent else getattr(loop.stack_output, _OUTPUTS[self.role])
        self._steps.append((answer, loop.stack_output, loop.context, loop.sim_step.truth))
        return self._script(loop.context.time)
