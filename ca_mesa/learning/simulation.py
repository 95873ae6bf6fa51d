"""A whole run in compiled code, with no Mesa objects."""

from collections.abc import Iterable
from typing import Any

from ca_mesa.learning.engine import LearningEngine
from ca_mesa.learning.outcomes import HISTORY_COLUMNS
from ca_mesa.learning.parameters import Parameters
from ca_mesa.learning.view import LearningView
from ca_mesa.parameters import spell_out_keywords
from ca_mesa.runs import FinishedRun, chosen_columns


class LearningRun(LearningView, FinishedRun[Parameters]):
    """A finished run: the measures of its last round, and everyone's weights."""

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
