"""Random numbers as a hash of (seed, round, purpose, index), so that order cannot matter.

Each (seed, round, purpose) starts a SplitMix64 sequence, which is read at any index.
"""

import numpy as np

from ca_mesa.compiled.casts import int64
from ca_mesa.compiled.kernels import JIT_ENABLED, Function, inlined, kernel

RESOLUTION = 1 << 53  # as many values as a double holds in [0, 1)

_GAMMA = np.uint64(0x9E3779B97F4A7C15)
_FIRST_MULTIPLIER = np.uint64(0xBF58476D1CE4E5B9)
_SECOND_MULTIPLIER = np.uint64(0x94D049BB133111EB)


def _wrapping(function: Function) -> Function:
    """The hash overflows on purpose, and uncompiled NumPy would warn of it."""
    return inlined(function) if JIT_ENABLED else np.errstate(over="ignore")(function)


@_wrapping
def _splitmix(key: np.uint64, index: int) -> np.uint64:
    x = key + (np.uint64(index) + np.uint64(1)) * _GAMMA
    x = (x ^ (x >> np.uint64(30))) * _FIRST_MULTIPLIER
    x = (x ^ (x >> np.uint64(27))) * _SECOND_MULTIPLIER
    return x ^ (x >> np.uint64(31))


@inlined
def stream(seed: int, round_number: int, purpose: int) -> np.uint64:
    """The key to one sequence of draws."""
    return _splitmix(_splitmix(_splitmix(np.uint64(0), seed), round_number), purpose)


@inlined
def ticket(key: np.uint64, index: int) -> int:
    """A whole number in [0, RESOLUTION)."""
    return int64(_splitmix(key, index) >> np.uint64(11))


@inlined
def below(key: np.uint64, index: int, bound: int) -> int:
    """A whole number in [0, bound)."""
    return int64(ticket(key, index) / RESOLUTION * bound)


@kernel
def uniform(seed: int, round_number: int, purpose: int, index: int) -> float:
    """The same draw as a number in [0, 1)."""
    return float(ticket(stream(seed, round_number, purpose), index) / RESOLUTION)
