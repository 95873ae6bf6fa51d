"""The learning rules. A rule is a NamedTuple of its parameters, with up to three methods.

``learn(weights, lesson)``          change the weights; returns a number to remember
``odds(weight, heaviest)``          an action is chosen in proportion to this; usually its weight
``first_weight(share, n_actions)``  an action's first weight; usually in proportion to its share,
                                    with a mean of ``initial_weight``, or of 1 without that field

Numba compiles the methods, so they keep to arithmetic, loops and ``math``. A rule's traits, which
are in ``RULES`` or are attributes of a user's class, say what it needs: ``sees_foregone``,
``is_social``, and ``is_infinite`` for a population that follows its chances exactly.

This module imports nothing heavy.
"""

import math
from typing import Any, NamedTuple

LEAST_WEIGHT = 1e-6  # the chapter needs weights above zero, and gives no floor
_TINY = 1e-200  # keeps what is forgotten for ever from underflowing


class Lesson(NamedTuple):
    """What one learner has to go on after one round."""

    round: int  # from 1
    chosen: int
    reward: float
    memory: float  # what its last ``learn`` returned; 0 at first
    least: float  # the lowest payoff that the game can give it
    payoffs: Any  # with sees_foregone: what each action would have paid
    earnings: Any  # with is_social: what those it sees earned in all, by action


class Reinforcement(NamedTuple):
    """The chosen action gains weight by how far its reward beats a fixed aspiration."""

    gamma: float = 0.1
    aspiration: float = 0.0
    initial_weight: float = 5.0

    def learn(self, weights: Any, lesson: Lesson) -> float:
        changed = weights[lesson.chosen] + self.gamma * (lesson.reward - self.aspiration)
        weights[lesson.chosen] = max(changed, LEAST_WEIGHT)
        return 0.0


class EndogenousReinforcement(NamedTuple):
    """After round 1, the aspiration is the mean of the learner's rewards so far."""

    gamma: float = 0.1
    aspiration: float = 0.0
    initial_weight: float = 5.0

    def learn(self, weights: Any, lesson: Lesson) -> float:
        aspiration = lesson.memory if lesson.round > 1 else self.aspiration
        changed = weights[lesson.chosen] + self.gamma * (lesson.reward - aspiration)
        weights[lesson.chosen] = max(changed, LEAST_WEIGHT)
        return lesson.memory + (lesson.reward - lesson.memory) / lesson.round


class RothErev(NamedTuple):
    """As published: part of the reward spreads evenly over the actions not chosen."""

    forgetting: float = 0.1
    experimentation: float = 0.2
    initial_weight: float = 5.0

    def learn(self, weights: Any, lesson: Lesson) -> float:
        gain = lesson.reward - lesson.least
        own = gain * (1 - self.experimentation)
        spread = gain * self.experimentation / (len(weights) - 1)
        for a in range(len(weights)):
            kept = (1 - self.forgetting) * weights[a]
            weights[a] = max(kept + (own if a == lesson.chosen else spread), _TINY)
        return 0.0


class RothErevForegone(NamedTuple):
    """As the chapter tells it: an action not chosen gains part of what it would have paid."""

    forgetting: float = 0.1
    experimentation: float = 0.2
    initial_weight: float = 5.0

    def learn(self, weights: Any, lesson: Lesson) -> float:
        for a in range(len(weights)):
            foregone = self.experimentation * (lesson.payoffs[a] - lesson.least)
            gain = lesson.reward - lesson.least if a == lesson.chosen else foregone
            weights[a] = max((1 - self.forgetting) * weights[a] + gain, _TINY)
        return 0.0


class EWA(NamedTuple):
    """Camerer and Ho's experience-weighted attraction. Its memory is their N."""

    phi: float = 0.9
    delta: float = 0.5
    rho: float = 0.9
    sensitivity: float = 2.0
    initial_experience: float = 1.0

    def first_weight(self, share: float, n_actions: int) -> float:
        return math.log(max(share * n_actions, 1e-9)) / max(self.sensitivity, 1e-9)

    def learn(self, weights: Any, lesson: Lesson) -> float:
        before = lesson.memory if lesson.round > 1 else self.initial_experience
        after = self.rho * before + 1
        for a in range(len(weights)):
            gain = lesson.reward if a == lesson.chosen else self.delta * lesson.payoffs[a]
            weights[a] = (self.phi * before * weights[a] + gain) / after
        return after

    def odds(self, weight: float, heaviest: float) -> float:
        exponent = self.sensitivity * (weight - heaviest)
        return math.exp(exponent) if exponent > -700 else 0.0


class Replicator(NamedTuple):
    """P'(K) = P(K) x reward(K) / mean reward, where the numerator is what K's players earned."""

    def learn(self, weights: Any, lesson: Lesson) -> float:
        for a in range(len(weights)):
            weights[a] = lesson.earnings[a]
        return 0.0


class Named(NamedTuple):
    """A rule that has a name, at its defaults. The fields in ``fixed`` cannot be set."""

    words: str
    rule: Any
    traits: tuple[str, ...] = ()
    fixed: tuple[str, ...] = ()

    @property
    def defaults(self) -> dict[str, float]:
        return {n: value for n, value in self.rule._asdict().items() if n not in self.fixed}


RULES = {
    "reinforcement": Named("Reinforcement", Reinforcement()),
    "endogenous": Named("Reinforcement, endogenous", EndogenousReinforcement()),
    "replicator": Named("Replicator", Replicator(), ("is_social", "is_infinite")),
    "finite_replicator": Named("Replicator, finite", Replicator(), ("is_social",)),
    "roth_erev": Named("Roth-Erev", RothErev()),
    "roth_erev_foregone": Named(
        "Roth-Erev, as in the chapter", RothErevForegone(), ("sees_foregone",)
    ),
    "ewa": Named("EWA", EWA(), ("sees_foregone",)),
    # So sensitive that it plays a best reply, and yet rounding does not break a tie.
    "fictitious_play": Named(
        "Fictitious play",
        EWA(phi=1.0, delta=1.0, rho=1.0, sensitivity=1e9, initial_experience=0.0),
        ("sees_foregone",),
        fixed=("phi", "delta", "rho", "initial_experience"),
    ),
}


def method_of(rule_class: Any, name: str) -> Any:
    """The class's own method, or the usual one."""
    if name == "odds":
        return getattr(rule_class, name, _proportional)
    return getattr(
        rule_class, name, _scaled if "initial_weight" in rule_class._fields else _unscaled
    )


def _proportional(rule: Any, weight: float, heaviest: float) -> float:
    return weight


def _scaled(rule: Any, share: float, n_actions: int) -> float:
    return max(float(rule.initial_weight) * share * n_actions, _TINY)


def _unscaled(rule: Any, share: float, n_actions: int) -> float:
    return share * n_actions
