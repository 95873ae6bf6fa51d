"""CSV files that open right in R and pandas, and safely in a spreadsheet."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ca_mesa.saving import write_whole

if TYPE_CHECKING:
    import pandas as pd

_FORMULA = re.compile(r"^(?=[=+\-@\t\r])(?![-+]?[\d.]+$)")
_TRUTHS = {True: "TRUE", False: "FALSE"}  # R reads Python's True as text
_MARK = "\ufeff"  # without it, Excel takes UTF-8 for the system's own encoding


def as_csv(table: pd.DataFrame, header: bool = True) -> str:
    """The text of a CSV file, to be saved as UTF-8. Without ``header``, more rows for one.

    Text that a spreadsheet would run as a formula gets a leading apostrophe.
    """
    table = table.rename(columns=_as_cell)
    for name in table.select_dtypes(exclude="number"):
        table[name] = table[name].astype(object).map(_as_cell, na_action="ignore")
    return _MARK * header + str(table.to_csv(index=False, header=header, lineterminator="\n"))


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
        write_whole(path, lambda new: new.write_bytes(as_csv(table).encode()))
