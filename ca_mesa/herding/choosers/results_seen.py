from ca_mesa.herding.agents import Chooser


class ResultsSeen(Chooser, compiled=True):
    """A Bayesian who sees its neighbours' successes and failures, not just whether they stay.

    Source: Bala and Goyal 1998, "Learning from neighbours".
    """

    def observe(self) -> None:
        on_success, on_failure = self.model.success_weight, self.model.failure_weight
        for other in self.neighbours:
            self.add_evidence(other.choice, on_success if other.success else on_failure)
