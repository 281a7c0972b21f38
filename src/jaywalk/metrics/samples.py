"""Joins the stack's output to the ground truth: a sample for each step at which an actor was visible and in range."""

from dataclasses import dataclass

import numpy as np

from jaywalk.core.arrays import Array, Bools, Floats, Ints, Rows
from jaywalk.core.geometry.frames import as_points
from jaywalk.core.records import FORECAST_TIMES, Forecasts
from jaywalk.core.world.kinds import CATEGORY_OF_KIND
from jaywalk.loop.recording import Perception, Recording
from jaywalk.metrics.forecasts import Outcomes, hits, manoeuvres
from jaywalk.metrics.relevance import IN_PATH, clearances, matters
from jaywalk.sim.simulator import NO_ACTOR

SCORED_RANGE = 50.0
HORIZON = 2.0
"""Forecasts are scored this far ahead, s, wherever the episode lasted so long."""
MISS_DISTANCE = 2.0
_LEAP = 50.0
FORECAST_METRICS = ("top1_ade", "top1_fde", "min_ade", "min_fde", "miss_rate", "brier_min_fde")
_SCORED_TIMES = FORECAST_TIMES[FORECAST_TIMES < HORIZON + 1e-6]


@dataclass(frozen=True, eq=False)
class Samples(Rows):
    """A row for each visible actor at each step. An error is NaN where the stage had nothing for the actor."""

    step: Ints
    actor: Ints
    category: Ints
    range: Floats
    share: Floats
    relevant: Bools
    """Whether the actor moves, or is in or near the ego's path."""
    score: Floats
    """The score of its best detection."""
    misclassified: Floats
    position_error: Floats
    track: Ints
    """Its best row of `Perception.tracks`, or -1."""
    track_error: Floats
    velocity_error: Floats
    has_future: Bools
    from_tracks: Floats
    """(N, 6) `FORECAST_METRICS`."""
    from_truth: Floats
    """(N, 6) the same from true histories, on the same windows."""
    straight_ade: Floats
    """The average displacement error of a constant-velocity forecast from the same track, m."""
    hits: Bools
    """(N, K) which modes end near enough to count for mAP."""
    weights: Floats
    manoeuvre: Ints
    """-1 where no forecast is scored."""


@dataclass(frozen=True, eq=False)
class FalsePositives(Rows):
    """Detections or tracks that belong to no actor, at any range, and duplicates of a sample."""

    row: Ints
    """Its row among the episode's detections or tracks."""
    category: Ints
    """The one that it claims."""
    range: Floats
    score: Floats
    duplicate: Bools
    id: Ints
    """A track's id."""
    in_path: Bools
    """Whether it is a track of no actor in the ego's path."""


@dataclass(frozen=True)
class Scored:
    """An episode's samples and false positives."""

    samples: Samples
    false_detections: FalsePositives
    false_tracks: FalsePositives
    scored: Bools
    """(S, N) which actors count at each step."""
    counted_tracks: Bools
    """Which rows of `Perception.tracks` count: those of scored actors, and false positives in range."""


def forecast_errors(forecasts: Forecasts, future: Floats) -> Floats:
    """Return (N, 6) `FORECAST_METRICS` against (N, T, 2) true positions. Brier's term is for the best end."""
    distance = np.linalg.norm(forecasts.paths[:, :, : future.shape[1]] - future[:, None], axis=3)
    ade, fde, rows = distance.mean(axis=2), distance[:, :, -1], np.arange(len(future))
    top, best = forecasts.weights.argmax(axis=1), fde.argmin(axis=1)
    min_fde, doubt = fde[rows, best], 1 - forecasts.weights[rows, best]
    return np.column_stack(
        [ade[rows, top], fde[rows, top], ade.min(axis=1), min_fde, min_fde > MISS_DISTANCE, min_fde + doubt**2]
    )


def _best_rows(sample: Ints, merit: Floats, samples: int) -> tuple[Ints, Bools]:
    """For each sample the row with most merit, or -1; and which rows are such a best one."""
    best = np.full(samples + 1, -1)
    order = np.argsort(merit, kind="stable")
    best[sample[order]] = order
    return best[:-1], (sample >= 0) & (best[sample] == np.arange(len(sample)))


def _at(values: Array, rows: Ints) -> Floats:
    """values[rows], with NaN at -1."""
    return np.concatenate([values, np.full((1, *values.shape[1:]), np.nan)])[rows]


def _could_be_false(recording: Recording, steps: Ints, actors: Ints, places: Floats) -> Bools:
    """Return which rows belong to no actor, and are where the truth is known. NaN is no place."""
    false = actors == NO_ACTOR
    for step in np.unique(steps[false]).tolist() if recording.is_labelled else ():
        rows = slice(*np.searchsorted(steps, [step, step + 1]))
        false[rows] &= recording.is_labelled(step, places[rows])  # type: ignore[misc]
    return np.asarray(false)


def _forecast_columns(
    recording: Recording, perception: Perception, step: Ints, actor: Ints, track: Ints
) -> dict[str, Array]:
    """Return the forecast columns of `Samples`, for each sample's step, actor and best track."""
    positions, tracks = recording.boxes[:, :, :2], perception.tracks
    ahead = np.rint(_SCORED_TIMES / recording.dt).astype(np.int64)
    # An actor has no true future beyond a step at which it leaves the scene or is teleported.
    moved = np.abs(np.diff(positions, axis=0, prepend=positions[:1])).max(axis=2)
    leaps = np.cumsum(~recording.valid | (moved > _LEAP), axis=0)
    last = np.minimum(step + ahead[-1], len(positions) - 1)
    has_future = (step + ahead[-1] < len(positions)) & (leaps[last, actor] == leaps[step, actor])
    windows = np.flatnonzero(has_future & (track >= 0))
    future, followed = positions[step[windows, None] + ahead, actor[windows, None]], track[windows]
    true_rows = np.cumsum(recording.visible).reshape(recording.visible.shape)[step[windows], actor[windows]] - 1
    from_tracks, from_truth = np.full((2, len(step), len(FORECAST_METRICS)), np.nan)
    forecasts = perception.forecasts.select(followed)
    from_tracks[windows] = forecast_errors(forecasts, future)
    if perception.true_forecasts is not None:
        from_truth[windows] = forecast_errors(perception.true_forecasts.select(true_rows), future)
    straight = tracks.position[followed, None] + tracks.velocity[followed, None] * (ahead * recording.dt)[:, None]
    straight_ade = np.full(len(step), np.nan)
    straight_ade[windows] = np.linalg.norm(straight - future, axis=2).mean(axis=1)
    shape = (len(step), forecasts.weights.shape[1])
    hit, weights, manoeuvre = np.zeros(shape, bool), np.zeros(shape), np.full(len(step), -1)
    now = positions[step[windows], actor[windows]], recording.velocity[step[windows], actor[windows]]
    paths, *true = (as_points(each)[:, None] for each in (forecasts.paths[:, :, : len(ahead)], future, *now))
    outcomes = Outcomes(paths, forecasts.weights, true[0], true[1], true[2], HORIZON)
    hit[windows], weights[windows], manoeuvre[windows] = hits(outcomes), forecasts.weights, manoeuvres(outcomes)
    errors = {"from_tracks": from_tracks, "from_truth": from_truth, "straight_ade": straight_ade}
    return errors | {"has_future": has_future, "hits": hit, "weights": weights, "manoeuvre": manoeuvre}


def join_truth(recording: Recording, perception: Perception) -> Scored:
    """Find each sample's best detection and track, and measure their errors. The other rows are false positives."""
    positions, ego = recording.boxes[:, :, :2], recording.ego[:, :2]
    ranges = np.linalg.norm(positions - ego[:, None], axis=2)
    scored = recording.visible & (ranges <= SCORED_RANGE)
    step, actor = np.nonzero(scored)
    # The extra column answers for `NO_ACTOR`.
    sample_of = np.full((len(scored), scored.shape[1] + 1), -1)
    sample_of[step, actor] = np.arange(len(step))
    category, true_position = CATEGORY_OF_KIND[recording.kinds[actor]], positions[step, actor]

    found = perception.detections
    found_sample = sample_of[found.step, found.actor]
    detection, is_best = _best_rows(found_sample, found.score, len(step))
    places = np.where(found.placed[:, None], found.position, np.nan)
    found_range, placed = np.linalg.norm(places - ego[found.step], axis=1), _at(places, detection)
    repeated, rows = ~is_best & (found_sample >= 0), np.arange(len(found))
    columns = (rows, found.category, found_range, found.score, repeated, rows, np.zeros(len(found), bool))
    false_detections = FalsePositives(*columns).select(
        repeated | _could_be_false(recording, found.step, found.actor, places)
    )

    tracks = perception.tracks
    track_sample = sample_of[perception.track_step, perception.track_actor]
    track_errors = np.linalg.norm(tracks.position - _at(true_position, track_sample), axis=1)
    track, _ = _best_rows(track_sample, -np.nan_to_num(track_errors), len(step))
    track_range = np.linalg.norm(tracks.position - ego[perception.track_step], axis=1)
    unmatched = _could_be_false(recording, perception.track_step, perception.track_actor, tracks.position)
    counted = (track_sample >= 0) | (unmatched & (track_range <= SCORED_RANGE))
    # Of several tracks on one actor, the oldest is not the duplicate.
    _, born, which = np.unique(tracks.id, return_index=True, return_inverse=True)
    repeated = (track_sample >= 0) & ~_best_rows(track_sample, -born[which].astype(float), len(step))[1]
    in_path, boxes = unmatched.copy(), np.column_stack([tracks.position, tracks.heading, tracks.size[:, :2]])
    in_path[unmatched] = clearances(recording, perception.track_step[unmatched], boxes[unmatched]) < IN_PATH
    columns = (np.arange(len(tracks)), tracks.category, track_range, np.ones(len(tracks)), repeated, tracks.id, in_path)

    samples = Samples(
        step=step,
        actor=actor,
        category=category,
        range=ranges[step, actor],
        share=recording.share[step, actor],
        relevant=matters(recording, step, actor),
        score=_at(found.score, detection),
        misclassified=np.minimum(np.abs(_at(found.category, detection) - category), 1),
        position_error=np.linalg.norm(placed - true_position, axis=1),
        track=track,
        track_error=_at(track_errors, track),
        velocity_error=np.linalg.norm(_at(tracks.velocity, track) - recording.velocity[step, actor], axis=1),
        **_forecast_columns(recording, perception, step, actor, track),
    )
    return Scored(
        samples,
        false_detections,
        FalsePositives(*columns).select(repeated | unmatched),
        scored,
        counted,
    )
