"""The ground that scenery must leave free: where anybody was, and across which the ego saw anybody."""

from collections.abc import Iterator

import numpy as np
import polars as pl
import shapely

from jaywalk.core.arrays import Array, Floats
from jaywalk.core.geometry.boxes import corners
from jaywalk.scenarios.drives.roads.shapes import TOLERANCE, hulls_of, joined
from jaywalk.scenarios.drives.roads.table import RoadRow
from jaywalk.scenarios.drives.roads.traces import boxes_of

_MARGIN = 0.6
"""It covers how far a path bends away from its chord in a second, m."""
_SECONDS_PER_AREA = 10


def _seconds(motion: pl.DataFrame) -> pl.DataFrame:
    """Return each actor's rows at whole seconds, and its first and last. `seen` holds until its next row."""
    second, actor = (pl.col("time") + 1e-6).floor(), pl.col("id")
    rows = motion.with_columns(second=second, seen=(pl.col("visible").fill_null(1.0) > 0).any().over(actor, second))
    return rows.filter((pl.col("second").diff() != 0) | actor.is_first_distinct() | actor.is_last_distinct())


def _outlines(kind: str, hulls: Array, times: Floats, carriageway: shapely.Geometry) -> Iterator[RoadRow]:
    """Yield the outlines of the hulls that leave the carriageway, joined over a few seconds each."""
    rows = np.flatnonzero(~shapely.contains(carriageway, hulls))
    rows = rows[np.argsort(times[rows], kind="stable")]
    for group in np.split(rows, np.flatnonzero(np.diff(times[rows] // _SECONDS_PER_AREA)) + 1):
        area = shapely.buffer(joined(hulls[group]), _MARGIN + TOLERANCE, quad_segs=2)
        for part in shapely.get_parts(shapely.simplify(area, TOLERANCE)):
            if not part.is_empty:
                yield RoadRow(kind, shapely.get_coordinates(part.exterior))


def open_ground(motion: pl.DataFrame, carriageway: shapely.Geometry) -> Iterator[RoadRow]:
    """Yield the areas of both `AREA_KINDS`, as far as the carriageway does not hold them."""
    rows, ego = _seconds(motion), motion.filter(id="ego")
    this = np.arange(len(rows))
    following = this + ~rows["id"].is_last_distinct().to_numpy()
    outlines, times = corners(boxes_of(rows)), rows["time"].to_numpy()
    bodies = np.concatenate([outlines, outlines[following]], axis=1)
    is_new = rows["id"].is_first_distinct().to_numpy() | (outlines != outlines[following]).any(axis=(1, 2))
    yield from _outlines("visited", hulls_of(bodies[is_new]), times[is_new], carriageway)

    # The sensors are somewhere between the middle of the ego and its front.
    x, y, heading, length, _ = (np.interp(times, ego["time"], each) for each in boxes_of(ego).T)
    eyes = np.array([[x, y], [x + length / 2 * np.cos(heading), y + length / 2 * np.sin(heading)]]).transpose(2, 0, 1)
    is_new |= (eyes != eyes[following]).any(axis=(1, 2)) | rows["seen"].ne_missing(rows["seen"].shift()).to_numpy()
    seen = is_new & rows["seen"].to_numpy() & (rows["id"] != "ego").to_numpy()
    views = np.concatenate([bodies, eyes, eyes[following]], axis=1)[seen]
    yield from _outlines("seen_across", hulls_of(views), times[seen], carriageway)
