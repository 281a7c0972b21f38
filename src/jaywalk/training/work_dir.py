"""The folder in which a model is made."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from jaywalk.core.errors import InputError
from jaywalk.results.folders import safe_name


@contextmanager
def work_dir(out: Path, name: str) -> Iterator[Path]:
    """Give a hidden folder in `out` for unfinished work. It stays after an interruption, so the same call resumes."""
    work = out / f".training-{safe_name(name)}"
    if any(not entry.name.startswith(".training-") for entry in out.glob("*")):
        raise InputError(f"{out} already holds other files, and nothing is overwritten. Choose another --out.")
    work.mkdir(parents=True, exist_ok=True)
    yield work
    shutil.rmtree(work)
