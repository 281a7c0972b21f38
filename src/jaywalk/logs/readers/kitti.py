"""Reads a sequence of KITTI's tracking benchmark, or one that `jaywalk export` wrote."""

import math
from collections import Counter
from contextlib import suppress
from pathlib import Path

import numpy as np
import polars as pl
from scipy.spatial.transform import Rotation

from jaywalk.core.arrays import Floats
from jaywalk.core.errors import InputError
from jaywalk.core.world.kinds import CATEGORY_NAMES, CATEGORY_OF_KIND, KIND_NAMES
from jaywalk.logs.readers.cleaning import ahead, check_duration, cleaned, with_kinds
from jaywalk.scenarios.drives.record import POSE, SIZE, DriveRecord, LabelledView
from jaywalk.sim.logs import kitti_files as kitti
from jaywalk.sim.logs.drives import LOG_STEP_SECONDS
from jaywalk.sim.logs.kitti_drives import STANDING_NOTE, kitti_detections, kitti_poses_path
from jaywalk.sim.logs.kitti_files import Calibration, Objects
from jaywalk.sim.logs.kitti_geometry import KIND_OF_TYPE, in_world, visible_shares
from jaywalk.sim.logs.scores import ScoreReader

# KITTI's car is a Passat estate. The place of its centre and of its IMU are in the ego frame below the camera.
_CAR_SIZE, _CAR_CENTRE, _CAR_IMU = (4.77, 1.82, 1.52), (0.24, 0.0), (-1.1, 0.32, 0.9)
_LABELLED_RANGE = 80.0


def _flattened(poses: Floats) -> Floats:
    """Return (F, 3) x, y and heading for (F, 4, 4) poses, by adding up each step in the plane that the car stands on.

    Labels lie in that plane too. A projection onto one plane would shorten the drive on a slope, but not the labels.
    """
    steps = np.linalg.inv(poses[:-1]) @ poses[1:]
    heading = (
        np.r_[0, np.cumsum(Rotation.from_matrix(steps[:, :3, :3]).as_rotvec()[:, 2])] if len(steps) else np.zeros(1)
    )
    place = np.r_[0, np.cumsum((steps[:, :2, 3] @ (1, 1j)) * np.exp(1j * heading[:-1]))]
    return np.column_stack([place.real, place.imag, heading])


def _body(calibration: Calibration) -> tuple[tuple[float, float], tuple[float, float, float] | None]:
    """Return how far the ego's centre is ahead and to the left of the camera, m, and its size if that is known."""
    with suppress(InputError):
        imu = (kitti.TO_EGO @ calibration.from_imu)[:3, 3]
        if np.allclose(imu, _CAR_IMU, atol=0.2):
            return _CAR_CENTRE, _CAR_SIZE
        # An export puts the IMU at the centre of the car.
        return (imu[0], imu[1]), None
    return _CAR_CENTRE, None


def _boxes(objects: Objects, poses: Floats) -> pl.DataFrame:
    centres, headings = in_world(objects, poses[objects.frame])
    values = np.column_stack([objects.frame * LOG_STEP_SECONDS, centres, headings, objects.size[:, ::-1]])
    return pl.DataFrame(values, schema=["time", *POSE, *SIZE], orient="row")


def _labels(labels: Objects, poses: Floats) -> pl.DataFrame:
    # A sitting person is short too, so only those on foot can be children.
    kinds = np.where(labels.type == kitti.PEDESTRIAN, "person", np.array(KIND_NAMES)[KIND_OF_TYPE[labels.type]])
    ids, visible = pl.Series(labels.id).cast(pl.String), visible_shares(labels)
    return with_kinds(
        _boxes(labels, poses).with_columns(id=ids, kind=pl.Series(kinds, dtype=pl.String), visible=visible)
    )


def _bearings(columns: Floats, calibration: Calibration) -> Floats:
    """Return the bearings of columns of the image, rad, positive to the left."""
    return np.asarray(np.arctan2(calibration.projection[0, 2] - columns, calibration.projection[0, 0]))


def read_kitti(
    root: Path, sequence: str | None, detections: Path | None, poses: Path | None, scores: str | None
) -> DriveRecord:
    """Read a sequence's labels and poses, and detections in any of the layouts that `track` reads."""
    assert sequence is not None
    skips, reader = Counter[str](), ScoreReader(scores)
    calibration = Calibration(kitti.file_of(sequence, root / "calib", "calibration"))
    labels = kitti.read_objects([kitti.file_of(sequence, root / "label_02", "label file")], skips)
    found = kitti_detections(detections, sequence, reader, skips) if detections else None
    frames = max(int(each.frame.max(initial=0)) for each in (labels, found) if each is not None) + 1
    check_duration(f"sequence {sequence}", (frames - 1) * LOG_STEP_SECONDS)
    poses = kitti_poses_path(root, poses)
    way = _flattened(kitti.pose_matrices(sequence, poses, calibration, frames))
    times, (centre, size) = np.arange(len(way)) * LOG_STEP_SECONDS, _body(calibration)
    regions, labels = (labels.select((labels.type == kitti.DONT_CARE) == wanted) for wanted in (True, False))
    if (labels.id < 0).any():
        raise InputError(f"the labels of sequence {sequence} have no track ids, so they are detections.")
    left, right = _bearings(regions.image_box[:, [0, 2]], calibration).T
    categories = None if found is None else np.array(CATEGORY_NAMES)[CATEGORY_OF_KIND[KIND_OF_TYPE[found.type]]]
    record = DriveRecord(
        sequence,
        "kitti",
        ahead(pl.DataFrame(way, schema=list(POSE), orient="row").with_columns(time=times), *centre),
        _labels(labels, way),
        size,
        None if found is None else _boxes(found, way).with_columns(category=pl.Series(categories), score=found.score),
        None if found is None else times.astype(np.float64),
        pl.DataFrame({"time": regions.frame * LOG_STEP_SECONDS, "right": right, "left": left}),
        view=LabelledView(
            2 * math.degrees(_bearings(np.zeros(1), calibration)[0]),
            _LABELLED_RANGE,
        ),
        notes=("Only what the camera saw is labelled.", *[STANDING_NOTE] * (poses is None), *reader.notes()),
        skips=skips,
    )
    return cleaned(record)
