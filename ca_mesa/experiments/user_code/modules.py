"""Write a class as a module of its own, with all that it needs and nothing else of its script."""

import base64
import dataclasses
import enum
import functools
import io
import math
import pickle
import sys
import types
from typing import Any

import cloudpickle
import numpy as np

from ca_mesa.experiments.user_code import fingerprints
from ca_mesa.experiments.user_code.fingerprints import Fingerprint, enclosed, home_of, is_users
from ca_mesa.experiments.user_code.statements import NoSource, innermost, methods_of, statement_of

_MOST_NUMBERS_SPELT_OUT = 1000


class SourceModule:
    """``text`` has the user's own statements, and each global with the value that it has now."""

    def __init__(self, cls: type, fingerprint: Fingerprint) -> None:
        self._package, self._words = fingerprint.package, fingerprint.words
        self._bound: dict[str, Any] = {}
        self._imports: set[str] = set()
        self._statements: list[str] = []
        self._bind(cls.__name__, cls)
        imports = sorted(self._imports, key=lambda line: ("__future__" not in line, line))
        self.text = "\n\n\n".join(filter(None, ["\n".join(imports), *self._statements])) + "\n"

    def _bind(self, name: str, value: Any, words: set[str] | None = None) -> str:
        """Make ``name`` mean ``value``. Of a module, only the ``words`` are needed."""
        is_new = name not in self._bound
        earlier = self._bound.setdefault(name, value)
        is_equal = type(earlier) is type(value) and _is_plain(value) and earlier == value
        if earlier is not value and not is_equal:
            raise NoSource(f"{name} means two things in the modules that it uses")
        if isinstance(value, types.ModuleType):
            self._module(name, value, self._words | (words or set()), is_new)
        elif not is_new:
            pass
        elif is_users(innermost(value), self._package):
            self._define(name, value)
        elif line := _import_of(name, value):
            self._imports.add(line)
        else:
            self._statements.append(f"{name} = {self._expression(value)}")
        return name

    def _define(self, name: str, value: Any) -> None:
        thing = innermost(value)
        statement = statement_of(thing)
        own_name = name if thing.__name__ == "<lambda>" else thing.__name__
        text = f"{name} = {statement.text}" if thing.__name__ == "<lambda>" else statement.text
        if hasattr(value, "py_func") and not statement.is_decorated and own_name != name:
            self._imports.add("import numba")
            self._statements.append(f"{name} = numba.njit({self._expression(thing)})")
            return
        if own_name != name:
            self._statements.append(f"{name} = {self._bind(own_name, value)}")
            return
        if statement.postpones_annotations:
            self._imports.add("from __future__ import annotations")
        code, scope = compile(text, name, "exec", dont_inherit=True), _scope_of(thing)
        for read in fingerprints.outer_names(code):
            if read in scope and read != name and not read.startswith("__"):
                self._bind(read, scope[read], fingerprints.words_in(code))
        self._statements.append(text)

    def _module(self, name: str, module: Any, words: set[str], is_new: bool) -> None:
        if not is_users(module, self._package):
            alias = f" as {name}" * (name != module.__name__)
            self._imports.add(f"import {module.__name__}{alias}")
            parts = {f"{name}.{word}" for word in words} & set(sys.modules)
            self._imports.update(f"import {part}" for part in parts if not alias)
            return
        if is_new:
            self._imports.add("import types")
            self._statements.append(f"{name} = types.ModuleType({module.__name__!r})")
        for word in sorted(words & set(vars(module))):
            member, dotted = vars(module)[word], f"{name}.{word}"
            if isinstance(member, types.ModuleType) and not is_users(member, self._package):
                self._statements.append(f"{dotted} = {self._bind(word, member)}")
            elif isinstance(member, types.ModuleType):
                self._bind(dotted, member, words)
            elif dotted not in self._bound:
                self._bound[dotted] = member
                self._statements.append(f"{dotted} = {self._expression(member)}")

    def _expression(self, value: Any) -> str:
        kind, written = type(value), self._expression
        if kind is float and not math.isfinite(value):
            return f"float('{value}')"
        if _is_plain(value):
            return repr(value)
        if is_users(innermost(value), self._package):
            name = innermost(value).__name__
            return self._bind(name if name.isidentifier() else f"_f{len(self._bound)}", value)
        if kind in (list, tuple):
            items = ", ".join(map(written, value))
            return f"[{items}]" if kind is list else f"({items}{',' * (len(value) == 1)})"
        if kind in (set, frozenset):
            return f"{kind.__name__}([{', '.join(sorted(map(written, value)))}])"
        if kind is dict:
            return f"{{{', '.join(f'{written(k)}: {written(v)}' for k, v in value.items())}}}"
        if is_users(kind, self._package):
            return written(kind) + self._arguments(value)
        is_numeric = isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "biuf"
        if is_numeric and 0 < value.size <= _MOST_NUMBERS_SPELT_OUT:
            self._imports.add("import numpy")
            if isinstance(value, np.generic):
                return f"numpy.{value.dtype}({written(value.item())})"
            return f"numpy.array({written(value.tolist())}, '{value.dtype}')"
        self._imports |= {"import base64", "import pickle"}
        _LibraryPickler(buffer := io.BytesIO(), self._package).dump(value)
        return _unpickling(buffer.getvalue())

    def _arguments(self, value: Any) -> str:
        """What follows a class's name to give this instance."""
        if isinstance(value, enum.Enum):
            return f".{value.name}"
        if dataclasses.is_dataclass(value):
            names = [field.name for field in dataclasses.fields(value) if field.init]
        else:
            names = getattr(value, "_fields", None) or list(vars(value))
        return f"({', '.join(f'{n}={self._expression(getattr(value, n))}' for n in names)})"


def _is_plain(value: Any) -> bool:
    return value is None or type(value) in (bool, int, float, str, bytes)


def _scope_of(thing: Any) -> dict[str, Any]:
    if not isinstance(thing, type):
        return dict(thing.__globals__ | enclosed(thing))
    scope = {base.__name__: base for base in thing.__bases__}
    scope |= getattr(sys.modules.get(thing.__module__), "__dict__", {})
    for method in methods_of(thing):
        scope |= method.__globals__
    for method in methods_of(thing):
        scope |= enclosed(method)
    return scope


def _import_of(name: str, value: Any) -> str | None:
    """By the shortest path, which is the public one and the likeliest to last."""
    own_name, path = getattr(value, "__name__", ""), str(getattr(value, "__module__", ""))
    package, *parts = path.split(".")
    for home in (package, ".".join([package, *parts[-1:]]), path):
        module = sys.modules.get(home)
        if isinstance(own_name, str) and module and getattr(module, own_name, None) is value:
            return f"from {home} import {own_name}" + f" as {name}" * (name != own_name)
    return None


class _LibraryPickler(pickle.Pickler):
    """For a value such as a table, which must not need the user's own modules to load."""

    def __init__(self, file: io.BytesIO, package: str) -> None:
        super().__init__(file, protocol=4)
        self._package = package

    def reducer_override(self, thing: Any) -> Any:
        if is_users(innermost(thing), self._package):
            raise NoSource(f"{thing.__name__} is held inside another object")
        return NotImplemented


def pickled_module(cls: type, fingerprint: Fingerprint, reason: str) -> str:
    """For a class without usable source. Bytecode lasts only as long as its version of Python."""
    homes = {sys.modules.get(home_of(thing)) for thing in fingerprint.found}
    modules = [
        m for m in homes if m and m.__name__ not in cloudpickle.list_registry_pickle_by_value()
    ]
    helpers = [
        thing
        for thing in fingerprint.found
        if isinstance(thing, types.FunctionType) and thing.__name__ in thing.__globals__
    ]
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        _FreshPickler(buffer := io.BytesIO(), protocol=4).dump((cls, helpers))
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)
    version = sys.version_info[:2]
    return (
        f"# {cls.__name__} is kept as bytecode: {' '.join(reason.split())}.\n"
        "import base64\nimport pickle\nimport sys\n\n"
        "from numba.extending import register_jitable\n\n"
        f"if sys.version_info[:2] != {version}:\n"
        f"    raise RuntimeError('this bytecode needs Python {version[0]}.{version[1]}')\n"
        f"{cls.__name__}, _helpers = {_unpickling(buffer.getvalue())}\n"
        "for _helper in _helpers:  # pickle does not keep that Numba may call them\n"
        "    register_jitable(_helper)\n"
    )


class _FreshPickler(cloudpickle.Pickler):
    """Loading would otherwise return the classes and compiled functions that a process already
    has, with the machine code of before an edit."""

    def reducer_override(self, thing: Any) -> Any:
        if hasattr(type(thing), "recompile") and hasattr(thing, "py_func"):
            import numba

            return functools.partial(numba.jit, **thing.targetoptions), (thing.py_func,)
        parts = super().reducer_override(thing)
        if isinstance(thing, type) and isinstance(parts, tuple) and len(parts) > 2:
            *arguments, _tracking_id, extra = parts[1]
            return parts[0], (*arguments, None, extra), *parts[2:]
        return parts


def _unpickling(data: bytes) -> str:
    text = base64.b64encode(data).decode()
    lines = "".join(f'    "{text[at : at + 92]}"\n' for at in range(0, len(text), 92))
    return f"pickle.loads(base64.b64decode(\n{lines}))"
