"""Count the distinct failures that `jaywalk search` finds, against random sampling with the same budget."""

import argparse

import jaywalk

CASES = {
    "urban/group-crossing": {"agent": "aeb"},
    "urban/unlit-night": {"agent": "planner"},
    "ncap/cpfa": {
        "agent": "aeb",
        "set": {"ego_kph": "10:60", "impact": "0:100"},
        "faults": {"latency.delay": "0:0.2", "localization.range_bias": "0:1", "prediction.speed_scale": "0.9:1.1"},
    },
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--budget", type=int, default=400)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--workers", type=int)
    arguments = parser.parse_args()
    for name, options in CASES.items():
        common = options | {"budget": arguments.budget, "keep": 0, "workers": arguments.workers}
        chance, guided = (
            [jaywalk.search(name, sampler=sampler, seed=200 + n, **common) for n in range(arguments.repeats)]
            for sampler in ("random", "tpe")
        )
        share = sum(each.failures for each in chance) / (arguments.budget * arguments.repeats)
        few, many = ([each.distinct for each in found] for found in (chance, guided))
        ratio = f"{sum(many) / sum(few):.1f}x" if sum(few) else "no ratio"
        print(f"{name}: {share:.1%} of random samples fail; {many} distinct against {few}; {ratio}", flush=True)


if __name__ == "__main__":
    main()
