"""Stepping a model by agent, stage or round, and running it to a condition."""

import array
from collections.abc import Callable
from typing import Any, Generic, Literal, Self, TypeVar

from ca_mesa.compiled.kernels import direct
from ca_mesa.compiled.programs import Call
from ca_mesa.compiled.progress import enter_stage
from ca_mesa.domains import OneOf
from ca_mesa.staged.agent import StagedAgent
from ca_mesa.staged.base import GuardedModel, patient_interrupts
from ca_mesa.staged.collector import RoundCollector
from ca_mesa.staged.schedule import Schedule, SteppingError

Report = TypeVar("Report")


class SteppedModel(GuardedModel, Generic[Report]):
    """It plays a whole round in compiled code, unless some turn must be taken in Python."""

    _engine: Any
    _schedule: Schedule
    _collector: RoundCollector
    _trail: "array.array[int]"  # a fingerprint per round, to check a replay against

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
        if self._guard.thread:
            self._play_round()
        else:  # called on the class, past Mesa's wrapper
            self._guarded(self._play_round)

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
        self._ready()
        with patient_interrupts() as interrupted:
            while not (holds := bool(condition(self))) and self.running and not interrupted:
                advance()
        return holds

    def run_model(self) -> None:
        """Step until the run ends."""
        self.step_until(lambda _: False)

    def _skip(self, n_rounds: int) -> None:
        """Play rounds without hooks, collecting or Mesa's clock. There is no rewinding after it."""
        last = self._state.round + n_rounds
        self._note_change()
        while self._state.round < last and self._ready():
            self._guarded(self._play_unrecorded, last - self._state.round)
            self._read_measures()

    def _play_unrecorded(self, most: int) -> None:
        schedule = self._schedule
        if not schedule.round_is_open:
            self._engine.refresh()
            if not any(schedule.overriders()):
                return self._engine.play(most)  # type: ignore[no-any-return]
            self._begin_stage(0)
        while self._finish_stage_alone():
            pass
        schedule.round_is_open = False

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
        schedule = self._schedule
        if self._guard.failure:
            raise SteppingError(self._guard.failure)
        if schedule.acting is not None:
            raise SteppingError(
                f"{schedule.acting} is in the middle of {self.stage}(): a turn cannot step the "
                "model, or run another stage or another agent's"
            )
        if schedule.vacant:
            self._check_seats()
        if schedule.has_ended:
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

    def _play_round(self) -> None:
        schedule, engine = self._schedule, self._engine
        if not schedule.round_is_open:
            self._open_round()
            if not any(schedule.overriders()):
                engine.program(True).run(self._state)
                return self._record_round()
            self._begin_stage(0)
        while schedule.round_is_open:
            self._finish_stage()

    def _open_round(self) -> None:
        self.before_round()
        if self._schedule.vacant:
            self._check_seats()
        self._engine.refresh()
        self._schedule.round_is_open = True

    def _open_round_by_stages(self) -> None:
        if not self._schedule.round_is_open:
            self._open_round()
            self._begin_stage(0)

    def _begin_stage(self, stage: int) -> None:
        direct(enter_stage)(self._state, stage)
        self._engine.make(self._engine.before(stage))

    def _give_compiled_turns(self, stage: int, lo: int, hi: int) -> None:
        self._engine.make(self._engine.turns(stage, lo, hi))

    def _finish_stage(self) -> None:
        if not self._finish_stage_alone():
            self._as_one_step(self._record_round)

    def _finish_stage_alone(self) -> bool:
        """Returns whether the round has another stage."""
        schedule, engine = self._schedule, self._engine
        schedule.finish_stage(self._give_compiled_turns)
        schedule.next_stage()
        if schedule.stage:
            self._begin_stage(schedule.stage)
        else:
            engine.make([Call(engine.ROUND.finish), Call(engine.ROUND.measure)])
        return bool(schedule.stage)

    def _move_on_if_stage_is_over(self) -> None:
        if self._schedule.stage_is_over:
            self._finish_stage()

    def _read_measures(self) -> None:
        s = self._state
        self.__dict__.pop("_record", None)
        if s.stopped or s.round >= s.max_rounds:
            self._engine.check()
            self._schedule.has_ended, self.running = True, False

    def _record_round(self) -> None:
        s = self._state
        self._schedule.round_is_open = False
        self._read_measures()
        measures = s.measured.tobytes(), s.measured_shares.tobytes()
        self.after_round()
        self._collector.collect_round(self, measures)
        self._trail.append(hash((measures, self._engine.fingerprint())))

    def _describe_failure(self, error: BaseException) -> str:
        done = len(self._trail)
        self._engine.locate(error)
        return (
            f"the model cannot go on, because {type(error).__name__} cut round {done + 1} short. "
            f"Call rewind({done}) to replay it up to the last whole round."
        )

    def _watch_turn(self, agent: Any, stage: int) -> Callable[[], Report]:
        """Note how the agent stands before its turn. The result reports on it afterwards."""
        raise NotImplementedError
