from ca_mesa.herding.agents import Chooser
from ca_mesa.herding.memory import per_object


class Thompson(Chooser, compiled=True, bayesian=False):
    """Samples each object's chance from a Beta posterior, and takes the best. It watches nobody.

    Source: Thompson 1933. It is the usual benchmark for bandit problems.
    """

    wins = per_object()
    losses = per_object()

    def choose(self) -> None:
        wins, losses = self.wins, self.losses
        best, top = 0, -1.0
        for obj in range(len(wins)):
            sample = self.draw_beta(1 + wins[obj], 1 + losses[obj])
            if sample > top:
                best, top = obj, sample
        self.move_to(best)

    def reinforce(self) -> None:
        tally = self.wins if self.success else self.losses
        tally[self.choice] += 1
