"""The map as the network reads it: for each agent, the nearest point of each of the nearest lanes."""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from jaywalk.core.arrays import Complexes, Floats, Ints
from jaywalk.core.geometry.polyline import Polyline
from jaywalk.core.jit import kernel
from jaywalk.core.world.road import Road

LANE_KINDS = ("driving", "parking", "shoulder", "pavement", "crossing")
_SPACING, _PIECES_AHEAD, _REACH = 4.0, 4, 40.0


class LaneMap(NamedTuple):
    """The centre lines of a road's lanes and crossings."""

    points: Complexes
    """(P,) the points of each lane in turn, m, world frame."""
    starts: Ints
    """(L + 1,) where each lane's points begin."""
    bounds: Floats
    """(L, 3) a circle round each lane: x, y and radius, m."""
    traits: Floats
    """(L + 1, 6) which of `LANE_KINDS` it is, and its width. The last row, of zeros, stands for no lane."""


def lane_map(lanes: Iterable[tuple[str, Polyline, float]]) -> LaneMap:
    """Build the map from each lane's kind, centre line and width."""
    lines, traits = [], []
    for kind, line, width in lanes:
        poses = line.poses(np.linspace(0, line.length, math.ceil(line.length / _SPACING) + 1))
        lines.append(poses[:, 0] + 1j * poses[:, 1])
        traits.append([*(float(kind == each) for each in LANE_KINDS), width - 3.0])
    bounds = [(line.mean().real, line.mean().imag, np.abs(line - line.mean()).max()) for line in lines]
    return LaneMap(
        np.concatenate([np.empty(0, complex), *lines]),
        np.cumsum([0, *map(len, lines)]),
        np.reshape(bounds, (-1, 3)).astype(float),
        np.array([*traits, [0.0] * (len(LANE_KINDS) + 1)]),
    )


NO_MAP = lane_map(())


@lru_cache(maxsize=16)
def map_of(road: Road) -> LaneMap:
    """Return the map of a road's lanes and crossings."""
    lanes: list[tuple[str, Polyline, float]] = [(lane.kind, lane.centre, lane.width) for lane in road.lanes]
    for zebra in road.crossings:
        ends = np.outer((-zebra.length / 2, zebra.length / 2), (math.cos(zebra.heading), math.sin(zebra.heading)))
        lanes.append(("crossing", Polyline.through(ends + (zebra.x, zebra.y)), zebra.width))
    return lane_map(lanes)


@kernel
def _to_piece(start: complex, step: complex) -> complex:
    share = -(start * step.conjugate()).real / (step.real**2 + step.imag**2 + 1e-12)
    return start + step * min(max(share, 0.0), 1.0)


@kernel
def nearest_lanes(positions: Complexes, lanes: LaneMap, count: int) -> tuple[Ints, Complexes]:
    """Return (A, count) the nearest lanes in order, or -1, and (A, count, 3) vectors in the world's axes.

    The vectors are the offset from the position to the lane, the lane's direction, and how far the lane bends away from
    that direction in 16 m.
    """
    chosen, vectors = np.full((len(positions), count), -1), np.zeros((len(positions), count, 3), np.complex128)
    points, starts = lanes.points, lanes.starts
    gaps, pieces = np.empty(len(lanes.bounds)), np.empty(len(lanes.bounds), np.int64)
    offsets = np.empty(len(lanes.bounds), np.complex128)
    for row, position in enumerate(positions):
        gaps[:] = _REACH**2
        for lane in range(len(gaps)):
            if abs(position - complex(lanes.bounds[lane, 0], lanes.bounds[lane, 1])) > lanes.bounds[lane, 2] + _REACH:
                continue
            for piece in range(starts[lane], starts[lane + 1] - 1):
                offset = _to_piece(points[piece] - position, points[piece + 1] - points[piece])
                gap = offset.real**2 + offset.imag**2
                if gap < gaps[lane]:
                    gaps[lane], pieces[lane], offsets[lane] = gap, piece, offset
        for slot in range(min(count, len(gaps))):
            lane = int(np.argmin(gaps))
            if gaps[lane] >= _REACH**2:
                break
            piece, gaps[lane], chosen[row, slot] = pieces[lane], np.inf, lane
            direction = (points[piece + 1] - points[piece]) / (abs(points[piece + 1] - points[piece]) + 1e-12)
            onward = points[min(piece + _PIECES_AHEAD, starts[lane + 1] - 1)] - points[piece]
            vectors[row, slot] = (offsets[lane], direction, onward - abs(onward) * direction)
    return chosen, vectors
