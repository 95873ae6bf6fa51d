"""A Mesa agent that has a seat in a compiled model, and one method for each stage."""

import functools
from collections.abc import Callable
from typing import Any, ClassVar, NoReturn, Self

import mesa

from ca_mesa.compiled.kernels import direct
from ca_mesa.compiled.progress import draw, enter_stage
from ca_mesa.staged.schedule import RETURNS_NOTHING, Schedule, SteppingError

_FIXED = frozenset({"index", "model", "pos"})


class StagedAgent(mesa.Agent):
    """The class that first names ``stages`` supplies the stock methods."""

    stages: ClassVar[tuple[str, ...]] = ()
    stock_methods: ClassVar[tuple[Callable[..., Any], ...]] = ()
    _runs_compiled = False  # whether its own methods do

    model: Any
    index: int  # this agent's row in the model's arrays
    _state: Any
    _schedule: Schedule

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        for name in ("step", "advance"):
            if getattr(cls, name) is not StagedAgent.step:
                raise TypeError(f"{cls.__name__}.{name} would never be called. {_advice(cls)}")
        for stage, name in enumerate(cls.stages):
            method = getattr(cls, name)
            if getattr(method, "_turn_in", None) != stage:
                setattr(cls, name, _as_turn(method, stage))
        if "stages" in vars(cls):
            cls.stock_methods = tuple(getattr(cls, name) for name in cls.stages)

    def __init__(self, model: Any, *args: Any, **kwargs: Any) -> None:
        """Take the model's first vacant seat."""
        own, schedule = self.__dict__, model._schedule
        if not isinstance(self, schedule.agent_class):
            raise TypeError(f"a {type(self).__name__} has no place in a {type(model).__name__}")
        own["index"], own["_state"] = schedule.seat(self), model._state
        super().__init__(model, *args, **kwargs)
        own["pos"], own["_schedule"] = model._network.labels[self.index], schedule
        if "grid" in vars(model):
            model.grid.show(self)

    def __repr__(self) -> str:
        return f"{type(self).__name__} {self.pos!r}"

    __str__ = __repr__

    def __setattr__(self, name: str, value: Any) -> None:
        if "_schedule" not in self.__dict__:  # it is being made
            return object.__setattr__(self, name, value)
        if name in _FIXED and value != getattr(self, name):
            raise AttributeError(f"{name} is fixed: to swap an agent, remove() it and make another")
        if name in ("step", "advance"):
            raise AttributeError(f"{name} would never be called. {_advice(type(self))}")
        object.__setattr__(self, name, value)
        self.model._note_change()
        if name in self.stages or name == "__class__":
            self._schedule.forget_methods()

    def step(self) -> NoReturn:
        """Refused: an agent acts in stages, in step with all the others."""
        raise SteppingError(f"{self} has no step of its own. {_advice(type(self))}")

    advance = step

    @property
    def neighbours(self) -> list[Self]:
        """Those whom it watches."""
        everyone = self._schedule.agents
        return [everyone[j] for j in self.model._network.watched.of(self.index).tolist()]

    def remove(self) -> None:
        """Vacate the seat. The next agent to be made takes it over, with all that it knew."""
        self._require_seat()
        self._schedule.unseat(self)
        super().remove()
        if "grid" in vars(self.model):
            self.model.grid.hide(self)

    def draw(self) -> float:
        """A random number in [0, 1), new at each call, whatever order the agents act in."""
        if self._schedule.acting is not self:
            self._begin_change("draw")
        return direct(draw)(self._state, self.index)  # type: ignore[no-any-return]

    def _require_seat(self) -> None:
        schedule = self._schedule
        if schedule is not self.model._schedule or schedule.agents[self.index] is not self:
            raise SteppingError(
                f"{self} was removed or rewound away: fetch it from the model again"
            )

    def _begin_change(self, action: str) -> None:
        """Due before any change to its part of the state."""
        schedule = self._schedule
        if schedule.acting is self:
            return
        self._require_seat()
        if schedule.acting is not None:
            raise SteppingError(
                f"{self} cannot {action} in {schedule.acting}'s turn, or the order of turns would "
                "matter. Change others in the model's before_round"
            )
        self.model._note_change()
        direct(enter_stage)(self._state, schedule.stage)

    def _begin_setting(self, action: str, stage: int, last: int) -> None:
        """For a value that ``stage`` sets, and that can be changed up to the stage ``last``."""
        schedule, names = self._schedule, self.stages
        if schedule.acting is self and schedule.stage == stage:
            return
        is_behind = schedule.stage > stage or (
            schedule.stage == stage and schedule.has_had_turn(self.index)
        )
        if schedule.stage > last:
            raise SteppingError(f"{self} cannot {action} after {names[last]}")
        if not is_behind and not schedule.overrides(self, stage):
            raise SteppingError(
                f"{self} cannot {action} now, since {names[stage]}() would undo it. "
                f"Override {names[stage]}, or wait until that has had its turn"
            )
        self._begin_change(action)


def _advice(cls: type[StagedAgent]) -> str:
    return f"Its stages are {', '.join(cls.stages)}: override those, and step the model."


def _as_turn(method: Callable[..., Any], stage: int) -> Callable[..., Any]:
    """Let a call from outside, such as ``agents.shuffle_do(name)``, count as the agent's turn."""

    @functools.wraps(method)
    def turn(self: StagedAgent, *args: Any, **kwargs: Any) -> Any:
        if self._schedule.acting is self and self._state.turn_stage == stage:
            result = method(self, *args, **kwargs) if args or kwargs else method(self)  # quicker
            if result is not None and self.stages[stage] == "choose":
                raise TypeError(f"{self}: {RETURNS_NOTHING}")
            return result
        return self.model._take_turn(self, stage, lambda: turn(self, *args, **kwargs))

    turn._turn_in = stage  # type: ignore[attr-defined]
    return turn
