"""A game from a table, as typed or as a spreadsheet saves it."""

import re

from ca_mesa.domains import ParameterError
from ca_mesa.learning.games import Game
from ca_mesa.tables import FileError, TextFile, number_in

_PAIR = re.compile(r"\(\s*([^\s,;]+)\s*,\s*([^\s,;]+)\s*\)|\(?\s*(\S+?)[,;]?[\s;]+(\S+?)\s*\)?")
_HOW = "write a number, or the row's and the column's payoffs as (3, 0)"


def read_game(file: TextFile) -> Game:
    """Actions head the rows and the columns. One column of numbers makes alternatives."""
    rows = file.rows()
    first = next((at for at, (_, cells) in enumerate(rows) if _is_payoffs(cells)), None)
    if first is None:
        raise file.error(f"no row has an action followed only by payoffs; in each cell, {_HOW}")
    body = rows[first:]
    is_named = _payoffs_in(body[0][1][0]) is None
    actions = [cells[0] for _, cells in body] if is_named else None
    table = [[_cell(file, line, cell) for cell in cells[is_named:]] for line, cells in body]
    heading = _heading(file, rows[:first], len(table[0]))
    if (
        all(re.fullmatch(r"-?\d+,\d+", cell) for _, cells in body for cell in cells[is_named:])
        and len(table[0]) > 1
    ):
        raise file.error(
            f"{body[0][1][-1]} may be one payoff or two; use a decimal point, or (3, 0)"
        )
    if len({len(cell) for row in table for cell in row}) > 1:
        raise file.error("some cells have one payoff and some two; give all of them the same")
    own = [[cell[0] for cell in row] for row in table]
    try:
        if len(table[0][0]) == 2:
            others = [[cell[1] for cell in row] for row in table]
            return Game(own, actions, others, _spelt_as(heading, actions), name=file.name)
        if len(own[0]) == 1:
            is_lottery = bool(heading) and heading[0].lower() in ("chance", "probability")
            return Game([row[0] for row in own], actions, lottery=is_lottery, name=file.name)
        return Game(_in_row_order(own, heading, actions), actions, name=file.name)
    except ParameterError as error:
        raise file.error(str(error)) from None


def _heading(file: TextFile, above: list[tuple[int, list[str]]], width: int) -> list[str]:
    for line, cells in above:
        if any(_payoffs_in(cell) for cell in cells[1:]):
            raise file.error(f"in each cell, {_HOW}", line)
    names = [cell for cell in above[-1][1] if cell][-width:] if above else []
    return names if len(names) == width else []


def _is_payoffs(cells: list[str]) -> bool:
    return bool(cells[0]) and len(cells) > 1 and all(map(_payoffs_in, cells[1:]))


def _payoffs_in(cell: str) -> list[float] | None:
    pair = _PAIR.fullmatch(cell)
    numbers = [number_in(part) for part in (filter(None, pair.groups()) if pair else [cell])]
    return None if None in numbers else numbers  # type: ignore[return-value]


def _cell(file: TextFile, line: int, cell: str) -> list[float]:
    if (payoffs := _payoffs_in(cell)) is None:
        raise file.error(f"{cell!r} is no payoff: {_HOW}", line)
    return payoffs


def _spelt_as(heading: list[str], actions: list[str] | None) -> list[str] | None:
    known = {action.lower(): action for action in actions or ()}
    return [known.get(name.lower(), name) for name in heading] or None


def _in_row_order(
    own: list[list[float]], heading: list[str], actions: list[str] | None
) -> list[list[float]]:
    columns = _spelt_as(heading, actions)
    if not (columns and actions):
        return own
    if sorted(columns) != sorted(actions):
        raise FileError(
            f"the columns ({', '.join(columns)}) are not the rows' actions; if the players "
            "differ, give both payoffs in each cell, as (3, 0)"
        )
    return [[row[columns.index(action)] for action in actions] for row in own]
