"""CLEAR, IDF1 and HOTA, as TrackEval defines them, from the similarity of each true object to each track."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from jaywalk.core.arrays import Floats, Ints

_THRESHOLD = 0.5
_ALPHAS = np.arange(0.05, 0.99, 0.05)
_EPSILON = float(np.finfo(float).eps)
_NONE = -1


class Overlap(NamedTuple):
    """The true objects and the tracks of one step. Ids count from 0."""

    objects: Ints
    tracks: Ints
    similarity: Floats
    """(objects, tracks) from 0 to 1."""


class IdentityEvent(NamedTuple):
    """A step at which an actor's track changed, or came back."""

    kind: Literal["switch", "break"]
    """A switch is a match to another track than last time. A break is a match after the object had been lost."""
    step: int
    actor: int
    track: int


class Tally(NamedTuple):
    """The counts behind the scores. Those of several sequences add up."""

    seen: int
    reported: int
    matches: int
    switches: int
    same_identity: float
    hits: Floats
    """(alphas,) HOTA's matches."""
    association: Floats
    """(alphas,) the sum of their association scores."""

    @classmethod
    def pooled(cls, tallies: Iterable["Tally"]) -> "Tally":
        """Add up the counts of several sequences."""
        return cls._make(map(sum, zip(*tallies, strict=True)))

    def scores(self) -> dict[str, Any]:
        """Return the scores. Without any true object, the ratios are undefined."""
        both = self.seen + self.reported
        union = np.maximum(both - self.hits, 1)
        ratios = {
            "hota": np.sqrt(self.association / union).mean(),
            "deta": (self.hits / union).mean(),
            "assa": (self.association / np.maximum(self.hits, 1)).mean(),
            "mota": 1 - (both - 2 * self.matches + self.switches) / max(self.seen, 1),
            "idf1": 2 * self.same_identity / max(both, 1),
        }
        counts = {"switches": self.switches, "objects": self.seen, "ghosts": self.reported - self.matches}
        return {name: float(value) if self.seen else None for name, value in ratios.items()} | counts


class MotScores(NamedTuple):
    """The counts and the identity events of one sequence."""

    tally: Tally
    events: list[IdentityEvent]


def score_tracking(steps: Sequence[Overlap], objects: int, tracks: int) -> MotScores:
    """Score one sequence, which has so many true objects and so many tracks in all."""
    seen = np.bincount(np.concatenate([step.objects for step in steps]), minlength=objects)
    reported = np.bincount(np.concatenate([step.tracks for step in steps]), minlength=tracks)
    steps_with_both = [(index, step) for index, step in enumerate(steps) if step.similarity.size]
    matches, events = _clear(steps_with_both, objects)
    switches = sum(event.kind == "switch" for event in events)

    together, alignment = np.zeros((objects, tracks)), np.zeros((objects, tracks))
    for _, (rows, columns, similarity) in steps_with_both:
        together[rows[:, None], columns] += similarity >= _THRESHOLD
        union = similarity.sum(axis=0) + similarity.sum(axis=1)[:, None] - similarity
        alignment[rows[:, None], columns] += similarity / np.maximum(union, _EPSILON)
    same_identity = float(together[linear_sum_assignment(together, maximize=True)].sum())
    alignment /= np.maximum(seen[:, None] + reported - alignment, _EPSILON)
    counts = (int(seen.sum()), int(reported.sum()), matches, switches, same_identity)
    return MotScores(Tally(*counts, *_hota(steps_with_both, alignment, seen, reported)), events)


def _clear(steps: list[tuple[int, Overlap]], objects: int) -> tuple[int, list[IdentityEvent]]:
    """A pair that matched in the step before is kept for as long as it is close enough."""
    last_track, track_just_before = np.full(objects, _NONE), np.full(objects, _NONE)
    matches, events = 0, []
    for index, (rows, columns, similarity) in steps:
        score = (1000 * (track_just_before[rows, None] == columns) + similarity) * (similarity >= _THRESHOLD - _EPSILON)
        pairs = linear_sum_assignment(score, maximize=True)
        real = score[pairs] > _EPSILON
        actors, tracks = rows[pairs[0][real]], columns[pairs[1][real]]
        known = last_track[actors] != _NONE
        for row in np.flatnonzero(known & (track_just_before[actors] != tracks)):
            actor, track = int(actors[row]), int(tracks[row])
            if track_just_before[actor] == _NONE:
                events.append(IdentityEvent("break", index, actor, track))
            if last_track[actor] != track:
                events.append(IdentityEvent("switch", index, actor, track))
        track_just_before[:] = _NONE
        last_track[actors] = track_just_before[actors] = tracks
        matches += len(actors)
    return matches, events


def _hota(steps: list[tuple[int, Overlap]], alignment: Floats, seen: Ints, reported: Ints) -> tuple[Floats, Floats]:
    if not steps:
        return np.zeros(len(_ALPHAS)), np.zeros(len(_ALPHAS))
    pair_ids, closeness = [], []
    for _, (rows, columns, similarity) in steps:
        pairs = linear_sum_assignment(alignment[rows[:, None], columns] * similarity, maximize=True)
        pair_ids.append(rows[pairs[0]] * len(reported) + columns[pairs[1]])
        closeness.append(similarity[pairs])
    distinct, which = np.unique(np.concatenate(pair_ids), return_inverse=True)
    hits = np.concatenate(closeness) >= _ALPHAS[:, None] - _EPSILON
    counts = np.array([np.bincount(which, at_alpha, len(distinct)) for at_alpha in hits])
    association = counts / np.maximum(seen[distinct // len(reported)] + reported[distinct % len(reported)] - counts, 1)
    return counts.sum(axis=1), (counts * association).sum(axis=1)
