"""``mesa.Model`` with the same, safe behaviour on every Mesa 3 line that we support."""

import contextlib
import functools
import math
import signal
import threading
from collections.abc import Callable, Iterator
from typing import Any, NoReturn, Self

import mesa

from ca_mesa.staged.schedule import SteppingError

_MESAS_OWN = frozenset({"running", "steps", "time", "_time"})


class Guard:
    """What is happening to a model. It stands apart, since the model watches its attributes."""

    def __init__(self) -> None:
        self.depth = 0  # of the calls that a replay would make too: its making and its steps
        self.thread: dict[None, int] = {}  # the one that steps it
        self.on_mesas_clock = False
        self.failure: str | None = None
        self.changed_after = math.inf  # the last round that no change by hand has touched
        self.n_agents_made = 0


class GuardedModel(mesa.Model):
    """Refuses to step once a step has failed, and notes what is done to it by hand."""

    running: bool
    steps: int
    step: Callable[..., None]
    _user_step: Callable[..., None]
    _guard: Guard
    _state: Any
    _made_with: tuple[tuple[Any, ...], dict[str, Any]]

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        model: Self = super().__new__(cls)
        model.__dict__.update(_guard=Guard(), _made_with=(args, kwargs))
        return model

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        make = cls.__init__

        @functools.wraps(make)
        def __init__(self: GuardedModel, *args: Any, **kwargs: Any) -> None:
            self._guard.depth += 1
            try:
                make(self, *args, **kwargs)
            finally:
                self._guard.depth -= 1

        cls.__init__ = __init__  # type: ignore[method-assign]

    def __init__(self, run_seed: int) -> None:
        super().__init__(rng=run_seed)
        has_a_clock = hasattr(mesa.Model, "_advance_time")  # from Mesa 3.5
        self._mesa_step = self.step if has_a_clock else self._count_and_step
        self.step = self._step_if_running

    def __setattr__(self, name: str, value: Any) -> None:
        object.__setattr__(self, name, value)
        if name not in _MESAS_OWN:
            self._note_change()

    def register_agent(self, agent: Any) -> None:
        # Mesa 3.3 numbers agents in a global table, which would keep this model alive for ever.
        getattr(mesa.Agent, "_ids", {}).pop(self, None)
        self._guard.n_agents_made += 1
        vars(agent)["unique_id"] = self._guard.n_agents_made
        super().register_agent(agent)
        self._note_change()

    def deregister_agent(self, agent: Any) -> None:
        super().deregister_agent(agent)
        self._note_change()

    def reset_rng(self, *args: Any, **kwargs: Any) -> NoReturn:
        """Refused, since the run's own draws would stay as they are."""
        raise SteppingError("run_seed fixes the draws: use fork(run_seed=) or make a new model")

    reset_randomizer = reset_rng

    def _note_change(self) -> None:
        if not (guard := self._guard).depth:
            guard.changed_after = min(guard.changed_after, self._state.round)

    def _step_if_running(self, *args: Any, **kwargs: Any) -> None:
        if self._ready():
            step = functools.partial(self._mesa_step, *args, **kwargs) if args or kwargs else None
            self._guarded(step or self._mesa_step, on_mesas_clock=True)

    def _count_and_step(self, *args: Any, **kwargs: Any) -> None:
        """Mesa 3.3's own step, less a log message that takes nearly as long as a round."""
        self.__dict__["steps"] += 1
        return self._user_step(*args, **kwargs) if args or kwargs else self._user_step()

    def _advance_time(self, until: float) -> None:
        """Mesa 3.5's ``run_for`` and ``run_until`` come this way, past ``step``."""
        self._guarded(super()._advance_time, until, on_mesas_clock=True)

    def _as_one_step(self, action: Callable[[], None]) -> None:
        """Do something as Mesa's next step, so that ``steps`` and ``time`` follow the rounds."""
        if self._guard.on_mesas_clock:
            return action()
        user_step, self._user_step = self._user_step, action
        try:
            self._guarded(self._mesa_step, on_mesas_clock=True)
        finally:
            self._user_step = user_step

    def _guarded(self, action: Callable[..., Any], *args: Any, on_mesas_clock: bool = False) -> Any:
        guard, this_thread = self._guard, threading.get_ident()
        if guard.failure:
            raise SteppingError(guard.failure)
        is_outermost = guard.thread.get(None) != this_thread
        if guard.thread.setdefault(None, this_thread) != this_thread:
            raise SteppingError("another thread is stepping this model: give each its own")
        guard.depth, was_on_clock = guard.depth + 1, guard.on_mesas_clock
        guard.on_mesas_clock = was_on_clock or on_mesas_clock
        try:
            return action(*args) if args else action()  # which is quicker
        except BaseException as error:
            guard.failure = guard.failure or self._describe_failure(error)
            raise
        finally:
            guard.depth -= 1
            guard.on_mesas_clock = was_on_clock
            if is_outermost:
                guard.thread.clear()

    def _ready(self) -> bool:
        """Whether there is a step to take. Raises if one cannot be taken now."""
        raise NotImplementedError

    def _describe_failure(self, error: BaseException) -> str:
        raise NotImplementedError


@contextlib.contextmanager
def patient_interrupts() -> Iterator[list[bool]]:
    """Hold back a first Ctrl-C until the block ends. The list is non-empty while one waits."""
    waiting: list[bool] = []
    if (
        threading.current_thread() is not threading.main_thread()
        or signal.getsignal(signal.SIGINT) is not signal.default_int_handler
    ):
        yield waiting
        return

    def hold_back(*_: object) -> None:
        if waiting:
            raise KeyboardInterrupt
        waiting.append(True)

    signal.signal(signal.SIGINT, hold_back)
    try:
        yield waiting
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    if waiting:
        raise KeyboardInterrupt
