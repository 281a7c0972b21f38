"""Runs small networks on one thread: more only slow them down, and could change the last digits."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch


@contextmanager
def inferring() -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with torch.inference_mode():
            yield
    finally:
        torch.set_num_threads(before)
