"""How results show in a notebook. Nothing here imports IPython, which calls these methods."""

import html
from collections.abc import Mapping, Sequence
from typing import Any

_CELL = 'style="text-align: left"'


def as_html(*parts: Any) -> str:
    """Text becomes a paragraph, a mapping a table of two columns, and a DataFrame a table.

    Text stays text: neither its tags nor its dollars mean anything to Jupyter.
    """
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(map(_part, parts))}</div>'


def _part(part: Any) -> str:
    if isinstance(part, str):
        return f"<p>{html.escape(part)}</p>"
    if not isinstance(part, Mapping):
        return str(part.to_html(index=False, border=0))
    rows = (
        f"<tr><th {_CELL}>{html.escape(label)}</th><td {_CELL}>{html.escape(value)}</td></tr>"
        for label, value in part.items()
    )
    return f"<table>{''.join(rows)}</table>"


class ShownAsText:
    """A notebook shows ``str()`` of this, and not ``repr()``."""

    def __init_subclass__(cls) -> None:
        # IPython prefers a dataclass's own __repr__ to a method that it only inherits.
        cls._repr_pretty_ = ShownAsText._repr_pretty_  # type: ignore[method-assign]

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


class Text(ShownAsText, str):
    """Lines that a notebook shows as they would print, with no quotes around them."""


class Summary(Text):
    """Some sentences and then labelled values: as text, or in a notebook as a table."""

    _parts: tuple[Any, ...]

    @classmethod
    def of(cls, sentences: Sequence[str], rows: Mapping[str, str]) -> "Summary":
        lines = (f"  {label:<25}{value}" for label, value in rows.items())
        summary = cls("\n".join([*sentences, "", *lines]))
        summary._parts = (*sentences, rows)
        return summary

    def _repr_html_(self) -> str:
        return as_html(*self._parts)
