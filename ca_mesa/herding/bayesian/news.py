"""How a move or a leave reaches those who watch it. Staying put sends nothing."""

from typing import Any

from ca_mesa.compiled.casts import uint32
from ca_mesa.compiled.kernels import inlined
from ca_mesa.compiled.loops import flagged, part, prefetch, span
from ca_mesa.herding.bayesian import store
from ca_mesa.herding.bayesian.state import Beliefs

MANY = 2_000  # their watchers' rows no longer fit in the processor's cache
_AHEAD = 8  # senders


@inlined
def _watchers_of(s: Beliefs, j: int) -> Any:
    return span(s.watcher_starts[j], s.watcher_starts[j + 1])


@inlined
def _watched_by(s: Beliefs, i: int) -> Any:
    return span(s.watched_starts[i], s.watched_starts[i + 1])


@inlined
def count_crowds(s: Beliefs) -> None:
    """Let everyone see where their neighbours start."""
    for i in span(0, s.n_choosers):
        s.seen_at[i] = s.choice[i]
        crowd = s.crowd[i]
        for link in _watched_by(s, i):
            crowd[s.choice[s.watched[link]]] += 1
        store.note_crowds(s, i, int(s.favourite[i]))


@inlined
def show_moves(s: Beliefs) -> None:
    """Bring the crowds up to date with step 1. No belief changes."""
    for j in span(0, s.n_choosers):
        s.flags[j] = s.choice[j] != s.seen_at[j]
    movers = flagged(s.flags, 0, s.n_choosers, s.found)
    if len(movers) > MANY:
        _show_many_moves(s, movers)
        return
    for j in movers:
        old, new = s.seen_at[j], s.choice[j]
        s.seen_at[j] = new
        for link in _watchers_of(s, j):
            _see_move(s, s.watchers[link], old, new)


@inlined
def _show_many_moves(s: Beliefs, movers: Any) -> None:
    """It is quicker to send the news, and then visit each row once, in order."""
    for j in movers:
        s.seen_at[j] = s.seen_at[j] << 16 | s.choice[j]
    _send(s, movers, s.seen_at)
    readers = with_news(s, 0, s.n_choosers)
    for turn, i in enumerate(readers):
        store.fetch_ahead(s, readers, turn)
        for move in inbox(s, i):
            _see_move(s, i, uint32(move >> 16), uint32(move & 0xFFFF))
    empty_inboxes(s)
    for j in span(0, s.n_choosers):
        s.seen_at[j] = s.choice[j]


@inlined
def show_leaves(s: Beliefs) -> None:
    """Send each object left at step 4 to the leaver's watchers."""
    for j in span(0, s.n_choosers):
        s.flags[j] = not s.stayed[j]
    _send(s, flagged(s.flags, 0, s.n_choosers, s.found), s.choice)


@inlined
def _see_move(s: Beliefs, i: int, old: int, new: int) -> None:
    store.count_neighbour(s, i, old, -1)
    store.count_neighbour(s, i, new, 1)


@inlined
def _send(s: Beliefs, senders: Any, news: Any) -> None:
    """Put each sender's news in its watchers' inboxes."""
    for turn, j in enumerate(senders):
        if len(senders) > MANY and turn + 2 * _AHEAD < len(senders):
            prefetch(part(s.watchers, s.watcher_starts[senders[turn + 2 * _AHEAD]], 1), 1)
            for link in _watchers_of(s, senders[turn + _AHEAD]):
                prefetch(part(s.inbox_ends, s.watchers[link], 1), 1)
            for link in _watchers_of(s, senders[turn + _AHEAD // 2]):
                prefetch(part(s.inbox, s.inbox_ends[s.watchers[link]], 1), 1)
        item = news[j]
        for link in _watchers_of(s, j):
            i = s.watchers[link]
            end = s.inbox_ends[i]
            s.inbox[end], s.inbox_ends[i] = item, end + 1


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
