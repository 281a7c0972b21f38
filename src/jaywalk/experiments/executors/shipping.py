"""Pickles a job for other processes, and for machines that share no disk with this one."""

import hashlib
import sys
import sysconfig
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from functools import cache
from io import BytesIO
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import cloudpickle

from jaywalk.core.caches import cache_folder
from jaywalk.core.errors import InputError
from jaywalk.core.hashes import source_hash
from jaywalk.experiments.executors.tasks import Job
from jaywalk.results.folders import replace_file
from jaywalk.stack.components import ComponentSpec, own_files

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_RESULTS_DEPEND_ON = (
    "agents",
    "attribution",
    "core",
    "experiments",
    "loop",
    "metrics",
    "perception",
    "prediction",
    "scenarios",
    "sim",
    "stack",
)
_QUANTISED = (".xml", ".bin")


class ShippedFile(NamedTuple):
    """The contents of a file to send, and of the int8 model beside it if the file holds weights."""

    digest: str
    name: str
    contents: dict[str, bytes]

    @classmethod
    def of(cls, path: Path) -> "ShippedFile":
        """Read a file on the sending machine."""
        files = [path, *(path.with_suffix(suffix) for suffix in _QUANTISED if path.suffix == ".pt")]
        contents = {file.name: file.read_bytes() for file in files if file.is_file()}
        return cls(hashlib.blake2b(b"".join(contents.values()), digest_size=16).hexdigest(), path.name, contents)

    def unpack(self) -> str:
        """Write the files into the receiving machine's cache, and return the main file's path there."""
        folder = cache_folder() / "shipped" / self.digest
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in self.contents.items():
            if not (folder / name).is_file() or (folder / name).read_bytes() != content:
                replace_file(folder / name, content)
        return str(folder / self.name)


@cache
def installation() -> str:
    """Return a hash of the code and weights that decide results."""
    hashes = [source_hash(f"jaywalk.{name}", kind) for name in _RESULTS_DEPEND_ON for kind in ("*.py", "weights/*")]
    return hashlib.blake2b("".join(hashes).encode(), digest_size=8).hexdigest()


def pack(job: object, pickler: Callable[[BytesIO], Any] = cloudpickle.Pickler) -> bytes:
    """Pickle a job or a component for a worker on this machine. Raise `InputError` if it cannot be pickled."""
    try:
        pickler(file := BytesIO()).dump(job)
    except Exception as error:
        problem = f"a stage or agent cannot be sent to workers ({error}). Pass its class, or use 1 worker."
        raise InputError(problem) from None
    return file.getvalue()


def _unpack_component(values: dict[str, Any], files: dict[str, ShippedFile]) -> ComponentSpec:
    options = values["options"] | {key: file.unpack() for key, file in files.items()}
    return ComponentSpec(**values | {"options": options})


class _PicklerWithFiles(cloudpickle.Pickler):  # type: ignore[misc]
    """Pickles each component together with the files that its options name."""

    def reducer_override(self, value: Any) -> Any:
        if not isinstance(value, ComponentSpec):
            return super().reducer_override(value)
        paths = {key: Path(named) for key, named in own_files(value.options).items()}
        files = {key: ShippedFile.of(path) for key, path in paths.items() if path.is_file()}
        return _unpack_component, ({field.name: getattr(value, field.name) for field in fields(value)}, files)


def _is_user_module(module: ModuleType) -> bool:
    file = getattr(module, "__dict__", {}).get("__file__")
    installed = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    return (
        str(file).endswith(".py")
        and module.__name__.partition(".")[0] not in ("jaywalk", "__main__", "__mp_main__")
        and "site-packages" not in Path(str(file)).parts
        and not any(Path(str(file)).is_relative_to(folder) for folder in installed)
    )


@contextmanager
def _user_modules_by_value() -> Iterator[None]:
    already = cloudpickle.list_registry_pickle_by_value()
    own = [
        m for name, m in list(sys.modules.items()) if _is_user_module(m) and name == m.__name__ and name not in already
    ]
    for module in own:
        cloudpickle.register_pickle_by_value(module)
    try:
        yield
    finally:
        for module in own:
            cloudpickle.unregister_pickle_by_value(module)


def pack_for_cluster(job: Job) -> bytes:
    """Pickle a job for another machine, with the files that its components name and the user's own modules.

    Ray's `runtime_env` uploads modules only in `ray.init`, which the user's program may have called already.
    """
    with _user_modules_by_value():
        return pack(job, _PicklerWithFiles)
