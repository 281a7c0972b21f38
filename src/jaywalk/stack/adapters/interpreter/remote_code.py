"""A user's class that is named with `python: PATH`: where it is, what it declares, and its running stand-in."""

import os
import shutil
from collections.abc import Mapping
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jaywalk.core.capabilities import Capabilities
from jaywalk.core.errors import InputError
from jaywalk.stack.user_code.environment import is_users
from jaywalk.stack.user_code.loading import split_name
from jaywalk.stack.user_code.origins import Address, address_beside, address_of_file
from jaywalk.stack.user_code.reported import ReportedCode
from jaywalk.stack.user_code.source_files import content_hash

if TYPE_CHECKING:
    from jaywalk.stack.adapters.interpreter.client import RemoteObject

PYTHON = "python"
"""The key that names the interpreter. It is no option of the class."""


def find_interpreter(given: Any, folder: Path) -> str:
    """Return the full path of an interpreter, given that, an environment's folder or a command's name.

    A relative path starts at `folder`. Links are kept, since a virtual environment's `python` is one.
    """
    if isinstance(given, str | Path) and str(given):
        path = folder / os.path.expanduser(given)
        for candidate in (path / "bin" / "python", path.absolute(), *[given] * (os.sep not in str(given))):
            if found := shutil.which(candidate):
                return str(Path(found).parent.resolve() / Path(found).name)
    raise InputError(
        f"'{PYTHON}' should name a Python interpreter or a virtual environment, and {str(given)!r} is neither. "
        "If it is an option of your class, give that option another name."
    )


def _address(source: str, beside: Path | None) -> Address:
    """Address a file or a module. A module that is not beside its YAML file is left to the interpreter to find."""
    if source.endswith(".py"):
        try:
            return address_of_file(Path(source))
        except OSError as error:
            raise InputError(f"cannot load {source}: {type(error).__name__}: {error}") from None
    folder, module = os.path.split(source)
    found = address_beside(module, (beside or Path()) / folder if folder else beside)
    return found or Address(module, (), (), (str(Path.cwd()),))


class RemoteStage:
    """Stands for the running instance: a call of one of its methods goes to the other interpreter."""

    def __init__(self, remote: "RemoteObject", methods: list[str]) -> None:
        self._remote = remote
        vars(self).update({method: partial(remote.call, method) for method in methods}, close=remote.close)

    @property
    def provenance(self) -> dict[str, Any] | None:
        """The instance's mapping of that name, if it has one."""
        return self._remote.provenance

    @property
    def step_latency(self) -> Any:
        """The instance's attribute of that name after its last call, s."""
        return 0.0 if self._remote.step_latency is None else self._remote.step_latency


class RemoteCode(ReportedCode):
    """The code behind such a component. jaywalk's own interpreter never imports it."""

    def __init__(self, name: str, beside: Path | None, method: str, options: Mapping[str, Any], label: str) -> None:
        """Have the interpreter import the class, check it against `options`, and end again.

        The arguments are those of `user_code.loading.load`, and `label` is the subject of messages.
        """
        super().__init__()
        source, class_name = split_name(name)
        self.python, self.address, self._label = str(options[PYTHON]), _address(source, beside), label
        with closing(self._start()) as remote:
            found = remote.load(self.address, class_name, method, _of_class(options))
        self.attribute: str = found["name"]
        self.methods: list[str] = found["methods"]
        """Which of `reset` and its role's method it has."""
        self.capabilities = Capabilities(**found["declared"])
        self._file, self._packages = Path(found["file"]), found["packages"]

    def _start(self) -> "RemoteObject":
        # The client loads numba, which `jaywalk list` must not wait for.
        from jaywalk.stack.adapters.interpreter.client import RemoteObject

        return RemoteObject(self.python, self._label, origin=self)

    def build(self, options: Mapping[str, Any]) -> RemoteStage:
        """Start an interpreter, and construct the class in it."""
        remote = self._start()
        remote.build(f":{self.attribute}", _of_class(options), self.address)
        return RemoteStage(remote, self.methods)

    def identity(self) -> list[str]:
        """Return the environment's versions, and the hash of the class's file, or of all its installed package."""
        depth = self.address.module.count(".") + (self._file.stem == "__init__")
        is_in_package = depth and not (self.address.file or is_users(str(self._file)))
        files = sorted(self._file.parents[depth - 1].rglob("*.py")) if is_in_package else [self._file]
        return [*self._packages, *(content_hash(str(file)) for file in files)]


def _of_class(options: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in options.items() if key != PYTHON}
