"""Finds the class behind a stage's name: built in, offered by an entry point, or in a user's module or file."""

import importlib
import importlib.util
import sys
from dataclasses import dataclass
from importlib.metadata import entry_points
from inspect import isfunction
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from jaywalk.core.capabilities import Capabilities
from jaywalk.core.errors import InputError, unknown

ORACLE = "oracle"


class Entry(NamedTuple):
    """A named component in a registry."""

    target: str
    """Its class, as module:Class. Nothing is imported until the component is used."""
    summary: str
    capabilities: Capabilities | None = None
    """None for a component from another package, whose class declares its own."""


@dataclass(frozen=True)
class Registry:
    """The components that can fill one role: a stage, or the agent."""

    role: str
    method: str
    """The one call that a class in this role must have."""
    built_in: dict[str, Entry]

    def entries(self) -> dict[str, Entry]:
        """Return the bundled components, and those that installed packages offer as entry points."""
        offered = {found.name: Entry(found.value, found.value) for found in entry_points(group=f"jaywalk.{self.role}")}
        return offered | self.built_in

    def find(self, name: str) -> Any:
        """Import and return the class behind a name, or whatever else `module:name` refers to."""
        if is_user_code(name):
            return self._from_user(name)
        entries = self.built_in if name in self.built_in else self.entries()
        if name not in entries:
            what, extra = ("agent", []) if self.role == "agent" else (f"{self.role} stage", [ORACLE])
            raise unknown(what, name, [*entries, *extra])
        return self._from_user(entries[name].target)

    def _from_user(self, name: str) -> Any:
        source, _, class_name = (name, "", "") if name.endswith(".py") else name.rpartition(":")
        module = _import(source)
        classes = {key: value for key, value in vars(module).items() if isinstance(value, type)}
        fitting = [
            key for key, cls in classes.items() if hasattr(cls, self.method) and cls.__module__ == module.__name__
        ]
        if not class_name and len(fitting) != 1:
            raise InputError(f"{source}: {len(fitting)} classes have '{self.method}'. Name one, as {source}:Class.")
        if class_name and class_name not in vars(module):
            functions = [key for key, value in vars(module).items() if isfunction(value)]
            raise InputError(f"{source}: {unknown('class', class_name, fitting or functions)}")
        return vars(module)[class_name or fitting[0]]


def is_user_code(name: str) -> bool:
    """Tell whether a name refers to a module or a file, and not to a registered component."""
    return ":" in name or name.endswith(".py")


def _import(source: str) -> ModuleType:
    try:
        if source.endswith(".py"):
            return _import_file(Path(source).resolve())
        if not source.startswith("jaywalk.") and str(Path.cwd()) not in sys.path:
            sys.path.append(str(Path.cwd()))
        return importlib.import_module(source)
    except (Exception, SystemExit) as error:
        raise InputError(f"cannot load {source}: {type(error).__name__}: {error}") from error


def _import_file(path: Path) -> ModuleType:
    name = f"jaywalk_user_{path.stem}_{abs(hash((path, path.stat().st_mtime_ns))):x}"
    if name not in sys.modules:
        spec = importlib.util.spec_from_file_location(name, path)
        assert spec and spec.loader
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        if str(path.parent) not in sys.path:
            sys.path.append(str(path.parent))
        try:
            spec.loader.exec_module(module)
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]
