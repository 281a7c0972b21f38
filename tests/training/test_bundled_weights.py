import numpy as np

from jaywalk.core.world.rig import Camera
from jaywalk.perception.distance.depth import DepthLocator, depth_map
from jaywalk.prediction.multiverse.segmentation import scene_classes
from jaywalk.prediction.multiverse.stage import Multiverse
from jaywalk.training.multiverse.scenes import true_classes

ACTORS = {
    "adult": {"kind": "adult", "at": {"s": 7, "d": -1}},
    "child": {"kind": "child", "at": {"s": 12, "d": 1}},
    "car": {"kind": "car", "at": {"s": 16, "d": 4}},
}
TOWN = {"scenery": "town"}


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


def test_all_bundled_weights_together_are_small(root):
    assert 3e6 < sum(file.stat().st_size for file in root.glob("[!.b]*/**/weights/*")) < 25e6
