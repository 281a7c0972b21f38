"""Proposes the next point of a search: at random, or by Optuna, away from cells that already hold a failure."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.interpolate import RBFInterpolator

from jaywalk.core.arrays import Floats
from jaywalk.core.errors import InputError, unknown
from jaywalk.core.randomness import generator
from jaywalk.experiments.search.space import BINS, SearchPoint, Space

_STARTUP_TRIALS = 24
_NEIGHBOURS, _FITTED_TRIALS = 24, 1000


class RandomSampler:
    """Samples every axis uniformly, and learns nothing from the results."""

    def __init__(self, space: Space, seed: int) -> None:
        self._space, self._draws = space, generator(seed, "search")

    def ask(self, taken: set[tuple[int, ...]]) -> SearchPoint:
        """Return the next point to try. `taken` holds the cells that are not worth another trial."""
        return {name: axis.draw(self._draws) for name, axis in self._space.axes.items()}

    def tell(self, point: SearchPoint, margin: float) -> None:
        """Record a trial's result. The smaller the margin, the nearer the episode came to an avoidable failure."""


class OptunaSampler(RandomSampler):
    """Optuna's tree-structured Parzen estimator, steered towards cells that hold no failure yet.

    The estimator alone would find one failure again and again. So of its proposal and that proposal's neighbours in
    free cells, the point is run for which a smooth fit predicts the smallest margin.
    """

    def __init__(self, space: Space, seed: int) -> None:
        super().__init__(space, seed)
        try:
            import optuna
        except ImportError:
            raise InputError("searching needs Optuna. Install jaywalk with its extra: '.[search]'.") from None
        self._optuna, kinds = optuna, optuna.distributions
        self._distributions: dict[str, Any] = {
            name: kinds.CategoricalDistribution(axis.choices) if axis.choices else kinds.FloatDistribution(*axis[:2])
            for name, axis in space.axes.items()
        }
        sampler = optuna.samplers.TPESampler(n_startup_trials=_STARTUP_TRIALS, seed=int(self._draws.integers(2**32)))
        verbosity = optuna.logging.get_verbosity()
        optuna.logging.set_verbosity(optuna.logging.WARNING)
        self._study = optuna.create_study(sampler=sampler)
        optuna.logging.set_verbosity(verbosity)
        self._tried: list[tuple[Floats, float]] = []
        self._expected_margin: Callable[[Floats], Floats] | None = None

    def _features(self, point: SearchPoint) -> Floats:
        """Encode a point: a range is scaled to 0 to 1, and each choice has a column."""
        return np.concatenate(
            [
                [0.5 * (point[name] == choice) for choice in axis.choices]
                or [(float(point[name]) - axis.low) / (axis.high - axis.low)]
                for name, axis in self._space.axes.items()
            ]
        )

    def _neighbour(self, point: SearchPoint) -> SearchPoint:
        axes, moved = self._space.axes, dict(point)
        for index in self._draws.integers(len(axes), size=self._draws.integers(1, len(axes) + 2)):
            name, axis = list(axes.items())[index]
            step = self._draws.normal() * (axis.high - axis.low) / BINS
            moved[name] = axis.draw(self._draws) if axis.choices else axis.rounded(float(moved[name]) + step)
        return moved

    def ask(self, taken: set[tuple[int, ...]]) -> SearchPoint:
        """Return the most promising point outside the `taken` cells, or a random one during the first trials."""
        if len(self._tried) < _STARTUP_TRIALS:
            return super().ask(taken)
        if self._expected_margin is None:
            features, margins = zip(*self._tried[-_FITTED_TRIALS:], strict=True)
            self._expected_margin = RBFInterpolator(
                features, margins, smoothing=1.0, kernel="gaussian", epsilon=1.0, degree=0
            )
        trial = self._study.ask(self._distributions)
        # The proposal itself may never run, so it is discarded. `tell` adds the point that does.
        self._study.tell(trial, state=self._optuna.trial.TrialState.FAIL)
        proposal = {name: axis.rounded(trial.params[name]) for name, axis in self._space.axes.items()}
        near = (proposal, *(self._neighbour(proposal) for _ in range(_NEIGHBOURS)))
        free = [point for point in near if self._space.cell(point) not in taken] or [super().ask(taken)]
        return free[self._expected_margin(np.array([self._features(point) for point in free])).argmin()]

    def tell(self, point: SearchPoint, margin: float) -> None:
        """Add a trial's result to the estimator and to the fit."""
        trial = self._optuna.trial.create_trial(params=point, distributions=self._distributions, value=margin)
        self._study.add_trial(trial)
        self._tried.append((self._features(point), margin))
        self._expected_margin = None


SAMPLERS = {"tpe": OptunaSampler, "random": RandomSampler}


def sampler_named(name: str, space: Space, seed: int) -> RandomSampler:
    """Return a new sampler of the kind `tpe` or `random`."""
    if name.lower() not in SAMPLERS:
        raise unknown("sampler", name, SAMPLERS)
    return SAMPLERS[name.lower()](space, seed)
