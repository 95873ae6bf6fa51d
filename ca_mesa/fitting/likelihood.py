"""The log-likelihood of each spell of choices, under the rules that the learning model runs."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numba.extending import overload
from numba.np.unsafe.ndarray import to_fixed_tuple
from numpy.typing import NDArray

from ca_mesa.compiled.casts import int64
from ca_mesa.compiled.kernels import long_kernel
from ca_mesa.compiled.loops import span
from ca_mesa.compiled.structs import Struct, Table, Vector, struct
from ca_mesa.fitting.sample import Sample
from ca_mesa.learning import dispatch, stages
from ca_mesa.learning.rules import Lesson

Scores = NDArray[np.float64]  # a row for each set of values, with a log-likelihood per spell
LEAST_CHANCE = 1e-100  # keeps the search's surface finite
_BATCH = 128


@struct
class _Replay(Struct):
    least: float
    spell_starts: Vector[np.int64]
    scored: Vector[np.bool_]
    chosen: Vector[np.uint32]
    rewards: Vector[np.float64]
    situations: Vector[np.uint32]
    payoffs: Table[np.float64]
    weights: Vector[np.float64]
    chances: Vector[np.float64]
    n_rules: int
    values: Table[np.float64]  # a row of fields for each rule
    scores: Table[np.float64]


def _with_values(rule: Any, values: Any) -> Any:
    return type(rule)(*values)


@overload(_with_values)
def _compiled_with_values(rule, values):  # type: ignore[no-untyped-def]
    cls, count = rule.instance_class, len(rule)
    return lambda rule, values: cls(*to_fixed_tuple(values, count))


@long_kernel
def _score(r: _Replay, rule: Any) -> None:
    weights, n_actions = r.weights, len(r.weights)
    for number in range(r.n_rules):
        rule = _with_values(rule, r.values[number])
        for spell in range(len(r.spell_starts) - 1):
            for a in span(0, n_actions):
                weights[a] = dispatch.first_weight(rule, 1 / n_actions, n_actions)
            memory, total, product = 0.0, 0.0, 1.0
            for row in span(r.spell_starts[spell], r.spell_starts[spell + 1]):
                stages.weigh_chances(rule, weights, r.chances)
                product *= max(r.chances[r.chosen[row]], LEAST_CHANCE) if r.scored[row] else 1.0
                if product < LEAST_CHANCE:  # one logarithm for many choices
                    total, product = total + math.log(product), 1.0
                period = int64(row) - r.spell_starts[spell] + 1
                payoffs = r.payoffs[r.situations[row]]
                lesson = Lesson(
                    period, r.chosen[row], r.rewards[row], memory, r.least, payoffs, payoffs
                )
                memory = dispatch.learn(rule, weights, lesson)
            r.scores[number, spell] = total + math.log(product)


def rule_scorer(sample: Sample, rule: Any, free: list[str]) -> Callable[[Any], Scores]:
    """A function of rows of values for the ``free`` fields. The others stay as in ``rule``."""
    choices = sample.choices
    names = ("least", "spell_starts", "chosen", "rewards", "situations", "payoffs")
    replay = _Replay(
        {},
        weights=np.zeros(len(choices.actions)),
        chances=np.zeros(len(choices.actions)),
        scored=sample.scored,
        values=np.tile(np.array(rule, float), (_BATCH, 1)),
        scores=np.zeros((_BATCH, len(choices.spell_subjects))),
        **{name: getattr(choices, name) for name in names},
    )
    compiled, columns = dispatch.for_rule(_score, rule), [rule._fields.index(n) for n in free]

    def score_batch(values: Any) -> Scores:
        replay.n_rules = len(values)
        replay.values[: len(values), columns] = values
        compiled(replay, rule)
        return replay.scores[: len(values)].copy()

    return lambda values: np.vstack(
        [score_batch(values[at : at + _BATCH]) for at in range(0, len(values), _BATCH)]
    )


def uniform_scores(sample: Sample) -> Scores:
    return np.array([-sample.per_spell() * math.log(len(sample.choices.actions))])


def inertia_scorer(sample: Sample) -> Callable[[Any], Scores]:
    """Repeat the last choice with some chance, and otherwise take any other."""
    chosen, n_actions = sample.choices.chosen, len(sample.choices.actions)
    is_later = np.ones(len(chosen), bool)
    is_later[sample.choices.spell_starts[:-1]] = False
    is_same = chosen == np.roll(chosen, 1)
    kinds = ~is_later, is_later & is_same, is_later & ~is_same
    firsts, repeats, switches = map(sample.per_spell, kinds)

    def score(chance: Any) -> Scores:
        later = repeats * np.log(chance) + switches * np.log((1 - chance) / (n_actions - 1))
        return later - firsts * math.log(n_actions)  # type: ignore[no-any-return]

    return score
