"""Where the ego and the actors of a drive went, as poses about a metre apart."""

import numpy as np
import polars as pl

from jaywalk.core.arrays import Floats

BOX = ("x", "y", "heading", "length", "width")
SPACING = 1.0
_LEAST_TRAVEL = 5.0
"""Whatever gets less far than this, m, counts as standing."""
_RUN_OUT = 40.0
"""The ego's street goes on this far before and after its drive, m."""


def traces_of(motion: pl.DataFrame) -> pl.DataFrame:
    """Return the rows of `motion` between which an actor's box moves by about `SPACING`, and each one's first and last.

    The added columns are `travel`, the diagonal of all the ground that it covers, m, and `moves`.
    """
    x, y, heading, length = (pl.col(name) for name in BOX[:4])
    goes_on = pl.col("id") == pl.col("id").shift()
    step = (x.diff() ** 2 + y.diff() ** 2).sqrt() + heading.diff().abs() * length / 2
    mark = (pl.when(goes_on).then(step).otherwise(0.0).cum_sum().over("id") / SPACING).floor()
    travel = ((x.max() - x.min()) ** 2 + (y.max() - y.min()) ** 2).sqrt().over("id")
    return motion.filter(
        (mark != mark.shift()) | pl.col("id").is_first_distinct() | pl.col("id").is_last_distinct()
    ).with_columns(travel=travel, moves=travel > _LEAST_TRAVEL)


def boxes_of(traces: pl.DataFrame) -> Floats:
    """Return (N, 5) the ground box of each row, world frame."""
    return traces.select(BOX).to_numpy(writable=True)


def run_out(ego: pl.DataFrame, end: int) -> pl.DataFrame:
    """Return poses that continue the ego's trace straight on, before its first row (`end` 0) or after its last (-1)."""
    distances = np.arange(SPACING, _RUN_OUT, SPACING)
    ahead = pl.lit(pl.Series(distances if end else -distances[::-1]))
    return ego[[end % len(ego)] * len(distances)].with_columns(
        pl.col("x") + ahead * pl.col("heading").cos(), pl.col("y") + ahead * pl.col("heading").sin()
    )
