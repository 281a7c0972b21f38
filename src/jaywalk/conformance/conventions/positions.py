"""Finds the reading of a stage's positions that puts them on the true objects.

Honest sensors err most along the line of sight: they see an object's near side, or misjudge its range. So every reading
may have a range bias of its own, and the evidence for a mistake comes mostly from across that line.
"""

from typing import NamedTuple

import numpy as np

from jaywalk.conformance.conventions.mistakes import Convention, Shift, conventions, shifts
from jaywalk.conformance.conventions.truth import LEAST_OBJECTS, NO_OBJECT, Truth
from jaywalk.conformance.verdicts import TOO_LITTLE, Verdict, failure
from jaywalk.core.arrays import Complexes, Floats, Ints

_NEAR, _GATE, _FLOOR = 0.6, 1.5, 0.05
"""Distances across the line of sight, m: that of a good match, the most for any match, and one that counts as none."""
_DOUBLING_RANGE = 10.0
"""At this range, m, twice those distances are allowed along the line of sight."""
_MOST_RANGE_BIAS = np.array([1.0, 0.25])
"""In metres, and as a share of the range."""
_SMALL = 0.3
"""A report may lie anywhere in a large object's box, short of this margin, m."""
_MOST_ROWS, _SHORTLIST = 300, 3
_PRICE = 0.25
"""How far a mistake must lower the mean logarithm of the errors before it is believed."""
_LEAST_T = 2.5
_CHANCE_SHIFTS = (4j, -4j, 7j, -7j, 6 + 3j, -6 - 3j)


class Fit(NamedTuple):
    """How well M reports lie on the objects under one reading."""

    convention: Convention
    shift: Shift
    nearest: Ints
    """(M,) the nearest actor or lamp."""
    distance: Floats
    """(M,) to it, m, with the part along the line of sight scaled down."""
    errors: Floats
    """(M,) the logarithm of the product of the errors along and across that line."""

    @property
    def closeness(self) -> float:
        """From 0 to 1, roughly the share of the reports that lie on an object."""
        return float(_closeness(self.distance).mean())

    @property
    def mistakes(self) -> list[str]:
        """A sentence and its mend for each thing that is wrong."""
        return [*self.convention.mistakes, *filter(None, [self.shift.mistake])]

    @property
    def cost(self) -> float:
        """What the best reading has least of. A delay costs less, since only objects that move can show it."""
        return float(self.errors.mean()) + _PRICE * (
            len(self.mistakes) + self.shift.is_guess / 2 - self.shift.is_delay / 2
        )


def _closeness(distance: Floats) -> Floats:
    return np.exp(-0.5 * (distance / _NEAR) ** 2)


class Positions:
    """A stage's reported positions, and the reading that fits them best."""

    def __init__(self, reported: Complexes, steps: Ints, truth: Truth) -> None:
        """Take (M,) positions as the stage gave them, and the step of each."""
        self._reported, self._steps, self._truth = reported, steps, truth
        self._centres, self._headings, sizes = truth.boxes_in_ego_frame()
        self._slack = np.maximum(sizes / 2 - _SMALL, 0.0)
        self._sample = np.sort(np.random.default_rng(0).permutation(len(steps))[:_MOST_ROWS])
        self.best = self._best_reading()

    def actors(self) -> Ints:
        """Return (M,) the actor that each report is about under the best reading, or `NO_OBJECT`."""
        fit = self._fit(self.best.convention, self.best.shift, np.arange(len(self._steps)))
        return np.where((fit.distance < _GATE) & (fit.nearest < len(self._truth.size)), fit.nearest, NO_OBJECT)

    def verdict(self) -> Verdict:
        """Name the mistakes, if there are any."""
        if self.best.mistakes:
            return failure(self.best.mistakes)
        if self._is_on_objects(self.best):
            found = self._objects(self.best)
            return Verdict("ok", f"they lie on {found} objects") if found >= LEAST_OBJECTS else TOO_LITTLE
        points = Convention().undo(self._reported, self._truth.ego[self._steps], self._truth.ego_heading[self._steps])
        for each in (points, self._reported):
            if np.ptp(each.real) > 5 and np.abs(each.imag).max() < 3 and np.abs(np.median(each.real)) < 5:
                words = "they have a camera's axes, right and then down, and no depth. Take x = forward and y = -right"
                return Verdict("failed", words)
        gap = np.median(np.abs(points[:, None] - self._centres[self._steps]).min(axis=1))
        words = f"they lie far from every object, typically by {gap:.1f} m, and no known mistake explains it"
        return Verdict("failed", f"{words}. Give each object's centre in the world frame, in metres")

    def _best_reading(self) -> Fit:
        every = right, *wrong = [*conventions()]
        rough = {each: self._fit(each, Shift(), self._sample[::3], rounds=0).closeness for each in every}
        likely = sorted((each for each in wrong if rough[each] > rough[right]), key=lambda each: -rough[each])
        # A reading that gathers all reports in one place may hit an object by chance.
        likely = [*filter(self._spreads, likely)][:_SHORTLIST]
        honest, *others = (self._shifted(each) for each in (right, *likely))
        best = min([self._precise(*each) for each in (honest, *others)], key=lambda fit: fit.cost)
        # Among so many readings some fit a few objects by chance, so each mistake needs two objects of its own.
        is_named = self._objects(best) > 2 * len(best.mistakes) and best.closeness > 0.45 and self._is_on_objects(best)
        return best if is_named and (best.convention == right or self._is_better(best, honest[0])) else honest[0]

    def _shifted(self, convention: Convention, *, to_centres: bool = False) -> tuple[Fit, Fit]:
        """Return the best fit with the right origin and time, and the best of all if that is clearly better."""
        fits = [self._fit(convention, each, self._sample, to_centres=to_centres) for each in shifts(self._truth.setup)]
        fits.sort(key=lambda fit: fit.cost)
        plain = next(fit for fit in fits if not fit.shift.mistake)
        return plain, fits[0] if self._is_better(fits[0], plain) else plain

    def _precise(self, plain: Fit, best: Fit) -> Fit:
        """A shift can hide inside cars' boxes. For a stage that reports mostly cars, compare with their centres too."""
        if best is not plain or np.mean(self._slack[best.nearest, 0] > 1) < 0.5:
            return best
        plain, shifted = self._shifted(best.convention, to_centres=True)
        return shifted if np.median(shifted.distance) < min(_SMALL, np.median(plain.distance) / 2) else best

    def _spreads(self, convention: Convention) -> bool:
        points = self._undone(convention, Shift(), self._sample)
        return bool(np.median(np.abs(points - np.median(points.real) - 1j * np.median(points.imag))) > 1)

    def _is_better(self, fit: Fit, other: Fit) -> bool:
        """Tell whether a reading gains over many objects. One object's errors are alike, so it counts only once."""
        gains, objects = other.errors - fit.errors, np.unique(fit.nearest, return_inverse=True)[1]
        deviation = np.linalg.norm(np.bincount(objects, gains - gains.mean()))
        return bool(self._objects(fit) >= LEAST_OBJECTS and gains.sum() > _LEAST_T * deviation)

    def _objects(self, fit: Fit) -> int:
        return int((np.bincount(fit.nearest, fit.distance < _GATE) >= 3).sum())

    def _is_on_objects(self, fit: Fit) -> bool:
        """Tell whether the reports lie nearer to objects than they would if they were moved by some metres."""
        moved = [self._fit(fit.convention, Shift(origin=origin), self._sample).closeness for origin in _CHANCE_SHIFTS]
        return fit.closeness > min(1.6 * float(np.mean(moved)) + 0.08, 0.6)

    def _undone(self, convention: Convention, shift: Shift, rows: Ints) -> Complexes:
        posed = np.maximum(self._steps[rows] - shift.pose_age, 0)
        points = convention.undo(self._reported[rows], self._truth.ego[posed], self._truth.ego_heading[posed])
        return points + shift.origin

    def _fit(
        self, convention: Convention, shift: Shift, rows: Ints, rounds: int = 3, *, to_centres: bool = False
    ) -> Fit:
        """Match the reports to objects, and estimate the range bias anew in each round."""
        points, seen = self._undone(convention, shift, rows), np.maximum(self._steps[rows] - shift.frame_age, 0)
        centres, headings, ranges = self._centres[seen], self._headings[seen], np.abs(points)
        rays, stretch = np.exp(1j * np.angle(points)), 1 + np.minimum(ranges, 50) / _DOUBLING_RANGE
        terms, bias = np.column_stack([np.ones(len(rows)), ranges]), np.zeros(2)
        for left in range(rounds, -1, -1):
            offsets = ((points - rays * (terms @ bias))[:, None] - centres) * headings.conj()
            along, across = self._slack.T * (not to_centres)
            outside = offsets - (offsets.real.clip(-along, along) + 1j * offsets.imag.clip(-across, across))
            outside *= headings * rays.conj()[:, None]
            squares = (outside.real / stretch[:, None]) ** 2 + outside.imag**2
            nearest = squares.argmin(axis=1)
            error, distance = outside[np.arange(len(rows)), nearest], np.sqrt(squares.min(axis=1))
            if left:
                weights = _closeness(distance) / (np.abs(error.real) + _SMALL)
                weighted = terms.T * weights
                bias += np.linalg.solve(weighted @ terms + 1e-3 * np.eye(2), weighted @ error.real)
                bias = bias.clip(-_MOST_RANGE_BIAS, _MOST_RANGE_BIAS)
        parts = np.where(distance < _GATE, np.abs([error.real / stretch, error.imag]), _GATE)
        return Fit(convention, shift, nearest, distance, np.log(parts + _FLOOR).sum(axis=0))
