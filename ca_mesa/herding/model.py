"""The Mesa model: choosers on a network, five stages a round."""

from collections.abc import Mapping
from typing import Any

from ca_mesa.compiled.kernels import direct
from ca_mesa.herding import measures, rounds, stages
from ca_mesa.herding.agents import Chooser
from ca_mesa.herding.explanations import Turn, TurnWatcher
from ca_mesa.herding.interventions import network_of
from ca_mesa.herding.outcomes import Outcomes
from ca_mesa.herding.parameters import Parameters
from ca_mesa.herding.start import initial_state
from ca_mesa.herding.state import CHOOSE, OBSERVE
from ca_mesa.herding.view import RunView
from ca_mesa.parameters import expose_parameters
from ca_mesa.records import measures_of
from ca_mesa.staged.collector import RoundCollector
from ca_mesa.staged.model import StagedModel
from ca_mesa.staged.population import AgentClasses, populate

_STOCK_STAGES = tuple(getattr(stages, name) for name in Chooser.stages)
_COLUMNS = (*measures_of(Outcomes), "run_seed", "shares")


class CumulativeAdvantage(RunView, StagedModel[Turn]):
    """The model of "Everybody herds, sometimes".

    ``chooser_class`` is one class for everyone, a list with one per chooser, or a dict from a
    few nodes to their classes. The reporters are Mesa's, and come on top of the stock columns.
    """

    n_choosers: int
    n_objects: int

    def __init__(
        self,
        *,
        chooser_class: AgentClasses = Chooser,
        model_reporters: Mapping[str, Any] | None = None,
        agent_reporters: Mapping[str, Any] | None = None,
        rng: Any = None,
        **parameters: Any,
    ) -> None:
        p = self._settle_parameters(Parameters, parameters | {"rng": rng}, "chooser_class")
        super().__init__(Chooser, network_of(p))
        self.datacollector = RoundCollector(_COLUMNS, model_reporters, agent_reporters)
        self._state = initial_state(p, self._network, explainable=True)
        self._added_evidence: dict[tuple[int, int], int] = {}
        self._changes_by_hand = 0
        direct(measures.measure)(self._state, 0, True)
        self._read_measures()
        populate(self, "chooser_class", chooser_class)

    @property
    def choosers(self) -> tuple[Chooser, ...]:
        """In the order of the rows of ``beliefs``."""
        return tuple(self._schedule.agents)

    def _play_stock_rounds(self, most: int) -> None:
        direct(rounds.play)(self._state, most, False, False)
        direct(measures.measure)(self._state, 0, True)

    def _run_stock(self, stage: int, lo: int, hi: int) -> None:
        direct(_STOCK_STAGES[stage])(self._state, lo, hi)

    def _begin_stage(self, stage: int) -> None:
        if stage == CHOOSE:  # so that an override that sets neither does not repeat last round's
            self._state.success.fill(False)
            self._state.stayed.fill(True)
            direct(rounds.begin)(self._state)
        elif stage == OBSERVE:
            direct(rounds.reveal)(self._state)

    def _finish_round(self) -> None:
        direct(rounds.finish)(self._state)
        direct(measures.measure)(self._state, 0, True)

    def _stock_row(self) -> tuple[Any, ...]:
        return *self._record, self.run_seed, self.shares

    def _note_change_by_hand(self, *change: int) -> None:
        self._changes_by_hand += hash(change)  # a sum, so that order does not matter

    def _fingerprint(self) -> int:
        return hash((self.mean_confidence, self.total_search_cost, self._changes_by_hand))

    def _watch_turn(self, agent: Chooser, stage: int) -> TurnWatcher:
        overridden = self._schedule.overrides(agent, stage)
        return TurnWatcher(agent, self.round + 1, self.stage, overridden)


expose_parameters(CumulativeAdvantage, Parameters)
