"""Changes to recorded actors, and the parameters that set them."""

import shutil

import gymnasium
import numpy as np
import polars as pl
import pytest

import jaywalk
from jaywalk.core.errors import InputError
from jaywalk.experiments.search.space import spaces_of
from jaywalk.scenarios.drives.changes import changed
from jaywalk.scenarios.drives.encounters import describe_actors
from jaywalk.scenarios.drives.smoothing import smoothed
from jaywalk.scenarios.drives.spec import DriveSpec
from jaywalk.scenarios.logical import LogicalScenario
from jaywalk.scenarios.suites import gather
from tests.drives import synthetic
from tests.drives.synthetic import track

UUID = "3f2a9c1e-77aa-4b10-9d2e-0123456789ab"
QUICK = {"stack": "ideal", "agent": "log"}


def crossing():
    """The ego's centre is at x = 10 t. The walker is on its line at x = 60 at 4 s, 1.8 s before its bumper."""
    return synthetic.record(
        [(0, 0, 0), (10, 100, 0)],
        track("12", "adult", [(1, 60, -4.5), (7, 60, 4.5)]),
        track("car.7", "car", [(0, 30, -3.5), (10, 30, -3.5)]),
        track(UUID, "cyclist", [(0, 90, 5), (10, 50, 5)]),
    )


@pytest.fixture(scope="module")
def motion():
    return smoothed(crossing())


@pytest.fixture(scope="module")
def scenario(tmp_path_factory):
    return synthetic.imported(crossing(), tmp_path_factory.mktemp("drives") / "high-street")


def rows_of(motion, name, change=None, **keys):
    spec = DriveSpec(objects="", changes={name: change} if change else {}, **keys)
    return changed(motion, spec).filter(pl.col("id") == name)


def at(rows, time, *columns):
    return [float(np.interp(time, rows["time"], rows[column])) for column in columns]


@pytest.mark.parametrize(("delay", "span"), [(-1, (0, 7)), (1.25, (1, 8.3))])
def test_a_delayed_actor_is_also_there_whenever_it_was_recorded(motion, delay, span):
    rows = rows_of(motion, "12", {"delay": delay})
    assert (rows["time"][0], rows["time"][-1]) == pytest.approx(span, abs=0.11)
    np.testing.assert_allclose(rows["y"], 1.5 * (rows["time"] - delay - 4), atol=0.1)
    np.testing.assert_allclose(rows["recording_time"], rows["time"] - delay, atol=1e-9)


def test_a_change_of_speed_keeps_the_moment_of_crossing(motion):
    rows = rows_of(motion, "12", {"speed": 2})
    assert at(rows, 4, "y", "vy") + at(rows, 5, "y") == pytest.approx([0, 3, 3], abs=0.11)


def test_a_changed_actor_does_not_vanish_while_it_crosses():
    motion = smoothed(synthetic.record([(0, 0, 0), (10, 100, 0)], track("12", "adult", [(0, 90, -6), (4, 90, 0)])))
    assert rows_of(motion, "12", {"delay": -0.5})["y"][-1] > 3


def test_a_shift_is_along_and_across_the_route():
    northwards = synthetic.record([(0, 0, 0), (10, 0, 100)], track("van", "van", [(0, 3, 50), (10, 3, 50)]))
    rows = rows_of(smoothed(northwards), "van", {"ahead": 7, "left": 2})
    assert at(rows, 5, "x", "y") == pytest.approx([1, 57], abs=0.01)


def test_a_car_that_is_moved_along_a_bend_stays_in_its_lane():
    def round_the_bend(name, head_start):
        return track(
            name,
            "car",
            [(t, 40 * np.sin(a), 40 - 40 * np.cos(a)) for t in np.arange(101) / 10 for a in [t / 5 + head_start]],
        )

    motion = smoothed(synthetic.record(round_the_bend("ego", 0), round_the_bend("lead", 0.5)))
    rows = rows_of(motion, "lead", {"ahead": -10}).filter(pl.col("time").is_between(1, 7))
    np.testing.assert_allclose(np.hypot(rows["x"], rows["y"] - 40), 40, atol=0.15)
    np.testing.assert_allclose(np.arctan2(rows["x"], 40 - rows["y"]), rows["time"] / 5 + 0.25, atol=0.01)


def test_a_faster_ego_starts_from_its_recorded_place(motion):
    rows = rows_of(motion, "ego", start=2, ego_speed=1.5)
    assert at(rows, 2, "x") + at(rows, 4, "x", "vx") == pytest.approx([20, 50, 15], abs=0.05)


def test_actors_are_described_by_how_they_meet_the_ego(motion):
    actors = describe_actors(motion)
    assert actors.select("id", "crosses", "moves").rows() == [
        ("12", True, True),
        (UUID, False, True),
        ("car.7", False, False),
    ]
    assert actors["delay_to_meet"].to_list() == [1.8, None, None]
    assert actors.select("closest", "closest_time").row(2) == (3.5, 3.0)


def test_only_the_parameters_that_are_set_are_listed(scenario):
    settings = {"car.7.left": "1", f"{UUID[:8]}.speed": 2, "12.delay": -1, "12.ahead": 3, "ego_speed": 1.1}
    resolved, values = LogicalScenario.load(scenario).resolve(0, settings)
    assert values.keys() - settings.keys() == {"start", "seconds", "light", "rain", "fog"}
    assert resolved.drive.model_dump(include={"changes", "ego_speed"}, exclude_defaults=True) == {
        "ego_speed": 1.1,
        "changes": {"car.7": {"left": 1}, UUID: {"speed": 2}, "12": {"delay": -1, "ahead": 3}},
    }


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("13.delay", 1, r"no actor '13'. The nearest are 12 \(adult\), 3f2a9c1e \(cyclist\)"),
        ("1.delay", 1, "no actor '1'"),
        ("12.dealy", 1, "Did you mean '12.delay'"),
        ("ego.speed", 1, "ego_speed"),
        ("ego_kph", 30, "Did you mean 'ego_speed'"),
        ("ego_speed", 30, "at most 5, not 30. It is a factor"),
        ("12.delay", "soon", "should be a number"),
    ],
)
def test_a_wrong_parameter_is_explained(scenario, name, value, message):
    with pytest.raises(InputError, match=message):
        jaywalk.load_scenario(scenario, set={name: value})


def test_no_change_keeps_the_digest_and_the_right_delay_hits(scenario):
    plain, unchanged, late = (
        jaywalk.run(scenario, set=settings, **QUICK)
        for settings in ({}, {"12.delay": 0, "12.speed": 1, "ego_speed": 1}, {"12.delay": 1.8})
    )
    assert plain.digest == unchanged.digest
    assert (plain.outcome.ending, late.outcome.ending) == ("goal", "contact")
    assert (late.outcome.time, late.outcome.impact_offset) == pytest.approx((5.75, 0), abs=0.2)


@pytest.mark.slow
def test_a_study_compares_changes_and_tells_drives_apart(scenario, tmp_path):
    copy = shutil.copytree(scenario.parent, tmp_path / "low-street") / scenario.name
    options = {"seeds": 1, "workers": 1, "out": tmp_path / "study", "report": False}
    study = jaywalk.study([scenario, copy], set={"12.delay": [0, 1.8]}, **options, **QUICK)
    assert study.episodes.select("scenario", "collided").rows() == [
        (name, hit) for name in ("high-street", "low-street") for hit in (False, True)
    ]


def test_drives_with_the_same_name_and_file_are_both_kept(scenario, tmp_path):
    copy = shutil.copytree(scenario.parent, tmp_path / "high-street") / scenario.name
    assert len(gather([scenario, copy, scenario], {}).items) == 2


def test_a_search_varies_what_it_is_given_or_else_the_nearest_actors(scenario):
    def axes(settings):
        (space,) = spaces_of(gather([scenario], settings), settings, {})
        return {name: (axis.low, axis.high) for name, axis in space.axes.items()}

    assert axes({"12.ahead": "-5:5", "12.delay": 1}) == {"12.ahead": (-5, 5)}
    assert axes({}) == {"ego_speed": (0.8, 1.3), "12.delay": (-0.2, 3.8), "3f2a9c1e.delay": (-2, 2)}


@pytest.mark.slow
def test_a_sweep_and_a_check_take_an_actors_parameter(scenario, tmp_path):
    options = {"workers": 1, "report": False, **QUICK}
    swept = jaywalk.sweep(scenario, {"12.delay": [0, 1.8]}, seeds=1, out=tmp_path / "sweep", **options)
    assert swept.study.episodes["collided"].to_list() == [False, True]
    with pytest.raises(InputError, match="no actor '13'"):
        jaywalk.sweep(scenario, {"13.delay": [0, 1]}, out=tmp_path / "wrong", **options)
    jaywalk.study(scenario, set={"12.delay": 1.8}, seeds=1, out=tmp_path / "base", **options)
    assert not jaywalk.check(scenario, tmp_path / "base", **options).changed


def test_the_environment_takes_an_actors_parameter(scenario):
    with gymnasium.make("jaywalk/Drive-v0", scenario=scenario, stack="ideal", set={"12.delay": 1}) as env:
        parameters = env.reset(seed=0, options={"set": {"car.7.left": 1}})[1]["parameters"]
    assert (parameters["12.delay"], parameters["car.7.left"]) == (1, 1)


def test_only_a_real_crossing_has_a_delay_to_meet():
    drive = synthetic.record(
        [(0, 0, 0), (10, 100, 0)],
        track("drifts", "van", [(0, 20, -1), (10, 110, 1)]),
        track("crosses behind", "car", [(0, -30, 3), (2, -10, -3), (10, 90, -3)]),
        track("passes, then crosses", "cyclist", [(0, 20, 2), (5, 50, 2), (8, 68, 2), (10, 72, -2)]),
    )
    delays = dict(describe_actors(smoothed(drive)).select("id", "delay_to_meet").rows())
    assert delays == {"drifts": None, "crosses behind": None, "passes, then crosses": pytest.approx(-2.2, abs=0.21)}


@pytest.mark.parametrize(("speed", "note"), [(10, "the scene."), (15, "the scene until 1.0 s.")])
def test_a_changed_actor_never_starts_on_top_of_the_ego(tmp_path, speed, note):
    drive = synthetic.record([(0, 0, 0), (5, 50, 0)], track("lead", "car", [(0, 20, 0), (5, 20 + 5 * speed, 0)]))
    run = jaywalk.run(synthetic.imported(drive, tmp_path / "drive"), set={"lead.ahead": -20}, **QUICK)
    assert run.outcome.ending == "goal"
    assert run.as_json()["notes"][-1].endswith(note)
