"""Turns the cells of one file into rows of typed values, whether they are labels or detections."""

from collections import Counter
from dataclasses import dataclass, field

import polars as pl

from jaywalk.core.errors import InputError
from jaywalk.core.world.kinds import KIND_NAMES, KIND_SIZE
from jaywalk.logs.readers.tabular.cells import Cells, where
from jaywalk.logs.readers.tabular.classes import NO_OBJECT, VEHICLES, kinds
from jaywalk.logs.readers.tabular.headings import given_headings
from jaywalk.logs.readers.tabular.places import given_places
from jaywalk.logs.readers.tabular.values import metres
from jaywalk.scenarios.drives.record import SIZE

_LARGEST = 100.0
"""No road user is longer, m."""


@dataclass
class Remarks:
    """What a reader assumed and left out."""

    notes: list[str] = field(default_factory=list)
    skips: Counter[str] = field(default_factory=Counter)

    def without(self, rows: pl.DataFrame, reason: str, wrong: pl.Expr) -> pl.DataFrame:
        """Return the rows that are not `wrong`, and count the others."""
        if not (marked := rows.select(wrong.fill_null(False)).to_series()).any():
            return rows
        self.skips[f"rows {reason}"] += int(marked.sum())
        return rows.filter(~marked)


def bodies(cells: Cells, remarks: Remarks, **columns: pl.Series | pl.Expr) -> pl.DataFrame:
    """Return the line, kind, place, heading and size of each row, as far as it has them, beside other `columns`."""
    sizes = {name: metres(cells, name) for name in SIZE}
    for name, values in sizes.items():
        if (wrong := values > _LARGEST).any():
            raise cells.fault(wrong, name, f"which is too large for metres. Give the unit, as in '{name} (cm)'.")
    rows = given_places(cells).with_columns(
        line=cells.rows["line"],
        kind=kinds(cells, remarks.notes) if "class" in cells.columns else pl.lit(None, pl.String),
        heading=given_headings(cells),
        **{name: values.set(values.fill_null(1) <= 0, None) for name, values in sizes.items()},
        **columns,
    )
    cars = rows.filter(pl.col("kind").is_in(VEHICLES) & pl.col("width").is_not_null())
    if len(wide := cars.filter(pl.col("width") > pl.col("length").fill_null(3.5))) > len(cars) / 2:
        raise InputError(
            f"{where(cells.path, wide['line'][0])}: most vehicles are too wide for their length, as this one of "
            f"{wide['width'][0]:g} m. The length lies along the heading, and the width across it. Swap their names."
        )
    return remarks.without(rows, "that mark an unlabelled region", pl.col("kind") == NO_OBJECT)


def with_usual_sizes(rows: pl.DataFrame, what: str, remarks: Remarks) -> pl.DataFrame:
    """Fill in each missing length, width and height with the usual one of the row's kind."""
    if missing := [name for name in SIZE if rows[name].has_nulls()]:
        remarks.notes.append(f"{what} without a {' or '.join(missing)} have the usual one of their class.")
    return rows.with_columns(
        pl.col(name).fill_null(pl.col("kind").replace_strict(KIND_NAMES, usual, return_dtype=pl.Float64))
        for name, usual in zip(SIZE, KIND_SIZE.T.tolist(), strict=True)
        if name in missing
    )
