"""Hashes of a user's code, weights and objects, so that a study never resumes with results from other code."""

import hashlib
import inspect
import sys
from pathlib import Path
from typing import Any
from uuid import uuid4

import cloudpickle

from jaywalk.agents.policies import Policy
from jaywalk.core.hashes import file_hash
from jaywalk.perception.camera.networks import weights_file
from jaywalk.stack.components import ComponentSpec, own_files


def short_hash(content: bytes) -> str:
    """Return a hash of 16 hexadecimal digits."""
    return hashlib.blake2b(content, digest_size=8).hexdigest()


def pickle_hash(value: Any) -> str:
    """Hash an object by its pickle. One that cannot be pickled gets a new hash each time."""
    try:
        return short_hash(cloudpickle.dumps(value))
    except Exception:
        return uuid4().hex


def component_hash(component: ComponentSpec) -> str:
    """Hash a component's weights and, if it is the user's, its source and state. Return "" if it has none of them."""
    hashes = [file_hash(path) for path in map(Path, own_files(component.options).values()) if path.is_file()]
    if not component.capabilities.trusted:
        hashes += _user_code_hashes(component.source)
    elif "weights" in component.options:
        hashes = [file_hash(weights_file(component.options["weights"]))]
    return short_hash("".join(hashes).encode()) if hashes else ""


def _user_code_hashes(source: Any) -> list[str]:
    """Hash the file that defines a class or an object, the modules loaded from beside it, and the object's state."""
    definition: Any = source if inspect.isclass(source) else type(source)
    if isinstance(source, Policy) and inspect.isfunction(source.function):
        definition = source.function
    if own := _file_of(sys.modules.get(definition.__module__)):
        files = {file for module in list(sys.modules.values()) if (file := _file_of(module))}
        hashes = sorted(file_hash(file) for file in files if file.parent == own.parent and file.is_file())
    else:
        hashes = [pickle_hash(definition)]
    return hashes if definition is source else [*hashes, pickle_hash(getattr(source, "__dict__", source))]


def _file_of(module: object) -> Path | None:
    # Asking a lazy module for an attribute would load it.
    file = getattr(module, "__dict__", {}).get("__file__")
    return Path(file) if file else None
