"""The motion of one recorded actor, on the episode's clock."""

from dataclasses import dataclass

import numpy as np

from jaywalk.core.arrays import Floats

X, Y, HEADING, VX, VY, RECORDING_TIME = range(6)
"""The columns of `RecordedMotion.table`."""


@dataclass(frozen=True, eq=False)
class RecordedMotion:
    """Where an actor is at each time, unless it has given way and is late. Times are s since the episode's start."""

    times: Floats
    """(T,) the time of each row, in even steps."""
    table: Floats
    """(T, 6) x and y, m, heading, rad, and velocity, m/s, all in the world frame, and the time in the recording, s."""
    enters: float
    """When it comes into the scene. Before its first row it stands."""
    leaves: float
    """When it goes. After its last row it keeps its velocity."""
    gives_way: bool = True

    @property
    def first(self) -> float:
        """The time of the first row."""
        return float(self.times[0])

    @property
    def distances(self) -> Floats:
        """(T,) how far it has come since the first row, m."""
        return np.append(0.0, np.cumsum(np.hypot(*np.diff(self.table[:, :2], axis=0).T)))

    def boxes(self, size: Floats) -> Floats:
        """Return its (T, 5) ground boxes, world frame, given its length and width, m."""
        return np.column_stack([self.table[:, :3], np.broadcast_to(size[:2], (len(self.table), 2))])
