"""The values that a setting may take, and the one line that refuses any other."""

import difflib
import math
import numbers
import re
import reprlib
from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import dataclass
from typing import Any, Protocol


class ParameterError(ValueError):
    """A setting that cannot run. The message is one line: name, value, and what is allowed.

    Attributes:
        field: The setting at fault, or None if no single one is.
        index: The place in that setting's list or table, or () for the whole of it.
        reason: The message without the name and the value.

    >>> try:
    ...     Series(Real(0, 1), "chooser").clean("epsilon", [0.5, 2])
    ... except ParameterError as error:
    ...     error.field, error.index, error.reason
    ('epsilon', (1,), 'must be a number in [0, 1]')
    """

    def __init__(
        self,
        message: str,
        *,
        field: str | None = None,
        index: tuple[int, ...] = (),
        reason: str | None = None,
    ) -> None:
        super().__init__(message)
        self.field, self.index, self.reason = field, index, reason or message

    def with_context(self, before: str = "", after: str = "") -> "ParameterError":
        """The same error of the same field, with more words around its message."""
        message, reason = f"{before}{self}{after}", self.reason + after
        return type(self)(message, field=self.field, index=self.index, reason=reason)


class Ignored(ParameterError):
    """A setting that would change nothing. The run is the same with ``field`` left out."""


def without_ignored(check: Callable[..., object], settings: Mapping[str, Any]) -> dict[str, Any]:
    """The settings of the same run, less those that ``check`` refuses as changing nothing."""
    try:
        check(**settings)
    except Ignored as error:
        if error.field not in settings:
            raise
        return without_ignored(check, {n: v for n, v in settings.items() if n != error.field})
    return dict(settings)


def refuse(
    name: str, value: object, reason: str, kind: type[ParameterError] = ParameterError
) -> ParameterError:
    """The error to raise for the setting ``name``, which has ``value``."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    shown = " ".join(reprlib.repr(value).split())
    message = f"{name}={shown[:77] + '...' if shown[80:] else shown}: {reason}"
    return kind(message, field=name, reason=reason)


class Domain(Protocol):
    """The values that a parameter may take. ``str()`` says them in words."""

    @property
    def kind(self) -> type:
        """The type of its column in a table."""

    def clean(self, name: str, value: Any) -> Any:
        """The value in its plain Python form, or a ParameterError."""

    def parse(self, text: str) -> Any:
        """What the text stands for. Text that means nothing is left for ``clean`` to refuse."""


def _is_number(value: object) -> bool:
    return isinstance(value, numbers.Real) and not isinstance(value, bool)


def _parse_number(text: str) -> int | float | str:
    for kind in (int, float):
        try:
            return kind(text)
        except ValueError:
            continue
    return text


@dataclass(frozen=True)
class Whole:
    """The whole numbers from ``least`` to ``most``, as the values that a parameter may take.

    >>> Whole(1, 9).clean("patience", 3.0)
    3
    """

    least: int
    most: int
    kind = int

    def __str__(self) -> str:
        return f"a whole number from {self.least:,} to {self.most:,}"

    def clean(self, name: str, value: Any) -> int:
        if not (_is_number(value) and self.least <= value <= self.most and value == int(value)):
            raise refuse(name, value, f"must be {self}")
        return int(value)

    def parse(self, text: str) -> Any:
        return _parse_number(text)


@dataclass(frozen=True)
class Real:
    """The numbers from ``least`` to ``most``. A round bracket in ``ends`` leaves that end out.

    >>> print(Real(0, 1, "(]"))
    a number in (0, 1]
    """

    least: float
    most: float
    ends: str = "[]"
    kind = float

    def __str__(self) -> str:
        return f"a number in {self.ends[0]}{self.least:g}, {self.most:g}{self.ends[1]}"

    def clean(self, name: str, value: Any) -> float:
        if not (_is_number(value) and self._holds(value)):
            raise refuse(name, value, f"must be {self}")
        return float(value)

    def holds_all(self, items: tuple[Any, ...]) -> bool:
        """A quick yes for a long list of plain floats. A no only means that each needs a look."""
        if set(map(type, items)) != {float} or math.isnan(sum(items)):
            return False
        return self._holds(min(items)) and self._holds(max(items))

    def _holds(self, value: Any) -> bool:
        return bool(
            self.least < value < self.most
            or (value == self.least and self.ends[0] == "[")
            or (value == self.most and self.ends[1] == "]")
        )

    def parse(self, text: str) -> Any:
        return _parse_number(text)


@dataclass(frozen=True)
class YesOrNo:
    kind = bool

    def __str__(self) -> str:
        return "true or false"

    def clean(self, name: str, value: Any) -> bool:
        if isinstance(value, str | Iterable) or value not in (True, False):
            raise refuse(name, value, f"must be {self}")
        return bool(value)

    def parse(self, text: str) -> Any:
        return {"true": True, "yes": True, "false": False, "no": False}.get(as_name(text), text)


@dataclass(frozen=True)
class OneOf:
    options: tuple[str, ...]
    kind = str

    def __str__(self) -> str:
        return f"one of {', '.join(self.options)}"

    def clean(self, name: str, value: Any) -> str:
        if not isinstance(value, str) or value not in self.options:
            raise refuse(name, value, f"must be {self}")
        return str(value)

    def parse(self, text: str) -> Any:
        return as_name(text)


@dataclass(frozen=True)
class WordOrNumber:
    words: OneOf
    number: Whole
    kind = str

    def __str__(self) -> str:
        return f"{self.words}, or {self.number}"

    def clean(self, name: str, value: Any) -> Any:
        try:
            return (self.words if isinstance(value, str) else self.number).clean(name, value)
        except ParameterError:
            raise refuse(name, value, f"must be {self}") from None

    def parse(self, text: str) -> Any:
        return int(text) if text.strip().isdecimal() and len(text) < 20 else as_name(text)


@dataclass(frozen=True)
class OrNone:
    domain: Domain

    @property
    def kind(self) -> type:
        return self.domain.kind

    def __str__(self) -> str:
        return str(self.domain)

    def clean(self, name: str, value: Any) -> Any:
        return None if value is None else self.domain.clean(name, value)

    def parse(self, text: str) -> Any:
        return None if text.strip().lower() == "none" else self.domain.parse(text)


@dataclass(frozen=True)
class Series:
    """A list with one value for each ``unit``. With ``or_single``, one value may stand for all."""

    domain: Domain
    unit: str
    or_single: bool = False

    @property
    def kind(self) -> type:
        return self.domain.kind if self.or_single else str

    @property
    def is_per_node(self) -> bool:
        return self.unit == "chooser"

    def __str__(self) -> str:
        if self.or_single:
            return f"{self.domain}, or a list with one per {self.unit}"
        return f"a list with {self.domain} per {self.unit}"

    def clean(self, name: str, value: Any) -> Any:
        if self.is_per_node and is_labelled(value):
            raise refuse(name, value, "must be a list here, in the order of the network's nodes")
        if hasattr(value, "tolist"):
            value = value.tolist()
        if isinstance(value, Mapping | Set):
            raise refuse(name, value, f"must be {self}")
        if isinstance(value, str) or not isinstance(value, Iterable):
            if self.or_single:
                return self.domain.clean(name, value)
            raise refuse(name, value, f"must be {self}")
        if not (items := tuple(value)):
            raise refuse(name, value, f"must be {self}")
        if isinstance(self.domain, Real) and self.domain.holds_all(items):
            return items
        return tuple(self._clean_item(name, at, item) for at, item in enumerate(items))

    def _clean_item(self, name: str, at: int, item: Any) -> Any:
        try:
            return self.domain.clean(f"{name}[{at}]", item)
        except ParameterError as error:
            error.field, error.index = name, (at, *error.index)
            raise

    def parse(self, text: str) -> Any:
        items = [self.domain.parse(item) for item in text.split(",")]
        return items[0] if self.or_single and len(items) == 1 else items


def is_labelled(values: object) -> bool:
    """Whether these values come with names, as in a dict or a pandas Series."""
    return hasattr(values, "items")


def as_name(text: str) -> str:
    """Letter case, hyphens and spaces do not matter in a name."""
    return re.sub(r"[-/ ]", "_", text.strip().lower())


def as_text(value: Any) -> str:
    """A value as it is typed on the command line, which its domain's ``parse`` reads back."""
    if type(value) is tuple:
        return ",".join(map(as_text, value))
    return "none" if value is None else str(value)


def check_names(given: Iterable[str], known: Iterable[str], kind: str = "parameter") -> None:
    known = list(known)
    for name in given:
        if name not in known:
            close = difflib.get_close_matches(str(name).lower(), known, n=1)
            advice = f"did you mean {close[0]}?" if close else f"choose from {', '.join(known)}"
            raise ParameterError(f"unknown {kind} {name!r}: {advice}", field=str(name))
