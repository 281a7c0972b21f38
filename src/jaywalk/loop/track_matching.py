"""Matches the tracks of a black box to the ground truth. They hold no pixels or points, only a state and an id.

A gate alone would turn a large position error into a miss and a false positive. So a track beyond the gate is an
actor's too if it moves with that actor or lies in its direction, and a track that stands while an actor moves is not.
"""

from collections import deque
from dataclasses import dataclass

import numpy as np

from jaywalk.core.arrays import Bools, Complexes, Floats, Ints
from jaywalk.core.assignment import UNPAIRED, greedy_pairs
from jaywalk.core.geometry.frames import as_points
from jaywalk.core.records import Tracks
from jaywalk.core.world.kinds import CATEGORY_OF_KIND, Category
from jaywalk.loop.matching import MATCHING_RADIUS
from jaywalk.loop.stages.interface import Matched, Stage, Step
from jaywalk.sim.simulator import NO_ACTOR, GroundTruth

_ON_TOP, _ON_BOX = 1.0, 0.4
"""A track this near to an actor's centre, or to its box, lies on that actor, m."""
_SOLE_GATE, _FARTHEST = 8.0, 25.0
"""The gates for the only track that is left for an actor, and for one that moves with it or is in line with it, m."""
_IN_LINE = np.radians(3)
_MOTION_SECONDS, _MOVED = 0.6, 0.5
"""Motion is compared over so many seconds, once the actor has moved so many metres in them."""
_REMEMBERED_SECONDS = 3.0
"""An actor that was last detectable longer ago than this is not expected to get a new track."""
_JUMP, _SWITCH = 5.0, 0.3
"""A track leaves its actor if their offset changes by the first in one step, or another fits better by the second."""


@dataclass
class _History:
    places: deque[complex]
    """The track's latest positions, m."""
    known_at_birth: Bools
    """(actors,) those that the sensors had shown when it was born."""
    born_on: Bools
    actor: int = NO_ACTOR
    offset: complex = 0j


class TrackMatching:
    """Wraps a black box for one episode, and finds the actor behind each of its tracks."""

    def __init__(self, box: Stage, actors: int, dt: float) -> None:
        self._box, self._steps = box, round(_MOTION_SECONDS / dt) + 1
        self._seen_at = np.full(actors, -np.inf)
        self._centres = deque[Complexes](maxlen=self._steps)
        self._histories: dict[int, _History] = {}

    def __call__(self, given: Matched, step: Step) -> Matched:
        """Return the box's tracks, with an actor or `NO_ACTOR` for each. Several tracks may share an actor."""
        tracks, truth = self._box(given, step).rows, step.truth
        self._seen_at[truth.visibility.detectable] = truth.time
        self._centres.append(as_points(truth.actor_states.position[:, :2]))
        if not len(tracks) or not len(self._seen_at):
            self._histories = {}
            return Matched(tracks, np.full(len(tracks), NO_ACTOR))
        return Matched(tracks, self._match(tracks, truth))

    def _match(self, tracks: Tracks, truth: GroundTruth) -> Ints:
        states, places = truth.actor_states, as_points(tracks.position)
        offsets = places[:, None] - self._centres[-1]
        distance, known = np.abs(offsets), states.valid & (self._seen_at >= truth.time - _REMEMBERED_SECONDS)
        histories = self._update_histories(tracks.id, places, known, distance < _ON_TOP)
        previous = np.array([each.actor for each in histories])[:, None] == np.arange(len(known))
        drift = np.abs(offsets - np.array([each.offset for each in histories])[:, None])
        could_know = known & np.array([each.known_at_birth for each in histories])
        speed, slip = (
            np.hypot(*states.velocity.T),
            np.abs(as_points(tracks.velocity)[:, None] - as_points(states.velocity)),
        )
        follows, stands = self._compare_motion(histories)
        follows |= (speed > _MOVED) & (slip < speed / 2)
        keeps_up = (speed < _MOVED) | (np.hypot(*tracks.velocity.T)[:, None] > speed / 3)
        on_box = known & (_gaps(offsets, states.heading, states.size) < _ON_BOX)
        on_another = on_box.any(axis=1, keepdims=True) & ~on_box
        category = tracks.category[:, None]
        same_class = (category == CATEGORY_OF_KIND[states.kind]) | (category == Category.UNKNOWN)

        ego = complex(truth.ego.x, truth.ego.y)
        ratio = (places[:, None] - ego) / (self._centres[-1] - ego + 1e-9)
        in_line = (np.abs(np.angle(ratio)) < _IN_LINE) & (np.abs(np.log(np.abs(ratio) + 1e-9)) < np.log(2))
        near = (distance < MATCHING_RADIUS) & (follows | ~on_another)
        far = (distance < _FARTHEST) & (follows | (in_line & keeps_up & ~on_another)) & truth.visibility.detectable
        allowed = (previous & (drift < _JUMP)) | (distance < _ON_TOP) | (could_know & same_class & (near | far))
        allowed |= could_know & follows & (near | (far & in_line))
        allowed &= states.valid & (follows | ~stands)
        allowed &= (distance < MATCHING_RADIUS) | follows | ~(distance < _ON_TOP).any(axis=0)
        # Errors of range are common, so a track that is in line with an actor and moves with it counts as close.
        apart = np.where(in_line & follows, np.minimum(distance, _ON_TOP), distance)
        # A range error can put a walker's new track on a parked car, which must not keep it.
        keeps = previous & (same_class | ~(follows & same_class & allowed).any(axis=1, keepdims=True))
        cost = np.where(keeps, np.minimum(distance, drift + _SWITCH), apart + np.minimum(slip / 2, 1) + ~same_class)
        actor_ids = greedy_pairs(np.where(allowed, cost, np.inf))

        def pair_more(possible: Bools, rows: Bools) -> None:
            actor_ids[rows] = np.where(possible, distance, np.inf)[rows].argmin(axis=1)

        pair_more(on_box, (actor_ids == UNPAIRED) & on_box.any(axis=1))
        free = truth.visibility.detectable & ~np.isin(np.arange(len(known)), actor_ids)
        left = (actor_ids == UNPAIRED)[:, None] & free & could_know & same_class & ~stands & (distance < _SOLE_GATE)
        left &= keeps_up
        left &= left.sum(axis=0) == 1
        pair_more(left, left.any(axis=1))
        actor_ids[actor_ids == UNPAIRED] = NO_ACTOR
        for row, history in enumerate(histories):
            history.actor, history.offset = actor_ids[row], offsets[row, actor_ids[row]]
        return actor_ids

    def _update_histories(self, ids: Ints, places: Complexes, known: Bools, on_top: Bools) -> list[_History]:
        self._histories = {
            track: self._histories.get(track) or _History(deque(maxlen=self._steps), known, on_top[row])
            for row, track in enumerate(ids.tolist())
        }
        for history, place in zip(self._histories.values(), places.tolist(), strict=True):
            history.places.append(place)
        return list(self._histories.values())

    def _compare_motion(self, histories: list[_History]) -> tuple[Bools, Bools]:
        """Return (N, actors) whether each track has lately moved with an actor, and whether it has stood instead."""
        own = np.array([each.places[-1] - each.places[0] for each in histories])[:, None]
        theirs = self._centres[-1] - np.array([self._centres[-len(each.places)] for each in histories])
        moved = np.abs(theirs) > _MOVED
        stands = moved & (np.abs(own) < np.abs(theirs) / 4) & ~np.array([each.born_on for each in histories])
        return moved & (np.abs(own - theirs) < np.abs(theirs) / 2), stands


def _gaps(offsets: Complexes, heading: Floats, size: Floats) -> Floats:
    """Return the distances to the actors' boxes, m, of points at (N, actors) offsets from their centres."""
    local = offsets * np.exp(-1j * heading)
    along, across = np.abs(local.real) - size[:, 0] / 2, np.abs(local.imag) - size[:, 1] / 2
    return np.asarray(np.hypot(np.maximum(along, 0), np.maximum(across, 0)))
