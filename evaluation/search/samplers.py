"""Proposes where to look next: at random, or by Optuna, away from the cells that already hold a failure."""

from typing import Any

from ...core.errors import InputError, unknown
from ...core.randomness import generator
from .space import BINS, Axis, Point, Space

_RANDOM_FIRST = 24
_NUDGES = 30


class RandomSampler:
    def __init__(self, space: Space, seed: int) -> None:
        self._space, self._draws = space, generator(seed, "search")

    def ask(self, taken: set[tuple[int, ...]]) -> Point:
        return {name: axis.draw(self._draws) for name, axis in self._space.axes.items()}

    def tell(self, point: Point, margin: float) -> None:
        """The smaller the margin, the nearer the episode came to an avoidable failure."""


class OptunaSampler(RandomSampler):
    """The tree-structured Parzen estimator homes in on one failure, so a proposal in a taken cell is nudged out."""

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

    def _nudged(self, axis: Axis, value: Any) -> Any:
        if axis.choices:
            return axis.draw(self._draws)
        return axis.tidy(value + self._draws.uniform(-1, 1) * (axis.high - axis.low) / BINS)

    def ask(self, taken: set[tuple[int, ...]]) -> Point:
        axes, trial = self._space.axes, self._study.ask(self._distributions)
        # What is really run is added in `tell`.
        self._study.tell(trial, state=self._optuna.trial.TrialState.FAIL)
        point = {name: axis.tidy(trial.params[name]) for name, axis in axes.items()}
        for _ in range(_NUDGES):
            if self._space.cell(point) not in taken:
                break
            name = list(axes)[self._draws.integers(len(axes))]
            point[name] = self._nudged(axes[name], point[name])
        return point

    def tell(self, point: Point, margin: float) -> None:
        self._study.add_trial(
            self._optuna.trial.create_trial(params=point, distributions=self._distributions, value=margin)
        )


SAMPLERS = {"tpe": OptunaSampler, "random": RandomSampler}


def sampler_named(name: str, space: Space, seed: int) -> RandomSampler:
    if name.lower() not in SAMPLERS:
        raise unknown("sampler", name, SAMPLERS)
    return SAMPLERS[name.lower()](space, seed)
