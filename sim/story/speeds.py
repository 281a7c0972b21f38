"""Speed actions that last for many steps. At each step they set an actor's target speed and its rate of change."""

import math
from typing import Any

import numpy as np

from jaywalk.core.arrays import Array
from jaywalk.core.jit import tight_kernel
from jaywalk.sim.actor_tables import EGO_ROW, ActorTables, project_on
from jaywalk.sim.behaviours import LINEAR, catch_up, ease
from jaywalk.sim.story import event_tables as code
from jaywalk.sim.story.checks import box_of
from jaywalk.sim.story.event_tables import NO_ROW, EventTables

_FASTEST, _NEVER = 250 / 3.6, 1e6


@tight_kernel
def requested_speed(action: Any, state: Array) -> float:
    """Return the speed that an action asks for, which may depend on another actor's, m/s."""
    return float(
        max(action.speed + (0.0 if action.other == NO_ROW else action.factor * state[action.other].speed), 0.0)
    )


@tight_kernel
def _ramp_speed(actor: Any, speed: float, seconds: float) -> None:
    """Change an actor's speed evenly over `seconds`, or at once if that is 0."""
    actor.target_speed = speed = min(speed, _FASTEST)
    if seconds <= 0.0:
        actor.speed = speed
    elif speed != actor.speed:
        actor.rate = abs(speed - actor.speed) / seconds


@tight_kernel
def _arrival_time(
    actor_tables: ActorTables, event_tables: EventTables, state: Array, action: Any, time: float
) -> float:
    """Return when the other actor reaches its point. For the ego, that is when it would without braking."""
    other = state[action.other]
    s = project_on(actor_tables.paths, other, action.other_x, action.other_y, 0.0, np.inf)[0]
    if action.other != len(state) - 1:
        return float(time + other.elapsed + min((s - other.s) / max(other.speed, 1e-9), _NEVER))
    since, start = (0.0, other.start) if event_tables.steady_ego else (time, other.s)
    return float(
        since + min((s + actor_tables.traits[EGO_ROW].centre_x - start) / max(other.target_speed, 1e-9), _NEVER)
    )


@tight_kernel
def _arrive(
    actor_tables: ActorTables, event_tables: EventTables, state: Array, event: Any, action: Any, time: float, end: float
) -> None:
    """Plan a timed arrival: two speed changes at one rate, with a wait between them if needed, then a steady part."""
    actor = state[event.actor]
    now = time + actor.elapsed
    distance = project_on(actor_tables.paths, actor, action.x, action.y, 0.0, np.inf)[0] - actor.s
    left = _arrival_time(actor_tables, event_tables, state, action, time) - now
    if distance <= actor.speed * (end - now):
        event.speed_end = now + max(distance, 0.0) / max(actor.speed, 1e-9)
    first, last = actor.speed, action.speed
    if math.isnan(last):
        last = max(distance, 0.0) / left if left > 1e-3 and distance > 0.0 else first
    elif last > 0.0:
        steady = min(action.metres, distance)
        distance, left = distance - steady, left - steady / last
    if distance < 1e-4 or left < 1e-3:
        if first == 0.0 and left >= end - now:
            return
        catch_up(actor, now - time + (max(left, 0.0) if first == 0.0 else 0.0))
        _ramp_speed(actor, last, 0.0)
        return
    mean, usual = distance / left, (first + last) / 2
    middle = mean + math.copysign(math.hypot(mean - usual, (first - last) / 2), mean - usual)
    rate = max(abs(2 * middle - first - last) / left if middle >= 0.0 else (first**2 + last**2) / (2 * distance), 1e-9)
    middle = min(max(middle, 0.0), _FASTEST)
    actor.target_speed, actor.rate = middle, rate
    second_begins = now + max(left - abs(last - middle) / rate, 0.0)
    if second_begins < end:
        catch_up(actor, second_begins - time)
        actor.target_speed = last


@tight_kernel
def spacing_error(actor_tables: ActorTables, state: Array, row: int, action: Any) -> float:
    """Return how far an actor is behind the position that a spacing action asks for, m."""
    actor, other, whole = state[row], state[action.other], action.between_boxes == 1
    box = box_of(actor_tables, state, action.other, actor.elapsed, whole)
    apart = (
        actor.s
        + whole * actor_tables.traits[row].centre_x
        - project_on(actor_tables.paths, actor, box[0], box[1], 0.0, np.inf)[0]
    )
    wanted = action.metres + action.gap_seconds * other.speed + whole * (box[3] + actor_tables.traits[row].length) / 2
    return float(math.copysign(wanted, action.side if action.side else apart) - apart)


@tight_kernel
def _keep_spacing(actor_tables: ActorTables, state: Array, event: Any, action: Any, time: float, end: float) -> None:
    actor, pace = state[event.actor], state[action.other].speed
    error = spacing_error(actor_tables, state, event.actor, action)
    if math.isnan(action.rate):
        _ramp_speed(actor, max(pace + error / (end - time - actor.elapsed), 0.0), 0.0)
        return
    # Limit the closing speed to what half of its acceleration or braking can cancel in time.
    closing = min(math.sqrt(abs(error) * (action.decel if error > 0.0 else action.rate)), 2.0 * abs(error))
    actor.target_speed = min(max(pace + math.copysign(closing, error), 0.0), action.speed)
    actor.rate = action.rate if actor.target_speed > actor.speed else action.decel
    if not action.keep and abs(error) < 0.05 and abs(actor.speed - pace) < 0.2:
        event.speed_end, actor.target_speed = time + actor.elapsed, pace


@tight_kernel
def scheduled_station(event_tables: EventTables, event: Any, action: Any, now: float) -> float:
    """Return the arc length at which a timetable puts its actor at some time, m."""
    table = event_tables.timetables[action.times_from : action.times_to]
    now -= 0.0 if action.by_clock else event.started
    later = min(max(int(np.searchsorted(table[:, 0], now, "right")), 1), len(table) - 1)
    t0, s0, t1, s1 = table[later - 1, 0], table[later - 1, 1], table[later, 0], table[later, 1]
    return float(s0 + (s1 - s0) * max(now - t0, 0.0) / (t1 - t0) if t1 > t0 else s1)


@tight_kernel
def update_speed_plan(
    actor_tables: ActorTables, event_tables: EventTables, state: Array, index: int, time: float, end: float
) -> None:
    """Set an actor's target speed and rate for this step, from the event that controls its speed."""
    event, action = event_tables.events[index], event_tables.actions[index]
    actor = state[event.actor]
    left = end - time - actor.elapsed
    if action.speed_plan == code.ARRIVE:
        _arrive(actor_tables, event_tables, state, event, action, time, end)
    elif action.speed_plan == code.KEEP_SPACING:
        if action.keep or not math.isnan(action.rate):
            _keep_spacing(actor_tables, state, event, action, time, end)
    elif action.speed_plan == code.KEEP_TIMES:
        _ramp_speed(actor, max(scheduled_station(event_tables, event, action, end) - actor.s, 0.0) / left, 0.0)
    elif action.speed_plan == code.KEEP_PACE or action.shape != LINEAR:
        wanted = requested_speed(action, state) if action.speed_plan == code.KEEP_PACE else event.speed_to
        progress = ease(action.shape, (end - event.started) / max(event.speed_seconds, 1e-9))
        _ramp_speed(actor, event.speed_from + (wanted - event.speed_from) * progress, left)
