"""The visibility of actors, against rendered images and plain cases."""

import numpy as np

from jaywalk.core.world.rig import Rig
from jaywalk.core.world.weather import Weather
from jaywalk.sim.embedded.simulator import EmbeddedSimulator
from jaywalk.sim.visibility import VisibilityModel
from jaywalk.training.street_scenes import street_frames


def test_visibility_agrees_with_the_rendered_pixels():
    simulator, told, drawn = EmbeddedSimulator(), [], []
    for street in range(8):
        for (_, truth), _ in street_frames(simulator, Rig.of(), "train", street, Weather(), frames=1):
            camera, actor_states, box = simulator.world.cameras[0], truth.actor_states, truth.visibility.image_box[:, 0]
            seen = np.bincount(camera.labels(actor_states, truth.ego).actors.ravel(), minlength=len(actor_states) + 1)[
                1:
            ]
            for actor in np.flatnonzero(
                (box[:, 0] > 0) & (box[:, 2] < 640) & (box[:, 3] - box[:, 1] > 20) & (box[:, 3] < 320)
            ):
                others_buried = actor_states.position - np.outer(np.arange(len(actor_states)) != actor, (0, 0, 50))
                alone = (
                    camera.labels(actor_states.replace(position=others_buried), truth.ego).actors == actor + 1
                ).sum()
                told.append(truth.visibility.camera_share[actor, 0])
                drawn.append(seen[actor] / max(alone, 1))
    assert len(told) > 40 and min(drawn) < 0.2
    assert np.abs(np.subtract(told, drawn)).mean() < 0.08


def test_hidden_and_out_of_view_are_told_apart(start):
    actors = {
        "van": {"kind": "van", "at": {"s": 10}},
        "hidden": {"kind": "child", "at": {"s": 15}},
        "behind": {"kind": "adult", "at": {"s": -15}},
    }
    _, (_, truth) = start(actors)
    assert truth.visibility.visible.tolist() == [True, False, True]
    assert truth.visibility.detectable.tolist() == truth.visibility.unoccluded().tolist() == [True, False, True]
    assert 1 not in truth.point_actor_ids()
    by_camera = start(actors, Rig.of(lidar=None))[1].truth.visibility
    assert (by_camera.detectable.tolist(), by_camera.unoccluded().tolist()) == (
        [True, False, False],
        [True, False, True],
    )


def test_an_invalid_actor_is_not_seen_and_hides_nothing(start):
    simulator, (_, truth) = start(
        {"van": {"kind": "van", "at": {"s": 10}}, "child": {"kind": "child", "at": {"s": 15}}}
    )
    without_van = truth.actor_states.replace(valid=np.array([False, True]))
    visibility = VisibilityModel(Rig.of(), simulator.props).look(without_van, truth.ego)
    assert visibility.visible.tolist() == visibility.detectable.tolist() == [False, True]
    assert not visibility.image_box[0].any()
