"""Carries a message's large arrays through a file that both processes map, which is quicker than the socket.

One file serves both directions. The two sides take turns, and each copies the arrays out before it answers.
"""

import mmap
import os
from collections import defaultdict, deque
from collections.abc import Sequence
from weakref import finalize

import numpy as np

from jaywalk.core.arrays import Bytes

_KEPT_BLOCKS = 16


class SharedArrays:
    """One side's view of the file, which grows as needed."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._mapped: Bytes = np.empty(0, np.uint8)
        self._free_blocks: dict[int, deque[Bytes]] = defaultdict(lambda: deque(maxlen=_KEPT_BLOCKS))

    def _parts(self, sizes: Sequence[int]) -> list[Bytes]:
        if sum(sizes) > len(self._mapped):
            self._mapped = np.frombuffer(mmap.mmap(self._descriptor, 0), np.uint8)
        return [self._mapped[sum(sizes[:index]) :][:size] for index, size in enumerate(sizes)]

    def write(self, buffers: Sequence[memoryview]) -> None:
        """Put flat buffers of bytes into the file."""
        sizes = list(map(len, buffers))
        while sum(sizes) > len(self._mapped) and sum(sizes) > (end := os.fstat(self._descriptor).st_size):
            # On a full disk this raises, where a write to a sparse mapping would crash.
            os.pwrite(self._descriptor, bytes(sum(sizes) - end), end)
        for part, buffer in zip(self._parts(sizes), buffers, strict=True):
            part[:] = np.frombuffer(buffer, np.uint8)

    def read(self, sizes: Sequence[int]) -> list[memoryview]:
        """Return copies of the buffers that the other side wrote."""
        return [self._copy(part).data for part in self._parts(sizes)]

    def _copy(self, part: Bytes) -> Bytes:
        """Reuse a block once no array refers to it. Touching fresh pages takes longer than the copy."""
        free = self._free_blocks[capacity := 1 << len(part).bit_length()]
        block = free.pop() if free else np.empty(capacity, np.uint8)
        finalize(copy := block[: len(part)], free.append, block)
        copy[:] = part
        return copy
