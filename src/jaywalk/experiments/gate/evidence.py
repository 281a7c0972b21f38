"""Exact, anytime-valid tests on paired episodes, which may be read after every pair. See docs/gate.md."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from scipy import stats

from jaywalk.experiments.studies.statistics import Estimate, rate_difference

Verdict = Literal["pass", "fail", "inconclusive"]
Row = Mapping[str, Any]
"""A row of a study's table."""

LEVELS = {"collisions": 0.04, "impact speed": 0.003, "needless brakes": 0.003, "time lost": 0.003}
"""Each criterion's significance level, which is its chance of a false alarm. Together they stay under 5 %."""
_WORSE_SHARES = np.array([0.7, 0.85, 0.97])
"""The alternative hypotheses: the proportion of the discordant pairs that a real regression makes worse."""
_BET_FRACTIONS = np.array([0.4, 0.9])
"""The betting fractions of the e-values that are averaged in the test for a pass."""
_E_VALUE_TO_PASS = 20.0
_IMPACT_SPEED_MARGIN = 1 / 3.6
"""An impact is harder if it is faster by this much, m/s."""
_CRAWLING_PACE = 1 / 3


def _is_slower(one: Row, other: Row, slack: float) -> bool:
    """Return whether one episode is slower than the other. Against a crash, which loses no time, only crawling is."""
    stalled, other_stalled = (each["ending"] in ("timeout", "off_road") for each in (one, other))
    if one["collided"] or stalled != other_stalled:
        return stalled
    if other["collided"]:
        pace, other_pace = (1 - each["time_lost"] / max(each["time"], 0.1) for each in (one, other))
        return bool(pace < _CRAWLING_PACE * other_pace)
    return bool(one["time_lost"] > other["time_lost"] + slack)


def _is_worse(one: Row, other: Row, slack: float) -> tuple[bool, ...]:
    both_hit = one["collided"] and other["collided"]
    return (
        one["collided"] and not other["collided"],
        both_hit and one["impact_speed"] > other["impact_speed"] + _IMPACT_SPEED_MARGIN,
        one["needless_brakes"] > other["needless_brakes"],
        _is_slower(one, other, slack),
    )


def signs(before: Row, after: Row, slack: float) -> dict[str, int]:
    """Compare a pair of episodes, and return for each criterion 1 if it got worse, -1 if better, and else 0.

    Swapping the two episodes flips every sign, which makes the tests exact.
    """
    pairs = zip(LEVELS, _is_worse(after, before, slack), _is_worse(before, after, slack), strict=True)
    return {name: int(worse) - int(better) for name, worse, better in pairs}


@dataclass
class Criterion:
    """The pairs that got worse and better in one respect, and the tests on those counts."""

    name: str
    """One of `collisions`, `impact speed`, `needless brakes` and `time lost`."""
    tolerance: float
    """The rise, as a proportion of the pairs, that a pass must rule out."""
    pairs: int = 0
    """The number of pairs compared."""
    worse: int = 0
    """The number of pairs that got worse."""
    better: int = 0
    """The number of pairs that got better."""

    @property
    def p_value(self) -> float:
        """The p-value of McNemar's exact one-sided test."""
        return float(stats.binom.sf(self.worse - 1, self.worse + self.better, 0.5))

    @property
    def rise(self) -> Estimate:
        """The proportion of pairs that got worse minus the proportion that got better, with its interval."""
        return rate_difference(np.repeat([1.0, -1.0, 0.0], [self.worse, self.better, self._ties]))

    @property
    def _ties(self) -> int:
        return self.pairs - self.worse - self.better

    def has_risen(self, finished: bool) -> bool:
        """Return whether more pairs got worse than chance explains.

        Half of the significance level goes to an anytime-valid test: a mixture of likelihood ratios, which Ville's
        inequality bounds. The other half goes to McNemar's test, once the pairs are `finished`.
        """
        level = LEVELS[self.name] / 2
        log_ratios = self.worse * np.log(2 * _WORSE_SHARES) + self.better * np.log(2 - 2 * _WORSE_SHARES)
        return _e_value_exceeds(log_ratios, 1 / level) or (finished and self.p_value <= level)

    def rules_out_rise(self) -> bool:
        """Return whether an anytime-valid test (an e-value of 20 or more) rules out a rise of half the tolerance."""
        log_factors = np.log1p(_BET_FRACTIONS[:, None] * (self.tolerance / 2 - np.array([1, -1, 0])))
        return _e_value_exceeds(log_factors @ (self.worse, self.better, self._ties), _E_VALUE_TO_PASS)


def _e_value_exceeds(log_e_values: Any, limit: float) -> bool:
    """Return whether the mean of some e-values, which is itself an e-value, reaches a limit."""
    return bool(np.logaddexp.reduce(log_e_values) >= math.log(limit * len(log_e_values)))


class Evidence:
    """The counts of every criterion over the pairs so far, and the verdict that follows from them."""

    def __init__(self, tolerance: float) -> None:
        self.criteria = [Criterion(name, tolerance) for name in LEVELS]
        self._tolerance, self._identical = tolerance, True

    def add(self, changes: Mapping[str, int], identical: bool) -> None:
        """Count one more pair, from its `signs` and whether its two digests are the same."""
        self._identical &= identical
        for criterion in self.criteria:
            criterion.pairs += 1
            criterion.worse += changes[criterion.name] > 0
            criterion.better += changes[criterion.name] < 0

    def risen(self, finished: bool) -> list[str]:
        """Return the names of the criteria that got significantly worse."""
        return [criterion.name for criterion in self.criteria if criterion.has_risen(finished)]

    def verdict(self, *, finished: bool, may_pass: bool = True) -> Verdict:
        """Return the verdict so far. Until the pairs are `finished`, `inconclusive` means that more are needed."""
        if self.risen(finished):
            return "fail"
        if may_pass and all(criterion.rules_out_rise() for criterion in self.criteria):
            return "pass"
        if not finished:
            return "inconclusive"
        return "pass" if self._identical or (self.criteria[0].rise.high or 0.0) < self._tolerance else "inconclusive"
