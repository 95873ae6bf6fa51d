"""What ``self``, its neighbours and its model are in compiled code: a state and two numbers.

Each type looks its attributes up in a table of compiled functions, as an object does in its class.
"""

import operator
from typing import Any

import numba
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate
from numba.extending import (
    infer_getattr,
    intrinsic,
    lower_builtin,
    lower_getattr_generic,
    models,
    overload,
    register_model,
)

from ca_mesa.herding.state import State

types: Any = numba.types  # its stubs lack half of them
_FIELDS = {"_state": State._numba_type_, "_index": types.int64, "_viewer": types.int64}
SELF, OTHER, MODEL = "a chooser", "another chooser", "the model"


class Handle(types.Type):
    """``members.find(role, name)`` gives an attribute's function, and whether it is a method."""

    def __init__(self, members: Any, role: str) -> None:
        self.members, self.role = members, role
        super().__init__(f"{role} of {members.label}")

    @property
    def mangling_args(self) -> tuple[str, tuple[Any, ...]]:
        return "handle", (self.role[:3], self.members.number)


class Choosers(types.IterableType):
    """The neighbours of the chooser ``_index``, or everyone."""

    def __init__(self, members: Any, is_everyone: bool) -> None:
        self.members, self.is_everyone = members, is_everyone
        super().__init__(f"{'the choosers' if is_everyone else 'neighbours'} of {members.label}")

    @property
    def iterator_type(self) -> Any:
        return _ChooserIterator(self)


class _ChooserIterator(types.SimpleIteratorType):
    def __init__(self, choosers: Choosers) -> None:
        self.choosers = choosers
        super().__init__(f"iter({choosers})", Handle(choosers.members, OTHER))


class _Method(types.BoundFunction):
    """A compiled function, with a handle as its first argument."""

    def __init__(self, function: Any, this: Handle) -> None:
        self.function = types.Dispatcher(function)
        super().__init__(type("method", (AbstractTemplate,), {"key": function}), this)

    def get_call_type(self, context: Any, args: Any, kws: Any) -> Any:
        given = (self.this, *map(types.unliteral, args))
        named = {name: types.unliteral(kind) for name, kind in dict(kws).items()}
        return self.function.get_call_type(context, given, named).as_method()

    def get_impl_key(self, signature: Any) -> Any:
        return self.function.get_impl_key(signature.as_function())


@register_model(Handle)
@register_model(Choosers)
class _HandleModel(models.StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, list(_FIELDS.items()))


@register_model(_ChooserIterator)
class _IteratorModel(models.StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        at = types.EphemeralPointer(types.int64)
        fields = [("choosers", kind.choosers), ("at", at), ("end", types.int64)]
        super().__init__(manager, kind, fields)


@register_model(_Method)
def _method_model(manager: Any, method: _Method) -> Any:
    return manager[method.this]


@infer_getattr
class _HandleAttributes(AttributeTemplate):
    key = Handle

    def generic_resolve(self, handle: Any, name: str) -> Any:
        if name in _FIELDS:
            return _FIELDS[name]
        function, is_method = handle.members.find(handle.role, name)
        if is_method:
            return _Method(function, handle)
        return _compiled_for(function, handle).signature.return_type


@infer_getattr
class _ChoosersAttributes(AttributeTemplate):
    key = Choosers

    def generic_resolve(self, choosers: Choosers, name: str) -> Any:
        return _FIELDS.get(name)


@lower_getattr_generic(Handle)
@lower_getattr_generic(Choosers)
def _get(context: Any, builder: Any, handle: Any, value: Any, name: str) -> Any:
    if name in _FIELDS:
        return builder.extract_value(value, list(_FIELDS).index(name))
    return _call(context, builder, handle.members.find(handle.role, name)[0], [handle], [value])


def _compiled_for(function: Any, *kinds: Any) -> Any:
    function.compile(kinds)
    return function.overloads[kinds]


def _call(context: Any, builder: Any, function: Any, kinds: list[Any], values: list[Any]) -> Any:
    compiled = _compiled_for(function, *kinds)
    context.add_linking_libs([compiled.library])
    return context.call_internal(builder, compiled.fndesc, compiled.signature, values)


@intrinsic
def make(typing_context, kind, state, index, viewer):  # type: ignore[no-untyped-def]
    """A handle, or the Choosers, of the type ``kind``."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        index = arguments[2]
        builder.assume(builder.icmp_signed(">=", index, index.type(0)))  # spares each use a check
        return cgutils.make_anonymous_struct(builder, arguments[1:])

    return kind.instance_type(kind, state, types.int64, types.int64), generate


@intrinsic
def is_live(typing_context, handle):  # type: ignore[no-untyped-def]
    """Whether it is the chooser whose turn it is."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        index, viewer = (builder.extract_value(arguments[0], at) for at in (1, 2))
        return cgutils.true_bit if handle.role == SELF else builder.icmp_signed("==", index, viewer)

    return types.boolean(handle), generate


@overload(len, jit_options={"forceinline": True})
def _length(choosers):  # type: ignore[no-untyped-def]
    if isinstance(choosers, Choosers):
        return choosers.members.sequence(choosers.is_everyone).count.py_func
    return None


@overload(operator.truth, jit_options={"forceinline": True})
def _has_any(choosers):  # type: ignore[no-untyped-def]
    return (lambda choosers: len(choosers) > 0) if isinstance(choosers, Choosers) else None


@lower_builtin(bool, Choosers)
def _as_bool(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kind = signature.args[0]
    count = _call(
        context, builder, kind.members.sequence(kind.is_everyone).count, [kind], arguments
    )
    return builder.icmp_signed(">", count, count.type(0))


@overload(operator.not_, jit_options={"forceinline": True})
def _has_none(choosers):  # type: ignore[no-untyped-def]
    return (lambda choosers: len(choosers) == 0) if isinstance(choosers, Choosers) else None


@overload(operator.getitem, jit_options={"forceinline": True})
def _item(choosers, at):  # type: ignore[no-untyped-def]
    if isinstance(choosers, Choosers) and isinstance(at, types.SliceType):
        return lambda choosers, at: [one for one in choosers][at]  # noqa: C416
    if not (isinstance(choosers, Choosers) and isinstance(at, types.Integer)):
        return None
    count, item = choosers.members.sequence(choosers.is_everyone)

    def checked(choosers, at):  # type: ignore[no-untyped-def]
        n = count(choosers)
        if not -n <= at < n:
            raise IndexError("list index out of range")
        return item(choosers, at + n * (at < 0))

    return checked


@overload(operator.eq)
def _is_same(one, other):  # type: ignore[no-untyped-def]
    if isinstance(one, Handle) and isinstance(other, Handle):
        return lambda one, other: one._index == other._index
    return None


@overload(operator.ne)
def _is_another(one, other):  # type: ignore[no-untyped-def]
    if isinstance(one, Handle) and isinstance(other, Handle):
        return lambda one, other: one._index != other._index
    return None


@lower_builtin(operator.is_, Handle, Handle)
def _is(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.icmp_signed("==", *(builder.extract_value(value, 1) for value in arguments))


@lower_builtin("getiter", Choosers)
def _iterate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kind, iterator = signature.args[0], context.make_helper(builder, signature.return_type)
    count = kind.members.sequence(kind.is_everyone).count
    iterator.choosers = arguments[0]
    iterator.at = cgutils.alloca_once_value(builder, context.get_constant(types.int64, 0))
    iterator.end = _call(context, builder, count, [kind], list(arguments))
    return iterator._getvalue()


@lower_builtin("iternext", _ChooserIterator)
@iternext_impl(RefType.UNTRACKED)
def _next(context: Any, builder: Any, signature: Any, arguments: Any, result: Any) -> None:
    kind, iterator = (
        signature.args[0].choosers,
        context.make_helper(builder, signature.args[0], arguments[0]),
    )
    at = builder.load(iterator.at)
    result.set_valid(is_valid := builder.icmp_signed("<", at, iterator.end))
    with builder.if_then(is_valid):
        item = kind.members.sequence(kind.is_everyone).item
        result.yield_(_call(context, builder, item, [kind, types.int64], [iterator.choosers, at]))
        builder.store(builder.add(at, at.type(1)), iterator.at)
