import numpy as np
import pytest
from hypothesis import given, strategies as st

import jaywalk
from jaywalk import Fault
from jaywalk.attribution import shapley
from jaywalk.stack import STAGES

CRASHING = {
    "detection": {"detection.miss": 1},
    "localization": {"localization.range_bias": 8},
    "tracking": {"tracking.drop": 1},
    "prediction": {"prediction.speed_scale": -3},
    "latency": {"latency.delay": 1},
}


def stepping_out(distance, hider=None):
    """A child who starts to run when a 50 km/h ego is `distance` metres off."""
    child = {"kind": "child", "at": {"s": 50, "d": -1.6}, "heading_deg": 90}
    script = [{"when": {"ego_within": distance}, "do": {"kph": 6, "accel": 10}}]
    return {"ego": {"kph": 50}, "actors": {"child": child | {"script": script}, **(hider or {})}}


@given(st.lists(st.floats(0, 1), min_size=8, max_size=8))
def test_shares_are_the_mean_saving_over_all_orders(values):
    costs = dict(zip(shapley.subsets("abc"), values, strict=True))
    orders = ["abc", "acb", "bac", "bca", "cab", "cba"]
    for player, share in shapley.shares(costs, "abc").items():
        before = [frozenset(order[: order.index(player)]) for order in orders]
        assert share == pytest.approx(np.mean([costs[gone] - costs[gone | {player}] for gone in before]), abs=1e-12)


def test_nothing_depends_on_later_frames():
    def tables(turn_at):
        script = [{"when": {"time": turn_at}, "do": {"turn_back": True}}]
        walker = {"kind": "adult", "at": {"s": 35, "d": -5}, "heading_deg": 90, "kph": 5, "script": script}
        scenario = {"duration": 4, "actors": {"a": walker}, "road": {"scenery": "open"}}
        return [
            jaywalk.run(scenario, stack=stack, use={"prediction": p}).tables
            for stack, p in (("fusion", "imm"), ("ideal", "oracle"))
        ]

    for turning, straight in zip(tables(2.0), tables(99), strict=True):
        for name in ("ego", "detections", "tracks", "forecasts"):
            assert (
                turning[name]
                .filter(turning[name]["step"] <= 20)
                .equals(straight[name].filter(straight[name]["step"] <= 20))
            )
            assert not turning[name].equals(straight[name])


@pytest.mark.parametrize("stack", ["ideal", "lidar"])
@pytest.mark.parametrize("stage", STAGES)
def test_explain_names_the_planted_stage_and_its_shares_add_up(stack, stage):
    run = jaywalk.run("ncap/cpna", stack=stack, agent="aeb", faults=CRASHING[stage])
    found = jaywalk.explain(run)
    assert (found.cause, found.causes) == (stage, [[stage]])
    assert found.harm == run.outcome.harm > 0
    assert sum(found.shares.values()) + found.occlusion + found.residual == pytest.approx(found.harm)
    assert found.window.stages == [stage] and found.window.min_gap > 0


def test_the_window_is_the_shortest_and_the_story_comes_from_the_data():
    run = jaywalk.run("ncap/cpna", stack="ideal", agent="aeb", faults=[Fault(kind="detection.miss", value=1, end=5.5)])
    found = jaywalk.explain(run)
    line, seen = found.timeline, run.tables["actors"].filter(detectable=True)["step"].min() / 10
    assert (line.visible, line.detected, line.tracked, line.forecast_in_path, line.braked) == (seen, 5.5, 5.5, 5.5, 5.5)
    # At 40 km/h a stop takes 9.3 m, which is 0.84 s before the unbraked contact at 5.66 s.
    assert line.last_moment_to_brake == 4.8
    assert found.story[0] == "Fix detection: the car hit adult #0 at 40 km/h, and the brakes came 0.7 s too late."
    assert sum(found.response.delays.values()) - found.response.available == pytest.approx(0.7)
    # Two detections give a velocity, on which the oracle tracker coasts.
    assert (found.window.actor, found.window.start, found.window.end) == ("adult #0", 4.7, 4.9)


def test_errors_that_crash_only_together_and_errors_that_each_suffice():
    def explained(faults):
        return jaywalk.explain(jaywalk.run("ncap/cpna", stack="ideal", agent="aeb", faults=faults))

    together = explained({"localization.range_bias": 2.2, "latency.delay": 0.25})
    assert together.causes == [["localization"], ["latency"]]
    assert together.interactions["localization", "latency"] < 0
    assert "either localization or latency is enough" in " ".join(together.story)
    each = explained(CRASHING["detection"] | CRASHING["tracking"])
    assert (each.cause, each.causes) == ("detection", [["detection", "tracking"]])
    assert each.shares["detection"] == pytest.approx(each.shares["tracking"])
    assert each.interactions["detection", "tracking"] > 0


@pytest.mark.parametrize("stack", ["ideal", "lidar"])
def test_occlusion_agent_and_unavoidable(stack):
    def cause(scenario, agent="aeb", **options):
        return jaywalk.explain(jaywalk.run(scenario, stack=stack, agent=agent, **options)).cause

    child = {
        "kind": "child",
        "at": {"s": 60, "d": -6},
        "heading_deg": 90,
        "script": [{"when": {"meet": {"impact": 20}}, "do": {"kph": 9}}],
    }
    buses = {f"bus {n}": {"kind": "bus", "size": [11, 2.5, 3], "at": {"s": 54 - 11.2 * n, "d": -2.5}} for n in range(2)}
    assert cause({"ego": {"kph": 50}, "actors": {"child": child, **buses}}) == "occlusion"
    assert cause("ncap/cpna", agent="cruise") == "agent"
    assert cause(stepping_out(6)) == "unavoidable"


def test_no_crash_has_no_cause_and_needless_braking_can_be_attributed():
    run = jaywalk.run("kerb-wait", stack="ideal", use={"tracking": "pc3t"}, agent="aeb", faults={"detection.ghosts": 8})
    found = jaywalk.explain(run)
    assert (found.cause, found.causes, found.harm, found.window) == (None, [], 0, None)
    braking = jaywalk.explain(run, measure="needless_brakes")
    # An oracle tracker drops ghosts, so either repair would do.
    assert (braking.cause, braking.causes) == ("detection", [["detection"], ["tracking"]])
    assert braking.harm == run.outcome.needless_brakes > 0


@pytest.mark.parametrize("measure", ["harm", "contact", "impact_speed", "gap"])
def test_every_measure_names_the_same_plain_cause(measure):
    assert jaywalk.explain(jaywalk.run("ncap/cpna", stack="ideal", agent="cruise"), measure=measure).cause == "agent"
    run = jaywalk.run("ncap/cpna", stack="ideal", agent="aeb", faults=CRASHING["tracking"])
    assert jaywalk.explain(run, measure=measure).cause == "tracking"


def test_the_story_gives_the_delay_at_the_time_of_braking():
    faults = [Fault(kind="latency.delay", value=2, end=1), Fault(kind="latency.delay", value=0.6, start=3)]
    assert (
        "Controls took 0.6 s to arrive."
        in jaywalk.explain(jaywalk.run("ncap/cpna", stack="ideal", agent="aeb", faults=faults)).story
    )


def test_an_agent_that_drifts_from_episode_to_episode_is_refused():
    class Erratic:
        runs = 0

        def reset(self, setup):
            self.runs += 1

        def act(self, tracks, forecasts, context):
            return jaywalk.Control(0.01 * self.runs)

    with pytest.raises(jaywalk.SimulatorError, match="did not repeat"):
        jaywalk.explain(jaywalk.run("ncap/cpna", stack="ideal", agent=Erratic()))
