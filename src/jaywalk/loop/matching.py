"""Matches detections and tracks to the ground truth: each gets an actor's id, or `NO_ACTOR` for a false positive.

A detection belongs to the actor whose pixels or points it holds. A distance gate would turn a range error into a miss
and a false positive.
"""

from typing import Any

import numpy as np

from jaywalk.core.arrays import Bools, Floats, Ints, Ints32
from jaywalk.core.assignment import UNPAIRED, greedy_pairs
from jaywalk.core.errors import StageError
from jaywalk.core.geometry.boxes import image_iou
from jaywalk.core.jit import kernel, tight_kernel
from jaywalk.core.records import COASTING, Detections, Tracks
from jaywalk.sim.simulator import NO_ACTOR, GroundTruth

MATCHING_IOU = 0.5
_LOOSE_IOU = 0.25
"""A box that has no better match, and no points to go by, still belongs to an actor at this overlap."""
_SAME_PLACE = 0.7
MATCHING_RADIUS = 3.0
"""The gate for a detection with neither pixels nor points, and for a track that names no detection, m."""


def match_detections(found: Detections, truth: GroundTruth) -> Ints:
    """Return (N,) the actor behind each detection. One with a position alone is left to `BoxMatching`."""
    actor_ids = np.full(len(found), NO_ACTOR)
    if not len(found) or not len(truth.actor_states):
        return actor_ids
    overlap = np.zeros((len(found), len(truth.actor_states)))
    indices, starts = found.flat_points()
    if found.image_box is not None:
        cameras = np.zeros(len(found)) if found.camera is None else found.camera
        for camera in range(truth.visibility.image_box.shape[1]):
            rows, share = cameras == camera, truth.visibility.camera_share[:, camera]
            overlap[rows] = image_iou(
                found.image_box[rows], truth.visibility.image_box[:, camera] * (share > 0)[:, None]
            )
            # Of two actors in line, the box holds the pixels of the one in front.
            cost = np.where(overlap[rows] >= MATCHING_IOU, -overlap[rows] - 0.2 * share, np.inf)
            if found.position is not None:
                # In a crowd, or if it was projected from a 3D box, an image box says less than the place does.
                apart = np.linalg.norm(found.position[rows, None] - truth.actor_states.position[:, :2], axis=2)
                cost = np.where((overlap[rows] >= _LOOSE_IOU) & (apart < _SAME_PLACE), apart - 3, cost)
            paired = greedy_pairs(cost)
            actor_ids[rows] = np.where(paired == UNPAIRED, NO_ACTOR, paired)
    if len(indices):
        actor_ids = np.where(actor_ids == NO_ACTOR, _majorities(truth.point_actor_ids(), indices, starts), actor_ids)
    loose = (actor_ids == NO_ACTOR) & (overlap.max(axis=1) >= _LOOSE_IOU)
    actor_ids[loose] = overlap[loose].argmax(axis=1)
    return actor_ids


def has_position_only(found: Detections) -> Bools:
    """Return (N,) which detections hold neither pixels nor points."""
    starts = found.flat_points()[1]
    no_box = True if found.image_box is None else found.image_box[:, 2] <= found.image_box[:, 0]
    return np.asarray((starts[1:] == starts[:-1]) & no_box)


@kernel
def _majorities(point_actor_ids: Ints32, indices: Ints, starts: Ints) -> Ints:
    """Return the actor with the most points in each set, if it has at least a third of them."""
    winners = np.full(len(starts) - 1, NO_ACTOR)
    for row in range(len(winners)):
        actor_ids = point_actor_ids[indices[starts[row] : starts[row + 1]]]
        if len(actor_ids) and actor_ids.max() != NO_ACTOR:
            votes = np.bincount(actor_ids[actor_ids != NO_ACTOR])
            if 3 * votes.max() >= len(actor_ids):
                winners[row] = votes.argmax()
    return winners


def _nearest(places: Floats, candidates: Floats) -> Ints:
    distance = np.linalg.norm(places[:, None] - candidates, axis=2)
    return greedy_pairs(np.where(distance < MATCHING_RADIUS, distance, np.inf))


def matched_keys(tracks: Tracks, located: Detections) -> Ints:
    """Return (N,) `Tracks.detection`. If the tracker does not give it, the nearest detection is assumed."""
    if tracks.detection is not None:
        return tracks.detection
    assert located.key is not None
    if located.position is None:
        raise StageError("the tracker must set 'detection', since these detections have no position to go by.")
    return np.append(located.key, COASTING)[_nearest(tracks.position, located.position)]


class TrackMatcher:
    """A track belongs to the actor behind its latest detection."""

    def __init__(self) -> None:
        self._known, self._count = np.empty((2, 0), np.int64), 0

    def update(self, tracks: Tracks, located: Detections, actor_ids: Ints) -> Ints:
        """Return (N,) the actor behind each track, given (M,) the actor behind each of this step's detections."""
        found = np.empty(len(tracks.id), np.int64)
        if (needed := self._count + len(found)) > self._known.shape[1]:
            self._known = np.pad(self._known, ((0, 0), (0, needed + 64)))
        keys = matched_keys(tracks, located)
        self._count = _inherit(self._known, self._count, tracks.id, keys, located.key, actor_ids, found)
        return found


@tight_kernel
def _inherit(known: Ints, count: int, ids: Ints, keys: Ints, located_keys: Any, actor_ids: Ints, found: Ints) -> int:
    """Fill in `found`. `known` is (2, C): `count` sorted track ids, over their actors. Return the new count."""
    for row in range(len(ids)):
        at = np.searchsorted(known[0, :count], ids[row])
        if at == count or known[0, at] != ids[row]:
            for later in range(count, at, -1):
                known[0, later], known[1, later] = known[0, later - 1], known[1, later - 1]
            known[0, at], known[1, at], count = ids[row], NO_ACTOR, count + 1
        for detection in range(len(located_keys)):
            if located_keys[detection] == keys[row]:
                known[1, at] = actor_ids[detection]
                break
        found[row] = known[1, at]
    return count
