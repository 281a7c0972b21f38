"""Fits an error model to samples of a detector's errors."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from jaywalk.core.arrays import Array, Bools, Floats, Ints
from jaywalk.core.world.kinds import CATEGORY_OF_KIND, Category, Kind
from jaywalk.loop.surrogate import model as at
from jaywalk.loop.surrogate.model import CELLS, EXAMPLES, FALSE_POSITIVE_CELLS, ErrorModel
from jaywalk.training.errors.samples import ACTOR_COLUMNS, DUPLICATE_COLUMNS, Samples
from jaywalk.training.errors.shrinkage import NestedMeans, groups, log_odds

_PRIOR_STEPS, _FEWEST_EXAMPLES = 2000, 5
_CUT_OFF_BANDS = 2
_JUMP, _JUMP_SPREADS, _LARGEST_JUMP = 0.35, 3.0, 3.0
"""A change of error from one step to the next beyond the first two, in m and in stated deviations, is an outlier."""
_KIND, _SHARE, _RANGE, _CAMERA, _LIGHT = np.indices(CELLS).reshape(len(CELLS), -1)
_FAMILIES = np.array([0, 0, 0, 0, 1, 1, 2, 3])
"""By kind: people and riders, cars, buses, obstacles. A kind without samples is taken to be like its family."""
_OPTIONAL_FAMILIES = 2
"""Many detectors have no class for the families from this one on, so missing those says nothing about people."""
_FAMILY, _CATEGORY = _FAMILIES[_KIND], CATEGORY_OF_KIND[_KIND]

Columns = dict[str, Floats]


def _columns(episodes: Sequence[Samples], frames: int = 0, steps: int = 0) -> Columns:
    """Return the actors' columns as they were some frames or steps before, or NaN if the actor had none then."""
    rows = []
    for actors, *_, stride in episodes:
        lag = frames * stride + steps
        past = actors[np.maximum(np.arange(len(actors)) - lag, 0)]
        rows.append(
            np.where(((past[:, 0] == actors[:, 0]) & (past[:, 1] == actors[:, 1] - lag))[:, None], past, np.nan)
        )
    return dict(zip(ACTOR_COLUMNS, np.concatenate(rows).T, strict=True))


def _blurred(columns: Columns) -> Floats:
    stated = np.maximum(columns["stated_along"], columns["stated_across"])
    return np.where(np.isnan(stated), np.nan, stated > at.BLURRED_FROM)


def _chances(now: Columns, before: Columns, has_edge: bool) -> tuple[Floats, Floats]:
    """Return (cells, 3) the chance of a detection in each state of the chain, and `ErrorModel.streaks`."""
    cells, found = now["cell"].astype(int), ~np.isnan(now["score"])
    states = np.where(~np.isnan(before["score"]), at.FOUND, np.where(before["share"] > 0, at.MISSED, at.UNSEEN))
    streaks, hit_rate = [], 0.5
    for state in states.tolist():
        streaks.append(at.streak_of(hit_rate, state) if state != at.UNSEEN else 0)
        hit_rate = at.next_hit_rate(hit_rate, state)
    shape = (len(_KIND), 3, len(at.STREAKS) + 1)
    cell, state, streak = np.indices(shape).reshape(3, -1)
    family, category, kind, share, distance = (each[cell] for each in (_FAMILY, _CATEGORY, _KIND, _SHARE, _RANGE))
    # An axis on which all samples agree says nothing about its other values.
    camera, light = (each[cell] * (np.ptp(each[cells]) > 0) for each in (_CAMERA, _LIGHT))
    # Steps, and not one effect for each bin, so that a bin without samples is like its neighbour.
    further = [distance > edge for edge in range(len(at.RANGES))]
    hidden = [share <= edge for edge in range(len(at.SHARES))]
    longer = [(streak > edge) * (1 + state) for edge in range(len(at.STREAKS))]
    terms = [
        (groups(state), 0.01),
        (groups(family * (family >= _OPTIONAL_FAMILIES), state), 0.01),
        (groups(family, state), 2.0),
        (groups(category, state), 2.0),
        (groups(camera, light, family * (camera + light > 0)), 1.0),
        *((groups(step.astype(int)), 1.0) for step in (*further, *hidden, *longer)),
        # Families differ less close by, so missing far people does not make a model blind to near ones.
        *((step * (1 + family), max(8 / 2**edge, 0.25)) for edge, step in enumerate(further)),
        *((step * (1 + family), 1.0) for step in hidden),
        *((groups(step, family * (step > 0)), 1.0) for step in longer),
        (groups(state, share), 1.0),
        (groups(category, state, distance), 4.0),
        (groups(kind, share, distance), 4.0),
        (groups(kind, share, distance, camera, light, state), 4.0),
    ]
    if has_edge:
        # The edge of the view cuts off near actors above all, which says nothing of one that is as near but ahead.
        terms.append(((1 - camera) * (distance < _CUT_OFF_BANDS) * (1 + distance), 0.1))
    parts = log_odds(terms, np.ravel_multi_index((cells, states, np.array(streaks)), shape), found)
    odds = np.sum(parts, axis=0).reshape(shape)
    chances = expit(odds[..., 0])
    chances[_SHARE == 0] *= found[_SHARE[cells] == 0].any()
    factors = np.exp(odds - odds[..., :1]).reshape(len(Kind), -1, *shape[1:])[:, 0]
    return chances, factors


def _scores_and_categories(now: Columns, mean: NestedMeans) -> Floats:
    cells, found = now["cell"].astype(int), ~np.isnan(now["score"])
    score = mean(cells, now["score"])
    columns = [score, np.sqrt(mean(cells, (now["score"] - score[cells]) ** 2)), mean(cells, _blurred(now))]
    by_category = NestedMeans(_CATEGORY, _KIND, _SHARE, _RANGE, _CAMERA, _LIGHT)
    for category in Category:
        chosen = np.where(found, now["category"] == category, np.nan)
        columns.append(by_category(cells, chosen, 1.0 * (category == _CATEGORY)))
    return np.column_stack(columns)


def _examples(values: Floats, *choices: Bools) -> Floats:
    """Return (E, C) of (N, C) values, evenly spread over the first choice of rows that has enough, or else zeros."""
    rows = values[next((each for each in choices if each.sum() >= _FEWEST_EXAMPLES), choices[-1])]
    if not len(rows):
        return np.zeros((EXAMPLES, values.shape[1]))
    return np.asarray(rows[((np.arange(EXAMPLES) + 0.5) * len(rows) / EXAMPLES).astype(int)])


def _localization(
    now: Columns, before: Columns, earlier: Columns, stride: float, is_real: bool
) -> tuple[Floats, Floats]:
    """Return `ErrorModel.localization` and `outliers`, given the columns now, a frame before and two frames before."""
    blurred = _blurred(now)
    cells = 2 * now["cell"].astype(int) + np.nan_to_num(blurred).astype(int)
    cell, is_blurred = np.indices((len(_KIND), 2)).reshape(2, -1)
    coarse = _FAMILY, _CATEGORY, _KIND
    # A real detector's delay or mounting moves what is ahead one way along the line of sight, and the rest another.
    fine = (_CAMERA, _SHARE, _RANGE, _LIGHT) if is_real else (_SHARE, _RANGE, _CAMERA, _LIGHT)
    nested = NestedMeans(*(each[cell] for each in coarse), is_blurred, *(each[cell] for each in fine))

    def mean(values: Array) -> Floats:
        return nested(cells, values)

    errors = np.array([[past[axis] for axis in ("along", "across")] for past in (now, before, earlier)])
    changes = np.where([[blurred == _blurred(past)] for past in (before, earlier)], errors[0] - errors[1:], np.nan)
    jumps = np.hypot(changes[:, 0], changes[:, 1])
    limit = np.maximum(_JUMP, _JUMP_SPREADS * np.minimum(now["stated_along"], now["stated_across"]))
    # A real detector states no spread, and the usual steps of a noisy one are no outliers.
    if len(usual := jumps[0][~np.isnan(jumps[0])]):
        limit = np.maximum(limit, _JUMP_SPREADS * np.median(usual))
    is_outlier = np.where(np.isnan(jumps[0]), np.nan, jumps[0] > limit)
    table = np.zeros((len(cell), at.OUTLIER_SIZE + 1))
    for axis, (stated, grown) in enumerate((("stated_along", "longer"), ("stated_across", "wider"))):
        error = np.where(is_outlier == 1, np.nan, errors[0, axis])
        table[:, at.BIAS + axis] = bias = mean(error)
        variance = mean(np.minimum((error - bias[cells]) ** 2, (3 * limit) ** 2))
        # Half the mean squared change is the white variance plus, for each frame, what the slow part forgets.
        first, second = (mean(np.where(jumps[lag] > limit, np.nan, changes[lag, axis] ** 2 / 2)) for lag in (0, 1))
        forgotten = np.clip(second - first, 0.0, first)
        slow = np.maximum(variance - first + forgotten, forgotten + 1e-9)
        table[:, at.WHITE + axis], table[:, at.SLOW + axis] = np.sqrt(first - forgotten), np.sqrt(slow)
        table[:, at.MEMORY + axis] = (1 - forgotten / slow) ** (1 / stride)
        table[:, at.STATED + axis], table[:, at.GROWTH + axis] = np.maximum(mean(now[stated]), 0.01), mean(now[grown])
    # The mean size of a normal value is 0.8 of its deviation, and is swayed less by boxes that lie crosswise.
    table[:, at.HEADING] = mean(np.minimum(np.abs(now["turned"]), 0.3)) / 0.8
    # An outlier makes two jumps: there and back.
    table[:, at.OUTLIER] = mean(is_outlier) / 2
    sizes = np.minimum(jumps[0], _LARGEST_JUMP)
    table[:, at.OUTLIER_SIZE] = mean(np.where(is_outlier == 1, sizes, np.nan))

    # Outliers keep their real directions. A vehicle's box slides along it, and hardly ever into the next lane.
    rows = np.flatnonzero(is_outlier == 1)
    outwards = np.where(np.hypot(*errors[0][:, rows]) > np.hypot(*errors[1][:, rows]), 1.0, -1.0)
    vectors = (changes[0][:, rows] * outwards * sizes[rows] / jumps[0, rows] / table[cells[rows], at.OUTLIER_SIZE]).T
    kinds, sharpness = _KIND[cell[cells[rows]]], blurred[rows]
    outliers = [
        _examples(vectors, (kinds == kind) & (sharpness == each), kinds == kind, _FAMILIES[kinds] == _FAMILIES[kind])
        for kind in Kind
        for each in range(2)
    ]
    return table.reshape(-1, 2, table.shape[1]), np.reshape(outliers, (len(Kind), 2, EXAMPLES, 2))


def _duplicates(now: Columns, before: Columns) -> tuple[Floats, Floats]:
    """Return `ErrorModel.duplicates` and `duplicate_boxes`."""
    cells, has, had = now["cell"].astype(int), ~np.isnan(now["second_score"]), ~np.isnan(before["second_score"])
    mean = NestedMeans(_CATEGORY, _KIND, _SHARE, _RANGE, _CAMERA, _LIGHT)
    chances = np.column_stack([mean(cells, np.where(had == each, has, np.nan), 0.0) for each in (False, True)])
    chances[_SHARE == 0] = 0.0
    boxes, kinds = np.column_stack([now[name][has] for name in DUPLICATE_COLUMNS]), _KIND[cells[has]]
    # An example serves at any range and aspect, so it must stay on its vehicle, or within a step of its person.
    reach = np.where(kinds < Kind.CAR, 3.0, 1.0)[:, None]
    boxes[:, 3:] = np.clip(boxes[:, 3:], -reach, reach)
    alike = CATEGORY_OF_KIND[kinds]
    return chances, np.array([_examples(boxes, kinds == kind, alike == CATEGORY_OF_KIND[kind]) for kind in Kind])


def _false_positives(episodes: Sequence[Samples]) -> Floats:
    cell, age, score, stated, moved, survives = np.concatenate([each.false_positives for each in episodes]).T
    cells, lights = cell.astype(int), FALSE_POSITIVE_CELLS[0]
    steps = np.bincount([each.light for each in episodes], [each.steps for each in episodes], lights)[:, None]
    births = np.bincount(cells, age == 0, math.prod(FALSE_POSITIVE_CELLS)).reshape(lights, -1)
    births = (births + _PRIOR_STEPS * births.sum(axis=0) / max(steps.sum(), 1)) / (steps + _PRIOR_STEPS)
    light, *place = np.indices(FALSE_POSITIVE_CELLS).reshape(len(FALSE_POSITIVE_CELLS), -1)
    mean, ages = NestedMeans(*place, light), np.digitize(age, at.AGES)
    # The difference of two positions, each with two axes, has four times the variance of one axis.
    columns = [births.ravel(), mean(cells, score), mean(cells, stated), np.sqrt(mean(cells, moved**2 / 4))]
    columns += [mean(cells, np.where(ages == each, survives, np.nan)) for each in range(len(at.AGES) + 1)]
    return np.stack(columns, axis=-1).reshape(lights, -1, len(columns))


def _objects(episodes: Sequence[Samples]) -> Floats:
    """Return (kinds, ranges) how many different actors were in sight."""
    counts = np.zeros((len(Kind), CELLS[2]))
    for episode in episodes:
        actor, _, cell, share = episode.actors[:, :4].T
        cells: Ints = cell[share > 0].astype(int)
        _, kinds, ranges = np.unique([actor[share > 0].astype(int), _KIND[cells], _RANGE[cells]], axis=1)
        np.add.at(counts, (kinds, ranges), 1)
    return counts


def fit_error_model(episodes: Sequence[Samples], limits: Floats = at.SIMULATED_LIMITS) -> ErrorModel:
    """Fit the tables to the samples of some episodes or drives. Without any actor in them, it detects nobody."""
    now, last_step, is_real = _columns(episodes), _columns(episodes, steps=1), bool(limits[at.IS_REAL])
    stride = np.average([each.stride for each in episodes], weights=[len(each.actors) + 1e-9 for each in episodes])
    nothing = np.zeros((len(_KIND), 3)), np.ones((len(Kind), 3, len(at.STREAKS) + 1))
    chances, streaks = _chances(now, last_step, limits[at.HALF_VIEW] < math.pi / 2) if len(now["cell"]) else nothing
    mean = NestedMeans(_FAMILY, _CATEGORY, _KIND, _SHARE, _RANGE, _CAMERA, _LIGHT)
    detection = np.column_stack([chances, _scores_and_categories(now, mean)])
    localization, outliers = _localization(now, _columns(episodes, 1), _columns(episodes, 2), float(stride), is_real)
    ghosts, duplicates = _false_positives(episodes), _duplicates(now, last_step)
    return ErrorModel(detection, localization, ghosts, streaks, outliers, *duplicates, limits, _objects(episodes))
