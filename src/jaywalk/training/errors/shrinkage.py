"""Estimates for cells with few samples or none, which borrow from the cells that resemble them."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import spsolve
from scipy.special import expit

from jaywalk.core.arrays import Array, Floats, Ints

_PRIOR_SAMPLES = 12
_NEWTON_STEPS, _LARGEST_STEP = 40, 2.0


def groups(*axes: Ints) -> Ints:
    """Number the combinations of some (cells,) indices."""
    return np.asarray(np.ravel_multi_index(axes, [int(axis.max()) + 1 for axis in axes]))


class NestedMeans:
    """Means in the cells of a table, given each cell's (cells,) index on each axis, from the coarsest to the finest.

    Each mean is shrunk towards the mean without the last axis, and that one in turn, up to the mean of all.
    """

    def __init__(self, *axes: Ints) -> None:
        self._levels = [groups(*axes[: depth + 1]) for depth in range(len(axes))]

    def __call__(self, cells: Ints, values: Array, default: Floats | float | None = None) -> Floats:
        """Return (cells,) the means of (N,) values that are not NaN. `default` takes the place of the mean of all."""
        known, size = ~np.isnan(values), len(self._levels[0])
        sums, counts = (np.bincount(cells[known], each, size) for each in (values[known], None))
        means = np.zeros(size) + (sums.sum() / max(counts.sum(), 1) if default is None else default)
        for depth, level in enumerate(self._levels):
            weight = _PRIOR_SAMPLES if depth else 1.0
            means = (np.bincount(level, sums)[level] + weight * means) / (np.bincount(level, counts)[level] + weight)
        return means


def log_odds(terms: Sequence[tuple[Ints, float]], cells: Ints, hits: Array) -> list[Floats]:
    """Fit a logistic model to (N,) outcomes in their cells, and return each term's (cells,) part of the log odds.

    A term gives each cell's group, and the precision of the normal prior that draws the groups' effects to 0.
    """
    used, rows, counts = np.unique(cells, return_inverse=True, return_counts=True)
    successes = np.bincount(rows, hits, len(used))
    names, columns = zip(*(np.unique(group[used], return_inverse=True) for group, _ in terms), strict=True)
    starts = np.cumsum([0, *map(len, names)])
    at = np.tile(np.arange(len(used)), len(terms)), (np.array(columns) + starts[:-1, None]).ravel()
    design = sparse.csr_array((np.ones(len(at[0])), at), (len(used), starts[-1]))
    prior = np.repeat([precision for _, precision in terms], np.diff(starts))
    effects = np.zeros(starts[-1])
    for _ in range(_NEWTON_STEPS):
        chance = expit(design @ effects)
        curvature = design.T @ sparse.diags_array(counts * chance * (1 - chance)) @ design + sparse.diags_array(prior)
        slope = design.T @ (successes - counts * chance) - prior * effects
        change = spsolve(curvature.tocsc(), slope, "MMD_AT_PLUS_A")
        largest = np.abs(design @ change).max()
        effects += change * min(1.0, _LARGEST_STEP / (largest + 1e-12))
        if largest < 1e-3:
            break
    return [
        np.bincount(name, effects[start : start + len(name)], group.max() + 1)[group]
        for (group, _), name, start in zip(terms, names, starts, strict=False)
    ]
