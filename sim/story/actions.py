"""Applies an event's action to its actor, and works out when the action ends."""

import math
from typing import Any

import numpy as np

from jaywalk.core.arrays import Array
from jaywalk.core.jit import tight_kernel
from jaywalk.core.world.lane_strips import lane_at
from jaywalk.sim.actor_states import ABSENT_DISTANCE
from jaywalk.sim.actor_tables import EGO_ROW, ActorTables, pose_on, project_on
from jaywalk.sim.behaviours import catch_up, update_pose
from jaywalk.sim.story import event_tables as code
from jaywalk.sim.story.checks import box_of
from jaywalk.sim.story.event_tables import NO_ROW, EventTables
from jaywalk.sim.story.speeds import requested_speed, scheduled_station, spacing_error

_PEAK_RATE = np.array([1.0, 1.5, math.pi / 2])
_PEAK_BEND = np.array([4.0, 6.0, math.pi**2 / 2])
"""For each shape, the largest first and second derivative of a change of 1 over a time of 1."""


@tight_kernel
def _lane_offset(actor_tables: ActorTables, event_tables: EventTables, state: Array, actor: Any, action: Any) -> float:
    """Return how far the middle of the chosen lane is left of the actor's path, m.

    Beyond the edge of the road, lanes continue at the last width.
    """
    box = box_of(actor_tables, state, action.lane_of, 0.0, False)
    s, d = project_on(actor_tables.paths, actor, box[0], box[1], 0.0, np.inf)
    left = math.copysign(1.0, action.lanes * math.cos(box[2] - pose_on(actor_tables.paths, actor, s, 0.0)[2]))
    half_width = 1.75
    for lane in range(abs(action.lanes) + 1):
        d += left * (half_width + 0.3) * (lane > 0)
        x, y, heading = pose_on(actor_tables.paths, actor, actor.s, d)
        middle, half = lane_at(event_tables.lanes, x, y, heading)
        if math.isnan(middle):
            d += left * (half_width - 0.3) * (lane > 0)
        else:
            d, half_width = d + middle, half
    return d


@tight_kernel
def _shift(
    actor_tables: ActorTables, event_tables: EventTables, state: Array, actor: Any, action: Any, now: float
) -> float:
    """Start a lateral move, and return when it ends."""
    target = action.shift + (
        0.0 if action.lane_of == NO_ROW else _lane_offset(actor_tables, event_tables, state, actor, action)
    )
    seconds, distance = action.shift_seconds, abs(target - actor.d)
    if not math.isnan(action.shift_metres):
        seconds = action.shift_metres / max(actor.speed, 0.1)
    elif not math.isnan(action.shift_speed):
        seconds = _PEAK_RATE[action.shift_shape] * distance / action.shift_speed
    elif not math.isnan(action.shift_accel):
        seconds = math.sqrt(_PEAK_BEND[action.shift_shape] * distance / action.shift_accel)
    actor.shift_from, actor.shift_to, actor.shift_shape = actor.d, target, action.shift_shape
    actor.shift_start, actor.shift_seconds = now, max(seconds, 1e-9)
    return float(now + seconds)


@tight_kernel
def _teleport(actor_tables: ActorTables, state: Array, row: int) -> None:
    """Put an actor at its new `s` and `d` at once, as of the start of the step.

    A story deletes an actor by teleporting it far away, and adds one by teleporting it back.
    """
    actor = state[row]
    x, y = actor.x, actor.y
    update_pose(actor_tables, actor, actor_tables.traits[row], 0.0, np.inf)
    actor.x, actor.y = actor.x - actor.vx * actor.elapsed, actor.y - actor.vy * actor.elapsed
    actor.jumps += math.hypot(actor.x - x, actor.y - y) > 0.5
    actor.valid = math.hypot(actor.x - state[EGO_ROW].x, actor.y - state[EGO_ROW].y) < ABSENT_DISTANCE


@tight_kernel
def _take_course(
    actor_tables: ActorTables, event_tables: EventTables, state: Array, event: Any, action: Any, now: float
) -> None:
    actor, frame = state[event.actor], (0.0, 0.0, 0.0, 0.0, 0.0)
    if action.beside != NO_ROW:
        frame = box_of(actor_tables, state, action.beside, actor.elapsed, False)
    actor.frame_x, actor.frame_y, actor.frame_heading = frame[0], frame[1], frame[2]
    actor.path_from, actor.path_to, actor.direction = action.course_from, action.course_to, 1.0
    actor.s = (
        scheduled_station(event_tables, event, action, now)
        if action.speed_plan == code.KEEP_TIMES
        else action.course_start
    )
    actor.start, actor.end, actor.d, actor.shift_from, actor.shift_to = 0.0, np.inf, 0.0, 0.0, 0.0
    _teleport(actor_tables, state, event.actor)


@tight_kernel
def _set_speed(state: Array, event: Any, action: Any) -> float:
    """Start a change of speed, and return its duration."""
    actor, target = state[event.actor], requested_speed(action, state)
    change, seconds = abs(target - actor.speed), action.seconds
    if not math.isnan(action.run_up):
        seconds = 2 * action.run_up / max(actor.speed + target, 1e-9) * (change > 0.0)
    if math.isnan(seconds):
        seconds, actor.rate = _PEAK_RATE[action.shape] * change / action.rate, action.rate
    elif seconds > 0.0 and change > 0.0:
        actor.rate = change / seconds
    event.speed_from, event.speed_to, event.speed_seconds, actor.target_speed = actor.speed, target, seconds, target
    if seconds == 0.0:
        actor.speed = target
    event.end_odometer = actor.odometer + (event.speed_from + target) / 2 * seconds + action.hold_metres
    return float(seconds)


@tight_kernel
def start_action(
    actor_tables: ActorTables, event_tables: EventTables, state: Array, index: int, time: float, now: float
) -> None:
    """Start an event's action. It takes over from any event that controlled the actor's speed or offset."""
    event, action = event_tables.events[index], event_tables.actions[index]
    actor, event.speed_end, event.shift_end = state[event.actor], now, now
    if action.variable != NO_ROW:
        variable = event_tables.variables[action.variable]
        variable[0], variable[1], variable[2] = action.times * variable[0] + action.plus, variable[0], now
    if event.actor == len(state) - 1:
        return
    catch_up(actor, now - time)
    if action.behaviour != NO_ROW:
        actor.behaviour = action.behaviour
    if action.course_from != NO_ROW or not math.isnan(action.shift):
        older, actor.shift_event = event_tables.events[actor.shift_event], index
        older.shift_end = min(older.shift_end, now)
    if action.course_from != NO_ROW:
        _take_course(actor_tables, event_tables, state, event, action, now)
    if not math.isnan(action.shift):
        event.shift_end = _shift(actor_tables, event_tables, state, actor, action, now)
    if action.lasts == 1:
        event.shift_end = np.inf
    if action.speed_plan != code.NO_CHANGE:
        older, actor.speed_event = event_tables.events[actor.speed_event], index
        older.speed_end = min(older.speed_end, now)
        event.speed_end = _begin_speed_plan(actor_tables, event_tables, state, event, action, now)
    if action.turn_back:
        actor.direction, actor.speed = -actor.direction, 0.0


@tight_kernel
def _begin_speed_plan(
    actor_tables: ActorTables, event_tables: EventTables, state: Array, event: Any, action: Any, now: float
) -> float:
    """Start an action's speed plan, and return when it ends, or infinity if that is not known yet."""
    if action.speed_plan <= code.KEEP_PACE:
        seconds = _set_speed(state, event, action) + action.hold_seconds
        return np.inf if action.speed_plan == code.KEEP_PACE or action.hold_metres else float(now + seconds)
    if action.speed_plan == code.KEEP_TIMES:
        return float(max(event_tables.timetables[action.times_to - 1, 0] + now * (not action.by_clock), now))
    if action.speed_plan == code.KEEP_SPACING and math.isnan(action.rate):
        state[event.actor].s += spacing_error(actor_tables, state, event.actor, action)
        _teleport(actor_tables, state, event.actor)
        return np.inf if action.keep else now
    return np.inf


@tight_kernel
def action_end(event_tables: EventTables, state: Array, index: int, time: float) -> float:
    """Return when a running event's own action ends, as far as that can be foreseen."""
    event, action = event_tables.events[index], event_tables.actions[index]
    actor, speed_end, shift_end = state[event.actor], event.speed_end, event.shift_end
    now, speed = time + actor.elapsed, max(actor.speed, 1e-12)
    if math.isinf(speed_end) and action.speed_plan == code.SET_SPEED:
        speed_end = now + max(event.end_odometer - actor.odometer, 0.0) / speed
    if math.isinf(shift_end):
        shift_end = now + max(action.course_length - actor.s, 0.0) / speed
    return float(max(speed_end, shift_end, event.started))


@tight_kernel
def interrupt(event_tables: EventTables, state: Array, index: int, time: float, now: float) -> None:
    """Stop an event's action. The actor keeps the speed and the offset that it has reached."""
    event = event_tables.events[index]
    actor = state[event.actor]
    if actor.speed_event == index and event.speed_end > now:
        catch_up(actor, now - time)
        actor.target_speed, event.speed_end = actor.speed, now
    if actor.shift_event == index and event.shift_end > now:
        actor.shift_from = actor.shift_to = actor.d
