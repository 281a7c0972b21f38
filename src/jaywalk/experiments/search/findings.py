"""What a search found, and its folder."""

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
    name: str
    stack: str
    detections: str
    confirmed_on: str | None
    agent: str
    simulator: str
    planned: int
    failed: int
    """Trials that could not be run."""
    first_error: str | None
    failures: int
    """Collisions that perfect perception avoids."""
    unavoidable: int
    """Collisions that it does not."""
    distinct: int
    """Cells of the grid that hold a failure."""
    found: list[Failure]
    trials: pl.DataFrame = field(repr=False)
    out: Path | None = None

    def as_json(self) -> dict[str, Any]:
        found = [{name: value for name, value in vars(each).items() if name != "simplest"} for each in self.found]
        own = {name: value for name, value in vars(self).items() if name != "trials"}
        return own | {"found": found, "out": self.out and str(self.out)}


def trial_table(trials: list[Row]) -> pl.DataFrame:
    rows = [row | {key: json.dumps(row[key], ensure_ascii=False) for key in ("point", "cell")} for row in trials]
    return pl.DataFrame(rows, infer_schema_length=None)


def save_scenarios(found: list[Failure], folder: Path) -> list[Failure]:
    """Returns them with their files, relative to the folder. The suite lists all but those that did not confirm."""
    saved = []
    for number, each in enumerate(found, 1):
        file = f"{'unconfirmed-' * (each.confirmed is False)}{safe_name(each.scenario)}-{number:02}.yaml"
        values = ", ".join(f"{name}={value}" for name, value in each.point.items())
        changes: dict[str, Any] = {"description": f"A failure found in {each.scenario} at {values}."}
        if road := each.simplest.road.file:
            copy = shutil.copyfile(road, folder / f"{Path(road).stem}-{file_hash(Path(road))[:6]}.xodr")
            changes["road"] = each.simplest.road.model_copy(update={"file": str(copy)})
        each.simplest.model_copy(update=changes).save(folder / file)
        saved.append(replace(each, file=file))
    if listed := [each.file for each in saved if each.confirmed is not False]:
        suite = {"description": "Failures that a search found.", "seeds": 1, "suite": listed}
        (folder / SUITE).write_text(yaml.safe_dump(suite, allow_unicode=True, sort_keys=False), encoding="utf-8")
    return saved
