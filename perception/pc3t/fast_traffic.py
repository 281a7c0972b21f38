"""Traffic ahead that outruns the search of a new track, such as a rider who is taken for a walker."""

import math

import numpy as np

from jaywalk.core.arrays import Array, Floats, Ints
from jaywalk.core.jit import kernel
from jaywalk.perception.pc3t.state import CAR, SPEED_ALONG, Measured

_HALF_LANE, _BEND = 2.0, 0.05
"""What counts as in line ahead: this far to the side, m, and this much more with each metre."""
_SLOWEST, _FASTEST, _SWAY = 7.0, 60.0, 0.4


@kernel
def fast_starts(tracks: Array, found: Measured, fresh: Ints) -> tuple[Ints, Floats]:
    """Which fresh detections may be an object seen once before, further back; and (F, 2) its velocity if so, m/s.

    Each starts a second track, which lives only if a third detection falls in line. So nobody's own track is delayed.
    """
    cos, sin = math.cos(found.ego_heading), math.sin(found.ego_heading)
    rows, velocities, count = np.empty(len(fresh), np.int64), np.empty((len(fresh), 2)), 0
    for row in fresh:
        x, y = found.position[row, 0], found.position[row, 1]
        ahead, beside = (
            (x - found.ego_x) * cos + (y - found.ego_y) * sin,
            (y - found.ego_y) * cos - (x - found.ego_x) * sin,
        )
        if ahead < 0.0 or abs(beside) > _HALF_LANE + _BEND * ahead:
            continue
        slowest, latest = max(_SLOWEST, 2 * SPEED_ALONG[found.category[row]]), np.inf
        for i in range(len(tracks)):
            track = tracks[i]
            if (
                track.hits > 1
                or not 0.0 < track.unseen < latest
                or (track.category < CAR) != (found.category[row] < CAR)
            ):
                continue
            dx, dy = x - track.seen_at[0], y - track.seen_at[1]
            along, across = dx * cos + dy * sin, dy * cos - dx * sin
            if slowest < along / track.unseen < _FASTEST and abs(across) < _SWAY + _BEND * along:
                rows[count], latest = row, track.unseen
                velocities[count] = (dx / track.unseen, dy / track.unseen)
        count += latest < np.inf
    return rows[:count], velocities[:count]
