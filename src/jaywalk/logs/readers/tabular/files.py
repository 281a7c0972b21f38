"""Sorts the tables of a folder into drives, by what their names have in common."""

from pathlib import Path

from jaywalk.logs.readers.tabular.cells import SUFFIXES
from jaywalk.logs.readers.tabular.classes import kind_of
from jaywalk.logs.readers.tabular.columns import words

_DETECTIONS = {"detections", "detection", "det", "dets"}
_EGO = {"ego", "odom", "odometry", "pose", "poses", "gps", "gnss"}
_CONTENTS = {"objects", "actors", "agents", "labels", "tracks", "gt", "traj", "trajectories", "filtered"}
_ROAD_USERS = ("adult", "cyclist", "motorcyclist", "car", "bus")


def holds_detections(path: Path) -> bool:
    """Tell whether a table's path within its log's folder says that it holds detections."""
    return not _DETECTIONS.isdisjoint(words(str(path)))


def holds_ego(path: Path) -> bool:
    """Tell whether the name of a table, or of its folder, says that it holds the ego's poses."""
    return not _EGO.isdisjoint(words(f"{path.parent.name} {path.stem}"))


def _tells_content(word: str) -> bool:
    return word in _DETECTIONS | _EGO | _CONTENTS or kind_of(word) in _ROAD_USERS


def drive_name(path: Path) -> str:
    """Return a table's path within its log's folder, without the words that say which part of a drive it holds."""
    parts = ("_".join(word for word in words(part) if not _tells_content(word)) for part in path.with_suffix("").parts)
    return "/".join(filter(None, parts))


def tables_by_drive(folder: Path) -> dict[str, list[Path]]:
    """Return the tables of each drive, as paths within a folder. Text files count only where they are named."""
    drives: dict[str, list[Path]] = {}
    for path in sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file()):
        if path.suffix.lower() in {*SUFFIXES} - {".txt"} and not any(part.startswith(".") for part in path.parts):
            drives.setdefault(drive_name(path), []).append(path)
    return drives


def labelled_drives(folder: Path) -> dict[str, list[Path]]:
    """Return those of `tables_by_drive` that have more than detections."""
    return {name: files for name, files in tables_by_drive(folder).items() if not all(map(holds_detections, files))}


def short_name(folder: Path, files: list[Path]) -> str:
    """Return what to call a drive: by its one table of labels, or by what its tables' names have in common."""
    first, *others = (file for file in files if not holds_detections(file))
    common = drive_name(Path(first.name))
    return (common if others else common and first.stem) or drive_name(first) or folder.resolve().name
