"""UCINET's DL files: full and half matrices, edge lists and node lists, of one mode or two."""

import itertools
import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from ca_mesa.networks.formats.ties import Says, Ties, check_size, labels_of, matrix_ties
from ca_mesa.tables.cells import is_missing
from ca_mesa.tables.formats import File

_WORD = re.compile(r'"([^"]*)"|([^\s,]+)')
_LIST = re.compile(
    r"(?:\b(row|col|column|matrix|level)\s+)?\b(labels|data)(\s+embedded)?\s*:", re.I
)
_AMONG_NAMES = re.compile(r"(row |col\w* )?labels\s+embedded|^ *format\b.*", re.I | re.M)
_SHAPES: dict[str, Any] = {"fullmatrix": np.array, "lowerhalf": np.tril, "upperhalf": np.triu}
_LISTS = ("edgelist1", "nodelist1", "edgelist2", "nodelist2")
_SHORT = {"fm": "fullmatrix", "lh": "lowerhalf", "uh": "upperhalf"} | {
    f"{name[0]}l{name[-1]}": name for name in _LISTS
}

_Found = tuple[Any, Any, tuple[list[str], ...]]  # pairs, weights, and the names of both ends


@dataclass(frozen=True)
class _Head:
    """What stands above DATA:. Pairs are for the rows, and then the columns."""

    form: str
    counts: tuple[int, int]
    names: tuple[list[str], list[str]]
    are_embedded: tuple[bool, bool]  # whether the names stand among the data
    is_two_mode: bool
    has_diagonal: bool
    parts: list[str]


def read_dl(file: File, part: str | None) -> Ties:
    head, data = _split(file.as_text.text)
    check_size(file, max(head.counts))
    at = file.part(head.parts, part, "network")
    pairs, weights, names = (_listed if head.form in _LISTS else _matrix)(head, data, at)
    rows, columns = map(_filled, names, head.counts)
    if head.is_two_mode:
        return matrix_ties(rows, columns, pairs, weights)
    if head.form == "fullmatrix":
        return matrix_ties(rows, None, pairs, weights)
    says = Says.BY_ROW if head.form in _LISTS else Says.UNORDERED
    return Ties(labels_of(rows), pairs, weights, says)


def _split(text: str) -> tuple[_Head, str]:
    marks = list(_LIST.finditer(text))
    ends = [*(mark.start() for mark in marks[1:]), len(text)]
    lists = {
        (mark[1] or mark[2]).lower()[:3]: text[mark.end() : end]
        for mark, end in zip(marks, ends, strict=False)
    }
    if (data := lists.pop("dat", None)) is None:
        raise ValueError("it has no line DATA:")
    above = text[: len(text) - len(data)].lower()
    given = dict(re.findall(r"\b(n[rcm]?|format|diagonal)\s*[=\s]\s*(\w+)", above)[::-1])
    names = {kind: _words(_AMONG_NAMES.sub("", listed)) for kind, listed in lists.items()}
    n_rows, n_columns = (int(given.get(key) or given.get("n") or 0) for key in ("nr", "nc"))
    n_parts, form = int(given.get("nm", 1)), given.get("format", "fullmatrix")
    form = _SHORT.get(form, form)
    if not (n_rows and n_columns):
        raise ValueError("it does not say N=, the number of nodes")
    if n_parts > len(data) + 1:
        raise ValueError(f"it declares {n_parts:,} matrices, more than it could hold")
    if form not in (*_SHAPES, *_LISTS):
        raise ValueError(f"its format {form} is not read; in UCINET, export it as a full matrix")
    rows, columns = (names.get(kind) or names.get("lab", []) for kind in ("row", "col"))
    are_others = "n" not in given and bool(rows and columns) and rows != columns
    is_two_mode = form.endswith("2") or n_rows != n_columns or are_others
    in_rows, in_columns = (
        bool(re.search(rf"(?<!{other} )(?<!{other}umn )labels\s*=?\s*embedded", above))
        for other in ("col", "row")
    )
    head = _Head(
        form,
        (n_rows, n_columns),
        (rows if is_two_mode else rows or columns, columns),
        (in_rows, in_columns),
        is_two_mode,
        has_diagonal=given.get("diagonal") != "absent",
        parts=names.get("mat") or names.get("lev") or [""] * n_parts,
    )
    return head, data


def _matrix(head: _Head, data: str, at: int) -> _Found:
    (n_rows, n_columns), (in_rows, in_columns) = head.counts, head.are_embedded
    if n_rows * (n_columns - 1) > 2 * len(data):
        raise ValueError(f"it has too few values for {n_rows:,} rows")
    is_given = _SHAPES[head.form](np.ones(head.counts, bool))
    if not head.has_diagonal:
        np.fill_diagonal(is_given, False)
    words = _words(data.replace("!", " "))
    size = int(is_given.sum()) + n_rows * in_rows + n_columns * in_columns
    if len(words) != size * len(head.parts):
        raise ValueError(
            f"it has {len(words):,} values, and should have {size * len(head.parts):,}"
        )
    values, own = np.zeros(head.counts), iter(words[at * size :])
    rows: list[str] = []
    columns = list(itertools.islice(own, n_columns * in_columns))
    for row in range(n_rows):
        rows += itertools.islice(own, in_rows)
        cells = itertools.islice(own, is_given[row].sum())
        values[row, is_given[row]] = [0 if is_missing(cell) else float(cell) for cell in cells]
    values[values >= 1e37] = 0  # UCINET's code for a missing value
    columns = columns or head.names[1]
    rows = rows or head.names[0] or columns * (not head.is_two_mode)
    return np.argwhere(values), values[values != 0], (rows, columns)


def _listed(head: _Head, data: str, at: int) -> _Found:
    names = (*map(list, head.names),) if head.is_two_mode else (list(head.names[0]),) * 2
    known = [{name.casefold(): place for place, name in enumerate(own)} for own in names]
    known = known if head.is_two_mode else [known[0]] * 2

    def place(word: str, end: int) -> int:
        if not head.are_embedded[end]:
            if not word.isdecimal() or not 0 < int(word) <= head.counts[end]:
                raise ValueError(f"{word!r} is no number of one of its {head.counts[end]:,} nodes")
            return int(word) - 1
        if word.casefold() not in known[end]:
            known[end][word.casefold()] = len(names[end])
            names[end].append(word)
        return known[end][word.casefold()]

    blocks = [block for block in re.split(r"^ *! *$", data, flags=re.M) if block.strip()] or [""]
    if len(blocks) != len(head.parts):
        raise ValueError(f"it has {len(blocks)} lists, and should have {len(head.parts)}")
    pairs, weights, is_edge = [], [], head.form.startswith("edge")
    for one, *rest in filter(None, map(_words, blocks[at].split("\n"))):
        first = place(one, 0)
        for other in rest[:1] if is_edge else rest:
            pairs.append((first, place(other, 1)))
            weights.append(float(rest[1]) if is_edge and rest[1:] else 1.0)
    return np.array(pairs, np.int64).reshape(-1, 2), weights, names


def _words(text: str) -> list[str]:
    return [quoted or bare for quoted, bare in _WORD.findall(text)]


def _filled(names: list[str], count: int) -> list[str]:
    """Nodes that the file does not name go by their numbers, and all do if two share a name."""
    if len(names) > count:
        raise ValueError(f"it has {len(names):,} names for {count:,} nodes")
    numbers = [str(place + 1) for place in range(count)]
    filled = names + numbers[len(names) :]
    return filled if len(set(filled)) == count else numbers
