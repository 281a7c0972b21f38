"""Matches 3D boxes that hold no pixels or points to the ground truth, however large their position error is.

A gate alone would turn a large error into a miss and a false positive, and so bill it to detection. So a box and a
detectable actor of the same class that are both left over are paired too, unless the box is known to be something else.
"""

import numpy as np
from scipy.optimize import linear_sum_assignment

from jaywalk.core.arrays import Bools, Complexes, Floats, Ints
from jaywalk.core.assignment import UNPAIRED
from jaywalk.core.geometry.frames import as_points
from jaywalk.core.records import Detections
from jaywalk.core.world.kinds import CATEGORY_OF_KIND, Category
from jaywalk.loop.matching import MATCHING_RADIUS, has_position_only
from jaywalk.loop.stages.interface import Matched, Stage, Step
from jaywalk.sim.simulator import NO_ACTOR

_SAME_BOX = 0.7
"""A box, or its offset from an actor, that changes by less than this in one step is the same one, m."""
_PERSISTENCE = 2
_JUMP, _JUMP_DOUBT = 10.0, 0.34
"""Three boxes that lie this far from their actor, and from its last box too, are taken for random ones, m."""
_STANDING, _MOVED = 0.3, 0.8
"""A box that has moved less than the first while an actor moved more than the second is not that actor's, m."""
_NEVER = 1e9


def _pairs(cost: Floats, allowed: Bools) -> Ints:
    """Return each row's column or `UNPAIRED`, with as many allowed pairs as possible and the least cost among those."""
    rows, columns = linear_sum_assignment(np.where(allowed, cost, _NEVER))
    paired = np.full(len(cost), UNPAIRED)
    paired[rows] = np.where(allowed[rows, columns], columns, UNPAIRED)
    return paired


class BoxMatching:
    """Wraps a detector for one episode, and finds the actors behind its position-only boxes."""

    def __init__(self, detector: Stage, actors: int) -> None:
        self._detector = detector
        self._offsets = np.zeros(actors, complex)
        """From each actor to its latest box, m."""
        self._anchors = np.full((actors, 2), np.nan, complex)
        """For an actor that is paired beyond the gate: where it and its box were when the box last moved."""
        self._false: Complexes = np.empty(0, complex)
        """Where the boxes were, a step ago, that cannot be any actor's."""
        self._unexplained: list[Complexes] = [np.empty((0, actors), complex)] * _PERSISTENCE
        """For each of the last steps, (M, actors) the offsets of the boxes that might have been an actor's."""
        self._doubts = np.zeros(len(Category))
        """For each class, the evidence that stray boxes are false. From 1 on, one has to persist to be paired."""

    def __call__(self, given: Matched, step: Step) -> Matched:
        """Return the detector's output, with an actor or `NO_ACTOR` for each position-only box."""
        output = self._detector(given, step)
        if output.rows.position is None or not len(self._offsets) or not (rows := has_position_only(output.rows)).any():
            return output
        actor_ids = output.actor_ids.copy()
        actor_ids[rows] = self._match(output.rows.select(rows), output.actor_ids[~rows], step)
        return Matched(output.rows, actor_ids, output.cache_key and (output.cache_key, actor_ids.tobytes()))

    def _match(self, found: Detections, taken: Ints, step: Step) -> Ints:
        states = step.truth.actor_states
        boxes, actors = as_points(np.asarray(found.position)), as_points(states.position[:, :2])
        offsets, actor_ids = boxes[:, None] - actors, np.full(len(found), NO_ACTOR)
        free = states.valid & ~np.isin(np.arange(len(actors)), taken)
        same_class = found.category[:, None] == CATEGORY_OF_KIND[states.kind]

        def pair(cost: Floats, allowed: Bools) -> None:
            paired = _pairs(cost, allowed & free & (actor_ids == NO_ACTOR)[:, None])
            actor_ids[paired != UNPAIRED] = paired[paired != UNPAIRED]
            free[paired[paired != UNPAIRED]] = False

        distance, drift = np.abs(offsets), np.abs(offsets - self._offsets)
        was_false = (np.abs(boxes[:, None] - self._false) < _SAME_BOX).sum(axis=1) > 0
        possible = same_class & step.truth.visibility.detectable & ~was_false[:, None]
        follows = drift < np.where(self._doubts[found.category] < 1, MATCHING_RADIUS, 2 * _SAME_BOX)[:, None]
        pair(np.minimum(distance, drift), (same_class & (distance < MATCHING_RADIUS)) | (possible & follows))

        # A detector that places some actors well, or has more boxes than there are actors, makes false positives.
        rows, strays = np.flatnonzero(actor_ids != NO_ACTOR), actor_ids == NO_ACTOR
        self._doubts[found.category[rows[distance[rows, actor_ids[rows]] < _SAME_BOX]]] = 1
        stray_counts = np.bincount(found.category[strays], minlength=len(Category))
        self._doubts[found.category[strays & (stray_counts[found.category] > (possible & free).sum(axis=1))]] = 1
        persists = np.all(
            [(np.abs(offsets[:, None] - past) < _SAME_BOX).any(axis=1) for past in self._unexplained], axis=0
        )
        pair(distance, possible & (persists | (self._doubts[found.category] < 1)[:, None]))
        for row in np.flatnonzero(strays & (actor_ids != NO_ACTOR)):
            self._doubts[found.category[row]] += _JUMP_DOUBT * (
                min(distance[row, actor_ids[row]], drift[row, actor_ids[row]]) > _JUMP
            )
        # What is still left may be an actor's box with the wrong class.
        pair(distance, distance < MATCHING_RADIUS)

        stands = self._stands_while_its_actor_moves(boxes, actors, actor_ids)
        actor_ids[stands] = NO_ACTOR
        strays = actor_ids == NO_ACTOR
        is_false = stands | (strays & ~(possible & free).any(axis=1))
        self._false, self._unexplained = boxes[is_false], [*self._unexplained[1:], offsets[strays & ~is_false]]
        self._doubts[found.category[is_false]] = 1
        self._offsets[actor_ids[~strays]] = offsets[~strays, actor_ids[~strays]]
        return actor_ids

    def _stands_while_its_actor_moves(self, boxes: Complexes, actors: Complexes, actor_ids: Ints) -> Bools:
        stands = np.zeros(len(boxes), bool)
        for row in np.flatnonzero(actor_ids != NO_ACTOR):
            actor, now = actor_ids[row], np.array([actors[actor_ids[row]], boxes[row]])
            moved = np.abs(now - self._anchors[actor])
            if abs(now[1] - now[0]) < MATCHING_RADIUS or not moved[1] < _STANDING:
                self._anchors[actor] = now
            elif moved[0] > _MOVED:
                stands[row], self._offsets[actor] = True, 0
        return stands
