"""The recorded motion of a drive's actors and of its ego, packed for kernels."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from jaywalk.core.arrays import Array, Floats
from jaywalk.core.jit import tight_kernel
from jaywalk.scenarios.drives.recorded_motion import HEADING, RECORDING_TIME, VX, VY, RecordedMotion, X, Y
from jaywalk.scenarios.instance import ScenarioInstance
from jaywalk.scenarios.placed_actors import USUAL_ACCEL
from jaywalk.sim.actor_tables import record_type

DISTANCE = RECORDING_TIME + 1
"""The last column of `RecordedTracks.table`, m: an actor's odometer, or the recorded ego's arc length on the route."""

TRACK = record_type(floats="first last enters leaves length width accel decel", ints="row_from row_to gives_way")
"""The constant part of a recorded actor. It regains speed at `accel` and brakes at up to `decel`, m/s²."""
CLOCK = record_type(floats="delay rate", ints="present")
"""The changing part. The actor is `delay` seconds behind its recording, which runs at `rate` times its own speed."""

_HARDEST_DECEL = np.array([3.0, 3.0, 4.0, 7.0, 8.0, 8.0, 6.0, 4.0])
"""(kinds,) m/s²."""


class RecordedTracks(NamedTuple):
    """The recorded actors in their order, and then the recorded ego."""

    tracks: Array
    """(R + 1,) `TRACK` records."""
    table: Floats
    """All their `RecordedMotion.table`s, concatenated, with the column `DISTANCE`."""


def _rows(motion: RecordedMotion, first_distance: float = 0.0) -> Floats:
    rows = np.column_stack([motion.table, motion.distances + first_distance])
    # Interpolation needs two rows.
    return rows if len(rows) > 1 else np.repeat(rows, 2, axis=0)


def pack_tracks(instance: ScenarioInstance, ego: RecordedMotion) -> RecordedTracks:
    """Pack an instance's recorded actors and its recorded ego."""
    vehicle = instance.scenario.ego.vehicle
    bodies: Sequence[tuple[RecordedMotion, Sequence[float], int]] = [
        *((actor.recorded, actor.size[:2].tolist(), actor.kind) for actor in instance.actors if actor.recorded),
        (ego, (vehicle.length, vehicle.width), 0),
    ]
    tables = [_rows(motion) for motion, _, _ in bodies[:-1]]
    tables.append(_rows(ego, instance.route.start - np.interp(0.0, ego.times, ego.distances)))
    ends = np.cumsum([len(table) for table in tables])
    tracks = [
        (
            *(motion.first, motion.times[-1], motion.enters, motion.leaves, *size),
            *(USUAL_ACCEL[kind], _HARDEST_DECEL[kind], end - len(table), end, motion.gives_way),
        )
        for (motion, size, kind), table, end in zip(bodies, tables, ends, strict=True)
    ]
    return RecordedTracks(np.array(tracks, TRACK), np.concatenate(tables))


@tight_kernel
def value_at(table: Floats, track: Any, clock: float, column: int) -> float:
    """Return a column of a track at a time on its clock. Beyond its rows, that is the nearest row's."""
    share = min(max((clock - track.first) / max(track.last - track.first, 1e-9), 0.0), 1.0)
    at = share * (track.row_to - track.row_from - 1)
    row = min(track.row_from + int(at), track.row_to - 2)
    return float(table[row, column] + (at + track.row_from - row) * (table[row + 1, column] - table[row, column]))


@tight_kernel
def speed_at(table: Floats, track: Any, clock: float) -> float:
    """Return a track's recorded speed, m/s."""
    return math.hypot(value_at(table, track, clock, VX), value_at(table, track, clock, VY))


@tight_kernel
def distance_at(table: Floats, track: Any, clock: float) -> float:
    """Return a track's `DISTANCE`, m."""
    return value_at(table, track, clock, DISTANCE) + max(clock - track.last, 0.0) * speed_at(table, track, clock)


@tight_kernel
def set_box(box: Floats, table: Floats, track: Any, clock: float) -> None:
    """Write a track's ground box into (5,). After its last row it keeps its velocity."""
    beyond = max(clock - track.last, 0.0)
    box[0] = value_at(table, track, clock, X) + beyond * table[track.row_to - 1, VX]
    box[1] = value_at(table, track, clock, Y) + beyond * table[track.row_to - 1, VY]
    box[2], box[3], box[4] = value_at(table, track, clock, HEADING), track.length, track.width
