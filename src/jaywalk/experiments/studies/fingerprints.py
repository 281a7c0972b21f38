"""Hashes of a user's code, weights and objects, so that a study never resumes with results from other code."""

import hashlib
import inspect
import sys
from pathlib import Path
from typing import Any
from uuid import uuid4

from jaywalk.agents.policies import Policy
from jaywalk.core.hashes import file_hash
from jaywalk.perception.camera.networks import weights_file
from jaywalk.stack.adapters.interpreter.remote_code import RemoteCode
from jaywalk.stack.components import ComponentSpec, files_in, own_files
from jaywalk.stack.user_code.annotations import dumps
from jaywalk.stack.user_code.environment import is_users, location, top_of
from jaywalk.stack.user_code.origins import NamedCode
from jaywalk.stack.user_code.source_files import content_hash


def short_hash(content: bytes) -> str:
    """Return a hash of 16 hexadecimal digits."""
    return hashlib.blake2b(content, digest_size=8).hexdigest()


def pickle_hash(value: Any) -> str:
    """Hash an object by its pickle. One that cannot be pickled gets a new hash each time."""
    try:
        return short_hash(dumps(value))
    except Exception:
        return uuid4().hex


def component_hash(component: ComponentSpec) -> str:
    """Hash a component's weights and, if it is the user's, its own file and state. Return "" if it has none of them.

    The other files that it loads are known only once it has run, so `SourceRecord` keeps those.
    """
    named = dict.fromkeys([*own_files(component.options).values(), *files_in(component.options)])
    hashes = [file_hash(path) for path in map(Path, named) if path.is_file()]
    if not component.capabilities.trusted:
        hashes += _user_code_hashes(component)
    elif "weights" in component.options:
        hashes = [file_hash(weights_file(component.options["weights"]))]
    return short_hash("".join(hashes).encode()) if hashes else ""


def _user_code_hashes(component: ComponentSpec) -> list[str]:
    """Hash the file that defines a class or an object, and what an object that was passed in holds beyond that."""
    if isinstance(component.origin, NamedCode):
        own = location(component.origin.module)
        return [file.sha256 for file in component.files() if file.path == own]
    if isinstance(component.origin, RemoteCode):
        return component.origin.identity()
    source = component.source
    definition: Any = source if inspect.isclass(source) else type(source)
    if isinstance(source, Policy) and inspect.isfunction(source.function):
        definition = source.function
    module = sys.modules.get(definition.__module__)
    hashes = [file.sha256 for file in component.files() if file.path == location(module)]
    hashes = hashes or _installed_package_hashes(definition.__module__)
    if not location(module):
        hashes.append(pickle_hash(definition))
    elif getattr(module, definition.__qualname__, None) is not definition:
        # A function made it, with values that no file shows, or its module has been reloaded since.
        hashes.append(pickle_hash({name: each for name, each in vars(definition).items() if name[0] != "_"}))
    return hashes if definition is source else [*hashes, pickle_hash(getattr(source, "__dict__", source))]


def _installed_package_hashes(module: str) -> list[str]:
    """Hash the installed package that defines a component. A user installs theirs again without a new version."""
    top = sys.modules.get(top_of(module))
    if top_of(module) == "jaywalk" or not (place := location(top)) or is_users(place):
        return []
    files = [file for folder in getattr(top, "__path__", ()) for file in Path(folder).rglob("*.py")]
    return [content_hash(str(file)) for file in sorted(files) or [Path(place)]]
