"""Run a stack over a recorded drive, a folder of images or a video."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from jaywalk.core.errors import InputError
from jaywalk.core.models.weights import BUNDLED
from jaywalk.core.world.rig import Camera
from jaywalk.experiments.execution import Execution
from jaywalk.logs.readers import read_drive
from jaywalk.logs.readers.argoverse_sweeps import sweeps_in
from jaywalk.logs.readers.finding import Format, chosen, found_at
from jaywalk.logs.readers.options import NO_OPTIONS, LogOptions
from jaywalk.logs.replaying import fitted, play_log
from jaywalk.logs.resampling import drive_of
from jaywalk.report.pages import replay_page
from jaywalk.results.folders import new_folder
from jaywalk.results.manifests import write_result
from jaywalk.results.runs import Run
from jaywalk.sim.logs.drives import Drive, open_pictures
from jaywalk.sim.logs.images import holds_images
from jaywalk.sim.logs.kitti_drives import kitti_root, open_kitti
from jaywalk.stack.config import Stack
from jaywalk.stack.system import FaultChoice, System, Target

_LIDAR_STACK = {"extends": "lidar", "detection": "lidar"}
_CAMERA_STACK = {"extends": "fusion", "detection": "yolo"}
_LABELS_STACK = {"extends": "lidar", "detection": "oracle", "localization": "oracle"}
_CLOSED_LOOP_KEYS = ("seed", "parameters", "agent", "address", "actors_react_to_ego", "digest", "outcome")


@dataclass(repr=False)
class Replay(Run):
    """A `Run` whose ego drove as recorded. Its errors are undefined where there are no labels."""

    skipped: dict[str, int] = field(default_factory=dict)
    """The number of lines or files of the log that were skipped, by reason."""

    def as_json(self) -> dict[str, Any]:
        """Return what `jaywalk replay --json` prints."""
        own = {"forecast_causes": [asdict(each) for each in self.analysis.forecast_causes()], "skipped": self.skipped}
        return {name: value for name, value in super().as_json().items() if name not in _CLOSED_LOOP_KEYS} | own

    def __repr__(self) -> str:
        return f"Replay({self.episode.spec.case.name!r}, {self.timing.steps + 1} steps)"


@dataclass(frozen=True)
class LogFiles:
    """Where a recorded drive is, and how to read it. The fields are the arguments of `replay`."""

    log: str | Path
    sequence: str | None = None
    detections: str | Path | None = None
    scores: str | None = None
    poses: str | Path | None = None
    options: LogOptions = NO_OPTIONS
    """Its `rate` is also that of images or a video."""


def replay(
    log: str | Path,
    *,
    sequence: str | None = None,
    detections: str | Path | None = None,
    scores: str | None = None,
    poses: str | Path | None = None,
    rate: float | None = None,
    ego: str | int | None = None,
    labels: str | Path | None = None,
    topics: str | Sequence[str] = (),
    stack: Target | None = None,
    use: Mapping[str, Any] | None = None,
    faults: FaultChoice = None,
    repairs: Iterable[str] = (),
    out: str | Path | None = None,
    report: bool = True,
) -> Replay:
    """Run a stack over a recording, and measure each stage's error if it has labels. Other arguments are as in `run`.

    Args:
        log: Any log that `import_log` reads, a folder of images, or a video.
        sequence: The drive to take, if the log has several.
        detections: Recorded detections, to take the place of the detector.
        scores: How to read the scores of those detections, as in `track`.
        poses: The ego's poses for a KITTI drive, if they are not in the folder's oxts/ or poses*/.
        rate: The frames a second of images or a video. The default is 10, or the video's own.
        ego: The ego's id in a table. This, `labels`, `topics` and a table's `rate` are as in `import_log`.
        labels: A bag or a table with the true objects, in place of a bag's own tracks.
        topics: The topics to take, where a bag has several of one type.
        stack: By default, the untrained LiDAR detector if there are point clouds, Ultralytics' yolo11n.pt if there
            are only images, and else the labels in place of detections.
    """
    files, system = (
        LogFiles(log, sequence, detections, scores, poses, LogOptions.of(ego, rate, labels, topics)),
        System.of(stack, use, None, faults, repairs),
    )
    return replay_log(files, system, Execution.of(out=out, report=report))


def replay_log(files: LogFiles, system: System, execution: Execution) -> Replay:
    """Do what `replay` does, for a system and an execution that are already described."""
    execution.require_free_folder()
    drive, stack = _open(files, system)
    stack = fitted(stack, drive, system.repairs)
    for component in stack.components.values():
        if BUNDLED in (component.options.get("model"), component.options.get("weights")):
            logging.getLogger("jaywalk").warning("The weights of %s have seen only the simulator.", component.label)
    result = Replay(play_log(stack, drive, frames=execution.writes_report), skipped=dict(drive.skips))
    if execution.out is not None:
        with new_folder(execution.out) as scratch:
            page = replay_page(result, result.skipped) if execution.report else None
            summary = result.as_json() | {"models": result.episode.provenance, "config": {"stack": stack.describe()}}
            write_result(scratch, "replay", summary, tables=result.tables, report=page)
        result.out = execution.out
    return result


def _open(files: LogFiles, system: System) -> tuple[Drive, Stack]:
    """Open a drive and load the stack. A log chooses the default stack, and images take the stack's camera."""
    if not (path := Path(files.log).expanduser()).exists():
        raise InputError(f"{path}: there is no such folder or video, and no such log.")
    if kitti_root(path) or (not holds_images(path) and found_at(path)):
        drive = _open_log(path, files)
        if drive.sensors or drive.detections is not None:
            return drive, system.build_stack(_CAMERA_STACK if drive.sensors == ("camera",) else _LIDAR_STACK)
        note = "The log has neither sensor data nor detections, so detections are made from its labels."
        return replace(drive, notes=(*drive.notes, note)), system.build_stack(_LABELS_STACK)
    if files.sequence or files.detections or files.poses:
        raise InputError(
            f"{path} has no calib folder and is no other log, and --sequence, --detections and --poses are for logs."
        )
    stack = system.build_stack(_CAMERA_STACK)
    return open_pictures(path, (stack.rig.cameras or (Camera(),))[0], files.options.rate), stack


def _open_log(path: Path, files: LogFiles) -> Drive:
    """KITTI's own files are played as they are, since a record holds neither image boxes nor the camera."""
    detections, poses = (Path(each).expanduser() if each else None for each in (files.detections, files.poses))
    if place := kitti_root(path):
        return open_kitti(place[0], files.sequence or place[1], detections, poses, files.scores)
    if (log := chosen(path, files.sequence)).format == Format.KITTI:
        return open_kitti(log.path, log.sequence, detections, poses, files.scores)
    record = read_drive(log, detections, poses, files.scores, files.options)
    return drive_of(record, sweeps_in(log.path) if log.format == Format.ARGOVERSE_SENSOR and not detections else None)
