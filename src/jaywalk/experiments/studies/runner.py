"""Runs a plan into a study folder, and resumes one that was interrupted."""

import logging
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

import polars as pl
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from jaywalk.core.errors import InputError, JaywalkError
from jaywalk.experiments.execution import Execution
from jaywalk.experiments.executors.local import ExecutorConfig
from jaywalk.experiments.executors.tasks import EpisodeTask, Executor, FileTracking, Job, Row
from jaywalk.experiments.studies.journal import EPISODES, JOURNAL, Journal, claim, is_finished
from jaywalk.experiments.studies.plan import Plan, plan_hash
from jaywalk.experiments.studies.rows import Scoring
from jaywalk.experiments.studies.sources import SourceRecord, open_folder
from jaywalk.experiments.studies.summary import Study
from jaywalk.loop.episodes import EpisodeSpec
from jaywalk.results.folders import safe_name
from jaywalk.results.manifests import read_manifest, write_report, write_result
from jaywalk.sim.simulator import Simulator

_log = logging.getLogger("jaywalk")


@contextmanager
def progress_bar(shown: bool, total: int, done: int = 0, title: str = "Episodes") -> Iterator[Callable[[], None]]:
    """Show a progress bar on standard error, and yield a function that advances it by one."""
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
    """Run episodes of a plan on workers, and yield a row for each, in no fixed order.

    The episodes must all belong to one world. `count` is about how many there are, and limits the number of workers.
    """
    if (first := next(rest := iter(episodes), -1)) < 0:
        return
    with closing(start_workers(plan, plan.locate(first)[2].world, count, score, executor_config)) as executor:
        yield from run_on(executor, plan, chain([first], rest))


def start_workers(
    plan: Plan, world: str, count: int, score: Callable[[EpisodeSpec, Simulator], Row], executor_config: ExecutorConfig
) -> Executor:
    """Start workers that can run any arm of a plan in one world. The caller closes them."""
    job = Job([(arm.stack, arm.agent) for arm in plan.arms], score)
    return FileTracking(job, partial(executor_config.executor, episodes=count, servers=plan.servers(world)))


def run_on(executor: Executor, plan: Plan, episodes: Iterable[int]) -> Generator[Row]:
    """Yield a row for each of a plan's episodes, in no fixed order, from workers that know its arms."""
    failed: list[Row] = []

    def tasks() -> Iterator[EpisodeTask]:
        for episode in episodes:
            try:
                yield plan.task(episode)
            except JaywalkError as error:
                failed.append(plan.heading(episode) | {"error": str(error)})

    yield from executor.run(tasks())
    yield from failed


def run_study(plan: Plan, execution: Execution, page: Callable[[Study], str]) -> Study:
    """Run the episodes of a plan that its folder does not hold yet. `page` makes the report's HTML."""
    plan.check()
    execution.executor_config.check(plan.addresses)
    described = plan.describe()
    # The same command resumes an unfinished folder, and starts a new one once that is finished.
    name = f"study-{safe_name(plan.name)[:60]}-{plan_hash(described)[:6]}"
    out = execution.out or open_folder(Path("runs"), name, plan)
    with claim(out, described):
        (sources := SourceRecord(out, plan)).resume()
        if was_finished := is_finished(out):
            _log.warning("%s already holds this study, finished. These are its stored results.", out)
            study = load_study(out)
        else:
            with (out / JOURNAL).open("a+b") as file:
                journal = Journal(file, len(plan))
                _run_missing(journal, sources, plan, execution)
                study = replace(Study.of(plan.name, plan.measure, journal.table(), out), files=plan.files())
        for arm in study.arms:
            if arm.repeats is False:
                _log.warning("The arm %s does not repeat its episodes, so its shares are means over noise.", arm.label)
        if execution.csv:
            study.to_csv(out / f"{EPISODES}.csv")
        report = page(study) if execution.report else None
        if was_finished:
            write_report(out, report)
        else:
            write_result(out, "study", study.as_json(), tables={EPISODES: study.episodes}, report=report)
            if not study.failed:
                (out / JOURNAL).unlink()
    return study


def _run_missing(journal: Journal, sources: SourceRecord, plan: Plan, execution: Execution) -> None:
    left, score = journal.done.count(0), Scoring(plan.harm, plan.measure)
    if left < len(plan):
        _log.warning("Resuming: %d of %d episodes are done.", len(plan) - left, len(plan))
    with progress_bar(execution.progress, len(plan), len(plan) - left) as advance:
        for world in dict.fromkeys(arm.world for arm in plan.arms):
            missing = _missing(journal, plan, world)
            with closing(run_episodes(plan, missing, left, score, execution.executor_config)) as rows:
                for row in rows:
                    sources.save()
                    journal.add(row)
                    advance()


def _missing(journal: Journal, plan: Plan, world: str) -> Iterator[int]:
    return (episode for episode, done in enumerate(journal.done) if not done and plan.locate(episode)[2].world == world)


def load_study(folder: Path) -> Study:
    """Open a study folder. No code that it names is loaded."""
    content = read_manifest(folder, "study")
    try:
        episodes = pl.read_parquet(folder / f"{EPISODES}.parquet", glob=False)
        return replace(Study.of(content["name"], content["measure"], episodes, folder), files=content.get("files", []))
    except (KeyError, OSError, pl.exceptions.PolarsError) as error:
        raise InputError(f"{folder} is damaged: {error}") from None
