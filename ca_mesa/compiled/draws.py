"""Random numbers as a hash of (seed, round, purpose, index), so that order cannot matter.

Each (seed, round, purpose) starts a SplitMix64 sequence, which is read at any index. Coin flips
use a 32-bit hash under the same key, since most processors cannot vectorise 64-bit products.
"""

import numpy as np

from ca_mesa.compiled.casts import int64
from ca_mesa.compiled.kernels import JIT_ENABLED, Function, inlined, inlined_kernel

RESOLUTION = 1 << 53  # as many values as a double holds in [0, 1)
COIN_SIDES = 1 << 32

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
def coin(key: np.uint64, index: int) -> np.uint32:
    """A whole number in [0, COIN_SIDES): Wellons's triple32 mixer, with the key in two halves."""
    low, high = np.uint32(key & np.uint64(COIN_SIDES - 1)), np.uint32(key >> np.uint64(32))
    x = _stir(np.add(np.uint32(index), low), 17, 0xED5AD4BB)
    x = _stir(np.add(x, high), 11, 0xAC4C1B51)
    return _stir(_stir(x, 15, 0x31848BAB), 14, 1)


@inlined
def _stir(x: np.uint32, shift: int, multiplier: int) -> np.uint32:
    """In ufuncs, since Numba's operators would widen to 64 bits."""
    mixed = np.bitwise_xor(x, np.right_shift(x, np.uint32(shift)))
    return np.uint32(np.multiply(mixed, np.uint32(multiplier)))


@inlined
def winning_sides(chance: float) -> int:
    """A coin wins if it is below this. Neither result is ever impossible."""
    return min(max(1, round(chance * COIN_SIDES)), COIN_SIDES - 1)


@inlined
def below(key: np.uint64, index: int, bound: int) -> int:
    """A whole number in [0, bound)."""
    return int64(ticket(key, index) / RESOLUTION * bound)


@inlined_kernel
def uniform(seed: int, round_number: int, purpose: int, index: int) -> float:
    """The same draw as a number in [0, 1)."""
    return float(ticket(stream(seed, round_number, purpose), index) / RESOLUTION)
