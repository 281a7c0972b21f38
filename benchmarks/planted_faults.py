"""Measure how often `explain` names the stage in which a fault was planted.

For each stack, agent, scenario, seed and stage whose episode is safe without a fault, doses are tried from the smallest
up. Up to three crashes are explained: at the smallest dose that crashes, at the smallest that also crashes with the
other four stages repaired, and, in every third case, at a stronger one.
"""

import argparse
from dataclasses import replace
from itertools import product

import polars as pl
from loky import get_reusable_executor

import jaywalk
from jaywalk.attribution.reruns import Reruns
from jaywalk.attribution.shares import Question, attribute
from jaywalk.loop.episodes import play
from jaywalk.sim.embedded.simulator import EmbeddedSimulator
from jaywalk.stack import STAGES

DOSES = {
    "detection.miss": [0.4, 0.55, 0.7, 0.8, 0.88, 0.94, 0.98, 1],
    "localization.range_bias": [0.5, 1, 1.5, 2, 3, 4, 6, 9, 14],
    "tracking.drop": [0.2, 0.35, 0.5, 0.6, 0.7, 0.8, 0.9, 1],
    "prediction.speed_scale": [0.8, 0.6, 0.45, 0.3, 0.15, 0, -0.5, -1.5],
    "latency.delay": [0.05, 0.1, 0.2, 0.3, 0.45, 0.6, 0.9, 1.5],
}
SCENARIOS = ["child-dart-out", "ncap/cpna", "ncap/cpfa", "ncap/cpnco"]


def crashes(spec, repairs=frozenset()):
    repaired = replace(spec, stack=spec.stack.repaired(repairs))
    return play(repaired, EmbeddedSimulator(), perception=False).recording.outcome.contact is not None


def examine(stack, agent, scenario, seed):
    settings = {"ego_kph": 30 + seed * 7 % 26} if scenario.startswith("ncap") else {}
    safe, rows = jaywalk.run(scenario, seed=seed, set=settings, stack=stack, agent=agent), []
    for index, (kind, doses) in enumerate({} if safe.outcome.collided else DOSES.items()):
        stage, wanted = kind.partition(".")[0], {"first", "first alone", *["stronger"] * ((seed + index) % 3 == 0)}
        for dose in doses:
            spec = replace(safe.episode.spec, stack=safe.episode.spec.stack.with_faults([jaywalk.Fault.of(kind, dose)]))
            alone = crashes(spec, frozenset(STAGES) - {stage})
            met = {"first", "stronger" if "first alone" not in wanted else "first alone"} if alone else {"first"}
            if met & wanted and crashes(spec):
                wanted -= met
                found = attribute(Question(Reruns(spec, EmbeddedSimulator())))
                listed = any(stage in stages for stages in found.causes)
                rows.append(
                    (stack, agent, scenario, seed, stage, dose, alone, found.cause, found.cause == stage, listed)
                )
            if not wanted:
                break
    return rows


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs=2, default=(0, 4), metavar=("FIRST", "END"))
    parser.add_argument("--stacks", nargs="*", default=["fusion", "lidar"])
    parser.add_argument("--workers", type=int, default=2)
    arguments = parser.parse_args()
    cases = list(product(arguments.stacks, ["aeb", "planner"], SCENARIOS, range(*arguments.seeds)))
    pool = get_reusable_executor(arguments.workers, timeout=60, env={"OMP_NUM_THREADS": "1"})
    names = ["stack", "agent", "scenario", "seed", "stage", "dose", "alone", "cause", "is_cause", "in_causes"]
    rows = [row for found in pool.map(examine, *zip(*cases, strict=True)) for row in found]
    table = pl.DataFrame(rows, names, orient="row", infer_schema_length=None)
    counts = (pl.len(), pl.col("is_cause", "in_causes").sum())
    with pl.Config(tbl_rows=60, tbl_cols=12):
        print("Crashes that the fault causes alone:", table.filter("alone").select(*counts))
        print(table.filter("alone").group_by("stack", "stage").agg(*counts).sort("stack", "stage"))
        print("Of those, not named:", table.filter("alone", ~pl.col("is_cause")))
        print("All crashes with a planted fault:", table.select(*counts))


if __name__ == "__main__":
    main()
