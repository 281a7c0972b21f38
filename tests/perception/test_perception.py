import numpy as np
import pytest

import jaywalk
from jaywalk import Category, Detections
from jaywalk.core.geometry.boxes import image_iou
from jaywalk.core.models.offline import silence_ultralytics
from jaywalk.loop import oracles
from jaywalk.loop.matching import match_detections
from jaywalk.perception.camera.yolo import YoloDetector, YoloSettings, seat_riders
from jaywalk.perception.fusion import FusionDetector
from jaywalk.perception.lidar.detector import LidarDetector
from jaywalk.perception.locator import BoxFitLocator

STREET = {
    "adult": {"kind": "adult", "at": {"s": 14, "d": -1}, "kph": 5, "heading_deg": 90, "look": 1},
    "child": {"kind": "child", "at": {"s": 9, "d": 1.5}, "kph": 5, "heading_deg": -90, "look": 2},
    "car": {"kind": "car", "at": {"s": 12, "d": 4.2}, "heading_deg": 160, "look": 3},
    "behind": {"kind": "van", "at": {"s": -16, "d": 3}},
}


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


def test_locator_completes_boxes_from_their_near_side(start, context_of):
    simulator, sim_step = start(STREET)
    found, _ = oracles.detect(sim_step.truth, evidence=True)
    located, actor_states = BoxFitLocator().locate(found, context_of(simulator, sim_step)), sim_step.truth.actor_states
    assert np.linalg.norm(located.position - actor_states.position[:, :2], axis=1) == pytest.approx(0, abs=0.3)
    assert np.sin(located.heading - actor_states.heading)[2:] == pytest.approx(0, abs=0.1)


def test_locator_falls_back_on_the_ground_plane(start, context_of):
    simulator, sim_step = start(STREET)
    found, _ = oracles.detect(sim_step.truth, evidence=False)
    located = BoxFitLocator().locate(found, context_of(simulator, sim_step))
    assert np.linalg.norm(located.position - sim_step.truth.actor_states.position[:3, :2], axis=1) == pytest.approx(
        0, abs=1.0
    )


def test_fusion_gives_each_box_its_own_points_and_adds_what_the_camera_cannot_see(start, context_of):
    simulator, sim_step = start(STREET)
    found = FusionDetector().detect(context_of(simulator, sim_step))
    actor_ids = match_detections(found, sim_step.truth)
    assert sorted(actor_ids) == [0, 1, 2, 3]
    assert found.image_box.any(axis=1).tolist() == (actor_ids != 3).tolist()
    for owner, indices in zip(actor_ids, found.points, strict=True):
        assert np.mean(sim_step.truth.point_actor_ids()[indices] == owner) > 0.95


def test_a_range_error_does_not_make_a_ghost(start):
    truth = start(STREET)[1].truth
    boxes = np.array([truth.visibility.image_box[0, 0], (5, 5, 25, 45)])
    found = Detections(np.zeros(2, int), np.ones(2), boxes, position=truth.actor_states.position[[1, 1], :2])
    assert match_detections(found, truth).tolist() == [0, -1]


def test_int8_openvino_agrees_with_torch(start, context_of):
    context = context_of(*start(STREET))
    quick, exact = (YoloDetector(YoloSettings(engine=e, min_score=0.5)).detect(context) for e in ("openvino", "torch"))
    overlap = image_iou(quick.image_box, exact.image_box)
    assert len(quick) == len(exact) == 3
    assert overlap.max(axis=1).min() > 0.85
    assert quick.category.tolist() == exact.category[overlap.argmax(axis=1)].tolist()


@pytest.mark.parametrize("architecture", ["yolo11n.yaml", "yolo26n.yaml"])
def test_other_ultralytics_models_load_with_their_classes_mapped(
    start, context_of, tmp_path, monkeypatch, architecture
):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    silence_ultralytics()
    import torch
    from ultralytics.nn.tasks import DetectionModel

    model = DetectionModel(architecture, nc=3, verbose=False).eval()
    model.names, model.args = {0: "toaster", 1: "truck", 2: "jogger"}, {"task": "detect"}
    head = model.model[-1]
    for branch in (head.cv3, getattr(head, "one2one_cv3", head.cv3)):
        branch[-1][-1].bias.data[:] = torch.tensor([-9.0, -9.0, 3.0])
    torch.save({"model": model, "train_args": model.args}, "own.pt")
    context = context_of(*start(STREET))
    assert len(YoloDetector(YoloSettings(weights="own.pt")).detect(context)) == 0
    found = YoloDetector(YoloSettings(weights="own.pt", classes={"jogger": "pedestrian"})).detect(context)
    assert set(found.category) == {Category.PEDESTRIAN}
    assert found.score == pytest.approx(0.953, abs=0.01)


def test_a_coco_rider_and_bicycle_become_one_cyclist():
    rows = np.array([[10, 20, 40, 50, 0.6, Category.CYCLIST], [18, 5, 32, 42, 0.9, 0], [60, 5, 70, 50, 0.8, 0]])
    assert seat_riders(rows).tolist() == [[10, 5, 40, 50, 0.9, Category.CYCLIST], [60, 5, 70, 50, 0.8, 0]]


def test_training_makes_weights_that_a_stack_loads(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    code, result, _ = cli("train", "detector", "--images", 8, "--steps", 3, "--out", "mine", "--json")
    stack = {"extends": "fusion", "detection": {"use": "yolo", "weights": result["weights"]}}
    run = jaywalk.run({"duration": 0.2}, stack=stack)
    assert (code, run.episode.provenance["detection"]["precision"]) == (0, "openvino int8")
    assert cli("train", "detector", "--images", 8, "--steps", 3, "--out", "mine")[0] == 2
