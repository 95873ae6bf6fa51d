"""From checked parameters to the state before round 1."""

import numpy as np
from numpy.typing import NDArray

from ca_mesa.compiled.draws import below
from ca_mesa.compiled.kernels import direct, inlined, kernel, long_kernel
from ca_mesa.compiled.loops import FLAG_BLOCK, span
from ca_mesa.herding import interventions, measures, world
from ca_mesa.herding.acts import N_RULES
from ca_mesa.herding.bayesian import evidence, news, store, trust
from ca_mesa.herding.parameters import USUAL_CERTAINTY, Parameters, PerChooser
from ca_mesa.herding.state import State
from ca_mesa.herding.world import CHOOSE
from ca_mesa.networks.network import Network


def initial_state(
    p: Parameters, network: Network, is_bayesian: NDArray[np.bool_], *, explainable: bool
) -> State:
    """With everyone on a first object, and no memory of their own yet."""
    n, kinds = p.n_choosers, p.kinds
    n_believers = n * any(kind.is_bayesian for kind in kinds)
    epsilon0, epsilon1 = _epsilons(p)
    alike = (
        not any(isinstance(e, tuple) for e in (epsilon0, epsilon1)) and p.deviator_epsilon0 is None
    )
    own_epsilon0 = _per_chooser(epsilon0, n)
    if p.deviator_epsilon0 is not None:
        own_epsilon0[: p.n_deviators] = p.deviator_epsilon0
    sizes = {
        "agents": n,
        "flags": n + FLAG_BLOCK,
        "objects": p.n_objects,
        "objects and one": p.n_objects + 1,
        "believers": n_believers,
        "explained": n_believers * explainable,
        "inbox": network.n_links * bool(n_believers),
        "rows": 1,
        "kinds": 1,
        "rules": N_RULES,
        "two": 2,
    }
    unused = ("memory", "adders", "trust shown", "memory shown", "beliefs shown", "replayed")
    certainty = p.certainty or USUAL_CERTAINTY
    state = State(
        sizes | dict.fromkeys(unused, 0),
        seed=p.run_seed,
        n_choosers=n,
        n_objects=p.n_objects,
        best_quality=max(p.qualities or [p.p_high]),
        worst_quality=min(p.qualities or [p.p_low]),
        watched_starts=network.watched.starts,
        watched=network.watched.nodes,
        watcher_starts=network.watchers.starts,
        watchers=network.watchers.nodes,
        n_high=p.n_high,
        p_low=p.p_low,
        p_high=p.p_high,
        trajectory=() if p.epsilon0_trajectory is None else p.epsilon0_trajectory,
        epsilon0=own_epsilon0,
        epsilon1=_per_chooser(epsilon1, n),
        trust_alike=alike,
        has_store=bool(n_believers),
        is_bayesian=is_bayesian,
        certainty=certainty,
        stops_when_sure=p.certainty is not None,
        head_starts=interventions.head_starts(p),
        head_start_object=interventions.object_code(p.head_start_object),
        change_round=p.change_round or 0,
        change_object=interventions.object_code(p.change_object),
        n_deviators=p.n_deviators,
        columns=(),
        false_stay_rate=np.nan,
    )
    if p.qualities:
        state.qualities[:], state.quality_rank[:] = p.qualities, _ranks(np.array(p.qualities))
    direct(_set_up)(state, p.qualities is None)
    return state


def _epsilons(p: Parameters) -> tuple[PerChooser, PerChooser]:
    """e0 and e1 in each scenario. An e0 of None is set anew in every round."""
    match p.rationality:
        case "optimal":
            return None, 0.0
        case "common":
            return p.epsilon, 0.0
        case "private":
            return p.epsilon, p.epsilon
    return p.epsilon0, p.epsilon1 or 0.0


def _per_chooser(value: PerChooser, n_choosers: int) -> NDArray[np.float64]:
    return np.full(n_choosers, np.array(value, float))  # None becomes NaN


def _ranks(values: NDArray[np.float64]) -> NDArray[np.int64]:
    """Equal values have their mean rank, scaled to the least whole numbers."""
    order = np.sort(values)
    ranks = np.searchsorted(order, values) + np.searchsorted(order, values, "right")
    ranks -= ranks.min()
    return np.asarray(ranks // (np.gcd.reduce(ranks) or 1))


@long_kernel
def _set_up(s: State, draws_qualities: bool) -> None:
    s.prior = evidence.log_odds_of(s.n_high / s.n_objects)
    s.sure_at = evidence.log_odds_of(s.certainty)
    s.success_weight = evidence.success_weight(s.p_low, s.p_high)
    s.failure_weight = evidence.failure_weight(s.p_low, s.p_high)
    trust.weigh_signals(s, 0, s.n_choosers)
    if draws_qualities:
        world.draw_qualities(s, s.n_high)
    for o in span(0, s.n_objects):
        world.follow_quality(s, o)
        s.by_popularity[o] = o
    if s.has_store:
        _set_priors(s)
    # The zeroed arrays put everyone on object 0.
    s.takers[0], s.present_regret = s.n_choosers, s.n_choosers * s.regret[0]
    draws = world.draws_for(s, CHOOSE)
    for i in span(0, s.n_choosers):
        world.move(s, i, s.favourite[i] if s.has_store else below(draws, i, s.n_objects))
        s.by_own_rule[i], s.stayed[i] = not s.is_bayesian[i], True
    if s.has_store:
        news.count_crowds(s)
        news.empty_inboxes(s)
    measures.count_shares(s)


@inlined
def _set_priors(s: State) -> None:
    for i in span(0, s.n_choosers):
        for o in span(0, s.n_objects):
            s.base[i, o] = s.prior
    interventions.give_head_starts(s)
    s.favoured[0] = s.n_choosers
    store.update_favourites(s, 0, s.n_choosers, world.draws_for(s, CHOOSE))


@kernel
def settle(s: State) -> None:
    """After choosers' own ``start``, which may have moved them."""
    if s.has_store:
        news.show_moves(s)
    measures.count_shares(s)
