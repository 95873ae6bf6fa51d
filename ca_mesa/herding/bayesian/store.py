"""The belief store: exact log-odds, worked out only when they could change a choice.

Few choosers move in a round, so the evidence of those who stay is not added object by object.
Chooser i's log-odds that object o is of high quality are

    base[i, o] + crowd[i, o] * stay_sum[i]  (+ its recent experiences, if o is its choice)

where ``crowd`` counts the neighbours on o and ``stay_sum`` adds up every round's stay weight.
A neighbour's move shifts ``crowd`` and offsets ``base``.

``lead`` is a lower bound on how far the favourite is ahead of every rival. While it is positive
the favourite stands, and the chooser's row is never read.
"""

from typing import Any

import numpy as np

from ca_mesa.compiled.casts import int64
from ca_mesa.compiled.draws import below
from ca_mesa.compiled.kernels import inlined, kernel
from ca_mesa.compiled.loops import flagged, prefetch, span
from ca_mesa.compiled.structs import Table
from ca_mesa.herding.bayesian.evidence import NAT
from ca_mesa.herding.bayesian.state import Beliefs

_LOWEST = -(1 << 63) + 1
_ROWS_AHEAD = 16


@inlined
def log_odds(s: Beliefs, i: int, o: int) -> int:
    recent = _recent_evidence(s, i) if o == s.choice[i] else 0
    return s.base[i, o] + s.crowd[i, o] * s.stay_sum[i] + recent


@kernel
def read_log_odds(s: Beliefs, lo: int, out: Table[np.float64]) -> None:
    """In nats, for the choosers from ``lo`` on."""
    for row in range(len(out)):
        i = lo + row
        base, crowd, stay_sum = s.base[i], s.crowd[i], s.stay_sum[i]
        for o in span(0, s.n_objects):
            out[row, o] = (base[o] + crowd[o] * stay_sum) / NAT
        out[row, s.choice[i]] = log_odds(s, i, s.choice[i]) / NAT


@kernel
def exact_log_odds(s: Beliefs, i: int, o: int) -> int:
    return log_odds(s, i, o)


@inlined
def add_evidence(s: Beliefs, i: int, o: int, weight: int) -> None:
    s.base[i, o] += weight
    s.lead[i] += _change_in_lead(weight, o == s.favourite[i])


@inlined
def _change_in_lead(weight: int, is_for_favourite: bool) -> int:
    return weight if is_for_favourite else -max(weight, 0)


# A chooser's own experience


@inlined
def add_experiences(s: Beliefs, lo: int, hi: int) -> None:
    on_success, on_failure = s.success_weight, s.failure_weight
    for i in span(lo, hi):
        s.recent_tries[i] += 1
        s.recent_successes[i] += s.success[i]
    for i in span(lo, hi):
        weight = on_success if s.success[i] else on_failure
        s.lead[i] += _change_in_lead(weight, s.choice[i] == s.favourite[i])


@inlined
def _recent_evidence(s: Beliefs, i: int) -> int:
    successes = int64(s.recent_successes[i])
    return successes * s.success_weight + (s.recent_tries[i] - successes) * s.failure_weight


@inlined
def file_experiences(s: Beliefs, i: int) -> None:
    """Move recent experiences into the chooser's row. Due before its choice changes."""
    o = s.choice[i]
    s.base[i, o] += _recent_evidence(s, i)
    if len(s.tries):
        s.tries[i, o] += s.recent_tries[i]
        s.successes[i, o] += s.recent_successes[i]
    s.recent_tries[i] = s.recent_successes[i] = 0


# What neighbours do


@inlined
def count_neighbour(s: Beliefs, i: int, o: int, change: int) -> None:
    """One neighbour more, or fewer, is on an object. The belief stays as it is."""
    crowd, is_favourite = s.crowd[i, o] + change, o == s.favourite[i]
    s.crowd[i, o] = crowd
    s.base[i, o] -= change * s.stay_sum[i]
    s.favourite_crowd[i] += change * is_favourite
    if change > 0:
        s.rival_crowd[i] = max(s.rival_crowd[i], crowd * (not is_favourite))


@inlined
def count_all_neighbours_as_staying(s: Beliefs, lo: int, hi: int) -> None:
    shared, alike = s.stay_weight[0], s.trust_alike
    if alike and shared == 0:
        return
    for i in span(lo, hi):
        weight = shared if alike else s.stay_weight[i]
        s.stay_sum[i] += weight
        s.lead[i] += (s.favourite_crowd[i] - s.rival_crowd[i] * (weight > 0)) * weight


# Favourites


@inlined
def update_favourites(s: Beliefs, lo: int, hi: int, tie_draws: np.uint64) -> None:
    """Make each favourite the object of highest belief, breaking ties afresh."""
    for i in span(lo, hi):
        s.flags[i] = s.lead[i] <= 0
    doubters = flagged(s.flags, lo, hi, s.found)
    for turn, i in enumerate(doubters):
        fetch_ahead(s, doubters, turn)
        _rank_objects(s, i, tie_draws)


@inlined
def _rank_objects(s: Beliefs, i: int, tie_draws: np.uint64) -> None:
    file_experiences(s, i)
    base, crowd, stay_sum = s.base[i], s.crowd[i], s.stay_sum[i]
    best, top, second = 0, _LOWEST, _LOWEST
    for o in span(0, s.n_objects):
        belief = base[o] + crowd[o] * stay_sum
        best = int64(o) if belief > top else best
        second = max(second, min(top, belief))
        top = max(top, belief)
    if top == second:
        n_tied = 0
        for o in span(0, s.n_objects):
            s.tied[n_tied] = o
            n_tied += base[o] + crowd[o] * stay_sum == top
        best = int64(s.tied[below(tie_draws, i, n_tied)])
    note_crowds(s, i, best)
    s.favoured[s.favourite[i]] -= 1
    s.favoured[best] += 1
    s.favourite[i], s.lead[i] = best, top - second


@inlined
def note_crowds(s: Beliefs, i: int, best: int) -> None:
    """How many neighbours are on the best object, and how many at most on any other."""
    crowd, most = s.crowd[i], 0
    for o in span(0, s.n_objects):
        most = max(most, crowd[o] * (int64(o) != best))
    s.favourite_crowd[i], s.rival_crowd[i] = crowd[best], most


@inlined
def fetch_ahead(s: Beliefs, choosers: Any, turn: int) -> None:
    """While going through a list of choosers, ask the memory for a row that is coming up."""
    fetch_base_ahead(s, choosers, turn)
    if turn + _ROWS_AHEAD < len(choosers):
        prefetch(s.crowd[choosers[turn + _ROWS_AHEAD]])


@inlined
def fetch_base_ahead(s: Beliefs, choosers: Any, turn: int) -> None:
    if turn + _ROWS_AHEAD < len(choosers):
        prefetch(s.base[choosers[turn + _ROWS_AHEAD]])
