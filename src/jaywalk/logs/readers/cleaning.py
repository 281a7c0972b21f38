"""What the readers of data sets share: errors for damaged files, rules for kinds, and the checks of a record."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
from scipy.spatial import KDTree

from jaywalk.core.arrays import Floats
from jaywalk.core.errors import InputError
from jaywalk.scenarios.drives.record import (
    DETECTION_COLUMNS,
    EGO_COLUMNS,
    MAX_DRIVE_SECONDS,
    OBJECT_COLUMNS,
    POSE,
    SIZE,
    DriveRecord,
)

_FURTHEST, _LARGEST = 1e8, 200.0
_TALLEST_CHILD, _TALLEST_RIDERLESS, _TALLEST_CAR, _LONGEST_CAR, _LONGEST_VAN = 1.4, 1.5, 2.1, 6.0, 7.0
_RIDDEN_DISTANCE = 3.0
_NEAR_PATH, _OTHER_LEVEL = 10.0, 3.0
_DAMAGE = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError)


@contextmanager
def reading(path: Path, what: str) -> Iterator[None]:
    """Turn whatever a missing, damaged or foreign file causes into an `InputError` that names the file."""
    try:
        yield
    except InputError:
        raise
    except (OSError, *_DAMAGE, pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        if not path.exists():
            raise InputError(f"{path} is missing. It should be {what}.") from None
        cause = f"it has no {error}" if isinstance(error, KeyError) else str(error).partition("\n")[0]
        raise InputError(f"{path} cannot be read as {what}: {cause:.150}. Is it damaged or cut short?") from None


def check_duration(name: object, seconds: float) -> None:
    """Raise `InputError` for a drive that is too long."""
    if not seconds <= MAX_DRIVE_SECONDS + 0.5:
        raise InputError(f"{name} lasts {seconds:,.0f} s, and a drive may last an hour. Cut it into parts.")


def ahead(poses: pl.DataFrame, distance: float, left: float = 0.0) -> pl.DataFrame:
    """Return poses that are moved in their own frame, m, such as from a rear axle to the centre of the box."""
    cos, sin = pl.col("heading").cos(), pl.col("heading").sin()
    return poses.with_columns(pl.col("x") + distance * cos - left * sin, pl.col("y") + distance * sin + left * cos)


def with_kinds(objects: pl.DataFrame, boxes_hold_riders: bool = True) -> pl.DataFrame:
    """Decide the kinds that a data set leaves open, by each track's size and motion.

    `person` becomes an adult or a child, and `vehicle` a car, van or bus. A `bicycle` or `motorcycle` has a rider if it
    travels or, where `boxes_hold_riders`, if its box is tall enough for one. Otherwise it is an obstacle.
    """
    kind, (length, height) = pl.col("kind"), (pl.col(name).median().over("id") for name in ("length", "height"))
    x, y = ((pl.col(name).max() - pl.col(name).min()).over("id") for name in "xy")
    is_ridden = (x**2 + y**2 > _RIDDEN_DISTANCE**2) | ((height > _TALLEST_RIDERLESS) & boxes_hold_riders)
    rules = {
        "child": (kind == "person") & (height < _TALLEST_CHILD),
        "adult": kind == "person",
        "bus": (kind == "vehicle") & (length > _LONGEST_VAN),
        "van": (kind == "vehicle") & ((length > _LONGEST_CAR) | (height > _TALLEST_CAR)),
        "car": kind == "vehicle",
        "cyclist": (kind == "bicycle") & is_ridden,
        "motorcyclist": (kind == "motorcycle") & is_ridden,
        "obstacle": kind.is_in(["bicycle", "motorcycle"]),
    }
    return objects.with_columns(kind=pl.coalesce(*(pl.when(rule).then(pl.lit(k)) for k, rule in rules.items()), kind))


def on_ego_level(objects: pl.DataFrame, path: Floats, skips: Counter[str]) -> pl.DataFrame:
    """Leave out the tracks that pass over or under the ego's road, since the flat world would put them on it.

    `objects` has `bottom`, the height of each box's underside. `path` is (F, 3) the ground below the ego, m.
    """
    places, path = np.nan_to_num(objects.select("x", "y").to_numpy()), path[np.isfinite(path).all(axis=1)]
    path = path[np.unique(path[:, :2].round(), axis=0, return_index=True)[1]]
    _, nearest = KDTree(path[:, :2]).query(places, distance_upper_bound=_NEAR_PATH)
    above = objects["bottom"].to_numpy() - np.append(path[:, 2], np.nan)[nearest]
    level = pl.col("above").fill_nan(None).median().over("id").abs().fill_null(0)
    kept = objects.with_columns(above=above).filter(level < _OTHER_LEVEL)
    skips += Counter({"rows above or below the ego's road": len(objects) - len(kept)})
    return kept


def _sound(table: pl.DataFrame, skips: Counter[str]) -> pl.DataFrame:
    numbers = [name for name in ("time", *POSE, *SIZE, "score") if name in table.columns]
    sizes = [pl.col(name) for name in SIZE if name in table.columns]
    rules = {
        "NaN or infinity": [pl.col(numbers).is_finite(), pl.all().exclude("visible").is_not_null()],
        "a box of no size": [size > 0 for size in sizes],
        "absurd values": [pl.col("x", "y").abs() < _FURTHEST, *(size < _LARGEST for size in sizes)],
    }
    for reason, conditions in rules.items():
        count, table = len(table), table.filter(pl.all_horizontal(True, *conditions))
        skips += Counter({f"rows with {reason}": count - len(table)})
    return table


def cleaned(record: DriveRecord) -> DriveRecord:
    """Return a record that keeps what `DriveRecord` promises. The rows that are left out are counted in its `skips`."""
    skips = Counter(record.skips)

    def table(rows: pl.DataFrame, columns: pl.Schema) -> pl.DataFrame:
        return _sound(rows.select(columns.names()).cast(columns), skips)

    ego = table(record.ego, EGO_COLUMNS).unique("time", keep="first").sort("time")
    if len(ego) < 2:
        raise InputError(f"{record.name} has {len(ego)} usable poses of the ego, and a drive needs at least two.")
    start, end = ego["time"][0], ego["time"][-1]
    check_duration(record.name, end - start)
    labels = table(record.objects, OBJECT_COLUMNS).with_columns(pl.col("id").replace("ego", "ego-label"))
    objects = labels.unique(["id", "time"], keep="first").sort("time", "id")
    skips += Counter({"rows that repeat an id and a time": len(labels) - len(objects)})

    def from_start(rows: pl.DataFrame) -> pl.DataFrame:
        return rows.filter(pl.col("time").is_between(start, end)).with_columns(pl.col("time") - start)

    found, times = record.detections, record.detection_times
    return replace(
        record,
        ego=from_start(ego),
        objects=from_start(objects),
        detections=None if found is None else from_start(table(found, DETECTION_COLUMNS)).sort(pl.all()),
        detection_times=None if times is None else times[(start <= times) & (times <= end)] - start,
        ignored=None if record.ignored is None else from_start(record.ignored),
        skips=skips,
    )
