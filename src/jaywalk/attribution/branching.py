"""A simulator through which the reruns of one episode share their work.

Two reruns that have sent the same controls so far are in the same world. Their steps form a tree by control history,
and each node keeps its ground truth and the output of the stateless stages.
"""

from dataclasses import dataclass, field

from jaywalk.core.records import DEFAULT_STEP_SECONDS
from jaywalk.core.world.rig import Rig
from jaywalk.loop.stages.interface import StepCache
from jaywalk.scenarios.instance import ScenarioInstance
from jaywalk.sim.actor_states import Props
from jaywalk.sim.simulator import SimStep, Simulator

_MOST_CACHED_STEPS = 4000
"""Detections hold their LiDAR points' indices, so only so many steps keep them."""
_MOST_STEPS = 30_000
"""A tree that has grown to this size starts anew. Reruns with noise seldom meet again."""


@dataclass(eq=False)
class _Node:
    sim_step: SimStep
    children: dict[tuple[float, float], "_Node"] = field(default_factory=dict)
    cache: StepCache = field(default_factory=dict)


@dataclass(eq=False)
class _Tree:
    start: tuple[ScenarioInstance, Rig, float]
    instance: ScenarioInstance
    props: Props
    root: _Node
    size: int = 0


class BranchingSimulator:
    """Steps the real simulator only from where a rerun leaves every history seen before.

    It keeps the tree of its first episode, and that of the latest other one.
    """

    def __init__(self, simulator: Simulator) -> None:
        self.name, self.address, self.repeatable = simulator.name, simulator.address, simulator.repeatable
        self.notes, self.close, self._simulator = simulator.notes, simulator.close, simulator
        self._trees: list[_Tree] = []
        self.shared_steps = 0
        """How many steps were taken from a tree, and not simulated."""

    @property
    def instance(self) -> ScenarioInstance:
        """The episode as the real simulator plays it."""
        return self._tree.instance

    @property
    def props(self) -> Props:
        """Its scenery."""
        return self._tree.props

    def reset(self, instance: ScenarioInstance, rig: Rig, dt: float = DEFAULT_STEP_SECONDS) -> SimStep:
        """Go back to the root of an episode's tree. The rig and the step's length must be the same in every call."""
        tree = next((tree for tree in self._trees if tree.start[0] is instance), None)
        if tree is None:
            self._live = _Node(self._simulator.reset(instance, rig, dt))
            tree = _Tree((instance, rig, dt), self._simulator.instance, self._simulator.props, self._live)
            self._trees[1:] = [tree]
        if tree.size > _MOST_STEPS:
            tree.root.children, tree.size = {}, 0
        self._tree, self._node = tree, tree.root
        self._history: list[tuple[float, float]] = []
        return self._present()

    def step(self, accel: float, steer: float) -> SimStep:
        """Move to the child that a control leads to, and simulate it if it is new."""
        control = (accel, steer)
        if control in self._node.children:
            self.shared_steps += 1
        else:
            if self._live is not self._node:
                self._simulator.reset(*self._tree.start)
                for earlier in self._history:
                    self._simulator.step(*earlier)
            self._live = self._node.children[control] = _Node(self._simulator.step(accel, steer))
            self._tree.size += 1
        self._history.append(control)
        self._node = self._node.children[control]
        return self._present()

    def cache(self) -> StepCache:
        """Return the present step's store for the output of stateless stages."""
        return self._node.cache if self._node.cache or self._tree.size < _MOST_CACHED_STEPS else {}

    def _present(self) -> SimStep:
        frame, truth = self._node.sim_step
        return SimStep(frame.unread(), truth)
