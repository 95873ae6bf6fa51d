from typing import Annotated

from ca_mesa.domains import Real
from ca_mesa.herding.agents import Chooser


class Explorer(Chooser, compiled=True):
    """The paper's Bayesian, who tries a random object now and then.

    This is the epsilon-greedy rule of Sutton and Barto, Reinforcement Learning, section 2.2.
    """

    rate: Annotated[float, Real(0, 1), "The chance of trying a random object"] = 0.05

    def choose(self) -> None:
        if self.draw() < self.rate:
            self.move_to(int(self.draw() * self.model.n_objects))
        else:
            super().choose()
