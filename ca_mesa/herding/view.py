"""The read-only view of a run that ``simulate`` and the Mesa model share."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ca_mesa.herding import beliefs
from ca_mesa.herding.evidence import NAT
from ca_mesa.herding.outcomes import Outcomes
from ca_mesa.herding.parameters import Parameters
from ca_mesa.herding.state import State
from ca_mesa.networks.labels import in_order
from ca_mesa.networks.network import Network
from ca_mesa.records import read_only

if TYPE_CHECKING:
    import pandas as pd


class RunView(Outcomes):
    parameters: Parameters
    _state: State
    _network: Network
    _shares: NDArray[np.float64]

    @property
    def run_seed(self) -> int:
        return self.parameters.run_seed

    @property
    def is_high(self) -> NDArray[np.bool_]:
        """Each object's true quality."""
        return read_only(self._state.is_high)

    @property
    def favourites(self) -> NDArray[np.int64]:
        """Each chooser's object of highest belief."""
        return read_only(self._state.favourite.astype(np.int64))

    @property
    def counts(self) -> NDArray[np.int64]:
        """How many choosers favour each object."""
        return read_only(np.rint(self._shares * self._state.n_choosers).astype(np.int64))

    @property
    def shares(self) -> NDArray[np.float64]:
        """The share of choosers who favour each object."""
        return read_only(self._shares)

    @property
    def share_names(self) -> list[str]:
        return [
            f"object_{obj}_{'high' if high else 'low'}" for obj, high in enumerate(self.is_high)
        ]

    @property
    def log_odds(self) -> NDArray[np.float64]:
        """Choosers x objects: the log-odds, in nats, that the object is of high quality."""
        return log_odds_in_nats(self._state, 0, self._state.n_choosers)

    @property
    def beliefs(self) -> NDArray[np.float64]:
        """Choosers x objects: the probability that the object is of high quality."""
        return as_probabilities(self.log_odds)

    @property
    def changed_object(self) -> int | None:
        """The object whose quality has changed, once it has."""
        s = self._state
        return s.change_object if 0 < s.change_round <= s.round else None

    def chooser_table(self, **columns: Any) -> "pd.DataFrame":
        """A row per chooser, under its node's name. Add columns to group by as keywords."""
        import pandas as pd

        s, network, favourites = self._state, self._network, self.favourites
        outcomes = {
            "node": list(network.labels),
            "deviator": np.arange(s.n_choosers) < s.n_deviators,
            "watches": network.degrees.astype(int),
            "watched_by": network.audiences.astype(int),
            "favourite": favourites,
            "on_high": s.is_high[favourites],
            "confidence": as_probabilities(self.log_odds.max(axis=1)),
            "total_expected_search_cost": s.low_rounds + s.round * ~s.is_high[s.choice],
        }
        by_node = {
            name: in_order(name, given, network.labels, extras=True)
            for name, given in columns.items()
        }
        return pd.DataFrame(outcomes | by_node)

    def _read_measures(self) -> None:
        self._record = self._state.measured[0].item()
        self._shares = self._state.measured_shares[0].copy()


def log_odds_in_nats(state: State, lo: int, hi: int) -> NDArray[np.float64]:
    return read_only(exact_log_odds(state, lo, hi) / NAT)


def exact_log_odds(state: State, lo: int, hi: int) -> NDArray[np.int64]:
    exact = np.empty((hi - lo, state.n_objects), np.int64)
    beliefs.read_log_odds(state, lo, exact)
    return exact


def as_probabilities(log_odds: NDArray[np.float64]) -> NDArray[np.float64]:
    return read_only(np.exp(-np.logaddexp(0, -log_odds)))
