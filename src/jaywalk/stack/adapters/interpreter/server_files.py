"""In the other interpreter: imports the user's code as its files are now, and notes the files that it loads."""

import importlib
import os
import sys
import sysconfig
from importlib.machinery import SourceFileLoader
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

_ALIAS = "_jaywalk_named_file"
JAYWALK = str(Path(__file__).parents[3]) + os.sep
_ENVIRONMENT = (sysconfig.get_path("stdlib") + os.sep, JAYWALK, sys.argv[0])
_PACKAGE_FOLDERS = {"site-packages", "dist-packages"}


def is_users(path: str) -> bool:
    """Tell whether a path is absolute, and lies outside Python, its installed packages and jaywalk."""
    is_outside = not path.startswith(_ENVIRONMENT) and _PACKAGE_FOLDERS.isdisjoint(path.split(os.sep))  # noqa: PTH206
    return is_outside and path.startswith(os.sep)


def installed_packages() -> list[str]:
    """Return the name and version of Python and of each installed package, as their folders have them."""
    folders = [Path(entry) for entry in sys.path if not is_users(entry)]
    found = (each.stem for folder in folders for kind in ("dist", "egg") for each in folder.glob(f"*.{kind}-info"))
    return sorted({f"python-{sys.version.split()[0]}", *found})


def import_code(name: str, file: str | None) -> ModuleType:
    """Import a module. One that was named by its `file` keeps its own name only if that leads to the same file."""
    if file is None:
        return importlib.import_module(name)
    try:
        spec = find_spec(name)
    except Exception:
        # The file does not need its package, which may not load here, unless it imports from it.
        spec = None
    if spec and spec.origin == file:
        return importlib.import_module(name)
    spec = spec_from_file_location(_ALIAS, file)
    assert spec and spec.loader
    module = sys.modules[_ALIAS] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def ignore_users_bytecode() -> None:
    """Python trusts its cache if a source's size and time are the same, which a quick edit can leave them."""
    from_cache = SourceFileLoader.get_code

    def get_code(self: SourceFileLoader, fullname: str) -> CodeType | None:
        path = self.get_filename(fullname)
        return self.source_to_code(self.get_data(path), path) if is_users(path) else from_cache(self, fullname)

    SourceFileLoader.get_code = get_code  # type: ignore[method-assign,assignment]


class FileLog:
    """The user's source files and libraries that were loaded, and the project's other files that were read at first."""

    def __init__(self) -> None:
        self.folders: tuple[str, ...] = ()
        """While the code is imported or constructed, the folders whose files of data count."""
        self._modules: dict[str, str] = {}
        self._sent: set[tuple[str, str]] = set()
        self._output: set[str] = set()
        self._module_count, self._has_news = 0, False
        sys.addaudithook(self._audit)

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in ("open", "os.mkdir", "ctypes.dlopen") or not isinstance(arguments[0], (str, os.PathLike)):
            return
        if not is_users(path := os.path.abspath(os.fsdecode(arguments[0]))):  # noqa: PTH100
            return
        if event == "os.mkdir":
            self._output |= set() if os.path.exists(path) else {path}  # noqa: PTH110
        elif event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR):
            self._output.add(path)
            self._has_news |= path in self._modules
        elif (event != "open" or path.endswith(".py") or self._is_data(Path(path))) and os.path.isfile(path):
            self._modules.setdefault(path, "")
            self._has_news = True

    def _is_data(self, path: Path) -> bool:
        inside = (path.relative_to(folder).parts for folder in self.folders if path.is_relative_to(folder))
        return any(not any(part.startswith((".", "__")) for part in parts) for parts in inside)

    def news(self) -> tuple[list[tuple[str, str]], list[str]]:
        """Return `Reply.loaded` and `Reply.written`."""
        if not self._has_news and self._module_count == len(sys.modules):
            return [], []
        self._module_count, self._has_news = len(sys.modules), False
        for name, module in sys.modules.copy().items():
            # A lazy module would load if it were asked in the usual way.
            file = object.__getattribute__(module, "__dict__").get("__file__") if isinstance(module, ModuleType) else ""
            if isinstance(file, str) and is_users(file) and not self._modules.get(file) and os.path.isfile(file):
                self._modules[file] = "" if name == _ALIAS else name
        files = self._modules.copy().items()
        inputs = {file for file in files if self._output.isdisjoint((file[0], *map(str, Path(file[0]).parents)))}
        before, self._sent = self._sent, inputs
        return sorted(inputs - before), sorted({path for path, _ in before} - {path for path, _ in inputs})
