from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from rich.progress import Progress

import jaywalk
from jaywalk import Category, Detections
from jaywalk.core.geometry.frames import rotation
from jaywalk.core.models.torch_models import load_model
from jaywalk.core.world.rig import Rig
from jaywalk.core.world.road import Road
from jaywalk.perception.appearance import AppearanceNetwork, embed
from jaywalk.perception.lidar.detector import LidarDetector
from jaywalk.perception.lidar.pillar_features import find_pillars, mirrored_order
from jaywalk.perception.lidar.pillars import PillarDetector
from jaywalk.stack.components import ComponentSpec
from jaywalk.training import fitting

ACTORS = {
    "adult": {"kind": "adult", "at": {"s": 10, "d": -1}},
    "beside": {"kind": "adult", "at": {"s": 10, "d": -0.35}},
    "child": {"kind": "child", "at": {"s": 16, "d": 3}},
    "cyclist": {"kind": "cyclist", "at": {"s": 7, "d": 4}},
    "car": {"kind": "car", "at": {"s": -14, "d": 3}, "heading_deg": 25},
}
CATEGORIES = [Category.PEDESTRIAN] * 3 + [Category.CYCLIST, Category.CAR]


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


def passing(looks):
    """Two people meet, are lost for half a second, and have turned back."""
    for step in range(24):
        x = 0.1 * min(step, 22 - step)
        places = np.array([[x - 1.2, 0.0], [1.2 - x, 0.0]])[: 2 * (not 9 < step < 14)]
        count, boxes = len(places), 300 + 40 * places[:, :1] * (1, 0, 1, 0) + (0, 0, 30, 70)
        columns = (
            places,
            np.tile([0.5, 0.5, 1.7], (count, 1)),
            np.zeros(count),
            np.tile(0.005 * np.eye(2), (count, 1, 1)),
        )
        embedding = np.eye(2)[:count] if looks else None
        yield Detections(
            np.zeros(count, np.int64), np.full(count, 0.8), boxes, None, None, *columns, embedding, np.arange(count)
        )


@pytest.mark.parametrize(("tracker", "options"), [("pc3t", {"appearance_weight": 1.5}), ("deepsort", {})])
def test_appearance_keeps_identities_where_motion_misleads(start, context_of, tracker, options):
    context = context_of(*start(rig=Rig.of(cameras=())))

    def first_ones_ids(looks):
        (stage := ComponentSpec.choose("tracking", {"use": tracker, **options}).build()).reset(context.setup)
        tracks = [stage.track(found, context) for found in passing(looks)]
        return {each.id[each.detection == 0][0] for each in (tracks[8], tracks[-1])}

    assert (len(first_ones_ids(looks=True)), len(first_ones_ids(looks=False))) == (1, 2)


def test_the_appearance_network_knows_a_person_from_another_side(start):
    weights, looks = Path(jaywalk.perception.__file__).parent / "weights/appearance.pt", []
    network, _ = load_model(AppearanceNetwork, weights, "appearance")
    for ahead, heading in ((9, 0), (13, 70)):
        row = {
            f"{n}": {"kind": "adult", "at": {"s": ahead, "d": 1.5 * n - 4}, "heading_deg": heading, "look": 977 * n}
            for n in range(6)
        }
        frame, truth = start(row)[1]
        looks.append(embed(network, frame.image(), truth.visibility.image_box[:, 0]))
    assert (looks[0] @ looks[1].T).argmax(axis=1).tolist() == [*range(6)]


@pytest.mark.parametrize(
    "use",
    [
        {"tracking": "deepsort"},
        {"tracking": "bytetrack"},
        {"detection": "pillars"},
        {"tracking": {"use": "pc3t", "paper": True}},
    ],
    ids=str,
)
def test_each_stops_the_car_and_can_be_explained(use):
    options = {"set": {"ego_kph": 30}, "use": use, "agent": "aeb"}
    safe = jaywalk.run("ncap/cpna", **options)
    assert not safe.outcome.collided and safe.errors.tracking.velocity_error < 0.6
    assert jaywalk.explain(jaywalk.run("ncap/cpna", faults={"latency.delay": 1.5}, **options)).cause == "latency"


def test_an_image_tracker_says_that_it_needs_boxes():
    with pytest.raises(jaywalk.StageError, match="tracks image boxes"):
        jaywalk.run(stack="lidar", use={"tracking": "deepsort"})


@pytest.mark.parametrize(
    ("model", "stage", "name"), [("lidar", "detection", "pillars"), ("appearance", "tracking", "deepsort")]
)
def test_training_makes_weights_that_a_stack_loads(cli, model, stage, name):
    code, result, _ = cli("train", model, "--streets", 6, "--steps", 30, "--out", "mine", "--json")
    use = {stage: {"use": name, "model": result["weights"]}}
    own, bundled = (
        jaywalk.run({"duration": 0.2, "actors": ACTORS}, use=each).episode.provenance[stage]
        for each in (use, {stage: name})
    )
    assert code == 0 and own["weights_sha256"] != bundled["weights_sha256"]
    Path(result["weights"]).write_bytes(b"not weights")
    with pytest.raises(jaywalk.InputError, match=r"no weights|is not the network"):
        jaywalk.run({"duration": 0.2, "actors": ACTORS}, use=use)


def test_an_interrupted_fit_ends_as_a_whole_one_does(monkeypatch):
    monkeypatch.setattr(fitting, "_CHECKPOINT_EVERY", 100)

    def fit(name, stop_after=None):
        torch.manual_seed(0)
        model, calls = torch.nn.Linear(1, 1), []

        def loss_of(draws):
            if calls.append(None) or len(calls) == stop_after:
                raise KeyboardInterrupt
            given = torch.tensor(draws.normal(size=(16, 1)), dtype=torch.float32)
            return ((model(given) - 2 * given) ** 2).mean()

        fitting.fit(model, loss_of, fitting.Schedule(400, 0.05), Path(name), Progress(disable=True))
        return model.weight.item(), len(calls)

    with pytest.raises(KeyboardInterrupt):
        fit("resumed.pt", stop_after=250)
    whole, _ = fit("whole.pt")
    assert fit("resumed.pt") == (whole, 200) and whole == pytest.approx(2, abs=0.1)


def test_a_hugging_face_model_from_a_folder_gives_its_boxes_in_pixels(start, context_of):
    from transformers import YolosConfig, YolosForObjectDetection, YolosImageProcessor

    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 16}
    model = YolosForObjectDetection(YolosConfig(**sizes, num_detection_tokens=3, id2label={0: "kite", 1: "person"}))
    # Every query then says: a person, in the middle, half as wide and high as the image.
    for head, bias in ((model.class_labels_classifier, [0.0, 9.0, 0.0]), (model.bbox_predictor, [0.0] * 4)):
        head.layers[-1].weight.data.zero_()
        head.layers[-1].bias.data = torch.tensor(bias)
    model.save_pretrained("model")
    YolosImageProcessor(size={"shortest_edge": 64, "longest_edge": 128}).save_pretrained("model")
    found = (
        ComponentSpec.choose("detection", {"use": "hugging-face", "model": "model"})
        .build()
        .detect(context_of(*start()))
    )
    assert found.category.tolist() == [Category.PEDESTRIAN] and found.image_box.tolist() == [[160, 80, 480, 240]]
