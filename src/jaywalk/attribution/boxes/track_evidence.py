"""The sentences of a story that describe a box's tracks: when they began, and what was wrong with one at a brake."""

import numpy as np

from jaywalk.attribution.phrases import length, seconds, sentence
from jaywalk.attribution.subject import Subject, intrusions
from jaywalk.attribution.timeline import Timeline
from jaywalk.core.arrays import Ints
from jaywalk.core.geometry.frames import as_points
from jaywalk.core.world.kinds import Category
from jaywalk.loop.recording import Recording
from jaywalk.sim.simulator import NO_ACTOR

_LATE_SECONDS, _LEAD_SECONDS = 0.15, 1.0
_BESIDE, _IN_LINE, _FARTHEST = 3.0, np.radians(3), 15.0
"""A track may be meant for an actor if it is this near, m, or within this angle of it and no farther off than that."""
_MOVING, _TRAILING = 0.5, 0.3
"""A track trails an actor of that speed, m/s, if a delay explains all but this part of its position error."""


def late_track(recording: Recording, victim: Subject) -> str | None:
    """Say how long after its first evidence the victim got a track, if it got one late or never."""
    perception, times = recording.perception, recording.times
    assert perception is not None
    steps, actor = perception.track_step[perception.track_actor == victim.actor], recording.actor_label(victim.actor)

    def place(step: int) -> str:
        distance = np.hypot(*(recording.boxes[step, victim.actor, :2] - recording.ego[step, :2]))
        return f"at {seconds(times[step])} s, {distance:.0f} m away"

    if not recording.detectable[:, victim.actor].any():
        return None
    shown = f"the sensors first showed {actor} {place(victim.first_step)}"
    if not len(steps):
        return sentence(f"{shown}, and it never got a track")
    is_late = times[steps[0]] - times[victim.first_step] > _LATE_SECONDS
    return sentence(f"{shown}, and its first track came {place(steps[0])}") if is_late else None


def _rows_that_mattered(recording: Recording, actor: int, line: Timeline) -> Ints:
    perception = recording.perception
    assert perception is not None
    first, last = np.rint(np.divide(line.mattered or (-1, -1), recording.dt))
    steps = perception.track_step
    return np.flatnonzero((perception.track_actor == actor) & (first <= steps) & (steps <= last))


def unmatched_track(recording: Recording, victim: Subject, line: Timeline) -> str | None:
    """Tell of a false track that may have been meant for a victim that had none in the time that mattered."""
    perception, rows = recording.perception, _rows_that_mattered(recording, NO_ACTOR, line)
    assert perception is not None
    steps, tracks = perception.track_step[rows], perception.tracks.select(rows)
    ego, true = as_points(recording.ego[steps, :2]), as_points(recording.boxes[steps, victim.actor, :2])
    places = as_points(tracks.position)
    apart, in_line = np.abs(places - true), np.abs(np.angle((places - ego) * np.conj(true - ego))) < _IN_LINE
    near = np.flatnonzero(apart < np.where(in_line, _FARTHEST, _BESIDE))
    if line.missed_share != 1 or 2 * len(np.unique(steps[near])) <= line.frames:
        return None
    row = near[apart[near].argmin()]
    return (
        f"A track of the class {Category(tracks.category[row]).name.lower()} lay {length(apart[row])} from it then, "
        "and counts as false. If that was meant for the victim, check its class and its position."
    )


def trailing_track(recording: Recording, victim: Subject, line: Timeline) -> str | None:
    """Say so if the victim's track was where the victim had been a moment before, as a box's own delay would put it."""
    perception, rows = recording.perception, _rows_that_mattered(recording, victim.actor, line)
    assert perception is not None
    steps = perception.track_step[rows]
    velocity = as_points(recording.velocity[steps, victim.actor])
    if not len(rows) or np.abs(velocity).min() < _MOVING:
        return None
    behind = as_points(recording.boxes[steps, victim.actor, :2] - perception.tracks.position[rows]) / velocity
    if (delay := float(behind.real.mean())) < _LATE_SECONDS or np.abs(behind - delay).mean() > _TRAILING * delay:
        return None
    return f"That is about where it had been {delay:.1f} s before, so the box's output may be that old."


def error_before_brake(recording: Recording, subject: Subject, term: str) -> str | None:
    """Give one kind of error of the track that set off a needless brake, in the second before the car slowed."""
    perception, onset = recording.perception, subject.brake_step
    assert perception is not None
    assert onset is not None
    steps, tracks = perception.track_step, perception.tracks
    is_recent = (onset - round(_LEAD_SECONDS / recording.dt) <= steps) & (steps <= onset)
    if not len(rows := np.flatnonzero((perception.track_actor == subject.actor) & is_recent)):
        return None
    if subject.actor == NO_ACTOR:
        row = rows[intrusions(recording, rows)[1].argmin()]
        first, last = map(seconds, recording.times[steps[tracks.id == tracks.id[row]][[0, -1]]])
        away = np.hypot(*(tracks.position[row] - recording.ego[steps[row], :2]))
        return f"From {first} to {last} s there was a track of no real object, {away:.0f} m away when the car braked."
    lead = f"In the {_LEAD_SECONDS:g} s before the car slowed, its track's {term} was off by up to"
    if term == "position":
        errors = tracks.position[rows] - recording.boxes[steps[rows], subject.actor, :2]
        return f"{lead} {length(np.hypot(*errors.T).max())}."
    if term == "velocity":
        errors = tracks.velocity[rows] - recording.velocity[steps[rows], subject.actor]
        return f"{lead} {np.hypot(*errors.T).max():.1f} m/s."
    return None
