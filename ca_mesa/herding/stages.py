"""The paper's five steps, each for the choosers numbered from ``lo`` up to ``hi``.

A Mesa chooser runs these on a range of one, and ``simulate`` on everyone.
"""

import numpy as np

from ca_mesa.compiled.casts import int64
from ca_mesa.compiled.draws import coin, stream, winning_sides
from ca_mesa.compiled.kernels import inlined, kernel
from ca_mesa.compiled.loops import flagged, span
from ca_mesa.herding import beliefs, news, trust
from ca_mesa.herding.state import EXPERIENCE, RECHOOSE, State


@kernel
def choose(s: State, lo: int, hi: int) -> None:
    """Step 1: take the object of highest belief, which the last round's end identified."""
    for i in span(lo, hi):
        s.flags[i] = s.choice[i] != s.favourite[i]
    for i in flagged(s.flags, lo, hi, s.found):
        move(s, i, s.favourite[i])


@kernel
def experience(s: State, lo: int, hi: int) -> None:
    """Step 2: the object succeeds or fails, for each chooser on its own."""
    draws = draws_for(s, EXPERIENCE)
    for i in span(lo, hi):
        s.success[i] = coin(draws, i) < s.winning_sides[i]


@kernel
def reinforce(s: State, lo: int, hi: int) -> None:
    """Step 3: learn from that experience (equations 1 and 2)."""
    beliefs.add_experiences(s, lo, hi, s.success_weight, s.failure_weight)


@kernel
def rechoose(s: State, lo: int, hi: int) -> None:
    """Step 4: choose again. Neighbours see only whether it is the same object."""
    beliefs.update_favourites(s, lo, hi, draws_for(s, RECHOOSE))
    for i in span(lo, hi):
        s.stayed[i] = s.favourite[i] == s.choice[i]


@kernel
def observe(s: State, lo: int, hi: int) -> None:
    """Step 5: learn from each neighbour's stay or leave (equations 3 and 4)."""
    beliefs.count_all_neighbours_as_staying(s, lo, hi)
    for i in news.with_news(s, lo, hi):
        correction = trust.leave_instead_of_stay(s, i)
        for o in news.inbox(s, i):
            beliefs.add_evidence(s, i, o, correction)


@inlined
def draws_for(s: State, stage: int) -> np.uint64:
    return stream(s.seed, s.round + 1, stage)


@inlined
def move(s: State, i: int, o: int) -> None:
    beliefs.file_experiences(s, i)
    was_high, s.choice[i] = s.is_high[s.choice[i]], o
    face_quality(s, i, was_high)


@inlined
def face_quality(s: State, i: int, was_high: bool) -> None:
    """The chooser's object is another, or has changed."""
    is_high = s.is_high[s.choice[i]]
    fall = int64(was_high) - int64(is_high)
    s.n_on_low += fall
    s.low_rounds[i] -= fall * s.round
    s.winning_sides[i] = winning_sides(s.p_high if is_high else s.p_low)
