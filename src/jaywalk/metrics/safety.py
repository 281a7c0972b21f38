"""What an episode cost: contact and harm, near misses, needless braking and time. docs/metrics.md defines them."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from jaywalk.core.arrays import Floats
from jaywalk.core.errors import InputError
from jaywalk.core.geometry.boxes import box_gap, time_to_touch
from jaywalk.core.geometry.polyline import pose_at
from jaywalk.core.jit import kernel
from jaywalk.core.world.kinds import KIND_NAMES, Kind
from jaywalk.loop.closed_loop import SUCCESSES
from jaywalk.loop.recording import Recording
from jaywalk.metrics.conduct import assess_conduct
from jaywalk.metrics.reductions import least

Harm = Callable[[str, float], float]
"""From the kind of the actor that was hit, such as "child", and the impact speed in m/s."""

HARD_BRAKING, _BRAKING = 4.0, 1.0
_NEEDED_WITHIN, _NEEDED_SECONDS = 0.5, 4.0
"""Braking was needed if, unbraked, the ego would have come this close to an actor, m, within this time, s."""
_AS_RECORDED = 2.5
"""It was also needed if the set speed a second later is this far under the speed, m/s."""
_CROSSING = math.sin(math.radians(30))
_MOVING = 0.2


def fatality_risk(kind: str, impact_speed: float) -> float:
    """Return the probability of death by Rosén and Sander's (2009) curve for adults hit by a car's front.

    Two vehicles share the change of speed.
    """
    kph = 3.6 * impact_speed / (2 if Kind[kind.upper()] >= Kind.CAR else 1)
    return 1 / (1 + math.exp(6.9 - 0.09 * kph))


@dataclass(frozen=True)
class Safety:
    """The outcome of one episode, and how safe and comfortable it was. None means that a figure is undefined."""

    ending: str
    """`goal` and `finished` are successes; `contact`, `off_road`, `stalled` and `timeout` are unsafe outcomes."""
    collided: bool
    """Whether the ego touched an actor."""
    time: float
    """When the episode ended, or the moment of contact, s."""
    at_fault: bool
    """Whether there was a contact that counts as the ego's fault."""
    actor: str | None
    """The kind and id of the actor that was hit."""
    impact_speed: float | None
    """The closing speed at contact, m/s."""
    impact_offset: float | None
    """How far left of the ego's centre line the centre of the actor's box was at contact, m."""
    harm: float
    """The harm function's value for the contact, by default the probability of death. It is 0 without one."""
    min_gap: float | None
    """The least distance between the ego and any actor, m."""
    min_ttc: float | None
    """The least time to collision, s."""
    min_pet: float | None
    """The least post-encroachment time with an actor that crossed the ego's path, s."""
    hard_brakes: int
    """How many times the car braked at 4 m/s² or more."""
    needless_brakes: int
    """How many of those had no reason: without them the ego would have passed everybody safely."""
    peak_decel: float
    """The strongest deceleration, m/s²."""
    rms_jerk: float
    """The root mean square of the jerk, m/s³."""
    time_lost: float
    """How much longer the distance took than it would at the set speed, or than it did in a recorded drive, s."""
    completion: float
    """The share of the route that was driven; 1 for a success."""
    red_lights: int
    """How many red lights the ego ran."""
    brake_ttc: float | None
    """The time to collision when braking first reached the vehicle with one defined, s."""
    speeding: float
    """The most by which the ego exceeded its set speed, m/s. It is 0 within 5 % or 2 km/h of that speed."""
    dawdling: float
    """How far under its set speed the ego usually drove with a clear way ahead, m/s. It is 0 within 10 % or 2 km/h."""
    lane_departure: float
    """How far the ego strayed from its route with nothing in its way, m. It is 0 within 1 m."""


def harm_of(recording: Recording, harm: Harm = fatality_risk) -> float:
    """Return the harm of an episode's contact, or 0 without one."""
    if (contact := recording.outcome.contact) is None:
        return 0.0
    value = float(harm(KIND_NAMES[recording.instance.actors[contact.actor].kind], contact.impact_speed))
    if not math.isfinite(value):
        raise InputError(f"the harm function gave {value} for {contact.impact_speed:.1f} m/s.")
    return value


def assess_safety(recording: Recording, harm: Harm = fatality_risk) -> Safety:
    """Work out an episode's safety figures from its recording."""
    outcome, contact, route = recording.outcome, recording.outcome.contact, recording.setup.route
    speed, accel, station = recording.ego[:, 3], recording.ego[:, 4], recording.ego[:, 6]
    hard, needless = count_hard_brakes(recording)
    driven, times = float(station[-1] - station[0]), times_to_collision(recording)
    braking = np.flatnonzero((recording.controls[:, 1] <= -_BRAKING) & np.isfinite(times[:-1]))
    front = station + recording.setup.vehicle.length / 2
    crossed = ((signal, np.interp(s, front, recording.times)) for s, signal in route.stops if front[0] < s < front[-1])
    return Safety(
        ending=outcome.ending,
        collided=contact is not None,
        time=outcome.time,
        at_fault=bool(contact and contact.at_fault),
        actor=contact and recording.actor_label(contact.actor),
        impact_speed=contact and contact.impact_speed,
        impact_offset=contact and contact.left,
        harm=harm_of(recording, harm),
        min_gap=least(recording.gaps),
        min_ttc=least(times),
        min_pet=None
        if contact
        else least(_encroachment_times(recording.ego_boxes, recording.boxes, recording.velocity, recording.dt)),
        hard_brakes=hard,
        needless_brakes=needless,
        peak_decel=max(0.0, -float(accel.min())),
        rms_jerk=float(np.sqrt(np.mean(np.diff(accel, prepend=0.0) ** 2 * (speed > 0))) / recording.dt),
        time_lost=round(_time_lost(recording, driven), 6) + 0.0,
        completion=1.0 if outcome.ending in SUCCESSES else min(max(driven / (route.goal - route.start), 0.0), 1.0),
        red_lights=sum(signal.is_red(float(time)) for signal, time in crossed),
        brake_ttc=float(times[braking[0]]) if len(braking) else None,
        **assess_conduct(recording)._asdict(),
    )


def _time_lost(recording: Recording, driven: float) -> float:
    route, time = recording.setup.route, float(recording.times[-1])
    if route.profile:
        return route.profile.lateness(time, route.start + driven)
    return time - driven / route.speed if route.speed else 0.0


def times_to_collision(recording: Recording) -> Floats:
    """Return (S,) the time to collision at each step, if all keep their velocity, s. It may be infinite."""
    return _times_to_collision(recording.ego_boxes, recording.ego[:, 3].copy(), recording.boxes, recording.velocity)


@kernel
def _times_to_collision(ego: Floats, speed: Floats, boxes: Floats, velocity: Floats) -> Floats:
    times = np.full(len(ego), np.inf)
    for step in range(len(ego)):
        vx, vy = speed[step] * math.cos(ego[step, 2]), speed[step] * math.sin(ego[step, 2])
        for actor in range(boxes.shape[1]):
            relative = velocity[step, actor, 0] - vx, velocity[step, actor, 1] - vy
            times[step] = min(times[step], time_to_touch(ego[step], boxes[step, actor], *relative))
    return times


@kernel
def _near(first: Floats, second: Floats, margin: float) -> bool:
    reach = (first[3] + first[4] + second[3] + second[4]) / 2 + margin
    return abs(first[0] - second[0]) < reach and abs(first[1] - second[1]) < reach and box_gap(first, second) <= margin


@kernel
def _encroachment_times(ego: Floats, boxes: Floats, velocity: Floats, dt: float) -> Floats:
    """(N,) for each actor that crossed the ego's way, the least time between their being on the same spot, s."""
    times = np.full(boxes.shape[1], np.inf)
    for actor in range(boxes.shape[1]):
        for step in range(len(ego)):
            vx, vy = velocity[step, actor, 0], velocity[step, actor, 1]
            if math.hypot(vx, vy) < _MOVING:
                continue
            reach = int(min(times[actor] / dt, len(ego)))
            for other in range(max(step - reach, 0), min(step + reach + 1, len(ego))):
                if _near(ego[other], boxes[step, actor], 0.0):
                    across = abs(vy * math.cos(ego[other, 2]) - vx * math.sin(ego[other, 2]))
                    if across > _CROSSING * math.hypot(vx, vy):
                        times[actor] = min(times[actor], abs(other - step) * dt)
    return times


def count_hard_brakes(recording: Recording) -> tuple[int, int]:
    """Return how many times the car braked hard, and how many of those were needless."""
    needless = hard_brakes(recording)
    return len(needless), sum(needless.values())


def hard_brakes(recording: Recording) -> dict[int, bool]:
    """Return the step at which each spell of hard braking began, and whether it was needless."""
    accel, route, dt = recording.ego[:, 4], recording.setup.route, recording.dt
    braking = accel < -0.3
    began = np.maximum.accumulate(np.where(braking, 0, np.arange(len(accel))))
    onsets = np.unique(began[accel <= -HARD_BRAKING]).tolist()
    needless = {}
    for step in onsets:
        speed, station = recording.ego[step, [3, 6]]
        reach = station + speed * _NEEDED_SECONDS
        for_signal = any(station < s < reach and signal.light(step * dt) for s, signal in route.stops)
        unbraked = (route.line.table, station, speed, recording.ego_boxes[step].copy())
        # On a recorded drive, the set speed itself may fall that fast.
        as_recorded = (
            route.profile is not None and route.set_speed(step * dt + 1, station + speed) < speed - _AS_RECORDED
        )
        needless[step] = not (for_signal or as_recorded) and not _would_come_close(
            *unbraked, recording.boxes[step:], recording.velocity[-1], dt
        )
    return needless


@kernel
def _would_come_close(
    route: Floats, station: float, speed: float, ego: Floats, boxes: Floats, last_velocity: Floats, dt: float
) -> bool:
    """Actors do as recorded, and hold their velocity beyond the recording's end."""
    for step in range(round(_NEEDED_SECONDS / dt)):
        ego[:3] = pose_at(route, station + speed * step * dt, 0.0)
        known = min(step, len(boxes) - 1)
        then = boxes[known].copy()
        then[:, :2] += (step - known) * dt * last_velocity
        for box in then:
            if _near(ego, box, _NEEDED_WITHIN):
                return True
    return False
