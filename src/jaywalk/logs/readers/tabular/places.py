"""Puts a table's positions in the world frame, and notices those that are in another."""

import math

import numpy as np
import polars as pl

from jaywalk.core.arrays import Floats
from jaywalk.core.errors import InputError
from jaywalk.logs.readers.tabular.cells import Cells
from jaywalk.logs.readers.tabular.classes import VEHICLES
from jaywalk.logs.readers.tabular.headings import turn, velocities
from jaywalk.logs.readers.tabular.values import metres, numbers

RELATIVE_ADVICE = (
    "Give world coordinates, or put such positions in columns named 'ahead' and 'left', which count from the middle "
    "of the ego. Headings then count from the ego's."
)
_EQUATOR, _ECCENTRICITY_SQUARED = 6_378_137.0, 6.694_379_990_14e-3
"""WGS 84, m."""
_FARTHEST, _SENSED = 1e8, 250.0
"""No map reaches further from its origin, and no sensor from the ego, m."""
_RUNNING, _ROLLING = 4.5, 2.0
"""People are slower than the first, m/s. Above the second, a vehicle goes the way that it faces."""


def given_places(cells: Cells) -> pl.DataFrame:
    """Return `x` and `y`, and whether they `are_degrees` east and north, or `are_relative` to the ego."""
    has = {pair for pair in (("x", "y"), ("longitude", "latitude"), ("ahead", "left")) if {*pair} <= {*cells.columns}}
    if not has:
        raise cells.lacks("the position", "Name two 'x' and 'y', or 'latitude' and 'longitude'.")
    are_degrees = ("x", "y") not in has and ("longitude", "latitude") in has
    limits = {"longitude": 360.0, "latitude": 90.0} if are_degrees else {"x": _FARTHEST, "y": _FARTHEST}
    x, y = (numbers(cells, field) if are_degrees else metres(cells, field) for field in limits)
    for (field, limit), values in zip(limits.items(), (x, y), strict=True):
        if (wrong := values.abs() > limit).any():
            raise cells.fault(wrong, field, f"which is too large for {'degrees' if are_degrees else 'metres'}.")
    if "z" in cells.columns and not are_degrees and _is_ground(metres(cells, "z"), x, y):
        raise InputError(
            f"{cells.path}: z varies more than y, so y seems to point up or down. Give the ground as x, y."
        )
    places = pl.DataFrame({"x": x, "y": y, "ahead": metres(cells, "ahead"), "left": metres(cells, "left")})
    relative = pl.col("x").is_null() & pl.col("y").is_null() & pl.col("ahead").is_not_null()
    return places.select(
        x=pl.when(relative).then("ahead").otherwise("x"),
        y=pl.when(relative).then("left").otherwise("y"),
        are_relative=relative,
        are_degrees=~relative & are_degrees,
    )


def _extent(values: pl.Series) -> float:
    return float(np.ptp(known)) if len(known := values.drop_nulls().to_numpy()) else 0.0


def _is_ground(z: pl.Series, x: pl.Series, y: pl.Series) -> bool:
    """Tell whether z varies as no height does: far more than y, and more than a hill rises along x."""
    if _extent(z) > max(10.0, 2 * _extent(y), _extent(x) / 4):
        return True
    side_by_side = pl.DataFrame({"z": z, "at": x // 5}).group_by("at").agg(pl.max("z") - pl.min("z"))
    return _extent(side_by_side["z"].append(pl.Series([0.0]))) > max(3.0, 2 * _extent(y))


def _from_earths_centre(longitude: Floats, latitude: Floats) -> Floats:
    normal = _EQUATOR / np.sqrt(1 - _ECCENTRICITY_SQUARED * np.sin(latitude) ** 2)
    from_axis = normal * np.cos(latitude)
    height = normal * (1 - _ECCENTRICITY_SQUARED) * np.sin(latitude)
    return np.stack([from_axis * np.cos(longitude), from_axis * np.sin(longitude), height], axis=-1)


def in_metres(rows: pl.DataFrame, longitude: float, latitude: float) -> pl.DataFrame:
    """Turn the positions that `are_degrees` into metres east and north, on the plane that touches a place."""
    degrees, tilt = rows.select("x", "y").to_numpy(), np.radians([latitude])
    offset = _from_earths_centre(np.radians(degrees[:, 0] - longitude), np.radians(degrees[:, 1]))
    offset -= _from_earths_centre(np.zeros(1), tilt)
    ground = {"x": offset[:, 1], "y": offset[:, 2] * np.cos(tilt) - offset[:, 0] * np.sin(tilt)}
    return rows.with_columns(
        pl.when("are_degrees").then(pl.Series(values)).otherwise(axis).alias(axis) for axis, values in ground.items()
    )


def poses_at(times: Floats, ego: pl.DataFrame) -> Floats:
    """Return the ego's (3, N) x, y and heading at (N,) times."""
    poses = ego["x"].to_numpy(), ego["y"].to_numpy(), np.unwrap(ego["heading"].to_numpy())
    return np.array([np.interp(times, ego["time"].to_numpy(), values) for values in poses])


def from_ego_frame(rows: pl.DataFrame, ego: pl.DataFrame, which: pl.Series | bool = True) -> pl.DataFrame:
    """Move the poses of some rows from the ego's frame to the world's."""
    x, y, heading = map(pl.lit, map(pl.Series, poses_at(rows["time"].to_numpy(), ego)))
    moved = {
        "x": x + pl.col("x") * heading.cos() - pl.col("y") * heading.sin(),
        "y": y + pl.col("x") * heading.sin() + pl.col("y") * heading.cos(),
        "heading": heading + pl.col("heading"),
    }
    return rows.with_columns(pl.when(which).then(value).otherwise(name).alias(name) for name, value in moved.items())


def _oddly_moving(rows: pl.DataFrame) -> float:
    """Return the share of objects that move as none does: fast on foot, or backwards or sideways on wheels."""
    velocity, headings = velocities(rows), rows["heading"].to_numpy()
    speed, askew = np.hypot(*velocity.T), turn(np.arctan2(velocity[:, 1], velocity[:, 0]), headings) > math.pi / 3
    is_slow_kind = rows["kind"].is_in(("adult", "child", "obstacle")).to_numpy()
    is_odd = np.where(is_slow_kind, speed > _RUNNING, (speed > _ROLLING) & askew)
    by_object = rows.select("id", odd=is_odd).group_by("id").agg(pl.mean("odd") > 0.5)
    return float(by_object["odd"].to_numpy().mean())


def going_sideways(rows: pl.DataFrame) -> pl.DataFrame:
    """Return the rows in which vehicles move across their heading, if most moving ones do. Rows are sorted by id."""
    rows = rows.filter(pl.col("kind").is_in(VEHICLES)).head(200_000)
    velocity = velocities(rows)
    is_rolling, ways = np.hypot(*velocity.T) > _ROLLING, np.arctan2(velocity[:, 1], velocity[:, 0])
    is_askew = is_rolling & (turn(ways, rows["heading"].to_numpy(), math.pi) > math.pi / 6)
    return rows.filter(is_askew & (is_askew.sum() > max(is_rolling.sum() / 2, 10)))


def seem_relative(rows: pl.DataFrame, ego: pl.DataFrame) -> bool:
    """Tell whether objects, sorted by id and time, make more sense in the ego's frame than in the world's."""
    places = rows.select("x", "y").to_numpy().T
    if not len(rows) or (from_origin := np.median(np.hypot(*places))) > _SENSED:
        return False
    ranges = rows.select("id", range=np.hypot(*(places - poses_at(rows["time"].to_numpy(), ego)[:2])))
    if np.median(ranges.group_by("id").min()["range"]) > max(_SENSED / 2, 2 * from_origin):
        return True
    rows = rows.head(200_000)
    if (odd := _oddly_moving(rows)) < 0.3:
        return False
    return not ego.select("x", "y").to_numpy().any() or _oddly_moving(from_ego_frame(rows, ego)) < odd / 3
