"""Slows a recorded actor's clock where an ego that drives differently would make the actor run into it.

An actor never leaves its recorded path. At each step it tries to go on, and then ever harder braking, against the
forecasts of the ego and of the actors that are later than itself. None needs more room than it had in the recording.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from jaywalk.core.arrays import Array, Floats, Ints
from jaywalk.core.geometry.boxes import box_gap
from jaywalk.core.geometry.frames import unrotate
from jaywalk.core.geometry.polyline import pose_at
from jaywalk.core.jit import kernel, tight_kernel
from jaywalk.sim.actor_tables import EGO_ROW
from jaywalk.sim.recorded_tracks import RecordedTracks, distance_at, set_box, speed_at

_SPACING, _SAMPLES = 0.2, 21
"""A forecast has this many samples, this far apart, s."""
SPEED, CLOCK_TIME = 5, 6
STATION = CLOCK_TIME
"""A forecast's columns after the ground box. The last is an actor's clock, s, or the ego's arc length, m."""
_ELSEWHERE = 0.5
"""An ego that is this far from the recorded one drives differently, m."""
_BRAKING = np.array([0.0, 0.125, 0.25, 0.4, 0.65, 1.0])
"""The shares of its hardest braking that an actor tries."""
_PASSING, _PASSING_SLOWLY, _WAITING = 0.4, 0.1, 1.0
"""The room that an actor needs to pass a body that moves or one that stands, and that it leaves when it waits, m."""
_STANDING_GAP, _HEADWAY = 1.0, 0.7
"""A follower's further room ahead, in m and in s."""
_STANDING, _SAME_WAY = 0.1, 0.85
_TOUCH_COST, _LEAST_GAIN = 1000.0, 0.02
_REACTION_SECONDS, _EGO_DECEL = 0.7, 6.0
"""An ego that reacts and brakes like this must be able to avoid an actor that comes into the scene."""


class _Scene(NamedTuple):
    recorded: RecordedTracks
    forecasts: Floats
    """(R + 1, `_SAMPLES`, 7) of the actors and the ego."""
    scratch: Floats
    """(2, 5)."""


@tight_kernel
def _next_rate(table: Floats, track: Any, clock: float, rate: float, accel: float, seconds: float) -> float:
    """Return the rate of an actor's clock after it has changed its speed at `accel`. It is never above 1."""
    recorded = speed_at(table, track, clock + rate * seconds)
    if (accel > 0.0 and rate == 1.0) or recorded < _STANDING / 2:
        return 1.0
    return min(max(rate * speed_at(table, track, clock) + accel * seconds, 0.0) / recorded, 1.0)


@tight_kernel
def _forecast_actor(forecast: Floats, table: Floats, track: Any, clock: float, rate: float, accel: float) -> None:
    for sample in range(_SAMPLES):
        set_box(forecast[sample], table, track, clock)
        forecast[sample, SPEED], forecast[sample, CLOCK_TIME] = rate * speed_at(table, track, clock), clock
        before, rate = rate, _next_rate(table, track, clock, rate, accel, _SPACING)
        clock += (before + rate) / 2 * _SPACING


@tight_kernel
def _forecast_ego(forecast: Floats, ego: Any, track: Any, route: Floats, accel: float, since: float) -> None:
    """The ego keeps its place beside the route, and changes its speed from the time `since` on."""
    station, speed = ego.s, ego.speed
    first_x, first_y, first_heading = pose_at(route, station, 0.0)
    for sample in range(_SAMPLES):
        x, y, heading = pose_at(route, station, 0.0)
        box = forecast[sample]
        box[0], box[1], box[2] = ego.x + x - first_x, ego.y + y - first_y, ego.heading + heading - first_heading
        box[3], box[4], box[SPEED], box[STATION] = track.length, track.width, speed, station
        before, speed = speed, max(speed + accel * min(max((sample + 1) * _SPACING - since, 0.0), _SPACING), 0.0)
        station += (before + speed) / 2 * _SPACING


@tight_kernel
def _ahead_of(body: Floats, other: Floats) -> float:
    """Return how far the centre of `other` is ahead of a body's, m."""
    return float(unrotate(other[0] - body[0], other[1] - body[1], math.cos(body[2]), math.sin(body[2]))[0])


@tight_kernel
def _conflict(scene: _Scene, actor: int, other: int, waits: bool) -> float:
    """Return how badly an actor's forecast conflicts with another's: 0 not at all, and `_TOUCH_COST` if they touch."""
    tracks, table = scene.recorded
    as_recorded, stretched, cost = scene.scratch[0], scene.scratch[1], 0.0
    for sample in range(1, _SAMPLES):
        own, theirs = scene.forecasts[actor, sample], scene.forecasts[other, sample]
        headway = _STANDING_GAP + _HEADWAY * own[SPEED]
        reach = (own[3] + own[4] + theirs[3] + theirs[4]) / 2 + _WAITING + headway
        if own[CLOCK_TIME] > tracks[actor].leaves or math.hypot(own[0] - theirs[0], own[1] - theirs[1]) > reach:
            continue
        set_box(as_recorded, table, tracks[other], own[CLOCK_TIME])
        had = box_gap(own, as_recorded) - _PASSING_SLOWLY
        # The corners of two bodies that cross may come closest between two samples.
        unsampled = min(own[SPEED], theirs[SPEED]) * abs(math.sin(own[2] - theirs[2])) * _SPACING / 2
        room = min((_WAITING if waits else _PASSING if theirs[SPEED] > _STANDING else _PASSING_SLOWLY) + unsampled, had)
        gap = box_gap(own, theirs)
        lacking = room - gap
        if math.cos(own[2] - theirs[2]) > _SAME_WAY and _ahead_of(own, theirs) > (own[3] + theirs[3]) / 2:
            extra = min(headway, max(had - _WAITING, 0.0))
            stretched[0], stretched[1] = own[0] + extra / 2 * math.cos(own[2]), own[1] + extra / 2 * math.sin(own[2])
            stretched[2], stretched[3], stretched[4] = own[2], own[3] + extra, own[4]
            if box_gap(stretched, theirs) < 0.0:
                lacking = max(lacking, extra + room - gap)
        if lacking <= 0.0:
            continue
        is_run_into = theirs[SPEED] > _STANDING and _ahead_of(theirs, own) > theirs[3] / 2
        is_early = other == EGO_ROW and theirs[STATION] > distance_at(table, tracks[other], own[CLOCK_TIME])
        if is_run_into and is_early and not cost:
            # The actor went first in the recording. It is for the ego to wait.
            return 0.0
        if gap < min(had, 0.0):
            return _TOUCH_COST * (_SAMPLES - sample) + (0.0 if is_run_into else own[SPEED])
        cost += lacking
    return cost


@tight_kernel
def _choose(scene: _Scene, actor: int, clock: float, rate: float, others: Ints) -> tuple[float, float]:
    """Return the gentlest acceleration with the least conflict, and that conflict. The forecast is left at it."""
    track, table, forecast = scene.recorded.tracks[actor], scene.recorded.table, scene.forecasts[actor]
    best, least = track.accel, np.inf
    for choice in range(len(_BRAKING) + 1):
        accel = -_BRAKING[choice - 1] * track.decel if choice else track.accel
        _forecast_actor(forecast, table, track, clock, rate, accel)
        cost = 0.0
        for other in others:
            cost += _conflict(scene, actor, other, choice > 0)
        if not cost:
            return accel, 0.0
        if cost < least - _LEAST_GAIN:
            best, least = accel, cost
    _forecast_actor(forecast, table, track, clock, rate, best)
    return best, least


@tight_kernel
def _is_unavoidable(scene: _Scene, actor: int, clock: float, braking: Floats) -> bool:
    """Tell whether an actor that entered now would be on top of the ego, or closer than it can stop for.

    That does not count if it was about as close ahead of the recorded ego.
    """
    tracks, table = scene.recorded
    box, recorded_ego = scene.scratch[0], scene.scratch[1]
    set_box(box, table, tracks[actor], clock)
    set_box(recorded_ego, table, tracks[EGO_ROW], clock)
    gap = box_gap(box, braking[0])
    if _ahead_of(recorded_ego, box) > 0.0 and gap > max(box_gap(box, recorded_ego) - _WAITING, 0.0):
        return False
    for sample in range(_SAMPLES):
        set_box(box, table, tracks[actor], clock + sample * _SPACING)
        if box_gap(box, braking[sample]) < _PASSING:
            return True
        if not braking[sample, SPEED]:
            break
    return False


@kernel
def advance_clocks(recorded: RecordedTracks, clocks: Array, ego: Any, route: Floats, time: float, dt: float) -> None:
    """Advance the actors' (R,) `CLOCK` records from `time` by `dt`, in place. `ego` is its `STATE` record at `time`."""
    tracks, table = recorded
    scene = _Scene(recorded, np.empty((len(tracks), _SAMPLES, 7)), np.empty((2, 5)))
    braking, recorded_ego, delays = np.empty((_SAMPLES, 7)), np.empty(5), np.empty(len(clocks))
    _forecast_ego(scene.forecasts[EGO_ROW], ego, tracks[EGO_ROW], route, min(ego.accel, 1.0), 0.0)
    _forecast_ego(braking, ego, tracks[EGO_ROW], route, -_EGO_DECEL, _REACTION_SECONDS)
    for row in range(len(clocks)):
        delays[row] = clocks[row].delay
    # The ego, and then the actors from the latest on. Each waits only for those before it, so there is no deadlock.
    late, count = np.full(len(tracks), EGO_ROW), 1
    for latest in np.argsort(-delays, kind="mergesort"):
        actor = int(latest)
        track, own = tracks[actor], clocks[actor]
        clock, accel, cost = time - own.delay, track.accel, 0.0
        if not track.enters - 1e-6 <= clock + dt * own.rate <= track.leaves + 1e-6:
            own.present = False
            continue
        set_box(recorded_ego, table, tracks[EGO_ROW], clock)
        is_elsewhere = math.hypot(ego.x - recorded_ego[0], ego.y - recorded_ego[1]) > _ELSEWHERE
        others = late[1 - is_elsewhere : count]
        moves = distance_at(table, track, clock + _SAMPLES * _SPACING) > distance_at(table, track, clock)
        if track.gives_way and (own.delay or (len(others) and (moves or not own.present))):
            accel, cost = _choose(scene, actor, clock, own.rate, others)
        if not own.present:
            own.present = cost < _TOUCH_COST and not (is_elsewhere and _is_unavoidable(scene, actor, clock, braking))
            continue
        before, own.rate = own.rate, _next_rate(table, track, clock, own.rate, accel, dt)
        own.delay += (1.0 - (before + own.rate) / 2) * dt
        if own.delay:
            late[count], count = actor, count + 1
