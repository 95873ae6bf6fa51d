"""How to read a network's file, where the file leaves it open. Nothing heavy is imported."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ca_mesa.domains import OneOf, OrNone, Real, check_names, refuse
from ca_mesa.parameters import declarations, parameter

# Each option's values, and what they mean.
WORDS = {
    "layout": {
        "edges": "a row is a link",
        "matrix": "a row watches the columns that it marks",
        "lists": "a row is a node, then all whom it watches",
        "two_mode_matrix": "rows and columns are nodes of two kinds",
        "two_mode_edges": "a row links nodes of two kinds",
    },
    "direction": {
        "one_way": "the first watches the second",
        "two_way": "both watch each other",
        "reversed": "the second watches the first",
        "mutual": "only returned links count",
    },
    "heading": {
        "yes": "the first row is no link",
        "no": "the first row is data",
        "short": "it heads all columns but the first, as R writes it",
    },
    "missing": {"no_link": "it stands for nobody", "name": "it is a node's name"},
    "spelling": {"merge": "they are one node", "keep": "they are two"},
    "comments": {"yes": "such rows are skipped", "no": "a name may start with # or %"},
}


def meanings(option: str, *values: str) -> dict[str, str]:
    """Some of an option's values, or all of them, with what they mean."""
    return {value: WORDS[option][value] for value in values or WORDS[option]}


class ColumnNames:
    kind = str

    def __str__(self) -> str:
        return "two or more headings, or numbers from 1, with commas"

    def parse(self, text: str) -> Any:
        return text.split(",")

    def clean(self, name: str, value: Any) -> tuple[str, ...]:
        items = [str(item).strip() for item in value] if isinstance(value, Iterable) else []
        if len(items) < 2 or len(set(items) - {""}) < len(items):
            raise refuse(name, value, f"must be {self}")
        return tuple(items)


class PartName:
    kind = str

    def __str__(self) -> str:
        return "a name, or a number from 1"

    def parse(self, text: str) -> Any:
        return text

    def clean(self, name: str, value: Any) -> str:
        return str(value)


def _one_of(option: str, help: str) -> Any:
    return parameter(None, OrNone(OneOf(tuple(WORDS[option]))), help)


@dataclass(frozen=True, kw_only=True)
class Reading:
    """The answers to a reader's doubts. None leaves the matter to the file."""

    layout: str | None = _one_of("layout", "What a row of the network's file is")
    direction: str | None = _one_of("direction", "Who watches whom in the network's file")
    columns: tuple[str, ...] | None = parameter(
        None, OrNone(ColumnNames()), "The file's two columns of names, and perhaps one of weights"
    )
    least_weight: float | None = parameter(
        None, OrNone(Real(-1e300, 1e300)), "A tie of less weight is no link"
    )
    heading: str | None = _one_of("heading", "Whether the file's first row is a heading")
    part: str | None = parameter(
        None, OrNone(PartName()), "Which sheet or network, if the file has several"
    )
    missing: str | None = _one_of("missing", "What NA or a blank in place of a name is")
    spelling: str | None = _one_of("spelling", "What to do with names like Ann and ann")
    comments: str | None = _one_of("comments", "Whether every row that starts with # is a comment")

    @classmethod
    def checked(cls, **given: Any) -> Reading:
        """Any value may be given as text."""
        declared = declarations(cls)
        check_names(given, declared, "option")
        values = {}
        for name, value in given.items():
            domain = declared[name].domain
            values[name] = domain.clean(name, domain.parse(value) if type(value) is str else value)
        return cls(**values)

    def of_tables(self) -> dict[str, Any]:
        """The options that mean nothing in a format made for networks."""
        general = ("direction", "least_weight", "part")
        return {name: value for name, value in vars(self).items() if name not in general}
