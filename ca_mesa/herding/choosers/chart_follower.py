from typing import Annotated

from ca_mesa.domains import Real
from ca_mesa.herding.agents import Chooser
from ca_mesa.herding.memory import per_object


class ChartFollower(Chooser, compiled=True, bayesian=False):
    """Picks in proportion to one plus everyone's counts so far, raised to a power.

    With a power of 1 this is Polya's urn. Charts like it made the unequal, unpredictable markets
    of Salganik, Dodds and Watts 2006.
    """

    power: Annotated[float, Real(0, 20), "How strongly it follows the chart; 0 ignores it"] = 1.0

    weights = per_object()

    def choose(self) -> None:
        weights, totals, power = self.weights, self.model.totals, self.power
        for obj in range(len(weights)):
            weights[obj] = (1.0 + totals[obj]) ** power
        self.move_by_weights(weights)
