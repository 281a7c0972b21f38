import math
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given, strategies as st

import jaywalk
from jaywalk import Category, Detections
from jaywalk.core.errors import InputError
from jaywalk.core.models.images import SMALL_FOCAL, shrunk
from jaywalk.core.records import Ego
from jaywalk.core.world.kinds import CATEGORY_OF_KIND
from jaywalk.core.world.rig import Camera, Rig
from jaywalk.perception.distance.depth import DepthLocator, depth_map
from jaywalk.perception.distance.lidar_rule import LidarRuleSettings, nearest_points
from jaywalk.prediction.multiverse.grid import COLUMNS, ROWS, UNSEEN, Grids, Viewpoint, completed
from jaywalk.prediction.multiverse.network import scene_shares
from jaywalk.prediction.multiverse.segmentation import scene_classes
from jaywalk.prediction.multiverse.stage import Multiverse
from jaywalk.stack.components import ComponentSpec
from jaywalk.stack.config import Stack
from jaywalk.training.distance.depth import photometric_loss, warped
from jaywalk.training.multiverse import trainer
from jaywalk.training.multiverse.scenes import true_classes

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


def test_true_depth_is_what_warps_the_other_views_best(start):
    simulator, sim_step = start(
        ACTORS, Rig.of(cameras=(Camera(), Camera(name="right", y=-0.5), Camera(name="on", x=1.3))), road=TOWN
    )
    views = (
        torch.tensor(np.array([[shrunk(sim_step.frame.image(n), Camera()) for n in (0, 1, 2, 2)]])).permute(
            0, 1, 4, 2, 3
        )
        / 255
    )
    true = simulator.world.cameras[0].labels(sim_step.truth.actor_states, sim_step.truth.ego).depth.clip(max=150)
    depth, places = torch.tensor(true)[None, None, 2::5, 2::5], torch.tensor([[(0.5, 0, 0), (0, 0, 0.7), (0, 0, 0.7)]])
    assert np.argmin([photometric_loss([depth * scale], views, places) for scale in (0.7, 0.85, 1, 1.2, 1.5)]) == 2
    # A wall at which the baseline is worth three pixels.
    wall = torch.full((1, 1, 128, 256), SMALL_FOCAL * 0.5 / 3)
    assert torch.allclose(
        warped(views[:, 1:], wall, places, SMALL_FOCAL)[0, 0, ..., 3:], views[0, 1, ..., :-3], atol=1e-3
    )


def test_the_bundled_dense_networks_read_a_street(start):
    simulator, (frame, truth) = start(ACTORS, road=TOWN, seed=3)
    renderer = simulator.world.cameras[0]
    true, depth = (
        renderer.labels(truth.actor_states, truth.ego).depth[2::5, 2::5],
        depth_map(DepthLocator().network, frame.image(), Camera()),
    )
    assert np.abs(depth / true - 1)[true < 80].mean() < 0.15
    classes = scene_classes(Multiverse().network.segmenter, frame.image(), Camera())
    assert (classes == true_classes(renderer, truth, classes.shape)).mean() > 0.85


@given(st.floats(6, 45), st.floats(-4, 4), st.floats(-math.pi, math.pi), st.floats(0, 25), st.floats(-20, 20))
def test_the_ground_goes_into_the_image_and_back(ahead, beside, heading, pitch, yaw):
    camera = Camera(z=2.5, y=0.4, pitch_deg=pitch, yaw_deg=yaw)
    view, place = (
        Viewpoint(camera, Ego(50, -7, heading, 0)),
        np.array([50 - 7j + complex(ahead, beside) * np.exp(1j * heading)]),
    )
    u, v, depth = camera.projection @ (ahead, beside, 0, 1)
    assert view.to_image(place) == pytest.approx(complex(u, v) / depth) and view.to_ground(
        view.to_image(place)
    ) == pytest.approx(place)
    cells = np.array([[[2 - 1j, 0]]])
    assert (grids := view.grids(place)).to_cells(grids.to_pixels(cells)) == pytest.approx(cells)


def test_a_grid_reads_the_classes_under_it_and_a_short_history_is_carried_backwards():
    classes = np.repeat([[1] * 32 + [3] * 32], 32, axis=0).astype(np.uint8)
    scene = Grids(np.array([325 + 300j]), np.array([40.0])).scenes(classes, Camera())[0]
    assert scene[3].tolist() == [1] * 6 + [3] * 7 and scene[:, 6].tolist() == [3] * 5 + [UNSEEN] * 2
    states = np.full((1, 8, 2), np.nan, complex)
    states[0, 6:] = (10, 1), (11, 5)
    assert completed(states)[0] == pytest.approx([*(10 - 0.4 * np.arange(7))[::-1], 11])


def walking(speed):
    past = torch.zeros(1, 8, 2)
    past[0, :, 0] = speed * torch.arange(-7, 1)
    return past, scene_shares(torch.full((1, ROWS, COLUMNS), UNSEEN))


def test_the_beams_differ_and_their_weights_are_the_decoders_own_chances():
    model, (past, scene) = Multiverse().network.forecaster, walking(0.4)
    beams = model.search(past, scene, 5)
    assert len(beams.paths[0].unique(dim=0)) == 5 and (beams.weights.diff() <= 0).all()
    assert beams.paths[0, 0, 5].tolist() == pytest.approx([2.4, 0], abs=0.6)
    assert beams.heat[0, 3, 7:10].min() > 10 * beams.heat[0, 3, :5].max()
    # One who stands still is all but sure to stay in the middle cell, so that beam's cells are known.
    still = model.search(*walking(0.0), 1)
    assert torch.allclose(
        model(*walking(0.0), torch.full((1, 12), ROWS * COLUMNS // 2))[1], still.paths[:, 0], atol=1e-5
    )


def test_simaug_blends_in_the_view_that_is_forecast_worst():
    model, (_, scene) = Multiverse().network.forecaster, walking(0)
    paths = torch.zeros(1, 4, 20, 2)
    paths[0, :, :, 0] = torch.tensor([0.1, 0.2, 0.3, 0.2])[:, None] * torch.arange(-7, 13)
    paths[0, 2, 8:] *= -1
    mixed, _ = trainer.mixed_with_hardest(model, paths, scene[:, None].expand(1, 4, -1, -1, -1), torch.tensor([0.25]))
    assert torch.allclose(mixed[0], 0.75 * paths[0, 0] + 0.25 * paths[0, 2])


def test_multiverse_drives_the_planner_and_its_heat_reaches_the_report():
    run = jaywalk.run("ncap/cpna", stack="ideal", use={"prediction": "multiverse"}, set={"ego_kph": 30}, out="run")
    forecasts = run.episode.recording.perception.forecasts
    assert not run.outcome.collided and run.errors.prediction.top1_ade < 2
    assert forecasts.heat_box.any() and forecasts.weights.sum(axis=1) == pytest.approx(1)
    assert '"percent"' in Path("run/report.html").read_text()


def test_the_camera_stack_stops_for_a_walker_and_explain_names_a_planted_bias():
    case = {"stack": "camera", "agent": "aeb", "set": {"ego_kph": 30}}
    assert not jaywalk.run("ncap/cpna", **case).outcome.collided
    crash = jaywalk.run("ncap/cpna", **case, faults={"localization.range_bias": 8})
    assert crash.outcome.collided and jaywalk.explain(crash).cause == "localization"


def test_simulated_weights_are_no_default_elsewhere_but_stay_where_they_are_named():
    def names(stack, **use):
        parts = Stack.load(stack, use).for_simulator("carla://localhost:2000").components
        return parts["localization"].name, parts["tracking"].options["appearance"], parts["prediction"].name

    assert names("camera") == names({"extends": "camera", "latency": 0}) == ("ground-plane", False, "kinematic")
    assert names({"extends": "camera", "tracking": "deepsort"}, localization="cdr", prediction="modeseq") == (
        "cdr",
        True,
        "modeseq",
    )
    with pytest.raises(InputError, match="lidar-rule needs a lidar"):
        Stack.load("camera", {"localization": "lidar-rule"})


@pytest.mark.parametrize(
    ("model", "stage", "name"),
    [
        ("distance", "localization", "cdr"),
        ("depth", "localization", "depth"),
        ("multiverse", "prediction", "multiverse"),
    ],
)
def test_each_network_can_be_trained_and_used(cli, monkeypatch, model, stage, name):
    monkeypatch.setattr(trainer, "SCENARIOS", [{"extends": "kerb-walkers", "duration": 3}])
    more = ("--seeds", 1, "--workers", 1) if model == "multiverse" else ()
    code, made, _ = cli("train", model, "--streets", 2, "--steps", 3, *more, "--json")
    scenario = {"duration": 0.5, "actors": ACTORS}
    run = jaywalk.run(scenario, stack="camera", use={stage: {"use": name, "model": made["weights"]}})
    assert code == 0 and run.errors.localization.coverage > 0.5
    assert Category.PEDESTRIAN in run.episode.recording.perception.tracks.category


def test_all_bundled_weights_together_are_small(root):
    assert 3e6 < sum(file.stat().st_size for file in root.glob("[!.b]*/**/weights/*")) < 25e6
