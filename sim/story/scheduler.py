"""Starts, ends and stops events, at their exact moments within a step."""

import numpy as np

from jaywalk.core.arrays import Array
from jaywalk.core.jit import kernel
from jaywalk.core.records import DEFAULT_STEP_SECONDS
from jaywalk.sim.actor_tables import ActorTables
from jaywalk.sim.story.actions import begin, interrupt, over_at
from jaywalk.sim.story.checks import EARLY, holds_from
from jaywalk.sim.story.event_tables import DONE, DORMANT, NOBODY, OVERRIDE, PARALLEL, RUNNING, WAITING, EventTables
from jaywalk.sim.story.speeds import sustain


@kernel
def _arm(cues: EventTables, index: int, moment: float) -> None:
    event = cues.events[index]
    event.status, event.armed = WAITING, moment
    for check in range(event.when_from, event.until_to):
        cues.checks[check].since = np.inf


@kernel
def _stop(cues: EventTables, state: Array, index: int, time: float, moment: float) -> None:
    for part in range(index, cues.events[index].last):
        event = cues.events[part]
        if event.status == RUNNING and part:
            interrupt(cues, state, part, time, moment)
        if event.status != DONE:
            event.status, event.stopped = DONE, moment


@kernel
def _may_start(cues: EventTables, state: Array, index: int, time: float, moment: float) -> bool:
    """Applies the event's priority to the other parts of its enclosing event."""
    event = cues.events[index]
    other = event.parent + 1
    while event.priority != PARALLEL and other < cues.events[event.parent].last:
        if cues.events[other].status == RUNNING and _done_at(cues, state, other, time) > moment:
            if event.priority != OVERRIDE:
                event.skipped = moment
                return False
            _stop(cues, state, other, time, moment)
        other = cues.events[other].last
    return True


@kernel
def _done_at(cues: EventTables, state: Array, index: int, time: float) -> float:
    moment, part = over_at(cues, state, index, time), index + 1
    while part < cues.events[index].last:
        event = cues.events[part]
        moment = max(moment, min(event.ended, event.stopped) if event.status == DONE else np.inf)
        part = event.last
    return moment


@kernel
def _look_at(cast: ActorTables, cues: EventTables, state: Array, index: int, step: int, end: float) -> bool:
    """Returns whether the event began or was stopped."""
    event, time = cues.events[index], step * DEFAULT_STEP_SECONDS
    if event.status == DORMANT and cues.events[event.parent].status == RUNNING:
        opener = cues.events[event.parent if event.previous == NOBODY else event.previous]
        if opener.runs or event.previous == NOBODY:
            _arm(cues, index, opener.started)
    if event.status not in (WAITING, RUNNING) or event.armed >= end - EARLY:
        return False
    stop = holds_from(cast, cues, state, event.until_from, event.until_to, event.armed, step, end)
    start = np.inf
    if event.status == WAITING:
        start = holds_from(cast, cues, state, event.when_from, event.when_to, event.armed, step, end)
    if start < stop and _may_start(cues, state, index, time, start):
        event.status, event.started, event.ended, event.stopped = RUNNING, start, np.inf, np.inf
        event.runs += 1
        for part in range(index + 1, event.last):
            cues.events[part].status, cues.events[part].runs = DORMANT, 0
        begin(cast, cues, state, index, time, start)
        return True
    if stop < np.inf:
        _stop(cues, state, index, time, stop)
    return stop < np.inf


@kernel
def _end_if_done(cues: EventTables, state: Array, index: int, time: float, end: float) -> bool:
    event = cues.events[index]
    moment = _done_at(cues, state, index, time) if event.status == RUNNING else np.inf
    if moment >= end - EARLY:
        return False
    event.status, event.ended = DONE, moment
    if event.runs < event.times:
        _arm(cues, index, time + DEFAULT_STEP_SECONDS)
    return True


@kernel
def fire(cast: ActorTables, cues: EventTables, state: Array, step: int, seconds: float) -> None:
    """Begin and end what is due in the first seconds of a step."""
    time, changed = step * DEFAULT_STEP_SECONDS, True
    while changed:
        changed = False
        for index in range(len(cues.events)):
            changed |= _look_at(cast, cues, state, index, step, time + seconds)
        for index in range(len(cues.events) - 1, 0, -1):
            changed |= _end_if_done(cues, state, index, time, time + seconds)


@kernel
def direct(cast: ActorTables, cues: EventTables, state: Array, step: int) -> bool:
    """Prepare the actors for a step. Returns whether the scenario's `until` ends the episode in it."""
    time = step * DEFAULT_STEP_SECONDS
    fire(cast, cues, state, step, DEFAULT_STEP_SECONDS)
    for row in range(len(state) - 1):
        index = state[row].speed_by
        if index > 0 and cues.events[index].speed_end > time + state[row].early:
            sustain(cast, cues, state, index, time, time + DEFAULT_STEP_SECONDS)
    return bool(cues.events[0].status == DONE)
