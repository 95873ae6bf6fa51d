"""What a chooser class declares and does, read once from the class. It imports nothing heavy."""

from __future__ import annotations

import functools
import inspect
import math
import operator
import re
import sys
import types
from collections.abc import Iterable, Iterator
from typing import Any, get_args

from ca_mesa.compiled.constants import constants_of, key_of, names_in, reachable
from ca_mesa.domains import Domain, Real, Whole, YesOrNo
from ca_mesa.herding.memory import Memory
from ca_mesa.parameters import Declaration

_ANY: dict[type, Domain] = {
    float: Real(-math.inf, math.inf, "()"),
    int: Whole(-(2**53), 2**53),
    bool: YesOrNo(),
}
_CONSTANTS = (int, float, str, tuple, types.FunctionType)
_TRUST = {"epsilon0", "epsilon1", "stay_weight", "leave_weight"}
_ASSUMPTIONS = {"p_low", "p_high", "n_high", "success_weight", "failure_weight"}


class Kind:
    """The paper's chooser, which needs no Mesa to describe. ``kind_of`` gives the others."""

    def __init__(self) -> None:
        self.cls: Any = None
        self.name = "bayesian"
        self.is_bayesian = self.is_compiled = self.uses_trust = self.uses_assumptions = True
        self.reads_signals = True
        self.parameters: dict[str, Declaration] = {}
        self.memory: dict[str, Memory] = {}
        self.own_methods: tuple[str, ...] = ()  # of the stages, and start

    @property
    def has_confidence(self) -> bool:
        return self.is_bayesian or "confidence" in self.memory

    @functools.cached_property
    def numbers(self) -> list[str]:
        """A chooser's row of memory holds these, and then the arrays."""
        return [*self.parameters, *(n for n, m in self.memory.items() if not m.is_per_object)]

    @functools.cached_property
    def bounded(self) -> set[str]:
        """The parameters that declare a range."""
        return {name for name, one in self.parameters.items() if one.domain not in _ANY.values()}

    @functools.cached_property
    def arrays(self) -> list[str]:
        return [name for name, memory in self.memory.items() if memory.is_per_object]

    def type_of(self, name: str) -> Any:
        if name in self.arrays:
            return list
        return self.memory[name].type if name in self.memory else self.parameters[name].domain.kind

    def column(self, name: str, n_objects: int) -> int:
        if name in self.numbers:
            return self.numbers.index(name)
        return len(self.numbers) + self.arrays.index(name) * n_objects

    def width(self, n_objects: int) -> int:
        return len(self.numbers) + len(self.arrays) * n_objects

    def is_stale(self) -> bool:
        return False

    def __reduce__(self) -> tuple[Any, ...]:
        return kind_of, (self.cls,)


PAPERS = Kind()


class ClassKind(Kind):
    def __init__(self, cls: Any) -> None:
        super().__init__()
        self.cls, self.name = cls, re.sub(r"(?<=[a-z\d])(?=[A-Z])", "_", cls.__name__).lower()
        self.is_bayesian, self.is_compiled = cls._is_bayesian, cls._is_compiled
        self.stock = next(base for base in cls.__mro__ if "stages" in vars(base))
        self.bases = [base for base in cls.__mro__ if base not in self.stock.__mro__]
        members = {name: self.member(name) for base in self.bases[::-1] for name in vars(base)}
        self.memory = {name: m for name, m in members.items() if isinstance(m, Memory)}
        self.parameters = {declared.name: declared for declared in self._parameters(members)}
        self.own_methods = tuple(
            name
            for name in (*cls.stages, "start")
            if unwrapped(getattr(cls, name)) is not unwrapped(getattr(self.stock, name))
        )
        self._compiled_in = self._reachable(self.own_methods) if self.is_compiled else []
        self._held: list[Any] = [None]
        self._as_read = self._as_it_stands()
        names = self.names_in(*self.own_methods)
        # Plain Python can be patched, and reach anything by ways that cannot be followed.
        observes = not self.is_compiled or "observe" not in self.own_methods or "observe" in names
        self.uses_trust = (self.is_bayesian and observes) or not names.isdisjoint(_TRUST)
        self.uses_assumptions = self.is_bayesian or not names.isdisjoint(_TRUST | _ASSUMPTIONS)
        self.reads_signals = self.uses_trust or "stayed" in names

    def member(self, name: str, after: type | None = None) -> Any:
        """What the user's classes call ``name``, from a class on as in ``super()``; or None."""
        order = self.cls.__mro__
        for base in order[order.index(after) + 1 if after in order else 0 :]:
            if name in vars(base):
                found = unwrapped(vars(base)[name])
                is_stock = found is unwrapped(getattr(self.stock, name, None))
                return found if base in self.bases and not is_stock else None
        return None

    def names_in(self, *methods: str) -> set[str]:
        """All that these methods mention, or any function that they can reach."""
        return {name for one in self._reachable(methods) for name in names_in(one.__code__)}

    def is_stale(self) -> bool:
        """Whether the class, or anything that is compiled into it, has been edited since."""
        return self._as_it_stands() != self._as_read

    def _as_it_stands(self) -> list[Any]:
        held = [value for base in self.bases for value in vars(base).values()]
        if len(held) != len(self._held) or not all(map(operator.is_, held, self._held)):
            self._held = held  # which is quicker to look through than to name
            self._members = {
                (base, name): value
                for base in self.bases
                for name, value in vars(base).items()
                if not name.startswith(("__", "_kept"))
            }
            self._arrays = [value for value in self._members.values() if hasattr(value, "dtype")]
            self._keys = {
                place: key_of(value) if isinstance(value, _CONSTANTS) else id(value)
                for place, value in self._members.items()
            }
        return [self._keys, *map(key_of, self._arrays), *map(constants_of, self._compiled_in)]

    def _reachable(self, methods: Iterable[str]) -> list[Any]:
        return reachable([f for name in methods for f in self._functions(name)], self._functions)

    def _functions(self, name: str) -> Iterator[Any]:
        for base in self.bases:
            found = unwrapped(vars(base).get(name))
            parts = (found.fget, found.fset) if isinstance(found, property) else (found,)
            for part in (getattr(part, "__func__", part) for part in parts):
                is_stock = part is unwrapped(getattr(self.stock, name, None))
                if isinstance(part, types.FunctionType) and not is_stock:
                    yield part

    def _parameters(self, members: dict[str, Any]) -> Iterator[Declaration]:
        for base in self.bases[::-1]:
            for name, hint in inspect.get_annotations(base).items():
                if name.startswith("_") or not isinstance(members.get(name), int | float):
                    continue
                if isinstance(hint, str):
                    hint = eval(hint, vars(sys.modules[base.__module__]))
                kind, *extras = get_args(hint) if hasattr(hint, "__metadata__") else (hint,)
                if kind in (float, int, bool):
                    domain = next((e for e in extras if hasattr(e, "clean")), _ANY[kind])
                    help = next((e for e in extras if isinstance(e, str)), f"{self.name}'s {name}")
                    yield Declaration(name, domain.clean(name, members[name]), domain, help)


def kind_of(cls: Any) -> Kind:
    """The same object until the class is edited, so that it is compiled only once."""
    if cls is None or "stages" in vars(cls):
        return PAPERS
    known: Kind | None = vars(cls).get("_kept", _Kept()).kind
    if known is None or known.is_stale():
        known = ClassKind(cls)
        cls._kept = _Kept(known)
    return known


class _Kept:
    """Lets a Kind live as long as its class, and stay behind when the class is pickled."""

    def __init__(self, kind: Kind | None = None) -> None:
        self.kind = kind

    def __reduce__(self) -> tuple[Any, ...]:
        return _Kept, ()


def unwrapped(member: Any) -> Any:
    """A stage's method as it was written, without the keeping of turns."""
    while hasattr(member, "_turn_in"):
        member = member.__wrapped__
    return member
