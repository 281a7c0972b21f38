"""Reads a drive from plain tables: a row for each object and time, in CSV, Parquet or Feather files."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from jaywalk.core.errors import InputError, unknown
from jaywalk.core.world.kinds import KIND_SIZE, Kind
from jaywalk.logs.readers.cleaning import check_duration
from jaywalk.logs.readers.tabular.cells import Cells, read_cells, read_ends
from jaywalk.logs.readers.tabular.detections import read_detections
from jaywalk.logs.readers.tabular.files import (
    drive_name,
    holds_detections,
    labelled_drives,
    short_name,
    tables_by_drive,
)
from jaywalk.logs.readers.tabular.labels import read_labels
from jaywalk.logs.readers.tabular.rows import Remarks
from jaywalk.logs.readers.tabular.values import seconds, texts
from jaywalk.scenarios.drives.record import EGO_COLUMNS, OBJECT_COLUMNS, SIZE, DriveRecord

_RATES = 0.1, 1000.0


def _drives_in(cells: Cells) -> list[str]:
    return sorted(texts(cells, "sequence").drop_nulls().unique()) if "sequence" in cells.columns else []


def table_sequences(path: Path) -> list[tuple[str, str | None]]:
    """Return the name of each drive in a table or a folder of tables, and the `sequence` that reads it."""
    if (path / "scenario.yaml").is_file() and (path / "objects.parquet").is_file():
        raise InputError(f"{path} is imported already. Run its scenario.yaml, or give its objects.parquet.")
    if path.is_dir() and len(drives := labelled_drives(path)) != 1:
        return [(short_name(path, files), sequence) for sequence, files in drives.items()]
    name, (file, *_), _ = _label_files(path, None)
    names = []
    # Whoever reads the drive reports what is wrong with it.
    with suppress(InputError):
        names = _drives_in(read_cells(file)) if "sequence" in read_cells(file, most_rows=0).columns else []
    return [(name, name) for name in names] if len(names) > 1 else [(name, None)]


def _chosen(path: Path, names: Collection[str], sequence: str | None) -> str:
    if sequence is None and len(names) > 1:
        listed = ", ".join([*names][:10]) + ", ..." * (len(names) > 10)
        raise InputError(f"{path} holds {len(names)} drives. Choose one with --sequence: {listed}")
    if sequence is not None and sequence not in names:
        raise unknown("sequence", sequence, names)
    return next(iter(names)) if sequence is None else sequence


def _of_drive(cells: Cells, sequence: str | None) -> Cells:
    """Return the rows of one drive, if a column says that the table holds several."""
    if len(names := _drives_in(cells)) < 2:
        return cells
    return replace(cells, rows=cells.rows.filter(texts(cells, "sequence") == _chosen(cells.path, names, sequence)))


def _label_files(path: Path, sequence: str | None) -> tuple[str, list[Path], list[Path]]:
    """Return a drive's name, its tables of labels, and the tables of detections that lie beside those."""
    if not path.is_dir():
        return path.stem, [path], []
    if not (drives := labelled_drives(path)):
        raise InputError(f"{path} has no table of labels.")
    files = drives[_chosen(path, drives, sequence if len(drives) > 1 else None)]
    labels = [path / file for file in files if not holds_detections(file)]
    return short_name(path, files), labels, [path / file for file in files if holds_detections(file)]


def _detection_files(path: Path, name: str, labels: list[Path]) -> list[Path]:
    if not path.is_dir():
        return [path]
    drives = tables_by_drive(path)
    files = drives.get(drive_name(Path(f"{name}.csv"))) or drives.get("", [])
    if not (files := [file for file in files if not any(map((path / file).samefile, labels))]):
        raise InputError(f"{path} has no table of detections for the drive {name}, such as {name}.csv.")
    return [path / file for file in [*filter(holds_detections, files)] or files]


def _check_duration(path: Path, rate: float | None) -> None:
    """Refuse a table that is too long by its first and last rows, without waiting for the others."""
    span = 0.0
    with suppress(InputError):
        if (ends := read_ends(path)) and "id" in ends.columns and len(_drives_in(ends)) < 2:
            times = seconds(ends, rate, texts(ends, "id"))[0].drop_nulls().to_numpy()
            span = float(np.ptp(np.quantile(times, (0.25, 0.75)))) if len(times) else 0.0
    check_duration(path, span)


def read_plain_table(
    path: Path,
    sequence: str | None = None,
    detections: Path | None = None,
    scores: str | None = None,
    *,
    poses: Path | None = None,
    ego: str | None = None,
    rate: float | None = None,
) -> DriveRecord:
    """Read a table of labels, or a folder in which the tables of a drive have like names.

    Args:
        sequence: The drive to take, by the names of the files or by a column such as `sequence`.
        detections: A table or a folder of tables. By default, those in the log's folder that are named so.
        scores: How to read the scores of the detections.
        poses: A table of the ego's poses, if the others lack them.
        ego: The ego's id, unless its id or its class is a word such as `ego`.
        rate: The frames a second, for tables that count frames.
    """
    if rate is not None and not _RATES[0] <= rate <= _RATES[1]:
        raise InputError(f"the rate must be from {_RATES[0]:g} to {_RATES[1]:g} frames a second, not {rate:g}.")
    (name, label_files, detection_files), remarks = _label_files(path, sequence), Remarks()
    for file in label_files:
        _check_duration(file, rate)
    files = [read_cells(file) for file in label_files]
    if sequence and any(sequence in _drives_in(cells) for cells in files):
        name = sequence
    elif sequence not in (None, name, *(labelled_drives(path) if path.is_dir() else ())):
        raise unknown("sequence", str(sequence), _drives_in(files[0]) or [name])
    files = [_of_drive(cells, sequence) for cells in files]
    labels = read_labels(path, files, _of_drive(read_cells(poses), sequence) if poses else None, ego, rate, remarks)
    found = times = None
    if detection_files := _detection_files(detections, name, label_files) if detections else detection_files:
        files = [_of_drive(read_cells(file, without=["id"]), sequence) for file in detection_files]
        found, times = read_detections(files, labels, scores, rate, remarks)
    length, width, height = labels.ego.select(pl.col(*SIZE).median()).row(0)
    return DriveRecord(
        name,
        "table",
        labels.ego.select(EGO_COLUMNS.names()),
        labels.objects.select(OBJECT_COLUMNS.names()),
        (length, width, height or float(KIND_SIZE[Kind.CAR, 2])) if length and width else None,
        found,
        times,
        notes=tuple(remarks.notes),
        skips=remarks.skips,
    )
