"""The Mesa model, and its agent."""

from collections.abc import Callable

from ca_mesa.compiled.kernels import direct
from ca_mesa.contagion import stages
from ca_mesa.contagion.parameters import Outcomes, Parameters
from ca_mesa.contagion.simulation import ContagionEngine, ContagionView
from ca_mesa.display import Text
from ca_mesa.domains import Real
from ca_mesa.staged.agent import StagedAgent
from ca_mesa.staged.model import StagedModel
from ca_mesa.staged.schedule import SteppingError


class Employee(StagedAgent):
    """One who may adopt the new strategy. Override either of its two steps.

    >>> class Zealot(Employee):
    ...     def decide(self):
    ...         self.adopted = True
    >>> model = ContagionModel(employee_class={0: Zealot}, buy_in=0)
    >>> model.step()
    >>> int(model.adopted.sum())
    1
    """

    stages = stages.ROUND.names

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
        self._begin_change("set adopted")
        self._state.adopted[self.index] = value

    @property
    def risk(self) -> float:
        """Its chance of being persuaded in this round. It may be set once it has met others."""
        return float(self._state.risk[self.index])

    @risk.setter
    def risk(self, value: float) -> None:
        if self._schedule.stage == stages.DECIDE and self._schedule.has_had_turn(self.index):
            raise SteppingError(f"{self} cannot set risk after decide")
        self._begin_setting("set risk", stages.MEET, stages.DECIDE)
        self._state.risk[self.index] = Real(0, 1).clean("risk", value)


class ContagionModel(ContagionView, StagedModel[str]):
    """SIS contagion. One seed gives the same bits as ``spread``.

    Args:
        employee_class: One class for all, a list with one each, or a dict from nodes to classes.
        parameters: The model's, as in the reference, and Mesa's as in ``CumulativeAdvantage``.

    >>> model = ContagionModel(run_seed=1)
    >>> model.step()
    >>> model.round
    1
    """

    _settings, _outcomes, _engine_class = Parameters, Outcomes, ContagionEngine
    _agent_class, _class_keyword = Employee, "employee_class"

    def _watch_turn(self, agent: Employee, stage: int) -> Callable[[], str]:
        opening, before = f"Round {self.round + 1}, {self.stage}: {agent}", agent.adopted

        def report() -> str:
            if stage == stages.MEET:
                risk = f"has a {agent.risk:.1%} chance of being persuaded"
                return Text(f"{opening} {'already follows the new strategy' if before else risk}.")
            acts = ("kept to the culture", "adopted"), ("gave up", "kept to the new strategy")
            return Text(f"{opening} {acts[before][agent.adopted]}.")

        return report
