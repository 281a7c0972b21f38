"""Reads a recorded drive of any format as a `DriveRecord`."""

from pathlib import Path

from jaywalk.core.errors import InputError
from jaywalk.logs.readers.argoverse import read_forecasting_scenario, read_sensor_log
from jaywalk.logs.readers.finding import DriveFiles, Format, chosen, drives_in
from jaywalk.logs.readers.kitti import read_kitti
from jaywalk.logs.readers.scenarionet import read_scenarionet
from jaywalk.scenarios.drives.record import DriveRecord


def sequences_in(path: str | Path) -> list[str]:
    """Return the names of the drives in a file or folder, each of which `read_log` takes as `sequence`."""
    return list(drives_in(Path(path).expanduser()))


def read_log(
    path: str | Path,
    sequence: str | None = None,
    detections: str | Path | None = None,
    poses: str | Path | None = None,
    scores: str | None = None,
) -> DriveRecord:
    """Read one drive, or raise `InputError`. The path decides the format.

    Args:
        path: A drive's file or folder, or a folder of many drives.
        sequence: The drive to take, if there are several.
        detections: The output of the log's detector.
        poses: The ego's poses for a KITTI drive, if they are not in the folder's oxts/ or poses*/.
        scores: How to read the detections' scores, as in `track`.
    """
    return read_drive(chosen(Path(path).expanduser(), sequence), detections, poses, scores)


def read_drive(
    drive: DriveFiles, detections: str | Path | None = None, poses: str | Path | None = None, scores: str | None = None
) -> DriveRecord:
    """Do what `read_log` does, for a drive that has been found."""
    path, found = drive.path, Path(detections).expanduser() if detections else None
    if drive.format == Format.KITTI:
        return read_kitti(path, drive.sequence, found, Path(poses).expanduser() if poses else None, scores)
    if poses:
        raise InputError(f"--poses is for KITTI drives, and {path} has its own poses.")
    if drive.format == Format.ARGOVERSE_SENSOR:
        return read_sensor_log(path, found, scores)
    if drive.format == Format.TABLE:
        raise InputError(f"{path}: plain tables cannot be read.")
    if drive.format == Format.BAG:
        raise InputError(f"{path}: bags cannot be read.")
    if found:
        raise InputError(f"{path} has no sensor data for a detector to have run on, so it takes no --detections.")
    return read_scenarionet(path) if drive.format == Format.SCENARIONET else read_forecasting_scenario(path)
