"""A whole run in compiled code, with no Mesa objects."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ca_mesa.learning.engine import LearningEngine
from ca_mesa.learning.outcomes import HISTORY_COLUMNS
from ca_mesa.learning.parameters import Parameters
from ca_mesa.learning.view import LearningView, setting_in_words
from ca_mesa.parameters import spell_out_keywords
from ca_mesa.runs import FinishedRun, chosen_columns, in_rows


class LearningRun(LearningView, FinishedRun[Parameters]):
    """A finished run: the measures of its last round, and everyone's weights."""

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
    """Run a learning rule in a game. One seed gives the same bits as ``LearningModel``.

    Args:
        history: Keep every round's measures, or only the named ones.
        parameters: The model's, as in the reference.

    >>> learn(rule="replicator", game="guzzler", max_rounds=10).rounds
    10
    """
    engine = LearningEngine(Parameters.checked(**parameters))
    return LearningRun(engine, engine.play_out(chosen_columns(history, HISTORY_COLUMNS)))


spell_out_keywords(learn, Parameters)
