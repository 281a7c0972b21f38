import numpy as np
import pytest

from jaywalk import Detections
from jaywalk.core.world.kinds import CATEGORY_OF_KIND
from jaywalk.core.world.rig import Camera
from jaywalk.perception.distance.lidar_rule import LidarRuleSettings, nearest_points
from jaywalk.stack.components import ComponentSpec

ACTORS = {
    "adult": {"kind": "adult", "at": {"s": 7, "d": -1}},
    "child": {"kind": "child", "at": {"s": 12, "d": 1}},
    "car": {"kind": "car", "at": {"s": 16, "d": 4}},
}
TOWN = {"scenery": "town"}


def true_boxes(truth):
    count = len(truth.actor_states)
    return Detections(
        CATEGORY_OF_KIND[truth.actor_states.kind],
        np.ones(count),
        truth.visibility.image_box[:, 0],
        key=np.arange(count),
    )


@pytest.mark.parametrize(
    ("name", "within"), [("ground-plane", 0.12), ("cdr", 0.05), ("depth", 0.3), ("lidar-rule", 0.08)]
)
def test_each_distance_stage_places_boxes_and_doubts_their_range_most(start, context_of, name, within):
    simulator, sim_step = start(ACTORS, road=TOWN)
    stage, context, true = (
        ComponentSpec.choose("localization", name).build(),
        context_of(simulator, sim_step),
        sim_step.truth,
    )
    located, offsets = stage.locate(true_boxes(true), context), true.actor_states.position[:, :2] - true.ego[:2]
    errors = np.linalg.norm(located.position - true.actor_states.position[:, :2], axis=1)
    assert (errors < within * np.linalg.norm(offsets, axis=1)).all()
    assert (located.covariance[:2, 0, 0] > located.covariance[:2, 1, 1]).all()
    assert len(stage.locate(true_boxes(true).select(np.arange(0)), context)) == 0


def test_the_lidar_rule_takes_the_nearest_share_of_more_than_fifty_points():
    camera, box = Camera(x=0), np.array([[300.0, 150, 340, 170]])
    points = np.array([(x, 0, 1.5, 1) for x in (*range(10, 70), -12)], np.float32)
    assert nearest_points(points, box, camera, LidarRuleSettings())[0, 0] == pytest.approx(np.mean(range(10, 19)))
    assert np.isnan(nearest_points(points[10:], box, camera, LidarRuleSettings())).all()
