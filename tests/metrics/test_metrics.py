import numpy as np
import pytest
from hypothesis import given, strategies as st
from trackeval.metrics import CLEAR, HOTA, Identity

import jaywalk
from jaywalk.experiments.studies.statistics import estimate, rate, rate_difference
from jaywalk.metrics.mot import Overlap, score_tracking
from jaywalk.metrics.reductions import average_precision
from jaywalk.metrics.safety import fatality_risk
from jaywalk.metrics.samples import forecast_errors

WALKER = {
    "road": {"scenery": "open"},
    "ego": {"kph": 0},
    "duration": 6,
    "actors": {"a": {"kind": "adult", "at": {"s": 10, "d": -3}, "kph": 3.6}},
}


@given(st.integers(0, 10**6))
def test_tracking_scores_agree_with_trackeval(seed):
    rng, steps = np.random.default_rng(seed), []
    liking = rng.random((5, 8))
    for _ in range(30):
        objects, tracks = np.flatnonzero(rng.random(5) < 0.6), np.flatnonzero(rng.random(8) < 0.35)
        similarity = np.clip(liking + rng.normal(0, 0.25, liking.shape), 0, 0.999)
        steps.append(Overlap(objects, tracks, similarity[np.ix_(objects, tracks)]))
    data = {
        "num_timesteps": len(steps),
        "num_gt_ids": 5,
        "num_tracker_ids": 8,
        "num_gt_dets": sum(len(step.objects) for step in steps),
        "num_tracker_dets": sum(len(step.tracks) for step in steps),
        "gt_ids": [step.objects for step in steps],
        "tracker_ids": [step.tracks for step in steps],
        "similarity_scores": [step.similarity for step in steps],
    }
    ours, quiet = score_tracking(steps, 5, 8), {"PRINT_CONFIG": False}
    clear, kinds = CLEAR(quiet).eval_sequence(data), [event.kind for event in ours.events]
    scores = ours.tally.scores()
    assert scores["mota"] == pytest.approx(clear["MOTA"])
    assert (kinds.count("switch"), kinds.count("break")) == (clear["IDSW"], clear["Frag"])
    assert scores["idf1"] == pytest.approx(Identity(quiet).eval_sequence(data)["IDF1"])
    assert scores["hota"] == pytest.approx(HOTA().eval_sequence(data)["HOTA"].mean())


def test_average_precision_of_a_known_ranking():
    assert average_precision(np.array([0.9, 0.7, 0.5]), np.array([0.8, 0.1]), 4) == pytest.approx((1 + 0.75 + 0.75) / 4)
    assert average_precision(np.empty(0), np.array([0.8]), 4) == 0
    assert average_precision(np.empty(0), np.empty(0), 0) is None


def test_forecast_errors_of_known_modes():
    paths = np.zeros((1, 2, 2, 2))
    paths[0, :, :, 0] = [[1, 5], [4, 3]]
    forecasts = jaywalk.Forecasts(paths, np.array([[0.7, 0.3]]), np.ones((1, 2, 2)))
    assert forecast_errors(forecasts, np.zeros((1, 2, 2)))[0] == pytest.approx([3, 5, 3, 3, 1, 3 + 0.7**2])


def test_oracles_make_no_errors():
    errors = jaywalk.run(WALKER, stack="ideal").errors
    assert (errors.detection.ap, errors.detection.delay, errors.detection.ghosts) == (1, 0, 0)
    assert (errors.localization.mae, errors.tracking.mota, errors.tracking.hota, errors.tracking.idf1) == (0, 1, 1, 1)
    # The first of the 41 forecasts knows no velocity, and the others are exact.
    assert errors.prediction.top1_ade == pytest.approx(1.1 / 41)
    assert errors.prediction.windows == 41


def test_a_planted_bias_is_measured_and_passes_through_later_oracles():
    errors = jaywalk.run(WALKER, stack="ideal", faults={"localization.range_bias": 1.5}).errors
    assert (errors.localization.mae, errors.localization.p95, errors.localization.std) == pytest.approx(
        (1.5, 1.5, 0), abs=1e-6
    )
    assert errors.detection.ghosts == 0
    assert errors.tracking.position_error == pytest.approx(1.5, abs=0.01)
    assert errors.prediction.top1_ade == pytest.approx(1.5, abs=0.05)
    assert errors.prediction.from_truth.top1_ade == pytest.approx(0, abs=1e-9)


def test_missing_everything_leaves_errors_undefined_rather_than_perfect():
    errors = jaywalk.run(WALKER, stack="ideal", faults={"detection.miss": 1}).errors
    assert (errors.detection.recall, errors.detection.precision, errors.detection.never_detected) == (0, None, 1)
    assert (errors.localization.mae, errors.localization.coverage, errors.tracking.hota) == (None, 0, 0)
    assert (errors.prediction.top1_ade, errors.prediction.coverage) == (None, 0)


def test_delay_switch_and_break_are_logged_with_time_and_actor():
    faults = [
        jaywalk.Fault(kind="detection.miss", value=1, end=0.4),
        jaywalk.Fault(kind="tracking.drop", value=1, start=2, end=2.1),
    ]
    scenario = WALKER | {"actors": {"other": {"kind": "car", "at": {"s": 30}}, **WALKER["actors"]}}
    run = jaywalk.run(scenario, stack="ideal", faults=[faults[0], faults[1].model_copy(update={"actor": "a"})])
    assert run.errors.detection.delay == pytest.approx(0.4)
    assert run.tables["identity_events"].select("time", "event", "actor").rows() == [
        (2.2, "break", 1),
        (2.2, "switch", 1),
    ]


def test_hidden_actors_are_not_billed_to_the_detector_and_groups_add_up():
    run = jaywalk.run("child-dart-out", stack="ideal")
    assert not run.episode.recording.visible[0, 0] and run.errors.detection.recall == 1
    samples = run.tables["errors"].select("by", "detection_samples").group_by("by").sum()["detection_samples"]
    assert samples.to_list() == [run.errors.detection.samples] * 5


def test_gap_ttc_and_pet_of_a_known_near_miss():
    walker = {"kind": "adult", "size": [0.5, 0.5, 1.8], "at": {"s": 50, "d": -2}, "heading_deg": 90, "kph": 3.6}
    outcome = jaywalk.run({"ego": {"kph": 36}, "actors": {"a": walker}}, stack="ideal", agent="cruise").outcome
    assert outcome.min_pet == pytest.approx(4.975 - (2 + 0.9075 + 0.25), abs=0.1)
    assert outcome.min_gap == pytest.approx((4.975 - 3.1575) * 10 / np.hypot(10, 1), abs=0.002)
    assert (outcome.min_ttc, outcome.impact_speed, outcome.harm, outcome.time_lost) == (None, None, 0, 0)

    ahead = {"kind": "car", "size": [4, 1.8, 1.5], "at": {"s": 52}, "kph": 18}
    run = jaywalk.run({"ego": {"kph": 36, "distance": 150}, "actors": {"a": ahead}}, stack="ideal", agent="cruise")
    assert (run.tables["ego"]["ttc"][0], run.outcome.time, run.outcome.impact_speed) == pytest.approx(
        (10, 10, 5), abs=1e-3
    )


def test_braking_for_a_ghost_is_needless():
    outcome = jaywalk.run(
        {},
        stack="ideal",
        use={"tracking": "pc3t"},
        agent="aeb",
        faults=[jaywalk.Fault(kind="detection.ghosts", value=20, end=1)],
    ).outcome
    assert outcome.needless_brakes == outcome.hard_brakes > 0
    assert outcome.time_lost > 1


def test_harm_follows_the_published_curve_and_can_be_replaced():
    assert [round(100 * fatality_risk("adult", kph / 3.6), 1) for kph in (30, 50, 80)] == [1.5, 8.3, 57.4]
    run = jaywalk.run("ncap/cpnco", stack="ideal", agent="cruise", harm=lambda kind, speed: len(kind) * speed)
    assert run.outcome.harm == pytest.approx(5 * 40 / 3.6)


def test_intervals():
    assert (rate(np.zeros(300)).low, rate(np.zeros(300)).high) == pytest.approx((0, 1 - 0.025 ** (1 / 300)))
    assert (rate(np.arange(20) < 5).low, rate(np.arange(20) < 5).high) == pytest.approx((0.0866, 0.4910), abs=1e-4)
    mean = estimate(np.r_[np.random.default_rng(0).normal(3, 1, 400), np.nan])
    assert (mean.episodes, mean.high - mean.low) == (400, pytest.approx(2 * 1.96 / 20, rel=0.1))


def test_paired_rate_interval_covers_the_truth():
    rng = np.random.default_rng(0)
    found = [rate_difference(rng.choice([-1.0, 0.0, 1.0], 40, p=[0.03, 0.87, 0.1])) for _ in range(300)]
    assert np.mean([each.low <= 0.07 <= each.high for each in found]) >= 0.95
