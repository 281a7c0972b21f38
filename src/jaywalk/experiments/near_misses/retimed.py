"""Hazards in which a recorded person or rider comes earlier or later."""

from collections.abc import Iterator
from itertools import count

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
_TRIES_IN_PLACE = 8
_FURTHEST_METRES = 50.0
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
    story += " than in the recording" + f", and {change.speed:g} times as fast" * (change.speed != 1)
    if change.ahead:
        story += f", {abs(change.ahead):g} m {'further on' if change.ahead > 0 else 'further back'}"
    keys: dict[str, object] = {"delay": f"$({change.delay:g} + later)", "speed": f"$({change.speed:g} * speed)"}
    keys |= {"ahead": change.ahead} if change.ahead else {}
    return Hazard(
        name, True, kind, speed, start, impact, impact.time - set_off, story, {"drive": {"changes": {name: keys}}}
    )


def retimed_hazards(scene: Scene, rows: pl.DataFrame, draws: np.random.Generator) -> Iterator[Hazard | None]:
    """Try again and again to bring a person or rider into the ego's way, if its recorded path lies in the ego's.

    If retiming alone will not do, as when the ego waited for it, its path is also moved along the route.
    """
    times, boxes = rows["time"].to_numpy(), rows.select(BOX).to_numpy()
    near = scene.path.around(times[0], times[-1])
    arcs, lefts = near.project(boxes[:, :2])
    moves = np.hypot(rows["vx"].to_numpy(), rows["vy"].to_numpy()) > 0.3
    on_route = (arcs > near.arcs[0] - _FURTHEST_METRES) & (arcs < near.arcs[-1] + _FURTHEST_METRES)
    in_path = np.flatnonzero(moves & on_route & (np.abs(lefts) < 0.4 * scene.vehicle.width))
    pivot, found_in_place = times[near.closest_row(times, boxes[:, :2])], False
    for attempt in count() if len(in_path) else ():
        row, factor = draws.choice(in_path), float(draws.choice(_FACTORS))
        in_place = found_in_place or attempt < _TRIES_IN_PLACE
        ahead = 0.0 if in_place else float(round(draws.uniform(-1, 1) * _FURTHEST_METRES))
        angle = boxes[row, 2] - near.frames(arcs[[row]])[0, 2]
        depth = abs(np.cos(angle)) * boxes[row, 3] + abs(np.sin(angle)) * boxes[row, 4]
        meeting = near.time_at(arcs[row] + ahead - (depth + scene.vehicle.length) / 2)
        # Whole steps keep each pose with the detection that was made of it.
        delay = round(float(meeting - pivot - (times[row] - pivot) / factor), 1)
        change = ActorChange(delay=delay, ahead=ahead, speed=factor)
        hazard = _hazard(scene, rows, change, meeting) if scene.has_room_for(meeting) else None
        found_in_place |= in_place and hazard is not None
        yield hazard
