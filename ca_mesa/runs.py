"""What the finished runs of all models have in common."""

from __future__ import annotations

import functools
import json
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from ca_mesa.domains import check_names, refuse
from ca_mesa.engine import Engine, History
from ca_mesa.networks.network import Network
from ca_mesa.parameters import Settings
from ca_mesa.records import read_only, run_columns

if TYPE_CHECKING:
    import pandas as pd

Given = TypeVar("Given", bound=Settings)


class View(Generic[Given]):
    """What a finished run and a Mesa model both show. A subclass has its model's measures."""

    _engine: Any
    _state: Any

    @property
    def parameters(self) -> Given:
        """The checked settings, with their defaults filled in."""
        return self._engine.parameters  # type: ignore[no-any-return]

    @property
    def run_seed(self) -> int:
        """The seed that fixes the draws."""
        return int(self._state.seed)

    @property
    def _network(self) -> Network:
        return self._engine.network  # type: ignore[no-any-return]

    @functools.cached_property
    def _record(self) -> tuple[Any, ...]:
        return self._state.measured[0].item()  # type: ignore[no-any-return]


class FinishedRun(View[Given]):
    """A subclass also has a ``summary``."""

    history_arrays: History
    _outcome_names: tuple[str, ...]

    def __init__(self, engine: Engine, history: History) -> None:
        self._engine, self._state, self.history_arrays = engine, engine.state, history
        engine.measure()
        engine.check()

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls._outcome_names = tuple(run_columns(cls))

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in self.outcomes.items())
        return f"{type(self).__name__}(run_seed={self.parameters.run_seed}, {fields})"

    @property
    def rounds(self) -> int:
        return int(self._record[0])

    @property
    def outcomes(self) -> dict[str, Any]:
        """Every scalar outcome by name."""
        return dict(zip(self._outcome_names, self._record, strict=True))

    @functools.cached_property
    def history(self) -> pd.DataFrame:
        """A row per round, as in the Mesa model's DataCollector."""
        import pandas as pd

        self._require_history("round")
        return pd.DataFrame({k: v for k, v in self.history_arrays.items() if k != "shares"})

    @property
    def share_history(self) -> NDArray[np.float64]:
        """Rounds x objects or actions: the share of each."""
        self._require_history("shares")
        return read_only(self.history_arrays["shares"])

    def history_table(self) -> pd.DataFrame:
        """The history with its seed, and a named column for each share."""
        import pandas as pd

        table = self.history.assign(run_seed=self.parameters.run_seed)
        if "shares" not in self.history_arrays:
            return table
        shares = pd.DataFrame(self.share_history, columns=self.share_names)  # type: ignore[attr-defined]
        return pd.concat([table, shares], axis="columns")

    def as_json(self) -> str:
        """Strict JSON: a measure that is undefined is null."""
        outcomes = {k: None if math.isnan(v) else v for k, v in self.outcomes.items()}
        given = {"parameters": self.parameters.as_dict(), "run_seed": self.parameters.run_seed}
        return json.dumps(given | outcomes | self._details(), allow_nan=False, default=str)

    def _details(self) -> dict[str, Any]:
        return {}

    def _require_history(self, column: str) -> None:
        if column not in self.history_arrays:
            raise AttributeError("this history was not kept: run it with history=True")


def chosen_columns(history: bool | Iterable[str], known: Mapping[str, type]) -> tuple[str, ...]:
    if not isinstance(history, Iterable):
        if history not in (True, False, None):
            raise refuse("history", history, "must be True, False, or a list of columns")
        return tuple(known) if history else ()
    names = [history] if isinstance(history, str) else list(history)
    check_names(names, known, "history column")
    return tuple(dict.fromkeys(["round", *names]))


def in_rows(heading: Sequence[str], rows: Mapping[str, str]) -> str:
    """A summary for the terminal."""
    return "\n".join([*heading, "", *(f"  {label:<25}{value}" for label, value in rows.items())])
