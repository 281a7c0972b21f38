"""What the benchmarks of this folder share: the same episodes for each of several stacks."""

import argparse

import polars as pl

from jaywalk.experiments.executors.local import ExecutorConfig
from jaywalk.experiments.studies.plan import Plan
from jaywalk.experiments.studies.rows import Scoring
from jaywalk.experiments.studies.runner import run_episodes
from jaywalk.metrics.safety import fatality_risk
from jaywalk.stack.components import ComponentSpec
from jaywalk.stack.config import Stack


def parser(description):
    options = argparse.ArgumentParser(description=description)
    options.add_argument("--episodes", type=int, default=200)
    options.add_argument("--suite", default="urban/test", help="Its scenarios take turns.")
    options.add_argument("--seed", type=int, default=7000, help="The first seed.")
    options.add_argument("--agent", default="aeb")
    options.add_argument("--workers", type=int)
    return options


def episodes(arguments, use, errors=False):
    """Run `lidar` with the stages in `use` swapped. Return a row for each episode, in the same order for any stages."""
    count, system = arguments.episodes, ([Stack.load("lidar", use)], [ComponentSpec.choose("agent", arguments.agent)])
    plan = Plan.of([arguments.suite], {}, arguments.seed, count, *system, ["embedded"])
    scoring, executor = Scoring(fatality_risk, errors=errors), ExecutorConfig(arguments.workers)
    rows = list(run_episodes(plan, range(count), count, scoring, executor))
    assert not any(row["error"] for row in rows), next(row["error"] for row in rows if row["error"])
    return pl.DataFrame(rows, infer_schema_length=None).sort("episode")
