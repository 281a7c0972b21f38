"""Loads the known columns of a CSV, Parquet or Feather file, and remembers which line each row came from."""

import csv
import os
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from io import StringIO
from itertools import batched, islice
from pathlib import Path
from typing import TextIO

import polars as pl

from jaywalk.core.errors import InputError
from jaywalk.logs.readers.tabular.columns import Column, find_columns, is_unit, words

_TYPED = {".parquet": pl.scan_parquet, ".pq": pl.scan_parquet}
_TYPED |= dict.fromkeys((".feather", ".arrow", ".ipc"), pl.scan_ipc)  # type: ignore[arg-type]
SUFFIXES = (".csv", ".tsv", ".txt", *_TYPED)
LONG_BYTES, MAX_BYTES, MAX_ROWS = 10_000_000, 1_000_000_000, 10_000_000
_TITLE_LINES, _WIDEST, _BATCH_ROWS = 100, 300, 20_000
_NO_DATA = ("#", "```")
_TOTALS = r"(?i)^(grand |sub)?(totals?|sum|average|mean)\b"
_NEEDED = "A table needs a row of column names, such as: time, id, class, x, y, heading, length, width, height."


@dataclass(frozen=True, eq=False)
class Cells:
    """A table's values as they were saved."""

    path: Path
    columns: dict[str, Column]
    rows: pl.DataFrame
    """A column for each field of `columns`, and `line`. Text has no spaces round it, and an empty cell is null."""
    names: list[str]
    """Those of all the file's columns."""

    def fault(self, wrong: pl.Series, field: str, problem: str) -> InputError:
        """Return the error that names the line and the value of the first of some rows."""
        line, value = self.rows.filter(wrong).select("line", field).row(0)
        return InputError(f"{where(self.path, line)}: {self.columns[field].name} is {value!r}, {problem}")

    def lacks(self, what: str, advice: str) -> InputError:
        """Return the error for a missing column."""
        names = ", ".join(filter(None, map(str.strip, self.names[:30])))
        return InputError(f"{self.path} has no column for {what}. {advice} Its columns are: {names}.")


def where(path: Path, line: int) -> str:
    """Return the words that point to a row of a file."""
    return f"{path}, {'row' if path.suffix.lower() in _TYPED else 'line'} {line}"


def read_cells(path: Path, without: Collection[str] = (), most_rows: int | None = None) -> Cells:
    """Load a table or its first rows, but for the fields in `without`."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is larger than the limit of {MAX_BYTES // 10**6:,} MB. Split it into drives.")
        if path.suffix.lower() in _TYPED:
            return _read_typed(path, without, most_rows)
        with path.open(encoding="utf-8-sig") as file:
            return _read_text(path, file, without, most_rows)
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as CSV UTF-8.") from None
    except (OSError, pl.exceptions.PolarsError) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}.") from None


def read_ends(path: Path) -> Cells | None:
    """Load the first and the last rows of a text file, if it is so long that reading all would take a while."""
    if path.suffix.lower() in _TYPED or not path.is_file() or path.stat().st_size < LONG_BYTES:
        return None
    with path.open("rb") as file:
        first = file.read(LONG_BYTES // 200).splitlines()[:-1]
        file.seek(-(LONG_BYTES // 200), os.SEEK_END)
        text = b"\n".join([*first, *file.read().splitlines()[1:]]).decode("utf-8-sig", "replace")
    return _read_text(path, StringIO(text), (), None)


def _columns(path: Path, names: list[str], without: Collection[str]) -> dict[str, Column]:
    found = find_columns(names, without)
    for field, (first, *others) in found.items():
        if others and field in ("time", "id", "class", "x", "y", "heading", "length", "width", "score"):
            both = f"'{first.name}' and '{others[0].name}'"
            raise InputError(f"{path}: both {both} could be the {field}. Remove one, or name the right one '{field}'.")
    return {field: columns[0] for field, columns in found.items()}


def _check_length(path: Path, rows: int) -> None:
    if rows > MAX_ROWS:
        raise InputError(f"{path} has more than the limit of {MAX_ROWS:,} rows. Split it into drives.")


def _read_typed(path: Path, without: Collection[str], most_rows: int | None) -> Cells:
    table = _TYPED[path.suffix.lower()](path, glob=False, n_rows=most_rows)
    _check_length(path, table.select(pl.len()).collect().item())
    schema = table.collect_schema()
    flat = [name for name, kind in schema.items() if not kind.is_nested()]
    columns = _columns(path, flat, without)
    rows = table.select(**{field: pl.nth(schema.names().index(flat[each.place])) for field, each in columns.items()})
    rows = rows.with_columns((pl.selectors.categorical() | pl.selectors.enum()).cast(pl.String))
    return Cells(path, columns, _trimmed(rows.with_row_index("line", 1).collect()), schema.names())


def _trimmed(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(pl.col(pl.String).str.strip_chars().replace("", None))


def _split(line: str, separator: str) -> list[str]:
    return next(csv.reader([line.lstrip("#% ")], delimiter=separator, skipinitialspace=True), [])


def _read_text(path: Path, file: TextIO, without: Collection[str], most_rows: int | None) -> Cells:
    head = [file.readline(100_000) for _ in range(_TITLE_LINES)]
    if not "".join(head).strip():
        raise InputError(f"{path} is empty.")
    # Titles may stand above the names, and their words may include a few of those.
    _, _, skipped, separator = max(
        (len(find_columns(names[:_WIDEST])) * (separator != " " or "," not in line), -order, -number, separator)
        for number, line in enumerate(head, 1)
        for order, separator in enumerate(",;\t| ")
        if len(names := _split(line, separator)) > 1 or number == 1
    )
    names = _split(head[-skipped - 1].rstrip(), separator)
    if len(columns := _columns(path, names, without)) < 2:
        raise InputError(f"{path} has no known column names in its first {_TITLE_LINES} lines. {_NEEDED}")
    while not names[-1].strip():
        names.pop()
    file.seek(0)
    schema = {"line": pl.UInt32, **dict.fromkeys(columns, pl.String)}
    parts, places = [pl.DataFrame(schema=schema)], [len(names), *(each.place for each in columns.values())]
    for batch in batched(islice(_rows(path, file, -skipped, separator, len(names)), most_rows), _BATCH_ROWS):
        _check_length(path, len(parts) * _BATCH_ROWS)
        by_column = list(zip(*batch, strict=True))
        parts.append(_trimmed(pl.DataFrame([by_column[place] for place in places], schema, orient="col")))
    return _without_headings(Cells(path, columns, pl.concat(parts), names))


def _rows(path: Path, file: TextIO, skipped: int, separator: str, width: int) -> Iterator[list[str | int]]:
    """Yield the cells of each row of data, followed by the number of its line."""
    lines = islice(file, skipped, None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for row in reader:
            if len(row) != width:
                if not "".join(row).strip() or row[0].startswith(_NO_DATA):
                    continue
                if len(row) < width or "".join(row[width:]).strip():
                    cause = "Is it cut short?" if len(row) < width else "Has it decimal or thousands commas?"
                    found = f"{len(row)} values, where the table has {width} columns"
                    raise InputError(f"{where(path, skipped + reader.line_num)}: {found}. {cause}")
            yield [*row[:width], skipped + reader.line_num]
    except csv.Error as error:
        raise InputError(f"{where(path, skipped + reader.line_num)}: {error}. Is a quote left open?") from None


def _without_headings(cells: Cells) -> Cells:
    """Drop empty rows, totals and repeats of the names, and take units from a row of them below the names."""
    columns, first = cells.columns, min(cells.columns, key=lambda field: cells.columns[field].place)
    is_empty = pl.all_horizontal(pl.col(*columns).fill_null("-") == "-")
    is_heading = (pl.col(first) == columns[first].name) | pl.col(first).str.contains(_TOTALS)
    rows = cells.rows.filter(~(is_empty | is_heading.fill_null(False)))
    if len(rows) and sum(is_unit(text) for text in rows.drop("line").row(0) if text) >= 2:
        units = {field: words(text) for field in columns if is_unit(text := rows[field][0] or "")}
        columns = {field: each._replace(unit=(*each.unit, *units.get(field, ()))) for field, each in columns.items()}
        rows = rows[1:]
    return Cells(cells.path, columns, rows, cells.names)
