"""Hashes of files, and of jaywalk's own source, which key the kernel cache and tell two installations apart."""

from functools import cache
from hashlib import blake2b, file_digest
from importlib.util import find_spec
from pathlib import Path

_IMPORTS = {
    "core": (),
    "scenarios": ("core",),
    "sim": ("core", "scenarios"),
    "perception": ("core",),
    "prediction": ("core",),
    "agents": ("core",),
}
"""All that each of the lower packages may import, as import-linter enforces. Most kernels are in these packages."""


def file_hash(path: Path) -> str:
    """Return the SHA-256 of a file's content."""
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


@cache
def source_hash(package: str, pattern: str = "*.py") -> str:
    """Hash the files that match a pattern in and below a package, such as `jaywalk.sim`. Links are not followed."""
    spec = find_spec(package)
    assert spec and spec.origin
    hashes = sorted(map(file_hash, Path(spec.origin).parent.rglob(pattern)))
    return blake2b("".join(hashes).encode(), digest_size=8).hexdigest()


@cache
def dependency_hash(module: str) -> str:
    """Hash the source of every package that a module may import from, so that any change which reaches it shows."""
    own = module.partition(".")[2].partition(".")[0]
    names = [f"jaywalk.{name}" for name in ((own, *_IMPORTS[own]) if own in _IMPORTS else _IMPORTS)]
    hashes = map(source_hash, names if own in _IMPORTS else ["jaywalk", *names])
    return blake2b("".join(hashes).encode(), digest_size=8).hexdigest()
