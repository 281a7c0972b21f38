"""The one closed loop. The command line, Python, Gymnasium and every rerun drive this same step."""

import math
import struct
from collections.abc import Callable
from hashlib import blake2b
from typing import Literal, NamedTuple

from jaywalk.core.randomness import stream
from jaywalk.core.records import DEFAULT_STEP_SECONDS, Context, Control, Setup
from jaywalk.core.world.lane_keeping import follow_route
from jaywalk.loop.pipeline import Memo, Pipeline, StackOutput
from jaywalk.scenarios.instance import ScenarioInstance
from jaywalk.sim.contact import Contact
from jaywalk.sim.simulator import SimStep, Simulator

Ending = Literal["contact", "goal", "finished", "off_road", "timeout", "settled"]
"""Only a rerun ends as `settled`: it was cut short, as nothing could be hit any more."""
SUCCESSES = ("goal", "finished")
_COASTING = Control(0.0)


class Outcome(NamedTuple):
    ending: Ending
    time: float
    """When the episode ended, or the moment of contact, s."""
    contact: Contact | None


class Loop:
    """After `reset` and after each `step`, `sim_step`, `context` and `stack_output` describe the present."""

    def __init__(self, simulator: Simulator, pipeline: Pipeline, memo: Callable[[], Memo] | None = None) -> None:
        """`memo` gives the store that reruns share for the simulator's present moment."""
        self.simulator, self.pipeline, self._memo = simulator, pipeline, memo

    def reset(self, instance: ScenarioInstance) -> None:
        rig = self.pipeline.stack.rig
        sim_step = self.simulator.reset(instance, rig)
        self.instance = instance = self.simulator.instance
        scenario = instance.scenario
        self.setup = Setup(rig, scenario.ego.vehicle, instance.road, instance.route, stream(instance.seed, "stack"))
        self.pipeline.reset(self.setup, instance)
        self._commands: list[Control] = []
        self._digest = blake2b(digest_size=16)
        self._last_step = math.ceil(scenario.duration / DEFAULT_STEP_SECONDS - 1e-9)
        self._arrive(sim_step)

    def step(self, command: Control) -> tuple[float, float]:
        """Returns the acceleration and steering that reached the vehicle in this step."""
        self._commands.append(command)
        accel, steer = self._delayed()
        if steer is None:
            steer = follow_route(self.sim_step.truth.ego, self.setup.route, self.setup.vehicle)
        self._digest.update(struct.pack("3d", command.accel + 0.0, accel + 0.0, steer + 0.0))
        self._arrive(self.simulator.step(accel, steer))
        return accel, steer

    @property
    def digest(self) -> str:
        """A hash of every state and control so far."""
        return self._digest.hexdigest()

    def _delayed(self) -> Control:
        """The command of `latency` ago. A delay that is no whole number of steps blends two commands."""
        pipeline, truth = self.pipeline, self.sim_step.truth
        if pipeline.patch.covers("latency", truth.step):
            return self._commands[-1]
        whole, part = divmod(
            round((pipeline.stack.latency + pipeline.faults.delay(truth.time)) / DEFAULT_STEP_SECONDS, 9), 1
        )
        then = truth.step - int(whole)
        newer = self._commands[then] if then >= 0 else _COASTING
        if not part:
            return newer
        older = self._commands[then - 1] if then >= 1 else _COASTING
        steer = (
            newer.steer
            if newer.steer is None or older.steer is None
            else newer.steer + part * (older.steer - newer.steer)
        )
        return Control(newer.accel + part * (older.accel - newer.accel), steer)

    def _arrive(self, sim_step: SimStep) -> None:
        truth = sim_step.truth
        self.sim_step, self.context = sim_step, Context(truth.time, truth.ego, sim_step.frame, self.setup)
        self._digest.update(
            struct.pack("7d", *truth.ego) + truth.actor_states.position.tobytes() + truth.actor_states.heading.tobytes()
        )
        self.outcome: Outcome | None = None
        if truth.contact:
            self.outcome = Outcome("contact", truth.contact.time, truth.contact)
        elif truth.off_road:
            self.outcome = Outcome("off_road", truth.time, None)
        elif truth.ego.station >= self.setup.route.goal:
            self.outcome = Outcome("goal", truth.time, None)
        elif truth.finished:
            self.outcome = Outcome("finished", truth.time, None)
        elif truth.step >= self._last_step:
            self.outcome = Outcome("timeout", truth.time, None)
        self.stack_output: StackOutput = self.pipeline.perceive(
            sim_step, self.context, self._memo() if self._memo else None
        )
