"""numba decorators that keep a function's type and cache its machine code on disk."""

import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from importlib.util import resolve_name
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache

from .caches import cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])


@cache
def _fingerprint(name: str) -> str:
    """Of a module's source, and of all that it imports from jaywalk.

    numba notices only a change to a kernel's own file. After an update, a kernel would go on running the old code of
    the kernels and constants that it takes from other files.
    """
    module = sys.modules[name]
    source = Path(str(module.__file__)).read_text(encoding="utf-8")
    imported = (
        resolve_name(found, module.__package__) for found in re.findall(r"^from (\.\S*\w) import", source, re.M)
    )
    return blake2b("".join([source, *map(_fingerprint, imported)]).encode(), digest_size=6).hexdigest()


class _ForgivingCache(FunctionCache):  # type: ignore[misc]
    """A damaged entry is compiled again, and a full disk only means that nothing is kept."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(Exception):
            super().save_overload(sig, data)


def _compile(function: Function, **options: Any) -> Function:
    chosen, compiled = numba.config.CACHE_DIR, numba.njit(error_model="numpy", **options)(function)
    root = Path(chosen) if chosen else cache_folder() / "kernels"
    numba.config.CACHE_DIR = str(root / _fingerprint(function.__module__))
    try:
        # numba raises this if it finds no folder to write in.
        with suppress(RuntimeError):
            compiled._cache = _ForgivingCache(function)
    finally:
        numba.config.CACHE_DIR = chosen
    return cast(Function, compiled)


def kernel(function: Function) -> Function:
    """Compile with exact IEEE arithmetic, so that NaN and infinity keep their meaning."""
    return _compile(function, fastmath=False, _nrt=True)


def tight_kernel(function: Function) -> Function:
    """A `kernel` that makes and returns no array. Without reference counting, a call is several times cheaper."""
    return _compile(function, fastmath=False, _nrt=False)


def fast_kernel(function: Function) -> Function:
    """Compile with reordered arithmetic, for pixel and point loops that never meet NaN or infinity."""
    return _compile(function, fastmath=True, _nrt=True)


def lean_kernel(function: Function) -> Function:
    """Both fast and tight."""
    return _compile(function, fastmath=True, _nrt=False)


def inline(function: Function) -> Function:
    """Compile into each caller, for small helpers in hot loops: passing arrays to a real call is slow."""
    return _compile(function, inline="always")
