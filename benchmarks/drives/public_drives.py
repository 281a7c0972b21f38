"""Lists the drives in the folder of public data sets."""

from pathlib import Path
from typing import NamedTuple

from jaywalk.logs.readers import sequences_in

_SOURCES = {"kitti-tracking": "kitti", "av2-sensor": "av2", "argoverse2": "av2f", "nuscenes-scenarionet": "nusc"}
DATA_HELP = f"the folder that holds {', '.join(_SOURCES)}"


class Drive(NamedTuple):
    name: str
    log: Path
    sequence: str
    detections: Path | None


def public_drives(data):
    for source, prefix in _SOURCES.items():
        detections = data / source / "det_pointrcnn"
        for sequence in sequences_in(data / source):
            name = f"{prefix}-{sequence.rpartition('scene-')[2][:8]}"
            yield Drive(name, data / source, sequence, detections if detections.exists() else None)
