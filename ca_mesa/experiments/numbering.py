"""Match the rows of a folder's tables with runs, so that each run counts once."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

KEYS = ["cell", "replicate"]


class Numbering:
    """Runs are numbered through all cells, replicate by replicate."""

    def __init__(self, cell_ids: NDArray[np.int64], replicates: int) -> None:
        self._order = np.argsort(cell_ids)
        self._sorted_ids = cell_ids[self._order]
        self.n_cells, self.replicates = len(cell_ids), replicates

    def no_runs(self) -> NDArray[np.bool_]:
        """A flag for each run, none of them set."""
        return np.zeros(self.n_cells * self.replicates, bool)

    def of(self, rows: Any) -> NDArray[np.int64]:
        """Each row's number, or -1 for a row of some other run."""
        cells, replicates = (rows[key].to_numpy() for key in KEYS)
        at = np.searchsorted(self._sorted_ids, cells) % self.n_cells
        is_known = (self._sorted_ids[at] == cells) & (replicates < self.replicates)
        return np.where(is_known, replicates * self.n_cells + self._order[at], -1)

    def take(self, rows: Any, wanted: NDArray[np.bool_]) -> Any:
        """The rows of the runs that are wanted. These then no longer are."""
        numbers = self.of(rows)
        is_taken = (numbers >= 0) & wanted[numbers]
        wanted[numbers[is_taken]] = False
        return rows.filter(is_taken)


def has_history(runs: Any, history_at: list[int] | None) -> NDArray[np.bool_]:
    """A run that ended before the first round to be kept has no rows of history."""
    if "rounds" not in runs.schema.names:
        return np.full(len(runs), history_at is None)
    return np.asarray(runs["rounds"].to_numpy() >= min(history_at or [1]))
