"""Reads ScenarioNet's pickles, which hold drives of nuScenes, nuPlan, Waymo and others in one layout."""

from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from jaywalk.core.arrays import Floats
from jaywalk.core.errors import InputError
from jaywalk.logs.readers.cleaning import ahead, check_duration, cleaned, on_ego_level, reading, with_kinds
from jaywalk.logs.readers.safe_pickle import load, numbers
from jaywalk.logs.readers.scenarionet_map import map_of
from jaywalk.scenarios.drives.record import POSE, SIZE, DriveRecord, LabelledView

INDEX_FILES = ("dataset_summary.pkl", "dataset_mapping.pkl")
_COLUMNS = ["time", *POSE, *SIZE, "bottom"]
_LABELLED_RANGE, _MOST_STATES_PER_BYTE = 75.0, 1
_JUMP, _JUMP_STEPS = 0.3, 12
_NUSCENES_AXLE_TO_CENTRE = 1.39
"""nuScenes gives the pose of the rear axle of a Renault Zoe. nuPlan and Waymo give the centre of the box."""
_KINDS = {
    "VEHICLE": "vehicle",
    "PEDESTRIAN": "person",
    "CYCLIST": "bicycle",
    # nuScenes' own categories, by their second and third part.
    "pedestrian.adult": "adult",
    "pedestrian.child": "child",
    "pedestrian.stroller": "child",
    "pedestrian.wheelchair": "adult",
    "pedestrian.construction_worker": "adult",
    "pedestrian.police_officer": "adult",
    "pedestrian.personal_mobility": "bicycle",
    "motorcycle": "motorcycle",
    "bus.rigid": "bus",
    "bus.bendy": "bus",
}


def indexed_files(folder: Path) -> list[Path]:
    """Return the scenarios that a data set's index lists. They may lie in other folders."""
    with reading(folder / INDEX_FILES[1], "the index of a ScenarioNet data set"):
        return sorted(folder / place / name for name, place in load(folder / INDEX_FILES[1]).items())


def _text(value: object) -> str:
    if not isinstance(value, str | int):
        raise TypeError("an id or a type is no text")
    return str(value)


def _kind(track: dict[str, Any]) -> str:
    own = _text(track.get("metadata", {}).get("type") or "").partition(".")[2]
    return _KINDS.get(own) or _KINDS.get(_text(track["type"] or ""), "obstacle")


def _states(track: dict[str, Any], times: Floats) -> Floats:
    """Return a track's valid states as (N, 8) `_COLUMNS`."""
    state = track["state"]
    position, valid = numbers(state["position"]), numbers(state["valid"]).ravel() > 0
    heading, *size = (np.broadcast_to(numbers(state[name]).ravel(), len(times)) for name in ("heading", *SIZE))
    bottom = (position[:, 2] if position.shape[1] > 2 else 0) - size[2] / 2
    return np.asarray(np.column_stack([times, position[:, :2], heading, *size, bottom])[valid])


def _before_jump(ego: Floats) -> Floats:
    """Cut off the last states of nuScenes' ego if they jump, as they do where the converter's CAN poses run out."""
    jumps = np.flatnonzero(np.hypot(*np.diff(ego[:, 1:3], 2, axis=0).T) > _JUMP) + 2
    return ego[: jumps[jumps >= max(len(ego) - _JUMP_STEPS, _JUMP_STEPS)].min(initial=len(ego))]


def read_scenarionet(path: Path) -> DriveRecord:
    """Read one scenario's pickle."""
    with reading(path, "a ScenarioNet scenario"):
        scenario, skips = load(path), Counter[str]()
        if not isinstance(scenario, dict) or "tracks" not in scenario:
            raise InputError(f"{path} is no ScenarioNet scenario, which is a dict with tracks and metadata.")
        metadata, tracks = scenario["metadata"], {_text(name): track for name, track in scenario["tracks"].items()}
        if (own := tracks.pop(_text(metadata["sdc_id"]), None)) is None:
            raise InputError(f"{path} has no track {metadata['sdc_id']!r:.50}, which its sdc_id names as the ego.")
        steps = len(numbers(own["state"]["valid"]))
        times = numbers(metadata.get("ts", [step / 10 for step in range(steps)])).ravel().round(6)
        check_duration(path, np.ptp(times))
        if steps * len(tracks) > _MOST_STATES_PER_BYTE * path.stat().st_size:
            raise InputError(f"{path} claims {len(tracks):,} tracks of {steps:,} steps, which it is too small to hold.")
        ego, states = _states(own, times), [_states(track, times) for track in tracks.values()]
        names = pl.DataFrame(
            [list(tracks), list(map(_kind, tracks.values()))], {"id": pl.String, "kind": pl.String}, orient="col"
        )
        source, road = _text(metadata.get("dataset", "")).lower(), map_of(scenario.get("map_features") or {})
    if not len(ego):
        raise InputError(f"{path} has no valid state of the ego.")
    objects = pl.DataFrame(np.vstack([ego[:0], *states]), _COLUMNS, orient="row").with_columns(visible=None)
    objects = objects.hstack(names[np.repeat(np.arange(len(states)), np.array(list(map(len, states)), int))])
    if source == "waymo":  # The others have no heights, or none for the ego.
        objects = on_ego_level(objects, ego[:, [1, 2, 7]], skips)
    # The converter swaps the length and the width of nuScenes' ego.
    *footprint, height = np.median(ego[:, 4:7], axis=0).tolist()
    poses = pl.DataFrame(_before_jump(ego) if source == "nuscenes" else ego, _COLUMNS, orient="row")
    record = DriveRecord(
        path.stem,
        "scenarionet",
        ahead(poses, _NUSCENES_AXLE_TO_CENTRE * (source == "nuscenes")),
        with_kinds(objects),
        (max(footprint), min(footprint), height) if all(0 < each < 30 for each in (*footprint, height)) else None,
        map=road,
        view=LabelledView(range=_LABELLED_RANGE),
        notes=("The labels are interpolated from two a second.",) * (source == "nuscenes"),
        skips=skips,
    )
    return cleaned(record)
