"""One run of a learning rule in a game."""

from typing import Any

from ca_mesa.compiled.programs import Call
from ca_mesa.domains import refuse
from ca_mesa.engine import Engine
from ca_mesa.learning import dispatch, stages
from ca_mesa.learning.parameters import Parameters
from ca_mesa.learning.rounds import ROUND
from ca_mesa.learning.start import initial_state
from ca_mesa.learning.state import LEARN
from ca_mesa.networks.generators import network_for


class LearningEngine(Engine):
    ROUND = ROUND
    _learn: Any = None  # step 3's kernel for this rule

    def __init__(self, p: Parameters) -> None:
        network = network_for(p, p.n_agents, p.run_seed)
        self.game, self.rule = p.table, dispatch.rule_for(p)
        super().__init__(p, network, initial_state(p, self.rule, network))

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_learn": None}

    @property
    def may_stop_early(self) -> bool:
        return False

    def turns(self, stage: int, lo: int, hi: int) -> list[Call]:
        if stage != LEARN:
            return super().turns(stage, lo, hi)
        self._learn = self._learn or dispatch.stage_for_rule(stages.learn, self.rule)
        return [Call(self._learn, (lo, hi))]

    def refresh(self) -> None:
        is_users = not isinstance(self.parameters.rule, str)
        if is_users and self._learn is not dispatch.stage_for_rule(stages.learn, self.rule):
            self._learn = None
            self._programs.clear()

    def check(self) -> None:
        if self.state.is_faulty:
            reason = (
                f"gave odds that are negative, infinite or all zero in round {self.state.round}"
            )
            raise refuse("rule", self.parameters.rule, reason)
