"""Reads a recorded drive of any format as a `DriveRecord`."""

from importlib.util import find_spec
from pathlib import Path

from jaywalk.core.errors import InputError
from jaywalk.logs.readers.argoverse import read_forecasting_scenario, read_sensor_log
from jaywalk.logs.readers.finding import DriveFiles, Format, chosen, drives_in, found_at
from jaywalk.logs.readers.kitti import read_kitti
from jaywalk.logs.readers.options import NO_OPTIONS, LogOptions
from jaywalk.logs.readers.plain_table import read_plain_table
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
    options: LogOptions = NO_OPTIONS,
) -> DriveRecord:
    """Read one drive, or raise `InputError`. The path decides the format.

    Args:
        path: A drive's file or folder, or a folder of many drives.
        sequence: The drive to take, if there are several.
        detections: The output of the log's detector.
        poses: The ego's poses for a KITTI drive, if they are not in the folder's oxts/ or poses*/, or for a table.
        scores: How to read the detections' scores, as in `track`.
        options: What a table or a bag leaves open.
    """
    return read_drive(chosen(Path(path).expanduser(), sequence), detections, poses, scores, options)


def read_drive(
    drive: DriveFiles,
    detections: str | Path | None = None,
    poses: str | Path | None = None,
    scores: str | None = None,
    options: LogOptions = NO_OPTIONS,
) -> DriveRecord:
    """Do what `read_log` does, for a drive that has been found."""
    path = drive.path
    found, poses, labels = (Path(each).expanduser() if each else None for each in (detections, poses, options.labels))
    options.check(drive)
    if drive.format == Format.KITTI:
        return read_kitti(path, drive.sequence, found, poses, scores)
    if drive.format == Format.TABLE:
        if found and found.exists() and any(each.format == Format.BAG for each in found_at(found)):
            raise InputError(f"{found} is a bag. Give it as the log, and the table as --labels.")
        return read_plain_table(path, drive.sequence, found, scores, poses=poses, ego=options.ego, rate=options.rate)
    if poses:
        raise InputError(f"--poses is for KITTI drives and tables, and {path} has its own poses.")
    if drive.format == Format.ARGOVERSE_SENSOR:
        return read_sensor_log(path, found, scores)
    if drive.format == Format.BAG:
        if not find_spec("rosbags"):
            raise InputError("a ROS 2 bag needs rosbags. Install jaywalk with its extra: '.[ros2]'.")
        from jaywalk.logs.readers.ros_bag import read_bag

        return read_bag(path, found, scores, labels=labels, topics=options.topics)
    if found:
        raise InputError(f"{path} has no sensor data for a detector to have run on, so it takes no --detections.")
    return read_scenarionet(path) if drive.format == Format.SCENARIONET else read_forecasting_scenario(path)
