"""Carries forecasts from one set of times to another."""

import numpy as np

from jaywalk.core.arrays import Array, Floats


def resampling(times: Array, wanted: Array) -> Floats:
    """(T, W) takes values that are 0 at time 0 from some times to others, and goes straight on past the last."""
    knots = np.r_[0.0, times]
    after = np.clip(np.searchsorted(knots, wanted), 1, len(times))
    share, matrix = (wanted - knots[after - 1]) / np.diff(knots)[after - 1], np.zeros((len(knots), len(wanted)))
    matrix[after - 1, np.arange(len(wanted))], matrix[after, np.arange(len(wanted))] = 1 - share, share
    return matrix[1:]
