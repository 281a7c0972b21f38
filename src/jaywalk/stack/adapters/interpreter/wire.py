"""The messages between jaywalk and another interpreter, as pickles that any Python 3.9 and any NumPy can read."""

import pickle
import socket
import struct
from collections.abc import Iterable, Mapping
from enum import Enum
from io import BytesIO
from pathlib import Path, PurePath
from typing import Any, NamedTuple
from weakref import finalize

import numpy as np

from jaywalk.core.arrays import Array, Rows
from jaywalk.core.config.base import Config
from jaywalk.core.errors import JaywalkError
from jaywalk.core.records import Ego, Setup
from jaywalk.stack.adapters.interpreter.shared_arrays import SharedArrays

_MAGIC = b"jwk1"
_HEADER = struct.Struct("<4sII")
"""The magic word, the number of large arrays, and the size of what follows: their sizes, and the pickle."""
_LARGE_BYTES = 1 << 15
"""An array of this size goes through `SharedArrays`."""


class Rubbish(Exception):
    """What came over the socket is no message."""


class SentContext(NamedTuple):
    """A context without its sensor data, which the server asks for only if it is read."""

    time: float
    ego: Ego
    frame: int
    """The number by which the server asks for it."""
    setup: Setup | dict[str, Any]
    """The parts in which it differs from the setup that was sent last, or all of it if none was."""


class Read(NamedTuple):
    """The server's request, in the middle of a call, for an image or a sweep."""

    frame: int
    camera: int | None
    """None asks for the sweep."""


class Failure(NamedTuple):
    """An exception in the other interpreter."""

    summary: str
    """Its type and message, with the user's file and line."""
    traceback: str
    error: JaywalkError | None
    """The exception itself, if it is one of jaywalk's."""


class Reply(NamedTuple):
    """The server's answer to one request."""

    result: Any
    step_latency: Any
    loaded: list[tuple[str, str]]
    """The path and the module's name of each of the user's files that is new since the last reply."""
    written: list[str]
    """The files that were listed as loaded, and have proved to be output."""
    released: list[int]
    """The frames that it will not ask for again."""


def _array(content: Any, dtype: Any, shape: tuple[int, ...]) -> Array:
    return np.frombuffer(content, dtype).reshape(shape)


def _other_array(items: list[Any], dtype: Any, shape: tuple[int, ...]) -> Array:
    array = np.empty(len(items), dtype)
    for index, item in enumerate(items):
        array[index] = item
    return array.reshape(shape)


def _config(cls: type[Config], values: dict[str, Any]) -> Config:
    return cls.model_construct(**values)


def _record(cls: type[Rows], columns: dict[str, Any]) -> Rows:
    return cls(**{name: column for name, column in columns.items() if name in cls.__dataclass_fields__})


def _same(value: Any) -> Any:
    return value


def _path(text: str) -> Path:
    return Path(text)


def _namesake(name: str) -> object:
    return type(name, (), {})()


def _is_shared(cls: type) -> bool:
    return cls.__module__.partition(".")[0] in ("builtins", "datetime", "jaywalk")


class _Pickler(pickle.Pickler):
    """Avoids the pickles of NumPy, pydantic and pathlib, which change between versions."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, np.ndarray):
            dtype = value.dtype.descr if value.dtype.names else value.dtype.str
            if value.dtype.kind not in "biufc" or not value.size:
                return _other_array, (value.ravel().tolist(), dtype, value.shape)
            array = np.asarray(value)
            # A buffer that is read-only here would be so there too.
            array = array if array.flags.c_contiguous and array.flags.writeable else array.copy()
            return _array, (pickle.PickleBuffer(array), dtype, value.shape)
        if isinstance(value, np.generic):
            return _same, (float(value) if isinstance(value, np.floating) else value.item(),)
        if isinstance(value, Config):
            return _config, (type(value), dict(vars(value)))
        if isinstance(value, PurePath):
            return _path, (str(value),)
        return NotImplemented


class _ResultPickler(_Pickler):
    """Also turns values of classes that jaywalk's interpreter may lack, such as tensors, into plain ones."""

    def reducer_override(self, value: Any) -> Any:
        if (reduced := super().reducer_override(value)) is not NotImplemented:
            return reduced
        if isinstance(value, Rows):
            return _record, (next(filter(_is_shared, type(value).__mro__)), dict(vars(value)))
        if _is_shared(type(value)) or isinstance(value, type):
            return NotImplemented
        if isinstance(value, tuple):
            base = next(filter(_is_shared, type(value).__mro__))
            return base, (tuple(value),) if base is tuple else tuple(value)
        if isinstance(value, Enum):
            return _same, (value.value,)
        if hasattr(value, "__array__"):
            return _same, (np.asarray(value),)
        if hasattr(value, "__float__"):
            return float, (float(value),)
        if isinstance(value, str):
            return str, (str.__str__(value),)
        if isinstance(value, Iterable):
            return _same, (dict(value) if isinstance(value, Mapping) else list(value),)
        # Validation can then say what was returned in place of a record.
        return _namesake, (type(value).__name__,)


class Wire:
    """One end of the socket. A message is either whole or an error."""

    def __init__(self, connection: socket.socket, shared_file: int, *, is_server: bool = False) -> None:
        self._socket, self._pickler = connection, _ResultPickler if is_server else _Pickler
        self._shared = SharedArrays(shared_file)
        finalize(self, connection.close).atexit = False

    @property
    def closed(self) -> bool:
        """Whether this end is closed."""
        return self.fileno() < 0

    def fileno(self) -> int:
        """Return the socket's file descriptor."""
        return self._socket.fileno()

    def close(self) -> None:
        """Close this end."""
        self._socket.close()

    def send(self, message: Any) -> None:
        """Write a message. If it cannot be pickled, raise `pickle.PicklingError` and write nothing."""
        file, large = BytesIO(), list[memoryview]()

        def is_in_band(buffer: pickle.PickleBuffer) -> bool:
            if buffer.raw().nbytes < _LARGE_BYTES:
                return True
            large.append(buffer.raw())
            return False

        try:
            self._pickler(file, 5, buffer_callback=is_in_band).dump(message)
            self._shared.write(large)
        except Exception as error:
            raise pickle.PicklingError(f"{type(error).__name__}: {error}") from error
        sizes = struct.pack(f"<{len(large)}Q", *map(len, large))
        self._socket.sendall(_HEADER.pack(_MAGIC, len(large), len(sizes) + file.tell()) + sizes + file.getvalue())

    def recv(self) -> Any:
        """Read a message. Raise `EOFError` if the other end is closed, and `Rubbish` for anything but a message."""
        start = self._socket.recv(_HEADER.size)
        if not _MAGIC.startswith(start[: len(_MAGIC)]):
            raise Rubbish(repr(start))
        _, count, size = _HEADER.unpack(start + self._read(_HEADER.size - len(start)))
        content = self._read(size)
        try:
            large = self._shared.read(struct.unpack_from(f"<{count}Q", content))
            return pickle.loads(content[8 * count :], buffers=large)
        except Exception as error:
            raise Rubbish(f"{type(error).__name__}: {error}") from error

    def _read(self, size: int) -> bytearray:
        content = bytearray()
        while len(content) < size:
            if not (chunk := self._socket.recv(min(size - len(content), _LARGE_BYTES))):
                raise EOFError
            content += chunk
        return content
