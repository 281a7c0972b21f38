"""Confidence bounds that hold whenever sampling stops. Each inverts a bet on the draws, by Ville's inequality."""

import math
from dataclasses import dataclass

import numpy as np

from jaywalk.core.arrays import Floats, Ints

RISK = 0.05
"""The chance that an interval ever misses its true value."""
_STAKES = np.array([0.9, 0.55, 0.3, 0.15])
"""The largest part of its wealth that a bettor can lose on a draw. High stakes suit draws that hardly vary."""
_PARTS_OF_RISK = np.array([0.4, 0.2, 0.2, 0.2])


@dataclass(frozen=True)
class Interval:
    """A 95 % confidence interval."""

    low: float
    """Its lower end."""
    high: float
    """Its upper end."""


@dataclass(frozen=True, eq=False)
class Sample:
    """T independent draws from K sources, in R rounds. Each round's size must be chosen before its draws are seen."""

    counts: Ints
    """(R, K) the number of draws from each source in each round, which is at least 1."""
    round: Ints
    """(T,) the round of each draw."""
    source: Ints
    """(T,) its source."""
    value: Floats
    """(T,) its value."""
    guess: Floats
    """(T,) a forecast of that from earlier draws alone. A poor one only widens the bounds."""
    least: float
    most: float
    """The range of all values and guesses."""

    def lower_bound(self, weights: Floats, risk: float) -> float:
        """Return a bound on the sum of the sources' means, with (K,) weights, that is too high with at most a risk.

        With a stake `a`, `(1 + a (value - guess)) exp(a (guess - mean))` has an expectation of at most 1. The stakes of
        a round are in proportion to the weights, so the product of all these depends on the weighted sum alone.
        """
        certain = float(np.minimum(weights * self.least, weights * self.most).sum())
        if not weights.any() or self.most == self.least:
            return certain
        per_draw = weights / self.counts
        scale = 1 / ((self.most - self.least) * np.abs(per_draw).max(axis=1))
        stakes = np.outer(_STAKES, per_draw[self.round, self.source] * scale[self.round])
        gains = (np.log1p(stakes * (self.value - self.guess)) + stakes * self.guess).sum(axis=1)
        return max(certain, float(((gains + np.log(risk * _PARTS_OF_RISK)) / (_STAKES * scale.sum())).max()))


def rate_interval(events: int, trials: int) -> Interval:
    """Return an interval for a probability, by Robbins's mixture of likelihoods with Jeffreys's prior."""
    from scipy.special import betaln, xlog1py, xlogy

    rates = np.linspace(0, 1, 2001)
    mixture = betaln(events + 0.5, trials - events + 0.5) - betaln(0.5, 0.5)
    kept = rates[xlogy(events, rates) + xlog1py(trials - events, -rates) >= mixture + math.log(RISK)]
    return Interval(round(float(kept[0]), 4), round(float(kept[-1]), 4))
