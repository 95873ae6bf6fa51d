"""The Mesa model: learners who choose, play and learn."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ca_mesa.display import ShownAsText
from ca_mesa.learning.agents import Learner
from ca_mesa.learning.engine import LearningEngine
from ca_mesa.learning.outcomes import Outcomes
from ca_mesa.learning.parameters import Parameters
from ca_mesa.learning.view import LearningView
from ca_mesa.staged.model import StagedModel


@dataclass(frozen=True, eq=False)
class Turn(ShownAsText):
    """One learner's turn in one stage."""

    learner: Learner
    round: int
    stage: str
    chances_before: NDArray[np.float64] = field(repr=False)
    chances_after: NDArray[np.float64] = field(repr=False)
    why: str

    def __str__(self) -> str:
        return f"Round {self.round}, {self.stage}: {self.learner} {self.why}"


class LearningModel(LearningView, StagedModel[Turn]):
    """Any rule of chapter 26 in any game. One seed gives the same bits as ``learn``.

    Args:
        learner_class: One class for all, a list with one each, or a dict from nodes to classes.
        parameters: The model's, as in the reference, and Mesa's as in ``CumulativeAdvantage``.

    >>> model = LearningModel(rule="roth_erev", game="guzzler", run_seed=1)
    >>> model.step()
    >>> model.learners[0].chances.shape
    (2,)
    """

    _settings, _outcomes, _engine_class = Parameters, Outcomes, LearningEngine
    _agent_class, _class_keyword = Learner, "learner_class"

    @property
    def learners(self) -> tuple[Learner, ...]:
        """In the order of the rows of ``weights``."""
        return self._schedule.everyone

    def _watch_turn(self, agent: Learner, stage: int) -> Callable[[], Turn]:
        moment, weights, chances = (self.round + 1, self.stage), agent.weights, agent.chances

        def report() -> Turn:
            a = agent.choice
            action = agent.actions[a]
            why = (
                f"chose {action}, which had a chance of {chances[a]:.1%}.",
                f"earned {agent.payoff:g} with {action}.",
                f"learned from {agent.payoff:g} with {action}: its weight went from "
                f"{weights[a]:.4g} to {agent.weights[a]:.4g}, and its chance from "
                f"{chances[a]:.1%} to {agent.chances[a]:.1%}.",
            )
            return Turn(agent, *moment, chances, agent.chances, why[stage])

        return report
