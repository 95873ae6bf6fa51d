"""The learner: one Mesa agent's view of the run, and its three steps."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ca_mesa.compiled.kernels import direct
from ca_mesa.display import Text
from ca_mesa.domains import Real, Series, Whole, refuse
from ca_mesa.learning import dispatch, stages
from ca_mesa.learning.rounds import ROUND
from ca_mesa.learning.state import CHOOSE, LEARN, PLAY, State
from ca_mesa.learning.view import rule_in_words
from ca_mesa.records import read_only
from ca_mesa.staged.agent import StagedAgent

if TYPE_CHECKING:
    from ca_mesa.learning.model import LearningModel

_FINITE = Real(-1e300, 1e300)


class Learner(StagedAgent):
    """One who learns by the model's rule. Override any of its three steps.

    >>> from ca_mesa import LearningModel
    >>> class Stubborn(Learner):
    ...     def choose(self):
    ...         self.choice = 1
    >>> model = LearningModel(learner_class={0: Stubborn})
    >>> model.step()
    >>> model.learners[0].choice
    1
    """

    stages = ROUND.names
    model: LearningModel
    _state: State

    def choose(self) -> None:
        """Step 1: draw an action by its chance."""
        direct(stages.choose)(self._state, self.index, self.index + 1)

    def play(self) -> None:
        """Step 2: get its payoff."""
        direct(stages.play)(self._state, self.index, self.index + 1)

    def learn(self) -> None:
        """Step 3: apply the model's rule."""
        self.model._give_compiled_turns(LEARN, self.index, self.index + 1)

    @property
    def actions(self) -> tuple[str, ...]:
        return tuple(self.model._engine.game.roles[self.index % self._state.n_roles])

    @property
    def choice(self) -> int:
        """The number of this round's action. It may be set at step 1."""
        return int(self._state.choice[self.index])

    @choice.setter
    def choice(self, action: int) -> None:
        self._begin_setting("set choice", CHOOSE, CHOOSE)
        self._state.choice[self.index] = Whole(0, len(self.actions) - 1).clean("choice", action)

    @property
    def payoff(self) -> float:
        """This round's payoff. It may be set at step 2."""
        return float(self._state.payoff[self.index])

    @payoff.setter
    def payoff(self, value: float) -> None:
        self._begin_setting("set payoff", PLAY, PLAY)
        self._state.payoff[self.index] = _FINITE.clean("payoff", value)

    @property
    def chances(self) -> NDArray[np.float64]:
        """Each action's chance of being chosen next."""
        return read_only(self._state.chances[self.index, : len(self.actions)].copy())

    @property
    def weights(self) -> NDArray[np.float64]:
        """Each action's weight. Assign a whole new list to change them."""
        return read_only(self._state.weights[self.index, : len(self.actions)].copy())

    @weights.setter
    def weights(self, values: Any) -> None:
        self._begin_change("set weights")
        s, i, rule, count = self._state, self.index, self.model._engine.rule, len(self.actions)
        weights, before = (
            Series(_FINITE, "action").clean("weights", values),
            (self.weights, self.chances),
        )
        if len(weights) != count:
            raise refuse("weights", values, f"must be {count} numbers, one per action")
        s.weights[i, :count] = weights
        if not dispatch.for_rule(stages.reweigh, rule)(s, i, rule):
            s.weights[i, :count], s.chances[i, :count] = before
            raise refuse("weights", values, "must give odds that are not negative or all zero")

    def explain(self) -> str:
        """Where it stands, in plain words."""
        rows = zip(self.actions, self.weights, self.chances, strict=True)
        has_played = self.model.round or self.model.stage == "learn"
        last = f" It last earned {self.payoff:g}." if has_played else ""
        text = "\n".join(
            [
                f"{self} learns by {rule_in_words(self.model.parameters.rule)}.{last}",
                "",
                f"  {'action':<22}{'weight':>12}{'chance':>10}",
                *(f"  {name:<22}{weight:>12.4g}{chance:>10.1%}" for name, weight, chance in rows),
            ]
        )
        return Text(text)
