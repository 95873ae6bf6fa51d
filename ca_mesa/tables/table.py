"""Rows of cells, whatever kind of file they came from."""

from __future__ import annotations

import dataclasses
import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from ca_mesa.tables.errors import Source
from ca_mesa.tables.texts import Texts

MAX_CELLS = 100_000_000


def check_shape(source: Source, n_rows: int, width: int, n_given: int) -> None:
    """One long row or one stray cell must not make a small file fill the memory."""
    if n_rows * width > min(MAX_CELLS, max(MAX_CELLS // 20, 50 * n_given)):
        raise source.error(f"its {n_rows:,} rows of up to {width:,} cells are too many to hold")


@dataclass(frozen=True, eq=False)
class Table(Source):
    """Trimmed cells, each as its place in ``texts``. Titles and comments are still among them."""

    texts: Texts
    codes: NDArray[np.int32]
    lines: NDArray[np.int64]  # each row's place in the file
    separator: str = ""
    has_heading: bool = False  # whether the format itself says that the first row names columns

    @classmethod
    def of(
        cls, name: str, rows: Iterable[Sequence[str]], first_line: int = 1, **details: Any
    ) -> Table:
        """Short rows are filled with blanks."""
        cells: list[str] = []
        widths = []
        for row in rows:
            cells += row
            widths.append(len(row))
        width = max(widths, default=0)
        check_shape(Source(name), len(widths), width, len(cells))
        texts, flat = Texts.encode(cells)
        if len(flat) != len(cells):
            raise Source(name).error("a cell holds a null character, and so is not plain text")
        codes = np.zeros((len(widths), width), np.int32)
        codes[np.arange(width) < np.array(widths)[:, None]] = flat
        return cls(name, texts, codes, np.arange(len(widths)) + first_line, **details)

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Any) -> Table:
        """Some of the rows, by a slice or a mask."""
        return dataclasses.replace(self, codes=self.codes[rows], lines=self.lines[rows])

    @property
    def width(self) -> int:
        return int(self.codes.shape[1])

    def spelt(self, codes: NDArray[Any]) -> list[str]:
        return [self.texts[code] for code in codes.tolist()]

    def row(self, at: SupportsIndex) -> list[str]:
        return self.spelt(self.codes[operator.index(at)])

    def column(self, at: int) -> list[str]:
        return self.spelt(self.codes[:, at])

    def without_blanks(self) -> Table:
        """Without the rows and the columns that hold nothing."""
        table = self[self.codes.any(axis=1)]
        return dataclasses.replace(table, codes=table.codes[:, table.codes.any(axis=0)])

    def with_corner(self) -> Table:
        """With the first row moved right by one: R gives its row names no heading."""
        codes = self.codes.copy()
        codes[0] = np.roll(codes[0], 1)
        return dataclasses.replace(self, codes=codes)

    @property
    def may_lack_corner(self) -> bool:
        """Whether the first row is one cell short, and those below start with distinct names."""
        first, below = self.codes[0], self.codes[1:]
        is_short = first[:-1].all() and not first[-1] and below[:, -1].any()
        return bool(is_short and below[:, 0].all() and len(np.unique(below[:, 0])) == len(below))
