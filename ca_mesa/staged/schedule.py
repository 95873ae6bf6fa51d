"""Whose turn it is, and who must be called in Python."""

import heapq
from collections.abc import Callable
from operator import attrgetter
from typing import Any

RETURNS_NOTHING = "what choose() returns would be ignored: set self.choice to it"


class SteppingError(RuntimeError):
    """The model cannot take the step, or make the change, that was asked for.

    >>> from ca_mesa import CumulativeAdvantage
    >>> try:
    ...     CumulativeAdvantage().choosers[0].observe()
    ... except SteppingError as error:
    ...     print(error)
    Chooser 0 cannot observe() now: the stage is choose, and Chooser 0 has yet to take its turn
    """


class Schedule:
    """A fixed number of seats, and a cursor through one round of their turns."""

    def __init__(self, agent_class: Any, n_seats: int) -> None:
        self.agent_class = agent_class
        self.round_is_open = self.has_ended = False
        self.stages: tuple[str, ...] = agent_class.stages
        self._methods_of = attrgetter(*self.stages)
        self.agents: list[Any] = [None] * n_seats
        self.vacant = list(range(n_seats))  # a heap
        self.stage = 0
        self.acting: Any = None
        self._next = 0  # everyone below has had their turn in this stage
        self._early: set[int] = set()  # and so have these, out of order
        self._overriders: list[list[int]] | None = None
        self._class_methods: list[tuple[type, tuple[Any, ...]]] = []
        self._everyone: tuple[Any, ...] | None = None

    def seat(self, agent: Any) -> int:
        if not self.vacant:
            raise SteppingError(f"all {len(self.agents)} places are taken: remove() an agent first")
        index = heapq.heappop(self.vacant)
        self.agents[index], self._everyone = agent, None
        self.forget_methods()
        return index

    def unseat(self, agent: Any) -> None:
        if self.agents[agent.index] is agent:
            self.agents[agent.index] = self._everyone = None
            heapq.heappush(self.vacant, agent.index)

    @property
    def everyone(self) -> tuple[Any, ...]:
        if self._everyone is None:
            self._everyone = tuple(self.agents)
        return self._everyone

    @property
    def stage_is_over(self) -> bool:
        return self._next == len(self.agents)

    @property
    def next_agent(self) -> Any:
        return self.agents[self._next]

    def has_had_turn(self, index: int) -> bool:
        return index < self._next or index in self._early

    def act(self, agent: Any, method: Callable[[], Any]) -> Any:
        outer, self.acting = self.acting, agent
        try:
            return method()
        finally:
            self.acting = outer

    def give_turn(self, agent: Any, method: Callable[[], Any]) -> Any:
        result = self.act(agent, method)
        self._early.add(agent.index)
        while self._next in self._early:
            self._next += 1
        return result

    def finish_stage(self, run_stock: Callable[[int, int, int], None]) -> None:
        """Give the remaining turns in order: overriders one by one, those between as a range."""
        name, everyone = self.stages[self.stage], len(self.agents)
        while self._next < everyone:
            overriders = self.overriders()
            for index in sorted({*overriders[self.stage], *self._early, everyone}):
                if index < self._next:
                    continue
                if index > self._next:
                    run_stock(self.stage, self._next, index)
                if index < everyone and index not in self._early:
                    self.acting = agent = self.agents[index]
                    try:
                        getattr(agent, name)()
                    finally:
                        self.acting = None
                self._next = index + (index < everyone)
                if self._overriders is not overriders:  # that turn changed someone's methods
                    break

    def next_stage(self) -> None:
        self.stage = (self.stage + 1) % len(self.stages)
        self._next = 0
        self._early.clear()

    def overriders(self) -> list[list[int]]:
        """For each stage, the seats whose turn is taken in Python."""
        methods_of = self._methods_of
        # A change to a class cannot be caught as it happens, but there are few classes to check.
        for cls, methods in self._class_methods:
            if methods_of(cls) != methods:
                self._overriders = None
        if self._overriders is None:
            classes = set(map(type, self.agents))
            self._class_methods = [(cls, methods_of(cls)) for cls in classes]
            stock, names = self.agent_class.stock_methods, set(self.stages)
            own = {cls for cls, methods in self._class_methods if methods != stock}
            suspects = [
                agent
                for agent in self.agents
                if (type(agent) in own or not names.isdisjoint(vars(agent)))
                and not agent._runs_compiled
            ]
            self._overriders = [
                [agent.index for agent in suspects if self.overrides(agent, stage)]
                for stage in range(len(self.stages))
            ]
        return self._overriders

    def overrides(self, agent: Any, stage: int) -> bool:
        """Whether it has a method of its own for the stage."""
        name, stock = self.stages[stage], self.agent_class.stock_methods[stage]
        return name in agent.__dict__ or getattr(type(agent), name) is not stock

    def forget_methods(self) -> None:
        self._overriders = None
        self._class_methods = []

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_overriders": None, "_class_methods": []}
