"""Optimal learning with beliefs stored as double-precision probabilities, as equations 1-4 read.

It exists to show what rounding does. It shares the product's network, qualities and draws, and
none of its rule.
"""

from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ca_mesa.compiled.draws import below, coin, stream, winning_sides
from ca_mesa.compiled.kernels import inlined, long_kernel
from ca_mesa.compiled.loops import span
from ca_mesa.compiled.structs import Struct, Table, Vector, struct
from ca_mesa.experiments.models import Model
from ca_mesa.herding.parameters import Parameters
from ca_mesa.herding.simulation import simulate
from ca_mesa.herding.world import CHOOSE, EXPERIENCE, RECHOOSE
from ca_mesa.networks.generators import network_for

_ROUNDS_PER_CALL = 1000


@struct
class _World(Struct):
    seed: int
    p_low: float
    p_high: float
    certainty: float
    e0: float
    round: int
    total_search_cost: float
    converged: bool
    is_high: Vector[np.bool_]
    neighbours: Table[np.uint32]  # k x choosers
    belief: Table[np.float64]
    choice: Vector[np.uint32]
    stayed: Vector[np.bool_]


def simulate_literally(history: Any = False, **settings: Any) -> Any:
    p = Parameters.checked(**settings)
    rows = network_for(p, p.n_choosers, p.run_seed).watched.nodes.reshape(p.n_choosers, -1)
    world = _World(
        {},
        choice=np.zeros(p.n_choosers),
        stayed=np.zeros(p.n_choosers),
        seed=p.run_seed,
        p_low=p.p_low,
        p_high=p.p_high,
        certainty=p.certainty,
        is_high=simulate(**{**settings, "max_rounds": 1}).is_high.copy(),
        neighbours=rows.T,
        belief=np.full((p.n_choosers, p.n_objects), p.n_high / p.n_objects),
    )
    while not world.converged and world.round < p.max_rounds:
        _play(world, min(world.round + _ROUNDS_PER_CALL, p.max_rounds))
    outcomes = {
        "rounds": world.round,
        "share_high": float(world.is_high[world.belief.argmax(axis=1)].mean()),
        "total_search_cost": world.total_search_cost,
        "converged": world.converged,
    }
    return SimpleNamespace(parameters=p, outcomes=outcomes, beliefs=world.belief)


LITERAL = Model(
    "literal herding",
    Parameters,
    simulate_literally,
    {"rounds": int, "share_high": float, "total_search_cost": float, "converged": bool},
)


@long_kernel
def _play(w: _World, until: int) -> None:
    n, low, high = len(w.belief), w.p_low, w.p_high
    while not w.converged and w.round < until:
        w.round += 1
        n_failures = n_false_stayers = 0
        for i in span(0, n):
            w.choice[i] = _best(w.belief[i], stream(w.seed, w.round, CHOOSE), i)
            o = w.choice[i]
            chance = high if w.is_high[o] else low
            if coin(stream(w.seed, w.round, EXPERIENCE), i) < winning_sides(chance):
                w.belief[i, o], w.stayed[i] = _bayes(w.belief[i, o], high, low), True
            else:
                w.belief[i, o] = _bayes(w.belief[i, o], 1 - high, 1 - low)
                w.stayed[i] = _best(w.belief[i], stream(w.seed, w.round, RECHOOSE), i) == o
                n_failures += 1
                n_false_stayers += w.stayed[i]
        w.total_search_cost += (high - (1 - n_failures / n)) / (high - low)
        e0 = w.e0 = n_false_stayers / n_failures if n_failures else w.e0
        stay = e0 * (1 - high) + high, e0 * (1 - low) + low
        leave = (1 - e0) * (1 - high), (1 - e0) * (1 - low)
        for each_ones_next in w.neighbours:
            for i in span(0, n):
                j = each_ones_next[i]
                if_high, if_low = stay if w.stayed[j] or e0 == 1 else leave
                w.belief[i, w.choice[j]] = _bayes(w.belief[i, w.choice[j]], if_high, if_low)
        w.converged = True
        for i in span(0, n):
            w.converged = w.converged and w.belief[i].max() >= w.certainty


@inlined
def _bayes(prior: float, if_high: float, if_low: float) -> float:
    return if_high * prior / (if_high * prior + if_low * (1 - prior))


@inlined
def _best(beliefs: NDArray[np.float64], ties: np.uint64, i: int) -> int:
    top, n_tied = -1.0, 0
    for belief in beliefs:
        n_tied = 1 if belief > top else n_tied + (belief == top)
        top = max(top, belief)
    skipped = below(ties, i, n_tied)
    for o in range(len(beliefs)):
        skipped -= beliefs[o] == top
        if skipped < 0:
            break
    return o
