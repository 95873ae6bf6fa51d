"""How a move or a leave reaches those who watch it. Staying put sends nothing."""

from typing import Any

from ca_mesa.compiled.casts import uint32
from ca_mesa.compiled.kernels import inlined
from ca_mesa.compiled.loops import flagged, span
from ca_mesa.herding.bayesian import store
from ca_mesa.herding.bayesian.state import Beliefs

_MANY_MOVERS = 2_000  # their watchers' rows no longer fit in the processor's cache


@inlined
def _watchers_of(s: Beliefs, j: int) -> Any:
    return span(s.watcher_starts[j], s.watcher_starts[j + 1])


@inlined
def count_crowds(s: Beliefs) -> None:
    """Let everyone see where their neighbours start."""
    for j in span(0, s.n_choosers):
        s.seen_at[j] = s.choice[j]
        for link in _watchers_of(s, j):
            store.count_neighbour(s, s.watchers[link], s.choice[j], 1)


@inlined
def show_moves(s: Beliefs) -> None:
    """Bring the crowds up to date with step 1. No belief changes."""
    for j in span(0, s.n_choosers):
        s.flags[j] = s.choice[j] != s.seen_at[j]
    movers = flagged(s.flags, 0, s.n_choosers, s.found)
    # Among very many, it is quicker to post the news and then visit each row once, in order.
    use_inboxes = len(movers) > _MANY_MOVERS
    for j in movers:
        old, new = s.seen_at[j], s.choice[j]
        s.seen_at[j] = new
        if use_inboxes:
            _post(s, j, old << 16 | new)
        else:
            for link in _watchers_of(s, j):
                _see_move(s, s.watchers[link], old, new)
    if use_inboxes:
        readers = with_news(s, 0, s.n_choosers)
        for turn, i in enumerate(readers):
            store.fetch_ahead(s, readers, turn)
            for move in inbox(s, i):
                _see_move(s, i, uint32(move >> 16), uint32(move & 0xFFFF))
        empty_inboxes(s)


@inlined
def show_leaves(s: Beliefs) -> None:
    """Post each object left at step 4 to the leaver's watchers."""
    for j in span(0, s.n_choosers):
        s.flags[j] = not s.stayed[j]
    for j in flagged(s.flags, 0, s.n_choosers, s.found):
        _post(s, j, s.choice[j])


@inlined
def _see_move(s: Beliefs, i: int, old: int, new: int) -> None:
    store.count_neighbour(s, i, old, -1)
    store.count_neighbour(s, i, new, 1)


@inlined
def _post(s: Beliefs, j: int, news: int) -> None:
    for link in _watchers_of(s, j):
        i = s.watchers[link]
        s.inbox[s.inbox_ends[i]] = news
        s.inbox_ends[i] += 1


@inlined
def with_news(s: Beliefs, lo: int, hi: int) -> Any:
    for i in span(lo, hi):
        s.flags[i] = s.inbox_ends[i] != s.watched_starts[i]
    return flagged(s.flags, lo, hi, s.found)


@inlined
def inbox(s: Beliefs, i: int) -> Any:
    """In step 5, the object of each of the chooser's neighbours who left."""
    return s.inbox[s.watched_starts[i] : s.inbox_ends[i]]


@inlined
def empty_inboxes(s: Beliefs) -> None:
    for i in span(0, s.n_choosers):
        s.inbox_ends[i] = s.watched_starts[i]
