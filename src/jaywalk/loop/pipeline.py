"""Runs a stack on one moment: its stages or their oracles, its faults, and any patches."""

from collections.abc import Callable, Hashable, MutableMapping
from dataclasses import dataclass
from time import perf_counter
from typing import Any, NamedTuple, TypeVar

import numpy as np

from jaywalk.core.arrays import Bools, Ints
from jaywalk.core.concatenation import stack_forecasts, stack_rows
from jaywalk.core.records import Context, Detections, Forecasts, Setup, Tracks, point_sets
from jaywalk.loop import oracles
from jaywalk.loop.faults import FaultInjector
from jaywalk.loop.matching import TrackMatcher, match_detections
from jaywalk.loop.surrogate.stages import ModelledDetector, ModelledLocator
from jaywalk.perception.locator import BoxFitLocator
from jaywalk.scenarios.instance import ScenarioInstance
from jaywalk.sim.simulator import NO_ACTOR, GroundTruth, SimStep
from jaywalk.stack import PIPELINE
from jaywalk.stack.config import Stack
from jaywalk.stack.validation import CheckedStage

Result = TypeVar("Result")
Memo = MutableMapping[Hashable, Any]
"""Results that depend on one moment alone, kept for other reruns that reach the same moment."""

_PATCHED_IDS = 2_000_000


@dataclass(frozen=True)
class Patch:
    """A repair of some stages for a while, and for one actor or for all."""

    stages: frozenset[str]
    actor: int | None
    first_step: int
    last_step: int

    def covers(self, stage: str, step: int) -> bool:
        return stage in self.stages and self.first_step <= step <= self.last_step

    def rows(self, actor_ids: Ints) -> Bools:
        return np.ones(len(actor_ids), bool) if self.actor is None else actor_ids == self.actor


NO_PATCH = Patch(frozenset(), None, 0, 0)


class StackOutput(NamedTuple):
    """What the stack made of one moment, and the actor behind each detection and track."""

    found: Detections
    """A detection's key is its row here."""
    actor_ids: Ints
    located: Detections
    tracks: Tracks
    track_actor_ids: Ints
    forecasts: Forecasts


class Pipeline:
    def __init__(self, stack: Stack, patch: Patch = NO_PATCH, *, see_through: bool = False) -> None:
        self.stack, self.patch, self._see_through = stack, patch, see_through
        self.stages = {
            stage: CheckedStage(component) for stage, component in stack.components.items() if not component.is_oracle
        }
        self._detector, self._locator, self._tracker, self._predictor = map(self.stages.get, PIPELINE)
        built = [stage and stage.stage for stage in (self._detector, self._locator)]
        self._modelled_detector = built[0] if isinstance(built[0], ModelledDetector) else None
        self._modelled_locator = built[1] if isinstance(built[1], ModelledLocator) else None
        upstream = tuple(fault for fault in stack.faults if fault.stage == "detection")
        self._detection_key = (stack.components["detection"].name, upstream, see_through)
        self._shareable = self._detector is None or self._detector.stateless

    def reset(self, setup: Setup, instance: ScenarioInstance) -> None:
        for stage in self.stages.values():
            stage.reset(setup)
        for modelled in filter(None, (self._modelled_detector, self._modelled_locator)):
            modelled.begin(instance)
        self.faults = FaultInjector(self.stack.faults_in(instance.scenario), instance)
        self._oracle_tracker, self._patch_tracker = (oracles.Tracker(len(instance.actors)) for _ in range(2))
        self._track_matcher = TrackMatcher()
        self.seconds = dict.fromkeys(("sensors", *PIPELINE), 0.0)

    def perceive(self, sim_step: SimStep, context: Context, memo: Memo | None = None) -> StackOutput:
        truth = sim_step.truth
        started = perf_counter()
        found, actor_ids = self._detect(truth, context, memo)
        detected, rendering = perf_counter(), sim_step.frame.seconds
        found, actor_ids, located = self._locate(found, actor_ids, truth, context, memo)
        placed = perf_counter()
        tracks, track_actor_ids = self._track(located, actor_ids, truth, context)
        tracked = perf_counter()
        forecasts = self._predict(tracks, track_actor_ids, truth, context)
        spent = (
            rendering,
            detected - started - rendering,
            placed - detected,
            tracked - placed,
            perf_counter() - tracked,
        )
        for name, seconds in zip(self.seconds, spent, strict=True):
            self.seconds[name] += seconds
        return StackOutput(found, actor_ids, located, tracks, track_actor_ids, forecasts)

    def _true_detections(self, truth: GroundTruth, memo: Memo | None) -> tuple[Detections, Ints]:
        evidence = self._locator is not None and self._modelled_locator is None
        key = ("oracle", evidence, self._see_through)
        return _shared(memo, key, lambda: oracles.detect(truth, evidence=evidence, see_through=self._see_through))

    def _run_detector(self, detector: CheckedStage, truth: GroundTruth, context: Context) -> tuple[Detections, Ints]:
        spoiled, kept = self.faults.sensors(context, truth.step)
        found = detector.detect(spoiled)
        if kept is not None and found.points is not None:
            found = found.replace(points=point_sets([kept[indices] for indices in found.points]))
        return found, match_detections(found, truth)

    def _detect(self, truth: GroundTruth, context: Context, memo: Memo | None) -> tuple[Detections, Ints]:
        if self._modelled_detector:
            found, actor_ids = self._modelled_detector.detect(truth)
        elif detector := self._detector:
            memo_if_safe = memo if detector.stateless else None
            found, actor_ids = _shared(
                memo_if_safe, self._detection_key, lambda: self._run_detector(detector, truth, context)
            )
        else:
            found, actor_ids = self._true_detections(truth, memo)
        if "detection" in self.faults.stages:
            found, actor_ids = self.faults.detections(found, actor_ids, truth)
        if self.patch.covers("detection", truth.step):
            right, actors = self._true_detections(truth, memo)
            kept, taken = ~self.patch.rows(actor_ids), self.patch.rows(actors)
            right = right.replace(key=actors).select(taken)
            if found.position is not None and not self._modelled_detector:
                right = BoxFitLocator().locate(right, context)
            found, actor_ids = stack_rows([found.select(kept), right]), np.r_[actor_ids[kept], right.key]
        return found.replace(key=np.arange(len(found))), actor_ids

    def _locate(
        self, found: Detections, actor_ids: Ints, truth: GroundTruth, context: Context, memo: Memo | None
    ) -> tuple[Detections, Ints, Detections]:
        locator, patch = self._locator, self.patch
        if not self._shareable or patch.covers("detection", truth.step) or (locator and not locator.stateless):
            memo = None

        def by_oracle() -> Detections:
            return stack_rows(oracles.locate(found, actor_ids, truth, context))

        key = (self._detection_key, self.stack.components["localization"].name)
        if self._modelled_locator:
            placed = found if self._modelled_detector else by_oracle()
            located = self._modelled_locator.locate(placed, actor_ids[placed.key], truth)
        else:
            located = _shared(memo, key, (lambda: locator.locate(found, context)) if locator else by_oracle)
        if "localization" in self.faults.stages:
            located = self.faults.positions(located, actor_ids[located.key], truth)
        if patch.covers("localization", truth.step):
            right = by_oracle()
            located = stack_rows(
                [located.select(~patch.rows(actor_ids[located.key])), right.select(patch.rows(actor_ids[right.key]))]
            )
        ghosts = self.faults.ghosts(truth) if "detection" in self.faults.stages else None
        if ghosts is not None and not (patch.covers("detection", truth.step) and patch.actor is None):
            ghosts = ghosts.replace(key=len(found) + np.arange(len(ghosts)))
            actor_ids, located = np.r_[actor_ids, np.full(len(ghosts), NO_ACTOR)], stack_rows([located, ghosts])
            found = stack_rows([found, ghosts])
        return found, actor_ids, located

    def _track(self, located: Detections, actor_ids: Ints, truth: GroundTruth, context: Context) -> tuple[Tracks, Ints]:
        if self._tracker:
            tracks = self._tracker.track(located, context)
            track_actor_ids = self._track_matcher.update(tracks, located, actor_ids)
        else:
            tracks = self._oracle_tracker.track(located, actor_ids[located.key], truth)
            track_actor_ids = tracks.id
        if "tracking" in self.faults.stages:
            tracks, track_actor_ids = self.faults.tracks(tracks, track_actor_ids, truth)
        if "tracking" in self.patch.stages:
            right = self._patch_tracker.track(located, actor_ids[located.key], truth)
            if self.patch.covers("tracking", truth.step):
                kept, right = ~self.patch.rows(track_actor_ids), right.select(self.patch.rows(right.id))
                track_actor_ids = np.r_[track_actor_ids[kept], right.id]
                tracks = stack_rows([tracks.select(kept), right.replace(id=right.id + _PATCHED_IDS)])
        return tracks, track_actor_ids

    def _predict(self, tracks: Tracks, actor_ids: Ints, truth: GroundTruth, context: Context) -> Forecasts:
        forecasts = (
            self._predictor.predict(tracks, context) if self._predictor else oracles.predict(tracks, actor_ids, truth)
        )
        if "prediction" in self.faults.stages:
            forecasts = self.faults.forecasts(forecasts, tracks, actor_ids, truth)
        if self.patch.covers("prediction", truth.step):
            both = stack_forecasts([forecasts, oracles.predict(tracks, actor_ids, truth)])
            forecasts = both.select(np.arange(len(tracks)) + len(tracks) * self.patch.rows(actor_ids))
        return forecasts


def _shared(memo: Memo | None, key: Hashable, compute: Callable[[], Result]) -> Result:
    if memo is None:
        return compute()
    if key not in memo:
        memo[key] = compute()
    result: Result = memo[key]
    return result
