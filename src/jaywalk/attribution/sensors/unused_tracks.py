"""Finds out by experiment that an agent drives by the sensors alone, although its stack gives it tracks."""

from dataclasses import replace

import numpy as np

from jaywalk.attribution.reruns import perfect_stack
from jaywalk.attribution.sensors.watching import Reads, watch
from jaywalk.core.arrays import Floats
from jaywalk.core.records import Control
from jaywalk.loop.episodes import EpisodeSpec
from jaywalk.loop.stages.repairs import Repair
from jaywalk.sim.simulator import Simulator
from jaywalk.stack.config import Stack

_ROUNDING = 1e-9
_STEERING_WEIGHT = 10.0
"""How many m/s² a radian of steering counts as."""
_NOISE_FACTOR = 2.0
"""Commands count as the same if they differ by at most this multiple of what two identical replays do."""


def without_stages(spec: EpisodeSpec) -> EpisodeSpec:
    """Return an episode on `sensors`, with its own rig, its latency and those of its faults that act there."""
    stack, instance = spec.stack, spec.case.instance
    bare = replace(Stack.load("sensors"), rig=stack.rig, dt=stack.dt, latency=stack.latency)
    bare = bare.with_faults(filter(bare.term_of, stack.faults_in(instance.scenario)))
    if instance.scenario.faults:
        instance = replace(instance, scenario=instance.scenario.model_copy(update={"faults": {}}))
    return replace(spec, case=replace(spec.case, instance=instance), stack=bare)


def ignores_tracks(spec: EpisodeSpec, simulator: Simulator) -> bool:
    """Tell whether the agent reads the frame, and commands the same with no tracks, its stack's, and perfect ones.

    Perfect ones are needed, since a stack that misses everything gives no tracks either.
    """
    if not spec.stack.has_stages or spec.agent.capabilities.reads == ():
        return False
    bare, reads = without_stages(spec), Reads()
    driven = list(watch(bare, simulator, reads))
    if not reads:
        return False
    # The same way is driven in each replay, so that only the tracks differ.
    held, usual = Repair(held=tuple(driven[0][0].controls)), _as_array([command for _, command in driven])

    def difference(other: EpisodeSpec, repair: Repair = held) -> float:
        commands = _as_array([command for _, command in watch(other, simulator, Reads(), repair)])
        return float(np.abs(commands[: len(usual)] - usual[: len(commands)]).mean())

    noise = _ROUNDING + _NOISE_FACTOR * difference(bare)
    perfect = replace(bare, stack=perfect_stack(bare.stack).with_faults(bare.stack.faults))
    return difference(perfect, replace(held, sight="through")) <= noise and difference(spec) <= noise


def _as_array(commands: list[Control]) -> Floats:
    return np.array([(each.accel, _STEERING_WEIGHT * (each.steer or 0.0)) for each in commands])
