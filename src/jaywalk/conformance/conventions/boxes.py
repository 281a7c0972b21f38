"""Finds mistakes in headings, sizes and image boxes. A stage may only guess these, so poor values are no mistake."""

from collections.abc import Mapping
from itertools import product

import numpy as np

from jaywalk.conformance.conventions.mistakes import UNITS
from jaywalk.conformance.conventions.truth import LEAST_OBJECTS, LEAST_REPORTS, Truth
from jaywalk.conformance.drives import Drive
from jaywalk.conformance.verdicts import OK, TOO_LITTLE, Verdict, failure, joined
from jaywalk.core.arrays import Bools, Floats, Ints
from jaywalk.core.geometry.boxes import image_iou

_SAME_HEADING, _SAME_SIZE, _SAME_BOX, _NEAR_BOX = 0.25, 1.35, 0.5, 0.15
_ORDERS = {
    "": [0, 1, 2],
    "length and width are swapped. Give the length, along the heading, first": [1, 0, 2],
    "they are height, width and length. Give length, width and height": [2, 1, 0],
    "they are length, height and width. Give length, width and height": [0, 2, 1],
    "they are width, height and length. Give length, width and height": [1, 2, 0],
}
_HALVES = "they are half extents. Double them"
_CORNERS = "Give left, top, right and bottom"


def _named(matches: Mapping[str, Bools], actors: Ints, groups: list[Bools]) -> Verdict:
    """Name the reading under which most actors of some group match the truth, if few do under the right one.

    `matches` holds (M,) for each mistake's words. The right reading has none.
    """
    judged = False
    for group in groups:
        members = [rows for actor in np.unique(actors[group]) if (rows := group & (actors == actor)).sum() >= 3]
        if len(members) > LEAST_OBJECTS:
            shares = {words: np.mean([match[rows].mean() for rows in members]) for words, match in matches.items()}
            best, judged = max(shares, key=shares.__getitem__), True
            if shares[best] >= max(0.6, shares[""] + 0.4):
                return Verdict("failed", best)
    return OK if judged else TOO_LITTLE


def _groups(actors: Ints, truth: Truth) -> list[Bools]:
    """Return (M,) which rows are about cars, about cars or cyclists, and about people who move."""
    is_long = truth.size[actors, 0] > 2 * truth.size[actors, 1]
    return [truth.size[actors, 0] > 3, is_long, ~is_long & (truth.velocity[-1, actors] != 0)]


def _is_along(heading: Floats, true: Floats) -> Bools:
    return np.asarray(np.abs(np.sin(heading - true)) < _SAME_HEADING)


def check_headings(heading: Floats, size: Floats, steps: Ints, actors: Ints, truth: Truth) -> Verdict:
    """Judge (M,) headings, given the (M, 3) size, the step and the actor of each."""
    true, ego = np.angle(truth.heading[steps, actors]), np.angle(truth.ego_heading[steps])
    in_degrees = np.sum(np.abs(heading) > 4 * np.pi) > len(heading) / 2
    angle = np.radians(heading) if in_degrees else heading
    readings = {
        "": angle,
        "it is mirrored, so that it turns clockwise. Negate it": -angle,
        "it is relative to the ego. Add `context.ego.heading`": angle + ego,
        "it is relative to the ego, and mirrored. Subtract it from `context.ego.heading`": ego - angle,
        "it is mirrored in the ego frame. Negate it before you add the ego's heading": 2 * ego - angle,
        "it turns clockwise from the y axis, like a compass. Subtract it from pi / 2": np.pi / 2 - angle,
        "the ego's heading is added twice. Add it once": angle - ego,
    }
    matches = {words: _is_along(mended, true) for words, mended in readings.items()}
    # With its sides swapped as well, the box would be the right one.
    is_across = _is_along(angle + np.pi / 2, true) & (size[:, 0] > 1.5 * size[:, 1])
    matches["it is a quarter turn off. Give the direction of the length"] = is_across
    verdict = _named(matches, actors, _groups(actors, truth))
    others = [verdict.found] * (verdict.result == "failed")
    return failure(["it is in degrees. Give radians", *others]) if in_degrees else verdict


def check_sizes(heading: Floats, size: Floats, steps: Ints, actors: Ints, truth: Truth) -> Verdict:
    """Judge (M, 3) sizes, given the heading, the step and the actor of each."""
    cars, is_long, _ = _groups(actors, truth)
    is_across = _is_along(heading + np.pi / 2, np.angle(truth.heading[steps, actors]))
    scales = {(f"they are in {name}. Give metres" if unit != 1 else ""): unit for unit, name in UNITS.items()}
    matches = {}
    for (unit, scale), (order, columns) in product((scales | {_HALVES: 0.5}).items(), _ORDERS.items()):
        ratio = size / (scale * truth.size[actors][:, columns])
        if unit == _HALVES:
            # Some give the whole height beside half the sides. A person's visible part may look like that too.
            ratio[is_long, 2] = np.minimum(ratio[is_long, 2], np.maximum(ratio[is_long, 2] / 2, 1))
        is_same = ((ratio > 1 / _SAME_SIZE) & (ratio < _SAME_SIZE)).all(axis=1)
        if order:
            is_same &= is_long & ~(is_across & (columns == [1, 0, 2]))
        matches[joined([unit, order])] = is_same
    return _named(matches, actors, [cars, is_long, ~is_long])


def _image_readings(boxes: Floats, width: int, height: int) -> dict[str, Floats]:
    """Return the (N, 4) boxes that some reported ones stand for, by the words for each mistake."""
    readings: dict[str, Floats] = {}
    for unit, (across, down) in {"": (1, 1), "they are normalised. Give pixels": (width, height)}.items():
        scale = np.array([across, down, across, down])
        first, second = np.hsplit(boxes * scale, 2)
        layouts = {
            "": boxes * scale,
            f"they are x, y, width and height. {_CORNERS}": np.hstack([first, first + second]),
            f"they are the centre, width and height. {_CORNERS}": np.hstack([first - second / 2, first + second / 2]),
            f"they are top, left, bottom and right. {_CORNERS}": boxes[:, [1, 0, 3, 2]] * scale,
        }
        readings |= {joined([unit, words]): each for words, each in layouts.items()}
    return readings


def check_image_boxes(drive: Drive) -> Verdict:
    """Judge the image boxes of a detector."""
    overlaps: dict[str, list[Floats]] = {}
    for step, found in enumerate(drive.answers):
        for index, camera in enumerate(drive.contexts[0].setup.rig.cameras if found.image_box is not None else ()):
            boxes = found.image_box[
                found.image_box.any(axis=1) & ((0 if found.camera is None else found.camera) == index)
            ]
            readings = [(words, each, 0) for words, each in _image_readings(boxes, camera.width, camera.height).items()]
            for age in range(1, 6):
                readings.append((f"they are stale: they show the image of step n - {age}. Use this step's", boxes, age))
            for words, each, age in readings:
                true = drive.truths[max(step - age, 0)].visibility.image_box[:, index]
                overlaps.setdefault(words, []).append(image_iou(*map(np.ascontiguousarray, (each, true))).max(axis=1))
    best = {words: np.concatenate(each) for words, each in overlaps.items()}
    if len(best.get("", ())) < LEAST_REPORTS:
        return TOO_LITTLE
    quality = {words: float(np.mean(each * (each > _SAME_BOX))) for words, each in best.items()}
    if quality[words := max(quality, key=quality.__getitem__)] > max(0.2, 1.4 * quality[""]):
        return Verdict("failed", words)
    if np.mean(best[""] > _NEAR_BOX) < 0.2:
        return Verdict("failed", f"they lie far from every object, and no known mistake explains it. {_CORNERS}")
    return OK
