import subprocess
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest
import stable_baselines3

import jaywalk
from jaywalk.agents import policies

SHORT = {"duration": 2, "actors": {"a": {"kind": "adult", "at": {"s": 25}}}}
SMALL_RIG = {"extends": "ideal", "rig": {"cameras": [{"width": 64, "height": 64}], "lidar": None}}


def digest_in(env, choose):
    observation, _ = env.reset(seed=0)
    while True:
        observation, _, terminated, truncated, info = env.step(choose(observation))
        if terminated or truncated:
            return info["digest"]


@pytest.mark.parametrize(
    ("algorithm", "network", "settings"),
    [
        ("PPO", "MlpPolicy", {"steering": True}),
        ("A2C", "CnnPolicy", {"observation": "raster", "action": "discrete", "steering": True}),
        ("DQN", "MlpPolicy", {"observation": "threats", "action": "discrete"}),
        ("SAC", "MlpPolicy", {}),
        ("PPO", "MultiInputPolicy", {"observation": "sensors"}),
    ],
)
def test_a_saved_model_drives_as_it_did_in_the_env_with_no_settings_given(algorithm, network, settings):
    env = gymnasium.make("jaywalk/Drive-v0", scenario=SHORT, stack=SMALL_RIG, **settings)
    small = {"buffer_size": 10} if algorithm in ("DQN", "SAC") else {"n_steps": 64}
    model = getattr(stable_baselines3, algorithm)(network, env, seed=0, **small)
    model.save("my policy.zip")
    expected = digest_in(env, lambda observation: model.predict(observation, deterministic=True)[0])
    for agent in ("my policy.zip", model):
        assert jaywalk.run(SHORT, stack=SMALL_RIG, agent=agent).digest == expected


def test_an_image_policy_needs_no_stages():
    stack = SMALL_RIG | {"extends": "sensors"}
    env = gymnasium.make(
        "jaywalk/Drive-v0", scenario=SHORT, stack=stack, observation="sensors", render_mode="rgb_array"
    )
    model = stable_baselines3.PPO("MultiInputPolicy", env, seed=0, n_steps=64)
    model.save("policy.zip")
    expected = digest_in(env, lambda observation: model.predict(observation, deterministic=True)[0])
    assert env.render().any() and jaywalk.run(SHORT, stack=stack, agent="policy.zip").digest == expected


def test_a_function_is_an_agent(cli):
    Path("mine.py").write_text("def gentle(observation):\n    return [-observation[0]]")
    expected = digest_in(gymnasium.make("jaywalk/Drive-v0", stack="ideal"), lambda observation: [-observation[0]])
    assert jaywalk.run(stack="ideal", agent=lambda observation: [-observation[0]]).digest == expected
    assert cli("run", "--stack", "ideal", "--agent", "mine.py:gentle", "--no-report", "--json")[1]["digest"] == expected
    full_brake = jaywalk.Policy(lambda image: 0 * image.sum(), observation="raster", action="discrete")
    assert jaywalk.run(SHORT, stack="ideal", agent=full_brake).outcome.peak_decel > 8


def test_files_that_are_no_policy_for_this_env_are_refused(cli):
    Path("text.zip").write_text("hello")
    stable_baselines3.PPO("MlpPolicy", "CartPole-v1").save("pole.zip")
    for name, message in (("none.zip", "no such policy"), ("text.zip", "no file that Stable"), ("pole.zip", "none of")):
        code, _, said = cli("run", "--stack", "ideal", "--agent", name)
        assert code == 2 and message in said


def test_a_run_folder_never_loads_a_policy_by_itself(cli):
    stable_baselines3.PPO("MlpPolicy", gymnasium.make("jaywalk/Drive-v0", stack="ideal")).save("policy.zip")
    cli("run", "ncap/cpna", "--stack", "ideal", "--agent", "policy.zip", "--no-report", "--out", "out")
    assert "name it again with --agent" in cli("explain", "out")[2]
    assert cli("explain", "out", "--agent", "policy.zip", "--no-report")[0] == 0


@pytest.mark.slow
def test_the_example_trains_and_its_export_drives_as_its_model_does(root, monkeypatch):
    subprocess.run([sys.executable, root / "examples/train_ppo.py", "--steps", "1"], check=True, capture_output=True)
    monkeypatch.setattr(policies, "BUNDLED_POLICY", Path("runs/ppo/ppo.npz"))
    exported, saved = (jaywalk.run(stack="surrogate", agent=agent) for agent in ("ppo", "runs/ppo/policy.zip"))
    assert exported.digest == saved.digest


@pytest.mark.slow
def test_ppo_does_far_less_harm_than_a_constant_speed_that_loses_more_time():
    agents, options = ["ppo", {"use": "cruise", "share": 0.6}], {"workers": 1, "report": False}
    learned, constant = jaywalk.study("urban/test", seeds=3, stack="surrogate", agent=agents, **options).arms
    assert learned.time_lost.value < constant.time_lost.value and learned.harm.value < constant.harm.value / 2


@pytest.mark.slow
def test_a_study_gives_each_agents_loss_from_ideal():
    options = {"stack": ["ideal", "surrogate"], "agent": ["aeb", "planner"], "workers": 1, "report": False}
    study = jaywalk.study("child-dart-out", seeds=10, set={"ego_kph": 50}, **options)
    harm = {arm.label: arm.harm.value for arm in study.arms}
    assert [(loss.label, loss.against) for loss in study.perception_losses] == [
        ("surrogate, aeb", "ideal, aeb"),
        ("surrogate, planner", "ideal, planner"),
    ]
    losses = [loss.harm.value for loss in study.perception_losses]
    assert losses == pytest.approx([harm[each.label] - harm[each.against] for each in study.perception_losses])
    assert np.min(losses) > 0
