import math
from typing import Annotated

from ca_mesa.domains import Real
from ca_mesa.herding.agents import Chooser
from ca_mesa.herding.memory import per_object


class NoisyBayesian(Chooser, compiled=True):
    """The paper's Bayesian, who picks in proportion to each object's odds, raised to a power.

    It learns by equations 1-4, with the model's e0. A sensitivity of 0 picks at random, and a
    large one takes the best object as the paper does. This logit choice is the form in which
    ``fit`` estimates the paper's chooser, since it gives every choice some chance.
    """

    sensitivity: Annotated[float, Real(0, 1000), "How sharply it prefers the likeliest"] = 2.0

    weights = per_object()

    def choose(self) -> None:
        weights, log_odds = self.weights, self.log_odds
        top = max(log_odds)
        for obj in range(len(weights)):
            weights[obj] = math.exp(self.sensitivity * (log_odds[obj] - top))
        self.move_by_weights(weights)
