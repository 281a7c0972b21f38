"""Finds installed distributions that overwrite each other's files.

It imports none of them, because such a clash can break `import cv2`.
"""

from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from importlib.util import find_spec

_PROVIDERS = {
    "cv2": ("opencv-python", "opencv-python-headless", "opencv-contrib-python", "opencv-contrib-python-headless"),
    "ultralytics": ("ultralytics", "ultralytics-opencv-headless"),
}
"""By importable package, the distributions that each install their own copy of it."""
_FIX = "Install jaywalk in a fresh virtual environment: uninstalling one of them also deletes the files of the other."


def _installed(distributions: tuple[str, ...]) -> list[str]:
    found = []
    for name in distributions:
        with suppress(PackageNotFoundError):
            found.append(f"{name} {version(name)}")
    return found


def find_clashes() -> str | None:
    """Return a message that names the clashing distributions and the fix, or None if there is no clash."""
    clashes = [
        f"{' and '.join(installed)} overwrite each other's files in {package}."
        for package, distributions in _PROVIDERS.items()
        if len(installed := _installed(distributions)) > 1
    ]
    clashes += [
        f"{package} has lost its files." for package in _PROVIDERS if not getattr(find_spec(package), "origin", None)
    ]
    return " ".join([*clashes, _FIX]) if clashes else None
