"""What there is to choose from, and what it pays. This module imports nothing heavy."""

from __future__ import annotations

import dataclasses
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from ca_mesa.display import as_html
from ca_mesa.domains import ParameterError, Real, Series, refuse

MAX_ACTIONS, MAX_ALTERNATIVES = 50, 1000
_ROW = Series(Real(-1e9, 1e9), "action")

Matrix = tuple[tuple[float, ...], ...]


@dataclass(frozen=True)
class Game:
    """What there is to choose from, and what it pays.

    Args:
        payoffs: ``payoffs[a][b]`` is what action a earns against b. A plain list makes
            *alternatives*, which pay the same whatever others do.
        actions: Their names; default: A, B and so on.
        column_payoffs: The column player's, indexed alike, if the two players differ.
        column_actions: The names of the column player's actions.
        spillover: With a plain list, what each player of an action adds to the payoff of all
            whom it meets, and to its own.
        lottery: Whether the plain list holds chances of winning 1.
        name: What tables and figures call it.

    >>> Game([[4, 0], [3, 3]], ["stag", "hare"]).efficient()
    [(0, 0)]
    """

    payoffs: Any
    actions: Any = None
    column_payoffs: Any = None
    column_actions: Any = None
    spillover: Any = None
    lottery: bool = False
    name: str = dataclasses.field(default="your game", compare=False, repr=False)

    def __post_init__(self) -> None:
        own = _numbers("payoffs", self.payoffs)
        others = (
            None if self.column_payoffs is None else _numbers("column_payoffs", self.column_payoffs)
        )
        actions, column_actions = _names("actions", self.actions, len(own)), None
        if isinstance(own[0], tuple):
            _check_table(own, others)
            column_actions = _names("column_actions", self.column_actions, len(own[0]))
            is_mirrored = others == tuple(zip(*own, strict=True))
            if others is None or (
                is_mirrored and (not self.column_actions or column_actions == actions)
            ):
                others = column_actions = None
            elif not self.column_actions and len(actions) == len(column_actions):
                column_actions = actions
        elif others is not None:
            raise refuse("column_payoffs", others, "needs payoffs to be a table")
        spillover = self.spillover and Series(Real(0, 1e9), "action").clean(
            "spillover", self.spillover
        )
        if spillover and (isinstance(own[0], tuple) or len(spillover) != len(own) or self.lottery):
            raise refuse("spillover", spillover, "needs a plain list of payoffs of the same length")
        if self.lottery:
            Series(Real(0, 1), "alternative").clean("a lottery's payoffs", own)
        cleaned = own, actions, others, column_actions, spillover or None, bool(self.lottery)
        for field, value in zip(dataclasses.fields(self), cleaned, strict=False):
            object.__setattr__(self, field.name, value)

    def __str__(self) -> str:
        """JSON, which the command line, a design and an address read back."""
        given = {name: value for name, value in vars(self).items() if value and name != "name"}
        return json.dumps(given, separators=(",", ":"), ensure_ascii=False)

    def _repr_html_(self) -> str:
        import pandas as pd

        heading, rows = ["chance" if self.lottery else "payoff"], [[f"{p}"] for p in self.payoffs]
        if self.is_table:
            heading, others = list(self.roles[-1]), self.tables()[-1]
            rows = [
                [f"{own:g}, {others[b][a]:g}" for b, own in enumerate(row)]
                for a, row in enumerate(self.payoffs)
            ]
        elif self.spillover:
            heading = ["payoff", "spillover"]
            rows = [[*row, f"{spill}"] for row, spill in zip(rows, self.spillover, strict=True)]
        named = [[action, *row] for action, row in zip(self.actions, rows, strict=True)]
        return as_html(self.name, pd.DataFrame(named, columns=["", *heading]))

    @property
    def is_table(self) -> bool:
        return isinstance(self.payoffs[0], tuple)

    @property
    def has_opponents(self) -> bool:
        return self.is_table or self.spillover is not None

    @property
    def roles(self) -> tuple[tuple[str, ...], ...]:
        """Each role's actions: one role, or the row player's and the column player's."""
        return (self.actions, self.column_actions) if self.column_payoffs else (self.actions,)

    @property
    def labels(self) -> list[str]:
        """Every role's actions, end to end."""
        prefixes = ("row ", "column ") if self.column_payoffs else ("",)
        return [p + a for p, actions in zip(prefixes, self.roles, strict=True) for a in actions]

    def tables(self, group_size: int = 2) -> list[Matrix]:
        """For each role, ``table[a][b]``: what a earns when all the others play b."""
        if self.is_table:
            column = [tuple(zip(*self.column_payoffs, strict=True))] if self.column_payoffs else []
            return [self.payoffs, *column]
        if self.spillover is None:
            return [tuple((payoff,) for payoff in self.payoffs)]
        own = (payoff + spill for payoff, spill in zip(self.payoffs, self.spillover, strict=True))
        return [tuple(tuple(a + (group_size - 1) * b for b in self.spillover) for a in own)]

    def efficient(self, group_size: int = 2) -> list[tuple[int, int]]:
        """The pairs of actions with the highest total payoff. Without a table, both are one."""
        tables = self.tables(group_size)
        if self.is_table:
            cells = ((a, b) for a in range(len(tables[0])) for b in range(len(tables[-1])))
            totals = {(a, b): tables[0][a][b] + tables[-1][b][a] for a, b in cells}
        else:
            totals = {(a, a): row[min(a, len(row) - 1)] for a, row in enumerate(tables[0])}
        best = max(totals.values())
        return [cell for cell, total in totals.items() if total >= best - 1e-12 * abs(best)]


def _numbers(name: str, given: Any) -> Any:
    given = given.tolist() if hasattr(given, "tolist") else given
    if not isinstance(given, list | tuple) or not 2 <= len(given) <= MAX_ALTERNATIVES:
        raise refuse(name, given, f"must list from 2 to {MAX_ALTERNATIVES:,} actions")
    if isinstance(given[0], str) or not isinstance(given[0], Iterable):
        return _ROW.clean(name, given)
    return Series(_ROW, "action").clean(name, given)


def _check_table(own: Matrix, others: Any) -> None:
    width = len(own[0])
    if any(len(row) != width for row in own):
        raise refuse("payoffs", own, "must have rows of one length")
    if not 2 <= width <= MAX_ACTIONS or len(own) > MAX_ACTIONS:
        raise refuse("payoffs", own, f"must give each player from 2 to {MAX_ACTIONS} actions")
    if others is None and width != len(own):
        raise refuse("payoffs", own, "must be square, unless the column player's are given too")
    if others and [isinstance(row, tuple) and len(row) for row in others] != [width] * len(own):
        raise refuse("column_payoffs", others, "must have the same shape as payoffs")


def _names(name: str, given: Any, count: int) -> tuple[str, ...]:
    if given is None:
        return tuple(chr(ord("A") + i) if count <= 26 else str(i) for i in range(count))
    is_list = isinstance(given, Iterable) and not isinstance(given, str | Mapping)
    names = tuple(str(item).strip() for item in given) if is_list else ()
    if len(names) != count or len({n.lower() for n in names if 0 < len(n) <= 60}) != count:
        raise refuse(name, given, f"must be {count} different names of up to 60 characters")
    return names


def game_from(name: str, given: Any) -> Game:
    """From a table or a list, the same as JSON, or a dict of Game's keywords."""
    if isinstance(given, str):
        try:
            given = json.loads(given)
        except (ValueError, RecursionError):
            raise refuse(name, given, "is not valid JSON, such as [[3, 0], [2, 2]]") from None
    if not isinstance(given, Mapping):
        return Game(given)
    known = [field.name for field in dataclasses.fields(Game)]
    if "payoffs" not in given or given.keys() - set(known):
        raise ParameterError(f"{name} needs payoffs, and may have {', '.join(known[1:])}")
    return Game(**given)


def culture_strategy(both_innovate: float = 300) -> Game:
    """A reconstruction: at 300 it has the chapter's threshold of 20%."""
    return Game(
        [[both_innovate, 180], [220, 200]], ["innovate", "culture"], name="culture_strategy"
    )


GAMES = {
    game.name: game
    for game in (
        Game([20, 10, 5], ["apple", "banana", "chocolate chip"], name="pancakes"),
        Game(
            [0.8] * 5 + [0.75] * 15,
            [f"{'high' if i < 5 else 'low'} {i}" for i in range(20)],
            lottery=True,
            name="objects",
        ),
        Game([[3, 0], [2, 2]], ["economy", "guzzler"], name="guzzler"),
        Game([1, 2], ["generous", "spiteful"], spillover=[2, 0], name="generous_spiteful"),
        culture_strategy(),
        Game([[3, 0], [5, 1]], ["cooperate", "defect"], name="prisoners_dilemma"),
        Game(
            [[1, 0, 2], [2, 1, 0], [0, 2, 1]],
            ["rock", "paper", "scissors"],
            name="rock_paper_scissors",
        ),
    )
}
