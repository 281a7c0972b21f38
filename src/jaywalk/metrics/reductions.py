"""Reductions under which an undefined value stays undefined."""

import numpy as np

from jaywalk.core.arrays import Array, Floats


def mean(values: Array) -> float | None:
    """Of the values that are not NaN."""
    known = values[~np.isnan(values)]
    return float(known.mean()) if len(known) else None


def ratio(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None


def least(values: Array) -> float | None:
    """Of the finite values."""
    known = values[np.isfinite(values)]
    return float(known.min()) if len(known) else None


def average_precision(hit_scores: Floats, ghost_scores: Floats, positives: int) -> float | None:
    """The area under the precision envelope. Detections with equal scores count together."""
    if not positives:
        return None
    levels = np.unique(hit_scores)[::-1]
    hits, ghosts = (len(s) - np.searchsorted(np.sort(s), levels) for s in (hit_scores, ghost_scores))
    envelope = np.maximum.accumulate((hits / (hits + ghosts))[::-1])[::-1]
    return float(envelope @ np.diff(hits, prepend=0) / positives)
