"""The one closed loop. The command line, Python, Gymnasium and every rerun drive this same step."""

import math
import struct
from collections.abc import Callable, Iterator
from hashlib import blake2b
from typing import Literal, NamedTuple, Protocol, Self

from jaywalk.core.randomness import stream
from jaywalk.core.records import Context, Control, Setup
from jaywalk.core.world.lane_keeping import follow_route
from jaywalk.loop.pipeline import Pipeline, StackOutput
from jaywalk.loop.progress import Progress, Snapshot
from jaywalk.loop.stages.interface import Step, StepCache
from jaywalk.loop.world_changes import NO_CHANGE, change_at, changed_step, changed_world, renders_again
from jaywalk.scenarios.instance import ScenarioInstance
from jaywalk.sim.contact import Contact
from jaywalk.sim.simulator import GroundTruth, SimStep, Simulator

Ending = Literal["contact", "goal", "finished", "stalled", "off_road", "timeout", "early_stop"]
"""Only a rerun ends as `early_stop`: it was cut short, because nothing could be hit any more."""
SUCCESSES = ("goal", "finished")
UNFINISHED = ("stalled", "off_road", "timeout")
"""The endings that are unsafe outcomes although nobody was hit."""
UNSAFE = ("contact", *UNFINISHED)


class Outcome(NamedTuple):
    """How and when an episode ended."""

    ending: Ending
    time: float
    """When the episode ended, or the moment of contact, s."""
    contact: Contact | None


class Driver(Protocol):
    """Whoever sends the loop its commands: an agent, or a reference driver that reads the ground truth."""

    def reset(self, setup: Setup) -> None:
        """Forget the last episode."""

    def act(self, loop: "Loop") -> Control:
        """Return the command for the loop's present step."""


class Loop:
    """Joins a simulator to a pipeline.

    After `reset` and after each `step`, `sim_step`, `context`, `stack_output` and `outcome` describe the present.
    """

    def __init__(self, simulator: Simulator, pipeline: Pipeline, cache: Callable[[], StepCache] | None = None) -> None:
        """`cache` returns the store that reruns share for the simulator's present step."""
        self.simulator, self.pipeline, self._cache = simulator, pipeline, cache
        self.agent_latency = 0.0
        """How long the driver says that it took over its last command, s."""

    def reset(self, instance: ScenarioInstance) -> None:
        """Start an episode, and run the stack on its first frame."""
        stack, instance = self.pipeline.stack, self.pipeline.prepare(instance)
        self.world_change = change = change_at(None, self.pipeline.repair, stack.repairs)
        """How the present frame differs from the true world."""
        self._changes_world = change != NO_CHANGE
        if not renders_again(self.simulator):
            instance = changed_world(instance, change)
        sim_step = self.simulator.reset(instance, stack.rig, stack.dt)
        self.instance = instance = self.simulator.instance
        ego, seed = instance.scenario.ego, stream(instance.noise_seed, "stack")
        rig = stack.rig.in_gear(ego.reverse)
        self.setup = Setup(rig, ego.vehicle, instance.road, instance.route, seed, stack.dt, ego.reverse)
        self.pipeline.reset(self.setup, instance)
        self.controls: list[tuple[float, float, float]] = []
        """For each step so far: the commanded acceleration, and the acceleration and steering that took effect."""
        # A hash object could not be copied with the loop.
        self._digested = bytearray()
        self._history: list[Snapshot] = []
        self._last_step = math.ceil(instance.duration / stack.dt - 1e-9)
        self._observe(sim_step)

    def step(self, command: Control) -> None:
        """Send a command, advance the simulator by one step, and run the stack on the new frame."""
        held = self.pipeline.repair.held[len(self.controls) : len(self.controls) + 1]
        if held:
            command = Control(held[0][0], command.steer)
        accel, steer = self.pipeline.delayed(command, self.context.time, self.agent_latency)
        if held:
            _, accel, steer = held[0]
        if steer is None:
            steer = follow_route(self.context.ego, self.setup.route, self.setup.vehicle)
        self.controls.append((command.accel, accel, steer))
        # Adding 0 turns -0.0 into 0.0, so that equal controls hash alike.
        self._digested += struct.pack("3d", command.accel + 0.0, accel + 0.0, steer + 0.0)
        self._observe(self.simulator.step(accel, steer))

    def drive(self, instance: ScenarioInstance, driver: Driver) -> Iterator[Self]:
        """Drive an episode to its end, and yield the loop after the reset and after each step."""
        self.reset(instance)
        driver.reset(self.setup)
        yield self
        while self.outcome is None:
            self.step(driver.act(self))
            yield self

    @property
    def digest(self) -> str:
        """A hash of every state and control so far."""
        return blake2b(self._digested, digest_size=16).hexdigest()

    @property
    def ran_out_of_time(self) -> bool:
        """Whether the time limit ended the episode, even if the ego did its job by waiting."""
        ending = self.outcome.ending if self.outcome else None
        return ending == "timeout" or (ending == "finished" and not self.sim_step.truth.finished)

    def _observe(self, sim_step: SimStep) -> None:
        if self._changes_world:
            self.world_change = change_at(sim_step.truth.step, self.pipeline.repair, self.pipeline.stack.repairs)
            sim_step = changed_step(sim_step, self.world_change)
        self.sim_step, sensor_faults = self.pipeline.sense(sim_step)
        frame, truth = self.sim_step
        self.context = Context(truth.time, truth.ego, frame, self.setup)
        states = truth.actor_states
        self._digested += struct.pack("7d", *truth.ego) + states.position.tobytes() + states.heading.tobytes()
        self._history.append(Snapshot(truth.ego, states))
        self.outcome = self._outcome(truth)
        step = Step(truth, self.context, self._cache() if self._cache else None, sensor_faults)
        self.stack_output: StackOutput = self.pipeline.perceive(step)

    def _outcome(self, truth: GroundTruth) -> Outcome | None:
        if truth.contact:
            return Outcome("contact", truth.contact.time, truth.contact)
        if truth.off_road:
            return Outcome("off_road", truth.time, None)
        if self.setup.route.has_arrived(truth.time, truth.ego.station):
            return Outcome("goal", truth.time, None)
        if truth.finished:
            has_stalled = Progress.at_end(self._history, self.setup).has_stalled
            return Outcome("stalled" if has_stalled else "finished", truth.time, None)
        if truth.step >= self._last_step:
            waits = Progress.at_end(self._history, self.setup).waits
            return Outcome("finished" if waits else "timeout", truth.time, None)
        return None
