"""A recorded drive in the form that a replay plays, and how a folder of images or a video becomes one."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np

from jaywalk.core.arrays import Bools, Bytes, Floats, Floats32, Ints, Rows
from jaywalk.core.errors import InputError
from jaywalk.core.geometry.polyline import Polyline
from jaywalk.core.records import Detections
from jaywalk.core.world.rig import Camera, Rig
from jaywalk.core.world.road import Road, Route
from jaywalk.sim.logs.images import ImageFolder, Video
from jaywalk.sim.logs.text_tables import Skips

LOG_STEP_SECONDS = 0.1
"""The time between two steps of a drive, s. It is the frame period of KITTI, and videos are resampled to it."""
_WIDEST, MOST_STEPS = 1280, 36_000


def unmapped(poses: Floats) -> tuple[Road, Route]:
    """Return a road without lanes, and a route that follows the ego's poses and then continues straight on.

    `poses` are (F, 3) x, y and heading, world frame.
    """
    driven = np.r_[0, np.cumsum(np.hypot(*np.diff(poses[:, :2], axis=0).T))]
    points = poses[np.unique(driven // 2, return_index=True)[1], :2]
    beyond = poses[-1, :2] + 100 * np.array([math.cos(poses[-1, 2]), math.sin(poses[-1, 2])])
    speed = driven[-1] / (len(poses) * LOG_STEP_SECONDS)
    return Road(()), Route(Polyline.through(np.vstack([points, beyond])), 0.0, driven[-1] + 1000, float(speed))


@dataclass(frozen=True, eq=False)
class Labels(Rows):
    """The ground truth of a drive, with a row for each actor at each step."""

    step: Ints
    id: Ints
    kind: Ints
    position: Floats
    """(N, 3) centre of the box's bottom face, m, world frame."""
    heading: Floats
    size: Floats
    """(N, 3) length, width and height, m."""
    share: Floats
    """(N,) the share that the recording's sensors saw."""
    image_box: Floats
    """(N, C, 4) left, top, right and bottom, in the pixels of `Drive.read_image`. C is 1, or 0 without a camera."""

    @classmethod
    def empty(cls, cameras: int) -> "Labels":
        """Return a record with no rows."""
        numbers, values, triples = np.empty(0, np.int64), np.empty(0), np.empty((0, 3))
        return cls(numbers, numbers, numbers, triples, values, triples, values, np.empty((0, cameras, 4)))


@dataclass(frozen=True, eq=False)
class Drive:
    """A recorded drive, resampled to steps of `LOG_STEP_SECONDS`."""

    name: str
    """The name of the sequence, folder or video."""
    rig: Rig
    """The recording's sensors, as far as jaywalk can model them."""
    sensors: tuple[str, ...]
    """Which of `camera` and `lidar` were recorded."""
    frames: Ints
    """(S,) the frame that each step shows."""
    poses: Floats
    """(S, 3) the ego's x and y in m and its heading in rad, world frame."""
    read_image: Callable[[int], Bytes] = lambda _: np.empty((0, 0, 3), np.uint8)
    """Returns the (H, W, 3) RGB image of a frame number."""
    read_points: Callable[[int], Floats32] = lambda _: np.empty((0, 4), np.float32)
    """Returns the (P, 4) points of a frame number, as in `Frame.points`."""
    labels: Labels | None = None
    """The ground truth, if the drive has any."""
    is_labelled: Callable[[int, Floats], Bools] = lambda _, places: np.zeros(len(places), bool)
    """Returns whether objects at a step and at (N, 2) places in the ego frame would have labels. NaN counts as yes."""
    has_ground_heights: bool = True
    """False if the labels stand at height 0, wherever the ground in the sweeps is."""
    detections: Detections | None = None
    """Recorded detections, if any, in order of their frames. Image boxes are in the pixels of `read_image`."""
    detection_frames: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    """(N,) the frame of each detection."""
    road: Road = field(default_factory=lambda: Road(()))
    view: Floats | None = None
    """(4,) left, top, right and bottom of the recorded image within the padded one, pixels."""
    notes: tuple[str, ...] = ()
    """The assumptions that a result should mention."""
    skips: Skips = field(default_factory=Counter)
    """How many rows or files were left out, by reason."""


def check_length(name: object, steps: int) -> None:
    """Raise `InputError` unless a replay can have this many steps."""
    if not 0 < steps <= MOST_STEPS:
        raise InputError(f"{name} lasts {steps * LOG_STEP_SECONDS:g} s, and a replay takes from one frame to an hour.")


def open_pictures(path: Path, camera: Camera, rate: float | None) -> Drive:
    """Open a folder of images or a video from a stationary camera. Each step shows the latest frame."""
    source = ImageFolder(path / "img1" if (path / "img1").is_dir() else path) if path.is_dir() else Video(path)
    times = source.times if rate is None else None
    if times is not None:
        rate = (len(times) - 1) / times[-1]
    if not 0.1 <= (rate := rate or source.rate or 1 / LOG_STEP_SECONDS) <= 1000:
        raise InputError(f"{path}: a frame rate is 0.1 to 1000, not {rate:g}. Give --rate.")
    # A container may round its time stamps to the millisecond.
    times = np.arange(len(source)) / rate - 1e-7 if times is None else times - 5e-4
    check_length(path, steps := math.ceil(times[-1] / LOG_STEP_SECONDS) + 1)
    shape = source.read(0).shape
    width, height = (max(round(side * min(_WIDEST / max(shape), 1)), 32) for side in shape[1::-1])

    def read(frame: int) -> Bytes:
        if (image := source.read(frame)).shape != shape:
            raise InputError(f"{path}: frame {frame} has another size than the first.")
        return np.asarray(cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA), np.uint8)

    frames = np.searchsorted(times, np.arange(steps) * LOG_STEP_SECONDS, "right") - 1
    rig = Rig.of(cameras=(camera.model_copy(update={"width": width, "height": height}),), lidar=None)
    lens = f"{camera.fov_deg:g}° wide, {camera.z:g} m up and pitched {camera.pitch_deg:g}° down"
    note = f"The camera is taken to stand still, {lens}, at {rate:.4g} frames a second. There are no labels."
    return Drive(path.resolve().stem, rig, ("camera",), frames, np.zeros((steps, 3)), read, notes=(note,))
