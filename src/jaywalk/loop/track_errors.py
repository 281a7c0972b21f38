"""The errors that a black box made about each actor in one episode, by the age of the actor's track."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from jaywalk.core.arrays import Complexes, Floats
from jaywalk.core.geometry.frames import as_points
from jaywalk.core.records import Tracks

if TYPE_CHECKING:
    from jaywalk.loop.recording import Recording

SETTLING_SECONDS = 1.0
"""A tracker's velocity is taken to have settled once its track is this old."""
_LAST = 3


def along_sight(errors: Complexes, targets: Complexes, ego: Complexes | complex, sign: int = -1) -> Complexes:
    """Turn (N, 2) errors from the world's axes to those of each target's line of sight, or with `sign` 1 back."""
    return np.asarray(errors * np.exp(sign * 1j * np.angle(targets - ego))[:, None])


def errors_of(tracks: Tracks, position: Floats, velocity: Floats, ego: Complexes | complex) -> Complexes:
    """Return (N, 2) each track's error, as in `TrackErrors`, from its actor's (N, 2) state in the world frame."""
    errors = np.column_stack([as_points(tracks.position - position), as_points(tracks.velocity - velocity)])
    return along_sight(errors, as_points(position), ego)


def _median(errors: Complexes) -> Complexes:
    if not len(errors):
        return np.zeros(2, complex)
    return np.asarray(np.median(errors.real, axis=0) + 1j * np.median(errors.imag, axis=0))


@dataclass(frozen=True, eq=False)
class TrackErrors:
    """An error is (2,) complex: the position's, m, and the velocity's, m/s, along and across the line of sight."""

    by_age: dict[int, Complexes]
    """For each actor, (steps, 2) its error in the steps in which it had a track, and then the one that lasts."""
    usual: Complexes
    """The median error of settled tracks."""

    @classmethod
    def of(cls, recording: "Recording") -> Self:
        """Measure them in a recording that holds the stack's output."""
        assert recording.perception is not None
        real = recording.perception.track_actor >= 0
        tracks = recording.perception.tracks.select(real)
        steps, actors = recording.perception.track_step[real], recording.perception.track_actor[real]
        true = recording.boxes[steps, actors, :2], recording.velocity[steps, actors]
        errors = errors_of(tracks, *true, as_points(recording.ego[steps, :2]))
        settled = round(SETTLING_SECONDS / recording.dt)
        order, by_age = np.argsort(np.abs(errors[:, 0]), kind="stable"), {}
        for actor in np.unique(actors).tolist():
            rows = order[actors[order] == actor]
            by_age[actor] = errors[rows[np.unique(steps[rows], return_index=True)[1]]]
        usual = _median(np.concatenate([np.empty((0, 2), complex), *(each[settled:] for each in by_age.values())]))
        for actor, each in by_age.items():
            lasting = _median(each[-_LAST:])
            by_age[actor] = np.vstack([each, (lasting[0], lasting[1] if len(each) > settled else usual[1])])
        return cls(by_age, usual)

    def at(self, actor: int, age: int) -> Complexes:
        """Return the error that the box would make about an actor that it had tracked for so many steps."""
        errors = self.by_age.get(actor)
        return self.usual if errors is None else errors[min(age, len(errors) - 1)]
