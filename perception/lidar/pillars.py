"""A learned LiDAR detector: each occupied pillar votes for the centre and the box of the road user that it lies on."""

import math
from pathlib import Path

import numpy as np
from pydantic import Field

from jaywalk.core.arrays import Floats, Floats32, Ints
from jaywalk.core.geometry.boxes import set_ellipse
from jaywalk.core.geometry.frames import from_body, to_world
from jaywalk.core.hashes import file_hash
from jaywalk.core.jit import kernel
from jaywalk.core.models.dense import read_layers, run_layers
from jaywalk.core.models.weights import ModelSettings, model_file
from jaywalk.core.records import Context, Detections, Setup, point_sets
from jaywalk.core.world.kinds import CATEGORY_SIZE, Category
from jaywalk.perception.lidar.pillar_features import FEATURE_SCALE, FEATURES, find_pillars

BUNDLED_PILLARS = Path(__file__).parents[1] / "weights" / "pillars.npz"
BACKGROUND = int(Category.UNKNOWN)
# After a logit for each category and the background, a pillar's outputs are, along and across its line of sight:
# the offset to the centre, the log of its spread, the log of the size over the typical one, and twice the heading.
OFFSET, SPREAD, SIZE, TURN, OUTPUTS = (BACKGROUND + 1 + first for first in (0, 2, 4, 7, 9))
_SAME_OBJECT = np.array([0.38, 0.8, 0.9, 1.5, 4.0])
"""(categories,) votes this close are for one object, m."""
_VOTERS, _LEAST_SPREAD = 0.25, 0.05
_CAR = int(Category.CAR)


class PillarSettings(ModelSettings):
    """The options of the `pillars` detector. `model` may name a file from `jaywalk train lidar`."""

    min_score: float = Field(0.4, gt=0, le=1)


class PillarDetector:
    """The `pillars` detector."""

    Settings = PillarSettings

    def __init__(self, settings: PillarSettings | None = None) -> None:
        self._settings = settings = settings or PillarSettings()
        path = model_file(settings.model, BUNDLED_PILLARS)
        self._layers = read_layers(path, FEATURES, OUTPUTS)
        self._layers[0] = (self._layers[0][0] * FEATURE_SCALE, self._layers[0][1])
        self.provenance = {"weights_sha256": file_hash(path), "precision": "numpy f32"}

    def reset(self, setup: Setup) -> None:
        """Do nothing, since it keeps no state."""

    def detect(self, context: Context) -> Detections:
        """Return located detections, each with its points and an embedding."""
        pillars, ego = find_pillars(context.frame.points), context.ego
        hidden, outputs = run_layers(self._layers, pillars.features.astype(np.float32), lambda v: np.maximum(v, 0))
        probs = np.exp(outputs[:, :OFFSET] - outputs[:, :OFFSET].max(axis=1, keepdims=True))
        probs /= probs.sum(axis=1, keepdims=True)
        voters = np.flatnonzero(probs[:, BACKGROUND] < 1 - min(_VOTERS, self._settings.min_score))
        object_of, category, score, boxes, covariance = _count_votes(
            pillars.positions[voters], probs[voters], outputs[voters], ego.heading
        )
        rows, embedding = np.flatnonzero(score >= self._settings.min_score), np.zeros((len(score), hidden.shape[1]))
        np.add.at(embedding, object_of, hidden[voters])
        object_of_pillar = np.full(len(pillars.positions), -1)
        object_of_pillar[voters] = object_of
        object_of_point = np.repeat(object_of_pillar, np.diff(pillars.starts))
        indices, object_of_point = pillars.indices[object_of_point >= 0], object_of_point[object_of_point >= 0]
        return Detections(
            category[rows],
            score[rows],
            points=point_sets([indices[object_of_point == row] for row in rows.tolist()]),
            position=to_world(boxes[rows, :2], ego),
            size=boxes[rows, 2:5],
            heading=boxes[rows, 5] + ego.heading,
            covariance=covariance[rows],
            embedding=embedding[rows],
        )


@kernel
def _votes(positions: Floats32, outputs: Floats32) -> Floats:
    """Return (K, 9) votes in the ego frame.

    A vote is the centre, the log sizes, the unit vector of twice the heading, and the variances along and across.
    """
    votes = np.empty((len(positions), 9))
    for row in range(len(positions)):
        own, bearing = outputs[row], math.atan2(positions[row, 1], positions[row, 0])
        cos, sin, twice = math.cos(bearing), math.sin(bearing), math.atan2(own[TURN + 1], own[TURN]) + 2 * bearing
        votes[row, 0], votes[row, 1] = from_body(
            positions[row, 0], positions[row, 1], own[OFFSET], own[OFFSET + 1], cos, sin
        )
        votes[row, 2:5], votes[row, 5], votes[row, 6] = own[SIZE:TURN], math.cos(twice), math.sin(twice)
        votes[row, 7], votes[row, 8] = 2 * math.exp(2 * own[SPREAD]), 2 * math.exp(2 * own[SPREAD + 1])
    return votes


@kernel
def _count_votes(
    positions: Floats32, probs: Floats32, outputs: Floats32, ego_heading: float
) -> tuple[Ints, Ints, Floats, Floats, Floats]:
    """Group the votes into objects.

    Return each pillar's object, and the objects' categories, scores, (N, 6) centre, size and heading, and covariances.
    """
    votes, count = _votes(positions, outputs), 0
    objectness, object_of = 1.0 - probs[:, BACKGROUND], np.full(len(positions), -1)
    weights = objectness / (votes[:, 7] + votes[:, 8] + 0.01)
    category, score = np.zeros(len(positions), np.int64), np.zeros(len(positions))
    boxes, covariance = np.zeros((len(positions), 6)), np.zeros((len(positions), 2, 2))
    order = np.argsort(-weights, kind="mergesort")
    for first in order:
        if object_of[first] >= 0:
            continue
        kind, mean, tally, total = probs[first, :BACKGROUND].argmax(), np.zeros(9), np.zeros(BACKGROUND), 0.0
        for other in order:
            if object_of[other] >= 0:
                continue
            reach = _SAME_OBJECT[kind] + (kind >= _CAR) * math.sqrt(votes[other, 7] + votes[other, 8])
            if (votes[other, 0] - votes[first, 0]) ** 2 + (votes[other, 1] - votes[first, 1]) ** 2 > reach**2:
                continue
            if (probs[other, _CAR:BACKGROUND].sum() > objectness[other] / 2) == (kind >= _CAR) or other == first:
                object_of[other], total = count, total + weights[other]
                mean += weights[other] * votes[other]
                tally += weights[other] * probs[other, :BACKGROUND]
        mean /= total
        category[count], score[count] = tally.argmax(), min(tally.sum() / total, 1.0)
        boxes[count, :2], boxes[count, 2:5] = mean[:2], CATEGORY_SIZE[category[count]] * np.exp(mean[2:5])
        boxes[count, 5] = math.atan2(mean[6], mean[5]) / 2
        bearing = math.atan2(mean[1], mean[0]) + ego_heading
        set_ellipse(covariance[count], bearing, mean[7] + _LEAST_SPREAD**2, mean[8] + _LEAST_SPREAD**2)
        count += 1
    return object_of, category[:count], score[:count], boxes[:count], covariance[:count]
