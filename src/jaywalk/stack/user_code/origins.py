"""Where a user's component comes from: a module or a file that is named, or an object that is passed in."""

# ruff: noqa: PTH109, PTH110, PTH118, PTH120  (the import system works on strings)

import importlib
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from inspect import isfunction
from itertools import takewhile
from pathlib import Path
from stat import S_ISVTX
from types import CodeType, ModuleType
from typing import Any

from jaywalk.core.errors import InputError
from jaywalk.stack.user_code.annotations import Pickler
from jaywalk.stack.user_code.checkouts import Checkout, remove_leftovers
from jaywalk.stack.user_code.environment import is_users, location, user_modules
from jaywalk.stack.user_code.finder import ALIAS, Finder, descend, find_anywhere, search
from jaywalk.stack.user_code.source_files import (
    SourceFile,
    edited_meanwhile,
    imported_files,
    reachable,
    shown,
    words_in,
)


class Origin:
    """The files behind a component, as this process and its workers have loaded them."""

    def __init__(self) -> None:
        self._in_workers: dict[str, SourceFile] = {}

    def loaded_here(self) -> list[SourceFile]:
        """Return the files that it has loaded in this process."""
        raise NotImplementedError

    def files(self) -> list[SourceFile]:
        """Return the files that it has loaded so far, here or in a worker."""
        return sorted((self._in_workers | {file.path: file for file in self.loaded_here()}).values())

    def add(self, files: Iterable[SourceFile]) -> None:
        """Add the files that a worker or an earlier run loaded. Raise `InputError` if they are of another version."""
        if new := [file for file in files if self._in_workers.get(file.path) != file]:
            known = {file.path: file.sha256 for file in self.files()}
            for file in new:
                if known.get(file.path, file.sha256) != file.sha256:
                    raise edited_meanwhile(file.path)
            self._in_workers |= {file.path: file for file in new}

    def path_now(self, file: SourceFile) -> str:
        """Return the file that it would load now in the place of one that some run loaded."""
        raise NotImplementedError

    def require_current(self) -> None:
        """Raise `InputError` if a worker would load other code than this process has."""

    def active(self) -> AbstractContextManager[None]:
        """Return the context in which its code must run."""
        remove_leftovers()
        return nullcontext()

    def starting(self) -> AbstractContextManager[None]:
        """Return the context in which its constructor must run."""
        return self.active()


@dataclass(frozen=True)
class Address:
    """All that another process needs to import the same module."""

    module: str
    folders: tuple[str, ...]
    """Where modules are looked for first."""
    above: tuple[str, ...]
    """The project's folders that hold those, where they are looked for next."""
    fallbacks: tuple[str, ...]
    """Where they are looked for last."""
    file: str | None = None
    """The module's file, if that is how it was named."""
    mirror: str = field(default="", compare=False)
    """On another machine, the folder that holds copies of the user's files under their whole paths."""

    def mirrored(self, mirror: str) -> "Address":
        """Return the address of the copies in a folder."""
        groups = (self.folders, self.above, self.fallbacks)
        folders, above, fallbacks = (tuple(in_mirror(mirror, each) for each in group) for group in groups)
        return Address(self.module, folders, above, fallbacks, self.file and in_mirror(mirror, self.file), mirror)


def in_mirror(mirror: str, path: str) -> str:
    """Return where a folder of copies holds the copy of an absolute path."""
    return os.path.join(mirror, *Path(path).parts[1:])


def _roots(folder: Path) -> tuple[str, ...]:
    """Return a folder, and its src/ if it has the layout of that name."""
    source = folder / "src"
    return (str(folder), str(source)) if source.is_dir() and not (source / "__init__.py").exists() else (str(folder),)


def _parents_in_project(folder: Path) -> list[Path]:
    """Return the folders above one, up to the top of its git repository.

    Outside a repository they end at the working folder, or below the first folder that also holds the working folder.
    """
    here, chain = Path.cwd(), [folder, *folder.parents]
    # A home folder, or one such as /tmp, holds unrelated files.
    chain = list(takewhile(lambda each: each == here or not (each == Path.home() or _is_public(each)), chain))
    if top := next((each for each in chain if os.path.exists(each / ".git")), None):
        return chain[1 : chain.index(top) + 1]
    return [each for each in chain[1:] if each not in here.parents]


def _is_public(folder: Path) -> bool:
    return folder == folder.parent or (os.path.exists(folder) and bool(folder.stat().st_mode & S_ISVTX))


def _address(module: str, folder: Path, file: str | None = None) -> Address:
    roots = _roots(folder)
    above = dict.fromkeys(root for each in _parents_in_project(folder) for root in _roots(each) if root not in roots)
    return Address(module, roots, tuple(above), (os.getcwd(),), file)


def address_of_file(file: Path) -> Address:
    """Address a file as the module that it is, below the packages that hold it."""
    path = file.resolve(strict=True)
    folder, parts = path.parent, [] if path.stem == "__init__" else [path.stem]
    while (folder / "__init__.py").is_file() and folder.name.isidentifier():
        folder, parts = folder.parent, [folder.name, *parts]
    return _address(".".join(parts), folder, str(path))


def _is_below(file: str, folder: Path, top: str) -> bool:
    """Tell a folder's own module from one in another portion of a namespace package."""
    return any(file.startswith(os.path.join(root, top)) for root in _roots(folder))


def address_beside(name: str, beside: Path | None) -> Address | None:
    """Address a module that lies in a file's folder, or in one of the project's above that."""
    importlib.invalidate_caches()
    top = name.partition(".")[0]
    if beside is not None and is_users(str(folder := beside.resolve())):
        for each in (folder, *_parents_in_project(folder)):
            finder = Finder(_roots(each)) if each == folder else Finder((), _roots(each))
            if (found := descend(finder.own(top), name)) and found.origin and _is_below(found.origin, each, top):
                return _address(name, each)
    return None


def address_of_module(name: str, beside: Path | None) -> Address | None:
    """Address a module beside or above a file, on `sys.path` or in the working folder. An installed one has none."""
    top, here = name.partition(".")[0], os.getcwd()
    if top in ("jaywalk", "__main__"):
        return None
    if address := address_beside(name, beside):
        return address
    package = find_anywhere(top)
    if (found := descend(package, name)) is None or not found.origin:
        found = descend(search(top, [here]), name)
    elif not is_users(found.origin):
        # A user's module with the name of a library would otherwise be passed over in silence.
        own = descend(search(top, [here]), name) if top in Finder([here]).clashes() else None
        found = own or found
    if found is None or not found.origin or not is_users(found.origin):
        return None
    depth = name.count(".") + (found.submodule_search_locations is not None)
    return _address(name, Path(found.origin).parents[depth].resolve())


class NamedCode(Origin):
    """A module that the user named. It is loaded from its files as they are now, into a checkout."""

    def __init__(self, address: Address, words: Iterable[str] = ()) -> None:
        """`words` are other names by which the code may be told to import modules, such as its options."""
        super().__init__()
        self.address, self.words = address, frozenset(words)
        self.checkout = Checkout.at(address.folders, address.above, address.fallbacks)
        self._user = address.file or address.module
        self.module = self._load_file(address.file) if address.file else self.active().load(address.module, self.words)
        # Only a library with native code is not loaded again after an edit.
        for file in self.checkout.loaded.files():
            if file.module and file.is_edited:
                raise ImportError(f"{shown(file.path)} was edited after Python imported it. Restart Python.")

    def _load_file(self, file: str) -> ModuleType:
        name = self.address.module
        self.active().add_folder(os.path.dirname(file))
        if name and self.checkout.path_now(SourceFile("", "", name)) == file:
            try:
                return self.active().load(name, self.words)
            except Exception:
                # The file does not need its package, which may not load here, unless it imports from it.
                if "." not in name or name.rpartition(".")[0] in self.checkout.modules:
                    raise
        name = ALIAS + os.path.relpath(file, self.address.folders[0]).replace(".", "_").replace(os.sep, "_")
        return self.active().load(name, self.words, file)

    def __reduce__(self) -> tuple[Any, ...]:
        return NamedCode, (self.address, self.words)

    def __deepcopy__(self, memo: dict[int, Any]) -> "NamedCode":
        return self

    def active(self) -> Checkout:
        """Return the context in which its code must run."""
        self.checkout.loaded.user, self.checkout.component = self._user, (self._user, self.words)
        return self.checkout

    @contextmanager
    def starting(self) -> Iterator[None]:
        """Run its constructor, and record the project's files that this reads."""
        with self.active(), self.checkout.loaded.starting():
            yield

    def loaded_here(self) -> list[SourceFile]:
        """Return the checkout's files, but for those that only its other components use."""
        files, users = self.checkout.loaded.files(), self.checkout.loaded.first_loaded_by
        if len(users) > 1:
            own = {*users[self._user], location(self.module)}
            # Which module read a file of data is not known.
            start = (file for file in files if file.path in own or not (file.module or file.path.endswith(".py")))
            files = reachable(files, start, self.words)
        if mirror := self.address.mirror:
            return [file._replace(path=file.path.removeprefix(mirror)) for file in files]
        return files

    def path_now(self, file: SourceFile) -> str:
        """Return the file that it would load now in the place of one that some run loaded."""
        return self.checkout.path_now(file)

    def require_current(self) -> None:
        """Raise `InputError` if one of its files has been edited since it was loaded."""
        for file in self.files():
            if file.is_edited:
                raise edited_meanwhile(file.path)


class _ModuleNoter(Pickler):
    """Pickles a value into nothing, to learn the modules of the classes and functions in it."""

    def __init__(self) -> None:
        self.names: set[str] = set()
        super().__init__(self, buffer_callback=lambda _: None)

    def write(self, content: bytes) -> None:
        pass

    def persistent_id(self, value: Any) -> None:
        if isinstance(value, CodeType):
            self.names |= words_in(" ".join(value.co_names))
        elif isinstance(value, ModuleType):
            self.names.add(value.__name__)
        elif isinstance(value, type):
            self.names |= {str(base.__module__) for base in value.__mro__}
        else:
            self.names.add(str(value.__module__ if isfunction(value) else type(value).__module__))


class ImportedCode(Origin):
    """A class, function or object that the calling program has imported itself. It runs as it is."""

    def __init__(self, names: Iterable[str]) -> None:
        """`names` are those of the modules that it is known to use."""
        super().__init__()
        self._names = {name.partition(".")[0] for name in names}
        self._before = set(user_modules())
        self._found: tuple[int, list[SourceFile]] = 0, []
        self.loaded_here()

    @classmethod
    def of(cls, value: Any) -> "ImportedCode":
        """Find the modules behind a value."""
        noter = _ModuleNoter()
        for part in (value, *getattr(value, "__dict__", {}).values()) if not isinstance(value, type) else [value]:
            with suppress(Exception):
                noter.dump(part)
        return cls(noter.names)

    def __reduce__(self) -> tuple[Any, ...]:
        return ImportedCode, (self._names,)

    def __deepcopy__(self, memo: dict[int, Any]) -> "ImportedCode":
        return self

    def claim_new_modules(self) -> None:
        """Count every module that has been imported since it was chosen, as only it can have asked for them."""
        if self._found[0] != len(sys.modules):
            self._names |= {name.partition(".")[0] for name in user_modules() if name not in self._before}

    def loaded_here(self) -> list[SourceFile]:
        """Return the files of the imported modules that it mentions, each as it was when jaywalk first saw it."""
        if self._found[0] != len(sys.modules):
            names = [*user_modules()] + ["__main__"] * ("__main__" in self._names)
            self._found = len(sys.modules), reachable(imported_files(names), (), self._names)
        return self._found[1]

    def path_now(self, file: SourceFile) -> str:
        """Return the file of the imported module of that name, or else the one that Python would find."""
        if not file.module or file.module in sys.modules:
            return location(sys.modules.get(file.module)) or file.path
        found = descend(find_anywhere(file.module.partition(".")[0]), file.module)
        return (found and found.origin) or file.path

    def require_current(self) -> None:
        """Raise `InputError` if a module has been edited since it was imported. A script is sent to workers whole."""
        for file in self.loaded_here():
            if file.module != "__main__" and file.is_edited and os.path.exists(file.path):
                raise InputError(
                    f"{shown(file.path)} was edited after Python imported it, so what you passed in is the old code. "
                    "Reload the module, or name the class as module:Class, which always loads the present code."
                )
