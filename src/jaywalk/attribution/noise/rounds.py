"""Draws reruns in rounds, and bounds the terms. Each term is a weighted sum of the reruns' mean costs."""

from collections import defaultdict
from collections.abc import Callable
from statistics import fmean

import numpy as np

from jaywalk.attribution.noise.bounds import Interval, Sample
from jaywalk.attribution.reruns import Reruns
from jaywalk.core.arrays import Floats
from jaywalk.loop.recording import Recording
from jaywalk.loop.stages.repairs import Repair

Cost = Callable[[Repair], float]
"""What is left of a measure in the reruns with a repair."""

MOST_RERUNS = 500
"""No round begins after so many reruns."""
_PER_WEIGHT, _MOST_AT_ONCE = 15, 8
"""A round draws a rerun in proportion to its largest weight in a term, up to a limit."""


class Rounds:
    """The reruns of one question, round by round. A rerun in which nothing has noise is drawn once."""

    def __init__(self, reruns: Reruns, terms: Callable[[Cost], dict[str, float]]) -> None:
        """`terms` must be linear in the costs, and ask for each repair after those that repair less."""
        self._reruns, self._counts = reruns, list[list[int]]()
        keys: dict[Repair, Repair] = {}

        def note(repair: Repair) -> float:
            keys[repair] = reruns.needed(repair)
            return 0.0

        def weights_of(key: Repair) -> dict[str, float]:
            return terms(lambda repair: float(keys[repair] == key))

        names, repairs = list(terms(note)), list(dict.fromkeys(keys.values()))
        weights = np.array([list(weights_of(repair).values()) for repair in repairs])
        self._is_exact = np.array([reruns.is_exact(repair) for repair in repairs])
        self._exact = [repair for repair in repairs if reruns.is_exact(repair)]
        self._noisy = [repair for repair in repairs if not reruns.is_exact(repair)]
        self._sizes = np.clip(np.rint(_PER_WEIGHT * np.abs(weights[~self._is_exact]).max(axis=1)), 1, _MOST_AT_ONCE)
        self.weights = dict(zip(names, weights.T, strict=True))
        """For each term, the weight of each distinct repair."""
        self.drawn = 0
        """How many reruns the rounds have had."""

    def draw(self) -> None:
        """Drive one more round. A rerun that has ended in different ways is drawn twice as often."""
        counts = []
        for source, repair in enumerate(self._noisy):
            so_far = sum(each[source] for each in self._counts)
            endings = {rerun.outcome.ending for rerun in self._reruns.draws(repair)[:so_far]}
            counts.append(int(self._sizes[source]) * min(max(len(endings), 1), 2))
            self._reruns.draws(repair, so_far + counts[-1])
        self._counts.append(counts)
        self.drawn += sum(counts)

    def bounds(self, cost_of: Callable[[Recording], float]) -> Callable[[Floats, float], Interval]:
        """Return a function from a term's weights, and the risk at each end, to its interval.

        It assumes that no rerun can cost more than the worst one so far.
        """
        exact = np.array([cost_of(self._reruns.repaired(repair)) for repair in self._exact])
        sample = self._sample(cost_of, exact)

        def interval(weights: Floats, risk: float) -> Interval:
            known, noisy = float(weights[self._is_exact] @ exact), weights[~self._is_exact]
            return Interval(known + sample.lower_bound(noisy, risk), known - sample.lower_bound(-noisy, risk))

        return interval

    def _sample(self, cost_of: Callable[[Recording], float], exact: Floats) -> Sample:
        original, seen, rows = cost_of(self._reruns.original.recording), defaultdict[Repair, list[float]](list), []
        for number, counts in enumerate(self._counts):
            for source, (repair, count) in enumerate(zip(self._noisy, counts, strict=True)):
                costs = seen[repair]
                for rerun in self._reruns.draws(repair)[len(costs) : len(costs) + count]:
                    # A repair that is new is expected to do as well as the best of those that it includes.
                    alike = [costs] if costs else [each for other, each in seen.items() if other.stages < repair.stages]
                    rows.append((number, source, cost := cost_of(rerun), min(map(fmean, alike), default=original)))
                    costs.append(cost)
        numbers, sources, values, guesses = map(np.array, zip(*rows, strict=True))
        known = np.r_[0.0, original, values, exact]
        return Sample(np.array(self._counts), numbers, sources, values, guesses, known.min(), known.max())
