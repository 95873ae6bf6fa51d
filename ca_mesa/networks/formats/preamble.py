"""What stands around a table's data: comments, what they declare, and titles."""

import re
from dataclasses import dataclass

import numpy as np

from ca_mesa.networks.formats.headings import known_ends
from ca_mesa.networks.formats.names import used
from ca_mesa.networks.formats.ties import Says
from ca_mesa.networks.options import Reading, meanings
from ca_mesa.tables.cells import COMMENT_MARKS
from ca_mesa.tables.table import Table

_KONECT = re.compile(r"%\s*(sym|asym|bip)\b.*(?:\n%\s*(\d+) (\d+)(?: (\d+))?\s*$)?", re.M)
_DIRECTED = re.compile(
    r"^[^\w\n]*(un)?directed[^\w\n]*$|"
    r"(?<!not )(?<!not a )(?<!-)\b(un)?directed (?:\w+ ){0,2}(?:graph|network)",
    re.I | re.M,
)
_SNAP_COUNT = re.compile(r"Nodes: \d+ Edges: (\d+)")
_ROWS_OF_TITLES = 20


@dataclass(frozen=True)
class Declared:
    """What the comments of SNAP, KONECT and networkx say of the rows below them."""

    says: Says = Says.NOTHING
    layout: str | None = None
    is_bare: bool = False  # no heading; two names a row, and then a weight
    n_links: int = 0
    n_nodes: tuple[int, int] = (0, 0)
    heading: tuple[str, ...] = ()


def without_comments(table: Table, reading: Reading) -> tuple[Table, Declared]:
    texts, rows = table.texts, np.arange(len(table))
    firsts = table.codes[rows, (table.codes != 0).argmax(axis=1)]
    marked = texts.are_marked[firsts]
    if table.has_heading or reading.comments == "no" or not marked.any():
        return table, Declared()
    plain = table[~marked].without_blanks()
    if reading.comments is None:
        is_name = used(table, plain.codes)
        is_name |= used(table, table.codes[marked, 1:]) & texts.matching(r"^[#%][\pL\pN]")
        known = set(table.spelt(np.flatnonzero(is_name & ~texts.are_numbers)))
        known |= set(table.spelt(table.codes[marked][is_name[table.codes[marked]]]))
        is_numeric = len(plain) > 1 and not texts.any_words(plain.codes[1:, :2])
        for at in np.flatnonzero(marked).tolist():
            marked[at] = _is_comment(table, at, plain.width or table.width, known, is_numeric)
    above = [
        [c for c in table.row(at) if c] for at in range(int(np.argmin(np.append(marked, False))))
    ]
    return table[~marked].without_blanks(), _declared(above, plain.width)


def _is_tag(text: str) -> bool:
    return text.startswith(COMMENT_MARKS) and text[1:2].isalnum()


def _is_comment(table: Table, at: int, width: int, known: set[str], is_numeric: bool) -> bool:
    """A row is data if its first cell is a name elsewhere, and in doubt if it could be."""
    first, *rest = [cell for cell in table.row(at) if cell]
    if first == "#" and not at and table.separator != " " and len(rest) + 1 == width > 2:
        return False  # the heading of row numbers
    if not rest or len(rest) >= width or len(first) == 1:
        return True
    if first in known:
        return False
    is_struck_out = first[1:].strip() in known and not _is_tag(first)
    if is_numeric or is_struck_out or known_ends([first[1:], *rest]):
        return True
    if rest[0] in known or (_is_tag(first) and table.separator != " "):
        reason = f"{first!r} may be a name, or start a comment"
        raise table.doubt(reason, "comments", meanings("comments"), table.lines[at])
    return True


def _declared(above: list[list[str]], width: int) -> Declared:
    text = "\n".join(map(" ".join, above))
    if konect := _KONECT.match(text):
        return Declared(
            Says.ONE_WAY if konect[1] == "asym" else Says.TWO_WAY,
            "two_mode_edges" if konect[1] == "bip" else "edges",
            is_bare=True,
            n_links=int(konect[2] or 0),
            n_nodes=(int(konect[3] or 0), int(konect[4] or konect[3] or 0)),
        )
    ways = {bool(one or other) for one, other in _DIRECTED.findall(text)}
    says = Says.NOTHING if len(ways) != 1 else Says.TWO_WAY if ways.pop() else Says.ONE_WAY
    last = [cell for cell in (above[-1][0].lstrip("#% "), *above[-1][1:]) if cell] if above else []
    last = last[0].split() if len(last) == 1 else last
    count = _SNAP_COUNT.search(text)
    return Declared(
        says,
        "lists" if re.search(r"^# GMT ", text, re.M) else None,
        n_links=int(count[1]) if count else 0,
        heading=tuple(last) if len(last) == width and known_ends(last) else (),
    )


def without_titles(table: Table) -> tuple[Table, list[str]]:
    """A title has no number and no name from below, and is unlike the rows in its length."""
    filled = np.count_nonzero(table.codes, axis=1)
    count = 0
    for at in range(min(len(table) - 1, _ROWS_OF_TITLES)):
        own, below = table.codes[at][table.codes[at] != 0], filled[at + 1 :]
        is_short = len(own) == 1 < below.max() or len(own) < below[-len(below) // 2 :].min() - 1
        is_long = table.separator == " " and len(own) > below.max() > 1
        if not (is_short or is_long) or known_ends(table.row(at)):
            break
        words = own[~table.texts.are_numbers[own]]
        is_heading = len(own) >= table.width - 1 > 1 and not is_long
        if is_heading or not len(words) or used(table, table.codes[at + 1 :])[words].any():
            break
        count = at + 1
    return table[count:].without_blanks(), [f"title rows skipped: {count}"] * bool(count)
