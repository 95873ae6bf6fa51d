"""What the text of one cell stands for."""

import math
import re
import unicodedata

COMMENT_MARKS = ("#", "%")
# How R, pandas, Stata, databases and spreadsheets write that there is no value.
MISSING = frozenset({
    "NA", "N/A", "n/a", "NaN", "nan", "<NA>", "NULL", "null", ".",
    "#N/A", "#NULL!", "#REF!", "#VALUE!", "#NAME?", "#NUM!", "#DIV/0!",
})  # fmt: skip
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_ENDING = re.compile(r"(?<=\d)[.,]0+$|(?<=\w)\.$")


def is_total(cell: str) -> bool:
    """Whether a cell heads the sums that a spreadsheet puts below or beside a table."""
    return heading_key(cell) in ("total", "totals", "sum", "grand_total")


def is_missing(cell: str) -> bool:
    """Whether a cell is blank, or holds a program's word for no value."""
    return not cell or cell in MISSING


def plain_spelling(name: str) -> str:
    """The same for names that differ in letter case, accents' encoding, or a last . or .0."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return _ENDING.sub("", folded) if "." in folded or "," in folded else folded


def heading_key(heading: str) -> str:
    """The same for headings that differ in letter case and punctuation."""
    return re.sub(r"[\W_]+", "_", heading.casefold()).strip("_")


def number_in(cell: str) -> float | None:
    """A finite number, or None. A decimal comma is fine, unless it could as well mark thousands."""
    if "_" in cell or ("," in cell and _THOUSANDS.fullmatch(cell)):
        return None
    try:
        number = float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        return None
    return number if math.isfinite(number) else None
