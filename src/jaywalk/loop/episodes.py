"""Drives one episode from start to end with an agent."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from time import perf_counter
from typing import Any

from jaywalk.loop.closed_loop import Loop, Outcome
from jaywalk.loop.pipeline import NO_PATCH, Memo, Patch, Pipeline
from jaywalk.loop.recording import Recorder, Recording
from jaywalk.scenarios.logical import ConcreteScenario, LogicalScenario
from jaywalk.sim.embedded.simulator import EmbeddedSimulator
from jaywalk.sim.simulator import GroundTruth, Simulator
from jaywalk.stack.components import ComponentSpec
from jaywalk.stack.config import Stack
from jaywalk.stack.validation import CheckedStage

_WARM_UP = {
    "duration": 0.3,
    "road": {"scenery": "open"},
    "actors": {"walker": {"kind": "adult", "at": {"s": 12}}, "car": {"kind": "car", "at": {"s": 20, "d": 3.5}}},
}


@dataclass(frozen=True)
class EpisodeSpec:
    """All that decides an episode, given the simulator."""

    case: ConcreteScenario
    stack: Stack
    agent: ComponentSpec


@dataclass(frozen=True)
class Timing:
    """Compute time. It is reported, and never changes a result."""

    steps: int
    sim_seconds: float
    loop_seconds: float
    """The whole stepping loop with its recording, without start-up and report."""
    seconds_by_stage: dict[str, float]


@dataclass(frozen=True)
class EpisodeResult:
    spec: EpisodeSpec
    recording: Recording
    timing: Timing
    provenance: dict[str, Any]
    """By stage: weight hashes and precision, from the stages that have them."""


def play(
    spec: EpisodeSpec,
    simulator: Simulator,
    *,
    perception: bool = True,
    frames: bool = False,
    patch: Patch = NO_PATCH,
    see_through: bool = False,
    memo: Callable[[], Memo] | None = None,
    settled: Callable[[GroundTruth], bool] | None = None,
) -> EpisodeResult:
    """`perception` records the stack's output, which error metrics need, and `frames` what a report needs."""
    loop, agent = Loop(simulator, Pipeline(spec.stack, patch, see_through=see_through), memo), CheckedStage(spec.agent)
    loop.reset(spec.case.instance)
    agent.reset(loop.setup)
    recorder, acting = Recorder(loop, perception=perception, frames=frames), 0.0
    before, started = dict(loop.pipeline.seconds), perf_counter()
    while loop.outcome is None:
        asked = perf_counter()
        command = agent.act(loop.stack_output.tracks, loop.stack_output.forecasts, loop.context)
        acting += perf_counter() - asked
        recorder.note(command.accel, *loop.step(command))
        if settled and loop.outcome is None and settled(loop.sim_step.truth):
            loop.outcome = Outcome("settled", loop.sim_step.truth.time, None)
    recording, truth = recorder.finish(), loop.sim_step.truth
    by_stage = {name: seconds - before[name] for name, seconds in loop.pipeline.seconds.items()} | {"agent": acting}
    stages = loop.pipeline.stages.items()
    provenance = {
        name: guarded.stage.provenance for name, guarded in stages if guarded.component.capabilities.has_weights
    }
    return EpisodeResult(
        spec, recording, Timing(truth.step, truth.time, perf_counter() - started, by_stage), provenance
    )


_warmed: set[tuple[str, ...]] = set()


def warm_up(spec: EpisodeSpec) -> None:
    """Compile or load the kernels of a trial's built-in parts, so that its timing holds no start-up."""
    stack = spec.stack.repaired(
        frozenset(stage for stage, component in spec.stack.components.items() if not component.capabilities.trusted)
    )
    agent = spec.agent if spec.agent.capabilities.trusted else ComponentSpec.choose("agent", "cruise")
    key = (agent.name, *(component.name for component in stack.components.values()))
    if key not in _warmed:
        case = LogicalScenario.load(_WARM_UP).case(0)
        play(EpisodeSpec(case, replace(stack, faults=()), agent), EmbeddedSimulator())
        _warmed.add(key)


def iterate_steps(spec: EpisodeSpec, simulator: Simulator) -> Iterator[Loop]:
    """The loop at each moment of an episode, for what needs more than a recording holds."""
    loop, agent = Loop(simulator, Pipeline(spec.stack)), CheckedStage(spec.agent)
    loop.reset(spec.case.instance)
    agent.reset(loop.setup)
    yield loop
    while loop.outcome is None:
        loop.step(agent.act(loop.stack_output.tracks, loop.stack_output.forecasts, loop.context))
        yield loop
