"""Decides which of a log's detections count: those that are more likely right than wrong."""

from typing import NamedTuple

import numpy as np
import polars as pl

from jaywalk.scenarios.drives.detections import ERRORS

MIN_SCORE = 0.5
_LEAST_GAIN, _LEAST_SHARE = 20, 0.25
"""A lower threshold must add this many more true detections than false ones, and this share of all true ones."""
_SUREST = 0.9


class _Underrated(NamedTuple):
    """A class whose scores understate the chance of being right."""

    category: str
    threshold: float
    precision: float
    """The share of true detections among those between the threshold and `MIN_SCORE`."""


def _underrated(table: pl.DataFrame) -> list[_Underrated]:
    classes = []
    scored = table.drop_nulls("score").select("category", "score", is_true=pl.col("outcome") == "found")
    for (category,), rows in scored.sort("category").group_by("category", maintain_order=True):
        weak = rows.filter(pl.col("score") < MIN_SCORE).group_by("score").agg(pl.sum("is_true"), pl.len())
        scores, true, counts = weak.sort("score", descending=True).to_numpy().T
        gains = np.cumsum(2 * true - counts)
        if gains.max(initial=0) >= max(_LEAST_GAIN, _LEAST_SHARE * rows["is_true"].to_numpy().sum()):
            end = int(gains.argmax()) + 1
            classes.append(_Underrated(str(category), scores[end - 1], true[:end].sum() / counts[:end].sum()))
    return classes


def calibrated(table: pl.DataFrame) -> pl.DataFrame:
    """Raise the scores of a table of detections where the labels show that they are far too low."""
    for category, threshold, precision in _underrated(table):
        counts = (pl.col("category") == category) & (pl.col("score") >= threshold)
        raised = pl.col("score").clip(max(min(precision, _SUREST), MIN_SCORE))
        table = table.with_columns(pl.when(counts).then(raised).otherwise("score"))
    return table


def operating_point(table: pl.DataFrame, min_score: float = MIN_SCORE) -> pl.DataFrame:
    """Return the table of a detector that reports nothing below a calibrated score."""
    is_weak = (pl.col("score") < min_score).fill_null(False)
    return (
        calibrated(table)
        .filter(~is_weak | (pl.col("outcome") == "found"))
        .with_columns(
            pl.when(is_weak).then(pl.lit("missed")).otherwise("outcome").alias("outcome"),
            pl.when(~is_weak).then(pl.col("category", "score", *ERRORS)).name.keep(),
        )
    )


def score_notes(table: pl.DataFrame) -> tuple[str, ...]:
    """Say which scores are raised, and if the operating point still loses most of the true detections."""
    notes = [
        f"Of the {category} detections that score {threshold:.2f} to {MIN_SCORE}, {precision:.0%} are right, so they "
        "count, with a higher score."
        for category, threshold, precision in _underrated(table)
    ]
    scores = calibrated(table).filter(outcome="found")["score"].to_numpy()
    if 2 * (weak := int((scores < MIN_SCORE).sum())) > len(scores):
        notes.append(f"{weak} of the {len(scores)} true detections score below {MIN_SCORE}, and count as missed.")
    return tuple(notes)
