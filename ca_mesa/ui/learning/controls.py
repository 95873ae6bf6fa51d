"""The learning model's settings in plain words."""

from collections.abc import Sequence

from ca_mesa.domains import refuse
from ca_mesa.learning.games import GAMES
from ca_mesa.learning.parameters import Parameters
from ca_mesa.learning.rules import RULES
from ca_mesa.ui.controls import MAX_AGENTS, Control, in_words, steps
from ca_mesa.ui.forms import Form
from ca_mesa.ui.learning import payoffs
from ca_mesa.ui.networks import network_controls
from ca_mesa.ui.playback import MAX_ROUNDS

_MORE = "More"


def _of_rules(name: str, label: str, stops: Sequence[float]) -> Control:
    users = tuple(key for key, rule in RULES.items() if name in rule.defaults)
    return Control(name, label, stops, only_if=("rule", users), blank="usual")


def _check_size(p: Parameters) -> None:
    most = payoffs.MOST_ACTIONS if p.table.has_opponents else payoffs.MOST_ALTERNATIVES
    if max(map(len, p.table.roles)) > most:
        raise refuse("game", p.table.name, f"must have at most {most} actions in the app")


_GAMES = in_words(list(GAMES))
_GAMES |= {"objects": "The paper's objects", "prisoners_dilemma": "Prisoners' dilemma"}
_MATCHINGS = {
    "none": "As usual",
    "pairs": "Fixed pairs",
    "random": "New pairs each round",
    "all": "All against all",
    "network": "Neighbours on a network",
}
_POWERS = (0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30)
FORM = Form(
    Parameters,
    (
        Control("game", "Game", options=_GAMES, reader=payoffs.read, editor=payoffs.editor),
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
        Control("start", "First chances, with commas", blank="even", cleared_by="game"),
        Control("matching", "Who meets whom", options=_MATCHINGS),
        *network_controls(only_if=("matching", ("network",))),
        Control(
            "n_learners",
            "Learners",
            (2, 4, 10, 20, 50, 100, 400),
            most=MAX_AGENTS,
            blank="usual",
            group=_MORE,
        ),
        Control("max_rounds", "Rounds", (10, 100, 1000, 10_000), most=MAX_ROUNDS, group=_MORE),
        Control("run_seed", "Seed", start="1", group=_MORE),
    ),
    "n_learners",
    _check_size,
    presets={
        "The Guzzler game": "",
        "Pancakes": "game=pancakes&rule=endogenous&gamma=1&initial_weight=50&start=0.1,0.7,0.2",
        "Generous or spiteful": "game=generous_spiteful&rule=endogenous",
        "The paper's objects": (
            "game=objects&rule=endogenous&gamma=3&max_rounds=10000&right.rule=finite_replicator"
        ),
        "Guzzlers on a ring": "matching=network&network=ring&k=2&right.rule=finite_replicator",
    },
)
