"""What if: recorded motion with actors shifted in time or place, and with other speeds."""

import numpy as np
import polars as pl

from jaywalk.core.arrays import Floats
from jaywalk.core.errors import InputError, suggestion
from jaywalk.core.geometry.frames import rotate
from jaywalk.scenarios.drives.encounters import EgoPath, steps_of
from jaywalk.scenarios.drives.spec import ActorChange, DriveSpec
from jaywalk.scenarios.drives.tables import MOTION_COLUMNS, TABLE_STEP_SECONDS

CHANGED_COLUMNS = pl.Schema([*MOTION_COLUMNS.items(), ("recording_time", pl.Float64())])
"""`recording_time` is the time that a row's pose had in the recording. It may lie outside the actor's recorded span."""

MAX_UNRECORDED_SECONDS = 10.0
"""For how long a changed actor may go straight on, before and after its recorded path."""
_CLEAR_METRES = 3.5
_ALONG_ROUTE_METRES = 8.0
_STATE = ("x", "y", "heading", "vx", "vy")


def _states(rows: pl.DataFrame, recorded: Floats) -> Floats:
    """Return (N, 5) `_STATE` at (N,) times of the recording. Outside its rows, the actor keeps its velocity."""
    times = rows["time"].to_numpy()
    states = np.column_stack([np.interp(recorded, times, rows[name].to_numpy()) for name in _STATE])
    states[:, :2] += (recorded - np.clip(recorded, times[0], times[-1]))[:, None] * states[:, 3:]
    return states


def _table(rows: pl.DataFrame, times: Floats, recorded: Floats, states: Floats) -> pl.DataFrame:
    nearest = np.clip(steps_of(recorded - rows["time"][0]), 0, rows.height - 1)
    return rows[nearest].with_columns(
        *(pl.Series(name, states[:, column]) for column, name in enumerate(_STATE)),
        time=pl.Series(times),
        recording_time=pl.Series(recorded),
    )


def _moved(states: Floats, arcs: Floats, change: ActorChange, ego: EgoPath) -> Floats:
    """Carry (N, 5) states from the route's frames at `arcs` to those `change.ahead` further on, and to the left."""
    (x, y, heading), (to_x, to_y, to_heading) = ego.frames(arcs).T, ego.frames(arcs + change.ahead).T
    turn = to_heading - heading
    dx, dy = rotate(states[:, 0] - x, states[:, 1] - y, np.cos(turn), np.sin(turn))
    to_x, to_y = to_x - change.left * np.sin(to_heading), to_y + change.left * np.cos(to_heading)
    velocity = rotate(states[:, 3], states[:, 4], np.cos(turn), np.sin(turn))
    return np.column_stack([to_x + dx, to_y + dy, states[:, 2] + turn, *velocity])


def changed_actor(rows: pl.DataFrame, change: ActorChange, ego: EgoPath) -> pl.DataFrame:
    """Return `CHANGED_COLUMNS` for one actor's rows, within the span of the ego's.

    A change of speed keeps the moment at which the actor is nearest to the ego's route. The actor is there whenever it
    was in the recording, and does not vanish while it crosses the route: for that, it goes straight on at both ends.
    """
    own, points = rows["time"].to_numpy(), rows.select("x", "y").to_numpy()
    near = ego.around(own[0], own[-1])
    pivot = near.closest_row(own, points)
    first, last = own[pivot] + change.delay + (own[[0, -1]] - own[pivot]) / change.speed
    within = np.searchsorted(ego.times, (first - MAX_UNRECORDED_SECONDS, last + MAX_UNRECORDED_SECONDS))
    times = ego.times[slice(*within)]
    recorded = own[pivot] + (times - change.delay - own[pivot]) * change.speed
    states = _states(rows, recorded)
    states[:, 3:] *= change.speed
    if change.ahead or change.left:
        arcs, lefts = near.project(points)
        # A car in the ego's street must stay in its lane round a bend. Any other path keeps its shape.
        follows = np.abs(lefts).max() < _ALONG_ROUTE_METRES and np.ptp(arcs) > 3 * np.ptp(lefts)
        states = _moved(states, near.project(states[:, :2])[0] if follows else arcs[[pivot]], change, ego)

    half_step = TABLE_STEP_SECONDS / 2
    begun, ended = times > min(first, own[0]) - half_step, times > max(last, own[-1]) + half_step
    arcs, lefts = near.project(states[:, :2])
    heading = near.frames(arcs)[:, 2]
    sideways = np.abs(states[:, 4] * np.cos(heading) - states[:, 3] * np.sin(heading))
    crossing = (np.abs(lefts) < _CLEAR_METRES) & (sideways > 0.5 * np.hypot(states[:, 3], states[:, 4]))
    present = begun & ~np.logical_or.accumulate(ended & ~crossing)
    return _table(rows, times[present], recorded[present], states[present])


def _changed_ego(rows: pl.DataFrame, spec: DriveSpec) -> pl.DataFrame:
    """Return the ego at another speed. It is in its recorded place at `spec.start`."""
    times = rows["time"].to_numpy()
    recorded = spec.start + (times - spec.start) * spec.ego_speed
    kept = (recorded > times[0] - 1e-6) & (recorded < times[-1] + 1e-6)
    states = _states(rows, recorded[kept])
    states[:, 3:] *= spec.ego_speed
    return _table(rows, times[kept], recorded[kept], states)


def changed(motion: pl.DataFrame, spec: DriveSpec) -> pl.DataFrame:
    """Return `CHANGED_COLUMNS`: the motion with the changes of `spec`, on the same grid and within the same times."""
    table = motion.with_columns(recording_time=pl.col("time"))
    parts = {}
    if spec.ego_speed != 1:
        parts["ego"] = _changed_ego(motion.filter(pl.col("id") == "ego"), spec)
    for name, change in spec.changes.items():
        rows = motion.filter(pl.col("id") == name)
        if rows.is_empty() or name == "ego":
            raise InputError(f"the drive has no actor '{name}'. {suggestion(name, set(motion['id']) - {'ego'})}")
        parts[name] = changed_actor(rows, change, EgoPath.of(motion))
    if not parts:
        return table
    return pl.concat([table.filter(~pl.col("id").is_in(list(parts))), *parts.values()]).sort("id", "time")
