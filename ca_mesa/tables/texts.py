"""A table's distinct texts. What is asked of cells is asked once of each text, and by Arrow."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ca_mesa.tables.cells import COMMENT_MARKS, MISSING, number_in

_PLAIN_NUMBER = r"^-?\d{1,99}(\.\d+)?([eE][-+]?\d\d?)?$"
_ANY_NUMBER = "^[-+\N{MINUS SIGN}.,\\d][-+\N{MINUS SIGN}.,\\deE]*$"


class Texts(list[str]):
    """The blank comes first."""

    def __init__(self, array: pa.Array) -> None:
        super().__init__(array.to_pylist())
        self._array = array

    @classmethod
    def encode(cls, cells: list[str]) -> tuple[Texts, NDArray[np.int32]]:
        """The distinct texts among trimmed cells, and each cell's place among them."""
        # By way of buffers: pyarrow.array and to_numpy would import pandas, which is slow.
        joined = "\0".join(["", *cells]).encode(errors="replace")
        ends = pa.py_buffer(np.array([0, len(joined)], np.int64))
        whole = pa.LargeStringArray.from_buffers(1, ends, pa.py_buffer(joined))
        coded = pc.utf8_trim_whitespace(pc.split_pattern(whole, "\0").flatten()).dictionary_encode()
        return cls(coded.dictionary), np.from_dlpack(coded.indices)[1:].view(np.int32)

    def matching(self, pattern: str) -> NDArray[np.bool_]:
        found = pc.match_substring_regex(self._array, pattern)
        return np.from_dlpack(found.cast(pa.uint8())).astype(np.bool_)

    def among(self, words: Iterable[str]) -> NDArray[np.bool_]:
        return self.matching(f"^({'|'.join(map(re.escape, words))})$")

    @functools.cached_property
    def numbers(self) -> NDArray[np.float64]:
        """NaN for a text that is no number."""
        numbers, is_plain = np.full(len(self), np.nan), self.matching(_PLAIN_NUMBER)
        plain = self._array.filter(pc.match_substring_regex(self._array, _PLAIN_NUMBER))
        numbers[is_plain] = np.from_dlpack(plain.cast(pa.float64()))
        others = np.flatnonzero(self.matching(_ANY_NUMBER) & ~is_plain).tolist()
        numbers[others] = [number_in(self[code]) for code in others]
        return numbers

    @functools.cached_property
    def are_numbers(self) -> NDArray[np.bool_]:
        return ~np.isnan(self.numbers)

    @functools.cached_property
    def are_missing(self) -> NDArray[np.bool_]:
        return self.among(["", *MISSING])

    @functools.cached_property
    def are_marked(self) -> NDArray[np.bool_]:
        """Whether each starts as a comment does."""
        return self.matching(f"^[{''.join(COMMENT_MARKS)}]") & ~self.are_missing

    def any_words(self, codes: NDArray[Any]) -> bool:
        """Whether any of these, given by places or by a mask, is neither a number nor missing."""
        return not (self.are_numbers | self.are_missing)[codes].all()
