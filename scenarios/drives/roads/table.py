"""The table of a drive's road, which `jaywalk import` writes as map.parquet."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import polars as pl

from jaywalk.core.arrays import Floats
from jaywalk.core.world.road import Marking

ROAD_COLUMNS = pl.Schema(
    {
        "kind": pl.String(),
        "x": pl.List(pl.Float64),
        "y": pl.List(pl.Float64),
        "width": pl.Float64(),
        "successors": pl.List(pl.Int64),
        "in_junction": pl.Boolean(),
        "left_marking": pl.String(),
        "right_marking": pl.String(),
    }
)
"""One row for each `RoadRow`."""
ROAD_REACH = 110.0
"""An episode has the rows that come this near to its route, m."""
AREA_KINDS = ("visited", "seen_across")
"""The ground on which somebody was, and the ground across which the ego saw somebody. Scenery keeps off both."""


class RoadRow(NamedTuple):
    """A lane, a crossing or an area."""

    kind: str
    """A `LaneKind`, `crossing`, or one of `AREA_KINDS`."""
    points: Floats
    """(P, 2) m, world frame: the centre line of a lane or a crossing, or the outline of an area."""
    width: float = 0.0
    successors: tuple[int, ...] = ()
    """Row numbers."""
    in_junction: bool = False
    """Whether it overlaps other lanes. Such a pavement is part of a paved area, and has no kerb of its own."""
    left_marking: Marking = "none"
    right_marking: Marking = "none"


def table_of(rows: Iterable[RoadRow]) -> pl.DataFrame:
    """Return rows as a table of `ROAD_COLUMNS`."""
    values = [
        (row.kind, *np.round(row.points, 3).T.tolist(), float(row.width), list(row.successors), *row[4:])
        for row in rows
    ]
    return pl.DataFrame(values, ROAD_COLUMNS, orient="row")
