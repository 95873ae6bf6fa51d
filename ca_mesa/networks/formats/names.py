"""From the cells that name nodes to the nodes, for lists of any layout."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ca_mesa.networks.options import Reading, meanings
from ca_mesa.tables.cells import number_in, plain_spelling
from ca_mesa.tables.table import Table

NOBODY = frozenset(("None", "none", "-", "?", "-1", "-9", "-99", "-999"))


def tie_values(table: Table) -> NDArray[np.float64]:
    """Each text as the strength of a tie: 0 for a blank, 1 for a mark, NaN for a word."""
    texts = table.texts
    values = np.where(texts.are_missing, 0.0, texts.numbers)
    values[texts.matching("(?i)^(x|true|yes|✓)$")] = 1
    values[texts.matching("(?i)^(-|false|no)$")] = 0
    return values


def used(table: Table, codes: NDArray[Any]) -> NDArray[np.bool_]:
    """For each text, whether it is a name among these cells."""
    is_used = np.zeros(len(table.texts), bool)
    is_used[codes] = True
    return is_used & ~table.texts.are_missing


def likeness(one: NDArray[np.bool_], other: NDArray[np.bool_]) -> float:
    """The share of two sets' names that is in both."""
    return int((one & other).sum()) / max(int((one | other).sum()), 1)


def nodes_in(
    body: Table, codes: NDArray[Any], reading: Reading, nobody: frozenset[str] = NOBODY
) -> tuple[list[str], NDArray[np.int64]]:
    """The names in order of appearance, and each cell's place among them, or -1 for nobody."""
    first = np.full(len(body.texts), codes.size)
    np.minimum.at(first, codes.ravel(), np.arange(codes.size))
    present = np.argsort(first, kind="stable")[: np.count_nonzero(first < codes.size)]
    present = present[present != 0]

    def line_of(code: int) -> int:
        return int(body.lines[first[code] // codes.shape[1]])

    is_nobody = (body.texts.are_missing | body.texts.among(nobody))[present]
    if is_nobody.any() and reading.missing is None:
        code = present[is_nobody.argmax()]
        reason = f"{body.texts[code]!r} may be a name, or stand for a missing one"
        raise body.doubt(reason, "missing", meanings("missing"), line_of(code))
    present = present if reading.missing == "name" else present[~is_nobody]
    names, places = body.spelt(present), np.arange(len(present))
    if "\n" in "".join(names):
        code = next(code for code in present if "\n" in body.texts[code])
        raise body.error(
            'a name runs on to the next line; is a quote (") left open?', line_of(code)
        )
    if reading.spelling != "keep":
        names, places = _spelt_alike(body, names, reading)
    place_of = np.full(len(body.texts), -1)
    place_of[present] = places
    return names, place_of[codes]


def _spelt_alike(body: Table, names: list[str], reading: Reading) -> tuple[list[str], Any]:
    """Ann and ann, or 7 and 7.0, may be one node or two. A single letter's case is meant."""
    kept: list[str] = []
    place_of: dict[str, int] = {}
    places = [place_of.setdefault(_key(name), len(place_of)) for name in names]
    for name, place in zip(names, places, strict=True):
        if place == len(kept):
            kept.append(name)
        elif reading.spelling is None:
            reason = f"{name!r} and {kept[place]!r} would be two nodes"
            raise body.doubt(reason, "spelling", meanings("spelling"))
    return kept, places


def _key(name: str) -> str:
    if name.isascii() and (len(name) == 1 or (name.isdecimal() and name[0] != "0")):
        return name
    plain = " ".join(plain_spelling(name).split())
    if "e+" in plain and (number := number_in(plain)) is not None:  # as spreadsheets shorten one
        return f"{number:.15g}"
    if plain.isdecimal():
        return plain.lstrip("0") or "0"
    return name if len(name) == 1 else plain
