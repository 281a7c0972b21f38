"""Polylines with arc length: lanes, routes and the paths of actors.

Kernels take a polyline as a table (P, 4) of x, y, arc length s and tangent heading, in the world frame.
Positions along it are (s, d), with d to the left. Both ends continue straight, without limit.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from jaywalk.core.arrays import Floats
from jaywalk.core.geometry.frames import unrotate, wrap
from jaywalk.core.jit import kernel, tight_kernel

_CORNER = 0.35
"""A bend sharper than this, rad, is a corner: the heading turns there at once instead of along the segment."""


@tight_kernel
def segment_at(table: Floats, s: float) -> int:
    """Return the index of the segment that holds an arc length."""
    low, high = 0, len(table) - 1
    while high - low > 1:
        middle = (low + high) // 2
        if table[middle, 2] <= s:
            low = middle
        else:
            high = middle
    return low


@tight_kernel
def pose_at(table: Floats, s: float, d: float) -> tuple[float, float, float]:
    """Return the world x, y and heading at (s, d)."""
    i = segment_at(table, s)
    dx, dy = table[i + 1, 0] - table[i, 0], table[i + 1, 1] - table[i, 1]
    along = (s - table[i, 2]) / (table[i + 1, 2] - table[i, 2])
    heading = table[i, 3] + min(max(along, 0.0), 1.0) * (table[i + 1, 3] - table[i, 3])
    x, y = table[i, 0] + along * dx, table[i, 1] + along * dy
    if not d:
        return x, y, heading
    return x - d * math.sin(heading), y + d * math.cos(heading), heading


@tight_kernel
def project_between(table: Floats, x: float, y: float, s_from: float, s_to: float) -> tuple[float, float]:
    """Return (s, d) of the point nearest to (x, y), on the segments between two arc lengths."""
    best, best_s, best_d = np.inf, 0.0, 0.0
    last = len(table) - 2
    for i in range(segment_at(table, s_from), segment_at(table, s_to) + 1):
        length = table[i + 1, 2] - table[i, 2]
        ux, uy = (table[i + 1, 0] - table[i, 0]) / length, (table[i + 1, 1] - table[i, 1]) / length
        along, across = unrotate(x - table[i, 0], y - table[i, 1], ux, uy)
        inside = min(max(along, 0.0), length)
        squared = (along - inside) ** 2 + across**2
        if squared < best:
            best = squared
            if (i == 0 and along < 0.0) or (i == last and along > length):
                best_s, best_d = table[i, 2] + along, across
            else:
                best_s, best_d = table[i, 2] + inside, math.copysign(math.sqrt(squared), across)
    return best_s, best_d


@kernel
def _poses(table: Floats, s: Floats, d: Floats) -> Floats:
    poses = np.empty((len(s), 3))
    for i in range(len(s)):
        poses[i, 0], poses[i, 1], poses[i, 2] = pose_at(table, s[i], d[i])
    return poses


@kernel
def _table(points: Floats) -> Floats:
    table, count, last = np.empty((3 * len(points), 4)), 0, 0
    s = chord = length = 0.0
    for i in range(1, len(points)):
        x, y, dx, dy = points[last, 0], points[last, 1], points[i, 0] - points[last, 0], points[i, 1] - points[last, 1]
        onward = math.hypot(dx, dy)
        if onward <= 1e-6:
            continue
        bend = wrap(math.atan2(dy, dx) - chord) if count else math.atan2(dy, dx)
        # A vertex just before and after a corner keeps the heading exact on both segments.
        is_corner, before, after = count > 0 and abs(bend) > _CORNER, min(0.4 * length, 0.2), min(0.4 * onward, 0.2)
        if is_corner:
            table[count] = (x - before * math.cos(chord), y - before * math.sin(chord), s - before, chord)
        # A long segment keeps its own heading; a short one beside it takes the bend.
        table[count + is_corner] = (x, y, s, chord + bend * onward / (length + onward))
        if is_corner:
            table[count + 2] = (x + after * dx / onward, y + after * dy / onward, s + after, chord + bend)
        count, last, s, chord, length = count + 1 + 2 * is_corner, i, s + onward, chord + bend, onward
    if count:
        table[count] = (points[last, 0], points[last, 1], s, chord)
    return table[: count + (count > 0)].copy()


@dataclass(frozen=True, eq=False)
class Polyline:
    """A line through points, with arc length and heading."""

    table: Floats
    """(P, 4) x, y, s in m and unwrapped heading in rad, world frame."""

    @classmethod
    def through(cls, points: ArrayLike) -> Self:
        """Build the polyline through (P, 2) world points, m. Repeated points are dropped."""
        table = _table(np.ascontiguousarray(points, dtype=float))
        if len(table) < 2:
            raise ValueError("a path needs two different points")
        return cls(table)

    @classmethod
    def curving(cls, pose: tuple[float, float, float], pieces: Sequence[tuple[float, float, float]]) -> Self:
        """Build clothoids from a pose. Each piece is a length, m, and the curvature at its start and end, 1/m."""
        points, heading = [np.array([pose[:2]])], pose[2]
        for length, first, last in pieces:
            s = np.linspace(0, length, min(math.ceil(length / 0.2), 20_000) + 1)
            if not (first or last) and len(s) > 4:
                # Short steps at its ends keep a straight piece's heading exact.
                s = s[[0, 1, -2, -1]]
            middle = (s[:-1] + s[1:]) / 2
            chords = heading + middle * (first + (last - first) * middle / (2 * length))
            steps = np.diff(s)[:, None] * np.column_stack([np.cos(chords), np.sin(chords)])
            points.append(points[-1][-1] + np.cumsum(steps, axis=0))
            heading += length * (first + last) / 2
        return cls.through(np.concatenate(points))

    @classmethod
    def joining(cls, lines: "Sequence[Polyline]") -> "Polyline":
        """Join lines end to end. Each later line's first point is dropped, so that a small gap leaves no kink."""
        if len(lines) == 1:
            return lines[0]
        return cls.through(np.concatenate([lines[0].points, *(line.points[1:] for line in lines[1:])]))

    @property
    def points(self) -> Floats:
        """(P, 2) m, world frame."""
        return self.table[:, :2]

    @property
    def length(self) -> float:
        """The whole arc length, m."""
        return float(self.table[-1, 2])

    def pose(self, s: float, d: float = 0.0) -> tuple[float, float, float]:
        """Return the world x, y and heading at (s, d)."""
        return pose_at(self.table, float(s), float(d))

    def poses(self, s: ArrayLike, d: ArrayLike = 0.0) -> Floats:
        """Return (N, 3) world x, y and heading at (N,) arc lengths and offsets."""
        stations = np.array(s, dtype=float)
        return _poses(self.table, stations, np.zeros(len(stations)) + np.asarray(d, dtype=float))

    def project(self, x: float, y: float) -> tuple[float, float]:
        """Return (s, d) of a world point."""
        return project_between(self.table, float(x), float(y), 0.0, self.length)

    def nearest(self, x: float, y: float) -> tuple[float, float]:
        """Return the arc length of the nearest point between the line's two ends, and the distance to it."""
        s = min(max(self.project(x, y)[0], 0.0), self.length)
        return s, math.dist(self.pose(s)[:2], (x, y))

    def offset(self, d: float) -> "Polyline":
        """Return the parallel line d metres to the left."""
        return Polyline.through(self.poses(self.table[:, 2], d)[:, :2])

    def leading(self, metres: float) -> "Polyline":
        """Return the path of a point that is carried some metres ahead of one that follows this line."""
        # Evenly spaced points near the vertices, and headings over a metre, keep an uneven line from folding back.
        s = np.unique(np.clip(np.round(self.table[:, 2, None] * 4) / 4 + np.arange(-0.5, 0.6, 0.25), 0, None))
        chords = (self.poses(s + 0.5) - self.poses(s - 0.5))[:, :2]
        return Polyline.through(self.poses(s)[:, :2] + metres * chords / np.hypot(*chords.T)[:, None])

    def reversed(self) -> "Polyline":
        """Return the same line in the other direction."""
        return Polyline.through(self.points[::-1])

    def between(self, s_from: float, s_to: float) -> "Polyline":
        """Return the part between two arc lengths."""
        s = self.table[:, 2]
        return Polyline.through(self.poses(np.concatenate([(s_from,), s[(s > s_from) & (s < s_to)], (s_to,)]))[:, :2])
