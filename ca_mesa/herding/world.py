"""The world, whoever chooses in it: true chances, the network, who took what, and who stayed."""

from typing import Annotated, TypeAlias

import numpy as np

from ca_mesa.compiled.draws import below, coin, stream, winning_sides
from ca_mesa.compiled.kernels import inlined
from ca_mesa.compiled.loops import span
from ca_mesa.compiled.progress import PerAgent, Progress
from ca_mesa.compiled.structs import Item, Vector, struct

PerObject: TypeAlias = Annotated[Vector[Item], "objects"]

# What each draw is for. The five stages use their own numbers.
SET_UP = 0
CHOOSE, EXPERIENCE, REINFORCE, RECHOOSE, OBSERVE = range(5)

FULL_REGRET = 1 << 32  # regret is a whole number of parts, so that its sums ignore order


@struct
class World(Progress):
    n_choosers: int
    n_objects: int

    # The truth
    best_quality: float
    worst_quality: float
    qualities: PerObject[np.float64]  # chances of success
    is_high: PerObject[np.bool_]  # of the best quality
    regret: PerObject[np.int64]  # 0 for the best quality, and FULL_REGRET for the worst
    quality_rank: PerObject[np.int64]  # in even steps from 0; so 0 and 1 for two qualities
    object_sides: PerObject[np.uint32]  # its quality on the coin's scale

    # Chooser i watches watched[watched_starts[i]:watched_starts[i + 1]], and so for watchers
    watched_starts: Vector[np.uint32]
    watched: Vector[np.uint32]
    watcher_starts: Vector[np.uint32]
    watchers: Vector[np.uint32]

    # This round
    choice: PerAgent[np.uint32]
    winning_sides: PerAgent[np.uint32]  # the choice's object_sides
    success: PerAgent[np.bool_]
    stayed: PerAgent[np.bool_]

    # Kept up to date by every move
    takers: PerObject[np.int64]
    present_regret: int
    regret_so_far: PerAgent[np.int64]  # less `round` times that of the present choice

    # Everyone's counts as choosers may read them, which no turn changes
    counts: PerObject[np.int64]
    totals: PerObject[np.int64]  # times taken, in all rounds so far

    # Scratch space for finding a few choosers among many
    flags: Annotated[Vector[np.bool_], "flags"]
    found: PerAgent[np.uint32]


@inlined
def draws_for(w: World, stage: int) -> np.uint64:
    return stream(w.seed, w.round + 1, stage)


@inlined
def succeeds(draws: np.uint64, i: int, sides: int) -> bool:
    return bool(coin(draws, i) < sides)


@inlined
def move(w: World, i: int, o: int) -> None:
    old, w.choice[i] = w.choice[i], o
    w.takers[old] -= 1
    w.takers[o] += 1
    _note_quality(w, i, o, w.regret[old])


@inlined
def _note_quality(w: World, i: int, o: int, old_regret: int) -> None:
    """The chooser's object is another, or has changed."""
    rise = w.regret[o] - old_regret
    w.present_regret += rise
    w.regret_so_far[i] -= rise * w.round
    w.winning_sides[i] = w.object_sides[o]


@inlined
def publish_choices(w: World) -> None:
    for o in span(0, w.n_objects):
        w.counts[o] = w.takers[o]
        w.totals[o] += w.takers[o]


@inlined
def draw_qualities(w: World, n_high: int) -> None:
    """Selection sampling: each set of high objects is equally likely."""
    draws, wanted = stream(w.seed, 0, SET_UP), n_high
    for o in range(w.n_objects):
        is_high = below(draws, o, w.n_objects - o) < wanted
        wanted -= is_high
        _set_quality(w, o, is_high)


@inlined
def turn_quality(w: World, o: int) -> None:
    """Give an object the other of two qualities."""
    old_regret = w.regret[o]
    _set_quality(w, o, not w.is_high[o])
    for i in span(0, w.n_choosers):
        if w.choice[i] == o:
            _note_quality(w, i, o, old_regret)


@inlined
def _set_quality(w: World, o: int, is_high: bool) -> None:
    w.qualities[o] = w.best_quality if is_high else w.worst_quality
    w.quality_rank[o] = is_high
    follow_quality(w, o)


@inlined
def follow_quality(w: World, o: int) -> None:
    """Work out all that depends on an object's quality."""
    quality, gap = w.qualities[o], w.best_quality - w.worst_quality
    w.is_high[o] = quality == w.best_quality
    w.regret[o] = round((w.best_quality - quality) / gap * FULL_REGRET) if gap else 0
    w.object_sides[o] = winning_sides(quality)
