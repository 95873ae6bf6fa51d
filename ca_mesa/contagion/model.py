"""The Mesa model, and its agent."""

from collections.abc import Callable, Mapping
from typing import Any

from ca_mesa.compiled.kernels import direct
from ca_mesa.contagion import stages
from ca_mesa.contagion.parameters import Outcomes, Parameters
from ca_mesa.contagion.simulation import ContagionView, initial_state
from ca_mesa.domains import Real
from ca_mesa.networks.generators import network_for
from ca_mesa.parameters import expose_parameters
from ca_mesa.records import measures_of
from ca_mesa.staged.agent import StagedAgent
from ca_mesa.staged.collector import RoundCollector
from ca_mesa.staged.model import StagedModel
from ca_mesa.staged.population import AgentClasses, populate
from ca_mesa.staged.schedule import SteppingError

_COLUMNS = (*measures_of(Outcomes), "run_seed")


class Employee(StagedAgent):
    """Override either of its two steps."""

    stages = ("meet", "decide")

    def meet(self) -> None:
        """Step 1: be exposed to those who have adopted."""
        direct(stages.meet)(self._state, self.index, self.index + 1)

    def decide(self) -> None:
        """Step 2: adopt, or give up."""
        direct(stages.decide)(self._state, self.index, self.index + 1)

    @property
    def adopted(self) -> bool:
        """Whether it follows the new strategy. It may be set at step 2."""
        return bool(self._state.adopted[self.index])

    @adopted.setter
    def adopted(self, value: bool) -> None:
        if self.model.stage != "decide":
            raise SteppingError(f"{self} can set adopted only in decide()")
        self._state.adopted[self.index] = value

    @property
    def risk(self) -> float:
        """Its chance of being persuaded in this round. It may be set."""
        return float(self._state.risk[self.index])

    @risk.setter
    def risk(self, value: float) -> None:
        self._state.risk[self.index] = Real(0, 1).clean("risk", value)


class ContagionModel(ContagionView, StagedModel[str]):
    """SIS contagion. The keywords are as in ``CumulativeAdvantage``."""

    def __init__(
        self,
        *,
        employee_class: AgentClasses = Employee,
        model_reporters: Mapping[str, Any] | None = None,
        agent_reporters: Mapping[str, Any] | None = None,
        rng: Any = None,
        **parameters: Any,
    ) -> None:
        p = self._settle_parameters(Parameters, parameters | {"rng": rng}, "employee_class")
        super().__init__(Employee, network_for(p, p.n_people, p.run_seed))
        self.datacollector = RoundCollector(_COLUMNS, model_reporters, agent_reporters)
        self._state = initial_state(p, self._network)
        self._read_measures()
        populate(self, "employee_class", employee_class)

    def _play_stock_rounds(self, most: int) -> None:
        direct(stages.play)(self._state, most, False)

    def _run_stock(self, stage: int, lo: int, hi: int) -> None:
        direct(stages.meet if stage == stages.MEET else stages.decide)(self._state, lo, hi)

    def _begin_stage(self, stage: int) -> None:
        pass

    def _finish_round(self) -> None:
        self._state.round += 1
        direct(stages.take_stock)(self._state)

    def _stock_row(self) -> tuple[Any, ...]:
        return *self._record, self.run_seed

    def _fingerprint(self) -> int:
        return hash(self._state.adopted.tobytes())

    def _watch_turn(self, agent: Employee, stage: int) -> Callable[[], str]:
        opening, before = f"Round {self.round + 1}, {self.stage}: {agent}", agent.adopted

        def report() -> str:
            if stage == stages.MEET:
                risk = f"has a {agent.risk:.1%} chance of being persuaded"
                return f"{opening} {'already follows the new strategy' if before else risk}."
            acts = ("kept to the culture", "adopted"), ("gave up", "kept to the new strategy")
            return f"{opening} {acts[before][agent.adopted]}."

        return report


expose_parameters(ContagionModel, Parameters)
