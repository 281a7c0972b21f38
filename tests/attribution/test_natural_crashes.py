"""Crashes whose explanation was once wrong or useless, each with the right answer."""

import re
from functools import cache

import numpy as np
import pytest

import jaywalk
from jaywalk import Control, Fault
from jaywalk.attribution.phrases import length
from jaywalk.core.world.weather import Weather
from jaywalk.report.wording import share_table
from jaywalk.stack import STAGES

SHORT_RANGE = {"extends": "lidar", "rig": {"cameras": [], "lidar": {"range": 12}}}
NARROW_VIEW = {"extends": "camera", "rig": {"cameras": [{"name": "front", "fov_deg": 52}]}}


def explained(*scenario, agent="aeb", **options):
    return jaywalk.explain(jaywalk.run(*scenario, agent=agent, **options))


def story(found):
    return " ".join(found.story)


@pytest.mark.slow
def test_a_late_detection_in_fog_is_not_repaired_by_a_phantom_brake():
    found = explained("urban/fog", seed=1, set={"split": "test"}, stack="camera")
    assert found.cause in ("detection", "latency") and found.window.start >= found.timeline.visible


@pytest.mark.parametrize(
    ("scenario", "kph", "stack", "advice"),
    [
        ("ncap/cpna", 50, SHORT_RANGE, "Extend the sensors' range"),
        pytest.param("ncap/cbfa", 20, NARROW_VIEW, "Widen the sensors' field of view", marks=pytest.mark.slow),
    ],
)
def test_what_no_sensor_covers_is_not_the_agents_fault(scenario, kph, stack, advice):
    found = explained(scenario, set={"ego_kph": kph}, stack=stack)
    assert found.cause == "coverage" and found.story[0].startswith(advice) and found.outcomes["coverage"].avoids


def test_a_short_range_is_blamed_even_if_faster_stages_would_make_up_for_it():
    found = explained("ncap/cpna", set={"ego_kph": 36}, stack=SHORT_RANGE)
    assert found.causes and "coverage" in (found.cause, *found.tied)
    assert sum(found.terms.values()) == pytest.approx(found.harm)


@pytest.mark.slow
def test_the_detection_oracle_sees_no_later_than_yolo():
    found = explained("child-dart-out", seed=5)
    assert found.shares["detection"] >= 0
    assert found.original.recording.detectable[round(10 * found.timeline.detected), 0]


def test_a_dry_road_would_have_sufficed():
    found = explained("ncap/cpna", set={"ego_kph": 50, "rain": 1}, stack="lidar")
    assert found.conditions == ["grip"] and "no crash on a dry road" in story(found)
    assert not jaywalk.run("ncap/cpna", set={"ego_kph": 50}, stack="lidar", agent="aeb").outcome.collided


@pytest.mark.parametrize(
    ("weather", "condition"), [({"fog": 0.5}, "fog"), ({"light": "night"}, "light"), ({"rain": 0.1}, "rain")]
)
def test_each_condition_is_taken_away_alone(weather, condition):

    bad = Weather(**weather)
    better = bad.without(condition)
    assert better.friction == pytest.approx(bad.friction) and (better.extinction, better.light) == (0, "day")


def test_a_policy_that_brakes_in_time_and_eases_off():
    found = explained("urban/jaywalkers", seed=37, set={"split": "test"}, stack="surrogate", agent="ppo")
    assert found.cause == "agent" and "braked in time and then eased off" in found.story[0]
    assert found.response.easing_off.braked < found.timeline.last_moment_to_brake


class Escaper:
    def __init__(self, control):
        self.control = control

    def reset(self, setup):
        self.has_seen = False

    def act(self, tracks, forecasts, context):
        self.has_seen |= len(tracks) > 0
        return self.control if self.has_seen else Control(0.0)


@pytest.mark.parametrize(("control", "ending"), [(Control(0.0, -0.3), "off_road"), (Control(-9.0), "timeout")])
def test_leaving_the_road_and_timing_out_are_no_escape(control, ending):
    found = explained("ncap/cpna", stack="ideal", agent=Escaper(control), faults={"detection.miss": 1})
    assert (found.outcomes["detection"].ending, found.outcomes["detection"].avoids) == (ending, False)
    assert (found.cause, found.causes, found.shares["detection"]) == ("agent", [], 0)
    assert "no escape" in story(found) and "misses it" not in story(found)


def test_waiting_for_somebody_who_stays_in_the_lane_is_an_escape():
    scenario = {"duration": 8, "ego": {"kph": 40}, "actors": {"standing": {"kind": "adult", "at": {"s": 45}}}}
    found = explained(scenario, stack="ideal", faults={"detection.miss": 1})
    assert (found.cause, found.outcomes["detection"].ending, found.causes) == ("detection", "finished", [["detection"]])


def test_ice_is_a_condition_even_if_the_car_would_then_wait_for_good():
    scenario = {
        "duration": 12,
        "weather": {"grip": 0.15},
        "ego": {"kph": 50},
        "actors": {"a": {"kind": "adult", "at": {"s": 60}}},
    }
    assert explained(scenario, stack="ideal").conditions == ["grip"]


def test_no_saving_is_promised_that_no_repair_gives():
    for found in natural_crashes():
        assert found.causes or found.cause == "agent" or " avoids it." not in " ".join(found.story[1:])


def test_the_story_counts_a_scenarios_own_latency_fault():
    found = explained({"extends": "ncap/cpna", "faults": {"latency.delay": 0.8}}, stack="surrogate")
    assert "Controls took 0.9 s to arrive." in found.story and "0.9 of latency" in story(found)


def test_being_run_into_has_one_verdict():
    found = explained(
        {"ego": {"kph": 15}, "actors": {"c": {"kind": "cyclist", "at": {"s": -25}, "kph": 35}}}, stack="surrogate"
    )
    assert found.cause == "unavoidable" and "not the car's fault" in found.story[0] and "agent" not in story(found)


def test_a_crash_that_errors_about_another_object_bring_about():
    """The detector misses both adults. With it repaired for the first alone, the car hits the second."""
    lead = {"kind": "adult", "at": {"s": 35, "d": -4.4}, "heading_deg": 90, "kph": 5}
    later = {
        "kind": "adult",
        "at": {"s": 70, "d": -2},
        "heading_deg": 90,
        "script": [{"when": {"ego_within": 20}, "do": {"kph": 4}}],
    }
    found = explained(
        {"ego": {"kph": 40}, "actors": {"first": lead, "second": later}}, stack="ideal", faults={"detection.miss": 1}
    )
    assert (found.cause, found.causes, found.whole_repairs) == ("other_objects", [], ["detection"])
    assert "Repairing detection for every object is enough." in found.story


def test_only_errors_from_the_time_that_mattered_are_cited():
    faults = [Fault(kind="detection.miss", value=1, start=4.9), Fault(kind="latency.delay", value=1)]
    line = explained("ncap/cpna", stack="ideal", faults=faults).timeline
    assert (line.mattered, line.missed_share) == ((3.9, 4.8), 0)


def test_a_needless_brake_is_repaired_for_the_track_that_set_it_off():
    actors = {"far": {"kind": "adult", "at": {"s": 20, "d": 6}}, "near": {"kind": "adult", "at": {"s": 40, "d": -2.6}}}
    faults = [Fault(kind="localization.pose_drift", value=1, actor="near")]
    run = jaywalk.run({"ego": {"kph": 50}, "actors": actors}, stack="ideal", agent="aeb", faults=faults)
    found = jaywalk.explain(run, measure="needless_brakes")
    assert (found.subject, found.cause, found.causes) == ("adult #1", "localization", [["localization"]])


def test_no_distance_rounds_to_nothing():
    assert [length(metres) for metres in (2.04, 0.1, 0.04, 0.001)] == ["2.0 m", "0.1 m", "4 cm", "less than 1 cm"]


@cache
def natural_crashes():
    runs = (
        jaywalk.run(seed=seed, stack="surrogate", agent=agent) for seed in range(14) for agent in ("aeb", "planner")
    )
    return [jaywalk.explain(run) for run in runs if run.outcome.collided]


def test_every_proof_is_the_original_until_the_victims_first_evidence():
    blamed = [found for found in natural_crashes() if found.cause in STAGES and found.window]
    assert len(blamed) >= 4
    for found in blamed:
        step, original, rerun = (
            round(10 * found.first_evidence),
            found.original.recording,
            found.contrast[1]().recording,
        )
        assert step > 10 and np.array_equal(rerun.paths[: step + 1], original.paths[: step + 1])
        assert found.window.start >= found.first_evidence == found.timeline.visible <= found.timeline.detected


def test_the_story_agrees_with_itself_and_with_the_table():
    for found in natural_crashes():
        assert sum(found.fractions.values()) == pytest.approx(1)
        assert found.tied == [name for name in found.tied if found.terms[name] >= 0.95 * found.terms[found.cause]]
        assert ("are tied" in story(found)) == bool(found.tied)
        assert f"recurs in {found.robustness.recurs} of 8" in story(found)
        rows = {row[0]: row for row in share_table(found).rows}
        assert all((rows[stage][1] == "avoided") == ([stage] in found.causes) for stage in STAGES)
        if budget := re.search(
            r"for ([\d.]+) s before .* needed ([\d.]+) s: (.*?)\. (?:Saving|Full braking) ([\d.]+) s", story(found)
        ):
            had, needed, parts, saving = budget.groups()
            assert sum(map(float, re.findall(r"\d\.\d+", parts))) == pytest.approx(float(needed))
            assert float(needed) - float(had) == pytest.approx(float(saving))


def test_saving_the_stated_time_avoids_the_crash_and_saving_less_does_not():
    def run(latency):
        return jaywalk.run("ncap/cpna", stack={"extends": "ideal", "latency": latency}, agent="aeb")

    saving = jaywalk.explain(run(0.8)).response.saving
    assert not run(0.8 - saving).outcome.collided and run(0.9 - saving).outcome.collided
