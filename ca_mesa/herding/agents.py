"""The chooser: one Mesa agent's view of the run, and its five steps."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ca_mesa.compiled.kernels import direct
from ca_mesa.domains import OrNone, Real, Whole
from ca_mesa.herding import explanations, overrides, stages, trust
from ca_mesa.herding.evidence import NAT
from ca_mesa.herding.parameters import PROBABILITY
from ca_mesa.herding.state import CHOOSE, RECHOOSE, State
from ca_mesa.herding.view import as_probabilities, exact_log_odds, log_odds_in_nats
from ca_mesa.staged.agent import StagedAgent

if TYPE_CHECKING:
    from ca_mesa.herding.model import CumulativeAdvantage

_ADDED_EVIDENCE = Real(-1e7, 1e7)  # nats per object; the room that MAX_EVIDENCE leaves


class Chooser(StagedAgent):
    """A Bayesian who looks for a high-quality object. Override any of its five steps."""

    stages = ("choose", "experience", "reinforce", "rechoose", "observe")
    model: CumulativeAdvantage
    _state: State

    # The five steps

    def choose(self) -> None:
        """Step 1: take an object of highest belief."""
        direct(stages.choose)(self._state, self.index, self.index + 1)

    def experience(self) -> None:
        """Step 2: the object succeeds or fails."""
        direct(stages.experience)(self._state, self.index, self.index + 1)

    def reinforce(self) -> None:
        """Step 3: learn from that."""
        direct(stages.reinforce)(self._state, self.index, self.index + 1)

    def rechoose(self) -> None:
        """Step 4: stay or leave, in view of the neighbours."""
        direct(stages.rechoose)(self._state, self.index, self.index + 1)

    def observe(self) -> None:
        """Step 5: learn from who stayed and who left."""
        direct(stages.observe)(self._state, self.index, self.index + 1)

    # For overrides

    @property
    def choice(self) -> int:
        """The object taken at step 1. Before round 1, the one that it will take."""
        return int(self._state.choice[self.index])

    @choice.setter
    def choice(self, obj: int) -> None:
        self.move_to(obj)

    @property
    def success(self) -> bool:
        """Whether the object succeeded at step 2."""
        return bool(self._state.success[self.index])

    @success.setter
    def success(self, value: bool) -> None:
        self._require_stage_by(RECHOOSE, "set success")
        self._state.success[self.index] = value

    @property
    def stayed(self) -> bool:
        """Whether its neighbours saw it stay at step 4."""
        return bool(self._state.stayed[self.index])

    @stayed.setter
    def stayed(self, value: bool) -> None:
        self._require_stage_by(RECHOOSE, "set stayed")
        self._state.stayed[self.index] = value

    def move_to(self, obj: int) -> None:
        """Take this object at step 1, whatever the beliefs say."""
        self._require_stage_by(CHOOSE, "move (at step 4, set stayed instead)")
        direct(overrides.move_to)(self._state, self.index, self._checked_object(obj))

    def add_evidence(self, obj: int, nats: float) -> None:
        """Add a log-likelihood ratio to the belief that an object is of high quality."""
        obj, added = self._checked_object(obj), self.model._added_evidence
        weight = round(_ADDED_EVIDENCE.clean("nats", nats) * NAT)
        total = added.get((self.index, obj), 0) + weight
        _ADDED_EVIDENCE.clean("all nats added to one object", total / NAT)
        direct(overrides.add_evidence)(self._state, self.index, obj, weight)
        added[self.index, obj] = total
        self.model._note_change_by_hand(self.index, obj, weight)

    @property
    def epsilon0(self) -> float:
        """The e0 in use. Set it to None to follow the trajectory or the true rate."""
        own = float(self._state.epsilon0[self.index])
        return self._state.shared_epsilon0 if math.isnan(own) else own

    @epsilon0.setter
    def epsilon0(self, value: float | None) -> None:
        self._set_epsilon(self._state.epsilon0, OrNone(PROBABILITY).clean("epsilon0", value))

    @property
    def epsilon1(self) -> float:
        """The e1 in use."""
        return float(self._state.epsilon1[self.index])

    @epsilon1.setter
    def epsilon1(self, value: float) -> None:
        self._set_epsilon(self._state.epsilon1, PROBABILITY.clean("epsilon1", value))

    # For looking

    @property
    def log_odds(self) -> NDArray[np.float64]:
        """For each object, the log-odds in nats that it is of high quality."""
        return log_odds_in_nats(self._state, self.index, self.index + 1)[0]  # type: ignore[no-any-return]

    @property
    def beliefs(self) -> NDArray[np.float64]:
        """For each object, the probability that it is of high quality."""
        return as_probabilities(self.log_odds)

    def evidence(self, obj: int) -> explanations.Evidence:
        """Where its belief in one object comes from."""
        s, i, obj = self._state, self.index, self._checked_object(obj)
        is_recent = obj == self.choice
        successes = int(s.successes[i, obj] + is_recent * s.recent_successes[i])
        failures = int(s.tries[i, obj] + is_recent * s.recent_tries[i]) - successes
        own = successes * s.success_weight + failures * s.failure_weight
        added = self.model._added_evidence.get((i, obj), 0)
        total = int(exact_log_odds(s, i, i + 1)[0, obj])
        is_favoured = len(s.head_starts) and obj == s.head_start_object
        prior = s.prior + (int(s.head_starts[i]) if is_favoured else 0)
        parts = prior, own, total - prior - own - added, added, total
        return explanations.Evidence(obj, successes, failures, *(part / NAT for part in parts))

    def explain(self) -> str:
        """Why it is where it is, in plain words."""
        return explanations.explain(self)

    def _checked_object(self, obj: int) -> int:
        if type(obj) is int and 0 <= obj < self._state.n_objects:  # the quick, usual case
            return obj
        return Whole(0, self._state.n_objects - 1).clean("obj", obj)

    def _set_epsilon(self, epsilons: NDArray[np.float64], value: float | None) -> None:
        s = self._state
        epsilons[self.index] = math.nan if value is None else value
        changed = (0, s.n_choosers) if s.trust_alike else (self.index, self.index + 1)
        s.trust_alike = False
        direct(trust.weigh_signals)(s, *changed)
