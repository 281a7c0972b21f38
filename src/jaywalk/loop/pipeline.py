"""Assembles a stack's stages with their wrappers, and runs them in order on each simulator step."""

from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from time import perf_counter
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from jaywalk.core.arrays import Ints
from jaywalk.core.concatenation import stack_rows
from jaywalk.core.records import Control, Detections, Forecasts, Setup, Tracks
from jaywalk.loop.box_matching import BoxMatching
from jaywalk.loop.faults import FaultInjector
from jaywalk.loop.latency import Latency
from jaywalk.loop.oracles.base import Oracle
from jaywalk.loop.oracles.coverage import BeyondTheRig, TrackedBeyondTheRig
from jaywalk.loop.oracles.detection import DetectionOracle
from jaywalk.loop.oracles.localization import LocalizationOracle
from jaywalk.loop.oracles.perception import PerceptionOracle, RepairedTracks
from jaywalk.loop.oracles.prediction import PredictionOracle
from jaywalk.loop.oracles.tracking import TrackingOracle
from jaywalk.loop.recorded.frame_rate import AtFrameRate
from jaywalk.loop.sensor_faults import Miscalibrated, corrupted
from jaywalk.loop.stages.absent import ABSENT, NO_DETECTIONS
from jaywalk.loop.stages.adapters import adapt
from jaywalk.loop.stages.caching import Cached
from jaywalk.loop.stages.interface import NO_ROWS, BaseStage, Matched, Stage, Step, chain, with_keys
from jaywalk.loop.stages.output_faults import OUTPUT_FAULTS, InjectedFalsePositives
from jaywalk.loop.stages.repairs import NO_REPAIR, Repair, Repaired
from jaywalk.loop.track_matching import TrackMatching
from jaywalk.scenarios.instance import ScenarioInstance
from jaywalk.sim.simulator import SimStep
from jaywalk.stack import BOXED
from jaywalk.stack.config import Stack
from jaywalk.stack.fault_specs import Fault
from jaywalk.stack.validation import CheckedStage

if TYPE_CHECKING:
    from jaywalk.loop.recorded.following import Follower

_ORACLES: dict[str, Callable[[], Oracle]] = {
    "localization": LocalizationOracle,
    "tracking": TrackingOracle,
    "prediction": PredictionOracle,
}


class StackOutput(NamedTuple):
    """What the stack made of one step, and the actor behind each detection and track."""

    detections: Detections
    """A detection's key is its row here."""
    actor_ids: Ints
    located: Detections
    tracks: Tracks
    track_actor_ids: Ints
    forecasts: Forecasts


class Pipeline:
    """A running stack. Its components are built once, and serve any number of episodes."""

    def __init__(self, stack: Stack, repair: Repair = NO_REPAIR) -> None:
        self.stack = stack = stack.repaired(repair.whole_stages)
        self._repair = repair
        self.repair = replace(repair, stages=repair.stages | stack.repairs)
        """The rerun's repair, together with those of the stack."""
        self.components = {role: CheckedStage(spec) for role, spec in stack.components.items() if not spec.is_oracle}
        self._timed = [each for each in self.components.values() if not each.spec.capabilities.trusted]
        self._adapted = {role: adapt(component) for role, component in self.components.items()}
        self.follower: Follower | None = None
        """It follows an episode through the log of a drive's detector, if the stack has that view."""

    def prepare(self, instance: ScenarioInstance) -> ScenarioInstance:
        """Return an episode as the simulator should play it. Raise `InputError` if the stack cannot run on it."""
        if not self.stack.recorded_view:
            return instance
        # Its tables need polars and SciPy, which no other stack should wait for.
        from jaywalk.loop.recorded.following import Follower, without_scenery

        self.stack.check_scenario(instance.scenario)
        self.follower = Follower(instance, self.stack.dt)
        return without_scenery(instance)

    def reset(self, setup: Setup, instance: ScenarioInstance) -> None:
        """Reset the components, and wrap them for an episode, whose scenario may bring faults of its own."""
        faults = self._faults = FaultInjector(self.stack.faults_in(instance.scenario), instance)
        roles = ("perception",) if "perception" in self.stack.components else BOXED
        self._stages = {role: self._assemble(role, setup, instance, faults) for role in (*roles, "prediction")}
        if "detection" in self.stack.components:
            self._join_stages(setup, instance, faults)
        if self.stack.is_box:
            self._join_box(setup, instance, faults)
        self.latency = Latency(self.stack.latency, faults, self._repair, setup.dt)
        self.seconds = dict.fromkeys(("sensors", *self._stages), 0.0)

    def delayed(self, command: Control, time: float, agent_latency: float) -> Control:
        """Take this step's command, and return the one that reaches the vehicle."""
        own = agent_latency + sum(each.step_latency for each in self._timed)
        return self.latency(command, time, 0.0 if "latency" in self.stack.repairs else own)

    def _join_stages(self, setup: Setup, instance: ScenarioInstance, faults: FaultInjector) -> None:
        """Add what passes between the stages: keys, false positives, and an actor that is beyond the rig."""
        self._stages["detection"] = chain(self._stages["detection"], with_keys)
        if any(fault.kind == "detection.ghosts" for fault in faults.faults):
            locator = self._stages["localization"]
            self._stages["localization"] = InjectedFalsePositives(locator, faults, setup.dt, self._repair)
        if self._repair.beyond_rig is not None and self._repair.actor is not None and not self.stack.is_box:
            locator = self._stages["localization"]
            self._stages["localization"] = BeyondTheRig(locator, self._repair.actor, self._repair.beyond_rig)
            (oracle := TrackingOracle()).reset(setup, instance)
            self._stages["tracking"] = TrackedBeyondTheRig(self._stages["tracking"], oracle, self._repair.actor)

    def _join_box(self, setup: Setup, instance: ScenarioInstance, faults: FaultInjector) -> None:
        """Wrap a black box, from the inside out: matching, the faults of all its stages, and a repair."""
        actors = len(instance.actors)
        if is_one := "perception" in self._stages:
            box = self._stages["perception"]
        else:
            box = reduce(chain, [self._stages[role] for role in BOXED])
        if not (is_one and self.stack.components["perception"].is_oracle):
            box = TrackMatching(box, actors, setup.dt)
        for role in BOXED if is_one else ():
            if faults.of_stage(role):
                box = OUTPUT_FAULTS[role](box, faults, setup.dt)
            if role == "localization" and any(fault.kind == "detection.ghosts" for fault in faults.faults):
                box = InjectedFalsePositives(box, faults, setup.dt, NO_REPAIR)
        if self._repair.beyond_rig is not None or (self.repair.stages & self.stack.imperfect_tracks):
            (oracle := PerceptionOracle(self._repair)).reset(setup, instance)
            box = RepairedTracks(box, oracle, (self._repair, Repair(self.stack.repairs)), actors)
        self._stages = {"perception": box, "prediction": self._stages["prediction"]}

    def sense(self, sim_step: SimStep) -> tuple[SimStep, tuple[Fault, ...]]:
        """Apply the sensor faults to a step, and return them too. They go with detection, if the stack has it."""
        if self.follower:
            return self.follower.observe(sim_step), ()
        term = "detection" if self.stack.has_stages else "sensor_faults"
        if not self._faults.faults or self._repair.covers(term, sim_step.truth.step):
            return sim_step, ()
        return corrupted(sim_step, self._faults)

    def perceive(self, step: Step) -> StackOutput:
        """Run each stage on the output of the one before. Rendering is timed as `sensors`, whoever asks for it."""
        if self.follower:
            step = step._replace(recorded=self.follower.step)
        outputs = [Matched(None, NO_ROWS, ("frame", step.sensor_faults))]
        frame, rendering, started = step.context.frame, 0.0, perf_counter()
        for role, stage in self._stages.items():
            outputs.append(stage(outputs[-1], step))
            now = perf_counter()
            self.seconds[role] += now - started - (frame.seconds - rendering)
            started, rendering = now, frame.seconds
        self.seconds["sensors"] += rendering
        tracked, predicted = outputs[-2:]
        detected, located = outputs[1:-2] or (NO_DETECTIONS, NO_DETECTIONS)
        detections, actor_ids = _all_detections(detected, located)
        return StackOutput(detections, actor_ids, located.rows, tracked.rows, tracked.actor_ids, predicted.rows)

    def _assemble(self, role: str, setup: Setup, instance: ScenarioInstance, faults: FaultInjector) -> Stage:
        """Wrap one stage, from the inside out: the cache, matching, output faults and a repair."""
        if role not in self.stack.components:
            return ABSENT[role]
        spec, own_faults = self.stack.components[role], faults.of_stage(role)
        base: BaseStage = self._adapted.get(role) or self._oracle(role)
        if role == "tracking" and self.follower and self.follower.stride > 1 and not spec.is_oracle:
            base = AtFrameRate(base, self.follower.stride, self.follower.phase)
        base.reset(setup, instance)
        stage: Stage = base
        if role in ("detection", "perception") and any(f.kind == "detection.miscalibration" for f in faults.faults):
            stage = Miscalibrated(stage)
        if role == "localization" and spec.is_modelled and not self.stack.components["detection"].is_modelled:
            # The error model perturbs boxes, and only modelled detections have some already.
            stage = chain(LocalizationOracle(), stage)
        # The detection oracle caches itself, under a key that holds its options.
        if spec.capabilities.stateless and not isinstance(base, DetectionOracle):
            stage = Cached(stage, spec.name, self.components.get(role))
        if role == "detection" and spec.capabilities.may_give_boxes:
            stage = BoxMatching(stage, len(instance.actors))
        if own_faults:
            stage = OUTPUT_FAULTS[role](stage, faults, setup.dt)
        is_whole = role in self.stack.repairs
        if is_whole or (role in self._repair.stages and (own_faults or not spec.is_oracle)):
            oracle = self._oracle(role)
            oracle.reset(setup, instance)
            stage = Repaired(stage, oracle, Repair(self.stack.repairs) if is_whole else self._repair)
        return stage

    def _oracle(self, role: str) -> Oracle:
        if role == "perception":
            return PerceptionOracle(self._repair)
        if role != "detection":
            return _ORACLES[role]()
        detector, locator = (self.stack.components[name].capabilities for name in ("detection", "localization"))
        return DetectionOracle(
            with_points=not locator.reads_ground_truth,
            real_boxes=not detector.reads_ground_truth,
            sight=self._repair.sight,
        )


def _all_detections(detected: Matched, located: Matched) -> tuple[Detections, Ints]:
    """Return the detector's rows and any that were added after it, which come last, with the actor behind each."""
    count = len(detected.actor_ids)
    if not len(located.actor_ids) or located.rows.key[-1] < count:
        return detected.rows, detected.actor_ids
    added = located.rows.key >= count
    return stack_rows([detected.rows, located.rows.select(added)]), np.r_[detected.actor_ids, located.actor_ids[added]]
