from dataclasses import replace

import numpy as np
import pytest

from jaywalk import Category
from jaywalk.core.geometry.frames import rotation
from jaywalk.core.world.road import Road
from jaywalk.loop.matching import match_detections
from jaywalk.perception.lidar.detector import LidarDetector
from jaywalk.perception.lidar.pillar_features import find_pillars, mirrored_order
from jaywalk.perception.lidar.pillars import PillarDetector

STREET = {
    "adult": {"kind": "adult", "at": {"s": 14, "d": -1}, "kph": 5, "heading_deg": 90, "look": 1},
    "child": {"kind": "child", "at": {"s": 9, "d": 1.5}, "kph": 5, "heading_deg": -90, "look": 2},
    "car": {"kind": "car", "at": {"s": 12, "d": 4.2}, "heading_deg": 160, "look": 3},
    "behind": {"kind": "van", "at": {"s": -16, "d": 3}},
}
ACTORS = {
    "adult": {"kind": "adult", "at": {"s": 10, "d": -1}},
    "beside": {"kind": "adult", "at": {"s": 10, "d": -0.35}},
    "child": {"kind": "child", "at": {"s": 16, "d": 3}},
    "cyclist": {"kind": "cyclist", "at": {"s": 7, "d": 4}},
    "car": {"kind": "car", "at": {"s": -14, "d": 3}, "heading_deg": 25},
}
CATEGORIES = [Category.PEDESTRIAN] * 3 + [Category.CYCLIST, Category.CAR]


@pytest.mark.parametrize(("along", "across"), [(0, 0), (0.1, 0), (-0.1, 0), (0.06, -0.05)])
def test_lidar_detector_survives_slopes(start, context_of, along, across):
    simulator, sim_step = start(STREET)
    points = sim_step.frame.points.copy()
    # Level round the car, as it stands on the slope, and then bending away.
    points[:, 2] += along * np.sign(points[:, 0]) * np.maximum(np.abs(points[:, 0]) - 5, 0) + across * points[:, 1]
    found = LidarDetector().detect(context_of(simulator, sim_step, points))
    actor_ids = match_detections(found, sim_step.truth)
    assert dict(zip(actor_ids.tolist(), found.category.tolist(), strict=True)) == {
        0: 0,
        1: 0,
        2: Category.CAR,
        3: Category.CAR,
    }


def test_lidar_detector_takes_an_empty_or_shuffled_sweep(start, context_of):
    simulator, sim_step = start(STREET)
    assert len(LidarDetector().detect(context_of(simulator, sim_step, np.empty((0, 4))))) == 0
    shuffled = np.random.default_rng(0).permutation(sim_step.frame.points)
    assert len(LidarDetector().detect(context_of(simulator, sim_step, shuffled))) == 4


def test_pillars_finds_each_actor_once_with_its_box_and_its_points(start, context_of):
    simulator, sim_step = start(ACTORS)
    found, actor_states = PillarDetector().detect(context_of(simulator, sim_step)), sim_step.truth.actor_states
    rows = np.linalg.norm(found.position - actor_states.position[:, None, :2], axis=2).argmin(axis=1)
    assert len(found) == 5 and found.category[rows].tolist() == CATEGORIES
    assert found.position[rows] == pytest.approx(actor_states.position[:, :2], abs=0.3)
    assert np.sin(found.heading[rows[4]] - actor_states.heading[4]) == pytest.approx(0, abs=0.12)
    assert [np.bincount(sim_step.truth.point_actor_ids()[found.points[row]] + 1).argmax() - 1 for row in rows] == [
        *range(5)
    ]


def test_pillar_features_turn_and_mirror_with_the_scene(start):
    points = start(ACTORS)[1].frame.points
    turned = np.column_stack([points[:, :2] @ rotation(np.pi / 2).round(), points[:, 2:]]).astype(np.float32)
    plain, quarter, mirrored = (
        find_pillars(p).features.astype(int) for p in (points, turned, points * np.float32([1, -1, 1, 1]))
    )
    assert plain.shape == quarter.shape == mirrored.shape
    assert np.abs(plain - quarter).mean() < 0.05 and np.abs(plain[:, mirrored_order()] - mirrored).mean() < 0.2


def test_an_empty_sweep_has_no_detections(start, context_of):
    assert len(PillarDetector().detect(context_of(*start(), np.empty((0, 4))))) == 0


def test_without_a_map_shapes_decide_and_people_side_by_side_are_parted(start, context_of):
    simulator, sim_step = start(ACTORS, road={"scenery": "town"})
    context = context_of(simulator, sim_step)
    found = LidarDetector().detect(context._replace(setup=replace(context.setup, road=Road(()))))
    actor_ids = [np.bincount(sim_step.truth.point_actor_ids()[points] + 1).argmax() - 1 for points in found.points]
    claimed = dict(zip(actor_ids, found.category, strict=True))
    assert [claimed.get(actor) for actor in (0, 1, 4)] == [Category.PEDESTRIAN, Category.PEDESTRIAN, Category.CAR]
