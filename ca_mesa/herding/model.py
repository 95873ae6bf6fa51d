"""The Mesa model: choosers on a network, five stages a round."""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ca_mesa.compiled.kernels import direct
from ca_mesa.domains import Whole
from ca_mesa.herding import acts, start
from ca_mesa.herding.agents import Chooser
from ca_mesa.herding.bayesian.evidence import NAT
from ca_mesa.herding.engine import HerdingEngine
from ca_mesa.herding.explanations import Turn, TurnWatcher
from ca_mesa.herding.library import library_class
from ca_mesa.herding.outcomes import Outcomes
from ca_mesa.herding.parameters import Parameters
from ca_mesa.herding.view import RunView
from ca_mesa.herding.world import CHOOSE, RECHOOSE
from ca_mesa.records import read_only
from ca_mesa.staged.model import StagedModel
from ca_mesa.staged.population import Maker

_explainable = staticmethod(functools.partial(HerdingEngine, explainable=True))


class CumulativeAdvantage(RunView, StagedModel[Turn]):
    """The model of "Everybody herds, sometimes". One seed gives the same bits as ``simulate``.

    Args:
        model_reporters: Mesa's, on top of the stock columns. So are ``agent_reporters`` and
            ``agenttype_reporters``.
        rng: Mesa's, in place of ``run_seed``. So is ``seed``.
        parameters: The model's, as in the reference, and those of its ``chooser_class``. That may
            also be a list with a class per chooser, or a dict from a few nodes to their classes.

    >>> model = CumulativeAdvantage(k=8, max_rounds=20, run_seed=1)
    >>> model.run_model()
    >>> len(model.datacollector.get_model_vars_dataframe())
    20
    """

    _settings, _outcomes, _engine_class = Parameters, Outcomes, _explainable
    _agent_class, _class_keyword = Chooser, "chooser_class"
    _has_started = False
    _shown: tuple[int, int] | None = None  # the round and stage of the tables that others see
    _shown_favourites: NDArray[np.int64]

    n_choosers: int
    n_objects: int
    n_high: int
    p_low: float
    p_high: float

    @property
    def choosers(self) -> tuple[Chooser, ...]:
        """In the order of the rows of ``beliefs``."""
        return self._schedule.everyone

    @property
    def round(self) -> int:  # type: ignore[override]
        """Rounds finished. A rule that is asked again at step 4 reads the next round's number."""
        return int(self._state.round + self._state.is_choosing_again)

    @property
    def success_weight(self) -> float:
        """The nats that a Bayesian makes of a success (equation 1)."""
        return self._state.success_weight / NAT

    @property
    def failure_weight(self) -> float:
        """The nats that a Bayesian makes of a failure (equation 2)."""
        return self._state.failure_weight / NAT

    def result_of(self, index: int, obj: int) -> bool:
        """Whether the chooser in place ``index`` would succeed with ``obj`` in the coming round.

        >>> model = CumulativeAdvantage(run_seed=1)
        >>> foreseen = model.result_of(0, model.choosers[0].choice)
        >>> model.step()
        >>> foreseen == model.choosers[0].success
        True
        """
        index = Whole(0, self.n_choosers - 1).clean("index", index)
        obj = Whole(0, self.n_objects - 1).clean("obj", obj)
        return bool(direct(acts.would_succeed)(self._state, index, obj))

    # In a chooser's turn, everyone reads as they stood when the stage began.

    @property
    def favourites(self) -> NDArray[np.int64]:
        """The object on which each chooser is counted: a Bayesian's of highest belief."""
        return self._shown_favourites if self._is_in_a_turn() else super().favourites

    @property
    def log_odds(self) -> NDArray[np.float64]:
        """Choosers x objects: the log-odds, in nats, of high quality. NaN for non-Bayesians."""
        s = self._state
        if not (s.has_store and self._is_in_a_turn()):
            return super().log_odds
        return read_only(np.where(s.is_bayesian[:, None], s.shown_log_odds, np.nan))

    @property
    def _memory(self) -> NDArray[np.float64]:
        return self._state.shown_memory if self._is_in_a_turn() else self._state.memory

    def _is_in_a_turn(self) -> bool:
        if is_in_one := self._schedule.acting is not None:
            self._show_tables()
        return is_in_one

    def _show_tables(self) -> None:
        if self._shown != (moment := (self._state.round, self._schedule.stage)):
            self._engine.show_everything()
            direct(acts.show_tables)(self._state)
            self.__dict__.update(_shown=moment, _shown_favourites=super().favourites)

    def _begin_stage(self, stage: int) -> None:
        self._engine.allow_own_rules()
        direct(acts.show)(self._state, stage, False)
        overriders, engine = self._schedule.overriders(), self._engine
        self.__dict__["_shown"] = None
        if (
            overriders[stage]
            or (stage == RECHOOSE and overriders[CHOOSE])
            or engine.shows_tables(stage)
        ):
            self._show_tables()
        engine.make(engine.before(stage))

    def _give_compiled_turns(self, stage: int, lo: int, hi: int) -> None:
        super()._give_compiled_turns(stage, lo, hi)
        schedule = self._schedule
        if stage == RECHOOSE:
            for index in (lo + np.flatnonzero(self._state.by_own_rule[lo:hi])).tolist():
                chooser = schedule.agents[index]
                if not (chooser._runs_compiled and chooser._kind.own_methods):
                    schedule.act(chooser, chooser._choose_again)

    def _populate(self, classes: Any) -> None:
        super()._populate(classes)
        if any("start" in kind.own_methods for kind in self._engine.kinds):
            self._start(*self.choosers)
            self._engine.measure()
            self.__dict__.pop("_record", None)
        self._has_started = True

    def _start(self, *choosers: Chooser) -> None:
        s, schedule = self._state, self._schedule
        if not schedule.round_is_open:
            direct(acts.show)(s, CHOOSE, False)
            self.__dict__["_shown"] = None
            self._show_tables()
        for chooser in choosers:
            schedule.act(chooser, chooser.start)
        if not schedule.round_is_open and not s.round:
            direct(start.settle)(s)

    def _makers(self, classes: Any) -> list[Maker]:
        makers = [library_class(m) if isinstance(m, str) else m for m in self._engine.makers]
        return [makers[number] for number in self._engine.maker_of.tolist()]

    def _stock_columns(self) -> tuple[str, ...]:
        return *super()._stock_columns(), *self._engine.kind_columns

    def _stock_row(self) -> tuple[Any, ...]:
        return *super()._stock_row(), *self._kind_outcomes().tolist()

    def _further_columns(self) -> bytes:
        return self._kind_outcomes().tobytes()

    def _watch_turn(self, agent: Chooser, stage: int) -> TurnWatcher:
        overridden = self._schedule.overrides(agent, stage)
        return TurnWatcher(agent, self.round + 1, self.stage, overridden)
