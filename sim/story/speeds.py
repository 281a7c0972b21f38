"""Actions on an actor's speed that last: each step they set the target and the rate at which it is approached."""

import math
from typing import Any

import numpy as np

from jaywalk.core.arrays import Array
from jaywalk.core.jit import kernel
from jaywalk.sim.actor_tables import ActorTables, project_on
from jaywalk.sim.behaviours import LINEAR, catch_up, ease
from jaywalk.sim.story import event_tables as code
from jaywalk.sim.story.checks import box_of
from jaywalk.sim.story.event_tables import NOBODY, EventTables

_FASTEST, _NEVER = 250 / 3.6, 1e6


@kernel
def speed_asked(action: Any, state: Array) -> float:
    return float(
        max(action.speed + (0.0 if action.other == NOBODY else action.factor * state[action.other].speed), 0.0)
    )


@kernel
def _reach(actor: Any, speed: float, seconds: float) -> None:
    """Change speed evenly over some seconds; over none, at once."""
    actor.target_speed = speed = min(speed, _FASTEST)
    if seconds <= 0.0:
        actor.speed = speed
    elif speed != actor.speed:
        actor.rate = abs(speed - actor.speed) / seconds


@kernel
def _due(cast: ActorTables, cues: EventTables, state: Array, action: Any, time: float) -> float:
    """When the other gets to its place. For the ego that is when it would without braking."""
    other = state[action.other]
    s = project_on(cast.paths, other, action.other_x, action.other_y, 0.0, np.inf)[0]
    if action.other != len(state) - 1:
        return float(time + other.early + min((s - other.s) / max(other.speed, 1e-9), _NEVER))
    since, start = (0.0, other.start) if cues.steady_ego else (time, other.s)
    return float(since + min((s + cast.traits[-1].centre_x - start) / max(other.target_speed, 1e-9), _NEVER))


@kernel
def _arrive(
    cast: ActorTables, cues: EventTables, state: Array, event: Any, action: Any, time: float, end: float
) -> None:
    """Two changes of speed at one rate, with a wait between them if there is time to spare, then the steady part."""
    actor = state[event.actor]
    now = time + actor.early
    way = project_on(cast.paths, actor, action.x, action.y, 0.0, np.inf)[0] - actor.s
    left = _due(cast, cues, state, action, time) - now
    if way <= actor.speed * (end - now):
        event.speed_end = now + max(way, 0.0) / max(actor.speed, 1e-9)
    first, last = actor.speed, action.speed
    if math.isnan(last):
        last = max(way, 0.0) / left if left > 1e-3 and way > 0.0 else first
    elif last > 0.0:
        steady = min(action.metres, way)
        way, left = way - steady, left - steady / last
    if way < 1e-4 or left < 1e-3:
        if first == 0.0 and left >= end - now:
            return
        catch_up(actor, now - time + (max(left, 0.0) if first == 0.0 else 0.0))
        _reach(actor, last, 0.0)
        return
    mean, usual = way / left, (first + last) / 2
    middle = mean + math.copysign(math.hypot(mean - usual, (first - last) / 2), mean - usual)
    rate = max(abs(2 * middle - first - last) / left if middle >= 0.0 else (first**2 + last**2) / (2 * way), 1e-9)
    middle = min(max(middle, 0.0), _FASTEST)
    actor.target_speed, actor.rate = middle, rate
    second_begins = now + max(left - abs(last - middle) / rate, 0.0)
    if second_begins < end:
        catch_up(actor, second_begins - time)
        actor.target_speed = last


@kernel
def spacing_error(cast: ActorTables, state: Array, row: int, action: Any) -> float:
    """How far the actor is short of where it should be, m."""
    actor, other, whole = state[row], state[action.other], action.between_boxes == 1
    box = box_of(cast, state, action.other, actor.early, whole)
    apart = actor.s + whole * cast.traits[row].centre_x - project_on(cast.paths, actor, box[0], box[1], 0.0, np.inf)[0]
    wanted = action.metres + action.gap_seconds * other.speed + whole * (box[3] + cast.traits[row].length) / 2
    return float(math.copysign(wanted, action.side if action.side else apart) - apart)


@kernel
def _keep_spacing(cast: ActorTables, state: Array, event: Any, action: Any, time: float, end: float) -> None:
    actor, pace = state[event.actor], state[action.other].speed
    error = spacing_error(cast, state, event.actor, action)
    if math.isnan(action.rate):
        _reach(actor, max(pace + error / (end - time - actor.early), 0.0), 0.0)
        return
    # It closes no faster than half its power can undo in time.
    closing = min(math.sqrt(abs(error) * (action.decel if error > 0.0 else action.rate)), 2.0 * abs(error))
    actor.target_speed = min(max(pace + math.copysign(closing, error), 0.0), action.speed)
    actor.rate = action.rate if actor.target_speed > actor.speed else action.decel
    if not action.keep and abs(error) < 0.05 and abs(actor.speed - pace) < 0.2:
        event.speed_end, actor.target_speed = time + actor.early, pace


@kernel
def station_due(cues: EventTables, event: Any, action: Any, moment: float) -> float:
    """Where on its path a timetable has the actor, m."""
    table = cues.timetables[action.times_from : action.times_to]
    moment -= 0.0 if action.by_clock else event.started
    later = min(max(int(np.searchsorted(table[:, 0], moment, "right")), 1), len(table) - 1)
    (t0, s0), (t1, s1) = table[later - 1], table[later]
    return float(s0 + (s1 - s0) * max(moment - t0, 0.0) / (t1 - t0) if t1 > t0 else s1)


@kernel
def sustain(cast: ActorTables, cues: EventTables, state: Array, index: int, time: float, end: float) -> None:
    """For an event that is in charge of its actor's speed in this step."""
    event, action = cues.events[index], cues.actions[index]
    actor = state[event.actor]
    left = end - time - actor.early
    if action.speed_plan == code.ARRIVE:
        _arrive(cast, cues, state, event, action, time, end)
    elif action.speed_plan == code.KEEP_SPACING:
        if action.keep or not math.isnan(action.rate):
            _keep_spacing(cast, state, event, action, time, end)
    elif action.speed_plan == code.KEEP_TIMES:
        _reach(actor, max(station_due(cues, event, action, end) - actor.s, 0.0) / left, 0.0)
    elif action.speed_plan == code.KEEP_PACE or action.shape != LINEAR:
        wanted = speed_asked(action, state) if action.speed_plan == code.KEEP_PACE else event.speed_to
        progress = ease(action.shape, (end - event.started) / max(event.speed_seconds, 1e-9))
        _reach(actor, event.speed_from + (wanted - event.speed_from) * progress, left)
