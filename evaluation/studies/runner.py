"""Runs a plan into a folder, or takes it up where it was left."""

import logging
from collections.abc import Callable, Iterator
from contextlib import closing
from io import BytesIO
from pathlib import Path

import polars as pl
from loky import cpu_count
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from ...core.errors import InputError
from ...sim.backends import EMBEDDED
from ..folders import MANIFEST, free_name, manifest, read_manifest, replace_file, safe_name, to_json
from .journal import EPISODES, JOURNAL, Journal, claim
from .plan import Plan, plan_hash
from .summary import Study
from .workers import run_episodes

_log = logging.getLogger("jaywalk")


def _is_finished(folder: Path) -> bool:
    return (folder / MANIFEST).exists() and not (folder / JOURNAL).exists()


def run_study(
    plan: Plan, out: Path | None, workers: int | None, progress: bool, finish: Callable[[Study], None]
) -> Study:
    """`finish` adds files such as the report, before the manifest marks the folder as whole."""
    if workers is not None and workers < 1:
        raise InputError(f"workers should be at least 1, not {workers}.")
    plan.check()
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
            _fill(journal, plan, workers or cpu_count(), progress)
            study = Study.of(plan.name, plan.measure, journal.table(), out)
        study.episodes.write_parquet(table := BytesIO())
        replace_file(out / EPISODES, table.getvalue())
        finish(study)
        summary = {name: value for name, value in study.as_json().items() if name != "out"}
        replace_file(out / MANIFEST, to_json(manifest("study", **summary)).encode())
        if not study.failed:
            (out / JOURNAL).unlink()
    return study


def _fill(journal: Journal, plan: Plan, workers: int, progress: bool) -> None:
    left = journal.done.count(0)
    if left < len(plan):
        _log.warning("Resuming: %d of %d episodes are done.", len(plan) - left, len(plan))
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), disable=not progress, refresh_per_second=2) as bar:
        task = bar.add_task("Episodes", total=len(plan), completed=len(plan) - left)
        for world in dict.fromkeys(arm.world for arm in plan.arms):
            addresses = [EMBEDDED] * min(workers, max(left, 2)) if world == EMBEDDED else plan.servers(world)
            with closing(run_episodes(plan, _missing(journal, plan, world), addresses)) as rows:
                for row in rows:
                    journal.add(row)
                    bar.advance(task)


def _missing(journal: Journal, plan: Plan, world: str) -> Iterator[int]:
    return (episode for episode, done in enumerate(journal.done) if not done and plan.locate(episode)[2].world == world)


def load_study(folder: Path) -> Study:
    content = read_manifest(folder, "study")
    try:
        return Study.of(content["name"], content["measure"], pl.read_parquet(folder / EPISODES, glob=False), folder)
    except (KeyError, OSError, pl.exceptions.PolarsError) as error:
        raise InputError(f"{folder} is damaged: {error}") from None
