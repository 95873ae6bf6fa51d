"""What a user's function reads from outside itself. Numba builds all that into machine code."""

import contextlib
import functools
import pickle
from collections.abc import Callable, Hashable, Iterable
from types import CodeType, FunctionType, ModuleType
from typing import Any

_UNCHANGING = frozenset({bool, int, float, str, FunctionType, ModuleType, type})
_LIBRARIES = ("builtins", "math", "numba", "numpy", "random", "scipy")


def constants_of(function: Any) -> Hashable:
    """A key that changes with the function, and with any global or enclosed value that it reads.

    >>> rate = [0.1]
    >>> before = constants_of(scaled := lambda x: rate[0] * x)
    >>> rate[0] = 0.2
    >>> constants_of(scaled) == before
    False
    """
    return function, function.__code__, *map(key_of, _values_read(function))


def key_of(value: Any) -> Any:
    """A hashable key to a value as it now is."""
    if type(value) in _UNCHANGING:
        return type(value), value
    if not callable(value) and not isinstance(value, ModuleType):
        with contextlib.suppress(pickle.PicklingError, TypeError, AttributeError):
            return pickle.dumps(value)
    return value if callable(value) and isinstance(value, Hashable) else id(value)


def reachable(functions: Iterable[Any], members: Callable[[str], Iterable[Any]]) -> list[Any]:
    """These, and the user's others that they may call. ``members`` looks a method's name up."""
    found = list(dict.fromkeys(functions))
    for function in found:  # the list grows
        methods = (one for name in names_in(function.__code__) for one in members(name))
        for one in (*_values_read(function), *methods):
            if isinstance(one, FunctionType) and is_users(one) and one not in found:
                found.append(one)
    return found


def is_users(thing: Any) -> bool:
    """Whether it is a function, class or module that Numba has no version of."""
    if not isinstance(thing, ModuleType | FunctionType | type):
        return False
    home = thing.__name__ if isinstance(thing, ModuleType) else thing.__module__ or ""
    return home.partition(".")[0] not in _LIBRARIES


def with_inner(code: CodeType) -> list[CodeType]:
    """The code, and that of its comprehensions and inner functions."""
    inner = (const for const in code.co_consts if isinstance(const, CodeType))
    return [code, *(found for one in inner for found in with_inner(one))]


@functools.lru_cache(1024)  # each step of a model asks
def names_in(code: CodeType) -> tuple[str, ...]:
    """The globals and attributes that it mentions."""
    return tuple(name for one in with_inner(code) for name in one.co_names)


def _values_read(function: Any) -> list[Any]:
    names = names_in(function.__code__)
    values = [function.__globals__[name] for name in names if name in function.__globals__]
    for cell in function.__closure__ or ():
        with contextlib.suppress(ValueError):  # not yet assigned
            values.append(cell.cell_contents)
    holders = set()
    for value in values:  # the list grows, since settings.RATE is a constant too
        is_holder = isinstance(value, ModuleType | type) and not hasattr(value, "stages")
        if is_holder and is_users(value) and value not in holders:
            holders.add(value)
            values.extend(vars(value)[name] for name in names if name in vars(value))
    return values
