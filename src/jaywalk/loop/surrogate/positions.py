"""Draws the errors of the detected actors' boxes."""

import math

import numpy as np

from jaywalk.core.arrays import Bools, Floats, Ints
from jaywalk.core.geometry.boxes import growth_shift, set_ellipse
from jaywalk.core.geometry.frames import from_body
from jaywalk.core.jit import tight_kernel
from jaywalk.core.randomness import normal, uniform
from jaywalk.core.records import Detections, Ego
from jaywalk.loop.surrogate import model as at
from jaywalk.loop.surrogate.detections import Actors, cell_for
from jaywalk.loop.surrogate.model import FURTHEST, ErrorModel, cell_of, error_axes
from jaywalk.sim.simulator import NO_ACTOR


class BoxSampler:
    """Draws the boxes of one episode. `key` names its random stream."""

    def __init__(self, model: ErrorModel, key: int, actors: int) -> None:
        slow = np.full((actors, 2), np.nan)
        self._tables = (model.detection, model.localization, model.outliers, bool(model.limits[at.IS_REAL]), slow, key)

    def draw(self, actors: Actors, ego: Ego, light: int, step: int, found: Detections, actor_ids: Ints) -> list[Floats]:
        """Return the detections' position, size, heading and covariance. False positives keep theirs."""
        boxes = [np.array(each, order="C") for each in (found.position, found.size, found.heading, found.covariance)]
        _locate(*actors, ego.x, ego.y, light, *self._tables, step, actor_ids, *boxes)
        return boxes


@tight_kernel
def _error(own: Floats, slow: Floats, actor: int, axis: int, key: int, step: int) -> float:
    """Return one axis of an error: a bias, white noise and a part that varies slowly."""
    memory = 0.0 if math.isnan(slow[actor, axis]) else own[at.MEMORY + axis]
    kept = slow[actor, axis] * memory if memory else 0.0
    slow[actor, axis] = kept + math.sqrt(1.0 - memory**2) * normal(key + axis, actor, step)
    noise = own[at.WHITE + axis] * normal(key + 2 + axis, actor, step)
    return float(own[at.BIAS + axis] + own[at.SLOW + axis] * slow[actor, axis] + noise)


@tight_kernel
def _outlier(examples: Floats, draw: float) -> tuple[float, float]:
    if not len(examples):
        return math.cos(2 * math.pi * draw), math.sin(2 * math.pi * draw)
    return examples[int(draw * len(examples)), 0], examples[int(draw * len(examples)), 1]


@tight_kernel
def _locate(
    kind: Ints,
    position: Floats,
    heading: Floats,
    size: Floats,
    share: Floats,
    in_camera: Bools,
    x: float,
    y: float,
    light: int,
    detection: Floats,
    table: Floats,
    outliers: Floats,
    whole_boxes: bool,
    slow: Floats,
    key: int,
    step: int,
    actor_ids: Ints,
    places: Floats,
    sizes: Floats,
    headings: Floats,
    covariances: Floats,
) -> None:
    for row in range(len(actor_ids)):
        actor = actor_ids[row]
        if actor == NO_ACTOR:
            continue
        cell = cell_for(kind, position, share, in_camera, x, y, light, actor)
        cell = cell if cell >= 0 else cell_of(kind[actor], share[actor], FURTHEST, False, light)
        blurred = int(uniform(key + 4, actor, step) < detection[cell, at.BLURRED])
        own = table[cell, blurred]
        along, across = _error(own, slow, actor, 0, key, step), _error(own, slow, actor, 1, key, step)
        if uniform(key + 5, actor, step) < own[at.OUTLIER]:
            jump = _outlier(outliers[kind[actor], blurred], uniform(key + 6, actor, step))
            along, across = along + own[at.OUTLIER_SIZE] * jump[0], across + own[at.OUTLIER_SIZE] * jump[1]
        dx, dy = position[actor, 0] - x, position[actor, 1] - y
        axis, side = error_axes(kind[actor], dx, dy, heading[actor])
        length, width = max(size[actor, 0] + own[at.GROWTH], 0.1), max(size[actor, 1] + own[at.GROWTH + 1], 0.1)
        shift = (0.0, 0.0)
        if kind[actor] >= at.FIRST_VEHICLE and not whole_boxes:
            shift = growth_shift(dx, dy, axis, length, width, length - size[actor, 0], width - size[actor, 1])
        cos, sin = math.cos(axis), math.sin(axis)
        centre = position[actor, 0] + shift[0], position[actor, 1] + shift[1]
        places[row, 0], places[row, 1] = from_body(centre[0], centre[1], along, side * across, cos, sin)
        sizes[row, 0], sizes[row, 1], sizes[row, 2] = length, width, size[actor, 2]
        headings[row] = axis + own[at.HEADING] * normal(key + 7, actor, step)
        set_ellipse(covariances[row], axis, own[at.STATED] ** 2, own[at.STATED + 1] ** 2)
