"""Signs that a table is not the plain list of links that it was taken for."""

import itertools
import math
import re
from typing import Any

import numpy as np

from ca_mesa.networks.formats.headings import called
from ca_mesa.networks.formats.names import likeness, used
from ca_mesa.networks.formats.node_lists import names_within
from ca_mesa.networks.options import meanings
from ca_mesa.tables.cells import heading_key
from ca_mesa.tables.table import Table

_THING = re.compile(
    r"(movie|film|item|product|event|group|club|class|team|paper|page|project|course|board|company|"
    r"committee|organi[sz]ation|tag|plant|pollinator|age|sex|gender|grade|score)s?(_?(id|name))?"
)
_COLUMNS_COMPARED = 8


def check_ends(heading: list[str], body: Table, first: int, layout: str | None) -> None:
    """No heading names the two ends, so the contents must agree that they come first."""
    texts, codes = body.texts, body.codes
    shown = range(min(body.width, _COLUMNS_COMPARED))
    names = [used(body, codes[:, place]) for place in shown]
    counts = [np.count_nonzero(own) for own in names]
    one, other, later = names[first], names[first + 1], shown[first + 2 :]
    if layout is None:
        _check_layout(heading, body, first, names)
    fit = {pair: likeness(*(names[i] for i in pair)) for pair in itertools.combinations(shown, 2)}
    own = fit[first, first + 1]
    is_star = min(counts[first : first + 2]) == 1 and (
        not later or (texts.any_words(one) and not texts.any_words(names[later[0]]))
    )
    is_apart = not own and not is_star and not (layout and not later)
    is_apart = is_apart and (layout != "two_mode_edges" or any(fit.values()))
    has_rival = any(counts[i] > 1 and fit[i - 1, i] >= max(0.8 * own, 1e-9) for i in later)
    has_rival |= any(texts.any_words((one | other) & names[i]) for i in later)
    has_rival |= not first and _has_row_numbers(body)
    is_ragged = body.separator == " " and any(
        texts.any_words(names[i]) and not codes[:, i].all() for i in later
    )
    if is_apart or has_rival or is_ragged:

        def promise(pair: tuple[int, int]) -> float:
            """Ends stand side by side, and hold more names than columns of classes do."""
            return fit[pair] * math.log1p(counts[pair[0]]) / math.sqrt(pair[1] - pair[0])

        likely = sorted((pair for pair in fit if fit[pair]), key=promise, reverse=True)[:3]
        likely += [(place - 1, place) for place in later[:1]]
        values = {
            called(heading, *pair): "as in " + " and ".join(body.row(0)[i][:30] for i in pair)
            for pair in [*likely, (first, first + 1)]
        }
        reason = f"columns {called(heading, first, first + 1)} may not hold a link's two ends: "
        reason += "they share no name" if is_apart else "another column has such names too"
        advice = "; put names that have spaces in quotes" * is_ragged
        raise body.doubt(reason + advice, "columns", values)
    _check_kinds(heading, body, first, counts)


def _check_kinds(heading: list[str], body: Table, first: int, counts: list[Any]) -> None:
    """Both columns must hold the same kind of thing, in every row."""
    values = {called(heading, first, first + 1): "these are links"}
    if counts[first] == len(body) >= 30 and 1 < counts[first + 1] < len(body) / 10:
        reason = "each node has one row with one of a few values, as in a list of groups"
        raise body.doubt(f"{reason}, so there may be no links here", "columns", values)
    is_word = ~(body.texts.are_numbers | body.texts.are_missing)
    wordy = is_word[body.codes[:, first]] | is_word[body.codes[:, first + 1]]
    if 0 < wordy.sum() <= 2 < (~wordy).sum():
        row = " ".join(body.row(wordy.argmax())).strip()
        reason = f"{row!r} has words where all other rows have numbers; mend it"
        raise body.doubt(reason, "columns", values, body.lines[wordy.argmax()])


def _has_row_numbers(body: Table) -> bool:
    """A path counts its first column up too, so it takes a third column that could be names."""
    if body.width < 3:
        return False
    first, second, third = body.texts.numbers[body.codes[:, :3]].T
    if first[0] not in (0, 1) or (np.diff(first) != 1).any() or (third % 1 > 0).any():
        return False
    return bool(body.width > 3 or (third != 1).any() or (first == second).any())


def _check_layout(heading: list[str], body: Table, first: int, names: list[Any]) -> None:
    nodes, later = names[first] | names[first + 1], body.codes[:, first + 2 :]
    cells = later[~body.texts.are_missing[later]]
    has_a_row_each = np.count_nonzero(names[first]) == len(body)
    is_ragged = len(cells) < later.size or not body.codes[:, first + 1].all()
    if len(cells) and (names[first] & names[first + 1]).any():
        share, varies = nodes[cells].mean(), cells.min() < cells.max()
        if (has_a_row_each and share > 0.5 and varies) or (is_ragged and share > 0.3):
            reason = "the later columns hold names too, so a row may be more than one link"
            raise body.doubt(reason, "layout", meanings("layout", "lists", "edges"))
    elif has_a_row_each and is_ragged and len(cells) and not body.texts.any_words(cells):
        reason = "its rows differ in length, so a row may be more than one link"
        raise body.doubt(reason, "layout", meanings("layout", "lists", "edges"))
    things = [bool(_THING.fullmatch(heading_key(cell))) for cell in heading[first : first + 2]]
    if sum(things) == 1:
        reason = f"{' and '.join(heading[first : first + 2])} may be nodes of two kinds"
        raise body.doubt(reason, "layout", meanings("layout", "two_mode_edges", "edges"))


def check_one_name_a_cell(body: Table, ends: list[int]) -> None:
    """A form's answer may be "Bo, Cy"."""
    ones = used(body, body.codes[:, ends[0]])
    others = used(body, body.codes[:, ends[1]]) & ~ones & ~body.texts.are_numbers
    if lists := body.spelt(np.flatnonzero(others & body.texts.matching("^.*[,;].*$"))):
        known = set(body.spelt(np.flatnonzero(ones)))
        for text in (text for text in lists if known.intersection(names_within(text))):
            reason = f"{text!r} may be several names"
            raise body.doubt(reason, "layout", meanings("layout", "lists", "edges"))
