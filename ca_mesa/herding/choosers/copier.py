from ca_mesa.herding.agents import Chooser


class Copier(Chooser, compiled=True, bayesian=False):
    """Takes the last object of one random neighbour, and knows nothing else.

    This is the voter model (Holley and Liggett 1975): an object wins with the chance of its first
    share, weighted by degree. In round 1, and with no neighbours, it keeps its first object.
    """

    def choose(self) -> None:
        neighbours = self.neighbours
        if neighbours and self.model.round > 0:
            self.move_to(neighbours[int(self.draw() * len(neighbours))].choice)
