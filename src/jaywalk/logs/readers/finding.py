"""Finds the drives at a path, and recognises their format by the names of their files."""

import os
from collections import Counter
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from jaywalk.core.errors import InputError
from jaywalk.logs.readers.plain_table import table_sequences
from jaywalk.logs.readers.scenarionet import INDEX_FILES, indexed_files
from jaywalk.logs.readers.tabular.cells import SUFFIXES as TABLE_SUFFIXES
from jaywalk.sim.logs.kitti_drives import kitti_root

_BAG_SUFFIXES, _PICKLE_SUFFIXES = (".mcap", ".db3"), (".pkl", ".pickle")
_DEEPEST, _MOST_LISTED = 4, 25
_LOOKED_FOR = (
    "Looked for KITTI's label_02/ and calib/, Argoverse 2's annotations.feather or scenario_*.parquet, "
    "ScenarioNet's .pkl, a ROS 2 bag or .mcap file, and a .csv, .tsv, .parquet or .feather table."
)


class Format(StrEnum):
    """The formats of logs. The values are those of `DriveRecord.format`."""

    KITTI = "kitti"
    ARGOVERSE_SENSOR = "argoverse2-sensor"
    ARGOVERSE_FORECASTING = "argoverse2-forecasting"
    SCENARIONET = "scenarionet"
    BAG = "bag"
    TABLE = "table"


class DriveFiles(NamedTuple):
    """Where one drive is."""

    name: str
    format: Format
    path: Path
    """The file or folder that the format's reader takes."""
    sequence: str | None = None
    """The drive's name within `path`, if that can hold several."""


def _is_sensor_table(name: str) -> bool:
    return name in ("annotations.feather", "annotations_with_ego.feather", "city_SE3_egovehicle.feather")


def _in_file(path: Path) -> DriveFiles | None:
    suffix = path.suffix.lower()
    if _is_sensor_table(path.name):
        return DriveFiles(path.resolve().parent.name, Format.ARGOVERSE_SENSOR, path.parent)
    if suffix == ".parquet" and path.name.startswith("scenario_"):
        name = path.stem.removeprefix("scenario_")
        # A user's own table may be called scenario_1.parquet.
        if len(name) == 36 or path.with_name(f"log_map_archive_{name}.json").is_file():
            return DriveFiles(name, Format.ARGOVERSE_FORECASTING, path)
    by_suffix = {Format.SCENARIONET: _PICKLE_SUFFIXES, Format.BAG: _BAG_SUFFIXES, Format.TABLE: TABLE_SUFFIXES}
    return next((DriveFiles(path.stem, each, path) for each, known in by_suffix.items() if suffix in known), None)


def _in_kitti(root: Path) -> list[DriveFiles]:
    names = {file.stem for file in (root / "label_02").glob("[!.]*.txt")}
    names = names or {file.stem for file in (root / "calib").glob("[!.]*.txt")}
    return [DriveFiles(name, Format.KITTI, root, name) for name in sorted(names)]


def _in_folder(top: Path) -> Iterator[DriveFiles]:
    for folder, inner, names in os.walk(top, followlinks=True):
        here, is_drive = Path(folder), True
        if "label_02" in inner or (here == top and {"calib", "image_02"} <= set(inner)):
            yield from _in_kitti(here)
        elif any(map(_is_sensor_table, names)):
            yield DriveFiles(here.resolve().name, Format.ARGOVERSE_SENSOR, here)
        elif "metadata.yaml" in names and any(suffix in name for name in names for suffix in _BAG_SUFFIXES):
            yield DriveFiles(here.resolve().name, Format.BAG, here)
        elif set(INDEX_FILES) <= set(names) and (listed := [file for file in indexed_files(here) if file.is_file()]):
            yield from (DriveFiles(file.stem, Format.SCENARIONET, file) for file in listed)
        else:
            is_drive = False
            files = (here / name for name in sorted(names) if not name.startswith(".") and name not in INDEX_FILES)
            # Text files count as tables only when they are named.
            yield from filter(None, (_in_file(file) for file in files if file.suffix != ".txt"))
        goes_on = not is_drive and len(here.relative_to(top).parts) < _DEEPEST
        inner[:] = sorted(name for name in inner if goes_on and not name.startswith((".", "__")))


def found_at(path: Path) -> list[DriveFiles]:
    """Return the drives in a file or below a folder, if any. Tables count only where there is no other format."""
    if path.name in INDEX_FILES or path.name in ("metadata.yaml", "label_02"):
        path = path.parent
    if (place := kitti_root(path)) and place[1]:
        return [DriveFiles(place[1], Format.KITTI, *place)]
    found = list(_in_folder(path) if path.is_dir() else filter(None, [_in_file(path)]))
    if found and all(each.format == Format.TABLE for each in found):
        return [DriveFiles(name, Format.TABLE, path, sequence) for name, sequence in table_sequences(path)]
    return [each for each in found if each.format != Format.TABLE]


def drives_in(path: Path) -> dict[str, DriveFiles]:
    """Return the drives at a path by their names, or raise `InputError` if there is none."""
    if not path.exists():
        raise InputError(f"{path}: there is no such file or folder.")
    if not (found := found_at(path)):
        raise InputError(f"{path} holds no drive. {_LOOKED_FOR}")
    counts = Counter(each.name for each in found)

    def with_folder(drive: DriveFiles) -> str:
        return Path(os.path.relpath(drive.path, path), drive.sequence or "").as_posix()

    return {each.name if counts[each.name] == 1 else with_folder(each): each for each in found}


def chosen(path: Path, sequence: str | None) -> DriveFiles:
    """Return the drive that `sequence` names, in full or by a part that only its name has."""
    # A data set may have 200,000 folders.
    if sequence and (path / sequence).is_dir() and len(inside := found_at(path / sequence)) == 1:
        return inside[0]
    drives = drives_in(path)
    names, only = list(drives), next(iter(drives.values()))
    if sequence is not None:
        exact = [name for name in (sequence, sequence.zfill(4)) if name in drives]
        names = exact[:1] or [name for name in drives if sequence in name and drives[name].format != Format.KITTI]
    if len(names) == 1:
        return drives[names[0]]
    if len(drives) == 1 and only.format == Format.TABLE:
        return only._replace(sequence=sequence)
    options = names or list(drives)
    listed = ", ".join(options[:_MOST_LISTED]) + f" and {len(options) - _MOST_LISTED} more" * (
        len(options) > _MOST_LISTED
    )
    if not names:
        raise InputError(f"unknown sequence '{sequence}'. {path} holds {listed}.")
    raise InputError(f"{path} holds {len(names)} sequences. Name one with --sequence: {listed}.")
