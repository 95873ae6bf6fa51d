"""People's choices as checked arrays, in order of person and period."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ca_mesa.domains import refuse
from ca_mesa.fitting.actions import action_numbers, actions_seen, coded, without_missed
from ca_mesa.fitting.columns import Columns
from ca_mesa.learning.games import MAX_ACTIONS, Game
from ca_mesa.tables.cells import is_missing, number_in, plain_spelling


@dataclass(frozen=True)
class Choices:
    """A *spell* is one person's periods in one session. Learning starts afresh in each.

    A missed round is left out, and the spell goes on.
    """

    actions: tuple[str, ...]
    spell_starts: NDArray[np.int64]
    spell_subjects: NDArray[np.int64]
    chosen: NDArray[np.int64]
    rewards: NDArray[np.float64]
    situations: NDArray[np.int64]  # each choice's row of payoffs
    payoffs: NDArray[np.float64]  # situations x actions; zeros if foregone payoffs are unknown
    knows_foregone: bool
    least: float
    rows: NDArray[np.int64]  # each choice's place in the cells of the Columns
    periods: NDArray[np.int64]
    n_missed: int  # rows with no choice, and periods skipped within a spell


def checked_choices(
    table: Columns, game: Game | None, actions: Sequence[str] | None, values: Mapping[str, float]
) -> Choices:
    if game and (game.column_payoffs or game.spillover):
        raise refuse("game", game.name, "must be a symmetric table, or alternatives, to be fitted")
    if game and actions:
        raise refuse("actions", actions, "must be left out, since the game names them")
    listed = actions.split(",") if isinstance(actions, str) else actions or ()
    names = game.actions if game else tuple(str(action).strip() for action in listed)
    choices = without_missed(table, table.cells["choice"], names)
    if not any(choices):
        raise table.error(f"{table.headings['choice']} is empty in every row")
    order, spells, periods, n_skipped = _in_order(table)
    opponents = without_missed(table, _opponents(table, choices, periods), names)
    names = names or tuple(actions_seen(table, choices, opponents))
    if not 2 <= len({name.lower() for name in names}) == len(names) <= MAX_ACTIONS:
        raise refuse("actions", names, f"must be from 2 to {MAX_ACTIONS} different names")
    chosen = action_numbers(table, choices, names)
    made = chosen >= 0
    against = action_numbers(table, opponents, names)[made] if opponents else None
    rewards, situations, payoffs = _payoffs(
        table.only(made), game, len(names), chosen[made], against, values
    )
    knows_foregone = not np.isnan(payoffs).any()
    rows = order[made[order]]
    among_made = (np.cumsum(made) - 1)[rows]
    starts = np.flatnonzero(np.concatenate([[True], np.diff(spells[rows]) != 0, [True]]))
    subjects = coded(table.cells["subject"])[0][rows[starts[:-1]]]
    return Choices(
        actions=names,
        spell_starts=starts,
        spell_subjects=np.unique(subjects, return_inverse=True)[1],
        chosen=chosen[rows],
        rewards=rewards[among_made],
        situations=situations[among_made],
        payoffs=np.nan_to_num(payoffs),
        knows_foregone=knows_foregone,
        least=float(min(rewards.min(), payoffs.min() if knows_foregone else np.inf)),
        rows=rows,
        periods=periods[rows],
        n_missed=n_skipped + int((~made).sum()),
    )


def _in_order(
    table: Columns,
) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64], int]:
    """The rows' order, each row's spell and period, and how many periods have no row."""
    for use in {"subject", "session"} & table.cells.keys():
        if blank := [cell for cell in set(table.cells[use]) if is_missing(cell)]:
            line = table.lines[min(map(table.cells[use].index, blank))]
            raise table.error(f"{table.headings[use]} is empty", line)
    subjects, numbers = coded(table.cells["subject"])[0], _numbers(table, "period", {})
    periods = numbers.astype(np.int64)
    if len(broken := np.flatnonzero(periods != numbers)):
        reason = f"{table.headings['period']} must be a whole number, not {numbers[broken[0]]:g}"
        raise table.error(reason, table.lines[broken[0]])
    sessions = coded(table.cells["session"])[0] if "session" in table.cells else 0 * subjects
    spells = subjects * (sessions.max() + 1) + sessions
    order = np.lexsort((periods, spells))
    goes_on = np.flatnonzero(np.diff(spells[order]) == 0)
    steps = np.diff(periods[order])[goes_on]
    if len(steps) and steps.min() != 1:
        before, row = order[goes_on[steps.argmin()] :][:2]
        who = f"{table.headings['subject']} {table.cells['subject'][row]}"
        reason = f"{who} goes from period {periods[before]} to {periods[row]}, and nobody by one"
        if not steps.min():
            reason = (
                f"{who} has period {periods[row]} twice, here and at {table.lines[before]}; "
                "if people played several times, or in several groups, name the session column"
            )
        raise table.error(reason, table.lines[row])
    return order, spells, periods, int((steps - 1).sum())


def _opponents(table: Columns, choices: list[str], periods: NDArray[np.int64]) -> list[str]:
    """The other's action in each row. A column that pairs people off gives their choices."""
    if "opponent" not in table.cells:
        return []
    sessions = table.cells.get("session", [""] * len(choices))
    own, others = (
        list(zip(sessions, periods.tolist(), map(plain_spelling, cells), strict=True))
        for cells in (table.body.column(table.places["subject"][0]), table.cells["opponent"])
    )
    row_of = {key: row for row, key in enumerate(own)}
    partners = [row_of.get(key) for key in others]
    pairs = [(row, other) for row, other in enumerate(partners) if other is not None]
    if len(pairs) > len(own) / 2 and all(partners[b] == a != b for a, b in pairs):
        return ["" if other is None else choices[other] for other in partners]
    return table.cells["opponent"]


def _payoffs(
    table: Columns,
    game: Game | None,
    n_actions: int,
    chosen: NDArray[np.int64],
    against: NDArray[np.int64] | None,
    values: Mapping[str, float],
) -> tuple[NDArray[np.float64], NDArray[np.int64], NDArray[np.float64]]:
    """Each row's reward and situation, and the payoffs of every action in each situation."""
    rewards = _numbers(table, "payoff", values) if "payoff" in table.cells else None
    if against is not None and against.min() < 0:
        if rewards is None:
            reason = "the opponent's action is missing, and so the payoff; name a payoff column"
            raise table.error(reason, table.lines[against.argmin()])
        against = None  # what else one could have earned is not known in every round
    payoffs = _payoff_table(table, game, n_actions, chosen, against, rewards)
    situations = against if against is not None and len(payoffs) > 1 else np.zeros_like(chosen)
    if rewards is None and np.isnan(payoffs).any():
        raise table.error(
            "payoffs are unknown: name a payoff column, or a game and an opponent column"
        )
    return payoffs[situations, chosen] if rewards is None else rewards, situations, payoffs


def _numbers(table: Columns, use: str, values: Mapping[str, float]) -> NDArray[np.float64]:
    if "" in (cells := table.cells[use]):
        raise table.error(f"{table.headings[use]} is empty", table.lines[cells.index("")])
    codes, texts = pd.factorize(np.array(cells, object))
    given = {plain_spelling(word): value for word, value in values.items()}
    each = [given.get(plain_spelling(text), number_in(text)) for text in texts]
    numbers: NDArray[np.float64] = np.array(each, float)[codes]
    if len(wrong := np.flatnonzero(~(np.abs(numbers) <= 1e9))):
        advice = "; give words their values, as in win=2,tie=1,lose=0" * (use == "payoff")
        reason = f"{table.headings[use]} must be a plain number, not {cells[wrong[0]]!r}"
        raise table.error(reason + advice, table.lines[wrong[0]])
    if any("," in text for text in texts) and (pointed := [t for t in texts if "." in t]):
        reason = f"{table.headings[use]} has decimal commas, so {pointed[0]!r} may be thousands"
        raise table.error(f"{reason}; write them alike", table.lines[cells.index(pointed[0])])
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
