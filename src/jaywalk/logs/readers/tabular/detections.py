"""Reads a table of detections in the clock and the frame of a drive's labels."""

import numpy as np
import polars as pl
from scipy.spatial import KDTree

from jaywalk.core.arrays import Floats
from jaywalk.core.errors import InputError, counted
from jaywalk.core.world.kinds import CATEGORY_NAMES, CATEGORY_OF_KIND, KIND_NAMES
from jaywalk.logs.readers.tabular import headings
from jaywalk.logs.readers.tabular.cells import Cells
from jaywalk.logs.readers.tabular.classes import VEHICLES
from jaywalk.logs.readers.tabular.labels import Labels
from jaywalk.logs.readers.tabular.places import RELATIVE_ADVICE, from_ego_frame, in_metres, poses_at
from jaywalk.logs.readers.tabular.rows import Remarks, bodies, with_usual_sizes
from jaywalk.logs.readers.tabular.values import numbers, seconds
from jaywalk.scenarios.drives.record import DETECTION_COLUMNS
from jaywalk.sim.logs.scores import ScoreReader

_SAME_FRAME = 0.005
"""Rows whose times are closer belong to one frame, s."""
_NEAR, _METRES_PER_SECOND = 2.0, 5.0
"""A detection is near a label within this distance, m, to which the time between them adds at this rate."""
_ITSELF = 0.5
"""Nothing else comes so near to the middle of the ego, m."""
_MOST_ROWS = 200_000
_LARGEST_LOGIT = 30.0


def _scores(cells: Cells, remarks: Remarks) -> pl.Series:
    scores = numbers(cells, "score")
    if "score" not in cells.columns:
        remarks.notes.append(f"{cells.path.name} has no scores, so each counts as 1.")
        return scores.fill_null(1.0)
    seem_percent = scores.is_between(0, 100).all() and (scores > _LARGEST_LOGIT).any()
    if seem_percent or {"%", "percent"} & {*cells.columns["score"].unit}:
        remarks.notes.append(f"The scores of {cells.path.name} are taken as percentages.")
        return scores / 100
    return scores


def _headings_of_labels(rows: pl.DataFrame, objects: pl.DataFrame) -> Floats:
    """Return (N,) the heading of the label that is near each row, or NaN."""

    def points(table: pl.DataFrame) -> Floats:
        return table.select("x", "y", pl.col("time") * _METRES_PER_SECOND).to_numpy()

    objects = objects.filter(pl.col("time") <= rows["time"][-1] + 1)
    _, nearest = KDTree(points(objects), balanced_tree=False).query(points(rows), distance_upper_bound=_NEAR)
    return np.asarray(np.append(objects["heading"].to_numpy(), np.nan)[nearest])


def _placed(rows: pl.DataFrame, cells: Cells, labels: Labels, remarks: Remarks) -> pl.DataFrame:
    """Return rows in the world frame. Labels that lie near them show whether they are, and how they measure angles."""
    first = rows.head(_MOST_ROWS)
    turned = from_ego_frame(first.with_columns(heading=0.0), labels.ego, first["are_relative"])
    near = _headings_of_labels(turned, labels.objects)
    if (share := np.isfinite(near).mean()) < 0.5 and not first["are_relative"].any():
        near_if_relative = _headings_of_labels(from_ego_frame(first, labels.ego), labels.objects)
        if np.isfinite(near_if_relative).mean() > 2 * share:
            raise InputError(f"{cells.path}: the positions seem to be in the ego's frame. {RELATIVE_ADVICE}")
    if share < 0.05:
        remarks.notes.append(f"Hardly any detection of {cells.path.name} lies near a label. Check its clock and frame.")
    values, is_ego = rows["heading"].to_numpy(), np.zeros(len(first), bool)
    candidates = headings.conventions(cells, values, labels.convention)
    # Detectors hardly know which way a person faces.
    ways = np.where(first["kind"].is_in(VEHICLES).to_numpy(), near - turned["heading"].to_numpy(), np.nan)
    convention = headings.best_convention(candidates, values[: len(first)], ways, is_ego, are_axes=True)
    if convention != headings.Convention():
        remarks.notes.append(f"The headings of the detections are taken to be {convention}.")
    if rows["heading"].has_nulls():
        remarks.notes.append("Detections without a heading lie along the ego's route.")
    rows = rows.with_columns(heading=pl.Series(convention.radians(values)).fill_nan(None))
    rows = headings.along_route(from_ego_frame(rows, labels.ego, rows["are_relative"]), labels.ego)
    offsets = rows.select("x", "y").to_numpy().T - poses_at(rows["time"].to_numpy(), labels.ego)[:2]
    return remarks.without(rows, "that detect the ego itself", pl.lit(pl.Series(np.hypot(*offsets) < _ITSELF)))


def _with_empty_frames(times: Floats, labels: Labels) -> Floats:
    """Return (F,) times with those added at which the detector, at its usual rate, ran and found nothing."""
    ego_times = labels.ego["time"].to_numpy()
    steps, label_steps = np.diff(times), np.diff(np.unique(labels.objects["time"].to_numpy()))
    if len(steps) < 5:
        steps = np.append(steps, np.median(label_steps if len(label_steps) else np.diff(ego_times)))
    period = max(np.median(steps[steps < 1.5 * np.quantile(steps, 0.1, method="lower")]), 2 * _SAME_FRAME)
    first, last = (
        time + period * np.trunc((end - time) / period * (1 + 1e-4))
        for time, end in ((times[0], 0), (times[-1], ego_times[-1]))
    )
    known = np.unique([first, *times, last])
    frames = np.cumsum([0, *np.maximum(np.rint(np.diff(known) / period), 1)])
    return np.asarray(np.clip(np.interp(np.arange(frames[-1] + 1), frames, known).round(6), 0, ego_times[-1]))


def _rows_of(cells: Cells, labels: Labels, rate: float | None, remarks: Remarks) -> pl.DataFrame:
    """Return one file's rows in the world frame. Those that only give a time have no position."""
    if "class" not in cells.columns:
        raise cells.lacks("the class", "Name it 'class', with words such as car and pedestrian.")
    times, end = (seconds(cells, rate, labels.time_unit)[0] - labels.start).round(6), labels.ego["time"][-1]
    rows = bodies(cells, remarks, time=times, score=_scores(cells, remarks)).sort("time", "x", "y")
    if len(rows) and not times.is_between(0, end).any():
        raise cells.fault(
            times.is_not_null() | times.is_null().all(),
            "frame" if (rate and "frame" in cells.columns) or "time" not in cells.columns else "time",
            f"and no detection falls within the {end:g} s of the drive. Count time as the labels do, or give the "
            "unit, as in 'time (ms)'.",
        )
    is_blank = pl.all_horizontal(pl.col("kind", "x", "y").is_null())
    lacking = pl.any_horizontal(pl.col("kind", "x", "y", "score").is_null()) & ~is_blank | pl.col("time").is_null()
    rows = remarks.without(rows, "of detections without a time, a class, a position or a score", lacking)
    if not len(rows):
        raise InputError(f"{cells.path} has no row with a time, a class, a position and a score.")
    rows = remarks.without(rows, "from before or after the ego's", ~pl.col("time").is_between(0, end))
    repeats = pl.all_horizontal(pl.col(name) == pl.col(name).shift() for name in ("time", "kind", "x", "y", "score"))
    rows = remarks.without(rows, "that repeat a detection", repeats)
    blank, rows = rows.filter(is_blank), rows.filter(~is_blank)
    if len(rows) and not rows["are_relative"].all() and rows["are_degrees"].any() != bool(labels.origin):
        raise InputError(f"{cells.path}: give positions as the labels do, in degrees or in metres.")
    rows = in_metres(rows, *labels.origin) if labels.origin else rows
    return pl.concat([blank, _placed(rows, cells, labels, remarks) if len(rows) else rows])


def read_detections(
    files: list[Cells], labels: Labels, scores: str | None, rate: float | None, remarks: Remarks
) -> tuple[pl.DataFrame, Floats]:
    """Return `DETECTION_COLUMNS`, and the (F,) times at which the detector ran."""
    rows = pl.concat(_rows_of(cells, labels, rate, remarks) for cells in files).sort("time", maintain_order=True)
    is_first = pl.col("time").diff().fill_null(1.0) > _SAME_FRAME
    rows = rows.with_columns(time=pl.when(is_first).then("time").forward_fill())
    times, found = rows["time"].unique(maintain_order=True).to_numpy(), rows.drop_nulls("x")
    # A table that lists frames without detections lists all frames.
    if len(found) == len(rows):
        listed, times = len(times), np.unique(_with_empty_frames(times, labels))
        if len(times) > listed:
            empty = counted(len(times) - listed, "frame")
            remarks.notes.append(f"The detector is taken to have run, and found nothing, in {empty} without rows.")
    reader, frames = ScoreReader(scores), np.searchsorted(times, found["time"].to_numpy())
    chances = reader.chances(frames, found["score"].to_numpy())
    remarks.notes += reader.notes()
    categories = [CATEGORY_NAMES[category] for category in CATEGORY_OF_KIND]
    found = with_usual_sizes(found, "Detections", remarks)
    found = found.with_columns(category=pl.col("kind").replace(KIND_NAMES, categories), score=chances)
    return found.select(DETECTION_COLUMNS.names()), times
