"""Drives one episode from start to end with an agent, and records it."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property
from time import perf_counter
from typing import Any

from jaywalk.core.records import Control, Setup
from jaywalk.loop.closed_loop import Loop, Outcome
from jaywalk.loop.pipeline import Pipeline
from jaywalk.loop.recorded.sources import ErrorSources, SourceLog
from jaywalk.loop.recording import Recorder, Recording
from jaywalk.loop.stages.interface import StepCache
from jaywalk.loop.stages.repairs import NO_REPAIR, Repair
from jaywalk.loop.surrogate.thin_data import thin_data
from jaywalk.scenarios.logical import ConcreteScenario, LogicalScenario
from jaywalk.sim.embedded.simulator import EmbeddedSimulator
from jaywalk.sim.simulator import GroundTruth, Simulator
from jaywalk.stack import PIPELINE, TERMS
from jaywalk.stack.components import MODELLED, ComponentSpec
from jaywalk.stack.config import Stack, check_stages
from jaywalk.stack.instances import Instances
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
    """The compute time of an episode. It is reported, and never changes a result."""

    steps: int
    """How many steps the episode had."""
    sim_seconds: float
    """How long it lasted in simulated time."""
    loop_seconds: float
    """Wall-clock time of the whole stepping loop with its recording, without start-up and report."""
    seconds_by_stage: dict[str, float]
    """The part of that time spent on the sensors, in each stage and in the agent."""


@dataclass(frozen=True)
class EpisodeResult:
    """A driven episode."""

    spec: EpisodeSpec
    recording: Recording
    timing: Timing
    provenance: dict[str, Any]
    """For each stage that has weights, their hash and precision."""

    @property
    def sources(self) -> SourceLog | None:
        """Whether each actor's errors were recorded or modelled, or None if no stage replays recorded ones."""
        return self.recording.sources if any(each.is_recorded for each in self.spec.stack.components.values()) else None

    @property
    def error_sources(self) -> ErrorSources | None:
        """The same, counted."""
        contact = self.recording.outcome.contact
        return self.sources and self.sources.counts(contact and contact.actor)

    @cached_property
    def thin_data(self) -> list[str]:
        """What the episode held of which the logs behind its error model had few examples."""
        return thin_data(self.recording, self.spec.stack)


class AgentDriver:
    """Lets an agent drive the loop, on the stack's output alone."""

    def __init__(self, agent: ComponentSpec) -> None:
        self._agent = CheckedStage(agent)
        self.seconds = 0.0
        """Wall-clock time spent in the agent so far."""

    def reset(self, setup: Setup) -> None:
        """Reset the agent."""
        self._agent.reset(setup)

    def act(self, loop: Loop) -> Control:
        """Ask the agent for its command."""
        started, output, rendered = perf_counter(), loop.stack_output, loop.context.frame.seconds
        self.command = self._agent.act(output.tracks, output.forecasts, loop.context)
        loop.agent_latency = self._agent.step_latency
        rendering = loop.context.frame.seconds - rendered
        loop.pipeline.seconds["sensors"] += rendering
        self.seconds += perf_counter() - started - rendering
        return self.command


def play(
    spec: EpisodeSpec,
    simulator: Simulator,
    *,
    perception: bool = True,
    frames: bool = False,
    repair: Repair = NO_REPAIR,
    cache: Callable[[], StepCache] | None = None,
    stop_early: Callable[[GroundTruth], bool] | None = None,
) -> EpisodeResult:
    """Drive an episode, and return its recording.

    Args:
        perception: Record the stack's output too, which the error metrics need.
        frames: Keep the sensor frames that a report needs.
        repair: The errors to remove from the stack.
        cache: Returns the store that reruns share for the simulator's present step.
        stop_early: Asked after each step whether the rest of the episode can be left out.
    """
    with Instances.shared():
        pipeline, driver = Pipeline(spec.stack, repair), AgentDriver(spec.agent)
        steps = Loop(simulator, pipeline, cache).drive(spec.case.instance, driver)
        recorder = Recorder(loop := next(steps), perception=perception, frames=frames)
        before, started = dict(pipeline.seconds), perf_counter()
        for _ in steps:
            recorder.record()
            if stop_early and loop.outcome is None and stop_early(loop.sim_step.truth):
                loop.outcome = Outcome("early_stop", loop.context.time, None)
        recording, truth, seconds = recorder.finish(), loop.sim_step.truth, perf_counter() - started
        provenance = {
            role: found for role, each in pipeline.components.items() if (found := each.provenance) is not None
        }
    absent = set(PIPELINE) - pipeline.stack.components.keys()
    by_stage = {name: spent - before[name] for name, spent in pipeline.seconds.items() if name not in absent}
    by_stage["agent"] = driver.seconds
    timing = Timing(truth.step, truth.time, seconds, by_stage)
    return EpisodeResult(replace(spec, stack=pipeline.stack), recording, timing, provenance)


def iterate_steps(spec: EpisodeSpec, simulator: Simulator) -> Iterator[Loop]:
    """Yield the loop at each step of an episode, for callers that need more than a recording holds."""
    with closing(Instances()) as instances:
        with instances.active():
            loop, driver = Loop(simulator, Pipeline(spec.stack)), AgentDriver(spec.agent)
        yield from loop.drive(spec.case.instance, driver)


_warmed: set[tuple[str, ...]] = set()


def warm_up(spec: EpisodeSpec) -> None:
    """Compile or load the kernels of an episode's bundled components, so that its timing holds no start-up."""
    untrusted = frozenset(role for role, each in spec.stack.components.items() if not each.capabilities.trusted)
    # A repaired detector goes on running for the sake of its positions, unless those are repaired too.
    untrusted |= {"localization"} if "detection" in untrusted else set()
    stack = replace(spec.stack.repaired(check_stages(untrusted, TERMS)), faults=(), recorded_view=False)
    # The kernels of a recorded stage are those of its fallback.
    modelled = {
        role: ComponentSpec.choose(role, MODELLED) for role, each in stack.components.items() if each.is_recorded
    }
    stack = replace(stack, components=stack.components | modelled)
    agent = spec.agent if spec.agent.capabilities.trusted else ComponentSpec.choose("agent", "cruise")
    key = (agent.name, *(component.name for component in stack.components.values()))
    if key not in _warmed:
        play(EpisodeSpec(LogicalScenario.load(_WARM_UP).case(0), stack, agent), EmbeddedSimulator())
        _warmed.add(key)
