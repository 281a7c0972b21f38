"""Reads a drive from a ROS 2 bag with Autoware's objects and the ego's poses."""

from collections.abc import Collection
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import polars as pl

from jaywalk.core.arrays import Floats
from jaywalk.core.errors import InputError, unknown
from jaywalk.core.geometry.frames import unrotate
from jaywalk.core.world.rig import Vehicle
from jaywalk.logs.readers.bags.frame_tree import FrameTree
from jaywalk.logs.readers.bags.object_lists import ObjectLists, read_object_lists
from jaywalk.logs.readers.bags.topics import DETECTIONS, LABELS, ODOMETRY, Bag
from jaywalk.logs.readers.cleaning import ahead, cleaned, with_kinds
from jaywalk.logs.readers.tabular.cells import SUFFIXES, Cells, read_cells
from jaywalk.logs.readers.tabular.columns import Column
from jaywalk.logs.readers.tabular.detections import read_detections
from jaywalk.logs.readers.tabular.headings import Convention
from jaywalk.logs.readers.tabular.labels import Labels, first_leap, read_labels
from jaywalk.logs.readers.tabular.places import poses_at
from jaywalk.logs.readers.tabular.rows import Remarks
from jaywalk.scenarios.drives.record import DriveRecord
from jaywalk.sim.logs.scores import ScoreReader

_KINDS = {
    "pedestrian": "person",
    "cyclist": "bicycle",
    "motorcyclist": "motorcycle",
    "car": "vehicle",
    "heavy": "bus",
    "unknown": "obstacle",
}


class _Drive:
    """The ego of a bag, in whose clock and world frame its objects and those of other files are read."""

    def __init__(self, bag: Bag) -> None:
        self._bag, self._tree, self.remarks = bag, FrameTree(bag), Remarks()
        poses = ahead(self._tree.base_link(), behind := Vehicle().rear_axle)
        self._start = poses["time"][0]
        self.ego = poses.with_columns((pl.col("time") - self._start).round(6))
        self.remarks.notes.append(f"The ego has the default size, and its middle is {behind:g} m ahead of base_link.")
        if leap := first_leap(self.ego):
            raise InputError(
                f"{bag.path}: {leap['time']:.1f} s after its first pose, the ego moves {leap['moved']:,.1f} m in "
                f"{leap['waited']:.3g} s. If it was localized anew there, cut the bag at that time."
            )

    def _lists(self, bag: Bag, topic: str) -> ObjectLists:
        rows, times = read_object_lists(bag, topic, self._tree, self.remarks.skips)
        times, end = (times - self._start).round(6), self.ego["time"][-1]
        if not len(times):
            raise InputError(f"{bag.path}: {topic} has only {' and '.join(self.remarks.skips)}.")
        if not ((times >= 0) & (times <= end)).any():
            raise InputError(
                f"{bag.path}: the stamps of {topic} begin at {times[0] + self._start:.1f} s, and the ego's run from "
                f"{self._start:.1f} s to {self._start + end:.1f} s. Were they recorded with one clock?"
            )
        return ObjectLists(rows.with_columns((pl.col("time") - self._start).round(6)), times)

    def labels(self, source: Bag | Path) -> pl.DataFrame:
        """Return the labels in a bag or a table."""
        if isinstance(source, Path):
            rows = self.ego.with_columns(pl.col("time") + self._start).with_row_index("line", 1)
            columns = {name: Column(0, name, ("s", "rad")) for name in self.ego.columns}
            poses = Cells(self._bag.path, columns, rows, [*columns])
            return read_labels(source, [read_cells(source)], poses, None, None, self.remarks).objects
        if not (topic := source.topic(LABELS)):
            raise source.lacks("TrackedObjects or PredictedObjects of Autoware. Labels in another file go in --labels")
        rows = self._lists(source, topic).rows
        objects = with_kinds(rows.with_columns(kind=pl.col("category").replace(_KINDS), visible=None))
        if source is not self._bag:
            self.remarks.notes.append(f"The labels are {topic} of {source.path.name}.")
            return objects
        self.remarks.notes.append(
            f"The labels are the vehicle's own tracks, {topic}, and no ground truth: what its perception missed is "
            "not there, and what it imagined is."
        )
        return self._without_clutter(objects)

    def _without_clutter(self, objects: pl.DataFrame) -> pl.DataFrame:
        """Leave out unknown objects that the ego drove through, which were spray, leaves or parts of itself."""
        (x, y, heading), vehicle = poses_at(objects["time"].to_numpy(), self.ego), Vehicle()
        offset = objects["x"].to_numpy() - x, objects["y"].to_numpy() - y
        along, across = np.abs(unrotate(*offset, np.cos(heading), np.sin(heading)))
        inside = pl.lit(pl.Series((along < vehicle.length / 2) & (across < vehicle.width / 2)))
        is_clutter = (pl.col("inside").any() & ((pl.col("category") == "unknown").mean() > 0.5)).over("id")
        reason = "of unknown objects that the ego drove through"
        return self.remarks.without(objects.with_columns(inside=inside), reason, is_clutter)

    def detections(
        self, source: Bag | Path, objects: pl.DataFrame, scores: str | None
    ) -> tuple[pl.DataFrame, Floats] | tuple[None, None]:
        """Return the detections in a bag or a table, if it has any, and the (F,) times at which the detector ran."""
        if isinstance(source, Path):
            labels = Labels(self.ego, objects, self._start, 1.0, None, Convention())
            return read_detections([read_cells(source, without=["id"])], labels, scores, None, self.remarks)
        if not (topic := source.topic(DETECTIONS)):
            if source is self._bag:
                return None, None
            raise source.lacks("DetectedObjects of Autoware")
        (rows, times), reader = self._lists(source, topic), ScoreReader(scores)
        rows = rows.sort("time").filter(pl.col("score").is_finite())
        chances = reader.chances(np.searchsorted(times, rows["time"].to_numpy()), rows["score"].to_numpy())
        self.remarks.notes += [f"The detections are {topic} of {source.path.name}.", *reader.notes()]
        return rows.with_columns(score=chances), times


def read_bag(
    path: Path,
    detections: Path | None = None,
    scores: str | None = None,
    *,
    labels: Path | None = None,
    topics: Collection[str] = (),
) -> DriveRecord:
    """Read a bag's folder, or one of its .mcap or .db3 files.

    Args:
        detections: A second bag or a table, in place of the bag's own `DetectedObjects`.
        scores: How to read the scores of the detections.
        labels: A second bag or a table, in place of the bag's own tracks. It has the bag's clock and frames.
        topics: The topics to take, where a bag has several of one type.
    """
    with ExitStack() as stack:
        sources: dict[Path, Bag | Path] = {path: (bag := stack.enter_context(Bag(path, topics)))}
        for other in {*filter(None, (labels, detections))} - {path}:
            sources[other] = other if other.suffix.lower() in SUFFIXES else stack.enter_context(Bag(other, topics))
        bags = [each for each in sources.values() if isinstance(each, Bag)]
        known = [topic for each in bags for topic in each.topics([*LABELS, *DETECTIONS, *ODOMETRY])]
        if wrong := [topic for topic in topics if "/" + topic.lstrip("/") not in known]:
            raise unknown("topic of objects or odometry", wrong[0], known)
        drive = _Drive(bag)
        objects = drive.labels(sources[labels or path])
        found, times = drive.detections(sources[detections or path], objects, scores)
    name, notes, skips = path.resolve().stem, tuple(drive.remarks.notes), drive.remarks.skips
    return cleaned(DriveRecord(name, "bag", drive.ego, objects, None, found, times, notes=notes, skips=skips))
