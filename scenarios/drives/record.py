"""A recorded drive as its log has it, in one form for every format.

The world frame is flat and right-handed, in m, and headings are anticlockwise from x, in rad. A position is the centre
of a box. Times are in s, and 0 is the ego's first.
"""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

import polars as pl

from jaywalk.core.arrays import Floats
from jaywalk.core.world.road import Marking

MAX_DRIVE_SECONDS = 3600.0

POSE = dict.fromkeys(("x", "y", "heading"), pl.Float64)
SIZE = dict.fromkeys(("length", "width", "height"), pl.Float64)
EGO_COLUMNS = pl.Schema({"time": pl.Float64, **POSE})
OBJECT_COLUMNS = pl.Schema(
    {"time": pl.Float64, "id": pl.String, "kind": pl.String, **POSE, **SIZE, "visible": pl.Float64}
)
"""`kind` is one of `KIND_NAMES`. `visible` is the share that the recording's sensors saw, and null if it is unknown."""
DETECTION_COLUMNS = pl.Schema({"time": pl.Float64, "category": pl.String, **POSE, **SIZE, "score": pl.Float64})
"""`category` is one of `CATEGORY_NAMES`, and `score` is the probability that the detection is correct."""


class MapLane(NamedTuple):
    """A lane of a log's map, which points the way that its traffic goes."""

    centre: Floats
    """(P, 2) m, world frame."""
    width: float | None = None
    successors: tuple[int, ...] = ()
    """Indices into `DriveMap.lanes`."""
    in_junction: bool = False
    left_marking: Marking = "none"
    right_marking: Marking = "none"
    for_bicycles: bool = False


class DriveMap(NamedTuple):
    """The map of a log. Each area is the (P, 2) outline of a polygon, m, world frame."""

    lanes: tuple[MapLane, ...] = ()
    crossings: tuple[Floats, ...] = ()
    drivable_areas: tuple[Floats, ...] = ()
    walkways: tuple[Floats, ...] = ()


class LabelledView(NamedTuple):
    """The sector ahead of the ego in which every object has a label. Nothing is known about the rest."""

    fov_deg: float = 360.0
    range: float = 200.0
    """m."""


@dataclass(frozen=True, eq=False)
class DriveRecord:
    """One drive, with the log's own times and jitter. No value is null or NaN, apart from `visible`."""

    name: str
    format: str
    ego: pl.DataFrame
    """`EGO_COLUMNS`, in order of time."""
    objects: pl.DataFrame
    """`OBJECT_COLUMNS`: the labels, with at most one row for each id and time. No id is `ego`."""
    ego_size: tuple[float, float, float] | None = None
    """Length, width and height, m, if they are known."""
    detections: pl.DataFrame | None = None
    """`DETECTION_COLUMNS`: the output of the log's detector, with no threshold on the score."""
    detection_times: Floats | None = None
    """(F,) every time at which the detector ran, also those at which it found nothing. None without detections."""
    ignored: pl.DataFrame | None = None
    """Regions that hold unlabelled objects, as a `time` and the bearings `right` and `left` from the ego, rad."""
    map: DriveMap | None = None
    view: LabelledView = field(default_factory=LabelledView)
    notes: tuple[str, ...] = ()
    """The assumptions that a result should mention."""
    skips: Counter[str] = field(default_factory=Counter)
    """How many rows were left out, by reason."""
