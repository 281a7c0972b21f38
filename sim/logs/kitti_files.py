"""KITTI's text files and sweeps. Boxes stay in the rectified camera frame: x right, y down, z forward."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from jaywalk.core.arrays import Floats, Floats32, Ints, Rows
from jaywalk.core.errors import InputError
from jaywalk.sim.logs.text_tables import Skips, check_frames, kept_rows, read_lines, read_table, text_files

TYPES = ("DontCare", "Pedestrian", "Car", "Cyclist", "Van", "Truck", "Person", "Tram", "Misc")
DONT_CARE, PEDESTRIAN, CAR, CYCLIST, VAN, TRUCK, SITTING, TRAM, MISC = range(len(TYPES))
_WORDS = {name.lower(): float(number) for number, name in enumerate(TYPES)} | {"person_sitting": SITTING, "bus": TRUCK}
CAMERA_HEIGHT = 1.65
TO_EGO = np.array([[0, 0, 1, 0], [-1, 0, 0, 0], [0, -1, 0, CAMERA_HEIGHT], [0, 0, 0, 1]])
"""From the camera's frame to the ego's, whose origin is taken to lie on the ground below it."""
_KEYS = {"r0_rect": "r_rect", "tr_velo_to_cam": "tr_velo_cam", "tr_imu_to_velo": "tr_imu_velo"}
_EARTH_RADIUS, _FURTHEST = 6_378_137.0, 1e4


@dataclass(frozen=True, eq=False)
class Objects(Rows):
    """Labels, detections or tracks, in order of their frames."""

    frame: Ints
    """(N,) frame number, from 0."""
    id: Ints
    """(N,) track id, or -1 for a detection."""
    type: Ints
    """(N,) index into `TYPES`."""
    truncated: Floats
    """(N,) KITTI's level of truncation by the image's border."""
    occluded: Floats
    """(N,) KITTI's level of occlusion, from 0 to 3."""
    image_box: Floats
    """(N, 4) left, top, right and bottom, pixels."""
    size: Floats
    """(N, 3) height, width and length, m."""
    place: Floats
    """(N, 3) centre of the box's bottom face, m, camera frame."""
    rotation: Floats
    """(N,) rotation about y, rad. At 0 the length lies along x."""
    score: Floats
    """(N,) confidence, which is 1 where the file gives none."""

    @classmethod
    def of(cls, table: Floats) -> "Objects":
        """Build the objects from the (N, 18) columns of a tracking result."""
        frame, ids, types = table[:, :3].astype(np.int64).T.copy()
        columns = (
            table[:, 3],
            table[:, 4],
            table[:, 6:10],
            table[:, 10:13],
            table[:, 13:16],
            table[:, 16],
            table[:, 17],
        )
        return cls(frame, ids, types, *map(np.ascontiguousarray, columns))

    def as_text(self, scores: bool) -> str:
        """Return the lines of a KITTI tracking file, with or without the score column."""
        alpha = (self.rotation - np.arctan2(self.place[:, 0], self.place[:, 2]) + np.pi) % (2 * np.pi) - np.pi
        numbers = np.column_stack([alpha, self.image_box, self.size, self.place, self.rotation, *[self.score] * scores])
        return "".join(
            f"{frame} {number} {TYPES[kind]} {truncated:g} {occluded:g} {' '.join(f'{v:.4f}' for v in values)}\n"
            for frame, number, kind, truncated, occluded, values in zip(
                self.frame, self.id, self.type, self.truncated, self.occluded, numbers.tolist(), strict=True
            )
        )


def _is_one_frame(path: Path) -> bool:
    return any(fields[0].lower() in _WORDS for _, fields in read_lines(path)[:2])


def _as_results(path: Path) -> Floats:
    """Read a tracking file, one frame's object file or AB3DMOT's 15 columns as an (N, 18) tracking result."""
    table = read_table(path, (15, 16, 17, 18), "KITTI objects", _WORDS)
    count, width = table.shape
    if _is_one_frame(path):
        if not path.stem.isdecimal():
            raise InputError(f"{path} holds one frame's objects, so its name must be that frame's number.")
        table = np.column_stack([np.full((count, 2), (float(path.stem), -1.0)), table])
    elif width == 15:
        unknown = np.full((count, 3), (-1.0, 0.0, 0.0))
        table = np.column_stack([table, unknown])[:, [0, 15, 1, 16, 17, 14, 2, 3, 4, 5, *range(7, 14), 6]]
        if len(wrong := table[~np.isin(table[:, 2], (PEDESTRIAN, CAR, CYCLIST)) & np.isfinite(table[:, 2]), 2]):
            raise InputError(f"{path}: the class is 1 (Pedestrian), 2 (Car) or 3 (Cyclist), not {wrong[0]:g}.")
    if table.shape[1] not in (17, 18) or not np.isin(np.nan_to_num(table[:, 2]), range(len(TYPES))).all():
        raise InputError(f"{path}: these {width} columns are none of KITTI's layouts. See docs/logs.md.")
    check_frames(path, table[np.isfinite(table[:, 0]), 0], 0)
    return table if table.shape[1] == 18 else np.column_stack([table, np.ones(count)])


def read_objects(paths: list[Path], skips: Skips) -> Objects:
    """Read the objects of one sequence from its files. Rows that cannot be used are counted in `skips`."""
    table = np.concatenate([np.empty((0, 18)), *map(_as_results, paths)])
    solid = table[:, 2] != DONT_CARE
    flat = solid & (table[:, 10:13] <= 0).any(axis=1)
    far = solid & (np.abs(table[:, 6:17]) > _FURTHEST).any(axis=1)
    return Objects.of(kept_rows(table, skips, a_box_of_no_size=flat, absurd_values=far))


def find_sequences(path: Path) -> dict[str, list[Path]]:
    """Return the files of each sequence: NAME.txt in any subfolders, such as one per class, or NAME/FRAME.txt."""
    if path.is_file():
        return {path.stem: [path]}
    found = defaultdict(list)
    for file in text_files(path) if path.is_dir() else ():
        is_frame = len(file.stem) == 6 and file.stem.isdecimal() and (not read_lines(file) or _is_one_frame(file))
        if file.stem.lower() not in ("readme", "license", "licence"):
            found[file.resolve().parent.name if is_frame else file.stem].append(file)
    if not found:
        raise InputError(f"{path}: there is no such file, and no folder with .txt files.")
    return dict(sorted(found.items()))


def file_of(sequence: str, given: Path, what: str) -> Path:
    """Find a sequence's file. `given` is the file itself, or a folder with NAME.txt, or with one file in NAME/."""
    inner = text_files(given / sequence) if (given / sequence).is_dir() else []
    named = (
        [file for file in given.glob("*") if file.stem == sequence and file.is_file()] if given.is_dir() else [given]
    )
    if found := [file for file in (*named, *inner[: len(inner) == 1]) if file.is_file()]:
        return found[0]
    raise InputError(f"there is no {what} for sequence {sequence}: looked for {given / f'{sequence}.txt'}.")


class Calibration:
    """The matrices of a KITTI calibration file, in the spelling of either the tracking or the object benchmark."""

    def __init__(self, path: Path) -> None:
        self._path, self._values = path, {}
        for _, (key, *values) in read_lines(path):
            name, _, first = key.lower().partition(":")
            self._values[_KEYS.get(name, name)] = [value for value in (first, *values) if value not in ("", ":")]
        self.projection = self._matrix("P2", 4)[:3]
        """(3, 4) from the camera's frame to the left colour image."""

    def _matrix(self, key: str, columns: int) -> Floats:
        """Return a 3 x `columns` matrix of the file, extended to (4, 4)."""
        matrix = np.eye(4)
        try:
            matrix[:3, :columns] = np.array(self._values[key.lower()], float).reshape(3, columns)
        except (KeyError, ValueError):
            matrix[:] = np.nan
        if not np.isfinite(matrix).all() or abs(np.linalg.det(matrix)) < 1e-6:
            raise InputError(f"{self._path}: the calibration needs {key}, a 3 x {columns} matrix of full rank.")
        return matrix

    @property
    def from_lidar(self) -> Floats:
        """(4, 4) transform from the LiDAR's frame to the camera's."""
        return self._matrix("R_rect", 3) @ self._matrix("Tr_velo_cam", 4)

    @property
    def from_imu(self) -> Floats:
        """(4, 4) transform from the IMU's frame to the camera's."""
        return self.from_lidar @ self._matrix("Tr_imu_velo", 4)


def _imu_poses(oxts: Floats) -> Floats:
    """Return (F, 4, 4) poses by Mercator's projection, scaled at the first latitude, as KITTI's own tools do."""
    latitude, longitude = np.radians(oxts[:, :2].T)
    scale, poses = _EARTH_RADIUS * np.cos(latitude[0]), np.tile(np.eye(4), (len(oxts), 1, 1))
    poses[:, :3, :3] = Rotation.from_euler("xyz", oxts[:, 3:6]).as_matrix()
    poses[:, :3, 3] = np.column_stack([scale * longitude, scale * np.arctanh(np.sin(latitude)), oxts[:, 2]])
    return poses


def _read_matrices(path: Path, calibration: Calibration) -> Floats:
    """Read the ego's (F, 4, 4) poses from oxts rows or pose matrices, in the ego frame of frame 0."""
    table = read_table(path, (12, 16, 30), "poses")
    if not len(table) or not np.isfinite(table[:, :12]).all():
        raise InputError(f"{path}: a pose is missing, or is NaN. Mend it, or leave the poses out.")
    if table.shape[1] == 30:
        poses, to_camera = _imu_poses(table), calibration.from_imu
    else:
        poses = np.tile(np.eye(4), (len(table), 1, 1))
        poses[:, :3] = table[:, :12].reshape(-1, 3, 4)
        if not np.allclose(np.linalg.det(poses), 1, atol=0.05):
            raise InputError(
                f"{path}: these are no poses. Each line is a rotation and a translation, [R|t], row by row."
            )
        # A camera moves along its own z, and a LiDAR along its x.
        own_x, _, own_z = np.abs(np.einsum("fij,fi->j", poses[:-1, :3, :3], np.diff(poses[:, :3, 3], axis=0)))
        to_camera = calibration.from_lidar if own_x > max(2 * own_z, 0.5) else np.eye(4)
    to_ego = TO_EGO @ to_camera
    return np.asarray(to_ego @ np.linalg.inv(poses[0]) @ poses @ np.linalg.inv(to_ego))


def pose_matrices(sequence: str, given: Path | None, calibration: Calibration, frames: int) -> Floats:
    """Return at least `frames` (4, 4) poses, in the ego frame of frame 0. Without a file the ego stands still."""
    if given is None:
        return np.tile(np.eye(4), (max(frames, 1), 1, 1))
    poses = _read_matrices(file := file_of(sequence, given, "pose file"), calibration)
    if len(poses) < frames:
        raise InputError(f"{file} has {len(poses)} poses, and the sequence goes on to frame {frames - 1}.")
    return poses


def poses_of(sequence: str, given: Path | None, calibration: Calibration, frames: int) -> Floats:
    """Return `pose_matrices` as (F, 3) x, y and heading, projected onto the ground of frame 0."""
    moved = pose_matrices(sequence, given, calibration, frames)
    return np.column_stack([moved[:, :2, 3], np.unwrap(np.arctan2(moved[:, 1, 0], moved[:, 0, 0]))])


def read_sweep(path: Path, calibration: Calibration, skips: Skips) -> Floats32:
    """Read a LiDAR file as (P, 4) points in the ego frame, as in `Frame.points`."""
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}.") from None
    if len(content) % 16:
        raise InputError(f"{path} is cut short: its {len(content):,} bytes are no whole number of 16-byte points.")
    points = np.frombuffer(content, "<f4").reshape(-1, 4)
    sound = (np.abs(points) < _FURTHEST).all(axis=1)
    if not sound.all():
        skips[f"points with NaN in {path.name}"] = int((~sound).sum())
    points, to_ego = points[sound], (TO_EGO @ calibration.from_lidar).astype(np.float32)
    points[:, :3] = points[:, :3] @ to_ego[:3, :3].T + to_ego[:3, 3]
    return np.asarray(points)
