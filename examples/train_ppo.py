"""Train a driver with PPO on the surrogate stack. It needs the `rl` extra, and made the bundled agent `ppo`.

python examples/train_ppo.py
jaywalk study urban/test --agent runs/ppo/policy.zip --agent planner
"""

import argparse
from pathlib import Path

import gymnasium
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import CheckpointCallback
from stable_baselines3.common.env_util import make_vec_env

from jaywalk.agents.policies import export_policy


def make_env() -> gymnasium.Env:
    return gymnasium.make(
        "jaywalk/Drive-v0",
        scenario=["urban", "nuisance"],
        split="train",
        stack="surrogate",
        observation="threats",
        action="discrete",
        reward={"contact": -3.0, "discomfort": -0.05},
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=2_500_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path("runs/ppo"))
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True)

    # The network is so small that more threads only wait for each other.
    torch.set_num_threads(1)
    model = PPO(
        "MlpPolicy",
        make_vec_env(make_env, n_envs=32, seed=arguments.seed),
        learning_rate=lambda left: 1.5e-3 * left + 2e-5,
        n_steps=256,
        batch_size=512,
        n_epochs=6,
        gamma=0.99,
        gae_lambda=0.92,
        ent_coef=0.004,
        policy_kwargs={"net_arch": [96, 64]},
        seed=arguments.seed,
        device="cpu",
        verbose=1,
    )
    model.learn(arguments.steps, CheckpointCallback(10_000, str(arguments.out), "checkpoint"), log_interval=10)
    model.save(arguments.out / "policy.zip")
    export_policy(model, arguments.out / "ppo.npz")


if __name__ == "__main__":
    main()
