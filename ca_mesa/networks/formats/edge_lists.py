"""A list of links: two names a row, and perhaps a weight and anything else."""

import re
from typing import Any

import numpy as np

from ca_mesa.networks.formats.edge_checks import check_ends, check_one_name_a_cell
from ca_mesa.networks.formats.headings import called, column_places, direction_in, known_ends
from ca_mesa.networks.formats.names import nodes_in, tie_values
from ca_mesa.networks.formats.preamble import Declared
from ca_mesa.networks.formats.ties import Says, Ties, check_size, labels_of, two_mode_labels
from ca_mesa.networks.options import Reading
from ca_mesa.tables.cells import heading_key
from ca_mesa.tables.table import Table

_WEIGHT = re.compile(r"(edge_|link_|tie_)?(weight|tie|value|strength|sign|rating|w)s?")
_NO_WEIGHT = re.compile(
    r"(\w+_)?(id|key|index|label|type|kind|layer|t|time|timestamp|ts|date|day|week|month|year|"
    r"wave|period|round|onset|terminus|start|end|class|group|sex|gender|age)_?\w?|unnamed_0|"
)
_CLOCK = 1e8  # seconds since 1970 are no weights


def read_edge_list(heading: list[str], body: Table, declared: Declared, reading: Reading) -> Ties:
    ends, weight = _columns(heading, body, declared, reading)
    codes, says = _filled_ends(body, ends, reading), declared.says
    if (reading.layout or declared.layout) == "two_mode_edges":
        (rows, one), (columns, other) = (nodes_in(body, codes[:, [i]], reading) for i in (0, 1))
        rows, columns = map(_with_unlinked, [body] * 2, (rows, columns), declared.n_nodes)
        pairs = np.hstack([one, np.where(other < 0, -1, other + len(rows))])
        labels, says = two_mode_labels(rows, columns), Says.UNORDERED
    else:
        names, pairs = nodes_in(body, codes, reading)
        labels = labels_of(_with_unlinked(body, names, declared.n_nodes[0]))
        if says is Says.NOTHING and heading:
            says = direction_in(*(heading[end] for end in ends))
    notes, is_link = _notes(heading, body, ends, weight, declared), (pairs >= 0).all(axis=1)
    if not is_link.all():
        notes.append(f"rows with a missing name, and so no link: {(~is_link).sum():,}")
    goes_back = np.zeros_like(is_link)
    if reading.direction is None and (one_way := _gephi_types(heading, body)) is not None:
        says = Says.ONE_WAY if one_way.any() else Says.TWO_WAY
        goes_back = is_link & ~one_way & one_way.any()
    weights = None if weight is None else _weights(body, weight)
    return Ties(
        labels,
        np.vstack([pairs[is_link], pairs[goes_back, ::-1]]),
        None if weights is None else np.concatenate([weights[is_link], weights[goes_back]]),
        says,
        notes,
    )


def _columns(
    heading: list[str], body: Table, declared: Declared, reading: Reading
) -> tuple[list[int], int | None]:
    """Where the two ends are, and the weight if there is one."""
    places = column_places(heading, body, reading)
    if len(places) > 3:
        raise body.error("columns must be the two of names, and perhaps one of weights")
    if body.width < 2:
        raise body.error("there are no links; write two names on each line")
    ends = places[:2] or list(known_ends(heading) or ())
    if not ends:
        ends = [1, 2] if heading and heading[0] in ("", "#") and body.width > 2 else [0, 1]
        if not declared.is_bare:
            check_ends(heading, body, ends[0], reading.layout)
    if not reading.layout:
        check_one_name_a_cell(body, ends)
    return ends, places[2] if places[2:] else _weight_column(heading, body, ends, declared, reading)


def _filled_ends(body: Table, ends: list[int], reading: Reading) -> Any:
    codes = body.codes[:, ends]
    if reading.missing is None and not codes.all():
        at = int(codes.all(axis=1).argmin())
        name = body.texts[codes[at].max()]
        reason = f"a link needs two names, and this has {repr(name) if name else 'none'}"
        values = {"no_link": "such a name is a node, perhaps without links"}
        raise body.doubt(reason, "missing", values, body.lines[at])
    return codes


def _weight_column(
    heading: list[str], body: Table, ends: list[int], declared: Declared, reading: Reading
) -> int | None:
    others = [place for place in range(body.width) if place not in ends]
    if declared.is_bare or not others:
        return next(iter(others), None)
    keys = {place: heading_key(heading[place]) if heading else "?" for place in others}
    values = tie_values(body)
    columns = {
        place: values[body.codes[:, place]] for place in others if body.codes[:, place].any()
    }
    for place in columns:
        is_unused = np.isnan(columns[place]).any() and reading.least_weight is None
        if _WEIGHT.fullmatch(keys[place]) and not is_unused:
            return place
    fitting = [
        place
        for place, column in columns.items()
        if not _NO_WEIGHT.fullmatch(keys[place])
        and column.max() < _CLOCK
        and (heading or place > max(ends))
    ]
    if len(fitting) == 1:
        return fitting[0]
    has_zeros = any(columns[place].min() <= 0 for place in fitting)
    if fitting and (reading.least_weight is not None or (has_zeros and not reading.columns)):
        answers = {called(heading, *ends, place): "" for place in fitting}
        if reading.least_weight is None:
            answers[called(heading, *ends)] = "every row is a link"
        raise body.doubt("several columns may say how strong a tie is", "columns", answers)
    return None


def _weights(body: Table, place: int) -> Any:
    weights = tie_values(body)[body.codes[:, place]]
    if np.isnan(weights).any():
        at = int(np.isnan(weights).argmax())
        raise body.error(f"the weight {body.row(at)[place]!r} is no plain number", body.lines[at])
    return weights


def _with_unlinked(body: Table, names: list[str], count: int) -> list[str]:
    """KONECT numbers its nodes from 1, and says how many there are."""
    if count <= len(names):
        return names
    check_size(body, count)
    numbers = dict.fromkeys([*names, *map(str, range(1, count + 1))])
    return list(numbers) if len(numbers) == count else names


def _gephi_types(heading: list[str], body: Table) -> Any:
    """For each row, whether a column says that its link is one-way."""
    keys = [heading_key(cell) for cell in heading]
    if "type" not in keys:
        return None
    kinds = np.array([kind.lower() for kind in body.column(keys.index("type"))])
    is_kind = np.isin(kinds, ("directed", "undirected", "mutual"))
    if is_kind.any() and not is_kind.all():
        reason = f"the type must be Directed or Undirected, not {str(kinds[is_kind.argmin()])!r}"
        raise body.error(reason, body.lines[is_kind.argmin()])
    return kinds == "directed" if is_kind.all() else None


def _notes(
    heading: list[str], body: Table, ends: list[int], weight: int | None, declared: Declared
) -> list[str]:
    others = [i for i in range(body.width) if i not in (*ends, weight) and body.codes[:, i].any()]
    notes = [f"names from columns {called(heading, *ends)}"] * (body.width > 2)
    notes += [f"other columns ignored: {len(others)}"] * bool(others)
    if len(body) < declared.n_links:
        notes.append(f"the file declares {declared.n_links:,} links, and may be cut short")
    return notes
