"""CSV files that open right in R and pandas, and safely in a spreadsheet."""

from __future__ import annotations

import re
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ca_mesa.saving import write_whole

if TYPE_CHECKING:
    import pandas as pd

_FORMULA = re.compile(r"^(?=[=+\-@\t\r])(?![-+]?[\d.]+$)")
_TRUTHS = {True: "TRUE", False: "FALSE"}  # R reads Python's True as text
# Excel needs it to show accents. R in an older locale joins it to a heading, so ASCII goes without.
_MARK = "\ufeff"


def as_csv(table: pd.DataFrame) -> str:
    """The text of a CSV file, to be saved as UTF-8.

    Text that a spreadsheet would run as a formula gets a leading apostrophe.
    """
    text = _rows(table, header=True)
    return text if text.isascii() else _MARK + text


def save_csv(path: str | Path, pieces: Iterable[pd.DataFrame]) -> None:
    """Save tables that have the same columns as one file, holding only one at a time."""

    def write(new: Path) -> None:
        is_ascii = True
        with tempfile.TemporaryFile(dir=new.parent) as rows, new.open("wb") as file:
            for number, piece in enumerate(pieces):
                content = _rows(piece, header=not number).encode()
                is_ascii &= content.isascii()
                rows.write(content)
            file.write(b"" if is_ascii else _MARK.encode())
            rows.seek(0)
            shutil.copyfileobj(rows, file)

    write_whole(path, write)


def _rows(table: pd.DataFrame, header: bool) -> str:
    table = table.rename(columns=_as_cell)
    for name in table.select_dtypes(exclude="number"):
        table[name] = table[name].astype(object).map(_as_cell, na_action="ignore")
    return str(table.to_csv(index=False, header=header, lineterminator="\n"))


def _as_cell(value: Any) -> Any:
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, bool):
        return _TRUTHS[value]
    return _FORMULA.sub("'", value) if isinstance(value, str) else value


def save_table(table: pd.DataFrame, path: Path) -> None:
    """Save as Parquet if the name ends so, and otherwise as CSV."""
    if path.suffix.lower() == ".parquet":
        write_whole(path, lambda new: table.to_parquet(new, index=False))
    else:
        save_csv(path, [table])
