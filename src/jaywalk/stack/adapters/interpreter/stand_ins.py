"""What the records import from numba, pydantic and newer NumPy, for an interpreter that may have none of them.

Kernels run as plain Python. A configuration is not validated again, since jaywalk did that before it sent it.
"""

from collections.abc import Callable
from typing import Any, Self


def _unchanged(function: Any) -> Any:
    return function


anywhere = inline = kernel = tight_kernel = fast_kernel = lean_kernel = _unchanged
ArrayLike = SerializerFunctionWrapHandler = Any
NDArray = list


def model_validator(**_: Any) -> Callable[[Any], Any]:
    """Leave a method as it is."""
    return _unchanged


model_serializer = model_validator


def Field(default: Any, **_: Any) -> Any:
    """Return a field's default, without its limits."""
    return default


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return list(map(_plain, value))
    return value.model_dump() if isinstance(value, Config) else value


class Config:
    """A frozen set of named values."""

    def __init__(self, **values: Any) -> None:
        vars(self).update({name: getattr(self, name) for name in type(self).__annotations__}, **values)

    @classmethod
    def model_construct(cls, **values: Any) -> Self:
        """Make one from its values."""
        return cls(**values)

    def model_copy(self, *, update: dict[str, Any] | None = None) -> Self:
        """Return a copy with some values exchanged."""
        return type(self)(**vars(self) | (update or {}))

    def model_dump(self, **_: Any) -> dict[str, Any]:
        """Return the values as plain data."""
        return {name: _plain(value) for name, value in vars(self).items()}

    def __setattr__(self, name: str, value: Any) -> None:
        raise ValueError(f"{type(self).__name__} is frozen")

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(tuple(vars(self).values()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in vars(self).items())})"
