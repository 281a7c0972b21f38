"""Where results go when no --out is given."""

import os
from contextlib import ExitStack, suppress
from pathlib import Path

from jaywalk.core.errors import writing

RESERVATIONS = ExitStack()
"""Closing it removes the reserved folders that stayed empty."""


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _is_taken(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True)
    except FileExistsError:
        if not os.path.lexists(folder):
            raise
        return True
    return False


def reserve_folder(parent: Path, name: str) -> Path:
    """Return a new folder under `parent`. It is made at once, so two commands that start together get two names."""
    from jaywalk.results.folders import free_name

    with writing(parent):
        for missing in [each for each in (parent, *parent.parents) if not each.exists()][::-1]:
            RESERVATIONS.callback(_remove_if_empty, missing)
        folder = free_name(parent, name, _is_taken)
    RESERVATIONS.callback(_remove_if_empty, folder)
    return folder
