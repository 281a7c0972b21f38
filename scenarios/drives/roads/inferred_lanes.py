"""Infers driving lanes and kerbs from where the ego and other vehicles went."""

import math

import numpy as np
import polars as pl
import shapely
from numpy.lib.stride_tricks import sliding_window_view

from jaywalk.core.arrays import Floats, Ints
from jaywalk.core.geometry.frames import unrotate
from jaywalk.scenarios.drives.roads.shapes import LONGEST_LANE, hulls_of, joined, simplified
from jaywalk.scenarios.drives.roads.table import RoadRow
from jaywalk.scenarios.drives.roads.traces import boxes_of

LANE_WIDTH = 3.5
_SHORTEST_LANE = 10.0
_SECTORS = 12
_SAME_LANE = np.arange(-2.0, 2.1, 0.5)
"""Traffic at these offsets from a lane, m, that goes the same way, is in that lane."""
_STATION = 2.0
_HALF_STREET, _WIDEST_HALF, _KERB_GAP = 2.5, 14.0, 0.4
_STEADY_STATIONS, _VEHICLE_STATIONS, _WALKED_STATIONS = 20, 2, 5
"""For this many stations each way a kerb bridges a gap in the traffic, passes a vehicle, and keeps inside a walker."""


def _cells(x: Floats, y: Floats, heading: Floats) -> Ints:
    """Return a key for the square metre and the sector of heading of each pose."""
    sector = np.floor(heading * _SECTORS / math.tau).astype(np.int64) % _SECTORS
    return (np.floor(x).astype(np.int64) * 2**26 + np.floor(y).astype(np.int64)) * _SECTORS + sector


def _cells_along(line: Floats) -> list[int]:
    """Return the keys of the poses in the lane along (P, 2) points, but not at its end, where another may go on."""
    dense = shapely.get_coordinates(shapely.segmentize(shapely.linestrings(line), 0.6))[:-5]
    heading = np.arctan2(*np.diff(dense, axis=0).T[::-1])[:, None, None]
    x, y = dense[1:].T[..., None, None]
    turned = heading + np.array([[-1], [0], [1]]) * math.tau / _SECTORS
    keys: list[int] = np.unique(
        _cells(x - _SAME_LANE * np.sin(heading), y + _SAME_LANE * np.cos(heading), turned)
    ).tolist()
    return keys


def driven_lanes(ego: pl.DataFrame, vehicles: pl.DataFrame, mapped: shapely.Geometry, first_row: int) -> list[RoadRow]:
    """Return a lane wherever the ego or a vehicle drove forwards, off the `mapped` area and off the lanes so far.

    The ego comes first, and then whoever drove furthest. Successors count from `first_row`.
    """
    ranked = pl.concat([ego, vehicles.filter("moves").sort("travel", descending=True, maintain_order=True)])
    x, y, heading = boxes_of(ranked).T[:3]
    track, steps = ranked["id"].rle_id().to_numpy(), np.diff([x, y], append=np.array([x[-1:], y[-1:]]))
    along, across = unrotate(steps[0], steps[1], np.cos(heading), np.sin(heading))
    drives_on = (along > np.abs(across)) & (np.diff(track, append=-1) == 0) & ~shapely.intersects_xy(mapped, x, y)
    s = np.cumsum(along * drives_on)
    cells, taken, last_lane = _cells(x, y, heading), set[int](), -1
    lanes: list[RoadRow] = []
    # A long drive is taken in pieces, since it may come back to its own lane.
    piece = (s - s[np.searchsorted(track, track)]) // LONGEST_LANE
    for rows in np.split(np.arange(len(x)), np.flatnonzero((np.diff(track) != 0) | (np.diff(piece) != 0)) + 1):
        new = drives_on[rows] & np.array([cell not in taken for cell in cells[rows].tolist()])
        for first, last in rows[0] + np.flatnonzero(np.diff(new, prepend=False, append=False)).reshape(-1, 2):
            if along[first:last].sum() > _SHORTEST_LANE or first == last_lane:
                if first == last_lane:
                    lanes[-1] = lanes[-1]._replace(successors=(first_row + len(lanes),))
                line, last_lane = simplified(np.column_stack([x[first : last + 1], y[first : last + 1]])), last
                taken.update(_cells_along(line))
                lanes.append(RoadRow("driving", line, LANE_WIDTH))
    return lanes


def _stations(ego: pl.DataFrame) -> Floats:
    """Return (S, 3) poses along the ego's trace, `_STATION` apart."""
    poses = boxes_of(ego)[:, :3]
    s = np.r_[0.0, np.cumsum(np.hypot(*np.diff(poses[:, :2], axis=0).T))]
    return np.column_stack([np.interp(np.arange(0, s[-1], _STATION), s, each) for each in poses.T])


def _beside(stations: Floats, traces: pl.DataFrame) -> tuple[tuple[Ints, Ints], Floats, Floats]:
    """Return the side (0 is left) and station of each row that stands by the street or moves along it.

    Also return how far from the ego's trace its box begins and ends, m.
    """
    boxes, index = boxes_of(traces), shapely.STRtree(shapely.points(stations[:, :2]))
    rows, station = index.query_nearest(shapely.points(boxes[:, :2]), _WIDEST_HALF, all_matches=False)
    x, y, heading, length, width = boxes[rows].T
    at_x, at_y, direction = stations[station].T
    along, left = unrotate(x - at_x, y - at_y, np.cos(direction), np.sin(direction))
    cos, sin = np.abs(np.cos(heading - direction)), np.abs(np.sin(heading - direction))
    half = (length * sin + width * cos) / 2
    kept = ((cos > 0.9) | ~traces["moves"].to_numpy()[rows]) & (np.abs(along) < _STATION)
    return ((left < 0).astype(np.int64)[kept], station[kept]), (abs(left) - half)[kept], (abs(left) + half)[kept]


def _around(values: Floats, stations: int) -> Floats:
    """Return (2, S, 2 `stations` + 1) the values round each of (2, S)."""
    return sliding_window_view(np.pad(values, ((0, 0), (stations, stations)), "edge"), 2 * stations + 1, axis=1)


def street_along(ego: pl.DataFrame, vehicles: pl.DataFrame, people: pl.DataFrame) -> shapely.Geometry:
    """Return the ego's street, whose kerbs lie beyond the vehicles beside it and short of the people."""
    stations = _stations(ego)
    reach, room = np.zeros((2, len(stations))), np.full((2, len(stations)), np.inf)
    places, _, far = _beside(stations, vehicles)
    np.maximum.at(reach, places, far + _KERB_GAP)
    places, near, _ = _beside(stations, people)
    np.minimum.at(room, places, near - _KERB_GAP)
    reach = _around(_around(reach, _STEADY_STATIONS + _VEHICLE_STATIONS).max(axis=2), _STEADY_STATIONS).min(axis=2)
    reach = np.maximum(np.minimum(reach, _around(room, _WALKED_STATIONS).min(axis=2)), _HALF_STREET)
    left = np.column_stack([-np.sin(stations[:, 2]), np.cos(stations[:, 2])])
    kerbs = stations[:, None, :2] + left[:, None] * _around(reach, 1).mean(axis=2).T[..., None] * [[1], [-1]]
    return joined(hulls_of(np.concatenate([kerbs[:-1], kerbs[1:]], axis=1)))
