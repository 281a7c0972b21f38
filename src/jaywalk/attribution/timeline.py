"""When each stage caught up with one actor, and how wrong it was about it."""

from dataclasses import dataclass

import numpy as np

from jaywalk.agents.corridor import corridor
from jaywalk.core.arrays import Floats, Ints
from jaywalk.core.records import Context, Ego
from jaywalk.loop.recording import Recording
from jaywalk.metrics.reductions import mean

_IN_PATH = 0.2
_BRAKING = -2.0


@dataclass(frozen=True)
class Timeline:
    """The stack's response to one actor. Times are in s from the episode's start, and None means never."""

    actor: str
    """The actor's kind and id."""
    visible: float | None
    """When the rig could first see it."""
    detected: float | None
    """When it was first detected."""
    tracked: float | None
    """When it first had a track."""
    forecast_in_path: float | None
    """When a forecast first put it in the ego's path."""
    braked: float | None
    """When the agent first asked for 2 m/s² or more, in the spell of braking that lasted until the end."""
    brakes_reached: float | None
    """When that command, after the latency, reached the vehicle."""
    last_moment_to_brake: float | None
    """The latest time from which full braking, with no latency, avoids it."""
    missed_share: float | None
    """The share of the steps at which it was visible that have no detection of it."""
    untracked_share: float | None
    """The share of the steps at which it was detected that have no track of it."""
    range_error: float | None
    """The mean error of its distance, m. Positive is too far."""
    velocity_error: float | None
    """The mean error of its track's velocity, m/s."""


def _time(steps: Ints | list[int], dt: float) -> float | None:
    return round(int(steps[0]) * dt, 9) if len(steps) else None


def _braking_since(accels: Floats, dt: float) -> float | None:
    began = np.flatnonzero(accels > _BRAKING).max(initial=-1) + 1
    return _time([int(began)] if began < len(accels) else [], dt)


def _forecast_in_path(recording: Recording, rows: Ints) -> list[int]:
    """The first step at which modes with half the probability put the actor in the ego's strip, ahead of it."""
    perception = recording.perception
    assert perception is not None
    for row in rows:
        step, one = int(perception.track_step[row]), np.array([row])
        context = Context(step * recording.dt, Ego(*recording.ego[step]), recording.frames[0], recording.setup)
        ahead = corridor(perception.tracks.select(one), perception.forecasts.select(one), context)
        if ahead.weight @ ((ahead.clearance < _IN_PATH) & (ahead.far > 0)).any(axis=1) >= 0.5:
            return [step]
    return []


def timeline_of(recording: Recording, actor: int, last_step_to_brake: int | None) -> Timeline:
    """Read one actor's timeline from a recording that holds the stack's output."""
    perception = recording.perception
    assert perception is not None
    visible = np.flatnonzero(recording.visible[:, actor])
    found = perception.detections.select(perception.detections.actor == actor)
    rows = np.flatnonzero(perception.track_actor == actor)
    tracked = perception.track_step[rows]

    def ranges(places: Floats, steps: Ints) -> Floats:
        distances: Floats = np.hypot(*(places - recording.ego[steps, :2]).T)
        return distances

    placed = found.select(found.placed)
    return Timeline(
        actor=recording.actor_label(actor),
        visible=_time(visible, recording.dt),
        detected=_time(found.step, recording.dt),
        tracked=_time(tracked, recording.dt),
        forecast_in_path=_time(_forecast_in_path(recording, rows), recording.dt),
        braked=_braking_since(recording.controls[:, 0], recording.dt),
        brakes_reached=_braking_since(recording.controls[:, 1], recording.dt),
        last_moment_to_brake=_time([] if last_step_to_brake is None else [last_step_to_brake], recording.dt),
        missed_share=mean(1.0 - np.isin(visible, found.step)),
        untracked_share=mean(1.0 - np.isin(found.step, tracked)),
        range_error=mean(
            ranges(placed.position, placed.step) - ranges(recording.boxes[placed.step, actor, :2], placed.step)
        ),
        velocity_error=mean(np.hypot(*(perception.tracks.velocity[rows] - recording.velocity[tracked, actor]).T)),
    )
