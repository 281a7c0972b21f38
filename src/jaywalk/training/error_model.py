"""Fits an error model to a stack's runs. A cell with few samples is shrunk towards the coarser cells that hold it."""

import math
from collections.abc import Sequence

import numpy as np

from jaywalk.core.arrays import Array, Floats
from jaywalk.core.errors import InputError
from jaywalk.core.world.kinds import CATEGORY_OF_KIND, Category, Kind
from jaywalk.loop.surrogate import model as at
from jaywalk.loop.surrogate.model import CELLS, FALSE_POSITIVE_CELLS, ErrorModel
from jaywalk.training.error_samples import ACTOR_COLUMNS, Samples

_PRIOR_SAMPLES = 12
_PRIOR_STEPS = 2000
_JUMP, _JUMP_SPREADS = 0.35, 3.0
"""A change of error from one step to the next beyond both, in m and in stated deviations, is an outlier."""
_ERROR_CELLS = (CELLS[0], 2, *CELLS[1:])


def _means(cells: Array, values: Array, shape: tuple[int, ...], default: Floats | float = 0.0) -> Floats:
    """Return (cells,) the mean of the values that are not NaN.

    Each mean is shrunk towards the mean without the last axis, and that one in turn, up to the first axis.
    """
    known, size = ~np.isnan(values), math.prod(shape)
    sums, counts = (np.bincount(cells[known], each, size).reshape(shape) for each in (values[known], None))
    means = np.zeros(shape[0]) + default
    for depth in range(1, len(shape) + 1):
        rest, weight = tuple(range(depth, len(shape))), _PRIOR_SAMPLES if depth > 1 else 1e-9
        means = (sums.sum(rest) + weight * (means[..., None] if depth > 1 else means)) / (counts.sum(rest) + weight)
    return means.ravel()


def _columns(episodes: Sequence[Samples], lag: int) -> dict[str, Floats]:
    """Return the columns of every actor in range at every step, as they were `lag` steps before."""
    rows = []
    for episode in episodes:
        padded = np.concatenate([np.full((lag, *episode.actors.shape[1:]), np.nan), episode.actors])
        rows.append(padded[: len(episode.actors)][episode.actors[..., 0] >= 0])
    return dict(zip(ACTOR_COLUMNS, np.concatenate(rows).T, strict=True))


def _blurred(columns: dict[str, Floats]) -> Floats:
    return np.where(
        np.isnan(columns["score"]),
        np.nan,
        np.maximum(columns["stated_along"], columns["stated_across"]) > at.BLURRED_FROM,
    )


def _detection(now: dict[str, Floats], before: dict[str, Floats]) -> Floats:
    cells, found = now["cell"].astype(int), ~np.isnan(now["score"])
    history = np.where(~np.isnan(before["score"]), at.FOUND, np.where(before["share"] > 0, at.MISSED, at.UNSEEN))
    # Whether it can be seen at all matters more than what it is, so that comes first for the chance of a detection.
    kind, share, *rest = np.unravel_index(cells, CELLS)
    shape = (CELLS[1], CELLS[2], CELLS[0], *CELLS[3:])
    by_visibility = np.ravel_multi_index((share, rest[0], kind, *rest[1:]), shape)
    columns = []
    for state in (at.UNSEEN, at.MISSED, at.FOUND):
        overall = _means(share, found.astype(float), (CELLS[1],))
        chance = _means(by_visibility, np.where(history == state, found, np.nan), shape, overall)
        columns.append(chance.reshape(shape).transpose(2, 0, 1, 3, 4).ravel())
    score = _means(cells, now["score"], CELLS, 0.6)
    columns += [
        score,
        np.sqrt(_means(cells, (now["score"] - score[cells]) ** 2, CELLS)),
        _means(cells, _blurred(now), CELLS),
    ]
    for category in Category:
        chosen = np.where(found, now["category"] == category, np.nan)
        columns.append(_means(cells, chosen, CELLS, 1.0 * (category == CATEGORY_OF_KIND)))
    return np.column_stack(columns)


def _localization(now: dict[str, Floats], before: dict[str, Floats], earlier: dict[str, Floats]) -> Floats:
    blurred = _blurred(now)
    kind, *rest = np.unravel_index(now["cell"].astype(int), CELLS)
    cells = np.ravel_multi_index((kind, np.nan_to_num(blurred).astype(int), *rest), _ERROR_CELLS)

    def mean(values: Array, default: float = 0.0) -> Floats:
        return _means(cells, values, _ERROR_CELLS, default)

    errors = np.array([[past[axis] for axis in ("along", "across")] for past in (now, before, earlier)])
    changes = np.where([[blurred == _blurred(past)] for past in (before, earlier)], errors[0] - errors[1:], np.nan)
    jumps = np.hypot(changes[:, 0], changes[:, 1])
    limit = np.maximum(_JUMP, _JUMP_SPREADS * np.minimum(now["stated_along"], now["stated_across"]))
    is_outlier = np.where(np.isnan(jumps[0]), np.nan, jumps[0] > limit)
    table = np.zeros((math.prod(_ERROR_CELLS), at.OUTLIER_SIZE + 1))
    for axis, (stated, grown) in enumerate((("stated_along", "longer"), ("stated_across", "wider"))):
        error = np.where(is_outlier == 1, np.nan, errors[0, axis])
        table[:, at.BIAS + axis] = bias = mean(error)
        variance = mean(np.minimum((error - bias[cells]) ** 2, (3 * limit) ** 2))
        # Half the mean squared change is the white variance plus, for each step, what the slow part forgets.
        first, second = (mean(np.where(jumps[lag] > limit, np.nan, changes[lag, axis] ** 2 / 2)) for lag in (0, 1))
        forgotten = np.clip(second - first, 0.0, first)
        slow = np.maximum(variance - first + forgotten, forgotten + 1e-9)
        table[:, at.WHITE + axis], table[:, at.SLOW + axis] = np.sqrt(first - forgotten), np.sqrt(slow)
        table[:, at.MEMORY + axis] = 1 - forgotten / slow
        table[:, at.STATED + axis], table[:, at.GROWTH + axis] = mean(now[stated], 0.2), mean(now[grown])
    # The mean size of a normal value is 0.8 of its deviation, and is swayed less by boxes that lie crosswise.
    table[:, at.HEADING] = mean(np.minimum(np.abs(now["turned"]), 0.3)) / 0.8
    # An outlier makes two jumps: there and back.
    table[:, at.OUTLIER] = mean(is_outlier) / 2
    table[:, at.OUTLIER_SIZE] = mean(np.where(is_outlier == 1, np.minimum(jumps[0], 3.0), np.nan))
    return np.moveaxis(table.reshape(len(Kind), 2, -1, table.shape[1]), 1, 2).reshape(-1, 2, table.shape[1])


def _false_positives(episodes: Sequence[Samples]) -> Floats:
    cell, is_new, score, stated, moved = np.concatenate([episode.false_positives for episode in episodes]).T
    steps = np.bincount(
        [each.light for each in episodes], [len(each.actors) for each in episodes], FALSE_POSITIVE_CELLS[0]
    )[:, None]
    births = np.bincount(cell.astype(int), is_new, math.prod(FALSE_POSITIVE_CELLS)).reshape(FALSE_POSITIVE_CELLS[0], -1)
    births = (births + _PRIOR_STEPS * births.sum(axis=0) / steps.sum()) / (steps + _PRIOR_STEPS)
    light, *place = np.unravel_index(cell.astype(int), FALSE_POSITIVE_CELLS)
    shape = (*FALSE_POSITIVE_CELLS[1:], FALSE_POSITIVE_CELLS[0])
    cells = np.ravel_multi_index((*place, light), shape)
    # The difference of two positions, each with two axes, has four times the variance of one axis.
    survival, score, stated, variance = (
        _means(cells, values, shape).reshape(-1, FALSE_POSITIVE_CELLS[0]).T
        for values in (1.0 * ~np.isnan(moved), score, stated, moved**2 / 4)
    )
    return np.stack([births, survival, score, stated, np.sqrt(variance)], axis=-1)


def fit_error_model(episodes: Sequence[Samples]) -> ErrorModel:
    """Fit the tables of detection, localization and false positives to the episodes' samples."""
    now, before, earlier = (_columns(episodes, lag) for lag in range(3))
    if np.isnan(now["score"]).all():
        raise InputError("the stack detected nobody in these scenarios, so there is nothing to fit.")
    return ErrorModel(_detection(now, before), _localization(now, before, earlier), _false_positives(episodes))
