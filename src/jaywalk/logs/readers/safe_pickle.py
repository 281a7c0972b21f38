"""Reads a pickle of NumPy arrays and plain containers, and runs no code from it.

Not even NumPy's own constructors see the file's values, since a forged dtype makes them take bytes for pointers.
"""

import io
import math
import pickle
import pickletools
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from jaywalk.core.arrays import Array, Floats
from jaywalk.core.errors import InputError

MAX_BYTES = 2_000_000_000
_LONGEST_ROW = 16


class _Dtype:
    def __init__(self, code: str, *_: object) -> None:
        if not re.fullmatch(r"[biufSU]\d{1,4}", code):
            raise pickle.UnpicklingError(f"it has an array of type {code!r:.20}, which is neither numbers nor text")
        self.value = np.dtype(code)

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.value = self.value.newbyteorder(">" if state[1] == ">" else "<")


def _from_buffer(content: bytes, dtype: _Dtype, shape: tuple[int, ...], order: str = "C") -> Array:
    if not isinstance(content, bytes | bytearray | memoryview) or math.prod(map(int, shape)) > len(content):
        raise pickle.UnpicklingError("an array has fewer values than its shape says")
    return np.frombuffer(content, dtype.value).reshape(shape, order="F" if order == "F" else "C")


class _Array:
    """Stands for an array, whose values come after it in the file."""

    def __init__(self, *_: object) -> None:
        self.value: Array = np.empty(0)

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        shape, dtype, is_fortran, content = state[-4:]
        self.value = _from_buffer(content, dtype, shape, "F" if is_fortran else "C")


def _buffered(*arguments: Any) -> _Array:
    array = _Array()
    array.value = _from_buffer(*arguments)
    return array


def _unused(*_: object) -> None:
    """Stand for a type that is only named, as the factory of a `defaultdict` is."""


_NUMPY: dict[str, Callable[..., Any]] = {
    "multiarray._reconstruct": _Array,
    "multiarray.scalar": lambda dtype, content: _from_buffer(content, dtype, ()).item() if content else "",
    "numeric._frombuffer": _buffered,
}
_ALLOWED: dict[str, Callable[..., Any]] = {
    **{f"numpy.{core}.{name}": each for core in ("core", "_core") for name, each in _NUMPY.items()},
    "numpy.dtype": _Dtype,
    "numpy.ndarray": _unused,
    "collections.OrderedDict": dict,
    "collections.defaultdict": lambda *_: {},
    "builtins.set": set,
    "builtins.frozenset": frozenset,
    **{f"builtins.{name}": _unused for name in ("int", "long", "float", "list", "dict")},
    # Protocol 2 writes bytes in these two ways.
    "builtins.bytes": lambda: b"",
    "_codecs.encode": lambda text, _: str.encode(text, "latin-1"),
}


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if (full_name := f"{module.replace('__builtin__', 'builtins')}.{name}") not in _ALLOWED:
            raise pickle.UnpicklingError(f"it asks for {full_name!r:.80}")
        # A pickle can set attributes on what it gets, so it gets a wrapper of its own.
        return partial(_ALLOWED[full_name])


def load(path: Path) -> Any:
    """Return a pickle's content, or raise `InputError`. Its arrays are opened with `numbers`."""
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_BYTES // 10**9} GB.")
    content = path.read_bytes()
    try:
        # The unpickler reserves memory for any length or index that a file claims. This pass checks them first.
        for operation, argument, _ in pickletools.genops(content):
            if operation.name.endswith(("PUT", "FRAME")) and argument and argument > len(content):
                raise ValueError("it claims more data than it has")
    except ValueError as error:
        raise InputError(f"{path} is no whole pickle: {error!s:.100}. Is it damaged or cut short?") from None
    try:
        return _Unpickler(io.BytesIO(content)).load()
    except pickle.UnpicklingError as error:
        raise InputError(f"{path} is refused: {error}. Only NumPy arrays and plain containers are read.") from None


def numbers(value: Any) -> Floats:
    """Return an array of a loaded pickle, or its list of numbers or of short rows, as floats."""
    if isinstance(value, list | tuple):
        rows = [_row(row) for row in value]
        return np.array(rows, float)
    return np.array(value.value if isinstance(value, _Array) else float(value), float)


def _row(row: Any) -> Any:
    # Lists that share their rows can describe far more numbers than the file holds.
    if not isinstance(row := row.value if isinstance(row, _Array) else row, list | tuple | np.ndarray):
        return float(row)
    if len(row) > _LONGEST_ROW:
        raise ValueError("a list has rows that are too long for points")
    return list(map(float, row))
