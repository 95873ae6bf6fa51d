"""From a table and the names of its columns to a Sample. A room's table needs no names."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ca_mesa.domains import refuse
from ca_mesa.fitting.actions import coded
from ca_mesa.fitting.choices import Choices, checked_choices
from ca_mesa.fitting.columns import Columns, read_columns
from ca_mesa.fitting.sample import Sample
from ca_mesa.fitting.seen import (
    MOST_SEEN,
    Seen,
    per_action,
    seen_by_action,
    seen_by_neighbour,
    whole_numbers,
)
from ca_mesa.learning.choices import as_game
from ca_mesa.learning.games import MAX_ACTIONS
from ca_mesa.tables import FileError, number_in
from ca_mesa.tables.cells import heading_key

TOLD = ("p_low", "p_high", "n_high")
_SEAT = ("room", "world", "seat")
_MARKS_OF_A_ROOM = {*_SEAT, "person", "n_objects", "seen_stay_0", "seen_leave_0"}

Headings = Sequence[str] | str | None


class NobodyPlayed(FileError):
    """A room's table in which bots made every choice."""


def read_sample(
    source: Any,
    *,
    game: Any = None,
    actions: Sequence[str] | None = None,
    values: Mapping[str, float] | None = None,
    seen: Headings = None,
    counts: Headings = None,
    stayed: Headings = None,
    chart: Headings = None,
    room: str | None = None,
    **columns: str | None,
) -> Sample:
    """The keywords are those of ``fit``."""
    table = read_columns(source, columns)
    headings = set(map(heading_key, table.all_headings))
    if is_room := headings >= _MARKS_OF_A_ROOM:
        table = _people_of_rooms(
            table, is_subject_named=columns.get("subject") not in (None, "seat")
        )
        actions = actions or (None if game else _objects_of_rooms(table))
    choices = checked_choices(table, None if game is None else as_game(game), actions, values or {})
    social = [_listed(each) for each in (seen, counts, stayed, chart)]
    if is_room and not any(social):
        saw: Seen | None = _seen_in_rooms(table, choices)
    else:
        saw = _seen(table, choices, *social)
    scored = whole_numbers(table, "person", 1)[choices.rows] == 1 if is_room else choices.rows >= 0
    rooms = _rooms(table, choices, room or ("room" if "room" in headings else None))
    told = {name: _told(table, choices, name) for name in TOLD if name in headings}
    words = _description(table, choices, scored, int(rooms.max()) + 1)
    return Sample(choices, scored, rooms, saw, told, f"{words} {saw.remark}" if saw else words)


def _listed(headings: Headings) -> list[str]:
    if isinstance(headings, str):
        return [heading.strip() for heading in headings.split(",")]
    return [] if headings is None else [str(heading) for heading in headings]


def _seen(table: Columns, choices: Choices, *headings: list[str]) -> Seen | None:
    seen, counts, stayed, chart = headings
    if seen and counts:
        raise refuse("counts", counts, "must be left out with seen, which says the same")
    if stayed and not (seen or counts):
        raise refuse("stayed", stayed, "needs seen or counts, to say who stayed where")
    for option, own in {"seen": seen, "counts": counts}.items():
        if heading_key(table.headings["choice"]) in map(heading_key, own):
            raise refuse(option, own, "must not name the column of the person's own choice")
    if seen:
        saw = seen_by_neighbour(table, choices, seen, stayed)
    elif counts:
        saw = seen_by_action(table, choices, counts, stayed)
    elif chart:
        saw = Seen(np.zeros((len(choices.rows), len(choices.actions)), np.int64))
    else:
        return None
    if not chart:
        return saw
    remark = f"{saw.remark} Chart: {', '.join(chart)}.".strip()
    return dataclasses.replace(saw, chart=per_action(table, choices, "chart", chart), remark=remark)


def _people_of_rooms(table: Columns, is_subject_named: bool) -> Columns:
    """A seat is a person, unless bots made all its choices."""
    seats = [f"{r}-{w}-{s}" for r, w, s in zip(*map(table.column, _SEAT), strict=True)]
    codes = coded(seats)[0]
    is_taken = np.bincount(codes, whole_numbers(table, "person", 1)) > 0
    if not is_taken.any():
        reason = "bots made every choice; to fit them, set the person column to 1"
        raise NobodyPlayed(str(table.error(reason)))
    if not is_subject_named:
        cells, headings = table.cells | {"subject": seats}, table.headings | {"subject": "seat"}
        table = dataclasses.replace(table, cells=cells, headings=headings)
    return table.only(is_taken[codes])


def _objects_of_rooms(table: Columns) -> list[str]:
    sizes = whole_numbers(table, "n_objects", MAX_ACTIONS)
    for row in np.flatnonzero(sizes != sizes[0])[:1]:
        reason = f"rooms of {sizes[0]} objects and of {sizes[row]} must be fitted apart"
        raise table.error(reason, table.lines[row])
    return [str(number) for number in range(sizes[0])]


def _seen_in_rooms(table: Columns, choices: Choices) -> Seen:
    def numbers(prefix: str, **limit: Any) -> NDArray[np.int64]:
        headings = [f"{prefix}_{number}" for number in range(len(choices.actions))]
        return per_action(table, choices, prefix, headings, **limit)

    stays, leaves = numbers("seen_stay", most=MOST_SEEN), numbers("seen_leave", most=MOST_SEEN)
    has_chart = "chart_0" in table.all_headings and any(table.column("chart_0"))
    remark = f"Seen: neighbours' stays and leaves{', and the chart' * has_chart}."
    return Seen(stays + leaves, leaves, numbers("chart") if has_chart else None, remark)


def _rooms(table: Columns, choices: Choices, heading: str | None) -> NDArray[np.int64]:
    """Each spell's room. Without a column, sessions are rooms if nobody was in two."""
    people, firsts = choices.spell_subjects, choices.rows[choices.spell_starts[:-1]]
    if heading is None and "session" in table.cells and len(people) == people.max() + 1:
        return coded([table.cells["session"][row] for row in firsts])[0]
    if heading is None or heading.lower() == "none":
        return 0 * people
    cells = table.column(heading)
    if "" in cells:
        raise table.error(f"{heading} is empty", table.lines[cells.index("")])
    rooms = coded([cells[row] for row in choices.rows])[0]
    owners = np.repeat(people, np.diff(choices.spell_starts))
    for row in choices.rows[1:][(np.diff(rooms) != 0) & (np.diff(owners) == 0)][:1]:
        who = f"{table.headings['subject']} {table.cells['subject'][row]}"
        advice = "if each numbers its people afresh, name it as the session, or else give room=none"
        raise table.error(f"{who} is in more than one {heading}; {advice}", table.lines[row])
    return rooms[choices.spell_starts[:-1]]


def _told(table: Columns, choices: Choices, heading: str) -> NDArray[np.float64]:
    """One number for each spell, or NaN where there is no such number."""
    codes, texts = coded(table.column(heading))
    numbers = np.array([number_in(text) for text in texts], float)[codes[choices.rows]]
    starts = choices.spell_starts[:-1]
    least, most = np.minimum.reduceat(numbers, starts), np.maximum.reduceat(numbers, starts)
    return np.where(least == most, least, np.nan)


def _description(table: Columns, choices: Choices, scored: NDArray[np.bool_], n_rooms: int) -> str:
    n_people, n_by_bots = choices.spell_subjects.max() + 1, (~scored).sum()
    parts = [
        f"{scored.sum():,} choices by {n_people:,} {'people' if n_people > 1 else 'person'}",
        f" in {n_rooms:,} rooms" * (n_rooms > 1),
        f" among {', '.join(choices.actions)}.",
        f" Missed rounds: {choices.n_missed:,}." * bool(choices.n_missed),
        f" Rounds that a bot played for someone, not scored: {n_by_bots:,}." * bool(n_by_bots),
        f" Columns: {', '.join(f'{use} = {name}' for use, name in table.headings.items())}.",
    ]
    return "".join(parts)
