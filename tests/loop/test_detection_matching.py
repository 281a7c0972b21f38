import numpy as np

from jaywalk import Detections
from jaywalk.loop.matching import match_detections

STREET = {
    "adult": {"kind": "adult", "at": {"s": 14, "d": -1}, "kph": 5, "heading_deg": 90, "look": 1},
    "child": {"kind": "child", "at": {"s": 9, "d": 1.5}, "kph": 5, "heading_deg": -90, "look": 2},
    "car": {"kind": "car", "at": {"s": 12, "d": 4.2}, "heading_deg": 160, "look": 3},
    "behind": {"kind": "van", "at": {"s": -16, "d": 3}},
}


def test_a_range_error_does_not_make_a_ghost(start):
    truth = start(STREET)[1].truth
    boxes = np.array([truth.visibility.image_box[0, 0], (5, 5, 25, 45)])
    found = Detections(np.zeros(2, int), np.ones(2), boxes, position=truth.actor_states.position[[1, 1], :2])
    assert match_detections(found, truth).tolist() == [0, -1]
