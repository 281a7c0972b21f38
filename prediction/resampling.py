"""Linear interpolation of forecasts from one set of times to another."""

import numpy as np

from jaywalk.core.arrays import Array, Floats


def resampling(times: Array, new_times: Array) -> Floats:
    """Return the (T, W) matrix that interpolates values at `times` to `new_times`.

    The values are taken to be 0 at time 0, and are extrapolated linearly past the last time.
    """
    knots = np.r_[0.0, times]
    after = np.clip(np.searchsorted(knots, new_times), 1, len(times))
    share, matrix = (new_times - knots[after - 1]) / np.diff(knots)[after - 1], np.zeros((len(knots), len(new_times)))
    matrix[after - 1, np.arange(len(new_times))], matrix[after, np.arange(len(new_times))] = 1 - share, share
    return matrix[1:]
