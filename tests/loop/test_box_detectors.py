"""A detector that gives 3D boxes has its misses billed to detection, and its position errors to localization."""

import numpy as np
import pytest

import jaywalk
from jaywalk import Detections
from jaywalk.core.concatenation import stack_rows
from jaywalk.perception.lidar.detector import LidarDetector
from jaywalk.perception.locator import BoxFitLocator

SCENARIO = {
    "road": {"scenery": "open"},
    "ego": {"kph": 40, "distance": 40},
    "actors": {
        "walker": {"kind": "adult", "at": {"s": 28, "d": -3.5}, "heading_deg": 90, "kph": 5},
        "parked": {"kind": "car", "at": {"s": 36, "d": 4}},
    },
}


class Boxes:
    stateless = True

    def __init__(self, offset=(0, 0), points=False, blind=False, false_at=None):
        self.offset, self.points, self.blind, self.false_at = offset, points, blind, false_at

    def reset(self, setup):
        self.detector = LidarDetector()
        self.detector.reset(setup)
        self.seed = setup.seed

    def detect(self, context):
        found = BoxFitLocator().locate(self.detector.detect(context), context)
        found = found.replace(position=found.position + self.offset, points=found.points if self.points else None)
        found = found.select(found.category != 0) if self.blind else found
        if self.false_at is None:
            return found
        draw = np.random.default_rng([self.seed, round(10 * context.time)]).uniform((20, -12), (70, -5))
        ahead, left = draw if self.false_at == "random" else self.false_at
        place = context.setup.route.line.pose(context.setup.route.start + ahead, left)[:2]
        columns = {"size": np.full((1, 3), 0.6), "heading": np.zeros(1), "covariance": 0.01 * np.eye(2)[None]}
        return stack_rows([found, Detections(np.zeros(1, int), np.ones(1), position=np.array([place]), **columns)])


def run(detector, **options):
    return jaywalk.run(SCENARIO, stack="lidar", agent="aeb", use={"detection": detector}, **options)


@pytest.mark.parametrize(("offset", "points"), [((8, 0), True), ((8, 0), False), ((0, -8), False), ((25, 10), False)])
def test_boxes_that_are_far_off_are_a_localization_error(offset, points):
    crash = run(Boxes(offset, points))
    assert crash.errors.detection.recall > 0.9
    assert crash.errors.localization.mae == pytest.approx(np.hypot(*offset), abs=0.7)
    found = jaywalk.explain(crash)
    assert (found.cause, found.tied) == ("localization", []) and abs(found.fractions["detection"]) < 0.1


@pytest.mark.parametrize("false_at", [None, (45, -9), "random"])
def test_a_miss_is_a_detection_error_even_beside_a_false_positive(false_at):
    found = jaywalk.explain(run(Boxes(blind=True, false_at=false_at)))
    assert (found.cause, found.tied, found.causes[0]) == ("detection", [], ["detection"])


def test_repairing_detection_keeps_the_position_errors_and_a_run_folder_keeps_the_repair():
    repaired = run(Boxes((8, 0), blind=True), repairs=["detection"], out="run", report=False)
    assert repaired.errors.detection.recall == 1 and repaired.errors.localization.mae == pytest.approx(8, abs=0.7)
    assert jaywalk.explain("run", use={"detection": Boxes((8, 0), blind=True)}).cause == "localization"
    assert run(Boxes((8, 0)), repairs=["detection", "localization"]).errors.localization.mae == 0


def test_a_detector_that_has_seen_nothing_yet_is_repaired_with_true_boxes():
    class ShortSighted(Boxes):
        def detect(self, context):
            found = super().detect(context)
            return found.select(np.linalg.norm(found.position - context.ego[:2], axis=1) < 7)

    explanation = jaywalk.explain(run(ShortSighted))
    assert (explanation.cause, explanation.causes) == ("detection", [["detection"]])
