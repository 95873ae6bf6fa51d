"""The library's rules, transcribed from their definitions in plain Python.

It imports nothing from ca_mesa, and is handed the run's random numbers as ``luck``.
"""

import math

import numpy as np

from tests.herding import oracle

CHOOSE, RECHOOSE = 0, 3


class Rule:
    """A whole population. ``pick`` is step 1, ``learn`` step 3 and ``watch`` step 5."""

    tie = 0.0  # values this close are equal

    def __init__(self, luck, watched, qualities, n_high, p_low, p_high, errors=None, **own):
        self.luck, self.watched, self.qualities, self.errors = luck, watched, qualities, errors
        self.p_low, self.p_high, self.prior = p_low, p_high, n_high / len(qualities)
        self.everyone, self.objects = range(len(watched)), range(len(qualities))
        self.round, self.true_e0, self.past = 0, 0.0, []
        self.table = np.full((len(watched), len(qualities)), self.first_value())
        vars(self).update(own)

    def play(self):
        self.round += 1
        self.choice = [self.pick(i, self.round) for i in self.everyone]
        self.past.append(self.choice)
        self.success = [
            self.luck.coin(self.round, i) < self.qualities[o] for i, o in enumerate(self.choice)
        ]
        for i in self.everyone:
            self.learn(i, self.choice[i], self.success[i])
        self.stayed = [self.pick_again(i) == self.choice[i] for i in self.everyone]
        if failed := [self.stayed[i] for i in self.everyone if not self.success[i]]:
            self.true_e0 = sum(failed) / len(failed)
        self.e0, self.e1 = self.errors or (self.true_e0, 0.0)
        self.shown = self.table.copy()
        for i in self.everyone:
            self.watch(i)

    def first_value(self):
        return 0.0

    def pick(self, i, round_number):
        return self.best(i, round_number, CHOOSE)

    def pick_again(self, i):
        return self.pick(i, self.round + 1)

    def learn(self, i, o, success):
        pass

    def watch(self, i):
        pass

    def best(self, i, round_number, stage):
        tied = np.flatnonzero(self.table[i] >= self.table[i].max() - self.tie)
        return tied[int(self.luck.tie(round_number, stage, i) * len(tied))]

    def by_chances(self, i, round_number, chances):
        return np.flatnonzero(np.cumsum(chances) > self.luck.own(round_number, i, 1))[0]


class Literal(Rule):
    def first_value(self):
        return self.prior

    def pick_again(self, i):
        return self.choice[i] if self.success[i] else self.best(i, self.round, RECHOOSE)

    def learn(self, i, o, success):
        equation = oracle.after_success if success else oracle.after_failure
        self.table[i, o] = equation(self.table[i, o], self.p_low, self.p_high)

    def watch(self, i):
        for j in self.watched[i]:
            equation, o = (
                oracle.after_stay if self.stayed[j] else oracle.after_leave,
                self.choice[j],
            )
            self.table[i, o] = equation(self.table[i, o], self.p_low, self.p_high, self.e0, self.e1)


class Bayesian(Rule):
    """In log-odds, less the prior's."""

    tie = 1e-7

    def pick_again(self, i):
        return self.best(i, self.round, RECHOOSE)

    def learn(self, i, o, success):
        self.table[i, o] += self.evidence(float(not success), float(success))

    def watch(self, i):
        for j in self.watched[i]:
            stay, leave = (self.e0, 1 - self.e1), (1 - self.e0, self.e1)
            self.table[i, self.choice[j]] += self.evidence(*(stay if self.stayed[j] else leave))

    def evidence(self, on_failure, on_success):
        if_high, if_low = (on_failure * (1 - p) + on_success * p for p in (self.p_high, self.p_low))
        return math.log(if_high / if_low) if if_low else self.evidence(1, 0)


class Explorer(Bayesian):
    def pick(self, i, round_number):
        return self.stray(i, round_number, super().pick(i, round_number))

    def pick_again(self, i):
        """Only one who has just strayed is asked whether it will stray again."""
        best, strayed = super().pick_again(i), self.stray(i, self.round, None) is not None
        return self.stray(i, self.round + 1, best) if strayed else best

    def stray(self, i, round_number, otherwise):
        if self.luck.own(round_number, i, 1) < self.rate:
            return int(self.luck.own(round_number, i, 2) * len(self.objects))
        return otherwise


class NoisyBayesian(Bayesian):
    pick_again = Rule.pick_again

    def pick(self, i, round_number):
        weights = np.exp(self.table[i]) ** self.sensitivity
        return self.by_chances(i, round_number, weights / weights.sum())


class ResultsSeen(Bayesian):
    def watch(self, i):
        for j in self.watched[i]:
            self.learn(i, self.choice[j], self.success[j])


class Forgetful(Bayesian):
    def learn(self, i, o, success):
        self.table[i] *= 1 - self.forgetting
        super().learn(i, o, success)


class Averager(Literal):
    pick_again = Rule.pick_again

    def watch(self, i):
        if self.watched[i]:
            mean = self.shown[self.watched[i]].mean(axis=0)
            self.table[i] += self.pull * (mean - self.table[i])


class Copier(Rule):
    def pick(self, i, round_number):
        if round_number == 1 or not self.watched[i]:
            return self.best(i, 1, CHOOSE)
        j = self.watched[i][int(self.luck.own(round_number, i, 1) * len(self.watched[i]))]
        return self.past[-1][j]


class ChartFollower(Rule):
    def pick(self, i, round_number):
        everything = [o for choices in self.past for o in choices]
        weights = np.array([1.0 + everything.count(o) for o in self.objects]) ** self.power
        return self.by_chances(i, round_number, weights / weights.sum())


class Conformist(Rule):
    def pick(self, i, round_number):
        chances = np.exp(self.sensitivity * self.table[i])
        chances /= chances.sum()
        observed = self.past[: self.round - 1]  # at step 4 it has not yet seen this round
        if observed and self.watched[i]:
            seen = [observed[-1][j] for j in self.watched[i]]
            pulls = np.array([o in seen and seen.count(o) ** self.conformity for o in self.objects])
            chances = (1 - self.social_weight) * chances + self.social_weight * pulls / pulls.sum()
        return self.by_chances(i, round_number, chances)

    def learn(self, i, o, success):
        self.table[i, o] += self.learning_rate * (success - self.table[i, o])


class Thompson(Rule):
    """The table holds the wins."""

    def pick(self, i, round_number):
        tries = np.array([sum(choices[i] == o for choices in self.past) for o in self.objects])
        shapes = zip(1 + self.table[i], 1 + tries - self.table[i], strict=True)
        return np.argmax(self.luck.betas(round_number, i, shapes))

    def learn(self, i, o, success):
        self.table[i, o] += success
