"""The time that the stack had to respond to the victim, where that time went, and how the agent braked."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from jaywalk.attribution.reference_driver import avoids_by_holding, on_collision_course
from jaywalk.attribution.reruns import Reruns
from jaywalk.attribution.subject import BRAKING
from jaywalk.attribution.timeline import Progress, first_step, spell_start
from jaywalk.core.arrays import Bools
from jaywalk.core.records import Ego
from jaywalk.loop.recording import Recording
from jaywalk.sim.embedded.chassis import GRAVITY

LINKS = ("detect", "confirm", "forecast", "decide")
_HARD = 0.75
"""A command of this share of what the brakes and the grip allow counts as full braking."""
_GLIMPSE_SECONDS, _DROPOUT_SECONDS = 0.5, 0.3
"""An actor that is out of view, or undetected, for longer than this has to be found again."""
_WRONG = 1.0
"""A track that is off by more than this, in m or in m/s, excuses what the agent made of it."""
_NEAR_MISS, _RECALLED_SECONDS = 0.3, 3.0

Had = Literal["no track", "a wrong track", "a track", "a forecast out of the path", "a forecast in the path", "frames"]


@dataclass(frozen=True)
class EasingOff:
    """The agent braked hard enough, and early enough, and then let go."""

    braked: float
    """When it began to brake, s."""
    decel: float
    """The deceleration that avoids the crash if it is held, m/s²."""
    eased: float
    """When it asked for less than three quarters of that, s."""
    had: Had
    """What the stack gave it of the victim then."""


@dataclass(frozen=True)
class Response:
    """The chain from the moment when the victim could be seen as a threat until full braking. Times are in s."""

    start: float | None
    """That moment, or None if the victim was never in view."""
    since: Literal["in view", "on a collision course"]
    """Which of the two came last, and so fixes `start`."""
    available: float | None
    """From `start` until the last moment to brake. It is negative if that came first, and None if there is none."""
    delays: dict[str, float]
    """The time taken to `detect`, `confirm`, `forecast` and `decide`, for as far as the stack got."""
    stalled: tuple[int, int] | None
    """If it got no further than some link: in how many frames it had that link, and of how many."""
    latency: float
    """The time from a command until it reached the vehicle, with all faults and the system's own."""
    saving: float | None
    """How much sooner full braking had to reach the vehicle. It is None if it never came, or came in time."""
    hardest: float
    """The strongest deceleration that the agent asked for from `start` on, m/s²."""
    easing_off: EasingOff | None
    """Set if the agent braked in time, and then eased off."""


def _threat_start(recording: Recording, actor: int, by: int) -> int:
    """Return when the actor got on a collision course that it was still on at step `by`, or else the next time."""

    def threatens(step: int) -> bool:
        motion = recording.boxes[step, actor], recording.velocity[step, actor]
        return on_collision_course(recording.setup, Ego(*recording.ego[step]), *motion, margin=_NEAR_MISS)

    if not threatens(by):
        return next(filter(threatens, range(by, len(recording.ego))), by)
    return next((step + 1 for step in reversed(range(by)) if not threatens(step)), 0)


def _chain_to(command: int, progress: Progress, start: int, dt: float) -> list[int]:
    """Return the steps of the detection, the track and the forecast that led to a command, and that of the command."""
    steps = [command]
    for holds, gap in ((progress.in_path, 0), (progress.tracked, 0), (progress.detected, round(_DROPOUT_SECONDS / dt))):
        # An agent that reads the sensors can brake without a link.
        began = spell_start(holds, steps[0], gap)
        steps.insert(0, steps[0] if began is None else max(began, start))
    return steps


def _chain_from(start: int, progress: Progress) -> list[int]:
    """Return the steps of the detection, the track and the forecast, as far as each held for most of the time left."""
    steps = [start]
    for holds in progress[1:]:
        if (began := first_step(holds, steps[-1])) is None or holds[began:].mean() < 0.5:
            break
        steps.append(began)
    return steps[1:]


def _count(holds: Bools) -> tuple[int, int]:
    return int(holds.sum()), len(holds)


def _had(recording: Recording, actor: int, progress: Progress, step: int) -> Had:
    """Say what the stack gave the agent of an actor at a step. A wrong track is far off in position or in velocity."""
    perception = recording.perception
    assert perception is not None
    if not perception.stages:
        return "frames"
    if not progress.tracked[step]:
        return "no track"
    tracks = perception.tracks.select((perception.track_step == step) & (perception.track_actor == actor))
    errors = [tracks.position - recording.boxes[step, actor, :2]]
    if "tracking" in perception.stages:
        errors.append(tracks.velocity - recording.velocity[step, actor])
    if (np.linalg.norm(errors, axis=2).max(axis=0) > _WRONG).all():
        return "a wrong track"
    if "prediction" not in perception.stages:
        return "a track"
    return "a forecast in the path" if progress.in_path[step] else "a forecast out of the path"


def _easing_off(reruns: Reruns, actor: int, progress: Progress, first: int, last: int) -> EasingOff | None:
    recording = reruns.original.recording
    (commanded, applied, _), dt = recording.controls.T, recording.dt
    if last < first or applied[peak := first + int(applied[first : last + 1].argmin())] > BRAKING:
        return None
    began = spell_start(commanded <= BRAKING, peak) or 0
    strongest = began + int(commanded[began : peak + 1].argmin())
    eased = first_step(commanded > _HARD * applied[peak], strongest)
    if eased is None or not avoids_by_holding(reruns, recording, actor, peak):
        return None
    had = _had(recording, actor, progress, eased)
    return EasingOff(round(began * dt, 9), -float(applied[peak]), round(eased * dt, 9), had)


def response_to(reruns: Reruns, actor: int, progress: Progress, last_step_to_brake: int | None) -> Response:
    """Work out the response to the actor that was hit in the original episode."""
    recording = reruns.original.recording
    commanded, dt, end = recording.controls[:, 0], recording.dt, len(recording.ego) - 1
    limit = min(recording.setup.vehicle.max_decel, recording.weather_at(end).friction * GRAVITY)
    braking_since = spell_start(commanded <= BRAKING, end) if len(commanded) and commanded[-1] <= BRAKING else None
    command = None if braking_since is None else first_step(commanded <= -_HARD * limit, braking_since)
    last = end if last_step_to_brake is None else last_step_to_brake
    latency = float(recording.latencies[min(last if command is None else command, end - 1)]) if end else 0.0

    in_view = spell_start(progress.in_view, end if command is None else command, round(_GLIMPSE_SECONDS / dt))
    if in_view is None and (in_view := first_step(progress.in_view)) is None:
        return Response(
            None, "in view", None, {}, None, latency, None, -min(float(commanded.min(initial=0)), 0.0), None
        )
    threat = _threat_start(recording, actor, min(last, end if braking_since is None else braking_since))
    start = max(in_view, threat if command is None else min(threat, command))
    # A car that brakes for a victim that it never tracks owes that to no link of the chain.
    if command is None or not progress.tracked.any():
        steps = _chain_from(start, progress)
    else:
        steps = _chain_to(max(command, start), progress, start, dt)
    late = None if command is None or last_step_to_brake is None else round((command - last) * dt + latency, 9)
    return Response(
        start=round(start * dt, 9),
        since="in view" if start == in_view else "on a collision course",
        available=None if last_step_to_brake is None else round((last - start) * dt, 9),
        delays={name: round(int(took) * dt, 9) for name, took in zip(LINKS, np.diff([start, *steps]), strict=False)},
        stalled=None if len(steps) >= len(LINKS) - 1 else _count(progress[1 + len(steps)][(steps or [start])[-1] :]),
        latency=latency,
        saving=late if late and late > 0 else None,
        hardest=-min(float(commanded[start:].min(initial=0)), 0.0),
        easing_off=None
        if last_step_to_brake is None
        else _easing_off(
            reruns, actor, progress, max(first_step(progress.in_view) or 0, last - round(_RECALLED_SECONDS / dt)), last
        ),
    )
