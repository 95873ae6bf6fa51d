"""A game from a table, as typed or as a spreadsheet saves it."""

import re
from pathlib import Path

from ca_mesa.domains import ParameterError
from ca_mesa.learning.gambit import read_nfg
from ca_mesa.learning.games import MAX_ALTERNATIVES, Game, game_from
from ca_mesa.tables import Doubt, FileError, TextFile, number_in, plain_spelling
from ca_mesa.tables.cells import COMMENT_MARKS, heading_key, is_missing, is_total
from ca_mesa.tables.delimited import split_text
from ca_mesa.tables.formats import File
from ca_mesa.tables.table import Table
from ca_mesa.tables.text import MAX_BYTES, read_bytes

_NUMBER = r"[-+\N{MINUS SIGN}]?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?"
_BRACKETED = re.compile(rf"[(\[] *({_NUMBER})(?: *[,;] *| +)({_NUMBER}) *[)\]]")
_JOINED = re.compile(rf"\(({_NUMBER})&({_NUMBER})\)")
_COMMA_PAIR = re.compile(rf"({_NUMBER}),({_NUMBER})")
_SPACED_PAIRS = re.compile(rf"\s*([^\s,;]+ +)?{_NUMBER}, ?{_NUMBER}( +{_NUMBER}, ?{_NUMBER})+\s*")
_PAIR = re.compile(r"[(\[]?\s*(\S+?)(?:\s*[;|]\s*|,?\s+)(\S+?)\s*[)\]]?")
_HOW = "write a number, or the row's and the column's payoffs as (3, 0)"
_CHANCES = ("chance", "probability", "chances", "probabilities", "prob")
_AMOUNTS = (*_CHANCES, "payoff", "payoffs", "reward", "rewards", "value", "points", "utility")
_LABELS = ("action", "arm", "option", "alternative", "strategy", "choice", "name", "id", "object")

Rows = list[tuple[int, list[str]]]


def read_game(path: str | Path) -> Game:
    """Actions head the rows and the columns. One column of numbers makes alternatives."""
    return parse_game(Path(path).name, read_bytes(path))


def parse_game(name: str, content: bytes, max_bytes: int = MAX_BYTES) -> Game:
    """The same from a file's name and bytes. ``max_bytes`` limits what it may unpack to."""
    try:
        if name.lower().endswith(".json"):
            return game_from("game", TextFile.from_bytes(name, content).text)
        file = File.of(name, content, max_bytes)
        return read_nfg(file.as_text) if file.begins(r"\s*NFG 1 ") else _game_in(_cells(file))
    except Doubt as doubt:  # a game has no options with which to answer
        raise FileError(f"{doubt.reason}; keep the game in a file of its own") from None
    except FileError:
        raise
    except ParameterError as error:
        raise FileError(f"{name}: {error}") from None


def _cells(file: File) -> Table:
    """The comma within a pair of payoffs parts no cells, though nobody quotes it."""
    if file.binary_format:
        return file.table()
    text = _BRACKETED.sub(r"(\1&\2)", file.as_text.text)
    if _SPACED_PAIRS.fullmatch(text.rstrip().rpartition("\n")[2][:5000]):
        return split_text(TextFile(file.name, re.sub(r"(?<=\d), ", ",", text)), " ")
    return split_text(TextFile(file.name, text))


def _game_in(table: Table) -> Game:
    if len(table) > 2 * MAX_ALTERNATIVES:
        raise table.error(f"it has {len(table):,} rows; a game has {MAX_ALTERNATIVES:,} at most")
    is_comment = [_is_comment(table.row(at)) for at in range(len(table))]
    table = table[[at for at in range(len(table)) if not is_comment[at]]].without_blanks()
    heading, body = _split_off_heading(table)
    is_named = _has_names(table, heading, body)
    actions = [cells[0] for _, cells in body] if is_named else None
    rows = [(line, cells[is_named:]) for line, cells in body]
    width = len(rows[0][1])
    columns = heading[-width:] if len(heading) >= width else []
    if columns == [f"V{place + 1}" for place in range(width)]:  # R's names for the nameless
        columns = []
    if width == 1:
        is_lottery = bool(columns) and heading_key(columns[0]) in _CHANCES
        payoffs = [_amount(table, line, cells[0], is_lottery) for line, cells in rows]
        return Game(payoffs, actions, lottery=is_lottery, name=table.name)
    cells = _payoff_cells(table, rows)
    own = [[cell[0] for cell in row] for row in cells]
    if not actions and len(columns) == len(own):
        actions = columns
    known = {plain_spelling(action): action for action in actions or ()}
    columns = [known.get(plain_spelling(name), name) for name in columns]
    if len(cells[0][0]) == 2:
        others = [[cell[1] for cell in row] for row in cells]
        return Game(own, actions, others, columns or None, name=table.name)
    if columns and actions:
        if sorted(columns) != sorted(actions):
            raise table.error(
                f"the columns ({', '.join(columns)}) are not the rows' actions; if the players "
                "differ, give both payoffs in each cell, as (3, 0)"
            )
        own = [[row[columns.index(action)] for action in actions] for row in own]
    return Game(own, actions, name=table.name)


def _is_comment(cells: list[str]) -> bool:
    """An action may be called #1, so a # before nothing but payoffs starts no comment."""
    rest = [cell for cell in cells[1:] if cell]
    is_action = len(cells[0]) > 1 and bool(rest) and all(map(_payoffs_in, rest))
    return cells[0].startswith(COMMENT_MARKS) and not is_action


def _split_off_heading(table: Table) -> tuple[list[str], Rows]:
    """The filled cells of the heading, if there is one, and the rows of actions."""
    rows = [
        (int(line), [_JOINED.sub(r"(\1, \2)", cell) for cell in table.row(at)])
        for at, line in enumerate(table.lines)
    ]
    first = next((at for at in range(len(rows)) if _starts_payoffs(rows[at:])), None)
    if first is None:
        raise table.error(f"no row has an action followed only by payoffs; in each cell, {_HOW}")
    used = [i for i in range(table.width) if any(cells[i] for _, cells in rows[first:])]
    body = [(line, [cells[i] for i in used]) for line, cells in rows[first:]]
    above = [(line, [cell for cell in cells if cell]) for line, cells in rows[:first]]
    heading = [cell for i in used if (cell := rows[first - 1][1][i])] if above else []
    if len(heading) < len(used) - 1 or (above and len(above[-1][1]) > len(used) > 1):
        heading = []
    if is_total(body[-1][1][0]):
        raise table.error("this row holds totals; delete it", body[-1][0])
    if len(heading) == 1 < len(used) and rows[first - 1][1][used[0]]:
        if first > 1 and len(above[-2][1]) == len(used):  # below the heading, so no title
            raise table.error(f"{heading[0]!r} has no payoff", above[-1][0])
        if len(used) == 2 and heading_key(heading[0]) not in _AMOUNTS:
            advice = "if it is a title, put a # before it"
            raise table.error(f"{heading[0]!r} has no payoff; {advice}", above[-1][0])
    actions = {plain_spelling(cells[0]) for _, cells in body}
    is_surely_heading = bool(heading) and (
        heading_key(heading[-1]) in _AMOUNTS
        or plain_spelling(heading[-1]) in actions
        or not rows[first - 1][1][used[0]]
    )
    for at, (line, cells) in enumerate(above):
        is_last = at == len(above) - 1
        before = above[at - 1][1] if at else [""]
        if heading_key(before[-1]) in _AMOUNTS and len(before) == len(used):
            raise table.error(f"{cells[-1]!r} is no payoff: {_HOW}", line)
        if is_last and is_surely_heading:
            continue
        amounts = [cell for cell in cells[1:] if _is_amount(cell)]
        is_action = len(cells) == len(used) or plain_spelling(cells[0]) in map(
            plain_spelling, heading
        )
        if amounts and (is_action or len(amounts) == len(cells) - 1 > 1):
            wrong = [cell for cell in rows[at][1][1:] if not _payoffs_in(cell)] or cells
            raise table.error(f"{wrong[0]!r} is no payoff: {_HOW}", line)
        if is_last and len(cells) == len(before) == len(used) == 2:
            raise table.error(f"{cells[-1]!r} is no payoff: {_HOW}", line)
    return heading, body


def _starts_payoffs(rows: Rows) -> bool:
    """Whether the first row holds payoffs, and not numbers that name the columns."""
    cells, last = rows[0][1], rows[-1][1]
    used = [cell for cell, below in zip(cells, last, strict=True) if cell or below]
    if not used[0] or not all(map(_payoffs_in, used[len(used) > 1 :])):
        return False
    below = [next(filter(None, row)) for _, row in rows[1 : len(used) + 1]]
    return bool(_payoffs_in(used[0])) or len(used) < 3 or used[1:] != below


def _has_names(table: Table, heading: list[str], body: Rows) -> bool:
    """Whether the first column names the actions, which numbers can do too."""
    firsts, width = [cells[0] for _, cells in body], len(body[0][1])
    kinds = [len(_payoffs_in(cell) or ()) for cell in firsts]
    if width == 1 or 2 in kinds or any(_COMMA_PAIR.fullmatch(cell) for cell in firsts):
        return False
    if not kinds[0] or len(heading) == width - 1 or len(_payoffs_in(body[0][1][1]) or ()) == 2:
        return True
    if heading and (heading_key(heading[0]) in _LABELS or heading[1:] == firsts):
        return True
    if width == 2 and heading and heading_key(heading[1]) in _AMOUNTS:
        return True
    is_count = firsts in ([str(start + i) for i in range(len(body))] for start in (0, 1))
    if is_count and heading and width == len(body) == 2 and max(map(len, heading)) > 1:
        raise table.error(
            f"the column {heading[0]!r} may hold payoffs, or number two alternatives; name the "
            "rows of a table, or head the alternatives' second column payoff or chance"
        )
    return is_count and width != len(body)


def _payoff_cells(table: Table, rows: Rows) -> list[list[list[float]]]:
    pairs = [[_COMMA_PAIR.fullmatch(cell) for cell in cells] for _, cells in rows]
    if all(map(all, pairs)):
        cells = [[_cell(table, 0, f"({p[1]}, {p[2]})") for p in row if p] for row in pairs]
        texts = [cell for _, row in rows for cell in row]
        mirror = [[cell[::-1] for cell in column] for column in zip(*cells, strict=True)]
        are_pairs = table.separator != ";" and (cells == mirror or "0,0" in texts)
        if are_pairs or any(number_in(text) is None for text in texts):
            return cells
        raise table.error(f"{texts[0]} may be one payoff or two; use a decimal point, or (3, 0)")
    cells = [[_cell(table, line, cell) for cell in row] for line, row in rows]
    if len({len(cell) for row in cells for cell in row}) > 1:
        raise table.error("some cells have one payoff and some two; give all of them the same")
    return cells


def _payoffs_in(cell: str) -> list[float] | None:
    if (number := number_in(cell.removesuffix("%").strip())) is not None:
        return [number]
    pair = _BRACKETED.fullmatch(cell) or _COMMA_PAIR.fullmatch(cell) or _PAIR.fullmatch(cell[:200])
    numbers = [number_in(part) for part in pair.groups()] if pair else [None]
    return None if None in numbers else numbers  # type: ignore[return-value]


def _is_amount(cell: str) -> bool:
    """Whether a cell is meant as a payoff, readable or not: 20, $20, 20 EUR, NA or ?."""
    return is_missing(cell) or bool(re.fullmatch(r"\W+|(\W*|[A-Z]{3} ?)\d[\d., ]*\D*", cell[:60]))


def _cell(table: Table, line: int, cell: str) -> list[float]:
    payoffs = _payoffs_in(cell)
    if payoffs is None or "%" in cell or re.fullmatch(r"-?[1-9]\d{0,2}[, ]\d{3}", cell):
        raise table.error(f"{cell!r} is no payoff: {_HOW}", line or None)
    return payoffs


def _amount(table: Table, line: int, cell: str, is_chance: bool) -> float:
    is_percent = is_chance and cell.endswith("%")
    if (number := number_in(cell[:-1] if is_percent else cell)) is None:
        raise table.error(f"{cell!r} is no payoff: write a plain number", line)
    return number / 100 if is_percent else number
