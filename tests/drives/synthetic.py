"""Builds small recorded drives whose truth is known."""

import numpy as np
import polars as pl

from jaywalk.api.imports import import_record
from jaywalk.core.world.kinds import CATEGORY_NAMES, CATEGORY_OF_KIND, KIND_NAMES, KIND_SIZE
from jaywalk.scenarios.drives.record import DETECTION_COLUMNS, EGO_COLUMNS, OBJECT_COLUMNS, DriveRecord


def track(name, kind, waypoints, heading=None, rate=10):
    """Return the labels of an object that goes straight between waypoints (time, x, y), facing its way."""
    waypoints = np.array(waypoints, float)
    times = np.arange(round(waypoints[0, 0] * rate), round(waypoints[-1, 0] * rate) + 1) / rate
    x, y = (np.interp(times, waypoints[:, 0], waypoints[:, axis]) for axis in (1, 2))
    if heading is None:
        moved = np.diff(waypoints[:, 1:], axis=0)
        legs = np.flatnonzero(np.hypot(*moved.T) > 0)
        latest = np.maximum(np.searchsorted(waypoints[legs, 0], times, "right") - 1, 0)
        heading = np.arctan2(*moved[legs[latest]].T[::-1]) if len(legs) else 0.0
    size = dict(zip(("length", "width", "height"), KIND_SIZE[KIND_NAMES.index(kind)].tolist(), strict=True))
    columns = {"time": times, "id": name, "kind": kind, "x": x, "y": y, "heading": heading, **size, "visible": None}
    return pl.DataFrame(columns).cast(dict(OBJECT_COLUMNS))


def perfect_detections(labels, score=0.95):
    """Return a detection for each label, exactly where it is."""
    categories = {kind: CATEGORY_NAMES[category] for kind, category in zip(KIND_NAMES, CATEGORY_OF_KIND, strict=True)}
    return labels.with_columns(category=pl.col("kind").replace(categories), score=score).select(*DETECTION_COLUMNS)


def record(ego, *tracks, **keys):
    """Return a drive. `ego` is a list of waypoints or a `track`, and `keys` are further fields of the record."""
    ego = (ego if isinstance(ego, pl.DataFrame) else track("ego", "car", ego)).select(*EGO_COLUMNS)
    if keys.get("detections") is not None:
        keys.setdefault("detection_times", ego["time"].to_numpy())
    return DriveRecord("synthetic", "table", ego, pl.concat([OBJECT_COLUMNS.to_frame(), *tracks]), **keys)


def street(**keys):
    """Return 10 s at 10 m/s along x, past two parked cars and a walker who crosses long before the ego comes."""
    return record(
        [(0, 0, 0), (10, 100, 0)],
        track("parked", "van", [(0, 55, -3.1), (10, 55, -3.1)]),
        track("parked too", "car", [(0, 48, -3), (10, 48, -3)]),
        track("walker", "adult", [(0, 80, -6), (10, 80, 8)]),
        track("oncoming", "car", [(2, 70, 3.5), (9, 7, 3.5)]),
        **keys,
    )


def imported(drive, folder, **options):
    """Import a record into a new folder, and return the path of its scenario."""
    return import_record(drive, folder, **options).scenario
