"""numba decorators that keep a function's type and cache its machine code on disk."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile with exact IEEE arithmetic, so that NaN and infinity keep their meaning."""
    return cast(Function, njit(cache=True, error_model="numpy")(function))


def fast_kernel(function: Function) -> Function:
    """Compile with reordered arithmetic, for pixel and point loops that never meet NaN or infinity."""
    return cast(Function, njit(cache=True, error_model="numpy", fastmath=True)(function))


def lean_kernel(function: Function) -> Function:
    """A `fast_kernel` that allocates nothing. Without reference counting, branchy loops run up to four times faster."""
    return cast(Function, njit(cache=True, error_model="numpy", fastmath=True, _nrt=False)(function))


def inline(function: Function) -> Function:
    """Compile into each caller, for small helpers in hot loops: passing arrays to a real call is slow."""
    return cast(Function, njit(cache=True, error_model="numpy", inline="always")(function))
