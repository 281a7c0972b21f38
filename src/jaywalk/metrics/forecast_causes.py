"""Forecast error from true histories against that from tracks, split by what had happened to the track."""

from dataclasses import dataclass

import numpy as np

from jaywalk.core.arrays import Ints
from jaywalk.core.records import COASTING
from jaywalk.core.world.kinds import CATEGORY_NAMES
from jaywalk.loop.recording import Recording
from jaywalk.metrics.reductions import mean, ratio
from jaywalk.metrics.samples import Samples

CAUSES = ("switched", "young", "gapped", "steady")
_RECENT_SECONDS, _HISTORY_SECONDS = 1.0, 0.5
"""How long an event counts for, and how long an actor must have been in view."""


@dataclass(frozen=True)
class ForecastCause:
    """The errors of the most likely mode, for the samples of one class whose tracks had the same history."""

    category: str
    """The actors' class."""
    cause: str
    """One of `CAUSES`; `all` of those; or `untracked`, where there is no forecast to score."""
    windows: int
    """How many samples there are."""
    true_ade: float | None
    """The average displacement error from true histories, m."""
    true_fde: float | None
    """The final displacement error from true histories, m."""
    tracked_ade: float | None
    """The average displacement error from the stack's tracks, m."""
    tracked_fde: float | None
    """The final displacement error from the stack's tracks, m."""
    share_of_rise: float | None
    """These samples' share of all the error that tracking adds for this class."""


def _causes(recording: Recording, samples: Samples) -> Ints:
    """(N,) index into `CAUSES`, the first that holds over the last second; -1 without a track."""
    assert recording.perception is not None
    tracks, causes = recording.perception.tracks, np.full(len(samples), -1)
    tracked, window = np.flatnonzero(samples.track >= 0), round(_RECENT_SECONDS / recording.dt)
    for actor in np.unique(samples.actor[tracked]):
        rows = tracked[samples.actor[tracked] == actor]
        steps, ids = samples.step[rows], tracks.id[samples.track[rows]]
        detected = (
            np.ones(len(rows), bool) if tracks.detection is None else tracks.detection[samples.track[rows]] != COASTING
        )
        events = (
            np.r_[False, np.diff(ids) != 0],
            np.arange(len(rows)) == 0,
            np.r_[False, np.diff(steps) > 1] | ~detected,
        )
        recent = [steps - np.maximum.accumulate(np.where(each, steps, -window)) < window for each in events]
        causes[rows] = np.argmax([*recent, np.ones(len(rows), bool)], axis=0)
    return causes


def forecast_causes(recording: Recording, samples: Samples) -> list[ForecastCause]:
    """Return a row for each class and cause."""
    causes, found, history = _causes(recording, samples), [], round(_HISTORY_SECONDS / recording.dt)
    known = (samples.step >= history) & recording.visible[
        samples.step - history * (samples.step >= history), samples.actor
    ]
    rise = samples.from_tracks[:, 0] - samples.from_truth[:, 0]
    for category in np.unique(samples.category[known & samples.has_future]):
        own = known & samples.has_future & (samples.category == category)
        groups = {"all": causes >= 0} | {name: causes == n for n, name in enumerate(CAUSES)} | {"untracked": causes < 0}
        total = float(rise[own & (causes >= 0)].sum())
        for name, rows in ((name, own & rows) for name, rows in groups.items()):
            errors = (
                mean(table[rows, column]) for table in (samples.from_truth, samples.from_tracks) for column in (0, 1)
            )
            true_ade, true_fde, ade, fde = errors
            share = ratio(float(rise[rows].sum()), total) if total > 0 and name != "untracked" else None
            found.append(
                ForecastCause(CATEGORY_NAMES[category], name, int(rows.sum()), true_ade, true_fde, ade, fde, share)
            )
    return found
