"""An adjacency matrix in a table, with or without names above it and beside it."""

import re
from collections import Counter
from typing import Any

import numpy as np

from ca_mesa.networks.formats.matrix_shapes import (
    are_stock,
    check_not_two_mode,
    is_named_alike,
    name_keys,
    square_margins,
)
from ca_mesa.networks.formats.names import tie_values
from ca_mesa.networks.formats.ties import Ties, matrix_ties, plain
from ca_mesa.networks.options import Reading
from ca_mesa.tables.cells import heading_key, is_total
from ca_mesa.tables.table import Table

_ID = re.compile(r"|id|name|node|actor|person|\w+_id")


def read_matrix(table: Table, reading: Reading) -> Ties | None:
    """None if the table is surely no matrix, and no option says that it is."""
    if reading.layout is None and table.width < min(len(table) - 1, 3):
        return None
    if not table.has_heading and table.may_lack_corner and table.codes[1:].all():
        shifted = table.with_corner()
        if table.texts.any_words(table.codes[0]) or shifted.row(0) == shifted.column(0):
            table = shifted
    values = tie_values(table)[table.codes]
    if reading.layout == "two_mode_matrix":
        return _two_mode(table, values, reading)
    is_named = is_named_alike(table, values, reading)
    margins = (1, 1) if is_named else square_margins(table, values, reading)
    if margins is None and reading.layout:
        shape = f"{len(table):,} rows of {table.width:,} cells"
        raise table.error(f"{shape} are no square matrix, and their names do not match")
    if margins is None:
        check_not_two_mode(table, values)
        return None
    top, left = margins
    if reading.heading is not None and top == (reading.heading == "no"):
        raise table.error(f"as a matrix, its first row is {'a' if top else 'no'} heading")
    if not top and not (table.codes[:, left:] + np.eye(len(table))).all():
        raise table.error("a matrix without a heading needs a 0 in each empty cell")
    inner = values[top:, left:]
    names, places = _nodes(table, top, left, is_named)
    own = np.flatnonzero(places < len(inner))
    inner[places[own], own] = np.nan_to_num(inner[places[own], own])  # a diagonal holds anything
    pairs, weights, notes = _marked(table, inner, top, left)
    pairs[:, 1] = places[pairs[:, 1]]
    if reading.least_weight is None:
        _check_not_full(table, weights[pairs[:, 0] != pairs[:, 1]], len(names))
    return matrix_ties(names, None, pairs, weights, notes)


def _nodes(table: Table, top: int, left: int, is_named: bool) -> tuple[list[str], Any]:
    """The nodes' names, with the rows' first, and each column's place among them."""
    rows = _names(table, table.column(0)[top:]) if left else []
    columns = _names(table, table.row(0)[left:]) if top else []
    if is_named:
        nodes = dict(zip(name_keys(rows), rows, strict=True))
        for key, name in zip(name_keys(columns), columns, strict=True):
            nodes.setdefault(key, name)
        place = {key: at for at, key in enumerate(nodes)}
        return list(nodes.values()), np.array([place[key] for key in name_keys(columns)])
    numbers = [str(at + 1) for at in range(len(table) - top)]
    telling = [names for names in (rows, columns) if not are_stock(names)]
    return next(filter(None, [*telling, rows, columns, numbers])), np.arange(len(numbers))


def _check_not_full(table: Table, weights: Any, n_nodes: int) -> None:
    """Distances, correlations and ratings need a threshold."""
    if len(weights) == n_nodes * (n_nodes - 1) > 2 and weights.min() < weights.max():
        steps = np.quantile(weights, [0.9, 0.75, 0.5, 0], method="higher")
        shares = {plain(s): f"{(weights >= s).mean():.0%} of pairs are linked" for s in steps}
        raise table.doubt("every pair has a weight, so all would be linked", "least_weight", shares)


def _two_mode(table: Table, values: Any, reading: Reading) -> Ties:
    corner, *others = table.row(0)
    has_heading = not corner or np.isnan(values[0, 1:]).any()
    has_heading |= len(others) > 1 and len(set(others)) == len(others) and are_stock(others)
    top = int(has_heading if reading.heading is None else reading.heading != "no")
    firsts = table.column(0)[top:]
    is_numbered = len(set(firsts)) == len(firsts) and (
        bool(top and _ID.fullmatch(heading_key(corner))) or (len(firsts) > 2 and are_stock(firsts))
    )
    left = int(np.isnan(values[top:, 0]).any() or is_numbered)
    inner = values[top:, left:]
    rows, columns = ([str(i + 1) for i in range(n)] for n in inner.shape)
    rows = _names(table, firsts) if left else rows
    columns = _names(table, table.row(0)[left:]) if top else columns
    return matrix_ties(rows, columns, *_marked(table, inner, top, left))


def _names(table: Table, names: list[str]) -> list[str]:
    if "" in names:
        raise table.error("a row or a column of the matrix has no name")
    if len(set(names)) < len(names):
        twice = Counter(names).most_common(1)[0][0]
        raise table.error(f"two rows, or two columns, are called {twice!r}")
    if names and is_total(names[-1]):
        raise table.error(f"{names[-1]!r} would be a node; delete the totals")
    return names


def _marked(table: Table, inner: Any, top: int, left: int) -> tuple[Any, Any, list[str]]:
    """The places and the values of the cells that are not 0."""
    codes = table.codes[top:, left:]
    if len(wrong := np.argwhere(np.isnan(inner))):
        row, column = wrong[0]
        reason = f"{table.texts[codes[row, column]]!r} is in a matrix, and is no number"
        raise table.error(reason, table.lines[top + row])
    is_unknown = table.texts.are_missing[codes] & (codes != 0)
    n_unknown = is_unknown.sum() - np.trace(is_unknown)
    notes = [f"missing values taken for no link: {n_unknown:,}"] * bool(n_unknown)
    return np.argwhere(inner), inner[inner != 0], ["read as a matrix", *notes]
