"""Baseline: each rule of the library as direct compiled loops, in the paper's world.

Each plays some rounds on a table of neighbours, and returns how often each object was taken.
None does work that its rule does not need: copiers never try their object, for example.
"""

import numba
import numpy as np

from benchmarks.baselines.plain_compiled import (
    CHOOSERS,
    FAILURE,
    HIGH,
    OBJECTS,
    P_HIGH,
    P_LOW,
    SUCCESS,
    best,
)

compiled = numba.njit(error_model="numpy")
inlined = numba.njit(error_model="numpy", inline="always")


@inlined
def succeeds(o):
    return np.random.random() < (P_HIGH if o < HIGH else P_LOW)


@inlined
def bayes(prior, if_high, if_low):
    return if_high * prior / (if_high * prior + if_low * (1 - prior))


@inlined
def after_result(prior, success):
    return bayes(prior, P_HIGH, P_LOW) if success else bayes(prior, 1 - P_HIGH, 1 - P_LOW)


@inlined
def observe(nats, neighbours, choice, stayed, e):
    stay = np.log((e * (1 - P_HIGH) + P_HIGH) / (e * (1 - P_LOW) + P_LOW))
    for i in range(CHOOSERS):
        for n in range(neighbours.shape[1]):
            j = neighbours[i, n]
            nats[i, choice[j]] += stay if stayed[j] else FAILURE


@compiled
def literal(neighbours, rounds):
    belief, totals = np.full((CHOOSERS, OBJECTS), HIGH / OBJECTS), np.zeros(OBJECTS, np.int64)
    choice, stayed = np.empty(CHOOSERS, np.int64), np.empty(CHOOSERS, np.bool_)
    for _ in range(rounds):
        failures = false_stayers = 0
        for i in range(CHOOSERS):
            o = choice[i] = best(belief, i)
            totals[o] += 1
            success = succeeds(o)
            belief[i, o] = after_result(belief[i, o], success)
            stayed[i] = success or best(belief, i) == o
            failures += not success
            false_stayers += stayed[i] and not success
        e = false_stayers / failures
        high, low = e * (1 - P_HIGH) + P_HIGH, e * (1 - P_LOW) + P_LOW
        for i in range(CHOOSERS):
            for n in range(neighbours.shape[1]):
                j = neighbours[i, n]
                prior = belief[i, choice[j]]
                belief[i, choice[j]] = (
                    bayes(prior, high, low) if stayed[j] else after_result(prior, False)
                )
    return totals


@compiled
def explorer(neighbours, rounds, rate):
    nats, totals = np.zeros((CHOOSERS, OBJECTS)), np.zeros(OBJECTS, np.int64)
    choice, stayed = np.empty(CHOOSERS, np.int64), np.empty(CHOOSERS, np.bool_)
    for _ in range(rounds):
        failures = false_stayers = 0
        for i in range(CHOOSERS):
            strays = np.random.random() < rate
            o = choice[i] = int(np.random.random() * OBJECTS) if strays else best(nats, i)
            totals[o] += 1
            success = succeeds(o)
            nats[i, o] += SUCCESS if success else FAILURE
            if strays and np.random.random() < rate:
                stayed[i] = int(np.random.random() * OBJECTS) == o
            else:
                stayed[i] = (success and not strays) or best(nats, i) == o
            failures += not success
            false_stayers += stayed[i] and not success
        observe(nats, neighbours, choice, stayed, false_stayers / failures)
    return totals


@compiled
def results_seen(neighbours, rounds):
    nats, totals = np.zeros((CHOOSERS, OBJECTS)), np.zeros(OBJECTS, np.int64)
    choice, weight = np.empty(CHOOSERS, np.int64), np.empty(CHOOSERS)
    for _ in range(rounds):
        for i in range(CHOOSERS):
            o = choice[i] = best(nats, i)
            totals[o] += 1
            weight[i] = SUCCESS if succeeds(o) else FAILURE
            nats[i, o] += weight[i]
        for i in range(CHOOSERS):
            for n in range(neighbours.shape[1]):
                j = neighbours[i, n]
                nats[i, choice[j]] += weight[j]
    return totals


@compiled
def forgetful(neighbours, rounds, forgetting):
    nats, totals = np.zeros((CHOOSERS, OBJECTS)), np.zeros(OBJECTS, np.int64)
    choice, stayed = np.empty(CHOOSERS, np.int64), np.empty(CHOOSERS, np.bool_)
    for _ in range(rounds):
        failures = false_stayers = 0
        for i in range(CHOOSERS):
            o = choice[i] = best(nats, i)
            totals[o] += 1
            success = succeeds(o)
            for other in range(OBJECTS):
                nats[i, other] *= 1 - forgetting
            nats[i, o] += SUCCESS if success else FAILURE
            stayed[i] = success or best(nats, i) == o
            failures += not success
            false_stayers += stayed[i] and not success
        observe(nats, neighbours, choice, stayed, false_stayers / failures)
    return totals


@compiled
def averager(neighbours, rounds, pull):
    belief, totals = np.full((CHOOSERS, OBJECTS), HIGH / OBJECTS), np.zeros(OBJECTS, np.int64)
    new, total, k = np.empty_like(belief), np.empty(OBJECTS), neighbours.shape[1]
    for _ in range(rounds):
        for i in range(CHOOSERS):
            o = best(belief, i)
            totals[o] += 1
            belief[i, o] = after_result(belief[i, o], succeeds(o))
        for i in range(CHOOSERS):
            total[:] = 0
            for n in range(k):
                j = neighbours[i, n]
                for o in range(OBJECTS):
                    total[o] += belief[j, o]
            for o in range(OBJECTS):
                new[i, o] = belief[i, o] + pull * (total[o] / k - belief[i, o])
        belief, new = new, belief
    return totals


@compiled
def copier(neighbours, rounds):
    choice, totals = np.random.randint(0, OBJECTS, CHOOSERS), np.zeros(OBJECTS, np.int64)
    new = np.empty_like(choice)
    for _ in range(rounds):
        for i in range(CHOOSERS):
            new[i] = choice[neighbours[i, int(np.random.random() * neighbours.shape[1])]]
            totals[new[i]] += 1
        choice, new = new, choice
    return totals


@compiled
def chart_follower(neighbours, rounds, power):
    totals = np.zeros(OBJECTS, np.int64)
    for _ in range(rounds):
        so_far = np.cumsum((1.0 + totals) ** power)  # once for everyone
        for _ in range(CHOOSERS):
            totals[np.searchsorted(so_far, np.random.random() * so_far[-1], side="right")] += 1
    return totals


@compiled
def unlike_chart_followers(neighbours, rounds, power):
    totals, so_far = np.zeros(OBJECTS, np.int64), np.empty(OBJECTS)
    for _ in range(rounds):
        chart = 1.0 + totals
        for i in range(CHOOSERS):
            total = 0.0
            for o in range(OBJECTS):
                so_far[o] = total = total + chart[o] ** power[i]
            totals[np.searchsorted(so_far, np.random.random() * total, side="right")] += 1
    return totals


@compiled
def conformist(neighbours, rounds, learning_rate, sensitivity, social_weight, conformity):
    values, totals = np.zeros((CHOOSERS, OBJECTS)), np.zeros(OBJECTS, np.int64)
    choice, new = np.zeros(CHOOSERS, np.int64), np.empty(CHOOSERS, np.int64)
    own, seen = np.empty(OBJECTS), np.empty(OBJECTS)
    for played in range(rounds):
        social = social_weight if played else 0.0
        for i in range(CHOOSERS):
            seen[:] = 0
            for n in range(neighbours.shape[1]):
                seen[choice[neighbours[i, n]]] += 1
            top, own_total, seen_total = values[i].max(), 0.0, 0.0
            for o in range(OBJECTS):
                own[o] = np.exp(sensitivity * (values[i, o] - top))
                if seen[o] > 1:
                    seen[o] = seen[o] ** conformity
                own_total += own[o]
                seen_total += seen[o]
            mark, on_own, on_seen = (
                np.random.random(),
                (1 - social) / own_total,
                social / seen_total,
            )
            for o in range(OBJECTS):
                mark -= on_own * own[o] + on_seen * seen[o]
                if mark < 0:
                    break
            new[i] = o
            totals[o] += 1
            values[i, o] += learning_rate * (succeeds(o) - values[i, o])
        choice, new = new, choice
    return totals


def thompson(neighbours, rounds):
    return _thompson(rounds, np.random.default_rng(1))  # whose Beta is the quicker one


@compiled
def _thompson(rounds, rng):
    wins, losses = np.zeros((CHOOSERS, OBJECTS)), np.zeros((CHOOSERS, OBJECTS))
    totals = np.zeros(OBJECTS, np.int64)
    for _ in range(rounds):
        for i in range(CHOOSERS):
            choice, top = 0, -1.0
            for o in range(OBJECTS):
                sample = rng.beta(1 + wins[i, o], 1 + losses[i, o])
                if sample > top:
                    choice, top = o, sample
            totals[choice] += 1
            if succeeds(choice):
                wins[i, choice] += 1
            else:
                losses[i, choice] += 1
    return totals
