"""A whole run in compiled code, with no Mesa objects."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ca_mesa.compiled.kernels import direct
from ca_mesa.learning import dispatch, rounds
from ca_mesa.learning.outcomes import HISTORY_COLUMNS
from ca_mesa.learning.parameters import Parameters
from ca_mesa.learning.start import initial_state
from ca_mesa.learning.state import State
from ca_mesa.learning.view import LearningView, setting_in_words
from ca_mesa.networks.generators import network_for
from ca_mesa.parameters import spell_out_keywords
from ca_mesa.runs import FinishedRun, History, chosen_columns, in_rows, play_out, rounds_per_call


class LearningRun(LearningView, FinishedRun):
    """A finished run: the measures of its last round, and everyone's weights."""

    def __init__(self, parameters: Parameters, state: State, history: History) -> None:
        self.parameters, self._state, self.history_arrays = parameters, state, history
        direct(rounds.measure)(state, 0)
        self._read_measures()

    def summary(self) -> str:
        labels, top = self.parameters.table.labels, np.argsort(-self.shares, kind="stable")[:6]
        rows = {
            "Shares": ", ".join(f"{labels[a]} {self.shares[a]:.1%}" for a in top),
            "Efficient play": f"{self.share_efficient:.1%}",
            "Mean payoff": f"{self.mean_payoff:,.4g} in the last round, "
            f"{self.total_payoff / self.round:,.4g} over all",
        }
        return in_rows([setting_in_words(self.parameters), self.ending()], rows)

    def _details(self) -> dict[str, Any]:
        return {
            "shares": dict(zip(self.parameters.table.labels, self.shares.tolist(), strict=True))
        }


def learn(*, history: bool | Iterable[str] = False, **parameters: Any) -> LearningRun:
    """Run a rule in a game. One seed gives the same result as ``LearningModel``."""
    p = Parameters.checked(**parameters)
    columns, rule = chosen_columns(history, HISTORY_COLUMNS), dispatch.rule_for(p)
    network = network_for(p, p.n_agents, p.run_seed)
    per_call = rounds_per_call(p)
    state = initial_state(p, rule, network, per_call if columns else 1)
    play = dispatch.for_rule(rounds.play, rule)
    return LearningRun(
        p, state, play_out(state, lambda: play(state, per_call, bool(columns), rule), columns)
    )


spell_out_keywords(learn, Parameters)
