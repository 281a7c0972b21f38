"""Turns a `DriveRecord` into the steps that a replay plays, with the jitter that the log has."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl

from jaywalk.core.arrays import Bools, Floats, Floats32, Ints
from jaywalk.core.concatenation import stack_rows
from jaywalk.core.errors import InputError
from jaywalk.core.records import Detections
from jaywalk.core.world.kinds import CATEGORY_NAMES, KIND_NAMES, Category
from jaywalk.core.world.rig import Lidar, Rig
from jaywalk.core.world.road import Road
from jaywalk.scenarios.drives.record import POSE, SIZE, DriveRecord, LabelledView
from jaywalk.scenarios.drives.roads import road_from, road_table
from jaywalk.scenarios.drives.smoothing import smoothed
from jaywalk.sim.logs.drives import LOG_STEP_SECONDS, Drive, Labels, unmapped
from jaywalk.sim.logs.kitti_geometry import position_covariance

_HALF_STEP, _LONGEST_GAP = LOG_STEP_SECONDS / 2, 1.05
"""A label is interpolated across a gap of up to this many seconds, and a frame is shown for as long."""
_MOST_STATES = 20_000_000
"""A replay's recording has a state for every actor at every step."""
_NO_FRAME = -1


class Sweeps(NamedTuple):
    """The LiDAR data of a log."""

    times: Floats
    """(F,) s, in order, on the record's clock."""
    read: Callable[[int], Floats32]
    """Returns the (P, 4) points of an index into `times`, as in `Frame.points`."""
    lidar: Lidar


def _steps(clock: Floats) -> tuple[Floats, Ints]:
    """Return each step's (S,) time and the latest frame of a clock. A step takes the time of a frame that is near."""
    period = float(np.median(np.diff(clock))) if len(clock) > 1 else LOG_STEP_SECONDS
    # A sensor that is a little slow or fast still gives one frame a step.
    step = period if math.isclose(period, LOG_STEP_SECONDS, rel_tol=0.01) else LOG_STEP_SECONDS
    grid = clock[0] + np.arange(math.floor((clock[-1] - clock[0]) / step + 0.5) + 1) * step
    nearest = clock[np.searchsorted((clock[1:] + clock[:-1]) / 2, grid)]
    times = np.where(np.abs(nearest - grid) < _HALF_STEP, nearest, grid)
    frames = np.searchsorted(clock, times, "right") - 1
    return times, np.where(times - clock[frames] < _LONGEST_GAP, frames, _NO_FRAME)


def _poses_at(times: Floats, track: pl.DataFrame) -> Floats:
    """Return (S, 3) x, y and heading, interpolated between the rows of a track."""
    values = (track["x"].to_numpy(), track["y"].to_numpy(), np.unwrap(track["heading"].to_numpy()))
    return np.column_stack([np.interp(times, track["time"].to_numpy(), each) for each in values])


def _track_labels(number: int, track: pl.DataFrame, times: Floats) -> Labels:
    known = track["time"].to_numpy()
    steps = np.arange(*np.searchsorted(times, [known[0] - 1e-3, known[-1] + 1e-3]))
    before = np.searchsorted(known, times[steps] + 1e-3, "right") - 1
    gap = np.append(np.diff(known), 0)[before]
    kept = (gap < _LONGEST_GAP) | (times[steps] - known[before] < _HALF_STEP)
    steps, rows, count = steps[kept], track[before[kept]], int(kept.sum())
    poses = _poses_at(times[steps], track)
    return Labels(
        steps,
        np.full(count, number),
        np.full(count, KIND_NAMES.index(track["kind"][0])),
        poses * (1, 1, 0),
        poses[:, 2],
        np.tile(track.select(*SIZE).median().to_numpy(), (count, 1)),
        rows["visible"].fill_null(1.0).to_numpy(),
        np.empty((count, 0, 4)),
    )


def _is_labelled(view: LabelledView, ignored: dict[int, Floats], step: int, places: Floats) -> Bools:
    bearing, (right, left) = np.arctan2(places[:, 1:], places[:, :1]), ignored.get(step, np.empty((0, 2))).T
    is_outside = (np.abs(bearing[:, 0]) > math.radians(view.fov_deg) / 2) | (np.hypot(*places.T) > view.range)
    return np.asarray(~(is_outside | ((right <= bearing) & (bearing <= left)).any(axis=1)))


def _detections(record: DriveRecord, found: pl.DataFrame) -> Detections:
    category = found["category"].replace_strict(CATEGORY_NAMES, range(len(CATEGORY_NAMES)), return_dtype=pl.Int64)
    score, pose, size = (np.array(found.select(*names).to_numpy(), order="C") for names in (["score"], POSE, SIZE))
    offsets = pose[:, :2] - _poses_at(found["time"].to_numpy(), record.ego)[:, :2]
    covariance = position_covariance(offsets, score[:, 0], category.to_numpy() == Category.PEDESTRIAN)
    boxes = (pose[:, :2].copy(), size, pose[:, 2].copy(), covariance)
    return Detections(category.to_numpy(writable=True), score[:, 0], None, None, None, *boxes)


def _nearest(clock: Floats, table: pl.DataFrame) -> Ints:
    return np.searchsorted((clock[1:] + clock[:-1]) / 2, table["time"].to_numpy())


def _road(record: DriveRecord, poses: Floats) -> Road:
    """Return the map's road near (S, 3) poses. The labels have no part in it, since a stack may read the road."""
    if record.map is None:
        return Road(())
    table = road_table(record.map, smoothed(replace(record, objects=record.objects.clear())))
    return road_from(table, unmapped(poses)[1].line)


def drive_of(record: DriveRecord, sweeps: Sweeps | None = None) -> Drive:
    """Return the part of a drive that has sweeps, or else detections, or else all of it."""
    end = record.ego["time"][-1]
    if sweeps:
        first, last = np.searchsorted(sweeps.times, [-_HALF_STEP, end + _HALF_STEP]).tolist()
        clock = sweeps.times[first:last]
    else:
        first, clock = 0, record.detection_times if record.detection_times is not None else _whole(end)
    if not len(clock):
        raise InputError(f"{record.name} has no sweeps or detections at the times of the ego's poses.")
    times, frames = _steps(clock)
    if len(times) * (count := record.objects["id"].n_unique()) > _MOST_STATES:
        raise InputError(
            f"{record.name} has {count:,} actors in {end:,.0f} s, which is too much for one replay. Cut it."
        )
    tracks = record.objects.sort("time", "id").partition_by("id")
    labels = stack_rows([Labels.empty(0), *(_track_labels(n, track, times) for n, track in enumerate(tracks))])
    regions = (
        {}
        if record.ignored is None
        else record.ignored.with_columns(step=_nearest(times, record.ignored)).partition_by("step", as_dict=True)
    )
    ignored = {step: rows.select("right", "left").to_numpy() for (step,), rows in regions.items()}
    drive = Drive(
        record.name,
        Rig.of(cameras=(), lidar=sweeps.lidar if sweeps else Lidar()),
        ("lidar",) * bool(sweeps),
        frames,
        poses := _poses_at(times, record.ego),
        road=_road(record, poses),
        labels=labels,
        is_labelled=partial(_is_labelled, record.view, ignored),
        has_ground_heights=False,
        notes=record.notes,
        skips=record.skips,
    )
    if sweeps:
        is_near = np.hypot(*(labels.position[:, :2] - drive.poses[labels.step, :2]).T) < sweeps.lidar.range
        return replace(
            drive,
            labels=labels.replace(share=labels.share * is_near),
            read_points=lambda frame: drive.read_points(frame) if frame == _NO_FRAME else sweeps.read(first + frame),
        )
    if record.detections is None:
        return drive
    found = record.detections.sort("time", maintain_order=True)
    return replace(drive, detections=_detections(record, found), detection_frames=_nearest(clock, found))


def _whole(seconds: float) -> Floats:
    return np.arange(math.floor(seconds / LOG_STEP_SECONDS + 0.01) + 1, dtype=np.float64) * LOG_STEP_SECONDS
