"""Drives an episode again with repairs, and judges whether a rerun got away."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

from jaywalk.attribution.boxes.wiring import why_one_box
from jaywalk.attribution.branching import BranchingSimulator
from jaywalk.attribution.early_stop import EarlyStop
from jaywalk.attribution.measures import closeness, impact_speed
from jaywalk.attribution.noise.replays import MOST_REPLAYS, drift_between, find_noise
from jaywalk.attribution.phrases import listed
from jaywalk.loop.closed_loop import SUCCESSES
from jaywalk.loop.episodes import EpisodeResult, EpisodeSpec, play
from jaywalk.loop.recording import Recording
from jaywalk.loop.stages.repairs import NO_REPAIR, Repair
from jaywalk.loop.track_errors import TrackErrors
from jaywalk.loop.world_changes import held_controls
from jaywalk.metrics.safety import count_hard_brakes, times_to_collision
from jaywalk.scenarios.instance import ScenarioInstance
from jaywalk.sim.simulator import GroundTruth, Simulator
from jaywalk.stack import BOXED, TRACK_ERRORS
from jaywalk.stack.components import ComponentSpec
from jaywalk.stack.config import Stack
from jaywalk.stack.instances import Instances

_IMMINENT = 3.0
_AS_FAR = 10.0
"""A car that ends this close to where another did has been held up by the same thing, m."""


def perfect_stack(stack: Stack) -> Stack:
    """Return `ideal` with a stack's rig, view and step. It has every stage, whichever ones the stack has."""
    return replace(_ideal(), rig=stack.rig, dt=stack.dt, recorded_view=stack.recorded_view)


@cache
def _ideal() -> Stack:
    return Stack.load("ideal")


def _severity(rerun: Recording) -> tuple[float, bool, int, float]:
    return impact_speed(rerun), rerun.outcome.ending not in SUCCESSES, count_hard_brakes(rerun)[1], closeness(rerun)


def _users_code(stack: Stack, agent: ComponentSpec) -> list[ComponentSpec]:
    return [each for each in (*stack.components.values(), agent) if not each.capabilities.trusted]


class Reruns:
    """Drives an episode, finds out what kind of system drove it, and then drives it again with any repairs."""

    def __init__(
        self, spec: EpisodeSpec, simulator: Simulator, *, shortcuts: bool = True, stored_digest: str | None = None
    ) -> None:
        """No shortcut changes an answer. Without `shortcuts`, every rerun is simulated afresh and to its end.

        `stored_digest` is that of the run that is explained, if there is one.
        """
        # Where the same controls may give another world, reruns share nothing.
        self._tree = BranchingSimulator(simulator) if shortcuts and simulator.repeatable else None
        self.spec, self.cache, self._shortcuts = spec, self._tree.cache if self._tree else None, shortcuts
        self.simulator: Simulator = self._tree or simulator
        self.count = 0
        """How many episodes have been played."""
        self.noise: str | None = None
        """Sentences that say what does not repeat, or None if all does."""
        self.suspects: str | None = None
        """Names the user's components, if they do not repeat and have not declared it."""
        self._saved, self._early_stops, self._drift = Counter[str](), dict[ScenarioInstance, EarlyStop](), 0.0
        self._baselines: dict[ScenarioInstance, Recording] = {}
        self._own = _users_code(spec.stack, spec.agent)
        is_new = all(isinstance(each.source, type) and each not in Instances.current() for each in self._own)
        self.first = self.play(whole=True)
        """The first replay, which is of the stack as it was given."""
        self._adopt(self.first)
        self._note_declared_noise()
        # A study has no stored run, so the first episode of new instances stands for one.
        self._look_for_noise(NO_REPAIR, stored_digest or (self.first.recording.digest if is_new else None))
        self.as_box = why_one_box(spec.stack)
        """Why the first three stages are repaired as one box, if they are."""
        if self.as_box:
            self.spec = replace(spec, stack=spec.stack.as_box())
            self._adopt(self.play(whole=True))
        if self._own and self.original.recording.outcome.contact:
            # Behind a stage that sees nothing, a coin changes nothing until that stage is repaired.
            roles = {each.role for each in self._own}
            boxed = () if roles.isdisjoint(("perception", *BOXED)) else TRACK_ERRORS
            if (others := self.needed(Repair(self.ideal.stages.difference(roles, boxed)))) != NO_REPAIR:
                self._look_for_noise(others)

    def _adopt(self, original: EpisodeResult) -> None:
        self.original = original
        self._track_errors = TrackErrors.of(original.recording) if self.spec.stack.is_box else None
        # Under noise the original was picked for how it ended, so it is no fair draw.
        self._played = {NO_REPAIR: [original.recording]} if self.repeats else {}

    def _note_noise(self, noise: str, drift: float) -> None:
        self.noise, self._drift, self._played = noise, drift, {}
        if any(each.capabilities.stateless for each in self._own):
            self.cache = None

    def _note_declared_noise(self) -> None:
        names = [each.label for each in self._own if not each.capabilities.repeats]
        if names := names + ["this simulator"] * (not self.simulator.repeatable):
            drift = drift_between(self.first.recording.paths, self._replay(NO_REPAIR, False).paths)
            self._note_noise(f"The reruns differ, since {listed(names)} cannot repeat an episode exactly.", drift)

    def _look_for_noise(self, repair: Repair, stored_digest: str | None = None) -> None:
        if self._own and self.repeats:
            suspects, replay = listed([each.label for each in self._own], "or"), partial(self._replay, repair)
            has_noise, drift = find_noise(self.repaired(repair), replay, suspects, stored_digest)
            self._drift = max(self._drift, drift)
            if has_noise:
                self.suspects = suspects
                advice = "If that is not meant, clear all state in reset, and draw random numbers from setup.seed."
                self._note_noise(f"The reruns differ, since {suspects} does not repeat itself. {advice}", drift)

    def _replay(self, repair: Repair, perception: bool) -> Recording:
        self.count += 1
        # The cache would repeat a stage's first answer for it.
        shared = None if any(each.capabilities.stateless for each in self._own) else self.cache
        repair = self._completed(repair)
        return play(self.spec, self.simulator, perception=perception, repair=repair, cache=shared).recording

    def find_original(self, is_alike: Callable[[Recording], bool]) -> bool:
        """Under noise, replay the episode until it ends as it should, and tell whether it did."""
        for _ in range(MOST_REPLAYS - 1):
            if is_alike(self.original.recording):
                break
            self._adopt(self.play(whole=True))
        return is_alike(self.original.recording)

    @property
    def repeats(self) -> bool:
        """Whether the same repair gives the same rerun."""
        return self.noise is None

    @property
    def ideal(self) -> Repair:
        """The repair of all the stack's terms, for every object and from the start."""
        return Repair(frozenset(self.spec.stack.terms))

    @property
    def shortcuts_taken(self) -> Counter[str]:
        """How often a step was shared, a rerun was stopped early, and a repair had nothing to repair."""
        return self._saved + Counter({"shared steps": self._tree.shared_steps if self._tree else 0})

    def drift(self) -> float:
        """Return how far two identical runs came apart, m."""
        return self._drift

    def is_exact(self, repair: Repair) -> bool:
        """Tell whether one rerun with a repair stands for all, as it does once oracles have replaced all noisy code."""
        stack = self.spec.stack
        return self.repeats or (
            self.simulator.repeatable and not _users_code(stack.repaired(repair.whole_stages), self.spec.agent)
        )

    def needed(self, repair: Repair) -> Repair:
        """Return the part of a repair that changes anything. Repairs with the same such part share their reruns."""
        if self._shortcuts and (idle := repair.stages - self.spec.stack.imperfect):
            self._saved["nothing to repair"] += 1
            repair = replace(repair, stages=repair.stages - idle)
            # Only a rerun shows whether a component gives a latency of its own.
            if "latency" in idle and self._own and self.draws(repair)[0].latencies.any():
                return replace(repair, stages=repair.stages | {"latency"})
        # Under noise, the steps of an empty repair still say how long the original is followed.
        return NO_REPAIR if self.repeats and replace(repair, actor=None, steps=None) == NO_REPAIR else repair

    def draws(self, repair: Repair, at_least: int = 1) -> list[Recording]:
        """Return every rerun with a repair so far, each driven to its end. The stack's output is not recorded."""
        played = self._played.setdefault(repair := self.needed(repair), [])
        while not played or (len(played) < at_least and not self.is_exact(repair)):
            played.append(self.play(repair).recording)
        return played

    def repaired(self, repair: Repair) -> Recording:
        """Return the cached rerun with a repair. Under noise it is the median one of those so far."""
        draws = self.draws(repair)
        return draws[0] if len(draws) == 1 else sorted(draws, key=_severity)[len(draws) // 2]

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
        """Add what a repair takes from the original: a box's errors, and under noise the driving until it begins."""
        if repair.steps and not repair.held and not self.repeats and self.simulator.repeatable:
            repair = replace(repair, held=held_controls(self.original.recording.controls[: repair.steps.start]))
        return replace(repair, track_errors=self._track_errors) if "existence" in repair.stages else repair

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
