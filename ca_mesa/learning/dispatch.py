"""Call a rule's methods from compiled code. Each class of rule gets machine code of its own."""

import functools
from collections.abc import Callable, Hashable, Mapping
from typing import Any

import numba
from numba.core.imputils import impl_ret_borrowed
from numba.extending import intrinsic, overload

from ca_mesa.compiled.constants import constants_of
from ca_mesa.compiled.kernels import direct, inlined, inlined_with_checks
from ca_mesa.domains import refuse
from ca_mesa.learning import rules
from ca_mesa.records import read_only

_METHODS = ("first_weight", "learn", "odds")


def _method(name: str) -> Callable[..., float]:
    def call(rule: Any, one: Any, other: Any) -> float:
        return rules.method_of(type(rule), name)(rule, one, other)  # type: ignore[no-any-return]

    @overload(call, jit_options={"forceinline": True})
    def _(rule, one, other):  # type: ignore[no-untyped-def]
        method = _compiled(rule.instance_class, name)
        return lambda rule, one, other: method(rule, one, other)

    return call


@functools.cache
def _compiled(rule_class: Any, name: str) -> Any:
    compiler = inlined if _is_stock(rule_class) else inlined_with_checks
    return compiler(rules.method_of(rule_class, name))


def _is_stock(rule_class: Any) -> bool:
    return bool(rule_class.__module__ == rules.__name__)


first_weight, learn, odds = map(_method, _METHODS)


def frozen(row: Any) -> Any:
    """A row that a rule may read but not change, since other learners share it."""
    return read_only(row)


@overload(frozen, jit_options={"forceinline": True})
def _compiled_frozen(row):  # type: ignore[no-untyped-def]
    return lambda row: _as_read_only(row)


@intrinsic
def _as_read_only(typing_context, row):  # type: ignore[no-untyped-def]
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return impl_ret_borrowed(context, builder, signature.return_type, arguments[0])

    return row.copy(readonly=True)(row), generate


def rule_for(p: Any) -> Any:
    """The rule that a run's parameters name, or their own."""
    return named_rule(p.rule, vars(p)) if isinstance(p.rule, str) else p.rule


def named_rule(name: str, values: Mapping[str, Any]) -> Any:
    named = rules.RULES[name]
    return named.rule._replace(**{field: values[field] for field in named.defaults})


def for_rule(kernel: Any, rule: Any) -> Callable[..., Any]:
    """A kernel's machine code for this rule, which is its parameter named ``rule``.

    Numba's own dispatch knows a tuple by its class's name, and would miss an edited class.
    """
    return _for_class(kernel, current_class(rule), *map(type, rule))


def current_class(rule: Any) -> Any:
    """The class to compile: for a user's rule, a new one when a global that it reads changes."""
    cls: Any = type(rule)
    if _is_stock(cls):
        return cls
    return _subclass(cls, tuple(constants_of(rules.method_of(cls, name)) for name in _METHODS))


@functools.cache
def _subclass(cls: Any, constants: Hashable) -> Any:
    return type(cls.__name__, (cls,), {"__module__": cls.__module__, "__slots__": ()})


@functools.cache
def _for_class(kernel: Any, rule: Any, *kinds: type) -> Callable[..., Any]:
    try:
        return direct(kernel, rule=numba.typeof(rule._make(kind() for kind in kinds)))  # type: ignore[no-any-return]
    except numba.core.errors.TypingError as error:
        reason = (
            "must have methods that Numba can compile: they use arithmetic, loops and math, "
            "change only the weights, and return a number"
        )
        raise refuse("rule", rule.__name__, reason) from error
