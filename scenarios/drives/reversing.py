"""Finds where a recorded ego manoeuvres in reverse. A car in the loop never changes gear, so it cannot follow."""

import numpy as np

from jaywalk.scenarios.drives.encounters import EgoPath

_LEAST_STEP = 0.002
_FAR_METRES, _TURNING_METRES, _TURN = 3.0, 1.0, 0.15
"""An ego that backs up by less than the first, and by less than the second if it turns, can wait there instead."""


def reversals(ego: EgoPath) -> list[tuple[float, float]]:
    """Return the first and the last time of each manoeuvre in reverse, s."""
    moves, headings = np.diff(ego.poses[:, :2], axis=0), ego.poses[:, 2]
    back = -moves[:, 0] * np.cos(headings[1:]) - moves[:, 1] * np.sin(headings[1:])
    spans = np.flatnonzero(np.diff(back > _LEAST_STEP, prepend=False, append=False)).reshape(-1, 2)
    return [
        (float(ego.times[first]), float(ego.times[last]))
        for first, last in spans
        if back[first:last].sum() > (_TURNING_METRES if np.ptp(headings[first : last + 1]) > _TURN else _FAR_METRES)
    ]
