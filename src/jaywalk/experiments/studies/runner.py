"""Runs a plan into a folder, or takes it up where it was left."""

import logging
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import chain
from pathlib import Path

import polars as pl
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from jaywalk.core.errors import InputError, JaywalkError
from jaywalk.experiments.executors.local import ExecutorConfig
from jaywalk.experiments.executors.tasks import EpisodeTask, Job, Row
from jaywalk.experiments.studies.journal import EPISODES, JOURNAL, Journal, claim
from jaywalk.experiments.studies.plan import Plan, plan_hash
from jaywalk.experiments.studies.rows import Scoring
from jaywalk.experiments.studies.summary import Study
from jaywalk.loop.episodes import EpisodeSpec
from jaywalk.results.folders import (
    MANIFEST,
    free_name,
    manifest,
    read_manifest,
    replace_file,
    safe_name,
    to_json,
    write_table,
)
from jaywalk.sim.simulator import Simulator

_log = logging.getLogger("jaywalk")


@contextmanager
def progress_bar(shown: bool, total: int, done: int = 0, title: str = "Episodes") -> Iterator[Callable[[], None]]:
    """Yields a call that counts one more."""
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), disable=not shown, refresh_per_second=2) as bar:
        task = bar.add_task(title, total=total, completed=done)
        yield lambda: bar.advance(task)


def run_episodes(
    plan: Plan,
    episodes: Iterable[int],
    count: int,
    score: Callable[[EpisodeSpec, Simulator], Row],
    executor_config: ExecutorConfig,
) -> Generator[Row]:
    """A row for each of about `count` episodes of one world, in no fixed order."""
    if (first := next(rest := iter(episodes), -1)) < 0:
        return
    failed: list[Row] = []

    def orders() -> Iterator[EpisodeTask]:
        for episode in chain([first], rest):
            try:
                yield plan.order(episode)
            except JaywalkError as error:
                failed.append(plan.heading(episode) | {"error": str(error)})

    job = Job([(arm.stack, arm.agent) for arm in plan.arms], score)
    with executor_config.executor(job, count, plan.servers(plan.locate(first)[2].world)) as executor:
        yield from executor.run(orders())
    yield from failed


def _is_finished(folder: Path) -> bool:
    return (folder / MANIFEST).exists() and not (folder / JOURNAL).exists()


def run_study(
    plan: Plan, out: Path | None, executor_config: ExecutorConfig, progress: bool, finish: Callable[[Study], None]
) -> Study:
    """`finish` adds files such as the report, before the manifest marks the folder as whole."""
    plan.check()
    executor_config.check(plan.addresses)
    described = plan.describe()
    # The same command resumes an unfinished folder, and later starts afresh.
    out = out or free_name(Path("runs"), f"study-{safe_name(plan.name)[:60]}-{plan_hash(described)[:6]}", _is_finished)
    with claim(out, described):
        if _is_finished(out):
            _log.warning("%s already holds this study, finished. These are its stored results.", out)
            study = load_study(out)
            finish(study)
            return study
        with (out / JOURNAL).open("a+b") as file:
            journal = Journal(file, len(plan))
            _fill(journal, plan, executor_config, progress)
            study = Study.of(plan.name, plan.measure, journal.table(), out)
        write_table(out / EPISODES, study.episodes)
        finish(study)
        summary = {name: value for name, value in study.as_json().items() if name != "out"}
        replace_file(out / MANIFEST, to_json(manifest("study", **summary)).encode())
        if not study.failed:
            (out / JOURNAL).unlink()
    return study


def _fill(journal: Journal, plan: Plan, executor_config: ExecutorConfig, progress: bool) -> None:
    left, score = journal.done.count(0), Scoring(plan.harm, plan.measure)
    if left < len(plan):
        _log.warning("Resuming: %d of %d episodes are done.", len(plan) - left, len(plan))
    with progress_bar(progress, len(plan), len(plan) - left) as advance:
        for world in dict.fromkeys(arm.world for arm in plan.arms):
            with closing(run_episodes(plan, _missing(journal, plan, world), left, score, executor_config)) as rows:
                for row in rows:
                    journal.add(row)
                    advance()


def _missing(journal: Journal, plan: Plan, world: str) -> Iterator[int]:
    return (episode for episode, done in enumerate(journal.done) if not done and plan.locate(episode)[2].world == world)


def load_study(folder: Path) -> Study:
    content = read_manifest(folder, "study")
    try:
        return Study.of(content["name"], content["measure"], pl.read_parquet(folder / EPISODES, glob=False), folder)
    except (KeyError, OSError, pl.exceptions.PolarsError) as error:
        raise InputError(f"{folder} is damaged: {error}") from None
