"""Which actions there are, and which of them each cell names."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ca_mesa.fitting.columns import Columns
from ca_mesa.tables.cells import is_missing, number_in, plain_spelling

_RARE = 1 / 200  # an action seen once in so many rows is more likely a slip of the finger
_MISSED_CODES = ("-1", "-9", "-99", "-999", "99", "999", "99999", "-", "timeout", "missed", "miss")


def coded(cells: list[str]) -> tuple[NDArray[np.int64], list[str]]:
    """A number for each cell, and the plain spelling that each number stands for."""
    raw, texts = pd.factorize(np.array(cells, object))
    plain = np.array([plain_spelling(text) for text in texts], object)
    codes, names = pd.factorize(plain, sort=True)
    return codes[raw], list(names)


def without_missed(table: Columns, cells: list[str], actions: Sequence[str]) -> list[str]:
    """The cells, with a blank for each way to write that there was no choice."""
    code = plain_spelling(table.missed or "")
    missed = {
        cell
        for cell in set(cells) - set(actions)
        if is_missing(cell) or plain_spelling(cell) == code
    }
    return ["" if cell in missed else cell for cell in cells]


def actions_seen(table: Columns, choices: list[str], opponents: list[str]) -> list[str]:
    """The actions of a table that comes with no list of them, in order."""
    own, others = (Counter(map(plain_spelling, filter(None, c))) for c in (choices, opponents))
    counts = own + others
    for short, full in _abbreviations(table, list(counts)).items():
        counts[full] += counts.pop(short)
        own[full] += own.pop(short, 0)
    rarest = min(counts.values())
    if rarest <= 2 and rarest < _RARE * len(choices):
        counts = Counter({name: n for name, n in counts.items() if n > rarest}) or counts
    names = sorted(counts, key=lambda name: (number_in(name) or 0, name))
    strange = [name for name in names if not own[name]]
    if any(number_in(name) is not None for name in strange) or len(strange) > len(names) / 2:
        reason = f"{table.headings['opponent']} holds {strange[0]!r}, which nobody chose"
        advice = "if it is an action, list the actions"
        raise table.body.doubt(f"{reason}; {advice}", "opponent", {"none": "it holds no actions"})
    for code in _MISSED_CODES if len(names) > 2 and table.missed is None else ():
        if code in names and not _is_in_a_series(code, names):
            reason = f"{code!r} may be an action or a missed round; if an action, list the actions"
            raise table.body.doubt(reason, "missed", {code: "no choice was made"})
    return names


def _is_in_a_series(code: str, names: list[str]) -> bool:
    """As -1 is in -1, 0, 1, and - beside +."""
    return {"-": "+", "99": "98"}.get(code, code.lstrip("-")) in set(names) - {code} and (
        code != "-1" or "-2" in names or set(names) == {"-1", "0", "1"}
    )


def _abbreviations(table: Columns, names: list[str]) -> dict[str, str]:
    """r is rock, if each single letter starts one word. Any other likeness is a doubt."""
    if len(names) > 1000:
        return {}
    longer = {
        short: [name for name in names if name != short and name.startswith(short)]
        for short in names
        if short.isalpha()
    }
    pairs = {short: own[0] for short, own in longer.items() if len(own) == 1 and own[0].isalpha()}
    letters = {short for short in longer if len(short) == 1}
    if pairs and (set(pairs) != letters or min(map(len, pairs.values())) < 3):
        short, full = next(iter(pairs.items()))
        values = {
            ",".join(sorted(set(names) - set(pairs))): "one is short for the other",
            ",".join(sorted(names)): "they differ",
        }
        raise table.body.doubt(f"{short!r} and {full!r} may be one action", "actions", values)
    return pairs


def action_numbers(table: Columns, cells: list[str], actions: Sequence[str]) -> NDArray[np.int64]:
    """Each cell's place among the actions, or -1 for a blank. The cells are a column of the table.

    An action may be written as its first letters, if no other starts so.
    """
    codes, texts = coded(without_missed(table, cells, actions))
    known, numbers = [plain_spelling(action) for action in actions], []
    for code, text in enumerate(texts):
        fitting = [a for a, name in enumerate(known) if text.isalpha() and name.startswith(text)]
        if text and text not in known and len(fitting) != 1:
            reason = f"unknown action {text!r}: the actions are {', '.join(actions)}"
            advice = "if it is a real one, list the actions; if it marks a missed round, give it as"
            raise table.error(f"{reason}; {advice} missed", table.lines[(codes == code).argmax()])
        numbers.append(known.index(text) if text in known else fitting[0] if text else -1)
    return np.array(numbers, np.int64)[codes]
