"""Makes a drive's road from its map, if it has one, and from where everybody went. It compiles no kernel."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl
import shapely

from jaywalk.core.arrays import Array, Floats
from jaywalk.core.geometry.boxes import corners
from jaywalk.scenarios.drives.record import DriveMap
from jaywalk.scenarios.drives.roads.inferred_lanes import LANE_WIDTH, driven_lanes, street_along
from jaywalk.scenarios.drives.roads.open_ground import open_ground
from jaywalk.scenarios.drives.roads.shapes import (
    along,
    bounding_boxes,
    centre_lines,
    closed,
    covering_boxes,
    edges,
    grown,
    joined,
    simplified,
)
from jaywalk.scenarios.drives.roads.table import ROAD_REACH, RoadRow, table_of
from jaywalk.scenarios.drives.roads.traces import boxes_of, run_out, traces_of

PAVEMENT_WIDTH, _SHOULDER_WIDTH = 3.0, 2.2
_MAP_MARGIN = 10.0
_CLEARANCE = 0.4
"""The carriageway reaches at least this far beyond any vehicle, m."""
_PARKING_GAP = 6.0
"""Narrower gaps between vehicles off the road are carriageway too, m."""
_OVERLAP = 0.3
"""The strips that fill an area reach this far under those along its edge, m."""


def road_table(map: DriveMap | None, motion: pl.DataFrame) -> pl.DataFrame:
    """Return a drive's road as `ROAD_COLUMNS`, given its map and its `MOTION_COLUMNS`."""
    map, traces = map or DriveMap(), traces_of(motion)
    # A map may cover a whole town, of which no episode would read more than this.
    near = along(boxes_of(traces.filter(id="ego"))[:, :2], ROAD_REACH + _MAP_MARGIN)
    lanes = _mapped_lanes(map, near)
    mapped = joined([_area_of(lanes), *_polygons(map.drivable_areas, near)])
    shapely.prepare(mapped)
    ego, vehicles, people = _road_users(traces, has_map=not mapped.is_empty)
    ego = _continued(ego, mapped)
    inferred = driven_lanes(ego, vehicles, mapped, len(lanes))
    street = street_along(ego, vehicles, people) if mapped.is_empty else mapped
    roads = joined([street, _area_of(inferred)])
    lanes += inferred

    # The middle of the pavement is found first, so that the carriageway fills whatever is too narrow for one.
    to_pavements = grown(_with_vehicles(roads, pl.concat([ego, vehicles])), PAVEMENT_WIDTH / 2)
    carriageway = grown(to_pavements, -PAVEMENT_WIDTH / 2)
    shapely.prepare(carriageway)
    # A car that is parked away from any road gets no pavement round it.
    parts = shapely.get_parts(to_pavements)
    kerbed = shapely.multipolygons(parts[shapely.STRtree(parts).query(shapely.get_parts(roads), "intersects")[1]])
    pavements = [RoadRow("pavement", line, PAVEMENT_WIDTH) for line in edges(joined(kerbed))]
    return table_of(
        [
            *lanes,
            *_shoulders(carriageway, lanes, vehicles.filter(~pl.col("moves"))),
            *pavements,
            *_paved_areas(people, _polygons(map.walkways, near), carriageway, pavements),
            *_strips("crossing", bounding_boxes(_polygons(map.crossings, near)), in_junction=False),
            *open_ground(motion, carriageway),
        ]
    )


def _mapped_lanes(map: DriveMap, near: shapely.Geometry) -> list[RoadRow]:
    kept = [
        index
        for index, lane in enumerate(map.lanes)
        if len(lane.centre) and np.ptp(lane.centre, 0).max() > 0.2 and near.intersects(shapely.linestrings(lane.centre))
    ]
    rows = {index: row for row, index in enumerate(kept)}
    return [
        RoadRow(
            "shoulder" if lane.for_bicycles else "driving",
            simplified(lane.centre),
            lane.width or LANE_WIDTH,
            tuple(rows[each] for each in lane.successors if each in rows and not map.lanes[each].for_bicycles),
            lane.in_junction,
            lane.left_marking,
            lane.right_marking,
        )
        for lane in (map.lanes[index] for index in kept)
    ]


def _polygons(outlines: Sequence[Floats], near: shapely.Geometry) -> Array:
    """Return what (P, 2) outlines enclose of the area `near`. An outline may cross itself, or enclose nothing."""
    drawn = np.array([shapely.Polygon(outline) for outline in outlines if len(outline) > 2], object)
    valid = shapely.make_valid(drawn, method="structure", keep_collapsed=False)
    valid = valid[shapely.intersects(near, valid)]
    partly = ~shapely.contains(near, valid)
    valid[partly] = shapely.intersection(valid[partly], near)
    return np.asarray(valid[shapely.area(valid) > 0.1])


def _area_of(lanes: Sequence[RoadRow]) -> shapely.Geometry:
    lines = np.array([shapely.linestrings(lane.points) for lane in lanes], object)
    return joined(shapely.buffer(lines, [lane.width / 2 for lane in lanes], quad_segs=3, cap_style="flat"))


def _road_users(traces: pl.DataFrame, has_map: bool) -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame]:
    """Return the traces of the ego, of those who need a carriageway, and of those who may use a pavement."""
    kind, others = pl.col("kind"), traces.filter(pl.col("id") != "ego", pl.col("kind") != "obstacle")
    is_rider = (kind == "motorcyclist") | ((kind == "cyclist") & (not has_map))
    is_vehicle = kind.is_in(["car", "van", "bus"]) | (is_rider & pl.col("moves"))
    return traces.filter(id="ego"), others.filter(is_vehicle), others.filter(~is_vehicle)


def _continued(ego: pl.DataFrame, mapped: shapely.Geometry) -> pl.DataFrame:
    """Return the ego's trace with a straight run at each end, except where the map says how the road goes on."""
    before, after = run_out(ego, 0), run_out(ego, -1)
    if shapely.intersects_xy(mapped, *boxes_of(before)[-5, :2]):
        before = before.clear()
    if shapely.intersects_xy(mapped, *boxes_of(after)[4, :2]):
        after = after.clear()
    return pl.concat([before, ego, after])


def _with_vehicles(roads: shapely.Geometry, vehicles: pl.DataFrame) -> shapely.Geometry:
    """Return the roads with all the ground added that vehicles took beside them."""
    boxes = boxes_of(vehicles)
    boxes[:, 3:] = np.maximum(boxes[:, 3:] + 2 * _CLEARANCE, _SHOULDER_WIDTH + _OVERLAP)
    outlines = shapely.polygons(corners(boxes))
    shapely.prepare(roads)
    outside = joined(outlines[~shapely.contains(roads, outlines)])
    return joined([roads, outside, closed(outside, _PARKING_GAP)])


def _strips(kind: str, boxes: Floats, in_junction: bool = True) -> Iterator[RoadRow]:
    for line, width in zip(centre_lines(boxes), boxes[:, 4], strict=True):
        yield RoadRow(kind, line, width, in_junction=in_junction)


def _shoulders(carriageway: shapely.Geometry, lanes: list[RoadRow], parked: pl.DataFrame) -> list[RoadRow]:
    """Return strips along the carriageway's edge, and over the rest of it that is no lane."""
    rows = [
        RoadRow("shoulder", line, _SHOULDER_WIDTH, in_junction=True)
        for line in edges(grown(carriageway, -_SHOULDER_WIDTH / 2))
    ]
    rest = shapely.difference(grown(carriageway, _OVERLAP - _SHOULDER_WIDTH), _area_of(lanes))
    rows += _strips("shoulder", covering_boxes(rest, lambda boxes: shapely.contains(carriageway, boxes)))
    lines = np.array([shapely.linestrings(row.points) for row in rows], object)
    cars = shapely.STRtree(shapely.points(boxes_of(parked)[:, :2]))
    for row in np.unique(cars.query(lines, "dwithin", [row.width / 2 for row in rows])[0]):
        rows[row] = rows[row]._replace(kind="parking")
    return rows


def _paved_areas(
    people: pl.DataFrame, walkways: Array, carriageway: shapely.Geometry, pavements: list[RoadRow]
) -> Iterator[RoadRow]:
    """Yield pavements over the map's walkways and wherever people went, off the carriageway and its own pavements."""
    places = np.unique(np.round(boxes_of(people)[:, :2]), axis=0)
    places = places[~shapely.intersects_xy(carriageway, *places.T)]
    walked = joined(shapely.box(*(places - PAVEMENT_WIDTH / 2).T, *(places + PAVEMENT_WIDTH / 2).T))
    area = closed(joined([walked, *walkways]), PAVEMENT_WIDTH)
    inner = [row._replace(width=row.width - 2 * _OVERLAP) for row in pavements]
    rest = shapely.difference(area, joined([grown(carriageway, PAVEMENT_WIDTH / 2), _area_of(inner)]))
    return _strips("pavement", covering_boxes(rest, lambda boxes: ~shapely.intersects(carriageway, boxes)))
