"""Rates and means with their intervals. Episodes are the unit, never frames."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import stats

from jaywalk.core.arrays import Array
from jaywalk.core.errors import InputError
from jaywalk.core.randomness import generator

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
        return (
            "undefined"
            if self.value is None
            else f"{self.count}/{self.total}, {self.value:.1%} ({self.low:.1%} to {self.high:.1%})"
        )


@dataclass(frozen=True)
class Estimate:
    """A mean over the episodes in which it is defined, with a bootstrap interval unless they are all equal."""

    value: float | None
    low: float | None
    high: float | None
    episodes: int

    def __format__(self, style: str) -> str:
        if self.value is None:
            return "undefined"
        style = style.replace(".", "z.")
        return f"{self.value:{style}}" + ("" if self.low is None else f" ({self.low:{style}} to {self.high:{style}})")


def upper_bound(count: int, total: int, confidence: float) -> float:
    """One-sided, for a rate."""
    return 1.0 if count == total else float(stats.beta.ppf(confidence, count + 1, total - count))


def check_limit(limit: float, confidence: float) -> None:
    if not (0 < limit < 1 and 0.5 <= confidence < 1):
        raise InputError(
            f"the limit lies between 0 and 1, and the confidence from 0.5 to 1; not {limit} and {confidence}."
        )


def episodes_needed(limit: float, confidence: float) -> int:
    """To show that a rate is under a limit, if none of them fails."""
    return math.ceil(math.log(1 - confidence) / math.log1p(-limit) - 1e-9)


def rate(flags: Array) -> Rate:
    count, total, one_sided = int(np.count_nonzero(flags)), len(flags), (1 + CONFIDENCE) / 2
    low, high = 1 - upper_bound(total - count, total, one_sided), upper_bound(count, total, one_sided)
    return Rate(count / total if total else None, low, high, count, total)


def estimate(values: Array) -> Estimate:
    """NaN is left out. For a paired interval, pass the differences."""
    known = values[~np.isnan(values)].astype(float)
    if not len(known) or not np.ptp(known):
        return Estimate(float(known[0]) if len(known) else None, None, None, len(known))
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


def rate_difference(differences: Array) -> Estimate:
    """From paired differences of -1, 0 or 1. No differing pair still leaves an interval, as a bootstrap would not.

    The exact intervals of the two kinds of differing pair are combined by Zou and Donner's (2008) method.
    """
    known = differences[~np.isnan(differences)]
    more, fewer = rate(known > 0), rate(known < 0)
    if more.value is None or fewer.value is None:
        return Estimate(None, None, None, 0)
    # One pair cannot differ both ways, so the two rates are negatively correlated.
    opposed = math.sqrt(more.value * fewer.value / max((1 - more.value) * (1 - fewer.value), 1e-12))
    below, above = (
        math.sqrt(first**2 + second**2 + 2 * opposed * first * second)
        for first, second in (
            (more.value - more.low, fewer.high - fewer.value),
            (more.high - more.value, fewer.value - fewer.low),
        )
    )
    value = more.value - fewer.value
    return Estimate(value, max(value - below, -1.0), min(value + above, 1.0), len(known))


def rank_correlation(first: Array, second: Array) -> float | None:
    known = ~np.isnan(first) & ~np.isnan(second)
    if known.sum() < 3 or not np.ptp(first[known]) or not np.ptp(second[known]):
        return None
    return float(stats.spearmanr(first[known], second[known]).statistic)
