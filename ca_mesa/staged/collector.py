"""A Mesa DataCollector that takes the model's own measures as one ready row."""

from collections.abc import Mapping, Sequence
from typing import Any

import mesa
import pandas as pd

from ca_mesa.domains import refuse


class RoundCollector(mesa.DataCollector):
    """Mesa deep-copies each value, which for the stock columns would cost more than the round."""

    model_reporters: dict[str, Any]

    def __init__(
        self,
        stock_columns: Sequence[str],
        model_reporters: Mapping[str, Any] | None,
        agent_reporters: Mapping[str, Any] | None,
    ) -> None:
        for name, given in (
            ("model_reporters", model_reporters),
            ("agent_reporters", agent_reporters),
        ):
            if not isinstance(given or {}, Mapping):
                raise refuse(name, given, "must be a dict; for batch_run, wrap the dict in a list")
        stock = {name: name for name in stock_columns}
        super().__init__({**stock, **(model_reporters or {})}, agent_reporters)
        self.stock = stock
        if hasattr(self, "_collection_steps"):
            self._collection_steps = _StepsThatKeepTheLast()

    def collect(self, model: Any) -> None:
        everything = self.model_reporters
        is_all_stock = everything == self.stock
        added = (
            {}
            if is_all_stock
            else {name: how for name, how in everything.items() if how != self.stock.get(name)}
        )
        self.model_reporters = added
        try:
            super().collect(model)
        finally:
            self.model_reporters = everything
        columns = self.model_vars
        for name, value in zip(self.stock, model._stock_row(), strict=True):
            if name not in added:
                columns[name].append(value)

    def get_model_vars_dataframe(self) -> pd.DataFrame:
        """Whole rows only: stock SolaraViz reads while another thread collects."""
        n_rows = min(map(len, self.model_vars.values()))
        return pd.DataFrame({name: values[:n_rows] for name, values in self.model_vars.items()})


class _StepsThatKeepTheLast(list[int]):
    """Mesa 3.5's ``batch_run`` takes every nth step by slicing, and would lose a run's end."""

    def __getitem__(self, index: Any) -> Any:
        picked = super().__getitem__(index)
        is_every_nth = isinstance(index, slice) and index == slice(None, None, index.step)
        return sorted({*picked, *super().__getitem__(slice(-1, None))}) if is_every_nth else picked


def line_up_agent_records(collector: Any, steps: int) -> None:
    """Before Mesa 3.5, ``batch_run`` would pair a round with the agents of the round before."""
    if not hasattr(collector, "_collection_steps") and steps in collector._agent_records:
        collector._agent_records[steps - 1] = collector._agent_records.pop(steps)


def carry_over_reporters(old: Any, new: Any) -> None:
    """Give a new collector the reporters that were added to an old one after it was made."""
    for name in [name for name in old.model_reporters if name not in new.model_reporters]:
        new._new_model_reporter(name, old.model_reporters[name])
    for name in [name for name in old.agent_reporters if name not in new.agent_reporters]:
        new._new_agent_reporter(name, old.agent_reporters[name])
