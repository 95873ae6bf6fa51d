"""The chooser: one Mesa agent's view of the run, and its five steps."""

from __future__ import annotations

import copy
import math
from collections import deque
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from ca_mesa.compiled.distributions import draw_beta, draw_normal
from ca_mesa.compiled.kernels import direct
from ca_mesa.display import Text
from ca_mesa.domains import OrNone, Real, Whole, refuse
from ca_mesa.herding import acts, class_checks, explanations, readings, stages
from ca_mesa.herding.bayesian.evidence import as_probabilities
from ca_mesa.herding.engine import runs_compiled
from ca_mesa.herding.kinds import Kind
from ca_mesa.herding.memory import Memory
from ca_mesa.herding.parameters import PROBABILITY
from ca_mesa.herding.rounds import ROUND
from ca_mesa.herding.state import State
from ca_mesa.herding.world import CHOOSE, EXPERIENCE, RECHOOSE
from ca_mesa.records import read_only
from ca_mesa.staged.agent import StagedAgent

if TYPE_CHECKING:
    from ca_mesa.herding.model import CumulativeAdvantage

_ADDED_EVIDENCE = Real(-acts.MOST_ADDED, acts.MOST_ADDED)
_CONTAINERS = (list, dict, set, deque, np.ndarray)


class _Reading:
    """A read-only property whose name a subclass in plain Python may take for its own use."""

    def __init__(self, read: Callable[[Any], Any]) -> None:
        self._read, self.__doc__ = read, read.__doc__

    def __get__(self, chooser: Any, owner: type | None = None) -> Any:
        return self if chooser is None else self._read(chooser)


class Chooser(StagedAgent):
    """A Bayesian who looks for a high-quality object. Override any of its five steps.

    A subclass's annotated numbers are parameters of the run, and ``per_chooser`` and
    ``per_object`` declare its memory. Its class statement takes two keywords:

    Args:
        compiled: Run its methods as machine code, with the same results. It is not inherited.
        bayesian: False for a rule that keeps no Bayesian beliefs. It must define ``choose``.

    >>> from ca_mesa import simulate
    >>> class Stubborn(Chooser, bayesian=False):
    ...     pick: int = 0
    ...     def choose(self):
    ...         self.move_to(self.pick)
    >>> simulate(chooser_class=Stubborn, pick=2, qualities=[0.9, 0.7, 0.4], max_rounds=3).counts
    array([  0,   0, 400])
    """

    stages = ROUND.names
    _is_compiled: ClassVar[bool] = False
    _is_bayesian: ClassVar[bool] = True
    model: CumulativeAdvantage
    _state: State
    _kind: Kind

    def __init_subclass__(
        cls, *, compiled: bool = False, bayesian: bool | None = None, **kwargs: Any
    ) -> None:
        super().__init_subclass__(**kwargs)
        cls._is_compiled = compiled
        if bayesian is not None:
            cls._is_bayesian = bayesian
        class_checks.check_class(cls, Chooser)

    def __init__(self, model: CumulativeAdvantage, *args: Any, **kwargs: Any) -> None:
        if (schedule := model._schedule).vacant and isinstance(self, schedule.agent_class):
            self._take_kind(model, schedule.vacant[0])
        super().__init__(model, *args, **kwargs)
        if model._has_started and "start" in self._kind.own_methods:
            model._start(self)

    def __setattr__(self, name: str, value: Any) -> None:
        if "_schedule" in self.__dict__:
            kind = self._kind
            if name == "__class__":
                self.model._engine.seat(self.index, value)
            elif name in kind.parameters and (kind.is_compiled or name in kind.bounded):
                value = kind.parameters[name].domain.clean(name, value)
                self._begin_change(f"set {name}")
                self._state.memory[self.index, kind.column(name, 0)] = value
            elif kind.is_compiled and kind.cls:
                class_checks.check_setting(self, name)
        super().__setattr__(name, value)
        if name == "__class__":
            self._take_kind(self.model, self.index)

    # The five steps

    def start(self) -> None:
        """Called once, before round 1. Override it to set first memories, evidence or trust."""

    def choose(self) -> None:
        """Step 1: take an object of highest belief."""
        direct(acts.follow_beliefs)(self._state, self.index)

    def experience(self) -> None:
        """Step 2: the object succeeds or fails."""
        direct(stages.experience)(self._state, self.index, self.index + 1)

    def reinforce(self) -> None:
        """Step 3: learn from that."""
        direct(stages.reinforce)(self._state, self.index, self.index + 1)

    def rechoose(self) -> None:
        """Step 4: choose again, to show the neighbours whether it stays or leaves.

        If an own ``choose`` picked this round's object, it is asked what it would take in the
        next round. Nothing that it changes in that trial is kept.
        """
        direct(stages.rechoose)(self._state, self.index, self.index + 1)
        if self._state.by_own_rule[self.index]:
            self._choose_again()

    def observe(self) -> None:
        """Step 5: learn from who stayed and who left."""
        direct(stages.observe)(self._state, self.index, self.index + 1)

    # Acting

    def move_to(self, obj: int) -> None:
        """Take this object, at step 1."""
        self._begin_moving()
        direct(acts.move_to)(self._state, self.index, self._checked_object(obj))

    def move_by_weights(self, weights: Sequence[float] | NDArray[Any]) -> None:
        """Take an object at random, at step 1, with chances in proportion to ``weights``."""
        self._begin_moving()
        acts.move_by_weights(self._state, self.index, _as_row("weights", weights))

    def best_of(self, values: Sequence[float] | NDArray[Any]) -> int:
        """Where the largest of ``values`` stands. Chance breaks a tie."""
        self._begin_change("draw")
        return int(acts.best_of(self._state, self.index, _as_row("values", values)))

    def draw_normal(self) -> float:
        """A random number from the standard normal distribution."""
        self._begin_change("draw")
        return direct(draw_normal)(self._state, self.index)  # type: ignore[no-any-return]

    def draw_beta(self, a: float, b: float) -> float:
        """A random number from the Beta distribution with the shapes ``a`` and ``b``."""
        self._begin_change("draw")
        return direct(draw_beta)(self._state, self.index, a, b)  # type: ignore[no-any-return]

    def add_evidence(self, obj: int, nats: float) -> None:
        """Add a log-likelihood ratio in ``nats`` to the belief that ``obj`` is of high quality."""
        self._begin_change("add evidence")
        self.model._engine.allow_own_rules()
        weight = _ADDED_EVIDENCE.clean("nats", nats)
        direct(acts.add_evidence)(self._state, self.index, self._checked_object(obj), weight)

    # This round. In another's turn, each reads as it stood when the stage began.

    @property
    def choice(self) -> int:
        """The object taken at the latest step 1. Before round 1, the one that it starts on."""
        return int(readings.choice(self._state, self.index, self._is_live))

    @choice.setter
    def choice(self, obj: int) -> None:
        self.move_to(obj)

    @property
    def success(self) -> bool:
        """Whether the object succeeded at the latest step 2. It may be set at steps 2 to 4."""
        return bool(readings.success(self._state, self.index, self._is_live))

    @success.setter
    def success(self, value: bool) -> None:
        self._begin_setting("set success", EXPERIENCE, RECHOOSE)
        direct(acts.set_success)(self._state, self.index, bool(value))

    @_Reading
    def payoff(self) -> float:
        """That result as a number: 1 or 0, or in a fit whatever the person earned."""
        return float(readings.payoff(self._state, self.index, self._is_live))

    @property
    def stayed(self) -> bool:
        """Whether its neighbours saw it stay at the latest step 4. It may be set there."""
        return bool(readings.stayed(self._state, self.index, self._is_live))

    @stayed.setter
    def stayed(self, value: bool) -> None:
        self._begin_setting("set stayed", RECHOOSE, RECHOOSE)
        direct(acts.set_stayed)(self._state, self.index, bool(value))

    @_Reading
    def kind(self) -> int:
        """A number that the choosers of one class share, within a run."""
        return int(self._state.kind_of[self.index])

    # Trust and beliefs

    @property
    def epsilon0(self) -> float:
        """The e0 in use. Set it to None to follow the trajectory or the true rate."""
        return float(readings.epsilon0(self._state, self.index, self._sees_tables_live()))

    @epsilon0.setter
    def epsilon0(self, value: float | None) -> None:
        e0 = OrNone(PROBABILITY).clean("epsilon0", value)
        self._set_trust(math.nan if e0 is None else e0, self._state.epsilon1[self.index])

    @property
    def epsilon1(self) -> float:
        """The e1 in use. It may be set."""
        return float(readings.epsilon1(self._state, self.index, self._sees_tables_live()))

    @epsilon1.setter
    def epsilon1(self, value: float) -> None:
        self._set_trust(self._state.epsilon0[self.index], PROBABILITY.clean("epsilon1", value))

    @_Reading
    def stay_weight(self) -> float:
        """The nats that it makes of a neighbour's stay (equation 3)."""
        return float(
            direct(acts.signal_weights)(self._state, self.index, self._sees_tables_live())[0]
        )

    @_Reading
    def leave_weight(self) -> float:
        """The nats that it makes of a neighbour's leave (equation 4)."""
        return float(
            direct(acts.signal_weights)(self._state, self.index, self._sees_tables_live())[1]
        )

    @property
    def log_odds(self) -> NDArray[np.float64]:
        """For each object, the log-odds in nats that it is of high quality."""
        return self._read(acts.log_odds)

    @property
    def beliefs(self) -> NDArray[np.float64]:
        """For each object, the probability that it is of high quality."""
        if self._schedule.acting is None:
            return read_only(as_probabilities(self.log_odds))  # type: ignore[no-any-return]
        # NumPy rounds in its own way, and a rule must read the same bits as when it is compiled.
        return self._read(acts.beliefs)

    # For looking

    @_Reading
    def memory(self) -> dict[str, Any]:
        """All that its class declares with ``per_chooser`` and ``per_object``, by name."""
        return explanations.memory_of(self)

    def evidence(self, obj: int) -> explanations.Evidence:
        """Where its belief in the object ``obj`` comes from."""
        return explanations.evidence(self._state, self.index, self._checked_object(obj))

    def explain(self) -> str:
        """Why it is where it is, in plain words."""
        return Text(explanations.explain(self))

    @property
    def _is_live(self) -> bool:
        return (acting := self._schedule.acting) is None or acting is self

    def _sees_tables_live(self) -> bool:
        if not (is_live := self._is_live):
            self.model._show_tables()
        return is_live

    def _read(self, kernel: Any) -> NDArray[np.float64]:
        row: NDArray[np.float64] = direct(kernel)(self._state, self.index, self._sees_tables_live())
        return read_only(row)

    def _take_kind(self, model: CumulativeAdvantage, index: int) -> None:
        kind = model._engine.seat(index, type(self))
        own, numbers = self.__dict__, model._state.memory[index]
        own["_kind"] = kind
        if kind.cls:
            own["_runs_compiled"] = runs_compiled(kind)
        for name in kind.parameters:
            own.setdefault(name, kind.type_of(name)(numbers[kind.column(name, 0)]))

    def _recall(self, memory: Memory) -> Any:
        s, first = self._state, self._kind.column(memory.name, self._state.n_objects)
        row = (s.memory if self._sees_tables_live() else s.shown_memory)[self.index]
        if not memory.is_per_object:
            return memory.type(row[first])
        values = row[first : first + s.n_objects]
        is_own_code = self._schedule.acting is self or not self.model._has_started
        return values if is_own_code else read_only(values.copy())

    def _remember(self, memory: Memory, value: Any) -> None:
        s, first = self._state, self._kind.column(memory.name, self._state.n_objects)
        self._begin_change(f"set {memory.name}")
        if memory.is_per_object:
            s.memory[self.index, first : first + s.n_objects] = value
            return
        if memory.type is int:
            readings.check_whole(value)
        if memory.name == "confidence":
            readings.check_confidence(value)
        s.memory[self.index, first] = memory.type(value)

    def _choose_again(self) -> None:
        own = self.__dict__
        kept = dict(own)
        for name, value in kept.items():
            if isinstance(value, _CONTAINERS):
                own[name] = _copied(value)
        direct(acts.begin_choosing_again)(self._state, self.index)
        try:
            self.choose()
        finally:
            direct(acts.end_choosing_again)(self._state, self.index)
            own.clear()
            own.update(kept)

    def _begin_moving(self) -> None:
        if self._schedule.acting is not self or self._state.turn_stage != CHOOSE:
            self._begin_setting("move (at step 4, set stayed instead)", CHOOSE, CHOOSE)
            self.model._engine.allow_own_rules()

    def _checked_object(self, obj: int) -> int:
        if type(obj) is int and 0 <= obj < self._state.n_objects:  # the quick, usual case
            return obj
        return Whole(0, self._state.n_objects - 1).clean("obj", obj)

    def _set_trust(self, e0: float, e1: float) -> None:
        self._begin_change("set its trust")
        direct(acts.set_trust)(self._state, self.index, e0, e1)


def _copied(container: Any) -> Any:
    """With the containers inside it. Choosers and other objects stay themselves."""
    twin = copy.copy(container)
    if isinstance(twin, list | deque | dict):
        for at, item in list(twin.items() if isinstance(twin, dict) else enumerate(twin)):
            if isinstance(item, _CONTAINERS):
                twin[at] = _copied(item)
    return twin


def _as_row(name: str, values: Any) -> NDArray[np.float64]:
    if (row := np.array(values, float)).ndim != 1:
        raise refuse(name, values, "must be a list or a flat array of numbers")
    return row
