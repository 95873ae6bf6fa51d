"""What a sweep needs to know about a model, and the models that a design may name."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import ca_mesa
from ca_mesa.contagion import parameters as contagion
from ca_mesa.herding import outcomes as herding_outcomes
from ca_mesa.herding.parameters import Parameters
from ca_mesa.learning import outcomes as learning_outcomes
from ca_mesa.learning import parameters as learning_parameters
from ca_mesa.parameters import Settings


@dataclass(frozen=True)
class Model:
    """``simulate(history=columns, **settings)`` returns a run.

    A run has its checked ``parameters``, a dict of ``outcomes``, and ``history_arrays`` if any
    were asked for. A column's type is int, float, bool, str, or list for several floats.
    """

    name: str
    parameters: type[Settings]
    simulate: Callable[..., Any]
    outcomes: Mapping[str, type]
    histories: Mapping[str, type] = field(default_factory=dict)
    headline: tuple[str, ...] = ()  # the outcomes that a summary shows by default


@dataclass(frozen=True)
class _Public:
    """A function of this package, loaded when called: only workers need the compiled code."""

    name: str

    def __call__(self, **settings: Any) -> Any:
        return getattr(ca_mesa, self.name)(**settings)


HERDING = Model(
    "herding",
    Parameters,
    _Public("simulate"),
    herding_outcomes.RUN_COLUMNS,
    herding_outcomes.HISTORY_COLUMNS,
    ("share_high", "all_low", "gini", "total_search_cost", "rounds", "converged"),
)
LEARNING = Model(
    "learning",
    learning_parameters.Parameters,
    _Public("learn"),
    learning_outcomes.RUN_COLUMNS,
    learning_outcomes.HISTORY_COLUMNS,
    ("efficient", "share_efficient", "first_share", "mean_payoff"),
)
CONTAGION = Model(
    "contagion",
    contagion.Parameters,
    _Public("spread"),
    contagion.RUN_COLUMNS,
    contagion.HISTORY_COLUMNS,
    ("died_out", "share", "peak_share"),
)
MODELS = {model.name: model for model in (HERDING, LEARNING, CONTAGION)}
