"""Play people's data through a chooser class's own compiled stages, and read off its chances.

Each spell has a seat in one run of the herding model. Before each of its choices, spare seats
stand in for the neighbours that the person saw. The class then chooses, but is moved to the
person's object, and is given the person's payoff.
"""

import math
from collections.abc import Mapping
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from ca_mesa.compiled.kernels import direct, inlined, long_kernel
from ca_mesa.compiled.loops import span
from ca_mesa.compiled.programs import call_address
from ca_mesa.compiled.structs import Struct, Table, Vector, struct
from ca_mesa.fitting.likelihood import LEAST_CHANCE
from ca_mesa.fitting.sample import Sample
from ca_mesa.herding import world
from ca_mesa.herding.acts import START
from ca_mesa.herding.bayesian import evidence, store, trust
from ca_mesa.herding.compiler.classes import rules_of
from ca_mesa.herding.engine import HerdingEngine
from ca_mesa.herding.parameters import Parameters
from ca_mesa.herding.state import State
from ca_mesa.herding.world import CHOOSE, OBSERVE, RECHOOSE, REINFORCE
from ca_mesa.networks.network import Network


@struct
class _Data(Struct):
    spell_starts: Vector[np.int64]
    scored: Vector[np.bool_]
    chosen: Vector[np.uint32]
    rewards: Vector[np.float64]
    counts: Table[np.int64]
    leaves: Table[np.int64]
    chart: Table[np.int64]
    p_low: Vector[np.float64]
    p_high: Vector[np.float64]
    n_high: Vector[np.float64]
    epsilon0: float
    is_binary: bool
    has_own_rechoose: bool

    # What no table says. A rule's chances must not depend on these.
    seed: int
    others_succeed: bool
    oneself_stays: bool
    payoffs_succeed: bool  # unless they are binary
    tilt: int  # of everyone's counts, and of the true qualities

    scores: Annotated[Vector[np.float64], "spells"]
    n_ruled_out: int


class Replay:
    """``data`` holds what is played, and may be changed between calls of ``scores``."""

    def __init__(self, cls: type, sample: Sample, told: Mapping[str, Any], alone: bool) -> None:
        choices, seen = sample.choices, None if alone else sample.seen
        n_spells, shape = len(choices.spell_subjects), (len(choices.chosen), len(choices.actions))
        tables = {
            name: np.zeros(shape) if (table := getattr(seen, name, None)) is None else table.copy()
            for name in ("counts", "leaves", "chart")
        }
        self.data = _Data(
            {"spells": n_spells},
            spell_starts=choices.spell_starts,
            scored=sample.scored,
            chosen=choices.chosen,
            rewards=choices.rewards,
            is_binary=np.isin(choices.rewards, (0, 1)).all(),
            epsilon0=0.5,
            **tables,
            **{name: np.full(n_spells, value, float) for name, value in told.items()},
        )
        n_seats = n_spells + max(int(self.data.counts.sum(axis=1).max()), 1)
        links = [(0, spare) for spare in range(n_spells, n_seats)]  # lent to each seat in turn
        network = Network.from_edges(range(n_seats), links, directed=True)
        settings = {"n_objects": shape[1], "n_high": 1, "run_seed": 0}
        engine = HerdingEngine(Parameters.checked(chooser_class=cls, network=network, **settings))
        self.kind: Any = engine.kinds[0]
        self._state = engine.state
        engine.program(measured=False)  # which puts the stages' addresses in the state
        self.rules = rules_of(self.kind)
        self.data.has_own_rechoose = "rechoose" in self.rules.stages
        self._state.resize({"replayed": n_seats}, watched_starts=np.zeros(n_seats + 1))
        self._state.max_rounds = int(np.diff(choices.spell_starts).max())
        self._state.trust_alike = False
        arrays = (getattr(self._state, name) for name in State._numba_type_.arrays)
        self._at_first = [(each, each.copy()) for each in arrays if each.flags.writeable]

    def scores(self, values: Mapping[str, float]) -> NDArray[np.float64]:
        """Each spell's log-likelihood, or NaN where the class gave no chances."""
        for array, first in self._at_first:
            array[:] = first
        for name, value in values.items():
            self._state.memory[:, self.kind.column(name, 0)] = value
        direct(_replay)(self.data, self._state)
        return self.data.scores.copy()


@long_kernel
def _replay(d: _Data, s: State) -> None:
    s.seed, d.n_ruled_out = d.seed, 0
    for i in range(len(d.scores)):
        _seat(d, s, i)
        total, product = 0.0, 1.0
        for row in range(d.spell_starts[i], d.spell_starts[i + 1]):
            n_seen = _show_neighbours(d, s, i, row)
            if row > d.spell_starts[i] or n_seen:  # what was seen ends the round before
                _take_turn(s, i, OBSERVE)
                s.round += 1
            chance = _choose(d, s, i, row)
            if d.scored[row]:
                d.n_ruled_out += chance == 0
                product *= LEAST_CHANCE if chance < LEAST_CHANCE else chance
            if product < LEAST_CHANCE:  # one logarithm for many choices
                total, product = total + math.log(product), 1.0
            _learn(d, s, i, row)
        d.scores[i] = total + math.log(product)
        if s.has_store:
            s.inbox_ends[i] = 0


@inlined
def _seat(d: _Data, s: State, i: int) -> None:
    """Tell a new chooser what its person was told, and let it start."""
    s.round, s.p_low, s.p_high, s.n_high = 0, d.p_low[i], d.p_high[i], int(d.n_high[i])
    s.prior = evidence.log_odds_of(d.n_high[i] / s.n_objects)
    s.success_weight = evidence.success_weight(s.p_low, s.p_high)
    s.failure_weight = evidence.failure_weight(s.p_low, s.p_high)
    s.epsilon0[i] = s.shared_epsilon0 = d.epsilon0
    trust.weigh_signals(s, i, i + 1)
    s.watched_starts[i] = s.watched_starts[i + 1] = 0
    for o in span(0, s.n_objects):
        s.totals[o], s.counts[o] = 0, 1 + d.tilt * o
        s.qualities[o], s.is_high[o] = 1 / (2 + d.tilt * o), d.tilt * o == 0
        if s.has_store:
            s.base[i, o] = s.prior
    s.turn_round, s.turn_stage, s.intended = 1, CHOOSE, s.choice[i]
    if s.rules[START, 0]:
        call_address(s.rules[START, 0], s, i, i + 1, 0)


@inlined
def _show_neighbours(d: _Data, s: State, i: int, row: int) -> int:
    """Put a spare seat wherever the person saw someone. Returns how many."""
    n_seen = n_left = 0
    for o in span(0, s.n_objects):
        count, leaves, s.totals[o] = d.counts[row, o], d.leaves[row, o], d.chart[row, o]
        for number in range(count):
            j = s.watched[n_seen + number]
            s.shown_choice[j], s.shown_success[j] = o, d.others_succeed
            s.shown_stayed[j], s.payoffs[j] = number >= leaves, d.others_succeed
        n_seen += count
        if s.has_store:
            store.count_neighbour(s, i, o, count - s.crowd[i, o])
            for number in range(leaves):
                s.inbox[n_left + number] = o
            n_left += leaves
            s.inbox_ends[i] = n_left
    s.watched_starts[i + 1] = n_seen
    return n_seen


@inlined
def _choose(d: _Data, s: State, i: int, row: int) -> float:
    """Returns the chance that the class gave to the person's choice."""
    o = s.intended = d.chosen[row]
    if s.has_store:
        store.update_favourites(s, i, i + 1, world.draws_for(s, CHOOSE))
    s.chances[i, o] = math.nan
    _take_turn(s, i, CHOOSE)
    return float(s.chances[i, o]) if s.choice[i] == o else math.nan


@inlined
def _learn(d: _Data, s: State, i: int, row: int) -> None:
    s.payoffs[i] = d.rewards[row]
    s.success[i] = d.rewards[row] == 1 if d.is_binary else d.payoffs_succeed
    _take_turn(s, i, REINFORCE)
    if d.has_own_rechoose:
        _take_turn(s, i, RECHOOSE)
    s.stayed[i] = d.oneself_stays


@inlined
def _take_turn(s: State, i: int, stage: int) -> None:
    s.turn_round, s.turn_stage, s.n_draws[i] = s.round + 1, stage, 0
    call_address(s.rules[stage, 0], s, i, i + 1, 0)
