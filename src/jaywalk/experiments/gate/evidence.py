"""Exact tests on paired episodes, which may be read after every pair. docs/gate.md gives the reasoning."""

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
"""Each criterion's chance of a false alarm. Together they stay under 5 %."""
_WORSE_SHARES = np.array([0.7, 0.85, 0.97])
"""What share of the differing pairs a real regression might make worse."""
_STAKES = np.array([0.4, 0.9])
_SURE_OF_NO_RISE = 20.0
_HARDER = 1 / 3.6
_CRAWLING = 1 / 3


def _is_slower(one: Row, other: Row, slack: float) -> bool:
    """A crash loses no time, so against one only crawling counts."""
    stalled, other_stalled = (each["ending"] in ("timeout", "off_road") for each in (one, other))
    if one["collided"] or stalled != other_stalled:
        return stalled
    if other["collided"]:
        pace, other_pace = (1 - each["time_lost"] / max(each["time"], 0.1) for each in (one, other))
        return bool(pace < _CRAWLING * other_pace)
    return bool(one["time_lost"] > other["time_lost"] + slack)


def _is_worse(one: Row, other: Row, slack: float) -> tuple[bool, ...]:
    both_hit = one["collided"] and other["collided"]
    return (
        one["collided"] and not other["collided"],
        both_hit and one["impact_speed"] > other["impact_speed"] + _HARDER,
        one["needless_brakes"] > other["needless_brakes"],
        _is_slower(one, other, slack),
    )


def signs(before: Row, after: Row, slack: float) -> dict[str, int]:
    """By criterion: 1 for worse and -1 for better. Swapping the two flips each, which makes the tests exact."""
    pairs = zip(LEVELS, _is_worse(after, before, slack), _is_worse(before, after, slack), strict=True)
    return {name: int(worse) - int(better) for name, worse, better in pairs}


@dataclass
class Criterion:
    name: str
    tolerance: float
    pairs: int = 0
    worse: int = 0
    better: int = 0

    @property
    def p_value(self) -> float:
        """McNemar's, exact and one-sided."""
        return float(stats.binom.sf(self.worse - 1, self.worse + self.better, 0.5))

    @property
    def rise(self) -> Estimate:
        return rate_difference(np.repeat([1.0, -1.0, 0.0], [self.worse, self.better, self._ties]))

    @property
    def _ties(self) -> int:
        return self.pairs - self.worse - self.better

    def has_risen(self, finished: bool) -> bool:
        """Half the level goes to a likelihood ratio, valid at all times by Ville's inequality; half to the end."""
        level = LEVELS[self.name] / 2
        ratios = self.worse * np.log(2 * _WORSE_SHARES) + self.better * np.log(2 - 2 * _WORSE_SHARES)
        return _mean_exceeds(ratios, 1 / level) or (finished and self.p_value <= level)

    def cannot_have_risen(self) -> bool:
        """Bets against a rise of half the tolerance have won twentyfold."""
        wins = np.log1p(_STAKES[:, None] * (self.tolerance / 2 - np.array([1, -1, 0])))
        return _mean_exceeds(wins @ (self.worse, self.better, self._ties), _SURE_OF_NO_RISE)


def _mean_exceeds(logarithms: Any, limit: float) -> bool:
    return bool(np.logaddexp.reduce(logarithms) >= math.log(limit * len(logarithms)))


class Evidence:
    def __init__(self, tolerance: float) -> None:
        self.criteria = [Criterion(name, tolerance) for name in LEVELS]
        self._tolerance, self._identical = tolerance, True

    def add(self, changes: Mapping[str, int], identical: bool) -> None:
        self._identical &= identical
        for criterion in self.criteria:
            criterion.pairs += 1
            criterion.worse += changes[criterion.name] > 0
            criterion.better += changes[criterion.name] < 0

    def risen(self, finished: bool) -> list[str]:
        return [criterion.name for criterion in self.criteria if criterion.has_risen(finished)]

    def verdict(self, *, finished: bool, may_pass: bool = True) -> Verdict:
        """Until the pairs are `finished`, `inconclusive` means to go on."""
        if self.risen(finished):
            return "fail"
        if may_pass and all(criterion.cannot_have_risen() for criterion in self.criteria):
            return "pass"
        if not finished:
            return "inconclusive"
        return "pass" if self._identical or (self.criteria[0].rise.high or 0.0) < self._tolerance else "inconclusive"
