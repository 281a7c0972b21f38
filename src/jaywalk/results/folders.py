"""Result folders appear whole or not at all, and never replace other results."""

import json
import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BytesIO
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jaywalk.core.errors import InputError, writing

if TYPE_CHECKING:
    import polars as pl

MANIFEST = "manifest.json"


def _is_free(folder: Path) -> bool:
    with writing(folder):
        return not folder.exists() or (folder.is_dir() and not any(folder.iterdir()))


def require_free(folder: Path) -> None:
    """Raise `InputError` unless a folder is absent or empty."""
    if not _is_free(folder):
        raise InputError(f"{folder} already exists, and nothing is overwritten. Choose another --out.")


def free_name(parent: Path, name: str, taken: Callable[[Path], bool] = Path.exists) -> Path:
    """Return parent/name, or the first of name-2, name-3 and so on that is not taken."""
    folders = (parent / (safe_name(name) + f"-{number}" * (number > 1)) for number in count(1))
    return next(folder for folder in folders if not taken(folder))


def safe_name(name: str) -> str:
    """Return a short form of a name that is safe as the name of a file or a folder."""
    return re.sub(r"[^\w.-]+", "-", name).strip("-.")[:80] or "run"


@contextmanager
def new_folder(folder: Path) -> Iterator[Path]:
    """Yield a scratch folder, which becomes `folder` if the block ends without an error.

    Call `require_free` before the work. If something else fills `folder` meanwhile, the results go beside it.
    """
    target = folder.resolve()
    with writing(folder):
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".partial-", dir=target.parent) as scratch:
            staged = Path(scratch) / "results"
            staged.mkdir()
            yield staged
            if not _moved(staged, target):
                spare = free_name(target.parent, target.name, lambda other: other.exists() or not _moved(staged, other))
                raise InputError(f"something else wrote to {folder} meanwhile, so these results are in {spare}.")


def _moved(staged: Path, target: Path) -> bool:
    """Move the staged results to the target. Return False if the target already holds something."""
    if not _is_free(target):
        return False
    if target == Path.cwd():
        # Replacing the folder would pull it from under the user's shell.
        for entry in sorted(staged.iterdir(), key=lambda path: path.name == MANIFEST):
            shutil.move(entry, target)
        return True
    try:
        staged.rename(target)
    except OSError:
        if _is_free(target):
            raise
        return False
    return True


def replace_file(path: Path, content: bytes) -> None:
    """Write a file atomically: readers see the old content or the new, even after a kill."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_table(path: Path, table: "pl.DataFrame") -> None:
    """Write a table as Parquet, atomically."""
    # If polars writes the file itself, it hides a full disk in an error of its own.
    table.write_parquet(content := BytesIO())
    replace_file(path, content.getvalue())


def to_json(content: Any) -> str:
    """Return the JSON text that result folders store. NaN and infinity are refused."""
    return json.dumps(content, indent=2, ensure_ascii=False, allow_nan=False, default=str) + "\n"
