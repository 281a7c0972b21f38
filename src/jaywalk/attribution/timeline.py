"""When each stage caught up with one actor, and how wrong it was about it in the time that mattered."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from jaywalk.attribution.subject import BRAKING, intrusions
from jaywalk.core.arrays import Bools, Floats, Ints
from jaywalk.core.records import FORECAST_TIMES
from jaywalk.core.world.kinds import CATEGORY_OF_KIND
from jaywalk.loop.recording import DetectionLog, Perception, Recording
from jaywalk.metrics.reductions import mean

_LIKELY = 0.5
_MATTERING_SECONDS = 1.0


class Progress(NamedTuple):
    """(S,) how far the stack had got with one actor at each step. A stage that it lacks passes on what it gets."""

    in_view: Bools
    """The detection oracle or the real detector reported it."""
    detected: Bools
    tracked: Bools
    in_path: Bools
    """Modes with half of a forecast's probability put it in the ego's path."""

    @classmethod
    def of(cls, recording: Recording, actor: int) -> Self:
        """Read it from a recording that holds the stack's output."""
        perception, steps = _perception(recording), np.arange(len(recording.ego))
        rows = np.flatnonzero(perception.track_actor == actor)
        found = _first_reports(perception)
        detected = np.isin(steps, found.step[found.actor == actor])
        tracked = in_path = np.isin(steps, perception.track_step[rows])
        if not perception.stages:
            detected = tracked = in_path = recording.detectable[:, actor]
        if "prediction" in perception.stages:
            in_path = np.isin(steps, perception.track_step[rows[intrusions(recording, rows)[0] >= _LIKELY]])
        return cls(recording.detectable[:, actor] | detected, detected, tracked, in_path)


@dataclass(frozen=True)
class Timeline:
    """The stack's response to one actor. Times are in s from the episode's start, and None means never.

    The errors are those of the time that mattered, and None if there is nothing to measure in it. A box's tracks count
    as its detections too. What a stack leaves to its agent is None.
    """

    actor: str
    """The actor's kind and id."""
    visible: float | None
    """Its first evidence: when the detection oracle or the real detector first reported it."""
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
    mattered: tuple[float, float] | None
    """The time that mattered: the last second until the last moment to brake, as far as the actor was in view.

    If the repair is needed only before that, it is the repair's window instead.
    """
    frames: int
    """How many frames of that time it was in view in."""
    missed_share: float | None
    """The share of those frames that have no detection of it."""
    misclassified_share: float | None
    """The share of its detections that have the wrong class."""
    untracked_share: float | None
    """The share of the frames in which it was detected that have no track of it."""
    range_error: float | None
    """The mean error of its distance, m. Positive is too far."""
    position_error: float | None
    """The mean distance from its detections to its true centre, m."""
    velocity_error: float | None
    """The mean error of its track's velocity, m/s."""
    forecast_error: float | None
    """How far the most likely forecasts for the time of the contact were from where it was then, on average, m."""


def time_of(step: int | None, dt: float) -> float | None:
    """Return the time of a step, s."""
    return None if step is None else round(step * dt, 9)


def first_step(holds: Bools, start: int = 0) -> int | None:
    """Return the first step from `start` on at which something holds."""
    return next((int(step) + start for step in np.flatnonzero(holds[start:])), None)


def spell_start(holds: Bools, step: int, longest_gap: int = 0) -> int | None:
    """Return where the last spell that has begun by `step` began. A gap of up to so many steps does not end a spell."""
    steps = np.flatnonzero(holds[: step + 1])
    starts = steps[np.diff(steps, prepend=-longest_gap - 2) > longest_gap + 1]
    return int(starts[-1]) if len(starts) else None


def _perception(recording: Recording) -> Perception:
    assert recording.perception is not None
    return recording.perception


def _first_reports(perception: Perception) -> DetectionLog:
    """Return the detections, or else a box's tracks in their form."""
    if "detection" in perception.stages:
        return perception.detections
    tracks, count = perception.tracks, len(perception.track_step)
    return DetectionLog(
        step=perception.track_step,
        actor=perception.track_actor,
        category=tracks.category,
        score=np.ones(count),
        camera=np.zeros(count, np.int64),
        image_box=np.zeros((count, 4)),
        placed=np.ones(count, bool),
        position=tracks.position,
    )


def _braking_since(accels: Floats) -> int | None:
    return spell_start(accels <= BRAKING, len(accels)) if len(accels) and accels[-1] <= BRAKING else None


def _forecast_errors(recording: Recording, actor: int, rows: Ints) -> Floats:
    perception, last = _perception(recording), len(recording.ego) - 1
    errors = []
    for row in rows:
        ahead = (last - perception.track_step[row]) * recording.dt
        path = perception.forecasts.paths[row, perception.forecasts.weights[row].argmax()]
        knots, points = np.r_[0.0, FORECAST_TIMES], np.vstack([perception.tracks.position[row], path])
        if ahead <= knots[-1]:
            errors.append(
                np.hypot(*([np.interp(ahead, knots, axis) for axis in points.T] - recording.boxes[last, actor, :2]))
            )
    return np.array(errors)


def timeline_of(
    recording: Recording, actor: int, progress: Progress, last_step_to_brake: int | None, proved: range | None
) -> Timeline:
    """Read one actor's timeline from a recording. `proved` is the window in which a repair is needed, if any."""
    perception, dt = _perception(recording), recording.dt
    end = -1 if last_step_to_brake is None else last_step_to_brake
    start = end + 1 - round(_MATTERING_SECONDS / dt)
    if proved and proved.stop <= start:
        start, end = proved.start, proved.stop - 1
    seen = np.flatnonzero(progress.in_view[: end + 1])
    seen = seen[seen >= start]
    mattered = np.arange(seen[0], end + 1) if len(seen) else seen
    found = _first_reports(perception)
    found = found.select((found.actor == actor) & np.isin(found.step, mattered))
    placed, rows = found.select(found.placed), np.flatnonzero(perception.track_actor == actor)
    rows = rows[np.isin(perception.track_step[rows], mattered)]
    true, ego = recording.boxes[placed.step, actor, :2], recording.ego[placed.step, :2]
    velocity_errors = perception.tracks.velocity[rows] - recording.velocity[perception.track_step[rows], actor]
    visible, detected, tracked, in_path = (time_of(first_step(holds), dt) for holds in progress)
    does_track, does_forecast = "tracking" in perception.stages, "prediction" in perception.stages
    return Timeline(
        actor=recording.actor_label(actor),
        visible=visible,
        detected=detected if perception.stages else None,
        tracked=tracked if does_track else None,
        forecast_in_path=in_path if does_forecast else None,
        braked=time_of(_braking_since(recording.controls[:, 0]), dt),
        brakes_reached=time_of(_braking_since(recording.controls[:, 1]), dt),
        last_moment_to_brake=time_of(last_step_to_brake, dt),
        mattered=(round(int(seen[0]) * dt, 9), round(end * dt, 9)) if len(seen) else None,
        frames=len(seen),
        missed_share=mean(1.0 - progress.detected[seen]) if perception.stages else None,
        misclassified_share=mean(1.0 * (found.category != CATEGORY_OF_KIND[recording.kinds[actor]])),
        untracked_share=mean(1.0 - progress.tracked[np.unique(found.step)])
        if does_track and "detection" in perception.stages
        else None,
        range_error=mean(np.hypot(*(placed.position - ego).T) - np.hypot(*(true - ego).T)),
        position_error=mean(np.hypot(*(placed.position - true).T)),
        velocity_error=mean(np.hypot(*velocity_errors.T)) if does_track else None,
        forecast_error=mean(_forecast_errors(recording, actor, rows)) if does_forecast else None,
    )
