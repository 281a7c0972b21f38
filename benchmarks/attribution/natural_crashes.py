"""Explain crashes in which nothing was planted, and check that the answers hold for the right reason.

Episodes of `urban/test` and `child-dart-out` are driven, seed after seed, with `aeb` and `planner` in turn, until each
stack has enough crashes. Every other pair of episodes is `child-dart-out`.
"""

import argparse
from collections import deque
from itertools import count
from pathlib import Path

import numpy as np
import polars as pl
from loky import get_reusable_executor

from jaywalk.attribution.minimal_repair import narrow
from jaywalk.attribution.reruns import Reruns
from jaywalk.attribution.shares import Question, attribute
from jaywalk.loop.episodes import EpisodeSpec
from jaywalk.loop.stages.repairs import Repair
from jaywalk.scenarios.suites import gather
from jaywalk.sim.embedded.simulator import EmbeddedSimulator
from jaywalk.stack import STAGES
from jaywalk.stack.system import System

CRASHES = ["surrogate=380", "lidar=60", "fusion=30", "camera=30"]
DETECTION = frozenset(["detection"])


def episode(stack, number, first_seed):
    agent, (index, is_urban) = ("aeb", "planner")[number % 2], divmod(number // 2, 2)
    items = gather(["urban/test" if is_urban else "child-dart-out"], {}).items
    item, system = items[index % len(items)], System.of(stack, agent=agent)
    case = item.logical.case(first_seed + index, item.settings)
    return EpisodeSpec(case, system.build_stack().for_simulator("embedded"), system.build_agent())


def examine(stack, number, first_seed):
    """Return a row for an episode that crashes, and otherwise None."""
    reruns = Reruns(spec := episode(stack, number, first_seed), EmbeddedSimulator())
    original = reruns.original.recording
    if original.outcome.contact is None:
        return None
    question = Question(reruns)
    found, evidence, equal = attribute(question), question.subject.first_step, None
    if found.cause in STAGES and found.causes:
        stages = next((each for each in found.causes if found.cause in each), found.causes[0])
        proofs = (
            reruns.repaired(question.repair(frozenset(stages))),
            narrow(reruns, question.repair(frozenset(stages)))[1],
        )
        equal = all(
            np.array_equal(proof.paths[: evidence + 1], original.paths[: evidence + 1])
            and np.array_equal(proof.controls[:evidence], original.controls[:evidence])
            for proof in proofs
        )
    return {
        "stack": stack,
        "agent": spec.agent.name,
        "scenario": spec.case.name,
        "seed": spec.case.seed,
        "cause": found.cause,
        "tie_size": 1 + len(found.tied),
        "proof_equal": equal,
        # More harm by over a hundredth of the original's.
        "repair_hurts": question.cost(question.repair(DETECTION)) > 1.01 * found.harm,
        "share_negative": found.shares["detection"] < -0.01 * found.harm,
        "whole_repair_hurts": question.cost(Repair(DETECTION)) > 1.01 * found.harm,
        "victim_repair_avoids": not found.terms["other_objects"]
        + found.shares["coverage"]
        + found.occlusion
        + found.residual
        > 1e-12,
        "ideal_avoids": question.avoids(reruns.repaired(Repair(frozenset(STAGES)))),
    }


def crashes_of(pool, stack, wanted, first_seed):
    numbers, waiting, rows = count(), deque(), []
    while len(rows) < wanted:
        waiting.extend(pool.submit(examine, stack, next(numbers), first_seed) for _ in range(24 - len(waiting)))
        rows += filter(None, [waiting.popleft().result()])
    for future in waiting:
        future.cancel()
    return rows


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("crashes", nargs="*", default=CRASHES, metavar="STACK=COUNT")
    parser.add_argument("--seed", type=int, default=30000)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--out", type=Path, help="A Parquet file for the rows.")
    arguments, rows = parser.parse_args(), []
    pool = get_reusable_executor(arguments.workers, timeout=60, env={"OMP_NUM_THREADS": "1"})
    for stack, wanted in (each.split("=") for each in arguments.crashes):
        rows += crashes_of(pool, stack, int(wanted), arguments.seed)
        table = pl.DataFrame(rows, infer_schema_length=None)
        if arguments.out:
            table.write_parquet(arguments.out)
    figures = (pl.len(), pl.col("proof_equal").count().alias("proofs"), pl.col(pl.Boolean).sum(), pl.mean("tie_size"))
    with pl.Config(tbl_rows=60, tbl_cols=20, tbl_width_chars=200):
        print(table.select(*figures), table.group_by("stack").agg(*figures).sort("stack"), sep="\n")
        print(table.pivot("stack", index="cause", values="seed", aggregate_function="len").sort("cause"))


if __name__ == "__main__":
    main()
