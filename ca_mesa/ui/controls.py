"""A control is the field for one parameter."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ca_mesa.domains import Domain, OneOf, OrNone, Series, Whole, as_name, refuse
from ca_mesa.ui import typed

SET, UNSET = ("any",), ("", "none", "0")  # for only_if
MAX_AGENTS, MAX_LINKS = 5000, 400_000
_LONGEST_TEXT = 100_000


@dataclass(frozen=True)
class Control:
    """Any allowed value may be typed. ``stops`` add a slider, and ``options`` make a menu."""

    name: str
    label: str
    stops: Sequence[float | str] = ()
    options: Mapping[str, str] = field(default_factory=dict)
    only_if: tuple[str, Sequence[str]] | None = None  # another control has one of these values
    start: str | None = None  # in place of the model's default
    most: int | None = None  # a cap below the model's own
    blank: str = "none"  # what having no value means
    group: str = ""  # named groups start folded
    cleared_by: str = ""  # another option of that menu makes this one's value meaningless
    reader: Callable[[str], Any] | None = None  # for a menu's text that is none of its options
    editor: Callable[[str], dict[str, Any]] | None = None  # more for the field to show

    def plain(self, text: str, domain: Domain) -> str:
        """The text as the command line would take it."""
        if self.options:
            return as_name(text) if as_name(text) in self.options else text
        if text.lower() in ("none", "off", self.blank):
            return "none"
        inner = domain.domain if isinstance(domain, OrNone) else domain
        if isinstance(inner, Series):
            return typed.plain_list(typed.plain_real(text) if inner.or_single else text)
        return typed.plain_whole(text) if domain.kind is int else typed.plain_real(text)

    def value(self, text: str, domain: Domain) -> Any:
        """A menu's text never reaches the model's own reader, which might take it for a path."""
        if len(text) > _LONGEST_TEXT:
            raise refuse(self.name, text, f"must be at most {_LONGEST_TEXT:,} characters")
        if not self.options:
            domain = _capped(domain, self.most) if self.most else domain
            return domain.clean(self.name, domain.parse(text))
        if self.reader and text not in self.options:
            return self.reader(text)
        return None if OneOf(tuple(self.options)).clean(self.name, text) == "none" else text


def _capped(domain: Any, most: int) -> Any:
    if isinstance(domain, Whole):
        return Whole(domain.least, most)
    inner = "domain" if hasattr(domain, "domain") else "number"
    return dataclasses.replace(domain, **{inner: _capped(getattr(domain, inner), most)})


def steps(least: float, most: float, step: float = 0.05) -> list[float]:
    return [round(least + i * step, 6) for i in range(round((most - least) / step) + 1)]


def in_words(names: Sequence[str]) -> dict[str, str]:
    """Options whose names are words enough."""
    return {name: name.replace("_", " ").capitalize() for name in names}
