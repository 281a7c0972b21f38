"""Reads the part of a drive's road that an episode needs."""

import math
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, get_args

import numpy as np
import polars as pl
import shapely

from jaywalk.core.arrays import Array, Floats
from jaywalk.core.errors import InputError, suggestion
from jaywalk.core.geometry.polyline import Polyline
from jaywalk.core.world.road import Crossing, Lane, LaneKind, Marking, Road
from jaywalk.scenarios.drives.roads.shapes import along
from jaywalk.scenarios.drives.roads.table import AREA_KINDS, ROAD_COLUMNS, ROAD_REACH
from jaywalk.scenarios.drives.tables import read_table
from jaywalk.scenarios.drives.versions import table_hash

_SCENERY_REACH = ROAD_REACH - 20.0
"""How far from the route scenery stands, m. No building then reaches a lane that was left out."""
_WIDEST = 200
_NAMES = {
    "kind": (*get_args(LaneKind), "crossing", *AREA_KINDS),
    **dict.fromkeys(("left_marking", "right_marking"), get_args(Marking)),
}


@dataclass(frozen=True, eq=False)
class DriveRoad(Road):
    """The road near the played part of a drive, with what the whole recording says of where scenery may stand."""

    surroundings: shapely.Geometry = field(kw_only=True)
    """The area in which scenery is placed."""
    visited: Array = field(kw_only=True)
    seen_across: Array = field(kw_only=True)
    """Polygons of the two `AREA_KINDS`."""


class _Rows(NamedTuple):
    table: pl.DataFrame
    lines: Array
    index: shapely.STRtree


def road_of(path: Path | str, near: Polyline) -> DriveRoad:
    """Return what a table of `ROAD_COLUMNS` has near a line, which is the played part of the ego's route."""
    return _cached_road(Path(path), table_hash(path), near.points.tobytes())


def road_from(table: pl.DataFrame, near: Polyline) -> DriveRoad:
    """Do what `road_of` does, for a table that `road_table` has returned."""
    return _road(_indexed(table), near.points)


@lru_cache(maxsize=4)
def _checked_rows(path: Path, content_hash: str) -> _Rows:
    table = read_table(path, ROAD_COLUMNS)
    for column, names in _NAMES.items():
        if wrong := set(table[column]) - set(names):
            name = min(map(str, wrong))
            raise InputError(f"{path}: the column '{column}' holds '{name}'. {suggestion(name, names)}")
    counts = table["x"].list.len()
    if not ((counts == table["y"].list.len()) & (counts >= 2)).all():
        raise InputError(f"{path}: 'x' and 'y' must be lists of the same length, with at least two points.")
    points = _points(table)
    if not (np.isfinite(points).all() and table["width"].is_between(0, _WIDEST).all()) or any(
        table.null_count().row(0)
    ):
        raise InputError(f"{path}: a value is missing or not finite, or a width is negative or over {_WIDEST} m.")
    return _indexed(table)


def _points(table: pl.DataFrame) -> Floats:
    return table.select("x", "y").explode("x", "y", empty_as_null=False).to_numpy()


def _indexed(table: pl.DataFrame) -> _Rows:
    lines = shapely.linestrings(_points(table), indices=np.repeat(np.arange(len(table)), table["x"].list.len()))
    return _Rows(table, np.asarray(lines), shapely.STRtree(shapely.convex_hull(lines)))


@lru_cache(maxsize=32)
def _cached_road(path: Path, content_hash: str, near: bytes) -> DriveRoad:
    return _road(_checked_rows(path, content_hash), np.frombuffer(near).reshape(-1, 2))


def _road(all_rows: _Rows, near: Floats) -> DriveRoad:
    table, lines, index = all_rows
    kept = np.sort(index.query(along(near, ROAD_REACH), "intersects"))
    kept = kept[shapely.length(lines[kept]) > 1e-3]
    rows = dict(zip(kept.tolist(), table[kept].iter_rows(named=True), strict=True))
    numbers = {row: lane for lane, row in enumerate(row for row in rows if rows[row]["kind"] in get_args(LaneKind))}
    lanes, crossings, areas = [], [], {kind: list[shapely.Geometry]() for kind in AREA_KINDS}
    for row in rows.values():
        points = np.column_stack([row["x"], row["y"]])
        if row["kind"] in areas:
            areas[row["kind"]].append(shapely.polygons(np.concatenate([points, points[:1], points[:1]])))
        elif row["kind"] == "crossing":
            (x, y), (dx, dy) = (points[0] + points[-1]) / 2, points[-1] - points[0]
            crossings.append(Crossing(float(x), float(y), math.atan2(dy, dx), math.hypot(dx, dy), row["width"]))
        else:
            successors = tuple(numbers[each] for each in row["successors"] if each in numbers)
            traits = row["left_marking"], row["right_marking"], row["in_junction"]
            lanes.append(Lane(row["kind"], Polyline.through(points), row["width"], successors, *traits))
    visited, seen_across = (np.array(areas[kind], object) for kind in AREA_KINDS)
    surroundings = along(near, _SCENERY_REACH)
    return DriveRoad(
        tuple(lanes), tuple(crossings), surroundings=surroundings, visited=visited, seen_across=seen_across
    )
