from pathlib import Path

import numpy as np
import pytest

import jaywalk
from jaywalk import Detections
from jaywalk.core.models.torch_models import load_model
from jaywalk.core.world.rig import Rig
from jaywalk.perception.appearance import AppearanceNetwork, embed
from jaywalk.stack.components import ComponentSpec


def passing(embeddings):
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
        embedding = np.eye(2)[:count] if embeddings else None
        yield Detections(
            np.zeros(count, np.int64), np.full(count, 0.8), boxes, None, None, *columns, embedding, np.arange(count)
        )


@pytest.mark.parametrize(("tracker", "options"), [("pc3t", {"appearance_weight": 1.5}), ("deepsort", {})])
def test_appearance_keeps_identities_where_motion_misleads(start, context_of, tracker, options):
    context = context_of(*start(rig=Rig.of(cameras=())))

    def first_ones_ids(embeddings):
        (stage := ComponentSpec.choose("tracking", {"use": tracker, **options}).build()).reset(context.setup)
        tracks = [stage.track(found, context) for found in passing(embeddings)]
        return {each.id[each.detection == 0][0] for each in (tracks[8], tracks[-1])}

    assert (len(first_ones_ids(embeddings=True)), len(first_ones_ids(embeddings=False))) == (1, 2)


def test_the_appearance_network_knows_a_person_from_another_side(start):
    weights, embeddings = Path(jaywalk.perception.__file__).parent / "weights/appearance.pt", []
    network, _ = load_model(AppearanceNetwork, weights, "appearance")
    for ahead, heading in ((9, 0), (13, 70)):
        row = {
            f"{n}": {"kind": "adult", "at": {"s": ahead, "d": 1.5 * n - 4}, "heading_deg": heading, "look": 977 * n}
            for n in range(6)
        }
        frame, truth = start(row)[1]
        embeddings.append(embed(network, frame.image(), truth.visibility.image_box[:, 0]))
    assert (embeddings[0] @ embeddings[1].T).argmax(axis=1).tolist() == [*range(6)]


def test_an_image_tracker_says_that_it_needs_boxes():
    with pytest.raises(jaywalk.StageError, match="tracks image boxes"):
        jaywalk.run(stack="lidar", use={"tracking": "deepsort"})


def test_a_subclass_of_the_public_image_tracker_only_gives_identities(start, context_of):
    class ByRow(jaywalk.ImageTracker):
        def follow(self, boxes, found, context):
            return jaywalk.Followed(7 + np.arange(len(boxes)), np.arange(len(boxes)), boxes)

    context = context_of(*start())
    (tracker := ByRow()).reset(context.setup)
    for found in list(passing(embeddings=False))[:10]:
        tracks = tracker.track(found, context)
    assert tracks.id.tolist() == [7, 8] and tracks.image_box == pytest.approx(found.image_box)
    assert tracks.velocity[:, 0] == pytest.approx([1, -1], abs=0.15)
