"""Each stage's error against exact truth, with its coverage and ghosts beside it. docs/metrics.md defines them."""

from dataclasses import asdict, dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from jaywalk.core.arrays import Floats
from jaywalk.core.records import DEFAULT_STEP_SECONDS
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
    samples: int
    recall: float | None
    precision: float | None
    ap: float | None
    ghosts: int | None
    misclassified: float | None
    delay: float | None
    """Mean time from first visible to first detected, s, over the actors that were ever detected."""
    never_detected: int


@dataclass(frozen=True)
class LocalizationErrors:
    mae: float | None
    std: float | None
    p95: float | None
    coverage: float | None


@dataclass(frozen=True)
class TrackingErrors:
    position_error: float | None
    velocity_error: float | None
    coverage: float | None
    ghosts: int | None
    mota: float | None = None
    idf1: float | None = None
    hota: float | None = None
    switches: int | None = None
    breaks: int | None = None


@dataclass(frozen=True)
class ForecastErrors:
    top1_ade: float | None
    top1_fde: float | None
    min_ade: float | None
    min_fde: float | None
    miss_rate: float | None
    brier_min_fde: float | None


@dataclass(frozen=True)
class PredictionErrors(ForecastErrors):
    k: int
    horizon: float
    windows: int
    coverage: float | None
    constant_velocity_ade: float | None
    map: float | None
    soft_map: float | None
    from_truth: ForecastErrors


@dataclass(frozen=True)
class Errors:
    detection: DetectionErrors
    localization: LocalizationErrors
    tracking: TrackingErrors
    prediction: PredictionErrors

    def flat(self) -> dict[str, Any]:
        """As columns such as `detection_recall` and `prediction_from_truth_top1_ade`."""
        return flatten(asdict(self))


def flatten(nested: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for name, value in nested.items():
        flat |= flatten(value, f"{prefix}{name}_") if isinstance(value, dict) else {prefix + name: value}
    return flat


def _detection(samples: Samples, ghosts: FalsePositives | None) -> DetectionErrors:
    hits = samples.select(~np.isnan(samples.score))
    actors, first_seen = np.unique(samples.actor, return_index=True)
    found, first_found = np.unique(hits.actor, return_index=True)
    delays = (hits.step[first_found] - samples.step[first_seen[np.searchsorted(actors, found)]]) * DEFAULT_STEP_SECONDS
    return DetectionErrors(
        samples=len(samples),
        recall=ratio(len(hits), len(samples)),
        precision=None if ghosts is None else ratio(len(hits), len(hits) + len(ghosts)),
        ap=None if ghosts is None else average_precision(hits.score, ghosts.score, len(samples)),
        ghosts=None if ghosts is None else len(ghosts),
        misclassified=mean(samples.misclassified),
        delay=mean(delays),
        never_detected=len(actors) - len(found),
    )


def _errors(
    samples: Samples, ghosts: tuple[FalsePositives, FalsePositives] | None, modes: int, mot: MotScores | None = None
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
    return Errors(
        _detection(samples, ghosts[0] if ghosts else None),
        LocalizationErrors(mean(placed), std, p95, ratio(len(placed), len(samples))),
        TrackingErrors(
            mean(samples.track_error),
            mean(samples.velocity_error),
            mean(1.0 - np.isnan(samples.track_error)),
            len(ghosts[1]) if ghosts else None,
            **identity,
        ),
        PredictionErrors(
            **dict(zip(FORECAST_METRICS, map(mean, samples.from_tracks.T), strict=True)),
            k=modes,
            horizon=HORIZON,
            windows=windows,
            coverage=ratio(windows, samples.has_future.sum()),
            constant_velocity_ade=mean(samples.straight_ade),
            map=strict,
            soft_map=soft,
            from_truth=ForecastErrors(*map(mean, samples.from_truth.T)),
        ),
    )


class ErrorAnalysis:
    def __init__(self, recording: Recording) -> None:
        assert recording.perception is not None
        self._recording, self._perception = recording, recording.perception
        self._scored: Scored = join_truth(recording, recording.perception)
        self._ghosts = (self._scored.ghost_detections, self._scored.ghost_tracks)
        countable = self._ghosts if recording.notes.get("labelled", True) else None
        self._modes = recording.perception.forecasts.weights.shape[1]
        mot = self._score_tracking()
        self.overall = _errors(self._scored.samples, countable, self._modes, mot if countable else None)
        self.identity_events: list[IdentityEvent] = mot.events

    def _score_tracking(self) -> MotScores:
        scored, counted, tracks = self._scored.scored, self._scored.counted_tracks, self._perception.tracks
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
        return forecast_causes(self._recording, self._scored.samples)

    def breakdown(self) -> list[tuple[str, str, Errors]]:
        """Errors by class, range and visibility. A ghost has no visibility, and identity scores are only overall."""
        samples, (detections, tracks) = self._scored.samples, self._ghosts
        groups: list[tuple[str, str, Samples, tuple[FalsePositives, FalsePositives] | None]] = []
        for category, name in enumerate(CATEGORY_NAMES):
            ghosts = (detections.select(detections.category == category), tracks.select(tracks.category == category))
            groups.append(("class", name, samples.select(samples.category == category), ghosts))
        for near, far in pairwise(_RANGE_BANDS):
            ghosts = (
                detections.select(_within(detections.range, near, far)),
                tracks.select(_within(tracks.range, near, far)),
            )
            groups.append(
                ("range", f"{near:g} to {far:g} m", samples.select(_within(samples.range, near, far)), ghosts)
            )
        for name, (low, high) in _VISIBILITY_BANDS.items():
            groups.append(("visibility", name, samples.select((low <= samples.share) & (samples.share < high)), None))
        return [
            (by, name, _errors(chosen, ghosts, self._modes))
            for by, name, chosen, ghosts in groups
            if len(chosen) or (ghosts and len(ghosts[0]))
        ]


def _within(ranges: Floats, near: float, far: float) -> Any:
    return (near < ranges) & (ranges <= far)
