"""Whether a list's first row is a heading, and what a heading's words mean."""

import re
from collections.abc import Sequence

import numpy as np

from ca_mesa.networks.formats.names import used
from ca_mesa.networks.formats.ties import Says
from ca_mesa.networks.options import Reading, meanings
from ca_mesa.tables.cells import heading_key
from ca_mesa.tables.table import Table

_ENDS = {
    ("from", "to"): Says.FROM_TO,
    ("watcher", "watched"): Says.ONE_WAY,
    ("follower", "followed"): Says.ONE_WAY,
    ("follower", "followee"): Says.ONE_WAY,
    ("sender", "receiver"): Says.ONE_WAY,
    ("sender", "recipient"): Says.ONE_WAY,
    ("nominator", "nominee"): Says.ONE_WAY,
    ("citing", "cited"): Says.ONE_WAY,
    ("source", "target"): Says.NOTHING,
    ("src", "dst"): Says.NOTHING,
    ("ego", "alter"): Says.NOTHING,
    ("origin", "destination"): Says.NOTHING,
    ("node1", "node2"): Says.NOTHING,
    ("vertex1", "vertex2"): Says.NOTHING,
    ("i", "j"): Says.NOTHING,
    ("u", "v"): Says.NOTHING,
}
_NODE_WORD = re.compile(
    r"(node|vertex|id|name|person|people|friend|actor|user|student|character|neighbou?r|sender|"
    r"receiver|origin|destination|start|end|head|tail|first|second|left|right|col|column|[uvijxy]|"
    r"from|to|source|target|ego|alter|nomination|choice)s?(_?(\d+|[ab]|id|node|name))?"
)
_ROWS_ABOVE_HEADING = 20


def _word(cell: str) -> str:
    """FromNodeId, from_id and From are alike."""
    return re.sub(r"(?<=..)(node)?(id|name)?$", "", heading_key(cell).replace("_", ""))


def known_ends(cells: Sequence[str]) -> tuple[int, int] | None:
    """The places of a heading's two columns of names, if its words are usual ones."""
    for words in ([heading_key(cell) for cell in cells], [_word(cell) for cell in cells]):
        for one, other in _ENDS:
            if words.count(one) == words.count(other) == 1 and "node3" not in words:
                return words.index(one), words.index(other)
    return None


def has_usual_words(cells: Sequence[str]) -> bool:
    """As in node a, node b; or in name, f1, f2."""
    are_usual = [bool(_NODE_WORD.fullmatch(heading_key(cell))) for cell in cells[:2]]
    are_numbered = [cell[-1:] for cell in cells[1:3]] == ["1", "2"]
    return len(cells) > 1 and are_usual[0] and (are_usual[1] or are_numbered)


def direction_in(one: str, other: str) -> Says:
    """What the headings of the two ends say. Given the other way round, they still say it."""
    pair = _word(one), _word(other)
    return _ENDS.get(pair) or _ENDS.get((pair[1], pair[0]), Says.NOTHING)


def known_heading(table: Table, reading: Reading) -> int | None:
    """The row that names the two ends, in usual words or in those of ``columns``."""
    asked = {heading_key(name) for name in reading.columns or () if not name.isdecimal()}
    n_rows = 0 if reading.heading == "no" else 1 if table.has_heading else _ROWS_ABOVE_HEADING
    for at in range(min(len(table), n_rows)):
        cells = table.row(at)
        if asked and asked <= set(map(heading_key, cells)):
            return at
        if ends := known_ends(cells):
            others = table.codes[(table.codes != table.codes[at]).any(axis=1)]
            if not used(table, others[:, [0, *ends]])[table.codes[at, ends]].any():
                is_letters = all(len(cell) == 1 for cell in table.spelt(others[:9, ends].ravel()))
                is_text = table.texts.any_words(others[:9, ends])
                if table.has_heading or len(cells[ends[0]]) > 1 or not (is_letters and is_text):
                    return at
    return None


def split_off_heading(table: Table, reading: Reading) -> tuple[list[str], Table]:
    """The heading, which is empty if there is none, and the rows of data."""
    at = known_heading(table, reading)
    if at is None and not table.has_heading and reading.heading != "no":
        at = _last_row_of_words(table)
        if at is None and (reading.heading or _is_heading(table)):
            at = 0
    if at is None and not table.has_heading:
        return [], table
    at = at or 0
    _check_above(table, at)
    table = table[at:].without_blanks()
    is_new = (table.codes != table.codes[0]).any(axis=1) | table.texts.are_numbers[
        table.codes[0, 0]
    ]
    is_new[0] = True
    table = table[is_new]  # files that were joined end to end repeat the heading
    if len(table) > 1 and _lacks_corner(table, reading):
        table = table.with_corner()
    return table.row(0), table[1:]


def _last_row_of_words(table: Table) -> int | None:
    """Above links between numbers, the rows of words are titles and then the heading."""
    top = table.codes[: _ROWS_ABOVE_HEADING + 1]
    is_word = ~(table.texts.are_numbers | table.texts.are_missing)
    count = int(np.append(is_word[top[:, :2]].any(axis=1), False).argmin())
    if 0 < count < len(table) and not is_word[table.codes[count:, :2]].any():
        has_numbers = table.texts.are_numbers[top[:count, :2]].all(axis=1).any()
        if not has_numbers and is_word[top[count - 1, :2][top[count - 1, :2] != 0]].all():
            return count - 1
    return None


def _is_heading(table: Table) -> bool:
    if len(table) < 2 or table.width < 2:
        return False
    texts, first, rest = table.texts, table.codes[0], table.codes[1:]
    cells, is_number = table.row(0), texts.are_numbers[first]
    if not first[0] and table.width > 2:  # above row numbers, as R and pandas write them
        return True
    counts = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 12]
    if counts and len(counts) == np.count_nonzero(first):
        if counts == list(range(table.width)) and texts.any_words(rest[:, 0]):
            return not texts.are_numbers[rest[:, 0]].any()  # pandas' names for the nameless
        n_names = np.count_nonzero(used(table, rest[:, :2]))
        if len(counts) == 1 < table.width or (counts[-1] == len(rest) > 2 and counts[0] >= n_names):
            reason = f"{' '.join(map(str, counts))} may count the nodes or links, and be no link"
            raise table.doubt(reason, "heading", meanings("heading", "yes", "no"), table.lines[0])
    if used(table, rest)[first[:2]].any() or is_number[:2].any():
        return False
    over_numbers = (
        ~is_number
        & ~texts.are_missing[first]
        & (texts.are_numbers | texts.are_missing)[rest].all(axis=0)
        & rest.any(axis=0)
    )
    is_letters = all(len(cell) == 1 for cell in cells[:2] + table.row(1)[:2])
    is_like_the_rest = re.sub(r"\d+", "", cells[0]) == re.sub(r"\d+", "", table.row(1)[0])
    if over_numbers.any() or (has_usual_words(cells) and not is_letters and not is_like_the_rest):
        return True
    names = " and ".join(map(repr, cells[:2]))
    reason = f"{names} appear nowhere else, so this may be a heading or a link"
    raise table.doubt(reason, "heading", meanings("heading", "yes", "no"), table.lines[0])


def _check_above(table: Table, at: int) -> None:
    names = used(table, table.codes[at + 1 :]) if at else None
    for row in range(at):
        if names is not None and np.count_nonzero(names[table.codes[row]]) > 1:
            reason = (
                f"this could be a link, but the heading is at {table.lines[at]}; move or delete it"
            )
            raise table.error(reason, table.lines[row])


def _lacks_corner(table: Table, reading: Reading) -> bool:
    """R's write.table numbers the rows, and gives that column no heading."""
    if reading.heading is not None or table.has_heading or not table.may_lack_corner:
        return reading.heading == "short" and not table.codes[0, -1]
    body = table.codes[1:]
    if not table.texts.are_numbers[body[:, 0]].all() or not body[:, -1].all():
        return False
    if table.texts.are_numbers[body[:, 1]].any():
        values = meanings("heading", "short") | {"yes": "the last column has none"}
        raise table.doubt("the heading is one cell short", "heading", values, table.lines[0])
    return True


def column_places(heading: list[str], body: Table, reading: Reading) -> list[int]:
    """Where the columns are that the user has named or numbered."""
    keys, places = [heading_key(cell) for cell in heading], []
    for name in reading.columns or ():
        if name.isdecimal() and 0 < int(name) <= body.width:
            places.append(int(name) - 1)
        elif heading.count(name) == 1 or keys.count(heading_key(name)) == 1:
            places.append(heading.index(name) if name in heading else keys.index(heading_key(name)))
        else:
            known = ", ".join(filter(None, heading[:30])) or f"numbered 1 to {body.width}"
            raise body.error(f"there is no one column {name!r}; the columns are {known}")
    if len(set(places)) < len(places):
        raise body.error("columns names one column twice")
    return places


def called(heading: list[str], *places: int) -> str:
    """Columns as the option names them."""
    names = [heading[place] if heading else "" for place in places]
    is_plain = all(heading.count(n) == 1 and re.fullmatch(r"[^\W\d][\w .-]*", n) for n in names)
    return ",".join(names if is_plain else (str(place + 1) for place in places))
