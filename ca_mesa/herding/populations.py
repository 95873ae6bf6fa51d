"""The values of ``chooser_class``: who follows which rule. This module imports nothing heavy."""

from __future__ import annotations

import math
import sys
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from ca_mesa.class_files import load_class
from ca_mesa.domains import (
    Domain,
    OrNone,
    ParameterError,
    Real,
    Series,
    as_name,
    check_names,
    refuse,
)
from ca_mesa.herding.kinds import PAPERS, Kind, kind_of
from ca_mesa.herding.library import HOME, LIBRARY, library_class
from ca_mesa.parameters import Declaration

STOCK = LIBRARY[0]
_NAME = "chooser_class"


@dataclass(frozen=True)
class Mix:
    """Classes, or names of the library, with their shares of the choosers."""

    shares: tuple[tuple[Any, float], ...]

    def __str__(self) -> str:
        return ",".join(f"{kind_made_by(maker).name}={share!r}" for maker, share in self.shares)

    def head_counts(self, n_choosers: int) -> list[int]:
        """By largest remainder."""
        exact = [round(share * n_choosers, 6) for _, share in self.shares]
        counts = [math.floor(count) for count in exact]
        by_remainder = sorted(range(len(exact)), key=lambda at: counts[at] - exact[at])
        for at in by_remainder[: n_choosers - sum(counts)]:
            counts[at] += 1
        for (maker, share), count in zip(self.shares, counts, strict=True):
            if share and not count:
                reason = f"would leave no {kind_made_by(maker).name} among {n_choosers} choosers"
                raise refuse(_NAME, str(self), reason)
        return counts


class ChooserChoice:
    """A clean value is a maker, a Mix, a tuple with a maker each, or a dict of makers by node.

    A maker is a name of the library, a class, or a function of the model that makes a chooser.
    """

    kind = str

    def __str__(self) -> str:
        return (
            f"one of {', '.join(LIBRARY)}; a subclass of Chooser, or FILE.py:CLASS; "
            "or shares of them, as in copier=0.1,bayesian=0.9"
        )

    def parse(self, text: str) -> Any:
        """This runs no file: only ``clean`` does."""
        if "=" not in text or ".py:" in text.rpartition("=")[2]:
            return as_name(text) if as_name(text) in LIBRARY else text.strip()
        parts = [part.rpartition("=") for part in text.split(",")]
        shares = {self.parse(maker): Real(0, 1).parse(share) for maker, _, share in parts}
        if len(shares) < len(parts):
            raise refuse(_NAME, text, "names one kind twice")
        return shares

    def clean(self, name: str, value: Any) -> Any:
        if isinstance(value, str):
            if value in LIBRARY:
                return str(value)
            value = self.parse(value)
        if value is None or isinstance(value, Mix):
            return value or STOCK
        if hasattr(value, "to_dict"):  # a pandas Series, by node
            value = value.to_dict()
        if isinstance(value, str | type) or not isinstance(value, Iterable):
            return self._maker(value)
        if not isinstance(value, Mapping):
            return tuple(map(self._maker, value))
        if any(isinstance(maker, str) or callable(maker) for maker in value.values()):
            return {node: self._maker(maker) for node, maker in value.items()}
        return self._mix(value) if value else STOCK

    def _maker(self, value: Any) -> Any:
        if isinstance(value, str):
            if ".py:" in value:
                return self._maker(load_class(_NAME, value))
            if as_name(value) not in LIBRARY and value.isidentifier():
                try:
                    check_names([as_name(value)], LIBRARY, "chooser")
                except ValueError as error:
                    raise refuse(_NAME, value, str(error)) from None
            if as_name(value) in LIBRARY:
                return as_name(value)
        elif isinstance(value, type) and hasattr(value, "_is_bayesian"):
            home, _, name = value.__module__.rpartition(".")
            if "stages" in vars(value):
                return STOCK
            return name if home == HOME and name in LIBRARY else value
        elif callable(value) and not isinstance(value, type):
            return value
        raise refuse(_NAME, value, f"must be {self}")

    def _mix(self, given: Mapping[Any, Any]) -> Mix:
        try:
            values = Series(Real(0, 1), "class").clean(_NAME, list(given.values()))
        except ParameterError:
            raise refuse(_NAME, given, "must give each class its share, from 0 to 1") from None
        shares = list(zip(map(self._maker, given), values, strict=True))
        rest = round(1 - sum(share for _, share in shares), 9)
        if rest > 0 and STOCK not in dict(shares):
            shares.append((STOCK, rest))
        elif rest:
            raise refuse(_NAME, given, f"must be shares that add up to 1, not {1 - rest:g}")
        if len({kind_made_by(maker).name for maker, _ in shares}) < len(shares):
            raise refuse(_NAME, given, "must be shares of classes that have different names")
        return Mix(tuple(sorted(shares, key=lambda pair: kind_made_by(pair[0]).name)))


def makers_in(value: Any, n_choosers: int = sys.maxsize) -> list[Any]:
    """Each once, from a clean value."""
    if isinstance(value, Mix):
        return [maker for maker, _ in value.shares]
    if isinstance(value, dict):
        return list(dict.fromkeys([*value.values(), *[STOCK] * (len(value) < n_choosers)]))
    return list(dict.fromkeys(value)) if isinstance(value, tuple) else [value]


def kind_made_by(maker: Any) -> Kind:
    """Of a function, that is known only once it has made a chooser."""
    if isinstance(maker, str):
        return PAPERS if maker == STOCK else kind_of(library_class(maker))
    made = getattr(maker, "func", maker)  # of a functools.partial
    return kind_of(made) if hasattr(made, "_is_bayesian") else PAPERS


def kinds_in(value: Any, n_choosers: int = sys.maxsize) -> tuple[Kind, ...]:
    return tuple(dict.fromkeys(map(kind_made_by, makers_in(value, n_choosers))))


def class_parameters(given: Mapping[str, Any], taken: Container[str]) -> dict[str, Declaration]:
    """The classes' own. A name that they share is one parameter."""
    found: dict[str, list[Declaration]] = {}
    for kind in kinds_in(ChooserChoice().clean(_NAME, given.get(_NAME))):
        for name in given if kind.cls else ():
            is_number = isinstance(getattr(kind.cls, name, None), int | float)
            if is_number and name not in kind.parameters and name not in taken:
                reason = (
                    f"is no parameter of {kind.cls.__name__}: annotate it, as in `{name}: float`"
                )
                raise refuse(name, given[name], reason)
        for name, declared in kind.parameters.items():
            if name in taken or name in ("seed", "history"):
                reason = f"has a parameter {name}, and so has the model: give it another name"
                raise refuse(_NAME, kind.cls.__name__, reason)
            found.setdefault(name, []).append(declared)
    return {
        name: Declaration(
            name,
            first.default if all(other.default == first.default for other in others) else None,
            OrNone(Series(_in_all([first, *others]), "chooser", or_single=True)),
            first.help,
        )
        for name, (first, *others) in found.items()
    }


def _in_all(declared: list[Declaration]) -> Domain:
    domains = tuple(dict.fromkeys(one.domain for one in declared))
    return _InAll(domains) if domains[1:] else domains[0]


@dataclass(frozen=True)
class _InAll:
    domains: tuple[Domain, ...]

    @property
    def kind(self) -> type:
        return self.domains[0].kind

    def __str__(self) -> str:
        return " and ".join(map(str, self.domains))

    def clean(self, name: str, value: Any) -> Any:
        return [domain.clean(name, value) for domain in self.domains][0]  # noqa: RUF015

    def parse(self, text: str) -> Any:
        return self.domains[0].parse(text)
