import numpy as np
import pytest

import jaywalk
from jaywalk.agents.planner import Planner


@pytest.mark.parametrize("kph", [20, 35, 50])
def test_fusion_with_aeb_avoids_the_ncap_adult(kph):
    outcome = jaywalk.run("ncap/cpna", set={"ego_kph": kph}, agent="aeb").outcome
    assert (outcome.ending, outcome.hard_brakes, outcome.needless_brakes) == ("goal", 1, 0)


@pytest.mark.parametrize("scenario", ["kerb-walkers", "kerb-wait"])
@pytest.mark.parametrize("seed", [0, 1])
def test_fusion_with_aeb_does_not_brake_for_people_at_the_kerb(scenario, seed):
    outcome = jaywalk.run(scenario, seed=seed, agent="aeb").outcome
    assert (outcome.ending, outcome.peak_decel) == ("goal", 0)


@pytest.mark.parametrize("stack", ["ideal", "lidar"])
@pytest.mark.parametrize("prediction", ["constant-velocity", "imm"])
def test_planner_avoids_the_adult_more_gently_than_aeb(stack, prediction):
    planner, aeb = (
        jaywalk.run("ncap/cpna", stack=stack, use={"prediction": prediction}, agent=a).outcome
        for a in ("planner", "aeb")
    )
    assert planner.ending == aeb.ending == "goal"
    assert planner.peak_decel < aeb.peak_decel


def test_planner_slows_down_for_a_wider_spread():
    class Vague:
        def __init__(self, spread):
            self.spread = spread

        def reset(self, setup):
            pass

        def predict(self, tracks, context):
            paths = np.tile(tracks.position[:, None, None], (1, 1, 15, 1))
            return jaywalk.Forecasts(paths, np.ones((len(tracks), 1)), np.full((len(tracks), 1, 15), self.spread))

    scenario = {"actors": {"a": {"kind": "adult", "at": {"s": 40, "d": -2.1}}}}
    sure, vague = (jaywalk.run(scenario, stack="ideal", use={"prediction": Vague(s)}).outcome for s in (0.1, 1.2))
    assert sure.time_lost < 0.05 < 0.3 < vague.time_lost


@pytest.mark.parametrize("agent", ["planner", "aeb"])
def test_a_slow_car_ahead_is_never_hit(agent):
    scenario = {"ego": {"kph": 50, "distance": 120}, "actors": {"a": {"kind": "car", "at": {"s": 35}, "kph": 20}}}
    outcome = jaywalk.run(scenario, stack="ideal", agent=agent).outcome
    assert outcome.ending == "goal" and outcome.min_gap > 0.5


def test_planner_waits_at_a_red_light():
    scenario = {"duration": 40, "road": {"kind": "junction", "green_from": 15}, "ego": {"kph": 40, "start": 50}}
    run = jaywalk.run(scenario, stack="ideal")
    ego, line = run.tables["ego"], run.episode.recording.setup.route.stops[0][0]
    assert line - 3 < ego.filter(ego["time"] == 15.0)["station"][0] + 4.358 / 2 < line
    assert (run.outcome.ending, run.outcome.hard_brakes) == ("goal", 0)


def test_crawling_is_safe_and_a_timeout_is_no_success():
    outcome = jaywalk.run("ncap/cpna", stack="ideal", agent="crawl").outcome
    assert (outcome.collided, outcome.ending) == (False, "timeout")
    assert outcome.time_lost > 15


def test_steering_off_the_road_ends_the_episode():
    class Swerve:
        def reset(self, setup):
            pass

        def act(self, tracks, forecasts, context):
            return jaywalk.Control(0.0, -0.2)

    assert jaywalk.run({}, stack="ideal", agent=Swerve).outcome.ending == "off_road"


@pytest.mark.parametrize(
    "choice",
    [
        ("--use", "detection={}/grid_detector.py"),
        ("--use", "localization={}/centroid_locator.py"),
        ("--use", "tracking={}/nearest_tracker.py:NearestTracker"),
        ("--use", "prediction={}/two_mode_predictor.py"),
        ("--agent", "{}/timid_agent.py"),
        ("--stack", "{}/wide_stack.yaml"),
    ],
)
def test_each_example_stops_for_the_pedestrian(cli, root, choice):
    code, result, _ = cli(
        "run", "ncap/cpna", "--stack", "lidar", choice[0], choice[1].format(root / "examples"), "--no-report", "--json"
    )
    assert (code, result["outcome"]["ending"]) == (0, "goal")


def test_the_example_scenario_is_a_hazard_that_can_be_avoided(root):
    hit, avoided = (
        jaywalk.run(root / "examples/junction_turn.yaml", stack="ideal", agent=a) for a in ("cruise", "planner")
    )
    assert (hit.outcome.actor, avoided.outcome.ending) == ("adult #0", "goal")
    assert avoided.as_json()["actors_react_to_ego"]


def test_the_planner_weighs_a_tracks_modes_together(start, context_of):
    """Splitting a mode in two changes nothing, and a mode that is all but ruled out causes no braking."""
    simulator, sim_step = start(ego={"kph": 40})
    context, planner = context_of(simulator, sim_step), Planner()
    place = jaywalk.to_world(np.array([[22.0, -2.5]]), context.ego)
    tracks = jaywalk.Tracks(np.array([0]), np.array([0]), place, np.zeros((1, 2)), np.full((1, 3), 0.5), np.zeros(1))

    def accel(speeds, weights):
        paths = place + np.multiply.outer(np.outer(speeds, jaywalk.FORECAST_TIMES), (0, 1))
        planner.reset(context.setup)
        forecasts = jaywalk.Forecasts(paths[None], np.array([weights]), np.full((1, len(speeds), 15), 0.1))
        return planner.act(tracks, forecasts, context).accel

    assert accel([1.4], [1.0]) == accel([1.4, 1.4], [0.5, 0.5]) < accel([0, 1.4], [0.9, 0.1]) <= 0
    assert accel([0, 1.4], [0.98, 0.02]) == accel([0], [1.0]) == pytest.approx(0)
