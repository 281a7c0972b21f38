"""When each stage caught up with one actor, and how wrong it was about it."""

from dataclasses import dataclass

import numpy as np

from jaywalk.agents.corridor import corridor
from jaywalk.core.arrays import Floats, Ints
from jaywalk.core.records import DEFAULT_STEP_SECONDS, Context, Ego
from jaywalk.loop.recording import Recording
from jaywalk.metrics.reductions import mean

_IN_PATH = 0.2
_BRAKING = -2.0


@dataclass(frozen=True)
class Timeline:
    """Times are s from the episode's start; None is never."""

    actor: str
    visible: float | None
    detected: float | None
    tracked: float | None
    forecast_in_path: float | None
    braked: float | None
    """When the agent first asked for 2 m/s² or more, in the spell of braking that lasted until the end."""
    brakes_reached: float | None
    """When that command, after the latency, reached the vehicle."""
    last_moment_to_brake: float | None
    missed_share: float | None
    """Of the steps at which it was visible, those without a detection."""
    untracked_share: float | None
    """Of the steps at which it was detected, those without a track."""
    range_error: float | None
    """Mean, m. Positive is too far."""
    velocity_error: float | None


def _time(steps: Ints | list[int]) -> float | None:
    return round(int(steps[0]) * DEFAULT_STEP_SECONDS, 9) if len(steps) else None


def _braking_since(accels: Floats) -> float | None:
    began = np.flatnonzero(accels > _BRAKING).max(initial=-1) + 1
    return _time([int(began)] if began < len(accels) else [])


def _forecast_in_path(recording: Recording, rows: Ints) -> list[int]:
    """The first step at which modes with half the probability put the actor in the ego's strip, ahead of it."""
    perception = recording.perception
    assert perception is not None
    for row in rows:
        step, one = int(perception.track_step[row]), np.array([row])
        context = Context(step * DEFAULT_STEP_SECONDS, Ego(*recording.ego[step]), recording.frames[0], recording.setup)
        ahead = corridor(perception.tracks.select(one), perception.forecasts.select(one), context)
        if ahead.weight @ ((ahead.clearance < _IN_PATH) & (ahead.far > 0)).any(axis=1) >= 0.5:
            return [step]
    return []


def timeline_of(recording: Recording, actor: int, last_step_to_brake: int | None) -> Timeline:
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
        visible=_time(visible),
        detected=_time(found.step),
        tracked=_time(tracked),
        forecast_in_path=_time(_forecast_in_path(recording, rows)),
        braked=_braking_since(recording.controls[:, 0]),
        brakes_reached=_braking_since(recording.controls[:, 1]),
        last_moment_to_brake=_time([] if last_step_to_brake is None else [last_step_to_brake]),
        missed_share=mean(1.0 - np.isin(visible, found.step)),
        untracked_share=mean(1.0 - np.isin(found.step, tracked)),
        range_error=mean(
            ranges(placed.position, placed.step) - ranges(recording.boxes[placed.step, actor, :2], placed.step)
        ),
        velocity_error=mean(np.hypot(*(perception.tracks.velocity[rows] - recording.velocity[tracked, actor]).T)),
    )
