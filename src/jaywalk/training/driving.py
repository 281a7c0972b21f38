"""Runs the episodes that a model learns from, and caches the samples of each."""

from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from io import BytesIO
from pathlib import Path

import numpy as np

from jaywalk.core.arrays import Array
from jaywalk.core.errors import StageError
from jaywalk.experiments.executors.local import ExecutorConfig
from jaywalk.experiments.executors.tasks import Row
from jaywalk.experiments.studies.plan import Plan
from jaywalk.experiments.studies.runner import progress_bar, run_episodes
from jaywalk.loop.episodes import EpisodeSpec
from jaywalk.results.folders import replace_file
from jaywalk.sim.simulator import Simulator

Arrays = dict[str, Array]
Sampler = Callable[[EpisodeSpec, Simulator], Arrays]


def _packed(sample: Sampler, spec: EpisodeSpec, simulator: Simulator) -> Row:
    np.savez(file := BytesIO(), allow_pickle=False, **sample(spec, simulator))
    return {"samples": file.getvalue()}


def sample_episodes(
    plan: Plan, sample: Sampler, folder: Path, executor_config: ExecutorConfig, progress: bool
) -> Iterator[Arrays]:
    """Yield each episode's arrays in the plan's order. They are kept in the folder, so no episode runs twice."""
    folder.mkdir(parents=True, exist_ok=True)
    files = [folder / f"{episode}.npz" for episode in range(len(plan))]
    missing = [episode for episode, file in enumerate(files) if not file.exists()]
    with (
        progress_bar(progress, len(plan), len(plan) - len(missing)) as advance,
        closing(run_episodes(plan, missing, len(missing), partial(_packed, sample), executor_config)) as rows,
    ):
        for row in rows:
            if row["error"]:
                raise StageError(f"{row['scenario']}, seed {row['seed']}: {row['error']}")
            replace_file(files[row["episode"]], row["samples"])
            advance()
    for file in files:
        with np.load(file) as stored:
            yield dict(stored)
