"""Tells the contents of a drive's tables apart, without reading a large one again for each episode."""

from functools import lru_cache
from pathlib import Path

from jaywalk.core.errors import InputError
from jaywalk.core.hashes import file_hash


def table_hash(path: str | Path) -> str:
    """Return the hash of a table's content. Raise an `InputError` if it cannot be read."""
    try:
        status = Path(path).stat()
        return _hash(Path(path), (status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino))
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}.") from None


@lru_cache(maxsize=4096)
def _hash(path: Path, status: tuple[int, ...]) -> str:
    return file_hash(path)
