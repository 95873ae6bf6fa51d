"""Stepping by agent, stage or round, running to a condition, and rewinding."""

import array
import functools
from collections.abc import Callable
from typing import Any, Generic, Literal, Self, TypeVar

import mesa

from ca_mesa.domains import OneOf, Whole, check_names
from ca_mesa.networks.network import Network
from ca_mesa.parameters import declarations
from ca_mesa.staged.agent import StagedAgent
from ca_mesa.staged.base import GuardedModel, patient_interrupts
from ca_mesa.staged.collector import carry_over_reporters, line_up_agent_records
from ca_mesa.staged.grid import FixedGrid
from ca_mesa.staged.schedule import Schedule, SteppingError

Report = TypeVar("Report")


class StagedModel(GuardedModel, Generic[Report]):
    """A subclass supplies the private methods at the end of this class."""

    round: Any
    parameters: Any
    datacollector: mesa.DataCollector
    _state: Any
    _made_with: tuple[tuple[Any, ...], dict[str, Any]]
    _replayed_parameters: Any = None

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        model: Self = super().__new__(cls)
        model._made_with = args, kwargs
        return model

    def __init__(self, agent_class: type[StagedAgent], network: Network) -> None:
        super().__init__(self.parameters.run_seed)
        self._network = network
        self._schedule = Schedule(agent_class, len(network))
        self._round_is_open = False
        self._trail = array.array("q")  # a fingerprint per round, to check a replay against

    def _settle_parameters(self, cls: Any, given: dict[str, Any], *keywords: str) -> Any:
        check_names(
            given, [*declarations(cls), *keywords, "model_reporters", "agent_reporters", "rng"]
        )
        self.parameters = self._replayed_parameters or cls.checked(**given)
        return self.parameters

    @functools.cached_property
    def grid(self) -> FixedGrid:
        """The ``NetworkGrid``, made on first use: it can take longer to build than a run."""
        return FixedGrid(self._network, self._schedule.agents)

    @property
    def stage(self) -> str:
        """The stage in which the next turn falls."""
        return self._schedule.stages[self._schedule.stage]

    def before_round(self) -> None:
        """Override this to act before each round's first turn, however the model is stepped."""

    def after_round(self) -> None:
        """Override this to act after each round, before its data are collected."""

    def step(self) -> None:
        """Finish the round, from wherever it stands."""
        if not self._ready():
            return
        if not self._round_is_open:
            self._open_round()
            if not any(self._schedule.overriders()):
                self._play_stock_rounds(1)
                return self._record_round()
            self._begin_stage(0)
        while self._round_is_open:
            self._finish_stage()

    def step_stage(self) -> None:
        """Finish the current stage, from wherever it stands."""
        if self._ready():
            self._guarded(self._open_round_by_stages)
            self._guarded(self._finish_stage)

    def step_agent(self, agent: StagedAgent | None = None) -> Report | None:
        """Give the next agent, or this one, its turn in the current stage, and say what happened.

        Returns None once the run has ended.
        """
        if not self._ready():
            return None
        self._guarded(self._open_round_by_stages)
        agent, stage = agent or self._schedule.next_agent, self._schedule.stage
        self._check_turn(agent, stage)
        report = self._watch_turn(agent, stage)
        self._guarded(self._schedule.give_turn, agent, getattr(agent, self.stage))
        what_happened = self._guarded(report)
        self._guarded(self._move_on_if_stage_is_over)
        return what_happened  # type: ignore[no-any-return]

    def step_until(
        self, condition: Callable[[Self], Any], by: Literal["round", "stage", "agent"] = "round"
    ) -> bool:
        """Step until ``condition(model)`` holds. Returns False if the run ends first.

        Ctrl-C stops between two steps, so the model can go on. A second one stops at once.
        """
        steppers: dict[str, Callable[[], Any]] = {
            "round": self.step,
            "stage": self.step_stage,
            "agent": self.step_agent,
        }
        advance = steppers[OneOf(tuple(steppers)).clean("by", by)]
        self._check_not_failed()
        with patient_interrupts() as interrupted:
            while not (holds := bool(condition(self))) and self.running and not interrupted:
                advance()
        return holds

    def run_model(self) -> None:
        """Step until the run ends."""
        self.step_until(lambda _: False)

    def rewind(self, to_round: int) -> None:
        """Go back to the end of an earlier round, by replaying from the seed with new agents."""
        to_round = Whole(0, len(self._trail)).clean("to_round", to_round)
        present = dict(self.__dict__)
        args, kwargs = self._made_with
        try:
            self.__dict__.clear()
            self._made_with, self._replayed_parameters = (args, kwargs), present["parameters"]
            type(self).__init__(self, *args, **kwargs)
            carry_over_reporters(present["datacollector"], self.datacollector)
            self.step_until(lambda model: model.round >= to_round)
            if self._trail != present["_trail"][:to_round]:
                raise SteppingError(
                    f"cannot rewind to round {to_round}: a replay from the seed comes out "
                    "differently. The model was changed by hand on the way, or uses random "
                    "numbers that the seed does not fix. It is left as it was."
                )
        except BaseException:
            self.__dict__.clear()
            self.__dict__.update(present)
            raise

    def _take_turn(self, agent: StagedAgent, stage: int, method: Callable[[], Any]) -> Any:
        """A stage's method was called directly."""
        if not self._ready():
            return None
        self._check_turn(agent, stage)
        self._guarded(self._open_round_by_stages)
        result = self._guarded(self._schedule.give_turn, agent, method)
        self._guarded(self._move_on_if_stage_is_over)
        return result

    def _ready(self) -> bool:
        self._check_not_failed()
        schedule = self._schedule
        if schedule.acting is not None:
            raise SteppingError(
                f"{schedule.acting} is in the middle of {self.stage}(): a turn cannot step the "
                "model, or run another stage or another agent's"
            )
        self._check_seats()
        if self._has_ended():
            self.running = False
        return self.running

    def _check_seats(self) -> None:
        if vacant := self._schedule.vacant:
            raise SteppingError(
                f"place {vacant[0]} is vacant, and the population is fixed: "
                "make a new agent for each one that was removed"
            )

    def _check_turn(self, agent: StagedAgent, stage: int) -> None:
        schedule = self._schedule
        if getattr(agent, "model", None) is not self or schedule.agents[agent.index] is not agent:
            raise SteppingError(f"{agent} is not one of this model's present agents")
        if stage != schedule.stage:
            raise SteppingError(
                f"{agent} cannot {schedule.stages[stage]}() now: the stage is {self.stage}, "
                f"and {schedule.next_agent} has yet to take its turn"
            )
        if schedule.has_had_turn(agent.index):
            raise SteppingError(f"{agent} has had its turn at {self.stage}() in this round")

    def _open_round(self) -> None:
        self._round_is_open = True
        self.before_round()
        self._check_seats()

    def _open_round_by_stages(self) -> None:
        if not self._round_is_open:
            self._open_round()
            self._begin_stage(0)

    def _finish_stage(self) -> None:
        self._schedule.finish_stage(self._run_stock)
        self._move_on_if_stage_is_over()

    def _move_on_if_stage_is_over(self) -> None:
        if self._schedule.stage_is_over:
            self._schedule.next_stage()
            if self._schedule.stage:
                self._begin_stage(self._schedule.stage)
            else:
                self._finish_round()
                self._as_one_step(self._record_round)

    def _record_round(self) -> None:
        self._round_is_open = False
        self._read_measures()
        if self._has_ended():
            self.running = False
        self.after_round()
        self.datacollector.collect(self)
        line_up_agent_records(self.datacollector, self.steps)
        self._trail.append(self._fingerprint())

    def _has_ended(self) -> bool:
        return bool(self._state.finished)

    def _describe_failure(self, error: BaseException) -> str:
        done = len(self._trail)
        return (
            f"the model cannot go on, because {type(error).__name__} cut round {done + 1} short. "
            f"Call rewind({done}) to replay it up to the last whole round."
        )

    # What a subclass supplies

    def _play_stock_rounds(self, most: int) -> None:
        """Whole rounds in compiled code. Only the last is measured."""
        raise NotImplementedError

    def _run_stock(self, stage: int, lo: int, hi: int) -> None:
        raise NotImplementedError

    def _begin_stage(self, stage: int) -> None:
        raise NotImplementedError

    def _finish_round(self) -> None:
        """What follows the last stage, and measuring."""
        raise NotImplementedError

    def _read_measures(self) -> None:
        raise NotImplementedError

    def _stock_row(self) -> tuple[Any, ...]:
        raise NotImplementedError

    def _fingerprint(self) -> int:
        raise NotImplementedError

    def _watch_turn(self, agent: Any, stage: int) -> Callable[[], Report]:
        """Note how the agent stands before its turn. The result reports on it afterwards."""
        raise NotImplementedError
