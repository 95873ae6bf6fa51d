"""A Mesa DataCollector that has one row per round, whoever calls ``collect`` and however often."""

import threading
from collections.abc import Mapping, Sequence
from typing import Any, Self

import mesa
import numpy as np
import pandas as pd

from ca_mesa.domains import refuse
from ca_mesa.records import read_only

_UNPACKING = threading.Lock()  # stock SolaraViz reads while another thread collects
_EVERY_ROUND = (
    "the model collects every round itself. Give it model_reporters= and agent_reporters=, and "
    "thin the rows afterwards or with batch_run's data_collection_period"
)


class RoundCollector(mesa.DataCollector):
    """The stock columns stay packed as bytes until they are first read.

    Mesa would deep-copy each value, which costs many times the round itself.
    """

    model_reporters: dict[str, Any]
    agent_reporters: dict[str, Any]
    agenttype_reporters: dict[type, Any]

    def __init__(self, model: Any, stock: Sequence[str], *reporters: Any) -> None:
        names = "model_reporters", "agent_reporters", "agenttype_reporters"
        for name, given in zip(names, reporters, strict=True):
            if not isinstance(given or {}, Mapping):
                raise refuse(name, given, "must be a dict; for batch_run, wrap the dict in a list")
        self._packed: list[tuple[bytes, ...]] | None = None
        super().__init__({**{name: name for name in stock}, **(reporters[0] or {})}, *reporters[1:])
        self._serve(model, stock)
        self._further = [name for name in stock[stock.index("run_seed") + 1 :] if name != "shares"]
        self._packed = []

    @classmethod
    def adopt(cls, model: Any, collector: Any) -> Self:
        """A user's own DataCollector becomes one, with its own columns alone."""
        if type(collector) not in (mesa.DataCollector, cls) or "collect" in vars(collector):
            raise refuse(
                "datacollector", collector, f"must be a plain DataCollector: {_EVERY_ROUND}"
            )
        if type(collector) is not cls:
            vars(collector).update(_columns=vars(collector).pop("model_vars"), _packed=None)
            collector.__class__ = cls
            collector._serve(model, ())
        return collector  # type: ignore[no-any-return]

    def _serve(self, model: Any, stock: Sequence[str]) -> None:
        self.stock, self._model = {name: name for name in stock}, model
        self._last_round = -1
        self._round_zero: dict[str, Any] = {}
        self._finds_rows_by_step = hasattr(self, "_collection_steps")  # from Mesa 3.5
        self._collection_steps = self._rounds = _StepsThatKeepTheLast()

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "collect":
            raise AttributeError(f"collect cannot be replaced: {_EVERY_ROUND}")
        object.__setattr__(self, name, value)

    @property
    def model_vars(self) -> dict[str, list[Any]]:
        """Each column's values. A reader may keep the lists, so they are current from now on."""
        self.unpack()
        self._packed = None
        return self._columns

    @model_vars.setter
    def model_vars(self, columns: dict[str, list[Any]]) -> None:
        self._packed, self._columns = None, columns

    def collect_round(self, model: Any, measures: tuple[bytes, bytes]) -> None:
        own, finished = self.__dict__, model._state.round
        if model.steps < finished:  # batch_run takes a step for a round
            model.steps = finished
        with _UNPACKING:
            if (
                self._packed is not None
                and not (self.agent_reporters or self.agenttype_reporters)
                and self.model_reporters == self.stock
            ):
                further = (model._further_columns(),) if self._further else ()
                self._packed.append(measures + further)
                self._rounds.append(float(finished))
                own["_last_round"] = finished
                return
        self.collect(model)

    def unpack(self) -> None:
        with _UNPACKING:
            if not self._packed:
                return
            state = self._model._state
            measures, shares, *further = zip(*self._packed, strict=True)
            rows = np.frombuffer(b"".join(measures), state.measured.dtype)
            for name in rows.dtype.names or ():
                self._columns[name] += rows[name].tolist()
            self._columns["run_seed"] += [state.seed] * len(rows)
            if "shares" in self.stock:
                table = read_only(np.frombuffer(b"".join(shares)).reshape(len(rows), -1))
                self._columns["shares"] += list(table)
            for packed in further:
                table = np.frombuffer(b"".join(packed)).reshape(len(rows), -1)
                for name, column in zip(self._further, table.T.tolist(), strict=True):
                    self._columns[name] += column
            self._packed.clear()

    def collect(self, model: Any) -> None:
        """Collect the last whole round. If it has its row, that is brought up to date."""
        finished, columns = model._state.round, self.model_vars
        is_repeat = finished == self._last_round
        if is_repeat and model._schedule.round_is_open:
            return
        everything = self.model_reporters
        added = {name: how for name, how in everything.items() if how != self.stock.get(name)}
        kept = self._agent_records, self._agenttype_records, self._collection_steps
        own = self.__dict__
        own.update(model_reporters=added, _agent_records={}, _agenttype_records={})
        own["_collection_steps"] = []
        try:
            super().collect(model)
            by_agent, by_type = self._agent_records, self._agenttype_records
        finally:
            own["model_reporters"] = everything
            own["_agent_records"], own["_agenttype_records"], own["_collection_steps"] = kept
        for name, value in zip(self.stock, model._stock_row(), strict=False):
            if name not in added:
                columns[name].append(value)
        if finished == 0 and not self._finds_rows_by_step:  # but by position, from round 1
            self._round_zero = {name: values.pop() for name, values in columns.items()}
        elif is_repeat:
            for values in columns.values():
                del values[-2:-1]
        if not is_repeat:
            self._rounds.append(float(finished))
        own["_last_round"] = finished
        step = float(finished) if self._finds_rows_by_step else finished
        key = step if self._finds_rows_by_step else step - 1  # where batch_run looks
        for records in by_agent.values():
            self._agent_records[key] = _at_step(step, records)
        for kinds in by_type.values():
            self._agenttype_records[key] = {k: _at_step(step, one) for k, one in kinds.items()}

    def get_model_vars_dataframe(self) -> pd.DataFrame:
        """A row per round. A reporter that was added on the way has none for the rounds before."""
        self.unpack()
        if not self._columns:
            return super().get_model_vars_dataframe()  # which explains
        n_rows = len(self._rounds) - bool(self._round_zero)
        table = {}
        for name, values in self._columns.items():
            first = [self._round_zero.get(name)] if self._round_zero else []
            table[name] = [*first, *values[:n_rows]]
        return pd.DataFrame(table)

    def add_table_row(self, *args: Any, **kwargs: Any) -> None:
        super().add_table_row(*args, **kwargs)
        self._model._note_change()

    def _new_model_reporter(self, name: str, reporter: Any) -> None:
        super()._new_model_reporter(name, reporter)
        if "_model" in vars(self):
            self._columns[name] += [None] * (len(self._rounds) - bool(self._round_zero))

    def add_all_of(self, old: Any) -> None:
        """Take on the reporters and tables that were added to an old collector after its making."""
        for name in [name for name in old.model_reporters if name not in self.model_reporters]:
            self._new_model_reporter(name, old.model_reporters[name])
        self.agent_reporters = old.agent_reporters | self.agent_reporters
        self.agenttype_reporters = old.agenttype_reporters | self.agenttype_reporters
        for name in [name for name in old.tables if name not in self.tables]:
            self._new_table(name, old.tables[name])


def _at_step(step: float, records: list[tuple[Any, ...]]) -> list[tuple[Any, ...]]:
    if not records or records[0][0] == step:
        return records
    return [(step, *record[1:]) for record in records]


class _StepsThatKeepTheLast(list[float]):
    """Mesa 3.5's ``batch_run`` takes every nth step by slicing, and would lose a run's end."""

    def __getitem__(self, index: Any) -> Any:
        picked = super().__getitem__(index)
        is_every_nth = isinstance(index, slice) and index == slice(None, None, index.step)
        return sorted({*picked, *super().__getitem__(slice(-1, None))}) if is_every_nth else picked
