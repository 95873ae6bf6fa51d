"""A head start in some priors, a change of quality, and choosers who deviate."""

import numpy as np
from numpy.typing import NDArray

from ca_mesa.compiled.kernels import inlined
from ca_mesa.compiled.loops import span
from ca_mesa.herding import world
from ca_mesa.herding.bayesian.evidence import NAT
from ca_mesa.herding.parameters import Parameters
from ca_mesa.herding.state import State
from ca_mesa.networks.deviation import with_degrees_changed
from ca_mesa.networks.generators import network_for, shuffled
from ca_mesa.networks.network import Network

HIGH, LOW, LEADER = _BY_WORD = -1, -2, -3


def object_code(given: int | str | None) -> int:
    return (
        given
        if isinstance(given, int)
        else _BY_WORD[("high", "low", "leader").index(given or "high")]
    )


def network_of(p: Parameters) -> Network:
    network = network_for(p, p.n_choosers, p.run_seed)
    if p.deviator_k is None:
        return network
    return with_degrees_changed(network, p.n_deviators, p.deviator_k, p.run_seed)


def head_starts(p: Parameters) -> NDArray[np.int64]:
    """Each chooser's, in the units of log-odds. Empty if there are none."""
    if p.head_start is None:
        return np.zeros(0, np.int64)
    nats = np.full(p.n_choosers, p.head_start)
    if p.head_start_share is not None:
        nats[shuffled(p.n_choosers, p.run_seed)[round(p.head_start_share * p.n_choosers) :]] = 0
    return np.array(np.round(nats * NAT), np.int64)


@inlined
def _object_meant(s: State, code: int) -> int:
    """The first high or low object stands for any."""
    found = max(code, 0)
    for o in range(s.n_objects - 1, -1, -1):
        if code == LEADER:
            found = o if s.counts[o] > s.counts[found] else found
        elif code < 0 and s.is_high[o] == (code == HIGH):
            found = o
    return found


@inlined
def give_head_starts(s: State) -> None:
    s.head_start_object = _object_meant(s, s.head_start_object)
    for i in span(0, len(s.head_starts)):
        s.base[i, s.head_start_object] += s.head_starts[i] * s.is_bayesian[i]


@inlined
def change_quality_if_due(s: State) -> None:
    """Before step 1. Nobody is told."""
    if s.round + 1 == s.change_round:
        s.change_object = _object_meant(s, s.change_object)
        world.turn_quality(s, s.change_object)
