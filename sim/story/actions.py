"""What an event does to its actor as it begins, and when that is over."""

import math
from typing import Any

import numpy as np

from jaywalk.core.arrays import Array
from jaywalk.core.jit import kernel
from jaywalk.core.world.lane_strips import lane_at
from jaywalk.sim.actor_tables import ActorTables, pose_on, project_on
from jaywalk.sim.behaviours import catch_up, place
from jaywalk.sim.story import event_tables as code
from jaywalk.sim.story.checks import box_of
from jaywalk.sim.story.event_tables import NOBODY, EventTables
from jaywalk.sim.story.speeds import spacing_error, speed_asked, station_due

_PEAK_RATE = np.array([1.0, 1.5, math.pi / 2])
_PEAK_BEND = np.array([4.0, 6.0, math.pi**2 / 2])
"""By shape: the largest first and second derivative of a change of 1 in a time of 1."""


@kernel
def _lane_offset(cast: ActorTables, cues: EventTables, state: Array, actor: Any, action: Any) -> float:
    """The middle of the chosen lane, left of the actor's path. Beyond the road, lanes go on at the last width."""
    box = box_of(cast, state, action.lane_of, 0.0, False)
    s, d = project_on(cast.paths, actor, box[0], box[1], 0.0, np.inf)
    left = math.copysign(1.0, action.lanes * math.cos(box[2] - pose_on(cast.paths, actor, s, 0.0)[2]))
    half_width = 1.75
    for lane in range(abs(action.lanes) + 1):
        d += left * (half_width + 0.3) * (lane > 0)
        x, y, heading = pose_on(cast.paths, actor, actor.s, d)
        middle, half = lane_at(cues.lanes, x, y, heading)
        if math.isnan(middle):
            d += left * (half_width - 0.3) * (lane > 0)
        else:
            d, half_width = d + middle, half
    return d


@kernel
def _shift(cast: ActorTables, cues: EventTables, state: Array, actor: Any, action: Any, now: float) -> float:
    """Returns when it will be over."""
    target = action.shift + (0.0 if action.lane_of == NOBODY else _lane_offset(cast, cues, state, actor, action))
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


@kernel
def _jump(cast: ActorTables, state: Array, row: int) -> None:
    """Show at once where `s` and `d` now have the actor, as of the step's start."""
    actor = state[row]
    x, y = actor.x, actor.y
    place(cast, actor, cast.traits[row], 0.0, np.inf)
    actor.x, actor.y = actor.x - actor.vx * actor.early, actor.y - actor.vy * actor.early
    actor.jumps += math.hypot(actor.x - x, actor.y - y) > 0.5


@kernel
def _take_course(cast: ActorTables, cues: EventTables, state: Array, event: Any, action: Any, now: float) -> None:
    actor, frame = state[event.actor], np.zeros(5)
    if action.beside != NOBODY:
        frame = box_of(cast, state, action.beside, actor.early, False)
    actor.frame_x, actor.frame_y, actor.frame_heading = frame[0], frame[1], frame[2]
    actor.path_from, actor.path_to, actor.direction = action.course_from, action.course_to, 1.0
    actor.s = station_due(cues, event, action, now) if action.speed_plan == code.KEEP_TIMES else action.course_start
    actor.start, actor.end, actor.d, actor.shift_from, actor.shift_to = 0.0, np.inf, 0.0, 0.0, 0.0
    _jump(cast, state, event.actor)


@kernel
def _ask_speed(state: Array, event: Any, action: Any) -> float:
    """Returns how long it takes."""
    actor, target = state[event.actor], speed_asked(action, state)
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
    event.mark = actor.odometer + (event.speed_from + target) / 2 * seconds + action.hold_metres
    return float(seconds)


@kernel
def begin(cast: ActorTables, cues: EventTables, state: Array, index: int, time: float, now: float) -> None:
    """An action takes over from the event that was in charge of the same thing."""
    event, action = cues.events[index], cues.actions[index]
    actor, event.speed_end, event.shift_end = state[event.actor], now, now
    if action.variable != NOBODY:
        old = cues.variables[action.variable, 0]
        cues.variables[action.variable] = (action.times * old + action.plus, old, now)
    if event.actor == len(state) - 1:
        return
    catch_up(actor, now - time)
    if action.behaviour != NOBODY:
        actor.behaviour = action.behaviour
    if action.course_from != NOBODY or not math.isnan(action.shift):
        older, actor.shift_by = cues.events[actor.shift_by], index
        older.shift_end = min(older.shift_end, now)
    if action.course_from != NOBODY:
        _take_course(cast, cues, state, event, action, now)
    if not math.isnan(action.shift):
        event.shift_end = _shift(cast, cues, state, actor, action, now)
    if action.lasts == 1:
        event.shift_end = np.inf
    if action.speed_plan != code.NO_CHANGE:
        older, actor.speed_by = cues.events[actor.speed_by], index
        older.speed_end = min(older.speed_end, now)
        event.speed_end = _begin_speed_plan(cast, cues, state, event, action, now)
    if action.turn_back:
        actor.direction, actor.speed = -actor.direction, 0.0


@kernel
def _begin_speed_plan(cast: ActorTables, cues: EventTables, state: Array, event: Any, action: Any, now: float) -> float:
    """Returns when it will be over, if that is known."""
    if action.speed_plan <= code.KEEP_PACE:
        seconds = _ask_speed(state, event, action) + action.hold_seconds
        return np.inf if action.speed_plan == code.KEEP_PACE or action.hold_metres else float(now + seconds)
    if action.speed_plan == code.KEEP_TIMES:
        return float(max(cues.timetables[action.times_to - 1, 0] + now * (not action.by_clock), now))
    if action.speed_plan == code.KEEP_SPACING and math.isnan(action.rate):
        state[event.actor].s += spacing_error(cast, state, event.actor, action)
        _jump(cast, state, event.actor)
        return np.inf if action.keep else now
    return np.inf


@kernel
def over_at(cues: EventTables, state: Array, index: int, time: float) -> float:
    """When a running event's own action ends, as far as that can be foreseen."""
    event, action = cues.events[index], cues.actions[index]
    actor, speed_end, shift_end = state[event.actor], event.speed_end, event.shift_end
    now, speed = time + actor.early, max(actor.speed, 1e-12)
    if math.isinf(speed_end) and action.speed_plan == code.SET_SPEED:
        speed_end = now + max(event.mark - actor.odometer, 0.0) / speed
    if math.isinf(shift_end):
        shift_end = now + max(action.course_length - actor.s, 0.0) / speed
    return float(max(speed_end, shift_end, event.started))


@kernel
def interrupt(cues: EventTables, state: Array, index: int, time: float, now: float) -> None:
    """The actor keeps the speed and the offset that it has come to."""
    event = cues.events[index]
    actor = state[event.actor]
    if actor.speed_by == index and event.speed_end > now:
        catch_up(actor, now - time)
        actor.target_speed, event.speed_end = actor.speed, now
    if actor.shift_by == index and event.shift_end > now:
        actor.shift_from = actor.shift_to = actor.d
