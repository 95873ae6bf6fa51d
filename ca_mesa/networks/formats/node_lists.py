"""A row for each node, and then all whom it names: nominations, or an adjacency list."""

import itertools
import re
from collections import Counter

import numpy as np

from ca_mesa.networks.formats.headings import called, column_places
from ca_mesa.networks.formats.names import NOBODY, nodes_in, used
from ca_mesa.networks.formats.ties import Says, Ties, labels_of
from ca_mesa.networks.options import Reading
from ca_mesa.tables.table import Table

_FILLERS = frozenset(("0", "99", "999", "9999"))  # what surveys put in a place that is not used


def names_within(cell: str) -> list[str]:
    return [name.strip() for name in re.split(r"[,;]", cell)]


def read_node_lists(heading: list[str], body: Table, says: Says, reading: Reading) -> Ties:
    places = column_places(heading, body, reading) or _columns_of_names(heading, body)
    owners = set(body.column(places[0]))
    if not body.codes[:, places[0]].all():
        line = body.lines[body.codes[:, places[0]].argmin()]
        raise body.error("this row does not say whose list it is", line)
    cells = body.codes[:, places]
    several = body.texts.matching("[,;]") & ~used(body, cells[:, 0])
    if several[cells].any():
        rows = (
            [
                name
                for text in body.spelt(row)
                for name in ([text] if text in owners else names_within(text))
            ]
            for row in cells
        )
        lines, body = body.lines, Table.of(body.name, rows, unit=body.unit)
        body.lines[:], cells = lines, body.codes
    names, nodes = nodes_in(body, cells, reading, NOBODY | (_FILLERS - owners))
    rows_of, columns_of = np.nonzero((nodes[:, 1:] >= 0) & (nodes[:, :1] >= 0))
    pairs = np.column_stack([nodes[rows_of, 0], nodes[rows_of, columns_of + 1]])
    notes = ["read as a list for each node"]
    if rowless := len(set(names) - owners):
        notes.append(f"names without a row of their own: {rowless:,}")
    return Ties(labels_of(names), pairs, None, Says.BY_ROW if says is Says.NOTHING else says, notes)


def _columns_of_names(heading: list[str], body: Table) -> list[int]:
    """All of them, unless one under a heading seems to hold something else, such as age."""
    places = list(range(int(bool(heading) and heading[0] in ("", "#")), body.width))
    if not heading or len(places) < 3:
        return places
    owners = set(body.spelt(np.flatnonzero(used(body, body.codes[:, places[0]]))))
    stems = [re.sub(r"[\W\d_]+", "", cell.casefold()) for cell in heading]
    counts = Counter(stems)
    if len(counts) < len(stems):  # as friend 1, friend 2
        fitting = [place for place in places[1:] if counts[stems[place]] > 1]
    else:
        named = (map(names_within, body.column(place)) for place in places[1:])
        are_fitting = (any(map(owners.intersection, cells)) for cells in named)
        fitting = list(itertools.compress(places[1:], are_fitting))
    if fitting == places[1:]:
        return places
    odd = next(place for place in places[1:] if place not in fitting)
    values = {called(heading, places[0], *fitting): "only these hold names"} if fitting else {}
    values[called(heading, *places)] = "all do"
    raise body.doubt(f"the column {heading[odd]!r} may not hold names", "columns", values)
