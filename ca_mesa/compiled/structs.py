"""Named scalars and arrays that Python and compiled code share, passed as one pointer.

Numba's own containers count references to each array that a helper touches, which costs more
than a chooser's whole round. Here Python owns the arrays and compiled code only borrows them.
"""

import copy
import ctypes
import functools
import math
from collections.abc import Mapping
from typing import (
    Annotated,
    Any,
    NamedTuple,
    TypeAlias,
    TypeVar,
    get_args,
    get_origin,
    get_type_hints,
)

import numba
import numpy as np
from llvmlite import ir
from numba.core import types
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    NativeValue,
    infer_getattr,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
    typeof_impl,
    unbox,
)

Item = TypeVar("Item", bound=np.generic)
Vector: TypeAlias = np.ndarray[tuple[int], np.dtype[Item]]
Table: TypeAlias = np.ndarray[tuple[int, int], np.dtype[Item]]

_CACHE_LINE = 64
_SCALARS = {
    int: (ctypes.c_int64, types.int64),
    float: (ctypes.c_double, types.float64),
    bool: (ctypes.c_bool, types.boolean),
}


class Struct(ctypes.Structure):
    """Subclass it, annotate the fields and add ``@struct``. A base class's fields come first.

    ``Annotated[Table[np.int64], "people", "days"]`` declares a shape, in terms of ``sizes``.
    Fields that are not given start at zero, so an array with no declared shape must be given.
    """

    _numba_type_: Any

    def __init__(self, sizes: Mapping[str, int], /, **values: Any) -> None:
        kind = self._numba_type_
        if unknown := values.keys() - kind.fields.keys():
            raise TypeError(f"{type(self).__name__} has no field {min(unknown)}")
        given = tuple(filter(values.__contains__, kind.arrays))
        layout = _layout(type(self), tuple(sizes.items()), given)
        block, start, address = _aligned_zeros(layout.n_bytes)
        np.frombuffer(memoryview(self), np.int64)[:] = layout.words + layout.is_address * address
        self.__dict__.update(
            _address=ctypes.addressof(self), _sizes=dict(sizes), _block=(block, start, layout)
        )
        for name in given:
            self._bind(name, values.pop(name))
        for name, value in values.items():
            ctypes.Structure.__setattr__(self, name, value)

    def __setattr__(self, name: str, value: Any) -> None:
        if name not in self._numba_type_.scalars:
            raise AttributeError(f"{name} is not a number of {type(self).__name__}")
        super().__setattr__(name, value)

    def resize(self, sizes: Mapping[str, int], /, **arrays: Any) -> None:
        """Make anew the arrays that have these sizes, and replace those given.

        Never call it while compiled code runs, since that holds their addresses.
        """
        changed = {axis for axis, size in sizes.items() if size != self._sizes[axis]}
        self._sizes.update(sizes)
        for name, (_, axes) in self._numba_type_.arrays.items() if changed or arrays else ():
            if name in arrays or not changed.isdisjoint(axes):
                self._bind(name, arrays.get(name))

    def _bind(self, name: str, given: Any) -> None:
        dtype, axes = self._numba_type_.arrays[name]
        shape = tuple([self._sizes[axis] for axis in axes])
        if given is None:
            block, start, address = _aligned_zeros(math.prod(shape) * dtype.itemsize)
            array = np.ndarray(shape, dtype, block, start)
        else:
            array = np.ascontiguousarray(given, dtype)
            address, ndim = array.ctypes.data, self._numba_type_.fields[name][0].ndim
            if array.ndim != ndim or (axes and array.shape != shape):
                raise ValueError(f"{name} has the shape {array.shape}, not {shape or ndim * '.'}")
        self.__dict__[name] = array
        super().__setattr__(f"_{name}", (address, *array.shape))

    def __reduce__(self) -> tuple[Any, ...]:
        values = {name: getattr(self, name) for name in self._numba_type_.fields}
        return _rebuild, (type(self), self._sizes, values)


class _Layout(NamedTuple):
    """Where the arrays that are not given lie in one block. A short run would feel many more."""

    n_bytes: int
    places: dict[str, tuple[tuple[int, ...], int]]  # each one's shape and offset
    words: Vector[np.int64]  # the struct's, for a block at address 0
    is_address: Vector[np.int64]


@functools.lru_cache(64)
def _layout(cls: Any, sizes: tuple[tuple[str, int], ...], given: tuple[str, ...]) -> _Layout:
    kind, size_of, places, end = cls._numba_type_, dict(sizes), {}, 0
    words, is_address = np.zeros((2, ctypes.sizeof(cls) // 8), np.int64)
    for name, (dtype, axes) in kind.arrays.items():
        if name in given:
            continue
        if not axes:
            raise TypeError(f"{name} has no declared shape, so it must be given")
        shape, at = tuple(size_of[axis] for axis in axes), kind.fields[name][1] // 8
        places[name], is_address[at] = (shape, end), 1
        words[at : at + 1 + len(shape)] = end, *shape
        end += -(-math.prod(shape) * dtype.itemsize // _CACHE_LINE) * _CACHE_LINE
    return _Layout(end, places, words, is_address)


class _ArrayInBlock:
    """Makes an array's view when Python first reads it."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        if instance is None:
            return self
        block, start, layout = instance._block
        (shape, offset), dtype = layout.places[self.name], owner._numba_type_.arrays[self.name][0]
        array = instance.__dict__[self.name] = np.ndarray(shape, dtype, block, start + offset)
        return array


def _aligned_zeros(n_bytes: int) -> tuple[Any, int, int]:
    """A block, where to start in it, and that address. Vector instructions like a cache line."""
    block = np.zeros(n_bytes + _CACHE_LINE, np.uint8)
    address = ctypes.addressof(ctypes.c_char.from_buffer(block.data))
    start = -address % _CACHE_LINE
    return block, start, address + start


def _rebuild(cls: type[Struct], sizes: dict[str, int], values: dict[str, Any]) -> Struct:
    """With copies, since two loads of one pickle may be handed the same buffers."""
    return cls(sizes, **{name: copy.copy(value) for name, value in values.items()})


StructClass = TypeVar("StructClass", bound=type[Struct])


def struct(cls: StructClass) -> StructClass:
    """Lay out a Struct's annotated fields. An array is stored as its address and shape."""
    layout: list[tuple[str, Any]] = []
    kinds: dict[str, Any] = {}
    arrays: dict[str, tuple[Any, tuple[str, ...]]] = {}
    for name, hint in get_type_hints(cls, include_extras=True).items():
        if hint in _SCALARS:
            slot, kinds[name] = _SCALARS[hint]
            layout.append((name, slot))
        elif hint is not Any:
            ndim, dtype, axes = _array_hint(hint)
            kinds[name], arrays[name] = (
                types.Array(numba.from_dtype(dtype), ndim, "C"),
                (dtype, axes),
            )
            layout.append((f"_{name}", ctypes.c_int64 * (1 + ndim)))
            setattr(cls, name, _ArrayInBlock(name))
    inherited = getattr(cls, "_numba_type_", None)
    cls._fields_ = layout[len(inherited.fields) if inherited else 0 :]
    offsets = (getattr(cls, slot_name).offset for slot_name, _ in layout)
    fields = dict(zip(kinds, zip(kinds.values(), offsets, strict=True), strict=True))
    cls._numba_type_ = _StructType(f"{cls.__module__}.{cls.__name__}", fields, arrays)
    cls._numba_type_.size = ctypes.sizeof(cls)
    return cls


def _array_hint(hint: Any) -> tuple[int, Any, tuple[str, ...]]:
    """A Vector or Table may be annotated with the names of its axes, and with a record's dtype."""
    array, *extras = get_args(hint) if get_origin(hint) is Annotated else (hint,)
    shape, item = get_args(array)
    record = [extra for extra in extras if not isinstance(extra, str)]
    axes = tuple(extra for extra in extras if isinstance(extra, str))
    return len(get_args(shape)), np.dtype(record[0] if record else get_args(item)[0]), axes


class _StructType(types.Type):
    size: int  # in bytes

    def __init__(self, name: str, fields: dict[str, Any], arrays: dict[str, Any]) -> None:
        self.fields, self.arrays, self.scalars = fields, arrays, fields.keys() - arrays.keys()
        super().__init__(name)


@register_model(_StructType)
class _Pointer(models.OpaqueModel):
    def from_argument(self, builder: Any, value: Any) -> Any:
        """If it is a function's only pointer of its kind, its numbers can stay in registers."""
        alike = [one for one in builder.function.args if one.type == value.type]
        if len(alike) == 1 and alike[0] is value:
            value.attributes.add("noalias")
            value.attributes.dereferenceable, value.attributes.align = self.fe_type.size, 8
        return value


typeof_impl.register(Struct)(lambda instance, _: instance._numba_type_)


@infer_getattr
class _FieldTypes(AttributeTemplate):
    key = _StructType

    def generic_resolve(self, struct_type: _StructType, name: str) -> Any:
        return struct_type.fields[name][0] if name in struct_type.fields else None


@unbox(_StructType)
def _unbox(struct_type: _StructType, instance: Any, c: Any) -> Any:
    address = c.pyapi.object_getattr_string(instance, "_address")
    pointer = c.pyapi.long_as_voidptr(address)
    c.pyapi.decref(address)
    return NativeValue(pointer)


def _load_constant(builder: Any, pointer: Any) -> Any:
    """A load that LLVM may lift out of a loop, whatever the loop writes."""
    value = builder.load(pointer)
    value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return value


def _field(builder: Any, base: Any, offset: int, llvm_type: Any) -> Any:
    byte = builder.gep(base, [ir.IntType(64)(offset)], inbounds=True)
    return builder.bitcast(byte, llvm_type.as_pointer())


@lower_getattr_generic(_StructType)
def _get(context: Any, builder: Any, struct_type: _StructType, base: Any, name: str) -> Any:
    kind, offset = struct_type.fields[name]
    if not isinstance(kind, types.Array):
        pointer = _field(builder, base, offset, context.get_data_type(kind))
        return context.unpack_value(builder, kind, pointer)
    word = ir.IntType(64)
    item = context.get_data_type(kind.dtype)
    data = _load_constant(builder, _field(builder, base, offset, item.as_pointer()))
    shape = [
        _load_constant(builder, _field(builder, base, offset + 8 * axis, word))
        for axis in range(1, kind.ndim + 1)
    ]
    size = word(context.get_abi_sizeof(item))
    strides = [builder.mul(length, size) for length in shape[1:]] + [size]
    array = context.make_array(kind)(context, builder)
    context.populate_array(
        array, data=data, shape=shape, strides=strides, itemsize=size, meminfo=None
    )
    return array._getvalue()


@lower_setattr_generic(_StructType)
def _set(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    (struct_type, given), (base, value) = signature.args, arguments
    kind, offset = struct_type.fields[name]
    if name not in struct_type.scalars:
        raise numba.core.errors.TypingError(f"{name} is an array: write into it, not over it")
    pointer = _field(builder, base, offset, context.get_data_type(kind))
    context.pack_value(builder, kind, context.cast(builder, value, given, kind), pointer)
