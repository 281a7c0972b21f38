"""Finds the OpenDRIVE file that a scenario names."""

import os
from itertools import islice
from pathlib import Path

from jaywalk.scenarios.openscenario.elements import Element, beside

_IN_CARLA = "CarlaUE4/Content/Carla/Maps/OpenDrive"
_LEVELS_UP, _MOST_FOLDERS = 4, 500


def _near(scenario: Path, name: str) -> Path | None:
    for top in scenario.resolve().parents[:_LEVELS_UP]:
        for folder, inner, files in islice(os.walk(top), _MOST_FOLDERS):
            inner[:] = sorted(each for each in inner if not each.startswith("."))
            if name in files:
                return Path(folder, name)
    return None


def find_map(logic_file: Element, chosen: str) -> Path:
    """CARLA's files name a town instead of a path."""
    if chosen:
        return Path(chosen).expanduser()
    named = logic_file.text("filepath")
    path = beside(logic_file.path, named)
    if os.path.isfile(path):
        return path
    if not path.suffix:
        name, carla = f"{path.name}.xodr", os.environ.get("CARLA_ROOT")
        installed = Path(carla, _IN_CARLA, name) if carla else None
        if found := installed if installed and installed.is_file() else _near(logic_file.path, name):
            logic_file.note(f"names the town {named}, for which {found} is taken")
            return found
    raise logic_file.error(f"there is no map '{named}'. Put it there, or name it with --set road_file=PATH.")
