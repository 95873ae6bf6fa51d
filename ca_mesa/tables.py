"""Text files as people save them, and CSV files that are safe to open in a spreadsheet."""

from __future__ import annotations

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ca_mesa.domains import ParameterError

if TYPE_CHECKING:
    import pandas as pd

MAX_BYTES = 200_000_000
_SEPARATORS = ("\t", ";", ",", "|", " ")
_SAMPLE_CHARACTERS = 20_000
_FORMULA = r"^(?=[=+\-@\t\r])(?![-+]?[\d.]+$)"


class FileError(ParameterError):
    """A file that cannot be used. The message names it and, where there is one, the line."""


@dataclass(frozen=True)
class TextFile:
    name: str
    text: str

    @classmethod
    def read(cls, path: str | Path) -> TextFile:
        return cls.from_bytes(Path(path).name, read_bytes(Path(path)))

    @classmethod
    def from_bytes(cls, name: str, content: bytes) -> TextFile:
        import charset_normalizer

        encodings = ["utf_8", "utf_16", "cp1252"]
        guess = charset_normalizer.from_bytes(content, cp_isolation=encodings, threshold=1).best()
        if guess is None or "\0" in str(guess):
            raise FileError(f"{name} is not plain text; from a spreadsheet, save it as CSV")
        return cls(name, io.StringIO(str(guess), newline=None).read())

    def error(self, reason: str, line: int | None = None) -> FileError:
        return FileError(f"{self.name}{f', line {line}' if line else ''}: {reason}")

    def rows(self) -> list[tuple[int, list[str]]]:
        """Line numbers and trimmed cells, without empty rows, empty columns and # comments."""
        sample = self.text[:_SAMPLE_CHARACTERS]
        separator = max(_SEPARATORS, key=lambda s: _regularity(self._split(sample, s), s))
        rows = list(self._split(self.text, separator))
        width = max((len(cells) for _, cells in rows), default=0)
        used = [i for i in range(width) if any(len(c) > i and c[i] for _, c in rows)]
        if len(used) == width and all(len(cells) == width for _, cells in rows):
            return rows
        return [(line, [c[i] if i < len(c) else "" for i in used]) for line, c in rows]

    def _split(self, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
        if separator == " ":
            text = text.replace("\t", " ")
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        try:
            for row in reader:
                cells = [cell.strip() for cell in row]
                if any(cells) and not _is_comment(cells):
                    yield reader.line_num, cells
        except csv.Error as error:
            raise self.error(str(error), reader.line_num) from None


def read_bytes(path: Path) -> bytes:
    if not path.is_file():
        raise FileError(f"there is no file {path}")
    if path.stat().st_size > MAX_BYTES:
        raise FileError(f"{path.name} is over the limit of {MAX_BYTES // 10**6} MB")
    return path.read_bytes()


def _is_comment(cells: list[str]) -> bool:
    """A hashtag may be a name, so a # needs a space after it or nothing beside it."""
    first = cells[0]
    if first[:1] in ("#", "%"):
        return not first[1:2].isalnum() or not any(cells[1:])
    return first.lower().startswith("sep=")


def _regularity(rows: Iterator[tuple[int, list[str]]], separator: str) -> float:
    """How many rows share one width of two or more. Spaces count for less: names hold them."""
    widths = Counter(len(cells) for _, cells in rows if len(cells) > 1)
    return max(widths.values(), default=0) * (0.4 if separator == " " else 1)


def plain_spelling(name: str) -> str:
    """The same for names that differ in letter case, accents' encoding, or a last . or .0."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return re.sub(r"(?<=\d)[.,]0+$|(?<=\w)\.$", "", folded)


def number_in(cell: str) -> float | None:
    """A decimal comma is fine, unless it could as well mark thousands."""
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", cell):
        return None
    try:
        return float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        return None


def as_csv(table: pd.DataFrame, **options: Any) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    table = table.rename(columns=_defused)
    for name in table.select_dtypes(exclude=["number", "bool"]):
        table[name] = table[name].map(_defused, na_action="ignore")
    return str(table.to_csv(index=False, lineterminator="\n", **options))


def _defused(value: Any) -> Any:
    if hasattr(value, "tolist"):
        return str(value.tolist())
    return re.sub(_FORMULA, "'", value) if isinstance(value, str) else value


def save_table(table: pd.DataFrame, path: Path) -> None:
    if path.suffix.lower() == ".parquet":
        table.to_parquet(path, index=False)
    else:
        path.write_text(as_csv(table), encoding="utf-8")
