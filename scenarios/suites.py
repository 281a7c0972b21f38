"""Suites: lists of scenarios, each with parameter values, or with lists of values that make a grid."""

import logging
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress, product
from math import prod
from pathlib import Path
from typing import Any

from pydantic import Field, model_validator

from jaywalk.core.config.base import Config
from jaywalk.core.config.library import Library
from jaywalk.core.errors import InputError, counted, suggestion, unknown
from jaywalk.scenarios import SCENARIOS, SUITES
from jaywalk.scenarios.drives.parameters import name_of_drive
from jaywalk.scenarios.logical import LogicalScenario, Source, is_openscenario
from jaywalk.scenarios.schema import Scenario

_TARGETS = Library("scenario or suite", SCENARIOS.folder, (SUITES.folder,))
MAX_GRID = 10_000


class SuiteEntry(Config):
    """A scenario in a suite file. A bare name is short for `{scenario: ...}`."""

    scenario: str
    """The name of a bundled scenario, or the path of a file relative to the suite's."""
    set: dict[str, Any] = Field({})
    """Parameter values. Lists of values make a grid, with one run for each combination."""

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, entry: Any) -> Any:
        return {"scenario": entry} if isinstance(entry, str) else entry


class SuiteFile(Config):
    """A jaywalk suite."""

    description: str = ""
    """What the suite tests."""
    seeds: int | None = Field(None, ge=1)
    """The number of seeds that a study uses by default."""
    set: dict[str, Any] = Field({})
    """Parameter values for every entry that has those parameters and does not set them itself."""
    suite: tuple[SuiteEntry, ...] = Field(min_length=1)
    """The scenarios."""


@dataclass(frozen=True)
class SuiteItem:
    """A logical scenario with the parameter values of one point of its grid."""

    logical: LogicalScenario
    settings: dict[str, Any]

    def given(self, settings: Mapping[str, Any]) -> "SuiteItem":
        """Return a copy that also has those of `settings` that are parameters of its scenario."""
        own = {name: value for name, value in settings.items() if self.logical.parameter(name)}
        return SuiteItem(self.logical, self.settings | own)


@dataclass(frozen=True)
class Suite:
    """A loaded suite, with its grids expanded."""

    name: str
    items: list[SuiteItem]
    seeds: int | None
    """The number of seeds that a study uses by default, or None if the suite does not say."""
    left_out: int = 0
    """How many points of its grids were left out, because they break a constraint."""
    excluded: tuple[dict[str, Any], ...] = ()
    """Those points of the user's own grid that were left out for every item."""


def grid(settings: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Return every combination of the settings, where a list stands for each of its values."""
    axes = [values if isinstance(values, list | tuple) else [values] for values in settings.values()]
    if not 0 < prod(map(len, axes)) <= MAX_GRID:
        raise InputError(f"the values of {', '.join(settings)} must make 1 to {MAX_GRID:,} combinations.")
    return [dict(zip(settings, values, strict=True)) for values in product(*axes)]


def check_parameters(name: str, items: Sequence[SuiteItem], settings: Iterable[str]) -> None:
    """Raise an `InputError` if one of `settings` is not a parameter of any item of the suite called `name`."""
    for setting in settings:
        if not any(item.logical.parameter(setting) for item in items):
            logical = next((item.logical for item in items if item.logical.drive), items[0].logical)
            raise logical.no_parameter(setting, name, {each for item in items for each in item.logical.parameters})


def _expand(target: Source, settings: Mapping[str, Any], common: Mapping[str, Any]) -> list[SuiteItem]:
    """Return an item for each point of a scenario's grid. `common` applies only where it has the parameter."""
    if not is_openscenario(target):
        logical, runs = LogicalScenario.load(target), [dict[str, Any]()]
    else:
        from jaywalk.scenarios.openscenario.loading import read_runs

        logical, runs = read_runs(Path(str(target)).expanduser())
    shared = {name: value for name, value in common.items() if logical.parameter(name)}
    return [SuiteItem(logical, run | chosen) for run in runs for chosen in grid(shared | dict(settings))]


def _within_constraints(suite: Suite, settings: Mapping[str, Any]) -> Suite:
    """Leave out what breaks a constraint, and say how much that is. Raise an `InputError` if nothing is left.

    Every point of `settings` runs the same items, so an item goes if it breaks a constraint at any point that stays.
    """
    if not any(item.logical.has_constraints for item in suite.items):
        return suite
    points = grid(settings)
    errors = [[item.logical.broken_constraint(item.given(at).settings) for at in points] for item in suite.items]
    if (first := next((error for row in errors for error in row if error), None)) is None:
        return suite
    stays = [not all(column) for column in zip(*errors, strict=True)]
    items = [item for item, row in zip(suite.items, errors, strict=True) if not any(compress(row, stays))]
    if not items or not any(stays):
        raise first
    total = len(suite.items) * len(points)
    left_out = total - len(items) * sum(stays)
    message = "Left out %s of %d for breaking a constraint. The first: %s"
    logging.getLogger("jaywalk").warning(message, counted(left_out, "point"), total, first)
    excluded = tuple(point for point, kept in zip(points, stays, strict=True) if not kept)
    return replace(suite, items=items, left_out=left_out, excluded=excluded)


def load_suite(target: Source) -> Suite:
    """Load a suite. A single scenario becomes a suite of one item, and a distribution file one of its runs."""
    return _within_constraints(_load_whole(target), {})


def _load_whole(target: Source) -> Suite:
    if isinstance(target, Scenario) or is_openscenario(target):
        items = _expand(target, {}, {})
        return Suite(items[0].logical.name, items, None)
    library = SUITES if isinstance(target, str) and target.lower() in SUITES.names() else _TARGETS
    is_name = isinstance(target, str) and not Path(target).suffix and not os.path.isfile(target)
    if is_name and str(target).lower() not in library.names():
        raise unknown("scenario or suite", str(target), SCENARIOS.names() + SUITES.names())
    name, document = library.load(target)
    if "suite" not in document.data:
        name = name_of_drive(name, document, target)
        return Suite(name, _expand(target, {}, {}), 1 if "seed" in document.data else None)
    file, items = document.validate(SuiteFile, document.data), []
    for index, entry in enumerate(file.suite):
        try:
            items += _expand(SCENARIOS.find(entry.scenario, document.folder(["suite"])), entry.set, file.set)
        except InputError as error:
            raise document.error(["suite", index], str(error)) from None
    known = {name for item in items for name in item.logical.parameters}
    for key in file.set:
        if not any(item.logical.parameter(key) for item in items):
            raise document.error(["set", key], f"no scenario has this parameter. {suggestion(key, known)}")
    return Suite(name_of_drive(name, items[0].logical.document, target), items, file.seeds)


def gather(targets: Sequence[Source], settings: Mapping[str, Any]) -> Suite:
    """Load several suites as one, and remove from its items the parameters that `settings` will override.

    Items that are then identical are kept once, or else one episode would count as several.
    """
    suites = [_load_whole(target) for target in targets]
    items: dict[str, SuiteItem] = {}
    for item in (item for suite in suites for item in suite.items):
        own = {name: value for name, value in item.settings.items() if name not in settings}
        key = repr(
            (
                item.logical.name,
                item.logical.parameters,
                item.logical.document.data,
                item.logical.drive and Path(item.logical.drive.spec.objects).resolve(),
                sorted(own.items()),
            )
        )
        items.setdefault(key, SuiteItem(item.logical, own))
    seeds = None if any(suite.seeds is None for suite in suites) else max(suite.seeds or 1 for suite in suites)
    return _within_constraints(Suite("+".join(suite.name for suite in suites), list(items.values()), seeds), settings)
