"""Two-point track initiation, for traffic ahead that is too fast for a new track's gate."""

import math

import numpy as np

from jaywalk.core.arrays import Array, Floats, Ints
from jaywalk.core.geometry.frames import unrotate
from jaywalk.core.jit import kernel
from jaywalk.perception.pc3t.state import CAR, SPEED_ALONG, Measurements

_HALF_LANE, _BEND = 2.0, 0.05
"""What counts as in line ahead: this far to the side, m, and this much more with each metre."""
_SLOWEST, _FASTEST, _SWAY = 7.0, 60.0, 0.4


@kernel
def two_point_starts(tracks: Array, found: Measurements, fresh: Ints) -> tuple[Ints, Floats]:
    """Return which unmatched detections may be an object seen once further back, and (F, 2) its velocity, m/s.

    Each starts a second track, which survives only if a third detection falls in line. The ordinary track starts too,
    so a slow object is not delayed.
    """
    cos, sin = math.cos(found.ego_heading), math.sin(found.ego_heading)
    rows, velocities, count = np.empty(len(fresh), np.int64), np.empty((len(fresh), 2)), 0
    for row in fresh:
        x, y = found.position[row, 0], found.position[row, 1]
        ahead, beside = unrotate(x - found.ego_x, y - found.ego_y, cos, sin)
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
            along, across = unrotate(dx, dy, cos, sin)
            if slowest < along / track.unseen < _FASTEST and abs(across) < _SWAY + _BEND * along:
                rows[count], latest = row, track.unseen
                velocities[count] = (dx / track.unseen, dy / track.unseen)
        count += latest < np.inf
    return rows[:count], velocities[:count]
