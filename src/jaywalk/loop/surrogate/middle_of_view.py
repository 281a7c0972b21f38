"""Tells the middle of a real detector's view from the rest. Its model has tables for each."""

import math

import numpy as np

from jaywalk.core.arrays import Bools, Floats

_HALF_ANGLE, _MARGIN = math.radians(45), 1.0


def in_middle(distance: Floats, bearing: Floats, half_view: float) -> Bools:
    """Return whether each of (N,) actors is ahead of the ego, and a metre clear of the view's edges. Angles are in rad.

    Most near actors of a log are beside the ego, where the edge cuts them off. One in the ego's way is not.
    """
    inside = min(half_view, _HALF_ANGLE) - np.arccos(np.cos(bearing))
    return np.asarray((inside > 0) & (distance * np.sin(inside) >= _MARGIN))
