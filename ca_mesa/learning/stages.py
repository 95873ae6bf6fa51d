"""A round's three steps, each for the learners numbered from ``lo`` up to ``hi``."""

from typing import Any

from ca_mesa.compiled.casts import int64, uint32
from ca_mesa.compiled.draws import COIN_SIDES, coin, stream
from ca_mesa.compiled.kernels import inlined, kernel
from ca_mesa.compiled.loops import first, frozen, span
from ca_mesa.learning import dispatch, meetings
from ca_mesa.learning.meetings import role_of
from ca_mesa.learning.rules import Lesson
from ca_mesa.learning.state import CHOOSE, NETWORK, PLAY, State


@kernel
def choose(s: State, lo: int, hi: int) -> None:
    """Step 1: draw an action by its chance."""
    if s.width == 2:  # the usual case, in which the compiler can unroll the loops over actions
        _choose(s, lo, hi, 2)
    else:
        _choose(s, lo, hi, s.width)


@inlined
def _choose(s: State, lo: int, hi: int, width: int) -> None:
    draws = stream(s.seed, s.round + 1, CHOOSE)
    for i in span(lo, hi):
        left, action = coin(draws, i) / COIN_SIDES, 0
        for a in span(0, width - 1):
            left -= s.chances[i, a]
            action += left >= 0
        s.choice[i] = action


@kernel
def play(s: State, lo: int, hi: int) -> None:
    """Step 2: get that action's payoff."""
    for i in span(lo, hi):
        s.payoff[i] = s.outlooks[s.outlook[i], s.choice[i]]
    if s.is_infinite:
        for i in span(lo, hi):
            s.payoff[i] = 0
            for a in span(0, s.width):
                s.payoff[i] += s.chances[i, a] * s.outlooks[s.outlook[i], a]
    elif s.is_lottery:
        draws = stream(s.seed, s.round + 1, PLAY)
        for i in span(lo, hi):
            s.payoff[i] = _wins(s, draws, i, s.choice[i])


@inlined
def _wins(s: State, draws: Any, i: int, a: int) -> bool:
    return bool(coin(draws, int64(i) * s.width + int64(a)) < s.outlooks[0, a] * COIN_SIDES)


@inlined
def learn(s: State, lo: int, hi: int, rule: Any) -> None:
    """Step 3: apply the rule."""
    if s.width == 2 and s.matching != NETWORK and not s.is_lottery:
        for i in span(lo, hi):
            _learn(s, i, rule, 2, s.outlooks[s.outlook[i]])
        return
    draws = stream(s.seed, s.round + 1, PLAY)
    for i in span(lo, hi):
        payoffs = s.outlooks[s.outlook[i]]
        if s.is_lottery and s.sees_foregone:
            payoffs = s.scratch
            for a in span(0, s.width):
                payoffs[a] = _wins(s, draws, i, a)
        if s.is_social and s.matching == NETWORK:
            meetings.gather_local_earnings(s, i)
        _learn(s, i, rule, s.n_actions[role_of(s, i)], payoffs)


@inlined
def _learn(s: State, i: int, rule: Any, n_actions: int, payoffs: Any) -> None:
    role, weights = role_of(s, i), first(s.weights[i], n_actions)
    seen = frozen(first(payoffs, n_actions)), frozen(first(s.earnings[role], n_actions))
    lesson = Lesson(
        s.round + 1, uint32(s.choice[i]), s.payoff[i], s.memory[i], s.least[role], *seen
    )
    s.memory[i] = dispatch.learn(rule, weights, lesson)
    s.is_faulty |= not weigh_chances(rule, weights, s.chances[i])


@inlined
def weigh_chances(rule: Any, weights: Any, chances: Any) -> bool:
    """Returns whether the rule's odds made sense."""
    heaviest, total, least = weights[0], 0.0, 0.0
    for a in span(1, len(weights)):
        heaviest = max(heaviest, weights[a])
    for a in span(0, len(weights)):
        chances[a] = dispatch.odds(rule, weights[a], heaviest)
        total += chances[a]
        least = min(least, chances[a])
    for a in span(0, len(weights)):
        chances[a] /= total
    return (least >= 0) & (total > 0) & (total < 1e308)


@kernel
def reweigh(s: State, i: int, rule: Any) -> bool:
    """After a learner's weights were set by hand."""
    return weigh_chances(rule, s.weights[i, : s.n_actions[role_of(s, i)]], s.chances[i])
