"""What each person saw of others before a choice, from a column per neighbour or per action."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ca_mesa.domains import refuse
from ca_mesa.fitting.actions import action_numbers
from ca_mesa.fitting.choices import Choices
from ca_mesa.fitting.columns import Columns
from ca_mesa.tables import number_in, plain_spelling

MOST_SEEN = 1_000  # by one person in one round
_MOST_ON_A_CHART = 10**12
_WORDS = {"true": 1, "yes": 1, "stay": 1, "stayed": 1, "false": 0, "no": 0, "leave": 0, "left": 0}

Counts = NDArray[np.int64]  # choices x actions


@dataclass(frozen=True)
class Seen:
    """For each choice and action: others seen there, those of them who left, and the chart."""

    counts: Counts
    leaves: Counts | None = None
    chart: Counts | None = None
    remark: str = ""


def seen_by_neighbour(
    table: Columns, choices: Choices, seen: Sequence[str], stayed: Sequence[str]
) -> Seen:
    """Each of the ``seen`` columns holds one neighbour's action."""
    _check_pairs("seen", seen, stayed)
    counts = np.zeros((len(table.lines), len(choices.actions)), np.int64)
    leaves, n_zeros = counts.copy(), 0
    zero_is_nobody = {number_in(a) for a in choices.actions} == set(range(1, counts.shape[1] + 1))
    for at, heading in enumerate(seen):
        cells = table.column(heading)
        zeros = {cell for cell in set(cells) if zero_is_nobody and number_in(cell) == 0}
        n_zeros += sum(map(cells.count, zeros))
        taken = action_numbers(table, ["" if c in zeros else c for c in cells], choices.actions)
        rows = np.flatnonzero(taken >= 0)
        counts[rows, taken[rows]] += 1
        if stayed:
            stays = whole_numbers(table, stayed[at], 1, needed=taken >= 0)
            leaves[rows, taken[rows]] += 1 - stays[rows]
    remark = f"Seen: {', '.join(seen)}" + f", where 0 is nobody ({n_zeros:,} times)" * bool(n_zeros)
    return Seen(counts[choices.rows], leaves[choices.rows] if stayed else None, remark=f"{remark}.")


def seen_by_action(
    table: Columns, choices: Choices, counts: Sequence[str], stayed: Sequence[str]
) -> Seen:
    """Each of the ``counts`` columns holds how many were seen taking one action."""
    _check_pairs("counts", counts, stayed)
    seen, leaves = per_action(table, choices, "counts", counts, MOST_SEEN), None
    if stayed:
        leaves = seen - per_action(table, choices, "stayed", stayed, MOST_SEEN, needed=seen > 0)
        for row, action in np.argwhere(leaves < 0)[:1]:
            reason = f"{stayed[action]} is more than {counts[action]}"
            raise table.error(reason, table.lines[choices.rows[row]])
    for row in np.flatnonzero(seen.sum(axis=1) > MOST_SEEN)[:1]:
        reason = f"more than {MOST_SEEN:,} others are seen; give everyone's totals as the chart"
        raise table.error(reason, table.lines[choices.rows[row]])
    pairs = (f"{heading} at {a}" for heading, a in zip(counts, choices.actions, strict=True))
    return Seen(seen, leaves, remark=f"Seen: {', '.join(pairs)}.")


def per_action(
    table: Columns,
    choices: Choices,
    option: str,
    headings: Sequence[str],
    most: int = _MOST_ON_A_CHART,
    needed: NDArray[np.bool_] | None = None,
) -> Counts:
    """The numbers in a column for each action. A blank is 0, unless the cell is ``needed``."""
    actions = [plain_spelling(action) for action in choices.actions]
    advice = f"the actions are {', '.join(choices.actions)}; list them if those are not all"
    if len(headings) != len(actions):
        raise refuse(option, headings, f"must name a column for each action, and {advice}")
    named = [set(re.findall(r"\d+|[^\W\d_]+", plain_spelling(h))) & set(actions) for h in headings]
    order = [next(iter(own)) for own in named if len(own) == 1]
    if order != actions and sorted(order) == sorted(actions):
        raise refuse(option, headings, f"must be in the actions' order: {', '.join(actions)}")
    is_needed = np.zeros((len(table.lines), len(actions)), bool)
    if needed is not None:
        is_needed[choices.rows] = needed
    columns = (whole_numbers(table, h, most, is_needed[:, a]) for a, h in enumerate(headings))
    return np.column_stack([*columns])[choices.rows]


def whole_numbers(
    table: Columns, heading: str, most: int, needed: NDArray[np.bool_] | bool = True
) -> NDArray[np.int64]:
    """Yes is 1 and no is 0. So is a blank, where a number is not ``needed``."""
    codes, texts = pd.factorize(np.array(table.column(heading), object))
    numbers = np.array([_WORDS.get(text.lower(), number_in(text)) for text in texts], float)[codes]
    numbers[(texts == "")[codes] & ~np.asarray(needed)] = 0
    for row in np.flatnonzero(~((numbers >= 0) & (numbers <= most) & (numbers == numbers.round()))):
        allowed = "yes or no, or 1 or 0" if most == 1 else f"a whole number from 0 to {most:,}"
        reason = f"{heading} must be {allowed}, not {texts[codes[row]]!r}"
        raise table.error(reason, table.lines[row])
    return np.asarray(numbers, np.int64)


def _check_pairs(option: str, headings: Sequence[str], stayed: Sequence[str]) -> None:
    if len({plain_spelling(heading) for heading in headings}) < len(headings):
        raise refuse(option, headings, "must name each column once")
    if stayed and len(stayed) != len(headings):
        raise refuse("stayed", stayed, f"must name a column for each of {option}")
