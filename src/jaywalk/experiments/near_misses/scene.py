"""A recorded drive as boxes on the ground, against which a hazard is checked."""

from typing import NamedTuple

import numpy as np
import polars as pl

from jaywalk.core.arrays import Floats
from jaywalk.core.geometry.boxes import box_gap
from jaywalk.core.geometry.frames import unrotate
from jaywalk.core.world.rig import Vehicle
from jaywalk.scenarios.drives.encounters import EgoPath, steps_of
from jaywalk.scenarios.drives.reversing import reversals
from jaywalk.scenarios.drives.tables import TABLE_STEP_SECONDS

BOX = ("x", "y", "heading", "length", "width")
LEAD_SECONDS, AFTER_SECONDS = 5.0, 3.0
"""How much is played before and after the meeting."""
LEAST_LEAD_SECONDS, LEAST_AFTER_SECONDS = 3.0, 1.5
LEAST_SPEED = 2.5
"""The ego is really moving from this speed on, m/s."""
STANDING_METRES = 1.0
"""An actor that stays within this distance stands. Its labels may drift."""
_LEAST_CLOSING_SPEED = 2.0
_FINE_SECONDS, _UNSEEN_SECONDS = 0.01, 10.0


class Motion(NamedTuple):
    """An actor's boxes on the table's grid."""

    times: Floats
    """(T,) s of the recording."""
    boxes: Floats
    """(T, 5) `BOX`, world frame."""

    def at(self, times: Floats) -> Floats:
        """Return the (N, 5) boxes at (N,) times."""
        return np.column_stack([np.interp(times, self.times, column) for column in self.boxes.T])

    def between(self, first: float, last: float) -> "Motion":
        """Return the part from one time to another."""
        part = slice(*np.searchsorted(self.times, (first - 1e-6, last + 1e-6)))
        return Motion(self.times[part], self.boxes[part])


class Impact(NamedTuple):
    """How the recorded ego hits an actor with its front."""

    time: float
    """s of the recording."""
    ego_speed: float
    """m/s."""
    left: float
    """How far the actor's centre is to the left of the ego's, m."""


def _touching(first: Floats, second: Floats, margin: float) -> list[int]:
    """Return the rows in which two (N, 5) arrays of boxes come within a margin, m."""
    reach = (np.hypot(first[:, 3], first[:, 4]) + np.hypot(second[:, 3], second[:, 4])) / 2 + margin
    near = np.flatnonzero(np.hypot(*(first[:, :2] - second[:, :2]).T) < reach)
    first, second = np.ascontiguousarray(first), np.ascontiguousarray(second)
    return [row for row in near.tolist() if box_gap(first[row], second[row]) <= margin]


def _parked_unseen(actors: pl.DataFrame) -> pl.DataFrame:
    """Return rows for what never moves, before and after its labels. It is still there when it is out of view."""
    stands = pl.max_horizontal(pl.col("x", "y").max() - pl.col("x", "y").min()) < STANDING_METRES
    parked = actors.filter(stands.over("id"))
    steps = pl.DataFrame({"step": np.arange(1, _UNSEEN_SECONDS / TABLE_STEP_SECONDS) * TABLE_STEP_SECONDS})
    ends = ((parked.unique("id", keep="first"), -1), (parked.unique("id", keep="last"), 1))
    return pl.concat(
        rows.join(steps, how="cross").select("id", pl.col("time") + way * pl.col("step"), *BOX) for rows, way in ends
    )


class Scene:
    """The ego's and all actors' boxes, in order of time."""

    def __init__(self, motion: pl.DataFrame, vehicle: Vehicle) -> None:
        self.vehicle, self.path = vehicle, EgoPath.of(motion)
        size = np.tile((vehicle.length, vehicle.width), (len(self.path.times), 1))
        self.ego = Motion(self.path.times, np.column_stack([self.path.poses, size]))
        self.end, self._reversals = float(self.path.times[-1]), reversals(self.path)
        self.actors = motion.filter(pl.col("id") != "ego")
        by_time = pl.concat([self.actors.select("id", "time", *BOX), _parked_unseen(self.actors)]).sort("time")
        self._ids, self._boxes = by_time["id"], by_time.select(BOX).to_numpy()
        self._steps = steps_of(by_time["time"].to_numpy())

    def speed_at(self, time: float) -> float:
        """Return the ego's speed, m/s."""
        return float(
            np.diff(self.path.arc_at(time + np.array([-0.5, 0.5]) * TABLE_STEP_SECONDS))[0] / TABLE_STEP_SECONDS
        )

    def has_room_for(self, meeting: float) -> bool:
        """Tell whether the ego is moving at a time, with enough of the recording before and after it."""
        if any(first - LEAST_AFTER_SECONDS < meeting < last + LEAD_SECONDS + 1 for first, last in self._reversals):
            return False
        return LEAST_LEAD_SECONDS <= meeting <= self.end - LEAST_AFTER_SECONDS and self.speed_at(meeting) >= LEAST_SPEED

    def blocked_at(self, actor: Motion, margin: float, itself: str = "") -> Floats:
        """Return the times at which an actor comes within a margin of a recorded one, m."""
        steps = steps_of(actor.times)
        low, high = np.searchsorted(self._steps, (steps[0], steps[-1] + 1)).tolist()
        rows = low + np.flatnonzero((self._ids[low:high] != itself).to_numpy())
        own = self._steps[rows] - steps[0]
        return np.asarray(actor.times[own[_touching(actor.boxes[own], self._boxes[rows], margin)]])

    def impact(self, actor: Motion) -> Impact | None:
        """Return the recorded ego's first contact with an actor, if it runs into it with its front."""
        if not (rows := _touching(self.ego.at(actor.times), actor.boxes, 0.0)) or rows[0] == 0:
            return None
        times = actor.times[rows[0]] - np.arange(TABLE_STEP_SECONDS, -_FINE_SECONDS / 2, -_FINE_SECONDS)
        egos, boxes = self.ego.at(times), actor.at(times)
        row = next(iter(_touching(egos, boxes, 0.0)), len(times) - 1)
        cos, sin = np.cos(egos[row, 2]), np.sin(egos[row, 2])
        ahead, left = unrotate(boxes[:, 0] - egos[:, 0], boxes[:, 1] - egos[:, 1], cos, sin)
        closing = (ahead[0] - ahead[-1]) / TABLE_STEP_SECONDS
        at_front = ahead[row] > self.vehicle.length / 2 and abs(left[row]) < self.vehicle.width / 2
        if at_front and closing >= _LEAST_CLOSING_SPEED and self.has_room_for(time := float(times[row])):
            return Impact(time, self.speed_at(time), float(left[row]))
        return None
