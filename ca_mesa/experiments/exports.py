"""Write a sweep's tables as CSV, a piece at a time."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from ca_mesa.tables.output import save_csv


def write_csv(path: str | Path, pieces: Callable[[], Iterator[Any]]) -> None:
    """``pieces()`` gives Arrow tables, of which at least one, and may be called again."""
    width = 0
    if "shares" in next(pieces()).schema.names:
        width = max(int(_lengths(piece["shares"]).max(initial=0)) for piece in pieces())

    def flat(piece: Any) -> Any:
        table = _with_share_columns(piece, width).to_pandas(integer_object_nulls=True)
        # R and Excel would round a number of 19 digits, and could then join wrong rows.
        return table.assign(cell="cell_" + table["cell"].astype(str))

    save_csv(path, map(flat, pieces()))


def _lengths(lists: Any) -> Any:
    return lists.combine_chunks().value_lengths().fill_null(0).to_numpy()


def _with_share_columns(piece: Any, width: int) -> Any:
    """Runs with fewer objects or actions than others leave their last columns empty."""
    if "shares" not in piece.schema.names:
        return piece
    shares, others = piece["shares"], piece.drop_columns("shares")
    spread = np.full((len(piece), width), np.nan)
    spread[np.arange(width) < _lengths(shares)[:, None]] = shares.combine_chunks().flatten()
    names = [*others.schema.names, *(f"share_{number}" for number in range(width))]
    return pa.table([*others.columns, *spread.T], names=names)
