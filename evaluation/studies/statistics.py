"""Rates and means with their intervals. Episodes are the unit, never frames."""

from dataclasses import dataclass

import numpy as np
from scipy import stats

from ...core.arrays import Array
from ...core.randomness import generator

CONFIDENCE = 0.95
_RESAMPLES = 2000


@dataclass(frozen=True)
class Rate:
    """With its exact (Clopper-Pearson) interval."""

    value: float | None
    low: float
    high: float
    count: int
    total: int

    def __str__(self) -> str:
        return "undefined" if self.value is None else f"{self.count}/{self.total}, {self.value:.1%} ({self.low:.1%} to {self.high:.1%})"


@dataclass(frozen=True)
class Estimate:
    """A mean over the episodes in which it is defined, with a bootstrap interval if there are two or more."""

    value: float | None
    low: float | None
    high: float | None
    episodes: int

    def __format__(self, style: str) -> str:
        if self.value is None:
            return "undefined"
        return f"{self.value:{style}}" + ("" if self.low is None else f" ({self.low:{style}} to {self.high:{style}})")


def upper_bound(count: int, total: int, confidence: float) -> float:
    """One-sided, for a rate."""
    return 1.0 if count == total else float(stats.beta.ppf(confidence, count + 1, total - count))


def rate(flags: Array) -> Rate:
    count, total, one_sided = int(np.count_nonzero(flags)), len(flags), (1 + CONFIDENCE) / 2
    low, high = 1 - upper_bound(total - count, total, one_sided), upper_bound(count, total, one_sided)
    return Rate(count / total if total else None, low, high, count, total)


def estimate(values: Array) -> Estimate:
    """NaN is left out. For a paired interval, pass the differences."""
    known = values[~np.isnan(values)].astype(float)
    if len(known) < 2 or not np.ptp(known):
        value = float(known[0]) if len(known) else None
        return Estimate(value, *[value if len(known) > 1 else None] * 2, len(known))
    interval = stats.bootstrap(
        (known,),
        np.mean,
        n_resamples=_RESAMPLES,
        batch=max(200_000 // len(known), 1),
        confidence_level=CONFIDENCE,
        method="percentile",
        rng=generator(0, "bootstrap"),
    ).confidence_interval
    return Estimate(float(known.mean()), float(interval.low), float(interval.high), len(known))


def rank_correlation(first: Array, second: Array) -> float | None:
    known = ~np.isnan(first) & ~np.isnan(second)
    if known.sum() < 3 or not np.ptp(first[known]) or not np.ptp(second[known]):
        return None
    return float(stats.spearmanr(first[known], second[known]).statistic)
