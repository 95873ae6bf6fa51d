"""What Numba builds into a function's machine code, and never looks up again."""

import contextlib
import pickle
from collections.abc import Hashable
from types import CodeType, ModuleType
from typing import Any


def constants_of(function: Any) -> Hashable:
    """A key that changes with the function, and with any global or enclosed value that it reads.

    >>> rate = [0.1]
    >>> before = constants_of(scaled := lambda x: rate[0] * x)
    >>> rate[0] = 0.2
    >>> constants_of(scaled) == before
    False
    """
    names = _names(function.__code__)
    values = [function.__globals__[name] for name in names if name in function.__globals__]
    for cell in function.__closure__ or ():
        with contextlib.suppress(ValueError):  # not yet assigned
            values.append(cell.cell_contents)
    modules = set()
    for value in values:  # the list grows, since settings.RATE is a constant too
        if isinstance(value, ModuleType) and value not in modules:
            modules.add(value)
            values.extend(vars(value)[name] for name in names if name in vars(value))
    return function, function.__code__, *map(_key, values)


def _names(code: CodeType) -> list[str]:
    inner = (_names(one) for one in code.co_consts if isinstance(one, CodeType))
    return [*code.co_names, *(name for names in inner for name in names)]


def _key(value: Any) -> Hashable:
    if not callable(value) and not isinstance(value, ModuleType):
        with contextlib.suppress(pickle.PicklingError, TypeError, AttributeError):
            return pickle.dumps(value)
    return value if callable(value) and isinstance(value, Hashable) else id(value)
