"""The read-only view of a run that ``learn`` and the Mesa model share."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ca_mesa.learning.outcomes import Outcomes
from ca_mesa.learning.parameters import Parameters, has_trait
from ca_mesa.learning.rules import RULES
from ca_mesa.learning.state import State
from ca_mesa.records import read_only
from ca_mesa.runs import View


class LearningView(Outcomes, View[Parameters]):
    _state: State
    _figure = "learning"

    @property
    def shares(self) -> NDArray[np.float64]:
        """Each action's mean chance, in the order of ``share_names``."""
        return read_only(self._state.measured_shares.flatten())

    @property
    def share_names(self) -> list[str]:
        return [f"share_{label}" for label in self.parameters.table.labels]

    @property
    def weights(self) -> NDArray[np.float64]:
        """Learners x actions: weights, propensities or attractions."""
        return read_only(self._state.weights.copy())

    @property
    def chances(self) -> NDArray[np.float64]:
        """Learners x actions: the chance of each in the next round."""
        return read_only(self._state.chances.copy())

    def ending(self) -> str:
        action = self.parameters.table.labels[self.top_action]
        when = "" if math.isnan(self.settled_at) else f" (99% from round {self.settled_at:,.0f})"
        return f"After {self.round:,} rounds the chance of {action} was {self.top_share:.1%}{when}."

    def _in_words(self) -> tuple[str, str, dict[str, str]]:
        labels, top = self.parameters.table.labels, np.argsort(-self.shares, kind="stable")[:6]
        rows = {
            "Shares": ", ".join(f"{labels[a]} {self.shares[a]:.1%}" for a in top),
            "Efficient play": f"{self.share_efficient:.1%}",
        }
        if self.round:
            overall = f"{self.total_payoff / self.round:,.4g} over all"
            rows["Mean payoff"] = f"{self.mean_payoff:,.4g} in the last round, {overall}"
        return setting_in_words(self.parameters), self.ending(), rows


def rule_in_words(rule: Any) -> str:
    return RULES[rule].words if isinstance(rule, str) else type(rule).__name__


def setting_in_words(p: Parameters) -> str:
    meetings = {"pairs": "in fixed pairs", "random": "paired at random", "all": "all meeting all"}
    who = f"{p.n_learners:,} learners {meetings.get(p.matching, 'on a network')}"
    if has_trait(p.rule, "is_infinite"):
        who = "an infinite population"
    elif not p.table.has_opponents and not p.is_linked:
        who = f"{p.n_learners:,} learners"
    return f"{rule_in_words(p.rule)} in {p.table.name}: {who}, seed {p.run_seed}"
