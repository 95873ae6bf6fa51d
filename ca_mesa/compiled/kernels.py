"""Decorators that compile a function, and the cache that keeps the result."""

import functools
import hashlib
import inspect
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.extending import as_numba_type

Function = TypeVar("Function", bound=Callable[..., Any])

JIT_ENABLED = not numba.config.DISABLE_JIT


_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(r"^from (ca_mesa[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


def inlined(function: Function) -> Function:
    """Compile a helper into the kernels that call it. Python cannot call it."""
    return _compile(function, forceinline=True, no_cpython_wrapper=True)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, and keep the machine code on disk."""
    return _cached(_compile(function))


def long_kernel(function: Function) -> Function:
    """A kernel that runs long enough to be worth letting go of the GIL."""
    return _cached(_compile(function, nogil=True))


@functools.cache
def direct(function: Any, **types: Any) -> Any:
    """A kernel's machine code for its annotated types: a call skips a microsecond of dispatch."""
    if not JIT_ENABLED:
        return function
    parameters = inspect.signature(function.py_func).parameters.values()
    signature = (
        types[p.name] if p.name in types else _numba_type(p.annotation) for p in parameters
    )
    return function.compile(tuple(signature))


def _numba_type(hint: Any) -> Any:
    return getattr(hint, "_numba_type_", None) or as_numba_type(hint)


def _compile(function: Function, **options: bool) -> Function:
    compiler = numba.njit(error_model="numpy", no_cfunc_wrapper=True, **options)
    return cast(Function, compiler(function))


def _cached(dispatcher: Function) -> Function:
    if JIT_ENABLED:
        cast(Any, dispatcher)._cache = _PackageCache(cast(Any, dispatcher).py_func)
    return dispatcher


class _PackageCache(FunctionCache):
    """Numba's cache watches one file, and would miss a change to a callee in another."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stamp = _digest_with_imports(Path(inspect.getfile(function)))
        self._cache_file = IndexDataCacheFile(self.cache_path, self._impl.filename_base, stamp)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        if _holds_a_users_class(sig):
            return None
        compiled = super().load_overload(sig, target_context)
        if compiled is None:
            _announce_compiling()
        return compiled

    def save_overload(self, sig: Any, data: Any) -> None:
        if not _holds_a_users_class(sig):
            super().save_overload(sig, data)


def _holds_a_users_class(signature: Any) -> bool:
    """Its source is not watched, so its machine code must not be kept."""
    classes = (getattr(kind, "instance_class", _PackageCache) for kind in signature)
    return not all(cls.__module__.startswith("ca_mesa.") for cls in classes)


@functools.cache
def _digest_with_imports(module: Path) -> str:
    """A hash of a module's source and of every module of this package that it imports."""
    digest = hashlib.sha256()
    modules = [module]
    for path in modules:
        source = path.read_text(encoding="utf-8")
        digest.update(source.encode())
        for parent, names in _IMPORT.findall(source):
            folder = _ROOT.joinpath(*parent.split("."))
            for stem in (folder, *(folder / name for name in re.findall(r"\w+", names))):
                if (found := stem.with_suffix(".py")) not in modules and found.is_file():
                    modules.append(found)
    return digest.hexdigest()


@functools.cache
def _announce_compiling() -> None:
    print("ca-mesa: compiling for this machine; later runs start quickly.", file=sys.stderr)
