"""Writes a recorded drive as a scenario: a short YAML file beside its tables."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl
import yaml

from jaywalk.core.errors import InputError
from jaywalk.logs.ego_vehicle import vehicle_keys
from jaywalk.scenarios.conditions import EGO
from jaywalk.scenarios.drives.detections import detection_table
from jaywalk.scenarios.drives.encounters import EgoPath
from jaywalk.scenarios.drives.playback import time_limit
from jaywalk.scenarios.drives.record import DriveRecord
from jaywalk.scenarios.drives.reversing import reversals
from jaywalk.scenarios.drives.roads import road_table
from jaywalk.scenarios.drives.smoothing import smoothed, with_separate_visits
from jaywalk.scenarios.schema import FORMAT, MAX_ACTOR_SECONDS
from jaywalk.scenarios.units import MAX_ACTORS

SCENARIO_FILE, CLIPS_FILE = "scenario.yaml", "clips.yaml"
ERROR_MODEL_FILE = "error_model.npz"
_SHORTEST = 1.0
_LONGEST_WHOLE, _CLIP_SECONDS, _OVERLAP = 300.0, 60.0, 5.0
"""A longer drive is cut into clips, s. They overlap, so that each moment is played once with a settled tracker."""
_LEAST_METRES = 5.0
"""A shorter way between two manoeuvres in reverse is a part of them."""
_SPARE_ACTORS = 20
"""Room is left for so many actors of the user's own."""


class Clip(NamedTuple):
    """A part of a drive that one episode plays, s."""

    start: float
    seconds: float


def tables_of(record: DriveRecord) -> dict[str, pl.DataFrame]:
    """Return the tables of a drive, by their keys in `DriveSpec`."""
    if (seconds := record.ego["time"][-1]) < _SHORTEST:
        raise InputError(f"the ego of {record.name} is recorded for {seconds:g} s, and a drive needs {_SHORTEST:g} s.")
    record = with_separate_visits(record)
    motion = smoothed(record)
    tables = {"objects": motion, "map": road_table(record.map, motion)}
    return tables if record.detections is None else tables | {"detections": detection_table(record, motion)}


def reversing_notes(motion: pl.DataFrame) -> list[str]:
    """Return a note on the parts of a drive that are left out, if there are any."""
    spans = ", ".join(f"from {first:g} s to {last:g} s" for first, last in reversals(EgoPath.of(motion)))
    return [f"The recorded ego reverses {spans}. That is not played."] if spans else []


def _forward_parts(ego: EgoPath) -> list[tuple[float, float]]:
    """Return the first and the last time of each part of a drive that can be played, s."""
    bounds = [0.0, *(time for span in reversals(ego) for time in span), float(ego.times[-1])]
    parts = [part for part in zip(bounds[::2], bounds[1::2], strict=True) if part[1] - part[0] >= _SHORTEST - 1e-6]
    if not parts:
        raise InputError("the ego only reverses, which cannot be played. Is its heading the wrong way round?")
    driven = [part for part in parts if np.ptp(ego.arc_at(np.array(part))) >= _LEAST_METRES]
    return driven or [max(parts, key=lambda part: part[1] - part[0])]


def clips_of(motion: pl.DataFrame) -> list[Clip]:
    """Return each part in which the ego drives forwards as one clip if a scenario can hold it, and else as several."""
    spans = motion.group_by("id").agg(first=pl.min("time"), last=pl.max("time"))
    first, last = np.sort(spans["first"]), np.sort(spans["last"])

    def fits(start: float, seconds: float) -> bool:
        actors = np.searchsorted(first, start + seconds, "right") - np.searchsorted(last, start)
        actors += _SPARE_ACTORS
        return bool(actors <= MAX_ACTORS and actors * time_limit(seconds) <= MAX_ACTOR_SECONDS)

    def cut(start: float, end: float) -> Iterator[Clip]:
        if end - start <= _LONGEST_WHOLE and fits(start, end - start):
            yield Clip(start, round(end - start, 6))
            return
        while True:
            seconds = _CLIP_SECONDS
            while seconds > 2 * _OVERLAP and not fits(start, seconds):
                seconds -= _OVERLAP
            yield Clip(start, min(seconds, round(end - start, 6)))
            if start + seconds >= end:
                return
            start = round(start + seconds - _OVERLAP, 6)

    return [clip for part in _forward_parts(EgoPath.of(motion)) for clip in cut(*part)]


def write_scenario(record: DriveRecord, tables: dict[str, pl.DataFrame], clips: list[Clip], folder: Path) -> None:
    """Write the scenario that plays the first clip from the tables in a folder, and a suite if there are more."""
    ego = tables["objects"].filter(pl.col("id") == EGO).row(-1, named=True)
    content: dict[str, Any] = {
        "format": FORMAT,
        "description": f"The recorded drive {record.name} ({record.format}, {ego['time']:g} s).",
        "extends": "_weather",
        "parameters": {
            "start": {"value": clips[0].start, "min": 0.0, "max": round(ego["time"] - _SHORTEST / 2, 6)},
            "seconds": {"value": clips[0].seconds, "min": _SHORTEST / 2, "max": math.ceil(ego["time"])},
        },
        "drive": {key: f"{key}.parquet" for key in tables} | {"start": "$start", "seconds": "$seconds"},
    }
    if "detections" in tables:
        content["drive"]["error_model"] = ERROR_MODEL_FILE
    if vehicle := vehicle_keys(ego["length"], ego["width"], EgoPath.of(tables["objects"])):
        content["ego"] = {"vehicle": vehicle}
    if record.notes:
        content["notes"] = list(record.notes)
    _write_yaml(folder / SCENARIO_FILE, content)
    if len(clips) > 1:
        suite = [{"scenario": SCENARIO_FILE, "set": clip._asdict()} for clip in clips]
        _write_yaml(
            folder / CLIPS_FILE, {"description": f"All of {record.name}, in clips.", "seeds": 1, "suite": suite}
        )


def _write_yaml(path: Path, content: dict[str, Any]) -> None:
    text = yaml.safe_dump(content, allow_unicode=True, sort_keys=False, default_flow_style=None, width=120)
    path.write_text(text, encoding="utf-8")
