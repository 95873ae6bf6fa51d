"""What a user's functions read from outside themselves. Compiling freezes all of it."""

import functools
import types
from collections.abc import Callable, Iterable, Iterator
from typing import Any

_LIBRARIES = ("math", "numba", "numpy", "scipy", "random", "builtins")
_PLAIN = (bool, int, float, str, tuple, type(None))


def is_users(thing: Any) -> bool:
    """Whether it is a function, class or module that Numba has no version of."""
    if isinstance(thing, types.ModuleType):
        home = thing.__name__
    elif isinstance(thing, types.FunctionType | type):
        home = thing.__module__ or ""
    else:
        return False
    return home.partition(".")[0] not in _LIBRARIES


def names_in(code: types.CodeType) -> set[str]:
    """The globals and attributes that it mentions, in comprehensions too."""
    inner = (names_in(const) for const in code.co_consts if isinstance(const, types.CodeType))
    return set(code.co_names).union(*inner)


class Reads:
    """Follows functions through globals, closures, and the members of modules and classes.

    ``member(name)`` gives what a name might mean on the functions' own object, if anything.
    """

    def __init__(self, functions: Iterable[Any], member: Callable[[str], Iterable[Any]]) -> None:
        self.names: set[str] = set()
        self._values: list[tuple[Callable[[], Any], Any]] = []
        queue = list(functions)
        for function in queue:
            names = names_in(function.__code__)
            found = [*self._outside(function, names)]
            found += [thing for name in names - self.names for thing in member(name)]
            self.names |= names
            for thing in found:
                if isinstance(thing, types.FunctionType) and is_users(thing) and thing not in queue:
                    queue.append(thing)

    def watch(self, look: Callable[[], Any]) -> Any:
        self._values.append((look, _comparable(value := look())))
        return value

    def have_changed(self) -> bool:
        return any(_comparable(look()) != value for look, value in self._values)

    def _outside(self, function: Any, names: set[str]) -> Iterator[Any]:
        scope = function.__globals__
        looks = [functools.partial(scope.get, name) for name in names if name in scope]
        looks += [functools.partial(_contents, cell) for cell in function.__closure__ or ()]
        holders = []
        for look in looks:
            yield (value := self.watch(look))
            is_holder = isinstance(value, types.ModuleType | type) and is_users(value)
            if is_holder and value not in holders and not hasattr(value, "stages"):
                holders.append(value)
                looks += [functools.partial(getattr, value, n, None) for n in names]


def _contents(cell: types.CellType) -> Any:
    try:
        return cell.cell_contents
    except ValueError:  # not assigned yet
        return None


def _comparable(value: Any) -> Any:
    if isinstance(value, _PLAIN):
        return repr(value) if type(value) is not tuple else tuple(map(_comparable, value))
    if hasattr(value, "__array_interface__") and not isinstance(value, type):
        return value.dtype, value.shape, value.tobytes()
    return _Same(getattr(value, "__func__", value))


class _Same:
    """Equal only for the very same object."""

    def __init__(self, thing: Any) -> None:
        self.thing = thing

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other.thing is self.thing
