"""The chapter's thought experiment: every rule in every game."""

from collections.abc import Callable, Iterable
from typing import Any

import pandas as pd

from ca_mesa.domains import ParameterError
from ca_mesa.domains import as_text as value_as_text
from ca_mesa.experiments.summaries import summarise
from ca_mesa.experiments.sweeps import sweep
from ca_mesa.learning.choices import as_game
from ca_mesa.learning.games import GAMES
from ca_mesa.learning.parameters import Parameters
from ca_mesa.learning.rules import RULES
from ca_mesa.learning.view import rule_in_words


def compare_rules(
    games: Iterable[Any] = GAMES,
    rules: Iterable[Any] = RULES,
    *,
    replicates: int = 50,
    seed: int = 1,
    _run: Callable[[dict[str, Any]], pd.DataFrame] = sweep,
    **settings: Any,
) -> pd.DataFrame:
    """Play every rule in every game.

    Args:
        games: Names, payoff tables, files or ``Game`` objects; by default all that are built in.
        rules: Names or rules; by default all that are built in.
        replicates: The runs of each rule in each game.
        seed: Every run's seed follows from it.
        settings: Other parameters of ``learn``, the same for all.

    Returns:
        A row per game and rule. ``efficient`` is the share of runs that end with most play
        efficient, from ``low`` to ``high``, and ``share_efficient`` the mean over runs. Where a
        rule is undefined, ``why_not`` says why.

    >>> compare_rules(["guzzler"], ["replicator"], replicates=1, max_rounds=50)["efficient"].item()
    0.0
    """
    rows, cases, rules = [], [], list(rules)
    for game in dict.fromkeys(map(as_game, games)):
        for rule in rules:
            case, why_not = (
                {"game": game.name if GAMES.get(game.name) is game else game, "rule": rule},
                "",
            )
            try:
                case["rule"] = Parameters.checked(**case, **settings).rule
                cases.append(case)
            except ParameterError as error:
                why_not = str(error)
            keys = {name: value_as_text(value) for name, value in case.items()}
            words = rule_in_words(case["rule"]) if not why_not or rule in RULES else str(rule)
            rows.append(keys | {"name": game.name, "words": words, "why_not": why_not})
    if not cases:
        raise ParameterError(rows[0]["why_not"] if rows else "there are no games or no rules")
    runs = _run(
        {
            "model": "learning",
            "seed": seed,
            "replicates": replicates,
            "cases": cases,
            "fixed": settings,
        }
    )
    table = summarise(runs, ["game", "rule"], "efficient").rename(columns={"mean": "efficient"})
    means = runs.groupby(["game", "rule"], as_index=False)["share_efficient"].mean()
    table = pd.DataFrame(rows).merge(table.merge(means), how="left")
    columns = ["game", "rule", "efficient", "low", "high", "share_efficient", "why_not"]
    games_named, rules_named = (
        _told_apart(table, "game", "name"),
        _told_apart(table, "rule", "words"),
    )
    return table.assign(game=games_named, rule=rules_named)[columns]


def _told_apart(table: pd.DataFrame, full: str, short: str) -> pd.Series:
    """The short name, unless two games or rules share it."""
    return table[short].where(table.groupby(short)[full].transform("nunique") == 1, table[full])


def by_rule_and_game(table: pd.DataFrame) -> pd.DataFrame:
    """The ``efficient`` column of ``compare_rules``, as rules x games."""
    wide = table.pivot_table("efficient", "rule", "game", dropna=False)
    return wide.loc[table["rule"].unique(), table["game"].unique()]


def as_text(table: pd.DataFrame) -> str:
    """The table of ``compare_rules``, for the terminal."""
    wide = by_rule_and_game(table).to_string(float_format="{:.0%}".format, na_rep="-")
    reasons = [f"{row.game}: {row.why_not}" for row in table.itertuples() if row.why_not]
    return "\n".join(["Runs that end with most play efficient:", wide, *reasons])
