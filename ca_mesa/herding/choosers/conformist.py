import math
from typing import Annotated

from ca_mesa.domains import Real
from ca_mesa.herding.agents import Chooser
from ca_mesa.herding.memory import per_object


class Conformist(Chooser, compiled=True, bayesian=False):
    """Mixes a softmax of its own payoffs with a lean towards its neighbours' majority.

    Sources: McElreath et al. 2008; Toyokawa, Whalen and Laland 2019.
    """

    learning_rate: Annotated[float, Real(0, 1), "How far a value moves to a payoff (a)"] = 0.3
    sensitivity: Annotated[float, Real(0, 1000), "How sharply it prefers high values (b)"] = 5.0
    social_weight: Annotated[float, Real(0, 1), "The weight on the neighbours (s)"] = 0.3
    conformity: Annotated[float, Real(-10, 20), "Above 1, majorities count for more (t)"] = 2.0

    values = per_object()
    seen = per_object()  # neighbours in the round before, to the power of conformity
    chances = per_object()

    def choose(self) -> None:
        values, seen, chances = self.values, self.seen, self.chances
        top, own_total, seen_total = max(values), 0.0, 0.0
        for obj in range(len(values)):
            chances[obj] = math.exp(self.sensitivity * (values[obj] - top))
            own_total += chances[obj]
            seen_total += seen[obj]
        social = self.social_weight / seen_total if seen_total else 0.0
        own = (1 - self.social_weight if seen_total else 1.0) / own_total
        for obj in range(len(values)):
            chances[obj] = own * chances[obj] + social * seen[obj]
        self.move_by_weights(chances)

    def reinforce(self) -> None:
        self.values[self.choice] += self.learning_rate * (self.payoff - self.values[self.choice])

    def observe(self) -> None:
        seen = self.seen
        seen[:] = 0
        for other in self.neighbours:
            seen[other.choice] += 1
        for obj in range(len(seen)):
            if seen[obj] > 1:
                seen[obj] = seen[obj] ** self.conformity
