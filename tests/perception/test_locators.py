import numpy as np
import pytest

from jaywalk import Detections
from jaywalk.core.records import point_sets
from jaywalk.core.world.kinds import CATEGORY_OF_KIND
from jaywalk.perception.locator import BoxFitLocator

STREET = {
    "adult": {"kind": "adult", "at": {"s": 14, "d": -1}, "kph": 5, "heading_deg": 90, "look": 1},
    "child": {"kind": "child", "at": {"s": 9, "d": 1.5}, "kph": 5, "heading_deg": -90, "look": 2},
    "car": {"kind": "car", "at": {"s": 12, "d": 4.2}, "heading_deg": 160, "look": 3},
    "behind": {"kind": "van", "at": {"s": -16, "d": 3}},
}


def true_boxes(truth):
    boxes = truth.visibility.image_box[:, 0] * truth.visibility.in_camera[:, :1]
    return Detections(CATEGORY_OF_KIND[truth.actor_states.kind], np.ones(len(boxes)), boxes)


def test_locator_completes_boxes_from_their_near_side(start, context_of):
    simulator, sim_step = start(STREET)
    points = [np.flatnonzero(sim_step.truth.point_actor_ids() == actor) for actor in range(len(STREET))]
    found = true_boxes(sim_step.truth).replace(points=point_sets(points))
    located, actor_states = BoxFitLocator().locate(found, context_of(simulator, sim_step)), sim_step.truth.actor_states
    assert np.linalg.norm(located.position - actor_states.position[:, :2], axis=1) == pytest.approx(0, abs=0.3)
    assert np.sin(located.heading - actor_states.heading)[2:] == pytest.approx(0, abs=0.1)


def test_locator_falls_back_on_the_ground_plane(start, context_of):
    simulator, sim_step = start(STREET)
    found = true_boxes(sim_step.truth)
    located = BoxFitLocator().locate(found, context_of(simulator, sim_step))
    assert np.linalg.norm(located.position - sim_step.truth.actor_states.position[:3, :2], axis=1) == pytest.approx(
        0, abs=1.0
    )
