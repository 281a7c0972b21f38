"""Examples from recorded drives of any format: the labels' histories against their futures."""

import math
import re
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import polars as pl
from rich.progress import Progress

from jaywalk.logs.readers import read_drive
from jaywalk.logs.readers.cleaning import cleaned, reading
from jaywalk.logs.readers.finding import DriveFiles, Format, found_at
from jaywalk.logs.replaying import episode_of, fitted
from jaywalk.logs.resampling import drive_of
from jaywalk.prediction.modeseq.design import Design, Span
from jaywalk.scenarios.drives.record import DriveRecord
from jaywalk.sim.logs.simulator import LogSimulator
from jaywalk.sim.logs.text_tables import text_files
from jaywalk.stack.config import Stack
from jaywalk.training.forecasting.examples import Data, Examples
from jaywalk.training.forecasting.simulated import episode_examples

_VALIDATION_EVERY, _TRAINING_SHARE, _PART_SECONDS = 10, 0.8, 120.0
_WALK_COLUMNS, _MOST_HEADINGS = 4, 3


def _is_narrow(file: Path) -> bool:
    with reading(file, "a table"), file.open("rb") as content:
        rows = content.read(10_000).splitlines()[_MOST_HEADINGS:]
    return bool(rows) and all(len(re.split(rb"[\s,;]+", row.strip(b" \t,;"))) <= _WALK_COLUMNS for row in rows)


def traffic_logs(path: Path) -> list[DriveFiles]:
    """Return the recorded drives at a path. ETH/UCY's tables are none, and have too few columns for one."""
    logs, files = found_at(path), text_files(path) if path.is_dir() else [path]
    are_tables = all(log.format == Format.TABLE for log in logs)
    return [] if are_tables and files and all(map(_is_narrow, files)) else logs


def _examples(record: DriveRecord, start: float, end: float, design: Design) -> list[Examples]:
    """Play a drive between two times, s. A long one is played in parts, so that memory grows only in proportion."""
    cuts, parts = np.linspace(start, end, math.ceil((end - start) / _PART_SECONDS) + 1), []
    for first, last in pairwise(cuts):
        ego, objects = (each.filter(pl.col("time").is_between(first, last)) for each in (record.ego, record.objects))
        if len(ego) > 1:
            drive = drive_of(cleaned(replace(record, ego=ego, objects=objects, detections=None, detection_times=None)))
            simulator = LogSimulator(drive)
            spec = episode_of(fitted(Stack.load("ideal"), drive, frozenset()), drive, simulator)
            parts.append(Examples.from_arrays(episode_examples(design, False, spec, simulator, bystander_share=1.0)))
    return parts


def log_data(folder: Path, logs: list[DriveFiles], design: Design, progress: Progress) -> Data:
    """Read the drives. Those in `val`, or else every tenth, or the last fifth of the only one, are for validation."""
    held = {log for log in logs if folder / "val" in (log.path, *log.path.parents)} or set(logs[1::_VALIDATION_EVERY])
    train, validation = [], []
    for log in progress.track(logs, description="Reading"):
        record = read_drive(log)
        end = record.ego["time"][-1]
        split = end * (log not in held) if held else end * _TRAINING_SHARE
        train += _examples(record, 0.0, split, design)
        validation += _examples(record, split, end, design)
    return Data(Span(), Examples.joined(train), Examples.joined(validation))
