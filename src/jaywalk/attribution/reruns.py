"""Reruns of one trial that share their work.

Two reruns that have sent the same controls so far are in the same world. Moments form a tree by control history, and
each node keeps its truth and whatever stateless stages made of it.
"""

from dataclasses import dataclass, field, replace

import numpy as np

from jaywalk.attribution.early_stop import EarlyStop
from jaywalk.core.arrays import Floats
from jaywalk.core.world.rig import Rig
from jaywalk.loop.episodes import EpisodeResult, EpisodeSpec, play
from jaywalk.loop.pipeline import NO_PATCH, Memo, Patch
from jaywalk.scenarios.instance import ScenarioInstance
from jaywalk.sim.actor_states import Props
from jaywalk.sim.simulator import GroundTruth, SimStep, Simulator

_AFTERMATH_STEPS = 8
_MOST_MEMOS = 4000
"""Detections hold their LiDAR points' indices, so only so many moments keep them."""


@dataclass(eq=False)
class _Node:
    sim_step: SimStep
    children: dict[tuple[float, float], "_Node"] = field(default_factory=dict)
    memo: Memo = field(default_factory=dict)


class BranchingSimulator:
    """Steps the real simulator only from where a rerun leaves every history seen before."""

    def __init__(self, simulator: Simulator) -> None:
        self.name, self.address, self.repeatable = simulator.name, simulator.address, simulator.repeatable
        self.notes, self.close, self._simulator = simulator.notes, simulator.close, simulator
        self._root: _Node | None = None
        self._nodes = 0

    @property
    def instance(self) -> ScenarioInstance:
        return self._simulator.instance

    @property
    def props(self) -> Props:
        return self._simulator.props

    def reset(self, instance: ScenarioInstance, rig: Rig) -> SimStep:
        if self._root is None:
            self._start = (instance, rig)
            self._root = self._live = _Node(self._simulator.reset(instance, rig))
        self._node = self._root
        self._history: list[tuple[float, float]] = []
        return self._present()

    def step(self, accel: float, steer: float) -> SimStep:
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

    def memo(self) -> Memo:
        return self._node.memo if self._node.memo or self._nodes < _MOST_MEMOS else {}

    def _present(self) -> SimStep:
        frame, truth = self._node.sim_step
        return SimStep(frame.unread(), truth)


def drift_between(first: Floats, second: Floats) -> float:
    """The largest distance between two (S, N, 2) sets of paths, for as long as both last, m."""
    steps = min(len(first), len(second))
    return float(np.linalg.norm(first[:steps] - second[:steps], axis=2).max())


class Reruns:
    def __init__(self, spec: EpisodeSpec, simulator: Simulator, *, contact_only: bool = True) -> None:
        """If only contact matters, reruns stop once there can be none. Least gap and braking need the whole way."""
        # Where the same controls may give another world, reruns share nothing and take no short cut.
        tree = BranchingSimulator(simulator) if simulator.repeatable else None
        self.spec, self.memo = spec, tree.memo if tree else None
        self.simulator: Simulator = tree or simulator
        self._settling = (
            EarlyStop(spec.case.instance) if tree and contact_only and not spec.agent.capabilities.steers else None
        )
        self.count = 0
        """How many episodes have been played."""
        self.original = self.play(whole=True)
        self._played = {(frozenset[str](), False): self.original}
        recording = self.original.recording
        self.horizon = len(recording.ego) + _AFTERMATH_STEPS if recording.outcome.contact else 0
        """After a crash, no rerun is cut short before this step, so their gaps up to it can be compared."""

    def drift(self) -> float:
        """How far the original and an identical run come apart, m."""
        if self.simulator.repeatable:
            return 0.0
        return drift_between(self.original.recording.paths, self.play().recording.paths)

    def repaired(self, stages: frozenset[str], *, see_through: bool = False) -> EpisodeResult:
        """Without the stack's output. Repairing a stage that has nothing to repair needs no new run."""
        key = (stages & self.spec.stack.imperfect, see_through)
        if key not in self._played:
            self._played[key] = self.play(key[0], see_through=see_through)
        return self._played[key]

    def play(
        self,
        stages: frozenset[str] = frozenset(),
        patch: Patch = NO_PATCH,
        *,
        see_through: bool = False,
        whole: bool = False,
        until_standstill: bool = False,
    ) -> EpisodeResult:
        """A `whole` episode runs to its end, and has all that metrics and reports need."""
        self.count += 1

        def settled(truth: GroundTruth) -> bool:
            if until_standstill and truth.ego.speed == 0 and truth.step > patch.first_step:
                return True
            return self._settling is not None and truth.step >= self.horizon and self._settling(truth)

        return play(
            replace(self.spec, stack=self.spec.stack.repaired(stages)),
            self.simulator,
            perception=whole,
            frames=whole,
            patch=patch,
            see_through=see_through,
            memo=self.memo,
            settled=None if whole else settled,
        )
