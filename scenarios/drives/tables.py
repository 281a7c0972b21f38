"""The tables that `jaywalk import` writes beside a scenario: the columns of its motion, and how any of them is read."""

from functools import lru_cache
from pathlib import Path

import polars as pl

from jaywalk.core.errors import InputError
from jaywalk.core.world.kinds import KIND_NAMES
from jaywalk.scenarios.drives.record import OBJECT_COLUMNS
from jaywalk.scenarios.drives.versions import table_hash

TABLE_STEP_SECONDS = 0.1
MOTION_COLUMNS = pl.Schema([*OBJECT_COLUMNS.items(), ("vx", pl.Float64()), ("vy", pl.Float64())])
"""Smoothed motion in the world frame, ordered by id and then by time. The ego has the id `ego`.

An id has a row at every multiple of `TABLE_STEP_SECONDS` from its first to its last, with one kind and one size. Its
heading is unwrapped. While it stands, its pose is constant and its velocity is exactly 0.
"""


def read_table(path: str | Path, columns: pl.Schema) -> pl.DataFrame:
    """Return these columns of an imported table. The same object comes back for as long as the file is unchanged."""
    return _read(Path(path), tuple(columns.items()), table_hash(path))


@lru_cache(maxsize=12)
def _read(path: Path, columns: tuple[tuple[str, pl.DataType], ...], content_hash: str) -> pl.DataFrame:
    try:
        table = pl.read_parquet(path.read_bytes(), columns=[name for name, _ in columns]).cast(dict(columns))
    except pl.exceptions.PolarsError as error:
        reason = str(error).splitlines()[0]
        raise InputError(f"{path} is not a table that 'jaywalk import' wrote: {reason}") from None
    if dict(columns) == MOTION_COLUMNS and (problem := _problem_in_motion(table)):
        raise InputError(f"{path} {problem}. To use a table that you have edited, give it to 'jaywalk import'.")
    return table


def _problem_in_motion(table: pl.DataFrame) -> str | None:
    numbers = pl.col(pl.Float64).exclude("visible")
    step = pl.col("time").diff().filter(pl.col("id") == pl.col("id").shift())
    checks = {
        "has no rows for the id 'ego'": pl.col("id").eq("ego").any(),
        "has an empty or infinite value": pl.all_horizontal(numbers.is_finite().fill_null(False)).all()
        & pl.col("id").is_not_null().all(),
        f"has a kind other than {', '.join(KIND_NAMES)}": pl.col("kind").is_in(KIND_NAMES).fill_null(False).all(),
        "has a size that is not positive": pl.min_horizontal("length", "width", "height").gt(0).all(),
        f"does not give each id one run of rows, {TABLE_STEP_SECONDS} s apart": (
            (step - TABLE_STEP_SECONDS).abs().lt(1e-4).all() & (pl.col("id").rle().len() == pl.col("id").n_unique())
        ),
    }
    passed = table.select(**checks).row(0, named=True)
    return next((problem for problem, holds in passed.items() if not holds), None)
