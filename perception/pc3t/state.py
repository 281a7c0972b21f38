"""The tracker's settings, and the records that its kernels share."""

import math
from typing import Any, NamedTuple

import numpy as np
from pydantic import Field

from jaywalk.core import kalman
from jaywalk.core.arrays import Array, Bools, Floats, Ints
from jaywalk.core.config.base import Config
from jaywalk.core.geometry.boxes import growth_shift
from jaywalk.core.jit import tight_kernel
from jaywalk.core.world.kinds import Category

# By category, along and across the heading: the spread of a new track's speed in m/s.
SPEED_ALONG = np.array([1.8, 4.0, 8.0, 8.0, 7.0, 2.0])
SPEED_ACROSS = np.array([1.8, 2.0, 1.5, 0.7, 0.5, 2.0])
PEDESTRIAN, MOTORCYCLIST = int(Category.PEDESTRIAN), int(Category.MOTORCYCLIST)
CAR, HEAVY = int(Category.CAR), int(Category.HEAVY)

TRACK = np.dtype(
    [
        ("id", "i8"),
        ("detection", "i8"),
        ("hits", "i8"),
        ("jump_x", "f8"),
        ("jump_y", "f8"),
        ("category", "i8"),
        ("confirmed", "?"),
        ("born_fast", "?"),
        ("evidence", "f8"),
        ("quality", "f8"),
        ("confidence", "f8"),
        ("unseen", "f8"),
        ("heading", "f8"),
        ("size", "f8", 3),
        ("seen_at", "f8", 2),
        ("votes", "f8", len(Category)),
    ]
)


class TrackTable(NamedTuple):
    """One episode's tracks, in arrays with a fixed capacity C that the kernels update in place."""

    valid: Bools
    """(C,) which rows hold a track. Those rows come first, oldest first, because age breaks ties in matching."""
    tracks: Array
    """(C,) records of type `TRACK`."""
    means: Floats
    """(C, 6) Kalman states: position, velocity and acceleration in the world frame."""
    covariances: Floats
    """(C, 6, 6) covariances of those states."""
    embeddings: Floats
    """(C, E) running means of the appearance, as unit vectors. E is 0 if the detector gives none."""

    @classmethod
    def empty(cls, capacity: int) -> "TrackTable":
        """Return a table with no valid rows."""
        means, covariances = np.zeros((capacity, kalman.SIZE)), np.zeros((capacity, kalman.SIZE, kalman.SIZE))
        return cls(np.zeros(capacity, bool), np.zeros(capacity, TRACK), means, covariances, np.zeros((capacity, 0)))

    def enlarged(self, capacity: int) -> "TrackTable":
        """Return a copy with the same tracks and a larger capacity."""
        columns: list[Array] = [np.zeros((capacity, *column.shape[1:]), column.dtype) for column in self]
        for new, old in zip(columns, self, strict=True):
            new[: len(old)] = old
        return TrackTable(*columns)


class PC3TSettings(Config):
    """The options of the `pc3t` tracker."""

    search_radius: float = Field(0.7, gt=0)
    """How far a detection may lie from a fully confident prediction, beyond its own spread, m."""
    size_weight: float = Field(0.15, ge=0)
    heading_weight: float = Field(0.1, ge=0)
    speed_weight: float = Field(0.1, ge=0)
    direction_weight: float = Field(0.05, ge=0)
    appearance_weight: float = Field(0.5, ge=0)
    """It counts where the detector gives embeddings."""
    category_weight: float = Field(0.2, ge=0)
    score_weight: float = Field(0.0, ge=0)
    """How strongly a high score moves a detection forward in the greedy matching."""
    agility: float = Field(1.0, gt=0)
    """Scales the process noise."""
    sideways: float = Field(0.0, ge=0, le=1)
    """At 1, objects move as freely sideways as ahead. They seem to if the ego's own motion is not known."""
    whole_boxes: bool = False
    """Whether boxes hold the hidden side too, as a network's do. Otherwise a vehicle is held by the faces seen."""
    confidence_half_life: float = Field(0.6, gt=0)
    """How fast confidence decays without detections, s. Less finds lost objects further away, and swaps more ids."""
    confirmation: float = Field(0.9, ge=0)
    """The sum of scores, over two detections or more, at which a track is reported. More means later and surer."""
    report_seconds: float = Field(0.8, ge=0)
    """How long a track is still reported without a detection."""
    keep_seconds: float = Field(2.0, ge=0)
    """How long it can still be matched."""
    birth_score: float = Field(0.0, ge=0, le=1)
    """A weaker detection can continue a track, but not start one."""
    sure_score: float = Field(2.0, ge=0)
    """A detection this strong is reported at once, before its speed is known."""
    least_quality: float = Field(0.0, ge=0, le=1)
    """A track is reported only while the running mean of its scores is this high."""
    wary: bool = True
    """Whether far tracks and vehicles need more evidence, as they should where a false positive makes the car brake."""
    paper: bool = False
    """Leaves out every departure from the paper that docs/tracking.md lists."""

    def as_record(self) -> Array:
        """Return all options as a (1,) record array, for kernels."""
        return np.array([tuple(self.model_dump().values())], [(name, "f8") for name in type(self).model_fields])


class Measurements(NamedTuple):
    """One step's detections and the ego's pose, in the form that the kernels take."""

    category: Ints
    score: Floats
    position: Floats
    size: Floats
    heading: Floats
    covariance: Floats
    key: Ints
    embedding: Floats
    """(N, E) unit vectors; E is 0 if the detector gives none."""
    ego_x: float
    ego_y: float
    ego_heading: float


@tight_kernel
def centre_shift(track: Any, found: Measurements, row: int, options: Any) -> tuple[float, float]:
    """Return how far the centre moves, m, if a vehicle's box grows from the track's size to the detection's."""
    if options.whole_boxes or options.paper or found.category[row] == PEDESTRIAN:
        return 0.0, 0.0
    if abs(math.sin(found.heading[row] - track.heading)) > 0.5:
        return 0.0, 0.0
    dx, dy = found.position[row, 0] - found.ego_x, found.position[row, 1] - found.ego_y
    length, width = found.size[row, 0], found.size[row, 1]
    return growth_shift(dx, dy, found.heading[row], length, width, length - track.size[0], width - track.size[1])
