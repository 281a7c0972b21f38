"""Calibrates a detector's scores into probabilities of a true positive, which a tracker's thresholds assume."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit, logit

from jaywalk.core.errors import InputError, unknown
from jaywalk.sim.logs.kitti_files import CAR, DONT_CARE, Objects

READINGS = {
    "chance": "Scores are taken as the chance of being right.",
    "logit": "Scores are taken as logits, and calibrated as PointRCNN's.",
    "saturated": "Scores are taken as sigmoids of logits, and calibrated as PointRCNN's.",
}
# The logit at which half of PointRCNN's detections are right, and the slope there; for the rest, and for cars.
_EVEN_AT, _SLOPE = np.array([2.5, 3.5]), np.array([1.4, 0.75])
_FAR, _FAR_GAIN = 40.0, 0.06
"""Beyond this range, m, a car has few points and scores too low, so it gains this much in log odds for each metre."""
_SATURATED, _SATURATED_SHARE = 0.998, 0.02


def reading_of(sequences: Sequence[Objects], given: str | None) -> str:
    """Return the key of `READINGS` that applies to all of a detector's files: the given one, or else a guess."""
    scores = np.concatenate([each.score for each in sequences])
    within = bool(((scores >= 0) & (scores <= 1)).all())
    if given is None:
        is_saturated = ((scores > _SATURATED) & (scores < 1)).sum() > _SATURATED_SHARE * len(scores)
        return "logit" if not within else "saturated" if is_saturated else "chance"
    if given.lower() not in READINGS:
        raise unknown("kind of score", given, READINGS)
    if given.lower() != "logit" and not within:
        raise InputError(f"the scores run from {scores.min():g} to {scores.max():g}, so they can only be logits.")
    return given.lower()


def with_chances(found: Objects, reading: str) -> Objects:
    """Return the detections with probabilities for scores, and without `DontCare` rows."""
    found = found.select(found.type != DONT_CARE)
    if reading == "chance":
        return found
    logits, is_car = found.score if reading == "logit" else logit(found.score), (found.type == CAR).astype(int)
    far = is_car * _FAR_GAIN * np.maximum(found.place[:, 2] - _FAR, 0)
    return found.replace(score=expit(_SLOPE[is_car] * (logits - _EVEN_AT[is_car]) + far))
