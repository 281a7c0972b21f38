"""Sets a real detector's errors beside those that the loop's own kernels draw, on data that the model has not seen."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import polars as pl

from jaywalk.core.arrays import Floats
from jaywalk.core.geometry.polyline import Polyline
from jaywalk.core.randomness import generator, stream
from jaywalk.core.records import Ego
from jaywalk.core.world.kinds import CATEGORY_NAMES, CATEGORY_OF_KIND, KIND_NAMES
from jaywalk.loop.surrogate.detections import Actors, DetectionSampler
from jaywalk.loop.surrogate.model import ErrorModel
from jaywalk.loop.surrogate.positions import BoxSampler
from jaywalk.results.error_models import Figure
from jaywalk.scenarios.drives.record import POSE, SIZE, LabelledView
from jaywalk.scenarios.drives.tables import TABLE_STEP_SECONDS
from jaywalk.sim.simulator import NO_ACTOR
from jaywalk.training.errors.recorded import (
    DAY,
    SteppedDrive,
    fit_to_samples,
    numbered,
    reached_view,
    samples_of,
    stepped,
)
from jaywalk.training.errors.samples import FalsePositiveLinker

RECALL, POSITION, GAP, RUN, SCORE = "recall", "position_error", "gap_seconds", "miss_seconds", "score"
FALSE_POSITIVES, LIFETIME = "false_positives_per_frame", "false_positive_seconds"
MEASURES = (RECALL, POSITION, GAP, RUN, SCORE, FALSE_POSITIVES, LIFETIME)
ALL = "all"
BANDS = ("0 to 15 m", "15 to 30 m", "30 to 50 m", "over 50 m")
_BAND_EDGES = (15, 30, 50)
_RECALL_TOLERANCE, _RELATIVE_TOLERANCE = 0.05, 0.25
_MOST_FOLDS, _DRAWS, _RESAMPLES = 20, 4, 2000
_STEPS_AT_ONCE = 1200
"""A longer drive is drawn in pieces, so that the time does not grow with its steps times its actors."""
_KEYS = ("measure", "category", "band")


class _Outcomes(NamedTuple):
    labels: pl.DataFrame
    """A drive's rows of labels, with `score` and `error`, m. Both are null for a miss."""
    false_positives: list[Floats]
    """For each step, (N, 3) world x, y and category."""


def _labels(drive: SteppedDrive) -> pl.DataFrame:
    return drive.rows.filter(pl.col("outcome").is_in(["found", "missed"]))


def _real(drive: SteppedDrive) -> _Outcomes:
    along, across, sight = pl.col("error_along"), pl.col("error_across"), pl.col("ego_heading") + pl.col("bearing")
    rows = drive.rows.filter(pl.col("outcome").is_in(["false", "duplicate"]))
    false = rows.select(
        pl.col("x") + (along * sight.cos() - across * sight.sin()).fill_null(0),
        pl.col("y") + (along * sight.sin() + across * sight.cos()).fill_null(0),
        numbered("category", CATEGORY_NAMES),
    ).to_numpy()
    by_step = np.split(false, np.searchsorted(rows["step"], np.arange(1, len(drive.ego))))
    return _Outcomes(_labels(drive).with_columns(error=(along**2 + across**2).sqrt()), by_step)


def _drawn(model: ErrorModel, drive: SteppedDrive, draw: int) -> _Outcomes:
    """Let the model perceive a drive's labels from the recorded poses."""
    labels, route = _labels(drive), Polyline.through(drive.route).table
    values = labels.select(numbered("kind", KIND_NAMES), *POSE, *SIZE, "share", pl.col("in_middle").cast(pl.Float64))
    boxes, starts = values.to_numpy(), np.searchsorted(labels["step"], np.arange(len(drive.ego) + 1))
    scores, errors, false_positives = np.full(len(labels), np.nan), np.full(len(labels), np.nan), []
    for first in range(0, len(drive.ego), _STEPS_AT_ONCE):
        last = min(first + _STEPS_AT_ONCE, len(drive.ego))
        names, slots = np.unique(labels["actor"][int(starts[first]) : int(starts[last])], return_inverse=True)
        detector = DetectionSampler(model, stream(draw, f"detections {first}"), len(names), route)
        locator = BoxSampler(model, stream(draw, f"boxes {first}"), len(names))
        for step in range(first, last):
            rows, (x, y, heading, station) = np.arange(starts[step], starts[step + 1]), drive.ego[step]
            state, row_of = np.zeros((len(names), boxes.shape[1])), np.full(len(names), -1)
            state[slots[rows - starts[first]]], row_of[slots[rows - starts[first]]] = boxes[rows], rows
            columns = (state[:, each].copy() for each in (slice(1, 4), 3, slice(4, 7), 7))
            actors = Actors(state[:, 0].astype(np.int64), *columns, state[:, 8:] > 0)  # type: ignore[call-arg, arg-type]
            ego = Ego(x, y, heading, 0.0, station=station)
            found, ids = detector.draw(actors, ego, DAY, step)
            places, is_real = locator.draw(actors, ego, DAY, step, found, ids)[0], ids != NO_ACTOR
            scores[hit := row_of[ids[is_real]]] = found.score[is_real]
            errors[hit] = np.hypot(*(places[is_real] - boxes[hit, 1:3]).T)
            false_positives.append(np.column_stack([places, found.category])[~is_real])
    drawn = labels.with_columns(score=pl.Series(scores, nan_to_null=True), error=pl.Series(errors, nan_to_null=True))
    return _Outcomes(drawn, false_positives)


def _sums(outcomes: _Outcomes) -> pl.DataFrame:
    """Return the `total` and the `count` whose ratio each figure is."""
    categories = [CATEGORY_NAMES[category] for category in CATEGORY_OF_KIND]
    labels = outcomes.labels.sort("actor", "step").with_columns(
        category=pl.col("kind").replace_strict(KIND_NAMES, categories, return_dtype=pl.String),
        band=pl.lit(pl.Series(BANDS)).gather(pl.sum_horizontal(pl.col("range") >= edge for edge in _BAND_EDGES)),
        found=pl.col("score").is_not_null(),
        visit=pl.struct("actor", pl.col("step") - pl.int_range(pl.len())).rle_id(),
    )
    runs = labels.group_by(pl.struct("visit", "found").rle_id().alias("run"), maintain_order=True).agg(
        pl.first("visit", "found", "category"), seconds=pl.len() * TABLE_STEP_SECONDS
    )
    runs = runs.with_columns(is_gap=pl.col("visit").shift(1) == pl.col("visit").shift(-1)).filter(~pl.col("found"))
    linker = FalsePositiveLinker(DAY)
    for found in outcomes.false_positives:
        linker.add(np.insert(found, [2, 2, 3, 3], 0.0, axis=1))
    ages = linker.table()[:, 1]

    def grouped(measure: str, rows: pl.DataFrame, column: str, *splits: tuple[str, ...]) -> Iterator[pl.DataFrame]:
        for keys in splits:
            names = {"measure": pl.lit(measure)} | {key: pl.lit(ALL) for key in _KEYS[1:] if key not in keys}
            sums = rows.with_columns(**names).group_by(_KEYS).agg(total=pl.sum(column), count=pl.count(column))
            yield sums.cast({"total": pl.Float64, "count": pl.Float64})

    false = [
        (FALSE_POSITIVES, ALL, ALL, len(ages), len(outcomes.false_positives)),
        (LIFETIME, ALL, ALL, len(ages) * TABLE_STEP_SECONDS, int((ages == 0).sum())),
    ]
    parts = [
        *grouped(RECALL, labels, "found", (), ("category",), ("category", "band")),
        *grouped(POSITION, labels, "error", (), ("category",)),
        *grouped(GAP, runs.filter("is_gap"), "seconds", (), ("category",)),
        *grouped(RUN, runs, "seconds", (), ("category",)),
        *grouped(SCORE, labels, "score", ()),
    ]
    schema = dict.fromkeys(_KEYS, pl.String) | dict.fromkeys(("total", "count"), pl.Float64)
    return pl.concat([*parts, pl.DataFrame(false, schema, orient="row")])


def _figure(keys: tuple[str, ...], sums: Floats, resamples: Floats) -> Figure:
    """`sums` is (4, parts): the real totals and counts, and the modelled ones. `resamples` is (R, parts) weights."""
    total, count, drawn_total, drawn_count = sums.sum(axis=1).tolist()
    totals, counts = sums[:2] @ resamples.T
    low, high = np.quantile(totals[counts > 0] / counts[counts > 0], [0.025, 0.975]).tolist()
    real, modelled, agreement = total / count, drawn_total / drawn_count if drawn_count else None, "off"
    if modelled is not None:
        tolerance = _RECALL_TOLERANCE if keys[0] == RECALL else _RELATIVE_TOLERANCE * real + 1e-3
        agreement = (
            "close" if abs(modelled - real) <= tolerance else "in interval" if low <= modelled <= high else "off"
        )
    measure, category, band = keys
    return Figure(measure, category, band, round(count), real, low, high, modelled, agreement)


def held_out_models(drives: Sequence[SteppedDrive], view: LabelledView) -> Iterator[tuple[int, ErrorModel]]:
    """Yield the index of each of two or more drives, with a model that was fitted without it."""
    samples, folds = cache(lambda index, reached: samples_of(drives[index], reached)), min(len(drives), _MOST_FOLDS)
    for fold in range(folds):
        others = [index for index in range(len(drives)) if index % folds != fold]
        reached = reached_view([drives[index] for index in others], view)
        model = fit_to_samples([samples(index, reached) for index in others], reached)
        yield from ((index, model) for index in range(fold, len(drives), folds))


def cross_validate(tables: Sequence[pl.DataFrame], view: LabelledView) -> list[Figure]:
    """Hold out each of two or more tables of detections in turn, and pool the figures."""
    drives, parts = [stepped(table, view) for table in tables], []
    for index, model in held_out_models(drives, view):
        drawn = [_drawn(model, drives[index], index * _DRAWS + draw) for draw in range(_DRAWS)]
        for column, outcomes in [(0, _real(drives[index])), *((2, each) for each in drawn)]:
            parts.append(_sums(outcomes).with_columns(part=index, column=column))
    resamples = generator(0, "drives").multinomial(len(drives), np.ones(len(drives)) / len(drives), _RESAMPLES)
    figures = []
    for keys, rows in pl.concat(parts).group_by(_KEYS):
        sums = np.zeros((4, len(drives)))
        for offset, name in enumerate(("total", "count")):
            np.add.at(sums, (rows["column"].to_numpy() + offset, rows["part"].to_numpy()), rows[name].to_numpy())
        if sums[1].any():
            figures.append(_figure(keys, sums, resamples.astype(float)))
    order = (*MEASURES, ALL, *CATEGORY_NAMES, *BANDS)
    return sorted(figures, key=lambda each: [order.index(name) for name in (each.measure, each.category, each.band)])
