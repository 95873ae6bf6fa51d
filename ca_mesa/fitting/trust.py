"""How far a class of people trusted a stay: the one figure that a room's debrief shows."""

from typing import Any, NamedTuple

from ca_mesa.fitting.estimation import NOT_IDENTIFIED, Estimation
from ca_mesa.fitting.reading import NobodyPlayed, read_sample
from ca_mesa.fitting.rules import PAPERS_CHOOSER, model_of


class Trust(NamedTuple):
    """An estimate of 1 - e0, with its 95% interval. ``str()`` puts it in a sentence.

    At 1, a neighbour's stay counts as much as a success of one's own. At 0 it counts for nothing.
    """

    estimate: float
    low: float
    high: float

    def __str__(self) -> str:
        return (
            f"Your trust in a neighbour's stay was about {self.estimate:.0%} (95% interval: "
            f"{self.low:.0%} to {self.high:.0%}). At 100% a stay counts as much as a success of "
            "your own, and at 0% it counts for nothing."
        )


def fitted_trust(table: Any) -> Trust | None:
    """The trust that ``fit`` finds for the noisy Bayesian, without the other rules.

    Args:
        table: A room's table, or some of its rows, as a DataFrame or a file.

    Returns:
        None if the data do not tell it, as when nobody played or nobody saw a neighbour.

    >>> from ca_mesa.fitting.simulated import simulated_table
    >>> world = {"n_choosers": 30, "n_objects": 6, "n_high": 2, "p_low": 0.3, "p_high": 0.7}
    >>> people = {"chooser_class": "noisy_bayesian", "rationality": "common", "epsilon": 0.6}
    >>> trust = fitted_trust(simulated_table(20, **world, **people, run_seed=1))
    >>> round(trust.estimate, 1)
    0.4
    """
    try:
        sample = read_sample(table)
    except NobodyPlayed:
        return None
    model = model_of(PAPERS_CHOOSER, sample, {})
    for found in Estimation(model, sample).estimates(with_intervals=True):
        if found.parameter == "trust" and not found.note.startswith(NOT_IDENTIFIED):
            return Trust(found.estimate, found.low, found.high)
    return None
