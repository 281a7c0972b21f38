"""Reruns of one episode that share their work.

Two reruns that have sent the same controls so far are in the same world. Their steps form a tree by control history,
and each node keeps its ground truth and the output of the stateless stages.
"""

from dataclasses import dataclass, field

import numpy as np

from jaywalk.attribution.early_stop import EarlyStop
from jaywalk.core.arrays import Floats
from jaywalk.core.errors import InputError
from jaywalk.core.records import DEFAULT_STEP_SECONDS
from jaywalk.core.world.rig import Rig
from jaywalk.loop.episodes import EpisodeResult, EpisodeSpec, play
from jaywalk.loop.stages.interface import StepCache
from jaywalk.loop.stages.repairs import NO_REPAIR, Repair
from jaywalk.scenarios.instance import ScenarioInstance
from jaywalk.sim.actor_states import Props
from jaywalk.sim.simulator import GroundTruth, SimStep, Simulator

_AFTERMATH_SECONDS = 0.8
_MOST_CACHED_STEPS = 4000
"""Detections hold their LiDAR points' indices, so only so many steps keep them."""


@dataclass(eq=False)
class _Node:
    sim_step: SimStep
    children: dict[tuple[float, float], "_Node"] = field(default_factory=dict)
    cache: StepCache = field(default_factory=dict)


class BranchingSimulator:
    """Steps the real simulator only from where a rerun leaves every history seen before."""

    def __init__(self, simulator: Simulator) -> None:
        self.name, self.address, self.repeatable = simulator.name, simulator.address, simulator.repeatable
        self.notes, self.close, self._simulator = simulator.notes, simulator.close, simulator
        self._root: _Node | None = None
        self._nodes = 0

    @property
    def instance(self) -> ScenarioInstance:
        """The episode as the real simulator plays it."""
        return self._simulator.instance

    @property
    def props(self) -> Props:
        """Its scenery."""
        return self._simulator.props

    def reset(self, instance: ScenarioInstance, rig: Rig, dt: float = DEFAULT_STEP_SECONDS) -> SimStep:
        """Go back to the root of the tree. Every call must name the same episode."""
        if self._root is None:
            self._start = (instance, rig, dt)
            self._root = self._live = _Node(self._simulator.reset(instance, rig, dt))
        self._node = self._root
        self._history: list[tuple[float, float]] = []
        return self._present()

    def step(self, accel: float, steer: float) -> SimStep:
        """Move to the child that a control leads to, and simulate it if it is new."""
        control = (accel, steer)
        if control not in self._node.children:
            if self._live is not self._node:
                self._simulator.reset(*self._start)
                for earlier in self._history:
                    self._simulator.step(*earlier)
            self._live = self._node.children[control] = _Node(self._simulator.step(accel, steer))
            self._nodes += 1
        self._history.append(control)
        self._node = self._node.children[control]
        return self._present()

    def cache(self) -> StepCache:
        """Return the present step's store for the output of stateless stages."""
        return self._node.cache if self._node.cache or self._nodes < _MOST_CACHED_STEPS else {}

    def _present(self) -> SimStep:
        frame, truth = self._node.sim_step
        return SimStep(frame.unread(), truth)


def drift_between(first: Floats, second: Floats) -> float:
    """Return the largest distance between two (S, N, 2) sets of paths, for as long as both last, m."""
    steps = min(len(first), len(second))
    return float(np.linalg.norm(first[:steps] - second[:steps], axis=2).max())


class Reruns:
    """Drives an episode, and then drives it again with any repairs."""

    def __init__(self, spec: EpisodeSpec, simulator: Simulator, *, contact_only: bool = True) -> None:
        """If only contact matters, reruns stop once there can be none. Least gap and braking need the whole way."""
        for component in (*spec.stack.components.values(), spec.agent):
            if not component.capabilities.repeats:
                raise InputError(
                    f"{component.label} declares `repeats = False`, so reruns cannot explain its episodes."
                )
        # Where the same controls may give another world, reruns share nothing and take no short cut.
        tree = BranchingSimulator(simulator) if simulator.repeatable else None
        self.spec, self.cache = spec, tree.cache if tree else None
        self.simulator: Simulator = tree or simulator
        self._early_stop = (
            EarlyStop(spec.case.instance) if tree and contact_only and not spec.agent.capabilities.steers else None
        )
        self.count = 0
        """How many episodes have been played."""
        self.original = self.play(whole=True)
        self._played = {(frozenset[str](), False): self.original}
        recording = self.original.recording
        self.horizon = len(recording.ego) + round(_AFTERMATH_SECONDS / recording.dt) if recording.outcome.contact else 0
        """After a crash, no rerun is cut short before this step, so their gaps up to it can be compared."""

    def drift(self) -> float:
        """Return how far the original and an identical run come apart, m."""
        if self.simulator.repeatable:
            return 0.0
        return drift_between(self.original.recording.paths, self.play().recording.paths)

    def repaired(self, stages: frozenset[str], *, see_through: bool = False) -> EpisodeResult:
        """Return the cached rerun with `stages` replaced by oracles. The stack's output is not recorded."""
        key = (stages & self.spec.stack.imperfect, see_through)
        if key not in self._played:
            self._played[key] = self.play(Repair(key[0], see_through=see_through))
        return self._played[key]

    def play(self, repair: Repair = NO_REPAIR, *, whole: bool = False, until_standstill: bool = False) -> EpisodeResult:
        """Drive a rerun. A `whole` one runs to its end, and records all that metrics and reports need."""
        self.count += 1

        def stop_early(truth: GroundTruth) -> bool:
            if until_standstill and truth.ego.speed == 0 and truth.step > (repair.steps.start if repair.steps else 0):
                return True
            return self._early_stop is not None and truth.step >= self.horizon and self._early_stop(truth)

        return play(
            self.spec,
            self.simulator,
            perception=whole,
            frames=whole,
            repair=repair,
            cache=self.cache,
            stop_early=None if whole else stop_early,
        )
