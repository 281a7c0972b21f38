"""Motion tables and maps of small drives, and shapely's view of a road, for the tests of roads and scenery."""

import math

import numpy as np
import polars as pl
import shapely
from shapely import affinity

from jaywalk.core.geometry.polyline import Polyline
from jaywalk.core.world.kinds import KIND_SIZE, Kind
from jaywalk.scenarios.drives.record import DriveMap, MapLane
from jaywalk.scenarios.drives.roads import road_of, road_table
from jaywalk.scenarios.drives.tables import MOTION_COLUMNS


def track(name, kind, points, seconds=20.0, start=0.0, heading=0.0, visible=None):
    """Move at a steady speed through some points, or stand at one."""
    time = np.arange(round(start * 10), round((start + seconds) * 10) + 1) / 10
    if len(points) > 1:
        line = shapely.LineString(points)
        x, y = shapely.get_coordinates(line.interpolate(np.linspace(0, 1, len(time)), normalized=True)).T
        vx, vy = np.gradient(x, time), np.gradient(y, time)
        heading = np.unwrap(np.arctan2(vy, vx))
    else:
        (x, y), vx, vy = points[0], 0.0, 0.0
    size = dict(zip(("length", "width", "height"), KIND_SIZE[Kind[kind.upper()]], strict=True))
    values = {"time": time, "id": name, "kind": kind, "x": x, "y": y, "heading": heading, **size}
    return pl.DataFrame(values | {"visible": visible, "vx": vx, "vy": vy}).cast(dict(MOTION_COLUMNS))


def motion_of(*tracks):
    return pl.concat(tracks).sort("id", "time")


def arc(x, y, radius, first, last):
    angles = np.radians(np.linspace(first, last, 30))
    return np.column_stack([x + radius * np.cos(angles), y + radius * np.sin(angles)]).tolist()


def street(side=1):
    """Oncoming traffic is to the left for `side` 1, and a row of parked cars and a walker are to the right."""
    return motion_of(
        track("ego", "car", [(0, 0), (160, 0)]),
        track("oncoming", "car", [(150, 3.5 * side), (10, 3.5 * side)]),
        track("follower", "van", [(-15, 0.4), (140, 0.4)]),
        *(track(f"parked {x}", "car", [(x, -3.0 * side)]) for x in (40, 46, 52, 75)),
        track("walker", "adult", [(40, -6 * side), (65, -6 * side)]),
        track("stroller", "adult", [(100, -8 * side), (110, -30 * side)]),
        track("leaver", "car", [(60, 3.5 * side), *arc(40, 13.5 * side, 10, -90 * side, -180 * side), (30, 50 * side)]),
    )


def junction_map():
    lanes = (
        MapLane(np.array([(-60.0, 0), (70, 0)]), 3.4, (2, 1), left_marking="dashed"),
        MapLane(np.array([(70.0, 0), (70, 0)])),
        MapLane(np.array([(70.0, 0), (90, 0)]), 3.4, (3,), in_junction=True),
        MapLane(np.array([(90.0, 0), (130, 0)]), None, right_marking="solid"),
        MapLane(np.array([(130.0, 3.5), (-60, 3.5)]), 3.4),
    )
    areas = shapely.box(-60, -5, 130, 6), shapely.box(72, -60, 88, 60), shapely.box(0, -30, 30, -4)
    crossing = np.array([(66.0, -5), (69, -5), (69, 6), (66, 6)])
    return DriveMap(lanes, (crossing,), tuple(shapely.get_coordinates(area) for area in areas))


def crowd():
    rng = np.random.default_rng(1)
    starts = rng.uniform((0, -12), (60, 12), (40, 2))
    people = (track(f"p{i}", "adult", [at, at + rng.uniform(-15, 15, 2)]) for i, at in enumerate(starts))
    return motion_of(track("ego", "car", [(0, 0), (50, 0)]), *people)


def motorway():
    lanes = ((-3.7, 0, 640), (3.7, -30, 700), (14, 640, 0), (17.7, 700, 0))
    cars = (track(f"c{y}", "bus", [(first, y), (last, y)]) for y, first, last in lanes)
    return motion_of(track("ego", "car", [(0, 0), (660, 0)]), *cars)


def far_away(motion):
    return motion.with_columns(pl.col("x") + 690_000, pl.col("y") + 5_400_000)


DRIVES = {
    "street": lambda: (None, street()),
    "left-hand street": lambda: (None, street(-1)),
    "geographic coordinates": lambda: (None, far_away(street())),
    "mapped": lambda: (junction_map(), street()),
    "lanes alone": lambda: (junction_map()._replace(drivable_areas=()), street()),
    "standing": lambda: (
        None,
        motion_of(track("ego", "car", [(5, 5)], heading=1.0), track("crosser", "car", [(-30, 35), (50, -5)])),
    ),
    "alone": lambda: (None, track("ego", "car", [(0, 0)], seconds=0.1)),
    "u-turn": lambda: (None, track("ego", "bus", [(0, 0), *arc(50, 6, 6, -90, 90), (0, 12)])),
    "laps": lambda: (None, track("ego", "car", 3 * arc(0, 0, 40, 0, 348), seconds=60)),
    "reversing": lambda: (None, track("ego", "car", [(0, 0), (-20, 0)]).with_columns(heading=0.0)),
    "crowd": lambda: (None, crowd()),
    "motorway": lambda: (None, motorway()),
}


def route_of(motion):
    points = motion.filter(id="ego").select("x", "y").to_numpy()
    return Polyline.through([*points, points[-1] + 0.01])


def built(folder, drive_map, motion, near=None):
    road_table(drive_map, motion).write_parquet(folder / "map.parquet")
    return road_of(folder / "map.parquet", near or route_of(motion))


def box(x, y, heading, length, width):
    upright = shapely.box(x - length / 2, y - width / 2, x + length / 2, y + width / 2)
    return affinity.rotate(upright, math.degrees(heading))


def footprints(motion):
    return np.array([box(*row) for row in motion.select("x", "y", "heading", "length", "width").unique().iter_rows()])


def area(road, *kinds):
    lanes = (lane for lane in road.lanes if lane.kind in kinds)
    return shapely.union_all(
        [shapely.LineString(lane.centre.points).buffer(lane.width / 2, cap_style="flat") for lane in lanes]
    )
