"""Reductions under which an undefined value stays undefined."""

import numpy as np

from ...core.arrays import Array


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
