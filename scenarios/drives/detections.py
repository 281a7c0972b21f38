"""The table of what a log's detector found, missed and made up, from which its errors are replayed and fitted."""

from typing import Any, NamedTuple

import numpy as np
import polars as pl
from scipy.spatial import KDTree

from jaywalk.core.arrays import Array, Bools, Floats, Ints
from jaywalk.core.world.kinds import CATEGORY_NAMES, CATEGORY_OF_KIND, KIND_NAMES, Category
from jaywalk.scenarios.drives.record import POSE, SIZE, DriveRecord, LabelledView
from jaywalk.scenarios.drives.tables import TABLE_STEP_SECONDS
from jaywalk.scenarios.drives.usual_offset import usual_offset
from jaywalk.scenarios.drives.views import unoccluded_shares, wrapped

STATED_SPREAD = 0.15
"""The standard deviation of position that a tracker is told, m. A log states none."""

ERRORS = ("error_along", "error_across", "error_heading", "error_length", "error_width", "error_height")
MATCH_COLUMNS = pl.Schema(
    {"time": pl.Float64, "frame": pl.Int64, "outcome": pl.String, "id": pl.String, "kind": pl.String}
    | POSE
    | SIZE
    | dict.fromkeys(("range", "bearing", "aspect", "visible", "unoccluded"), pl.Float64)
    | {"category": pl.String}
    | dict.fromkeys(("score", *ERRORS, "view_deg", "view_range"), pl.Float64)
)
"""In order of time, with every score. A column that does not apply to a row's `outcome` is null.

- `frame`: the detector ran. The pose is the ego's, and `view_deg` and `view_range` give the sector that it covered.
- `found` and `missed`: a label, with its view from the ego. `aspect` is its heading from the line of sight.
- `duplicate`: a further detection of a label.
- `false`: a false positive, with its own box.

An error is the detection less the label. Those of position are along the line of sight, and to the left of it.
"""

_BOX = (*POSE, *SIZE)
_SAME_TIME = 0.005
_LABEL_GAP = 1.5
"""Two labels of an object that are further apart than this many usual intervals have a gap between them."""
_PERSON_GATE, _VEHICLE_GATE = 1.0, 2.0
"""How far a detection may lie from its label, m. A vehicle's gate grows with its length."""
_SCATTERS, _FEWEST_PAIRS = 3.0, 30
"""A noisy detector's gate is this many times its median error, if that is known from this many pairs."""
_RANGE_ERROR, _BEARING_ERROR = 0.25, 0.02
"""What is left over is paired across this share of the range, and this angle, rad, beyond the gate."""
_NEAREST, _FURTHEST = 4.0, 16.0
"""The least and the most that the first of those allows, m."""
_LASTING, _OFTEN = 5, 0.15
"""Such pairs count if an object has this many at about one time, or if they are this share of the others."""
_FRAME_SPACING = 1e3
_UNSEEN_ACTORS, _UNSEEN_LABELS, _VIEW_MARGIN_DEG = 3, 100, 4.0


class _Boxes(NamedTuple):
    """Labels or detections."""

    frame: Ints
    box: Floats
    """(N, 6) `_BOX`."""
    category: Ints

    def select(self, rows: Ints) -> "_Boxes":
        return _Boxes(self.frame[rows], self.box[rows], self.category[rows])

    def tree(self) -> KDTree:
        """Index them so that only those of one frame are near each other."""
        return KDTree(np.column_stack([self.box[:, :2], self.frame * _FRAME_SPACING]))


def frame_period(table: pl.DataFrame) -> float:
    """Return the usual time between two of the detector's frames, s."""
    times = table.filter(outcome="frame")["time"].to_numpy()
    return float(np.median(np.diff(times))) if len(times) > 1 else TABLE_STEP_SECONDS


def view_of(table: pl.DataFrame) -> LabelledView:
    """Return the sector in which the detector's misses and false positives are known."""
    frames = table.filter(outcome="frame")
    return LabelledView(frames["view_deg"][0], frames["view_range"][0]) if len(frames) else LabelledView()


def detection_table(record: DriveRecord, motion: pl.DataFrame) -> pl.DataFrame:
    """Match a log's detections to its raw labels, and return `MATCH_COLUMNS`. `motion` gives the actors and kinds.

    Both have the same error of the ego's pose in them, so it drops out of the detector's errors.
    """
    assert record.detections is not None and record.detection_times is not None
    ego_times, times = record.ego["time"].to_numpy(), np.unique(record.detection_times)
    times = times[(times > ego_times[0] - _SAME_TIME) & (times < ego_times[-1] + _SAME_TIME)]
    times = _with_dropped_frames(times)
    way = record.ego["x"], record.ego["y"], np.unwrap(record.ego["heading"].to_numpy())
    ego = np.column_stack([np.interp(times, ego_times, each) for each in way])
    kinds = motion.group_by("id").agg(pl.col("kind").first())
    labels = _labels_at(record.objects, times).join(kinds, "id", "left", maintain_order="left")
    labels = labels.with_columns(is_known=pl.col("is_known") & pl.col("kind").is_not_null())
    unknown, labels = labels.filter(~pl.col("is_known")), _with_view(labels.filter("is_known"), ego)
    frames = pl.DataFrame({"time": times, "frame": np.arange(len(times))})
    found = record.detections.sort("time").join_asof(frames, on="time", strategy="nearest", tolerance=_SAME_TIME)
    found = found.drop_nulls("frame").sort("frame", "score", descending=[False, True], maintain_order=True)

    true, boxes = _as_boxes(labels), _as_boxes(found)
    ids = labels["id"].rank("dense").cast(pl.Int64).to_numpy()
    offset = usual_offset(found, labels, (boxes.category, true.category), ego, times)
    expected = true._replace(box=true.box + np.pad(offset, ((0, 0), (0, len(_BOX) - 2))))
    label_rows, is_first = _match(boxes, expected, found["score"].to_numpy(), ids, ego)
    is_matched, rows = label_rows >= 0, label_rows[label_rows >= 0]
    errors = _errors(boxes.box[is_matched], true.box[rows], ego[true.frame[rows]])
    matched = (
        labels[rows]
        .hstack(found.select("category", "score").filter(is_matched))
        .with_columns(**dict(zip(ERRORS, errors, strict=True)))
        .with_columns(
            outcome=pl.when(pl.Series(is_first[is_matched])).then(pl.lit("found")).otherwise(pl.lit("duplicate"))
        )
    )
    missed = labels.filter(~np.isin(np.arange(len(labels)), label_rows[is_first])).with_columns(
        outcome=pl.lit("missed")
    )
    is_labelled = np.isinf(_as_boxes(unknown).tree().query(boxes.tree().data, distance_upper_bound=_VEHICLE_GATE)[0])
    false = _with_direction(found.filter(~is_matched & is_labelled), ego).with_columns(outcome=pl.lit("false"))
    view = _detector_view(record.view, _with_direction(found, ego), missed)
    in_view = (pl.col("bearing").abs().degrees() <= view.fov_deg / 2) & (pl.col("range") <= view.range)
    frames = frames.with_columns(
        **dict(zip(POSE, ego.T, strict=True)), outcome=pl.lit("frame"), view_deg=view.fov_deg, view_range=view.range
    )
    parts = [each.filter(in_view) for each in (matched, missed, _outside(false, record.ignored))]
    table = pl.concat([pl.DataFrame(schema=MATCH_COLUMNS), frames, *parts], how="diagonal_relaxed")
    table = table.with_columns(time=times[table["frame"].to_numpy()])
    return table.select(MATCH_COLUMNS.names()).cast(MATCH_COLUMNS).sort("frame", maintain_order=True)


def _with_dropped_frames(times: Floats) -> Floats:
    """Fill the gaps in (F,) times at their usual rate. To a tracker, a frame that never came is an empty one."""
    if len(times) < 2:
        return times
    intervals = np.diff(times)
    usual = max(float(np.median(intervals)), 2 * _SAME_TIME)
    frames = np.r_[0, np.cumsum(np.maximum(np.rint(intervals / usual - 0.1), 1))]
    return np.asarray(np.interp(np.arange(frames[-1] + 1), frames, times))


def _labels_at(objects: pl.DataFrame, times: Floats) -> pl.DataFrame:
    """Return the objects' boxes at each of (F,) times, in order of frame.

    In a gap in an object's labels, or just before or after them, it may well be there. There `is_known` is false.
    """
    objects = objects.sort("id", "time")
    start, box = objects["time"].to_numpy(), objects.select(_BOX).to_numpy()
    is_first, is_last = objects["id"].is_first_distinct().to_numpy(), objects["id"].is_last_distinct().to_numpy()
    following = np.arange(len(start)) + ~is_last
    interval = start[following] - start
    usual = float(np.median(interval[~is_last])) if not is_last.all() else TABLE_STEP_SECONDS
    first = np.searchsorted(times, start + np.where(is_first, _SAME_TIME - usual, -_SAME_TIME))
    counts = np.searchsorted(times, start + np.where(is_last, usual, interval) - _SAME_TIME) - first
    rows = np.repeat(np.arange(len(start)), counts := np.maximum(counts, 0))
    frame = first[rows] + np.arange(len(rows)) - (np.cumsum(counts) - counts)[rows]
    since, change = times[frame] - start[rows], box[following[rows]] - box[rows]
    change[:, 2] = wrapped(change[:, 2])
    is_between = (since > 0) & ~is_last[rows] & (interval[rows] <= _LABEL_GAP * usual)
    boxes = box[rows] + change * (since / np.where(is_last, np.inf, interval)[rows])[:, None]
    columns: dict[str, Any] = dict(zip(_BOX, boxes.T, strict=True))
    labels = objects.select("id", "visible")[rows].with_columns(
        **columns, frame=frame, is_known=is_between | (np.abs(since) <= _SAME_TIME)
    )
    return labels.sort("frame", maintain_order=True)


def _with_direction(rows: pl.DataFrame, ego: Floats) -> pl.DataFrame:
    pose = ego[rows["frame"].to_numpy()]
    dx, dy = rows["x"].to_numpy() - pose[:, 0], rows["y"].to_numpy() - pose[:, 1]
    return rows.with_columns(range=np.hypot(dx, dy), bearing=wrapped(np.arctan2(dy, dx) - pose[:, 2]))


def _with_view(labels: pl.DataFrame, ego: Floats) -> pl.DataFrame:
    labels, frame = _with_direction(labels, ego), labels["frame"].to_numpy()
    aspect = wrapped((labels["heading"] - labels["bearing"]).to_numpy() - ego[frame, 2])
    views = np.column_stack([labels["range"], labels["bearing"], aspect, labels.select(list(SIZE)).to_numpy()])
    shares = [unoccluded_shares(*each.T) for each in np.split(views, np.flatnonzero(np.diff(frame)) + 1)]
    return labels.with_columns(aspect=aspect, unoccluded=np.concatenate(shares))


def _as_boxes(rows: pl.DataFrame) -> _Boxes:
    if "category" in rows.columns:
        category = rows["category"].replace_strict(CATEGORY_NAMES, range(len(Category)), return_dtype=pl.Int64)
    else:
        category = rows["kind"].replace_strict(KIND_NAMES, CATEGORY_OF_KIND.tolist(), default=Category.UNKNOWN.value)
    return _Boxes(rows["frame"].to_numpy(), rows.select(_BOX).to_numpy(), category.to_numpy().astype(np.int64))


def _errors(found: Floats, true: Floats, ego: Floats) -> Floats:
    """Return (6, N) `ERRORS`, given (N, 6) boxes of detections and of their labels, and (N, 3) poses of the ego."""
    difference, sight = found - true, np.arctan2(true[:, 1] - ego[:, 1], true[:, 0] - ego[:, 0])
    offset = (difference[:, 0] + 1j * difference[:, 1]) * np.exp(-1j * sight)
    return np.vstack([offset.real, offset.imag, wrapped(difference[:, 2]), difference[:, 3:].T])


def _gates(true: _Boxes) -> Floats:
    is_vehicle = np.isin(true.category, (Category.CAR, Category.HEAVY))
    return np.where(is_vehicle, np.clip(true.box[:, 3] / 3, _VEHICLE_GATE, 2 * _VEHICLE_GATE), _PERSON_GATE)


def _greedy(rows: Ints, labels: Ints, score: Floats, cost: Floats) -> Ints:
    """Choose among (P,) possible pairs, one to one. Detections go in order of falling score, as they do for AP."""
    order, chosen, used, taken = np.lexsort((cost, rows, -score[rows])), [], set[int](), set[int]()
    for pair, row, label in zip(order.tolist(), rows[order].tolist(), labels[order].tolist(), strict=True):
        if row not in used and label not in taken:
            chosen.append(pair)
            used.add(row)
            taken.add(label)
    return np.array(chosen, np.int64)


def _widened(gates: Floats, near: Array, found: _Boxes, true: _Boxes, score: Floats) -> Floats:
    """Return gates that hold the scatter of each class, given the pairs `i` and `j` that lie `v` apart."""
    near = near[(near["v"] < gates[near["j"]]) & (found.category[near["i"]] == true.category[near["j"]])]
    near = near[_greedy(near["i"], near["j"], score, near["v"])]
    for category in Category:
        if len(errors := near["v"][true.category[near["j"]] == category]) >= _FEWEST_PAIRS:
            gates = np.maximum(gates, (true.category == category) * _SCATTERS * np.median(errors))
    return gates


def _match(found: _Boxes, true: _Boxes, score: Floats, ids: Ints, ego: Floats) -> tuple[Ints, Bools]:
    """Return (N,) each detection's label or -1, and whether it is that label's first. `ids` are the labels' objects."""
    near = found.tree().sparse_distance_matrix(true.tree(), 2 * _VEHICLE_GATE, output_type="ndarray")
    gates = _widened(_gates(true), near, found, true, score)
    near = near[near["v"] < gates[near["j"]]]
    is_same = found.category[near["i"]] == true.category[near["j"]]
    # A person beside a car is no box of that car.
    lengths = found.box[near["i"], 3], true.box[near["j"], 3]
    fits = is_same | (np.maximum(*lengths) < 4 * np.minimum(*lengths)) | (near["v"] < _PERSON_GATE / 2)
    i, j, cost = near["i"][fits], near["j"][fits], (near["v"] / gates[near["j"]] + 0.5 * ~is_same)[fits]
    paired, chosen = np.full(len(score), -1), _greedy(i, j, score, cost)
    paired[i[chosen]] = j[chosen]

    rows, labels = np.flatnonzero(paired < 0), np.setdiff1d(np.arange(len(ids)), paired)
    far_i, far_j = _in_line(found.select(rows), true.select(labels), score[rows], ego)
    rows, labels = rows[far_i], labels[far_j]
    # With a detector that places things well, such a pair is chance unless it lasts.
    keys = ids[labels] * (len(ego) + _LASTING) + true.frame[labels]
    nearby = np.diff(np.searchsorted(np.sort(keys), [keys - _LASTING + 1, keys + _LASTING]), axis=0)[0]
    is_kept = (nearby >= _LASTING) | (len(rows) > _OFTEN * len(chosen))
    paired[rows[is_kept]] = labels[is_kept]

    is_first, further = paired >= 0, np.flatnonzero(paired[i] < 0)
    further = further[np.argsort(cost[further], kind="stable")]
    rows, best = np.unique(i[further], return_index=True)
    paired[rows] = j[further[best]]
    return paired, is_first


def _in_line(found: _Boxes, true: _Boxes, score: Floats, ego: Floats) -> tuple[Ints, Ints]:
    """Pair detections and labels of one class on one line of sight.

    A gate alone would turn a large error of range into a miss and a false positive, and so bill it to detection.
    """
    near = found.tree().sparse_distance_matrix(true.tree(), _FURTHEST, output_type="ndarray")
    near = near[found.category[near["i"]] == true.category[near["j"]]]
    i, j, poses = near["i"], near["j"], ego[true.frame[near["j"]]]
    along, across = np.abs(_errors(found.box[i], true.box[j], poses)[:2])
    gate, reach = _gates(true)[j], np.hypot(*(true.box[j, :2] - poses[:, :2]).T)
    fits = (along < gate + np.maximum(_RANGE_ERROR * reach, _NEAREST)) & (across < gate / 2 + _BEARING_ERROR * reach)
    chosen = np.flatnonzero(fits)[_greedy(i[fits], j[fits], score, near["v"][fits])]
    return i[chosen], j[chosen]


def _outside(false: pl.DataFrame, ignored: pl.DataFrame | None) -> pl.DataFrame:
    """Return the false positives that lie in no ignored region."""
    if ignored is None:
        return false
    regions = ignored.sort("time").join_asof(
        false.select("time", "frame").unique().sort("time"),
        on="time",
        strategy="nearest",
        tolerance=TABLE_STEP_SECONDS / 2,
    )
    numbered = false.with_row_index()
    inside = numbered.join(regions, "frame").filter(pl.col("bearing").is_between("right", "left"))
    return numbered.join(inside, "index", "anti", maintain_order="left").drop("index")


def _detector_view(labelled: LabelledView, found: pl.DataFrame, missed: pl.DataFrame) -> LabelledView:
    """Return the labelled view, or the sector of the detections if the detector evidently faces forward."""
    if found.is_empty():
        return labelled
    fov_deg = 2 * float(np.degrees(np.abs(found["bearing"].to_numpy()).max())) + _VIEW_MARGIN_DEG
    beyond = missed.filter(pl.col("bearing").abs().degrees().is_between(fov_deg / 2, labelled.fov_deg / 2))
    behind = beyond.filter(pl.col("bearing").abs() > np.pi / 2)
    is_narrower = len(beyond) >= _UNSEEN_LABELS and behind["id"].n_unique() >= _UNSEEN_ACTORS
    return labelled._replace(fov_deg=fov_deg) if is_narrower else labelled
