"""Draws which actors are detected, their second boxes, and the false positives."""

import math
from typing import NamedTuple

import numpy as np

from jaywalk.core.arrays import Bools, Floats, Ints
from jaywalk.core.geometry.frames import from_body, wrap
from jaywalk.core.geometry.polyline import pose_at
from jaywalk.core.jit import kernel, tight_kernel
from jaywalk.core.randomness import normal, uniform
from jaywalk.core.records import Detections, Ego
from jaywalk.core.world.kinds import CATEGORY_SIZE
from jaywalk.core.world.large_objects import LARGE
from jaywalk.loop.surrogate import model as at
from jaywalk.loop.surrogate.model import (
    AGES,
    AHEAD,
    BESIDE,
    FOUND,
    FURTHEST,
    MISSED,
    UNSEEN,
    ErrorModel,
    bin_of,
    cell_of,
    error_axes,
    next_hit_rate,
    streak_of,
)
from jaywalk.sim.simulator import NO_ACTOR

_MOST_FALSE_POSITIVES, _TRIES = 48, 16
_X, _Y, _HEADING, _CELL, _AGE = range(5)
"""The columns of the false positives' state. A free slot has the age `_NONE`."""
_STATE, _HIT_RATE, _DUPLICATE = range(3)
"""The columns of the actors' state. The last is a row of `duplicate_boxes`, or `_NONE`."""
_NONE = -1.0
_PLACES, _SIDES = (len(AHEAD) - 1) * (len(BESIDE) - 1), len(BESIDE) - 1


class Actors(NamedTuple):
    """All that the model knows of N actors at one step, as in `ActorStates` and `ActorVisibility`."""

    kind: Ints
    position: Floats
    heading: Floats
    size: Floats
    share: Floats
    in_camera: Bools


class DetectionSampler:
    """Draws the detections of one episode. `key` names its random stream, and `route` is a polyline's table."""

    def __init__(self, model: ErrorModel, key: int, actors: int, route: Floats) -> None:
        self._model, self._key, self._route = model, key, route
        self._births = np.cumsum(model.ghosts[..., at.BIRTHS], axis=1)
        self._states = np.tile([UNSEEN, 0.5, _NONE], (actors, 1))
        self._slots = np.full((_MOST_FALSE_POSITIVES, _AGE + 1), _NONE)
        self._tables = (model.detection, model.streaks, model.duplicates, model.duplicate_boxes, self._states)

    def follow(self, actors: Ints, found: Bools) -> None:
        """Take it that these actors were found or missed in the last step, whatever was drawn."""
        self._states[actors, _STATE] = np.where(found, FOUND, MISSED)

    def draw(self, actors: Actors, ego: Ego, light: int, step: int) -> tuple[Detections, Ints]:
        """Return a step's detections, and the actor behind each. Only those with no actor have their boxes yet."""
        shared = (self._slots, self._model.ghosts[light], self._model.limits, ego.x, ego.y, ego.heading)
        _update_false_positives(*shared, self._births[light], self._route, ego.station, self._key + 3, step)
        actor_ids, category, score, position, size, heading, covariance = _detect(
            *actors, *shared, light, *self._tables, self._key, step
        )
        return Detections(category, score, None, None, None, position, size, heading, covariance), actor_ids


@tight_kernel
def cell_for(
    kind: Ints, position: Floats, share: Floats, in_camera: Bools, x: float, y: float, light: int, actor: int
) -> int:
    """Return an actor's row in the tables, or -1 if it is too far away for any sensor."""
    distance, framed = math.sqrt((position[actor, 0] - x) ** 2 + (position[actor, 1] - y) ** 2), False
    for camera in range(in_camera.shape[1]):
        framed |= in_camera[actor, camera]
    return cell_of(kind[actor], share[actor], distance, framed, light) if distance < FURTHEST else -1


@tight_kernel
def _in_view(limits: Floats, dx: float, dy: float, heading: float) -> bool:
    if dx * dx + dy * dy > limits[at.REACH] ** 2:
        return False
    return bool(limits[at.HALF_VIEW] > math.pi or abs(wrap(math.atan2(dy, dx) - heading)) <= limits[at.HALF_VIEW])


@kernel
def _update_false_positives(
    slots: Floats,
    table: Floats,
    limits: Floats,
    x: float,
    y: float,
    facing: float,
    births: Floats,
    route: Floats,
    station: float,
    key: int,
    step: int,
) -> None:
    """Let some false positives vanish, and new ones appear in free slots. They stand still."""
    waited, born = -math.log(1.0 - uniform(key, -1, step)), 0
    for slot in range(len(slots)):
        own = slots[slot]
        if own[_AGE] != _NONE:
            survives = uniform(key, slot, step) < table[int(own[_CELL]), at.SURVIVAL + bin_of(AGES, own[_AGE])]
            own[_AGE] = own[_AGE] + 1 if survives and _in_view(limits, own[_X] - x, own[_Y] - y, facing) else _NONE
        if own[_AGE] == _NONE and waited < births[-1]:
            draw = -2 - 4 * born
            cell = np.searchsorted(births, uniform(key, draw, step) * births[-1], "right")
            row, column = divmod(cell % _PLACES, _SIDES)
            # The rate is that of the part of the cell which is in view.
            for stream in range(key, key + 16 * _TRIES, 16):
                ahead = AHEAD[row] + uniform(stream, draw - 1, step) * (AHEAD[row + 1] - AHEAD[row])
                side = 2 * uniform(stream, draw - 2, step) - 1
                beside = math.copysign(BESIDE[column], side) + side * (BESIDE[column + 1] - BESIDE[column])
                own[_X], own[_Y], own[_HEADING] = pose_at(route, station + ahead, beside)
                if _in_view(limits, own[_X] - x, own[_Y] - y, facing):
                    own[_CELL], own[_AGE] = cell, 0.0
                    break
            waited, born = waited - math.log(1.0 - uniform(key, draw - 3, step)), born + 1


@tight_kernel
def _is_found(own: Floats, chances: Floats, streaks: Floats, draw: float) -> bool:
    state = int(own[_STATE])
    favoured = chances[state] * streaks[state, streak_of(own[_HIT_RATE], state)]
    return bool(draw * (favoured + 1.0 - chances[state]) < favoured)


@kernel
def _detect(
    kind: Ints,
    position: Floats,
    heading: Floats,
    size: Floats,
    share: Floats,
    in_camera: Bools,
    slots: Floats,
    false_table: Floats,
    limits: Floats,
    x: float,
    y: float,
    facing: float,
    light: int,
    table: Floats,
    streaks: Floats,
    duplicates: Floats,
    duplicate_boxes: Floats,
    states: Floats,
    key: int,
    step: int,
) -> tuple[Ints, Ints, Floats, Floats, Floats, Floats, Floats]:
    most, count = 2 * len(kind) + len(slots), 0
    actor_ids, category, score = np.full(most, NO_ACTOR), np.zeros(most, np.int64), np.empty(most)
    places, headings, spread = np.zeros((most, 2)), np.zeros(most), np.zeros(most)
    for actor in range(len(kind)):
        own, cell = states[actor], cell_for(kind, position, share, in_camera, x, y, light, actor)
        covered = cell >= 0 and _in_view(limits, position[actor, 0] - x, position[actor, 1] - y, facing)
        found = covered and _is_found(own, table[cell], streaks[kind[actor]], uniform(key, actor, step))
        own[_HIT_RATE] = next_hit_rate(own[_HIT_RATE], int(own[_STATE]))
        own[_STATE] = FOUND if found else MISSED if covered and share[actor] > 0.0 else UNSEEN
        chance = duplicates[cell, int(own[_DUPLICATE] != _NONE)] if covered else 0.0
        if not chance or max(size[actor, 0], size[actor, 1]) > LARGE or uniform(key + 9, actor, step) >= chance:
            own[_DUPLICATE] = _NONE
        elif own[_DUPLICATE] == _NONE:
            # It comes back on the same part of its actor. Boxes that hop about would look like a moving object.
            own[_DUPLICATE] = int(uniform(key + 10, actor, 0) * duplicate_boxes.shape[1])
        if found:
            actor_ids[count], left = actor, uniform(key + 1, actor, step)
            while category[count] < len(CATEGORY_SIZE) - 1 and left >= table[cell, at.CATEGORIES + category[count]]:
                left -= table[cell, at.CATEGORIES + category[count]]
                category[count] += 1
            drawn = table[cell, at.SCORE] + table[cell, at.SCORE_SPREAD] * normal(key + 2, actor, step)
            score[count] = min(max(drawn, limits[at.LEAST_SCORE]), 1.0)
            count += 1
    first_false = count
    for slot in range(len(slots)):
        if slots[slot, _AGE] != _NONE:
            cell = int(slots[slot, _CELL])
            category[count], score[count] = cell // _PLACES, false_table[cell, at.FALSE_SCORE]
            headings[count], spread[count] = slots[slot, _HEADING], false_table[cell, at.FALSE_STATED]
            for axis in range(2):
                jitter = false_table[cell, at.JITTER] * normal(key + 4 + axis, slot, step)
                places[count, axis] = slots[slot, axis] + jitter
            count += 1
    for actor in range(len(kind)):
        if states[actor, _DUPLICATE] != _NONE:
            box = duplicate_boxes[kind[actor], int(states[actor, _DUPLICATE])]
            category[count], score[count], spread[count] = int(box[0]), box[1], box[2]
            turn, side = error_axes(kind[actor], position[actor, 0] - x, position[actor, 1] - y, heading[actor])
            along, across, headings[count] = box[3] * size[actor, 0] / 2, side * box[4] * size[actor, 1] / 2, turn
            places[count, 0], places[count, 1] = from_body(
                position[actor, 0], position[actor, 1], along, across, math.cos(turn), math.sin(turn)
            )
            count += 1
    sizes, covariance = np.zeros((count, 3)), np.zeros((count, 2, 2))
    for row in range(first_false, count):
        covariance[row, 0, 0] = covariance[row, 1, 1] = spread[row] ** 2
        for axis in range(3):
            sizes[row, axis] = CATEGORY_SIZE[category[row], axis]
    return actor_ids[:count], category[:count], score[:count], places[:count], sizes, headings[:count], covariance
