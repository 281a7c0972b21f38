"""Each stage's error against the ground truth, with its coverage and false positives. See docs/metrics.md."""

from dataclasses import asdict, dataclass, is_dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from jaywalk.core.arrays import Floats
from jaywalk.core.world.kinds import CATEGORY_NAMES
from jaywalk.loop.recording import Recording
from jaywalk.metrics.forecast_causes import ForecastCause, forecast_causes
from jaywalk.metrics.forecasts import mean_precisions
from jaywalk.metrics.mot import IdentityEvent, MotScores, Overlap, score_tracking
from jaywalk.metrics.reductions import average_precision, mean, ratio
from jaywalk.metrics.samples import FORECAST_METRICS, HORIZON, SCORED_RANGE, FalsePositives, Samples, Scored, join_truth

_UNRELATED_AT = 4.0
"""Similarity falls from 1 to 0 over this distance, m, so that MOTA and IDF1 match within half of it."""
_RANGE_BANDS = (0.0, 15.0, 30.0, SCORED_RANGE)
_VISIBILITY_BANDS = {"under half": (0.0, 0.5), "half to 90 %": (0.5, 0.9), "over 90 %": (0.9, np.inf)}


@dataclass(frozen=True)
class DetectionErrors:
    """How well the detector found the visible actors. None means that a figure is undefined."""

    samples: int
    """How many times an actor was visible and in range, counted over all steps."""
    recall: float | None
    """The share of those samples that have a detection."""
    precision: float | None
    """The share of the detections that are true positives."""
    ap: float | None
    """Average precision: the area under the precision-recall curve."""
    ghosts: int | None
    """False-positive detections, over all steps: the rows of the `detections` table that have no actor."""
    duplicates: int | None
    """Second detections of a sample, over all steps."""
    misclassified: float | None
    """The share of the true positives that have the wrong class."""
    delay: float | None
    """Mean time from first visible to first detected, s, over the actors that were ever detected."""
    never_detected: int | None
    """How many actors were visible but never detected."""


@dataclass(frozen=True)
class LocalizationErrors:
    """The distance from each detection's position to its actor's true centre."""

    mae: float | None
    """Its mean, m."""
    std: float | None
    """Its standard deviation, m."""
    p95: float | None
    """Its 95th percentile, m."""
    coverage: float | None
    """The share of the samples that have a position."""


@dataclass(frozen=True)
class TrackingErrors:
    """How well the tracks follow the visible actors."""

    position_error: float | None
    """The mean distance from a track to its actor, m."""
    velocity_error: float | None
    """The mean error of the velocity vector, m/s."""
    coverage: float | None
    """The share of the samples that have a track."""
    ghosts: int | None
    """The rows of the `tracks` table that have no actor. A track has a row for each step that it lasts."""
    false_tracks: int | None = None
    """How many tracks those rows belong to."""
    false_tracks_in_path: int | None = None
    """How many of those were in the ego's path at some step."""
    duplicate_tracks: int | None = None
    """How many tracks were, at some step, a second one on a sample."""
    false_tracks_per_km: float | None = None
    """`false_tracks` for each kilometre driven. It is undefined if the ego did not move."""
    false_tracks_in_path_per_km: float | None = None
    """`false_tracks_in_path` for each kilometre driven."""
    duplicate_tracks_per_km: float | None = None
    """`duplicate_tracks` for each kilometre driven."""
    mota: float | None = None
    """Multi-object tracking accuracy."""
    idf1: float | None = None
    """The F1 score of identities."""
    hota: float | None = None
    """Higher-order tracking accuracy."""
    switches: int | None = None
    """How often an actor went from one track to another."""
    breaks: int | None = None
    """How often an actor was matched again after it had been lost."""


@dataclass(frozen=True)
class ForecastErrors:
    """The distances from forecasts to the true paths."""

    top1_ade: float | None
    """The average displacement error of the most likely mode, m."""
    top1_fde: float | None
    """The final displacement error of the most likely mode, m."""
    min_ade: float | None
    """The average displacement error of the best mode, m."""
    min_fde: float | None
    """The final displacement error of the best mode, m."""
    miss_rate: float | None
    """The share of the forecasts whose best mode ends over 2 m off."""
    brier_min_fde: float | None
    """`min_fde` plus the square of the probability that the best mode was not given."""


@dataclass(frozen=True)
class PredictionErrors(ForecastErrors):
    """The errors of the forecasts that were made from the stack's own tracks."""

    k: int | None
    """How many modes a forecast has."""
    horizon: float
    """How far ahead forecasts are scored, s."""
    windows: int | None
    """How many forecasts were scored."""
    coverage: float | None
    """The share of the samples with a known future that have a forecast."""
    constant_velocity_ade: float | None
    """The average displacement error of a straight line from the same tracks, m."""
    map: float | None
    """Mean average precision over the kinds of manoeuvre."""
    soft_map: float | None
    """The same, where a second mode that hits is not a false positive."""
    from_truth: ForecastErrors
    """The same predictor's errors when it is fed the ground truth."""


@dataclass(frozen=True)
class Errors:
    """The errors of all four stages in one episode. Those of a stage that the stack does not expose are None."""

    detection: DetectionErrors
    """Misses and false positives."""
    localization: LocalizationErrors
    """The errors of the detections' positions."""
    tracking: TrackingErrors
    """The errors of the tracks' states and identities."""
    prediction: PredictionErrors
    """The errors of the forecasts."""

    def flat(self) -> dict[str, Any]:
        """Return them as columns, such as `detection_recall` and `prediction_from_truth_top1_ade`."""
        return flatten(asdict(self))


def flatten(nested: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """Join the keys of nested dictionaries with underscores."""
    flat: dict[str, Any] = {}
    for name, value in nested.items():
        flat |= flatten(value, f"{prefix}{name}_") if isinstance(value, dict) else {prefix + name: value}
    return flat


def _detection(samples: Samples, false: FalsePositives | None, dt: float) -> DetectionErrors:
    hits = samples.select(~np.isnan(samples.score))
    actors, first_seen = np.unique(samples.actor, return_index=True)
    found, first_found = np.unique(hits.actor, return_index=True)
    delays = (hits.step[first_found] - samples.step[first_seen[np.searchsorted(actors, found)]]) * dt
    scores = None if false is None else false.score[false.duplicate | ~(false.range > SCORED_RANGE)]
    return DetectionErrors(
        samples=len(samples),
        recall=ratio(len(hits), len(samples)),
        precision=None if scores is None else ratio(len(hits), len(hits) + len(scores)),
        ap=None if scores is None else average_precision(hits.score, scores, len(samples)),
        ghosts=None if false is None else int((~false.duplicate).sum()),
        duplicates=None if false is None else int(false.duplicate.sum()),
        misclassified=mean(samples.misclassified),
        delay=mean(delays),
        never_detected=len(actors) - len(found),
    )


def _false_track_counts(false: FalsePositives, recording: Recording) -> dict[str, Any]:
    kinds = {
        "false_tracks": ~false.duplicate,
        "false_tracks_in_path": false.in_path,
        "duplicate_tracks": false.duplicate,
    }
    counts = {name: len(np.unique(false.id[rows])) for name, rows in kinds.items()}
    metres = float(np.hypot(*np.diff(recording.ego[:, :2], axis=0).T).sum())
    return counts | {f"{name}_per_km": 1000 * count / metres if metres >= 1 else None for name, count in counts.items()}


def _errors(
    samples: Samples,
    false: tuple[FalsePositives, FalsePositives] | None,
    modes: int,
    recording: Recording,
    mot: MotScores | None = None,
) -> Errors:
    placed = samples.position_error[~np.isnan(samples.position_error)]
    std, p95 = (float(placed.std()), float(np.percentile(placed, 95))) if len(placed) else (None, None)
    identity: dict[str, Any] = {}
    if mot:
        kinds = [event.kind for event in mot.events]
        identity = {name: value for name, value in mot.tally.scores().items() if name in ("mota", "idf1", "hota")}
        identity |= {"switches": kinds.count("switch"), "breaks": kinds.count("break")}
    windows = int(np.count_nonzero(scored := samples.manoeuvre >= 0))
    ranked = samples.hits[scored], samples.weights[scored], samples.manoeuvre[scored]
    strict, soft = mean_precisions(*ranked) if windows else (None, None)
    errors = Errors(
        _detection(samples, false[0] if false else None, recording.dt),
        LocalizationErrors(mean(placed), std, p95, ratio(len(placed), len(samples))),
        TrackingErrors(
            mean(samples.track_error),
            mean(samples.velocity_error),
            mean(1.0 - np.isnan(samples.track_error)),
            int((~false[1].duplicate).sum()) if false else None,
            **_false_track_counts(false[1], recording) if false else {},
            **identity,
        ),
        PredictionErrors(
            **dict(zip(FORECAST_METRICS, map(mean, samples.from_tracks.T), strict=True)),
            k=modes,
            horizon=HORIZON,
            windows=windows,
            coverage=ratio(windows, int(samples.has_future.sum())),
            constant_velocity_ade=mean(samples.straight_ade),
            map=strict,
            soft_map=soft,
            from_truth=ForecastErrors(*map(mean, samples.from_truth.T)),
        ),
    )
    assert recording.perception is not None
    hidden = vars(errors).keys() - recording.perception.stages
    return replace(errors, **{stage: _undefined(getattr(errors, stage)) for stage in hidden})


def _undefined(errors: Any) -> Any:
    """Return a stage's errors with no figures, but for those that describe the test."""
    kept = ("samples", "horizon")
    blank = {name: _undefined(value) if is_dataclass(value) else None for name, value in vars(errors).items()}
    return replace(errors, **{name: value for name, value in blank.items() if name not in kept})


class ErrorAnalysis:
    """Scores a recording that holds the stack's output. `overall` has the errors of the whole episode."""

    def __init__(self, recording: Recording) -> None:
        assert recording.perception is not None
        self._recording, self._perception = recording, recording.perception
        self.scored: Scored = join_truth(recording, recording.perception)
        self._false = (self.scored.false_detections, self.scored.false_tracks)
        countable = self._false if recording.notes.get("labelled", True) else None
        self._modes = recording.perception.forecasts.weights.shape[1]
        mot = self._score_tracking()
        self.overall = _errors(self.scored.samples, countable, self._modes, recording, mot if countable else None)
        self.identity_events: list[IdentityEvent] = mot.events

    @cached_property
    def relevant(self) -> Errors:
        """The errors about the objects that matter: those that move, or are in or near the ego's path."""
        return _errors(self.scored.samples.select(self.scored.samples.relevant), None, self._modes, self._recording)

    def _score_tracking(self) -> MotScores:
        scored, counted, tracks = self.scored.scored, self.scored.counted_tracks, self._perception.tracks
        ids, numbers = np.unique(tracks.id[counted], return_inverse=True)
        places = tracks.position[counted]
        starts = np.searchsorted(self._perception.track_step[counted], np.arange(len(scored) + 1))
        steps = []
        for step, (start, end) in enumerate(pairwise(starts)):
            actors = np.flatnonzero(scored[step])
            offsets = self._recording.boxes[step, actors, None, :2] - places[start:end]
            similarity = np.maximum(1 - np.hypot(offsets[..., 0], offsets[..., 1]) / _UNRELATED_AT, 0)
            steps.append(Overlap(actors, numbers[start:end], similarity))
        mot = score_tracking(steps, scored.shape[1], len(ids))
        return mot._replace(events=[event._replace(track=int(ids[event.track])) for event in mot.events])

    def forecast_causes(self) -> list[ForecastCause]:
        """Return the forecast errors, split by what had happened to each track."""
        return forecast_causes(self._recording, self.scored.samples)

    def breakdown(self) -> list[tuple[str, str, Errors]]:
        """Return the errors by class, range, visibility and relevance.

        A false positive has no visibility or relevance, and identity scores exist only overall.
        """
        samples, (detections, tracks) = self.scored.samples, self._false
        groups: list[tuple[str, str, Samples, tuple[FalsePositives, FalsePositives] | None]] = []
        for category, name in enumerate(CATEGORY_NAMES):
            false = (detections.select(detections.category == category), tracks.select(tracks.category == category))
            groups.append(("class", name, samples.select(samples.category == category), false))
        for near, far in pairwise(_RANGE_BANDS):
            false = (
                detections.select(_within(detections.range, near, far)),
                tracks.select(_within(tracks.range, near, far)),
            )
            groups.append(("range", f"{near:g} to {far:g} m", samples.select(_within(samples.range, near, far)), false))
        for name, (low, high) in _VISIBILITY_BANDS.items():
            groups.append(("visibility", name, samples.select((low <= samples.share) & (samples.share < high)), None))
        for name, rows in {"matters": samples.relevant, "other": ~samples.relevant}.items():
            groups.append(("relevance", name, samples.select(rows), None))
        return [
            (by, name, _errors(chosen, false, self._modes, self._recording))
            for by, name, chosen, false in groups
            if len(chosen) or (false and len(false[0]))
        ]


def _within(ranges: Floats, near: float, far: float) -> Any:
    return (near < ranges) & (ranges <= far)
