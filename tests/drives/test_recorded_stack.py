import gymnasium
import numpy as np
import polars as pl
import pytest

import jaywalk
from jaywalk.attribution.reruns import Reruns
from jaywalk.attribution.shares import Question, attribute
from jaywalk.core.errors import InputError
from jaywalk.core.world.kinds import CATEGORY_NAMES
from jaywalk.core.world.rig import Rig
from jaywalk.logs.importing import tables_of
from jaywalk.report import wording
from jaywalk.scenarios.drives.record import LabelledView
from jaywalk.sim.embedded.simulator import EmbeddedSimulator
from jaywalk.training.errors.recorded import fit_to_tables
from tests.drives.synthetic import imported, perfect_detections, record, street, track

TIME = pl.col("time")
EGO = [(0, 0, 0), (8, 96, 0)]
CROSSING = track("17", "adult", [(0, 62, -7), (8, 62, 4.2)])
PHANTOM = perfect_detections(track("", "adult", [(3.2, 55, 0), (4.4, 55, 0)]))


def flawed(labels):
    """Return detections with a gap, noise, a wrong class, varied scores and a false positive."""
    found = perfect_detections(labels.filter(~(TIME.is_between(1.95, 3.05) & (pl.col("id") == "walker"))))
    draws = np.random.default_rng(0).uniform(-1, 1, (4, len(found)))
    found = found.with_columns(
        pl.col("x") + 0.5 * draws[0],
        pl.col("y") + 0.2 * draws[1],
        pl.col("heading") + 0.1 * draws[2],
        score=0.8 + 0.15 * draws[3],
        category=pl.when(TIME == 5, category="pedestrian").then(pl.lit("cyclist")).otherwise("category"),
    )
    return pl.concat([found, perfect_detections(track("", "car", [(1, 40, 9), (1.5, 40, 9)]))])


@pytest.fixture(scope="module")
def found():
    return flawed(street().objects)


@pytest.fixture(scope="module")
def scenario(found, tmp_path_factory):
    return imported(street(detections=found), tmp_path_factory.mktemp("street") / "drive")


def shares_of(run, measure):
    return attribute(Question(Reruns(run.episode.spec, EmbeddedSimulator()), measure))


def crossing(folder, found, victim=CROSSING, **keys):
    return imported(record(EGO, victim, detections=found, **keys), folder / "drive")


def test_the_recorded_driving_gets_the_logs_detections(scenario, found):
    run = jaywalk.run(scenario, stack="recorded", agent="log")
    got = run.tables["detections"].sort("step", "score", "x")
    logged = found.with_columns(step=(TIME * 10).round().cast(int)).filter(pl.col("step") <= run.timing.steps)
    logged = logged.sort("step", "score", "x")
    assert got.select("step", "category", "score").rows() == logged.select("step", "category", "score").rows()
    assert np.abs(got.select("x", "y").to_numpy() - logged.select("x", "y").to_numpy()).max() < 0.03
    assert got["actor"].null_count() == 6 and set(got["category"]) <= set(CATEGORY_NAMES)
    assert (run.as_json()["detections"], run.as_json()["error_sources"]["modelled_steps"]) == ("recorded", 0)


def test_a_retimed_actor_has_the_errors_of_its_own_recording(scenario):
    run = jaywalk.run(scenario, stack="recorded", agent="log", set={"walker.delay": 0.5})
    walker = run.tables["actors"].filter(name="walker")["actor"][0]
    seen = set(run.tables["detections"].filter(actor=walker)["step"])
    assert sorted(set(range(10, 45)) - seen) == list(range(25, 36))


def test_the_model_takes_over_for_a_late_ego_and_says_so(scenario):
    keys = {"stack": "recorded", "agent": "log", "set": {"ego_speed": 0.6}}
    run = jaywalk.run(scenario, **keys)
    sources, van = run.error_sources, run.tables["actors"].filter(name="parked")
    assert (van["errors"][0], van["errors"][70]) == ("recorded", "modelled")
    assert sources.modelled_actor_steps == (run.tables["actors"]["errors"] == "modelled").sum() > 50
    assert 0 < sources.modelled_false_positive_steps < sources.modelled_steps < sources.steps
    assert f"in {sources.modelled_steps} of {sources.steps} steps" in wording.error_table(run).note
    assert run.errors.detection.recall > 0.85
    assert jaywalk.run(scenario, **keys).tables["detections"].equals(run.tables["detections"])


def test_the_fallback_is_a_model_of_that_detector(tmp_path):
    car = track("car", "car", [(0, 100, 4), (8, 100, 4)])
    path = crossing(tmp_path, perfect_detections(car).with_columns(pl.col("x") + 1.5), car)
    run = jaywalk.run(path, stack="recorded", agent="log", set={"car.ahead": -35})
    assert run.error_sources.recorded_actor_steps == 0
    assert run.tables["detections"].filter(pl.col("step") < 40)["x"].median() == pytest.approx(66.5, abs=0.3)


def test_the_oracles_keep_to_the_detectors_view(tmp_path):
    path = crossing(tmp_path, perfect_detections(CROSSING), view=LabelledView(80, 40))
    steps = [
        jaywalk.run(path, stack="recorded", agent="log", repairs=repairs).tables["detections"]["step"].to_list()
        for repairs in ([], ["detection", "localization"])
    ]
    assert steps[0] == steps[1] and steps[0][0] == 19


@pytest.mark.parametrize("rate", [2, 5, 20])
def test_a_detector_at_another_rate_feeds_the_tracker_each_frame_once(tmp_path, rate):
    walker = track("walker", "adult", [(0, 70, 5), (8, 58, 5)], rate=rate)
    times = walker["time"].to_numpy()
    flicker = perfect_detections(track("", "adult", [(3, 60, -8), (3, 60, -8)]))
    found = pl.concat([perfect_detections(walker), flicker])
    run = jaywalk.run(crossing(tmp_path, found, walker, detection_times=times), stack="recorded", agent="log")
    tracks = run.tables["tracks"].filter(pl.col("step") >= 25)
    assert (run.errors.detection.recall, run.error_sources.modelled_steps, run.errors.tracking.false_tracks) == (
        1,
        0,
        0,
    )
    assert tracks["step"].to_list() == list(range(25, run.timing.steps + 1))
    assert (tracks["x"] - (70 - 0.15 * tracks["step"])).abs().max() < 0.15


@pytest.mark.slow
def test_a_gap_is_blamed_on_detection(tmp_path):
    run = jaywalk.run(
        crossing(tmp_path, perfect_detections(CROSSING).filter(TIME > 4.5)),
        stack="recorded",
        set={"start": 2, "seconds": 4},
        out=tmp_path / "run",
        report=False,
    )
    why = jaywalk.explain(run.out)
    assert (why.cause, why.subject) == ("detection", "adult 17")
    assert "The errors about adult 17 are those that the drive's detector made" in " ".join(why.story)
    assert why.as_json()["error_sources"]["victim_modelled_steps"] == 0


@pytest.mark.slow
def test_a_range_bias_is_blamed_on_localization(tmp_path):
    car = track("car", "car", [(0, 100.6, 0), (8, 100.6, 0)])
    ego = [(0, 0, 0), (7, 84, 0), (8, 96, 0)]
    found = perfect_detections(car).with_columns(pl.col("x") + 5)
    run = jaywalk.run(
        imported(record(ego, car, detections=found), tmp_path / "drive"),
        stack="recorded",
        set={"car.ahead": -2, "start": 3},
    )
    assert shares_of(run, "harm").cause == "localization"


@pytest.mark.slow
def test_a_phantom_is_blamed_on_detection(tmp_path):
    parked = track("parked", "car", [(0, 30, -4), (8, 30, -4)])
    run = jaywalk.run(crossing(tmp_path, pl.concat([perfect_detections(parked), PHANTOM]), parked), stack="recorded")
    why = shares_of(run, "needless_brakes")
    assert run.outcome.needless_brakes == 1
    assert "detection" in (why.cause, *why.tied) and ["detection"] in why.causes


def test_faults_act_on_recorded_detections_but_not_on_sensors(scenario):
    run = jaywalk.run(scenario, stack="recorded", agent="log", faults={"detection.miss": 0.5})
    assert 0.25 < run.errors.detection.recall < 0.7
    with pytest.raises(InputError, match="reads no camera"):
        jaywalk.run(scenario, stack="recorded", faults={"detection.blur": 2})


def test_a_study_sums_the_modelled_steps(scenario, tmp_path):
    keys = {"seeds": 2, "workers": 1, "report": False, "set": {"ego_speed": 0.6}, "agent": "log"}
    study = jaywalk.study(scenario, stack=["recorded", "ideal"], out=tmp_path / "study", **keys)
    recorded, ideal = study.arms
    assert recorded.error_sources["modelled_steps"] == study.episodes["sources_modelled_steps"].sum() > 0
    assert ideal.error_sources is None and len(wording.study_tables(study)[1].rows) == 1


def test_the_environment_runs_on_it(scenario):
    with gymnasium.make("jaywalk/Drive-v0", scenario=scenario, stack="recorded") as env:
        env.reset(seed=0)
        assert not any(env.step(np.zeros(env.action_space.shape, np.float32))[2] for _ in range(5))


def test_a_scenario_without_detections_is_refused_before_anything_runs(tmp_path):
    with pytest.raises(InputError, match="is no imported drive"):
        jaywalk.run(stack="recorded", out=tmp_path / "run")
    with pytest.raises(InputError, match="has no detections"):
        jaywalk.study(imported(street(), tmp_path / "drive"), stack="recorded", out=tmp_path / "study")
    assert [each.name for each in tmp_path.iterdir()] == ["drive"]


def test_import_says_if_most_true_detections_score_too_low(tmp_path):
    phantom = track("", "adult", [(0, 70, 20), (8, 70, 20)])
    assert "score below 0.5" in crossing(tmp_path, perfect_detections(pl.concat([CROSSING, phantom]), 0.3)).read_text()


def test_a_model_that_was_trained_with_its_own_rig_can_stand_in(tmp_path):
    scenario = crossing(tmp_path, perfect_detections(CROSSING))
    cars = street().objects.filter(pl.col("kind") != "adult")
    blind = fit_to_tables([tables_of(street(detections=perfect_detections(cars)))["detections"]])
    (model := tmp_path / "blind.npz").write_bytes(blind.as_bytes(Rig.of(cameras=[])))
    use = {"detection": {"use": "recorded", "model": str(model)}}
    run = jaywalk.run(scenario, stack="recorded", agent="log", use=use, set={"17.ahead": -45})
    assert run.error_sources.modelled_actor_steps > 50 and run.errors.detection.recall < 0.1


def test_another_rig_is_refused(scenario):
    with pytest.raises(InputError, match="cannot be changed"):
        jaywalk.run(scenario, stack={"extends": "recorded", "rig": {"lidar": {"range": 30}}})


def test_a_stage_that_reads_sensors_is_refused(scenario):
    for role, name in (("detection", "lidar"), ("localization", "box-fit")):
        with pytest.raises(InputError, match="recorded"):
            jaywalk.run(scenario, stack="recorded", use={role: name})
