"""The folder for what can be made again: compiled kernels, converted models and downloads."""

import atexit
import logging
import shutil
import tempfile
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path


@cache
def _usable(folder: Path) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        advice = "so each run compiles afresh. Point XDG_CACHE_HOME at a folder that you can write."
        logging.getLogger("jaywalk").warning("Cannot write %s (%s), %s", folder, error.strerror, advice)
        folder = Path(tempfile.mkdtemp(prefix="jaywalk-cache-"))
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def cache_folder() -> Path:
    """Return the user's cache folder for jaywalk, or a temporary one if that cannot be written."""
    return _usable(user_cache_path("jaywalk"))
