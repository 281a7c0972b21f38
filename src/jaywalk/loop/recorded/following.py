"""Decides at each step what the log's detector could see, and for which actors the recording still speaks."""

import math
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from jaywalk.core.arrays import Bools, Floats, Ints
from jaywalk.core.records import Ego
from jaywalk.core.world.kinds import Kind
from jaywalk.loop.recorded.detector_log import NO_ROW, DetectorLog, read_detector_log
from jaywalk.loop.recorded.sources import MODELLED, OUT_OF_VIEW, RECORDED, SourceLog
from jaywalk.scenarios.drives.spec import ActorChange
from jaywalk.scenarios.drives.views import unoccluded_shares, wrapped
from jaywalk.scenarios.instance import ScenarioInstance
from jaywalk.sim.simulator import GroundTruth, SimStep

# How far a view may differ from the recorded one. Range is in m, or as a share of the recorded range if that is more.
_RANGE, _RANGE_SHARE = 3.0, 0.25
_BEARING, _ASPECT, _UNOCCLUDED = math.radians(20), math.radians(30), 0.7
_IN_PLACE = 1.0
_EGO_DISTANCE, _CAUGHT_UP = 5.0, 0.5
"""False positives replay while the ego is this near its recorded place, and go on once it is that near again, m."""
_EDGE, _FAR_EDGE = math.radians(2), 1.0
"""Within this angle, rad, or these m of the view's edge, the recording decides whether an actor is in view."""


class RecordedStep(NamedTuple):
    """Where one step's errors come from."""

    log: DetectorLog
    labels: Ints
    """(N,) the row of the label that speaks for each actor, or `NO_ROW`."""
    is_modelled: Bools
    """(N,) whether the actor is in view, and the recording says nothing about that view of it."""
    frame: int
    """The frame whose false positives are there, or `NO_ROW` if those are modelled."""

    def in_view(self, places: Floats, ego: Ego) -> Bools:
        """Return whether each of (M, 2) world positions lies in the detector's sector."""
        return _within(self.log, *_directions(places, ego), 1)


def _directions(places: Floats, ego: Ego) -> tuple[Floats, Floats]:
    dx, dy = places[:, 0] - ego.x, places[:, 1] - ego.y
    return np.hypot(dx, dy), wrapped(np.arctan2(dy, dx) - ego.heading)


def _within(log: DetectorLog, distance: Floats, bearing: Floats, margins: int) -> Bools:
    half = math.inf if log.view.fov_deg >= 360 else math.radians(log.view.fov_deg) / 2
    return (np.abs(bearing) <= half + margins * _EDGE) & (distance <= log.view.range + margins * _FAR_EDGE)


# A simulator tells a rerun from a new episode by the instance's identity.
@lru_cache(maxsize=4)
def without_scenery(instance: ScenarioInstance) -> ScenarioInstance:
    """Return an episode without generated scenery, which would hide what the log's detector saw."""
    road = instance.scenario.road.model_copy(update={"scenery": "open"})
    return replace(instance, scenario=instance.scenario.model_copy(update={"road": road}))


class Follower:
    """Follows one episode through the log of its drive's detector."""

    def __init__(self, instance: ScenarioInstance, dt: float) -> None:
        drive = instance.scenario.drive
        assert drive is not None and drive.detections is not None
        self.log = log = read_detector_log(drive.detections)
        numbers = [NO_ROW if each.recorded is None else log.numbers.get(each.name, NO_ROW) for each in instance.actors]
        self._numbers, self._dt = np.array(numbers, np.int64), dt
        self._start, self._ego_time, self._waits = drive.start, drive.start, False
        changed = {name for name, change in drive.changes.items() if change != ActorChange()}
        unchanged = [each.recorded is not None and each.name not in changed for each in instance.actors]
        self._is_unchanged = np.array(unchanged, bool)
        self.stride = max(round(log.period / dt), 1)
        """How many steps pass between two of the detector's frames."""
        ahead = log.times[log.times > drive.start - dt / 2]
        self.phase = round((ahead[0] - drive.start) / dt) % self.stride if len(ahead) else 0
        """The first step that has a new frame."""
        self._sources: list[Ints] = []
        self._false_positives_modelled: list[bool] = []

    def sources(self) -> SourceLog:
        """Return where the errors came from at each step so far."""
        return SourceLog(self.log.view, np.array(self._sources, np.int8), np.array(self._false_positives_modelled))

    def observe(self, sim_step: SimStep) -> SimStep:
        """Set `step`, and return the ground truth with the visibility that the log's sensors would give."""
        truth, seen = sim_step.truth, sim_step.truth.visibility
        distance, bearing = _directions(truth.actor_states.position, truth.ego)
        (frame, apart), (first, last) = self._off_the_recording(truth), self.log.spans[self._numbers].T
        # A parked car stands in the simulator all the time. If it had no label from here, something hid it.
        was_unseen = self._is_unchanged & (apart <= _RANGE) & ((frame < first) | (frame > last))
        is_present = truth.actor_states.valid & ~was_unseen
        labels = self._labels(truth, is_present, distance, bearing, apart <= _IN_PLACE)
        is_recorded = labels != NO_ROW
        is_modelled = is_present & ~is_recorded & _within(self.log, distance, bearing, -1)
        self.step = RecordedStep(self.log, labels, is_modelled, self._false_positive_frame(truth.ego))
        # Nothing is left to model about an actor that no sensor could see.
        self._sources.append(
            np.where(is_recorded, RECORDED, np.where(is_modelled & seen.detectable, MODELLED, OUT_OF_VIEW))
        )
        self._false_positives_modelled.append(self.step.frame == NO_ROW)
        in_view = is_recorded | is_modelled
        seen = replace(
            seen,
            visible=seen.visible & in_view,
            # Real bodies have windows and gaps that the simulator's lack.
            detectable=(seen.detectable & in_view) | self.log.is_found[labels],
            in_camera=seen.in_camera & in_view[:, None],
            camera_share=seen.camera_share * in_view[:, None],
            share=seen.share * in_view,
        )
        return SimStep(sim_step.frame, replace(truth, visibility=seen))

    def _off_the_recording(self, truth: GroundTruth) -> tuple[int, float]:
        """Return the frame of the present time, and how far the ego is from where it was then, m."""
        frame = int(self.log.frames_at(np.array(time := self._start + truth.time)))
        return frame, math.inf if frame == NO_ROW else math.dist(self.log.ego_at(frame, time)[:2], truth.ego[:2])

    def _labels(self, truth: GroundTruth, is_present: Bools, distance: Floats, bearing: Floats, in_place: bool) -> Ints:
        """Return (N,) the label of each actor that appears much as it did at that moment of its recording."""
        states, labels = truth.actor_states, np.full(len(distance), NO_ROW)
        near = np.flatnonzero(is_present & _within(self.log, distance, bearing, 1))
        if truth.recording_times is None or not len(near):
            return labels
        times, distance, bearing = truth.recording_times[near], distance[near], bearing[near]
        rows = self.log.labels_at(self._numbers[near], times)
        aspect = states.heading[near] - truth.ego.heading - bearing
        unoccluded = unoccluded_shares(distance, bearing, aspect, *states.size[near].T)
        then = self.log.views_at(rows, times).T
        is_alike = (
            (np.abs(distance - then[0]) <= np.maximum(_RANGE, _RANGE_SHARE * then[0]))
            & (np.abs(wrapped(bearing - then[1])) <= _BEARING)
            & ((np.abs(np.sin(aspect - then[2])) <= math.sin(_ASPECT)) | (states.kind[near] <= Kind.CHILD))
            & (np.abs(unoccluded - then[3]) <= _UNOCCLUDED)
        )
        if in_place and self._is_unchanged[near].all():
            # All is as it was, so only the labels' jitter differs.
            is_alike |= np.abs(times - self._start - truth.time) < self._dt
        labels[near] = np.where(is_alike, rows, NO_ROW)
        return labels

    def _false_positive_frame(self, ego: Ego) -> int:
        """Return the next frame that was recorded from about the ego's place.

        No frame plays twice, or a flicker would become a lasting obstacle for an ego that stands.
        """
        log = self.log
        while (frame := int(log.frames_at(np.array(self._ego_time)))) != NO_ROW:
            x, y, heading = log.ego_at(frame, self._ego_time)
            ahead = (ego.x - x) * math.cos(heading) + (ego.y - y) * math.sin(heading)
            self._waits = ahead < (-_CAUGHT_UP if self._waits else -_EGO_DISTANCE)
            if self._waits:
                return NO_ROW
            self._ego_time += self._dt
            if ahead <= _EGO_DISTANCE:
                return frame if math.hypot(ego.x - x, ego.y - y) <= 2 * _EGO_DISTANCE else NO_ROW
        self._ego_time += self._dt
        return NO_ROW
