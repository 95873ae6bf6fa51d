"""A whole run in one call. It makes Mesa objects only for choosers in plain Python."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ca_mesa.herding.engine import HerdingEngine, is_compiled
from ca_mesa.herding.outcomes import HISTORY_COLUMNS
from ca_mesa.herding.parameters import Parameters
from ca_mesa.herding.view import RunView
from ca_mesa.parameters import spell_out_keywords
from ca_mesa.runs import FinishedRun, chosen_columns


class Run(RunView, FinishedRun[Parameters]):
    """A finished run: the measures of its last round, and what everyone then believed.

    >>> run = simulate(max_rounds=10, run_seed=1)
    >>> run.rounds, run.counts.shape, run.beliefs.shape
    (10, (20,), (400, 20))
    """

    @property
    def outcomes(self) -> dict[str, Any]:
        """Every scalar outcome by name, with those of each kind in a mix."""
        of_kinds = zip(self._engine.kind_columns, self._kind_outcomes().tolist(), strict=True)
        return super().outcomes | dict(of_kinds)

    def _again(self, columns: tuple[str, ...]) -> "Run":
        return run_checked(self.parameters, columns)

    def _details(self) -> dict[str, Any]:
        return {"counts": self.counts.tolist(), "is_high": self.is_high.tolist()}


def simulate(*, history: bool | Iterable[str] = False, **parameters: Any) -> Run:
    """Run the herding model to its end. One seed gives the same bits as ``CumulativeAdvantage``.

    Args:
        history: Keep every round's measures, or only the named ones, which is quicker.
        parameters: The model's, as in the reference, and those of its ``chooser_class``.

    >>> run = simulate(k=8, rationality="common", epsilon=0.5, run_seed=1)
    >>> run.converged
    True
    >>> simulate(chooser_class="explorer", rate=0.1, qualities=[0.9, 0.7, 0.4]).counts.shape
    (3,)
    """
    return run_checked(Parameters.checked(**parameters), chosen_columns(history, HISTORY_COLUMNS))


def run_checked(p: Parameters, columns: tuple[str, ...]) -> Run:
    if is_compiled(p):
        engine = HerdingEngine(p)
        try:
            engine.start()
            return Run(engine, engine.play_out(columns))
        except Exception as error:
            engine.locate(error)
            raise
    from ca_mesa.herding.model import CumulativeAdvantage  # Mesa is slow to import

    model = CumulativeAdvantage(**p.as_dict())
    if not columns:
        model._skip(p.max_rounds)
        return Run(model._engine, {})
    model.step_until(lambda _: model._engine.check_history_size(columns))
    collected = model.datacollector.model_vars
    return Run(model._engine, {name: np.array(collected[name]) for name in columns})


spell_out_keywords(simulate, Parameters)
