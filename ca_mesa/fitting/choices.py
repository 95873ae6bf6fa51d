"""People's choices as checked arrays, in order of person and period."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ca_mesa.domains import refuse
from ca_mesa.fitting.columns import Columns
from ca_mesa.learning.games import MAX_ACTIONS, Game
from ca_mesa.tables import number_in, plain_spelling

_RARE = 1 / 200  # an action seen once in so many rows is more likely a slip of the finger


@dataclass(frozen=True)
class Choices:
    """A *spell* is one person's unbroken run of periods. Learning starts afresh in each."""

    actions: tuple[str, ...]
    spell_starts: NDArray[np.int64]
    spell_subjects: NDArray[np.int64]
    chosen: NDArray[np.int64]
    rewards: NDArray[np.float64]
    situations: NDArray[np.int64]  # each choice's row of payoffs
    payoffs: NDArray[np.float64]  # situations x actions; zeros if foregone payoffs are unknown
    knows_foregone: bool
    least: float


def checked_choices(
    table: Columns, game: Game | None, actions: Sequence[str] | None, values: Mapping[str, float]
) -> Choices:
    for use, cells in table.cells.items():
        if "" in cells:
            raise table.error(f"{table.headings[use]} is empty", table.lines[cells.index("")])
    if game and (game.column_payoffs or game.spillover):
        raise refuse("game", game.name, "must be a symmetric table, or alternatives, to be fitted")
    if game and actions:
        raise refuse("actions", actions, "must be left out, since the game names them")
    names = game.actions if game else tuple(actions or _actions_seen(table))
    if not 2 <= len({name.lower() for name in names}) == len(names) <= MAX_ACTIONS:
        raise refuse("actions", names, f"must be from 2 to {MAX_ACTIONS} different names")
    chosen = _action_numbers(table, "choice", names)
    against = _action_numbers(table, "opponent", names) if "opponent" in table.cells else None
    rewards = _numbers(table, "payoff", values) if "payoff" in table.cells else None
    payoffs = _payoff_table(table, game, len(names), chosen, against, rewards)
    situations = against if against is not None and len(payoffs) > 1 else np.zeros_like(chosen)
    if rewards is None:
        if np.isnan(payoffs).any():
            raise table.error(
                "payoffs are unknown: name a payoff column, or a game and an opponent column"
            )
        rewards = payoffs[situations, chosen]
    knows_foregone = not np.isnan(payoffs).any()
    least = min(rewards.min(), payoffs.min() if knows_foregone else np.inf)
    order, starts, subjects = _spells(table)
    arrays = chosen[order], rewards[order], situations[order], np.nan_to_num(payoffs)
    return Choices(names, starts, subjects, *arrays, knows_foregone, float(least))


def _codes(cells: list[str]) -> tuple[NDArray[np.int64], list[str]]:
    raw, texts = pd.factorize(np.array(cells, object))
    codes, names = pd.factorize(
        np.array([plain_spelling(text) for text in texts], object), sort=True
    )
    return codes[raw], list(names)


def _actions_seen(table: Columns) -> list[str]:
    counts = Counter(map(plain_spelling, table.cells["choice"] + table.cells.get("opponent", [])))
    rarest = min(counts, key=counts.__getitem__)
    if counts[rarest] <= 2 and counts[rarest] < _RARE * len(table.lines):
        return sorted(name for name, count in counts.items() if count > counts[rarest]) or [rarest]
    return sorted(counts)


def _action_numbers(table: Columns, use: str, actions: Sequence[str]) -> NDArray[np.int64]:
    """An action may be written as its first letters, if no other starts so."""
    codes, texts = _codes(table.cells[use])
    known, numbers = [plain_spelling(action) for action in actions], []
    for code, text in enumerate(texts):
        fitting = [a for a, name in enumerate(known) if text.isalpha() and name.startswith(text)]
        if text not in known and len(fitting) != 1:
            reason = f"unknown action {text!r}: the actions are {', '.join(actions)}"
            advice = "if it is a real one, list the actions"
            raise table.error(f"{reason}; {advice}", table.lines[(codes == code).argmax()])
        numbers.append(known.index(text) if text in known else fitting[0])
    return np.array(numbers)[codes]


def _numbers(table: Columns, use: str, values: Mapping[str, float]) -> NDArray[np.float64]:
    codes, texts = pd.factorize(np.array(table.cells[use], object))
    given = {plain_spelling(word): value for word, value in values.items()}
    each = [given.get(plain_spelling(text), number_in(text)) for text in texts]
    numbers: NDArray[np.float64] = np.array(each, float)[codes]
    if len(wrong := np.flatnonzero(~(np.abs(numbers) <= 1e9))):
        advice = "; give words their values, as in win=2,tie=1,lose=0" * (use == "payoff")
        reason = f"{table.headings[use]} must be a plain number, not {table.cells[use][wrong[0]]!r}"
        raise table.error(reason + advice, table.lines[wrong[0]])
    return numbers


def _payoff_table(
    table: Columns, game: Game | None, n_actions: int, chosen: Any, against: Any, rewards: Any
) -> NDArray[np.float64]:
    """[opponent's action, own action], from the game or from the rows. NaN where unknown."""
    unknown = np.full((1, n_actions), np.nan)
    if game and not game.is_table:
        return unknown if game.lottery else np.array([game.payoffs])
    if against is None or (rewards is None and not game):
        return unknown
    if game:
        payoffs = np.array(game.payoffs).T.copy()
    else:
        payoffs = np.full((n_actions, n_actions), np.nan)
        payoffs[against, chosen] = rewards
    if rewards is None or not len(
        odd := np.flatnonzero(~np.isclose(payoffs[against, chosen], rewards))
    ):
        return payoffs
    if game:
        due = payoffs[against[odd[0]], chosen[odd[0]]]
        raise table.error(
            f"the payoff is {rewards[odd[0]]:g}, but {due:g} in the game", table.lines[odd[0]]
        )
    return unknown  # the payoffs do not follow from the two actions alone


def _spells(table: Columns) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64]]:
    subjects, periods = _codes(table.cells["subject"])[0], _numbers(table, "period", {})
    sessions = _codes(table.cells["session"])[0] if "session" in table.cells else 0 * subjects
    order = np.lexsort((periods, sessions, subjects))
    goes_on = (np.diff(subjects[order]) == 0) & (np.diff(sessions[order]) == 0)
    for at in np.flatnonzero(goes_on & (np.diff(periods[order]) != 1)):
        before, row = order[at], order[at + 1]
        who = f"{table.headings['subject']} {table.cells['subject'][row]}"
        reason = f"{who} has a gap: period {periods[row]:g} follows period {periods[before]:g}"
        if periods[row] == periods[before]:
            reason = (
                f"{who} has period {periods[row]:g} twice, here and at {table.lines[before]}; "
                "if people played several times, name the session column"
            )
        raise table.error(reason, table.lines[row])
    starts = np.flatnonzero(np.concatenate([[True], ~goes_on, [True]]))
    return order, starts, subjects[order][starts[:-1]]
