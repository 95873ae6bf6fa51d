"""The files of oTree and z-Tree, as a table with a row per person and round."""

import dataclasses
import re
from collections import defaultdict
from collections.abc import Callable

import numpy as np

from ca_mesa.tables.table import Table

_WIDE_HEADING = re.compile(r"(\w+)\.(\d+)\.((?:player|group|subsession)\.\w+)", re.I)
_ROUND = "subsession.round_number"
IsChoice = Callable[[str], bool]


def otree_wide_heading(table: Table, n_rows: int) -> int | None:
    """Which of the first rows heads oTree's export of all apps, if any does."""
    top = range(min(len(table), n_rows))
    return next((at for at in top if any(map(_WIDE_HEADING.fullmatch, table.row(at)))), None)


def otree_field(heading: str) -> tuple[str | None, str]:
    """The app and the field of ``app.player.x`` or ``app.3.player.x``, else None and the whole."""
    match = re.fullmatch(r"(\w+)\.(?:\d+\.)?((?:player|group|subsession)\.\w+)", heading, re.I)
    return (match[1], match[2]) if match else (None, heading)


def otree_rounds(table: Table, is_choice: IsChoice, app: str | None) -> Table:
    """One app of the export of all apps, in the shape of that app's own export."""
    own: dict[str, int] = {}
    apps: dict[str, dict[str, dict[str, int]]] = defaultdict(lambda: defaultdict(dict))
    for place, heading in enumerate(table.row(0)):
        if match := _WIDE_HEADING.fullmatch(heading):
            apps[match[1]][match[2]][match[3]] = place
        else:
            own[heading] = place
    fields = {
        name: [f for f in next(iter(rounds.values())) if f.lower() != _ROUND]
        for name, rounds in apps.items()
    }
    fitting = [(a, f) for a in apps for f in fields[a] if is_choice(f) and app in (None, a)]
    if len({name for name, _ in fitting}) != 1:
        reason = "several of oTree's apps have" if fitting else "none of oTree's apps has"
        offered = fitting or [(a, f) for a in apps for f in fields[a] if _may_be_choice(f)]
        values = {f"{name}.{field}": "" for name, field in offered}
        reason += " the choice column"
        raise table.doubt(reason, "choice", values) if values else table.error(reason)
    app = fitting[0][0]
    rows, lines = [[*own, _ROUND, *fields[app]]], [table.lines[0]]
    for at in range(1, len(table)):
        if (cells := table.row(at)) == table.row(0):
            continue
        for number, places in apps[app].items():
            played = [cells[places[f]] if f in places else "" for f in fields[app]]
            if any(played):  # a session that ran fewer rounds, or other apps, leaves them blank
                rows.append([*(cells[place] for place in own.values()), number, *played])
                lines.append(table.lines[at])
    return _rebuilt(table, rows, lines)


def _may_be_choice(field: str) -> bool:
    built_in = ("player.id_in_group", "player.role", "player.payoff")
    return field.startswith("player.") and field not in built_in


def is_ztree(table: Table) -> bool:
    """Each row starts with its session, its treatment's number and its table's name."""
    return (
        table.width > 4
        and table.row(0)[1].isdecimal()
        and table.row(0)[3] == "Period"
        and "subjects" in table.column(2)
    )


def ztree_subjects(table: Table, is_choice: IsChoice, part: str | None) -> Table:
    """The subjects table, whose heading z-Tree repeats in each period, and changes by treatment."""
    records: dict[str, list[tuple[int, dict[str, str]]]] = defaultdict(list)
    heading: list[str] = []
    for at, line in enumerate(table.lines):
        session, treatment, kind, *cells = table.row(at)
        if kind == "subjects" and cells[0] == "Period":
            heading = cells
        elif kind == "subjects":
            pairs = zip(heading, cells, strict=False)
            record = {name: "" if cell == "-" else cell for name, cell in pairs if name}
            records[treatment].append((line, record | {"session": session, "block": treatment}))
    if not records:
        raise table.error("z-Tree's subjects table has no rows")
    fitting = [t for t, own in records.items() if any(map(is_choice, own[0][1]))] or list(records)
    if part != "all" and any(map(is_choice, records[fitting[0]][0][1])):
        if part is None and len(fitting) > 1:
            values = dict.fromkeys(fitting, "") | {"all": "learning starts afresh in each"}
            raise table.doubt(f"{len(fitting)} treatments have the choice column", "part", values)
        fitting = [fitting[table.part(fitting, part, "treatment")]]
    kept = [entry for treatment in fitting for entry in records[treatment]]
    heading = list(dict.fromkeys(name for _, record in kept for name in record))
    rows = [[record.get(name, "") for name in heading] for _, record in kept]
    return _rebuilt(table, [heading, *rows], [table.lines[0], *(line for line, _ in kept)])


def _rebuilt(table: Table, rows: list[list[str]], lines: list[int]) -> Table:
    rebuilt = Table.of(table.name, rows, unit=table.unit, has_heading=True)
    return dataclasses.replace(rebuilt, lines=np.array(lines))
