"""Named scalars and arrays that Python and compiled code share, passed as one pointer.

Numba's own containers count references to each array that a helper touches, which costs more
than a chooser's whole round. Here Python owns the arrays and compiled code only borrows them.
"""

import ctypes
import math
from collections.abc import Callable
from typing import Annotated, Any, TypeAlias, TypeVar, get_args, get_origin, get_type_hints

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
    """Subclass it, annotate the fields and add ``@struct``.

    Fields that are not given start at zero, arrays with the shape ``shape_of(name)``. Write
    into the arrays freely, but never rebind them: compiled code holds their addresses.
    """

    _numba_type_: Any

    def __init__(self, shape_of: Callable[[str], Any], /, **values: Any) -> None:
        for name, dtype in self._numba_type_.dtypes.items():
            if name in values:
                array = np.ascontiguousarray(values.pop(name), dtype)
                address = array.ctypes.data
            else:
                array, address = _aligned_zeros(shape_of(name), dtype)
            self.__dict__[name] = array
            setattr(self, f"_{name}", (address, *array.shape))
        super().__init__(**values)
        self._address = ctypes.addressof(self)

    def __reduce__(self) -> tuple[Any, ...]:
        values = {name: getattr(self, name) for name in self._numba_type_.fields}
        return _rebuild, (type(self), values)


def _aligned_zeros(shape: int | tuple[int, ...], dtype: Any) -> tuple[Any, int]:
    """An array and its address. Vector instructions are slower if it starts inside a cache line."""
    n_items = math.prod(shape) if isinstance(shape, tuple) else shape
    memory = np.zeros(n_items * dtype.itemsize + _CACHE_LINE, np.uint8)
    start = ctypes.addressof(ctypes.c_char.from_buffer(memory.data))
    offset = -start % _CACHE_LINE
    return np.ndarray(shape, dtype, memory, offset), start + offset


def _rebuild(cls: type[Struct], values: dict[str, Any]) -> Struct:
    return cls(values.__getitem__, **values)


StructClass = TypeVar("StructClass", bound=type[Struct])


def struct(cls: StructClass) -> StructClass:
    """Lay out a Struct's annotated fields. An array is stored as its address and shape."""
    layout: list[tuple[str, Any]] = []
    kinds: dict[str, Any] = {}
    for name, hint in get_type_hints(cls, include_extras=True).items():
        if hint in _SCALARS:
            slot, kinds[name] = _SCALARS[hint]
            layout.append((name, slot))
        elif hint is not Any:
            kinds[name] = _array_type(hint)
            layout.append((f"_{name}", ctypes.c_int64 * (1 + kinds[name].ndim)))
    cls._fields_ = layout
    offsets = (getattr(cls, slot_name).offset for slot_name, _ in layout)
    fields = dict(zip(kinds, zip(kinds.values(), offsets, strict=True), strict=True))
    cls._numba_type_ = _StructType(f"{cls.__module__}.{cls.__name__}", fields)
    return cls


def _array_type(hint: Any) -> Any:
    """``Vector[np.int64]``, ``Table[...]``, or ``Annotated[Vector[np.void], record_dtype]``."""
    array, *record = get_args(hint) if get_origin(hint) is Annotated else (hint,)
    shape, dtype = get_args(array)
    item = np.dtype(record[0] if record else get_args(dtype)[0])
    return types.Array(numba.from_dtype(item), len(get_args(shape)), "C")


class _StructType(types.Type):
    def __init__(self, name: str, fields: dict[str, tuple[Any, int]]) -> None:
        self.fields = fields
        self.dtypes = {
            name: numba.np.numpy_support.as_dtype(kind.dtype)
            for name, (kind, _) in fields.items()
            if isinstance(kind, types.Array)
        }
        super().__init__(name)


register_model(_StructType)(models.OpaqueModel)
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
    pointer = _field(builder, base, offset, context.get_data_type(kind))
    context.pack_value(builder, kind, context.cast(builder, value, given, kind), pointer)
