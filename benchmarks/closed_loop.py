"""Helpers for the benchmarks that compare stages by harm. They run paired episodes without the error metrics."""

import numpy as np
import polars as pl

from jaywalk.experiments.executors.local import ExecutorConfig
from jaywalk.experiments.studies.plan import Plan
from jaywalk.experiments.studies.rows import Scoring
from jaywalk.experiments.studies.runner import run_episodes
from jaywalk.experiments.studies.statistics import estimate
from jaywalk.metrics.safety import fatality_risk
from jaywalk.stack.components import ComponentSpec
from jaywalk.stack.config import Stack

FIRST_SEEDS = {"train": 1000, "test": 7000}


def plan_of(targets, split, seeds, stack, agent, first_seed=None):
    """Plan `seeds` episodes of each target, starting from `first_seed` or else from the split's usual first seed."""
    first_seed = FIRST_SEEDS[split] if first_seed is None else first_seed
    system = [Stack.load(stack)], [ComponentSpec.choose("agent", agent)]
    return Plan.of(targets, {"split": split}, first_seed, seeds, *system, ["embedded"])


def episodes(targets, split, seeds, stack, agent, workers=None, first_seed=None):
    """Run the planned episodes, and return a table with one row for each."""
    plan = plan_of(targets, split, seeds, stack, agent, first_seed)
    rows = list(
        run_episodes(
            plan, range(len(plan)), len(plan), Scoring(fatality_risk, errors=False), ExecutorConfig(workers, None)
        )
    )
    assert not any(row["error"] for row in rows), next(row["error"] for row in rows if row["error"])
    return pl.DataFrame(rows, infer_schema_length=None).sort("episode")


def summary(table, against=None):
    """Describe a table of episodes in one line, with its paired difference in harm from `against`."""
    harm = 100 * table["harm"].to_numpy()
    line = f"{table['collided'].sum()}/{len(table)} collisions, harm {estimate(harm):.3f} %"
    line += (
        f", {table['time_lost'].mean():.2f} s lost, {np.count_nonzero(table['needless_brakes'])} with a needless brake"
    )
    return line if against is None else f"{line}; paired harm {estimate(harm - 100 * against['harm'].to_numpy()):+.3f}"
