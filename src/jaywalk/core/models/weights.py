"""Finds and identifies the file that holds a model."""

import os
from pathlib import Path

from jaywalk.core.config.base import Config
from jaywalk.core.errors import InputError

BUNDLED = "bundled"


class ModelSettings(Config):
    model: str = BUNDLED
    """Or a file from `jaywalk train`."""


def model_file(name: str, bundled: Path) -> Path:
    path = bundled if name == BUNDLED else Path(os.path.expanduser(name))
    if not os.path.isfile(path):
        raise InputError(f"{path}: there is no such model file. Name one that `jaywalk train` made, or {BUNDLED}.")
    return path
