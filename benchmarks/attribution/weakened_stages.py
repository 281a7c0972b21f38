"""Test the advice by taking it backwards: weaken one real stage, and see whether `explain` blames that stage.

No fault is planted. Each experiment drives the same episodes with the usual and the weakened stack, until the weakening
has added enough crashes. The usual stack has no harm in those episodes, so a term's growth is its value in them.
"""

import argparse
from collections import deque
from itertools import count

import polars as pl
from loky import get_reusable_executor

from jaywalk.attribution.reruns import Reruns
from jaywalk.attribution.shares import Question, attribute
from jaywalk.loop.episodes import EpisodeSpec, play
from jaywalk.scenarios.suites import gather
from jaywalk.sim.embedded.simulator import EmbeddedSimulator
from jaywalk.stack.system import System

LIDAR, SURROGATE = {"extends": "lidar"}, {"extends": "surrogate"}
PILLARS = LIDAR | {"detection": "pillars"}
CAMERA = {"extends": "camera", "localization": "ground-plane", "tracking": "pc3t"}
# The term that should grow, the usual stack, and what is changed in it.
EXPERIMENTS = {
    "higher score threshold": ("detection", PILLARS, {"detection": {"use": "pillars", "min_score": 0.97}}),
    "slower confirmation": ("tracking", SURROGATE, {"tracking": {"use": "pc3t", "confirmation": 5}}),
    "worse distance stage": ("localization", CAMERA, {"localization": "depth"}),
    "shorter range": ("coverage", LIDAR, {"rig": {"cameras": [], "lidar": {"range": 10}}}),
    # The first keeps the focal length, and so the view up and down. The second is a longer lens, which loses that too.
    "narrower camera": ("coverage", CAMERA, {"rig": {"cameras": [{"name": "front", "width": 160, "fov_deg": 19.5}]}}),
    "longer lens": ("coverage", CAMERA, {"rig": {"cameras": [{"name": "front", "fov_deg": 20}]}}),
    "more latency": ("latency", SURROGATE, {"latency": 0.4}),
}


def spec_of(case, stack, agent):
    system = System.of(stack, agent=agent)
    return EpisodeSpec(case, system.build_stack().for_simulator("embedded"), system.build_agent())


def examine(name, split, number, first_seed):
    """Return a row for an episode in which only the weakened stack crashes, and otherwise None."""
    (term, usual, change), agent = EXPERIMENTS[name], ("aeb", "planner")[number % 2]
    index, is_urban = divmod(number // 2, 2)
    items = gather([f"urban/{split}" if is_urban else "child-dart-out"], {}).items
    case = (item := items[index % len(items)]).logical.case(first_seed + index, item.settings)
    reruns = Reruns(spec_of(case, usual | change, agent), EmbeddedSimulator())
    if not reruns.original.recording.outcome.contact:
        return None
    if play(spec_of(case, usual, agent), EmbeddedSimulator(), perception=False).recording.outcome.contact:
        return None
    found = attribute(Question(reruns))
    named = {"cause": found.cause, "named": term in (found.cause, *found.tied), "tie_size": 1 + len(found.tied)}
    return {"scenario": case.name, "seed": case.seed, "agent": agent} | named | found.terms


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("experiments", nargs="*", default=list(EXPERIMENTS))
    parser.add_argument("--crashes", type=int, default=30)
    parser.add_argument("--split", default="test")
    parser.add_argument("--seed", type=int, default=40000)
    parser.add_argument("--workers", type=int, default=2)
    arguments = parser.parse_args()
    pool = get_reusable_executor(arguments.workers, timeout=60, env={"OMP_NUM_THREADS": "1"})
    for name in arguments.experiments:
        numbers, waiting, rows = count(), deque(), []
        while len(rows) < arguments.crashes:
            tasks = ((name, arguments.split, next(numbers), arguments.seed) for _ in range(6 - len(waiting)))
            waiting.extend(pool.submit(examine, *task) for task in tasks)
            rows += filter(None, [waiting.popleft().result()])
        for future in waiting:
            future.cancel()
        table = pl.DataFrame(rows)
        means = table.select(pl.col(pl.Float64).mean()).row(0, named=True)
        growth = {
            term: f"{value / sum(means.values()):.0%}"
            for term, value in sorted(means.items(), key=lambda each: -each[1])
        }
        print(
            f"{name}: {EXPERIMENTS[name][0]} is the cause, or tied with it, in {table['named'].sum()} of {len(table)}"
        )
        print(f"    mean size of a tie {table['tie_size'].mean():.2f}; parts of the added harm {growth}")
        print(
            "    not named:",
            table.filter(~pl.col("named")).select("scenario", "seed", "agent", "cause").rows(),
            flush=True,
        )


if __name__ == "__main__":
    main()
