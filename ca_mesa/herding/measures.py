"""What is counted in every round, and the measures that are worked out from it on request."""

import math

import numpy as np

from ca_mesa.compiled.casts import int32
from ca_mesa.compiled.kernels import inlined, kernel
from ca_mesa.compiled.loops import flagged, span
from ca_mesa.compiled.progress import next_row
from ca_mesa.compiled.structs import Table
from ca_mesa.herding import confidence
from ca_mesa.herding.bayesian import trust
from ca_mesa.herding.state import State
from ca_mesa.herding.world import FULL_REGRET


@inlined
def counted_on(s: State, i: int) -> int:
    return s.choice[i] if s.by_own_rule[i] else s.favourite[i]  # type: ignore[no-any-return]


@inlined
def count_shares(s: State) -> None:
    for o in span(0, s.n_objects):
        s.counts[o] = s.favoured[o] if s.has_store else s.takers[o]
    if s.has_store and s.has_own_rules:
        for i in span(0, s.n_choosers):
            s.flags[i] = s.by_own_rule[i] & (s.choice[i] != s.favourite[i])
        for i in flagged(s.flags, 0, s.n_choosers, s.found):
            s.counts[s.favourite[i]] -= 1
            s.counts[s.choice[i]] += 1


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
    s.total_regret += s.present_regret / FULL_REGRET


@inlined
def tally_shares(s: State) -> None:
    largest = 0
    if s.has_own_rules:
        count_shares(s)
        for o in span(0, s.n_objects):
            largest = max(largest, s.counts[o] * (not s.is_high[o]))
    else:  # the same in one pass: Bayesians took what the last round counted them on
        for o in span(0, s.n_objects):
            s.totals[o] += s.counts[o]
            s.counts[o] = count = s.favoured[o]
            largest = max(largest, 0 if s.is_high[o] else count)
    s.peak_low_count = max(s.peak_low_count, largest)
    s.low_majority_rounds += int(2 * largest > s.n_choosers)


@kernel
def measure(s: State) -> None:
    """Write the measures of the round just finished into the next row of ``s.measured``."""
    n, row = s.n_choosers, next_row(s, len(s.measured))
    out = s.measured[row]
    _sort_by_popularity(s)
    n_on_high, out["gini"] = _total_and_gini(s, True)
    _, out["gini_all"] = _total_and_gini(s, False)
    out["quality_correlation"] = _quality_correlation(s)
    out["round"] = s.round
    out["search_cost"] = _search_cost(s, s.n_successes, 1) if s.round else math.nan
    out["total_search_cost"] = _search_cost(s, s.total_successes, s.round)
    out["expected_search_cost"] = s.present_regret / FULL_REGRET / n
    out["total_expected_search_cost"] = s.total_regret / n
    out["share_high"] = n_on_high / n
    out["epsilon0"] = trust.mean_epsilon0(s) if s.uses_trust else math.nan
    out["false_stay_rate"] = s.false_stay_rate
    out["peak_low_share"] = s.peak_low_count / n
    out["low_majority_rounds"] = s.low_majority_rounds
    out["all_high"] = n_on_high == n
    out["all_low"] = n_on_high == 0
    out["converged"] = s.stopped
    top, squares = 0, 0.0
    for o in span(0, s.n_objects):
        s.measured_shares[row, o] = s.counts[o] / n
        top = max(top, s.counts[o])
        squares += s.measured_shares[row, o] ** 2
    out["top_share"], out["concentration"] = top / n, squares
    out["local_concentration"] = _local_concentration(s)
    out["deviator_cost"], out["others_cost"] = _costs_by_group(s)
    if not s.skips_confidence:
        out["mean_confidence"], out["sure_but_wrong"] = confidence.mean_and_share_wrong(s)


@inlined
def _local_concentration(s: State) -> float:
    agreeing = 0
    if not s.has_own_rules:
        for i in span(0, s.n_choosers):
            agreeing += s.favourite_crowd[i]
    elif s.has_store:
        for i in span(0, s.n_choosers):
            agreeing += s.crowd[i, counted_on(s, i)]
    else:
        for i in span(0, s.n_choosers):
            for link in span(s.watched_starts[i], s.watched_starts[i + 1]):
                agreeing += s.choice[s.watched[link]] == s.choice[i]
    return agreeing / len(s.watched) if len(s.watched) else math.nan


@inlined
def _costs_by_group(s: State) -> tuple[float, float]:
    theirs, n_others = 0.0, s.n_choosers - s.n_deviators
    for i in span(0, s.n_deviators):
        theirs += _cost_of(s, i)
    deviators = theirs / s.n_deviators if s.n_deviators else math.nan
    return deviators, (s.total_regret - theirs) / n_others if n_others else math.nan


@inlined
def _search_cost(s: State, n_successes: int, n_rounds: int) -> float:
    """Equation 5, summed over rounds."""
    gap = s.best_quality - s.worst_quality
    return (n_rounds * s.best_quality - n_successes / s.n_choosers) / gap if gap else math.nan


@inlined
def _sort_by_popularity(s: State) -> None:
    """Shell's sort, since last round's order is nearly right."""
    order, gap = s.by_popularity, max(1, s.n_objects // 16)
    while gap:
        for start in range(gap, s.n_objects):
            at = start
            while at >= gap and s.counts[order[at - gap]] > s.counts[order[at]]:
                order[at - gap], order[at] = order[at], order[at - gap]
                at -= gap
        gap = (gap + 1) // 3


@inlined
def _total_and_gini(s: State, only_high: bool) -> tuple[int, float]:
    n = total = weighted = 0
    for o in s.by_popularity:
        if s.is_high[o] or not only_high:
            n += 1
            total += s.counts[o]
            weighted += (2 * n - 1) * s.counts[o]
    return total, (weighted - n * total) / (n * total) if total else math.nan


@inlined
def _quality_correlation(s: State) -> float:
    """Spearman's, in which equal shares have their mean rank."""
    order, n, first = s.by_popularity, s.n_objects, 0
    products = share_squares = quality_sum = quality_squares = 0
    for end in range(1, n + 1):
        if end == n or s.counts[order[end]] != s.counts[order[first]]:
            rank = first + end - n  # doubled, and from the middle
            for at in span(first, end):
                quality = s.quality_rank[order[at]]
                products += rank * quality
                share_squares += rank * rank
                quality_sum += quality
                quality_squares += quality * quality
            first = end
    scale = math.sqrt(share_squares * ((n * quality_squares - quality_sum**2) / n))
    return min(max(products / scale, -1.0), 1.0) if scale else math.nan


@kernel
def by_kind(s: State, out: Table[np.float64]) -> None:
    """A row per kind: how many choosers, their share on high objects, and their mean cost."""
    for i in span(0, s.n_choosers):
        row = out[s.kind_of[i]]
        row[0] += 1
        row[1] += s.is_high[counted_on(s, i)]
        row[2] += _cost_of(s, i)
    for row in out:
        row[1], row[2] = row[1] / row[0], row[2] / row[0]


@inlined
def _cost_of(s: State, i: int) -> float:
    return (s.regret_so_far[i] + s.round * s.regret[s.choice[i]]) / FULL_REGRET  # type: ignore[no-any-return]
