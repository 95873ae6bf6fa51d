"""Rows of cells, whatever kind of file they came from."""

from __future__ import annotations

import dataclasses
import functools
import itertools
import operator
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from ca_mesa.tables.cells import is_missing, number_in
from ca_mesa.tables.errors import Source

MAX_CELLS = 100_000_000


class Texts(list[str]):
    """A table's distinct texts, the blank first. What is asked of cells is asked once of each."""

    def where(self, test: Callable[[str], Any]) -> NDArray[np.bool_]:
        return np.fromiter(map(bool, map(test, self)), bool, len(self))

    @functools.cached_property
    def numbers(self) -> NDArray[np.float64]:
        """NaN for a text that is no number."""
        return np.array(list(map(number_in, self)), float)

    @functools.cached_property
    def are_numbers(self) -> NDArray[np.bool_]:
        return ~np.isnan(self.numbers)

    @functools.cached_property
    def are_missing(self) -> NDArray[np.bool_]:
        return self.where(is_missing)

    def any_words(self, codes: NDArray[Any]) -> bool:
        """Whether any of these, given by places or by a mask, is neither a number nor missing."""
        return not (self.are_numbers[codes] | self.are_missing[codes]).all()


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
        code_of: defaultdict[str, int] = defaultdict(itertools.count(1).__next__, {"": 0})
        flat: list[int] = []
        widths, look_up = [], code_of.__getitem__
        for row in rows:
            flat += map(look_up, row)
            widths.append(len(row))
        if len(widths) * (width := max(widths, default=0)) > MAX_CELLS:
            shape = f"{len(widths):,} rows of up to {width:,} cells"
            raise Source(name).error(f"{shape} are over the limit of {MAX_CELLS:,} cells")
        trimmed: dict[str, int] = {}
        recoded = np.array([trimmed.setdefault(t.strip(), len(trimmed)) for t in code_of], np.int32)
        codes = np.zeros((len(widths), width), np.int32)
        codes[np.arange(width) < np.array(widths)[:, None]] = recoded[np.array(flat, np.int32)]
        return cls(name, Texts(trimmed), codes, np.arange(len(widths)) + first_line, **details)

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
