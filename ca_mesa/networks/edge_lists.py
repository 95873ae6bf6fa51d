"""A list of edges, as typed or as a spreadsheet saves it: two names a row, then anything."""

import re
from collections import Counter
from typing import Any

from ca_mesa.networks.network import Network
from ca_mesa.tables import TextFile, number_in, plain_spelling

_ONE_WAY = (("from", "to"), ("watcher", "watched"), ("follower", "followed"))
_ENDS = (*_ONE_WAY, ("source", "target"), ("src", "dst"), ("ego", "alter"))
_HEADING = re.compile(
    r"(node|vertex|id|name|person|people|friend|actor|user|student|character|neighbou?r|sender|"
    r"receiver|origin|destination|start|end|head|tail|first|second|left|right|col|column|[uvijxy]|"
    r"from|to|source|target)s?([\W_]*(\d|[ab]|id|node|name))?",
    re.I,
)

Rows = list[tuple[int, list[str]]]


def read_edge_list(file: TextFile, directed: bool | None) -> Network:
    rows = file.rows()
    heading, (one, other), rows = _split_off_heading(file, rows)
    if len(heading) > 3 and heading[1:] == [cells[0].lower() for _, cells in rows]:
        raise file.error("this is a matrix; list one link a row instead, as from,to")
    number: dict[str, int] = {}
    edges = []
    for line, cells in rows:
        if [cell.lower() for cell in cells] == heading:
            continue
        if not (cells[one] and cells[other]):
            name = cells[one] or cells[other]
            advice = "for a node without links, write its name twice"
            raise file.error(
                f"a link needs two names, and this has {name or 'none'!r}; {advice}", line
            )
        edges.append([number.setdefault(cells[i], len(number)) for i in (one, other)])
    if not edges:
        raise file.error("there are no links; write two names on each line")
    _check_spelling(file, number)
    notes = ["weights and other columns ignored"] * (len(rows[0][1]) > 2)
    if directed is None:
        edges, directed = _with_direction(edges, heading, rows, (one, other))
        notes += ["for one-way links, head the columns from and to"] * (not directed)
    return Network.from_edges(_labels(list(number)), edges, directed, name=file.name, notes=notes)


def _split_off_heading(file: TextFile, rows: Rows) -> tuple[list[str], tuple[int, int], Rows]:
    """The heading in lower case, the two columns of names, and the rows below."""
    for at, (_, cells) in enumerate(rows[:20]):
        heading = [cell.lower() for cell in cells]
        for one, other in _ENDS:
            if one in heading and other in heading:
                return heading, (heading.index(one), heading.index(other)), rows[at + 1 :]
    titles = next(
        (at for at, (_, cells) in enumerate(rows) if sum(map(bool, cells)) > 1), len(rows)
    )
    rows = rows[titles:]
    if len(rows) < 2:
        return [], (0, 1), rows
    (line, first), rest = rows[0], rows[1:]
    left = int(not first[0] and len(first) > 2)  # row numbers, as R and pandas write them
    names, columns = first[left : left + 2], (left, left + 1)
    uses = Counter(cells[i] for _, cells in rest for i in columns)
    over_numbers = any(
        number_in(cell) is None and all(number_in(c[i]) is not None for _, c in rest)
        for i, cell in enumerate(first)
        if cell
    )
    recurs = any(uses[name] for name in names)
    if left or (not recurs and (over_numbers or all(map(_HEADING.fullmatch, names)))):
        return [cell.lower() for cell in first], columns, rest
    if not recurs and max(uses.values()) > 1 and all(number_in(name) is None for name in names):
        raise file.error(
            f"{' and '.join(map(repr, names))} appear nowhere else, so this may be a heading or a "
            "link; head the columns source and target, or from and to for one-way links",
            line,
        )
    return [], columns, rows


def _with_direction(
    edges: list[list[int]], heading: list[str], rows: Rows, columns: tuple[int, int]
) -> tuple[list[list[int]], bool]:
    if "type" in heading:  # as Gephi writes it
        kinds = [cells[heading.index("type")].lower() for _, cells in rows]
        if set(kinds) <= {"directed", "undirected"} and len(kinds) == len(edges):
            if "directed" not in kinds:
                return edges, False
            back = [e[::-1] for e, kind in zip(edges, kinds, strict=True) if kind == "undirected"]
            return edges + back, True
    return edges, bool(heading) and tuple(heading[i] for i in columns) in _ONE_WAY


def _check_spelling(file: TextFile, names: dict[str, int]) -> None:
    """Ann and ann, or 7 and 7.0, may be one node or two. A single letter's case is meant."""
    seen: dict[str, str] = {}
    for name in names:
        other = seen.setdefault(plain_spelling(name), name)
        if len(name + other) > 2 and other != name:
            raise file.error(f"{name!r} and {other!r} would be two nodes; write them alike")


def _labels(names: list[str]) -> tuple[Any, ...]:
    """Whole numbers stay numbers, unless that would change how one is written."""
    if all(re.fullmatch(r"0|[1-9]\d{0,17}", name) for name in names):
        return tuple(map(int, names))
    return tuple(names)
