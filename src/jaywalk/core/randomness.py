"""Counter-based random numbers: a draw depends on (seed, purpose, actor, step) and on nothing else."""

import math
from hashlib import blake2b

import numpy as np

from jaywalk.core.arrays import Floats, Ints
from jaywalk.core.jit import kernel


def stream(seed: int, purpose: str) -> int:
    """Return the key of one purpose's draws. It fits a signed 64-bit integer, so kernels can take it."""
    return int.from_bytes(blake2b(f"{seed}/{purpose}".encode(), digest_size=8).digest()) >> 1


def generator(seed: int, purpose: str) -> np.random.Generator:
    """Return a NumPy generator for a purpose that draws many numbers at once, such as laying out a street."""
    return np.random.Generator(np.random.Philox(key=stream(seed, purpose)))


@kernel
def _mix(bits: np.uint64) -> np.uint64:
    """The SplitMix64 finaliser."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@kernel
def uniform(key: int, actor: int, step: int) -> float:
    """Draw from [0, 1)."""
    golden = np.uint64(0x9E3779B97F4A7C15)
    bits = _mix(_mix(np.uint64(key) + golden * np.uint64(actor + 1)) + golden * np.uint64(step + 1))
    return float(bits >> np.uint64(11)) / 2.0**53


@kernel
def normal(key: int, actor: int, step: int) -> float:
    """Draw from the standard normal distribution."""
    radius = math.sqrt(-2.0 * math.log(1.0 - uniform(key, actor, 2 * step)))
    return radius * math.cos(2.0 * math.pi * uniform(key, actor, 2 * step + 1))


@kernel
def uniforms(key: int, actors: Ints, step: int) -> Floats:
    """Draw (N,) numbers from [0, 1), one for each actor."""
    draws = np.empty(len(actors))
    for row in range(len(actors)):
        draws[row] = uniform(key, actors[row], step)
    return draws


@kernel
def normals(key: int, actors: Ints, step: int) -> Floats:
    """Draw (N,) standard normal numbers, one for each actor."""
    draws = np.empty(len(actors))
    for row in range(len(actors)):
        draws[row] = normal(key, actors[row], step)
    return draws
