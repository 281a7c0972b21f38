"""Result folders appear whole or not at all, and never replace other results."""

import json
import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from io import BytesIO
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jaywalk.core.errors import InputError, writing

if TYPE_CHECKING:
    import polars as pl

FORMAT = 1
MANIFEST = "manifest.json"
_LIBRARIES = ("jaywalk", "numpy", "numba", "openvino", "torch")


def is_free(folder: Path) -> bool:
    with writing(folder):
        return not folder.exists() or (folder.is_dir() and not any(folder.iterdir()))


def require_free(folder: Path) -> None:
    if not is_free(folder):
        raise InputError(f"{folder} already exists, and nothing is overwritten. Choose another --out.")


def free_name(parent: Path, name: str, taken: Callable[[Path], bool] = Path.exists) -> Path:
    """parent/name, or the first of name-2, name-3 and so on that is not taken."""
    folders = (parent / (safe_name(name) + f"-{number}" * (number > 1)) for number in count(1))
    return next(folder for folder in folders if not taken(folder))


def safe_name(name: str) -> str:
    return re.sub(r"[^\w.-]+", "-", name).strip("-.")[:80] or "run"


@contextmanager
def new_folder(folder: Path) -> Iterator[Path]:
    """Yields a scratch folder, which becomes `folder` if the block ends well. Call `require_free` before the work."""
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
    """False if the target holds something."""
    if not is_free(target):
        return False
    if target == Path.cwd():
        # Replacing the folder would pull it from under the user's shell.
        for entry in sorted(staged.iterdir(), key=lambda path: path.name == MANIFEST):
            shutil.move(entry, target)
        return True
    try:
        staged.rename(target)
    except OSError:
        if is_free(target):
            raise
        return False
    return True


def replace_file(path: Path, content: bytes) -> None:
    """Readers see the old content or the new, even after a kill."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_table(path: Path, table: "pl.DataFrame") -> None:
    """As Parquet. Left to write the file itself, polars hides a full disk in an error of its own."""
    table.write_parquet(content := BytesIO())
    replace_file(path, content.getvalue())


def to_json(content: Any) -> str:
    return json.dumps(content, indent=2, ensure_ascii=False, allow_nan=False, default=str) + "\n"


def manifest(kind: str, **content: Any) -> dict[str, Any]:
    return {"format": FORMAT, "kind": kind, "versions": {name: version(name) for name in _LIBRARIES}, **content}


def read_manifest(folder: Path, kind: str) -> dict[str, Any]:
    path = folder / MANIFEST
    try:
        content = json.loads(path.read_bytes())
    except OSError:
        raise InputError(
            f"{folder} is not a {kind} folder: it has no {MANIFEST}. Make one with 'jaywalk {kind}'."
        ) from None
    except ValueError as error:
        raise InputError(f"{path} is damaged: {error}.") from None
    if not isinstance(content, dict) or content.get("kind") != kind:
        raise InputError(f"{folder} is not a {kind} folder. Make one with 'jaywalk {kind}'.")
    if content.get("format") != FORMAT:
        raise InputError(
            f"{path} has format {content.get('format')}, and this jaywalk reads {FORMAT}. Upgrade jaywalk."
        )
    return content
