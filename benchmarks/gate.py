"""Measure the gate's false alarm rate and its power, over many repeats of up to 300 pairs.

It uses independent coin tosses first, and then episodes of `surrogate`, whose seeds each repeat draws from a pool.
"""

import argparse
import tempfile
from collections import Counter

import numpy as np

import jaywalk
from jaywalk.experiments.gate.evidence import LEVELS, Evidence, signs

PAIRS, TOLERANCE, SLACK = 300, 0.1, 1.5
SCENARIO = {"extends": "child-dart-out", "parameters": {"ego_kph": {"uniform": [15, 30]}}}
DELAY = 0.15


def report(title, repeats):
    verdicts, used = Counter(), []
    for changes in repeats:
        evidence = Evidence(TOLERANCE)
        for pairs, change in enumerate(changes, 1):
            evidence.add(change, identical=False)
            if (verdict := evidence.verdict(finished=pairs == PAIRS)) != "inconclusive":
                break
        verdicts[verdict] += 1
        used.append(pairs)
    shares = ", ".join(f"{name} {verdicts[name] / len(used):.1%}" for name in ("fail", "pass", "inconclusive"))
    print(f"{title}: {shares}; median {np.median(used):.0f} pairs", flush=True)


def pool(seeds, workers, noise_seed, **options):
    use = {stage: {"use": "modelled", "noise_seed": noise_seed} for stage in ("detection", "localization")}
    options |= {"stack": "surrogate", "agent": "aeb", "use": use, "workers": workers, "report": False}
    with tempfile.TemporaryDirectory() as out:
        return jaywalk.study(SCENARIO, seeds=seeds, seed=9000, out=out, **options).episodes


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=1000)
    parser.add_argument("--pool", type=int, default=2000)
    parser.add_argument("--workers", type=int)
    arguments, draws = parser.parse_args(), np.random.default_rng(0)
    for before, after in ((0.05, 0.05), (0.3, 0.3), (0.05, 0.15)):
        tosses = 1 * (draws.random((arguments.repeats, PAIRS)) < after) - (
            draws.random((arguments.repeats, PAIRS)) < before
        )
        changes = ((dict.fromkeys(LEVELS, 0) | {"collisions": sign} for sign in row) for row in tosses.tolist())
        report(f"coins, {before:.0%} to {after:.0%}", changes)
    baseline = pool(arguments.pool, arguments.workers, 0)
    for title, faults in (("other noise", {}), (f"other noise and {DELAY} s more latency", {"latency.delay": DELAY})):
        changed = pool(arguments.pool, arguments.workers, 1, faults=faults)
        pairs = [signs(*pair, SLACK) for pair in zip(baseline.to_dicts(), changed.to_dicts(), strict=True)]
        drawn = ((pairs[n] for n in draws.choice(len(pairs), PAIRS, replace=False)) for _ in range(arguments.repeats))
        report(f"{title}, {baseline['collided'].mean():.1%} to {changed['collided'].mean():.1%}", drawn)


if __name__ == "__main__":
    main()
