"""A drive's table of detections, arranged for look-up at every step."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import polars as pl

from jaywalk.core.arrays import Floats, Ints
from jaywalk.core.errors import InputError
from jaywalk.core.world.kinds import CATEGORY_NAMES
from jaywalk.scenarios.drives.detections import ERRORS, MATCH_COLUMNS, frame_period, view_of
from jaywalk.scenarios.drives.operating_point import operating_point
from jaywalk.scenarios.drives.record import POSE, SIZE
from jaywalk.scenarios.drives.tables import TABLE_STEP_SECONDS, read_table
from jaywalk.scenarios.drives.versions import table_hash
from jaywalk.scenarios.drives.views import wrapped

NO_ROW = -1
_VIEW = ("range", "bearing", "aspect", "unoccluded")


class Reports(NamedTuple):
    """Detections of one kind, in order of `key`."""

    key: Ints
    """(N,) the row of each one's label, or the frame of a false positive."""
    category: Ints
    score: Floats
    values: Floats
    """(N, 6) `ERRORS`, or the pose and size of a false positive."""

    @classmethod
    def of(cls, rows: pl.DataFrame, key: str, values: tuple[str, ...]) -> "Reports":
        """Take them from rows of the table."""
        rows = rows.sort(key, maintain_order=True)
        category = rows["category"].replace_strict(CATEGORY_NAMES, range(len(CATEGORY_NAMES)), return_dtype=pl.Int64)
        columns = rows[key].cast(pl.Int64), category.cast(pl.Int64), rows["score"], rows.select(values)
        return cls(*(np.array(column.to_numpy()) for column in columns))

    def find(self, keys: Ints) -> tuple[Ints, Ints]:
        """Return (M,) the rows that have any of some keys, and (M,) which of the keys each has."""
        first, last = np.searchsorted(self.key, keys), np.searchsorted(self.key, keys, "right")
        which = np.repeat(np.arange(len(keys)), counts := last - first)
        return np.arange(len(which)) + (last - np.cumsum(counts))[which], which


class DetectorLog:
    """What a log's detector did at its operating point."""

    def __init__(self, table: pl.DataFrame) -> None:
        table = operating_point(table)
        frames = table.filter(outcome="frame")
        self.view, self.period, self.times = view_of(table), frame_period(table), frames["time"].to_numpy()
        self._ego: Floats = frames.select(list(POSE)).to_numpy()
        labels = table.filter(pl.col("outcome").is_in(("found", "missed"))).sort("id", "frame").with_row_index("label")
        self.numbers = {name: number for number, name in enumerate(labels["id"].unique(maintain_order=True))}
        """A number for each id that has labels."""
        number, frame = labels["id"].rle_id().cast(pl.Int64).to_numpy(), labels["frame"].to_numpy()
        spans = labels.group_by("id", maintain_order=True).agg(first=pl.min("frame"), last=pl.max("frame"))
        self.spans: Ints = np.vstack([spans.select("first", "last").to_numpy(), (0, NO_ROW)])
        """(ids + 1, 2) the frames of each number's first and last label. The last row is for an id without any."""
        # The last row of each array stands for `NO_ROW`.
        self._keys = np.r_[number * (len(frames) + 1) + frame, np.iinfo(np.int64).max]
        self._times = np.r_[labels["time"].to_numpy(), 0.0]
        self._views = np.vstack([labels.select(_VIEW).to_numpy(), np.zeros(len(_VIEW))])
        self.is_found = np.r_[(labels["outcome"] == "found").to_numpy(), False]
        """For each label, whether it was detected."""
        changes, goes_on = np.diff(self._views, axis=0, append=0), np.diff(self._keys, append=0) == 1
        changes[:, 1:3] = wrapped(changes[:, 1:3])
        changes *= goes_on[:, None] / self.period
        self._rates = np.where(goes_on[:, None], changes, np.roll(changes, 1, axis=0))
        duplicates = table.filter(outcome="duplicate").join(
            labels.select("id", "frame", "label"), ("id", "frame"), maintain_order="left"
        )
        self.found = Reports.of(labels.filter(outcome="found"), "label", ERRORS)
        self.duplicates = Reports.of(duplicates, "label", ERRORS)
        self.false_positives = Reports.of(table.filter(outcome="false"), "frame", (*POSE, *SIZE))

    def frames_at(self, times: Floats) -> Ints:
        """Return (N,) the latest frame at each time of the recording, or `NO_ROW` if the detector was not running."""
        early = 0.499 * min(self.period, TABLE_STEP_SECONDS)
        frames = np.searchsorted(self.times, times + early, "right") - 1
        return np.where(times + early < self.times[-1] + max(self.period, 2 * early), frames, NO_ROW)

    def ego_at(self, frame: int, time: float) -> list[float]:
        """Return the ego's pose at a time between a frame and the next."""
        return [float(np.interp(time, self.times[frame : frame + 2], each)) for each in self._ego[frame : frame + 2].T]

    def labels_at(self, numbers: Ints, times: Floats) -> Ints:
        """Return (N,) the row of each numbered actor's label at its own time of the recording, or `NO_ROW`."""
        frames = self.frames_at(times)
        rows = np.searchsorted(self._keys, keys := numbers * (len(self.times) + 1) + frames)
        return np.where((self._keys[rows] == keys) & (numbers >= 0) & (frames >= 0), rows, NO_ROW)

    def views_at(self, labels: Ints, times: Floats) -> Floats:
        """Return (N, 4) the range, bearing, aspect and unoccluded share of labels, carried on to times near theirs."""
        return np.asarray(self._views[labels] + self._rates[labels] * (times - self._times[labels])[:, None])


def read_detector_log(path: str) -> DetectorLog:
    """Return the log in a file that `jaywalk import` wrote."""
    return _arranged(path, table_hash(path))


@lru_cache(maxsize=16)
def _arranged(path: str, content_hash: str) -> DetectorLog:
    table = read_table(path, MATCH_COLUMNS)
    try:
        if (log := DetectorLog(table)).times.size:
            return log
    except pl.exceptions.PolarsError:
        raise InputError(f"{path} is not as 'jaywalk import' wrote it. Import the drive again.") from None
    raise InputError(f"{path} has no frame of the detector within the drive. Are the two on the same clock?")
