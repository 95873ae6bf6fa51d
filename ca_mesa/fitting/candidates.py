"""The models that are fitted, and the range over which each parameter is sought."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from ca_mesa.fitting import likelihood
from ca_mesa.fitting.choices import Choices
from ca_mesa.learning import dispatch
from ca_mesa.learning.catalogue import RULES


@dataclass(frozen=True)
class Range:
    least: float
    most: float
    is_logarithmic: bool = False
    origin: float = 0.0

    def at(self, fraction: float) -> float:
        fraction = min(max(fraction, 0), 1)
        if self.is_logarithmic:
            return self.origin + self.least * math.pow(self.most / self.least, fraction)
        return float(self.least + (self.most - self.least) * fraction)


@dataclass(frozen=True)
class Candidate:
    """``fixed`` has the parameters that cannot be told from the data, with a value and a reason."""

    score: Callable[[Mapping[str, float]], likelihood.Scores]
    free: Mapping[str, Range]
    fixed: Mapping[str, tuple[float, str]] = field(default_factory=dict)


def candidate(name: str, choices: Choices) -> Candidate:
    if name == "inertia":
        repeating = likelihood.inertia_scorer(choices)
        return Candidate(
            lambda values: repeating(values["repeat"]), {"repeat": Range(1e-6, 1 - 1e-6)}
        )
    least, most = choices.least, max(choices.rewards.max(), choices.least)
    spread, unit = float(most - least) or 1.0, Range(0, 1)
    ranges = {
        "gamma": Range(1e-4 / spread, 100 / spread, True),
        "aspiration": Range(-1000 * spread, -spread / 100, True, float(most)),
        "initial_weight": Range(spread / 100, 1000 * spread, True),
        "sensitivity": Range(1e-4 / spread, 200 / spread, True),
    }
    defaults, fixed = RULES[name].defaults, {}
    if "gamma" in defaults:
        fixed["initial_weight"] = defaults["initial_weight"], "not identified apart from gamma"
    if name == "endogenous":
        fixed["aspiration"] = float(np.mean(choices.rewards)), "held at the mean payoff"
    if name == "ewa":
        fixed["initial_experience"] = 1.0, "held at 1"
        if not choices.knows_foregone:
            fixed["delta"] = 0.0, "not identified without foregone payoffs"
    constants = {parameter: value for parameter, (value, _) in fixed.items()}
    scorer = likelihood.scorer(choices, dispatch.named_rule(name, defaults))
    return Candidate(
        lambda values: scorer(dispatch.named_rule(name, {**values, **constants})),
        {
            parameter: ranges.get(parameter, unit)
            for parameter in defaults
            if parameter not in fixed
        },
        fixed,
    )
