"""Reductions under which an undefined value stays undefined."""

import numpy as np

from jaywalk.core.arrays import Array, Floats


def mean(values: Array) -> float | None:
    """Return the mean of the values that are not NaN, or None if there are none."""
    known = values[~np.isnan(values)]
    return float(known.mean()) if len(known) else None


def ratio(part: float, whole: float) -> float | None:
    """Divide, and return None if the whole is 0."""
    return float(part / whole) if whole else None


def least(values: Array) -> float | None:
    """Return the least of the finite values, or None if there are none."""
    known = values[np.isfinite(values)]
    return float(known.min()) if len(known) else None


def average_precision(hit_scores: Floats, false_scores: Floats, positives: int) -> float | None:
    """The area under the precision envelope. Detections with equal scores count together."""
    if not positives:
        return None
    levels = np.unique(hit_scores)[::-1]
    hits, false = (len(s) - np.searchsorted(np.sort(s), levels) for s in (hit_scores, false_scores))
    envelope = np.maximum.accumulate((hits / (hits + false))[::-1])[::-1]
    return float(envelope @ np.diff(hits, prepend=0) / positives)
