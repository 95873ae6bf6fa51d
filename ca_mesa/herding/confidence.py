"""How sure choosers are. Only those who have beliefs count."""

import math

import numpy as np

from ca_mesa.compiled.kernels import inlined
from ca_mesa.compiled.loops import flagged, span
from ca_mesa.herding.bayesian import store
from ca_mesa.herding.bayesian.evidence import NAT
from ca_mesa.herding.state import ABSENT, State

_LN_2 = math.log(2)
_TAYLOR = tuple(1 / math.factorial(n) for n in range(13, -1, -1))
_MARGIN = 2.0**-51  # for each nat and four more: at least twice the error of _nearly_exp


@inlined
def everyone_is_sure(s: State) -> bool:
    """Ask last round's unsure chooser first: it usually still is."""
    i = s.last_unsure
    for _ in range(s.n_choosers):
        if s.is_bayesian[i]:
            is_unsure = store.log_odds(s, i, s.favourite[i]) < s.sure_at
        else:
            is_unsure = _own_confidence(s, i) < s.certainty
        if is_unsure:
            s.last_unsure = i
            return False
        i = i + 1 if i + 1 < s.n_choosers else 0
    return True


@inlined
def _own_confidence(s: State, i: int) -> float:
    column = s.confidence_column[s.kind_of[i]]
    return math.nan if column == ABSENT else s.memory[i, column]


@inlined
def mean_and_share_wrong(s: State) -> tuple[float, float]:
    """The mean highest belief, and the share who are sure of the low object that they are on."""
    n_wrong, beliefs = 0, s.highest_belief
    for i in span(0, len(s.favourite)):
        on = s.favourite[i]
        belief = store.log_odds(s, i, on)
        beliefs[i] = belief / NAT
        if s.has_own_rules and s.by_own_rule[i]:
            on = s.choice[i]
            belief = store.log_odds(s, i, on)
        if not s.is_high[on]:
            n_wrong += (belief >= s.sure_at) & s.is_bayesian[i]
    _as_probabilities(s, len(s.favourite))
    n_believers = s.n_choosers
    for i in span(0, s.n_choosers * s.has_own_rules):
        if not s.is_bayesian[i]:
            own = _own_confidence(s, i)
            beliefs[i] = 0 if math.isnan(own) else own
            n_believers -= math.isnan(own)
            n_wrong += (own >= s.certainty) & (not s.is_high[s.choice[i]])
    total = 0.0
    for i in span(0, s.n_choosers):
        total += beliefs[i]
    return (total / n_believers, n_wrong / n_believers) if n_believers else (math.nan, math.nan)


@inlined
def _as_probabilities(s: State, n: int) -> None:
    """Each becomes 1 / (1 + exp(-nats)), to the bit.

    The library's exp would take longer than the round. Adding 1 usually rounds away the error of
    a quicker one, so the library is called only where it might not.
    """
    values = s.highest_belief
    for i in span(0, n):
        nats = min(max(values[i], 0.0), 40.0)
        odds, margin = _nearly_exp(-nats), (nats + 4) * _MARGIN
        low, high = 1 + odds * (1 - margin), 1 + odds * (1 + margin)
        s.flags[i] = low != high
        values[i] = values[i] if low != high else 1 / low
    for i in flagged(s.flags, 0, n, s.found):
        values[i] = 1 / (1 + math.exp(min(-values[i], 700.0)))


@inlined
def _nearly_exp(x: float) -> float:
    """For x from -40 to 0, in operations that vectorise."""
    halvings = np.int32(0.5 - x * (1 / _LN_2))
    rest, total = x + halvings * _LN_2, 0.0
    for term in _TAYLOR:
        total = total * rest + term
    return total * np.int64((1023 - int(halvings)) << 52).view(np.float64)
