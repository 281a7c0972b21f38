"""Proposes where to look next: at random, or by Optuna, away from the cells that already hold a failure."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.interpolate import RBFInterpolator

from jaywalk.core.arrays import Floats
from jaywalk.core.errors import InputError, unknown
from jaywalk.core.randomness import generator
from jaywalk.experiments.search.space import BINS, Point, Space

_RANDOM_FIRST = 24
_NEIGHBOURS, _REMEMBERED = 24, 1000


class RandomSampler:
    def __init__(self, space: Space, seed: int) -> None:
        self._space, self._draws = space, generator(seed, "search")

    def ask(self, taken: set[tuple[int, ...]]) -> Point:
        return {name: axis.draw(self._draws) for name, axis in self._space.axes.items()}

    def tell(self, point: Point, margin: float) -> None:
        """The smaller the margin, the nearer the episode came to an avoidable failure."""


class OptunaSampler(RandomSampler):
    """The tree-structured Parzen estimator alone would find one failure again and again.

    So of its proposal's neighbours in free cells, the one is run whose margin a smooth fit expects to be least.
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
        sampler = optuna.samplers.TPESampler(n_startup_trials=_RANDOM_FIRST, seed=int(self._draws.integers(2**32)))
        verbosity = optuna.logging.get_verbosity()
        optuna.logging.set_verbosity(optuna.logging.WARNING)
        self._study = optuna.create_study(sampler=sampler)
        optuna.logging.set_verbosity(verbosity)
        self._tried: list[tuple[Floats, float]] = []
        self._expected_margin: Callable[[Floats], Floats] | None = None

    def _features(self, point: Point) -> Floats:
        """Ranges scaled to 0 to 1, and a column for each choice."""
        return np.concatenate(
            [
                [0.5 * (point[name] == choice) for choice in axis.choices]
                or [(float(point[name]) - axis.low) / (axis.high - axis.low)]
                for name, axis in self._space.axes.items()
            ]
        )

    def _neighbour(self, point: Point) -> Point:
        axes, moved = self._space.axes, dict(point)
        for index in self._draws.integers(len(axes), size=self._draws.integers(1, len(axes) + 2)):
            name, axis = list(axes.items())[index]
            step = self._draws.normal() * (axis.high - axis.low) / BINS
            moved[name] = axis.draw(self._draws) if axis.choices else axis.tidy(float(moved[name]) + step)
        return moved

    def ask(self, taken: set[tuple[int, ...]]) -> Point:
        if len(self._tried) < _RANDOM_FIRST:
            return super().ask(taken)
        if self._expected_margin is None:
            places, margins = zip(*self._tried[-_REMEMBERED:], strict=True)
            self._expected_margin = RBFInterpolator(
                places, margins, smoothing=1.0, kernel="gaussian", epsilon=1.0, degree=0
            )
        trial = self._study.ask(self._distributions)
        # What is really run is added in `tell`.
        self._study.tell(trial, state=self._optuna.trial.TrialState.FAIL)
        proposal = {name: axis.tidy(trial.params[name]) for name, axis in self._space.axes.items()}
        near = (proposal, *(self._neighbour(proposal) for _ in range(_NEIGHBOURS)))
        free = [point for point in near if self._space.cell(point) not in taken] or [super().ask(taken)]
        return free[self._expected_margin(np.array([self._features(point) for point in free])).argmin()]

    def tell(self, point: Point, margin: float) -> None:
        told = self._optuna.trial.create_trial(params=point, distributions=self._distributions, value=margin)
        self._study.add_trial(told)
        self._tried.append((self._features(point), margin))
        self._expected_margin = None


SAMPLERS = {"tpe": OptunaSampler, "random": RandomSampler}


def sampler_named(name: str, space: Space, seed: int) -> RandomSampler:
    if name.lower() not in SAMPLERS:
        raise unknown("sampler", name, SAMPLERS)
    return SAMPLERS[name.lower()](space, seed)
