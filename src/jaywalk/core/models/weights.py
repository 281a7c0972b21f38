"""Finds the file that holds a model."""

import os
from pathlib import Path

from jaywalk.core.config.base import Config
from jaywalk.core.errors import InputError

BUNDLED = "bundled"


class ModelSettings(Config):
    """The options of a stage that has weights."""

    model: str = BUNDLED
    """`bundled`, or a file that `jaywalk train` made."""


def model_file(name: str, bundled: Path) -> Path:
    """Return the file that a `model` option names, where `bundled` is the stage's own weights."""
    path = bundled if name == BUNDLED else Path(os.path.expanduser(name))
    if not os.path.isfile(path):
        raise InputError(f"{path}: there is no such model file. Name one that `jaywalk train` made, or {BUNDLED}.")
    return path
