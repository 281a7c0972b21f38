import numpy as np
import torch

from jaywalk.core.models.images import SMALL_FOCAL, shrunk
from jaywalk.core.world.rig import Camera, Rig
from jaywalk.prediction.multiverse.grid import COLUMNS, ROWS, UNSEEN
from jaywalk.prediction.multiverse.network import scene_shares
from jaywalk.prediction.multiverse.stage import Multiverse
from jaywalk.training.distance.depth import photometric_loss, warped
from jaywalk.training.multiverse import trainer

ACTORS = {
    "adult": {"kind": "adult", "at": {"s": 7, "d": -1}},
    "child": {"kind": "child", "at": {"s": 12, "d": 1}},
    "car": {"kind": "car", "at": {"s": 16, "d": 4}},
}
TOWN = {"scenery": "town"}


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


def walking(speed):
    past = torch.zeros(1, 8, 2)
    past[0, :, 0] = speed * torch.arange(-7, 1)
    return past, scene_shares(torch.full((1, ROWS, COLUMNS), UNSEEN))


def test_simaug_blends_in_the_view_that_is_forecast_worst():
    model, (_, scene) = Multiverse().network.forecaster, walking(0)
    paths = torch.zeros(1, 4, 20, 2)
    paths[0, :, :, 0] = torch.tensor([0.1, 0.2, 0.3, 0.2])[:, None] * torch.arange(-7, 13)
    paths[0, 2, 8:] *= -1
    mixed, _ = trainer.mixed_with_hardest(model, paths, scene[:, None].expand(1, 4, -1, -1, -1), torch.tensor([0.25]))
    assert torch.allclose(mixed[0], 0.75 * paths[0, 0] + 0.25 * paths[0, 2])
