"""What a protocol makes of one arm's episodes."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from statistics import fmean
from typing import Any

import polars as pl

from jaywalk.scenarios.suites import load_suite

Parameters = dict[str, Any]
Row = dict[str, Any]
_CONDITIONS = ("rain", "fog")


@dataclass(frozen=True)
class Cell:
    """Over several seeds, its figures are means."""

    kph: float
    column: str
    counts: bool
    """Whether it is part of the score."""
    episodes: int = 0
    score: float | None = None
    """From 0 to 1; None if it was not run."""
    impact_kph: float | None = None
    best_score: float | None = None
    best_impact_kph: float | None = None
    warning_ttc: float | None = None


@dataclass(frozen=True)
class Grid:
    test: str
    light: str
    cells: list[Cell]
    figures: dict[str, Any]


@dataclass(frozen=True)
class Scorecard:
    protocol: str
    arm: str
    figures: dict[str, Any]
    grids: list[Grid] = field(default_factory=list)


def _key(scenario: str, parameters: Parameters) -> tuple[Any, ...]:
    return scenario, *sorted(item for item in parameters.items() if item[0] not in _CONDITIONS)


@cache
def _planned(suite: str) -> list[tuple[str, Parameters]]:
    return [(m.logical.name, m.logical.values(0, m.settings)) for m in load_suite(suite).items]


def matrix(suite: str, episodes: pl.DataFrame) -> Iterator[tuple[str, Parameters, list[Row]]]:
    """Each cell of a bundled suite: its scenario's short name, its parameters, and the episodes that ran it."""
    rows = defaultdict(list)
    for row in episodes.iter_rows(named=True):
        rows[_key(row["scenario"], json.loads(row["parameters"]))].append(row)
    for scenario, parameters in _planned(suite):
        yield scenario.partition("/")[2], parameters, rows[_key(scenario, parameters)]


def impact_kph(row: Row) -> float | None:
    """None without contact. A test is over once the car stands, so being walked into then is none."""
    return 3.6 * row["impact_speed"] if row["at_fault"] else None


def mean_impact(speeds: list[float | None]) -> float | None:
    """Over all runs, if any made contact."""
    return fmean(speed or 0.0 for speed in speeds) if any(speed is not None for speed in speeds) else None
