"""The learning model's settings in plain words, and its payoff table as an editor shows it."""

from collections.abc import Sequence
from typing import Any

from ca_mesa.domains import ParameterError, refuse
from ca_mesa.learning.choices import GameChoice, as_game
from ca_mesa.learning.games import GAMES, Game
from ca_mesa.learning.parameters import Parameters
from ca_mesa.learning.rules import RULES
from ca_mesa.ui import uploads
from ca_mesa.ui.forms import Control, Form, network_controls, steps
from ca_mesa.ui.playback import MAX_ROUNDS

_MOST_ACTIONS, _MOST_ALTERNATIVES = 6, 50
_MORE = "More"


def _table_editor(text: str) -> dict[str, Any]:
    extras: dict[str, Any] = {"upload": uploads.MAX_BYTES}
    try:
        given = GameChoice().parse(text)
    except ParameterError:
        return extras
    if not (isinstance(given, Game) or given in GAMES):
        return extras
    game = as_game(given)
    if game.spillover:
        terms = zip(game.actions, game.payoffs, game.spillover, strict=True)
        words = (f"{name} earns {own:g} and adds {spill:g} to all" for name, own, spill in terms)
        return extras | {"remark": "; ".join(words).capitalize() + "."}
    if max(map(len, game.roles)) > _MOST_ACTIONS:
        return extras
    heading = game.roles[-1] if game.is_table else ["chance" if game.lottery else "payoff"]
    cells = [[f"{payoff:.10g}" for payoff in row] for row in game.tables()[0]]
    for row, others in zip(cells, game.column_payoffs or (), strict=False):
        row[:] = [f"({own}, {other:.10g})" for own, other in zip(row, others, strict=True)]
    rows = [[name, *row] for name, row in zip(game.actions, cells, strict=True)]
    remark = "The row's payoff. If the players differ, write (3, 0)." * game.is_table
    return extras | {"table": [["", *heading], *rows], "remark": remark}


def _of_rules(name: str, label: str, stops: Sequence[float]) -> Control:
    usual = {key: rule.defaults[name] for key, rule in RULES.items() if name in rule.defaults}
    start = f"{max(usual.values()):g}" if len(set(usual.values())) == 1 else None
    return Control(name, label, stops, only_if=("rule", tuple(usual)), start=start)


def _check_size(p: Parameters) -> None:
    most = _MOST_ACTIONS if p.table.has_opponents else _MOST_ALTERNATIVES
    if max(map(len, p.table.roles)) > most:
        raise refuse("game", p.table.name, f"must have at most {most} actions in the app")


_GAMES = {name: name.replace("_", " ").capitalize() for name in GAMES}
_GAMES |= {"objects": "The paper's objects", "prisoners_dilemma": "Prisoners' dilemma"}
_MATCHINGS = {
    "": "As is usual for the rule",
    "pairs": "Fixed pairs",
    "random": "New pairs each round",
    "all": "All against all",
    "network": "Neighbours on a network",
}
_POWERS = (0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30)
FORM = Form(
    Parameters,
    (
        Control("game", "Game", options=_GAMES, editor=_table_editor),
        Control("rule", "Rule", options={name: rule.words for name, rule in RULES.items()}),
        _of_rules("gamma", "Rate of adjustment (gamma)", _POWERS),
        _of_rules("aspiration", "Aspiration (Θ)", ()),
        _of_rules("initial_weight", "First weights", (1, 5, 50, 500, 5000)),
        _of_rules("forgetting", "Forgetting", steps(0, 1)),
        _of_rules("experimentation", "Experimentation", steps(0, 1)),
        _of_rules("phi", "Attraction kept (φ)", steps(0, 1)),
        _of_rules("delta", "Imagination (δ)", steps(0, 1)),
        _of_rules("rho", "Experience kept (rho)", steps(0, 1)),
        _of_rules("sensitivity", "Sensitivity (λ)", _POWERS),
        _of_rules("initial_experience", "First experience (N)", (0, 1, 3, 10, 30)),
        Control("start", "First chances, with commas", cleared_by="game"),
        Control("matching", "Who meets whom", options=_MATCHINGS),
        *network_controls(only_if=("matching", ("network",))),
        Control("n_learners", "Learners", (2, 4, 10, 20, 50, 100, 400), group=_MORE),
        Control("max_rounds", "Rounds", (10, 100, 1000, 10_000), most=MAX_ROUNDS, group=_MORE),
        Control("run_seed", "Seed", start="1", group=_MORE),
    ),
    "n_learners",
    _check_size,
    presets={
        "The Guzzler game": "",
        "Pancakes": "game=pancakes&rule=endogenous&gamma=1&initial_weight=50&start=0.1,0.7,0.2",
        "Generous or spiteful": "game=generous_spiteful&rule=endogenous",
        "The paper's objects": "game=objects&rule=endogenous&right.rule=finite_replicator",
        "Guzzlers on a ring": "matching=network&network=ring&k=2&right.rule=finite_replicator",
    },
)
