"""A run that plays on a little at a time, and keeps the measures of chosen rounds only."""

import bisect
import math
import time
from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from ca_mesa.staged.model import StagedModel

Model = TypeVar("Model", bound=StagedModel[Any])
_SECONDS_PER_BATCH = 0.002  # between looks at the clock


class Recording(Generic[Model]):
    """``make`` returns a new model. ``kept_rounds`` are in order.

    Playing goes past the model's DataCollector, which would take a kilobyte a round.
    """

    def __init__(self, make: Callable[[], Model], kept_rounds: Sequence[int] = ()) -> None:
        self._make, self.kept_rounds, self.model = make, kept_rounds, make()
        self.furthest = 0
        self._batch = 1  # rounds; it follows the model's pace
        first = map(np.asarray, self.model._stock_row())
        columns = zip(self.model.datacollector.stock, first, strict=True)
        self._rows = np.zeros(len(kept_rounds), [(name, v.dtype, v.shape) for name, v in columns])

    @property
    def round(self) -> int:
        return int(self.model.round)

    @property
    def history(self) -> NDArray[np.void]:
        """The kept rounds so far, and the present one."""
        earlier = self._rows[: bisect.bisect_left(self.kept_rounds, self.round)]
        present = np.array([self.model._stock_row()], self._rows.dtype)
        return np.concatenate([earlier, present], dtype=earlier.dtype) if self.round else earlier

    def restart(self) -> None:
        self.model = self._make()

    def play_to(self, to_round: int, deadline: float = math.inf) -> bool:
        """Play on, until ``perf_counter`` passes the deadline. Returns whether it got there."""
        model = self.model
        while model.round < to_round and model.running:
            following = bisect.bisect_right(self.kept_rounds, self.furthest)
            stop = min([to_round, *self.kept_rounds[following : following + 1]])
            n_rounds, start = min(stop - model.round, self._batch), time.perf_counter()
            model._skip(n_rounds)
            self.record()
            now = time.perf_counter()
            fitting = n_rounds * _SECONDS_PER_BATCH / max(now - start, 1e-6)
            self._batch = max(1, int(min(fitting, 4 * self._batch)))
            if now > deadline:
                break
        return self.round >= to_round or not model.running

    def record(self) -> None:
        """Due after any step that is given to the model directly."""
        self.furthest = max(self.furthest, self.round)
        at = bisect.bisect_left(self.kept_rounds, self.round)
        if at < len(self.kept_rounds) and self.kept_rounds[at] == self.round:
            self._rows[at] = self.model._stock_row()
