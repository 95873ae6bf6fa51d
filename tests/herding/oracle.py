"""The paper, transcribed: probabilities, equations 1-5, and no shortcuts.

It imports nothing from ca_mesa. Decimals carry enough digits that no belief here saturates.
"""

import decimal
import statistics
from decimal import Decimal

decimal.getcontext().prec = 400
NEAR_TIE = Decimal("1e-7")  # in log-odds; the product rounds each weight to 2^-32


def after_success(belief, p_low, p_high):
    return p_high * belief / (p_high * belief + p_low * (1 - belief))


def after_failure(belief, p_low, p_high):
    return (1 - p_high) * belief / ((1 - p_high) * belief + (1 - p_low) * (1 - belief))


def after_stay(belief, p_low, p_high, e0, e1):
    high = (e0 * (1 - p_high) + (1 - e1) * p_high) * belief
    return high / (high + (e0 * (1 - p_low) + (1 - e1) * p_low) * (1 - belief))


def after_leave(belief, p_low, p_high, e0, e1):
    if e0 == 1 and e1 == 0:
        e0 = 1 - Decimal("1e-30")  # 0/0: take the limit
    high = ((1 - e0) * (1 - p_high) + e1 * p_high) * belief
    return high / (high + ((1 - e0) * (1 - p_low) + e1 * p_low) * (1 - belief))


def odds(belief):
    return belief / (1 - belief)


def log_odds(belief):
    return float(odds(belief).ln(decimal.Context(prec=20)))


def gini(counts):
    if not sum(counts):
        return float("nan")
    return sum(abs(a - b) for a in counts for b in counts) / (2 * len(counts) * sum(counts))


class Paper:
    def __init__(self, is_high, watched, p_low, p_high):
        self.is_high, self.watched = list(is_high), watched
        self.chances = Decimal(p_low), Decimal(p_high)
        prior = Decimal(sum(map(int, is_high))) / len(is_high)
        self.beliefs = [[prior] * len(is_high) for _ in watched]
        self.true_e0 = Decimal(0)

    def maxima(self, i):
        top = odds(max(self.beliefs[i]))
        return [o for o, b in enumerate(self.beliefs[i]) if odds(b) > top * (1 - NEAR_TIE)]

    def experience(self, uniforms):
        chance = [self.chances[bool(self.is_high[o])] for o in self.choice]
        self.success = [Decimal(u) < p for u, p in zip(uniforms, chance, strict=True)]

    def reinforce(self):
        for beliefs, o, success in zip(self.beliefs, self.choice, self.success, strict=True):
            beliefs[o] = (after_success if success else after_failure)(beliefs[o], *self.chances)

    def false_stay_rate(self):
        failed = [stayed for stayed, won in zip(self.stayed, self.success, strict=True) if not won]
        if not failed:
            return float("nan")
        self.true_e0 = Decimal(sum(failed)) / len(failed)
        return float(self.true_e0)

    def observe(self, epsilon0s, epsilon1s):
        for beliefs, watched, e0, e1 in zip(
            self.beliefs, self.watched, epsilon0s, epsilon1s, strict=True
        ):
            for j in watched:
                update, o = after_stay if self.stayed[j] else after_leave, self.choice[j]
                beliefs[o] = update(beliefs[o], *self.chances, Decimal(e0), Decimal(e1))

    def search_cost(self):
        p_low, p_high = self.chances
        return float(
            1 - (Decimal(sum(self.success)) / len(self.success) - p_low) / (p_high - p_low)
        )


def rank_correlation(one, other):
    if len(set(one)) == 1 or len(set(other)) == 1:
        return float("nan")
    return statistics.correlation(
        *(
            [sum(y < x for y in values) + sum(y <= x for y in values) + 0.0 for x in values]
            for values in (one, other)
        )
    )
