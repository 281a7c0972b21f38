"""Hazards in which a walker steps out from behind a recorded vehicle that stands beside the route."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import polars as pl

from jaywalk.core.arrays import Floats
from jaywalk.core.geometry.boxes import corners
from jaywalk.core.world.kinds import KIND_SIZE, Kind
from jaywalk.experiments.near_misses.hazards import Hazard
from jaywalk.experiments.near_misses.scene import AFTER_SECONDS, BOX, LEAD_SECONDS, STANDING_METRES, Motion, Scene
from jaywalk.scenarios.drives.tables import TABLE_STEP_SECONDS

WALKER = "added walker"
HIDERS = ("car", "van", "bus")
_KPH = {"adult": (4.0, 10.0), "child": (4.5, 11.0)}
_RUN_UP_SECONDS = 0.5
_WAITS_SECONDS = 1.5
"""The walker stands this long at first, so that a search can send it off earlier."""
_FURTHEST_METRES, _BEYOND_METRES = 9.0, 7.0
"""How far from the route a vehicle's near side may be, and how far beyond the route the walker goes."""
_CLEAR_METRES = 1.6
"""How far beyond the ego's side the walker must get, so that an ego that has stopped can drive on."""
_MARGIN_METRES = 0.15
_SEEN_SECONDS = (2.5, 1.5)
"""The vehicle must stand there from the first of these times before the meeting until the second."""


class _Hider(NamedTuple):
    name: str
    kind: str
    height: float
    passing: float
    """When the ego's bumper gets to its far end, s."""
    corners: Floats
    """(4, 2) m, world frame."""
    end: float
    """The arc length of its far end on the route, m."""
    lefts: Floats
    """(2,) how far its near and its far side are to the left of the route, m."""


def _hider(scene: Scene, rows: pl.DataFrame) -> _Hider | None:
    """Return a vehicle as it stands while the ego comes up to it, if it does stand beside the route."""
    vehicle = Motion(rows["time"].to_numpy(), rows.select(BOX).to_numpy())
    near = scene.path.around(vehicle.times[0], vehicle.times[-1])
    outline = corners(vehicle.boxes[near.distances(vehicle.times, vehicle.boxes[:, :2]).argmin()])
    arcs, lefts = near.project(outline)
    passing = near.time_at(arcs.max() - scene.vehicle.length / 2)
    is_seen = vehicle.times[0] <= max(passing - _SEEN_SECONDS[0], 0) and vehicle.times[-1] >= passing - _SEEN_SECONDS[1]
    sides = lefts[np.argsort(np.abs(lefts))[[0, -1]]]
    if not is_seen or sides.prod() < 0 or not scene.vehicle.width / 2 < abs(sides[0]) < _FURTHEST_METRES:
        return None
    moved = np.ptp(vehicle.between(passing - _SEEN_SECONDS[0], passing + AFTER_SECONDS).boxes[:, :2], axis=0).max()
    if moved > STANDING_METRES or not any(scene.has_room_for(passing + later) for later in (0.0, 0.5)):
        return None
    return _Hider(rows["id"][0], rows["kind"][0], rows["height"][0], passing, outline, arcs.max(), sides)


def _in_sight_from(scene: Scene, hider: _Hider, walker: Motion) -> float:
    """Return the last time at which the vehicle's outline hides the walker's centre from the ego's."""
    eyes = scene.ego.at(walker.times)[:, :2] @ (1, 1j)
    bearings = np.angle((hider.corners @ (1, 1j) - eyes[:, None]) / (walker.boxes[:, :2] @ (1, 1j) - eyes)[:, None])
    return float(walker.times[(bearings.min(axis=1) < 0) & (bearings.max(axis=1) > 0)].max(initial=walker.times[0]))


def _hazard(scene: Scene, hider: _Hider, draws: np.random.Generator) -> Hazard | None:
    kind = str(draws.choice(list(_KPH)))
    size, kph = KIND_SIZE[Kind[kind.upper()]], round(draws.uniform(*_KPH[kind]), 1)
    speed, side = kph / 3.6, math.copysign(1, hider.lefts[0])
    near = scene.path.around(hider.passing, hider.passing)
    ((x, y, heading),) = near.frames(np.array([hider.end + draws.uniform(0.6, 1.8)]))
    left = hider.lefts[0] + side * draws.uniform(0.4, min(np.ptp(hider.lefts), 2.5) + 0.4)
    first = np.array([x - left * math.sin(heading), y + left * math.cos(heading)]).round(2)
    facing = heading - side * math.pi / 2 + draws.uniform(-0.25, 0.25)
    direction = np.array([math.cos(facing), math.sin(facing)])

    # The walker is timed to be at the impact point as the ego's bumper gets there.
    metres = np.arange(0, abs(left) + _BEYOND_METRES, 0.05)
    arcs, lefts = near.project(first + metres[:, None] * direction)
    met = int(np.argmax(side * lefts < draws.uniform(-0.35, 0.35) * scene.vehicle.width))
    meeting = near.time_at(arcs[met] - (scene.vehicle.length + size[1]) / 2)
    walk = round(float(metres[met] / speed), 2)
    sets_off = meeting - walk - _RUN_UP_SECONDS / 2
    start = max(round(min(meeting - LEAD_SECONDS, sets_off - _WAITS_SECONDS), 1), 0.0)
    if not (met and scene.has_room_for(meeting)) or sets_off < start or walk > LEAD_SECONDS:
        return None

    def motion(length: float) -> Motion:
        times = np.arange(start, meeting + 2 * AFTER_SECONDS, TABLE_STEP_SECONDS)
        running = np.clip(times - sets_off, 0, _RUN_UP_SECONDS)
        gone = speed * (running**2 / (2 * _RUN_UP_SECONDS) + np.maximum(times - sets_off - _RUN_UP_SECONDS, 0))
        points = first + np.minimum(gone, length)[:, None] * direction
        return Motion(times, np.column_stack([points, np.tile((facing, *size[:2]), (len(times), 1))]))

    # It crosses the whole street if it can, and else stops short of what is in its way.
    clear = metres[-side * lefts >= scene.vehicle.width / 2 + _CLEAR_METRES]
    length = next((each for each in clear[::15][::-1] if not len(scene.blocked_at(motion(each), _MARGIN_METRES))), None)
    if length is None or not (impact := scene.impact(walker := motion(length))):
        return None
    seen = _in_sight_from(scene, hider, walker.between(start, impact.time)) if hider.height > size[2] - 0.2 else start
    last = (first + length * direction).round(2)
    when = f"$(max(0, {meeting - start - _RUN_UP_SECONDS / 2:.2f} + later - {walk:g} / speed))"
    actor = {
        "kind": kind,
        "size": size.tolist(),
        "at": dict(zip("xy", first.tolist(), strict=True)),
        "path": [dict(zip("xy", last.tolist(), strict=True))],
        "script": [{"when": {"time": when}, "do": {"kph": f"$({kph:g} * speed)", "seconds": _RUN_UP_SECONDS}}],
    }
    story = (
        f"{'An adult' if kind == 'adult' else 'A child'} crosses at {kph:g} km/h "
        f"from behind the {hider.kind} {hider.name} on the {'left' if side > 0 else 'right'}"
    )
    warning = impact.time - max(seen, sets_off + _RUN_UP_SECONDS / 2)
    return Hazard(hider.name, False, kind, speed, start, impact, warning, story, {"actors": {WALKER: actor}})


def walker_hazards(scene: Scene, rows: pl.DataFrame, draws: np.random.Generator) -> Iterator[Hazard | None]:
    """Try again and again to send a walker from behind a vehicle, if it stands beside the route."""
    if hider := _hider(scene, rows):
        while True:
            yield _hazard(scene, hider, draws)
