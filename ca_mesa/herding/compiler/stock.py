"""The stock members as compiled code has them. ``agents.py`` and ``model.py`` document them."""

import math
from typing import Any

from ca_mesa.compiled import distributions, progress
from ca_mesa.compiled.loops import frozen
from ca_mesa.herding import acts, readings, stages
from ca_mesa.herding.bayesian.evidence import NAT
from ca_mesa.herding.compiler.handles import is_live


class AnyChooser:
    """What may be read of oneself and of others."""

    @property
    def index(self: Any) -> Any:
        return self._index

    @property
    def kind(self: Any) -> Any:
        return int(self._state.kind_of[self._index])

    @property
    def choice(self: Any) -> Any:
        return readings.choice(self._state, self._index, is_live(self))

    @property
    def success(self: Any) -> Any:
        return readings.success(self._state, self._index, is_live(self))

    @property
    def payoff(self: Any) -> Any:
        return readings.payoff(self._state, self._index, is_live(self))

    @property
    def stayed(self: Any) -> Any:
        return readings.stayed(self._state, self._index, is_live(self))

    @property
    def epsilon0(self: Any) -> Any:
        return readings.epsilon0(self._state, self._index, is_live(self))

    @property
    def epsilon1(self: Any) -> Any:
        return readings.epsilon1(self._state, self._index, is_live(self))

    @property
    def stay_weight(self: Any) -> Any:
        return acts.signal_weights(self._state, self._index, is_live(self))[0]

    @property
    def leave_weight(self: Any) -> Any:
        return acts.signal_weights(self._state, self._index, is_live(self))[1]

    @property
    def log_odds(self: Any) -> Any:
        return frozen(acts.log_odds(self._state, self._index, is_live(self)))

    @property
    def beliefs(self: Any) -> Any:
        return frozen(acts.beliefs(self._state, self._index, is_live(self)))


# The table that each needs, when it is read of another
TABLES = dict.fromkeys(("epsilon0", "epsilon1", "stay_weight", "leave_weight"), "trust")
TABLES |= dict.fromkeys(("log_odds", "beliefs"), "beliefs")


class Setters:
    def choice(self: Any, obj: Any) -> None:
        acts.move_to(self._state, self._index, obj)

    def success(self: Any, value: Any) -> None:
        acts.set_success(self._state, self._index, bool(value))

    def stayed(self: Any, value: Any) -> None:
        acts.set_stayed(self._state, self._index, bool(value))

    def epsilon0(self: Any, value: Any) -> None:
        s, i = self._state, self._index
        acts.set_trust(s, i, math.nan if value is None else value + 0.0, s.epsilon1[i])

    def epsilon1(self: Any, value: Any) -> None:
        s, i = self._state, self._index
        acts.set_trust(s, i, s.epsilon0[i], float(value))


class OwnChooser(AnyChooser):
    def start(self: Any) -> None:
        pass

    def choose(self: Any) -> None:
        acts.follow_beliefs(self._state, self._index)

    def experience(self: Any) -> None:
        stages.experience(self._state, self._index, self._index + 1)

    def reinforce(self: Any) -> None:
        stages.reinforce(self._state, self._index, self._index + 1)

    def rechoose(self: Any) -> None:
        s, i = self._state, self._index
        stages.rechoose(s, i, i + 1)
        if s.by_own_rule[i]:
            acts.begin_choosing_again(s, i)
            self.choose()
            acts.end_choosing_again(s, i)

    def observe(self: Any) -> None:
        stages.observe(self._state, self._index, self._index + 1)

    def move_to(self: Any, obj: Any) -> None:
        acts.move_to(self._state, self._index, obj)

    def move_by_weights(self: Any, weights: Any) -> None:
        acts.move_by_weights(self._state, self._index, weights)

    def best_of(self: Any, values: Any) -> Any:
        return acts.best_of(self._state, self._index, values)

    def draw(self: Any) -> Any:
        return progress.draw(self._state, self._index)

    def draw_normal(self: Any) -> Any:
        return distributions.draw_normal(self._state, self._index)

    def draw_beta(self: Any, a: Any, b: Any) -> Any:
        return distributions.draw_beta(self._state, self._index, float(a), float(b))

    def add_evidence(self: Any, obj: Any, nats: Any) -> None:
        acts.add_evidence(self._state, self._index, obj, float(nats))


class Model:
    @property
    def round(self: Any) -> Any:
        return self._state.turn_round - 1

    @property
    def max_rounds(self: Any) -> Any:
        return self._state.max_rounds

    @property
    def n_choosers(self: Any) -> Any:
        return self._state.n_choosers

    @property
    def n_objects(self: Any) -> Any:
        return self._state.n_objects

    @property
    def n_high(self: Any) -> Any:
        return self._state.n_high

    @property
    def p_low(self: Any) -> Any:
        return self._state.p_low

    @property
    def p_high(self: Any) -> Any:
        return self._state.p_high

    @property
    def success_weight(self: Any) -> Any:
        return self._state.success_weight / NAT

    @property
    def failure_weight(self: Any) -> Any:
        return self._state.failure_weight / NAT

    @property
    def counts(self: Any) -> Any:
        return frozen(self._state.counts)

    @property
    def shares(self: Any) -> Any:
        return frozen(self._state.counts / self._state.n_choosers)

    @property
    def totals(self: Any) -> Any:
        return frozen(self._state.totals)

    @property
    def qualities(self: Any) -> Any:
        return frozen(self._state.qualities)

    @property
    def is_high(self: Any) -> Any:
        return frozen(self._state.is_high)
