"""Imports the class, function or object that `module:Class` or the name of a .py file refers to."""

# ruff: noqa: PTH109  (the import system works on strings)

import importlib
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType

from jaywalk.core.errors import InputError
from jaywalk.stack.user_code.lookup import component_name
from jaywalk.stack.user_code.origins import ImportedCode, NamedCode, Origin, address_of_file, address_of_module


def load(name: str, beside: Path | None, method: str, words: Iterable[str]) -> tuple[ModuleType, str, Origin | None]:
    """Return a module, the name of the component in it, and its origin, which is None for jaywalk's own.

    Args:
        name: `FILE.py`, `FILE.py:Class`, `module:Class` or `FOLDER/module:Class`.
        beside: The folder of the file that gives the name, where a module is looked for first.
        method: The method by which to tell the class in a file, if the name does not say.
        words: As for `NamedCode`.
    """
    source, class_name = split_name(name)
    try:
        module, origin = _import(source, beside, words)
    except (Exception, SystemExit) as error:
        raise InputError(f"cannot load {source}: {type(error).__name__}: {error}") from error
    return module, component_name(module, source, class_name, method), origin


def split_name(name: str) -> tuple[str, str]:
    """Return the file or module of a name, and its class, which is "" if it gives none."""
    source, _, class_name = (name, "", "") if name.endswith(".py") else name.rpartition(":")
    return source, class_name


def _import(source: str, beside: Path | None, words: Iterable[str]) -> tuple[ModuleType, Origin | None]:
    if source.startswith("jaywalk.") and not source.endswith(".py"):
        return importlib.import_module(source), None
    folder, module = os.path.split(source)
    if source.endswith(".py"):
        address = address_of_file(Path(source))
    elif found := address_of_module(module, (beside or Path()) / folder if folder else beside):
        address = found
    else:
        # Installed code may import a user's plug-ins from the working folder.
        if os.getcwd() not in sys.path:
            sys.path.append(os.getcwd())
        return importlib.import_module(module), ImportedCode([module, *words])
    code = NamedCode(address, words)
    return code.module, code
