"""The records that pass between stages. SI units; world frame unless a field says otherwise."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from time import perf_counter
from typing import NamedTuple, Self

import numpy as np

from jaywalk.core.arrays import Array, Bytes, Floats, Floats32, Ints, Rows
from jaywalk.core.world.rig import Rig, Vehicle
from jaywalk.core.world.road import Road, Route

DEFAULT_STEP_SECONDS = 0.1
"""The usual length of a step. Code that runs in the loop reads `Setup.dt` instead."""
FORECAST_TIMES = np.arange(1, 16) * 0.2
"""(T,) the times that every forecast covers, s from now."""
FORECAST_TIMES.flags.writeable = False


class Ego(NamedTuple):
    """The ego vehicle's own state, in the world frame."""

    x: float
    """With `y`, the centre of its box, m."""
    y: float
    heading: float
    """Anticlockwise from the x axis, rad. It is the way that the ego travels, even in reverse gear."""
    speed: float
    """Along the heading, m/s."""
    accel: float = 0.0
    """Along the heading, m/s²."""
    steer: float = 0.0
    """Angle of the front wheels, rad; positive turns the direction of travel to the left."""
    station: float = 0.0
    """Arc length along the route, m."""


class Control(NamedTuple):
    """An agent's command for one step."""

    accel: float
    """Wanted acceleration, m/s²; negative brakes. The car never changes direction."""
    steer: float | None = None
    """Wanted angle of the front wheels, rad. None follows the route."""


class Frame:
    """The sensor data of one step. A sensor that nobody reads is never rendered.

    A user's stage gets its own copy of the data. In the loop's own frames it is read-only, because reruns share it.
    """

    def __init__(self, read_image: Callable[[int], Bytes], read_points: Callable[[], Floats32]) -> None:
        self._read_image = read_image
        self._read_points = read_points
        self._images: dict[int, Bytes] = {}
        self.seconds = 0.0
        """Time spent so far on producing this frame's data."""

    def image(self, camera: int = 0) -> Bytes:
        """Return the (H, W, 3) RGB image of one of `Rig.cameras`."""
        if camera not in self._images:
            self._images[camera] = self._read(self._read_image, camera)
        return self._images[camera]

    @cached_property
    def points(self) -> Floats32:
        """(P, 4) x, y, z in m, ego frame, and intensity from 0 to 1."""
        return self._read(self._read_points)

    def unread(self) -> "Frame":
        """Return a frame of the same step that holds no data yet, and so takes up no memory."""
        return Frame(self._read_image, self._read_points)

    def _read(self, read: Callable[..., Array], *arguments: int) -> Array:
        started = perf_counter()
        data = read(*arguments)
        data.flags.writeable = False
        self.seconds += perf_counter() - started
        return data


@dataclass(frozen=True, eq=False)
class Setup:
    """What a stage may know before an episode starts."""

    rig: Rig
    """The sensors and their calibration."""
    vehicle: Vehicle
    """The ego's size and the limits of its actuators."""
    road: Road
    """The map."""
    route: Route
    """The line that the ego should follow, its goal and its set speed."""
    seed: int = 0
    """For a stage's own random draws. It is not the scenario's seed."""
    dt: float = DEFAULT_STEP_SECONDS
    """The length of a step, s."""
    reverse: bool = False
    """Whether the ego is in reverse gear. `rig` and `vehicle` are then given in a frame that faces its rear."""


class Context(NamedTuple):
    """What a stage may know at each step, beside its input. It holds no ground truth about other actors."""

    time: float
    """Since the episode's start, s."""
    ego: Ego
    """The ego's own state."""
    frame: Frame
    """The sensor data."""
    setup: Setup
    """What `reset` was given."""

    @property
    def set_speed(self) -> float:
        """The speed to hold now, m/s. It is the route's speed, except on a recorded drive."""
        return self.setup.route.set_speed(self.time, self.ego.station)


@dataclass(frozen=True, eq=False)
class Detections(Rows):
    """Objects found in one frame. A detector gives the evidence; a locator adds position, size and heading."""

    category: Ints
    """(N,) `Category`."""
    score: Floats
    """(N,) confidence from 0 to 1."""
    image_box: Floats | None = None
    """(N, 4) left, top, right and bottom, pixels. A row of zeros has no box."""
    camera: Ints | None = None
    """(N,) which of `Rig.cameras` each box is in. None is the first."""
    points: Array | None = None
    """(N,) objects, each an array of indices into `Frame.points`; see `point_sets`."""
    position: Floats | None = None
    """(N, 2) centre on the ground, m."""
    size: Floats | None = None
    """(N, 3) length, width and height, m."""
    heading: Floats | None = None
    """(N,) direction of the length, rad. It may be off by half a turn."""
    covariance: Floats | None = None
    """(N, 2, 2) of the position, m²."""
    embedding: Floats | None = None
    """(N, E) a vector that describes the object's appearance."""
    key: Ints | None = None
    """(N,) set by the loop after detection, unique within the frame. Later stages pass it on."""

    @classmethod
    def empty(cls) -> Self:
        """Return a record with no rows."""
        return cls(np.empty(0, np.int64), np.empty(0))

    def flat_points(self) -> tuple[Ints, Ints]:
        """Return all the point indices in one array, and the (N + 1,) offsets at which each detection's begin."""
        if self.points is None or not len(self):
            return np.empty(0, np.int64), np.zeros(len(self) + 1, np.int64)
        return np.concatenate(self.points.tolist()), np.cumsum([0, *map(len, self.points)])


def point_sets(sets: list[Ints]) -> Array:
    """Build the (N,) object array that `Detections.points` takes, from one index array for each detection."""
    # `np.fromiter` takes objects only from NumPy 1.23 on, and this also runs in a user's interpreter.
    column = np.empty(len(sets), object)
    for row, indices in enumerate(sets):
        column[row] = indices
    return column


@dataclass(frozen=True, eq=False)
class Tracks(Rows):
    """The objects that the tracker believes in now."""

    id: Ints
    """(N,) the same for as long as the tracker thinks it is the same object."""
    category: Ints
    """(N,) `Category`."""
    position: Floats
    """(N, 2) centre, m."""
    velocity: Floats
    """(N, 2) m/s."""
    size: Floats
    """(N, 3) length, width and height, m."""
    heading: Floats
    """(N,) direction of the length, rad. It may be off by half a turn."""
    covariance: Floats | None = None
    """(N, 4, 4) of x, y, vx and vy."""
    detection: Ints | None = None
    """(N,) `Detections.key` of this step's match, or `COASTING`. Without it, the nearest detection is assumed."""
    accel: Floats | None = None
    """(N, 2) m/s²."""
    image_box: Floats | None = None
    """(N, 4) from a tracker that works in the image, pixels."""

    @classmethod
    def empty(cls) -> Self:
        """Return a record with no rows."""
        ids = np.empty(0, np.int64)
        return cls(ids, ids, np.empty((0, 2)), np.empty((0, 2)), np.empty((0, 3)), np.empty(0))


COASTING = -1
"""The value of `Tracks.detection` for a track that no detection was matched to in this step."""


@dataclass(frozen=True, eq=False)
class Forecasts(Rows):
    """K possible futures of each track, at `FORECAST_TIMES`. Rows are those of the tracks."""

    paths: Floats
    """(N, K, T, 2) centres, m."""
    weights: Floats
    """(N, K) probabilities; each row sums to 1."""
    spread: Floats
    """(N, K, T) standard deviation of the position along each axis, m."""
    heat: Floats | None = None
    """(N, R, C) probabilities on a grid in the first camera's image, which only the report reads."""
    heat_box: Floats | None = None
    """(N, 4) left, top, right and bottom of that grid, pixels. A row of zeros has none."""
