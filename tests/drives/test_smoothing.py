"""Smoothing removes a log's jitter, and keeps what really happened."""

import numpy as np
import polars as pl
import pytest
from drives.synthetic import record, track

from jaywalk.scenarios.drives.smoothing import smoothed, with_separate_visits

EGO = [(0, 0, 0), (10, 100, 0)]


def jittered(labels, sigma, seed=0):
    noise = np.random.default_rng(seed).normal(0, sigma, (3, len(labels)))
    return labels.with_columns(
        x=labels["x"] + noise[0], y=labels["y"] + noise[1], heading=labels["heading"] + noise[2] / 4
    )


def motion_of(labels, ego=EGO):
    return smoothed(record(ego, labels)).filter(pl.col("id") != "ego")


def furthest(motion, truth):
    joined = motion.join(truth.with_columns(pl.col("time").round(6)), on="time")
    return np.hypot(joined["x"] - joined["x_right"], joined["y"] - joined["y_right"]).max()


@pytest.mark.parametrize("seed", range(5))
def test_a_parked_car_stands_still_although_its_labels_jitter_and_drift(seed):
    labels = jittered(track("car", "car", [(0, 62, -3), (6, 60, -3)], heading=0.0), 0.12, seed)
    motion = motion_of(labels)
    assert motion.select("x", "y", "heading", "vx", "vy").unique().rows() == [
        pytest.approx((60.3, -3, 0, 0, 0), abs=0.2)
    ]


def test_a_parked_car_whose_track_slides_sideways_and_back_stands_still():
    labels = track("car", "car", [(0, 9, -3), (3, 9.3, -4.5), (6, 9, -3)], heading=0.0)
    assert motion_of(labels, [(0, 0, 0), (6, 0, 0)]).select("x", "y").n_unique() == 1


@pytest.mark.parametrize(
    ("kind", "waypoints"),
    [
        ("adult", [(0, 30, -5), (0.8, 30, -4)]),
        ("adult", [(0, 90, -5), (10, 90, -1)]),
        ("child", [(0, 60, -4), (4, 60, -4), (5, 60, -2.5)]),
        ("car", [(0, 12, 3), (0.3, 15, 3)]),
        ("car", [(0, 100, 3), (10, 20, 3)]),
    ],
)
def test_short_slow_and_late_journeys_are_kept(kind, waypoints):
    labels = track("a", kind, waypoints)
    assert furthest(motion_of(labels), labels) < 0.25


def test_a_car_that_moves_up_in_a_queue_stands_before_and_after():
    truth = track("lead", "car", [(0, 8, 0), (4, 8, 0), (6, 10, 0), (10, 10, 0)])
    motion = motion_of(jittered(truth, 0.04), [(0, 0, 0), (5, 0, 0), (7, 2, 0), (10, 2, 0)])
    assert furthest(motion, truth) < 0.25
    for first, last, x in ((0.5, 3, 8), (7, 9.5, 10)):
        stop = motion.filter(pl.col("time").is_between(first, last))
        assert stop.select("x", "vx").unique().rows() == [pytest.approx((x, 0), abs=0.05)]


def test_a_walkers_speed_is_recovered_from_noisy_labels_with_an_outlier():
    truth = track("walker", "adult", [(0, 50, -7), (10, 50, 7)])
    labels = jittered(truth, 0.05).with_columns(x=pl.col("x") + 6 * (pl.col("time") == 5))
    motion = motion_of(labels)
    assert furthest(motion, truth) < 0.15
    assert np.abs(motion["vy"] - 1.4).max() < 0.2


def test_a_box_that_is_flipped_now_and_then_does_not_spin():
    labels = track("car", "car", [(0, 90, 3), (8, 10, 3)])
    flipped = labels.with_columns(pl.col("heading") - np.pi * (pl.int_range(pl.len()) % 4 == 0))
    assert np.cos(motion_of(flipped)["heading"]).max() == pytest.approx(-1)


@pytest.mark.parametrize("rate", [2, 10, 30])
def test_any_rate_gives_the_same_steps(rate):
    motion = motion_of(track("a", "cyclist", [(1, 20, -2), (9, 60, -2)], rate=rate))
    np.testing.assert_allclose(motion["time"], np.arange(10, 91) / 10)
    np.testing.assert_allclose(motion["x"], 15 + 5 * motion["time"], atol=1e-6)


def test_an_id_that_is_used_again_elsewhere_is_another_actor():
    visits = [[(0, 10, 5), (1, 11, 5)], [(6, 70, -5), (7, 71, -5)], [(7.1, 20, 9), (8, 21, 9)]]
    hidden_for_a_while = [track("8", "car", each) for each in ([(0, 40, 3), (1, 40, 3)], [(8, 40, 3), (9, 40, 3)])]
    drive = with_separate_visits(record(EGO, *(track("7", "adult", each) for each in visits), *hidden_for_a_while))
    spans = smoothed(drive).group_by("id", maintain_order=True).agg(pl.min("time"), last=pl.max("time"))
    assert spans.rows() == [("7", 0, 1), ("7 (2)", 6, 7), ("7 (3)", 7.1, 8), ("8", 0, 9), ("ego", 0, 10)]


def test_a_drive_without_objects_has_only_its_ego():
    assert smoothed(record(EGO))["id"].unique().to_list() == ["ego"]


def test_the_ego_starts_and_ends_where_it_was_recorded_to():
    """Some logs were filtered in a way that halves the speed at both ends."""
    times = np.arange(101) / 10
    x = np.cumsum(np.minimum(0.5 + np.minimum(times, 10 - times), 1))
    ego = smoothed(record(np.column_stack([times, x, 0 * x])))
    assert (ego["x"][0], ego["x"][-1]) == pytest.approx((x[0], x[-1]), abs=0.15)


def test_one_wild_label_does_not_split_an_actor():
    labels = track("7", "adult", [(0, 60, -5), (8, 60, 5)])
    labels[40, "x"] = 0.0
    motion = smoothed(with_separate_visits(record(EGO, labels))).filter(pl.col("id") != "ego")
    assert motion["id"].to_list() == ["7"] * 81
    np.testing.assert_allclose(motion["x"], 60, atol=1e-6)
