"""How objects appear from the ego, worked out in the same way for a recording and for a rerun of it."""

import numpy as np

from jaywalk.core.arrays import Floats

_RAYS = np.linspace(-0.8, 0.8, 5)
_HIDING_HEIGHT = 0.7
"""An object hides another if it has this share of the other's height."""


def wrapped(angles: Floats) -> Floats:
    """Return the same angles in [-pi, pi)."""
    return (angles + np.pi) % (2 * np.pi) - np.pi


def unoccluded_shares(
    distance: Floats, bearing: Floats, aspect: Floats, length: Floats, width: Floats, height: Floats
) -> Floats:
    """Return (N,) the share of each box's apparent width that no nearer box hides. All are (N,), in m and rad.

    `aspect` is a box's heading from the line of sight.
    """
    half = np.arctan2(length * np.abs(np.sin(aspect)) + width * np.abs(np.cos(aspect)), 2 * distance)
    apart = wrapped(bearing[:, None] - bearing)
    overlaps = (np.abs(apart) < half[:, None] + half) & (distance < distance[:, None])
    far, near = np.nonzero(overlaps & (height >= _HIDING_HEIGHT * height[:, None]))
    pairs, rays = np.nonzero(np.abs(apart[far, near, None] + half[far, None] * _RAYS) < half[near, None])
    is_clear = np.ones((len(distance), len(_RAYS)))
    is_clear[far[pairs], rays] = 0.0
    return np.asarray(is_clear.mean(axis=1))
