"""Reads the logs of Argoverse 2's sensor data set, and its motion forecasting scenarios."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import polars as pl
from scipy.spatial.transform import Rotation, Slerp

from jaywalk.core.arrays import Floats, Ints
from jaywalk.core.errors import InputError
from jaywalk.core.world.kinds import CATEGORY_NAMES, CATEGORY_OF_KIND, KIND_NAMES, KIND_SIZE
from jaywalk.logs.readers.argoverse_map import read_map
from jaywalk.logs.readers.cleaning import ahead, check_duration, cleaned, on_ego_level, reading, with_kinds
from jaywalk.logs.readers.riders import with_riders_mounted
from jaywalk.scenarios.drives.record import SIZE, DriveRecord, LabelledView
from jaywalk.sim.logs.scores import ScoreReader

EGO_SIZE = (4.877, 2.0, 1.473)
AXLE_TO_CENTRE, AXLE_HEIGHT = 1.4, 0.33
"""The ego's frame starts in the middle of its rear axle, this far behind its centre and above the ground, m."""
_STEP_NS, _LABELLED_RANGE = 100_000_000, 150.0
_PLACE, _TURN = ["tx_m", "ty_m", "tz_m"], ["qx", "qy", "qz", "qw"]
_BOX = dict.fromkeys((*_PLACE, *_TURN, "length_m", "width_m", "height_m"), pl.Float64)
_POINTS_PER_STERADIAN, _DENSE_FROM = 30_000.0, 15.0
"""The LiDAR returns of a car in plain view, for the solid angle of its box, from this range on, m."""
_LONGEST_SLIM, _SLIM_FILL = 2.5, 0.5
"""People, bicycles and poles fill only this share of their box."""
_DISTORTED_STEPS = 10
_CATEGORIES = {
    "person": ("PEDESTRIAN",),
    "adult": ("OFFICIAL_SIGNALER", "WHEELCHAIR"),
    "child": ("STROLLER",),
    "cyclist": ("BICYCLIST", "WHEELED_RIDER"),
    "motorcyclist": ("MOTORCYCLIST",),
    "bicycle": ("BICYCLE", "WHEELED_DEVICE"),
    "motorcycle": ("MOTORCYCLE",),
    "vehicle": ("REGULAR_VEHICLE", "LARGE_VEHICLE", "VEHICULAR_TRAILER"),
    "bus": ("BUS", "SCHOOL_BUS", "ARTICULATED_BUS", "BOX_TRUCK", "TRUCK", "TRUCK_CAB", "RAILED_VEHICLE"),
}
_KIND_OF_CATEGORY = {category: kind for kind, categories in _CATEGORIES.items() for category in categories}
"""The rest are obstacles: cones, barrels, bollards, signs, trailers with signs or lights, dogs and other animals."""
_KIND_OF_TYPE = {"pedestrian": "adult", "vehicle": "car"} | {name: name for name in ("cyclist", "motorcyclist", "bus")}
_SIZE_OF_TYPE = {name: KIND_SIZE[KIND_NAMES.index(kind)].tolist() for name, kind in _KIND_OF_TYPE.items()} | {
    "riderless_bicycle": [1.7, 0.5, 1.1]
}
_OBSTACLE_SIZE = [0.5, 0.5, 1.0]


def _table(path: Path, columns: Mapping[str, type[pl.DataType]], log: str | None = None) -> pl.DataFrame:
    """Read columns of a Feather or Parquet file. If it has a `log_id`, only the rows of `log` are read."""
    table = (pl.scan_parquet if path.suffix == ".parquet" else pl.scan_ipc)(path, glob=False)
    names = table.collect_schema().names()
    if missing := [name for name in columns if name not in names]:
        raise InputError(f"{path} lacks Argoverse 2's columns {', '.join(missing)}.")
    if log and "log_id" in names:
        table = table.filter(pl.col("log_id").cast(pl.String) == log)
    return table.select(pl.col(name).cast(dtype) for name, dtype in columns.items()).collect()


def _usable(table: pl.DataFrame, skips: Counter[str]) -> pl.DataFrame:
    has_turn = pl.sum_horizontal(pl.col(_TURN) ** 2).is_between(0.1, 10)
    kept = table.drop_nulls().filter(pl.all_horizontal(pl.col(pl.Float64).is_finite()), has_turn)
    skips += Counter({"rows with NaN or no rotation": len(table) - len(kept)})
    return kept.sort("timestamp_ns", maintain_order=True)


def _headings(turns: Rotation) -> Floats:
    forward = turns.apply([1.0, 0.0, 0.0])
    return np.arctan2(forward[:, 1], forward[:, 0])


class EgoPoses:
    """The pose of the ego's frame in the city's, at any time of a log."""

    def __init__(self, folder: Path, skips: Counter[str]) -> None:
        self._path = folder / "city_SE3_egovehicle.feather"
        with reading(self._path, "the ego's poses in an Argoverse 2 log"):
            columns = {"timestamp_ns": pl.Int64, **dict.fromkeys((*_PLACE, *_TURN), pl.Float64)}
            table = _usable(_table(self._path, columns), skips).unique("timestamp_ns", maintain_order=True)
            self._first, self._places = table["timestamp_ns"][0], table.select(_PLACE).to_numpy()
            self._times = (table["timestamp_ns"].to_numpy() - self._first).astype(float)
            self._turns = Slerp(self._times, Rotation.from_quat(table.select(_TURN).to_numpy(writable=True)))

    def at(self, stamps: Ints) -> tuple[Rotation, Floats]:
        """Return the rotations and the (N, 3) places in m, at (N,) time stamps in ns."""
        times = np.clip(stamps - self._first, 0, self._times[-1])
        if np.abs(stamps - self._first - times).max(initial=0) > _STEP_NS:
            raise InputError(f"the poses in {self._path} do not cover the times of the boxes. Are they of one log?")
        return self._turns(times), np.column_stack([np.interp(times, self._times, axis) for axis in self._places.T])


def _in_city(boxes: pl.DataFrame, poses: EgoPoses, start: int) -> pl.DataFrame:
    stamps, frame = np.unique(boxes["timestamp_ns"].to_numpy(), return_inverse=True)
    turns, places = poses.at(stamps)
    turns = Rotation.from_quat(turns.as_quat()[frame])
    x, y, z = (places[frame] + turns.apply(boxes.select(_PLACE).to_numpy(writable=True))).T
    return boxes.rename({f"{name}_m": name for name in SIZE}).with_columns(
        time=(pl.col("timestamp_ns") - start) / 1e9,
        kind=pl.col("category").str.to_uppercase().replace_strict(_KIND_OF_CATEGORY, default="obstacle"),
        x=x,
        y=y,
        bottom=z - boxes["height_m"].to_numpy() / 2,
        heading=_headings(turns * Rotation.from_quat(boxes.select(_TURN).to_numpy(writable=True))),
    )


def _visible() -> pl.Expr:
    """Estimate the visible share of a box, as its LiDAR returns over those of a box in plain view."""
    x, y = pl.col("tx_m") - AXLE_TO_CENTRE, pl.col("ty_m")
    aspect = 2 * pl.arctan2("qz", "qw") - pl.arctan2(y, x)
    area = (pl.col("length") * aspect.sin().abs() + pl.col("width") * aspect.cos().abs()) * pl.col("height")
    area *= pl.when(pl.col("length") < _LONGEST_SLIM).then(_SLIM_FILL).otherwise(1)
    return (pl.col("num_interior_pts") * (x**2 + y**2).clip(_DENSE_FROM**2) / area / _POINTS_PER_STERADIAN).clip(0, 1)


def _detections(path: Path, log: str, reader: ScoreReader, skips: Counter[str]) -> pl.DataFrame:
    with reading(path, "detections in Argoverse 2's submission format"):
        columns = {"timestamp_ns": pl.Int64, "category": pl.String, **_BOX, "score": pl.Float64}
        found = _usable(_table(path, columns, log), skips)
    if found.is_empty():
        raise InputError(f"{path} holds no detections for the log {log}.")
    return found.with_columns(score=reader.chances(found["timestamp_ns"].to_numpy(), found["score"].to_numpy()))


def _with_categories(found: pl.DataFrame) -> pl.DataFrame:
    categories = {kind: CATEGORY_NAMES[each] for kind, each in zip(KIND_NAMES, CATEGORY_OF_KIND, strict=True)}
    found = with_riders_mounted(found.with_row_index("id").cast({"id": pl.String}))
    found = with_kinds(found, boxes_hold_riders=False)
    return found.with_columns(category=pl.col("kind").replace_strict(categories))


def _without_gaps(stamps: Ints) -> Ints:
    """Add the sweeps in which nothing is labelled to (F,) sorted time stamps, ns."""
    counts = np.r_[0, np.cumsum(np.maximum(np.rint(np.diff(stamps) / _STEP_NS), 1))]
    return np.asarray(stamps[0] + np.rint(np.interp(np.arange(counts[-1] + 1), counts, stamps - stamps[0])).astype(int))


def labels_path(folder: Path) -> Path:
    """Return the path of a sensor log's labels. The first of their time stamps is the drive's time 0."""
    return min(folder.glob("annotations*.feather"), default=folder / "annotations.feather")


def read_sensor_log(folder: Path, detections: Path | None, scores: str | None) -> DriveRecord:
    """Read a log's folder, and detections in the table that the data set's own evaluation takes."""
    name, skips, reader = folder.resolve().name, Counter[str](), ScoreReader(scores)
    path = labels_path(folder)
    with reading(path, "the labels of an Argoverse 2 log"):
        columns = {"timestamp_ns": pl.Int64, "track_uuid": pl.String, "category": pl.String, **_BOX}
        labels = _usable(_table(path, columns | {"num_interior_pts": pl.Int64}), skips).rename({"track_uuid": "id"})
    if labels.is_empty():
        raise InputError(f"{path} holds no labels.")
    stamps = labels["timestamp_ns"].unique().sort().to_numpy()
    check_duration(folder, (int(stamps[-1]) - (start := int(stamps[0]))) / 1e9)
    poses, stamps = EgoPoses(folder, skips), _without_gaps(stamps)
    (turns, places), times = poses.at(stamps), (pl.Series(stamps - start) / 1e9).to_numpy()
    ego = pl.DataFrame({"time": times, "x": places[:, 0], "y": places[:, 1], "heading": _headings(turns)})
    objects = _in_city(labels, poses, start).filter(pl.col("category") != "EGO_VEHICLE")
    objects = on_ego_level(objects.with_columns(visible=_visible()), places - (0, 0, AXLE_HEIGHT), skips)
    found = _in_city(_detections(detections, name, reader, skips), poses, start) if detections else None
    archive = min(folder.glob("map/log_map_archive_*.json"), default=None)
    record = DriveRecord(
        name,
        "argoverse2-sensor",
        ahead(ego, AXLE_TO_CENTRE),
        with_kinds(with_riders_mounted(objects), boxes_hold_riders=False),
        EGO_SIZE,
        None if found is None else _with_categories(found),
        None if found is None else times,
        map=read_map(archive) if archive else None,
        view=LabelledView(range=_LABELLED_RANGE),
        notes=(*["The log has no map/log_map_archive_*.json."] * (not archive), *reader.notes()),
        skips=skips,
    )
    return cleaned(record)


def scenario_table(path: Path) -> pl.DataFrame:
    """Read the tracks of a forecasting scenario in the data set's own columns, with each row's `kind`."""
    motion = dict.fromkeys(("position_x", "position_y", "heading", "velocity_x", "velocity_y"), pl.Float64)
    columns = {"track_id": pl.String, "object_type": pl.String, "object_category": pl.Int64, "timestep": pl.Int64}
    with reading(path, "an Argoverse 2 scenario"):
        table = _table(path, columns | motion)
    return table.with_columns(kind=pl.col("object_type").replace_strict(_KIND_OF_TYPE, default="obstacle"))


def scenario_map(path: Path) -> Path:
    """Return the path of the map that belongs to a forecasting scenario."""
    return path.with_name(path.stem.replace("scenario_", "log_map_archive_", 1) + ".json")


def _with_true_ends(track: pl.DataFrame) -> pl.DataFrame:
    """Undo the data set's smoothing at both ends of a track, where it halves the speed.

    The ego's velocity is measured. That of another track starts from 0, so the one further in is used.
    """
    place, times = track.select("x", "y").to_numpy(writable=True), track["time"].to_numpy()
    ends = min(_DISTORTED_STEPS, (len(track) - 3) // 2)
    for order in (slice(None), slice(None, None, -1)) if ends > 0 else ():
        own, clock = place[order], times[order]
        inner = min(ends + 5, len(own) - 1 - ends)
        velocity = (own[inner] - own[ends]) / (clock[inner] - clock[ends])
        if track["id"][0] == "AV":
            measured = track.select("velocity_x", "velocity_y").to_numpy()[order]
            velocity = (measured[:ends] + measured[1 : ends + 1]) / 2
        own[:ends] = own[ends] - np.cumsum((np.diff(clock[: ends + 1])[:, None] * velocity)[::-1], axis=0)[::-1]
    return track.with_columns(x=place[:, 0], y=place[:, 1])


def read_forecasting_scenario(path: Path) -> DriveRecord:
    """Read a scenario's Parquet file, and the map beside it."""
    sizes = {
        name: pl.col("object_type").replace_strict({k: v[axis] for k, v in _SIZE_OF_TYPE.items()}, default=otherwise)
        for axis, (name, otherwise) in enumerate(zip(SIZE, _OBSTACLE_SIZE, strict=True))
    }
    table = scenario_table(path).rename({"track_id": "id", "position_x": "x", "position_y": "y"})
    table = table.with_columns(time=pl.col("timestep") * (_STEP_NS / 1e9), visible=None, **sizes)
    if "AV" not in table["id"]:
        raise InputError(f"{path} has no track AV, which is the ego.")
    table = table.unique(["id", "time"], keep="first").sort("time")
    table = pl.concat(map(_with_true_ends, table.partition_by("id")))
    has_map = scenario_map(path).is_file()
    record = DriveRecord(
        path.stem.removeprefix("scenario_"),
        "argoverse2-forecasting",
        ahead(table.filter(pl.col("id") == "AV"), AXLE_TO_CENTRE),
        table.filter(pl.col("id") != "AV"),
        EGO_SIZE,
        map=read_map(scenario_map(path)) if has_map else None,
        notes=(
            "The tracks come from the car's own perception and have no sizes, so each has the usual size of its kind.",
            *[f"The scenario has no {scenario_map(path).name}."] * (not has_map),
        ),
    )
    return cleaned(record)
