"""The results of a search, and the scenario files that it saves."""

import json
import shutil
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import polars as pl
import yaml

from jaywalk.core.hashes import file_hash
from jaywalk.experiments.executors.tasks import Row
from jaywalk.experiments.search.searching import Failure
from jaywalk.results.folders import safe_name

SUITE = "suite.yaml"


@dataclass(frozen=True)
class Findings:
    """The results of a search: the failures that it kept, and a row for every trial."""

    name: str
    """The names of the scenarios and suites, joined by `+`."""
    stack: str
    """The name of the stack that the trials ran on."""
    detections: str
    """Where that stack's detections came from: `inferred`, `modelled`, `recorded` or `oracle`."""
    confirmed_on: str | None
    """The name of the full stack that the failures were tried on, or None if there was none."""
    agent: str
    """The name of the agent."""
    simulator: str
    """The simulator that ran the trials."""
    planned: int
    """The number of trials, which is the search's budget."""
    failed: int
    """The number of trials that an error stopped."""
    first_error: str | None
    """The message of the first such error, or None."""
    failures: int
    """The number of trials with a collision that perfect perception avoids."""
    unavoidable: int
    """The number of trials with a collision that perfect perception does not avoid."""
    distinct: int
    """The number of cells of the search grid that hold a failure."""
    found: list[Failure]
    """The failures that were kept and simplified. Those that were not confirmed come last."""
    trials: pl.DataFrame = field(repr=False)
    """The table with a row for each trial."""
    out: Path | None = None
    """The folder with the scenario files, or None if nothing was written."""
    files: list[dict[str, str]] = field(default_factory=list)
    """The user's files that ran, with their hashes."""

    def as_json(self) -> dict[str, Any]:
        """Return what `jaywalk search --json` prints."""
        found = [{name: value for name, value in vars(each).items() if name != "simplest"} for each in self.found]
        own = {name: value for name, value in vars(self).items() if name != "trials"}
        return own | {"found": found, "out": self.out and str(self.out)}


def trial_table(trials: list[Row]) -> pl.DataFrame:
    """Return the rows of the trials as a table, with each point and cell as JSON text."""
    rows = [row | {key: json.dumps(row[key], ensure_ascii=False) for key in ("point", "cell")} for row in trials]
    return pl.DataFrame(rows, infer_schema_length=None)


def save_scenarios(found: list[Failure], folder: Path) -> list[Failure]:
    """Write a scenario file for each failure, and a suite of all but those that were not confirmed.

    Return the failures with their `file`, relative to the folder.
    """
    saved = []
    for number, each in enumerate(found, 1):
        file = f"{'unconfirmed-' * (each.confirmed is False)}{safe_name(each.scenario)}-{number:02}.yaml"
        values = ", ".join(f"{name}={value}" for name, value in each.point.items())
        copies = {
            name: shutil.copyfile(path, folder / f"{path.stem}-{file_hash(path)[:6]}{path.suffix}")
            for name, path in each.simplest.files.items()
        }
        description = f"A failure found in {each.scenario} at {values}."
        each.simplest.with_files(copies).model_copy(update={"description": description}).save(folder / file)
        saved.append(replace(each, file=file))
    if listed := [each.file for each in saved if each.confirmed is not False]:
        suite = {"description": "Failures that a search found.", "seeds": 1, "suite": listed}
        (folder / SUITE).write_text(yaml.safe_dump(suite, allow_unicode=True, sort_keys=False), encoding="utf-8")
    return saved
