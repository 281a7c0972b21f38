"""Compare jaywalk/Drive-v0 on `surrogate` with highway-env, in simulated seconds per CPU second.

Both environments run in one process on one thread, and get random actions. Resets are included.
"""

import os

os.environ |= dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")

from statistics import median
from time import process_time

import gymnasium
import highway_env  # noqa: F401
import numpy as np

import jaywalk  # noqa: F401

ROUNDS, CPU_SECONDS = 5, 2.0
CASES = {
    "child-dart-out": {},
    "child-dart-out, raster": {"observation": "raster"},
    "urban/test": {"scenario": "urban/test"},
    "busy-street": {"scenario": "busy-street"},
}


def rate(env, actions, dt, seed):
    started, steps = process_time(), 0
    env.reset(seed=seed)
    while process_time() - started < CPU_SECONDS:
        _, _, terminated, truncated, _ = env.step(actions[steps % len(actions)])
        steps += 1
        if terminated or truncated:
            env.reset()
    return steps * dt / (process_time() - started)


def main():
    rng, peer = np.random.default_rng(0), gymnasium.make("highway-fast-v0")
    # Throttle and brake balance out, so that episodes and their resets take as long as with a real agent.
    pedals, choices = rng.uniform(-0.1, 0.3, (997, 1)).astype(np.float32), rng.integers(5, size=997).tolist()
    peer_dt = 1 / peer.unwrapped.config["policy_frequency"]
    for name, options in CASES.items():
        env = gymnasium.make("jaywalk/Drive-v0", stack="surrogate", **options)
        rate(env, pedals, env.unwrapped.dt, 99)
        pairs = [(rate(env, pedals, env.unwrapped.dt, n), rate(peer, choices, peer_dt, n)) for n in range(ROUNDS)]
        ratios, (ours, theirs) = sorted(a / b for a, b in pairs), map(median, zip(*pairs, strict=True))
        print(f"{name}: {ours:.0f} against {theirs:.0f}; {median(ratios):.1f}x ({ratios[0]:.1f} to {ratios[-1]:.1f})")


if __name__ == "__main__":
    main()
