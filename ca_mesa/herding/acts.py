"""What a chooser's own code may do to the run. Python and compiled choosers both call these."""

import math
from typing import Any

import numpy as np

from ca_mesa.compiled.draws import winning_sides
from ca_mesa.compiled.kernels import inlined, inlined_kernel, kernel
from ca_mesa.compiled.loops import flagged, span
from ca_mesa.compiled.programs import call_address
from ca_mesa.compiled.progress import draw, enter_stage, numbered_draw
from ca_mesa.compiled.structs import Vector
from ca_mesa.domains import ParameterError
from ca_mesa.herding import readings, stages, world
from ca_mesa.herding.bayesian import evidence, store, trust
from ca_mesa.herding.bayesian.evidence import NAT
from ca_mesa.herding.state import State
from ca_mesa.herding.world import CHOOSE, EXPERIENCE, RECHOOSE
from ca_mesa.staged.schedule import SteppingError

MOST_ADDED = 10_000_000  # nats per object; the room that MAX_EVIDENCE leaves
START, CHOOSE_AGAIN, N_RULES = range(5, 8)  # the rows of State.rules that follow the stages'

# Moving


@inlined_kernel
def follow_beliefs(s: State, i: int) -> None:
    """The stock step 1, for one."""
    require_beliefs(s, i)
    if s.is_choosing_again:
        s.intended = s.favourite[i]
    else:
        s.by_own_rule[i] = False
        if s.choice[i] != s.favourite[i]:
            stages.move(s, i, s.favourite[i])


@inlined_kernel
def move_to(s: State, i: int, obj: int) -> None:
    o = _checked_object(s, obj)
    if s.turn_stage != CHOOSE:
        raise SteppingError("a chooser can move only in choose(); at step 4, set stayed instead")
    if s.is_choosing_again:
        s.intended = o
    else:
        s.by_own_rule[i] = True
        if not s.has_store or s.choice[i] != o:  # a move in place is cheaper than a wrong guess
            stages.move(s, i, o)


@inlined_kernel
def move_by_weights(s: State, i: int, weights: Any) -> None:
    total, least = 0.0, 0.0
    for weight in weights:
        total += weight
        least = min(least, weight)
    if len(weights) != s.n_objects or not (least >= 0 and 0 < total < math.inf):
        raise ParameterError("weights must be one per object: finite, none negative, not all 0")
    if len(s.chances):  # a person's choice is being replayed
        obj = s.intended
        for o in range(s.n_objects):
            s.chances[i, o] = weights[o] / total
    else:
        mark, so_far, obj = draw(s, i) * total, 0.0, 0
        for o in range(s.n_objects - 1):
            so_far += weights[o]
            obj += so_far <= mark
    move_to(s, i, obj)


@inlined_kernel
def best_of(s: State, i: int, values: Any) -> int:
    top, best, n_tied, n_nan = -math.inf, 0, 0, 0
    for at in span(0, len(values)):
        top = values[at] if values[at] > top else top
    for at in range(len(values)):  # in sums, which need no branch
        best += at * (values[at] == top)
        n_tied += values[at] == top
        n_nan += values[at] != values[at]
    if n_nan or not n_tied:
        raise ParameterError("best_of needs at least one number, and no NaN")
    if n_tied > 1:  # a turn's first draw breaks a tie just as the stock stage would
        s.n_draws[i] += 1
        skipped = int(numbered_draw(s, i, s.n_draws[i] * (s.n_draws[i] > 1)) * n_tied)
        for at in range(len(values)):
            skipped -= values[at] == top
            if skipped < 0:
                return at
    return best


@inlined
def _checked_object(s: State, obj: int) -> int:
    if not (0 <= obj < s.n_objects and obj == int(obj)):
        raise ParameterError("an object must be a whole number from 0 to n_objects - 1")
    return int(obj)


# Results and signals


@inlined_kernel
def set_success(s: State, i: int, success: bool) -> None:
    if not EXPERIENCE <= s.turn_stage <= RECHOOSE:
        raise SteppingError("success can be set only in experience(), reinforce() and rechoose()")
    s.success[i] = success


@inlined_kernel
def set_stayed(s: State, i: int, stayed: bool) -> None:
    if s.turn_stage != RECHOOSE:
        raise SteppingError("stayed can be set only in rechoose()")
    s.stayed[i] = stayed


@kernel
def would_succeed(s: State, i: int, o: int) -> bool:
    return world.succeeds(world.draws_for(s, EXPERIENCE), i, winning_sides(s.qualities[o]))


# Beliefs and trust


@inlined_kernel
def require_beliefs(s: State, i: int) -> None:
    if not s.is_bayesian[i]:
        raise AttributeError("a chooser with bayesian=False has no Bayesian beliefs")


@kernel
def log_odds(s: State, i: int, is_live: bool) -> Vector[np.float64]:
    require_beliefs(s, i)
    if not is_live:
        return s.shown_log_odds[i].copy()  # type: ignore[no-any-return]
    nats = np.empty((1, s.n_objects))
    store.read_log_odds(s, i, nats)
    return nats[0]  # type: ignore[no-any-return]


@kernel
def beliefs(s: State, i: int, is_live: bool) -> Vector[np.float64]:
    values = log_odds(s, i, is_live)
    for o in range(len(values)):
        values[o] = 1 / (1 + math.exp(min(-values[o], 700.0)))
    return values


@inlined_kernel
def signal_weights(s: State, i: int, is_live: bool) -> tuple[float, float]:
    """Of a stay and of a leave, in nats."""
    if is_live:
        stay, leave = trust.signal_weights(s, i)
    else:
        e0, e1 = readings.epsilon0(s, i, False), readings.epsilon1(s, i, False)
        stay = evidence.stay_weight(s.p_low, s.p_high, e0, e1)
        leave = evidence.leave_weight(s.p_low, s.p_high, e0, e1)
    return stay / NAT, leave / NAT


@inlined_kernel
def add_evidence(s: State, i: int, obj: int, nats: float) -> None:
    require_beliefs(s, i)
    o = _checked_object(s, obj)
    if not (abs(nats) <= MOST_ADDED and abs(s.added[i, o] / NAT + nats) <= MOST_ADDED):
        raise ParameterError("all nats added to one object must be within 10,000,000 of 0")
    if s.is_choosing_again:
        return
    weight = round(nats * NAT)
    s.added[i, o] += weight
    s.edits += weight + i * s.n_objects + o
    store.add_evidence(s, i, o, weight)
    if s.turn_stage == CHOOSE:  # it trusts the favourites that it finds; later steps check them
        _update_favourite(s, i)


@kernel
def _update_favourite(s: State, i: int) -> None:
    store.update_favourites(s, i, i + 1, world.draws_for(s, CHOOSE))


@kernel
def set_trust(s: State, i: int, e0: float, e1: float) -> None:
    """An e0 of NaN follows the shared one."""
    if e0 < 0 or e0 > 1 or not 0 <= e1 <= 1:
        raise ParameterError("epsilon0 and epsilon1 must be numbers in [0, 1]")
    if s.is_choosing_again:
        return
    s.epsilon0[i], s.epsilon1[i] = e0, e1
    s.edits += i + int(NAT * (math.pi * e1 + (2.0 if math.isnan(e0) else e0)))
    lo, hi = (0, s.n_choosers) if s.trust_alike else (i, i + 1)
    s.trust_alike = False
    trust.weigh_signals(s, lo, hi)


# Step 4 for one whose own rule chose: ask the rule what it would take in the next round


@inlined_kernel
def begin_choosing_again(s: State, i: int) -> None:
    s.is_choosing_again, s.intended = True, s.choice[i]
    s.turn_round, s.turn_stage = s.round + 2, CHOOSE
    s.saved_draws, s.n_draws[i] = s.n_draws[i], 0
    for column in span(0, len(s.saved_memory)):
        s.saved_memory[column] = s.memory[i, column]


@inlined_kernel
def end_choosing_again(s: State, i: int) -> None:
    s.is_choosing_again, s.stayed[i] = False, s.intended == s.choice[i]
    s.turn_round, s.turn_stage = s.round + 1, RECHOOSE
    s.n_draws[i] = s.saved_draws
    for column in span(0, len(s.saved_memory)):
        s.memory[i, column] = s.saved_memory[column]


@kernel
def choose_again(s: State, lo: int, hi: int) -> None:
    if s.signals_unread and s.round + 1 < s.max_rounds:
        return
    for i in span(lo, hi):
        s.flags[i] = s.by_own_rule[i]
    for i in flagged(s.flags, lo, hi, s.found):  # step 1, as a trial, needs neither scratch array
        address = s.rules[CHOOSE_AGAIN, s.kind_of[i]]
        if address:
            begin_choosing_again(s, int(i))
            call_address(address, s, i, i + 1, 0)
            end_choosing_again(s, int(i))


# Giving turns


@kernel
def by_kind(s: State, lo: int, hi: int, rule: int) -> None:
    """Give each stretch of choosers to its own kind's machine code."""
    addresses, first = s.rules[rule], lo
    for end in range(lo + 1, hi + 1):
        address = addresses[s.kind_of[first]]
        if end == hi or addresses[s.kind_of[end]] != address:
            if address:
                call_address(address, s, first, end, 0)
            first = end


@kernel
def show(s: State, stage: int, with_tables: bool) -> None:
    """Fix how choosers look to each other in this stage."""
    enter_stage(s, stage)
    for i in span(0, s.n_choosers):
        s.shown_choice[i] = s.choice[i]
    for i in span(0, s.n_choosers):
        s.shown_success[i] = s.success[i]
    for i in span(0, s.n_choosers):
        s.shown_stayed[i] = s.stayed[i]
    if with_tables:
        show_tables(s)


@kernel
def show_tables(s: State) -> None:
    """Each is empty unless some rule may read it."""
    for i in span(0, len(s.shown_epsilons)):
        s.shown_epsilons[i, 0], s.shown_epsilons[i, 1] = s.epsilon0[i], s.epsilon1[i]
    for i in span(0, len(s.shown_memory)):
        for column in span(0, s.memory.shape[1]):
            s.shown_memory[i, column] = s.memory[i, column]
    store.read_log_odds(s, 0, s.shown_log_odds)
