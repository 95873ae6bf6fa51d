"""A whole run in compiled code, with no Mesa objects."""

from collections.abc import Iterable
from typing import Any

from ca_mesa.herding import measures, rounds, summaries
from ca_mesa.herding.interventions import network_of
from ca_mesa.herding.outcomes import HISTORY_COLUMNS
from ca_mesa.herding.parameters import Parameters
from ca_mesa.herding.start import initial_state
from ca_mesa.herding.state import State
from ca_mesa.herding.view import RunView
from ca_mesa.networks.network import Network
from ca_mesa.parameters import spell_out_keywords
from ca_mesa.runs import FinishedRun, History, chosen_columns, play_out, rounds_per_call

_NEED_EVERY_BELIEF = {"mean_confidence", "sure_but_wrong"}


class Run(RunView, FinishedRun):
    """A finished run: the measures of its last round, and what everyone then believed."""

    def __init__(
        self, parameters: Parameters, network: Network, state: State, history: History
    ) -> None:
        self.parameters, self._network, self._state = parameters, network, state
        self.history_arrays = history
        measures.measure(state, 0, True)
        self._read_measures()

    def summary(self) -> str:
        return summaries.summary(self)

    def _details(self) -> dict[str, Any]:
        return {"counts": self.counts.tolist(), "is_high": self.is_high.tolist()}


def simulate(*, history: bool | Iterable[str] = False, **parameters: Any) -> Run:
    """Run the model to its end. One seed gives the same result as ``CumulativeAdvantage``.

    ``history`` keeps every round's measures, or only the named ones, which is quicker.
    """
    return run_checked(Parameters.checked(**parameters), chosen_columns(history, HISTORY_COLUMNS))


def run_checked(p: Parameters, columns: tuple[str, ...]) -> Run:
    network = network_of(p)
    per_call = rounds_per_call(p)
    state = initial_state(p, network, measured_rounds=per_call if columns else 1)
    how = bool(columns), not _NEED_EVERY_BELIEF.isdisjoint(columns)
    return Run(
        p, network, state, play_out(state, lambda: rounds.play(state, per_call, *how), columns)
    )


spell_out_keywords(simulate, Parameters)
