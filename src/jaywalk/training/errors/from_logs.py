"""Makes a surrogate of a real detector: reads its logs, fits the model, and checks it on what it has not seen."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from jaywalk.core.errors import InputError, counted
from jaywalk.core.world.kinds import KIND_NAMES
from jaywalk.core.world.rig import Rig
from jaywalk.logs.importing import SCENARIO_FILE
from jaywalk.logs.readers import read_drive, read_log, sequences_in
from jaywalk.logs.readers.finding import DriveFiles, Format, drives_in
from jaywalk.logs.readers.options import NO_OPTIONS, LogOptions
from jaywalk.loop.surrogate.model import ErrorModel
from jaywalk.results.error_models import MODEL, FittedDetector
from jaywalk.scenarios.drives.detections import MATCH_COLUMNS, detection_table
from jaywalk.scenarios.drives.operating_point import MIN_SCORE, calibrated, score_notes
from jaywalk.scenarios.drives.record import DriveRecord, LabelledView
from jaywalk.scenarios.drives.smoothing import smoothed, with_separate_visits
from jaywalk.scenarios.drives.tables import read_table
from jaywalk.scenarios.logical import LogicalScenario
from jaywalk.stack.components import RECORDED
from jaywalk.stack.config import Stack
from jaywalk.training.errors.from_stack import write_stack
from jaywalk.training.errors.recorded import fit_to_tables, shared_view
from jaywalk.training.errors.validation import cross_validate

_BLOCKS, _FEWEST_FRAMES = 5, 10
_WIDEST_CAMERA = 140.0
_MOST_OTHER_DRIVES = 20


class Reading(NamedTuple):
    """How logs are read, as in `read_log`. There is one path of detections for all logs, or one for each, or none."""

    sequences: Sequence[str] = ()
    detections: Sequence[Path] = ()
    poses: str | Path | None = None
    scores: str | None = None
    for_format: LogOptions = NO_OPTIONS


def _imported(log: Path) -> list[Path]:
    """Return the scenarios of an imported folder, or of a folder of those."""
    if log.suffix in (".yaml", ".yml") and log.name != "metadata.yaml":
        return [log]
    scenarios = [log / SCENARIO_FILE] if (log / SCENARIO_FILE).is_file() else sorted(log.glob(f"*/{SCENARIO_FILE}"))
    return [each for each in scenarios if each.with_name("objects.parquet").is_file()]


def _tables_in(log: Path, found: Path | None, options: Reading, notes: list[str]) -> Iterator[tuple[str, Any]]:
    """Yield the name and the table of detections of each drive in a log. That is None if it has no detections."""
    if scenarios := _imported(log):
        if any((*options[:-1], *options.for_format)):
            raise InputError(f"{log} is imported, so it takes no --detections, and no other option for reading.")
        for file in scenarios:
            drive = LogicalScenario.load(file).resolve(0, {})[0].drive
            yield file.resolve().parent.name, drive and drive.detections and read_table(drive.detections, MATCH_COLUMNS)
        return
    names = sequences_in(log)
    sequences: Sequence[str | None] = options.sequences or (names if len(names) > 1 else ())
    for sequence in sequences or [None]:
        record = read_log(log, sequence, found, options.poses, options.scores, options.for_format)
        notes += record.notes
        yield record.name, _table_of(record)


def other_drives(
    log: Path, drive: DriveFiles, detections: Path, poses: str | Path | None, scores: str | None
) -> Iterator[pl.DataFrame]:
    """Yield the tables of a data set's other drives, where the same detections say what they hold for each."""
    if drive.format == Format.ARGOVERSE_SENSOR or (drive.format == Format.KITTI and detections.is_dir()):
        others = [each for each in drives_in(log).values() if each != drive and each.format == drive.format]
        for other in others[:_MOST_OTHER_DRIVES]:
            # A drive that was not asked for, and cannot be read, is no reason to fail.
            with suppress(InputError):
                table = _table_of(read_drive(other, detections, poses, scores))
                if table is not None and table["score"].is_not_null().any():
                    yield table


def _table_of(record: DriveRecord) -> pl.DataFrame | None:
    record = with_separate_visits(record)
    return None if record.detections is None else detection_table(record, smoothed(record))


def read_tables(logs: Sequence[Path], options: Reading) -> tuple[dict[str, pl.DataFrame], list[str]]:
    """Return the table of detections of each drive that has one, by name, and what a reader should know of them."""
    if len(options.detections) not in (0, 1, len(logs)):
        given = f"{len(options.detections)} times for {counted(len(logs), 'log')}"
        raise InputError(f"--detections is given {given}. Give it once, or once for each.")
    tables, notes, lacking = dict[str, pl.DataFrame](), list[str](), []
    for index, log in enumerate(logs):
        found = options.detections[index % len(options.detections)] if options.detections else None
        for name, table in _tables_in(log, found, options, notes):
            if table is None or table["score"].is_null().all():
                lacking.append(name)
            elif any(table.equals(other) for other in tables.values()):
                # Its copy would be in the data of the model that is tested on it.
                notes.append(f"{name} was given twice, and counts once.")
            else:
                tables[f"{name} ({len(tables) + 1})" if name in tables else name] = table
    if not tables:
        raise InputError(
            f"there are no detections in {', '.join(lacking)}, so there is nothing to fit. "
            "Give --detections PATH, or a folder that was imported with it."
        )
    if lacking:
        notes.append(f"Left out for having no detections: {', '.join(lacking)}.")
    return tables, list(dict.fromkeys(notes))


def _rig_for(view: LabelledView) -> Rig:
    """Return sensors that cover a sector. A LiDAR here always sees all round, so cameras stand for a narrower one."""
    if view.fov_deg >= 360:
        return Rig.of(cameras=[], lidar={"range": max(view.range, 5)})
    fov_deg = round(min(max(view.fov_deg, 5), _WIDEST_CAMERA), 1)
    yaws = np.linspace(-0.5, 0.5, math.ceil(view.fov_deg / _WIDEST_CAMERA)) * max(view.fov_deg - _WIDEST_CAMERA, 0)
    camera = {"fov_deg": fov_deg, "width": 960, "height": 640, "x": 0}
    return Rig.of(
        cameras=[
            camera | {"name": f"view{n + 1}", "yaw_deg": round(yaw, 1) + 0.0} for n, yaw in enumerate(yaws.tolist())
        ],
        lidar=None,
    )


def _blocks(table: pl.DataFrame) -> list[pl.DataFrame]:
    if (frames := table["frame"].n_unique()) < _FEWEST_FRAMES:
        raise InputError(f"the detector has {counted(frames, 'frame')}, and a fit needs {_FEWEST_FRAMES} or more.")
    block = (pl.col("frame").rank("dense").cast(pl.Int64) - 1) * _BLOCKS // frames
    return [table.filter(block == each) for each in range(_BLOCKS)]


def fit_detector(tables: dict[str, pl.DataFrame], notes: list[str], out: Path) -> tuple[ErrorModel, FittedDetector]:
    """Fit a model to all drives, and cross-validate the fit."""
    notes = notes + [f"{name}: {note}" for name, table in tables.items() for note in score_notes(table)]
    drives = [calibrated(table) for table in tables.values()]
    if not any(((table["outcome"] == "found") & (table["score"] >= MIN_SCORE)).any() for table in drives):
        raise InputError(
            f"no detection with a score of {MIN_SCORE} or more lies on a label, so there is nothing to fit. "
            "Check that the detections belong to these drives, and --scores."
        )
    view, model = shared_view(drives), fit_to_tables(drives)
    figures = cross_validate(drives if len(drives) > 1 else _blocks(drives[0]), view)
    frames, held_out = sum(table["frame"].n_unique() for table in drives), "drives" if len(drives) > 1 else "blocks"
    objects = dict(zip(KIND_NAMES, model.objects.astype(int).tolist(), strict=True))
    return model, FittedDetector(out, list(tables), frames, *view, MIN_SCORE, held_out, figures, objects, notes)


def write_model(model: ErrorModel, view: LabelledView, description: str, folder: Path) -> None:
    """Write a model and its stack file, which has the tracker of the stack `recorded` and runs in any scenario."""
    stack = replace(Stack.load(RECORDED), rig=_rig_for(view), recorded_view=False)
    (folder / MODEL).write_bytes(model.as_bytes(stack.rig))
    write_stack(stack, description, folder)
