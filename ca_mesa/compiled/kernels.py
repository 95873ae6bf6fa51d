"""Decorators that compile a function."""

import functools
import inspect
from collections.abc import Callable
from typing import Any, TypeVar, cast, get_args, get_origin

import numba
import numpy as np
from numba.extending import as_numba_type

from ca_mesa.compiled.cache import Cache

Function = TypeVar("Function", bound=Callable[..., Any])

JIT_ENABLED = not numba.config.DISABLE_JIT


def inlined(function: Function) -> Function:
    """Compile a helper into the kernels that call it. Python cannot call it."""
    return _compile(function, forceinline=True, no_cpython_wrapper=True)


def inlined_with_checks(function: Function) -> Function:
    """The same for a user's code, in which a wrong index raises IndexError."""
    return _compile(function, forceinline=True, no_cpython_wrapper=True, boundscheck=True)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, and keep the machine code on disk."""
    return _cached(_compile(function))


def inlined_kernel(function: Function) -> Function:
    """A kernel that is also compiled into the kernels that call it."""
    return _cached(_compile(function, forceinline=True))


def long_kernel(function: Function) -> Function:
    """A kernel that runs long enough to be worth letting go of the GIL."""
    return _cached(_compile(function, nogil=True))


def uncached_kernel(function: Function) -> Function:
    """A kernel that holds a user's code, and is compiled anew in each process."""
    return _compile(function)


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
    if get_origin(hint) is np.ndarray:
        shape, item = get_args(hint)
        return numba.types.Array(numba.from_dtype(get_args(item)[0]), len(get_args(shape)), "C")
    return getattr(hint, "_numba_type_", None) or as_numba_type(hint)


def _compile(function: Function, **options: bool) -> Function:
    compiler = numba.njit(error_model="numpy", no_cfunc_wrapper=True, **options)
    return cast(Function, compiler(function))


def _cached(dispatcher: Function) -> Function:
    if JIT_ENABLED:
        cast(Any, dispatcher)._cache = Cache(cast(Any, dispatcher).py_func)
    return dispatcher
