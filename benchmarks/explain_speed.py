"""Time `explain` against running each combination of repairs from scratch, on crashes of `fusion`.

The answers must be the same. The baseline is as fast as it can be: a repaired stage skips its sensor, and nothing is
scored.
"""

import argparse
from time import perf_counter

import jaywalk
from jaywalk.attribution.reruns import Reruns
from jaywalk.attribution.shares import Question, attribute
from jaywalk.sim.embedded.simulator import EmbeddedSimulator

CASES = [
    ("child-dart-out", {"ego_kph": 50}, {}),
    ("ncap/cpna", {"ego_kph": 50}, {"latency.delay": 1.5}),
    ("ncap/cpnco", {"ego_kph": 50}, {"localization.range_bias": 8}),
    ("ncap/cpfa", {"ego_kph": 60}, {"detection.miss": 0.93}),
]


def timed(call):
    started = perf_counter()
    return call(), perf_counter() - started


def compare(run):
    """Return the seconds for the shares from scratch, for the shares with shared work, and for all of `explain`."""
    fresh, from_scratch = timed(
        lambda: attribute(Question(Reruns(run.episode.spec, EmbeddedSimulator(), shortcuts=False)))
    )
    shared, sharing = timed(lambda: attribute(Question(Reruns(run.episode.spec, EmbeddedSimulator()))))
    whole, explaining = timed(lambda: jaywalk.explain(run))
    assert fresh == shared and (whole.shares, whole.cause, whole.causes) == (fresh.shares, fresh.cause, fresh.causes)
    return from_scratch, sharing, explaining


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agents", nargs="*", default=["aeb", "planner"])
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    jaywalk.explain(jaywalk.run("ncap/cpna", faults={"latency.delay": 2}))
    for agent in arguments.agents:
        times = []
        for scenario, settings, faults in CASES:
            runs = (
                jaywalk.run(scenario, seed=seed, set=settings, agent=agent, faults=faults)
                for seed in range(arguments.seed, arguments.seed + 50)
            )
            times.append(compare(next(run for run in runs if run.outcome.collided)))
            print(
                "{}, {}: from scratch {:.1f} s, shares {:.1f} s, explain {:.1f} s".format(agent, scenario, *times[-1])
            )
        from_scratch, sharing, explaining = map(sum, zip(*times, strict=True))
        print(f"{agent}: shares {from_scratch / sharing:.1f}x, all of explain {from_scratch / explaining:.1f}x as fast")


if __name__ == "__main__":
    main()
