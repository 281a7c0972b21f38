"""Measure the harm that `planner` does with each predictor, in `urban` and `nuisance`.

An arm is written PREDICTOR@HEADWAY. The headways that lose equal time were found with `--split train --seed 1000`.
The predictor `oracle` is `kinematic` with each actor's exact present acceleration.
"""

import argparse

import numpy as np
from closed_loop import episodes, summary
from scipy import stats

from jaywalk.experiments.studies.statistics import estimate

ARMS = ["constant-velocity@0.35", "kinematic@0.25", "modeseq@0.25", "oracle@0.25"]


def harm_saved(table, against):
    """Describe the share of harm saved, with a paired bootstrap interval."""

    def saved(ours, theirs, axis=-1):
        # A resample may hold none of the few crashes.
        return 1 - ours.mean(axis=axis) / (theirs.mean(axis=axis) + 1e-12)

    harms = table["harm"].to_numpy(), against["harm"].to_numpy()
    low, high = stats.bootstrap(
        harms, saved, paired=True, method="percentile", rng=np.random.default_rng(0)
    ).confidence_interval
    return f"{saved(*harms):.0%} less harm ({low:.0%} to {high:.0%})"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("arms", nargs="*", default=ARMS)
    parser.add_argument("--split", default="test")
    parser.add_argument("--stack", default="fusion")
    parser.add_argument("--seed", type=int, default=8000)
    parser.add_argument("--seeds", type=int, default=12)
    parser.add_argument("--workers", type=int)
    arguments, earlier = parser.parse_args(), {}
    for arm in arguments.arms:
        name, headway = arm.split("@")
        stack = {
            "extends": arguments.stack,
            "prediction": {"use": "modeseq", "model": name} if name.endswith(".pt") else name,
        }
        agent = {"use": "planner", "headway": float(headway)}
        targets = [f"urban/{arguments.split}", "nuisance"]
        table = episodes(targets, arguments.split, arguments.seeds, stack, agent, arguments.workers, arguments.seed)
        print(f"{arm}: {summary(table)}", flush=True)
        for other, theirs in earlier.items():
            later = estimate((table["time_lost"] - theirs["time_lost"]).to_numpy())
            print(f"    against {other}: {harm_saved(table, theirs)}, time lost {later:+.2f} s", flush=True)
        earlier[arm] = table


if __name__ == "__main__":
    main()
