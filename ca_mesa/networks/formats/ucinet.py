"""UCINET's DL files: full and half matrices, edge lists and node lists, of one mode or two."""

import re
from typing import Any

import numpy as np

from ca_mesa.networks.formats.ties import Says, Ties, check_size, labels_of, matrix_ties
from ca_mesa.tables.formats import File

_WORD = re.compile(r'"([^"]*)"|([^\s,]+)')
_LIST = re.compile(
    r"(?:\b(row|col|column|matrix|level)\s+)?\b(labels|data)(\s+embedded)?\s*:", re.I
)
_SHAPES: dict[str, Any] = {"fullmatrix": np.array, "lowerhalf": np.tril, "upperhalf": np.triu}
_LISTS = ("edgelist1", "nodelist1", "edgelist2", "nodelist2")
_SHORT = {"fm": "fullmatrix", "lh": "lowerhalf", "uh": "upperhalf"} | {
    f"{name[0]}l{name[-1]}": name for name in _LISTS
}


def read_dl(file: File, part: str | None) -> Ties:
    text = file.as_text.text
    marks = list(_LIST.finditer(text))
    ends = [*(mark.start() for mark in marks[1:]), len(text)]
    lists = {
        (mark[1] or mark[2]).lower()[:3]: text[mark.end() : end]
        for mark, end in zip(marks, ends[: len(marks)], strict=True)
    }
    if "dat" not in lists:
        raise ValueError("it has no line DATA:")
    data = lists.pop("dat")
    head = text[: len(text) - len(data)].lower()
    keywords = dict(re.findall(r"\b(n[rcm]?|format|diagonal)\s*[=\s]\s*(\w+)", head)[::-1])
    names = {
        kind: _words(re.sub(r"(?im)(row |col\w* )?labels\s+embedded|^ *format\b.*", "", listed))
        for kind, listed in lists.items()
    }
    n_rows, n_columns = (int(keywords.get(k) or keywords.get("n") or 0) for k in ("nr", "nc"))
    if not n_rows or not n_columns:
        raise ValueError("it does not say N=, the number of nodes")
    check_size(file, max(n_rows, n_columns))
    form = keywords.get("format", "fullmatrix")
    form = _SHORT.get(form, form)
    rows, columns = (names.get(kind) or names.get("lab", []) for kind in ("row", "col"))
    n_parts = int(keywords.get("nm", 1))
    if n_parts > len(data):
        raise ValueError(f"it declares {n_parts:,} matrices, more than it could hold")
    at = file.part(names.get("mat") or names.get("lev") or [""] * n_parts, part, "network")
    embedded = [
        bool(re.search(rf"(?<!{other} )(?<!{other}umn )labels\s*=?\s*embedded", head))
        for other in ("col", "row")
    ]
    if form in _LISTS:
        block = re.split(r"^ *! *$", data, flags=re.M)[at]
        is_two_mode = form.endswith("2")
        columns = list(columns) if is_two_mode else (rows := rows or columns)
        pairs, weights = _listed(block, form, (rows, columns), (n_rows, n_columns), any(embedded))
        rows, columns = _filled(rows, n_rows), _filled(columns, n_columns)
        if is_two_mode:
            return matrix_ties(rows, columns, np.array(pairs, int).reshape(-1, 2), weights)
        return Ties(labels_of(rows), pairs, weights, Says.BY_ROW)
    if form not in _SHAPES:
        raise ValueError(f"its format {form} is not read; in UCINET, export it as a full matrix")
    if n_rows * (n_columns - 1) > 2 * len(data):
        raise ValueError(f"it has too few values for {n_rows:,} rows")
    given = _SHAPES[form](np.ones((n_rows, n_columns), bool))
    if keywords.get("diagonal") == "absent":
        np.fill_diagonal(given, False)
    words = _words(data.replace("!", " "))
    size = int(given.sum()) + n_rows * embedded[0] + n_columns * embedded[1]
    if len(words) != size * n_parts:
        raise ValueError(f"it has {len(words):,} values, and should have {size * n_parts:,}")
    values, own = np.zeros(given.shape), iter(words[at * size :])
    columns = [next(own) for _ in range(n_columns * embedded[1])] or columns
    rows = [] if embedded[0] else rows
    for row in range(n_rows):
        rows += [next(own)] if embedded[0] else []
        cells = [next(own) for _ in range(given[row].sum())]
        values[row, given[row]] = [0 if cell in (".", "NA") else float(cell) for cell in cells]
    values[values >= 1e37] = 0  # UCINET's code for a missing value
    is_two_mode = n_rows != n_columns or bool(
        rows and columns and "n" not in keywords and rows != columns
    )
    rows = _filled(rows if is_two_mode else rows or columns, n_rows)
    pairs, weights = np.argwhere(values), values[values != 0]
    if form != "fullmatrix":
        return Ties(labels_of(rows), pairs, weights, Says.UNORDERED)
    return matrix_ties(rows, _filled(columns, n_columns) if is_two_mode else None, pairs, weights)


def _words(text: str) -> list[str]:
    return [quoted or bare for quoted, bare in _WORD.findall(text)]


def _filled(names: list[str], count: int) -> list[str]:
    """Nodes that the file does not name go by their numbers, and all do if two share a name."""
    if len(names) > count:
        raise ValueError(f"it has {len(names):,} names for {count:,} nodes")
    numbers = [str(place + 1) for place in range(count)]
    filled = names + numbers[len(names) :]
    return filled if len(set(filled)) == count else numbers


def _listed(
    data: str, form: str, names: tuple[list[str], ...], counts: tuple[int, int], embedded: bool
) -> tuple[Any, Any]:
    """The links and their weights. Names that are met on the way are added to ``names``."""
    known = [{name.casefold(): at for at, name in enumerate(own)} for own in names]
    known = known if form.endswith("2") else [known[0]] * 2

    def place(word: str, end: int) -> int:
        if not embedded:
            if not word.isdecimal() or not 0 < int(word) <= counts[end]:
                raise ValueError(f"{word!r} is no number of one of its {counts[end]:,} nodes")
            return int(word) - 1
        if word.casefold() not in known[end]:
            known[end][word.casefold()] = len(names[end])
            names[end].append(word)
        return known[end][word.casefold()]

    pairs, weights = [], []
    for one, *rest in filter(None, map(_words, data.split("\n"))):
        first, is_edge = place(one, 0), form.startswith("edge")
        for other in rest[:1] if is_edge else rest:
            pairs.append((first, place(other, 1)))
            weights.append(float(rest[1]) if is_edge and rest[1:] else 1.0)
    return pairs, weights
