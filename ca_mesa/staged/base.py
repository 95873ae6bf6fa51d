"""``mesa.Model`` with the same, safe behaviour on every Mesa 3 line that we support."""

import contextlib
import signal
import threading
from collections.abc import Callable, Iterator
from typing import Any

import mesa

from ca_mesa.staged.schedule import SteppingError


class GuardedModel(mesa.Model):
    """Refuses to step once a step has failed. Mesa 3.5 would silently do nothing instead."""

    running: bool
    step: Callable[..., None]
    _user_step: Callable[..., None]

    def __init__(self, run_seed: int) -> None:
        super().__init__(rng=run_seed)
        self._n_agents_made = 0
        self._failure: str | None = None
        self._on_mesas_clock = False
        self._mesa_step = self.step
        self.step = self._step_if_running

    def register_agent(self, agent: Any) -> None:
        # Mesa 3.3 numbers agents in a global table, which would keep this model alive for ever.
        getattr(mesa.Agent, "_ids", {}).pop(self, None)
        agent.unique_id = self._n_agents_made = self._n_agents_made + 1
        super().register_agent(agent)

    def _step_if_running(self, *args: Any, **kwargs: Any) -> None:
        if self._ready():
            self._tick(self._mesa_step, *args, **kwargs)

    def _advance_time(self, until: float) -> None:
        """Mesa 3.5's ``run_for`` and ``run_until`` come this way, past ``step``."""
        self._tick(super()._advance_time, until)

    def _as_one_step(self, action: Callable[[], None]) -> None:
        """Do something as Mesa's next step, so that ``steps`` and ``time`` follow the rounds."""
        if self._on_mesas_clock:
            return action()
        user_step, self._user_step = self._user_step, action
        try:
            self._tick(self._mesa_step)
        finally:
            self._user_step = user_step

    def _tick(self, action: Callable[..., None], *args: Any, **kwargs: Any) -> None:
        was_on_clock, self._on_mesas_clock = self._on_mesas_clock, True
        try:
            self._guarded(action, *args, **kwargs)
        finally:
            self._on_mesas_clock = was_on_clock

    def _guarded(self, action: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        self._check_not_failed()
        try:
            return action(*args, **kwargs)
        except BaseException as error:
            self._failure = self._failure or self._describe_failure(error)
            raise

    def _check_not_failed(self) -> None:
        if self._failure:
            raise SteppingError(self._failure)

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
