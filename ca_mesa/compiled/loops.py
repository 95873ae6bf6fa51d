"""Ways to loop that compile well: over a range, a flagged few, or the start of a row."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import types
from numba.core.imputils import impl_ret_borrowed
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic, overload

from ca_mesa.compiled.structs import Vector
from ca_mesa.records import read_only

FLAG_BLOCK = 64


def span(start: int, stop: int) -> Iterable[int]:
    """``range``, unsigned when compiled: allowing for negative indices would stop vectorising."""
    return range(start, stop)


@overload(span, jit_options={"forceinline": True})
def _compiled_span(start, stop):  # type: ignore[no-untyped-def]
    return lambda start, stop: range(np.uint64(start), np.uint64(stop))


def flagged(flags: Vector[np.bool_], start: int, stop: int, out: Vector[np.uint32]) -> Any:
    """The indices in [start, stop) whose flag is set. ``flags`` needs FLAG_BLOCK spare entries."""
    return start + np.flatnonzero(flags[start:stop])


@overload(flagged, jit_options={"forceinline": True})
def _compiled_flagged(flags, start, stop, out):  # type: ignore[no-untyped-def]
    def block_by_block(flags, start, stop, out):  # type: ignore[no-untyped-def]
        found = 0
        for first in range(np.int64(start), np.int64(stop), FLAG_BLOCK):
            bits = _block_as_bits(flags, first)
            if stop - first < FLAG_BLOCK:
                bits &= (1 << (stop - first)) - 1
            while bits:
                out[np.uint64(found)] = first + trailing_zeros(bits)
                found += 1
                bits = np.int64(np.uint64(bits) & (np.uint64(bits) - np.uint64(1)))
        return out[:found]

    return block_by_block


@intrinsic
def _block_as_bits(typing_context, flags, first):  # type: ignore[no-untyped-def]
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(flags)(context, builder, arguments[0]).data
        block = ir.VectorType(ir.IntType(8), FLAG_BLOCK)
        pointer = builder.bitcast(builder.gep(data, [arguments[1]]), block.as_pointer())
        is_set = builder.icmp_unsigned("!=", builder.load(pointer, align=1), block(None))
        return builder.bitcast(is_set, ir.IntType(FLAG_BLOCK))

    return types.int64(flags, types.int64), generate


def prefetch(row: Vector[Any], lines: int = 3) -> None:
    """Hint that a row's first cache lines will soon be read. It has no effect on any result."""


@overload(prefetch, jit_options={"forceinline": True})
def _compiled_prefetch(row, lines=3):  # type: ignore[no-untyped-def]
    def line_by_line(row, lines=3):  # type: ignore[no-untyped-def]
        for line in range(lines):
            _prefetch_byte(row, 64 * line)

    return line_by_line


@intrinsic
def _prefetch_byte(typing_context, row, offset):  # type: ignore[no-untyped-def]
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(row)(context, builder, arguments[0]).data
        word, address = ir.IntType(32), ir.IntType(8).as_pointer()
        kind = ir.FunctionType(ir.VoidType(), [address, word, word, word])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [address], kind)
        line = builder.gep(builder.bitcast(data, address), [arguments[1]])
        builder.call(hint, [line, word(0), word(3), word(1)])  # read, keep, data
        return context.get_dummy_value()

    return types.none(row, types.int64), generate


def part(row: Vector[Any], start: int, count: int) -> Any:
    """``row[start : start + count]``, unchecked when compiled."""
    return row[start : start + count]


@overload(part, jit_options={"forceinline": True})
def _compiled_part(row, start, count):  # type: ignore[no-untyped-def]
    return lambda row, start, count: _shortened(row, start, count)


def first(row: Vector[Any], count: int) -> Any:
    """``row[:count]``, unchecked when compiled, so that a constant count stays a constant."""
    return row[:count]


@overload(first, jit_options={"forceinline": True})
def _compiled_first(row, count):  # type: ignore[no-untyped-def]
    return lambda row, count: _shortened(row, 0, count)


@intrinsic
def _shortened(typing_context, row, start, count):  # type: ignore[no-untyped-def]
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(row)(context, builder, arguments[0])
        array.data = builder.gep(array.data, [arguments[1]])
        array.nitems, array.shape = arguments[2], builder.insert_value(array.shape, arguments[2], 0)
        return impl_ret_borrowed(context, builder, row, array._getvalue())

    return row(row, types.int64, types.int64), generate


def frozen(row: Any) -> Any:
    """A row that a user's code may read but not change."""
    return read_only(row)


@overload(frozen, jit_options={"forceinline": True})
def _compiled_frozen(row):  # type: ignore[no-untyped-def]
    return lambda row: _as_read_only(row)


@intrinsic
def _as_read_only(typing_context, row):  # type: ignore[no-untyped-def]
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return impl_ret_borrowed(context, builder, signature.return_type, arguments[0])

    return row.copy(readonly=True)(row), generate
