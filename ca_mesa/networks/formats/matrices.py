"""An adjacency matrix in a table, with or without names above it and beside it."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ca_mesa.networks.formats.names import tie_values
from ca_mesa.networks.formats.ties import Says, Ties, labels_of, plain, sum_of, two_mode_labels
from ca_mesa.networks.options import Reading, meanings
from ca_mesa.tables import Doubt
from ca_mesa.tables.cells import heading_key, plain_spelling
from ca_mesa.tables.table import Table

_ID = re.compile(r"|id|name|node|actor|person|\w+_id")


def matrix_ties(
    rows: Sequence[str],
    columns: Sequence[str] | None,
    pairs: NDArray[Any],
    weights: Any,
    notes: Sequence[str] = (),
) -> Ties:
    """From the marked cells of any matrix. ``columns`` are given if they are other nodes."""
    if columns is not None:
        notes = [f"{len(rows):,} nodes of one kind and {len(columns):,} of another", *notes]
        pairs = pairs + np.array([0, len(rows)])
        return Ties(two_mode_labels(rows, columns), pairs, weights, Says.UNORDERED, notes)
    one, other = pairs.astype(np.int64).T
    is_half = (one <= other).all() or (one >= other).all()
    is_symmetric = np.array_equal(np.sort(one << 32 | other), np.sort(other << 32 | one))
    says = Says.BY_ROW if is_half or is_symmetric else Says.ONE_WAY
    return Ties(labels_of(rows), pairs, weights, says, notes)


def read_matrix(table: Table, reading: Reading) -> Ties | None:
    """None if the table is surely no matrix, and no option says that it is."""
    layout = reading.layout
    if layout is None and table.width < min(len(table) - 1, 3):
        return None
    if table.may_lack_corner and not table.has_heading and table.texts.any_words(table.codes[0]):
        table = table.with_corner()
    elif table.may_lack_corner and len(table) == table.width:
        shifted = table.with_corner()
        table = shifted if shifted.row(0)[1:] == shifted.column(0)[1:] else table
    values = tie_values(table)[table.codes]
    if layout == "two_mode_matrix":
        return _two_mode(table, values, reading)
    n_shared = len(set(_keys(table.row(0)[1:])) & set(_keys(table.column(0)[1:])) - {""})
    is_named = _is_named_alike(table, values, n_shared, layout is not None)
    top, left = (1, 1) if is_named else _margins(table, values)
    inner = values[top:, left:]
    is_square = inner.shape[0] == inner.shape[1] > 0
    if not is_named and not (is_square and (layout or _is_matrix(table, inner, top, left))):
        if layout:
            shape = f"{len(table)} rows of {table.width} cells"
            raise table.error(f"{shape} are no square matrix, and their names do not match")
        _check_two_mode(table, values)
        return None
    if reading.heading is not None and top == (reading.heading == "no"):
        raise table.error(f"as a matrix, its first row is {'a' if top else 'no'} heading")
    rows = _names(table, table.column(0)[top:]) if left else []
    columns = _names(table, table.row(0)[left:]) if top else []
    if is_named:
        keys = _keys(rows)
        names = rows + [
            c for c, key in zip(columns, _keys(columns), strict=True) if key not in keys
        ]
        place = {key: at for at, key in enumerate(_keys(names))}
        places = np.array([place[key] for key in _keys(columns)])
    else:
        names = rows if rows and not (columns and _are_stock(rows)) else columns
        names = rows or names if _are_stock(names) else names
        names, places = names or [str(i + 1) for i in range(len(inner))], np.arange(len(inner))
    own = np.flatnonzero(places < len(inner))
    inner[places[own], own] = np.nan_to_num(inner[places[own], own])  # a diagonal holds anything
    if not (top or left) and not (table.codes + np.eye(len(table), dtype=int)).all():
        raise table.error("a matrix without names needs a 0 in each empty cell")
    pairs, weights, notes = _marked(table, inner, top, left)
    pairs[:, 1] = places[pairs[:, 1]]
    proper = weights[pairs[:, 0] != pairs[:, 1]]
    is_full = len(proper) == len(names) * (len(names) - 1) > 2 and proper.min() < proper.max()
    if is_full and reading.least_weight is None:
        steps = np.quantile(proper, [0.9, 0.75, 0.5, 0], method="higher")
        shares = {plain(s): f"{(proper >= s).mean():.0%} of pairs are linked" for s in steps}
        raise table.doubt("every pair has a weight, so all would be linked", "least_weight", shares)
    return matrix_ties(names, None, pairs, weights, notes)


def _keys(names: list[str]) -> list[str]:
    """R turns the headings 7 and Ann Lee into X7 and Ann.Lee."""
    keys = [re.sub(r"^x(?=\d)", "", heading_key(plain_spelling(name))) or name for name in names]
    return keys if len(set(keys)) == len(set(names)) else names


def _are_stock(names: list[str]) -> bool:
    """As R and pandas number rows and columns that have no names."""
    numbers = [name.lstrip("VX") for name in names]
    return any(numbers == [str(start + i) for i in range(len(names))] for start in (0, 1))


def _is_named_alike(table: Table, values: Any, n_shared: int, is_told: bool) -> bool:
    """Whether the first row and the first column name the same nodes."""
    inner, texts = values[1:, 1:], table.texts
    has_words = texts.any_words(table.codes[0, 1:])
    is_filled = inner.size and np.isnan(inner).mean() <= 0.5 and inner.shape[1] > 1
    if n_shared == inner.shape[0] == inner.shape[1] > 0 and (is_filled or not table.codes[0, 0]):
        if texts.are_numbers[table.codes[0, 0]]:
            return n_shared > 3 and not np.diag(inner).any()
        if not (is_told or has_words) and n_shared <= 3 and np.diag(inner).any():
            raise _layout_doubt(table, "it may be a small matrix, or links with row numbers")
        return True
    if not (is_filled and n_shared >= max(2, min(inner.shape) / 2)):
        return False
    if not (has_words or is_told) or texts.are_numbers[table.codes[0, 0]]:
        return False
    if not is_told:
        rows, columns = table.column(0)[1:], table.row(0)[1:]
        shared = set(_keys(rows)) & set(_keys(columns))
        lone = [
            n
            for own in (columns, rows)
            for n, k in zip(own, _keys(own), strict=True)
            if k not in shared
        ]
        if lone:
            _marked(
                table,
                np.where(
                    np.isin(_keys(rows), list(shared))[:, None]
                    & np.isin(_keys(columns), list(shared)),
                    0,
                    inner,
                ),
                1,
                1,
            )
            reason = (
                f"it looks like a matrix, but {lone[0]!r} does not name both a row and a column"
            )
            raise table.doubt(
                f"{reason}; mend or delete it", "layout", {"matrix": "it is a node too"}
            )
    return True


def _margins(table: Table, values: Any) -> tuple[int, int]:
    """How many rows and columns of names would leave a square."""
    if len(table) != table.width:
        return (1, 0) if len(table) > table.width else (0, 1)
    has_words = np.isnan(values[0, 1:]).any() or np.isnan(values[1:, 0]).any()
    return (
        (1, 1) if has_words or (not table.codes[0, 0] and _are_stock(table.row(0)[1:])) else (0, 0)
    )


def _is_matrix(table: Table, inner: Any, top: int, left: int) -> bool:
    """Whether a square of numbers is surely a matrix, and not a short list of links."""
    n, off_diagonal = len(inner), inner[~np.eye(len(inner), dtype=bool)]
    margins = [table.row(0)[left:]] * top + [table.column(0)[top:]] * left
    if n < 2 or np.isnan(off_diagonal).mean() > 0.1 * (n > 3):
        return False
    if any(len(set(names) - {""}) < n for names in margins):
        return False
    diagonal = np.nan_to_num(np.diag(inner))
    is_binary, is_hollow = bool(np.isin(off_diagonal, (0, 1)).all()), not diagonal.any()
    is_symmetric = n > 2 and np.array_equal(inner, inner.T)
    if top and left:
        is_sure = any(map(_are_stock, margins)) and (
            margins[0][0] in ("V1", "X1") or (n > 2 and (is_hollow or is_symmetric))
        )
        is_likely = n > 3 or is_binary or is_hollow
    else:
        is_even = is_hollow or is_symmetric or (n > 4 and np.ptp(diagonal) == 0)
        is_sure = is_even and (n > 3 or (n == 3 and is_binary))
        is_likely = is_even or n > 3 or (is_binary and n == 3)
    if is_likely and not is_sure:
        raise _layout_doubt(table, f"its {n} rows of {n} numbers may be a matrix")
    return bool(is_sure)


def _check_two_mode(table: Table, values: Any) -> None:
    """In a list of links the second column names nodes, so it is not full of zeros."""
    inner = values[1:, 1:] if len(table) > 1 else values[:, 1:]
    if inner.shape[1] < 2 or np.isnan(inner).any():
        return
    below = table.codes[-len(inner) :]
    has_words = not table.texts.are_numbers[below[:, 0]].any()
    is_sparse = (inner[:, 0] == 0).mean() > 0.25 and (inner[:, 1:] == 0).any()
    is_mixed = has_words and table.texts.are_numbers[below[:, 1]].all()
    if is_mixed or is_sparse or (np.isin(inner, (0, 1)).all() and len(inner) > 1):
        reason = f"its {len(table):,} rows of {table.width:,} cells look like a matrix"
        raise _layout_doubt(table, f"{reason}, but not a square one", is_square=False)


def _layout_doubt(table: Table, reason: str, is_square: bool = True) -> Doubt:
    layouts = ["matrix"] * is_square + ["two_mode_matrix", "edges", "lists"]
    return table.doubt(reason, "layout", meanings("layout", *layouts))


def _two_mode(table: Table, values: Any, reading: Reading) -> Ties:
    corner = table.row(0)[0]
    has_words = np.isnan(values[0]).any() or not corner
    top = int(has_words if reading.heading is None else reading.heading != "no")
    firsts = table.column(0)[top:]
    is_numbered = len(set(firsts)) == len(firsts) and (
        bool(top and _ID.fullmatch(heading_key(corner))) or (len(firsts) > 2 and _are_stock(firsts))
    )
    left = int(np.isnan(values[top:, 0]).any() or is_numbered)
    if (
        reading.heading is None
        and np.isnan(values[0]).sum() == left == 1
        and np.isnan(values[0, 0])
    ):
        top = int(_are_stock(table.row(0)[1:]) and table.width > 3)
    inner = values[top:, left:]
    rows, columns = ([str(i + 1) for i in range(n)] for n in inner.shape)
    rows = _names(table, table.column(0)[top:]) if left else rows
    columns = _names(table, table.row(0)[left:]) if top else columns
    return matrix_ties(rows, columns, *_marked(table, inner, top, left))


def _names(table: Table, names: list[str]) -> list[str]:
    seen: set[str] = set()
    for name in names:
        if not name or name in seen:
            raise table.error(
                f"two rows or columns are called {name!r}"
                if name
                else "a row or a column of the matrix has no name"
            )
        seen.add(name)
    if names and heading_key(names[-1]) in ("total", "totals", "sum", "grand_total"):
        raise table.error(f"{names[-1]!r} would be a node; delete the totals")
    return names


def _marked(table: Table, inner: Any, top: int, left: int) -> tuple[Any, Any, list[str]]:
    """The places and the values of the cells that are not 0."""
    codes = table.codes[top:, left:]
    if len(wrong := np.argwhere(np.isnan(inner))):
        row, column = wrong[0]
        reason = f"{table.texts[codes[row, column]]!r} is in a matrix, and is no number"
        raise table.error(reason, table.lines[top + row])
    unknown = (
        table.texts.are_missing[codes] & (codes != 0) & (np.eye(len(codes), codes.shape[1]) == 0)
    )
    notes = [f"missing values taken for no link: {sum_of(unknown)}"] * bool(unknown.any())
    return np.argwhere(inner), inner[inner != 0], ["a matrix", *notes]
