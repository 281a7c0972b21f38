"""Finds an offset that all of a detector's boxes share, such as that of a delay or of a sensor's mounting.

Where it exceeds the gate, matching would see misses and false positives, and so bill it to detection.
"""

import numpy as np
import polars as pl
from scipy.spatial import KDTree

from jaywalk.core.arrays import Array, Floats

_SAMPLES, _FURTHEST, _SPACING = 500, 20.0, 1e3
_AMOUNTS = np.linspace(-6, 6, 121)
_SECONDS, _RANGE_SHARE = 1 / 6, 0.05
"""An amount of 1 is a metre, or this delay, or this share of the range."""
_LEAST_SHARE, _LEAST_GAIN, _FEWEST_ACTORS = 0.25, 1.3, 3
"""An offset counts if it fits this share of the detections, this many times what none fits, and this many actors."""


def _points(rows: pl.DataFrame, category: Array) -> Floats:
    """Return (N, 4) points, of which only those of one frame and class are near each other."""
    return np.column_stack([rows["x"], rows["y"], rows["frame"].to_numpy() * _SPACING, category * _SPACING])


def _directions(labels: pl.DataFrame, ego: Floats, times: Floats) -> list[Array]:
    """Return for each cause of an offset (N,) what an amount of 1 does to each label, as complex numbers."""
    frame = labels["frame"].to_numpy()
    here, forward = (ego[:, 0] + 1j * ego[:, 1]), np.exp(1j * ego[frame, 2])
    sight = labels["x"].to_numpy() + 1j * labels["y"].to_numpy() - here[frame]

    def change(name: str) -> pl.Expr:
        column = pl.col(name)
        return (column.shift(-2).fill_null(column) - column.shift(2).fill_null(column)).over("id")

    dx, dy, seconds = labels.with_columns(time=times[frame]).select(map(change, ("x", "y", "time"))).to_numpy().T
    velocity = (dx + 1j * dy) / np.where(seconds > 0, seconds, np.inf)
    relative = velocity - np.gradient(here, times)[frame]
    ranges = [np.exp(1j * np.angle(sight)), _RANGE_SHARE * sight]
    return [_SECONDS * relative, _SECONDS * velocity, *ranges, forward, 1j * forward]


def usual_offset(
    found: pl.DataFrame, labels: pl.DataFrame, categories: tuple[Array, Array], ego: Floats, times: Floats
) -> Floats:
    """Return (N, 2) how far from each label its detection is to be expected, world frame. For most detectors that is 0.

    Both tables are in order of `frame`, and `categories` has those of each. `ego` is (F, 3) poses at (F,) `times`.
    """
    nothing, scores = np.zeros((len(labels), 2)), found["score"].to_numpy()
    if len(times) < 2 or labels.is_empty() or found.is_empty():
        return nothing
    rows = np.flatnonzero(scores >= np.median(scores))
    sample = _points(found, categories[0])[rows[:: 1 + len(rows) // _SAMPLES]]
    true = _points(labels, categories[1])
    near = np.sort(KDTree(sample).sparse_distance_matrix(KDTree(true), _FURTHEST, output_type="ndarray"), order="i")
    if not len(near):
        return nothing
    offsets = (sample[near["i"], :2] - true[near["j"], :2]) @ (1, 1j)
    starts = np.unique(near["i"], return_index=True)[1]

    def fits(expected: Array) -> Array:
        return np.asarray(np.maximum(1 - np.abs(offsets - expected) ** 2, 0))

    def support(expected: Array) -> Array:
        return np.asarray(np.maximum.reduceat(fits(expected), starts, axis=-1).sum(axis=-1))

    if (needed := max(_LEAST_GAIN * float(support(np.zeros(1))), _LEAST_SHARE * len(sample))) > len(starts):
        return nothing
    directions = _directions(labels, ego, times)
    supports = np.array([support(_AMOUNTS[:, None] * each[near["j"]]) for each in directions])
    cause, amount = divmod(int(supports.argmax()), len(_AMOUNTS))
    expected = _AMOUNTS[amount] * directions[cause]
    actors = labels["id"].gather(near["j"][fits(expected[near["j"]]) > 0.5]).n_unique()
    if supports.max() < needed or actors < _FEWEST_ACTORS:
        return nothing
    return np.column_stack([expected.real, expected.imag])
