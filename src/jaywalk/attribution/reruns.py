"""Drives an episode again with repairs, and judges whether a rerun got away."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import cache, cached_property

import numpy as np

from jaywalk.attribution.branching import BranchingSimulator
from jaywalk.attribution.early_stop import EarlyStop
from jaywalk.core.arrays import Floats
from jaywalk.core.errors import InputError, SimulatorError
from jaywalk.loop.closed_loop import SUCCESSES
from jaywalk.loop.episodes import EpisodeResult, EpisodeSpec, play
from jaywalk.loop.recording import Recording
from jaywalk.loop.stages.repairs import NO_REPAIR, Repair
from jaywalk.loop.track_errors import TrackErrors
from jaywalk.metrics.safety import times_to_collision
from jaywalk.scenarios.instance import ScenarioInstance
from jaywalk.sim.simulator import GroundTruth, Simulator
from jaywalk.stack import BOXED, TRACK_ERRORS
from jaywalk.stack.components import ComponentSpec
from jaywalk.stack.config import Stack

_REPLAYS = 10
"""How often a user's code must repeat an episode. A coin that it tosses once an episode gets by one time in 1,024."""
_ROUNDING = 1e-6
"""Runs that come no farther apart than this are the same episode, m."""
_IMMINENT = 3.0
_AS_FAR = 10.0
"""A car that ends this close to where another did has been held up by the same thing, m."""


def drift_between(first: Floats, second: Floats) -> float:
    """Return the largest distance between two (S, N, 2) sets of paths, for as long as both last, m."""
    steps = min(len(first), len(second))
    return float(np.linalg.norm(first[:steps] - second[:steps], axis=2).max())


def perfect_stack(stack: Stack) -> Stack:
    """Return `ideal` with a stack's rig and step. It has every stage, whichever ones the stack has."""
    return replace(_ideal(), rig=stack.rig, dt=stack.dt)


@cache
def _ideal() -> Stack:
    return Stack.load("ideal")


class Reruns:
    """Drives an episode, and then drives it again with any repairs."""

    def __init__(self, spec: EpisodeSpec, simulator: Simulator, *, shortcuts: bool = True) -> None:
        """No shortcut changes an answer. Without `shortcuts`, every rerun is simulated afresh and to its end."""
        for component in (*spec.stack.components.values(), spec.agent):
            if not component.capabilities.repeats:
                raise InputError(f"{component.label} declares `repeats = False`, so reruns cannot explain it.")
        # Where the same controls may give another world, reruns share nothing.
        self._tree = BranchingSimulator(simulator) if shortcuts and simulator.repeatable else None
        self.spec, self.cache, self._shortcuts = spec, self._tree.cache if self._tree else None, shortcuts
        self.simulator: Simulator = self._tree or simulator
        self.count = 0
        """How many episodes have been played."""
        self._saved, self._early_stops = Counter[str](), dict[ScenarioInstance, EarlyStop]()
        self._baselines: dict[ScenarioInstance, Recording] = {}
        self.original = self.play(whole=True)
        self._played = {NO_REPAIR: self.original.recording}
        self._drift = self._require_repeats() if simulator.repeatable else None

    def _require_repeats(self) -> float:
        """Replay the episode if it has a user's code, and return the drift, m. Raise if that is more than rounding."""
        components = (*self.spec.stack.components.values(), self.spec.agent)
        if not (own := [each for each in components if not each.capabilities.trusted]):
            return 0.0
        # The cache would repeat a stage's first answer for it.
        shared = None if any(each.capabilities.stateless for each in own) else self.cache
        repairs, drift = [NO_REPAIR], 0.0
        if self.original.recording.outcome.contact:
            # Behind a stage that sees nothing, a coin changes nothing until that stage is repaired.
            roles = {each.role for each in own}
            boxed = () if roles.isdisjoint(("perception", *BOXED)) else TRACK_ERRORS
            repairs.append(Repair(self.ideal.stages.difference(roles, boxed)))
        for repair in repairs:
            first = self.repaired(repair)
            if repair is not NO_REPAIR and first is self.original.recording:
                continue
            for _ in range(_REPLAYS):
                self.count += 1
                again = play(
                    self.spec, self.simulator, perception=False, repair=self._completed(repair), cache=shared
                ).recording
                drift = max(drift, drift_between(first.paths, again.paths))
                if drift > _ROUNDING or len(first.ego) != len(again.ego):
                    raise SimulatorError(
                        f"the episode did not repeat, so reruns cannot explain it: two identical runs drifted "
                        f"{drift:.3g} m apart. In {' and '.join(each.label for each in own)}, clear all state in "
                        "reset, and draw random numbers from setup.seed."
                    )
        return drift

    @property
    def ideal(self) -> Repair:
        """The repair of all the stack's terms, for every object and from the start."""
        return Repair(frozenset(self.spec.stack.terms))

    @property
    def shortcuts_taken(self) -> Counter[str]:
        """How often a step was shared, a rerun was stopped early, and a repair had nothing to repair."""
        return self._saved + Counter({"shared steps": self._tree.shared_steps if self._tree else 0})

    def drift(self) -> float:
        """Return how far the original and an identical run come apart, m."""
        if self._drift is not None:
            return self._drift
        return drift_between(self.original.recording.paths, self.play().recording.paths)

    def repaired(self, repair: Repair) -> Recording:
        """Return the cached rerun with a repair, driven to its end. The stack's output is not recorded."""
        if self._shortcuts and (needed := repair.stages & self.spec.stack.imperfect) != repair.stages:
            self._saved["nothing to repair"] += 1
            # Only a rerun shows whether a component gives a latency of its own.
            if (
                not (rerun := self.repaired(replace(repair, stages=needed))).latencies.any()
                or "latency" not in repair.stages - needed
            ):
                return rerun
            repair = replace(repair, stages=needed | {"latency"})
        if replace(repair, actor=None, steps=None) == NO_REPAIR:
            repair = NO_REPAIR
        if repair not in self._played:
            self._played[repair] = self.play(repair).recording
        return self._played[repair]

    def draws(self, repair: Repair) -> list[Recording]:
        """Return every rerun with a repair so far, and at least one."""
        return [self.repaired(repair)]

    def play(
        self,
        repair: Repair = NO_REPAIR,
        instance: ScenarioInstance | None = None,
        *,
        whole: bool = False,
        until: Callable[[GroundTruth], bool] | None = None,
    ) -> EpisodeResult:
        """Drive a rerun.

        Args:
            instance: A variation of the episode, to drive in its place.
            whole: Record all that metrics and reports need.
            until: Ends the rerun before its time.
        """
        self.count += 1
        spec = replace(self.spec, case=replace(self.spec.case, instance=instance)) if instance else self.spec
        repair = self._completed(repair)
        return play(
            spec, self.simulator, perception=whole, frames=whole, repair=repair, cache=self.cache, stop_early=until
        )

    def _completed(self, repair: Repair) -> Repair:
        """Let the tracks that a repair adds to a box's have the errors that the box made in the original."""
        return replace(repair, track_errors=self._track_errors) if "existence" in repair.stages else repair

    @cached_property
    def _track_errors(self) -> TrackErrors:
        return TrackErrors.of(self.original.recording)

    def no_more_contact(self, instance: ScenarioInstance | None = None) -> Callable[[GroundTruth], bool]:
        """Return a test for `until`, for reruns of which only the contact matters. Success needs the whole way."""
        instance = instance or self.spec.case.instance
        if self._tree is None or self.spec.agent.capabilities.steers:
            return lambda _: False
        if instance not in self._early_stops:
            self._early_stops[instance] = EarlyStop(instance)

        def is_over(truth: GroundTruth) -> bool:
            self._saved["early stops"] += (over := self._early_stops[instance](truth))
            return over

        return is_over

    def succeeds(self, rerun: Recording, instance: ScenarioInstance | None = None) -> bool:
        """Tell whether a rerun, or one of a variation, did its job. Leaving the road and timing out are no escape.

        A time-out is excused only if the scenario allows nothing better: if `ideal` with `aeb` times out too, and the
        rerun came as far as that did, or else got past the place of the original's end. No contact may be imminent.
        """
        if rerun.outcome.ending != "timeout":
            return rerun.outcome.ending in SUCCESSES
        if times_to_collision(rerun)[-1] < _IMMINENT:
            return False
        passed = self.original.recording.ego[-1, 6] + 2 * rerun.setup.vehicle.length
        baseline = self._baseline(instance or self.spec.case.instance)
        return baseline.outcome.ending == "timeout" and bool(
            rerun.ego[-1, 6] >= min(baseline.ego[-1, 6] - _AS_FAR, passed)
        )

    def _baseline(self, instance: ScenarioInstance) -> Recording:
        if instance not in self._baselines:
            self.count += 1
            case, agent = replace(self.spec.case, instance=instance), ComponentSpec.choose("agent", "aeb")
            spec = EpisodeSpec(case, perfect_stack(self.spec.stack), agent)
            self._baselines[instance] = play(spec, self.simulator, perception=False, cache=self.cache).recording
        return self._baselines[instance]
