"""The sentences of a story that describe a box's tracks: when they began, and what was wrong with one at a brake."""

import numpy as np

from jaywalk.attribution.phrases import length, seconds, sentence
from jaywalk.attribution.subject import Subject, intrusions
from jaywalk.loop.recording import Recording
from jaywalk.sim.simulator import NO_ACTOR

_LATE_SECONDS, _LEAD_SECONDS = 0.15, 1.0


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
