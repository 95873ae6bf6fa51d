"""The rules that have a name, with their parameters. This module imports nothing heavy."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Entry:
    words: str
    class_name: str  # in rules.py
    defaults: Mapping[str, float] = field(default_factory=dict)
    fixed: Mapping[str, float] = field(default_factory=dict)
    traits: tuple[str, ...] = ()  # as rules.py explains them


_REINFORCING = {"gamma": 0.1, "aspiration": 0.0, "initial_weight": 5.0}
_FORGETTING = {"forgetting": 0.1, "experimentation": 0.2, "initial_weight": 5.0}
_IMAGINING = ("sees_foregone",)
RULES = {
    "reinforcement": Entry("Reinforcement", "Reinforcement", _REINFORCING),
    "endogenous": Entry("Reinforcement, endogenous", "EndogenousReinforcement", _REINFORCING),
    "replicator": Entry("Replicator", "Replicator", traits=("is_social", "is_infinite")),
    "finite_replicator": Entry("Replicator, finite", "Replicator", traits=("is_social",)),
    "roth_erev": Entry("Roth-Erev", "RothErev", _FORGETTING),
    "roth_erev_foregone": Entry(
        "Roth-Erev, as in the chapter", "RothErevForegone", _FORGETTING, traits=_IMAGINING
    ),
    "ewa": Entry(
        "EWA",
        "EWA",
        {"phi": 0.9, "delta": 0.5, "rho": 0.9, "sensitivity": 2.0, "initial_experience": 1.0},
        traits=_IMAGINING,
    ),
    # So sensitive that it plays a best reply, and yet rounding does not break a tie.
    "fictitious_play": Entry(
        "Fictitious play",
        "EWA",
        {"sensitivity": 1e9},
        {"phi": 1.0, "delta": 1.0, "rho": 1.0, "initial_experience": 0.0},
        traits=_IMAGINING,
    ),
}
