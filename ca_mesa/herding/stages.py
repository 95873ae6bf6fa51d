"""The paper's five steps, each for the choosers numbered from ``lo`` up to ``hi``.

A Mesa chooser runs these on a range of one, and ``simulate`` on everyone.
"""

from ca_mesa.compiled.kernels import inlined, kernel
from ca_mesa.compiled.loops import flagged, span
from ca_mesa.herding import world
from ca_mesa.herding.bayesian import news, store, trust
from ca_mesa.herding.state import State
from ca_mesa.herding.world import EXPERIENCE, RECHOOSE, draws_for


@kernel
def choose(s: State, lo: int, hi: int) -> None:
    """Step 1: take the object of highest belief, which the last round's end identified."""
    if not s.has_store:
        return
    for i in span(lo, hi):
        s.flags[i] = s.choice[i] != s.favourite[i]
    for i in flagged(s.flags, lo, hi, s.found):
        move(s, i, s.favourite[i])
    if s.has_own_rules:
        for i in span(lo, hi):
            s.by_own_rule[i] = False


@kernel
def experience(s: State, lo: int, hi: int) -> None:
    """Step 2: the object succeeds or fails, for each chooser on its own."""
    draws = draws_for(s, EXPERIENCE)
    for i in span(lo, hi):
        s.success[i] = world.succeeds(draws, i, s.winning_sides[i])


@kernel
def reinforce(s: State, lo: int, hi: int) -> None:
    """Step 3: learn from that experience (equations 1 and 2)."""
    if s.has_store:
        store.add_experiences(s, lo, hi)


@kernel
def rechoose(s: State, lo: int, hi: int) -> None:
    """Step 4: choose again. Neighbours see only whether it is the same object."""
    if s.has_store:
        store.update_favourites(s, lo, hi, draws_for(s, RECHOOSE))
        for i in span(lo, hi):
            s.stayed[i] = s.favourite[i] == s.choice[i]


@kernel
def observe(s: State, lo: int, hi: int) -> None:
    """Step 5: learn from each neighbour's stay or leave (equations 3 and 4)."""
    if s.has_store:
        store.count_all_neighbours_as_staying(s, lo, hi)
        readers = news.with_news(s, lo, hi)
        for turn, i in enumerate(readers):
            if len(readers) > news.MANY:
                store.fetch_base_ahead(s, readers, turn)
            stay, leave = trust.signal_weights(s, i)
            for o in news.inbox(s, i):
                store.add_evidence(s, i, o, leave - stay)


@inlined
def move(s: State, i: int, o: int) -> None:
    if s.has_store:
        store.file_experiences(s, i)
    world.move(s, i, o)
