"""Reruns reproduce what they should, and no shortcut changes an answer."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import jaywalk
from jaywalk.agents import AGENTS
from jaywalk.attribution.early_stop import EarlyStop
from jaywalk.attribution.explanation import explain_episode
from jaywalk.attribution.reruns import Reruns
from jaywalk.core.geometry.boxes import box_gap
from jaywalk.core.world.rig import Rig
from jaywalk.loop.stages.repairs import Repair
from jaywalk.metrics.safety import fatality_risk
from jaywalk.scenarios.logical import LogicalScenario
from jaywalk.sim.embedded.simulator import EmbeddedSimulator
from jaywalk.stack import STAGES

SOME_OF_EACH = {
    "detection.miss": 0.4,
    "detection.ghosts": 1,
    "localization.noise": 0.2,
    "tracking.drop": 0.1,
    "latency.delay": 0.2,
}


@pytest.mark.parametrize(("stack", "rig"), [("fusion", {}), ("lidar", {"cameras": []})])
def test_all_repairs_give_ideal_and_none_gives_the_original(stack, rig):
    run = jaywalk.run(seed=2, stack=stack, faults=SOME_OF_EACH)
    reruns = Reruns(run.episode.spec, EmbeddedSimulator())
    ideal = jaywalk.run(seed=2, stack={"extends": "ideal", "rig": rig}).digest
    assert reruns.repaired(reruns.ideal).digest == ideal != run.digest
    assert jaywalk.run(seed=2, stack=stack, faults=SOME_OF_EACH, repairs=STAGES).digest == ideal
    assert reruns.play().recording.digest == run.digest


@pytest.mark.parametrize("stage", STAGES)
def test_a_partial_repair_of_everything_equals_the_whole_one(stage):
    reruns = Reruns(
        jaywalk.run("ncap/cpna", stack="lidar", faults=SOME_OF_EACH).episode.spec,
        EmbeddedSimulator(),
    )
    stages = frozenset([stage])
    assert reruns.play(Repair(stages, steps=range(999))).recording.digest == reruns.repaired(Repair(stages)).digest


@given(st.integers(0, 10**6))
def test_a_rerun_is_cut_short_only_when_nothing_can_be_hit(seed):
    rng, actors = np.random.default_rng(seed), {}
    for name in "ab":
        actions = [{"turn_back": True}, {"shift": rng.uniform(-3, 3)}, {"kph": rng.uniform(0, 20)}]
        actors[name] = {
            "kind": rng.choice(["adult", "cyclist", "car"]),
            "at": {"s": rng.uniform(-20, 45), "d": rng.choice([-1, 1]) * rng.uniform(2.2, 6)},
            "heading_deg": rng.choice([0, 180, 90, -90, rng.uniform(-180, 180)]),
            "kph": rng.uniform(0, 15),
            "script": [{"when": {"time": rng.uniform(0, 6)}, "do": rng.choice(actions)}],
        }
    road = {"kind": rng.choice(["straight", "curve"]), "scenery": "open"}
    instance = (
        LogicalScenario.load({"road": road, "ego": {"kph": 25, "distance": 45}, "actors": actors}).case(0).instance
    )
    simulator, early_stop = EmbeddedSimulator(), EarlyStop(instance)
    first = simulator.reset(instance, Rig.of()).truth
    truths = [first, *(simulator.step(-1.0 * (step < 30), 0.0).truth for step in range(100))]
    stopped = next((truth for truth in truths if early_stop(truth)), None)
    # Wherever on the rest of its way the ego might then be, no actor ever gets there.
    poses = instance.route.line.poses(np.arange(stopped.ego.station, instance.route.goal, 2.0)) if stopped else []
    for truth in truths[stopped.step :: 2] if stopped else []:
        assert all(box_gap(np.r_[pose, 4.358, 1.815], box) > 0 for pose in poses for box in truth.actor_states.boxes)


def test_a_search_stops_once_the_pedestrian_is_clear_and_a_rerun_that_must_succeed_does_not():
    reruns = Reruns(jaywalk.run("ncap/cpna", stack="ideal", agent="aeb").episode.spec, EmbeddedSimulator())
    outcome = reruns.play(until=reruns.no_more_contact()).recording.outcome
    assert outcome.ending == "early_stop" and 7 < outcome.time < reruns.original.recording.outcome.time - 2
    assert reruns.repaired(Repair(frozenset(STAGES), 0, range(5, 99))).outcome.ending == "goal"


class Swerver:
    """Steers into the next lane for anybody whom it tracks in its own."""

    def reset(self, setup):
        self.offset = 0.0

    def act(self, tracks, forecasts, context):
        line, ego = context.setup.route.line, context.ego
        places = [line.project(*position) for position in tracks.position]
        if any(0 < s - ego.station < 25 and abs(d) < 2 for s, d in places):
            self.offset = 3.4
        ahead, left = jaywalk.to_ego(np.array(line.pose(ego.station + 8, self.offset)[:2]), ego)
        return jaywalk.Control(context.setup.route.speed - ego.speed, 2 * 2.7 * left / (ahead**2 + left**2))


def two_hazards(distance, second):
    child = {"kind": "child", "at": {"s": 30, "d": -1.9}, "heading_deg": 90, "path": [{"s": 30, "d": 0}], "stops": True}
    script = [
        {"when": {"ego_within": distance}, "do": {"kph": 7, "accel": 6}},
        {"when": {"time": 6}, "do": {"turn_back": True}},
    ]
    actors = {"child": child | {"script": script}, "other": {"kind": "adult", "at": {"s": second, "d": 3.4}}}
    return {"road": {"scenery": "open"}, "ego": {"kph": 45, "distance": 50}, "duration": 25, "actors": actors}


def both_answers(run):
    """Return the answers with all shortcuts on and off, and the shortcuts that were taken in each."""
    answers, taken = [], []
    for shortcuts in (True, False):
        reruns = Reruns(run.episode.spec, EmbeddedSimulator(), shortcuts=shortcuts)
        answers.append(explain_episode(reruns, "harm", fatality_risk).as_json() | {"reruns": None})
        taken.append(reruns.shortcuts_taken)
    return answers, taken


@pytest.mark.parametrize("agent", [*sorted(AGENTS.built_in.keys() - {"sb3"}), Swerver])
def test_no_shortcut_changes_an_answer(agent):
    taken, crashes = Counter(), []

    @settings(max_examples=3)
    @given(st.floats(9, 22), st.floats(42, 48), st.sampled_from([0.9, 0.2]), st.integers(0, 99))
    def check(distance, second, miss, seed):
        faults = {"detection.miss": miss, "latency.delay": {"crawl": 3.0, Swerver: 1.2}.get(agent, 0.4)}
        stack = {"extends": "surrogate", "prediction": "oracle"}
        run = jaywalk.run(two_hazards(distance, second), seed=seed, stack=stack, agent=agent, faults=faults)
        (on, off), (used, unused) = both_answers(run)
        assert on == off and not unused
        taken.update(used)
        crashes.append(run.outcome.collided)

    check()
    assert any(crashes) and taken["shared steps"] and taken["nothing to repair"]
    assert agent is not Swerver or not taken["early stops"]


@pytest.mark.parametrize("stack", ["surrogate", pytest.param("lidar", marks=pytest.mark.slow)])
def test_shared_sensors_and_early_stops_change_no_answer(stack):
    faults = {"detection.miss": 0.5, "latency.delay": 0.8} | (
        {"detection.lidar_dropout": 0.3} if stack == "lidar" else {}
    )
    (on, off), (used, _) = both_answers(
        jaywalk.run("ncap/cpna", set={"impact": 75}, stack=stack, agent="aeb", faults=faults)
    )
    assert on == off and on["window"] and used["early stops"]


@pytest.mark.slow
def test_a_saved_policy_that_steers_and_hits_somebody_else_gets_no_false_proof():
    import gymnasium
    from stable_baselines3 import PPO

    model = PPO("MlpPolicy", gymnasium.make("jaywalk/Drive-v0", stack="ideal", steering=True), seed=0, device="cpu")
    model.save("policy.zip")
    run = jaywalk.run(two_hazards(14, 45), stack="surrogate", agent="policy.zip")
    (on, off), (used, _) = both_answers(run)
    assert on == off and run.outcome.collided and used["shared steps"] and not used["early stops"]


def test_a_swerve_into_somebody_else_avoids_nothing():
    run = jaywalk.run(two_hazards(24, 45), stack="ideal", agent=Swerver, faults={"detection.miss": 1})
    found = jaywalk.explain(run)
    assert (run.outcome.actor, found.outcomes["detection"].actor) == ("child #0", "adult #1")
    assert (found.causes, found.window) == ([], None)
