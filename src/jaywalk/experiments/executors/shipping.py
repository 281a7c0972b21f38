"""Packs a job for other processes, and for machines that share no disk with this one."""

import hashlib
import sys
import sysconfig
from collections.abc import Callable, Iterator
from contextlib import contextmanager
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
    """A file, and the int8 model beside it if it holds weights."""

    digest: str
    name: str
    contents: dict[str, bytes]

    @classmethod
    def of(cls, path: Path) -> "ShippedFile":
        files = [path, *(path.with_suffix(suffix) for suffix in _QUANTISED if path.suffix == ".pt")]
        contents = {file.name: file.read_bytes() for file in files if file.is_file()}
        return cls(hashlib.blake2b(b"".join(contents.values()), digest_size=16).hexdigest(), path.name, contents)

    def unpack(self) -> str:
        """Into this machine's cache. Returns the file's path there."""
        folder = cache_folder() / "shipped" / self.digest
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in self.contents.items():
            if not (folder / name).is_file() or (folder / name).read_bytes() != content:
                replace_file(folder / name, content)
        return str(folder / self.name)


@cache
def installation() -> str:
    """A hash of the code and weights that decide results."""
    hashes = [source_hash(f"jaywalk.{name}", kind) for name in _RESULTS_DEPEND_ON for kind in ("*.py", "weights/*")]
    return hashlib.blake2b("".join(hashes).encode(), digest_size=8).hexdigest()


def pack(job: object, pickler: Callable[[BytesIO], Any] = cloudpickle.Pickler) -> bytes:
    try:
        pickler(file := BytesIO()).dump(job)
    except Exception as error:
        problem = f"a stage or agent cannot be sent to workers ({error}). Pass its class, or use 1 worker."
        raise InputError(problem) from None
    return file.getvalue()


def _unpacked_part(
    role: str, name: str, options: dict[str, Any], source: Any, parcels: dict[str, ShippedFile]
) -> ComponentSpec:
    return ComponentSpec(role, name, options | {key: parcel.unpack() for key, parcel in parcels.items()}, source)


class _FarPickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        if not isinstance(value, ComponentSpec):
            return super().reducer_override(value)
        paths = {key: Path(named) for key, named in own_files(value.options).items()}
        parcels = {key: ShippedFile.of(path) for key, path in paths.items() if path.is_file()}
        return _unpacked_part, (value.role, value.name, value.options, value.source, parcels)


def _is_users_own(module: ModuleType) -> bool:
    file = getattr(module, "__dict__", {}).get("__file__")
    installed = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    return (
        str(file).endswith(".py")
        and module.__name__.partition(".")[0] not in ("jaywalk", "__main__", "__mp_main__")
        and "site-packages" not in Path(str(file)).parts
        and not any(Path(str(file)).is_relative_to(folder) for folder in installed)
    )


@contextmanager
def _users_modules_by_value() -> Iterator[None]:
    already = cloudpickle.list_registry_pickle_by_value()
    own = [
        m for name, m in list(sys.modules.items()) if _is_users_own(m) and name == m.__name__ and name not in already
    ]
    for module in own:
        cloudpickle.register_pickle_by_value(module)
    try:
        yield
    finally:
        for module in own:
            cloudpickle.unregister_pickle_by_value(module)


def pack_whole(job: Job) -> bytes:
    """With the files that its parts name, and the code of every module that is no installed library."""
    with _users_modules_by_value():
        return pack(job, _FarPickler)
