"""The models that are fitted, and the range over which each parameter is sought."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ca_mesa.domains import Real, refuse
from ca_mesa.fitting import likelihood
from ca_mesa.fitting.ranges import Around, Between, Positive, Range
from ca_mesa.fitting.sample import Sample
from ca_mesa.learning import dispatch
from ca_mesa.learning.parameters import Parameters
from ca_mesa.learning.rules import RULES
from ca_mesa.parameters import declarations

LEARNING_RULES = ("reinforcement", "endogenous", "roth_erev", "roth_erev_foregone", "ewa")
AS_ASKED = "held as asked"


@dataclass(frozen=True)
class Candidate:
    """A model, as the search sees it.

    ``score`` takes rows of values for the ``free`` parameters. ``held`` has the others, each with
    its value and a reason. ``cost`` is the work of scoring one choice, beside a simple rule's.
    """

    name: str
    score: Callable[[Any], likelihood.Scores]
    free: Mapping[str, Range] = field(default_factory=dict)
    held: Mapping[str, tuple[float, str]] = field(default_factory=dict)
    cost: float = 1.0
    is_baseline: bool = False
    n_ruled_out: Callable[[Any], int] = lambda _: 0  # choices that get no chance, at these values
    remark: str = ""


def baselines(sample: Sample) -> list[Candidate]:
    uniform, inertia = likelihood.uniform_scores(sample), likelihood.inertia_scorer(sample)
    return [
        Candidate("uniform", lambda values: uniform.repeat(len(values), 0), is_baseline=True),
        Candidate("inertia", inertia, {"repeat": Between(1e-6, 1 - 1e-6)}, is_baseline=True),
    ]


def learning_rule(name: str, sample: Sample, fixed: Mapping[str, float]) -> Candidate:
    choices = sample.choices
    if name == "roth_erev_foregone" and not choices.knows_foregone:
        raise refuse("rules", name, "needs a game, or an opponent column")
    least, most = choices.least, float(choices.rewards.max())
    spread, middle = most - least or 1.0, (least + most) / 2
    ranges: dict[str, Range] = {
        "gamma": Positive(1e-4 / spread, 1e4 / spread),
        # The model refuses an aspiration that no payoff can beat.
        "aspiration": Around(
            middle, spread / 8, most - 1000 * spread, most - spread / 1e6, (True, False)
        ),
        "initial_weight": Positive(spread / 100, 1000 * spread),
        "sensitivity": Positive(1e-4 / spread, 200 / spread),
    }
    defaults, held = RULES[name].defaults, {}
    if "gamma" in defaults:
        held["initial_weight"] = defaults["initial_weight"], "not identified apart from gamma"
    if name == "endogenous":
        held["aspiration"] = float(np.mean(choices.rewards)), "held at the mean payoff"
    if name == "ewa":
        held["initial_experience"] = 1.0, "held at 1"
        if not choices.knows_foregone:
            held["delta"] = 0.0, "not identified without foregone payoffs"
    for each in defaults.keys() & fixed.keys():
        if each == "delta" and fixed[each] and not choices.knows_foregone:
            raise refuse("delta", fixed[each], "needs a game, or an opponent column")
        value = Real(-math.inf, math.inf).clean(each, fixed[each])
        held[each] = declarations(Parameters)[each].domain.clean(each, value), AS_ASKED
    free = {each: ranges.get(each, Between()) for each in defaults if each not in held}
    rule = dispatch.named_rule(name, {**defaults, **{n: value for n, (value, _) in held.items()}})
    score = likelihood.rule_scorer(sample, rule, list(free))
    return Candidate(name, score, free, held, cost=3 if name == "ewa" else 1)
