import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import jaywalk


def drive(env, pedal=0.0, **reset):
    env.reset(**reset)
    rewards = []
    while True:
        _, reward, terminated, truncated, info = env.step(np.full(env.action_space.shape, pedal, np.float32))
        rewards.append(reward)
        if terminated or truncated:
            return sum(rewards), terminated, truncated, info


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"stack": "lidar", "steering": True, "observation": "sensors"},
        {"stack": "ideal", "scenario": {}},
        {"stack": "surrogate", "scenario": "urban", "split": "test", "observation": "threats", "action": "discrete"},
        {"stack": "surrogate", "observation": "raster", "action": "discrete", "steering": True},
    ],
)
def test_gymnasium_checker(options):
    env = gymnasium.make("jaywalk/Drive-v0", render_mode="rgb_array", **options)
    check_env(env.unwrapped)
    env.reset(seed=0)
    assert env.unwrapped.dt == 0.1 and env.render().std() > 5


def test_a_reused_env_a_fresh_env_and_a_run_give_one_digest():
    env = gymnasium.make("jaywalk/Drive-v0", scenario="child-dart-out", stack="fusion")
    drive(env, 0.2, seed=9)
    reused = drive(env, seed=1)[3]["digest"]
    assert (
        reused
        == drive(gymnasium.make("jaywalk/Drive-v0"), seed=1)[3]["digest"]
        == jaywalk.run(seed=1, agent="cruise").digest
    )


def test_one_seed_fixes_all_later_episodes():
    first, second = (gymnasium.make("jaywalk/Drive-v0", stack="ideal") for _ in range(2))
    seeds = [[env.reset(seed=3 if n == 0 else None)[1]["seed"] for n in range(3)] for env in (first, second)]
    assert seeds[0] == seeds[1] and len(set(seeds[0])) == 3


def test_endings_and_rewards():
    env = gymnasium.make("jaywalk/Drive-v0", scenario="ncap/cpna", stack="ideal")
    reward, terminated, truncated, info = drive(env, seed=0)
    assert (terminated, truncated, info["ending"]) == (True, False, "contact")
    assert reward < -2 and info["cost"] == pytest.approx(0.036, abs=0.001)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(np.zeros(1))
    assert drive(env, -1.0, seed=0)[1:3] == (False, True)
    reward, terminated, _, info = drive(env, seed=0, options={"scenario": "kerb-walkers"})
    assert (reward, terminated, info["ending"]) == (pytest.approx(1, abs=0.02), True, "goal")


def test_observations_hold_what_the_stack_sees_and_not_the_truth():
    def observe(scenario, **options):
        return gymnasium.make("jaywalk/Drive-v0", scenario=scenario, stack="ideal", **options).reset(seed=0)[0]

    walker = {"actors": {"a": {"kind": "adult", "at": {"s": 20, "d": 2}}}}
    assert observe(walker)[[14, 20, 21]] * (1, 50, 50) == pytest.approx((1, 22.179, 2), abs=1e-3)
    for kind in ("vector", "threats", "raster"):
        missed, empty = observe(walker, observation=kind, faults={"detection.miss": 1}), observe({}, observation=kind)
        assert np.array_equal(missed, empty) and not np.array_equal(observe(walker, observation=kind), empty)

    # 22.18 m ahead of the car's centre and 2 m to its left, at 0.6 m a pixel.
    assert np.argwhere(observe(walker, observation="raster")[2]).mean(axis=0) == pytest.approx((46.5, 28.2), abs=0.6)
    standing = {"actors": {"a": {"kind": "adult", "at": {"s": 11.15}, "size": [0.3, 0.3, 1.8]}}, "ego": {"kph": 36}}
    # Stopping 1 m short of what is 11 m away takes 5 m/s² from 10 m/s.
    assert observe(standing, observation="threats")[[14, 15, 16, 25]] * (1, 1, 50, 10) == pytest.approx((1, 1, 11, 5))


def test_label_images_show_the_actor_at_its_depth():
    env = gymnasium.make(
        "jaywalk/Drive-v0", scenario={"actors": {"a": {"kind": "adult", "at": {"s": 10}}}}, stack="ideal"
    )
    env.reset(seed=0)
    depth, classes, actors = env.unwrapped.label_images()
    assert np.median(depth[actors == 1]) == pytest.approx(10 + 4.358 / 2 - 0.6, abs=0.2)
    assert set(classes[actors == 1]) == {0}


def test_a_nan_action_is_refused():
    env = gymnasium.make("jaywalk/Drive-v0", stack="ideal").unwrapped
    env.reset(seed=0)
    with pytest.raises(jaywalk.InputError, match="finite"):
        env.step(np.array([np.nan]))


def test_a_split_gives_its_own_episodes_from_all_of_a_suite():
    drawn = {}
    for split in ("train", "test"):
        env = gymnasium.make("jaywalk/Drive-v0", scenario="urban", split=split, stack="surrogate")
        drawn[split] = [env.reset(seed=seed)[1] for seed in range(80)]
        assert {info["parameters"]["split"] for info in drawn[split]} == {split}
        assert len({info["scenario"] for info in drawn[split]}) == 15
    plain = [gymnasium.make("jaywalk/Drive-v0", stack="ideal", split=split) for split in ("train", "test")]
    assert plain[0].reset(seed=1)[1]["parameters"] != plain[1].reset(seed=1)[1]["parameters"]


def test_the_reward_is_replaceable_and_the_cost_stays_apart():
    def episode(reward):
        return drive(gymnasium.make("jaywalk/Drive-v0", scenario="ncap/cpna", stack="ideal", reward=reward), seed=0)

    usual, *_, info = episode(None)
    assert episode({"harm": 0})[0] - usual == pytest.approx(40 * info["cost"]) and info["cost"] > 0
    assert episode(lambda terms: terms["contact"])[0] == 1
    with pytest.raises(jaywalk.InputError, match="Did you mean 'harm'"):
        episode({"hram": 0})


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_vector_envs_give_what_single_ones_do(mode):
    options = {"scenario": ["ncap/cpna", "child-dart-out"], "stack": "surrogate"}
    many, ended = gymnasium.make_vec("jaywalk/Drive-v0", 2, mode, **options), {}
    many.reset(seed=7)
    for _ in range(80):
        *_, terminated, _, info = many.step(np.zeros((2, 1), np.float32))
        ended = {index: info["digest"][index] for index in np.flatnonzero(terminated)} | ended
    many.close()
    single = gymnasium.make("jaywalk/Drive-v0", **options)
    assert ended == {index: drive(single, seed=7 + index)[3]["digest"] for index in range(2)}
