"""Opens a recorded drive from KITTI's folders, a folder of images or a video."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

import cv2
import numpy as np

from jaywalk.core.arrays import Bytes, Floats, Floats32, Ints
from jaywalk.core.errors import InputError, unknown
from jaywalk.core.geometry.polyline import Polyline
from jaywalk.core.world.rig import Camera, Lidar, Rig
from jaywalk.core.world.road import Road, Route
from jaywalk.sim.logs import kitti_files as kitti
from jaywalk.sim.logs.images import SUFFIXES, ImageFolder, Video, read_picture
from jaywalk.sim.logs.kitti_files import Calibration, Objects
from jaywalk.sim.logs.scores import ScoreReader
from jaywalk.sim.logs.text_tables import Skips

LOG_STEP_SECONDS = 0.1
"""The time between two steps of a drive, s. It is the frame period of KITTI, and videos are resampled to it."""
STANDING_NOTE = "There are no poses, so the ego is taken to stand still."
_WIDEST, _MOST_STEPS = 1280, 36_000
_KITTI_FOLDERS = ("image_02", "velodyne", "label_02", "calib")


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
    read_image: Callable[[int], Bytes]
    """Returns the (H, W, 3) RGB image of a frame number."""
    read_points: Callable[[int], Floats32] = lambda _: np.empty((0, 4), np.float32)
    """Returns the (P, 4) points of a frame number, as in `Frame.points`."""
    labels: Objects | None = None
    """The ground truth, if the drive has any. Its image boxes are in the pixels of `read_image`."""
    detections: Objects | None = None
    """Recorded detections, if any. Their image boxes are in the pixels of `read_image`."""
    view: Floats | None = None
    """(4,) left, top, right and bottom of the recorded image within the padded one, pixels."""
    notes: tuple[str, ...] = ()
    """The assumptions that a result should mention."""
    skips: Skips = field(default_factory=Counter)
    """How many rows or files were left out, by reason."""


def _check_length(name: object, steps: int) -> None:
    if not 0 < steps <= _MOST_STEPS:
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
    _check_length(path, steps := math.ceil(times[-1] / LOG_STEP_SECONDS) + 1)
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


def kitti_root(path: Path) -> tuple[Path, str | None] | None:
    """Return the KITTI data set's folder and the sequence that a path names, or None if the path is not KITTI's."""
    if (path / "calib").is_dir() or (path / "velodyne").is_dir():
        return path, None
    is_part = path.resolve().parent.name in _KITTI_FOLDERS
    return (path.resolve().parents[1], path.stem) if is_part else None


def _choose_sequence(root: Path, named: str | None) -> str:
    recorded = sorted({each.name for name in _KITTI_FOLDERS[:2] for each in (root / name).glob("*") if each.is_dir()})
    if not recorded and any((root / "velodyne").glob("*.bin")):
        raise InputError(
            f"{root} holds single frames. A drive has its sweeps in velodyne/SEQUENCE/, as KITTI tracking does."
        )
    known = sorted({*recorded, *(file.stem for file in (root / "calib").glob("*.txt"))})
    if named is not None:
        for name in (named, named.zfill(4)):
            if name in known:
                return name
        raise unknown("sequence", named, known)
    if len(recorded or known) != 1:
        raise InputError(
            f"{root} holds {len(recorded or known)} sequences. Name one with --sequence: {', '.join(known)}."
        )
    return (recorded or known)[0]


def _numbered_files(folder: Path, suffixes: tuple[str, ...]) -> dict[int, Path]:
    return {int(f.stem): f for f in folder.glob("*") if f.stem.isdecimal() and f.suffix.lower() in suffixes}


def _centred_camera(calibration: Calibration, size: Floats) -> tuple[Camera, Floats]:
    """Return KITTI's camera and `Drive.view`. The image is padded, to put the principal point in its middle."""
    projection = calibration.projection
    half = np.ceil(np.maximum(projection[:2, 2], size - projection[:2, 2]))
    x, y, z, _ = kitti.TO_EGO @ np.append(-np.linalg.solve(projection[:, :3], projection[:, 3]), 1)
    lens = {
        "width": 2 * half[0],
        "height": 2 * half[1],
        "fov_deg": 2 * math.degrees(math.atan2(half[0], projection[0, 0])),
    }
    corner = np.round(half - projection[:2, 2])
    try:
        return Camera.model_validate({"x": x, "y": y, "z": z, **lens}), np.r_[corner, corner + size]
    except ValueError:
        raise InputError("the calibration's P2 describes no camera that jaywalk can model. Is it in pixels?") from None


def kitti_detections(path: Path, sequence: str, reader: ScoreReader, skips: Skips) -> Objects:
    """Read a sequence's detections from a file or a folder, with probabilities for scores."""
    files = kitti.find_sequences(path)
    if sequence not in files and not path.is_file():
        raise InputError(f"{path} holds no detections for sequence {sequence}.")
    return reader.kitti(kitti.read_objects(files.get(sequence, [path]), skips))


def kitti_poses_path(root: Path, given: Path | None) -> Path | None:
    """Return the poses that were given, or else the data set's own, if it has any."""
    return given or min((each for each in root.glob("*") if each.name.startswith(("oxts", "pose"))), default=None)


def open_kitti(
    root: Path, sequence: str | None, detections: Path | None, poses: Path | None, scores: str | None = None
) -> Drive:
    """Open a KITTI tracking sequence: all of it with `detections`, or else the frames that have sensor data."""
    name, skips = _choose_sequence(root, sequence), Counter[str]()
    calibration = Calibration(kitti.file_of(name, root / "calib", "calibration"))
    images = _numbered_files(root / "image_02" / name, SUFFIXES)
    sweeps = _numbered_files(root / "velodyne" / name, (".bin",))
    labels = kitti.read_objects([file], skips) if (file := root / "label_02" / f"{name}.txt").is_file() else None
    found, reader = None, ScoreReader(scores)
    if detections:
        found = kitti_detections(detections, name, reader, skips)
        frames = np.arange(max(int(each.frame.max(initial=0)) for each in (found, labels) if each is not None) + 1)
    elif recorded := sweeps or images:
        frames = np.arange(min(recorded), min(max(recorded), min(recorded) + _MOST_STEPS) + 1)
    else:
        raise InputError(f"{root} has neither images nor sweeps for sequence {name}. Give --detections.")
    _check_length(root, len(frames))

    poses = kitti_poses_path(root, poses)
    way = kitti.poses_of(name, poses, calibration, frames[-1] + 1)
    for kind, present in (("an image", images), ("a sweep", sweeps)):
        if present and not detections and (missing := len(set(frames.tolist()) - present.keys())):
            skips[f"frames without {kind}"] = missing
    drive = kitti_drive(name, calibration, frames, way[frames], images, sweeps, labels, found, skips)
    return replace(drive, notes=(*[STANDING_NOTE] * (poses is None), *reader.notes()))


def kitti_drive(
    name: str,
    calibration: Calibration,
    frames: Ints,
    poses: Floats,
    images: dict[int, Path],
    sweeps: dict[int, Path],
    labels: Objects | None,
    found: Objects | None,
    skips: Skips,
) -> Drive:
    """Assemble a drive from KITTI's files. `images` and `sweeps` map frame numbers to files.

    Without an image, the image size is estimated from the boxes.
    """
    corners = [2 * calibration.projection[:2, 2], *(each.image_box[:, 2:] for each in (labels, found) if each)]
    size = read_picture(images[min(images)]).shape[1::-1] if images else np.ceil(np.vstack(corners).max(axis=0))
    camera, view = _centred_camera(calibration, np.array(size, float))

    def read_image(frame: int) -> Bytes:
        canvas, (left, top) = np.full((camera.height, camera.width, 3), 114, np.uint8), view[:2].astype(int)
        if frame in images:
            image = read_picture(images[frame])[: camera.height - top, : camera.width - left]
            canvas[top : top + len(image), left : left + image.shape[1]] = image
        return canvas

    def read_points(frame: int) -> Floats32:
        return kitti.read_sweep(sweeps[frame], calibration, skips) if frame in sweeps else np.empty((0, 4), np.float32)

    x, y, z, _ = (kitti.TO_EGO @ calibration.from_lidar)[:, 3] if sweeps else (0.0, 0.0, 1.73, 1.0)
    rig = Rig.of(cameras=(camera,), lidar=Lidar(columns=2048, x=x, y=y, z=min(max(z, 0.2), 50)))
    labels, found = (
        o if o is None else o.replace(image_box=o.image_box + np.tile(view[:2], 2)) for o in (labels, found)
    )
    sensors = ("camera",) * bool(images) + ("lidar",) * bool(sweeps)
    return Drive(name, rig, sensors, frames, poses, read_image, read_points, labels, found, view, skips=skips)
