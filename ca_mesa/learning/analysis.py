"""A game's equilibria: which is efficient, which is risk dominant, and where it tips."""

import contextlib
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ca_mesa.domains import Whole
from ca_mesa.learning.choices import as_game
from ca_mesa.learning.games import Game

MOST_ACTIONS_MIXED = 7  # support enumeration takes four times as long with each one more
Table = NDArray[np.float64]


@dataclass(frozen=True)
class Equilibrium:
    """Chances of each action, and payoffs, for the row player and then the column player."""

    row: tuple[float, ...]
    column: tuple[float, ...]
    payoffs: tuple[float, float]
    is_efficient: bool
    is_risk_dominant: bool


@dataclass(frozen=True, repr=False)
class Analysis:
    """Above ``tipping_point``, as a share of the first action, that action earns the more."""

    game: Game
    equilibria: tuple[Equilibrium, ...]
    efficient: tuple[tuple[int, int], ...]
    tipping_point: float | None
    caveat: str

    def __repr__(self) -> str:
        rows, columns = self.game.roles[0], self.game.roles[-1]
        if not self.game.has_opponents:
            return f"Best: {', '.join(rows[a] for a, _ in self.efficient)}."
        lines = []
        for one in self.equilibria:
            marks = ["efficient"] * one.is_efficient + ["risk dominant"] * one.is_risk_dominant
            play = self._meeting(_mix(rows, one.row), _mix(columns, one.column))
            pay = " and ".join(dict.fromkeys(f"{payoff:.4g}" for payoff in one.payoffs))
            lines.append(f"Equilibrium: {play}, paying {pay}{''.join(f', {m}' for m in marks)}.")
        if not any(one.is_efficient for one in self.equilibria):
            best = "; ".join(self._meeting(rows[a], columns[b]) for a, b in self.efficient[:4])
            lines.append(f"Efficient, but no equilibrium: {best}.")
        if self.tipping_point is not None:
            lines.append(
                f"Tipping point: {rows[0]} pays more above a share of {self.tipping_point:.1%}."
            )
        return "\n".join(filter(None, [*lines, self.caveat]))

    def _meeting(self, row: str, column: str) -> str:
        return f"all play {row}" if row == column else f"{row} against {column}"


def analyse(game: Any, n_learners: int = 10) -> Analysis:
    """Find a game's equilibria, which are efficient or risk dominant, and its tipping point.

    Args:
        game: A name, a payoff table, a file or a ``Game``.
        n_learners: The size of the group, in a game with spillover.

    >>> analyse([[4, 0], [3, 3]]).tipping_point
    0.75
    """
    game, size = as_game(game), Whole(2, 10**9).clean("n_learners", n_learners)
    tables = [np.array(table) for table in game.tables(size)]
    own, other, efficient = tables[0], tables[-1].T, tuple(game.efficient(size))
    if not game.has_opponents:
        return Analysis(game, (), efficient, None, "")
    is_reply = (own == own.max(axis=0)) & (other == other.max(axis=1, keepdims=True))
    pure = [(a, b) for a, b in np.argwhere(is_reply).tolist() if game.is_table or a == b]
    mixed, caveat = _mixed(own, other) if game.is_table else ([], "")
    safest, equilibria = _risk_dominant(own, other, pure), []
    strategies = [(np.eye(len(own))[a], np.eye(len(other.T))[b], (a, b)) for a, b in pure]
    for row, column, cell in [*strategies, *((row, column, None) for row, column in mixed)]:
        payoffs = _mean_payoff(own, row, column), _mean_payoff(other, row, column)
        is_efficient = all(
            (a, b) in efficient for a, b in np.argwhere(np.outer(row, column)).tolist()
        )
        chances = tuple(row.tolist()), tuple(column.tolist())
        equilibria.append(Equilibrium(*chances, payoffs, is_efficient, cell in safest))
    return Analysis(game, tuple(equilibria), efficient, tipping_point(game), caveat)


def _mean_payoff(table: Table, row: Table, column: Table) -> float:
    """Zero if gains and losses cancel to within the rounding of the chances."""
    mean, size = row @ table @ column, row @ abs(table) @ column
    return float(mean) if abs(mean) > 1e-12 * size else 0.0


def tipping_point(game: Game) -> float | None:
    """Only a symmetric game of two actions, in which it pays to do as others do, has one."""
    if not game.is_table or game.column_payoffs or len(game.actions) != 2:
        return None
    (both_first, first_alone), (second_alone, both_second) = game.payoffs
    gain, loss = both_first - second_alone, both_second - first_alone
    return float(loss / (gain + loss)) if gain > 0 and loss > 0 else None


def _mixed(own: Table, other: Table) -> tuple[list[tuple[Table, Table]], str]:
    if max(own.shape) > MOST_ACTIONS_MIXED:
        return [], f"Mixed equilibria are sought only up to {MOST_ACTIONS_MIXED} actions."
    import nashpy
    from scipy.spatial import QhullError

    # Each algorithm misses some: the first through rounding, the second in degenerate games.
    own, other = (1 + (t - t.min()) / (np.ptp(t) or 1) for t in (own, other))  # the same equilibria
    game = nashpy.Game(own, other)
    found: dict[tuple[float, ...], tuple[Table, Table]] = {}
    for algorithm in (game.support_enumeration, game.vertex_enumeration):
        with warnings.catch_warnings(action="ignore"), contextlib.suppress(QhullError):
            for row, column in algorithm():
                gains = (
                    (own @ column).max() - row @ own @ column,
                    (row @ other).max() - row @ other @ column,
                )
                if all(gain <= 1e-9 for gain in gains):
                    row, column = (np.where(mix > 1e-9, mix, 0) for mix in (row, column))
                    found.setdefault((*row.round(6), *column.round(6)), (row, column))
    mixed = [
        (row, column) for row, column in found.values() if min(row.max(), column.max()) < 1 - 1e-9
    ]
    has_ties = any(((t == t.max(axis=0)).sum(axis=0) > 1).any() for t in (own, other.T))
    is_degenerate = has_ties or len(found) % 2 == 0
    return mixed, "The game is degenerate, and may have further mixed equilibria." * bool(
        is_degenerate
    )


def _risk_dominant(own: Table, other: Table, pure: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Harsanyi and Selten: against each other strict equilibrium, leaving it costs the most."""
    strict = [
        (a, b)
        for a, b in pure
        if (own[:, b] == own[a, b]).sum() == (other[a] == other[a, b]).sum() == 1
    ]

    def losses(here: tuple[int, int], there: tuple[int, int]) -> float:
        (a, b), (c, d) = here, there
        return float((own[a, b] - own[c, b]) * (other[a, b] - other[a, d]))

    return [
        here
        for here in (strict if len(strict) > 1 else [])
        if all(losses(here, there) > losses(there, here) for there in strict if there != here)
    ]


def _mix(actions: tuple[str, ...], chances: tuple[float, ...]) -> str:
    used = {
        action: chance for action, chance in zip(actions, chances, strict=True) if chance > 1e-9
    }
    return " / ".join(f"{chance:.1%} {a}" if len(used) > 1 else a for a, chance in used.items())
