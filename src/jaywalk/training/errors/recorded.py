"""Turns the table of a real detector's errors on a drive into samples, and fits a model to those. No kernel runs."""

import math
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl

from jaywalk.core.arrays import Bools, Floats
from jaywalk.core.errors import InputError
from jaywalk.core.geometry.frames import rotate, unrotate
from jaywalk.core.world.kinds import CATEGORY_NAMES, KIND_NAMES
from jaywalk.loop.surrogate.middle_of_view import in_middle
from jaywalk.loop.surrogate.model import FURTHEST, SHARES, ErrorModel, cells_of, error_axes
from jaywalk.scenarios.drives.detections import STATED_SPREAD, frame_period, view_of
from jaywalk.scenarios.drives.operating_point import MIN_SCORE, operating_point
from jaywalk.scenarios.drives.record import LabelledView
from jaywalk.scenarios.drives.tables import TABLE_STEP_SECONDS
from jaywalk.scenarios.drives.views import wrapped
from jaywalk.training.errors.fitting import fit_error_model
from jaywalk.training.errors.samples import ACTOR_COLUMNS, DUPLICATE_COLUMNS, FalsePositiveLinker, Samples

DAY = 0
_MARGIN = 100
"""The route goes straight on for this many metres at each end."""
_SEATED_HEIGHT = 1.4
_UNREACHED_LABELS, _UNREACHED_ACTORS, _REACH_MARGIN = 100, 3, 0.1


class SteppedDrive(NamedTuple):
    """A drive's table of detections at the loop's steps, each of which has the detector's nearest frame."""

    rows: pl.DataFrame
    """The labels and false positives in view, at the operating point, in order of `step`.

    It adds `step`, `actor` (a number for each id), `share` (as the simulator means it), `in_middle` and the ego's
    pose.
    """
    ego: Floats
    """(S, 4) x, y, heading and arc length along the route, world frame."""
    route: Floats
    """(P, 2) points of the ego's path, 1 m apart, world frame."""
    stride: int
    """How many steps a frame lasts."""


def shared_view(tables: Sequence[pl.DataFrame]) -> LabelledView:
    """Return the sector that all drives cover, as far as the model reaches."""
    views = [view_of(table) for table in tables]
    return LabelledView(min(view.fov_deg for view in views), min(FURTHEST, *(view.range for view in views)))


def _route(ego: Floats) -> tuple[Floats, Floats]:
    """Return the route through (S, 3) poses, and (S,) their arc lengths. A standing ego's jitter adds no length."""
    kept, stations, length = [ego[0, :2].tolist()], [], float(_MARGIN)
    for place in ego[:, :2].tolist():
        stations.append(length + (moved := math.dist(place, kept[-1])))
        if moved >= 1.0:
            kept.append(place)
            length += moved
    first, last = (_MARGIN * np.array([math.cos(heading), math.sin(heading)]) for heading in ego[[0, -1], 2])
    points = np.vstack([kept[0] - first, kept, kept[-1] + last])
    lengths = np.r_[0, np.cumsum(np.hypot(*np.diff(points, axis=0).T))]
    return np.column_stack([np.interp(np.arange(lengths[-1]), lengths, axis) for axis in points.T]), np.array(stations)


def stepped(table: pl.DataFrame, view: LabelledView) -> SteppedDrive:
    """Bring a table with at least one frame to the loop's rate. Time in which the detector did not run is left out."""
    period = max(frame_period(table), TABLE_STEP_SECONDS)
    frames = table.filter(outcome="frame").select("time", "frame", ego_x="x", ego_y="y", ego_heading="heading")
    times = np.arange(frames["time"][0], frames["time"][-1] + TABLE_STEP_SECONDS / 2, TABLE_STEP_SECONDS)
    steps = pl.DataFrame({"time": times}).join_asof(frames, on="time", strategy="nearest", tolerance=0.75 * period)
    steps = steps.drop_nulls().drop("time").with_columns(step=pl.int_range(pl.len()))
    in_view = (pl.col("bearing").abs().degrees() <= view.fov_deg / 2) & (pl.col("range") < view.range)
    # Detectors are seldom trained on seated people, and their lasting misses would be handed to people who walk.
    is_seated = ((pl.col("kind") == "adult") & (pl.col("height") < _SEATED_HEIGHT)).fill_null(False)
    rows = steps.join(operating_point(table).filter(in_view, ~is_seated), "frame", maintain_order="left_right")
    rows = rows.with_columns(
        in_middle=in_middle(rows["range"].to_numpy(), rows["bearing"].to_numpy(), math.radians(view.fov_deg / 2)),
        actor=pl.col("id").rank("dense").cast(pl.Int64) - 1,
        # The log's own `visible` counts walls and trees that the simulator does not have. Their misses stay misses.
        # Whatever has a label was seen, so it is not wholly hidden.
        share=pl.col("unoccluded").clip(SHARES[0]),
    )
    ego = steps.select("ego_x", "ego_y", "ego_heading").to_numpy()
    route, stations = _route(ego)
    return SteppedDrive(rows, np.column_stack([ego, stations]), route, round(period / TABLE_STEP_SECONDS))


def reached_view(drives: Sequence[SteppedDrive], view: LabelledView) -> LabelledView:
    """Return a view cut to the detector's range, if that evidently ends. The model's bins would blur the end."""
    rows = pl.concat(
        drive.rows.select("range", "score", "kind", "actor", drive=number) for number, drive in enumerate(drives)
    )
    found = rows.drop_nulls("score")
    reach = float(found["range"].to_numpy().max(initial=0)) + _REACH_MARGIN
    beyond = rows.filter(pl.col("range") > reach).join(found, "kind", "semi")
    ends = len(beyond) >= _UNREACHED_LABELS and beyond.n_unique(["drive", "actor"]) >= _UNREACHED_ACTORS
    return view._replace(range=reach) if ends else view


def numbered(column: str, names: Sequence[str]) -> pl.Expr:
    """Return a column of names as their indices."""
    return pl.col(column).replace_strict(names, range(len(names)), return_dtype=pl.Int64)


def _actor_samples(rows: pl.DataFrame) -> Floats:
    rows = rows.filter(pl.col("outcome") != "false").with_columns(
        numbered("kind", KIND_NAMES), numbered("category", CATEGORY_NAMES)
    )
    own = {name: rows[name].to_numpy() for name in rows.select(pl.selectors.numeric()).columns}
    sight = own["ego_heading"] + own["bearing"]
    axis, side = error_axes(own["kind"], np.cos(sight), np.sin(sight), own["heading"])
    along, across = rotate(own["error_along"], own["error_across"], np.cos(sight - axis), np.sin(sight - axis))
    rows = rows.with_columns(
        cell=cells_of(own["kind"], own["share"], own["range"], rows["in_middle"].to_numpy(), DAY),
        along=along,
        across=side * across,
        stated=pl.when(pl.col("score").is_not_null()).then(STATED_SPREAD),
        turned=wrapped(2 * own["error_heading"]) / 2,
    )
    second: tuple[str | pl.Expr, ...] = (
        "category",
        "score",
        "stated",
        2 * pl.col("along") / pl.col("length"),
        2 * pl.col("across") / pl.col("width"),
    )
    duplicates = rows.filter(outcome="duplicate").sort("score").unique(["actor", "step"], keep="last")
    duplicates = duplicates.select("actor", "step", **dict(zip(DUPLICATE_COLUMNS, second, strict=True)))
    labels = rows.filter(pl.col("outcome") != "duplicate").join(duplicates, ["actor", "step"], "left")
    labels = labels.with_columns(
        stated_along="stated", stated_across="stated", longer="error_length", wider="error_width"
    )
    return labels.sort("actor", "step").select(ACTOR_COLUMNS).cast(pl.Float64).to_numpy()


def _in_view(view: LabelledView, ego: Floats, places: Floats) -> Bools:
    dx, dy = (places - ego[:2]).T
    bearings = np.degrees(wrapped(np.arctan2(dy, dx) - ego[2]))
    return np.asarray((np.abs(bearings) <= view.fov_deg / 2) & (np.hypot(dx, dy) < view.range))


def _false_positive_samples(drive: SteppedDrive, view: LabelledView) -> Floats:
    rows, linker = drive.rows.filter(outcome="false"), FalsePositiveLinker(DAY)
    found = rows.select("x", "y", numbered("category", CATEGORY_NAMES), "score", stated=STATED_SPREAD).to_numpy()
    directions = np.gradient(drive.route, axis=0)
    directions /= np.maximum(np.hypot(*directions.T), 1e-9)[:, None]
    by_step = np.split(found, np.searchsorted(rows["step"], np.arange(1, len(drive.ego))))
    for ego, own in zip(drive.ego, by_step, strict=True):
        start = max(int(ego[3]) - _MARGIN, 0)
        offsets = own[:, None, :2] - drive.route[start : start + 2 * _MARGIN]
        nearest = start + (offsets**2).sum(axis=2).argmin(axis=1)
        (dx, dy), (cos, sin) = (own[:, :2] - drive.route[nearest]).T, directions[nearest].T
        ahead, beside = unrotate(dx, dy, cos, sin)
        linker.keep_only(partial(_in_view, view, ego))
        linker.add(np.column_stack([own[:, :2], nearest + ahead - ego[3], beside, own[:, 2:]]))
    return linker.table()


def samples_of(drive: SteppedDrive, view: LabelledView) -> Samples:
    """Return a drive's samples. A log does not say its light, so all count as by day."""
    drive = drive._replace(rows=drive.rows.filter(pl.col("range") < view.range))
    return Samples(_actor_samples(drive.rows), _false_positive_samples(drive, view), DAY, len(drive.ego), drive.stride)


def fit_to_samples(samples: Sequence[Samples], view: LabelledView) -> ErrorModel:
    """Fit a model that keeps to a real detector's view and operating point."""
    half_view = math.radians(view.fov_deg / 2) if view.fov_deg < 360 else 2 * math.pi
    return fit_error_model(samples, np.array([half_view, view.range, MIN_SCORE, 1.0]))


def fit_to_tables(tables: Sequence[pl.DataFrame]) -> ErrorModel:
    """Fit a model to what `detection_table` gave for some drives."""
    tables = [table for table in tables if len(table)]
    if not tables:
        raise InputError("the detector has no frame within the time of the drive, so there is nothing to fit.")
    view = shared_view(tables)
    drives = [stepped(table, view) for table in tables]
    view = reached_view(drives, view)
    return fit_to_samples([samples_of(drive, view) for drive in drives], view)
