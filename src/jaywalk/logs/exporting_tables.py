"""Writes a simulated episode as plain tables, which `jaywalk import` reads."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from jaywalk.core.arrays import Floats
from jaywalk.core.spreadsheets import write_csv
from jaywalk.core.world.kinds import CATEGORY_NAMES, CATEGORY_SIZE, KIND_NAMES, KIND_SIZE, Kind
from jaywalk.loop.closed_loop import Loop
from jaywalk.scenarios.conditions import EGO
from jaywalk.scenarios.drives.record import POSE, SIZE


def _objects(loop: Loop) -> Floats:
    """Return (N, 10) time, the actor's number or -1 for the ego, kind, pose, size and visible share."""
    truth, vehicle = loop.sim_step.truth, loop.setup.vehicle
    states, count = truth.actor_states, len(truth.actor_states)
    body = states.kind, states.position[:, :2], states.heading, states.size, truth.visibility.share
    actors = np.column_stack([np.full(count, truth.time), np.arange(count), *body])[states.valid]
    size = vehicle.length, vehicle.width, KIND_SIZE[Kind.CAR, 2]
    return np.vstack([[truth.time, -1, Kind.CAR, *truth.ego[:3], *size, np.nan], actors])


def _detections(loop: Loop) -> Floats:
    """Return (N, 9) time, category, pose, size and score. A step with no detection has a row with only its time."""
    found, time = loop.stack_output.located, loop.context.time
    if found.position is None or not len(found):
        return np.array([[time, *[np.nan] * 8]])
    heading = np.full(len(found), np.nan) if found.heading is None else found.heading
    size = CATEGORY_SIZE[found.category] if found.size is None else found.size
    return np.column_stack([np.full(len(found), time), found.category, found.position, heading, size, found.score])


def _write(rows: list[Floats], columns: list[str], names: dict[str, dict[int, str]], path: Path) -> None:
    table = pl.DataFrame(np.concatenate(rows), columns, orient="row").fill_nan(None).select(pl.all().round(4) + 0.0)
    named = (pl.col(name).cast(pl.Int64).replace_strict(each, return_dtype=pl.String) for name, each in names.items())
    path.parent.mkdir(exist_ok=True)
    write_csv(table.with_columns(named), path)


def write_tables(loops: Iterator[Loop], folder: Path, name: str) -> int:
    """Write the true objects, and the stack's located detections if it has such a stage. Return the steps' number."""
    objects, detections = [], []
    for loop in loops:
        objects.append(_objects(loop))
        detections.append(_detections(loop))
    ids = {-1: EGO}
    taken = {EGO}
    for number, actor in enumerate(loop.instance.actors):
        ids[number] = f"{actor.name}-{number}" if actor.name in taken else actor.name
        taken.add(actor.name)
    names = {"id": ids, "class": dict(enumerate(KIND_NAMES))}
    _write(objects, ["time", "id", "class", *POSE, *SIZE, "visible"], names, folder / f"objects/{name}.csv")
    if "localization" in loop.pipeline.stack.exposed:
        names = {"class": dict(enumerate(CATEGORY_NAMES))}
        _write(detections, ["time", "class", *POSE, *SIZE, "score"], names, folder / f"detections/{name}.csv")
    return len(objects)
