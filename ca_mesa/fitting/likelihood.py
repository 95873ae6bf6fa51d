"""The log-likelihood of each spell of choices, under the same rules that the models run."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ca_mesa.compiled.casts import int64
from ca_mesa.compiled.kernels import long_kernel
from ca_mesa.compiled.loops import span
from ca_mesa.compiled.structs import Struct, Table, Vector, struct
from ca_mesa.fitting.choices import Choices
from ca_mesa.learning import dispatch, stages
from ca_mesa.learning.rules import Lesson

Scores = NDArray[np.float64]  # a log-likelihood per spell
_LEAST_CHANCE = 1e-100  # keeps the search's surface finite


@struct
class _Replay(Struct):
    least: float
    spell_starts: Vector[np.int64]
    chosen: Vector[np.uint32]
    rewards: Vector[np.float64]
    situations: Vector[np.uint32]
    payoffs: Table[np.float64]
    weights: Vector[np.float64]
    chances: Vector[np.float64]
    scores: Vector[np.float64]


@long_kernel
def _score(r: _Replay, rule: Any) -> None:
    weights, n_actions = r.weights, len(r.weights)
    for spell in range(len(r.scores)):
        for a in span(0, n_actions):
            weights[a] = dispatch.first_weight(rule, 1 / n_actions, n_actions)
        memory, total, product = 0.0, 0.0, 1.0
        for row in span(r.spell_starts[spell], r.spell_starts[spell + 1]):
            stages.weigh_chances(rule, weights, r.chances)
            product *= max(r.chances[r.chosen[row]], _LEAST_CHANCE)
            if product < _LEAST_CHANCE:  # one logarithm for many choices
                total, product = total + math.log(product), 1.0
            period = int64(row) - r.spell_starts[spell] + 1
            payoffs = r.payoffs[r.situations[row]]
            lesson = Lesson(
                period, r.chosen[row], r.rewards[row], memory, r.least, payoffs, payoffs
            )
            memory = dispatch.learn(rule, weights, lesson)
        r.scores[spell] = total + math.log(product)


def scorer(choices: Choices, example: Any) -> Callable[[Any], Scores]:
    """A function of any rule of the example's class."""
    names = ("least", "spell_starts", "chosen", "rewards", "situations", "payoffs")
    replay = _Replay(
        lambda name: len(choices.spell_subjects if name == "scores" else choices.actions),
        **{name: getattr(choices, name) for name in names},
    )
    compiled = dispatch.for_rule(_score, example)

    def score(rule: Any) -> Scores:
        compiled(replay, rule)
        return replay.scores.copy()

    return score


def uniform_scores(choices: Choices) -> Scores:
    return -np.diff(choices.spell_starts) * math.log(len(choices.actions))


def inertia_scorer(choices: Choices) -> Callable[[float], Scores]:
    """Repeat the last choice with some chance, and otherwise take any other."""
    starts, n_actions = choices.spell_starts, len(choices.actions)
    repeats_so_far = np.append(0, (np.diff(choices.chosen) == 0).cumsum())
    repeats = repeats_so_far[starts[1:] - 1] - repeats_so_far[starts[:-1]]
    switches = np.diff(starts) - 1 - repeats

    def score(chance: float) -> Scores:
        later = repeats * math.log(chance) + switches * math.log((1 - chance) / (n_actions - 1))
        return later - math.log(n_actions)  # type: ignore[no-any-return]

    return score
