"""A game as the payoff editor holds it: rows of texts, with the actions' names around them."""

import json
import re
from typing import Any

from ca_mesa.domains import ParameterError, Real, as_name, refuse
from ca_mesa.learning.games import GAMES, Game, game_from
from ca_mesa.ui import typed, uploads

Rows = list[list[str]]
MOST_ACTIONS, MOST_ALTERNATIVES = 6, 50
_PAYOFF, _CHANCE = Real(-1e9, 1e9), Real(0, 1)
_PAIR = re.compile(r"\((.*?)[;,]\s+(.*)\)|\(([^,;]*)[;,]([^,;]*)\)")
_DRAFT = '{"rows":'  # starts a table that is not yet a game, which the address keeps as typed


def read(text: str) -> Game:
    """The game in a field's text. An error's ``index`` is the row and column at fault."""
    if text.startswith(_DRAFT):
        return _game_in(rows_in(text))
    if text.startswith(("[", "{")):
        return game_from("game", text)
    if as_name(text) not in GAMES:
        raise refuse("game", text, f"must be one of {', '.join(GAMES)}, or a table")
    return GAMES[as_name(text)]


def rows_in(text: str) -> Rows:
    if not text.startswith(_DRAFT):
        return _rows_of(read(text))
    try:
        rows = [[str(cell) for cell in row] for row in json.loads(text)["rows"]]
        (width,) = set(map(len, rows))
    except (ValueError, TypeError, RecursionError):
        width = 0
    if width < 2 or len(rows) < 3:
        raise refuse("game", text, "must be a table with at least two actions")
    return rows


def with_cell(text: str, row: int, column: int, cell: str) -> str:
    rows = rows_in(text)
    is_name = 0 in (row, column) and len(rows[0]) == len(rows)
    if is_name and rows[column][row] == rows[row][column]:  # an action that both players have
        rows[column][row] = cell.strip()
    rows[row][column] = cell.strip()
    return _text_of(rows)


def resized(text: str, is_larger: bool) -> str:
    """With one action more for each player, or one fewer."""
    rows = rows_in(text)
    if not is_larger:
        fewer = rows[:-1] if len(rows) > 3 else rows
        return _text_of([row[:-1] if len(row) > 3 else row for row in fewer])
    name, zero = f"action {len(rows)}", "(0, 0)" if _PAIR.fullmatch(rows[1][1]) else "0"
    if len(rows[0]) > 2:
        rows = [[*rows[0], name], *([*row, zero] for row in rows[1:])]
    return _text_of([*rows, [name, *[zero] * (len(rows[0]) - 1)]])


def editor(text: str) -> dict[str, Any]:
    shown: dict[str, Any] = {"upload": uploads.MAX_BYTES}
    try:
        if not text.startswith(_DRAFT) and (game := read(text)).spillover:
            terms = zip(game.actions, game.payoffs, game.spillover, strict=True)
            words = (f"{name} earns {own:g} and adds {more:g} to all" for name, own, more in terms)
            return shown | {"remark": "; ".join(words).capitalize() + "."}
        rows = rows_in(text)
    except ParameterError:
        return shown
    is_table, most = len(rows[0]) > 2, max(len(rows), len(rows[0])) - 1
    return shown | {
        "table": rows,
        "can_grow": most < (MOST_ACTIONS if is_table else MOST_ALTERNATIVES),
        "can_shrink": most > 2,
        "remark": "The row's payoff. If the players differ, write (3, 0)." * is_table,
    }


def _rows_of(game: Game) -> Rows:
    heading = game.roles[-1] if game.is_table else ["chance" if game.lottery else "payoff"]
    cells = [list(map(typed.as_shown, row)) for row in game.tables()[0]]
    for row, others in zip(cells, game.column_payoffs or (), strict=False):
        row[:] = [f"({a}, {typed.as_shown(b)})" for a, b in zip(row, others, strict=True)]
    return [["", *heading], *([name, *row] for name, row in zip(game.actions, cells, strict=True))]


def _text_of(rows: Rows) -> str:
    try:
        return str(_game_in(rows))
    except ParameterError:
        return json.dumps({"rows": rows}, separators=(",", ":"), ensure_ascii=False)


def _game_in(rows: Rows) -> Game:
    down, across = range(1, len(rows)), range(1, len(rows[0]))
    actions = _names(rows, [(r, 0) for r in down])
    if len(across) == 1:
        is_lottery = rows[0][1] == "chance"
        domain = _CHANCE if is_lottery else _PAYOFF
        payoffs = [_number(rows[r][1], (r, 1), domain) for r in down]
        return Game(payoffs, actions, lottery=is_lottery)
    column_actions = _names(rows, [(0, c) for c in across])
    cells = {(r, c): _payoffs(rows[r][c], (r, c)) for r in down for c in across}
    own = [[cells[r, c][0] for c in across] for r in down]
    if actions != column_actions:
        for at in (at for at, cell in cells.items() if len(cell) == 1):
            raise _at(at, "the players' actions differ, so this needs both payoffs, as in (3, 0)")
    # A lone number leaves the column player what the mirrored cell gives the row player.
    others = [[(*cells[r, c], *cells.get((c, r), ()))[1] for c in across] for r in down]
    return Game(own, actions, others, column_actions)


def _names(rows: Rows, places: list[tuple[int, int]]) -> list[str]:
    names: list[str] = []
    for r, c in places:
        if not 0 < len(rows[r][c]) <= 60 or rows[r][c].lower() in map(str.lower, names):
            raise _at((r, c), "each action needs a name of its own, of up to 60 characters")
        names.append(rows[r][c])
    return names


def _payoffs(cell: str, at: tuple[int, int]) -> list[float]:
    pair = _PAIR.fullmatch(cell)
    parts = [part for part in pair.groups() if part is not None] if pair else [cell]
    return [_number(part, at, _PAYOFF) for part in parts]


def _number(text: str, at: tuple[int, int], domain: Real) -> float:
    try:
        return domain.clean("game", domain.parse(typed.plain_real(text)))
    except ParameterError:
        wanted = "a chance from 0 to 1" if domain is _CHANCE else "a number such as 2 or -0.5"
        raise _at(at, f"the marked cell needs {wanted}, and has “{text[:20]}”") from None


def _at(cell: tuple[int, int], reason: str) -> ParameterError:
    return ParameterError(f"game: {reason}", field="game", index=cell, reason=reason)
