"""Scenery on a recorded drive, checked against every row of its table."""

from pathlib import Path

import numpy as np
import polars as pl
import pytest
import shapely

from jaywalk.core.world.road import CARRIAGEWAY
from jaywalk.logs.readers import read_log
from jaywalk.scenarios.drives.changes import changed
from jaywalk.scenarios.drives.roads import road_table
from jaywalk.scenarios.drives.smoothing import smoothed
from jaywalk.scenarios.logical import LogicalScenario
from jaywalk.sim.actor_states import Prop
from jaywalk.sim.scenery import place_props
from tests.drives.streets import DRIVES, arc, area, box, footprints, motion_of, street, track

KITTI = Path(__file__).parents[3] / "shared/data/kitti-tracking"


def scenery(folder, drive_map, motion, seed=0, actors=None, **keys):
    """Return an episode on a drive, its props, and their outlines."""
    tables = {"objects": folder / "objects.parquet", "map": folder / "map.parquet"}
    if not tables["map"].exists():
        motion.write_parquet(tables["objects"])
        road_table(drive_map, motion).write_parquet(tables["map"])
    drive = {key: str(path) for key, path in tables.items()} | keys
    instance = LogicalScenario.load({"drive": drive, "actors": actors or {}}).case(seed).instance
    props = place_props(instance)
    # A tree's crown is above everybody's head.
    sizes = np.where(props.kind[:, None] == Prop.TREE, 0.4, props.size[:, :2])
    return (
        instance,
        props,
        np.array([box(*row) for row in np.column_stack([props.position[:, :2], props.heading, sizes])]),
    )


def meet(first, second):
    return shapely.STRtree(first).query(second, "intersects").size > 0


def listed(props):
    return {tuple(row) for row in np.column_stack([props.position, props.size, props.kind, props.look]).tolist()}


def busy():
    """People wander round and behind a street, each for a part of the drive."""
    rng = np.random.default_rng(3)
    starts = rng.uniform((0, -30), (400, 30), (12, 2))
    people = (
        track(f"p{i}", "adult", arc(x, y, 4, 0, 200), seconds=4, start=int(np.clip(x / 10 - 3, 0, 36)))
        for i, (x, y) in enumerate(starts)
    )
    cones = (track(f"cone {x}", "obstacle", [(x, 3.0)], seconds=3, start=x // 10) for x in range(5, 300, 23))
    return None, motion_of(track("ego", "car", [(0, 0), (400, 0)], seconds=40), *people, *cones)


def parked_street():
    """Hundreds of sight lines nearly coincide here."""
    if not KITTI.exists():
        pytest.skip("needs the recordings in ../shared")
    return None, smoothed(read_log(KITTI, "0001"))


@pytest.mark.parametrize(
    "drive",
    [
        pytest.param(parked_street, marks=pytest.mark.slow),
        busy,
        DRIVES["mapped"],
        DRIVES["standing"],
        DRIVES["geographic coordinates"],
    ],
)
def test_scenery_is_off_the_carriageway_off_everybodys_way_and_hides_nobody(tmp_path, drive):
    drive_map, motion = drive()
    ego = motion.filter(id="ego").select("time", from_x="x", from_y="y")
    sights = (
        motion.filter(pl.col("id") != "ego", pl.col("visible").ne_missing(0))
        .join(ego, on="time")
        .select("from_x", "from_y", "x", "y")
    )
    sight_lines, bodies = shapely.linestrings(sights.to_numpy().reshape(-1, 2, 2)), footprints(motion)
    for seed in range(2):
        instance, props, outlines = scenery(tmp_path, drive_map, motion, seed)
        assert {Prop.BUILDING, Prop.LAMP} <= set(props.kind)
        assert not meet(outlines, bodies)
        assert not meet(outlines, [area(instance.road, *CARRIAGEWAY).buffer(-0.05)])
        assert not meet(outlines[props.kind != Prop.LAMP], sight_lines)


def test_scenery_may_hide_what_the_recording_did_not_see(tmp_path):
    ego, counts = track("ego", "car", [(0, 0), (160, 0)]), []
    for visible in (0.0, 0.5):
        (folder := tmp_path / str(visible)).mkdir()
        motion = motion_of(ego, track("far", "adult", [(80, 70)], visible=visible))
        _, props, _ = scenery(folder, None, motion)
        x, y, _ = props.position[props.kind == Prop.BUILDING].T
        counts.append(((x > 20) & (x < 140) & (y > 0)).sum())
    assert counts[0] > 3 and counts[1] == 0


def test_a_window_has_the_scenery_of_the_whole_drive(tmp_path):
    _, whole, _ = scenery(tmp_path, *busy())
    _, window, _ = scenery(tmp_path, *busy(), start=25, seconds=3)
    assert 20 < len(window) < len(whole)
    assert listed(whole.select(np.abs(whole.position[:, 0] - 265) < 80)) <= listed(window) <= listed(whole)


def test_scenery_gives_way_to_a_changed_actor_and_is_otherwise_the_same(tmp_path):
    _, before, old_outlines = scenery(tmp_path, None, street())
    instance, after, outlines = scenery(tmp_path, None, street(), changes={"walker": {"ahead": -60, "left": -6}})
    way = footprints(changed(street(), instance.scenario.drive).filter(id="walker"))
    assert meet(old_outlines, way) and not meet(outlines, way)
    near = shapely.dwithin(old_outlines, shapely.union_all(way), 1.0)
    assert listed(before.select(~near)) <= listed(after)


def test_scenery_gives_way_to_the_scenarios_own_actor(tmp_path):
    walker = {"kind": "adult", "at": {"x": -30, "y": -12}, "path": [{"x": 20, "y": -12}], "kph": 5}
    way = [shapely.LineString([(-30, -12), (20, -12)])]
    assert meet(scenery(tmp_path, None, street())[2], way)
    assert not meet(scenery(tmp_path, None, street(), actors={"added": walker})[2], way)


def test_scenery_gives_way_to_an_actor_that_runs_on_after_the_recording(tmp_path):
    motion = motion_of(track("ego", "car", [(0, 0), (100, 0)]), track("rider", "cyclist", [(60, 150), (60, 3)]))
    for seed in range(4):
        assert not meet(scenery(tmp_path, None, motion, seed)[2], [shapely.LineString([(60, 3), (60, -18)])])
