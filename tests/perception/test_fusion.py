import numpy as np

from jaywalk.loop.matching import match_detections
from jaywalk.perception.fusion import FusionDetector

STREET = {
    "adult": {"kind": "adult", "at": {"s": 14, "d": -1}, "kph": 5, "heading_deg": 90, "look": 1},
    "child": {"kind": "child", "at": {"s": 9, "d": 1.5}, "kph": 5, "heading_deg": -90, "look": 2},
    "car": {"kind": "car", "at": {"s": 12, "d": 4.2}, "heading_deg": 160, "look": 3},
    "behind": {"kind": "van", "at": {"s": -16, "d": 3}},
}


def test_fusion_gives_each_box_its_own_points_and_adds_what_the_camera_cannot_see(start, context_of):
    simulator, sim_step = start(STREET)
    found = FusionDetector().detect(context_of(simulator, sim_step))
    actor_ids = match_detections(found, sim_step.truth)
    assert sorted(actor_ids) == [0, 1, 2, 3]
    assert found.image_box.any(axis=1).tolist() == (actor_ids != 3).tolist()
    for owner, indices in zip(actor_ids, found.points, strict=True):
        assert np.mean(sim_step.truth.point_actor_ids()[indices] == owner) > 0.95
