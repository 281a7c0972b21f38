"""Hazards in which a recorded person or rider comes earlier or later."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from jaywalk.experiments.near_misses.hazards import Hazard
from jaywalk.experiments.near_misses.scene import (
    AFTER_SECONDS,
    BOX,
    LEAD_SECONDS,
    LEAST_LEAD_SECONDS,
    Motion,
    Scene,
)
from jaywalk.scenarios.drives.changes import changed_actor
from jaywalk.scenarios.drives.spec import ActorChange

TOP_SPEEDS = {"adult": 3.2, "child": 3.2, "cyclist": 8.0, "motorcyclist": 17.0}
"""The kinds that may be victims, with the speed up to which one may be hurried, m/s."""
_FACTORS = (1.0, 1.0, 1.4, 1.9)
_TRIES = 12
_STAYS_SECONDS, _CLEAR_METRES = 2.0, 3.0


def _hazard(scene: Scene, rows: pl.DataFrame, change: ActorChange, meeting: float) -> Hazard | None:
    name, kind = rows["id"][0], rows["kind"][0]
    table = changed_actor(rows, change, scene.path)
    whole = Motion(table["time"].to_numpy(), table.select(BOX).to_numpy())
    # The episode starts with the victim there, so that it does not appear from nothing.
    actor = whole.between(round(meeting - LEAD_SECONDS, 1), meeting + 2 * AFTER_SECONDS)
    if not len(actor.times) or not (impact := scene.impact(actor)):
        return None
    blocked = scene.blocked_at(actor.between(0, impact.time + AFTER_SECONDS), 0.0, name)
    start = max(actor.times[0], blocked.max(initial=-1.0) + 0.3)
    near = scene.path.around(impact.time, impact.time)
    vanishes = actor.times[-1] < min(impact.time + _STAYS_SECONDS, scene.end)
    if impact.time - start < LEAST_LEAD_SECONDS or (
        vanishes and abs(near.project(actor.boxes[-1:, :2])[1][0]) < _CLEAR_METRES
    ):
        return None
    speeds = np.interp(actor.times, whole.times, np.hypot(table["vx"].to_numpy(), table["vy"].to_numpy()))
    speed = float(np.interp(impact.time, actor.times, speeds))
    if change.speed > 1 and speeds.max() > TOP_SPEEDS[kind]:
        return None
    set_off = actor.times[(actor.times < impact.time) & (speeds < speed / 2)].max(initial=start)
    story = f"The {kind} {name} comes {abs(change.delay):g} s {'later' if change.delay > 0 else 'earlier'}"
    story += f" and {change.speed:g} times as fast" * (change.speed != 1) + " than in the recording"
    keys = {"delay": f"$({change.delay:g} + later)", "speed": f"$({change.speed:g} * speed)"}
    return Hazard(
        name, True, kind, speed, start, impact, impact.time - set_off, story, {"drive": {"changes": {name: keys}}}
    )


def retimed_hazards(scene: Scene, rows: pl.DataFrame, draws: np.random.Generator) -> Iterator[Hazard]:
    """Yield hazards for one person's or rider's rows, at places where its recorded path lies in the ego's."""
    times, boxes = rows["time"].to_numpy(), rows.select(BOX).to_numpy()
    near = scene.path.around(times[0], times[-1])
    arcs, lefts = near.project(boxes[:, :2])
    moves = np.hypot(rows["vx"].to_numpy(), rows["vy"].to_numpy()) > 0.3
    in_path = np.flatnonzero(moves & (np.abs(lefts) < 0.4 * scene.vehicle.width))
    pivot = times[near.closest_row(times, boxes[:, :2])]
    for row in draws.permutation(in_path)[:_TRIES]:
        angle = boxes[row, 2] - near.frames(arcs[[row]])[0, 2]
        depth = abs(np.cos(angle)) * boxes[row, 3] + abs(np.sin(angle)) * boxes[row, 4]
        meeting, factor = near.time_at(arcs[row] - (depth + scene.vehicle.length) / 2), float(draws.choice(_FACTORS))
        # Whole steps keep each pose with the detection that was made of it.
        change = ActorChange(delay=round(float(meeting - pivot - (times[row] - pivot) / factor), 1), speed=factor)
        if scene.has_room_for(meeting) and (hazard := _hazard(scene, rows, change, meeting)):
            yield hazard
