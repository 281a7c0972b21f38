"""Finds a YAML file by its bundled name or its path, and follows its `extends` chain."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .documents import Document, read_document
from .errors import InputError, unknown

_SUFFIXES = (".yaml", ".yml")


@dataclass(frozen=True)
class Library:
    what: str
    folder: Path

    def names(self) -> list[str]:
        """Files whose names start with an underscore are only there to be extended."""
        found = (path.relative_to(self.folder).with_suffix("") for path in self.folder.rglob("*.yaml"))
        return sorted(path.as_posix() for path in found if not path.name.startswith("_"))

    def find(self, target: str | Path, beside: Path = Path()) -> Path:
        """A name with a YAML suffix is a file, relative to `beside`; any other is bundled if there is such a name."""
        path, bundled = beside / os.path.expanduser(target), self.folder / f"{str(target).lower()}.yaml"
        if path.suffix.lower() not in _SUFFIXES and os.path.isfile(bundled):
            return bundled
        if os.path.isfile(path):
            return path
        if path.suffix.lower() in _SUFFIXES:
            raise InputError(f"{path}: there is no such {self.what} file.")
        raise unknown(self.what, str(target), self.names())

    def load(self, target: str | Path | Mapping[str, Any]) -> tuple[str, Document]:
        """The short name and the content of a bundled name, a file, or a mapping that is written like a file."""
        if isinstance(target, Mapping):
            return self.what, self._extend(Document(self.what, dict(target), {}), ())
        path = self.find(target)
        document = self._read(path, ())
        return document.name.removesuffix(".yaml") if path.is_relative_to(self.folder) else path.stem, document

    def _read(self, path: Path, chain: tuple[Path, ...]) -> Document:
        name = path.relative_to(self.folder).as_posix() if path.is_relative_to(self.folder) else None
        return self._extend(read_document(path, name), (*chain, path.resolve()))

    def _extend(self, document: Document, chain: tuple[Path, ...]) -> Document:
        parent = document.data.pop("extends", None)
        if parent is None:
            return document
        try:
            parent_path = self.find(str(parent), document.folder(["extends"]))
        except InputError as error:
            raise document.error(["extends"], str(error)) from None
        if parent_path.resolve() in chain:
            raise document.error(["extends"], "these files extend each other in a circle.")
        return document.over(self._read(parent_path, chain))
