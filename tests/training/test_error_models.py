"""The surrogate, fitted to logs of a detector whose errors are known."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from drives.synthetic import imported, perfect_detections, record, street, track

import jaywalk
from jaywalk.core.records import Ego
from jaywalk.core.world.kinds import Kind
from jaywalk.logs.importing import tables_of
from jaywalk.loop.surrogate import model as at
from jaywalk.loop.surrogate.detections import Actors, DetectionSampler
from jaywalk.loop.surrogate.model import cell_of, cells_of, parse_model
from jaywalk.loop.surrogate.positions import BoxSampler
from jaywalk.loop.surrogate.thin_data import thinnest
from jaywalk.scenarios.drives.detections import detection_table
from jaywalk.scenarios.drives.record import LabelledView
from jaywalk.scenarios.drives.smoothing import smoothed
from jaywalk.training.errors.recorded import fit_to_tables
from jaywalk.training.errors.validation import cross_validate

VIEW = LabelledView(90, 45)
ROUTE = np.array([[0.0, 0, 0, 0], [100, 0, 100, 0]])


def standing_crowd(seed, rate=10, seconds=40):
    """Twelve adults before a standing ego. Each is lost for 2 s in every 8, and placed with 0.1 m of noise an axis.

    A false positive stands at (25, 9) for 1 s in every 4.
    """
    random, ends = np.random.default_rng(seed), (0, seconds)
    places = 22 * np.exp(1j * np.linspace(-0.7, 0.15, 12))
    people = [track(f"p{n}", "adult", [(t, z.real, z.imag) for t in ends], rate=rate) for n, z in enumerate(places)]
    seen = pl.concat(each.filter((pl.col("time") + 8 * random.random()) % 8 >= 2) for each in people)
    seen = seen.with_columns(seen[axis] + random.normal(0, 0.1, len(seen)) for axis in "xy")
    false = track("", "adult", [(t, 25, 9) for t in ends], rate=rate).filter((pl.col("time") + 0.01) % 4 < 1)
    ego = track("ego", "car", [(t, 0, 0) for t in ends], rate=rate)
    return record(ego, *people, detections=perfect_detections(pl.concat([seen, false]), 0.8), view=VIEW)


def table_of(drive):
    return detection_table(drive, smoothed(drive))


def draws(model, kind, x, y, share=1.0, steps=300):
    """Return the detections of one actor that stands before a standing ego, as (step, actor id, x, y)."""
    columns = np.array([kind]), np.array([[x, y, 0.0]]), np.zeros(1), np.array([[4.4, 1.8, 1.5]]), np.array([share])
    actors, ego, rows = Actors(*columns, np.ones((1, 1), bool)), Ego(0.0, 0.0, 0.0, 0.0), []
    detector, locator = DetectionSampler(model, 1, 1, ROUTE), BoxSampler(model, 100, 1)
    for step in range(steps):
        found, ids = detector.draw(actors, ego, 0, step)
        places = locator.draw(actors, ego, 0, step, found, ids)[0]
        rows += [(step, actor, *place) for actor, place in zip(ids, places, strict=True)]
    return np.reshape(rows, (-1, 4))


@pytest.mark.parametrize("rate", [2, 20])
def test_held_out_errors_are_the_known_ones_at_any_rate(rate):
    figures = cross_validate([table_of(standing_crowd(seed, rate)) for seed in range(2)], VIEW)
    overall = {each.measure: each for each in figures if each.category == "all"}
    # The mean length of a normal vector in the plane is 1.25 of an axis's deviation.
    known = {"recall": 0.75, "position_error": 0.125, "gap_seconds": 2, "score": 0.8, "false_positives_per_frame": 0.25}
    for measure, value in known.items():
        assert overall[measure].real == pytest.approx(value, rel=0.06)
        assert overall[measure].modelled == pytest.approx(value, rel=0.07 if measure == "recall" else 0.3)
    assert overall["false_positive_seconds"].modelled == pytest.approx(1, rel=0.3)


def test_a_drive_is_never_tested_with_its_own_errors():
    blind = standing_crowd(1, seconds=8)
    blind = replace(blind, detections=blind.detections.filter(pl.col("y") > 8))
    perfect = street(detections=perfect_detections(street().objects))
    figures = cross_validate([table_of(blind), table_of(perfect)], LabelledView(90, 45))
    cars = next(each for each in figures if (each.measure, each.category) == ("recall", "car"))
    assert cars.real == 1 and cars.modelled < 0.02 and cars.agreement == "off"


def test_nothing_is_detected_when_hidden_or_outside_the_view():
    model = fit_to_tables([table_of(standing_crowd(0))])
    assert (draws(model, Kind.CHILD, 20, 0)[:, 1] == 0).mean() > 0.4
    for x, y, share in ((20, 0, 0.0), (10, 12, 1.0), (50, 0, 1.0)):
        rows = draws(model, Kind.ADULT, x, y, share)
        assert len(rows) and (rows[:, 1] == -1).all() and (np.abs(rows[:, 3]) <= rows[:, 2]).all()


def test_a_perfect_detector_stays_perfect_even_for_kinds_that_it_never_saw():
    cars = street().objects.filter(pl.col("kind") != "adult")
    table = tables_of(record([(0, 0, 0), (10, 100, 0)], cars, detections=perfect_detections(cars)))["detections"]
    rows = draws(parse_model(fit_to_tables([table]).as_bytes(), ""), Kind.CHILD, 15, 2)
    assert len(rows) > 290 and np.abs(rows[:, 1:] - (0, 15, 2)).max() < 0.01
    assert not len(draws(fit_to_tables([table.filter(outcome="frame")]), Kind.CAR, 15, 2))


def test_outliers_keep_their_direction_and_second_boxes_stay_on_their_actor():
    car = track("car", "car", [(0, 15, -3), (40, 15, -3)])
    slid = car.with_columns(pl.col("x") + 1.5 * (pl.int_range(pl.len()) % 10 == 0))
    second = perfect_detections(car.with_columns(pl.col("x") - 1).gather_every(4, 1), 0.6)
    drive = record([(0, 0, 0), (40, 0, 0)], car, detections=pl.concat([perfect_detections(slid), second]))
    rows = draws(fit_to_tables([table_of(drive)]), Kind.CAR, 30, 4, steps=1000)
    own, false = (rows[rows[:, 1] == each, 2:] - (30, 4) for each in (0, -1))
    assert (own[:, 0] > 1).mean() == pytest.approx(0.1, abs=0.03) and np.abs(own[:, 1]).max() < 0.02
    assert len(false) == pytest.approx(250, rel=0.2) and np.abs(false - (-1, 0)).max() < 0.01


def test_the_cells_of_the_fit_are_those_of_the_kernels():
    shares, ranges = np.meshgrid([0, 0.05, *at.SHARES, 1], [0, *at.RANGES, 79])
    kinds = np.arange(shares.size) % len(Kind)
    expected = [cell_of(*each, True, 2) for each in zip(kinds, shares.ravel(), ranges.ravel(), strict=True)]
    assert cells_of(kinds, shares.ravel(), ranges.ravel(), np.ones(len(kinds)), 2).tolist() == expected


@pytest.mark.slow
def test_the_command_writes_a_stack_whose_results_say_where_the_data_were_thin(cli):
    imported(standing_crowd(0, seconds=16), Path("drive"))
    code, fitted, _ = cli("train", "error-model", "--log", "drive", "--out", "made", "--json")
    assert (code, fitted["held_out"], fitted["fov_deg"], fitted["range"]) == (0, "blocks", 90, 45)
    Path("made").rename("fit")
    assert "With only one drive" in Path("fit/report.html").read_text()
    assert json.loads(Path("fit/manifest.json").read_text())["figures"] == fitted["figures"]
    adult = {"duration": 3, "ego": {"kph": 0}, "actors": {"a": {"kind": "adult", "at": {"s": 24}}}}
    run = jaywalk.run(adult, stack="fit/stack.yaml", agent="cruise")
    assert run.as_json()["detections"] == "modelled" and "thin_data" not in run.as_json()
    assert run.episode.recording.setup.rig.cameras[0].fov_deg == 90
    actors = {"a": {"kind": "adult", "at": {"s": 4, "d": 1.7}}, "b": {"kind": "child", "at": {"s": 9}}}
    night = {"duration": 2, "ego": {"kph": 30}, "actors": actors, "weather": {"light": "night", "rain": 0.5}}
    system = {"stack": "fit/stack.yaml", "agent": "cruise"}
    run = jaywalk.run(night, **system)
    thin = ["adults at under 6 m (none)", "adults at 6 to 12 m (none)", "children (none)"]
    thin += ["night (none known)", "rain (none known)"]
    assert run.as_json()["thin_data"] == thin
    assert ", ".join(thin) in jaywalk.explain(run).story[-1]
    assert jaywalk.study(night, seeds=1, workers=1, report=False, **system).arms[0].thin_data == sorted(thin)
    assert "thin_data" not in jaywalk.run(night, stack="surrogate").as_json()
    assert jaywalk.run("drive/scenario.yaml", **system).errors.detection.recall == pytest.approx(0.75, abs=0.15)


def test_bad_input_is_named(cli):
    imported(street(), Path("bare"))
    for options, message in (
        (("--log", "bare"), "no detections in bare"),
        (("--log", "bare", "--detections", "x"), "bare is imported"),
        (("--log", "bare", "--stack", "lidar"), "--stack does not go with --log"),
        (("--log", "bare", "kerb-wait"), "a scenario does not go with --log"),
        (("--detections", "x"), "--detections needs --log"),
        (("--log", "bare", "--detections", "x", "--detections", "y"), "2 times for 1 log"),
        (("--log", "absent"), "no such file"),
    ):
        code, _, said = cli("train", "error-model", *options, "--out", "fit")
        assert code == 2 and message in " ".join(said.split()) and not Path("fit").exists()


def test_the_bundled_model_puts_little_in_an_empty_lane_and_keeps_a_parked_car_beside_it():
    rows = draws(parse_model(at.BUNDLED_MODEL.read_bytes(), ""), Kind.CAR, 15, -3, share=0.7, steps=3000)
    own, false = rows[rows[:, 1] == 0], rows[rows[:, 1] == -1]
    in_lane = (np.abs(false[:, 3]) < 1.2) & (false[:, 2] > 0) & (false[:, 2] < 30)
    # fusion has about 3 such false positives in as many steps.
    assert len(false) > 1000 and in_lane.sum() < 10
    assert (np.abs(own[:, 2] - 15) > 0.5).sum() > 5 * (np.abs(own[:, 3] + 3) > 0.5).sum()


@pytest.mark.parametrize("kind", ["obstacle", "bus", "adult"])
def test_missing_obstacles_or_far_people_does_not_make_a_model_blind_to_near_people(kind):
    cars = [track(f"car {x}", "car", [(0, x, -x / 3), (20, x + 8, -x / 3)]) for x in (5, 15, 30)]
    missed = track("missed", kind, [(0, x := 45 if kind == "adult" else 15, 5), (20, x, 5)])
    drive = record([(0, 0, 0), (20, 0, 0)], *cars, missed, detections=perfect_detections(pl.concat(cars)))
    model = fit_to_tables([table_of(drive)])
    assert len(draws(model, Kind.ADULT, 15, 0)) > 240 and len(draws(model, Kind[kind.upper()], x, 5)) < 15


def passing(seen, people=None):
    """Return a model of a detector that passes two rows of people, and finds the labels for which `seen` holds."""
    if people is None:
        places = [(x, y) for x in range(30, 200, 12) for y in (-4, 7)]
        people = pl.concat(track(f"{x} {y}", "adult", [(0, x + y, y), (20, x + y, y)]) for x, y in places)
    found = perfect_detections(people.filter(seen))
    return fit_to_tables([table_of(record([(0, 0, 0), (20, 200, 0)], people, detections=found, view=VIEW))])


AHEAD = pl.col("x") - 10 * pl.col("time")


def test_misses_at_the_edge_of_the_view_do_not_hide_a_person_in_the_lane():
    model = passing(pl.col("y").abs() + 1.4 < AHEAD)
    assert len(draws(model, Kind.ADULT, 5, 0)) > 290


def test_a_detectors_range_ends_where_it_did():
    model = passing(AHEAD**2 + pl.col("y") ** 2 < 15**2)
    assert len(draws(model, Kind.ADULT, 14.5, 0)) > 290 and not len(draws(model, Kind.ADULT, 15.5, 0))


def test_missing_seated_people_does_not_lose_those_who_stand():
    people = pl.concat(track(f"p{x}", "adult", [(0, x, 3), (20, x, 3)]) for x in range(50, 200, 20))
    people = people.with_columns(height=pl.when(pl.col("x") < 120).then(1.2).otherwise("height"))
    assert len(draws(passing(pl.col("height") > 1.4, people), Kind.ADULT, 15, 0)) > 290


def test_plain_noise_is_not_counted_again_as_outliers():
    car = track("car", "car", [(0, 15, 0), (100, 15, 0)])
    noise = np.random.default_rng(0).normal(0, 0.4, (2, len(car)))
    found = perfect_detections(car).with_columns(pl.col("x") + noise[0], pl.col("y") + noise[1])
    model = fit_to_tables([table_of(record([(0, 0, 0), (100, 0, 0)], car, detections=found))])
    assert draws(model, Kind.CAR, 15, 0, steps=2000)[:, 2:].std(axis=0) == pytest.approx([0.4, 0.4], rel=0.08)


def test_a_study_names_each_thin_kind_once():
    phrases = ["cars (at most 9 at any range)", "cars (at most 6 at any range)", "vans (at most 2 at any range)"]
    assert thinnest([*phrases, "vans (none)"]) == [phrases[1], "vans (none)"]


def test_a_model_keeps_the_offset_of_what_is_ahead():
    people = pl.concat(track(f"p{x}", "adult", [(0, x, 7), (20, x, 7)]) for x in range(20, 200, 15))
    late = perfect_detections(people).with_columns(pl.col("x") + 2)
    model = fit_to_tables([table_of(record([(0, 0, 0), (20, 200, 0)], people, detections=late))])
    assert draws(model, Kind.ADULT, 8, 0)[:, 2].mean() == pytest.approx(10, abs=0.4)
