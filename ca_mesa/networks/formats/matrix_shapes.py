"""Whether a table is a matrix, and whether it has names above it and beside it."""

import re
from typing import Any

import numpy as np

from ca_mesa.networks.options import Reading, meanings
from ca_mesa.tables import Doubt
from ca_mesa.tables.cells import heading_key, plain_spelling
from ca_mesa.tables.table import Table


def name_keys(names: list[str]) -> list[str]:
    """For matching columns to rows: R turns the headings 7 and Ann Lee into X7 and Ann.Lee."""
    keys = [re.sub(r"^x(?=\d)", "", heading_key(plain_spelling(name))) or name for name in names]
    return keys if len(set(keys)) == len(set(names)) else names


def are_stock(names: list[str]) -> bool:
    """As R and pandas number rows and columns that have no names."""
    numbers = [name.lstrip("VX") for name in names]
    return any(numbers == [str(start + i) for i in range(len(names))] for start in (0, 1))


def is_named_alike(table: Table, values: Any, reading: Reading) -> bool:
    """Whether the first row and the first column name the same nodes, around a block of ties."""
    texts, inner = table.texts, values[1:, 1:]
    if len(table) > 10 * table.width:
        return False
    rows, columns = table.column(0)[1:], table.row(0)[1:]
    shared = set(name_keys(rows)) & set(name_keys(columns)) - {""}
    is_tie = ~np.isnan(inner) & (table.codes[1:, 1:] != 0)
    if "x" in rows:  # then it is a name, and no mark
        is_tie &= texts.are_numbers[table.codes[1:, 1:]]
    if len(shared) < max(2, min(inner.shape) / 2) or is_tie.sum() <= np.isnan(inner).sum():
        return False
    is_whole = len(shared) == len(rows) == len(columns)
    has_words = texts.any_words(table.codes[0, 1:])
    if texts.are_numbers[table.codes[0, 0]] and not has_words:
        if not is_whole or len(shared) < 3 or np.diag(inner).any() or not table.codes.all():
            return False
        if reading.heading is None:
            values = {"yes": "they are names", "no": "they are weights"}
            raise table.doubt("its first row and column may be names", "heading", values)
        return reading.heading != "no"
    if reading.layout or (is_whole and (has_words or len(rows) > 3 or not np.diag(inner).any())):
        return True
    if is_whole:
        raise _layout_doubt(table, "it may be a small matrix, or links with row numbers")
    if not has_words:
        return False
    named = (pair for own in (columns, rows) for pair in zip(own, name_keys(own), strict=True))
    lone = next((name for name, key in named if key not in shared), None)
    if not lone:  # a blank, or a name that stands twice: the reader says which
        return True
    reason = f"it looks like a matrix, but {lone!r} does not name both a row and a column"
    raise table.doubt(f"{reason}; mend or delete it", "layout", {"matrix": "it is a node too"})


def square_margins(table: Table, values: Any, reading: Reading) -> tuple[int, int] | None:
    """How many rows and columns of names (0 or 1) leave a square matrix, if it is one."""
    if len(table) != table.width:
        top, left = (1, 0) if len(table) > table.width else (0, 1)
    else:
        has_words = np.isnan(values[0, 1:]).any() or np.isnan(values[1:, 0]).any()
        top = left = int(has_words or (not table.codes[0, 0] and are_stock(table.row(0)[1:])))
    if len(table) - top != table.width - left or len(table) == top:
        return None
    return (top, left) if reading.layout or _is_matrix(table, values, top, left) else None


def _is_matrix(table: Table, values: Any, top: int, left: int) -> bool:
    """Whether a square of numbers is surely a matrix, and not a short list of links."""
    inner = values[top:, left:]
    n, is_off_diagonal = len(inner), np.eye(len(inner)) == 0
    ties, margins = inner[is_off_diagonal], [table.row(0)[left:]] * top
    margins += [table.column(0)[top:]] * left
    if n < 2 or np.isnan(ties).mean() > 0.1 * (n > 3):
        return False
    if any(len(set(names) - {""}) < n for names in margins):
        return False
    is_ragged = not table.codes[top:, left:][is_off_diagonal].all()
    if is_ragged and not np.isin(ties, (0, 1)).all():
        return False
    diagonal = np.nan_to_num(np.diag(inner))
    is_binary, is_hollow = bool(np.isin(ties, (0, 1)).all()), not diagonal.any()
    is_symmetric = n > 2 and np.array_equal(inner, inner.T)
    if top and left:
        is_sure = any(map(are_stock, margins)) and (
            margins[0][0] in ("V1", "X1") or (n > 2 and (is_hollow or is_symmetric))
        )
        is_likely = n > 3 or is_binary or is_hollow
    else:
        is_even = is_hollow or is_symmetric or (n > 4 and np.ptp(diagonal) == 0)
        is_sure = is_even and (n > 3 or (n == 3 and is_binary))
        is_likely = is_even or n > 3 or (is_binary and n == 3)
    if is_likely and (is_ragged or not is_sure):
        raise _layout_doubt(table, f"its {n} rows of {n} numbers may be a matrix")
    return bool(is_sure)


def check_not_two_mode(table: Table, values: Any) -> None:
    """In a list of links the second column names nodes, so it is not full of zeros."""
    below = slice(1, None) if len(table) > 1 else slice(None)
    inner, codes, texts = values[below, 1:], table.codes[below], table.texts
    if inner.shape[1] < 2 or np.isnan(inner).any():
        return
    is_sparse = (inner[:, 0] == 0).mean() > 0.25 and (inner[:, 1:] == 0).any()
    is_mixed = not texts.are_numbers[codes[:, 0]].any() and texts.are_numbers[codes[:, 1]].all()
    if is_mixed or is_sparse or (np.isin(inner, (0, 1)).all() and len(inner) > 1):
        reason = f"its {len(table):,} rows of {table.width:,} cells may be a matrix"
        raise _layout_doubt(table, f"{reason}, though not a square one", is_square=False)


def _layout_doubt(table: Table, reason: str, is_square: bool = True) -> Doubt:
    layouts = ["matrix"] * is_square + ["two_mode_matrix", "edges", "lists"]
    return table.doubt(reason, "layout", meanings("layout", *layouts))
