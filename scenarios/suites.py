"""A suite is a list of scenarios, each with parameter values, or lists of values that make a grid."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

from pydantic import Field, model_validator

from ..core.config import Config
from ..core.errors import InputError, unknown
from ..core.library import Library
from . import families
from .families import Family

LIBRARY = Library("suite", Path(__file__).parent / "suites")
MAX_GRID = 10_000


class _Entry(Config):
    scenario: str
    set: dict[str, Any] = Field({})

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, entry: Any) -> Any:
        return {"scenario": entry} if isinstance(entry, str) else entry


class _SuiteFile(Config):
    description: str = ""
    suite: tuple[_Entry, ...] = Field(min_length=1)


@dataclass(frozen=True)
class Member:
    family: Family
    settings: dict[str, Any]


def grid(settings: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Every combination, where a list stands for each of its values."""
    axes = [values if isinstance(values, list | tuple) else [values] for values in settings.values()]
    if not 0 < prod(map(len, axes)) <= MAX_GRID:
        raise InputError(f"the values of {', '.join(settings)} must make 1 to {MAX_GRID:,} combinations.")
    return [dict(zip(settings, values, strict=True)) for values in product(*axes)]


def members_of(target: str | Path | Mapping[str, Any]) -> tuple[str, list[Member]]:
    """The name and the members of a suite. A scenario is a suite of one."""
    if isinstance(target, str) and target.lower() in LIBRARY.names():
        name, document = LIBRARY.load(target)
    elif isinstance(target, str) and not Path(target).suffix and not Path(target).is_file():
        if target.lower() not in families.LIBRARY.names():
            raise unknown("scenario or suite", target, families.LIBRARY.names() + LIBRARY.names())
        name, document = families.LIBRARY.load(target)
    else:
        name, document = families.LIBRARY.load(target)
    if "suite" not in document.data:
        return name, [Member(Family.load(target), {})]
    members = []
    for index, entry in enumerate(document.validate(_SuiteFile, document.data).suite):
        try:
            family = Family.load(families.LIBRARY.find(entry.scenario, document.folder(["suite"])))
            members += [Member(family, settings) for settings in grid(entry.set)]
        except InputError as error:
            raise document.error(["suite", index], str(error)) from None
    return name, members
