"""From checked parameters to the state before round 1."""

import numpy as np
from numpy.typing import NDArray

from ca_mesa.compiled.draws import below, stream
from ca_mesa.compiled.kernels import inlined, long_kernel
from ca_mesa.compiled.loops import FLAG_BLOCK, span
from ca_mesa.herding import beliefs, evidence, interventions, news, stages, trust
from ca_mesa.herding.parameters import USUAL_CERTAINTY, Parameters, PerChooser
from ca_mesa.herding.state import CHOOSE, SET_UP, State
from ca_mesa.networks.network import Network


def initial_state(
    p: Parameters, network: Network, *, explainable: bool = False, measured_rounds: int = 1
) -> State:
    n, table = p.n_choosers, (p.n_choosers, p.n_objects)
    record = table if explainable else (0, 0)
    epsilon0, epsilon1 = _epsilons(p)
    alike = (
        not any(isinstance(e, tuple) for e in (epsilon0, epsilon1)) and p.deviator_epsilon0 is None
    )
    own_epsilon0 = _per_chooser(epsilon0, n)
    if p.deviator_epsilon0 is not None:
        own_epsilon0[: p.n_deviators] = p.deviator_epsilon0
    prior = evidence.log_odds_of(p.n_high / p.n_objects)
    shapes = {
        "crowd": table,
        "tries": record,
        "successes": record,
        "is_high": p.n_objects,
        "counts": p.n_objects,
        "tied": p.n_objects + 1,
        "high_objects": p.n_objects + 1,
        "inbox": network.n_links,
        "measured": measured_rounds,
        "measured_shares": (measured_rounds, p.n_objects),
        "flags": n + FLAG_BLOCK,
    }
    state = State(
        lambda name: shapes.get(name, n),
        seed=p.run_seed,
        n_choosers=n,
        n_objects=p.n_objects,
        n_high=p.n_high,
        head_starts=interventions.head_starts(p),
        head_start_object=interventions.object_code(p.head_start_object),
        change_round=p.change_round or 0,
        change_object=interventions.object_code(p.change_object),
        n_deviators=p.n_deviators,
        p_low=p.p_low,
        p_high=p.p_high,
        prior=prior,
        sure_at=evidence.log_odds_of(p.certainty or USUAL_CERTAINTY),
        stops_when_sure=p.certainty is not None,
        max_rounds=p.max_rounds,
        trajectory=() if p.epsilon0_trajectory is None else p.epsilon0_trajectory,
        epsilon0=own_epsilon0,
        epsilon1=_per_chooser(epsilon1, n),
        trust_alike=alike,
        false_stay_rate=np.nan,
        watcher_starts=network.watchers.starts,
        watchers=network.watchers.nodes,
        inbox_starts=network.watched.starts,
        base=np.full(table, prior),
        stayed=np.ones(n, bool),
    )
    _set_up(state)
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


@long_kernel
def _set_up(s: State) -> None:
    everyone = s.n_choosers
    s.success_weight = evidence.success_weight(s.p_low, s.p_high)
    s.failure_weight = evidence.failure_weight(s.p_low, s.p_high)
    trust.weigh_signals(s, 0, everyone)
    _draw_qualities(s)
    interventions.give_head_starts(s)
    # The zeroed arrays put everyone on object 0, with a tie to break.
    s.counts[0] = everyone
    s.n_on_low = 0 if s.is_high[0] else everyone
    beliefs.update_favourites(s, 0, everyone, stages.draws_for(s, CHOOSE))
    for i in span(0, everyone):
        stages.move(s, i, s.favourite[i])
    news.count_crowds(s)
    news.empty_inboxes(s)


@inlined
def _draw_qualities(s: State) -> None:
    """Selection sampling: each set of high objects is equally likely."""
    draws, wanted = stream(s.seed, 0, SET_UP), s.n_high
    for o in range(s.n_objects):
        if below(draws, o, s.n_objects - o) < wanted:
            wanted -= 1
            s.is_high[o] = True
    interventions.list_high_objects(s)
