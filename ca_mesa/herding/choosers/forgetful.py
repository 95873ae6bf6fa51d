from typing import Annotated

from ca_mesa.domains import Real
from ca_mesa.herding.agents import Chooser
from ca_mesa.herding.memory import per_object


class Forgetful(Chooser, compiled=True, bayesian=False):
    """Weighs evidence as the paper's Bayesian does, but all of it fades back to the prior.

    This is exponential forgetting towards a prior, as in Kulhavy and Zarrop 1993.
    """

    forgetting: Annotated[float, Real(0, 1), "The share of its evidence lost in a round"] = 0.01

    nats = per_object()  # log-odds, less the prior's

    def choose(self) -> None:
        self.move_to(self.best_of(self.nats))

    def reinforce(self) -> None:
        nats, kept = self.nats, 1 - self.forgetting
        for obj in range(len(nats)):
            nats[obj] *= kept
        nats[self.choice] += (
            self.model.success_weight if self.success else self.model.failure_weight
        )

    def rechoose(self) -> None:
        self.stayed = self.success or self.best_of(self.nats) == self.choice

    def observe(self) -> None:
        nats, on_stay, on_leave = self.nats, self.stay_weight, self.leave_weight
        for other in self.neighbours:
            nats[other.choice] += on_stay if other.stayed else on_leave
