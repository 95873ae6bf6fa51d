"""Find the named columns in a table of choices, wherever its heading stands."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ca_mesa.domains import ParameterError
from ca_mesa.tables import FileError, TextFile

USUAL_NAMES = {
    "subject": ("subject", "id", "participant", "player"),
    "period": ("period", "round", "trial"),
    "choice": ("choice", "action"),
    "payoff": ("payoff", "reward"),
    "opponent": ("opponent", "other_choice", "opponent_choice"),
    "session": ("session", "game", "block"),
}
_REQUIRED = ("subject", "period", "choice")
_ROWS_ABOVE_HEADING = 30


@dataclass(frozen=True)
class Columns:
    """Cells as text, by what each column is for. ``lines`` has each row's place in the file."""

    cells: dict[str, list[str]]
    headings: dict[str, str]
    lines: list[int]
    error: Callable[..., ParameterError]  # of a reason, and perhaps a line


def read_columns(source: Any, named: Mapping[str, str | None]) -> Columns:
    if isinstance(source, str | Path):
        file = TextFile.read(source)
        rows, error = file.rows(), file.error
    else:
        texts = source.astype(object).where(source.notna(), "").to_numpy().tolist()
        body = ([str(cell).strip() for cell in row] for row in texts)
        rows, error = [(-1, list(map(str, source.columns))), *enumerate(body)], _frame_error
    if not rows:
        raise error("it is empty")
    wanted = {
        use: [_key(n)] if (n := named.get(use)) else usual for use, usual in USUAL_NAMES.items()
    }

    def matches(cells: list[str]) -> dict[str, list[int]]:
        keys = list(map(_key, cells))
        found = {
            use: [i for i, key in enumerate(keys) if key in names] for use, names in wanted.items()
        }
        return {use: places for use, places in found.items() if places}

    at = max(range(min(len(rows), _ROWS_ABOVE_HEADING)), key=lambda at: len(matches(rows[at][1])))
    heading, places = rows[at][1], matches(rows[at][1])
    for use in USUAL_NAMES:
        if use not in places and (use in _REQUIRED or named.get(use)):
            missing = f"no column {named[use]!r}" if named.get(use) else f"no {use} column"
            raise error(f"there is {missing}; name one of {', '.join(heading[:20])} as the {use}")
        if len(places.get(use, ())) > 1:
            both = " and ".join(repr(heading[i]) for i in places[use])
            raise error(f"both {both} could be the {use}; name the one to use, or rename the other")
    body_rows = [(line, cells) for line, cells in rows[at + 1 :] if cells != heading and any(cells)]
    if not body_rows:
        raise error("there are no rows below the heading")
    return Columns(
        {use: [cells[i] for _, cells in body_rows] for use, (i,) in places.items()},
        {use: heading[i] for use, (i,) in places.items()},
        [line for line, _ in body_rows],
        error,
    )


def _key(name: str) -> str:
    return re.sub(r"[\W_]+", "_", name.strip().lower()).strip("_")


def _frame_error(reason: str, line: int | None = None) -> FileError:
    return FileError(f"the table{'' if line is None else f', row {line}'}: {reason}")
