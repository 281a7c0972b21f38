"""Explores spaces in batches, picks failures that lie far apart, and has them refined."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from jaywalk.core.errors import JaywalkError
from jaywalk.core.randomness import stream
from jaywalk.experiments.executors.tasks import EpisodeTask, Executor, Row
from jaywalk.experiments.search.samplers import sampler_named
from jaywalk.experiments.search.space import Point, Space
from jaywalk.scenarios.schema import Scenario

BATCH = 16
"""Proposals made before any result is heard. It is fixed, so that the count of workers changes no result."""


@dataclass(frozen=True)
class Failure:
    """A kept failure."""

    scenario: str
    point: Point
    """The parameters and doses at which it was found."""
    simplest: Scenario
    removed: list[str]
    """What it does not need: faults, actors, `background`, `weather` and `scenery`."""
    confirmed: bool | None
    """Whether it fails on the full stack too; None if there was none to try."""
    actor: str
    impact_speed: float
    harm: float
    file: str = ""
    command: str = ""


def _order(spaces: Sequence[Space], heading: Row) -> EpisodeTask:
    return EpisodeTask(heading, 0, *spaces[heading["space"]].scenario(heading["point"], heading["seed"]))


def explore(
    spaces: Sequence[Space], sampler: str, budget: int, seed: int, executor: Executor, advance: Callable[[], None]
) -> list[Row]:
    """A row for each trial. The spaces take turns, and each trial has a seed of its own."""
    samplers = [sampler_named(sampler, space, seed + number) for number, space in enumerate(spaces)]
    failed_cells: list[set[tuple[int, ...]]] = [set() for _ in spaces]
    trials, seeds = list[Row](), count(stream(seed, "search") % 10**6)
    while len(trials) < budget:
        taken, orders, rows = [set(cells) for cells in failed_cells], [], []
        for number in range(len(trials), min(len(trials) + BATCH, budget)):
            space = spaces[index := number % len(spaces)]
            taken[index].add(cell := space.cell(point := samplers[index].ask(taken[index])))
            heading = {"trial": number, "scenario": space.suite_item.logical.name, "space": index, "seed": next(seeds)}
            heading |= {"point": point, "cell": cell}
            try:
                orders.append(_order(spaces, heading))
            except JaywalkError as error:
                rows.append(heading | {"error": str(error)})
        for row in sorted([*rows, *executor.run(orders)], key=lambda row: row["trial"]):
            if not row["error"]:
                samplers[row["space"]].tell(row["point"], row["margin"])
                if row["failure"]:
                    failed_cells[row["space"]].add(row["cell"])
            trials.append(row)
            advance()
    return trials


def distinct_failures(trials: Sequence[Row]) -> list[Row]:
    """The worst failure of each cell; worst first."""
    cells: dict[tuple[int, tuple[int, ...]], Row] = {}
    for row in sorted((row for row in trials if row.get("failure")), key=lambda row: -row["harm"]):
        cells.setdefault((row["space"], row["cell"]), row)
    return list(cells.values())


def far_apart(failures: Sequence[Row], keep: int) -> list[Row]:
    """The worst, and then always the one that lies most cells away from those chosen."""
    chosen: list[Row] = []
    distances = np.full(len(failures), np.inf)
    while len(chosen) < min(keep, len(failures)):
        chosen.append(last := failures[int(distances.argmax())])
        apart = [
            np.abs(np.subtract(row["cell"], last["cell"])).sum() if row["space"] == last["space"] else np.inf
            for row in failures
        ]
        distances = np.minimum(distances, apart)
    return chosen


def refine(
    spaces: Sequence[Space], failures: Sequence[Row], executor: Executor, advance: Callable[[], None]
) -> list[Failure]:
    orders, found = {row["trial"]: _order(spaces, row) for row in failures}, {}
    for row in executor.run(orders.values()):
        if row["error"]:
            raise JaywalkError(f"{row['scenario']}, seed {row['seed']}: {row['error']}")
        # A worker on another machine knows the map by the path of its own copy.
        road = row["simplest"].road.model_copy(update={"file": orders[row["trial"]].scenario.road.file})
        row["simplest"] = row["simplest"].model_copy(update={"road": road})
        found[row["trial"]] = Failure(**{name: row[name] for name in Failure.__dataclass_fields__ if name in row})
        advance()
    return sorted((found[trial] for trial in orders), key=lambda each: each.confirmed is False)
