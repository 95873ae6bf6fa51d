"""What the finished runs of all models have in common."""

from __future__ import annotations

import functools
import json
import math
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from ca_mesa.display import Summary
from ca_mesa.domains import ParameterError, check_names, refuse
from ca_mesa.engine import Engine, History
from ca_mesa.networks.network import Network
from ca_mesa.parameters import Settings
from ca_mesa.records import read_only, run_columns

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

Given = TypeVar("Given", bound=Settings)


class View(Generic[Given]):
    """What a finished run and a Mesa model both show. A subclass has its model's measures."""

    _engine: Any
    _state: Any
    _figure: ClassVar[str]  # its name in figures.run.LAYOUTS

    def __repr__(self) -> str:
        return f"<{type(self).__name__} after round {self._state.round:,}, seed {self.run_seed}>"

    def _repr_html_(self) -> str:
        return View.summary(self)._repr_html_()

    def summary(self) -> Summary:
        """The setting, how things stand, and the main measures, as text.

        >>> from ca_mesa import simulate
        >>> print(simulate(k=8, run_seed=1).summary())
        400 choosers, 20 objects (5 high), k = 8, optimal rationality, seed 1
        ...
        """
        setting, ending, rows = self._in_words()
        s = self._state
        if not (self._engine.has_ended or isinstance(self, FinishedRun)):
            ending = f"{s.round:,} of at most {s.max_rounds:,} rounds are done."
        return Summary.of([setting, ending], rows)

    def plot(self) -> Figure:
        """The run's charts, as a matplotlib figure. A run with no history is made again for it.

        >>> from ca_mesa import simulate
        >>> simulate(max_rounds=50).plot().savefig("run.png")
        """
        from ca_mesa.figures.run import LAYOUTS, plot_run

        if not self._state.round:
            raise ParameterError("there is nothing to plot before the first round: call step()")
        layout = LAYOUTS[self._figure]
        return plot_run(self, self._history_of(layout.columns), layout, self._in_words()[0])

    def _in_words(self) -> tuple[str, str, dict[str, str]]:
        """The setting, the ending, and the main measures by their labels."""
        raise NotImplementedError

    def _history_of(self, columns: tuple[str, ...]) -> Mapping[str, Any]:
        collected = self.datacollector.model_vars  # type: ignore[attr-defined]
        if missing := [name for name in columns if name not in collected]:
            raise ParameterError(f"the plot needs {missing[0]}, which this DataCollector lacks")
        return collected  # type: ignore[no-any-return]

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
    """A subclass also says how the run is made again."""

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
        return json.dumps(given | outcomes | self._details(), allow_nan=False, default=_named)

    def _details(self) -> dict[str, Any]:
        return {}

    def _again(self, columns: tuple[str, ...]) -> FinishedRun[Given]:
        engine = type(self._engine)(self.parameters)
        return type(self)(engine, engine.play_out(columns))

    def _history_of(self, columns: tuple[str, ...]) -> Mapping[str, Any]:
        if self.history_arrays.keys() >= set(columns):
            return self.history_arrays
        again = self._again(columns)
        if not np.array_equal(again._record, self._record, equal_nan=True):
            raise ParameterError("the seed does not repeat this run, so make it with history=True")
        return again.history_arrays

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


def _named(value: Any) -> str:
    return value.__name__ if isinstance(value, type) else str(value)
