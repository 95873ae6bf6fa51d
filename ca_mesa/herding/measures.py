"""What is counted in every round, and the measures that are worked out from it on request."""

import math

from ca_mesa.compiled.casts import int32
from ca_mesa.compiled.kernels import inlined, kernel
from ca_mesa.compiled.loops import span
from ca_mesa.herding import beliefs, trust
from ca_mesa.herding.evidence import NAT
from ca_mesa.herding.state import State


@inlined
def tally_experiences(s: State) -> None:
    n_successes = n_false_stayers = int32(0)
    for i in span(0, s.n_choosers):
        n_successes = int32(n_successes + s.success[i])
        n_false_stayers = int32(n_false_stayers + (s.stayed[i] & (not s.success[i])))
    n_failures = s.n_choosers - n_successes
    s.false_stay_rate = n_false_stayers / n_failures if n_failures else math.nan
    s.n_successes = n_successes
    s.total_successes += s.n_successes
    s.total_on_low += s.n_on_low


@inlined
def tally_herding(s: State) -> None:
    largest = int32(0)
    for o in span(0, s.n_objects):
        largest = max(largest, int32(s.counts[o] * (not s.is_high[o])))
    s.peak_low_count = max(s.peak_low_count, int(largest))
    s.low_majority_rounds += int(2 * largest > s.n_choosers)


@inlined
def everyone_is_sure(s: State) -> bool:
    """Ask last round's unsure chooser first: it usually still is."""
    i = s.last_unsure
    for _ in range(s.n_choosers):
        if beliefs.log_odds(s, i, s.favourite[i]) < s.sure_at:
            s.last_unsure = i
            return False
        i = i + 1 if i + 1 < s.n_choosers else 0
    return True


@kernel
def measure(s: State, row: int, with_confidence: bool) -> None:
    """Write the measures of the round just finished into a row of ``s.measured``."""
    n, out = s.n_choosers, s.measured[row]
    n_on_high, out["gini"] = _total_and_gini_of_high_objects(s)
    out["round"] = s.round
    out["search_cost"] = _search_cost(s, s.n_successes, 1) if s.round else math.nan
    out["total_search_cost"] = _search_cost(s, s.total_successes, s.round)
    out["expected_search_cost"] = s.n_on_low / n
    out["total_expected_search_cost"] = s.total_on_low / n
    out["share_high"] = n_on_high / n
    out["epsilon0"] = trust.mean_epsilon0(s)
    out["false_stay_rate"] = s.false_stay_rate
    out["peak_low_share"] = s.peak_low_count / n
    out["low_majority_rounds"] = s.low_majority_rounds
    out["all_high"] = n_on_high == n
    out["all_low"] = n_on_high == 0
    out["converged"] = s.converged
    top, squares = 0, 0.0
    for o in span(0, s.n_objects):
        s.measured_shares[row, o] = s.counts[o] / n
        top = max(top, s.counts[o])
        squares += s.measured_shares[row, o] ** 2
    out["top_share"], out["concentration"] = top / n, squares
    out["local_concentration"] = _local_concentration(s)
    out["deviator_cost"], out["others_cost"] = _costs_by_group(s)
    if with_confidence:
        out["mean_confidence"], out["sure_but_wrong"] = _confidence(s)


@inlined
def _local_concentration(s: State) -> float:
    agreeing = 0
    for i in span(0, s.n_choosers):
        agreeing += s.favourite_crowd[i]
    return agreeing / len(s.watchers) if len(s.watchers) else math.nan


@inlined
def _costs_by_group(s: State) -> tuple[float, float]:
    theirs, n_others = 0, s.n_choosers - s.n_deviators
    for i in span(0, s.n_deviators):
        theirs += s.low_rounds[i] + s.round * (not s.is_high[s.choice[i]])
    deviators = theirs / s.n_deviators if s.n_deviators else math.nan
    return deviators, (s.total_on_low - theirs) / n_others if n_others else math.nan


@inlined
def _search_cost(s: State, n_successes: int, n_rounds: int) -> float:
    """Equation 5, summed over rounds."""
    return (n_rounds * s.p_high - n_successes / s.n_choosers) / (s.p_high - s.p_low)


@inlined
def _total_and_gini_of_high_objects(s: State) -> tuple[int, float]:
    order, n_high = s.high_objects, s.n_high
    for start in range(1, n_high):  # insertion sort, since last round's order is nearly right
        at = start
        while at and s.counts[order[at - 1]] > s.counts[order[at]]:
            order[at - 1], order[at] = order[at], order[at - 1]
            at -= 1
    total = spread = 0
    for rank in range(n_high):
        count = int(s.counts[order[rank]])
        total += count
        spread += (2 * rank + 1 - n_high) * count
    return total, spread / (n_high * total) if total else math.nan


@inlined
def _confidence(s: State) -> tuple[float, float]:
    """The mean belief in one's favourite, and the share who are sure of a low object."""
    total, n_wrong = 0.0, 0
    for i in span(0, s.n_choosers):
        belief = beliefs.log_odds(s, i, s.favourite[i])
        total += 1 / (1 + math.exp(min(-belief / NAT, 700.0)))
        n_wrong += (belief >= s.sure_at) & (not s.is_high[s.favourite[i]])
    return total / s.n_choosers, n_wrong / s.n_choosers
