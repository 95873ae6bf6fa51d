"""How much each chooser makes of a neighbour's stay or leave, given its e0 and e1."""

import math

from ca_mesa.compiled.kernels import inlined, kernel
from ca_mesa.compiled.loops import span
from ca_mesa.herding.bayesian import evidence
from ca_mesa.herding.bayesian.state import Beliefs


@inlined
def update_shared_epsilon0(s: Beliefs, false_stay_rate: float) -> None:
    """Set this round's e0 for those who follow the trajectory or the true rate."""
    if len(s.trajectory):
        share_epsilon0(s, s.trajectory[min(s.round, len(s.trajectory) - 1)])
    else:
        share_epsilon0(s, false_stay_rate)


@kernel
def share_epsilon0(s: Beliefs, e0: float) -> None:
    if math.isnan(e0) or e0 == s.shared_epsilon0:  # with no failures, the last e0 stands
        return
    s.shared_epsilon0 = e0
    _weigh(s, 0, 1 if s.trust_alike else s.n_choosers, True)


@kernel
def weigh_signals(s: Beliefs, lo: int, hi: int) -> None:
    _weigh(s, lo, hi, False)


@inlined
def _weigh(s: Beliefs, lo: int, hi: int, only_followers: bool) -> None:
    """Logarithms are dear, so reuse the weights along a stretch of like choosers."""
    last_e0 = last_e1 = math.nan
    stay = leave = 0
    for i in span(lo, hi):
        if only_followers and not math.isnan(s.epsilon0[i]):
            continue
        e0, e1 = epsilon0_in_use(s, i), s.epsilon1[i]
        if e0 != last_e0 or e1 != last_e1:
            stay = evidence.stay_weight(s.p_low, s.p_high, e0, e1)
            leave = evidence.leave_weight(s.p_low, s.p_high, e0, e1)
            last_e0, last_e1 = e0, e1
        s.stay_weight[i], s.leave_weight[i] = stay, leave


@inlined
def signal_weights(s: Beliefs, i: int) -> tuple[int, int]:
    """Of a stay, and of a leave."""
    like = 0 if s.trust_alike else int(i)
    return s.stay_weight[like], s.leave_weight[like]


@inlined
def epsilon0_in_use(s: Beliefs, i: int) -> float:
    return s.shared_epsilon0 if math.isnan(s.epsilon0[i]) else s.epsilon0[i]


@inlined
def mean_epsilon0(s: Beliefs) -> float:
    if s.trust_alike:
        return epsilon0_in_use(s, 0)
    total = 0.0
    for i in span(0, s.n_choosers):
        total += epsilon0_in_use(s, i)
    return total / s.n_choosers
