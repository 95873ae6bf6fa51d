from ca_mesa.herding.agents import Chooser
from ca_mesa.herding.memory import per_chooser, per_object


class Literal(Chooser, compiled=True, bayesian=False):
    """Equations 1-4 on probabilities, as "Everybody herds, sometimes" prints them.

    It differs from the stock chooser only by rounding: near 1, a probability stops rising.
    """

    belief = per_object()
    confidence = per_chooser()

    def start(self) -> None:
        self.belief[:] = self.confidence = self.model.n_high / self.model.n_objects

    def choose(self) -> None:
        self.move_to(self.best_of(self.belief))

    def reinforce(self) -> None:
        self.update(self.choice, 1.0 * (not self.success), 1.0 * self.success)  # equations 1, 2

    def rechoose(self) -> None:
        self.stayed = self.success or self.best_of(self.belief) == self.choice

    def observe(self) -> None:
        e0, e1 = self.epsilon0, self.epsilon1
        for other in self.neighbours:
            if other.stayed:
                self.update(other.choice, e0, 1 - e1 if e0 else 1.0)  # equation 3
            else:
                self.update(other.choice, 1 - e0 if e0 < 1 or e1 else 1.0, e1)  # equation 4
        self.confidence = max(self.belief)

    def update(self, obj: int, on_failure: float, on_success: float) -> None:
        """Bayes' rule, for a sign that has these chances after a failure and after a success."""
        high, low, prior = self.model.p_high, self.model.p_low, self.belief[obj]
        if_high = (on_failure * (1 - high) + on_success * high) * prior
        self.belief[obj] = if_high / (
            if_high + (on_failure * (1 - low) + on_success * low) * (1 - prior)
        )
