"""The one driver of all three models. It plays a state's rounds, and knows nothing of Mesa."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ca_mesa.compiled.kernels import direct
from ca_mesa.compiled.programs import Call, Program
from ca_mesa.domains import refuse
from ca_mesa.networks.network import Network

History = dict[str, NDArray[Any]]
MAX_HISTORY = 200_000_000  # numbers
_WORK_PER_CALL = 20_000_000  # table cells and links; Python sees Ctrl-C between calls
_MOST_ROUNDS_PER_CALL = 2048

_program = functools.lru_cache(64)(Program)


class Stage(NamedTuple):
    """``act(state, lo, hi)`` gives a range of agents their turns, after ``before(state)``."""

    act: Any
    before: Any = None

    @property
    def name(self) -> str:
        return str(self.act.__name__)


class Round(NamedTuple):
    """``finish(state)`` follows the last stage. ``measure(state)`` fills the state's next row."""

    stages: tuple[Stage, ...]
    finish: Any
    measure: Any

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(stage.name for stage in self.stages)


class Engine:
    """One run. A model's subclass names its ``ROUND``, and makes the network and the state."""

    ROUND: ClassVar[Round]

    def __init__(self, parameters: Any, network: Network, state: Any) -> None:
        self.parameters, self.network, self.state = parameters, network, state
        self._programs: dict[bool, Program] = {}
        state.seed, state.max_rounds = parameters.run_seed, parameters.max_rounds
        state.n_stages, state.turn_round = len(self.ROUND.stages), 1

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_programs": {}}  # addresses hold in this process alone

    @property
    def has_ended(self) -> bool:
        s = self.state
        return bool(s.stopped or s.round >= s.max_rounds)

    def before(self, stage: int) -> list[Call]:
        """What happens to everyone at once, ahead of a stage."""
        before = self.ROUND.stages[stage].before
        return [Call(before)] if before else []

    def turns(self, stage: int, lo: int, hi: int) -> list[Call]:
        """A stage's turns for the agents from ``lo`` up to ``hi``."""
        return [Call(self.ROUND.stages[stage].act, (lo, hi))]

    def whole_stages(self, stages: Iterable[int]) -> list[Call]:
        everyone = 0, len(self.network)
        return [call for n in stages for call in self.before(n) + self.turns(n, *everyone)]

    def program(self, measured: bool) -> Program:
        """A whole round."""
        if measured not in self._programs:
            ending = [self.ROUND.finish, self.ROUND.measure][: 1 + measured]
            calls = self.whole_stages(range(len(self.ROUND.stages)))
            self._programs[measured] = _program((*calls, *map(Call, ending)))
        return self._programs[measured]

    def make(self, calls: Iterable[Call]) -> None:
        """Make calls from Python, one at a time."""
        for call in calls:
            direct(call.kernel)(self.state, *call.arguments)

    def measure(self) -> None:
        """Put the present measures in the state's one row."""
        direct(self.ROUND.measure)(self.state)

    def check(self) -> None:
        """Raise an error if the run ended because it went wrong."""

    def refresh(self) -> None:
        """Take up any edit to the code that is compiled."""

    def locate(self, error: BaseException) -> None:
        """Add a note on where in compiled code it arose, since the traceback cannot show that."""

    def fingerprint(self) -> int:
        """Of whatever a replay must match beyond the measures."""
        return 0

    def play(self, most: int) -> None:
        """Play some whole rounds, few enough to return soon, and measure only the last."""
        self.program(False).repeat(self.state, min(most, self._rounds_per_call))
        self.measure()

    def play_out(self, columns: Sequence[str] = ()) -> History:
        """Play to the end, and return these measures of each round."""
        s, p, per_call = self.state, self.parameters, self._rounds_per_call
        if columns:
            s.resize({"rows": min(per_call, p.max_rounds)})
        sources = {n: s.measured_shares if n == "shares" else s.measured[n] for n in columns}
        pieces: dict[str, list[NDArray[Any]]] = {name: [] for name in columns}
        program = self.program(bool(columns))
        while not self.has_ended:
            self.check_history_size(columns)
            s.row = 0
            played = program.repeat(s, per_call)
            for name, rows in sources.items():
                pieces[name].append(rows[:played].copy())
        s.row = 0
        s.resize({"rows": 1})
        return {name: np.concatenate(pieces.pop(name)) for name in columns}

    def check_history_size(self, columns: Sequence[str]) -> None:
        """Refuse these columns as soon as it is certain that they would pass the limit."""
        s = self.state
        per_round = sum(s.measured_shares.shape[1] if n == "shares" else 1 for n in columns)
        if (s.round if self.may_stop_early else s.max_rounds) * per_round > MAX_HISTORY:
            reason = f"must be at most {MAX_HISTORY // per_round:,} with this history"
            advice = f"or keep fewer columns ({MAX_HISTORY:,} numbers)"
            raise refuse("max_rounds", s.max_rounds, f"{reason}, {advice}")

    @property
    def _rounds_per_call(self) -> int:
        per_call = max(1, _WORK_PER_CALL // int(self.parameters.work_per_round))
        return min(per_call, _MOST_ROUNDS_PER_CALL)

    @property
    def may_stop_early(self) -> bool:
        return True
