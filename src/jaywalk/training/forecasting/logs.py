"""Examples from recorded drives of any format: the labels' histories against their futures."""

import math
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
from jaywalk.stack.config import Stack
from jaywalk.training.forecasting.examples import Data, Examples
from jaywalk.training.forecasting.simulated import episode_examples

_VALIDATION_EVERY, _TRAINING_SHARE, _PART_SECONDS = 10, 0.8, 120.0
_FEWEST_SEPARATORS = 4


def _may_be_walks(log: DriveFiles) -> bool:
    """Tell whether a file may be one of ETH/UCY's, which have four columns. A table of a drive has more."""
    if log.format != Format.TABLE or log.path.suffix.lower() not in (".txt", ".csv"):
        return False
    with reading(log.path, "a table"), log.path.open("rb") as file:
        lines = file.read(10_000).splitlines()
    return all(max(map(line.count, b",;\t")) < _FEWEST_SEPARATORS for line in lines)


def traffic_logs(path: Path) -> list[DriveFiles]:
    """Return the recorded drives at a path."""
    return [log for log in found_at(path) if not _may_be_walks(log)]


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
