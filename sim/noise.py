"""A fixed table of noise. Sensors read it from random places, which is far cheaper than drawing every value."""

from functools import cache

import numpy as np

from jaywalk.core.arrays import Floats32, Ints
from jaywalk.core.randomness import generator, uniforms

_STARTS = 1 << 16
_LONGEST_READ = 1 << 13


@cache
def normal_table() -> Floats32:
    """Return the table of standard normal values."""
    return generator(0, "normal table").standard_normal(_STARTS + _LONGEST_READ, np.float32)


@cache
def uniform_table() -> Floats32:
    """Return the table of values that are uniform in [0, 1)."""
    return generator(0, "uniform table").random(_STARTS + _LONGEST_READ, np.float32)


def starts(key: int, count: int, step: int) -> Ints:
    """Return (count,) random indices at which to start reading a table in one step."""
    return (uniforms(key, np.arange(count), step) * _STARTS).astype(np.int64)
