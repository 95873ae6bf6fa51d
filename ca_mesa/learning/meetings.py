"""Who meets whom, and so what each action would pay each learner."""

from typing import Any

from ca_mesa.compiled.casts import uint32
from ca_mesa.compiled.draws import COIN_SIDES, coin, stream
from ca_mesa.compiled.kernels import inlined, kernel
from ca_mesa.compiled.loops import span
from ca_mesa.learning.state import ALL, LEARN, NETWORK, RANDOM, State


@inlined
def role_of(s: State, i: int) -> int:
    return uint32(i) & uint32(s.n_roles - 1)


@inlined
def neighbours(s: State, i: int) -> Any:
    return s.watched[s.watched_starts[i] : s.watched_starts[i + 1]]


@kernel
def meet(s: State) -> None:
    """Between choosing and playing. Alternatives have one outlook, which never changes."""
    if s.is_social or s.matching == ALL or not s.has_opponents:
        _count_choices(s)
    if not s.has_opponents:
        on_best = 0.0
        for pair in s.efficient:
            on_best += s.counts[0, pair[0]]
        s.total_off_best += 1 - on_best / s.n_learners
        return
    if s.is_infinite:
        _meet_the_population(s)
    elif s.matching == ALL:
        _meet_everyone(s)
    elif s.matching == NETWORK:
        _meet_neighbours(s)
    else:
        if s.matching == RANDOM:
            _shuffle_seats(s)
        for place in span(0, s.n_learners // 2):
            i, j = s.seating[2 * place], s.seating[2 * place + 1]
            s.outlook[i], s.outlook[j] = s.choice[j], (s.n_roles - 1) * s.width + s.choice[i]


@inlined
def _count_choices(s: State) -> None:
    for role in span(0, s.n_roles):
        for a in span(0, s.width):
            s.counts[role, a] = s.chances[role, a] if s.is_infinite else 0
    for i in span(0, 0 if s.is_infinite else s.n_learners):
        s.counts[role_of(s, i), s.choice[i]] += 1


@inlined
def _shuffle_seats(s: State) -> None:
    """Fisher and Yates, within each role. The key is one that no stage draws on."""
    draws, stride = stream(s.seed, s.round + 1, LEARN), s.n_roles
    for place in span(0, s.n_learners):
        n_earlier = uint32(place) >> uint32(stride - 1)
        other = int(coin(draws, place) / COIN_SIDES * (n_earlier + 1)) * stride
        other = uint32(other + role_of(s, place))
        s.seating[place], s.seating[other] = s.seating[other], s.seating[place]


@inlined
def _meet_the_population(s: State) -> None:
    """A group of N holds N x share players of each action, the learner among them."""
    for role in range(s.n_roles):
        for b in span(0, s.width):
            s.scratch[b] = s.group_size * s.counts[s.n_roles - 1 - role, b]
        _weigh_up(s, role, role, s.group_size, 0)
        s.outlook[role] = role


@inlined
def _meet_everyone(s: State) -> None:
    is_one_population = s.n_roles == 1
    for role in range(s.n_roles):
        for a in range(s.width):
            if s.counts[role, a]:
                for b in range(s.width):
                    s.scratch[b] = s.counts[s.n_roles - 1 - role, b] - (
                        is_one_population and a == b
                    )
                n_others = s.n_learners // s.n_roles - is_one_population
                _weigh_up(s, role * s.width + a, role, n_others, 1)
    for i in span(0, s.n_learners):
        s.outlook[i] = role_of(s, i) * s.width + s.choice[i]


@inlined
def _meet_neighbours(s: State) -> None:
    for i in span(0, s.n_learners):
        n_others, total = len(neighbours(s, i)), 0.0
        for j in neighbours(s, i):
            total += s.spillover[s.choice[j]]
        for a in span(0, s.width):
            earned = 0.0 if n_others else s.table[0, a]
            for j in neighbours(s, i):
                earned += s.table[s.choice[j], a]
            s.outlooks[i, a] = earned / max(1, n_others) + s.spillover[a] + total
        s.outlook[i] = i


@inlined
def _weigh_up(s: State, row: int, role: int, n_others: int, own_spillover: int) -> None:
    """Each action's mean payoff against the others that ``scratch`` counts, plus spillover."""
    for a in span(0, s.width):
        earned, spilt = 0.0, own_spillover * s.spillover[a]
        for b in range(s.width):
            earned += s.scratch[b] * s.table[role * s.width + b, a]
            spilt += s.scratch[b] * s.spillover[b]
        s.outlooks[row, a] = earned / n_others + spilt


@kernel
def share_results(s: State) -> None:
    """Between playing and learning: what each action's players earned in all."""
    total = 0.0
    for i in span(0, s.n_learners):
        total += s.payoff[i]
    s.mean_payoff = total / s.n_learners
    if not s.is_social or s.matching == NETWORK:
        return
    for role in span(0, s.n_roles):
        for a in span(0, s.width):
            expected = s.counts[role, a] * s.outlooks[s.outlook[role], a]
            s.earnings[role, a] = expected if s.is_infinite else 0
    for i in span(0, 0 if s.is_infinite else s.n_learners):
        s.earnings[role_of(s, i), s.choice[i]] += s.payoff[i]
    for role in span(0, s.n_roles):
        _count_instead_if_nothing(s.earnings[role], s.counts[role])


@inlined
def _count_instead_if_nothing(earnings: Any, counts: Any) -> None:
    """When nobody earns anything the replicator is 0/0, and popularity alone decides."""
    for a in span(0, len(earnings)):
        if earnings[a]:
            return
    for a in span(0, len(earnings)):
        earnings[a] = counts[a]


@inlined
def gather_local_earnings(s: State, i: int) -> None:
    """On a network a learner sees itself and its neighbours."""
    for a in span(0, s.width):
        s.earnings[0, a] = s.counts[0, a] = 0
    s.earnings[0, s.choice[i]], s.counts[0, s.choice[i]] = s.payoff[i], 1
    for j in neighbours(s, i):
        s.earnings[0, s.choice[j]] += s.payoff[j]
        s.counts[0, s.choice[j]] += 1
    _count_instead_if_nothing(s.earnings[0], s.counts[0])
