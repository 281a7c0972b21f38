"""Gives real components the loop's stage interface. The component never sees the ground truth that its output meets."""

import numpy as np

from jaywalk.core.records import Setup
from jaywalk.loop.matching import TrackMatcher, match_detections
from jaywalk.loop.stages.interface import BaseStage, Matched, Step
from jaywalk.scenarios.instance import ScenarioInstance
from jaywalk.sim.simulator import NO_ACTOR
from jaywalk.stack.validation import CheckedStage


class _Adapter:
    def __init__(self, component: CheckedStage) -> None:
        self._component = component

    def reset(self, setup: Setup, instance: ScenarioInstance) -> None:
        self._component.reset(setup)


class _Detection(_Adapter):
    def __call__(self, given: Matched, step: Step) -> Matched:
        detections = self._component.detect(step.context)
        return Matched(detections, match_detections(detections, step.truth))


class _Localization(_Adapter):
    def __call__(self, given: Matched, step: Step) -> Matched:
        located = self._component.locate(given.rows, step.context)
        return Matched(located, given.actor_ids[located.key])


class _Tracking(_Adapter):
    def reset(self, setup: Setup, instance: ScenarioInstance) -> None:
        super().reset(setup, instance)
        self._matcher = TrackMatcher()

    def __call__(self, given: Matched, step: Step) -> Matched:
        tracks = self._component.track(given.rows, step.context)
        return Matched(tracks, self._matcher.update(tracks, given.rows, given.actor_ids))


class _Perception(_Adapter):
    """Its tracks are left to `TrackMatching`."""

    def __call__(self, given: Matched, step: Step) -> Matched:
        tracks = self._component.perceive(step.context)
        return Matched(tracks, np.full(len(tracks), NO_ACTOR))


class _Prediction(_Adapter):
    def __call__(self, given: Matched, step: Step) -> Matched:
        return Matched(self._component.predict(given.rows, step.context), given.actor_ids)


def adapt(component: CheckedStage) -> BaseStage:
    """Return a running component as a stage. One that reads the ground truth has that interface already."""
    if component.spec.capabilities.reads_ground_truth:
        stage: BaseStage = component.instance
        return stage
    match component.spec.role:
        case "detection":
            return _Detection(component)
        case "localization":
            return _Localization(component)
        case "tracking":
            return _Tracking(component)
        case "perception":
            return _Perception(component)
        case _:
            return _Prediction(component)
