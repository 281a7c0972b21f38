from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from jaywalk.logs.readers import read_log
from jaywalk.metrics.reductions import average_precision
from jaywalk.scenarios.drives.detections import ERRORS, detection_table, frame_period, view_of
from jaywalk.scenarios.drives.operating_point import operating_point, score_notes
from jaywalk.scenarios.drives.record import LabelledView
from jaywalk.scenarios.drives.views import unoccluded_shares
from tests.drives.synthetic import perfect_detections, record, track

KITTI = Path(__file__).parents[3] / "shared" / "data" / "kitti-tracking"
STANDING = [(0, 0, 0), (4, 0, 0)]
WALKER = track("walker", "adult", [(0, 20, -3), (4, 20, 3)])
AHEAD = track("ahead", "adult", [(0, 20, 0), (4, 20, 0)])
TIME = pl.col("time")


def table_of(labels, detections, **keys):
    drive = record(STANDING, labels, detections=detections, **keys)
    return detection_table(drive, drive.objects)


def outcomes(table):
    return dict(table.filter(pl.col("outcome") != "frame")["outcome"].value_counts().iter_rows())


def test_errors_lie_along_and_across_the_line_of_sight():
    left = track("left", "car", [(0, 0, 20), (4, 0, 20)], heading=0.5)
    found = perfect_detections(left).with_columns(x=-0.3, y=20.8, heading=0.6, length=4.0)
    row = table_of(left, found).filter(outcome="found").row(0, named=True)
    assert [row[name] for name in ERRORS] == pytest.approx([0.8, 0.3, 0.1, -0.4, 0, 0])
    assert [row["range"], row["bearing"], row["aspect"]] == pytest.approx([20, np.pi / 2, 0.5 - np.pi / 2])


def test_the_jitter_of_poses_is_not_billed_to_the_detector():
    shaky = WALKER.with_columns(pl.col("x") + np.random.default_rng(0).normal(0, 0.3, len(WALKER)))
    drive = record(STANDING, shaky, detections=perfect_detections(shaky))
    assert np.abs(detection_table(drive, WALKER).filter(outcome="found").select(ERRORS).to_numpy()).max() < 1e-9


def test_labels_are_interpolated_between_their_times_and_not_across_a_gap():
    labels = track("walker", "adult", [(0, 20, -3), (4, 20, 3)], rate=2).filter(~TIME.is_in([1.5, 2.0]))
    table = table_of(labels, perfect_detections(WALKER))
    assert outcomes(table) == {"found": 41 - 14}
    assert table.filter(outcome="found")["error_across"].abs().max() < 1e-9
    assert table.filter(TIME.is_between(1.05, 2.45), outcome="found").is_empty()


def test_a_label_takes_its_best_detection_of_any_class_and_a_second_is_a_duplicate():
    both = pl.concat(
        [perfect_detections(AHEAD, 0.7), perfect_detections(AHEAD, 0.9).with_columns(category=pl.lit("cyclist"))]
    )
    rows = table_of(AHEAD, both).filter(frame=3, id="ahead").select("outcome", "category")
    assert sorted(rows.rows()) == [("duplicate", "pedestrian"), ("found", "cyclist")]


def test_a_lasting_error_of_range_is_no_miss_but_one_stray_box_is():
    far = pl.col("x") + 4
    assert outcomes(table_of(AHEAD, perfect_detections(AHEAD).with_columns(far))) == {"found": 41}
    once = perfect_detections(AHEAD).with_columns(x=pl.when(TIME == 2).then(far).otherwise("x"))
    assert outcomes(table_of(AHEAD, once)) == {"found": 40, "missed": 1, "false": 1}


def test_nothing_is_false_where_nothing_is_labelled():
    boxes = [
        perfect_detections(track("", "car", [(0, x, y), (4, x, y)])) for x, y in ((-10, 0), (60, 0), (10, 5), (10, -5))
    ]
    ignored = pl.DataFrame({"time": AHEAD["time"], "right": 0.3, "left": 0.6})
    table = table_of(AHEAD, pl.concat(boxes), view=LabelledView(80, 50), ignored=ignored)
    assert outcomes(table) == {"false": 41, "missed": 41}
    assert set(table.filter(outcome="false")["y"]) == {-5}


def test_a_detector_that_faces_forward_does_not_miss_what_is_behind():
    behind = [track(f"behind {y}", "car", [(0, -20, y), (4, -20, y)]) for y in (-5, 0, 5)]
    table = table_of(pl.concat([WALKER, *behind]), perfect_detections(WALKER))
    assert outcomes(table) == {"found": 41} and view_of(table).fov_deg < 30


def test_the_operating_point_turns_weak_detections_into_misses():
    phantom = track("", "adult", [(0, 9, 9), (4, 9, 9)])
    found = pl.concat([perfect_detections(each) for each in (AHEAD, phantom)]).with_columns(score=TIME / 4)
    table = operating_point(table_of(AHEAD, found), 0.74)
    assert outcomes(table) == {"found": 11, "missed": 30, "false": 11}
    assert table.filter(outcome="missed")["score"].is_null().all()


def test_a_dropped_frame_is_an_empty_one():
    found = perfect_detections(track("ahead", "adult", [(0, 20, 0), (4, 20, 0)], rate=5)).filter(
        ~TIME.is_between(1.1, 1.9)
    )
    table = table_of(AHEAD, found, detection_times=found["time"].to_numpy())
    assert outcomes(table) == {"found": 17, "missed": 4} and frame_period(table) == pytest.approx(0.2)


@pytest.mark.parametrize("empty", ["objects", "detections", "detection_times"])
def test_an_empty_part_is_no_error(empty):
    drive = record(STANDING, AHEAD, detections=perfect_detections(AHEAD))
    drive = replace(drive, **{empty: getattr(drive, empty)[:0]})
    expected = {"objects": {"false": 41}, "detections": {"missed": 41}, "detection_times": {}}
    assert outcomes(detection_table(drive, drive.objects)) == expected[empty]


def test_a_van_hides_a_person_and_a_low_box_does_not():
    def share(height, bearing):
        boxes = np.array([[10, 0, 0, 5, 2, height], [20, bearing, 0, 0.6, 0.5, 1.75]], float)
        return unoccluded_shares(*boxes.T).tolist()

    assert (share(2.2, 0), share(0.8, 0), share(2.2, 0.3)) == ([1, 0], [1, 1], [1, 1])


@pytest.mark.skipif(not KITTI.is_dir(), reason="the recordings are not here")
def test_pointrcnn_has_the_ap_that_a_plain_matcher_gives():
    drive = read_log(KITTI, "0017", KITTI / "det_pointrcnn")
    found, labels = drive.detections.filter(category="pedestrian"), drive.objects.filter(kind="adult")
    drive = replace(drive, objects=labels, detections=found, ignored=None, view=LabelledView())
    free, hits = labels.select("time", "x", "y").rows(), []
    for time, x, y in found.sort("score", descending=True).select("time", "x", "y").rows():
        near = [(np.hypot(x - each[1], y - each[2]), each) for each in free if abs(each[0] - time) < 0.01]
        hits.append(bool(near) and min(near)[0] < 1)
        if hits[-1]:
            free.remove(min(near)[1])
    precision = np.cumsum(hits) / np.arange(1, len(hits) + 1)
    expected = sum(precision[row:].max() for row in np.flatnonzero(hits)) / len(labels)
    table = detection_table(drive, labels)
    true, false = (table.filter(pl.col("outcome").is_in(each))["score"] for each in (["found"], ["false", "duplicate"]))
    assert average_precision(true.to_numpy(), false.to_numpy(), len(labels)) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("cause", ["delay", "mounting"])
def test_an_offset_that_all_boxes_share_is_no_miss(cause):
    people = pl.concat(track(f"p{x}", "adult", [(0, x, 7), (4, x + (-1) ** x * 5, 7)]) for x in range(0, 60, 9))
    # A box that is 0.3 s old has moved on with the ego.
    offset = 0.3 * (10 - pl.col("heading").cos() * 1.25) if cause == "delay" else 1.4
    found = perfect_detections(people).with_columns(pl.col("x") + offset)
    table = detection_table(record([(0, 0, 0), (4, 40, 0)], people, detections=found), people)
    assert outcomes(table) == {"found": len(people)}
    errors = table.select((pl.col("error_along") ** 2 + pl.col("error_across") ** 2).sqrt()).to_series()
    assert errors.mean() == pytest.approx(people.select(offset).to_series().mean())


def test_the_scatter_of_a_noisy_detector_is_no_miss():
    people = pl.concat(track(f"p{y}", "adult", [(0, 20, y), (4, 20, y)]) for y in range(-15, 16, 5))
    noise = np.random.default_rng(0).normal(0, 0.6, (2, len(people)))
    found = perfect_detections(people).with_columns(pl.col("x") + noise[0], pl.col("y") + noise[1])
    assert outcomes(table_of(people, found))["found"] > 0.97 * len(people)


def test_low_scores_count_as_far_down_as_they_are_mostly_right():
    phantom, car = track("", "adult", [(0, 9, 9), (4, 9, 9)]), track("car", "car", [(0, 30, -9), (4, 30, -9)])
    found = [perfect_detections(*each) for each in ((AHEAD, 0.3), (phantom, 0.2), (car, 0.6))]
    table = table_of(pl.concat([AHEAD, car]), pl.concat(found))
    assert outcomes(operating_point(table)) == {"found": 82}
    assert set(operating_point(table).drop_nulls("score")["id", "score"].rows()) == {("ahead", 0.9), ("car", 0.6)}
    assert "pedestrian detections that score 0.30 to 0.5, 100% are right" in "".join(score_notes(table))
