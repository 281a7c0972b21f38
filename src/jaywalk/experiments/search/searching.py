"""Runs a search's trials in batches, picks failures that lie far apart, and has them refined."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from jaywalk.core.errors import JaywalkError
from jaywalk.core.randomness import stream
from jaywalk.experiments.executors.tasks import EpisodeTask, Executor, Row
from jaywalk.experiments.search.refinement import simplest_of
from jaywalk.experiments.search.samplers import sampler_named
from jaywalk.experiments.search.space import SearchPoint, Space
from jaywalk.scenarios.schema import Scenario

BATCH = 16
"""The number of proposals made before their results are used. It is fixed, so the number of workers changes nothing."""


@dataclass(frozen=True)
class Failure:
    """An unsafe outcome that perfect perception avoids, which a search has kept and simplified."""

    scenario: str
    """The name of the scenario in which it was found."""
    point: SearchPoint
    """The parameters and doses at which it was found."""
    simplest: Scenario
    """The scenario without all that the failure does not need."""
    removed: list[str]
    """What was removed from it: faults, actors, changes to recorded ones, `background`, `weather` and `scenery`."""
    confirmed: bool | None
    """Whether it fails on the full stack too, or None if there was no full stack to try."""
    ending: str
    """`contact`, or how else the episode failed."""
    actor: str | None
    """The name of the actor that was hit, if any."""
    impact_speed: float | None
    """The speed of that impact, m/s."""
    harm: float
    """The harm of the collision."""
    file: str = ""
    """The path of its scenario file, or an empty string if nothing was written."""
    command: str = ""
    """The command that repeats it, or an empty string if nothing was written."""


def _task(spaces: Sequence[Space], heading: Row) -> EpisodeTask:
    return EpisodeTask(heading, 0, *spaces[heading["space"]].scenario(heading["point"], heading["seed"]))


def explore(
    spaces: Sequence[Space], sampler: str, budget: int, seed: int, executor: Executor, advance: Callable[[], None]
) -> list[Row]:
    """Run `budget` trials and return a row for each. The spaces take turns, and each trial has its own seed."""
    samplers = [sampler_named(sampler, space, seed + number) for number, space in enumerate(spaces)]
    failed_cells: list[set[tuple[int, ...]]] = [set() for _ in spaces]
    trials, seeds = list[Row](), count(stream(seed, "search") % 10**6)
    while len(trials) < budget:
        taken, tasks, rows = [set(cells) for cells in failed_cells], [], []
        for number in range(len(trials), min(len(trials) + BATCH, budget)):
            space = spaces[index := number % len(spaces)]
            taken[index].add(cell := space.cell(point := samplers[index].ask(taken[index])))
            heading = {"trial": number, "scenario": space.item.logical.name, "space": index, "seed": next(seeds)}
            heading |= {"point": point, "cell": cell}
            try:
                tasks.append(_task(spaces, heading))
            except JaywalkError as error:
                rows.append(heading | {"error": str(error)})
        for row in sorted([*rows, *executor.run(tasks)], key=lambda row: row["trial"]):
            if not row["error"]:
                samplers[row["space"]].tell(row["point"], row["margin"])
                if row["failure"]:
                    failed_cells[row["space"]].add(row["cell"])
            trials.append(row)
            advance()
    return trials


def distinct_failures(trials: Sequence[Row]) -> list[Row]:
    """Return the failure with most harm in each cell, the worst first."""
    cells: dict[tuple[int, tuple[int, ...]], Row] = {}
    for row in sorted((row for row in trials if row.get("failure")), key=lambda row: -row["harm"]):
        cells.setdefault((row["space"], row["cell"]), row)
    return list(cells.values())


def far_apart(failures: Sequence[Row], keep: int) -> list[Row]:
    """Choose up to `keep` failures: the first, and then always the one farthest, in cells, from those chosen."""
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
    """Have the workers simplify and confirm some failures. Those that were not confirmed come last."""
    tasks, found = {row["trial"]: _task(spaces, row) for row in failures}, {}
    for row in executor.run(tasks.values()):
        if row["error"]:
            raise JaywalkError(f"{row['scenario']}, seed {row['seed']}: {row['error']}")
        row["simplest"] = simplest_of(tasks[row["trial"]].scenario, row)
        found[row["trial"]] = Failure(**{name: row[name] for name in Failure.__dataclass_fields__ if name in row})
        advance()
    return sorted((found[trial] for trial in tasks), key=lambda each: each.confirmed is False)
