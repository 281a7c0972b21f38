"""Assembles a stack's stages with their wrappers, and runs them in order on each simulator step."""

from collections.abc import Callable
from time import perf_counter
from typing import NamedTuple

import numpy as np

from jaywalk.core.arrays import Ints
from jaywalk.core.concatenation import stack_rows
from jaywalk.core.records import Detections, Forecasts, Setup, Tracks
from jaywalk.loop.faults import FaultInjector
from jaywalk.loop.latency import Latency
from jaywalk.loop.stages.adapters import adapt
from jaywalk.loop.stages.caching import Cached
from jaywalk.loop.stages.interface import SENSOR_DATA, BaseStage, Matched, Stage, Step, chain
from jaywalk.loop.stages.oracles import DetectionOracle, LocalizationOracle, Oracle, PredictionOracle, TrackingOracle
from jaywalk.loop.stages.output_faults import OUTPUT_FAULTS, InjectedFalsePositives
from jaywalk.loop.stages.repairs import NO_REPAIR, PartlyRepaired, Repair
from jaywalk.loop.stages.sensor_faults import SensorFaults
from jaywalk.scenarios.instance import ScenarioInstance
from jaywalk.stack import PIPELINE
from jaywalk.stack.config import Stack
from jaywalk.stack.fault_specs import FAULT_KINDS
from jaywalk.stack.validation import CheckedStage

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
        self.components = {role: CheckedStage(spec) for role, spec in stack.components.items() if not spec.is_oracle}
        self._adapted = {role: adapt(component) for role, component in self.components.items()}

    def reset(self, setup: Setup, instance: ScenarioInstance) -> None:
        """Reset the components, and wrap them for an episode, whose scenario may bring faults of its own."""
        faults = FaultInjector(self.stack.faults_in(instance.scenario), instance)
        self._stages = {role: self._assemble(role, setup, instance, faults) for role in PIPELINE}
        self._stages["detection"] = chain(self._stages["detection"], _with_keys)
        if any(fault.kind == "detection.ghosts" for fault in faults.faults):
            locator = self._stages["localization"]
            self._stages["localization"] = InjectedFalsePositives(locator, faults, setup.dt, self._repair)
        self.latency = Latency(self.stack.latency, faults, self._repair, setup.dt)
        self.seconds = dict.fromkeys(("sensors", *PIPELINE), 0.0)

    def perceive(self, step: Step) -> StackOutput:
        """Run each stage on the output of the one before. Rendering is timed as `sensors`, whoever asks for it."""
        outputs, frame, rendering, started = [SENSOR_DATA], step.context.frame, 0.0, perf_counter()
        for role, stage in self._stages.items():
            outputs.append(stage(outputs[-1], step))
            now = perf_counter()
            self.seconds[role] += now - started - (frame.seconds - rendering)
            started, rendering = now, frame.seconds
        self.seconds["sensors"] += rendering
        _, detected, located, tracked, predicted = outputs
        detections, actor_ids = _all_detections(detected, located)
        return StackOutput(detections, actor_ids, located.rows, tracked.rows, tracked.actor_ids, predicted.rows)

    def _assemble(self, role: str, setup: Setup, instance: ScenarioInstance, faults: FaultInjector) -> Stage:
        """Wrap one stage, from the inside out: sensor faults, the cache, output faults and a partial repair."""
        spec, own_faults = self.stack.components[role], faults.of_stage(role)
        base: BaseStage = self._adapted.get(role) or self._oracle(role)
        base.reset(setup, instance)
        stage: Stage = base
        sensor_faults = tuple(fault for fault in own_faults if FAULT_KINDS[fault.kind].sensor)
        if sensor_faults and not spec.capabilities.reads_ground_truth:
            stage = SensorFaults(stage, faults)
        if role == "localization" and spec.is_modelled and not self.stack.components["detection"].is_modelled:
            # The error model perturbs boxes, and only modelled detections have some already.
            stage = chain(LocalizationOracle(), stage)
        # The detection oracle caches itself, under a key that holds its options.
        if spec.capabilities.stateless and not isinstance(base, DetectionOracle):
            stage = Cached(stage, (spec.name, sensor_faults))
        if own_faults:
            stage = OUTPUT_FAULTS[role](stage, faults, setup.dt)
        if role in self._repair.stages - self._repair.whole_stages:
            oracle = self._oracle(role)
            oracle.reset(setup, instance)
            stage = PartlyRepaired(stage, oracle, self._repair)
        return stage

    def _oracle(self, role: str) -> Oracle:
        if role != "detection":
            return _ORACLES[role]()
        detector, locator = (self.stack.components[name].capabilities for name in ("detection", "localization"))
        return DetectionOracle(
            with_points=not locator.reads_ground_truth,
            with_positions=not detector.reads_ground_truth,
            see_through=self._repair.see_through,
        )


def _with_keys(detected: Matched, step: Step) -> Matched:
    rows, actor_ids, cache_key = detected
    return Matched(rows.replace(key=np.arange(len(actor_ids))), actor_ids, cache_key)


def _all_detections(detected: Matched, located: Matched) -> tuple[Detections, Ints]:
    """Return the detector's rows and any that were added after it, which come last, with the actor behind each."""
    count = len(detected.actor_ids)
    if not len(located.actor_ids) or located.rows.key[-1] < count:
        return detected.rows, detected.actor_ids
    added = located.rows.key >= count
    return stack_rows([detected.rows, located.rows.select(added)]), np.r_[detected.actor_ids, located.actor_ids[added]]
