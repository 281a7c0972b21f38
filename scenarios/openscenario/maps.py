"""Finds the OpenDRIVE file that a scenario names."""

import os
from itertools import islice
from pathlib import Path

from jaywalk.scenarios.openscenario.elements import Element, beside

_IN_CARLA = "CarlaUE4/Content/Carla/Maps/OpenDrive"
_LEVELS_UP, _MAX_FOLDERS = 4, 500


def _near(scenario: Path, name: str) -> Path | None:
    for top in scenario.resolve().parents[:_LEVELS_UP]:
        for folder, inner, files in islice(os.walk(top), _MAX_FOLDERS):
            inner[:] = sorted(each for each in inner if not each.startswith("."))
            if name in files:
                return Path(folder, name)
    return None


def find_map(logic_file: Element, chosen: str) -> Path:
    """Return the path of the map: `chosen`, or else the one that `<LogicFile>` names by its path or its CARLA town."""
    if chosen:
        return Path(chosen).expanduser()
    named = logic_file.text("filepath")
    path = beside(logic_file.path, named)
    if os.path.isfile(path):
        return path
    if not path.suffix:
        name, carla = f"{path.name}.xodr", os.environ.get("CARLA_ROOT")
        installed = Path(carla, _IN_CARLA, name) if carla else None
        if town := installed if installed and installed.is_file() else _near(logic_file.path, name):
            logic_file.note(f"names the town {named}, for which {town} is taken")
            return town
    raise logic_file.error(f"there is no map '{named}'. Put it there, or name it with --set road_file=PATH.")
