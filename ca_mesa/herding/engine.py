"""One run of the herding model: who is of which kind, and whose code plays each stage."""

from __future__ import annotations

import traceback
import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from numba.core.compiler_lock import global_compiler_lock
from numpy.typing import NDArray

from ca_mesa.compiled.kernels import JIT_ENABLED
from ca_mesa.compiled.programs import Call, Program, address_of
from ca_mesa.domains import refuse
from ca_mesa.engine import Engine, History
from ca_mesa.herding import acts, start
from ca_mesa.herding.acts import CHOOSE_AGAIN, START
from ca_mesa.herding.interventions import network_of
from ca_mesa.herding.kinds import PAPERS, Kind, kind_of
from ca_mesa.herding.parameters import Parameters
from ca_mesa.herding.populations import STOCK, Mix, kind_made_by, makers_in
from ca_mesa.herding.rounds import ROUND
from ca_mesa.herding.state import ABSENT, State
from ca_mesa.herding.world import CHOOSE, OBSERVE, RECHOOSE
from ca_mesa.networks.generators import shuffled
from ca_mesa.networks.network import Network
from ca_mesa.staged.population import maker_per_node
from ca_mesa.staged.schedule import SteppingError

_MIXING = 1 << 42  # what the draws that seat a mix are for
_METHODS = (*ROUND.names, "start")  # in the order of State.rules
# The modules in which compiled code's errors surface. Its own frames have none.
_DRIVERS = (
    None,
    "ca_mesa.compiled.programs",
    "ca_mesa.engine",
    "ca_mesa.staged.stepping",
    __name__,
)
_RUN_IN = [(name, "choose") if name == "rechoose" else (name,) for name in ROUND.names]
_NEED_EVERY_BELIEF = {"mean_confidence", "sure_but_wrong"}


class HerdingEngine(Engine):
    """Chooser i was made by ``makers[maker_of[i]]``, and is a ``kinds[state.kind_of[i]]``."""

    ROUND = ROUND
    parameters: Parameters
    state: State
    _shows_everything = False

    def __init__(
        self, p: Parameters, network: Network | None = None, *, explainable: bool = False
    ) -> None:
        network = network_of(p) if network is None else network
        self.makers = makers_in(p.chooser_class, p.n_choosers)
        self.maker_of = _seating(p, self.makers, network)
        self.kinds: list[Kind] = list(p.kinds)
        self.kind_columns = tuple(p.kind_columns)
        kind_numbers = np.array([self.kinds.index(kind_made_by(m)) for m in self.makers], np.int32)
        is_bayesian = np.array([kind.is_bayesian for kind in self.kinds])[kind_numbers]
        state = start.initial_state(p, network, is_bayesian[self.maker_of], explainable=explainable)
        super().__init__(p, network, state)
        if len(self.kinds) > 1:
            state.kind_of[:] = kind_numbers[self.maker_of]
        self._lay_out()
        if len(self.kinds) > 1:
            self._refuse_what_reaches_nobody()
        for number, kind in enumerate(self.kinds):
            if kind.width(1):
                self._fill_memory(kind, np.flatnonzero(state.kind_of == number))

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_compiled": None}

    @property
    def may_stop_early(self) -> bool:
        return self.state.stops_when_sure

    def start(self) -> None:
        """Call the compiled classes' ``start``."""
        if any(rules.stages.get("start") for rules in self._rules()):
            everyone = 0, self.state.n_choosers, START
            calls = (
                Call(acts.show, (CHOOSE, True)),
                Call(acts.by_kind, everyone),
                Call(start.settle),
            )
            Program(calls).run(self.state)

    def before(self, stage: int) -> list[Call]:
        if not self.state.has_own_rules:  # then these would do nothing, and take their time
            has_work = stage == OBSERVE or (stage == CHOOSE and self.state.change_round)
            return super().before(stage) if has_work else []
        has_own = any(not rules.stages.keys().isdisjoint(_RUN_IN[stage]) for rules in self._rules())
        show = Call(acts.show, (stage, self.shows_tables(stage)))
        return [show] * has_own + super().before(stage)

    def shows_tables(self, stage: int) -> bool:
        """Whether compiled code may read others' memory, beliefs or trust in this stage."""
        return any(not rules.reading_tables.isdisjoint(_RUN_IN[stage]) for rules in self._rules())

    def turns(self, stage: int, lo: int, hi: int) -> list[Call]:
        if not (everyone := self._rules()):
            return super().turns(stage, lo, hi)
        stock = ROUND.stages[stage].act
        kernels = {rules.stages.get(_METHODS[stage], stock) for rules in everyone}
        whose = (
            Call(acts.by_kind, (lo, hi, stage))
            if len(kernels) > 1
            else Call(kernels.pop(), (lo, hi))
        )
        asks_again = stage == RECHOOSE and self.state.rules[CHOOSE_AGAIN].any()
        return [whose, *[Call(acts.choose_again, (lo, hi))] * bool(asks_again)]

    def play_out(self, columns: Sequence[str] = ()) -> History:
        s = self.state
        s.skips_confidence = _NEED_EVERY_BELIEF.isdisjoint(columns)
        s.signals_unread = not (
            "false_stay_rate" in columns
            or s.stops_when_sure
            or any(kind.reads_signals for kind in self.kinds)
        )
        history = super().play_out(columns)
        s.skips_confidence = False
        return history

    def refresh(self) -> None:
        """Compile again any class that has been edited, or whose globals have."""
        for number, old in enumerate(self.kinds):
            if old is not PAPERS and old.is_compiled and old.is_stale():
                new = kind_of(old.cls)
                if (new.numbers, new.arrays) != (old.numbers, old.arrays):
                    raise SteppingError(f"{old.name} now has other memory: make a new model")
                self.kinds[number] = new
                self._lay_out()

    def locate(self, error: BaseException) -> None:
        s, frames = self.state, list(traceback.walk_tb(error.__traceback__))
        stage = _METHODS[s.turn_stage]
        own = [k.cls.__name__ for k in self.kinds if runs_compiled(k) and k.own_methods]
        if (
            own
            and isinstance(error, Exception)
            and frames[-1][0].f_globals.get("__name__") in _DRIVERS
        ):
            error.add_note(
                f"It arose in the compiled {' or '.join(own)}, at {stage}() in round "
                f"{s.round + 1}. Leave compiled=True out to see the line."
            )

    def fingerprint(self) -> int:
        s = self.state
        if self._is_all_compiled:  # and so cannot go two ways from one seed
            return s.edits
        return s.edits + sum(zlib.crc32(a.data) for a in (s.choice, s.success, s.stayed, s.memory))

    def seat(self, index: int, cls: type) -> Kind:
        """A chooser of this class takes a place. Its memory is new, unless its kind was there."""
        s, present = self.state, self.kinds[int(self.state.kind_of[index])]
        if present.cls is cls or (kind := kind_of(cls)) is present:
            return present
        if kind.is_bayesian and not s.has_store:
            raise SteppingError(f"{cls.__name__} is Bayesian, and this model keeps no such beliefs")
        if kind not in self.kinds:
            self.kinds.append(kind)
            self._lay_out()
        s.kind_of[index], s.is_bayesian[index] = self.kinds.index(kind), kind.is_bayesian
        s.by_own_rule[index] |= not kind.is_bayesian
        self._fill_memory(kind, np.array([index]))
        return kind

    def show_everything(self) -> None:
        """From now on, keep all that a rule in plain Python might read of others."""
        if not self._shows_everything:
            self._show(trust=True, memory=True, beliefs=True)
            self._shows_everything = True

    def allow_own_rules(self) -> None:
        if not (s := self.state).has_own_rules:
            s.has_own_rules = True
            self._programs.clear()
            s.resize({"adders": len(s.base)})

    def _refuse_what_reaches_nobody(self) -> None:
        s, p = self.state, self.parameters
        if s.head_starts.any() and not s.head_starts[s.is_bayesian].any():
            raise refuse("head_start", p.head_start, "would reach no chooser who is Bayesian")
        deviating = [self.kinds[number] for number in set(s.kind_of[: p.n_deviators].tolist())]
        if p.deviator_epsilon0 is not None and not any(kind.uses_trust for kind in deviating):
            raise refuse(
                "deviator_epsilon0", p.deviator_epsilon0, "would be ignored by all deviators"
            )

    def _show(self, *, trust: bool, memory: bool, beliefs: bool) -> None:
        s = self.state
        wanted = {"trust shown": trust, "memory shown": memory, "beliefs shown": beliefs}
        sizes = {name: s.n_choosers for name, is_wanted in wanted.items() if is_wanted}
        s.resize(sizes if s.has_store else sizes | {"beliefs shown": 0})

    def _lay_out(self) -> None:
        s, kinds = self.state, self.kinds
        self._compiled: list[Any] | None = None
        self._programs.clear()
        self._is_all_compiled = all(kind.is_compiled for kind in kinds)
        s.uses_trust = any(kind.is_bayesian or kind.uses_trust for kind in kinds)
        if kinds == [PAPERS]:
            return
        self.allow_own_rules()
        width, old = max(s.memory.shape[1], *(kind.width(s.n_objects) for kind in kinds)), s.memory
        columns = np.full((max(kind.width(1) for kind in kinds), len(kinds), len(kinds)), ABSENT)
        for r, reader in enumerate(kinds):
            for field, name in enumerate([*reader.numbers, *reader.arrays]):
                for o, owner in enumerate(kinds):
                    has_it = name in owner.numbers or name in owner.arrays
                    if has_it and owner.type_of(name) is reader.type_of(name):
                        columns[field, r, o] = owner.column(name, s.n_objects)
        s.resize({"memory": width, "kinds": len(kinds)}, columns=columns.ravel())
        s.memory[:, : old.shape[1]] = old
        s.confidence_column[:] = [
            kind.column("confidence", 0) if "confidence" in kind.memory else ABSENT
            for kind in kinds
        ]

    def _fill_memory(self, kind: Kind, seats: NDArray[Any]) -> None:
        s, given = self.state, dict(self.parameters.class_values)
        for name, declared in kind.parameters.items():
            value = declared.default if given.get(name) is None else given[name]
            own = [value[seat] for seat in seats] if isinstance(value, tuple) else value
            s.memory[seats, kind.column(name, 0)] = own
        for name, memory in kind.memory.items():
            first = kind.column(name, s.n_objects)
            end = first + (s.n_objects if memory.is_per_object else 1)
            s.memory[seats, first:end] = memory.initial

    def _rules(self) -> list[Any]:
        """Each kind's machine code, with its addresses put in the state. Empty if all is stock."""
        if self._compiled is None:
            if not any(runs_compiled(kind) for kind in self.kinds):
                self._compiled = []
                return self._compiled
            # It is slow to import, and extends Numba, which no other thread may be using then.
            with global_compiler_lock:
                from ca_mesa.herding.compiler.classes import NO_RULES, rules_of

            compiled = [rules_of(k) if runs_compiled(k) else NO_RULES for k in self.kinds]
            stock = [address_of(stage.act) for stage in ROUND.stages]
            for column, rules in zip(self.state.rules.T, compiled, strict=True):
                column[:] = *stock, 0, 0
                for name, kernel in rules.stages.items():
                    column[_METHODS.index(name)] = address_of(kernel)
                if "choose" in rules.stages and "rechoose" not in rules.stages:
                    column[CHOOSE_AGAIN] = column[CHOOSE]
                self._show(
                    **{what: what in rules.tables for what in ("trust", "memory", "beliefs")}
                )
            self._compiled = compiled
        return self._compiled


def is_compiled(p: Parameters) -> bool:
    """Whether a run needs no Mesa objects."""
    return all(
        maker == STOCK or (isinstance(maker, str | type) and runs_compiled(kind_made_by(maker)))
        for maker in makers_in(p.chooser_class, p.n_choosers)
    )


def runs_compiled(kind: Kind) -> bool:
    """Whether it is a class of its own whose methods run as machine code."""
    return JIT_ENABLED and kind.is_compiled and kind is not PAPERS


def _seating(p: Parameters, makers: list[Any], network: Network) -> NDArray[np.intp]:
    given, seating = p.chooser_class, np.zeros(p.n_choosers, np.intp)
    if isinstance(given, Mix):
        numbers = np.arange(len(makers)).repeat(given.head_counts(p.n_choosers))
        seating[shuffled(p.n_choosers, p.run_seed, _MIXING)] = numbers
    elif isinstance(given, tuple | dict):
        number = {maker: at for at, maker in enumerate(makers)}
        each = maker_per_node("chooser_class", given, network.labels, STOCK)
        seating[:] = [number[maker] for maker in each]
    return seating
