"""A list of calls to kernels, made one after another without coming back to Python.

The calls go through addresses, so one cached loop serves every model, and a stage that a user
wrote joins the stock ones without their being compiled again.
"""

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numba.core import types
from numba.extending import intrinsic

from ca_mesa.compiled.kernels import JIT_ENABLED, direct, inlined, kernel, long_kernel
from ca_mesa.compiled.progress import Progress
from ca_mesa.compiled.structs import Struct, Table, struct


class Call(NamedTuple):
    """``kernel(state, *arguments)``, with up to three whole numbers as arguments."""

    kernel: Any
    arguments: tuple[int, ...] = ()


@struct
class _Calls(Struct):
    rows: Table[np.int64]  # an address, then three arguments


class Program:
    """Calls on a state.

    ``run(state)`` makes them once. ``repeat(state, most)`` takes them for a round, plays that
    many at most, and returns how many it did.
    """

    def __init__(self, calls: Sequence[Call]) -> None:
        self.calls = calls  # which also keeps their machine code alive
        table: Any = calls
        if JIT_ENABLED:
            rows = [(address_of(call.kernel), *call.arguments, 0, 0, 0)[:4] for call in calls]
            table = _Calls({}, rows=np.reshape(rows, (-1, 4)))
        self.run = functools.partial(direct(_run), table)
        self._table = table

    def repeat(self, state: Progress, most: int) -> int:
        return direct(_repeat)(self._table, state, most)  # type: ignore[no-any-return]


@functools.cache
def address_of(function: Any) -> int:
    """Of a kernel's machine code, for ``call_address``."""
    entry = direct(function)
    (compiled,) = (one for one in function.overloads.values() if one.entry_point is entry)
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


@kernel
def _run(calls: _Calls, s: Progress) -> None:
    _make(calls, s)


@long_kernel
def _repeat(calls: _Calls, s: Progress, most: int) -> int:
    played = 0
    while played < most and s.round < s.max_rounds and not s.stopped:
        _make(calls, s)
        played += 1
    return played


@inlined
def _make_compiled(calls: _Calls, s: Progress) -> None:
    for at in range(len(calls.rows)):
        row = calls.rows[at]
        call_address(row[0], s, row[1], row[2], row[3])


def _make_in_python(calls: Any, s: Progress) -> None:
    for call in calls:
        call.kernel(s, *call.arguments)


_make = _make_compiled if JIT_ENABLED else _make_in_python


@intrinsic
def call_address(typing_context, address, state, one, two, three):  # type: ignore[no-untyped-def]
    """By Numba's own convention, so that exceptions pass. C lets spare arguments go unread."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        convention, takes = context.call_conv, signature.args[1:]
        kind = convention.get_function_type(types.none, takes)
        function = builder.inttoptr(arguments[0], kind.as_pointer())
        status, _ = convention.call_function(builder, function, types.none, takes, arguments[1:])
        with builder.if_then(status.is_error, likely=False):
            convention.return_status_propagate(builder, status)
        return context.get_dummy_value()

    return types.none(types.int64, state, types.int64, types.int64, types.int64), generate
