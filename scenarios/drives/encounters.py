"""How each recorded actor moves relative to the ego and its route."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl
from scipy.spatial import KDTree

from jaywalk.core.arrays import Floats, Ints
from jaywalk.core.geometry.frames import unrotate
from jaywalk.scenarios.drives.tables import TABLE_STEP_SECONDS

_STRAIGHT_ON_METRES = 30.0
_NEARBY_SECONDS = 20.0
_EGO_DISTANCE_WEIGHT = 0.1
_CROSSING_METRES = 0.5
_CROSSING_SINE = 0.3
"""A path at a flatter angle to the route only drifts along it."""

ACTOR_COLUMNS = pl.Schema(
    [
        *((name, pl.String()) for name in ("id", "kind")),
        *((name, pl.Float64()) for name in ("first", "last", "closest", "closest_time", "delay_to_meet")),
        *((name, pl.Boolean()) for name in ("moves", "crosses")),
    ]
)
"""An actor is there from `first` to `last`, s. Its centre is `closest` m from the ego's at `closest_time`.

If it `crosses` the route at a place that the ego reaches, `delay_to_meet` is the delay that brings both there at once.
"""


def steps_of(seconds: Floats) -> Ints:
    """Return the nearest steps of the table's grid."""
    return np.rint(seconds / TABLE_STEP_SECONDS).astype(np.int64)


@dataclass(frozen=True, eq=False)
class EgoPath:
    """The ego's recorded motion. Its route is the line that its centre drew, which goes straight on at both ends."""

    times: Floats
    """(T,) s."""
    poses: Floats
    """(T, 3) x, y and unwrapped heading, world frame."""
    arcs: Floats
    """(T,) the distance driven, m."""

    @classmethod
    def of(cls, motion: pl.DataFrame) -> Self:
        """Take the ego from a table of motion."""
        ego = motion.filter(pl.col("id") == "ego")
        poses = ego.select("x", "y", "heading").to_numpy()
        return cls(ego["time"].to_numpy(), poses, np.r_[0.0, np.cumsum(np.hypot(*np.diff(poses[:, :2], axis=0).T))])

    def around(self, first: float, last: float) -> Self:
        """Return the part that is near a span of time, so that a street that is driven twice counts once."""
        low, high = np.searchsorted(self.times, (first - _NEARBY_SECONDS, last + _NEARBY_SECONDS))
        part = slice(min(low, len(self.times) - 1), high + 1)
        return type(self)(self.times[part], self.poses[part], self.arcs[part])

    def arc_at(self, times: Floats) -> Floats:
        """Return (N,) how far the ego had driven at (N,) times, m."""
        return np.interp(times, self.times, self.arcs)

    def time_at(self, arc: float) -> float:
        """Return when the ego had driven a distance, s."""
        return float(np.interp(arc, self.arcs, self.times))

    def frames(self, arcs: Floats) -> Floats:
        """Return (N, 3) the route's x, y and heading at (N,) arc lengths."""
        x, y, heading = (np.interp(arcs, self.arcs, column) for column in self.poses.T)
        beyond = arcs - np.clip(arcs, self.arcs[0], self.arcs[-1])
        return np.column_stack([x + beyond * np.cos(heading), y + beyond * np.sin(heading), heading])

    @cached_property
    def _stations(self) -> tuple[Floats, KDTree]:
        arcs = np.arange(self.arcs[0], self.arcs[-1] + _STRAIGHT_ON_METRES, 0.5)
        return arcs, KDTree(self.frames(arcs)[:, :2])

    def project(self, points: Floats) -> tuple[Floats, Floats]:
        """Return (N,) the arc length and (N,) the distance to the left of the route, m, of (N, 2) world points."""
        arcs, tree = self._stations
        nearest = arcs[tree.query(points)[1]]
        x, y, heading = self.frames(nearest).T
        along, left = unrotate(points[:, 0] - x, points[:, 1] - y, np.cos(heading), np.sin(heading))
        return nearest + along, left

    def distances(self, times: Floats, points: Floats) -> Floats:
        """Return (N,) the distance from the ego's centre to (N, 2) world points at (N,) times, m."""
        x, y = (np.interp(times, self.times, self.poses[:, axis]) for axis in (0, 1))
        return np.hypot(points[:, 0] - x, points[:, 1] - y)

    def closest_row(self, times: Floats, points: Floats) -> int:
        """Return the row at which an actor is nearest to the route or, if it goes along the route, to the ego."""
        return int(np.argmin(np.abs(self.project(points)[1]) + _EGO_DISTANCE_WEIGHT * self.distances(times, points)))


def _crossings(points: Floats, ego: EgoPath) -> tuple[Floats, Floats]:
    """Return (C,) the rows, with fractions, at which (R, 2) points cross the route, and (C,) its arc lengths there."""
    arcs, lefts = ego.project(points)
    rows = np.flatnonzero(np.diff(lefts > 0) & (lefts.min() < -_CROSSING_METRES) & (lefts.max() > _CROSSING_METRES))
    across, moved = lefts[rows] - lefts[rows + 1], np.hypot(*(points[rows + 1] - points[rows]).T)
    # Between two legs of a route, the side changes with a leap.
    kept = (np.abs(across) > _CROSSING_SINE * moved) & (np.abs(across) < 2 * moved) & (arcs[rows] > ego.arcs[0])
    return (rows + lefts[rows] / across)[kept], arcs[rows[kept]]


def _encounter(rows: pl.DataFrame, ego: EgoPath, ego_length: float) -> dict[str, object]:
    times, points = rows["time"].to_numpy(), rows.select("x", "y").to_numpy()
    near = ego.around(times[0], times[-1])
    distances, (crossed, arcs) = near.distances(times, points), _crossings(points, near)
    delays = [
        near.time_at(arc) - (times[0] + row * TABLE_STEP_SECONDS)
        for row, arc in zip(crossed, arcs - ego_length / 2, strict=True)
        if near.arcs[0] < arc < near.arcs[-1]
    ]
    return {
        "id": rows["id"][0],
        "kind": rows["kind"][0],
        "first": times[0],
        "last": times[-1],
        "moves": bool(np.ptp(points, axis=0).max() > 1),
        "closest": distances.min(),
        "closest_time": times[distances.argmin()],
        "crosses": len(crossed) > 0,
        "delay_to_meet": min(delays, key=abs, default=None),
    }


def describe_actors(motion: pl.DataFrame) -> pl.DataFrame:
    """Return `ACTOR_COLUMNS`, a row for each actor: first those that cross the route or move, and the nearest."""
    ego, is_ego = EgoPath.of(motion), pl.col("id") == "ego"
    length = motion.filter(is_ego)["length"][0]
    rows = [_encounter(rows, ego, length) for rows in motion.filter(~is_ego).partition_by("id")]
    order = (pl.col("delay_to_meet").is_null(), ~pl.col("moves"), "closest", "id")
    return pl.DataFrame(rows, ACTOR_COLUMNS).sort(order).with_columns(pl.col(pl.Float64).round(1))
