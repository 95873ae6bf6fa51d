"""The Mesa model: learners who choose, play and learn."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ca_mesa.compiled.kernels import direct
from ca_mesa.learning import dispatch, meetings, rounds, stages
from ca_mesa.learning.agents import Learner
from ca_mesa.learning.games import Game
from ca_mesa.learning.outcomes import Outcomes
from ca_mesa.learning.parameters import Parameters
from ca_mesa.learning.start import initial_state
from ca_mesa.learning.state import CHOOSE, LEARN, PLAY
from ca_mesa.learning.view import LearningView
from ca_mesa.networks.generators import network_for
from ca_mesa.parameters import expose_parameters
from ca_mesa.records import measures_of
from ca_mesa.staged.collector import RoundCollector
from ca_mesa.staged.model import StagedModel
from ca_mesa.staged.population import AgentClasses, populate

_COLUMNS = (*measures_of(Outcomes), "run_seed", "shares")


@dataclass(frozen=True, eq=False)
class Turn:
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
    """Any rule of chapter 26 in any game. The keywords are as in ``CumulativeAdvantage``."""

    _game: Game

    def __init__(
        self,
        *,
        learner_class: AgentClasses = Learner,
        model_reporters: Mapping[str, Any] | None = None,
        agent_reporters: Mapping[str, Any] | None = None,
        rng: Any = None,
        **parameters: Any,
    ) -> None:
        p = self._settle_parameters(Parameters, parameters | {"rng": rng}, "learner_class")
        super().__init__(Learner, network_for(p, p.n_agents, p.run_seed))
        self.datacollector = RoundCollector(_COLUMNS, model_reporters, agent_reporters)
        self._game, self._rule = p.table, dispatch.rule_for(p)
        self._state = initial_state(p, self._rule, self._network)
        direct(rounds.measure)(self._state, 0)
        self._read_measures()
        populate(self, "learner_class", learner_class)

    @property
    def learners(self) -> tuple[Learner, ...]:
        """In the order of the rows of ``weights``."""
        return tuple(self._schedule.agents)

    def _play_stock_rounds(self, most: int) -> None:
        dispatch.for_rule(rounds.play, self._rule)(self._state, most, False, self._rule)
        direct(rounds.measure)(self._state, 0)

    def _run_stock(self, stage: int, lo: int, hi: int) -> None:
        if stage == LEARN:
            dispatch.for_rule(stages.learn, self._rule)(self._state, lo, hi, self._rule)
        else:
            direct(stages.choose if stage == CHOOSE else stages.play)(self._state, lo, hi)

    def _begin_stage(self, stage: int) -> None:
        if stage != CHOOSE:
            direct(meetings.meet if stage == PLAY else meetings.share_results)(self._state)

    def _finish_round(self) -> None:
        direct(rounds.finish)(self._state)
        direct(rounds.measure)(self._state, 0)

    def _stock_row(self) -> tuple[Any, ...]:
        return *self._record, self.run_seed, self.shares

    def _fingerprint(self) -> int:
        return hash((self.total_payoff, self.first_share, self.top_share))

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


expose_parameters(LearningModel, Parameters)
