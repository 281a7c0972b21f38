import math

import numpy as np
import polars as pl
import pytest
import shapely

from jaywalk.core.errors import InputError
from jaywalk.core.geometry.polyline import Polyline
from jaywalk.core.world.lane_strips import covers, lane_at, lane_strips, strip_boxes
from jaywalk.core.world.road import CARRIAGEWAY
from jaywalk.scenarios.drives.record import DriveMap, MapLane
from jaywalk.scenarios.drives.roads import road_of, road_table
from tests.drives.streets import DRIVES, area, box, built, footprints, junction_map, motion_of, route_of, street, track

VEHICLES = pl.col("kind").is_in(["car", "van", "bus"])


def on(road, kinds, x, y):
    return covers(lane_strips(road, *kinds), float(x), float(y))


@pytest.mark.parametrize("name", DRIVES)
def test_vehicles_stay_on_the_carriageway_and_people_on_paving(tmp_path, name):
    drive_map, motion = DRIVES[name]()
    road = built(tmp_path, drive_map, motion)
    vehicles = motion.filter(VEHICLES)
    assert not shapely.intersects(area(road, "pavement"), footprints(vehicles.gather_every(3))).any()
    for x, y in vehicles.select("x", "y").iter_rows():
        assert on(road, CARRIAGEWAY, x, y) and not on(road, ["pavement"], x, y)
    paved = area(road, "pavement", *CARRIAGEWAY).buffer(0.3)
    assert shapely.contains_xy(paved, *motion.select("x", "y").to_numpy().T).all()


@pytest.mark.parametrize("name", DRIVES)
def test_whoever_steers_away_meets_a_pavement(tmp_path, name):
    drive_map, motion = DRIVES[name]()
    road = built(tmp_path, drive_map, motion)
    for x, y, heading in motion.filter(id="ego").gather_every(40).select("x", "y", "heading").iter_rows():
        for way in (heading - 0.8, heading + 0.8):
            ray = ((x + s * math.cos(way), y + s * math.sin(way)) for s in range(60))
            assert any(on(road, ["pavement"], *point) for point in ray)


@pytest.mark.parametrize("side", [1, -1])
def test_lanes_parking_and_pavements_are_inferred_on_their_own_side(tmp_path, side):
    road = built(tmp_path, None, street(side))
    at_100 = [
        lane.centre.pose(s)
        for lane in road.lanes
        if lane.kind == "driving"
        for s in [lane.centre.project(100, 0)[0]]
        if 0 <= s < lane.centre.length
    ]
    lanes = sorted((round(y * side, 1), round(math.cos(heading))) for _, y, heading in at_100 if abs(y) < 9)
    assert lanes == [(0.0, 1), (3.5, -1)]
    assert on(road, ["parking"], 46, -3 * side) and on(road, ["parking"], 64, -3 * side)
    assert on(road, ["pavement"], 50, -6 * side) and on(road, ["pavement"], 100, 7 * side)
    assert not road.left_hand_traffic


def test_a_pavement_has_the_carriageway_on_its_left(tmp_path):
    road = built(tmp_path, *DRIVES["laps"]())
    pavements = [lane.centre for lane in road.lanes if lane.kind == "pavement"]
    assert len(pavements) > 2
    for line in pavements:
        left, right = (
            [on(road, CARRIAGEWAY, *at) for at in line.poses(range(int(line.length)), d)[:, :2]] for d in (2.5, -2.5)
        )
        assert np.mean(left) > 0.9 and np.mean(right) < 0.1


def test_laps_share_one_lane(tmp_path):
    road = built(tmp_path, *DRIVES["laps"]())
    assert 250 < sum(lane.centre.length for lane in road.lanes if lane.kind == "driving") < 250 + 2 * 40


def test_a_map_gives_its_lanes_links_markings_and_crossings(tmp_path):
    road = built(tmp_path, junction_map(), street())
    first, inside, last = road.lanes[:3]
    assert (first.width, first.successors, first.left_marking, first.in_junction) == (3.4, (1,), "dashed", False)
    assert (inside.successors, inside.in_junction, last.right_marking) == ((2,), True, "solid")
    (zebra,) = road.crossings
    assert (zebra.x, zebra.y, abs(math.sin(zebra.heading)), zebra.length, zebra.width) == pytest.approx(
        (67.5, 0.5, 1, 11, 3)
    )
    assert lane_at(lane_strips(road, "driving"), 150.0, 0.5, 0.0)[0] == pytest.approx(-0.5)


def test_the_carriageway_is_the_drivable_area(tmp_path):
    drive_map = junction_map()
    road = built(tmp_path, drive_map, track("ego", "car", [(0, 0), (100, 0)]))
    drivable, made = shapely.union_all(shapely.polygons(drive_map.drivable_areas)), area(road, *CARRIAGEWAY)
    assert made.symmetric_difference(drivable).area < 0.02 * drivable.area
    assert drivable.buffer(0.7).contains(made)
    assert len(lane_strips(road, *CARRIAGEWAY)) < 150


def test_outlines_that_cross_themselves_or_enclose_nothing_do_no_harm(tmp_path):
    odd = np.array([(0.0, 0), (40, 30), (40, 0), (0, 30)]), np.zeros((4, 2)), np.zeros((1, 2))
    road = built(tmp_path, junction_map()._replace(drivable_areas=odd, crossings=odd[1:], walkways=odd[1:]), street())
    assert on(road, CARRIAGEWAY, 5, 15) and not road.crossings


def test_only_the_road_near_the_route_is_read(tmp_path):
    motion = motion_of(track("ego", "car", [(0, 0), (5000, 0)], seconds=300))
    whole = built(tmp_path, None, motion)
    part = road_of(tmp_path / "map.parquet", Polyline.through([(2000, 0), (2100, 0)]))
    assert len(part.lanes) < len(whole.lanes) / 8
    assert all(on(part, ["driving"], x, 0) and on(part, ["pavement"], x, 4) for x in range(1900, 2200, 7))
    assert road_of(tmp_path / "map.parquet", Polyline.through([(2000, 0), (2100, 0)])) is part


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (pl.col("kind").replace("pavement", "pavment"), "Did you mean 'pavement'"),
        (pl.col("x").list.head(1), "same length"),
        (pl.col("x") * math.inf, "not finite"),
        (pl.col("width") - 5, "negative"),
    ],
)
def test_a_wrong_table_is_named(tmp_path, change, message):
    road_table(None, street()).with_columns(change).write_parquet(tmp_path / "map.parquet")
    with pytest.raises(InputError, match=f"map.parquet.*{message}"):
        road_of(tmp_path / "map.parquet", route_of(street()))


def test_strips_cover_what_their_boxes_do(tmp_path):
    strips = lane_strips(built(tmp_path, junction_map(), street()), "pavement")
    points = np.random.default_rng(0).uniform((-70, -70), (210, 70), (4000, 2))
    expected = shapely.contains_xy(shapely.union_all([box(*row) for row in strip_boxes(strips)]), *points.T)
    assert len(strips) > 100 and expected.sum() > 100
    assert [covers(strips, x, y) for x, y in points] == expected.tolist()


def test_a_bicycle_lane_is_no_driving_lane(tmp_path):
    lanes = junction_map().lanes
    road = built(tmp_path, junction_map()._replace(lanes=(*lanes[:2], lanes[2]._replace(for_bicycles=True))), street())
    assert (road.lanes[0].successors, road.lanes[1].kind) == ((), "shoulder")


def test_a_towns_map_is_cut_to_the_drive():
    lanes = tuple(MapLane(np.array([(-50.0, y), (200.0, y)])) for y in range(0, 3000, 50))
    areas = (shapely.get_coordinates(shapely.box(70, -3000, 90, 3000)),)
    table = road_table(DriveMap(lanes, drivable_areas=areas), track("ego", "car", [(0, 0), (100, 0)]))
    assert len(table.filter(kind="driving")) == 3
    assert table.select(pl.col("y").list.max().max()).item() < 130
