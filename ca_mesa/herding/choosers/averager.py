from typing import Annotated

from ca_mesa.domains import Real
from ca_mesa.herding.agents import Chooser
from ca_mesa.herding.memory import per_chooser, per_object


class Averager(Chooser, compiled=True, bayesian=False):
    """Learns from its own results by Bayes' rule, then moves towards its neighbours' mean belief.

    Source: DeGroot 1974, "Reaching a consensus". In a mix, only other averagers tell it theirs.
    """

    pull: Annotated[float, Real(0, 1), "How far it moves towards that mean in a round"] = 0.5

    belief = per_object()
    total = per_object()  # of its neighbours' beliefs
    confidence = per_chooser()

    def start(self) -> None:
        self.belief[:] = self.confidence = self.model.n_high / self.model.n_objects

    def choose(self) -> None:
        self.move_to(self.best_of(self.belief))

    def reinforce(self) -> None:
        high, low, prior = self.model.p_high, self.model.p_low, self.belief[self.choice]
        if not self.success:
            high, low = 1 - high, 1 - low
        self.belief[self.choice] = high * prior / (high * prior + low * (1 - prior))

    def observe(self) -> None:
        belief, total, count = self.belief, self.total, 0
        total[:] = 0
        for other in self.neighbours:
            if other.kind == self.kind:
                total += other.belief
                count += 1
        for obj in range(len(belief) if count else 0):
            belief[obj] += self.pull * (total[obj] / count - belief[obj])
        self.confidence = max(belief)
