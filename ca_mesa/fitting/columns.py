"""Find the named columns in a table of choices, wherever its heading stands."""

from __future__ import annotations

import dataclasses
import functools
import os
import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ca_mesa.domains import OneOf, as_name, refuse
from ca_mesa.fitting import lab_exports
from ca_mesa.tables import FileError
from ca_mesa.tables.cells import COMMENT_MARKS, heading_key, is_missing, is_total, plain_spelling
from ca_mesa.tables.formats import File, table_of
from ca_mesa.tables.table import Table

USUAL_NAMES = {
    "subject": (
        *("subject", "id", "participant", "player", "participant_code"),
        *("subject_id", "participant_id", "subjid", "subj"),
    ),
    "period": ("period", "round", "trial", "round_number"),
    "choice": ("choice", "action", "decision"),
    "payoff": ("payoff", "reward", "profit"),
    "opponent": ("opponent", "other_choice", "opponent_choice"),
    "session": ("session", "game", "block"),
}
OPTIONS = {
    "part": "Which sheet of a workbook, or which treatment of a z-Tree file.",
    "people": "per_session if each session numbers its people afresh, or across_sessions.",
    "missed": "What the choice column holds in a missed round, if not a blank or NA.",
}
_PEOPLE = {
    "per_session": "each session numbers its people afresh",
    "across_sessions": "the same people came back",
}
_REQUIRED = ("subject", "period", "choice")
_SECOND_BEST = ("subject_id", "participant_id", "subjid", "subj", "decision", "profit")
_REPEATS = ("game", "block")  # by these names, a session is the same people playing again
_SEAT = re.compile(r"\D*\d+|\w")  # 7, P7 or A, which a lab hands out anew, unlike a name
_ROWS_ABOVE_HEADING = 30


@dataclass(frozen=True)
class Columns:
    """The rows below the heading. ``cells`` and ``headings`` go by what each column is for.

    A subject's cell tells it from every other person, whatever the session.
    """

    cells: dict[str, list[str]]
    headings: dict[str, str]
    all_headings: list[str]
    body: Table
    places: dict[str, list[int]]
    missed: str | None = None

    @functools.cached_property
    def lines(self) -> list[int]:
        """Each row's place in the file."""
        return list(self.body.lines.tolist())

    def error(self, reason: str, line: int | None = None) -> FileError:
        return self.body.error(reason, line)

    def column(self, heading: str) -> list[str]:
        """The cells of any column, with "" where there is no value."""
        places = _places(self.all_headings, [heading_key(heading)], heading)
        if len(places) != 1:
            reason = f"there is {'more than one' if places else 'no'} column {heading!r}"
            raise self.error(f"{reason}; the columns are {', '.join(self.all_headings[:30])}")
        return ["" if is_missing(cell) else cell for cell in self.body.column(places[0])]

    def only(self, keep: Any) -> Columns:
        """The rows at which ``keep`` is true."""
        rows = np.flatnonzero(keep).tolist()
        cells = {use: [own[row] for row in rows] for use, own in self.cells.items()}
        return dataclasses.replace(self, cells=cells, body=self.body[rows])


def read_columns(source: Any, named: Mapping[str, str | None]) -> Columns:
    """From a file or a DataFrame. ``named`` has keys of USUAL_NAMES and OPTIONS.

    A column that is named "none" is not used.
    """
    named = {key: str(value) for key, value in named.items() if value not in (None, "")}
    people = named.get("people")
    people = people and OneOf(tuple(_PEOPLE)).clean("people", as_name(people))
    table = _table(source, named)
    if lab_exports.is_ztree(table):
        table = lab_exports.ztree_subjects(table, _choice_test(named), named.get("part"))
        people = people or "per_session"
    elif (at := lab_exports.otree_wide_heading(table, _ROWS_ABOVE_HEADING)) is not None:
        app = lab_exports.otree_field(named.get("choice") or "")[0]
        named = {key: lab_exports.otree_field(name or "")[1] for key, name in named.items()}
        table = lab_exports.otree_rounds(table[at:], _choice_test(named), app)
    top = range(1 if table.has_heading else min(len(table), _ROWS_ABOVE_HEADING))
    at = max(top, key=lambda at: len(_matches(table.row(at), named)))
    above, table = table[:at], table[at:].without_blanks()
    repeated = (table.codes == table.codes[0]).all(axis=1)
    table = table[~repeated | (np.arange(len(table)) == 0)]
    if len(table) < 2:
        raise table.error("there are no rows below the heading")
    if not table.has_heading and table.may_lack_corner:
        table = table.with_corner()
    heading = table.row(0)
    places = _chosen_places(table, heading, named)
    _check_titles(above, places["period"][0], int(np.count_nonzero(table.codes[0])))
    body = _without_comments(table[1:], places["period"][0])
    _check_widths(body, heading)
    if is_total(body.row(-1)[0]):
        raise body.error("this row holds totals; delete it", body.lines[-1])
    cells = {use: body.column(own[0]) for use, own in places.items()}
    headings = {use: " and ".join(heading[i] for i in own) for use, own in places.items()}
    if "session" not in places:
        body.refuse_options("a table with no session column", people=people)
    else:
        sessions = zip(*map(body.column, places["session"]), strict=True)
        cells["session"] = [" ".join(parts) if all(parts) else "" for parts in sessions]
        if (place := _column_of_sittings(body, heading, places, people)) is not None:
            cells["subject"] = [
                "" if is_missing(subject) else f"{plain_spelling(subject)} of {heading[place]} {at}"
                for subject, at in zip(cells["subject"], body.column(place), strict=True)
            ]
            headings["subject"] += f", numbered afresh in each {heading[place]}"
    return Columns(cells, headings, heading, body, places, named.get("missed"))


def _table(source: Any, named: Mapping[str, str | None]) -> Table:
    part = named.get("part")
    if isinstance(source, pd.DataFrame):
        table = table_of(source)
        table.refuse_options("a DataFrame", part=part)
    elif isinstance(source, str | os.PathLike):
        file = File.read(os.fspath(source))
        is_ztree = file.begins(r"[^\t\n]*\t\d+\tglobals\t")
        table = file.table(None if is_ztree else part)
    else:
        raise refuse("table", source, "must be a file or a DataFrame")
    if not table.codes.any():
        raise table.error("it is empty")
    return table


def _choice_test(named: Mapping[str, str | None]) -> lab_exports.IsChoice:
    return lambda heading: "choice" in _matches([heading], named)


def _places(heading: list[str], keys: Any, name: str | None = None) -> list[int]:
    """The closest matches: as written, or but for case, or but for oTree's first word."""
    plain = [heading_key(cell) for cell in heading]
    short = [
        heading_key(re.sub(r"(?i)^(player|subsession)\.(?!id$)", "", cell)) for cell in heading
    ]
    first_best = [key for key in keys if key not in _SECOND_BEST]
    for cells, wanted in (
        (heading, [name]),
        (plain, first_best),
        (short, first_best),
        (short, keys),
    ):
        if found := [place for place, cell in enumerate(cells) if cell in wanted]:
            return found
    return []


def _matches(heading: list[str], named: Mapping[str, str | None]) -> dict[str, list[int]]:
    found = {
        use: _places(heading, [heading_key(name)], name)
        for use in USUAL_NAMES
        if (name := named.get(use))
    }
    taken = {place for places in found.values() for place in places}
    free = ["" if place in taken else cell for place, cell in enumerate(heading)]
    if "subject" not in found:  # beside it, an id or a player's number is something else
        found["subject"] = _places(free, ["subject"]) or _places(free, USUAL_NAMES["subject"])
    usual = {use: _places(free, keys) for use, keys in USUAL_NAMES.items()}
    return {use: places for use, places in (usual | found).items() if places}


def _chosen_places(
    table: Table, heading: list[str], named: Mapping[str, str | None]
) -> dict[str, list[int]]:
    places = _matches(heading, named)
    for use in USUAL_NAMES:
        name = named.get(use)
        if use not in places and (use in _REQUIRED or (name and name.lower() != "none")):
            taken = {place for own in places.values() for place in own}
            others = [cell for place, cell in enumerate(heading) if cell and place not in taken]
            others.sort(key=lambda cell: cell.startswith(("participant.", "session.")))
            missing = f"no column {name!r}" if name else f"no {use} column"
            if not others:
                raise table.error(f"there is {missing}; a row needs a subject, period and choice")
            raise table.doubt(f"there is {missing}", use, dict.fromkeys(others, ""))
        names = [heading[place] for place in places.get(use, ())]
        if len(set(names)) < len(names):
            raise table.error(f"two columns are headed {names[0]!r}; rename one")
        if len(names) > 1 and use != "session":
            both = " and ".join(map(repr, names))
            raise table.doubt(f"both {both} could be the {use}", use, dict.fromkeys(names, ""))
    return places


def _check_titles(above: Table, period: int, width: int) -> None:
    for at, line in enumerate(above.lines):
        cells = [cell for cell in above.row(at) if cell]
        is_full = len(cells) == width > period and not cells[0].startswith(COMMENT_MARKS)
        if is_full and cells[period].isdecimal():
            raise above.error("this looks like a choice, but stands above the heading", line)


def _without_comments(body: Table, period: int) -> Table:
    """A row that starts with # is a comment only if it has no period."""
    marked = body.texts.are_marked[body.codes[:, 0]]
    is_comment = marked & ~body.texts.are_numbers[body.codes[:, period]]
    plain = set(body[~marked].column(0))
    for at in np.flatnonzero(marked & ~is_comment):
        if (first := body.row(at)[0])[1:].strip() in plain:
            reason = f"{first!r} may be a name, or a row that is struck out; delete it or the #"
            raise body.error(reason, body.lines[at])
    if is_comment.all():
        raise body.error("there are no rows below the heading")
    return body[~is_comment]


def _check_widths(body: Table, heading: list[str]) -> None:
    """A number beyond the heading is most often half of 0,5 in a file parted by commas."""
    beyond = max(place for place, cell in enumerate(heading) if cell) + 1
    spills = body.texts.are_numbers[body.codes[:, beyond:]].any(axis=1)
    if body.separator in (",", " ") and spills.any():
        reason = "this row has more cells than the heading; head every column, or quote the cell"
        raise body.error(reason, body.lines[spills.argmax()])


def _column_of_sittings(
    body: Table, heading: list[str], places: dict[str, list[int]], people: str | None
) -> int | None:
    """The column within whose values people are numbered, or None if a name is one person."""
    sittings = [i for i in places["session"] if heading_key(heading[i]) not in _REPEATS]
    place = (sittings or places["session"])[0]
    if people or not sittings:
        return place if people == "per_session" else None
    present: dict[str, set[str]] = defaultdict(set)
    for subject, session in set(zip(*map(body.column, (places["subject"][0], place)), strict=True)):
        present[plain_spelling(session)].add(plain_spelling(subject))
    counts = Counter(subject for own in present.values() for subject in own)
    again = sorted(name for name, count in counts.items() if count > 1 and _SEAT.fullmatch(name))
    if not again:
        return None
    is_lab = heading_key(heading[place]).startswith("session")
    if is_lab and all(own == {str(n + 1) for n in range(len(own))} for own in present.values()):
        return place
    who = f"{heading[places['subject'][0]]} {again[0]}"
    reason = f"{who} is in more than one {heading[place]}, and may be one person or several"
    raise body.doubt(reason, "people", _PEOPLE)
