"""Turns a log's jittery labels into smooth motion at even steps, in which what was parked stands still."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.linalg import solveh_banded

from jaywalk.core.arrays import Array, Bools, Floats
from jaywalk.core.world.rig import Vehicle
from jaywalk.scenarios.conditions import EGO
from jaywalk.scenarios.drives.record import SIZE, DriveRecord
from jaywalk.scenarios.drives.tables import MOTION_COLUMNS, TABLE_STEP_SECONDS

_ON_FOOT = ("adult", "child")
_EGO_HEIGHT = 1.5
_LONGEST_GAP, _SAME_PLACE = 3.0, 2.0
"""An id that is unlabelled for longer, s, and comes back further away, m, went an unknown way in between."""
_FASTEST, _LEAP = 70.0, 10.0
"""Nothing on a road goes faster, m/s. An id that does so over this distance, m, has passed to another object."""
_OUTLIER = 0.5
"""A label that is further from the smooth path pulls no harder than at this distance, m."""
_SHORTEST_STAND, _BLEND_STEPS = 5, 10
"""A stop lasts at least so many steps, and the path is bent over so many to meet the place of the stop."""


class _Noise(NamedTuple):
    seconds: float
    """Changes that are quicker than about this are jitter."""
    speed: float
    """A smoothed speed below this may be jitter, m/s."""
    drift: float
    """How far the labels of a standing object stray, m."""
    drift_with_travel: float = 0.0
    """They also move along the ego's way by up to this share of it, as its poses drift."""
    end_weight: float = 1.0
    """How many poses the first and the last count for. Smoothing would otherwise overshoot the recorded path."""


_OF_EGO = _Noise(0.3, 0.08, 0.08, end_weight=8.0)
_OF_PERSON = _Noise(0.3, 0.15, 0.25, 0.03)
_OF_VEHICLE = _Noise(0.45, 0.3, 0.4, 0.05)
_DRIFT_WITH_RANGE = 0.01
_WANDERING, _FORWARD_SHARE = 4.0, 0.7
"""A vehicle that stays within this distance, m, and gains less than this share of its way along its axis, is parked."""


def _without_spikes(objects: pl.DataFrame) -> pl.DataFrame:
    """Leave out each label that its object leaps to and straight back from. Rows are sorted by id and time."""

    def leaps(first: int, second: int) -> pl.Expr:
        time, x, y = (pl.col(name).shift(second) - pl.col(name).shift(first) for name in ("time", "x", "y"))
        return (x**2 + y**2).sqrt() > _LEAP + _FASTEST * time

    is_inner = pl.col("id").shift(1) == pl.col("id").shift(-1)
    return objects.filter(~(is_inner & leaps(1, 0) & leaps(0, -1) & ~leaps(1, -1)).fill_null(False))


def with_separate_visits(record: DriveRecord) -> DriveRecord:
    """Return the record with a new id, such as `12 (2)`, wherever one id cannot be a single object's known path."""
    waited = pl.col("time").diff().over("id")
    moved = (pl.col("x").diff() ** 2 + pl.col("y").diff() ** 2).sqrt().over("id")
    objects = _without_spikes(record.objects.sort("id", "time")).with_columns(waited=waited, moved=moved)
    waited, moved = pl.col("waited"), pl.col("moved")
    lost = (waited > _LONGEST_GAP) & (waited > 3 * waited.median().over("id")) & (moved > _SAME_PLACE)
    objects = objects.with_columns(visit=(lost | (moved > _LEAP + _FASTEST * waited)).fill_null(False))
    visit = pl.col("visit").cum_sum().over("id") + 1
    named = pl.when(visit > 1).then(pl.format("{} ({})", "id", visit)).otherwise("id")
    return replace(record, objects=objects.with_columns(id=named).select(record.objects.columns))


def smoothed(record: DriveRecord) -> pl.DataFrame:
    """Return the motion of the ego and of every object while the ego was recorded, as `MOTION_COLUMNS`."""
    ego_times = record.ego["time"].to_numpy()
    steps = np.arange(math.floor(ego_times[-1] / TABLE_STEP_SECONDS + 0.5) + 1)
    ego = _track(steps, ego_times, record.ego.select("x", "y", "heading").to_numpy(), _OF_EGO)
    size = record.ego_size or (Vehicle().length, Vehicle().width, _EGO_HEIGHT)
    labels = record.objects.filter(pl.col("time").is_between(-1e-6, ego_times[-1] + TABLE_STEP_SECONDS / 2))
    labels = labels.sort("id", "time")
    actors = labels.group_by("id", maintain_order=True).agg(
        pl.col("kind").mode().sort().first(), pl.col(*SIZE).median(), rows=pl.len()
    )
    raw = labels.select("time", "x", "y", "heading", "visible").to_numpy()
    tracks = [np.column_stack([steps, ego, np.full(len(steps), np.nan)])]
    for kind, rows in zip(actors["kind"], np.split(raw, actors["rows"].cum_sum().to_numpy())[:-1], strict=True):
        tracks.append(_actor(kind, rows, ego))
    constant = pl.concat(
        [pl.DataFrame([(EGO, "car", *size)], actors.drop("rows").schema, orient="row"), actors.drop("rows")]
    )
    moving = pl.DataFrame(np.concatenate(tracks), ["time", "x", "y", "heading", "vx", "vy", "visible"], orient="row")
    table = constant[np.repeat(np.arange(len(tracks)), [*map(len, tracks)])].hstack(moving)
    table = table.with_columns((pl.col("time") * TABLE_STEP_SECONDS).round(6), pl.col("visible").fill_nan(None))
    return table.select(MOTION_COLUMNS.names()).sort("id", "time")


def _actor(kind: str, rows: Floats, ego: Floats) -> Floats:
    """Return (S, 7) step, x, y, heading, vx, vy and visible share, from (R, 5) time, x, y, heading and share."""
    times, poses = rows[:, 0], rows[:, 1:4].copy()
    nearest = np.clip(np.rint(times / TABLE_STEP_SECONDS).astype(int), 0, len(ego) - 1)
    steps, noise = np.arange(nearest[0], nearest[-1] + 1), _OF_PERSON if kind in _ON_FOOT else _OF_VEHICLE
    if kind not in _ON_FOOT:
        poses[:, 2] = _without_flips(poses[:, 2])
    place, stands = _standing_pose(times, poses, ego[nearest], noise)
    if not stands:
        track = _track(steps, times, poses, noise)
        stands = kind not in _ON_FOOT and _wanders(track)
    if stands:
        track = np.tile([*place, 0.0, 0.0], (len(steps), 1))
    return np.column_stack([steps, track, np.interp(steps * TABLE_STEP_SECONDS, times, rows[:, 4])])


def _without_flips(headings: Floats) -> Floats:
    """Return (R,) unwrapped headings that all face the way that most do. Trackers often swap front and back."""
    axis = np.unwrap(headings, period=math.pi)
    return axis + math.pi * bool(np.cos(axis - headings).sum() < 0)


def _wanders(track: Floats) -> bool:
    """Tell whether (S, 5) motion goes sideways or to and fro on the spot, as no vehicle does."""
    moves = np.diff(track[:, :2], axis=0)
    forward = moves[:, 0] @ np.cos(track[1:, 2]) + moves[:, 1] @ np.sin(track[1:, 2])
    on_the_spot = np.hypot(*np.ptp(track[:, :2], axis=0)) < _WANDERING
    return bool(on_the_spot and abs(forward) < _FORWARD_SHARE * np.hypot(*moves.T).sum())


def _standing_pose(times: Floats, poses: Floats, ego: Floats, noise: _Noise) -> tuple[Floats, bool]:
    """Return the (3,) pose at which an object would stand, and whether its (R, 3) labels stray no further than jitter.

    `ego` is the (R, 5) motion of the ego at those times. Labels are best where the ego is nearest.
    """
    ranges = np.hypot(*(poses[:, :2] - ego[:, :2]).T)
    best = np.argsort(ranges, kind="stable")[: max(len(ranges) // 3, 1)]
    near = ranges <= ranges[best[-1]] + 2.0
    place = np.median(np.column_stack([poses[near, :2], np.unwrap(poses[near, 2])]), axis=0)
    travel = ego[:, :2] - np.median(ego[near, :2], axis=0)
    strays = _beyond_drift(poses[:, :2] - place[:2], travel, noise) > noise.drift + _DRIFT_WITH_RANGE * ranges
    # A track that is too short to get far shows by its speed.
    gone = _beyond_drift(poses[-1:, :2] - poses[:1, :2], 2 * (travel[-1:] - travel[:1]), noise)[0]
    is_slow = gone < 2 * noise.speed * max(times[-1] - times[0], TABLE_STEP_SECONDS)
    # A few stray labels are outliers, unless they are the start or the end of a journey.
    ends = max(strays[:3].mean(), strays[-3:].mean())
    return place, bool(is_slow and strays.mean() <= 0.1 and ends < 1)


def _beyond_drift(moves: Floats, travel: Floats, noise: _Noise) -> Floats:
    """Return the (R,) part of (R, 2) moves, m, that an error in the scale of the ego's (R, 2) travel cannot explain."""
    share = np.vecdot(moves, travel) / (np.vecdot(travel, travel) + 1e-9)
    drift = np.clip(share, -noise.drift_with_travel, noise.drift_with_travel)[:, None] * travel
    return np.asarray(np.hypot(*(moves - drift).T))


def _track(steps: Array, times: Floats, poses: Floats, noise: _Noise) -> Floats:
    """Return (S, 5) x, y, heading, vx and vy at some steps, from (R, 3) poses at (R,) times."""
    poses = np.column_stack([poses[:, :2], np.unwrap(poses[:, 2])])
    raw = _resampled(steps * TABLE_STEP_SECONDS, times, poses)
    stiffness = (noise.seconds / TABLE_STEP_SECONDS) ** 4
    weights = np.ones(len(raw))
    weights[[0, -1]] = noise.end_weight
    track = _penalised(raw, weights, stiffness)
    for _ in range(4):
        if (errors := np.hypot(*(raw - track)[:, :2].T)).max() > _OUTLIER:
            track = _penalised(raw, weights * _OUTLIER / np.maximum(errors, _OUTLIER), stiffness)
    if len(track) == 1:
        return np.column_stack([track, np.zeros((1, 2))])
    stands = _hold_stops(track, noise)
    velocity = np.gradient(track[:, :2], TABLE_STEP_SECONDS, axis=0)
    return np.column_stack([track, np.where(stands[:, None], 0.0, velocity)])


def _resampled(wanted: Floats, times: Floats, poses: Floats) -> Floats:
    """Interpolate (R, 3) poses at (S,) times. The first and the last may lie up to half a step outside."""
    if len(times) == 1:
        return np.tile(poses, (len(wanted), 1))
    after = np.clip(np.searchsorted(times, wanted), 1, len(times) - 1)
    share = np.clip((wanted - times[after - 1]) / (times[after] - times[after - 1]), -5, 6)
    return np.asarray(poses[after - 1] + share[:, None] * (poses[after] - poses[after - 1]))


def _penalised(values: Floats, weights: Floats, stiffness: float) -> Floats:
    """Return the (S, 3) Whittaker smoothing of values, which trades their weighted error against acceleration."""
    if len(values) < 3:
        return values.copy()
    ones, bands = np.full(len(values) - 2, stiffness), np.zeros((3, len(values)))
    bands[0] = weights + np.convolve(ones, [1, 4, 1])
    bands[1, :-1], bands[2, :-2] = np.convolve(ones, [-2, -2]), ones
    offsets = weights[:, None] * (values - values[0])
    return np.asarray(values[0] + solveh_banded(bands, offsets, lower=True, check_finite=False))


def _hold_stops(track: Floats, noise: _Noise) -> Bools:
    """Make (S, 3) poses constant through each stop, in place, and return (S,) whether each step is in one."""
    slow = np.hypot(*np.gradient(track[:, :2], TABLE_STEP_SECONDS, axis=0).T) < noise.speed
    stands, shifts = np.zeros(len(track), bool), np.zeros_like(track)
    for first, end in np.flatnonzero(np.diff(slow, prepend=False, append=False)).reshape(-1, 2):
        shift = np.median(track[first:end], axis=0) - track[first:end]
        if end - first >= _SHORTEST_STAND and np.hypot(*shift[:, :2].T).max() < noise.drift:
            stands[first:end], shifts[first:end] = True, shift
            track[first:end] = np.median(track[first:end], axis=0)
    if stands.any():
        beside = np.convolve(stands, np.ones(2 * _BLEND_STEPS + 1))[_BLEND_STEPS:-_BLEND_STEPS] > 0
        known, moving = np.flatnonzero(stands | ~beside), np.flatnonzero(beside & ~stands)
        for axis in range(3):
            track[moving, axis] += np.interp(moving, known, shifts[known, axis])
    return stands
