"""Call a rule's methods from compiled code. Each class of rule gets machine code of its own."""

import contextlib
import functools
from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import Any

import numba
from numba.core import cgutils
from numba.extending import intrinsic, overload

from ca_mesa.compiled.constants import constants_of
from ca_mesa.compiled.kernels import direct, inlined, inlined_with_checks, kernel
from ca_mesa.domains import refuse
from ca_mesa.learning import rules
from ca_mesa.learning.state import State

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


def rule_for(p: Any) -> Any:
    """The rule that a run's parameters name, or their own."""
    return named_rule(p.rule, vars(p)) if isinstance(p.rule, str) else p.rule


def named_rule(name: str, values: Mapping[str, Any]) -> Any:
    named = rules.RULES[name]
    return named.rule._replace(**{field: values[field] for field in named.defaults})


def for_rule(function: Any, rule: Any) -> Callable[..., Any]:
    """A kernel's machine code for this rule, which is its parameter named ``rule``.

    Numba's own dispatch knows a tuple by its class's name, and would miss an edited class.
    """
    return _for_class(function, current_class(rule), *map(type, rule))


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
def _for_class(function: Any, rule: Any, *kinds: type) -> Callable[..., Any]:
    with _refusing(rule):
        return direct(function, rule=numba.typeof(_blank(rule, kinds)))  # type: ignore[no-any-return]


def stage_for_rule(stage: Any, rule: Any) -> Any:
    """A kernel of ``(state, lo, hi)`` that also passes ``stage`` the rule kept in the state."""
    return _stage_for_class(stage, current_class(rule), *map(type, rule))


@functools.cache
def _stage_for_class(stage: Any, rule: Any, *kinds: type) -> Any:
    blank = _blank(rule, kinds)

    @kernel
    def by_rule(s: State, lo: int, hi: int) -> None:
        stage(s, lo, hi, _filled(blank, s.rule))

    with _refusing(rule):
        direct(by_rule)
    return by_rule


def _blank(rule: Any, kinds: tuple[type, ...]) -> Any:
    return rule._make(kind() for kind in kinds)


def _filled(blank: Any, values: Any) -> Any:
    return blank._make(type(field)(value) for field, value in zip(blank, values, strict=True))


@overload(_filled, jit_options={"forceinline": True})
def _compiled_filled(blank, values):  # type: ignore[no-untyped-def]
    return lambda blank, values: _load_fields(blank, values)


@intrinsic
def _load_fields(typing_context, blank, values):  # type: ignore[no-untyped-def]
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(values)(context, builder, arguments[1]).data
        loaded = (builder.load(cgutils.gep(builder, data, at)) for at in range(len(blank)))
        fields = [
            context.cast(builder, one, values.dtype, kind)
            for one, kind in zip(loaded, blank, strict=True)
        ]
        return context.make_tuple(builder, blank, fields)

    return blank(blank, values), generate


@contextlib.contextmanager
def _refusing(rule: Any) -> Iterator[None]:
    try:
        yield
    except numba.core.errors.TypingError as error:
        reason = (
            "must have methods that Numba can compile: they use arithmetic, loops and math, "
            "change only the weights, and return a number"
        )
        raise refuse("rule", rule.__name__, reason) from error
