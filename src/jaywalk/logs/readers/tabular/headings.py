"""Finds how a table measures its headings, by comparing them with the way that things move."""

import math
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.spatial import KDTree

from jaywalk.core.arrays import Bools, Floats
from jaywalk.logs.readers.tabular.cells import Cells
from jaywalk.logs.readers.tabular.columns import RADIANS, words
from jaywalk.logs.readers.tabular.values import numbers, unit_of

_DEGREE, _QUARTER = math.pi / 180, math.pi / 2
_SENSES = {
    (1, 0.0): "anticlockwise from x",
    (-1, _QUARTER): "clockwise from y, as on a compass",
    (-1, 0.0): "clockwise from x",
    (1, _QUARTER): "anticlockwise from y",
    (1, -_QUARTER): "anticlockwise from -y",
    (-1, -_QUARTER): "clockwise from -y",
}
_COMPASS = {"bearing", "course", "azimuth", "compass", "north"}
_WINDOW, _MOVING, _JOURNEY = 0.5, 0.6, 2.0
"""Velocity is taken over so long before and after, s. It tells the way above this speed, on a track of this extent."""
_FITS, _MOST_ROWS = 0.35, 50_000
"""A heading fits a direction within this angle, rad."""
_CORNER_METRES = 8.0
_LEAST_REVERSING, _REVERSING_SPEED = 2.0, 4.0
"""A shorter leg is jitter, m, and a faster one is driven forwards, m/s."""


class Convention(NamedTuple):
    """How a table measures headings."""

    unit: float = 1.0
    """rad."""
    sign: int = 1
    zero: float = 0.0

    def radians(self, values: Floats) -> Floats:
        """Return (N,) values as headings, anticlockwise from x, rad."""
        return self.zero + self.sign * self.unit * values

    def __str__(self) -> str:
        return f"in {'radians' if self.unit == 1 else 'degrees'}, {_SENSES[self.sign, self.zero]}"


def given_headings(cells: Cells) -> pl.Series:
    """Return the headings as they are written, or else the yaw of a quaternion, rad."""
    if "heading" in cells.columns:
        return numbers(cells, "heading")
    x, y, z, w = (numbers(cells, f"q{axis}") for axis in "xyzw")
    x, y = x.fill_null(0.0), y.fill_null(0.0)
    sin, cos = 2 * (w * z + x * y), w * w + x * x - y * y - z * z
    return pl.Series(np.arctan2(sin.to_numpy(), cos.to_numpy()), nan_to_null=True)


def conventions(cells: Cells, values: Floats, usual: Convention | None = None) -> list[Convention]:
    """Return the conventions that a column's name and (N,) values allow, the likeliest first."""
    if "heading" not in cells.columns:
        return [Convention()]
    name, given = {*words(cells.columns["heading"].name)}, unit_of(cells, "heading", RADIANS)
    # Radians that are not wrapped go on past a full turn.
    is_large = (np.abs(values) > 2.1 * math.pi).any()
    likeliest = _DEGREE if is_large else usual.unit if usual else 1.0
    units = [given] if given else sorted((1.0, _DEGREE), key=lambda unit: unit != likeliest)
    first = (usual.sign, usual.zero) if usual else (-1, 0.0) if name & {"cw", "clockwise"} else (1, 0.0)
    senses = sorted(_SENSES, key=lambda sense: sense != ((-1, _QUARTER) if name & _COMPASS else first))
    return [Convention(unit, *sense) for sense in senses for unit in units]


def turn(a: Floats, b: Floats, period: float = 2 * math.pi) -> Floats:
    """Return the (N,) angles between directions, rad, or between axes if the period is pi."""
    return np.abs((a - b + period / 2) % period - period / 2)


def best_convention(
    candidates: list[Convention], values: Floats, ways: Floats, is_ego: Bools, are_axes: bool = False
) -> Convention:
    """Return the first convention, unless another fits (N,) known directions where the two differ.

    The ego may reverse, so only its axis counts. It has a veto, since objects' headings may be mere placeholders.
    """
    rows = np.flatnonzero(np.isfinite(values + ways))
    rows = rows[:: len(rows) // _MOST_ROWS + 1]
    values, ways, is_ego = values[rows], ways[rows], is_ego[rows]

    def misfit(headings: Floats) -> Floats:
        return np.where(is_ego | are_axes, turn(headings, ways, math.pi), turn(headings, ways))

    best = candidates[0]
    for other in candidates[1:]:
        old, new = misfit(best.radians(values)), misfit(other.radians(values))
        wins = (new < _FITS) & (old > new + _FITS / 2)
        losses = (old < _FITS) & (new > old + _FITS / 2)
        differ = (np.abs(new - old) > _FITS / 2).sum()
        vetoed = losses[is_ego].sum() > wins[is_ego].sum()
        if wins.sum() >= max(4.0 * int(losses.sum()), int(differ) / 2, 3.0) and not vetoed:
            # As degrees, any radians shrink to nearly nothing, which fits a straight road. They must fit it better.
            as_zero = misfit(other.radians(0 * values))
            if other.unit >= best.unit or new[wins].mean() < 0.8 * as_zero[wins].mean():
                best = other
    return best


def velocities(rows: pl.DataFrame) -> Floats:
    """Return (N, 2) m/s for rows that are sorted by id and time. It is zero for an object that gets nowhere."""
    extent = pl.max_horizontal((pl.max(axis) - pl.min(axis)).over("track") for axis in "xy")
    tracks = rows.select("time", "x", "y", track=pl.col("id").rle_id()).with_columns(extent=extent)
    times, track, places = tracks["time"].to_numpy(), tracks["track"].to_numpy(), rows.select("x", "y").to_numpy()
    if not len(rows):
        return places
    clock, own = times + track * (np.ptp(times) + 4 * _WINDOW), np.arange(len(rows))
    before = np.maximum(np.minimum(np.searchsorted(clock, clock - _WINDOW), own - 1), np.searchsorted(track, track))
    after = np.maximum(np.searchsorted(clock, clock + _WINDOW, "right") - 1, own + 1)
    after = np.minimum(after, np.searchsorted(track, track, "right") - 1)
    seconds = np.maximum(times[after] - times[before], 1e-9)
    return np.asarray((places[after] - places[before]) * ((tracks["extent"] > _JOURNEY).to_numpy() / seconds)[:, None])


def directions(velocity: Floats) -> Floats:
    """Return the (N,) directions of (N, 2) velocities, rad, and NaN where they are too slow to tell."""
    return np.where(np.hypot(*velocity.T) > _MOVING, np.arctan2(velocity[:, 1], velocity[:, 0]), np.nan)


def facing(ways: Floats, places: Floats, velocity: Floats) -> Floats:
    """Return the (N,) headings of one vehicle, from its directions of travel, (N, 2) places and (N, 2) velocities.

    A vehicle cannot turn on the spot. Where its direction flips, the leg that is short and slow was driven in reverse.
    """
    known, found = np.flatnonzero(np.isfinite(ways)), ways.copy()
    legs = np.split(known, np.flatnonzero(np.cos(np.diff(ways[known])) < -0.5) + 1)
    if len(legs) == 1:
        return found
    lengths = [math.inf, *(math.hypot(*np.ptp(places[leg], axis=0)) for leg in legs), math.inf]
    for leg, before, length, after in zip(legs, lengths, lengths[1:], lengths[2:], strict=False):
        if _LEAST_REVERSING < length < min(before, after) and np.hypot(*velocity[leg].T).max() < _REVERSING_SPEED:
            found[leg] += math.pi
    return found


def filled(rows: pl.DataFrame, ways: Floats) -> pl.DataFrame:
    """Fill in null headings from an object's other rows, or else from its (N,) directions of travel."""

    def nearest(values: pl.Expr) -> pl.Expr:
        return values.forward_fill().backward_fill().over("id")

    if not rows["heading"].has_nulls():
        return rows
    rows = rows.with_columns(pl.col("heading").fill_null(pl.Series(ways).fill_nan(None)))
    return rows.with_columns(nearest(pl.col("heading")))


def along_route(rows: pl.DataFrame, ego: pl.DataFrame) -> pl.DataFrame:
    """Fill in null headings with the ego's where it came nearest outside a corner, as cars park along the road."""
    missing = rows["heading"].is_null().arg_true()
    route = ego.unique(["x", "y"], maintain_order=True)
    arcs = np.r_[0.0, np.hypot(*np.diff(route.select("x", "y").to_numpy(), axis=0).T).cumsum()]
    before, after = (np.interp(arcs + way * _CORNER_METRES / 2, arcs, np.unwrap(route["heading"])) for way in (-1, 1))
    if (is_straight := np.abs(after - before) < _FITS).any():
        route = route.filter(is_straight)
    _, nearest = KDTree(route.select("x", "y").to_numpy()).query(rows[missing].select("x", "y").to_numpy())
    return rows.with_columns(rows["heading"].clone().scatter(missing, route["heading"].gather(nearest)))
