"""Opens a drive of KITTI's tracking benchmark, with its images and sweeps."""

import math
from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from jaywalk.core.arrays import Bools, Bytes, Floats, Floats32, Ints
from jaywalk.core.errors import InputError, unknown
from jaywalk.core.world.rig import Camera, Lidar, Rig
from jaywalk.sim.logs import kitti_files as kitti
from jaywalk.sim.logs.drives import MOST_STEPS, Drive, Labels, check_length
from jaywalk.sim.logs.images import SUFFIXES, read_picture
from jaywalk.sim.logs.kitti_files import Calibration, Objects
from jaywalk.sim.logs.kitti_geometry import KIND_OF_TYPE, as_detections, in_world, visible_shares
from jaywalk.sim.logs.scores import ScoreReader
from jaywalk.sim.logs.text_tables import Skips

STANDING_NOTE = "There are no poses, so the ego is taken to stand still."
_KITTI_FOLDERS = ("image_02", "velodyne", "label_02", "calib")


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
        frames = np.arange(min(recorded), min(max(recorded), min(recorded) + MOST_STEPS) + 1)
    else:
        raise InputError(f"{root} has neither images nor sweeps for sequence {name}. Give --detections.")
    check_length(root, len(frames))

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
    drive = Drive(name, rig, sensors, frames, poses, read_image, read_points, view=view, skips=skips)
    if found is not None:
        drive = replace(drive, detections=as_detections(found, poses[found.frame]), detection_frames=found.frame)
    if labels is None:
        return drive
    labels = labels.select(np.isin(labels.frame, frames))
    labels = labels.replace(frame=np.searchsorted(frames, labels.frame))
    is_ignored = np.isin(labels.type, (kitti.DONT_CARE, kitti.MISC))
    is_labelled = partial(_is_labelled, camera, view, labels.select(is_ignored))
    return replace(drive, labels=_in_world(labels.select(~is_ignored), poses), is_labelled=is_labelled)


def _in_world(labels: Objects, poses: Floats) -> Labels:
    centres, heading = in_world(labels, poses[labels.frame])
    position = np.column_stack([centres, kitti.CAMERA_HEIGHT - labels.place[:, 1]])
    seen = (visible_shares(labels), labels.image_box[:, None])
    return Labels(labels.frame, labels.id, KIND_OF_TYPE[labels.type], position, heading, labels.size[:, ::-1], *seen)


def _is_labelled(camera: Camera, view: Floats, regions: Objects, step: int, places: Floats) -> Bools:
    u, v, depth = camera.projection @ np.column_stack([places, np.full((len(places), 2), (0.8, 1))]).T
    u, v = (each[:, None] / np.maximum(depth, 1e-3)[:, None] for each in (u, v))
    left, top, right, bottom = regions.image_box[regions.frame == step].T
    ignored = ((left <= u) & (u <= right) & (top <= v) & (v <= bottom)).any(axis=1)
    in_view = (depth > 0) & (view[0] < u[:, 0]) & (u[:, 0] < view[2])
    return np.asarray((in_view & ~ignored) | np.isnan(depth))
