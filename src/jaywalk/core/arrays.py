"""Array type names, and the base of every record of parallel arrays."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Floats32 = NDArray[np.float32]
Complexes = NDArray[np.complex128]
Ints = NDArray[np.int64]
Ints32 = NDArray[np.int32]
Bools = NDArray[np.bool_]
Bytes = NDArray[np.uint8]
Array = NDArray[Any]


def contiguous(*arrays: Array) -> Iterator[Array]:
    """Yield each array in C order. A kernel is compiled anew for each layout, and users' stages may give any."""
    return map(np.ascontiguousarray, arrays)


@dataclass(frozen=True, eq=False)
class Rows:
    """Parallel arrays with one row per object. The first field is always there; others may be None."""

    def __len__(self) -> int:
        return len(next(iter(vars(self).values())))

    def select(self, rows: Array) -> Self:
        """Return the rows that a mask or an index array picks."""
        return type(self)(**{name: None if column is None else column[rows] for name, column in vars(self).items()})

    def replace(self, **columns: Any) -> Self:
        """Return a copy with some columns exchanged."""
        if not columns.keys() <= vars(self).keys():
            raise TypeError(f"{type(self).__name__} has no column {min(columns.keys() - vars(self).keys())!r}")
        # A frozen class's own constructor takes five times as long, and this runs several times a step.
        copy = object.__new__(type(self))
        vars(copy).update(vars(self), **columns)
        return copy
