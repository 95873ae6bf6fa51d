"""A hash of what a class does: its code, and every function and value that this reads.

It is taken from the live objects, since a file may have been edited after it was imported.
Comments, docstrings, layout and where the class was defined do not enter it.
"""

import copyreg
import dis
import hashlib
import importlib.util
import inspect
import sys
import sysconfig
import types
from pathlib import Path
from typing import Any

from ca_mesa.domains import ParameterError

_LIBRARIES = {"ca_mesa", "mesa", "numba", "numpy"}  # even when they run from a checkout
_CACHES = {"_kept", "_abc_impl", "__annotate__", "__annotate_func__"}
_GLOBAL = {"LOAD_GLOBAL", "LOAD_NAME", "LOAD_FROM_DICT_OR_GLOBALS"}
# These differ for the same function in a module, in a notebook and inside another function.
_SCAFFOLDING = {"PUSH_NULL", "COPY_FREE_VARS", "EXTENDED_ARG", "NOP", "RESUME", "PRECALL"}
_SAME_AS = {"LOAD_METHOD": "LOAD_ATTR"} | dict.fromkeys([*_GLOBAL, "LOAD_DEREF"], "LOAD")


def home_of(thing: Any) -> str:
    """The name of its module. A decorator's function claims that of the one it wraps."""
    if isinstance(thing, types.ModuleType):
        return thing.__name__
    if isinstance(thing, types.FunctionType):
        return str(thing.__globals__.get("__name__", "__main__"))
    return str(thing.__module__)


def is_users(thing: Any, own_package: str) -> bool:
    """Whether it is a function, class or module that no installed library brings."""
    if not isinstance(thing, types.FunctionType | type | types.ModuleType):
        return False
    package = (home := home_of(thing)).partition(".")[0]
    if package in _LIBRARIES or package in sys.builtin_module_names:
        return False
    module = thing if isinstance(thing, types.ModuleType) else sys.modules.get(home)
    places = [getattr(module, "__file__", None), *getattr(module, "__path__", ())]
    if package in ("__main__", own_package):
        return True
    is_built_in = isinstance(thing, type) and not any(places)  # as Cython's own types are
    return not is_built_in and not any(map(_is_installed, places))


def _is_installed(file: str | None) -> bool:
    if file is None:
        return False
    is_standard = Path(file).is_relative_to(sysconfig.get_path("stdlib"))
    is_standard |= Path(file).is_relative_to(Path(sys.base_prefix, "DLLs"))
    return is_standard or not {"site-packages", "dist-packages"}.isdisjoint(Path(file).parts)


def inner(thing: Any) -> Any:
    """The function inside a compiled, cached or decorated one, or None."""
    if isinstance(thing, staticmethod | classmethod):
        return thing.__func__
    if isinstance(thing, type | types.ModuleType) or not callable(thing):
        return None
    return getattr(thing, "__dict__", {}).get("__wrapped__")


def all_code(code: types.CodeType) -> list[types.CodeType]:
    nested = (const for const in code.co_consts if isinstance(const, types.CodeType))
    return [code, *(one for const in nested for one in all_code(const))]


def outer_names(code: types.CodeType) -> list[str]:
    """The globals and enclosed variables that it reads."""
    steps = (step for one in all_code(code) for step in dis.get_instructions(one))
    names = (step.argval for step in steps if step.opname in _GLOBAL)
    return list(dict.fromkeys([*names, *code.co_freevars]))


def words_in(code: types.CodeType) -> set[str]:
    """What it might look up in a module, with a dot or with getattr."""
    words = (word for one in all_code(code) for word in (*one.co_names, *one.co_consts))
    return {word for word in words if isinstance(word, str) and not word.startswith("__")}


def enclosed(function: types.FunctionType) -> dict[str, Any]:
    values = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        try:
            values[name] = cell.cell_contents
        except ValueError:  # not assigned yet
            continue
    return values


class Fingerprint:
    """``digest`` is the hash, and ``found`` holds the user's things that the class reaches.

    A module may be passed around, so a member counts if any function has it in ``words``.
    """

    def __init__(self, cls: type) -> None:
        self.package = home_of(cls).partition(".")[0]
        self.found: list[Any] = []
        self._open: list[int] = []
        self.words: set[str] = set()
        described = {(-1, ""): self._of(cls)}
        while members := sorted(self._module_members() - described.keys()):
            described |= {(at, word): self._of(vars(self.found[at])[word]) for at, word in members}
        self.digest = hashlib.sha256(repr(described).encode()).hexdigest()

    def _module_members(self) -> set[tuple[int, str]]:
        modules = (pair for pair in enumerate(self.found) if isinstance(pair[1], types.ModuleType))
        return {(at, word) for at, module in modules for word in self.words & set(vars(module))}

    def _of(self, thing: Any) -> Any:
        if thing is None or type(thing) in (bool, int, float, complex, str):
            return repr(thing)
        if isinstance(thing, bytes | bytearray):
            return hashlib.sha256(thing).hexdigest()
        if id(thing) in self._open:
            return f"{self._open[::-1].index(id(thing))} up"
        self._open.append(id(thing))
        try:
            if is_users(thing, self.package):
                return self._of_users(thing)
            return self._of_value(thing)
        finally:
            self._open.pop()

    def _of_users(self, thing: Any) -> Any:
        if thing in self.found:
            return self.found.index(thing)
        self.found.append(thing)
        if isinstance(thing, types.ModuleType):
            return "module"
        return self._of_class(thing) if isinstance(thing, type) else self._of_function(thing)

    def _of_class(self, cls: type) -> Any:
        members = {
            name: member
            for name, member in sorted(vars(cls).items())
            if name not in _CACHES and (not name.startswith("__") or callable(member))
        }
        hints = inspect.get_annotations(cls)
        return cls.__name__, self._of(cls.__bases__), self._of(members), self._of(hints)

    def _of_function(self, function: types.FunctionType) -> Any:
        code, scope = function.__code__, function.__globals__ | enclosed(function)
        self.words |= words_in(code)
        read = [(n, self._of(scope[n])) for n in sorted(outer_names(code)) if n in scope]
        return self._of_code(code), read, self._of([function.__defaults__, function.__kwdefaults__])

    def _of_code(self, code: types.CodeType) -> Any:
        steps = [step for step in dis.get_instructions(code) if step.opname not in _SCAFFOLDING]
        offsets, described = [step.offset for step in steps], []
        for step in steps:
            argument = step.argval
            if step.opcode in dis.hasjrel:
                argument = sum(offset < step.argval for offset in offsets)
            elif step.opname == "IMPORT_NAME":
                self._check_import(code, argument)
            described.append((_SAME_AS.get(step.opname, step.opname), self._of(argument)))
        return code.co_varnames[: code.co_argcount + code.co_kwonlyargcount], described

    def _check_import(self, code: types.CodeType, name: str) -> None:
        package = name.partition(".")[0]
        if package in _LIBRARIES or package in sys.stdlib_module_names:
            return
        is_found = package in sys.modules or (package and importlib.util.find_spec(package))
        if not is_found or is_users(importlib.import_module(package), self.package):
            raise ParameterError(
                f"{code.co_qualname} imports {name or 'a module'} while it runs, so a sweep cannot "
                "keep what it uses; move that import to the top of its file"
            )

    def _of_value(self, thing: Any) -> Any:
        if isinstance(thing, types.CodeType):
            return self._of_code(thing)
        if (function := inner(thing)) is not None:
            options = getattr(thing, "targetoptions", None)  # Numba's, such as fastmath
            return type(thing).__name__, self._of(function), self._of(options)
        if isinstance(thing, type | types.FunctionType | types.ModuleType):
            return home_of(thing).partition(".")[0], thing.__name__
        if isinstance(thing, property):
            return self._of([thing.fget, thing.fset])
        if type(thing) in (tuple, list):
            return type(thing).__name__, [self._of(item) for item in thing]
        if type(thing) in (set, frozenset):
            return sorted(repr(self._of(item)) for item in thing)
        if type(thing) in (dict, types.MappingProxyType):
            return [(self._of(key), self._of(value)) for key, value in thing.items()]
        return self._of(type(thing)), self._of(_as_pickled(thing))


def _as_pickled(thing: Any) -> Any:
    """What pickle would save of it. An open file or a lock has nothing to compare."""
    try:
        reducer = copyreg.dispatch_table.get(type(thing))
        parts = reducer(thing) if reducer else thing.__reduce_ex__(4)
    except TypeError:
        return getattr(thing, "__dict__", None)
    if isinstance(parts, str):
        return parts
    return [*parts[:3], *(list(items or ()) for items in parts[3:5])]
