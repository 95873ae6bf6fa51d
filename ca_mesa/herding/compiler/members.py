"""What each name means in the compiled methods of one class."""

import functools
import itertools
import types
from typing import Any, NamedTuple

import numpy as np
from numba.core.errors import TypingError

from ca_mesa.compiled.arithmetic import REASON
from ca_mesa.compiled.casts import int64
from ca_mesa.compiled.kernels import inlined
from ca_mesa.compiled.loops import frozen, part
from ca_mesa.compiled.translation import SETTER, Translator
from ca_mesa.herding import readings
from ca_mesa.herding.compiler import stock
from ca_mesa.herding.compiler.handles import (
    MODEL,
    OTHER,
    SELF,
    Choosers,
    Handle,
    is_live,
    make,
)
from ca_mesa.herding.kinds import ClassKind, unwrapped
from ca_mesa.herding.state import ABSENT

_NUMBERS = itertools.count()
_u = np.uint64  # an index that needs no check for being negative


class Sequence(NamedTuple):
    count: Any
    item: Any


class Members:
    def __init__(self, kind: ClassKind) -> None:
        self.kind, self.number = kind, next(_NUMBERS)
        self.label = f"{kind.cls.__name__}#{self.number}"
        self.tables: set[str] = set()  # those that it reads of others
        self.translator = Translator(self._alias_in_super, self._member_of)
        self._in_super: dict[str, tuple[type, str]] = {}
        self.find = functools.cache(self._find)
        self.sequence = functools.cache(self._sequence)

    def _find(self, role: str, name: str) -> tuple[Any, bool]:
        """A compiled function of the handle, and whether it is a method."""
        kind = self.kind
        after, name = self._in_super.get(name, (None, name))
        if name.endswith(SETTER):
            return self._setter(role, name.removesuffix(SETTER)), True
        if linked := self._link(role, name):
            return linked, False
        if role != MODEL and (name in kind.numbers or name in kind.arrays):
            return self._getter(name, role), False
        own = kind.member(name, after) if role == SELF else None
        if isinstance(own, property):
            return self.translator.translate(own.fget), False
        if isinstance(own, types.FunctionType):
            return self.translator.translate(own), True
        if isinstance(own, staticmethod):
            plain = self.translator.translate(own.__func__)
            return inlined(lambda _, *arguments: plain(*arguments)), True
        if own is not None:
            return inlined(lambda _: own), False
        home = {SELF: stock.OwnChooser, OTHER: stock.AnyChooser, MODEL: stock.Model}[role]
        if name.startswith("_") or not hasattr(home, name):
            links = ["choosers"] if role == MODEL else ["model", "neighbours"]
            known = [*links, *(n for n in dir(home) if not n.startswith("_"))]
            known += [*kind.numbers, *kind.arrays] * (role != MODEL)
            raise TypingError(
                f"{REASON}{role} has no {name} here. It has {', '.join(sorted(known))}"
            )
        if role == OTHER and name in stock.TABLES:
            self.tables.add(stock.TABLES[name])
        member = getattr(home, name)
        return inlined(getattr(member, "fget", member)), not isinstance(member, property)

    def _link(self, role: str, name: str) -> Any:
        """The attributes that lead to other handles."""
        kind: Any
        if role == MODEL:
            kind = Choosers(self, True) if name == "choosers" else None
        else:
            kind = {"model": Handle(self, MODEL), "neighbours": Choosers(self, False)}.get(name)
        return kind and inlined(lambda h: make(kind, h._state, h._index, h._viewer))

    def _sequence(self, is_everyone: bool) -> Sequence:
        other = Handle(self, OTHER)

        def count(choosers):  # type: ignore[no-untyped-def]
            s, i = choosers._state, _u(choosers._index)
            if is_everyone:
                return s.n_choosers
            return int64(s.watched_starts[i + _u(1)]) - int64(s.watched_starts[i])

        def item(choosers, at):  # type: ignore[no-untyped-def]
            s, index = choosers._state, at
            if not is_everyone:
                index = int64(s.watched[_u(s.watched_starts[_u(choosers._index)] + at)])
            return make(other, s, index, choosers._viewer)

        return Sequence(inlined(count), inlined(item))

    def _getter(self, name: str, role: str) -> Any:
        kind, is_array = self.kind, name in self.kind.arrays
        field, (first, per_object) = [*kind.numbers, *kind.arrays].index(name), self._place(name)
        convert = {int: np.int64, bool: np.bool_}.get(kind.type_of(name), np.float64)
        missing = f"a chooser of another kind has no {name}"

        def own_number(h):  # type: ignore[no-untyped-def]
            return convert(h._state.memory[_u(h._index), first])

        def own_array(h):  # type: ignore[no-untyped-def]
            s = h._state
            return part(s.memory[_u(h._index)], first + per_object * s.n_objects, s.n_objects)

        @inlined
        def find(h: Any) -> Any:
            s, i, n_kinds = h._state, _u(h._index), len(h._state.confidence_column)
            column = s.columns[(field * n_kinds + s.kind_of[h._viewer]) * n_kinds + s.kind_of[i]]
            if column == ABSENT:
                raise AttributeError(missing)
            return (s.memory[i] if is_live(h) else s.shown_memory[i]), column

        def others_number(h):  # type: ignore[no-untyped-def]
            row, column = find(h)
            return convert(row[column])

        def others_array(h):  # type: ignore[no-untyped-def]
            row, column = find(h)
            return frozen(part(row, column, h._state.n_objects))

        if role == SELF:
            return inlined(own_array if is_array else own_number)
        self.tables.add("memory")
        return inlined(others_array if is_array else others_number)

    def _setter(self, role: str, name: str) -> Any:
        kind, own = self.kind, self.kind.member(name)
        if role != SELF:
            raise TypingError(f"{REASON}a turn may change only its own chooser, not {role}")
        if isinstance(own, property) and own.fset:
            return self.translator.translate(own.fset)
        if name in vars(stock.Setters):
            return inlined(getattr(stock.Setters, name))
        if name not in kind.memory:
            what = "is a parameter" if name in kind.parameters else "is not declared"
            advice = f"to remember it, write `{name} = per_chooser(0.0)` or per_object in the class"
            raise TypingError(f"{REASON}{name} {what}: {advice}")
        column, getter = self._place(name)[0], self.find(SELF, name)[0]
        is_whole, is_flag = kind.type_of(name) is int, kind.type_of(name) is bool
        is_confidence = name == "confidence"

        def set_array(h, value):  # type: ignore[no-untyped-def]
            getter(h)[:] = value

        def set_number(h, value):  # type: ignore[no-untyped-def]
            if is_whole:
                readings.check_whole(value)
            if is_confidence:
                readings.check_confidence(value)
            h._state.memory[_u(h._index), column] = 1.0 * (value != 0) if is_flag else value

        return inlined(set_array if name in kind.arrays else set_number)

    def _place(self, name: str) -> tuple[int, int]:
        """Its first column is the first, plus the second for each object."""
        first = self.kind.column(name, 0)
        return first, self.kind.column(name, 1) - first

    def _alias_in_super(self, owner: type, name: str) -> str:
        alias = f"{name} above {owner.__name__} {id(owner)}"
        self._in_super[alias] = owner, name
        return alias

    def _member_of(self, cls: type, name: str) -> Any:
        """As in ``Chooser.choose(self)``."""
        member = unwrapped(getattr(cls, name))
        if member is unwrapped(getattr(self.kind.stock, name, None)):
            stocks = getattr(stock.OwnChooser, name, None)
            return inlined(stocks) if isinstance(stocks, types.FunctionType) else None
        return member
