"""The read-only view of a run that ``simulate`` and the Mesa model share."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ca_mesa.compiled.kernels import direct
from ca_mesa.domains import check_names
from ca_mesa.herding import measures, summaries
from ca_mesa.herding.bayesian import store
from ca_mesa.herding.bayesian.evidence import as_probabilities
from ca_mesa.herding.engine import HerdingEngine
from ca_mesa.herding.outcomes import Outcomes
from ca_mesa.herding.parameters import Parameters
from ca_mesa.herding.state import ABSENT, State
from ca_mesa.herding.world import FULL_REGRET
from ca_mesa.networks.labels import in_order
from ca_mesa.records import read_only
from ca_mesa.runs import View

if TYPE_CHECKING:
    import pandas as pd


class RunView(Outcomes, View[Parameters]):
    _engine: HerdingEngine
    _state: State
    _figure = "herding"

    @property
    def qualities(self) -> NDArray[np.float64]:
        """Each object's true chance of success."""
        return read_only(self._state.qualities.copy())

    @property
    def is_high(self) -> NDArray[np.bool_]:
        """Which objects are of the best quality."""
        return read_only(self._state.is_high.copy())

    @property
    def favourites(self) -> NDArray[np.int64]:
        """The object on which each chooser is counted: a Bayesian's of highest belief."""
        s = self._state
        counted = np.where(s.by_own_rule, s.choice, s.favourite) if s.has_store else s.choice
        return read_only(counted.astype(np.int64))

    @property
    def counts(self) -> NDArray[np.int64]:
        """How many choosers are on each object."""
        return read_only(self._state.counts.copy())

    @property
    def shares(self) -> NDArray[np.float64]:
        """The share of choosers on each object."""
        return read_only(self._state.counts / self._state.n_choosers)

    @property
    def totals(self) -> NDArray[np.int64]:
        """How many times each object has been taken, by anyone in any round."""
        return read_only(self._state.totals.copy())

    @property
    def share_names(self) -> list[str]:
        return [
            f"object_{obj}_{'high' if high else 'low'}" for obj, high in enumerate(self.is_high)
        ]

    @property
    def log_odds(self) -> NDArray[np.float64]:
        """Choosers x objects: the log-odds, in nats, of high quality. NaN for non-Bayesians."""
        return read_only(log_odds_in_nats(self._state, 0, self._state.n_choosers))

    @property
    def beliefs(self) -> NDArray[np.float64]:
        """Choosers x objects: the probability of high quality. NaN for non-Bayesians."""
        with np.errstate(invalid="ignore"):
            return read_only(as_probabilities(self.log_odds))  # type: ignore[no-any-return]

    @property
    def changed_object(self) -> int | None:
        """The object whose quality has changed, once it has."""
        s = self._state
        return s.change_object if 0 < s.change_round <= s.round else None

    def memory_of(self, name: str) -> NDArray[np.float64]:
        """Everyone's value of a declared memory or parameter, with NaN for those who lack it.

        >>> from ca_mesa import simulate
        >>> simulate(chooser_class="thompson", max_rounds=5).memory_of("wins").shape
        (400, 20)
        """
        s, kinds = self._state, self._engine.kinds
        known = [known for kind in kinds for known in (*kind.numbers, *kind.arrays)]
        check_names([name], known, "memory")
        width = s.n_objects if any(name in kind.arrays for kind in kinds) else 1
        values = np.full((s.n_choosers, width), np.nan)
        for number, kind in enumerate(kinds):
            if name in (kind.arrays if width > 1 else kind.numbers):
                first, seats = kind.column(name, s.n_objects), s.kind_of == number
                values[seats] = self._memory[seats, first : first + width]
        return read_only(values if width > 1 else values[:, 0])

    def chooser_table(self, **columns: Any) -> "pd.DataFrame":
        """A row per chooser, under its node's name.

        Args:
            columns: More columns to group by: each a list, or a dict or Series by node.

        >>> from ca_mesa import simulate
        >>> table = simulate(max_rounds=5).chooser_table(first_half=[i < 200 for i in range(400)])
        >>> table.groupby("first_half").size().tolist()
        [200, 200]
        """
        import pandas as pd

        s, network, favourites = self._state, self._network, self.favourites
        outcomes = {
            "node": list(network.labels),
            "deviator": np.arange(s.n_choosers) < s.n_deviators,
            "watches": network.degrees.astype(int),
            "watched_by": network.audiences.astype(int),
            "favourite": favourites,
            "on_high": s.is_high[favourites],
            "confidence": self._confidences(),
            "total_expected_search_cost": self._costs(),
            "kind": np.array([kind.name for kind in self._engine.kinds])[s.kind_of],
        }
        by_node = {
            name: in_order(name, given, network.labels, extras=True)
            for name, given in columns.items()
        }
        return pd.DataFrame(outcomes | by_node)

    def kind_table(self) -> "pd.DataFrame":
        """A row per kind of chooser: how many, their share on high objects, and their mean cost.

        >>> from ca_mesa import simulate
        >>> run = simulate(chooser_class={"copier": 0.25}, max_rounds=5)
        >>> run.kind_table()["n_choosers"].to_dict()
        {'bayesian': 300, 'copier': 100}
        """
        import pandas as pd

        names = pd.Index([kind.name for kind in self._engine.kinds], name="kind")
        table = pd.DataFrame(self._by_kind(), names, ["n_choosers", "share_high", "cost"])
        return table.astype({"n_choosers": int})

    @property
    def _memory(self) -> NDArray[np.float64]:
        return self._state.memory

    def _in_words(self) -> tuple[str, str, dict[str, str]]:
        setting = summaries.setting_in_words(self.parameters)
        return setting, summaries.ending_in_words(self), summaries.measures_in_words(self)

    def _by_kind(self) -> NDArray[np.float64]:
        table = np.zeros((len(self._engine.kinds), 3))
        direct(measures.by_kind)(self._state, table)
        return table

    def _kind_outcomes(self) -> NDArray[np.float64]:
        """In the order of ``parameters.kind_columns``."""
        count = len(self._engine.kind_columns)
        return self._by_kind()[:, 1:].ravel()[:count] if count else np.empty(0)

    def _costs(self) -> NDArray[np.float64]:
        s = self._state
        return (s.regret_so_far + s.round * s.regret[s.choice]) / FULL_REGRET

    def _confidences(self) -> NDArray[np.float64]:
        s, confidences = self._state, self.beliefs.max(axis=1)
        columns = s.confidence_column[s.kind_of]
        own = np.flatnonzero(~s.is_bayesian & (columns != ABSENT))
        confidences[own] = s.memory[own, columns[own]]
        return confidences  # type: ignore[no-any-return]


def log_odds_in_nats(state: State, lo: int, hi: int) -> NDArray[np.float64]:
    nats = np.empty((hi - lo, state.n_objects))
    if state.has_store:
        direct(store.read_log_odds)(state, lo, nats)
    nats[~state.is_bayesian[lo:hi]] = np.nan
    return nats
