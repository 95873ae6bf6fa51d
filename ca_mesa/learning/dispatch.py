"""Call a rule's methods from compiled code. Each class of rule gets machine code of its own."""

import functools
from collections.abc import Callable, Mapping
from typing import Any

import numba
from numba.extending import overload

from ca_mesa.compiled.kernels import direct, inlined
from ca_mesa.domains import refuse
from ca_mesa.learning import rules
from ca_mesa.learning.catalogue import RULES

_compiled = functools.cache(inlined)


def _method(name: str) -> Callable[..., float]:
    def call(rule: Any, one: Any, other: Any) -> float:
        return rules.method_of(type(rule), name)(rule, one, other)  # type: ignore[no-any-return]

    @overload(call, jit_options={"forceinline": True})
    def _(rule, one, other):  # type: ignore[no-untyped-def]
        method = _compiled(rules.method_of(rule.instance_class, name))
        return lambda rule, one, other: method(rule, one, other)

    return call


first_weight, learn, odds = map(_method, ("first_weight", "learn", "odds"))


def rule_for(p: Any) -> Any:
    """The rule that a run's parameters name, or their own."""
    return named_rule(p.rule, vars(p)) if isinstance(p.rule, str) else p.rule


def named_rule(name: str, values: Mapping[str, Any]) -> Any:
    entry = RULES[name]
    return getattr(rules, entry.class_name)(**entry.fixed, **{n: values[n] for n in entry.defaults})


def for_rule(kernel: Any, rule: Any) -> Callable[..., Any]:
    """A kernel's machine code for this rule, which is its parameter named ``rule``.

    Numba's own dispatch knows a tuple by its class's name, and would miss an edited class.
    """
    return _for_class(kernel, type(rule), *map(type, rule))  # type: ignore[arg-type]


@functools.cache
def _for_class(kernel: Any, rule: Any, *kinds: type) -> Callable[..., Any]:
    try:
        return direct(kernel, rule=numba.typeof(rule(*(kind() for kind in kinds))))  # type: ignore[no-any-return]
    except numba.core.errors.TypingError as error:
        reason = "must have methods that Numba can compile: arithmetic, loops and math"
        raise refuse("rule", rule.__name__, reason) from error
