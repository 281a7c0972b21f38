"""When within a step a condition holds. Actors are taken to hold their velocity for that long."""

import math
from typing import Any

import numpy as np

from jaywalk.core.arrays import Array, Floats
from jaywalk.core.geometry.boxes import box_gap
from jaywalk.core.jit import kernel
from jaywalk.core.records import DEFAULT_STEP_SECONDS
from jaywalk.sim.actor_tables import ActorTables, pose_on, project_on
from jaywalk.sim.story import event_tables as code
from jaywalk.sim.story.event_tables import NOBODY, EventTables

_SAMPLES, _HALVINGS = 5, 30
EARLY = 1e-9
"""A moment this close to a step's end belongs to the next step, s."""
_UNKNOWN = -1


@kernel
def box_of(cast: ActorTables, state: Array, row: int, seconds: float, whole: bool) -> Floats:
    """(5,) an actor's ground box some seconds on; unless `whole`, only the point that its path places."""
    actor, traits = state[row], cast.traits[row]
    x, y = actor.x + actor.vx * seconds, actor.y + actor.vy * seconds
    if whole:
        return np.array([x, y, actor.heading, traits.length, traits.width])
    cos, sin = math.cos(actor.heading), math.sin(actor.heading)
    x, y = x - traits.centre_x * cos + traits.centre_y * sin, y - traits.centre_x * sin - traits.centre_y * cos
    return np.array([x, y, actor.heading, 0.0, 0.0])


@kernel
def _separation(cast: ActorTables, state: Array, check: Any, row: int, seconds: float) -> tuple[float, float]:
    """The distance that a check asks for, and how far the other's middle is ahead of the actor's, m."""
    actor, whole = state[row], check.between_boxes == 1
    own = box_of(cast, state, row, seconds, whole)
    other = np.array([check.x, check.y, 0.0, 0.0, 0.0])
    if check.subject != NOBODY:
        other = box_of(cast, state, check.subject, seconds, whole)
    own_axis = other_axis = actor.heading
    dx, dy = other[0] - own[0], other[1] - own[1]
    along, across = dx * math.cos(own_axis) + dy * math.sin(own_axis), dy * math.cos(own_axis) - dx * math.sin(own_axis)
    if check.by_path or check.of >= code.AHEAD:
        own_s, own_d = project_on(cast.paths, actor, own[0], own[1], actor.s - 15.0, actor.s + 15.0)
        other_s, other_d = project_on(cast.paths, actor, other[0], other[1], 0.0, np.inf)
        own_axis, other_axis = pose_on(cast.paths, actor, own_s, 0.0)[2], pose_on(cast.paths, actor, other_s, 0.0)[2]
        along, across = other_s - own_s, other_d - own_d
    if check.way == code.STRAIGHT:
        return max(box_gap(own, other), 0.0), along
    distance, turn = (abs(along), 0.0) if check.way == code.ALONG else (abs(across), math.pi / 2)
    for box, axis in ((own, own_axis + turn), (other, other_axis + turn)):
        distance -= (abs(math.cos(box[2] - axis)) * box[3] + abs(math.sin(box[2] - axis)) * box[4]) / 2
    return max(distance, 0.0), along


@kernel
def _of_actor(cast: ActorTables, state: Array, check: Any, row: int, moment: float, seconds: float) -> float:
    actor = state[row]
    if check.of == code.SPEED:
        return float(actor.speed)
    if check.of == code.ACCEL:
        return float(actor.accel)
    if check.of == code.TRAVELLED:
        return float(actor.odometer + actor.speed * (seconds - actor.early))
    if check.of == code.STANDING:
        return float(max(moment - actor.still_since, -1.0))
    if check.of == code.SPEED_OVER:
        return float(actor.speed - (0.0 if check.subject == NOBODY else state[check.subject].speed))
    distance, ahead = _separation(cast, state, check, row, seconds)
    if check.of == code.DISTANCE:
        return distance
    if check.of == code.HEADWAY:
        return float(distance / actor.speed) if ahead >= 0.0 and actor.speed > 0.0 else np.inf
    if check.of == code.TTC:
        closing = (distance - _separation(cast, state, check, row, seconds + 1e-3)[0]) / 1e-3
        return distance / closing if closing > 1e-6 else np.inf
    ahead -= cast.traits[row].length / 2
    return ahead if check.of == code.AHEAD else float(ahead / max(actor.speed, 1e-12))


@kernel
def _of_event(event: Any, of: int, armed: float, moment: float) -> bool:
    if of == code.IS_WAITING:
        return bool(event.status == code.WAITING or (event.status == code.RUNNING and moment < event.started))
    if of == code.IS_RUNNING:
        return bool(event.started <= moment < min(event.ended, event.stopped))
    if of == code.IS_DONE:
        return bool(event.status == code.DONE and min(event.ended, event.stopped) <= moment)
    # A transition shows for one step, to those that were already waiting.
    when = (event.started, event.ended, event.stopped, event.skipped)[of - code.STARTS]
    return bool(armed - EARLY <= when <= moment < when + DEFAULT_STEP_SECONDS)


@kernel
def _compare(check: Any, quantity: float) -> bool:
    if check.below == check.above and abs(quantity - check.value) < 1e-6:
        return bool(check.equal)
    return bool(check.below if quantity < check.value else check.above if quantity > check.value else check.equal)


@kernel
def _holds(
    cast: ActorTables, cues: EventTables, state: Array, check: Any, armed: float, time: float, moment: float
) -> bool:
    if check.of <= code.WAITED:
        return _compare(check, moment - armed * (check.of == code.WAITED))
    if check.of == code.VARIABLE:
        return _compare(check, cues.variables[check.subject, int(moment < cues.variables[check.subject, 2])])
    if check.of <= code.SKIPS:
        return _compare(check, 1.0 * _of_event(cues.events[check.subject], check.of, armed, moment))
    for row in cues.actors[check.actors_from : check.actors_to]:
        if _compare(check, _of_actor(cast, state, check, row, moment, moment - time)) != check.every:
            return not check.every
    return bool(check.every)


@kernel
def _first_moment(
    cast: ActorTables, cues: EventTables, state: Array, check: Any, armed: float, step: int, end: float
) -> float:
    """Without its delay. Where the comparison turns between two samples, halving finds the moment."""
    time = step * DEFAULT_STEP_SECONDS
    if check.step != step:
        check.level_before, check.step = check.level if check.step == step - 1 else _UNKNOWN, step
    start, found, before = max(time, armed), np.inf, check.level_before
    low = start
    for sample in range(_SAMPLES + 1):
        high = start + max(end - 2 * EARLY - start, 0.0) * sample / _SAMPLES
        level = _holds(cast, cues, state, check, armed, time, high)
        turned = before != _UNKNOWN and before != level
        wanted = (level, turned and level, turned and not level, turned, level)[check.edge]
        if wanted and math.isinf(found):
            found = high
            for _ in range(_HALVINGS if sample else 0):
                middle = (low + found) / 2
                if _holds(cast, cues, state, check, armed, time, middle) == level:
                    found = middle
                else:
                    low = middle
        before, low = level, high
    check.level = before
    return found


@kernel
def _delayed(cues: EventTables, check: Any, found: float, step: int) -> float:
    time = step * DEFAULT_STEP_SECONDS
    if check.edge == code.ONCE:
        check.since = min(check.since, found)
        return float(max(check.since + check.delay, time))
    if not check.delay:
        return found
    history = cues.history[check.history_from : check.history_from + check.history_size]
    history[step % len(history)] = found
    first = step - len(history) + 1
    for past in range(max(first, 0), min(first + 5, step + 1)):
        moment = history[past % len(history)]
        lasted = (past + 1) * DEFAULT_STEP_SECONDS - 2 * EARLY if check.edge == code.LEVEL else moment
        if past * DEFAULT_STEP_SECONDS - EARLY <= moment < np.inf and lasted + check.delay >= time - EARLY:
            return float(max(moment + check.delay, time))
    return np.inf


@kernel
def holds_from(
    cast: ActorTables, cues: EventTables, state: Array, first: int, last: int, armed: float, step: int, end: float
) -> float:
    """The first moment in a step at which some group of these checks holds; else infinity.

    Every check is looked at, since edges and delays need each one's past.
    """
    earliest, group = np.inf, armed
    for index in range(first, last):
        check = cues.checks[index]
        group = max(group, _delayed(cues, check, _first_moment(cast, cues, state, check, armed, step, end), step))
        if check.closes:
            earliest, group = min(earliest, group), armed
    return earliest if earliest < end - EARLY else np.inf
