"""False positives have a unit and agree with the tables, and the objects that matter have figures of their own."""

import numpy as np
import polars as pl
import pytest

import jaywalk
from jaywalk import Fault
from jaywalk.report.wording import error_table


@pytest.mark.parametrize("stack", ["surrogate", "fusion"])
def test_the_counts_are_those_of_the_tables(stack):
    run = jaywalk.run(stack=stack)
    (detection, tracking), tracks = (run.errors.detection, run.errors.tracking), run.tables["tracks"]
    false, km = tracks.filter(pl.col("actor").is_null()), np.ptp(run.tables["ego"]["station"].to_numpy()) / 1000
    assert detection.ghosts == run.tables["detections"]["actor"].null_count() > 0
    assert detection.duplicates == run.tables["detections"]["duplicate"].sum()
    assert (tracking.ghosts, tracking.false_tracks) == (len(false), false["track"].n_unique())
    assert tracking.duplicate_tracks == tracks.filter("duplicate")["track"].n_unique()
    assert tracking.false_tracks_per_km == pytest.approx(tracking.false_tracks / km, rel=1e-3)
    assert f"tracks: {tracking.false_tracks} ({tracking.false_tracks_per_km:.0f} per km)" in error_table(run).note


def test_false_tracks_in_the_path_are_counted_apart():
    options = {"stack": "ideal", "use": {"tracking": "pc3t"}, "agent": "cruise", "faults": {"detection.ghosts": 3}}
    run = jaywalk.run({"ego": {"kph": 20, "distance": 60}, "road": {"scenery": "open"}}, **options)
    ego, tracking = run.tables["ego"], run.errors.tracking
    beside = run.tables["tracks"].group_by("track").agg((pl.col("y") - ego["y"][0]).abs().min())["y"]
    assert (beside < 1.3).sum() <= tracking.false_tracks_in_path <= (beside < 1.7).sum() < tracking.false_tracks
    assert tracking.false_tracks_in_path > 0


def test_a_standing_ego_has_no_figure_per_km():
    assert (
        jaywalk.run({"duration": 1, "ego": {"kph": 0}}, stack="surrogate").errors.tracking.false_tracks_per_km is None
    )


def test_parked_cars_do_not_count_among_the_objects_that_matter():
    actors = {
        "parked": {"kind": "car", "at": {"s": 20, "d": -2.8}},
        "waiting": {"kind": "adult", "at": {"s": 12, "d": -2.5}},
        "stalled": {"kind": "car", "at": {"s": 30}},
        "passing": {"kind": "car", "at": {"s": 10, "d": 3.5}, "kph": 10},
    }
    faults = [Fault(kind="localization.range_bias", value=2, actor="parked")]
    run = jaywalk.run({"duration": 1, "ego": {"kph": 0}, "actors": actors}, stack="ideal", faults=faults)
    assert (run.errors.localization.mae, run.relevant_errors.localization.mae) == pytest.approx((0.5, 0))
    assert (run.errors.detection.samples, run.relevant_errors.detection.samples) == (44, 33)
