"""Run a stack over a recorded drive, a folder of images or a video."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from jaywalk.core.errors import InputError
from jaywalk.core.models.weights import BUNDLED
from jaywalk.core.world.rig import Camera
from jaywalk.logs.replaying import fitted, play_log
from jaywalk.report.pages import replay_page
from jaywalk.results.folders import MANIFEST, manifest, new_folder, require_free, to_json, write_table
from jaywalk.results.runs import Run
from jaywalk.sim.logs.drives import kitti_root, open_kitti, open_pictures
from jaywalk.stack.config import check_stages
from jaywalk.stack.system import FaultChoice, Target, build_stack

_FOR_SWEEPS = {"extends": "lidar", "detection": "lidar"}
_FOR_PICTURES = {"extends": "fusion", "detection": "yolo"}
_OF_NO_USE = ("seed", "parameters", "agent", "address", "actors_react_to_ego", "digest", "outcome")


@dataclass(repr=False)
class Replay(Run):
    """A `Run` whose ego drove as recorded. Its errors are undefined where there are no labels."""

    skipped: dict[str, int] = field(default_factory=dict)

    def as_json(self) -> dict[str, Any]:
        own = {"forecast_causes": [asdict(each) for each in self.analysis.forecast_causes()], "skipped": self.skipped}
        return {name: value for name, value in super().as_json().items() if name not in _OF_NO_USE} | own

    def __repr__(self) -> str:
        return f"Replay({self.episode.spec.case.name!r}, {self.timing.steps + 1} steps)"


def replay(
    log: str | Path,
    *,
    sequence: str | None = None,
    detections: str | Path | None = None,
    scores: str | None = None,
    poses: str | Path | None = None,
    rate: float | None = None,
    stack: Target | None = None,
    use: Mapping[str, Any] | None = None,
    faults: FaultChoice = None,
    repairs: Iterable[str] = (),
    out: str | Path | None = None,
    report: bool = True,
) -> Replay:
    """Other arguments are as in `run`.

    Args:
        log: A KITTI tracking folder, a folder of images, or a video.
        sequence: Which of the KITTI folder's drives.
        detections: KITTI detections, to take the place of the detector.
        scores: As in `track`.
        poses: KITTI's, if they are not in the folder's oxts/ or poses*/.
        rate: Of images or a video, frames a second; by default 10, or the video's own.
        stack: By default the untrained LiDAR detector for sweeps, and else Ultralytics' yolo11n.pt.
    """
    if out is not None:
        require_free(Path(out))
    if not (path := Path(log).expanduser()).exists():
        raise InputError(f"{path}: there is no such folder or video.")
    mended = check_stages(repairs)
    if place := kitti_root(path):
        found, way = (Path(each).expanduser() if each else None for each in (detections, poses))
        drive = open_kitti(place[0], sequence or place[1], found, way, scores)
        built = build_stack(
            stack or (_FOR_PICTURES if drive.sensors == ("camera",) else _FOR_SWEEPS), use, faults, mended
        )
    elif sequence or detections or poses:
        raise InputError(f"{path} has no calib folder, and --sequence, --detections and --poses are for KITTI drives.")
    else:
        built = build_stack(stack or _FOR_PICTURES, use, faults, mended)
        drive = open_pictures(path, (built.rig.cameras or (Camera(),))[0], rate)
    built = fitted(built, drive, mended)
    for component in built.components.values():
        if BUNDLED in (component.options.get("model"), component.options.get("weights")):
            logging.getLogger("jaywalk").warning("The weights of %s have seen only the simulator.", component.label)
    result = Replay(play_log(built, drive, frames=out is not None and report), skipped=dict(drive.skips))
    if out is not None:
        with new_folder(Path(out)) as scratch:
            for name, table in result.tables.items():
                write_table(scratch / f"{name}.parquet", table)
            if report:
                (scratch / "report.html").write_text(replay_page(result, result.skipped), encoding="utf-8")
            summary = {name: value for name, value in result.as_json().items() if name != "out"}
            content = manifest(
                "replay", **summary, models=result.episode.provenance, config={"stack": built.describe()}
            )
            (scratch / MANIFEST).write_text(to_json(content), encoding="utf-8")
        result.out = Path(out)
    return result
