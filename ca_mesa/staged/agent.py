"""A Mesa agent that has a seat in a compiled model, and one method for each stage."""

import functools
from collections.abc import Callable
from typing import Any, ClassVar, Self

import mesa

from ca_mesa.compiled.draws import uniform
from ca_mesa.compiled.kernels import direct
from ca_mesa.staged.schedule import SteppingError


class StagedAgent(mesa.Agent):
    """The class that first names ``stages`` supplies the stock methods."""

    stages: ClassVar[tuple[str, ...]] = ()
    stock_methods: ClassVar[tuple[Callable[..., Any], ...]] = ()

    model: Any
    index: int  # this agent's row in the model's arrays
    _state: Any  # the compiled model's Struct, with its `seed` and `round`
    _moment_drawn = (0, 0)
    _n_draws = 0

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        for stage, name in enumerate(cls.stages):
            method = getattr(cls, name)
            if getattr(method, "_turn_in", None) != stage:
                setattr(cls, name, _as_turn(method, stage))
        if "stages" in vars(cls):
            cls.stock_methods = tuple(getattr(cls, name) for name in cls.stages)

    def __init__(self, model: Any, *args: Any, **kwargs: Any) -> None:
        """Take the model's first vacant seat."""
        self.index = model._schedule.seat(self)
        self._state = model._state
        super().__init__(model, *args, **kwargs)
        self.pos = model._network.labels[self.index]
        if "grid" in vars(model):
            model.grid.show(self)

    def __repr__(self) -> str:
        return f"{type(self).__name__} {self.pos!r}"

    __str__ = __repr__

    @property
    def neighbours(self) -> list[Self]:
        """Those whom it watches."""
        everyone = self.model._schedule.agents
        return [everyone[j] for j in self.model._network.watched.of(self.index).tolist()]

    def __setattr__(self, name: str, value: Any) -> None:
        object.__setattr__(self, name, value)
        if name in self.stages or name == "__class__":
            self.model._schedule.forget_methods()

    def remove(self) -> None:
        """Vacate the seat. The next agent to be made takes it over, with all that it knew."""
        self.model._schedule.unseat(self)
        super().remove()
        if "grid" in vars(self.model):
            self.model.grid.hide(self)

    def _require_stage_by(self, last: int, action: str) -> None:
        if self.model._schedule.stage > last:
            raise SteppingError(f"{self} cannot {action} after {self.stages[last]}")

    def draw(self) -> float:
        """A random number in [0, 1), new at each call, whatever order the agents act in."""
        state, stage, own = self._state, self.model._schedule.stage, self.__dict__
        moment = state.round, stage
        count = own["_n_draws"] = self._n_draws + 1 if moment == self._moment_drawn else 1
        own["_moment_drawn"] = moment
        purpose = count * len(self.stages) + stage  # count 0 is the stock stage's own draw
        number: float = direct(uniform)(state.seed, state.round + 1, purpose, self.index)
        return number


def _as_turn(method: Callable[..., Any], stage: int) -> Callable[..., Any]:
    """Let a call from outside, such as ``agents.shuffle_do(name)``, count as the agent's turn."""

    @functools.wraps(method)
    def turn(self: StagedAgent, *args: Any, **kwargs: Any) -> Any:
        schedule = self.model._schedule
        if schedule.acting is self and schedule.stage == stage:
            return method(self, *args, **kwargs)
        return self.model._take_turn(self, stage, lambda: method(self, *args, **kwargs))

    turn._turn_in = stage  # type: ignore[attr-defined]
    return turn
