"""A whole run in compiled code, with no Mesa objects."""

from __future__ import annotations

import functools
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ca_mesa.herding import measures, rounds
from ca_mesa.herding.outcomes import HISTORY_COLUMNS, RUN_COLUMNS
from ca_mesa.herding.parameters import Parameters
from ca_mesa.herding.start import initial_state
from ca_mesa.herding.state import State
from ca_mesa.herding.view import RunView
from ca_mesa.networks.generators import network_for
from ca_mesa.parameters import check_names, spell_out_keywords
from ca_mesa.records import read_only

if TYPE_CHECKING:
    import pandas as pd

_NEED_EVERY_BELIEF = {"mean_confidence", "sure_but_wrong"}
_WORK_PER_CALL = 20_000_000  # beliefs and links; Python sees Ctrl-C between calls
_MOST_ROUNDS_PER_CALL = 2048


class Run(RunView):
    """A finished run: the measures of its last round, and what everyone then believed."""

    def __init__(
        self, parameters: Parameters, state: State, history: dict[str, NDArray[Any]]
    ) -> None:
        self.parameters = parameters
        self._state = state
        self.history_arrays = history
        measures.measure(state, 0, True)
        self._read_measures()

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in self.outcomes.items())
        return f"Run(run_seed={self.run_seed}, {fields})"

    @property
    def rounds(self) -> int:
        return self.round

    @property
    def outcomes(self) -> dict[str, Any]:
        """Every scalar outcome by name."""
        return dict(zip(RUN_COLUMNS, self._record, strict=True))

    @functools.cached_property
    def history(self) -> pd.DataFrame:
        """A row per round, as in the Mesa model's DataCollector."""
        import pandas as pd

        self._require_history("round")
        return pd.DataFrame({k: v for k, v in self.history_arrays.items() if k != "shares"})

    @property
    def share_history(self) -> NDArray[np.float64]:
        """Rounds x objects: each object's share."""
        self._require_history("shares")
        return read_only(self.history_arrays["shares"])

    def _require_history(self, column: str) -> None:
        if column not in self.history_arrays:
            raise AttributeError("this history was not kept: call simulate(history=True)")


def simulate(*, history: bool | Iterable[str] = False, **parameters: Any) -> Run:
    """Run the model to its end. One seed gives the same result as ``CumulativeAdvantage``.

    ``history`` keeps every round's measures, or only the named ones, which is quicker.
    """
    checked = Parameters.checked(**parameters)
    columns = _history_columns(history)
    network = network_for(checked, checked.n_choosers, checked.run_seed)
    work = checked.n_choosers * checked.n_objects + network.n_links
    per_call = min(max(1, _WORK_PER_CALL // work), _MOST_ROUNDS_PER_CALL, checked.max_rounds)
    state = initial_state(checked, network, measured_rounds=per_call if columns else 1)

    with_confidence = not _NEED_EVERY_BELIEF.isdisjoint(columns)
    pieces: dict[str, list[NDArray[Any]]] = {name: [] for name in columns}
    while not state.finished:
        played = rounds.play(state, per_call, bool(columns), with_confidence)
        for name, piece in pieces.items():
            if name == "shares":
                piece.append(state.measured_counts[:played] / checked.n_choosers)
            else:
                piece.append(state.measured[name][:played].copy())
    return Run(checked, state, {name: np.concatenate(piece) for name, piece in pieces.items()})


spell_out_keywords(simulate, Parameters)


def _history_columns(history: bool | Iterable[str]) -> tuple[str, ...]:
    if not isinstance(history, Iterable):
        return tuple(HISTORY_COLUMNS) if history else ()
    names = [history] if isinstance(history, str) else list(history)
    check_names(names, HISTORY_COLUMNS, "history column")
    return tuple(dict.fromkeys(["round", *names]))
